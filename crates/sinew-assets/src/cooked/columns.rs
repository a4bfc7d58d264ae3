//! Long lists of numbers, stored so that they compress: a column at a time, as differences along
//! it, with bytes of like weight together. Nothing is lost.

use sinew_animator::RootMotion;
use sinew_pose::{Influence, Vec3};

use super::stored::{Stored, unknown};
use super::streams::{PLANES, Reader, Writer};
use crate::Error;

/// The most times that a column is replaced by its differences.
const MAX_ORDER: u8 = 3;

/// The form of a list of [`Row`]s.
pub(super) struct Columns;

/// [`Columns`], with one component stored as what the other three fail to predict of it.
pub(super) struct UnitColumns;

/// A few numbers of one width.
trait Row: Copy + Default {
    const COLUMNS: usize;
    /// Of each number: 2 or 4.
    const BYTES: usize = 4;

    fn word(self, column: usize) -> u32;
    fn set_word(&mut self, column: usize, word: u32);
}

impl<T: Row> Stored<Columns> for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.put(&self.len());
        for column in 0..T::COLUMNS {
            write_column(self.iter().map(|row| row.word(column)).collect(), T::BYTES, out);
        }
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let length = input.length_of::<T>(PLANES)?;
        let (mut rows, mut words) = (vec![T::default(); length], vec![0; length]);
        for column in 0..T::COLUMNS {
            read_column(&mut words, T::BYTES, input)?;
            rows.iter_mut().zip(&words).for_each(|(row, &word)| row.set_word(column, word));
        }
        Ok(rows)
    }
}

fn write_column(mut words: Vec<u32>, bytes: usize, out: &mut Writer) {
    let spare = 32 - 8 * bytes;
    let zigzag = |word: &u32| {
        let signed = ((word << spare) as i32) >> spare;
        ((signed << 1) ^ (signed >> 31)) as u32
    };
    let bits = |codes: &[u32]| codes.iter().map(|c| u64::from(32 - c.leading_zeros())).sum::<u64>();
    let mut best: (u8, Vec<u32>) = (0, words.iter().map(zigzag).collect());
    for order in 1..=MAX_ORDER {
        for index in (usize::from(order)..words.len()).rev() {
            words[index] = words[index].wrapping_sub(words[index - 1]);
        }
        let codes: Vec<u32> = words.iter().map(zigzag).collect();
        if bits(&codes) < bits(&best.1) {
            best = (order, codes);
        }
    }
    let (order, codes) = best;
    out.put(&order);
    for plane in 0..bytes {
        out.streams[PLANES + plane].extend(codes.iter().map(|code| (code >> (8 * plane)) as u8));
    }
}

fn read_column(words: &mut [u32], bytes: usize, input: &mut Reader) -> Result<(), Error> {
    let order: u8 = input.get()?;
    if order > MAX_ORDER {
        return Err(unknown(order, "column"));
    }
    words.fill(0);
    for plane in 0..bytes {
        let taken = input.take(PLANES + plane, words.len())?;
        words.iter_mut().zip(taken).for_each(|(word, &b)| *word |= u32::from(b) << (8 * plane));
    }
    words.iter_mut().for_each(|code| *code = (*code >> 1) ^ (*code & 1).wrapping_neg());
    for first in (0..usize::from(order)).rev() {
        let mut sum = 0_u32;
        for word in words.iter_mut().skip(first) {
            sum = sum.wrapping_add(*word);
            *word = sum;
        }
    }
    Ok(())
}

impl Stored<UnitColumns> for Vec<[i16; 4]> {
    fn write(&self, out: &mut Writer) {
        // The others say most of the component that stays furthest from 0.
        let least = |tag: &u8| {
            let sign = if tag & 4 == 0 { 1 } else { -1 };
            self.iter().map(|quat| sign * i32::from(quat[usize::from(tag & 3)])).min()
        };
        let tag = (0..8).max_by_key(least).unwrap_or_default();
        let mut misses = self.clone();
        misses.iter_mut().for_each(|quat| predict(quat, tag, i16::wrapping_sub));
        Stored::<Columns>::write(&misses, out.put(&tag));
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let tag: u8 = input.get()?;
        if tag >= 8 {
            return Err(unknown(tag, "prediction"));
        }
        let mut quats: Self = Stored::<Columns>::read(input)?;
        quats.iter_mut().for_each(|quat| predict(quat, tag, i16::wrapping_add));
        Ok(quats)
    }
}

/// Combines the component `tag & 3` with what would give unit length, negated if `tag & 4`.
fn predict(quat: &mut [i16; 4], tag: u8, combine: impl Fn(i16, i16) -> i16) {
    let own = usize::from(tag & 3);
    let square = |value: i16| u32::from(value.unsigned_abs()).pow(2);
    let others: u32 = (1..4).map(|step| square(quat[(own + step) % 4])).sum();
    let size = square(i16::MAX).saturating_sub(others).isqrt() as i16;
    quat[own] = combine(quat[own], if tag & 4 == 0 { size } else { -size });
}

impl Row for i16 {
    const COLUMNS: usize = 1;
    const BYTES: usize = 2;

    fn word(self, _: usize) -> u32 {
        self as u32
    }

    fn set_word(&mut self, _: usize, word: u32) {
        *self = word as Self;
    }
}

impl Row for u32 {
    const COLUMNS: usize = 1;

    fn word(self, _: usize) -> u32 {
        self
    }

    fn set_word(&mut self, _: usize, word: u32) {
        *self = word;
    }
}

impl Row for f32 {
    const COLUMNS: usize = 1;

    fn word(self, _: usize) -> u32 {
        self.to_bits()
    }

    fn set_word(&mut self, _: usize, word: u32) {
        *self = Self::from_bits(word);
    }
}

impl<T: Row, const N: usize> Row for [T; N]
where
    Self: Default,
{
    const COLUMNS: usize = N;
    const BYTES: usize = T::BYTES;

    fn word(self, column: usize) -> u32 {
        self[column].word(0)
    }

    fn set_word(&mut self, column: usize, word: u32) {
        self[column].set_word(0, word);
    }
}

impl Row for Vec3 {
    const COLUMNS: usize = 3;

    fn word(self, column: usize) -> u32 {
        self.to_array().word(column)
    }

    fn set_word(&mut self, column: usize, word: u32) {
        let Self { x, y, z } = self;
        *[x, y, z][column] = f32::from_bits(word);
    }
}

impl Row for RootMotion {
    const COLUMNS: usize = 4;

    fn word(self, column: usize) -> u32 {
        let Self { translation, yaw } = self;
        if column < 3 { translation.word(column) } else { yaw.to_bits() }
    }

    fn set_word(&mut self, column: usize, word: u32) {
        if column < 3 {
            self.translation.set_word(column, word)
        } else {
            self.yaw.set_word(0, word)
        }
    }
}

impl Row for Influence {
    const COLUMNS: usize = 2;

    fn word(self, column: usize) -> u32 {
        let Self { joint, weight } = self;
        [joint.into(), weight.to_bits()][column]
    }

    fn set_word(&mut self, column: usize, word: u32) {
        if column == 0 { self.joint = word as u16 } else { self.weight.set_word(0, word) }
    }
}
