//! Garments and props on a figure of three joints, each a metre above the last.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use sinew_animator::outfit::{Error, Fitting, Outfit, OutfitSnapshot, Piece, Skinner, Socket};
use sinew_pose::{
    Affine, Deformed, Influence, Joint, Material, Mesh, Model, Morph, MorphTarget, Part, Pose,
    Quat, Rig, Skin, Transform, Vec3,
};

/// A joint's name, its parent's, and its place within that.
type Row<'a> = (&'a str, &'a str, [f32; 3]);

const UP: [f32; 3] = [0.0, 1.0, 0.0];
const HERE: [f32; 3] = [0.0; 3];
const ARMATURE: Row = ("Armature", "", HERE);
const HIPS: Row = ("hips", "Armature", UP);
const SPINE: Row = ("spine", "hips", UP);

/// A parent is the first joint of its name.
fn skeleton(rows: &[Row]) -> Model {
    let joint = |&(name, parent, [x, y, z]): &Row| {
        let parent = rows.iter().position(|row| row.0 == parent);
        Joint::new(name, parent, Transform::from_xyz(x, y, z))
    };
    Model::new(Rig::new(rows.iter().map(joint).collect::<Vec<_>>()).unwrap())
}

/// Adds a mesh on the last joint, bound at rest, with a vertex 10 cm in front of each of `bones`.
fn skinned(mut model: Model, bones: &[usize]) -> Model {
    let rest = model.rig.rest_matrices();
    let mut mesh = Mesh::default();
    mesh.positions = bones.iter().map(|&bone| rest[bone].translation() + Vec3::Z * 0.1).collect();
    mesh.influences =
        (0..bones.len() as u16).map(|joint| Influence { joint, weight: 1.0 }).collect();
    let inverse_binds = bones.iter().map(|&bone| rest[bone].inverse().unwrap()).collect();
    model.skins.push(Skin::new(bones.into(), inverse_binds));
    let (joint, skin) = (rest.len() - 1, Some(model.skins.len() - 1));
    model.parts.push(Part::new(joint, mesh).with_skin(skin));
    model
}

/// Adds a mesh on `joint`, with one vertex a metre along its Z.
fn rigid(mut model: Model, joint: usize) -> Model {
    let mesh = Mesh::new(vec![Vec3::Z], vec![]);
    model.parts.push(Part::new(joint, mesh));
    model
}

fn body() -> Model {
    let rows = [ARMATURE, HIPS, SPINE, ("head", "spine", UP), ("Body", "Armature", HERE)];
    skinned(skeleton(&rows), &[1, 2, 3])
}

/// Bound lower than the body, with its joints in another order and one of its own.
fn shirt() -> Model {
    let rows =
        [("hips", "", HERE), SPINE, ("tail", "spine", [0.0, 0.5, -1.0]), ("Shirt", "", HERE)];
    skinned(skeleton(&rows), &[1, 0, 2])
}

/// With the spine turned a quarter about Y, which takes +Z to +X.
fn twisted(model: &Model) -> Vec<Affine> {
    let mut pose = Pose::new(&model.rig);
    pose.set_rotation(2, Quat::from_axis_angle(Vec3::Y, FRAC_PI_2));
    pose.model_matrices()
}

/// The piece's vertices must be at `expected`, both as worn and as exported.
#[track_caller]
fn assert_posed(piece: &Piece, matrices: &[Affine], morphs: &[f32], expected: &[[f32; 3]]) {
    let (mut skinner, mut deformed) = (Skinner::default(), Deformed::default());
    let model = piece.to_model();
    model.validate().unwrap();
    let meshes = piece.meshes().iter();
    let worn = meshes.flat_map(|mesh| skinner.deform(mesh, matrices, morphs).positions.clone());
    let exported = model.parts.iter().flat_map(|part| {
        model.deform(part, matrices, morphs, &mut deformed);
        deformed.positions.clone()
    });
    for found in [worn.collect::<Vec<_>>(), exported.collect()] {
        let is_near =
            |(found, &expected): (&Vec3, &[f32; 3])| found.distance(expected.into()) < 1e-5;
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(is_near),
            "{found:?}"
        );
    }
}

fn shown(outfit: &Outfit) -> Vec<(&str, &str)> {
    outfit.shown().map(|(slot, piece)| (slot, piece.name())).collect()
}

