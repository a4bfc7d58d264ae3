//! Finds the pieces of text that spell a value, and the lines and comments that go with them.

use sinew::animator::Key;
use toml::{Table, Value};

use super::syntax::{self, Body, Node, Pair, Section, Span};

/// Puts text in place of some bytes. Its lines end in `\n` or `\r\n`, and all become the file's kind.
pub(super) type Splice = (Span, String);

/// A text that ends with a line break, and its syntax.
#[derive(Debug)]
pub(super) struct Layout {
    pub text: String,
    pub sections: Vec<Section>,
    comments: Vec<usize>,
}

/// Part or all of a value. A table can be spread over many.
#[derive(Clone, Copy, Debug)]
pub(super) enum Piece<'a> {
    /// A section whose path starts with the value's.
    Section(&'a Section),
    /// A pair whose first `depth` keys end the value's path. It is in braces, or on its own line.
    Pair { pair: &'a Pair, depth: usize, braces: Option<(&'a Node, usize)> },
    /// An item between brackets.
    Item { item: &'a Node, list: &'a Node, index: usize },
}

impl<'a> Piece<'a> {
    /// The whole value, if this piece is that.
    pub(super) fn node(self) -> Option<&'a Node> {
        match self {
            Self::Pair { pair, depth, .. } if depth == pair.keys.len() => Some(&pair.value),
            Self::Item { item, .. } => Some(item),
            _ => None,
        }
    }

    pub(super) fn section(self) -> Option<&'a Section> {
        if let Self::Section(section) = self { Some(section) } else { None }
    }
}

impl Layout {
    pub(super) fn new(text: String) -> Self {
        let (sections, comments) = syntax::parse(&text);
        Self { text, sections, comments }
    }

    /// In the order of the text; none if there is no such value.
    pub(super) fn find(&self, at: &[Key]) -> Vec<Piece<'_>> {
        let mut found = Vec::new();
        for section in &self.sections {
            if section.path.starts_with(at) {
                found.push(Piece::Section(section));
            } else if let Some(rest) = at.strip_prefix(&section.path[..]) {
                find_in_pairs(&section.pairs, None, rest, &mut found);
            }
        }
        found
    }

    pub(super) fn value(&self, at: &[Key]) -> Option<Value> {
        let mut whole = None;
        for piece in self.find(at) {
            let (path, value) = match piece {
                Piece::Section(section) => (&section.path[at.len()..], self.table(&section.pairs)),
                Piece::Pair { pair, depth, .. } => (&pair.path[depth..], self.read(&pair.value)),
                Piece::Item { item, .. } => (&[][..], self.read(item)),
            };
            merge(whole.get_or_insert(Value::Table(Table::new())), path, value);
        }
        whole
    }

    fn table(&self, pairs: &[Pair]) -> Value {
        let mut table = Value::Table(Table::new());
        pairs.iter().for_each(|pair| merge(&mut table, &pair.path, self.read(&pair.value)));
        table
    }

    fn read(&self, node: &Node) -> Value {
        let text = &self.text[node.span.clone()];
        match &node.body {
            // Only a path with lone backslashes is not TOML.
            Body::Scalar => text.parse().unwrap_or_else(|_| text.trim_matches('"').into()),
            Body::List(items) => Value::Array(items.iter().map(|item| self.read(item)).collect()),
            Body::Table(pairs) => self.table(pairs),
        }
    }

    pub(super) fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |at| at + 1)
    }

    /// After its line break.
    pub(super) fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at + 1)
    }

    /// The spaces that start the line.
    pub(super) fn indent(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub(super) fn has_comment(&self, within: Span) -> bool {
        let next = self.comments.partition_point(|&start| start < within.start);
        self.comments.get(next).is_some_and(|start| within.contains(start))
    }

    fn is_comment_line(&self, start: usize) -> bool {
        self.comments.binary_search(&(start + self.indent(start).len())).is_ok()
    }

    /// The whole lines that `span` touches.
    pub(super) fn lines(&self, span: &Span) -> Span {
        self.line_start(span.start)..self.line_end(span.end)
    }

    /// Those, and the comments just above them. A comment that opens the file is the file's.
    pub(super) fn commented_lines(&self, span: &Span) -> Span {
        let lines = self.lines(span);
        let start = self.back_over(lines.start, |line| self.is_comment_line(line));
        if start == 0 { lines } else { start..lines.end }
    }

    fn back_over(&self, mut start: usize, is_passed: impl Fn(usize) -> bool) -> usize {
        while start > 0 && is_passed(self.line_start(start - 1)) {
            start = self.line_start(start - 1);
        }
        start
    }

    /// Where a line can be added to the end of `section`.
    pub(super) fn end_of_pairs(&self, section: &Section) -> usize {
        match section.pairs.last() {
            Some(last) => self.line_end(last.value.span.end),
            None if section.path.is_empty() => {
                self.sections.get(1).map_or(self.text.len(), |next| self.extent(next).start)
            }
            None => self.line_end(section.header.end),
        }
    }

    /// A section's lines, with the blank lines before it and the comments that touch only it.
    pub(super) fn extent(&self, section: &Section) -> Span {
        let is_blank = |line: usize| self.text[line..self.line_end(line)].trim().is_empty();
        let start = self.back_over(self.commented_lines(&section.header).start, is_blank);
        let end = self.end_of_pairs(section);
        let mut after = end;
        while self.is_comment_line(after) {
            after = self.line_end(after);
        }
        start..if is_blank(after) { after } else { end }
    }
}

fn find_in_pairs<'a>(
    pairs: &'a [Pair],
    table: Option<&'a Node>,
    at: &[Key],
    found: &mut Vec<Piece<'a>>,
) {
    for (index, pair) in pairs.iter().enumerate() {
        if pair.path.starts_with(at) {
            let braces = table.map(|table| (table, index));
            found.push(Piece::Pair { pair, depth: at.len(), braces });
        } else if let Some(rest) = at.strip_prefix(&pair.path[..]) {
            find_in_node(&pair.value, rest, found);
        }
    }
}

fn find_in_node<'a>(node: &'a Node, at: &[Key], found: &mut Vec<Piece<'a>>) {
    match (&node.body, at) {
        (Body::Table(pairs), _) => find_in_pairs(pairs, Some(node), at, found),
        (Body::List(items), &[Key::Index(index), ref rest @ ..]) => match items.get(index) {
            Some(item) if rest.is_empty() => found.push(Piece::Item { item, list: node, index }),
            Some(item) => find_in_node(item, rest, found),
            None => {}
        },
        _ => {}
    }
}

/// Puts `value` at `path` in `whole`, where an empty table stands for what is not known yet.
fn merge(whole: &mut Value, path: &[Key], value: Value) {
    let unknown = || Value::Table(Table::new());
    match (path, whole, value) {
        ([], Value::Table(table), Value::Table(more)) => {
            for (key, value) in more {
                merge(table.entry(key).or_insert_with(unknown), &[], value);
            }
        }
        ([Key::Name(name), rest @ ..], Value::Table(table), value) => {
            merge(table.entry(name.clone()).or_insert_with(unknown), rest, value);
        }
        ([Key::Index(index), rest @ ..], Value::Array(items), value) => {
            items.resize_with(items.len().max(index + 1), unknown);
            merge(&mut items[*index], rest, value);
        }
        ([Key::Index(_), ..], whole, value) => {
            *whole = Value::Array(Vec::new());
            merge(whole, path, value);
        }
        (_, whole, value) => *whole = value,
    }
}
