use sinew_pose::{Bounds, Model, Vec3};

use crate::MANNEQUIN;

fn bounds(model: &Model) -> Bounds {
    Bounds::from_points(model.parts.iter().flat_map(|part| part.mesh.positions.clone()))
}

#[test]
fn the_mannequin_stands_on_the_origin_at_human_height() {
    let Bounds { min, max } = bounds(&MANNEQUIN);
    assert!(min.y.abs() < 0.003 && (max.y - 1.75).abs() < 0.03, "from {} to {}", min.y, max.y);
}

#[test]
fn every_vertex_has_a_normal_and_whole_skin_weights() {
    for model in [&MANNEQUIN, &sinew_mannequin::brute()] {
        model.validate().unwrap();
        for mesh in model.parts.iter().map(|part| &part.mesh) {
            assert!(mesh.normals.iter().all(|normal| (normal.length() - 1.0).abs() < 1e-4));
            for influences in mesh.influences.chunks(mesh.influences_per_vertex()) {
                assert!((influences.iter().map(|i| i.weight).sum::<f32>() - 1.0).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn each_morph_target_visibly_moves_the_face() {
    let names: Vec<&str> = MANNEQUIN.rig.morphs().iter().map(|morph| &*morph.name).collect();
    assert_eq!(names, ["Smile", "Blink", "MouthOpen"]);
    for (index, name) in names.iter().enumerate() {
        let targets = MANNEQUIN.parts.iter().filter_map(|part| part.mesh.morph_targets.get(index));
        assert!(targets.flat_map(|t| &t.positions).any(|shift| shift.length() > 0.01), "{name}");
    }
}

#[test]
fn the_brute_stands_in_an_a_pose_with_arms_longer_than_its_legs() {
    let brute = sinew_mannequin::brute();
    let rest = |name| brute.rig.rest_matrices()[brute.rig.joint(name).unwrap()];
    let span = |from, to| rest(to).translation() - rest(from).translation();
    let arm = span("upperarm_l", "hand_l");
    assert!(arm.length() > span("thigh_l", "foot_l").length());
    assert!((arm.x + arm.y).abs() < 1e-3 && arm.y < 0.0);
    assert!(rest("thigh_l").axes()[0].distance(-Vec3::Y) < 1e-3);
    assert!(bounds(&brute).min.y.abs() < 0.003);
}
