//! Legs. A planted foot rolls from heel to ball to toe without sliding, and the knee follows by IK.
//! In the air the leg's own angles are interpolated instead, so that the knee cannot pop.

use sinew_pose::{Quat, Vec3};

use super::controls::{curve, smooth_keys};
use super::performer::Performer;
use super::score::{Footwork, Legs, Limb, Move};
use crate::skeleton::{Side, metres};
use crate::{smoothstep, turn};

/// Frames that the toes take to straighten in the air.
const TOE_RELEASE: f32 = 3.0;

/// One leg's footwork, with a loop's repeats written out.
pub(super) struct Steps {
    side: Side,
    plants: Vec<Stay>,
    /// The frame, then the reach and the knee of a [`LegAngles`].
    swings: Vec<[f32; 3]>,
}

struct Stay {
    touchdown: f32,
    lift_off: f32,
    /// On the ground below the ball, from the root at touchdown.
    place: Vec3,
}

/// In degrees: the reach of the line from hip to ankle, the knee's bend, and the splay to the left.
type LegAngles = [f32; 3];

impl Steps {
    pub(super) fn of(score: &Move) -> Option<[Self; 2]> {
        let (footwork, alternates) = match score.legs {
            Legs::Free => return None,
            Legs::Together(both) => ([both; 2], false),
            Legs::Alternating(both) => ([both; 2], true),
            Legs::Apart(each) => (each, false),
        };
        Some(Side::BOTH.map(|side| {
            Self::new(score, side, footwork[side as usize], alternates && side == Side::Right)
        }))
    }

    fn new(score: &Move, side: Side, footwork: Footwork, is_late: bool) -> Self {
        let mut steps = Self { side, plants: Vec::new(), swings: Vec::new() };
        for offset in score.repeats(is_late) {
            for plant in footwork.plants {
                let [touchdown, lift_off] = plant.frames.map(|frame| f32::from(frame) + offset);
                let place = feet_heading(score) * side.point(metres([plant.at[0], 0, 0]))
                    + score.heading() * metres([0, 0, plant.at[1]]);
                steps.plants.push(Stay { touchdown, lift_off, place });
            }
            for &(frame, reach, knee) in footwork.swings {
                steps.swings.push([f32::from(frame) + offset, reach.into(), knee.into()]);
            }
        }
        steps
    }

    pub(super) fn is_planted(&self, frame: f32) -> bool {
        self.plants.iter().any(|stay| (stay.touchdown..=stay.lift_off).contains(&frame))
    }
}

