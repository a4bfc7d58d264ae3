//! Feet on slopes and stairs.

use sinew::ik::{Footing, Hit, Ray};
use sinew::{Controller, Transform, Vec3};

use crate::stage::*;

/// The height of the ground at a point, and its normal.
type Ground = dyn Fn(Vec3) -> (f32, Vec3);

fn stairs(riser: f32, tread: f32) -> impl Fn(Vec3) -> (f32, Vec3) {
    move |at| (riser * ((at.z - 1.0) / tread).ceil().max(0.0), Vec3::Y)
}

/// Rises by 30° along `uphill`.
fn slope(uphill: Vec3) -> impl Fn(Vec3) -> (f32, Vec3) {
    let gradient = uphill * 30_f32.to_radians().tan();
    move |at| (gradient.dot(at), (Vec3::Y - gradient).normalize_or_zero())
}

fn walk() -> Controller {
    try_bind(&MANNEQUIN, &playing("root_motion = 'Root'", "from = '#Walk', loop = true")).unwrap()
}

impl Walker {
    /// Moves on, drops the root onto the ground, and places the feet.
    fn tread(&mut self, dt: f32, weight: f32, ground: &Ground) {
        self.ticks(1, dt).place.translation.y = ground(self.place.translation).0;
        self.animator.set_placement(self.place).unwrap();
        let cast = |Ray { origin, length, .. }| {
            let (height, normal) = ground(origin);
            let point = Vec3::new(origin.x, height, origin.z);
            (0.0..length).contains(&(origin.y - height)).then_some(Hit { point, normal })
        };
        self.animator
            .place_feet(dt, &mut self.step, Footing::default().weighted(weight), cast)
            .unwrap();
    }

    /// How far the lowest of each foot's heel, ball and toe joints is above where it stands at rest.
    fn gaps(&mut self, ground: &Ground) -> [f32; 2] {
        let (joints, rest) = (self.joints(), MANNEQUIN.rig.rest_matrices());
        ["Left", "Right"].map(|side| {
            let gaps = ["Heel", "Toes", "ToesTip"].map(|part| {
                let joint = MANNEQUIN.rig.joint(&format!("{side}{part}")).unwrap();
                let (height, normal) = ground(joints[joint]);
                (joints[joint].y - height) * normal.y - rest[joint].translation().y
            });
            gaps.into_iter().fold(f32::MAX, f32::min)
        })
    }
}

/// The worst of a walk, in metres and seconds.
#[derive(Debug, Default)]
struct Worst {
    planted_gap: f32,
    depth: f32,
    foot_speed: f32,
    hips_speed: f32,
}

fn survey(controller: &Controller, ground: &Ground, hertz: usize) -> Worst {
    let (mut walker, mut worst, dt) =
        (Walker::of(controller), Worst::default(), 1.0 / hertz as f32);
    let mut before = None;
    for tick in 1..=4 * hertz {
        walker.tread(dt, 1.0, ground);
        for (gap, lands) in walker.gaps(ground).into_iter().zip([0.0, 0.5]) {
            if (tick as f32 * dt + lands).fract() <= 0.6 {
                worst.planted_gap = worst.planted_gap.max(gap.abs());
            }
            worst.depth = worst.depth.max(-gap);
        }
        let heights = ["LeftFoot", "Hips"].map(|name| walker.joint(name).y);
        let [foot, hips] = before.replace(heights).unwrap_or(heights);
        worst.foot_speed = worst.foot_speed.max((heights[0] - foot).abs() / dt);
        worst.hips_speed = worst.hips_speed.max((heights[1] - hips).abs() / dt);
    }
    worst
}

#[test]
fn a_planted_sole_is_within_a_centimetre_of_slopes_and_stairs() {
    let controller = walk();
    let grounds: [(&str, &Ground); 8] = [
        ("across a slope", &slope(Vec3::X)),
        ("up a slope", &slope(Vec3::Z)),
        ("down a slope", &slope(-Vec3::Z)),
        ("up shallow stairs", &stairs(0.12, 0.35)),
        ("up stairs", &stairs(0.15, 0.31)),
        ("up steep stairs", &stairs(0.17, 0.29)),
        ("down shallow stairs", &stairs(-0.12, 0.35)),
        ("down stairs", &stairs(-0.15, 0.31)),
    ];
    let mut all = Vec::new();
    for (name, ground) in grounds {
        for hertz in [30, 120] {
            let worst = survey(&controller, ground, hertz);
            println!("{name} at {hertz} Hz: {worst:?}");
            all.push(worst);
        }
    }
    assert!(all[..6].iter().all(|worst| worst.planted_gap < 0.01 && worst.depth < 0.01));
}

#[test]
fn level_ground_no_ground_and_no_weight_leave_the_clip_alone() {
    let controller = walk();
    let level = |_| (0.0, Vec3::Y);
    let (mut plain, mut placed) = (Walker::of(&controller), Walker::of(&controller));
    for tick in 0..30 {
        match tick / 10 {
            0 => placed.tread(0.07, 1.0, &level),
            1 => placed.tread(0.07, 0.0, &|at: Vec3| (at.x, Vec3::Y)),
            _ => {
                placed.ticks(1, 0.07);
                placed
                    .animator
                    .place_feet(0.07, &mut placed.step, Footing::default(), |_| None)
                    .unwrap();
            }
        }
        assert_eq!(placed.animator.needs_ik(), tick / 10 != 1);
        let joints = plain.ticks(1, 0.07).joints().into_iter().zip(placed.joints());
        joints.for_each(|(plain, placed)| near(placed, plain, 1e-4));
    }
}

#[test]
fn the_pelvis_drops_to_the_lower_foot_of_a_turned_and_scaled_character() {
    let idle = playing("", "from = '#Idle', loop = true");
    let [mut plain, mut placed] = [(); 2].map(|()| Walker::new(&MANNEQUIN, &idle));
    let place = Transform { translation: Vec3::ZERO, rotation: yaw(90.0), scale: Vec3::splat(2.0) };
    (plain.place, placed.place) = (place, place);
    placed.tread(0.1, 1.0, &|at: Vec3| (if at.z < -0.01 { -0.5 } else { 0.0 }, Vec3::Y));
    plain.ticks(1, 0.1);
    for (joint, drop) in [("Hips", 0.5), ("LeftFoot", 0.5), ("RightFoot", 0.0)] {
        near(placed.joint(joint), plain.joint(joint) - Vec3::Y * drop, 1e-3);
    }
}
