//! The order in which a clip shows a sheet's frames.

use std::collections::BTreeMap;

use serde::Deserialize;
use sinew_pose::{Sprite, SpriteFrame};

use crate::model::Import;
use crate::{Error, ErrorKind};

/// The frames of one clip, which all exist.
pub(super) struct Sequence {
    pub name: String,
    pub frames: Vec<usize>,
    /// Frames a second, for those that have no duration of their own.
    pub rate: Option<f32>,
}

/// A named run of frames, as Aseprite has them.
pub(super) struct Tag {
    pub name: String,
    pub first: usize,
    pub last: usize,
    pub direction: Direction,
    /// How many times it crosses the run; each way of a ping-pong counts. 0 is one whole cycle.
    pub passes: usize,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

impl Sequence {
    pub(super) fn new(name: impl Into<String>, frames: Vec<usize>) -> Self {
        Self { name: name.into(), frames, rate: None }
    }

    /// Groups `walk_9.png` and `walk_10.png` as `walk`, in the order of their numbers.
    pub(super) fn numbered(frames: &[SpriteFrame], unnamed: &str) -> Vec<Self> {
        let mut groups: BTreeMap<&str, Vec<(usize, &str, usize)>> = BTreeMap::new();
        for (index, frame) in frames.iter().enumerate() {
            let (name, digits) = split_number(&frame.name);
            // Without leading zeros, a longer number is a larger one.
            let digits = digits.trim_start_matches('0');
            groups.entry(name).or_default().push((digits.len(), digits, index));
        }
        let sequence = |(name, mut members): (&str, Vec<(usize, &str, usize)>)| {
            members.sort_unstable();
            let frames = members.into_iter().map(|(.., index)| index).collect();
            Self::new(if name.is_empty() { unnamed } else { name }, frames)
        };
        groups.into_iter().map(sequence).collect()
    }
}

/// `walk` and `07`, from `walk_07.png`, `walk/07` or `Walk (07).png`.
fn split_number(name: &str) -> (&str, &str) {
    let is_extension = |end: &str| end.starts_with(char::is_alphabetic) && !end.contains('/');
    let stem = name.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |it| it.0);
    let open = stem.strip_suffix(')').unwrap_or(stem);
    let (base, digits) = open.split_at(open.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    if digits.is_empty() {
        return (stem, "");
    }
    (base.trim_end_matches(['_', '-', ' ', '.', '/', '(']), digits)
}

impl Tag {
    /// Spells it out, in a sheet of `count` frames. A ping-pong shows each end once per turn.
    pub(super) fn unroll(self, count: usize, import: &Import) -> Result<Sequence, Error> {
        let Self { name, first, last, direction, passes } = self;
        let place = || format!("clip `{name}`");
        if first > last || last >= count {
            let problem = format!("it runs from frame {first} to {last}, in a sheet of {count}");
            let remedy = "give a first and then a last frame inside the sheet, counting from 0";
            return Err(Error::new(ErrorKind::Malformed, problem, remedy).at(place()));
        }
        let span = last - first;
        let bounces =
            matches!(direction, Direction::Pingpong | Direction::PingpongReverse) && span > 0;
        let period = if bounces { 2 * span } else { span + 1 };
        let length = match passes {
            0 => period,
            _ if bounces => span.saturating_mul(passes).saturating_add(1),
            _ => period.saturating_mul(passes),
        };
        import.reserve_keys::<(usize, Sprite)>(length).map_err(|error| error.at(place()))?;
        let frame = |step: usize| {
            let along = if step % period <= span { step % period } else { period - step % period };
            match direction {
                Direction::Forward | Direction::Pingpong => first + along,
                Direction::Reverse | Direction::PingpongReverse => last - along,
            }
        };
        Ok(Sequence::new(name, (0..length).map(frame).collect()))
    }
}
