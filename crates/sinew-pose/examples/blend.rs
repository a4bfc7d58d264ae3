//! Compresses two clips, blends them by a Plan and reads the result.
use sinew_pose::*;

fn main() -> Result<(), Error> {
    let bone = |name, parent| Joint::new(name, parent, Transform::from_xyz(1.0, 0.0, 0.0));
    let rig = Rig::new([bone("shoulder", None), bone("elbow", Some(0))])?;
    let turn = |degrees: f32| Quat::from_axis_angle(Vec3::Z, degrees.to_radians());

    let (mut swing, mut bend) = (RawClip::new("swing", 1.0), RawClip::new("bend", 0.0));
    swing.joint_mut(0).rotation = Some(Track::linear([(0.0, turn(0.0)), (1.0, turn(90.0))]));
    bend.joint_mut(1).rotation = Some(Track::constant(turn(60.0)));

    let rig = rig.packed_for([&swing, &bend]);
    let mut library = Library::new(&rig);
    let swing = library.add_clip(Clip::new(&swing, &rig)?)?;
    let bend = library.add_clip(Clip::new(&bend, &rig)?)?;
    let forearm = library.add_mask(Mask::below(&rig, &[rig.joint("elbow")?]))?;

    let (mut plan, mut pose) = (Plan::new(), Pose::new(&rig));
    plan.sample(Sample::new(swing, 0.5, 1.0));
    plan.layer(Layer::new(BlendMode::Override, 0.5).masked(forearm));
    plan.sample(Sample::new(bend, 0.0, 1.0));
    pose.evaluate(&library, &plan);

    assert!(pose.local(0).rotation.angle_to(turn(45.0)) < 1e-3);
    assert!(pose.local(1).rotation.angle_to(turn(30.0)) < 1e-3);
    Ok(())
}
