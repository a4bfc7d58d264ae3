use fastrand::Rng;

use super::fixtures::*;
use crate::BlendMode::{Additive, Override};
use crate::ik::{Aim, Chain, Goal, TwoBone};
use crate::*;

/// The first joint of a [`Limb`] that turns.
const TOP: usize = 2;

/// A posed line of joints under two others, about a metre long whatever its units. Its axes point
/// anywhere, and its joints are scaled and mirrored.
struct Limb {
    pose: Pose,
    end: usize,
}

impl Limb {
    fn random(rng: &mut Rng, bones: usize) -> Self {
        let units = [0.01, 1.0, 100.0][rng.usize(..3)];
        let mut scale = |size: f32| {
            let signs = [(); 3].map(|()| if rng.f32() < 0.2 { -1.0 } else { 1.0 });
            Vec3::from(signs) * size * (1.0 + 0.1 * signed(rng))
        };
        let scales: Vec<_> =
            (0..bones + 3).map(|j| scale(if j == 0 { units } else { 1.0 })).collect();
        let joint = |(index, scale): (usize, Vec3)| {
            let length =
                (1.0 + 0.4 * signed(rng)) / bones as f32 / if index == 0 { 1.0 } else { units };
            let rest =
                Transform { translation: direction(rng) * length, rotation: rotation(rng), scale };
            Joint::new(format!("j{index}"), index.checked_sub(1), rest)
        };
        let rig = Rig::new(scales.into_iter().enumerate().map(joint).collect::<Vec<_>>()).unwrap();
        let mut limb = Self { pose: Pose::new(&rig), end: TOP + bones };
        limb.pose = limb.shaken(rng, 0.3);
        limb
    }

    fn shaken(&self, rng: &mut Rng, radians: f32) -> Pose {
        let mut pose = self.pose.clone();
        for joint in TOP..self.end {
            let turn = Quat::from_axis_angle(direction(rng), radians * rng.f32());
            pose.set_rotation(joint, turn * pose.local(joint).rotation);
        }
        pose
    }

    /// Any place that the end can be.
    fn reachable(&self, rng: &mut Rng) -> Vec3 {
        at(&self.shaken(rng, 6.0), self.end)
    }

    fn solved(&self, goal: &Goal) -> Pose {
        let (mut pose, rig) = (self.pose.clone(), self.pose.rig());
        match self.end - TOP {
            2 => TwoBone::new(rig, [TOP, TOP + 1, self.end]).unwrap().solve(&mut pose, goal),
            _ => Chain::new(rig, TOP, self.end).unwrap().solve(&mut pose, goal),
        }
        .unwrap();
        pose
    }
}

/// By the matrices that skinning would use.
fn at(pose: &Pose, joint: usize) -> Vec3 {
    pose.model_matrices()[joint].translation()
}

fn for_limbs(mut check: impl FnMut(&mut Rng, &mut Limb)) {
    for_seeds(300, |rng| {
        let bones = [2, 2, 3, 7][rng.usize(..4)];
        let mut limb = Limb::random(rng, bones);
        check(rng, &mut limb);
    });
}

#[track_caller]
fn assert_at(pose: &Pose, joint: usize, goal: Vec3) {
    assert_near(at(pose, joint).distance(goal), 0.0, 1e-4);
}

/// Halves every step in which a joint moves, until a jump stands out from mere speed.
fn assert_continuous(pose_at: impl Fn(f32) -> Pose) {
    let (mut pending, joints) = (vec![(0.0, 0.5), (0.5, 1.0)], pose_at(0.0).rig().joints().len());
    while let Some((from, to)) = pending.pop() {
        let (a, b) = (pose_at(from), pose_at(to));
        let turned = |joint| a.local(joint).rotation.angle_to(b.local(joint).rotation);
        if (0..joints).any(|joint| turned(joint) > 0.05) {
            assert!(to - from > 2e-6, "the pose jumps at {from}");
            pending.extend([(from, (from + to) / 2.0), ((from + to) / 2.0, to)]);
        }
    }
}

#[test]
fn a_reachable_goal_is_met_with_or_without_a_hint() {
    for_limbs(|rng, limb| {
        let stretch = Vec3::ONE + vector(rng) * 0.3;
        let local = limb.pose.local(1);
        limb.pose.set_local(1, Transform { scale: local.scale * stretch, ..local });
        for _ in 0..5 {
            let goal = Goal::at(limb.reachable(rng));
            assert_at(&limb.solved(&goal), limb.end, goal.position);
            assert_at(&limb.solved(&goal.hinted(vector(rng))), limb.end, goal.position);
        }
    });
}

