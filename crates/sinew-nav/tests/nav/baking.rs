use sinew_nav::{BakeSettings, Error, NavMesh, Navigator, cuboid};
use sinew_pose::{Joint, Mesh, Model, Part, Quat, Rig, Transform, Vec3};

use crate::support::*;

fn refusal(level: &[[Vec3; 3]], edit: impl FnOnce(&mut BakeSettings)) -> String {
    let mut settings = BakeSettings::default();
    edit(&mut settings);
    NavMesh::bake(level, &settings).unwrap_err().to_string()
}

#[test]
fn a_cuboid_faces_outwards_even_when_mirrored() {
    for scale in [[1.0, 2.0, 3.0], [-1.0, 2.0, 3.0]] {
        let triangles = cuboid(Transform { scale: scale.into(), ..Transform::IDENTITY });
        let volumes = triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0);
        assert_eq!(volumes, [0.5; 12]);
    }
}

#[test]
fn the_mesh_lies_on_the_floor_and_keeps_a_radius_from_its_edges() {
    let mesh = NavMesh::bake(&level(&[]), &BakeSettings::default()).unwrap();
    for corner in mesh.triangles().as_flattened() {
        assert!(corner.y.abs() < 1e-5 && corner.x.abs().max(corner.z.abs()) <= 9.65, "{corner:?}");
    }
    let area: f32 = mesh.triangles().iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert!(area > 18.8 * 18.8, "{area}");
}

#[test]
fn a_path_bends_round_a_wall() {
    let path = navigator(&[wall(8.0)]).path(at(-3.0, 0.0), at(3.0, 0.0)).unwrap();
    assert_eq!(path.corners.first(), Some(&at(-3.0, 0.0)));
    assert_eq!(path.corners.last(), Some(&at(3.0, 0.0)));
    assert!((10.5..11.5).contains(&path.length()), "{path:?}");
}

#[test]
fn a_lone_pillar_leaves_a_hole_wherever_it_stands() {
    for place in [at(0.0, 0.0), at(7.0, 2.0), at(-8.2, 8.2), at(3.0, -8.5), at(8.7, 0.0)] {
        let navigator = navigator(&[block(place, [0.1, 3.0, 0.1])]);
        assert!(navigator.nearest(place).unwrap().distance(place) > 0.3, "{place:?}");
    }
}

#[test]
fn steps_gaps_and_ceilings_let_through_only_those_who_fit() {
    let is_open =
        |blocks: &[Transform]| navigator(blocks).path(at(-5.0, 0.0), at(5.0, 0.0)).is_ok();
    let step = |height| [block(Vec3::ZERO, [2.0, height, 20.0])];
    let ceiling = |height| [block(Vec3::Y * height, [2.0, 1.0, 20.0])];
    let door =
        |width: f32| [-1.0, 1.0].map(|z| block(at(0.0, z * (5.0 + width / 2.0)), [0.3, 3.0, 10.0]));
    assert!(is_open(&step(0.4)) && !is_open(&step(0.55)));
    assert!(is_open(&ceiling(2.0)) && !is_open(&ceiling(1.7)));
    assert!(is_open(&door(1.2)) && !is_open(&door(0.6)));
}

#[test]
fn a_ramp_is_walked_up_to_the_slope_limit_and_at_its_true_height() {
    let ramp = |degrees: f32| {
        let rotation = Quat::from_axis_angle(Vec3::Z, degrees.to_radians());
        let slab = Transform { rotation, ..block(Vec3::ZERO, [12.0, 0.0, 4.0]) };
        (navigator(&[slab]), rotation * at(4.0, 0.0))
    };
    let (mut gentle, top) = ramp(30.0);
    let climber = &mut [bound(at(-5.0, 0.0), top)];
    travel(&mut gentle, climber, |_| ());
    let end = climber[0].position();
    assert!((end.y - end.x * top.y / top.x).abs() < 0.03, "{end:?}");
    let (steep, top) = ramp(50.0);
    assert!(steep.path(at(-5.0, 0.0), top).is_err());
}

#[test]
fn a_model_is_baked_where_its_joints_put_it() {
    let place = Transform::from_xyz(100.0, 7.0, 0.0);
    let mut model = Model::new(Rig::new([Joint::new("level", None, place)]).unwrap());
    let positions = level(&[]).into_flattened();
    let triangles = (0..12).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let mesh = Mesh::new(positions, triangles);
    model.parts.push(Part::new(0, mesh));
    let navigator = Navigator::new(&NavMesh::from_model(&model, &BakeSettings::default()).unwrap());
    let ground = navigator.nearest(Vec3::new(103.0, 8.0, 0.0)).unwrap();
    assert!(ground.distance(Vec3::new(103.0, 7.0, 0.0)) < 1e-4, "{ground:?}");
    assert!(matches!(navigator.nearest(Vec3::ZERO), Err(Error::OffMesh(_))));
}

#[test]
fn a_level_without_ground_says_so() {
    let upside_down = [[at(0.0, 0.0), at(9.0, 0.0), at(0.0, 9.0)]];
    let tiny = cuboid(block(Vec3::ZERO, [0.2; 3]));
    for level in [&[][..], &upside_down, &tiny, &[[Vec3::ZERO; 3]]] {
        assert!(refusal(level, |_| ()).starts_with("nothing in the level is walkable"));
    }
}

#[test]
fn bad_levels_and_settings_are_named() {
    let mut broken = level(&[]);
    broken[7][1].y = f32::NAN;
    assert!(refusal(&broken, |_| ()).starts_with("y of a corner of triangle 7 is NaN"));
    let in_centimetres = cuboid(block(Vec3::ZERO, [2000.0, 1.0, 2000.0]));
    assert!(refusal(&in_centimetres, |_| ()).contains("over the limit of 16000000"));
    let refused = |edit: fn(&mut BakeSettings)| refusal(&level(&[]), edit);
    assert_eq!(
        refused(|s| s.agent_radius = 0.0),
        "`agent_radius` is 0; it must be from 0.02 to 20"
    );
    assert!(refused(|s| s.cell_size = Some(0.0)).starts_with("`cell_size` is 0"));
    assert_eq!(refused(|s| s.max_slope = 45.0), "`max_slope` is 45; it must be from 0.01 to 1.5");
}
