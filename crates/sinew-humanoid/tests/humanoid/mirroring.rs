use sinew_humanoid::{Avatar, BodyPart, Bone};
use sinew_pose::{RawClip, Track, Vec3};

use crate::corpus::{BIPED, KNIGHT, SOLDIER, UAL, load};
use crate::motion::{LIMB_BONES, Posed, built_in, clip_named, degrees_between, flail};
use crate::person::{Person, turn};

const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

#[test]
fn every_joint_goes_where_its_twin_was_in_the_mirror() {
    for person in [Person::PLAIN, Person::ODD, Person { feet_on_root: true, ..Person::ODD }] {
        let avatar = person.avatar();
        let joint = |name: &str| avatar.rig().joint(name).unwrap();
        let mut clip = flail(&avatar);
        clip.joint_mut(joint("root")).translation = Some(Track::constant(Vec3::new(9.0, 0.0, 4.0)));
        clip.joint_mut(joint("forearm_twist.L")).rotation =
            Some(Track::constant(turn(Vec3::X, 9.0)));
        clip.joint_mut(joint("hand.L")).scale = Some(Track::constant(Vec3::splat(2.0)));
        let mirrored = avatar.mirror(&clip).unwrap();
        assert!(mirrored.joints.contains_key(&joint("forearm_twist.R")));

        let [before, after] = [&clip, &mirrored].map(|clip| Posed::playing(&avatar, clip, 0.7));
        for (index, data) in avatar.rig().joints().iter().enumerate() {
            let (from, to) = if data.name.ends_with(".L") { (".L", ".R") } else { (".R", ".L") };
            let twin = after.joint(joint(&data.name.replace(from, to)));
            assert!(twin.distance(before.joint(index) * FLIP) < 1e-4, "{}", data.name);
        }
    }
}

#[test]
fn a_one_armed_clip_claims_the_other_arm() {
    let avatar = Person::ODD.avatar();
    let mut clip = flail(&avatar);
    let [left, right] = [BodyPart::LeftArm, BodyPart::RightArm].map(|p| avatar.joints_in(&[p]));
    clip.joints.retain(|joint, _| left.contains(joint));
    let mirrored = avatar.mirror(&clip).unwrap();
    assert!(
        mirrored.joints.len() == 4 && mirrored.joints.keys().all(|joint| right.contains(joint))
    );
}

fn assert_mirrors(avatar: &Avatar, clip: &RawClip) {
    let mirrored = avatar.mirror(clip).unwrap();
    let twice = avatar.mirror(&mirrored).unwrap();
    let [before, after, again] =
        [clip, &mirrored, &twice].map(|clip| Posed::playing(avatar, clip, 0.3));
    for (from, to) in LIMB_BONES {
        let twin = after.span((from.mirrored(), to.mirrored())) * FLIP;
        assert!(degrees_between(before.span((from, to)), twin) < 0.5, "{from} in {}", clip.name);
    }
    for bone in [Bone::Head, Bone::LeftHand, Bone::RightFoot] {
        assert!(before.at(bone).distance(again.at(bone)) < 1e-4 * avatar.leg_length());
    }
}

#[test]
fn the_mannequins_punch_changes_hands() {
    let (model, avatar) = built_in("mannequin");
    assert_mirrors(&avatar, clip_named(&model, "Attack"));
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn real_rigs_mirror() {
    for file in [UAL, KNIGHT, SOLDIER, BIPED, "bvh/bandai/dataset-1_run_normal_001.bvh"] {
        let (model, avatar) = load(file);
        model.clips.iter().take(6).for_each(|clip| assert_mirrors(&avatar, clip));
    }
}
