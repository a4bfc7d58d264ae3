//! How a description's names are read, for whatever writes or edits one.

use std::collections::BTreeMap;
use std::ops::Range;

/// The words of a condition that are not names.
const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];
const QUOTES: [char; 3] = ['\'', '`', '"'];

/// What the name in a `to` or a `start` leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup<'a, T> {
    /// A state or a machine.
    Found(&'a T),
    /// The Exit of the machine that it is written in.
    Exit,
    /// Either of these paths, and perhaps more.
    Ambiguous(&'a str, &'a str),
    /// Nothing.
    Unknown,
}

/// Finds `name` among a layer's states and machines, which are given by path. It looks in each of
/// `scopes`, the paths of a machine and those around it, and then for the only thing of that name.
pub fn look_up<'a, 's, T>(
    by_path: &'a BTreeMap<String, T>,
    name: &str,
    scopes: impl IntoIterator<Item = &'s str>,
) -> Lookup<'a, T> {
    let in_scope = |scope: &str| match scope {
        "" => by_path.get(name),
        _ => by_path.get(&format!("{scope}/{name}")),
    };
    let from_top = || by_path.get(name.strip_prefix('/')?);
    if let Some(found) = scopes.into_iter().find_map(in_scope).or_else(from_top) {
        return Lookup::Found(found);
    }
    if name == "Exit" {
        return Lookup::Exit;
    }
    let suffix = format!("/{name}");
    let mut elsewhere = by_path.iter().filter(|(path, _)| path.ends_with(&suffix));
    match (elsewhere.next(), elsewhere.next()) {
        (Some((_, only)), None) => Lookup::Found(only),
        (Some((first, _)), Some((second, _))) => Lookup::Ambiguous(first, second),
        (None, _) => Lookup::Unknown,
    }
}

/// A parameter's name as a condition spells it; `None` if it has every kind of quote.
pub fn quoted(name: &str) -> Option<String> {
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word && !KEYWORDS.contains(&name) {
        return Some(name.to_owned());
    }
    let quote = QUOTES.into_iter().find(|&quote| !name.contains(quote))?;
    Some(format!("{quote}{name}{quote}"))
}

/// The names and numbers in a condition, each with its bytes, which include any quotes.
pub fn operands(condition: &str) -> Vec<(&str, Range<usize>)> {
    let (mut found, mut end) = (Vec::new(), 0);
    while let Some(gap) = condition[end..].find(|c: char| !ends_word(c)) {
        let (start, rest) = (end + gap, &condition[end + gap..]);
        let quote = QUOTES.into_iter().find(|&quote| rest.starts_with(quote));
        if let Some((name, _)) = quote.and_then(|quote| rest[1..].split_once(quote)) {
            end = start + name.len() + 2;
            found.push((name, start..end));
        } else {
            let word = rest.split(ends_word).next().unwrap_or(rest);
            end = start + word.len();
            found.extend((!KEYWORDS.contains(&word)).then_some((word, start..end)));
        }
    }
    found
}

/// Whether a condition's unquoted name or number stops at this.
pub(crate) fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || "()<>=!&|".contains(letter)
}
