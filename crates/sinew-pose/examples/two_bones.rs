//! Turns a two-bone chain by hand and reads the world positions.
use sinew_pose::{Error, Joint, Pose, Quat, Rig, Transform, Vec3};

fn main() -> Result<(), Error> {
    let bone = |name, parent| Joint::new(name, parent, Transform::from_xyz(1.0, 0.0, 0.0));
    let rig = Rig::new([bone("shoulder", None), bone("elbow", Some(0)), bone("hand", Some(1))])?;
    let mut pose = Pose::new(&rig);
    pose.set_rotation(rig.joint("elbow")?, Quat::from_axis_angle(Vec3::Z, 90_f32.to_radians()));
    let hand = pose.model_matrices()[rig.joint("hand")?].translation();
    assert!(hand.distance(Vec3::new(2.0, 1.0, 0.0)) < 1e-6);
    Ok(())
}
