//! From a file's bytes to plain text, and back to the same bytes.

/// How a file was saved. The loader reads all of these, so the editor must keep them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    letters: Letters,
    has_mark: bool,
    /// Its lines end in a carriage return alone.
    is_classic: bool,
    /// The NULs and Ctrl-Z after the text.
    padding: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Letters {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
    Latin1,
}

const MARK: &str = "\u{feff}";
const PADDING: [char; 2] = ['\0', '\x1a'];

impl Encoding {
    pub(crate) fn decode(bytes: &[u8]) -> (String, Self) {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(
                &bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>(),
            )
        };
        let (letters, whole) = match (bytes, str::from_utf8(bytes)) {
            ([0xff, 0xfe, ..], _) => (Letters::Utf16Little, utf16(u16::from_le_bytes)),
            ([0xfe, 0xff, ..], _) => (Letters::Utf16Big, utf16(u16::from_be_bytes)),
            (_, Ok(text)) => (Letters::Utf8, text.to_owned()),
            _ => {
                let bare = bytes.strip_prefix(MARK.as_bytes()).unwrap_or(bytes);
                (Letters::Latin1, bare.iter().copied().map(char::from).collect())
            }
        };
        let unmarked = whole.trim_start_matches(MARK);
        let text = unmarked.trim_end_matches(PADDING);
        let encoding = Self {
            letters,
            has_mark: whole.starts_with(MARK),
            is_classic: text.contains('\r') && !text.contains('\n'),
            padding: unmarked[text.len()..].to_owned(),
        };
        let lines: Vec<_> = text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
        (lines.join("\r\n").replace(PADDING, ""), encoding)
    }

    /// Text that Latin-1 cannot hold is saved as UTF-8.
    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.is_classic { text.replace('\n', "\r") } else { text.to_owned() };
        let whole = [if self.has_mark { MARK } else { "" }, &text, &self.padding].concat();
        match self.letters {
            Letters::Utf8 => whole.into_bytes(),
            Letters::Utf16Little => whole.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Letters::Utf16Big => whole.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Letters::Latin1 => {
                let bytes: Option<Vec<u8>> = whole.chars().map(|c| c.try_into().ok()).collect();
                // Bytes that happen to be UTF-8 would be read as that.
                bytes.filter(|bytes| str::from_utf8(bytes).is_err()).unwrap_or(whole.into_bytes())
            }
        }
    }
}
