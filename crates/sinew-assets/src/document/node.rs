//! A TOML value that knows where it was written.

use std::ops::Range;

use sinew_animator::Key;
use sinew_animator::desc::IndexMap;
use toml::Spanned;
use toml::de::DeValue;

/// The most tables and lists round a value.
pub(super) const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub(super) struct Node {
    pub content: Content,
    /// The bytes of the value, or of a table's header.
    pub span: Range<usize>,
    /// The bytes of its key; the same as `span` in a list.
    pub key_span: Range<usize>,
}

#[derive(Debug)]
pub(super) enum Content {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(IndexMap<String, Node>),
    /// A date, or a number too large to hold, which no key accepts.
    Unusable(&'static str),
    /// Stands in for what was wrong or missing, and reads as the emptiest value of any type.
    Blank,
}

impl Node {
    pub(super) fn blank(span: Range<usize>) -> Self {
        Self { content: Content::Blank, key_span: span.clone(), span }
    }

    /// Fails with the place that passes [`MAX_DEPTH`].
    pub(super) fn new(value: Spanned<DeValue>, depth: usize) -> Result<Self, Range<usize>> {
        let span = value.span();
        if depth > MAX_DEPTH {
            return Err(span);
        }
        let too_large = || Content::Unusable("a number too large to hold");
        let content = match value.into_inner() {
            DeValue::Boolean(flag) => Content::Bool(flag),
            DeValue::String(text) => Content::Text(text.into_owned()),
            DeValue::Datetime(_) => Content::Unusable("a date"),
            DeValue::Integer(int) => {
                i64::from_str_radix(int.as_str(), int.radix()).map_or(too_large(), Content::Int)
            }
            DeValue::Float(float) => float.as_str().parse().map_or(too_large(), Content::Float),
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| Self::new(item, depth + 1));
                Content::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(entries) => {
                let mut table = IndexMap::new();
                for (key, value) in entries {
                    let node = Self { key_span: key.span(), ..Self::new(value, depth + 1)? };
                    table.insert(key.into_inner().into_owned(), node);
                }
                table.sort_by(|_, a, _, b| a.key_span.start.cmp(&b.key_span.start));
                Content::Table(table)
            }
        };
        Ok(Self { content, key_span: span.clone(), span })
    }

    fn child(&self, key: &Key) -> Option<&Self> {
        match (&self.content, key) {
            (Content::Table(table), Key::Name(name)) => table.get(name),
            (Content::List(items), Key::Index(index)) => items.get(*index),
            _ => None,
        }
    }

    pub(super) fn get(&self, keys: &[Key]) -> Option<&Self> {
        keys.iter().try_fold(self, Self::child)
    }

    pub(super) fn get_mut(&mut self, keys: &[Key]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |node, key| match (&mut node.content, key) {
            (Content::Table(table), Key::Name(name)) => table.get_mut(name),
            (Content::List(items), Key::Index(index)) => items.get_mut(*index),
            _ => None,
        })
    }

    /// What to underline for `keys`, or for as many of them as were written.
    pub(super) fn place(&self, keys: &[Key]) -> Range<usize> {
        match (keys.first().and_then(|key| self.child(key)), &self.content) {
            (Some(child), _) => child.place(&keys[1..]),
            (None, Content::Table(_) | Content::List(_)) => self.key_span.clone(),
            (None, _) => self.span.clone(),
        }
    }
}

impl Content {
    /// What a message calls it.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Bool(flag) => format!("`{flag}`"),
            Self::Int(int) => format!("`{int}`"),
            Self::Float(float) => format!("`{float:?}`"),
            Self::Text(_) => "a string".into(),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Table(_) => "a table".into(),
            Self::Unusable(what) => (*what).into(),
            Self::Blank => "nothing".into(),
        }
    }
}