#[test]
fn a_limb_with_squashed_bones_reaches_too() {
    for_seeds(200, |rng| {
        let mut limb = Limb::random(rng, 2);
        for joint in [TOP, TOP + 1] {
            let local = limb.pose.local(joint);
            let scale = local.scale * (Vec3::ONE + vector(rng) * 0.25);
            limb.pose.set_local(joint, Transform { scale, ..local });
        }
        let hip = at(&limb.pose, TOP);
        let typical = (0..8).map(|_| limb.reachable(rng).distance(hip)).sum::<f32>() / 8.0;
        let goal = hip + direction(rng) * typical;
        assert_at(&limb.solved(&Goal::at(goal)), limb.end, goal);
    });
}

#[test]
fn any_goal_gives_a_finite_pose_with_its_bone_lengths() {
    for_limbs(|rng, limb| {
        let (top, end) = (at(&limb.pose, TOP), at(&limb.pose, limb.end));
        let far = [10.0, 1e20, f32::MAX].map(|distance| direction(rng) * distance);
        for position in [top, end, top + top - end, top + vector(rng) * 1e-6].into_iter().chain(far)
        {
            let goal = Goal::at(position).hinted([top, position, far[2]][rng.usize(..3)]);
            let pose =
                limb.solved(&goal.rotated(rotation(rng)).weighted([0.3, 1.0, 7.0][rng.usize(..3)]));
            for joint in TOP..limb.end {
                let [now, before] =
                    [&pose, &limb.pose].map(|p| at(p, joint).distance(at(p, joint + 1)));
                assert_near(now, before, 1e-5);
            }
        }
    });
}

#[test]
fn a_weight_of_zero_changes_nothing_and_a_half_goes_half_way() {
    for_limbs(|rng, limb| {
        let goal = Goal::at(limb.reachable(rng)).rotated(rotation(rng)).hinted(vector(rng));
        assert_eq!(pose_bits(&limb.solved(&goal.weighted(0.0))), pose_bits(&limb.pose));
        assert_eq!(pose_bits(&limb.solved(&goal.weighted(-1.0))), pose_bits(&limb.pose));
    });
    let (leg, mut pose) = leg([0.4, 0.4], 0.8);
    let (start, goal) = (at(&pose, 2), Vec3::new(0.2, -0.3, 0.1));
    leg.solve(&mut pose, &Goal::at(goal).weighted(0.5)).unwrap();
    assert_at(&pose, 2, start.lerp(goal, 0.5));
}

#[test]
fn the_pose_follows_its_goal_and_its_weight_without_a_jump() {
    for_limbs(|rng, limb| {
        let (from, to) = (limb.reachable(rng), limb.reachable(rng) + vector(rng));
        assert_continuous(|t| limb.solved(&Goal::at(from.lerp(to, t))));
        assert_continuous(|t| limb.solved(&Goal::at(to).weighted(t)));
    });
}

#[test]
fn the_end_takes_the_goals_rotation() {
    for_limbs(|rng, limb| {
        let goal = Goal::at(limb.reachable(rng)).rotated(rotation(rng));
        let pose = limb.solved(&goal);
        let Transform { scale, .. } = pose.model_transform(limb.end);
        let wanted =
            Affine::from(Transform { translation: Vec3::ZERO, rotation: goal.rotation, scale });
        for (found, wanted) in pose.model_matrices()[limb.end].axes().into_iter().zip(wanted.axes())
        {
            assert_near(found.distance(wanted) / wanted.length(), 0.0, 1e-5);
        }
    });
}

/// A leg that hangs straight from the origin at rest, with its shin swung back by `bend` radians.
fn leg([thigh, shin]: [f32; 2], bend: f32) -> (TwoBone, Pose) {
    let joint = |name, parent, y: f32| Joint::new(name, parent, Transform::from_xyz(0.0, -y, 0.0));
    let joints =
        [joint("Hip", None, 0.0), joint("Knee", Some(0), thigh), joint("Foot", Some(1), shin)];
    let rig = Rig::new(joints).unwrap();
    let mut pose = Pose::new(&rig);
    pose.set_rotation(1, Quat::from_axis_angle(Vec3::X, bend));
    (TwoBone::new(&rig, ["Hip", "Knee", "Foot"]).unwrap(), pose)
}

#[test]
fn reach_is_clamped_at_both_ends_and_the_knee_stays_in_front() {
    let full = 0.4_f32 + 0.2;
    for (bones, bend) in [[0.4, 0.2], [0.2, 0.4]].into_iter().flat_map(|b| [(b, 0.0), (b, 1.0)]) {
        for depth in [0.0, 0.1, 0.3, full.next_down(), full, full.next_up(), 10.0] {
            let (leg, mut pose) = leg(bones, bend);
            leg.solve(&mut pose, &Goal::at(Vec3::Y * -depth)).unwrap();
            let [knee, foot] = [1, 2].map(|joint| at(&pose, joint));
            assert_near(foot.length(), depth.clamp(0.2, 0.6), 1e-6);
            assert_near(knee.length(), bones[0], 1e-6);
            assert_near(knee.distance(foot), bones[1], 1e-6);
            let hinge = pose.local(1).rotation;
            assert!(hinge.x * hinge.w > -1e-3 && hinge.y.abs() + hinge.z.abs() < 1e-3, "{hinge:?}");
        }
    }
}

