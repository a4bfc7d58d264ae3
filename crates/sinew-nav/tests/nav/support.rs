use sinew_nav::{Agent, BakeSettings, NavMesh, Navigator, Status, cuboid};
use sinew_pose::{Quat, Transform, Vec3};

pub(crate) const DT: f32 = 1.0 / 60.0;

/// A place on the floor.
pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// A box from the middle of its base and its size.
pub(crate) fn block(base: Vec3, size: [f32; 3]) -> Transform {
    let translation = base + Vec3::Y * (size[1] / 2.0);
    Transform { translation, rotation: Quat::IDENTITY, scale: size.into() }
}

/// A floor of 20 by 20 m at height 0, with `blocks` on it.
pub(crate) fn level(blocks: &[Transform]) -> Vec<[Vec3; 3]> {
    let floor = block(-Vec3::Y, [20.0, 1.0, 20.0]);
    blocks.iter().chain([&floor]).flat_map(|&place| cuboid(place)).collect()
}

pub(crate) fn navigator(blocks: &[Transform]) -> Navigator {
    Navigator::new(&NavMesh::bake(&level(blocks), &BakeSettings::default()).unwrap())
}

/// A thin wall across the middle, `length` metres along Z.
pub(crate) fn wall(length: f32) -> Transform {
    block(Vec3::ZERO, [0.05, 3.0, length])
}

pub(crate) fn bound(from: Vec3, to: Vec3) -> Agent {
    let mut agent = Agent::new(from, 0.0).unwrap();
    agent.set_destination(to).unwrap();
    agent
}

/// Updates until all have arrived, showing each frame to `watch`, and returns the seconds taken.
#[track_caller]
pub(crate) fn travel(
    navigator: &mut Navigator,
    agents: &mut [Agent],
    mut watch: impl FnMut(&mut [Agent]),
) -> f32 {
    for frame in 1..=1800 {
        navigator.update(DT, &mut *agents).unwrap();
        watch(agents);
        if agents.iter().all(|agent| agent.status() == Status::Arrived) {
            return frame as f32 * DT;
        }
    }
    panic!("not all arrived in 30 s: {agents:?}");
}

/// How far a point is from an upright box, as seen from above.
pub(crate) fn clearance(point: Vec3, block: Transform) -> f32 {
    let local = block.rotation.inverse() * (point - block.translation);
    let outside = (local.max(-local) - block.scale / 2.0).max(Vec3::ZERO);
    at(outside.x, outside.z).length()
}
