//! From text to entries, in one pass.

use std::ops::Range;

use super::{Entry, Header, broken};
use crate::{Error, ErrorKind, Place, limits};

/// How deep maps and lists may nest.
const MAX_DEPTH: usize = 64;

const CONFLICT_MARKERS: [&[u8]; 4] = [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"];

pub(super) fn parse(text: &str) -> Result<(Vec<Entry>, Vec<Header>), Error> {
    if u32::try_from(text.len()).is_err() {
        return Err(limits::passed("it is larger than 4 GiB".into()));
    }
    let mut parser = Parser {
        text: text.as_bytes(),
        entries: vec![Entry::default()],
        at: 0,
        line_end: 0,
        next_line: 0,
        line: 0,
        column: None,
    };
    match parser.objects() {
        Ok(objects) => Ok((parser.entries, objects)),
        Err(error) => Err(error.at(Place::Line(parser.line as usize))),
    }
}

struct Parser<'a> {
    text: &'a [u8],
    entries: Vec<Entry>,
    /// The next byte to read.
    at: usize,
    /// Where this line ends, without its trailing spaces.
    line_end: usize,
    next_line: usize,
    line: u32,
    /// Where this line's content starts; `None` between objects and at the end.
    column: Option<usize>,
}

impl<'a> Parser<'a> {
    fn objects(&mut self) -> Result<Vec<Header>, Error> {
        let mut objects = Vec::new();
        self.advance()?;
        while self.rest().starts_with(b"%") {
            self.advance()?;
        }
        while self.at < self.text.len() {
            let (mut class, mut id) = (0, 0);
            if self.column.is_none() {
                (class, id) = header(self.rest())
                    .ok_or_else(|| broken("an object must start as in `--- !u!74 &7400000`"))?;
                self.advance()?;
            }
            let entry = self.open(0..0);
            self.block(0)?;
            self.close(entry);
            if self.column.is_some() {
                return Err(misplaced());
            }
            objects.push(Header { class, id, entry });
        }
        Ok(objects)
    }

    /// The map or list that starts here.
    fn block(&mut self, depth: usize) -> Result<(), Error> {
        check_depth(depth)?;
        let (Some(column), is_list) = (self.column, self.is_item()) else { return Ok(()) };
        while self.column == Some(column) && self.is_item() == is_list {
            if is_list { self.item(column, depth)? } else { self.member(column, depth)? }
        }
        if self.column > Some(column) { Err(misplaced()) } else { Ok(()) }
    }

    fn item(&mut self, column: usize, depth: usize) -> Result<(), Error> {
        let (entry, dash) = (self.open(0..0), self.at);
        self.at += 1;
        self.skip_spaces();
        if self.is_item() || self.key_length().is_some() {
            self.column = Some(column + self.at - dash);
            self.block(depth + 1)?;
        } else {
            self.value(entry, column, depth)?;
        }
        self.close(entry);
        Ok(())
    }

    fn member(&mut self, column: usize, depth: usize) -> Result<(), Error> {
        let length = self.key_length().ok_or_else(|| broken("a `key: value` is expected here"))?;
        let entry = self.open(self.at..self.at + length);
        self.at += length + 1;
        self.skip_spaces();
        let is_below = self.rest().is_empty();
        self.value(entry, column, depth)?;
        // The dashes of a list stand directly under its key.
        if is_below && self.column == Some(column) && self.is_item() {
            self.block(depth + 1)?;
        }
        self.close(entry);
        Ok(())
    }

    /// What follows a key or a dash that is at `column`.
    fn value(&mut self, entry: usize, column: usize, depth: usize) -> Result<(), Error> {
        if self.rest().is_empty() {
            self.advance()?;
            if self.column <= Some(column) {
                return Ok(());
            } else if self.is_item() || self.key_length().is_some() {
                return self.block(depth + 1);
            }
        }
        if !matches!(self.text[self.at], b'{' | b'[' | b'\'' | b'"') {
            return self.plain(entry, column);
        }
        self.flow(entry, depth)?;
        self.skip_spaces();
        if self.rest().is_empty() {
            self.advance()
        } else {
            Err(broken("the value ends too early"))
        }
    }

    /// A scalar with no quotes, which goes on through any lines that are indented further.
    fn plain(&mut self, entry: usize, column: usize) -> Result<(), Error> {
        let is_literal = matches!(self.rest(), [b'|' | b'>'] | [b'|' | b'>', b'-' | b'+']);
        let mut value = self.at..self.line_end;
        self.advance()?;
        if is_literal {
            value = self.at..self.at;
        }
        while self.column > Some(column) {
            if !is_literal && self.key_length().is_some() {
                return Err(misplaced());
            }
            value.end = self.line_end;
            self.advance()?;
        }
        self.entries[entry].value = span(value);
        Ok(())
    }

    /// A value in brackets or quotes, or one within brackets.
    fn flow(&mut self, entry: usize, depth: usize) -> Result<(), Error> {
        let start = self.at;
        let end = match self.text[start] {
            b'{' => self.collection(b'}', depth + 1)?,
            b'[' => self.collection(b']', depth + 1)?,
            quote @ (b'\'' | b'"') => self.quoted(quote)?,
            _ => {
                let length = self.until(|byte| matches!(byte, b',' | b'}' | b']'));
                self.at += length;
                start + self.text[start..self.at].trim_ascii_end().len()
            }
        };
        self.entries[entry].value = span(start..end);
        Ok(())
    }