#[test]
fn a_garment_goes_by_joint_name_with_its_own_binds_and_an_extra_bone_follows_its_parent() {
    let piece = Fitting::of(&shirt()).garment(&body()).unwrap();
    assert_posed(
        &piece,
        &twisted(&body()),
        &[],
        &[[0.1, 2.0, 0.0], [0.0, 1.0, 0.1], [-0.9, 2.5, 0.0]],
    );
    assert_eq!(piece.extra_joints(), ["tail"]);
}

#[test]
fn a_garment_keeps_its_own_material_and_geometry() {
    let mut shirt = shirt();
    let red = Material::new("Red", [1.0, 0.0, 0.0, 1.0]);
    (shirt.materials, shirt.parts[0].material) = (vec![red.clone()], Some(0));
    let piece = Fitting::of(&shirt).garment(&body()).unwrap();
    assert_eq!(piece.meshes()[0].material(), Some(&red));
    assert!(Arc::ptr_eq(piece.meshes()[0].mesh(), &shirt.parts[0].mesh));
}

#[test]
fn namespaces_do_not_count() {
    let rows = [("rig:hips", "", UP), ("Armature|spine", "rig:hips", UP), ("Vest", "", HERE)];
    let piece = Fitting::of(&skinned(skeleton(&rows), &[0, 1])).garment(&body()).unwrap();
    assert_posed(&piece, &twisted(&body()), &[], &[[0.0, 1.0, 0.1], [0.1, 2.0, 0.0]]);
    assert!(piece.extra_joints().is_empty());
}

#[test]
fn a_missing_joint_is_named_whether_it_is_inside_the_skeleton_or_at_its_top() {
    let inside = [HIPS, ("spin", "hips", UP), ("head", "spin", UP)];
    let at_the_top = [("pelvis", "Armature", UP), ("back", "pelvis", UP), ("skull", "back", UP)];
    for (rows, lacking, remedy) in
        [(inside, "spin", "did you mean `spine`?"), (at_the_top, "pelvis", "choose from `")]
    {
        let rows = [&[ARMATURE], &rows[..], &[("Coat", "", HERE)]].concat();
        let error =
            Fitting::of(&skinned(skeleton(&rows), &[3, 2, 1])).garment(&body()).unwrap_err();
        let start =
            format!("mesh `Coat` needs joint `{lacking}`, which the wearer lacks; {remedy}");
        assert!(error.to_string().starts_with(&start), "{error}");
    }
}

#[test]
fn a_joint_that_moves_no_vertex_may_be_missing() {
    let rows = [("control", "", HERE), ("spine", "", UP), ("Vest", "", HERE)];
    let mut vest = skinned(skeleton(&rows), &[1]);
    vest.skins[0].joints.push(0);
    vest.skins[0].inverse_binds.push(Affine::IDENTITY);
    let piece = Fitting::of(&vest).garment(&body()).unwrap();
    assert_posed(&piece, &twisted(&body()), &[], &[[0.1, 2.0, 0.0]]);
}

#[test]
fn a_rigid_garment_keeps_its_place_on_its_bone_even_with_that_bones_name() {
    for name in ["Helmet", "head"] {
        let rows = [("head", "", HERE), (name, "head", [0.0, 0.25, 0.0])];
        let piece = Fitting::of(&rigid(skeleton(&rows), 1)).garment(&body()).unwrap();
        assert_posed(&piece, &twisted(&body()), &[], &[[1.0, 3.25, 0.0]]);
    }
    let loose = rigid(skeleton(&[("Sword", "", HERE)]), 0);
    assert_eq!(Fitting::of(&loose).garment(&body()), Err(Error::Unattached("Sword".into())));
}

#[test]
fn a_rigid_garment_keeps_its_place_when_the_wearer_has_a_mesh_of_its_name() {
    let hat = rigid(skeleton(&[("head", "", HERE), ("Hat", "head", [0.0, 0.25, 0.0])]), 1);
    for parent in ["head", "Armature"] {
        let own = ("Hat", parent, [0.0, 0.5, 0.5]);
        let rows = [ARMATURE, HIPS, SPINE, ("head", "spine", UP), own, ("Body", "Armature", HERE)];
        let wearer = rigid(skinned(skeleton(&rows), &[1, 2, 3]), 4);
        let piece = Fitting::of(&hat).garment(&wearer).unwrap();
        assert_posed(&piece, &twisted(&wearer), &[], &[[1.0, 3.25, 0.0]]);

        // A clip that lifts the wearer's hat off its head lifts this one.
        let mut pose = Pose::new(&wearer.rig);
        pose.set_translation(4, Vec3::new(0.0, 1.5, 0.5));
        let y = if parent == "head" { 4.25 } else { 3.25 };
        assert_posed(&piece, &pose.model_matrices(), &[], &[[0.0, y, 1.0]]);
    }
}

