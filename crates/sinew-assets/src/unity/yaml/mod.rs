//! The YAML that Unity writes, which no general parser takes: it repeats keys, marks objects as
//! `stripped`, and leaves the type of a scalar to whoever reads it.
//!
//! A [`Document`] is one flat list of spans. Reading from it never fails: a key that is absent has
//! its default, and the first value of the wrong kind is kept for [`Document::check`].

mod parse;
mod scalar;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;

use crate::{Error, ErrorKind, Place, text};

/// One file.
pub(super) struct Document {
    /// What messages call it.
    pub name: String,
    /// Which of the project's assets it belongs to.
    pub owner: usize,
    text: String,
    /// Each is followed by all that it holds. The first stands for whatever is absent.
    entries: Vec<Entry>,
    objects: Vec<Header>,
    by_id: BTreeMap<i64, usize>,
    fault: OnceCell<Error>,
}

#[derive(Clone, Default)]
struct Entry {
    key: Range<u32>,
    value: Range<u32>,
    line: u32,
    /// The first entry that is not inside it.
    end: u32,
}

#[derive(Clone, Copy)]
struct Header {
    class: u32,
    id: i64,
    entry: usize,
}

/// A scalar, a map or a list; or the place where one is absent.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub document: &'a Document,
    index: usize,
    /// From 1. For an absent node, that of the map which lacks it.
    pub line: usize,
}

/// One of the things that a file holds.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    /// Unity's number for its type.
    pub class: u32,
    pub id: i64,
    pub fields: Node<'a>,
}

impl Document {
    pub(super) fn parse(bytes: &[u8], name: &str, owner: usize) -> Result<Self, Error> {
        let mut text = text::decode(bytes).into_owned();
        if text.bytes().take(64).any(|byte| byte == 0) {
            return Err(binary().in_file(name));
        } else if text.trim_start().is_empty() {
            return Err(broken("it is empty").in_file(name));
        } else if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let (entries, objects) = parse::parse(&text).map_err(|error| error.in_file(name))?;
        let by_id = objects.iter().enumerate().map(|(index, object)| (object.id, index)).collect();
        let (name, fault) = (name.to_owned(), OnceCell::new());
        Ok(Self { name, owner, text, entries, objects, by_id, fault })
    }

    pub(super) fn size(&self) -> usize {
        self.text.len()
    }

    /// The keys of a file that has no objects, such as a `.meta`.
    pub(super) fn top(&self) -> Node<'_> {
        self.node(self.objects.first().map_or(0, |object| object.entry))
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects.iter().map(|&header| self.open(header))
    }

    pub(super) fn object(&self, id: i64) -> Option<Object<'_>> {
        Some(self.open(self.objects[*self.by_id.get(&id)?]))
    }

    /// Fails if any value that was read so far was of the wrong kind.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    fn open(&self, Header { class, id, entry }: Header) -> Object<'_> {
        // The only key is the name of the type.
        let outer = self.node(entry);
        Object { class, id, fields: outer.children().next().unwrap_or(outer) }
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node { document: self, index, line: self.entries[index].line as usize }
    }

    fn slice(&self, span: &Range<u32>) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

impl<'a> Node<'a> {
    pub(super) fn exists(self) -> bool {
        self.index != 0
    }

    /// The items of a list, or the entries of a map, with repeated keys kept.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let (document, end) = (self.document, self.entry().end as usize);
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            let child = (next < end).then(|| document.node(next))?;
            next = child.entry().end as usize;
            Some(child)
        })
    }

    /// Empty for an item of a list.
    pub(super) fn key(self) -> &'a str {
        self.document.slice(&self.entry().key)
    }

    pub(super) fn get(self, key: &str) -> Self {
        self.children().find(|child| child.key() == key).unwrap_or(Self { index: 0, ..self })
    }

    /// Itself if it exists, for keys that Unity has renamed.
    pub(super) fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// The entries of one of Unity's maps.
    pub(super) fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        self.children().map(|pair| (pair.get("first"), pair.get("second")))
    }

    /// A scalar as it was written, with any quotes; or a map or a list that is in brackets.
    pub(super) fn raw(self) -> &'a str {
        self.document.slice(&self.entry().value)
    }

    pub(super) fn text(self) -> Cow<'a, str> {
        scalar::decode(self.raw())
    }

    pub(super) fn number(self) -> f32 {
        self.number_or(0.0)
    }

    /// Always finite.
    pub(super) fn number_or(self, default: f32) -> f32 {
        self.parse("a finite number", |number: &f32| number.is_finite()).unwrap_or(default)
    }

    /// May be infinite, as the slope of a step is.
    pub(super) fn slope(self) -> f32 {
        let slope = self.parse("a number", |_| true).unwrap_or(0.0_f32);
        if slope.is_nan() { f32::INFINITY } else { slope }
    }

    pub(super) fn int(self) -> i64 {
        self.int_or(0)
    }

    pub(super) fn int_or(self, default: i64) -> i64 {
        self.parse("a whole number", |_| true).unwrap_or(default)
    }

    pub(super) fn flag(self) -> bool {
        self.flag_or(false)
    }

    pub(super) fn flag_or(self, default: bool) -> bool {
        self.int_or(default.into()) != 0
    }

    /// The `x`, `y`, `z` and `w` of a map, or for `N` = 1 the scalar itself.
    pub(super) fn vector<const N: usize>(self, read: impl Fn(Self) -> f32) -> [f32; N] {
        if N == 1 {
            return [read(self); N];
        }
        std::array::from_fn(|axis| read(self.get(["x", "y", "z", "w"][axis])))
    }

    /// An array of integers, which Unity writes as the hexadecimal of their bytes.
    pub(super) fn words(self) -> Vec<i32> {
        let (words, rest) = self.raw().as_bytes().as_chunks::<8>();
        let word = |digits: &[u8; 8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let words: Option<Vec<i32>> =
            words.iter().map(|digits| Some(word(digits)?.swap_bytes().cast_signed())).collect();
        words.filter(|_| rest.is_empty()).unwrap_or_else(|| {
            self.refuse("groups of eight hexadecimal digits");
            Vec::new()
        })
    }

    /// Places `error` here.
    pub(super) fn blame(self, error: impl Into<Error>) -> Error {
        Error { place: Place::Line(self.line), ..error.into() }.in_file(&self.document.name)
    }

    fn parse<T: FromStr>(self, expected: &str, is_sound: impl Fn(&T) -> bool) -> Option<T> {
        let value = self.raw().parse().ok().filter(is_sound);
        if value.is_none() && self.exists() {
            self.refuse(expected);
        }
        value
    }

    fn refuse(self, expected: &str) {
        self.document.fault.get_or_init(|| {
            let found: String = self.raw().chars().take(40).collect();
            self.blame(broken(format!("`{}` is `{found}`, but must be {expected}", self.key())))
        });
    }

    fn entry(self) -> &'a Entry {
        &self.document.entries[self.index]
    }
}

/// A file that Unity would not have written.
pub(super) fn broken(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, problem, "restore the file, or save it from Unity again")
}

fn binary() -> Error {
    let remedy = "in Unity, set Edit > Project Settings > Editor > Asset Serialization to Force \
                  Text, which saves every asset again";
    Error::new(ErrorKind::Unsupported, "Unity saved it as binary, not as text", remedy)
}
