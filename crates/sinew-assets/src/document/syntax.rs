//! From a file's bytes to its values, or to its errors of syntax.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::node::{MAX_DEPTH, Node};
use super::{MAX_ERRORS, line_round};

pub(super) struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
    pub remedy: String,
}

/// The text of a file however it was saved, with `\n` between its lines.
pub(super) fn decode(bytes: &[u8]) -> String {
    crate::text::decode_padded(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// The first error of each line that has any. The values come too, without those lines, if the
/// rest means the same without them.
pub(super) fn parse(text: &str) -> (Option<Node>, Vec<SyntaxError>) {
    let mut text = turn_backslashes(text);
    let mut errors = match parse_strictly(&text) {
        Ok(root) => return (Some(root), Vec::new()),
        Err(errors) => errors,
    };
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by_key(|error| line_round(&text, error.span.start));
    let mut lost_header = false;
    for error in &errors {
        let line = line_round(&text, error.span.start);
        lost_header |= text[line.clone()].trim_start().starts_with('[');
        text.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    (parse_strictly(&text).ok().filter(|_| !lost_header), errors)
}

fn parse_strictly(text: &str) -> Result<Node, Vec<SyntaxError>> {
    let (table, errors) = DeTable::parse_recoverable(text);
    if !errors.is_empty() {
        return Err(errors.iter().take(MAX_ERRORS).map(explain).collect());
    }
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    Node::new(root, 0).map_err(|span| vec![too_deep(span)])
}

fn explain(error: &toml::de::Error) -> SyntaxError {
    let span = error.span().unwrap_or_default();
    let (message, remedy) = match error.message().split_once(", expected ") {
        _ if error.message().contains("recurs") => return too_deep(span),
        Some((message, "literal string")) => (message, "put it in straight double quotes".into()),
        Some((message @ "invalid unquoted key", _)) => {
            (message, "put it in double quotes, unless it has only A-Z, digits, `-` and `_`".into())
        }
        Some((message, "nothing")) => (message, "remove it".into()),
        Some((message, expected)) => (message, format!("TOML expects {expected} here")),
        None if error.message() == "duplicate key" => (
            error.message(),
            "give it only once; a list of tables has double brackets, as in `[[layers]]`".into(),
        ),
        None => (error.message(), "write it as TOML; see https://toml.io".into()),
    };
    SyntaxError { span, message: message.into(), remedy }
}

fn too_deep(span: Range<usize>) -> SyntaxError {
    let message = format!("tables and lists are nested more than {MAX_DEPTH} deep");
    SyntaxError { span, message, remedy: "nest them less".into() }
}

/// Turns the lone backslashes of paths into slashes, moving no byte. TOML would refuse
/// `"models\hero.glb"`, and find a carriage return in `"clips\run.fbx"`.
pub fn turn_backslashes(text: &str) -> String {
    let mut turned = text.to_owned();
    let mut before = ["", ""];
    let tokens = toml_parser::Source::new(text).lex();
    for token in tokens.filter(|token| token.kind() != TokenKind::Whitespace) {
        let span = token.span().start()..token.span().end();
        let is_path = matches!(before, ["model" | "base" | "from", "="] | ["import", "."]);
        if is_path && token.kind() == TokenKind::BasicString {
            turned.replace_range(span.clone(), &turn_in_path(&text[span.clone()]));
        }
        before = [before[1], &text[span]];
    }
    turned
}

fn turn_in_path(literal: &str) -> String {
    let (mut path, clip) = crate::controller::split_from(literal);
    let mut turned = String::new();
    while let Some((plain, rest)) = path.split_once('\\') {
        let has_hex = |digits: usize| {
            rest.get(1..=digits).is_some_and(|code| code.bytes().all(|b| b.is_ascii_hexdigit()))
        };
        let is_escape = match rest.bytes().next() {
            Some(b'\\' | b'"') => true,
            Some(b'u') => has_hex(4),
            Some(b'U') => has_hex(8),
            _ => false,
        };
        let (escaped, rest) = rest.split_at(is_escape.into());
        turned.extend([plain, if is_escape { "\\" } else { "/" }, escaped]);
        path = rest;
    }
    turned + path + clip
}