#[test]
fn morphs_follow_the_wearers_by_name_and_otherwise_rest() {
    let with_morphs = |mut model: Model, morphs: [(&str, f32, Vec3); 3]| {
        let (joint, vertices) = (model.parts[0].joint, model.parts[0].mesh.positions.len());
        let named = morphs.map(|(name, rest, _)| Morph::new(name, joint, rest));
        model.rig = Rig::with_morphs(model.rig.joints().into(), named.into()).unwrap();
        let target = |(_, _, by)| MorphTarget::new(vec![by; vertices], vec![]);
        Arc::make_mut(&mut model.parts[0].mesh).morph_targets = morphs.map(target).into();
        model
    };
    let body = with_morphs(body(), ["Tall", "0", "Fat"].map(|name| (name, 0.0, Vec3::ZERO)));
    let vest = skinned(skeleton(&[("hips", "", UP), ("Vest", "", HERE)]), &[0]);
    let vest =
        with_morphs(vest, [("Fat", 0.0, Vec3::X), ("0", 0.5, Vec3::Z), ("Tall", 0.0, Vec3::Y)]);
    let piece = Fitting::of(&vest).garment(&body).unwrap();
    assert_posed(&piece, &body.rig.rest_matrices(), &[0.25, 1.0, 0.75], &[[0.75, 1.25, 0.6]]);
}

#[test]
fn a_prop_keeps_its_size_on_a_scaled_skeleton_and_its_offset_is_in_model_units() {
    let mut joints = body().rig.joints().to_vec();
    joints[0].rest.scale = Vec3::splat(100.0);
    joints[1..]
        .iter_mut()
        .for_each(|joint| joint.rest.translation = joint.rest.translation / 100.0);
    let giant = Model::new(Rig::new(joints).unwrap());
    let socket = Socket::new(&giant.rig, "head").unwrap();
    let socket = socket.offset(Transform::from_xyz(0.0, 0.5, 0.0)).unwrap();
    let rack = rigid(skeleton(&[("Sword", "", [7.0, 0.0, 0.0])]), 0);
    let piece = Fitting::of(&rack).only("Sword").prop(&socket).unwrap();
    assert_posed(&piece, &twisted(&giant), &[], &[[1.0, 3.5, 0.0]]);
    let tip = socket.matrix(&twisted(&giant)).transform_point(Vec3::Z);
    assert!(tip.distance(Vec3::new(1.0, 3.5, 0.0)) < 1e-5);
    assert_eq!(piece.name(), "Sword@head");
}

#[test]
fn a_prop_sits_on_a_socket_as_it_did_on_the_bone_that_held_it() {
    let rows = [("hand", "", [5.0, 5.0, 5.0]), ("Axe", "hand", [0.0, 0.5, 0.0]), ("Arm", "", HERE)];
    let owner = rigid(skinned(skeleton(&rows), &[0]), 1);
    let socket = Socket::new(&body().rig, "spine").unwrap();
    let piece = Fitting::of(&owner).only("Axe").prop(&socket).unwrap();
    assert_posed(&piece, &twisted(&body()), &[], &[[1.0, 2.5, 0.0]]);
}

#[test]
fn a_prop_with_no_name_is_gripped_at_its_node_too() {
    let rack = rigid(skeleton(&[("Rack", "none", HERE), ("", "Rack", [7.0, 0.0, 0.0])]), 1);
    let piece = Fitting::of(&rack).only("1").prop(&Socket::new(&body().rig, "hips").unwrap());
    assert_posed(&piece.unwrap(), &twisted(&body()), &[], &[[0.0, 1.0, 1.0]]);
}