    /// Passes the closing bracket, and says where that leaves it.
    fn collection(&mut self, closer: u8, depth: usize) -> Result<usize, Error> {
        check_depth(depth)?;
        self.at += 1;
        while self.next_in_flow()? != closer {
            let mut key = 0..0;
            if closer == b'}' {
                key = self.at..self.at + self.until(|byte| matches!(byte, b':' | b',' | b'}'));
                self.at = key.end;
                self.expect(b':')?;
                self.next_in_flow()?;
            }
            let entry = self.open(key);
            self.flow(entry, depth)?;
            self.close(entry);
            if self.next_in_flow()? != closer {
                self.expect(b',')?;
            }
        }
        self.at += 1;
        Ok(self.at)
    }

    /// Passes the closing quote, and says where that leaves it.
    fn quoted(&mut self, quote: u8) -> Result<usize, Error> {
        self.at += 1;
        loop {
            self.next_in_flow()?;
            self.at += match (quote, self.rest()) {
                (b'"', [b'\\', _, ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
                _ if self.text[self.at] == quote => break,
                _ => 1,
            };
        }
        self.at += 1;
        Ok(self.at)
    }

    /// The next byte that is no space, on this line or a later one of the same object.
    fn next_in_flow(&mut self) -> Result<u8, Error> {
        self.skip_spaces();
        if self.at == self.line_end {
            self.step()?;
        }
        match self.column {
            Some(_) => Ok(self.text[self.at]),
            None => Err(broken("it is cut short, inside brackets or quotes")),
        }
    }

    fn expect(&mut self, wanted: u8) -> Result<(), Error> {
        if self.next_in_flow()? != wanted {
            return Err(broken(format!("a `{}` is expected here", char::from(wanted))));
        }
        self.at += 1;
        Ok(())
    }

    /// Goes to the next line that is neither empty nor a comment.
    fn advance(&mut self) -> Result<(), Error> {
        self.step()?;
        while self.rest().starts_with(b"#") {
            self.step()?;
        }
        Ok(())
    }

    /// Goes to the next line that is not empty.
    fn step(&mut self) -> Result<(), Error> {
        while let Some(ahead) = self.text.get(self.next_line..).filter(|ahead| !ahead.is_empty()) {
            let length = memchr::memchr(b'\n', ahead).unwrap_or(ahead.len());
            let (start, line) = (self.next_line, ahead[..length].trim_ascii_end());
            (self.next_line, self.line) = (start + length + 1, self.line + 1);
            let Some(column) = line.iter().position(|&byte| byte != b' ') else { continue };
            if column == 0 && CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
                let (problem, remedy) = ("it has a merge-conflict marker", "resolve the conflict");
                return Err(Error::new(ErrorKind::Malformed, problem, remedy));
            }
            (self.at, self.line_end) = (start + column, start + line.len());
            self.column = (!line.starts_with(b"---")).then_some(column);
            return Ok(());
        }
        (self.at, self.line_end, self.column) = (self.text.len(), self.text.len(), None);
        Ok(())
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..self.line_end]
    }

    /// How many bytes of the line come before the first that `ends`.
    fn until(&self, ends: impl Fn(u8) -> bool) -> usize {
        self.rest().iter().position(|&byte| ends(byte)).unwrap_or(self.line_end - self.at)
    }

    fn skip_spaces(&mut self) {
        self.at += self.until(|byte| byte != b' ');
    }

    fn is_item(&self) -> bool {
        matches!(self.rest(), [b'-'] | [b'-', b' ', ..])
    }

    /// The length of the key that starts here, if one does.
    fn key_length(&self) -> Option<usize> {
        let rest = self.rest();
        let is_colon = |&at: &usize| matches!(rest[at..], [b':'] | [b':', b' ', ..]);
        match *rest.first()? {
            b'{' | b'[' => None,
            quote @ (b'\'' | b'"') => Some(2 + memchr::memchr(quote, &rest[1..])?).filter(is_colon),
            _ => (0..rest.len()).find(is_colon),
        }
    }

    fn open(&mut self, key: Range<usize>) -> usize {
        self.entries.push(Entry { key: span(key), value: 0..0, line: self.line, end: 0 });
        self.entries.len() - 1
    }

    fn close(&mut self, entry: usize) {
        self.entries[entry].end = self.entries.len() as u32;
    }
}

/// The class and the id in `--- !u!74 &7400000`.
fn header(line: &[u8]) -> Option<(u32, i64)> {
    let mut words = str::from_utf8(line).ok()?.split_whitespace().skip(1);
    let class = words.next()?.strip_prefix("!u!")?.parse().ok()?;
    Some((class, words.next()?.strip_prefix('&')?.parse().ok()?))
}

fn span(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

fn misplaced() -> Error {
    broken("this line's indentation does not fit those before it")
}

fn check_depth(depth: usize) -> Result<(), Error> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(Error { kind: ErrorKind::Limit, ..broken(format!("it nests more than {MAX_DEPTH} deep")) })
}
