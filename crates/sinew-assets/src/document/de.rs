//! Serde's view of a [`Node`], with errors that say exactly what to mend and where.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use sinew_animator::Key;

use super::node::{Content, Node};

#[derive(Debug)]
pub(super) struct Fault {
    /// Leads from the node that was read to the value at fault, or for a key to its table.
    pub keys: Vec<Key>,
    pub kind: FaultKind,
}

#[derive(Debug)]
pub(super) enum FaultKind {
    UnknownKey(String, &'static [&'static str]),
    UnknownChoice(String, &'static [&'static str]),
    MissingKey(&'static str),
    /// With what was expected.
    WrongType(String),
}

impl Fault {
    fn new(kind: FaultKind) -> Self {
        Self { keys: Vec::new(), kind }
    }

    fn under(mut self, key: impl Into<Key>) -> Self {
        self.keys.insert(0, key.into());
        self
    }
}

fn expected<T>(what: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::new(FaultKind::WrongType(what.into())))
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(FaultKind::WrongType(message.to_string().trim_start_matches("expected ").into()))
    }

    fn unknown_field(key: &str, valid: &'static [&'static str]) -> Self {
        Self::new(FaultKind::UnknownKey(key.into(), valid))
    }

    fn unknown_variant(choice: &str, valid: &'static [&'static str]) -> Self {
        Self::new(FaultKind::UnknownChoice(choice.into(), valid))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(FaultKind::MissingKey(key))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

/// Whole numbers, which may be written `2` or `2.0`.
macro_rules! whole_numbers {
    ($($method:ident: $int:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let whole = match self.content {
                Content::Float(float) if float.fract() == 0.0 => Some(float as i64),
                Content::Int(int) => Some(int),
                Content::Blank => Some(0),
                _ => return expected("a whole number"),
            };
            match whole.filter(|&whole| <$int>::try_from(whole).is_ok()) {
                Some(whole) => visitor.visit_i64(whole),
                None => expected(format!("a whole number from {} to {}", <$int>::MIN, <$int>::MAX)),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::Bool(flag) => visitor.visit_bool(*flag),
            Content::Int(int) => visitor.visit_i64(*int),
            Content::Float(float) => visitor.visit_f64(*float),
            Content::Text(text) => visitor.visit_str(text),
            Content::List(_) => self.deserialize_seq(visitor),
            Content::Table(_) => self.deserialize_map(visitor),
            Content::Unusable(_) => expected("a number, a string, true, false, a list or a table"),
            Content::Blank => visitor.visit_i64(0),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::Bool(flag) => visitor.visit_bool(flag),
            Content::Blank => visitor.visit_bool(false),
            _ => expected("true or false"),
        }
    }

    whole_numbers!(deserialize_i32: i32, deserialize_u32: u32);

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::Int(_) | Content::Float(_) | Content::Blank => self.deserialize_any(visitor),
            _ => expected("a number"),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::Text(text) => visitor.visit_str(text),
            Content::Blank => visitor.visit_str(""),
            _ => expected("a string in quotes"),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::Blank => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::List(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Content::Blank => visitor.visit_seq(Items(std::iter::empty())),
            Content::Table(_) => expected("a list, in `[ ]` or under headers in `[[ ]]`"),
            _ => expected("a list in `[ ]`"),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::List(items) if items.len() == len => self.deserialize_seq(visitor),
            Content::Blank => visitor.visit_seq(Items(std::iter::repeat(self).enumerate())),
            _ => expected(format!("a list of {len}")),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::Table(table) => visitor.visit_map(Entries(table.iter().peekable())),
            Content::Blank => visitor.visit_map(Entries(std::iter::empty().peekable())),
            _ => expected("a table, in `{ }` or under a header in `[ ]`"),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match (&self.content, choices.first()) {
            (Content::Text(text), _) => visitor.visit_enum(StrDeserializer::new(text)),
            (Content::Blank, Some(first)) => visitor.visit_enum(StrDeserializer::new(first)),
            _ => expected(format!("one of \"{}\"", choices.join("\", \""))),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 i128 u8 u16 u64 u128 char str bytes byte_buf unit unit_struct newtype_struct
        tuple_struct identifier ignored_any
    }
}

struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = (usize, &'a Node)>> de::SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        let read = |(index, node)| seed.deserialize(node).map_err(|f: Fault| f.under(index));
        self.0.next().map(read).transpose()
    }
}

struct Entries<I: Iterator>(std::iter::Peekable<I>);

impl<'de, 'a, I: Iterator<Item = (&'a String, &'a Node)>> de::MapAccess<'de> for Entries<I> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        self.0.peek().map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let Some((key, node)) = self.0.next() else { return expected("a value") };
        seed.deserialize(node).map_err(|fault| fault.under(key))
    }
}