#[test]
fn a_group_brings_the_meshes_beneath_it() {
    let rows =
        [("Sword", "", HERE), ("Blade", "Sword", UP), ("Hilt", "Sword", HERE), ("Axe", "", UP)];
    let rack = (1..4).fold(skeleton(&rows), rigid);
    let socket = Socket::new(&body().rig, "hips").unwrap();
    let piece = Fitting::of(&rack).only("Sword").prop(&socket).unwrap();
    assert_posed(&piece, &twisted(&body()), &[], &[[0.0, 2.0, 1.0], [0.0, 1.0, 1.0]]);
}

#[test]
fn slots_are_swapped_hidden_and_emptied_singly_without_allocating() {
    let piece = Fitting::of(&shirt()).garment(&body()).unwrap();
    let bare = Outfit::new(&body()).unwrap().with_slot("top");
    let (mut outfit, mut saved) = (bare.clone(), bare.clone());
    let heap = allocation_counter::measure(|| {
        outfit.wear("top", &piece).unwrap();
        saved.clone_from(&outfit);
        outfit.hide("top").unwrap();
        outfit.wear("Body", &piece).unwrap();
    });
    assert_eq!(heap.count_total, 0);
    assert_eq!(shown(&saved), [("Body", "Body"), ("top", "Shirt")]);
    assert_eq!(shown(&outfit), [("Body", "Shirt")]);
    outfit.show("top").unwrap();
    outfit.take_off("Body").unwrap();
    assert_eq!(outfit, saved);
    outfit.take_off("top").unwrap();
    assert_eq!(outfit, bare);
}

#[test]
fn mistakes_are_refused_and_the_old_outfit_stays() {
    let (body, shirt) = (body(), shirt());
    let piece = Fitting::of(&shirt).garment(&body).unwrap();
    let for_another = Fitting::of(&shirt).garment(&shirt).unwrap();
    let mut outfit = Outfit::new(&body).unwrap();
    outfit.wear("Body", &piece).unwrap();
    let before = outfit.clone();
    let socket = || Socket::new(&body.rig, "head").unwrap();
    for (error, words) in [
        (outfit.wear("Bdoy", &piece).err(), "no slot named `Bdoy`; did you mean `Body`?"),
        (outfit.wear("Body", &for_another).err(), "`Shirt` was fitted to another rig"),
        (Fitting::of(&shirt).only("Shrit").garment(&body).err(), "did you mean `Shirt`?"),
        (Fitting::of(&skeleton(&[ARMATURE])).garment(&body).err(), "no meshes"),
        (Fitting::of(&rigid(shirt.clone(), 99)).garment(&body).err(), "part 1"),
        (Socket::new(&body.rig, "haed").err(), "did you mean `head`?"),
        (socket().offset(Transform::from_xyz(f32::NAN, 0.0, 0.0)).err(), "finite"),
        (socket().offset(Transform::new(Vec3::ZERO, [0.0; 4].into())).err(), "not zero"),
    ] {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{error:?}");
    }
    assert_eq!(outfit, before);
}

#[test]
fn a_snapshot_restores_by_name_or_not_at_all() {
    const SAVED: &str = r#"{"version":1,"worn":{"top":"Shirt"},"hidden":["Body"]}"#;
    let fit = || Fitting::of(&shirt()).garment(&body()).unwrap();
    let start = || Outfit::new(&body()).unwrap().with_slot("top");
    let mut outfit = start();
    outfit.wear("top", &fit()).unwrap();
    outfit.hide("Body").unwrap();
    assert_eq!(outfit.snapshot().to_json(), SAVED);

    let (snapshot, mut later) = (OutfitSnapshot::from_json(SAVED).unwrap(), start());
    later.wear("Body", &fit()).unwrap();
    assert!(matches!(later.restore(&snapshot, []), Err(Error::UnknownName(_))));
    assert!(matches!(later.restore(&snapshot, &[fit(), fit()]), Err(Error::AmbiguousPiece(_))));
    assert_eq!(shown(&later), [("Body", "Shirt")]);
    let for_another = Fitting::of(&shirt()).garment(&shirt()).unwrap();
    assert!(matches!(later.restore(&snapshot, [&for_another]), Err(Error::WrongRig(_))));
    later.restore(&snapshot, &[for_another, fit()]).unwrap();
    assert_eq!(later.snapshot(), snapshot);
    assert!(OutfitSnapshot::from_json(&SAVED.replace(":1", ":2")).is_err());
}
