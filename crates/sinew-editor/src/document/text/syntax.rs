//! Where everything is in a TOML text, which must be valid.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use sinew::animator::Key;
use toml_parser::Source;
use toml_parser::lexer::{Lexer, Token, TokenKind};

/// Bytes of the text.
pub(super) type Span = Range<usize>;

/// A header and the pairs below it. The first section of a text has no header.
#[derive(Debug, Default)]
pub(super) struct Section {
    /// With the indices that `[[headers]]` imply.
    pub path: Vec<Key>,
    /// One for each name in the path.
    pub keys: Vec<Span>,
    pub header: Span,
    pub pairs: Vec<Pair>,
}

/// `a.b = value`
#[derive(Debug)]
pub(super) struct Pair {
    pub path: Vec<Key>,
    pub keys: Vec<Span>,
    pub value: Node,
}

impl Pair {
    pub(super) fn span(&self) -> Span {
        self.keys[0].start..self.value.span.end
    }
}

/// A value that is written in line.
#[derive(Debug)]
pub(super) struct Node {
    pub span: Span,
    pub body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    Scalar,
    List(Vec<Node>),
    Table(Vec<Pair>),
}

impl Node {
    /// Its items or pairs.
    pub(super) fn members(&self) -> Vec<Span> {
        match &self.body {
            Body::Scalar => Vec::new(),
            Body::List(items) => items.iter().map(|item| item.span.clone()).collect(),
            Body::Table(pairs) => pairs.iter().map(Pair::span).collect(),
        }
    }
}

/// The sections of `text`, and where each of its comments starts.
pub(super) fn parse(text: &str) -> (Vec<Section>, Vec<usize>) {
    let source = Source::new(text);
    let mut parser = Parser { source, tokens: source.lex().peekable(), comments: Vec::new() };
    let (mut sections, mut section) = (Vec::new(), Section::default());
    let mut last_items = HashMap::new();
    loop {
        match parser.skip_lines() {
            TokenKind::Eof => break,
            TokenKind::LeftSquareBracket => {
                sections.push(std::mem::replace(&mut section, parser.header(&mut last_items)));
            }
            _ => section.pairs.push(parser.pair()),
        }
    }
    sections.push(section);
    (sections, parser.comments)
}

struct Parser<'a> {
    source: Source<'a>,
    tokens: Peekable<Lexer<'a>>,
    comments: Vec<usize>,
}

impl Parser<'_> {
    /// The next kind of token, after any spaces.
    fn peek(&mut self) -> TokenKind {
        self.tokens.next_if(|token| token.kind() == TokenKind::Whitespace);
        self.tokens.peek().map_or(TokenKind::Eof, Token::kind)
    }

    fn take(&mut self) -> Span {
        self.peek();
        let end = self.source.input().len();
        self.tokens.next().map_or(end..end, |token| token.span().start()..token.span().end())
    }

    fn take_if(&mut self, kind: TokenKind) -> Option<Span> {
        (self.peek() == kind).then(|| self.take())
    }

    /// The next kind of token, after any line breaks, comments and commas.
    fn skip_lines(&mut self) -> TokenKind {
        loop {
            match self.peek() {
                TokenKind::Comment => {
                    let comment = self.take();
                    self.comments.push(comment.start);
                }
                TokenKind::Newline | TokenKind::Comma => _ = self.take(),
                other => return other,
            }
        }
    }

    fn keys(&mut self) -> (Vec<Key>, Vec<Span>) {
        let (mut names, mut spans) = (Vec::new(), Vec::new());
        while names.is_empty() || self.take_if(TokenKind::Dot).is_some() {
            let mut name = String::new();
            self.peek();
            if let Some(raw) = self.tokens.peek().and_then(|token| self.source.get(token)) {
                raw.decode_key(&mut name, &mut ());
            }
            names.push(Key::Name(name));
            spans.push(self.take());
        }
        (names, spans)
    }

    /// `last_items` has the index of the latest item of each list of tables.
    fn header(&mut self, last_items: &mut HashMap<Vec<Key>, usize>) -> Section {
        let start = self.take().start;
        let is_item = self.take_if(TokenKind::LeftSquareBracket).is_some();
        let (names, keys) = self.keys();
        let closing = self.take();
        let end = if is_item { self.take() } else { closing }.end;
        let mut path = Vec::new();
        for (depth, name) in (1..).zip(names) {
            path.push(name);
            if is_item && depth == keys.len() {
                last_items.entry(path.clone()).and_modify(|last| *last += 1).or_insert(0);
            }
            path.extend(last_items.get(&path).copied().map(Key::Index));
        }
        Section { path, keys, header: start..end, pairs: Vec::new() }
    }

    fn pair(&mut self) -> Pair {
        let (path, keys) = self.keys();
        self.take_if(TokenKind::Equals);
        Pair { path, keys, value: self.value() }
    }

    fn value(&mut self) -> Node {
        let (kind, mut span) = (self.peek(), self.take());
        let body = match kind {
            TokenKind::LeftSquareBracket => Body::List(self.members(Self::value)),
            TokenKind::LeftCurlyBracket => Body::Table(self.members(Self::pair)),
            _ => {
                // A number or a date is several tokens.
                while matches!(self.peek(), TokenKind::Atom | TokenKind::Dot) {
                    span.end = self.take().end;
                }
                return Node { span, body: Body::Scalar };
            }
        };
        Node { span: span.start..self.take().end, body }
    }

    fn members<T>(&mut self, member: fn(&mut Self) -> T) -> Vec<T> {
        use TokenKind::{Eof, RightCurlyBracket, RightSquareBracket};
        let mut members = Vec::new();
        while !matches!(self.skip_lines(), RightSquareBracket | RightCurlyBracket | Eof) {
            members.push(member(self));
        }
        members
    }
}
