use glam::{DAffine3, DMat4, DVec3};

use super::fixtures::*;
use super::reference::{daffine, difference, dvec};
use crate::*;

fn deformed(mesh: &Mesh, palette: &[Affine], morph_weights: &[f32]) -> Deformed {
    let mut out = Deformed::default();
    mesh.deform(palette, morph_weights, &mut out);
    out
}

fn blended_matrix(mesh: &Mesh, palette: &[Affine], vertex: usize) -> DAffine3 {
    let count = mesh.influences_per_vertex();
    let term =
        |i: &Influence| DMat4::from(daffine(&palette[usize::from(i.joint)])) * f64::from(i.weight);
    match &mesh.influences[vertex * count..][..count] {
        [] => daffine(&palette[0]),
        influences => DAffine3::from_mat4(influences.iter().map(term).sum()),
    }
}

#[track_caller]
fn assert_close(found: Vec3, expected: DVec3, tolerance: f64) {
    assert!(dvec(found).distance(expected) < tolerance, "found {found:?}, expected {expected}");
}

#[test]
fn vertices_match_the_reference_for_any_number_of_influences() {
    let mut out = Deformed::default();
    for influences in 0..=8 {
        for_seeds(8, |rng| {
            let palette: Vec<Affine> = (0..12).map(|_| transform(rng).into()).collect();
            let (count, weights) = (rng.usize(..40), [signed(rng), signed(rng).max(0.0)]);
            let mesh = mesh(rng, count, influences, 12);
            mesh.deform(&palette, &weights, &mut out);
            assert_eq!([out.positions.len(), out.normals.len(), out.tangents.len()], [count; 3]);
            for vertex in 0..count {
                assert_vertex(
                    &mesh,
                    blended_matrix(&mesh, &palette, vertex),
                    weights,
                    &out,
                    vertex,
                );
            }
        });
    }
}

fn assert_vertex(mesh: &Mesh, matrix: DAffine3, weights: [f32; 2], out: &Deformed, vertex: usize) {
    let (mut position, mut normal) = (dvec(mesh.positions[vertex]), dvec(mesh.normals[vertex]));
    for (target, weight) in mesh.morph_targets.iter().zip(weights.map(f64::from)) {
        position += dvec(target.positions[vertex]) * weight;
        normal += target.normals.get(vertex).map_or(DVec3::ZERO, |&offset| dvec(offset)) * weight;
    }
    assert_close(out.positions[vertex], matrix.transform_point3(position), 2e-6);
    let normal = matrix.matrix3.inverse().transpose() * normal;
    assert_close(out.normals[vertex], normal.normalize(), 2e-5);

    let ([x, y, z, sign], found) = (mesh.tangents[vertex], out.tangents[vertex]);
    let tangent = matrix.transform_vector3(dvec(Vec3::new(x, y, z)));
    assert_close(Vec3::new(found[0], found[1], found[2]), tangent.normalize(), 2e-5);
    assert_eq!(found[3], sign * matrix.matrix3.determinant().signum() as f32);
}

#[test]
fn a_palette_is_each_joint_times_its_inverse_bind() {
    for_seeds(10, |rng| {
        let matrices = forest(rng, 20).rest_matrices();
        let joints: Vec<usize> = (0..rng.usize(..15)).map(|_| rng.usize(..20)).collect();
        let inverse_binds = joints.iter().map(|_| transform(rng).into()).collect();
        let (mut palette, skin) =
            (vec![Affine::IDENTITY; joints.len()], Skin::new(joints, inverse_binds));
        skin.write_palette(&matrices, &mut palette);
        for ((found, &joint), bind) in palette.iter().zip(&skin.joints).zip(&skin.inverse_binds) {
            assert!(difference(found, daffine(&matrices[joint]) * daffine(bind)) < 1e-5);
        }
    });
}

#[test]
fn a_fifth_influence_counts_in_full() {
    let weights = [0.05, 0.05, 0.05, 0.05, 0.8];
    let influences =
        (0..).zip(weights).map(|(joint, weight)| Influence { joint, weight }).collect();
    let mesh = Mesh { positions: vec![Vec3::ZERO], influences, ..Mesh::default() };
    let mut palette = [Affine::IDENTITY; 5];
    palette[4] = Transform::from_xyz(1.0, 0.0, 0.0).into();
    let out = deformed(&mesh, &palette, &[]);
    assert_eq!(out.positions, [Vec3::X * 0.8]);
    assert!(out.normals.is_empty() && out.tangents.is_empty());
}

#[test]
fn a_joint_scaled_to_nothing_gives_finite_vertices() {
    let mesh = mesh(&mut fastrand::Rng::with_seed(0), 9, 2, 1);
    let out = deformed(&mesh, &[Affine::from_axes([Vec3::ZERO; 3], Vec3::Y)], &[]);
    assert!(out.positions.iter().all(|position| position.distance(Vec3::Y) < 1e-6));
    assert_eq!(out.normals, [Vec3::ZERO; 9]);
}

#[test]
fn normals_keep_unit_length_on_tiny_and_huge_models() {
    let mesh = mesh(&mut fastrand::Rng::with_seed(0), 9, 4, 1);
    for scale in [1e-6, 1e6] {
        let matrix = Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY }.into();
        for (&found, &normal) in deformed(&mesh, &[matrix], &[]).normals.iter().zip(&mesh.normals) {
            assert_close(found, dvec(normal), 1e-6);
        }
    }
}

#[test]
fn bounds_hold_every_vertex_however_far_a_joint_carries_it() {
    for_seeds(50, |rng| {
        let mut palette: Vec<Affine> = (0..6).map(|_| transform(rng).into()).collect();
        palette[0].rows[0][3] += 5.0;
        let (influences, weights) = (rng.usize(..6), [2.0 * signed(rng), rng.f32()]);
        let mesh = mesh(rng, 60, influences, 6);
        let (bounds, out) =
            (MeshBounds::new(&mesh).posed(&palette, &weights), deformed(&mesh, &palette, &weights));
        assert!(out.positions.iter().all(|&position| bounds.contains(position)));
        assert!(bounds.size().length() < 4.0 * out.bounds().size().length());
    });
}

#[test]
fn a_model_s_parts_take_their_own_skin_joint_and_morphs() {
    let mut model = Model::new(loose_joints(2));
    let target = MorphTarget { positions: vec![Vec3::Z], normals: Vec::new() };
    let mesh = Mesh {
        positions: vec![Vec3::ZERO],
        influences: vec![Influence { joint: 1, weight: 1.0 }],
        morph_targets: vec![target],
        ..Mesh::default()
    };
    model.skins.push(Skin::new(vec![1, 0], vec![Affine::IDENTITY; 2]));
    let rigid = Part { joint: 1, mesh: mesh.into(), skin: None, material: None, first_morph: 0 };
    let skinned = Part { skin: Some(0), first_morph: 1, ..rigid.clone() };
    let matrices = [1.0, 2.0].map(|x| Transform::from_xyz(x, 0.0, 0.0).into());
    let mut out = Deformed::default();
    for (part, expected) in [(rigid, [2.0, 0.0, 0.25]), (skinned, [1.0, 0.0, 0.5])] {
        model.deform(&part, &matrices, &[0.25, 0.5], &mut out);
        assert_eq!(out.positions, [expected.into()]);
    }
}
