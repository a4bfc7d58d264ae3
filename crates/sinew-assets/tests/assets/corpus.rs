//! Other people's files, against the answers of three.js and of the programs that made them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sinew_assets::controller::{Loaded, Loader};
use sinew_assets::{Axis, FolderResolver, Format, Imported, WarningKind, load_model};
use sinew_pose::{Bounds, Model, Vec3};

use crate::clip_files;
use crate::support::*;

/// As a fraction of a model's size.
const TOLERANCE: f32 = 2e-4;

fn corpus() -> PathBuf {
    std::env::var_os("SINEW_CORPUS").expect("set SINEW_CORPUS").into()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn models() -> Vec<PathBuf> {
    let files =
        ["bvh", "fbx", "gltf", "vrm"].map(|folder| files_in(&corpus().join(folder))).concat();
    let is_model = |format| format != Format::Image;
    let format = |path: &PathBuf| Format::detect(&fs::read(path).unwrap());
    files.into_iter().filter(|path| format(path).is_some_and(is_model)).collect()
}

fn load(path: &Path) -> Imported {
    load_model(path, &settings(|_| ())).unwrap()
}

#[derive(Deserialize)]
struct Expected {
    extent: f32,
    rest: Option<ExpectedPose>,
    clips: Vec<ExpectedClip>,
}

#[derive(Deserialize)]
struct ExpectedClip {
    index: usize,
    name: String,
    duration: f32,
    samples: Vec<ExpectedPose>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ExpectedPose {
    time: f32,
    nodes: BTreeMap<String, Vec3>,
    morphs: BTreeMap<String, Vec<f32>>,
    skinned_bounds: Option<[f32; 6]>,
    mesh_bounds: Option<[f32; 6]>,
}

impl ExpectedPose {
    /// The worst distance from this, in the file's units, each of which is `unit` of the model's.
    fn error(&self, model: &Model, posed: &Posed, unit: f32) -> f32 {
        let joint = |name| model.rig.joint(name).unwrap();
        for (name, weights) in &self.morphs {
            let morphs = model.rig.morphs().iter().zip(&posed.morphs);
            let found: Vec<f32> =
                morphs.filter(|(m, _)| m.joint == joint(name)).map(|(_, w)| *w).collect();
            assert_eq!(found.len(), weights.len());
            assert!(
                found.iter().zip(weights).all(|(a, b)| (a - b).abs() < 1e-3),
                "{name}: {found:?}"
            );
        }
        let mut pairs: Vec<_> =
            self.nodes.iter().map(|(n, &at)| (posed.joints[joint(n)], at)).collect();
        if let Some([a, b, c, d, e, f]) = self.skinned_bounds.or(self.mesh_bounds) {
            let parts = model.parts.iter().zip(&posed.vertices);
            let counted =
                parts.filter(|(part, _)| part.skin.is_some() == self.skinned_bounds.is_some());
            let bounds = Bounds::from_points(counted.flat_map(|(_, vertices)| vertices).copied());
            pairs.extend([(bounds.min, Vec3::new(a, b, c)), (bounds.max, Vec3::new(d, e, f))]);
        }
        pairs.into_iter().map(|(found, wanted)| (found / unit).distance(wanted)).fold(0.0, f32::max)
    }
}

/// The worst error in a file's reference poses, as a fraction of its size.
fn error_against(expected: &Expected, path: &Path) -> f32 {
    let Imported { model, format, clip_starts, .. } = &load(path);
    let unit = if path.ends_with("Male_Adult_04.fbx") { 0.01 } else { 1.0 };
    let at_rest = |rest: &ExpectedPose| rest.error(model, &Player::new(model, None).at(0.0), unit);
    let mut worst = expected.rest.as_ref().map_or(0.0, at_rest);
    for clip in &expected.clips {
        let index = match format {
            Format::Fbx => model.clips.iter().position(|own| own.name == clip.name).unwrap(),
            _ => clip.index,
        };
        let (player, start) = (Player::new(model, Some(index)), clip_starts[index]);
        assert!((start + model.clips[index].duration - clip.duration).abs() < 1e-4, "{path:?}");
        for sample in &clip.samples {
            worst = worst.max(sample.error(model, &player.at(sample.time - start), unit));
        }
    }
    worst / expected.extent
}

#[track_caller]
fn assert_all_match(errors: &[(String, f32)], count: usize) {
    let worst = errors.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    println!("{} answers; the worst is {worst:?}", errors.len());
    let misses: Vec<_> = errors.iter().filter(|(_, error)| *error > TOLERANCE).collect();
    assert!(misses.is_empty() && errors.len() >= count, "{misses:#?}");
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn poses_match_three_js() {
    let check = |path: PathBuf| {
        let expected = fs::read(path.with_added_extension("expected.json")).ok()?;
        let error = error_against(&serde_json::from_slice(&expected).unwrap(), &path);
        Some((path.display().to_string(), error))
    };
    assert_all_match(&models().into_iter().filter_map(check).collect::<Vec<_>>(), 70);
}

/// How a program's `.obj` exports lie: metres to a unit, frames a second, and the axis that is up.
type Space = (f32, f32, Axis);
/// An export's name after the common stem, the take that it shows, and its frame on the timeline.
type Export = (&'static str, Option<usize>, u8);

const CENTIMETRES: Space = (0.01, 24.0, Axis::Y);
const METRES: Space = (1.0, 24.0, Axis::Y);
const MAX_CENTIMETRES: Space = (0.01, 30.0, Axis::Z);
const MAX_INCHES: Space = (0.0254, 30.0, Axis::Z);
const STILL: &[Export] = &[("", None, 0)];
const WIGGLE: &[Export] = &[("_wiggle_10", Some(0), 10), ("_wiggle_18", Some(0), 18)];
const SKIN: &[Export] = &[("_5", Some(0), 5), ("_15", Some(0), 15)];

#[rustfmt::skip]
const EXPORTS: &[(&str, &str, Space, &[Export])] = &[
    ("maya/maya_game_sausage", "_7500_binary_combined", CENTIMETRES, WIGGLE),
    ("maya/maya_game_sausage", "_7500_binary_combined", CENTIMETRES, &[("_spin_7", Some(1), 27), ("_spin_15", Some(1), 35)]),
    ("maya/maya_game_sausage", "_7500_binary_combined", CENTIMETRES, &[("_deform_8", Some(2), 48), ("_deform_15", Some(2), 55)]),
    ("maya/maya_game_sausage", "_7500_binary_wiggle", CENTIMETRES, WIGGLE),
    ("maya/maya_game_sausage", "_7500_ascii_spin", CENTIMETRES, &[("_spin_7", Some(0), 27), ("_spin_15", Some(0), 35)]),
    ("maya/maya_game_sausage", "_6100_ascii_deform", CENTIMETRES, &[("_deform_8", Some(0), 48), ("_deform_15", Some(0), 55)]),
    ("maya/maya_kenney_character", "_7700_binary", CENTIMETRES, &[("_4", Some(0), 4), ("_9", Some(0), 9)]),
    ("maya/maya_pivots", "_7500_ascii", CENTIMETRES, STILL),
    ("maya/maya_pivots", "_6100_binary", CENTIMETRES, STILL),
    ("maya/maya_pivot_offset", "_7700_binary", CENTIMETRES, &[("", Some(0), 1), ("_8", Some(0), 8), ("_12", Some(0), 12)]),
    ("maya/maya_advanced_skinned_pivot", "_7700_ascii", CENTIMETRES, STILL),
    ("maya/maya_rotation_order", "_7500_binary", CENTIMETRES, STILL),
    ("maya/maya_post_rotate_order", "_7500_ascii", CENTIMETRES, STILL),
    ("maya/maya_blend_inbetween", "_7500_binary", CENTIMETRES, &[("_1", Some(0), 1), ("_30", Some(0), 30), ("_65", Some(0), 65), ("_89", Some(0), 89)]),
    ("max/max_transformed_skin", "_7500_binary", MAX_CENTIMETRES, SKIN),
    ("max/max_transformed_skin", "_6100_ascii", MAX_CENTIMETRES, SKIN),
    ("max/max2009_cube_anim", "_6100_binary", MAX_INCHES, &[("_15", Some(0), 15), ("_45", Some(0), 45)]),
    ("blender/blender_279_sausage", "_7400_binary", METRES, &[("_base_0", Some(0), 0), ("_spin_15", Some(1), 15), ("_wiggle_20", Some(2), 20)]),
    ("blender/blender440_shape_weight_anim", "_7400_binary", METRES, &[("_5", Some(0), 5), ("_15", Some(0), 15), ("_25", Some(0), 25)]),
    ("mobu/motionbuilder_sausage_rrss", "_7700_binary", CENTIMETRES, &[("_12", Some(0), 12), ("_36", Some(0), 36)]),
];

/// Maya skinned the `.obj` with weights under 0.001 that it left out of the FBX, so the file holds
/// enough to match the bounds but not each vertex.
const LACKS_SMALL_WEIGHTS: &str = "maya/maya_advanced_skinned_pivot";

fn obj_vertices(path: &Path, (unit, _, up): Space) -> Vec<Vec3> {
    let vertex = |line: &str| {
        let numbers = line.strip_prefix("v ")?.split_whitespace().map(|n| n.parse().unwrap());
        let [x, y, z, ..] = numbers.collect::<Vec<f32>>()[..] else { panic!("{line}") };
        Some(Vec3::from(if up == Axis::Z { [x, z, -y] } else { [x, y, z] }) * unit)
    };
    fs::read_to_string(path).unwrap().lines().filter_map(vertex).collect()
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn every_fbx_vertex_lies_where_its_authoring_program_put_it() {
    let mut errors = Vec::new();
    for &(stem, version, space, exports) in EXPORTS {
        let imported = load(&corpus().join(format!("fbx/{stem}{version}.fbx")));
        for &(suffix, take, frame) in exports {
            let wanted = obj_vertices(&corpus().join(format!("fbx/{stem}{suffix}.obj")), space);
            let time =
                take.map_or(0.0, |take| f32::from(frame) / space.1 - imported.clip_starts[take]);
            let found = Player::new(&imported.model, take).at(time).vertices.concat();
            let boxes = [&found, &wanted].map(|points| Bounds::from_points(points.iter().copied()));
            let mut error = gap(&[boxes[0].min, boxes[0].max], &[boxes[1].min, boxes[1].max]);
            if stem != LACKS_SMALL_WEIGHTS {
                error = error.max(gap(&found, &wanted));
            }
            errors.push((format!("{stem}{version}{suffix}"), error / boxes[1].size().length()));
        }
    }
    assert_all_match(&errors, 40);
}

/// `clip` from one file of `folder`, bound by a controller to the model in another.
fn bound(folder: &str, model: &str, clip: &str) -> Loaded {
    let files = FolderResolver::new(corpus().join(folder), &settings(|_| ()));
    Loader::new().read(clip_files::controller(model, &[clip]).as_bytes(), "", &files).unwrap()
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn takes_from_their_own_files_move_the_bare_model_as_maya_did() {
    let (stem, mut errors) = ("maya_game_sausage", Vec::new());
    let of_one_take = |(path, version, ..): &&(&str, &str, _, _)| {
        path.ends_with(stem) && !version.ends_with("combined")
    };
    for &(_, version, space, exports) in EXPORTS.iter().filter(of_one_take) {
        let take = format!("{stem}{version}.fbx");
        let loaded = bound("fbx/maya", &format!("{stem}_7500_binary.fbx"), &take);
        assert!(!loaded.warnings.to_string().contains("nothing for"), "{}", loaded.warnings);
        let start = load(&corpus().join("fbx/maya").join(&take)).clip_starts[0];
        for &(suffix, _, frame) in exports {
            let wanted =
                obj_vertices(&corpus().join(format!("fbx/maya/{stem}{suffix}.obj")), space);
            let found = clip_files::posed(&loaded, f32::from(frame) / space.1 - start).vertices;
            let size = Bounds::from_points(wanted.iter().copied()).size().length();
            errors.push((suffix.to_owned(), gap(&found.concat(), &wanted) / size));
        }
    }
    assert_all_match(&errors, 6);
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn a_walk_from_its_own_file_moves_its_mannequin_as_three_js_did() {
    let loaded = bound("gltf/meshopt", "mannequin.glb", "walk.glb");
    let expected = fs::read(corpus().join("gltf/meshopt/walk.glb.expected.json")).unwrap();
    let mut expected: Expected = serde_json::from_slice(&expected).unwrap();
    // The node round the skeleton has another name in the mannequin's file.
    expected.clips[0].samples.iter_mut().for_each(|sample| _ = sample.nodes.remove("Rig"));
    let error = |sample: &ExpectedPose| {
        let error =
            sample.error(&loaded.model.model, &clip_files::posed(&loaded, sample.time), 1.0);
        (sample.time.to_string(), error / expected.extent)
    };
    assert_all_match(&expected.clips[0].samples.iter().map(error).collect::<Vec<_>>(), 3);
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn a_dual_quaternion_skin_is_warned_of() {
    let imported = load(&corpus().join("fbx/maya/maya_dq_weights_7500_binary.fbx"));
    assert_eq!(warning_kinds(&imported), [WarningKind::DualQuaternion]);
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn vrm_files_state_their_bones_and_expressions() {
    let vrm = |name| load(&corpus().join("vrm").join(name));
    for (name, bones) in
        [("debug_robot.vrm", 53), ("test.vrma", 51), ("hips_spine_twisting.vrma", 17)]
    {
        assert_eq!(vrm(name).humanoid.unwrap().len(), bones, "{name}");
    }
    let godette = vrm("Godette_vrm_v4.vrm");
    assert_eq!(godette.expressions.len(), 17);
    assert!(godette.humanoid.unwrap().contains_key("leftThumbMetacarpal"));
    assert!(vrm("test.vrma").model.clips[0].curves.contains_key("happy"));
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn every_model_survives_being_written() {
    let folder = scratch("written/corpus");
    for path in models() {
        let name = path.strip_prefix(corpus()).unwrap().to_string_lossy().replace(['/', '\\'], "-");
        crate::write::round_trip(&load(&path).model, &folder, &name);
    }
}