impl Performer<'_> {
    /// The local rotations of one leg, with its foot raised by `lift` metres.
    pub(super) fn leg(&self, steps: &Steps, frame: f32, lift: f32) -> [(&'static str, Quat); 4] {
        let side = steps.side;
        let next = steps.plants.partition_point(|stay| stay.touchdown <= frame);
        let last = &steps.plants[next - 1];
        let (to_ankle, frames_from_ground) = if frame <= last.lift_off {
            (self.planted(side, last, frame), 0.0)
        } else {
            let next = &steps.plants[next];
            let gap = (frame - last.lift_off).min(next.touchdown - frame);
            (self.swinging(steps, last, next, frame), gap)
        };

        let to_ankle = to_ankle + Vec3::Y * lift;
        let (facing, toe_up) = self.foot(side, frame);
        let down = to_ankle.normalize_or_zero();
        let ahead = down.cross(facing * Vec3::X).normalize_or_zero();
        let knee = self.knee_bend(to_ankle.length());
        let thigh = Quat::from_axes(ahead.cross(down), -down, ahead) * turn(Vec3::X, -0.5 * knee);
        let shin = thigh * turn(Vec3::X, knee);
        let toes = toe_bend(toe_up) * smoothstep(1.0 - frames_from_ground / TOE_RELEASE);
        [
            ("UpperLeg", self.hips(frame).rotation.inverse() * thigh),
            ("LowerLeg", turn(Vec3::X, knee)),
            ("Foot", shin.inverse() * facing * turn(Vec3::X, -toe_up)),
            ("Toes", turn(Vec3::X, -toes)),
        ]
    }

    /// The foot's turn about the vertical, and its angle to the ground in degrees.
    fn foot(&self, side: Side, frame: f32) -> (Quat, f32) {
        let toe_out = side.rotation(turn(Vec3::Y, self.controls.limb(side, Limb::ToeOut, frame)));
        let facing = feet_heading(self.score) * toe_out;
        (facing, self.controls.limb(side, Limb::ToeUp, frame))
    }

    /// From the hip to the ankle of a planted foot.
    fn planted(&self, side: Side, stay: &Stay, frame: f32) -> Vec3 {
        let [hip, ankle, heel, ball, tip] =
            ["UpperLeg", "Foot", "Heel", "Toes", "ToesTip"].map(|name| self.skeleton.place(name));
        let (facing, toe_up) = self.foot(side, frame);
        let about = |pivot, degrees: f32, point| pivot + turn(Vec3::X, -degrees) * (point - pivot);
        let rolled = if toe_up > 0.0 {
            about(heel, toe_up, ankle)
        } else {
            about(tip, toe_up + toe_bend(toe_up), about(ball, -toe_bend(toe_up), ankle))
        };
        let ground = stay.place - self.score.travel(frame - stay.touchdown);
        let ankle = ground + facing * (rolled - Vec3::new(ball.x, 0.0, ball.z));

        let hips = self.hips(frame);
        ankle - hips.translation - hips.rotation * side.point(hip - self.skeleton.place("Hips"))
    }

    /// From the hip to the ankle in the air, leaving and meeting the ground at the ground's speed.
    fn swinging(&self, steps: &Steps, last: &Stay, next: &Stay, frame: f32) -> Vec3 {
        const MOMENT: f32 = 0.25;
        let angles = |stay, frame| self.angles(self.planted(steps.side, stay, frame));
        let (start, end) = (last.lift_off, next.touchdown);
        let leaving = [start - MOMENT, start].map(|frame| angles(last, frame));
        let landing = [end, end + MOMENT].map(|frame| angles(next, frame));
        let [reach, knee, splay] = std::array::from_fn(|angle| {
            let poses = steps.swings.iter().filter(|pose| start < pose[0] && pose[0] < end);
            let mut points = vec![(start, leaving[1][angle])];
            points.extend(poses.filter_map(|pose| Some((pose[0], *pose.get(angle + 1)?))));
            points.push((end, landing[0][angle]));
            let mut keys = smooth_keys(points);
            for (key, [before, after]) in [(0, leaving), (keys.len() - 1, landing)] {
                keys[key].slopes = [(after[angle] - before[angle]) / MOMENT; 2];
            }
            curve(keys).sample(frame)
        });
        let length = self.leg_length() * libm::cosf(0.5 * knee.to_radians());
        self.score.heading() * turn(Vec3::X, -reach) * turn(Vec3::Z, splay) * Vec3::Y * -length
    }

    fn angles(&self, to_ankle: Vec3) -> LegAngles {
        let down = self.score.heading().inverse() * to_ankle.normalize_or_zero();
        let (reach, splay) = (libm::atan2f(down.z, -down.y), libm::asinf(down.x));
        [reach.to_degrees(), self.knee_bend(to_ankle.length()), splay.to_degrees()]
    }

    /// In degrees, for an ankle that far from the hip. Thigh and shin are equally long.
    fn knee_bend(&self, distance: f32) -> f32 {
        2.0 * libm::acosf((distance / self.leg_length()).min(1.0)).to_degrees()
    }

    fn leg_length(&self) -> f32 {
        self.skeleton.place("UpperLeg").distance(self.skeleton.place("Foot"))
    }
}

/// Going sideways, the feet point most of the way there.
fn feet_heading(score: &Move) -> Quat {
    turn(Vec3::Y, 0.9 * score.heading)
}

/// The toes lie flat as the heel rises, until they can bend no further and roll onto their tip.
fn toe_bend(toe_up: f32) -> f32 {
    let heel_up = (-toe_up).max(0.0);
    let excess = (heel_up - 30.0).max(0.0);
    heel_up - excess * excess / (excess + 15.0)
}
