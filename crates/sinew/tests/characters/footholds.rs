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

    /// How far above the ground each sole is where it is nearest, from heel to toe tip.
    fn gaps(&mut self, ground: &Ground) -> [f32; 2] {
        let (joints, rest) = (self.joints(), MANNEQUIN.rig.rest_matrices());
        ["Left", "Right"].map(|side| {
            // Each joint, and how far above the sole it is.
            let [heel, ball, tip] = ["Heel", "Toes", "ToesTip"].map(|part| {
                let joint = MANNEQUIN.rig.joint(&format!("{side}{part}")).unwrap();
                (joints[joint], rest[joint].translation().y)
            });
            let between = |t: f32| (heel.0.lerp(ball.0, t), heel.1 + (ball.1 - heel.1) * t);
            let points = (0..=20_u8).map(|step| between(f32::from(step) / 20.0)).chain([tip]);
            let gap = |(point, inset): (Vec3, f32)| {
                let (height, normal) = ground(point);
                (point.y - height) * normal.y - inset
            };
            points.map(gap).fold(f32::MAX, f32::min)
        })
    }
}

/// The worst of a walk, in metres and seconds.
#[derive(Debug, Default)]
struct Worst {
    /// From when the foot is flat until the other lands, and from heel strike to toe-off.
    planted_gap: f32,
    contact_gap: f32,
    hips_speed: f32,
}

fn survey(controller: &Controller, ground: &Ground, hertz: usize) -> Worst {
    let (mut walker, mut worst, dt) =
        (Walker::of(controller), Worst::default(), 1.0 / hertz as f32);
    let mut before = None;
    for tick in 1..=4 * hertz {
        walker.tread(dt, 1.0, ground);
        for (gap, lands) in walker.gaps(ground).into_iter().zip([0.0, 0.5]) {
            let phase = (tick as f32 * dt + lands).fract();
            if (0.1..=0.5).contains(&phase) {
                worst.planted_gap = worst.planted_gap.max(gap.abs());
            }
            if phase <= 0.6 {
                worst.contact_gap = worst.contact_gap.max(gap.abs());
            }
        }
        let hips = walker.joint("Hips").y;
        worst.hips_speed =
            worst.hips_speed.max((hips - before.replace(hips).unwrap_or(hips)).abs() / dt);
    }
    println!("at {hertz} Hz: {worst:.4?}");
    worst
}

#[test]
fn a_sole_is_within_a_centimetre_of_a_slope_from_heel_strike_to_toe_off() {
    let controller = walk();
    for (uphill, hertz) in
        [Vec3::X, Vec3::Z, -Vec3::Z].into_iter().flat_map(|way| [(way, 30), (way, 120)])
    {
        assert!(survey(&controller, &slope(uphill), hertz).contact_gap < 0.01, "{uphill:?}");
    }
}

#[test]
fn a_planted_sole_is_within_a_centimetre_of_any_stair_on_the_way_up() {
    let controller = walk();
    for (riser, tread) in [(0.12, 0.38), (0.15, 0.35), (0.15, 0.31), (0.17, 0.29), (0.18, 0.26)] {
        for hertz in [30, 120] {
            let worst = survey(&controller, &stairs(riser, tread), hertz);
            assert!(worst.planted_gap < 0.01, "{riser} by {tread}");
            // The root hops a whole stair in one tick, and the hips must not.
            assert!(worst.hips_speed < 0.6 * riser * hertz as f32);
        }
    }
}

#[test]
fn on_the_way_down_a_planted_sole_is_within_three_centimetres() {
    let controller = walk();
    for (riser, tread) in [(0.12, 0.38), (0.15, 0.31), (0.17, 0.29)] {
        assert!(survey(&controller, &stairs(-riser, tread), 60).planted_gap < 0.03);
    }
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
