//! How properties are shared out.

use sinew_animator::{Binder, Wrap};
use sinew_pose::{Curve, Joint, Model, Quat, RawClip, Rig, Track, Transform, Vec3};

use super::{DT, Puppet};
use crate::fixture::{FINGER, NODE, near};

/// Clip `i` holds the first joint at 1 along axis `i`, so that the joint's position shows the
/// shares; likewise its curve `i`. The second joint is the same, but only for clips in `full`.
fn axes(full: [bool; 3]) -> Puppet {
    let joints = ["a", "b"].map(|name| Joint::new(name, None, Transform::IDENTITY));
    let mut model = Model::new(Rig::new(joints).unwrap());
    for (index, axis) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().enumerate() {
        let mut clip = RawClip::new(index.to_string(), 1.0);
        for joint in 0..1 + usize::from(full[index]) {
            clip.joint_mut(joint).translation = Some(Track::constant(axis));
        }
        for (curve, value) in axis.to_array().into_iter().enumerate() {
            clip.curves.insert(curve.to_string(), Curve::linear([(0.0, value)]).unwrap());
        }
        model.clips.push(clip);
    }
    Puppet::of(Binder::new(&model).player())
}

#[track_caller]
fn expect_shares(puppet: &Puppet, joint: usize, shares: &[f64]) {
    let position = puppet.pose.local(joint).translation.to_array();
    position.iter().zip(shares).for_each(|(&actual, &share)| near(actual, share));
}

#[test]
fn weights_are_shared_out_as_unity_recorded() {
    type Case = (&'static [(f32, u8)], &'static [f64]);
    let table: [Case; 7] = [
        (&[(0.5, 0)], &[1.0]),
        (&[(0.3, 0), (0.3, 0)], &[0.5, 0.5]),
        (&[(1.0, 0), (0.5, 0)], &[2.0 / 3.0, 1.0 / 3.0]),
        (&[(0.6, 1), (1.0, 0)], &[0.6, 0.4]),
        (&[(0.6, 1), (0.3, 0)], &[5.0 / 6.0, 1.0 / 6.0]),
        (&[(1.0, 1), (1.0, 0)], &[1.0, 0.0]),
        (&[(0.2, 2), (0.5, 1), (1.0, 0)], &[0.2, 0.4, 0.4]),
    ];
    // Which clips are partial decides how the pose is computed, and must not change it.
    for partial in 0..8 {
        for (states, shares) in table {
            let mut puppet = axes([0, 1, 2].map(|clip| partial >> clip & 1 == 0));
            for (clip, &(weight, layer)) in states.iter().enumerate() {
                puppet.enable(&clip.to_string(), weight, layer);
            }
            expect_shares(puppet.tick(DT), 0, shares);
            puppet.step.curves().zip(shares).for_each(|((_, curve), &share)| near(curve, share));
        }
    }
}

#[test]
fn a_joint_that_the_top_clip_lacks_is_shared_among_the_rest() {
    let mut puppet = axes([false, true, true]);
    puppet.enable("0", 0.2, 2).enable("1", 0.5, 1).enable("2", 1.0, 0).tick(DT);
    expect_shares(&puppet, 1, &[0.0, 0.5, 0.5]);
}

#[test]
fn any_mix_follows_the_rule_joint_by_joint() {
    let mut rng = fastrand::Rng::with_seed(4);
    for partial in 0..8 {
        let full = [0, 1, 2].map(|clip| partial >> clip & 1 == 0);
        let mut puppet = axes(full);
        for _ in 0..300 {
            let states = [0, 1, 2].map(|clip| {
                let (weight, layer) =
                    (rng.choice([0.0, 0.25, 0.5, 1.0, 1.5]).unwrap(), rng.u8(..3));
                let reach: f32 = rng.choice([1.0, 1.0, 1.0, 0.5, 0.0]).unwrap();
                let (name, mask) = (clip.to_string(), [("a", 1.0), ("b", reach)]);
                let mask = if reach < 1.0 { &mask[..] } else { &[] };
                puppet.enable(&name, weight, layer).clip(&name).set_mask_weights(mask).unwrap();
                (if full[clip] { f64::from(weight * reach) } else { 0.0 }, layer)
            });
            let (mut shares, mut left) = ([0.0; 3], 1.0);
            for layer in [2, 1, 0] {
                let members = || (0..3).filter(|&clip| states[clip].1 == layer);
                let sum: f64 = members().map(|clip| states[clip].0).sum();
                members().for_each(|clip| shares[clip] = left * states[clip].0 / sum.max(1.0));
                left *= 1.0 - sum.min(1.0);
            }
            let total = shares.iter().sum::<f64>().max(1e-9);
            expect_shares(puppet.tick(0.0), 1, &shares.map(|share| share / total));
        }
    }
}

