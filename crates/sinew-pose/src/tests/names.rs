use crate::*;

fn rig(joints: &[(&str, Option<usize>)]) -> Rig {
    let joint = |&(name, parent)| Joint::new(name, parent, Transform::IDENTITY);
    Rig::new(joints.iter().map(joint).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_repeated_name_is_an_error_that_names_both_paths() {
    let car = rig(&[("Front", None), ("Wheel", Some(0)), ("Rear", None), ("Wheel", Some(2))]);
    let message = car.joint("Wheel").unwrap_err().to_string();
    assert!(message.contains("`Front/Wheel`") && message.contains("`Rear/Wheel`"), "{message}");
    assert_eq!(car.joint("Rear/Wheel"), Ok(3));
}

#[test]
fn paths_do_not_collide_with_names_and_unnamed_joints_match_nothing() {
    let rig = rig(&[("ab", None), ("a", None), ("b", Some(1)), ("", Some(2))]);
    assert_eq!((rig.joint("ab"), rig.joint("a/b")), (Ok(0), Ok(2)));
    assert!(rig.joint("").is_err());
}

#[test]
fn clips_bind_by_index_whatever_the_names() {
    let rig = rig(&[("Wheel", None), ("Wheel", None)]);
    let (mut stage, mut raw) = (super::fixtures::Stage::new(&rig), RawClip::new("roll", 0.0));
    raw.joint_mut(1).translation = Some(Track::constant(Vec3::X));
    let clip = stage.add(raw);
    let pose = stage.blend(&[Sample::new(clip, 0.0, 1.0)]);
    assert_eq!([0, 1].map(|joint| pose.local(joint).translation), [Vec3::ZERO, Vec3::X]);
    assert_eq!([0, 1].map(|joint| stage.library.clip(clip).claims_joint(joint)), [false, true]);
}
