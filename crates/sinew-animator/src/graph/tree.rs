//! Blend trees at run time: from parameter values to weighted clips.

use std::ops::Range;
use std::sync::Arc;

use super::sync::Warp;
use super::{BoundClip, Forms};
use crate::animation::AnimationData;
use crate::time::Cycles;

/// What a state plays: one clip, or a tree of them.
#[derive(Debug)]
pub(crate) struct Motion {
    pub root: Node,
    /// Its part of [`Graph::leaves`](super::Graph::leaves).
    pub leaves: Range<usize>,
    /// The most voices that it can have at once.
    pub max_voices: usize,
    pub is_looping: bool,
    pub fires_all_events: bool,
    /// The first leaf with sync markers, which the others keep in step with.
    pub leader: Option<usize>,
}

/// One clip in one place of a motion.
#[derive(Debug)]
pub(crate) struct Leaf {
    pub clip: u16,
    /// That clip, or its twin if it is mirrored here.
    pub animation: Arc<AnimationData>,
    pub forms: Forms,
    /// The seconds that one loop takes, at this leaf's speed.
    pub length: f32,
    pub is_looping: bool,
    pub is_reversed: bool,
    pub is_mirrored: bool,
    pub cycle_offset: Cycles,
    pub warp: Option<Warp>,
}

impl Leaf {
    /// Clip number `clip`, played once at its own speed.
    pub(super) fn new(clip: u16, bound: &BoundClip, is_mirrored: bool) -> Self {
        let own = &bound.animation;
        Self {
            clip,
            animation: own.0.twin.as_ref().filter(|_| is_mirrored).unwrap_or(own).0.clone(),
            forms: bound.forms[usize::from(is_mirrored)],
            length: own.0.length(),
            is_looping: false,
            is_reversed: false,
            is_mirrored,
            cycle_offset: Cycles::default(),
            warp: None,
        }
    }

    /// The clip's normalised time when its state's is `time`.
    #[inline(always)]
    pub(crate) fn clip_time(
        &self,
        time: Cycles,
        state_is_reversed: bool,
        state_offset: Cycles,
    ) -> Cycles {
        let time = if self.is_reversed != state_is_reversed { Cycles::ONE - time } else { time };
        match &self.warp {
            _ if !self.is_looping => time,
            Some(warp) => warp.apply(time + state_offset),
            None => time + state_offset + self.cycle_offset,
        }
    }
}

/// A leaf that has weight, and where its clip is being read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Voice {
    /// An index into [`Graph::leaves`](super::Graph::leaves), or one of the two constants.
    pub leaf: u32,
    pub weight: f32,
    /// From 0 to 1.
    pub phase: f32,
}

impl Voice {
    /// The pose into which too many frozen voices were collapsed.
    pub(crate) const COLLAPSED: u32 = u32::MAX;
    /// The layer's own previous output.
    pub(crate) const PREVIOUS: u32 = u32::MAX - 1;
}

type Point = [f32; 2];

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Empty,
    Leaf(u32),
    /// Children in order of threshold.
    Line {
        by: u16,
        children: Vec<(f32, Node)>,
    },
    Plane {
        by: [u16; 2],
        rule: PlaneRule,
        children: Vec<(Point, Node)>,
    },
    Direct {
        normalize: bool,
        children: Vec<(u16, Node)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlaneRule {
    Simple,
    Polar,
    Cartesian,
}

/// Parameters are clamped to this size before use, so that their squares and products stay finite.
const MAX_INPUT: f64 = 1e6;

/// Collects the voices of a motion.
pub(crate) struct Chorus<'a> {
    values: &'a [f64],
    voices: &'a mut [Voice],
    count: usize,
}

impl Motion {
    /// Writes the leaves that have weight under these parameter values, and returns how many.
    #[inline(always)]
    pub(crate) fn weigh(&self, values: &[f64], voices: &mut [Voice]) -> usize {
        Chorus::weigh(&self.root, values, voices)
    }
}