#[test]
fn a_morph_is_shared_among_only_the_clips_that_have_it() {
    for layers in 0..27_u8 {
        for weights in [[0.2, 0.3, 0.4], [1.0, 0.5, 1.0], [0.001, 2.0, 0.0]] {
            let mut puppet = Puppet::new();
            for ((name, weight), place) in ["P", "Q", "X10"].into_iter().zip(weights).zip([1, 3, 9])
            {
                puppet.enable(name, weight, layers / place % 3);
            }
            let morphs = puppet.ticks(2).pose.morph_weights();
            near(morphs[0], 0.25);
            near(morphs[1], 1.25);
        }
    }
}

#[test]
fn a_morph_that_two_clips_have_is_shared_as_a_curve_is() {
    for layers in 0..27_u8 {
        for weights in [[0.2, 0.3, 0.4], [0.6, 0.5, 0.4], [1.0, 0.5, 1.0], [0.3, 0.7, 0.7]] {
            let mut puppet = Puppet::with("clips.once.from = '#P'\nclips.bare.from = '#X10'");
            for ((name, weight), place) in
                ["once", "p", "bare"].into_iter().zip(weights).zip([1, 3, 9])
            {
                puppet.enable(name, weight, layers / place % 3);
            }
            puppet.clip("p").set_speed(3.0).unwrap();
            let curve = puppet.ticks(2).step.curves().find(|curve| curve.0 == "f").unwrap().1;
            near(puppet.pose.morph_weights()[0], curve.into());
        }
    }
}

#[test]
fn what_nothing_animates_rests() {
    let mut puppet = Puppet::new();
    near(puppet.play("X10").x(), 10.0);
    near(puppet.enable("X10", 1e-4, 0).x(), 0.0);
    near(puppet.enable("X10", 2e-4, 0).x(), 10.0);
    near(puppet.play("Bent").x(), 0.0);
}

#[test]
fn a_property_that_only_the_incoming_clip_has_snaps_to_it() {
    let mut puppet = Puppet::new();
    near(puppet.play("Bent").fade("X10", 0.5).tick(0.01).x(), 10.0);
    near(puppet.pose.local(FINGER).rotation.twist_about(Vec3::Y).to_degrees(), 60.0);
}

#[test]
fn a_mask_keeps_a_clip_to_its_joints() {
    let mut puppet = Puppet::new();
    puppet.enable("X10", 1.0, 0).enable("Pose", 1.0, 1).clip("Pose").set_mask(&["Finger"]).unwrap();
    near(puppet.x(), 10.0);
    assert_ne!(puppet.pose.local(FINGER).rotation, Quat::IDENTITY);

    puppet.clip("Pose").set_mask_weights(&[("Node", 1.0), ("Finger", 0.0)]).unwrap();
    near(puppet.x(), 7.0);
    assert_eq!(puppet.pose.local(FINGER).rotation, Quat::IDENTITY);
    assert_eq!(puppet.player.untouched_joints().collect::<Vec<_>>(), [0, FINGER]);

    puppet.clip("Pose").set_mask(&[]).unwrap();
    assert_eq!(puppet.player.untouched_joints().collect::<Vec<_>>(), [0]);
}

#[test]
fn a_mask_outlasts_many_others_and_leaves_clones_alone() {
    let mut puppet = Puppet::new();
    let mut clone = Puppet::of(puppet.enable("X0", 1.0, 0).enable("X100", 1.0, 1).player.clone());
    for percent in 1..60_u8 {
        let name = if percent == 30 { "X100" } else { "X10" };
        puppet.clip(name).set_mask_weights(&[("Node", f32::from(percent) / 100.0)]).unwrap();
    }
    near(puppet.x(), 30.0);
    near(clone.x(), 100.0);
}

#[test]
fn a_clip_says_which_joints_it_leaves_untouched() {
    let controller = Puppet::new().player.controller().clone();
    assert_eq!(controller.clip("Bent").unwrap().untouched_joints().collect::<Vec<_>>(), [0, NODE]);
}

#[test]
fn an_additive_clip_takes_no_share_and_is_scaled_by_its_weight() {
    for layer in [0, 1, 2] {
        let mut puppet = Puppet::new();
        puppet.enable("Q", 0.5, 1).enable("P", 0.5, layer).clip("P").set_additive(true).unwrap();
        near(puppet.ticks(4).x(), 0.0);
        near(puppet.step.curves().find(|(name, _)| *name == "f").unwrap().1, 0.25);
    }
}

#[test]
fn an_additive_clip_alone_does_not_run_away() {
    let mut puppet = Puppet::new();
    puppet.enable("P", 0.5, 0).clip("P").set_wrap(Wrap::Clamp).set_additive(true).unwrap();
    near(puppet.ticks(8).x(), 1.0);
    near(puppet.ticks(8).x(), 1.0);
    puppet.clip("P").set_mask(&["Finger"]).unwrap();
    near(puppet.x(), 0.0);
}
