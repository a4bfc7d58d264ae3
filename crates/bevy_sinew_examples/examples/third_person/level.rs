//! A yard of boxes, and all the physics that the example has.

use bevy::prelude::*;

const FLOOR: Block = Block { x: [-12.0, 12.0], z: [-6.0, 44.0], top: 0.0 };
const WALL: Block = Block { x: [-3.0, 3.0], z: [14.0, 14.8], top: 0.9 };

/// A box that stands on the floor.
#[derive(Clone, Copy)]
struct Block {
    x: [f32; 2],
    z: [f32; 2],
    top: f32,
}

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.6, 0.72, 0.85))).add_systems(Startup, spawn);
}

/// The floor, stairs up and down, the wall, and a crate for the enemies to go round.
fn blocks() -> impl Iterator<Item = Block> {
    let stairs = (0..5).map(|step| {
        let inset = step as f32 * 0.4;
        Block { x: [-1.0, 2.0], z: [2.0 + inset, 7.0 - inset], top: (step + 1) as f32 * 0.16 }
    });
    let cover = Block { x: [1.5, 3.5], z: [24.0, 26.0], top: 1.6 };
    [FLOOR, WALL, cover].into_iter().chain(stairs)
}

/// Each box by its centre and, as the scale, its size.
pub(crate) fn boxes() -> impl Iterator<Item = Transform> {
    blocks().map(|Block { x, z, top }| {
        let (low, high) = (Vec3::new(x[0], -0.1, z[0]), Vec3::new(x[1], top, z[1]));
        Transform::from_translation(low.midpoint(high)).with_scale(high - low)
    })
}

/// The height of the highest ground within `margin` of a point, unless that is off the floor.
pub(crate) fn ground(point: Vec3, margin: f32) -> Option<f32> {
    let within = |[from, to]: [f32; 2], at| (from - margin..=to + margin).contains(&at);
    let under = blocks().filter(|block| within(block.x, point.x) && within(block.z, point.z));
    under.map(|block| block.top).reduce(f32::max)
}

/// Where a foot would land on the wall, for a character that faces it from near enough.
pub(crate) fn ledge_ahead(character: &Transform) -> Option<Vec3> {
    let (from, ahead) = (character.translation, character.rotation * Vec3::Z);
    let distance = (WALL.z[0].midpoint(WALL.z[1]) - from.z) / ahead.z;
    let ledge = (from + ahead * distance).with_y(WALL.top);
    let is_in_reach = (0.7..4.0).contains(&distance) && (WALL.x[0]..WALL.x[1]).contains(&ledge.x);
    (is_in_reach && from.y < 0.1).then_some(ledge)
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let cube = Mesh3d(meshes.add(Cuboid::default()));
    let [grass, stone] = [Color::srgb(0.36, 0.45, 0.3), Color::srgb(0.68, 0.64, 0.58)]
        .map(|colour| MeshMaterial3d(materials.add(colour)));
    for (index, place) in boxes().enumerate() {
        commands.spawn((cube.clone(), if index == 0 { &grass } else { &stone }.clone(), place));
    }
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-2.0, 4.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn(Camera3d::default());
}