impl Chorus<'_> {
    #[inline(always)]
    pub(super) fn weigh(root: &Node, values: &[f64], voices: &mut [Voice]) -> usize {
        let mut chorus = Chorus { values, voices, count: 0 };
        chorus.add(root, 1.0);
        chorus.count
    }

    #[inline(always)]
    fn add(&mut self, node: &Node, weight: f32) {
        match *node {
            _ if weight <= 0.0 => {}
            Node::Leaf(leaf) => {
                self.voices[self.count] = Voice { leaf, weight: capped(weight), phase: 0.0 };
                self.count += 1;
            }
            _ => self.add_tree(node, capped(weight)),
        }
    }

    #[inline(never)]
    fn add_tree(&mut self, node: &Node, weight: f32) {
        match node {
            Node::Empty | Node::Leaf(_) => {}
            Node::Line { by, children } => self.add_line(self.input(*by), children, weight),
            Node::Plane { by, rule, children } => {
                let point = by.map(|by| self.input(by));
                match rule {
                    PlaneRule::Simple => self.add_sector(point, children, weight),
                    PlaneRule::Polar => self.add_bands(point, children, weight, polar_band),
                    PlaneRule::Cartesian => self.add_bands(point, children, weight, cartesian_band),
                }
            }
            Node::Direct { normalize, children } => {
                let total: f32 = children.iter().map(|(by, _)| self.input(*by).max(0.0)).sum();
                let weight = if *normalize && total > 1.0 { weight / total } else { weight };
                children.iter().for_each(|(by, child)| self.add(child, self.input(*by) * weight));
            }
        }
    }

    fn input(&self, parameter: u16) -> f32 {
        self.values[usize::from(parameter)].clamp(-MAX_INPUT, MAX_INPUT) as f32
    }

    fn add_line(&mut self, value: f32, children: &[(f32, Node)], weight: f32) {
        let above = children.iter().take_while(|(threshold, _)| *threshold <= value).count();
        match (above.checked_sub(1).map(|below| &children[below]), children.get(above)) {
            (Some((low, below)), Some((high, above))) => {
                let fraction = (value - low) / (high - low);
                self.add(below, (1.0 - fraction) * weight);
                self.add(above, fraction * weight);
            }
            (Some((_, only)), None) | (None, Some((_, only))) => self.add(only, weight),
            (None, None) => {}
        }
    }

    /// Shares `weight` between the two children whose directions enclose `point`, and gives what
    /// is left to the child at the origin, or else to all alike.
    #[inline(never)]
    fn add_sector(&mut self, point: Point, children: &[(Point, Node)], weight: f32) {
        let shares = sector_shares(point, children);
        let left = (1.0 - shares[0].1 - shares[1].1).max(0.0);
        let center = children.iter().position(|(at, _)| *at == [0.0; 2]);
        for (index, (_, child)) in children.iter().enumerate() {
            let own: f32 =
                shares.iter().filter(|(owner, _)| *owner == index).map(|(_, share)| share).sum();
            let spare = center.map_or(left / children.len() as f32, |center| {
                if center == index { left } else { 0.0 }
            });
            self.add(child, (own + spare) * weight);
        }
    }

    /// Gradient bands: each child's influence falls to nothing on the way to every other.
    #[inline(never)]
    fn add_bands(
        &mut self,
        point: Point,
        children: &[(Point, Node)],
        weight: f32,
        band: impl Fn(Point, Point, Point) -> f32,
    ) {
        let (first, mut total) = (self.count, 0.0);
        for (own, child) in children {
            let mut others = children.iter().filter(|(other, _)| other != own);
            let influence = others.try_fold(f32::INFINITY, |least, (other, _)| {
                Some(least.min(band(point, *own, *other))).filter(|&h| h > 0.0)
            });
            let influence =
                influence.map_or(0.0, |least| if least.is_finite() { least } else { 1.0 });
            self.add(child, influence);
            total += influence;
        }
        for voice in &mut self.voices[first..self.count] {
            voice.weight = capped(voice.weight / total * weight);
        }
    }
}

/// Quicker than `min`, and like it turns NaN into the cap.
#[inline]
fn capped(weight: f32) -> f32 {
    if weight < MAX_INPUT as f32 { weight } else { MAX_INPUT as f32 }
}

