//! The keys of the file that Sinew reads. It ignores the rest.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use crate::sprites::sequence::Direction;

#[derive(Deserialize)]
pub(super) struct Root {
    pub frames: Entries<Frame>,
    #[serde(default)]
    pub animations: Entries<Vec<String>>,
    #[serde(default)]
    pub meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    pub filename: Option<String>,
    pub frame: Rect,
    #[serde(default)]
    pub rotated: bool,
    pub sprite_source_size: Option<Rect>,
    pub source_size: Option<Size>,
    /// Milliseconds.
    pub duration: Option<u32>,
    /// In fractions of `source_size`.
    pub pivot: Option<Point<f32>>,
    /// The same, as exported for PixiJS.
    pub anchor: Option<Point<f32>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Meta {
    pub image: Option<String>,
    pub size: Option<Size>,
    pub frame_tags: Vec<FrameTag>,
    pub slices: Vec<Slice>,
}

#[derive(Deserialize)]
pub(super) struct FrameTag {
    pub name: String,
    pub from: usize,
    pub to: usize,
    #[serde(default)]
    pub direction: Direction,
    pub repeat: Option<Passes>,
}

/// Aseprite puts this number in quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number of repeats")]
pub(super) enum Passes {
    Number(usize),
    Text(String),
}

#[derive(Deserialize)]
pub(super) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
pub(super) struct SliceKey {
    pub frame: usize,
    pub bounds: Rect,
    pub center: Option<Rect>,
    pub pivot: Option<Point<i32>>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Rect {
    #[serde(deserialize_with = "pixels")]
    pub x: i32,
    #[serde(deserialize_with = "pixels")]
    pub y: i32,
    #[serde(deserialize_with = "pixels")]
    pub w: u32,
    #[serde(deserialize_with = "pixels")]
    pub h: u32,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Size {
    #[serde(deserialize_with = "pixels")]
    pub w: u32,
    #[serde(deserialize_with = "pixels")]
    pub h: u32,
}

/// A whole number, which some tools write as `16.0`.
fn pixels<'de, D: Deserializer<'de>, T: TryFrom<i64>>(deserializer: D) -> Result<T, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
    let unexpected = serde::de::Unexpected::Float(number);
    whole.ok_or_else(|| serde::de::Error::invalid_value(unexpected, &"a whole number of pixels"))
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point<T> {
    pub x: T,
    pub y: T,
}

/// An object's members or an array's items, in order and with repeated keys kept, since tags count
/// them. An item's key is its index.
#[derive(Default)]
pub(super) struct Entries<T>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor(PhantomData)).map(Self)
    }
}

struct EntryVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntryVisitor<T> {
    type Value = Vec<(String, T)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.enumerate().map(|(index, item)| Ok((index.to_string(), item?))).collect()
    }
}
