//! Quotes, escapes and the folding of long lines.

use std::borrow::Cow;

/// The text that a scalar stands for.
pub(super) fn decode(raw: &str) -> Cow<'_, str> {
    let within = |quote| raw.strip_prefix(quote)?.strip_suffix(quote);
    match (within('\''), within('"')) {
        (Some(inner), _) => fold(inner, false).replace("''", "'").into(),
        (_, Some(inner)) => unescape(&fold(inner, true)).into(),
        _ if raw.contains('\n') => fold(raw, false).into(),
        _ => raw.into(),
    }
}

/// A line break is a space, and each empty line a break.
fn fold(text: &str, has_escapes: bool) -> String {
    let mut lines = text.split('\n').peekable();
    let (mut folded, mut follows_break) = (lines.next().unwrap_or_default().to_owned(), false);
    while let Some(line) = lines.next() {
        if !follows_break {
            folded.truncate(folded.trim_end_matches([' ', '\t', '\r']).len());
        }
        let line = line.trim_start_matches([' ', '\t', '\r']);
        let is_empty = line.is_empty() && lines.peek().is_some();
        if is_empty {
            folded.push('\n');
        } else if has_escapes && folded.bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1 {
            folded.pop();
        } else if !follows_break {
            folded.push(' ');
        }
        folded += line;
        follows_break = is_empty;
    }
    folded
}

fn unescape(text: &str) -> String {
    // Letters beyond the first plane come as two escapes.
    let (mut units, mut letters) = (Vec::new(), text.chars());
    while let Some(mut letter) = letters.next() {
        if letter == '\\' {
            let escape = letters.next().unwrap_or('\\');
            let mut code = |digits: usize| {
                let digits: String = letters.by_ref().take(digits).collect();
                u32::from_str_radix(&digits, 16).unwrap_or(char::REPLACEMENT_CHARACTER.into())
            };
            let code = match escape {
                'x' => code(2),
                'u' => code(4),
                'U' => code(8),
                _ => {
                    ESCAPES.iter().find(|(name, _)| *name == escape).map_or(escape, |e| e.1).into()
                }
            };
            if let Ok(unit) = u16::try_from(code) {
                units.push(unit);
                continue;
            }
            letter = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        }
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

const ESCAPES: [(char, char); 13] = [
    ('0', '\0'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
    ('e', '\x1b'),
    ('N', '\u{85}'),
    ('_', '\u{a0}'),
    ('L', '\u{2028}'),
    ('P', '\u{2029}'),
];

#[test]
fn quotes_escapes_and_long_lines_are_undone() {
    for (raw, text) in [
        ("a long\r\n    name", "a long name"),
        ("'it''s\n\n  two\n'", "it's\ntwo "),
        (r#""\u8D70 \uD83D\uDE00\x41\n\"""#, "走 😀A\n\""),
        ("\"joined\\\n    \\ here\"", "joined here"),
        ("'", "'"),
    ] {
        assert_eq!(decode(raw), text);
    }
}