fn sector_shares(point: Point, children: &[(Point, Node)]) -> [(usize, f32); 2] {
    let directions =
        children.iter().map(|(at, _)| *at).enumerate().filter(|(_, at)| *at != [0.0; 2]);
    let turns = directions.map(|(index, at)| (index, at, quarter_turns(point, at)));
    let by_turn = |a: &(usize, Point, f32), b: &(usize, Point, f32)| a.2.total_cmp(&b.2);
    let (Some((i, a, _)), Some((j, b, _))) = (turns.clone().max_by(by_turn), turns.min_by(by_turn))
    else {
        return [(0, 0.0); 2];
    };
    let area = cross(a, b);
    // A gap of half a turn or more encloses nothing; each side then takes what points its way.
    let (alpha, beta) = if area > 1e-6 * length(a) * length(b) {
        (cross(point, b) / area, cross(a, point) / area)
    } else {
        (dot(point, a) / dot(a, a), if i == j { 0.0 } else { dot(point, b) / dot(b, b) })
    };
    let (alpha, beta) = (alpha.max(0.0), beta.max(0.0));
    let total = (alpha + beta).max(1.0);
    [(i, alpha / total), (j, beta / total)]
}

fn cartesian_band(point: Point, own: Point, other: Point) -> f32 {
    let from_own = |to: Point| [to[0] - own[0], to[1] - own[1]];
    band(from_own(point), from_own(other))
}

/// The same in a space of relative speed and angle. A child at the origin has the point's direction.
fn polar_band(point: Point, own: Point, other: Point) -> f32 {
    let mean = 0.5 * (length(own) + length(other));
    let or_point = |at: Point| if at == [0.0; 2] { point } else { at };
    let from_own =
        |to: Point| [(length(to) - length(own)) / mean, angle(or_point(own), or_point(to))];
    band(from_own(point), from_own(other))
}

fn band(point: Point, edge: Point) -> f32 {
    1.0 - dot(point, edge) / dot(edge, edge)
}

fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Point, b: Point) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

fn length(a: Point) -> f32 {
    dot(a, a).sqrt()
}

/// The signed turn from `a` to `b`, in radians; 0 if either has no direction.
fn angle(a: Point, b: Point) -> f32 {
    libm::atan2f(cross(a, b), dot(a, b) + 0.0)
}

/// Rises from 0 to 4 with the anticlockwise turn from `a` to `b`. It orders directions as their
/// angles do, with no arctangent.
fn quarter_turns(a: Point, b: Point) -> f32 {
    let (along, across) = (dot(a, b), cross(a, b));
    let size = along.abs() + across.abs();
    let ahead = if size > 0.0 { along / size } else { 1.0 };
    if across < 0.0 { 3.0 + ahead } else { 1.0 - ahead }
}

impl Node {
    /// The most leaves that can have weight at once.
    pub(super) fn max_voices(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf(_) => 1,
            Self::Line { children, .. } => {
                let widths: Vec<usize> =
                    children.iter().map(|(_, child)| child.max_voices()).chain([0]).collect();
                widths.windows(2).map(|pair| pair[0] + pair[1]).max().unwrap_or(0)
            }
            Self::Plane { children, .. } => {
                children.iter().map(|(_, child)| child.max_voices()).sum()
            }
            Self::Direct { children, .. } => {
                children.iter().map(|(_, child)| child.max_voices()).sum()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_rise_all_the_way_round() {
        let towards = |degrees: u16| {
            let (sin, cos) = libm::sincosf(f32::from(degrees).to_radians());
            [3.0 * cos, 3.0 * sin]
        };
        let turns: Vec<f32> = (41..400).map(|to| quarter_turns(towards(40), towards(to))).collect();
        assert!(turns.is_sorted_by(|a, b| a < b));
        assert!(turns[0] > 0.0 && turns[turns.len() - 1] < 4.0);
        assert_eq!(quarter_turns([0.0; 2], [1.0, 0.0]), 0.0);
    }
}
