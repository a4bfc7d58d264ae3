//! A move's keys as curves over frames.

use sinew_pose::{Curve, CurveKey};

use super::FRAME_RATE;
use super::score::{Control, Limb, Move};
use crate::skeleton::Side;

/// In millimetres per frame squared.
const GRAVITY: f32 = 9810.0 / (FRAME_RATE * FRAME_RATE);

pub(super) struct Controls(Vec<(Control, Curve)>);

impl Controls {
    /// `is_airborne` says whether both feet are off the ground at a frame.
    pub(super) fn new(score: &Move, is_airborne: impl Fn(f32) -> bool) -> Self {
        let mut curves = Vec::new();
        for &(control, table) in score.layers.iter().copied().flatten() {
            let targets = match control {
                Control::Both(limb) | Control::InTurn(limb) => {
                    let is_late = control == Control::InTurn(limb);
                    vec![(Control::Left(limb), false), (Control::Right(limb), is_late)]
                }
                _ => vec![(control, false)],
            };
            for (target, is_late) in targets {
                let mut keys = smooth_keys(score.repeats(is_late).flat_map(|offset| {
                    table.iter().map(move |&(at, value)| (f32::from(at) + offset, value.into()))
                }));
                if target == Control::Rise {
                    make_ballistic(&mut keys, &is_airborne);
                }
                curves.push((target, curve(keys)));
            }
        }
        Self(curves)
    }

    pub(super) fn has(&self, control: Control) -> bool {
        self.0.iter().any(|(keyed, _)| *keyed == control)
    }

    pub(super) fn value(&self, control: Control, frame: f32) -> f32 {
        let curves = self.0.iter().filter(|(keyed, _)| *keyed == control);
        curves.fold(0.0, |sum, (_, curve)| sum + curve.sample(frame))
    }

    pub(super) fn limb(&self, side: Side, limb: Limb, frame: f32) -> f32 {
        self.value([Control::Left, Control::Right][side as usize](limb), frame)
    }
}

/// Keys through `(frame, value)` points, flat at both ends and at every peak.
pub(super) fn smooth_keys(points: impl IntoIterator<Item = (f32, f32)>) -> Vec<CurveKey> {
    let mut keys: Vec<_> = points.into_iter().map(|(at, value)| CurveKey::new(at, value)).collect();
    for index in 2..keys.len() {
        let [before, key, after] = [keys[index - 2], keys[index - 1], keys[index]];
        let (arriving, leaving) = (slope(before, key), slope(key, after));
        if arriving * leaving > 0.0 {
            let limit = 3.0 * arriving.abs().min(leaving.abs());
            keys[index - 1].slopes = [slope(before, after).clamp(-limit, limit); 2];
        }
    }
    keys
}

pub(super) fn curve(keys: Vec<CurveKey>) -> Curve {
    Curve::new(keys).expect("the tables list keys in order")
}

/// A cubic that has a parabola's slopes at both ends is that parabola.
fn make_ballistic(keys: &mut [CurveKey], is_airborne: impl Fn(f32) -> bool) {
    for next in 1..keys.len() {
        let (from, to) = (keys[next - 1], keys[next]);
        if is_airborne(0.5 * (from.time + to.time)) {
            let launch = 0.5 * GRAVITY * (to.time - from.time);
            keys[next - 1].slopes = [slope(from, to) + launch; 2];
            keys[next].slopes = [slope(from, to) - launch; 2];
        }
    }
}

fn slope(from: CurveKey, to: CurveKey) -> f32 {
    (to.value - from.value) / (to.time - from.time)
}