#[test]
fn a_knee_that_is_locked_or_slightly_beyond_bends_forwards() {
    let solved = |bend: f32, weight: f32| {
        let (leg, mut pose) = leg([0.45, 0.42], bend);
        let goal = Goal::at(Vec3::new(0.0, -0.6, 0.05)).weighted(weight);
        leg.bending_towards(Vec3::Z).unwrap().solve(&mut pose, &goal).unwrap();
        pose
    };
    for bend in [-0.15, -1e-4, 0.0, 1e-4] {
        assert!(at(&solved(bend, 1.0), 1).z > 0.3);
        assert_continuous(|weight| solved(bend, weight));
    }
    assert_continuous(|t| solved(2.0 * t - 0.15, 1.0));
}

#[test]
fn the_knee_faces_its_hint() {
    for_seeds(100, |rng| {
        let limb = Limb::random(rng, 2);
        let goal = Goal::at(limb.reachable(rng)).hinted(vector(rng) * 5.0);
        let pose = limb.solved(&goal);
        let (hip, knee) = (at(&pose, TOP), at(&pose, TOP + 1));
        let normal = |point: Vec3| (goal.position - hip).cross(point - hip).normalize_or_zero();
        assert_near(normal(knee).distance(normal(goal.hint)), 0.0, 2e-3);
    });
}

#[test]
fn joints_between_and_a_loose_end_are_carried_along() {
    for_seeds(50, |rng| {
        let Limb { mut pose, end } = Limb::random(rng, 4);
        let [hip, knee] = [TOP, TOP + 2].map(|joint| at(&pose, joint));
        let goal = hip + direction(rng) * hip.distance(knee).max(knee.distance(at(&pose, end)));
        let twisted = TwoBone::new(pose.rig(), [TOP, TOP + 2, end]).unwrap();
        twisted.solve(&mut pose, &Goal::at(goal)).unwrap();
        assert_at(&pose, end, goal);
    });
    let mut joints = leg([0.4, 0.4], 0.0).1.rig().joints().to_vec();
    joints[2] = Joint::new("Foot", None, Transform::from_xyz(0.0, -0.8, 0.0));
    let (rig, goal) = (Rig::new(joints).unwrap(), Vec3::new(0.1, -0.5, 0.2));
    let mut pose = Pose::new(&rig);
    TwoBone::with_loose_end(&rig, [0, 1, 2]).unwrap().solve(&mut pose, &Goal::at(goal)).unwrap();
    assert_at(&pose, 2, goal);
    assert!(pose.model_matrices()[1].transform_point(Vec3::Y * -0.4).distance(goal) < 1e-5);
}

#[test]
fn a_straight_chain_curls_into_an_even_arc() {
    let joint =
        |index: usize| Joint::new("", index.checked_sub(1), Transform::from_xyz(0.1, 0.0, 0.0));
    let rig = Rig::new((0..11).map(joint).collect::<Vec<_>>()).unwrap();
    let mut pose = Pose::new(&rig);
    Chain::new(&rig, 0, 10).unwrap().solve(&mut pose, &Goal::at(Vec3::X * 0.9)).unwrap();
    assert_at(&pose, 10, Vec3::X * 0.9);
    for joint in 1..10 {
        assert_near(pose.local(joint).rotation.twist_about(Vec3::Y), 0.23, 0.07);
    }
}

#[test]
fn an_aim_sends_its_ray_through_the_target() {
    for_seeds(200, |rng| {
        let Limb { pose, end } = Limb::random(rng, 4);
        let aim = Aim::new(pose.rig(), [TOP, TOP + 1]).unwrap().along(end - 1, end).unwrap();
        let aimed = |target, weight| {
            let mut pose = pose.clone();
            let target = aim.limited(&pose, target, 2.0).unwrap();
            aim.solve(&mut pose, target, weight).unwrap();
            pose
        };
        let mut solved = pose.clone();
        let target = at(&pose, TOP) + direction(rng) * 3.0;
        aim.solve(&mut solved, target, 1.0).unwrap();
        let [breech, muzzle] = [end - 1, end].map(|joint| at(&solved, joint));
        let hit = breech + (muzzle - breech).normalize_or_zero() * breech.distance(target);
        assert_near(hit.distance(target), 0.0, 1e-4);

        assert_eq!(pose_bits(&aimed(target, 0.0)), pose_bits(&pose));
        assert_continuous(|weight| aimed(target, weight));
        let (origin, ahead) = aim.ray(&pose).unwrap();
        let side = ahead.cross(Vec3::Y).normalize_or_zero();
        assert_continuous(|t| aimed(origin - ahead * 3.0 + side * (4.0 * t - 2.0), 1.0));
    });
}

