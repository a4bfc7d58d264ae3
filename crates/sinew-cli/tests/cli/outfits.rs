//! Scripts that dress the character.

use serde_json::json;
use sinew::pose::Deformed;
use sinew::{Model, Vec3};

use crate::support::Project;

const SCRIPT: &str = include_str!("../../../sinew/assets/outfits.toml");

fn dressed() -> Project {
    let project = Project::new();
    project.write("outfits.toml", SCRIPT);
    project
}

#[test]
fn outfits_show_in_the_trace_and_change_nothing_else() {
    let project = dressed();
    let plain = "steps = [{ at = 0, set = { speed = 1.4 } }, { at = 2.6, trigger = 'wave' }]";
    project.write("plain.toml", plain);
    let [mut trace, plain] = ["outfits", "plain"].map(|script| {
        let line = format!("run mannequin.toml --script {script}.toml --fps 10 --trace - --nodes");
        project.json_lines(&line)
    });
    let outfits: Vec<_> = trace
        .iter_mut()
        .map(|line| line.as_object_mut().unwrap().remove("outfit").unwrap())
        .collect();
    assert_eq!(trace, plain);
    assert_eq!(outfits[4], json!({ "Face": "Face", "Body": "Body" }));
    assert_eq!(outfits[5]["head"], "gear.glb#Helmet");
    let last = json!({ "Face": "Face", "Body": "Body", "chest": "gear.glb#Armour",
                       "weapon": "gear.glb#Sword@LeftHandSocket" });
    assert_eq!(outfits.last(), Some(&last));
}

/// The vertices of each part that is not shrunk to a point, and where each joint is.
fn visible(model: &Model, seconds: f32) -> (Vec<Vec<Vec3>>, Vec<Vec3>) {
    let matrices = model.rig.model_matrices(model.clips[0].sample(&model.rig, seconds));
    let mut deformed = Deformed::default();
    let parts = model.parts.iter().filter_map(|part| {
        model.deform(part, &matrices, &[], &mut deformed);
        (deformed.bounds().size() != Vec3::ZERO).then(|| deformed.positions.clone())
    });
    (parts.collect(), matrices.iter().map(|matrix| matrix.translation()).collect())
}

#[test]
fn a_baked_clip_shows_each_piece_only_while_it_is_worn() {
    let project = dressed();
    project.ok("run mannequin.toml --script outfits.toml --fps 10 --out baked.glb");
    let baked = sinew::load_model(project.path("baked.glb")).unwrap();
    assert!(baked.warnings().is_empty(), "{}", baked.warnings());
    // The mannequin has 5 parts, the armour 2, the helmet 3, the sword 2, the shield 3, the cape 1.
    let counts = [0.55, 0.65, 1.5, 2.5, 3.5].map(|seconds| visible(&baked, seconds).0.len());
    assert_eq!(counts, [5, 10, 15, 13, 9]);
    for (seconds, holding, empty) in [(1.5, "Right", "Left"), (3.5, "Left", "Right")] {
        let (parts, joints) = visible(&baked, seconds);
        let has_hilt = |side: &str| {
            let hand = joints[baked.rig.joint(&format!("{side}HandSocket")).unwrap()];
            let round_hand =
                |part: &Vec<Vec3>| part.iter().all(|vertex| vertex.distance(hand) < 0.16);
            parts.iter().any(round_hand)
        };
        assert!(has_hilt(holding) && !has_hilt(empty), "at {seconds} s");
    }
}

#[test]
fn pictures_show_the_outfit() {
    let project = Project::new();
    let [plain, restored, armoured] =
        ["", ", hide = ['Body'], show = ['Body']", ", wear = { Body = 'gear.glb#Armour' }"].map(
            |change| {
                project.write("test.toml", format!("steps = [{{ at = 0{change} }}]"));
                project.ok(
                    "run mannequin.toml --script test.toml --seconds 0 --size 48 --out out.png",
                );
                project.read("out.png")
            },
        );
    assert!(plain == restored && plain != armoured);
}

#[test]
fn every_mistake_in_dressing_is_found_with_its_line() {
    let project = Project::new();
    let script = "slots = ['weapon']
import.'geer.glb'.scale = 2
steps = [
  { at = 1, hide = ['Bdy'] },
  { at = 1, wear = { wepon = 'gear.glb#Armour' } },
  { at = 1, wear = { Body = 'gear.glb#Armor' } },
  { at = 1, wear = { Body = 'gaer.glb#Cape' } },
  { at = 1, wear = { Body = 'brute.glb#body' } },
  { at = 1, wear = { weapon = 'gear.glb#Sword' } },
  { at = 1, attach.weapon = { from = 'gear.glb#Sword', joint = 'RightHandSockt' } },
  { at = 1, attach.weapon = { from = 'gear.glb#Sword', joint = 'Head', scale = nan } },
]";
    project.write("test.toml", script);
    let ran = project.run("check mannequin.toml --script test.toml --json");
    let found: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let errors = found["errors"].as_array().unwrap();
    let expected = [
        (2, "`gear.glb`?"),
        (4, "`Body`?"),
        (5, "`weapon`? A new slot"),
        (6, "`Armour`?"),
        (7, "`gear.glb`?"),
        (8, "needs joint `spine_03`"),
        (9, "attach it"),
        (10, "`RightHandSocket`?"),
        (11, "finite"),
    ];
    assert_eq!(errors.len(), expected.len(), "{}", ran.out);
    for (error, (line, words)) in errors.iter().zip(expected) {
        assert!(error["line"] == line && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_garments_file_is_read_with_its_settings_and_its_repairs_are_reported() {
    let project = Project::new();
    let arm = include_bytes!("../../../sinew-assets/tests/fixtures/arm.gltf");
    project.write("arm.gltf", arm);
    let attach = "steps = [{ at = 0, attach.Body = { from = 'arm.gltf', joint = 'Head' } }]";
    project.write("test.toml", attach);
    // Its texture was left behind.
    let ran = project.ok("run mannequin.toml --script test.toml --seconds 0");
    assert!(ran.err.contains("sleeve.png"), "{}", ran.err);
    project.write("test.toml", format!("import.'arm.gltf'.meshes = false\n{attach}"));
    project.refuses("run mannequin.toml --script test.toml", 1, &["no meshes"]);
}

#[test]
fn a_garments_file_is_never_overwritten() {
    let project = dressed();
    let ran = project.run("run mannequin.toml --script outfits.toml --out gear.glb");
    assert_ne!(ran.status, Some(0));
    assert_eq!(project.read("gear.glb"), include_bytes!("../../../sinew/assets/gear.glb"));
}