#[test]
fn an_aim_starts_the_way_that_the_model_faces_and_keeps_to_its_limit() {
    for_seeds(20, |rng| {
        let rig = human(rng, 100.0);
        let (aim, mut pose) = (Aim::new(&rig, [5, 6]).unwrap(), Pose::new(&rig));
        assert!(aim.ray(&pose).unwrap().1.distance(Vec3::Z) < 1e-4);
        let target = aim.limited(&pose, at(&pose, 6) + Vec3::X * 1e5, 1.0).unwrap();
        aim.solve(&mut pose, target, 0.5).unwrap();
        let rest = Pose::new(&rig);
        let turned = |joint| {
            pose.model_transform(joint).rotation * rest.model_transform(joint).rotation.inverse()
        };
        assert_near(turned(5).twist_about(Vec3::Y), 0.25, 1e-3);
        assert_near(turned(6).twist_about(Vec3::Y), 0.5, 1e-3);
    });
}

#[test]
fn bad_joints_and_goals_are_refused_with_a_reason() {
    let (solver, mut pose) = leg([0.4, 0.4], 0.5);
    let (rig, before) = (pose.rig().clone(), pose_bits(&pose));
    let (aim, nan) = (Aim::new(&rig, ["Knee"]).unwrap(), Vec3::splat(f32::NAN));
    let goal = Goal::at(Vec3::X);
    for (result, expected) in [
        (TwoBone::new(&rig, ["Hip", "Nee", "Foot"]).map(drop), "did you mean `Knee`"),
        (TwoBone::new(&rig, ["Knee", "Hip", "Foot"]).map(drop), "`Hip` does not hang from `Knee`"),
        (TwoBone::new(&rig, [0, 1, 1]).map(drop), "does not hang"),
        (TwoBone::new(&rig, [0, 1, 3]).map(drop), "only 3"),
        (TwoBone::with_loose_end(&rig, [1, 2, 0]).map(drop), "does not hang"),
        (solver.clone().bending_towards(Vec3::Y).map(drop), "across its length"),
        (Chain::new(&rig, "Foot", "Hip").map(drop), "does not hang"),
        (Chain::new(&rig, "Knee", "Foot").map(drop), "from 3 to 256 joints"),
        (Aim::new(&rig, [""; 0]).map(drop), "at least one"),
        (aim.clone().along("Hip", "Foot").map(drop), "does not hang"),
        (aim.clone().facing(nan).map(drop), "a direction"),
        (aim.solve(&mut pose, nan, 1.0), "finite"),
        (solver.solve(&mut pose, &Goal::at(nan)), "position"),
        (solver.solve(&mut pose, &goal.hinted(nan)), "hint"),
        (solver.solve(&mut pose, &goal.rotated([0.0; 4].into())), "rotation"),
        (solver.solve(&mut pose, &goal.weighted(f32::NAN)), "weights"),
        (solver.solve(&mut Pose::new(&loose_joints(3)), &goal), "another rig"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(pose_bits(&pose), before);
}

#[test]
fn a_limb_scaled_to_nothing_is_left_alone() {
    for joint in 0..2 {
        let (solver, mut pose) = leg([0.4, 0.4], 0.5);
        pose.set_local(joint, Transform { scale: Vec3::ZERO, ..pose.local(joint) });
        solver.solve(&mut pose, &Goal::at(Vec3::X).hinted(Vec3::Z).rotated(yaw(9.0))).unwrap();
        assert!(pose.model_matrices().iter().all(Affine::is_finite));
    }
}

#[test]
fn one_joint_sampled_alone_is_where_the_whole_pose_has_it() {
    for_seeds(3, |rng| {
        let stage = Stage::random(rng);
        for _ in 0..40 {
            let joint = rng.usize(..stage.rig().joints().len());
            let plan = stage.random_plan(rng, &[Override, Additive, Override]);
            assert_at(
                &stage.pose(&plan),
                joint,
                plan.model_transform(&stage.library, joint).translation,
            );
            let (id, time) = (stage.clips[rng.usize(..4)].0, rng.f32());
            let alone = stage.library.clip(id).model_transform(joint, time);
            assert_at(&stage.blend(&[Sample::new(id, time, 1.0)]), joint, alone.translation);
        }
    });
}
