//! Controllers on real files.

use sinew::animator::Binder;
use sinew::{LoadedModel, Vec3};

use crate::stage::{MANNEQUIN, Walker, authored, bind_with, near, playing};

const PACK: &str = "gltf/mixamo/character-animations-pack.glb";

/// Each clip with its seconds and its travel along X and Z, as the corpus lists them.
const DIRECTIONS: [(&str, f32, [f32; 2]); 10] = [
    ("Walking", 1.07, [0.0, 1.47]),
    ("Walking Backwards", 1.23, [0.0, -1.16]),
    ("Running Forward", 0.67, [0.0, 3.20]),
    ("Running Backward", 0.67, [0.0, -1.71]),
    ("Left Strafe Walking", 1.07, [1.43, 0.0]),
    ("Right Strafe Walking", 1.07, [-1.43, 0.0]),
    ("Left Strafe Run", 0.70, [2.58, 0.0]),
    ("Right Strafe Run", 0.70, [-2.58, 0.0]),
    ("Jog Forward Left Diagonal", 0.87, [1.38, 1.36]),
    ("Jog Forward Right Diagonal", 0.83, [-1.40, 1.40]),
];
const BACK_DIAGONALS: [&str; 2] = ["Jog Backward Left Diagonal", "Jog Backward Right Diagonal"];

fn load(path: &str) -> LoadedModel {
    let corpus = std::env::var("SINEW_CORPUS").expect("SINEW_CORPUS names the corpus");
    sinew::load_model(format!("{corpus}/{path}")).unwrap()
}

/// All the pack's directions in one tree, each placed at its own velocity.
fn strafing(model: &LoadedModel, pack: &LoadedModel) -> sinew::Controller {
    let names = || DIRECTIONS.iter().map(|(name, ..)| name).chain(&BACK_DIAGONALS);
    let clips: String = names()
        .map(|name| format!("clips.'{name}' = {{ from = 'pack#{name}', loop = true }}\n"))
        .collect();
    let children: String = names().map(|name| format!("{{ play = '{name}' }}, ")).collect();
    let text = format!(
        "root_motion = 'mixamorig:Root'\nparameters = {{ x = 0.0, z = 0.0 }}\n{clips}
trees.t = {{ blend = 'freeform_directional', by = ['x', 'z'], positions = 'velocity_xz', children = [{children}] }}
[[layers]]\nname = 'Base'\nstates.S.play = 't'"
    );
    bind_with(Binder::new(model).source("pack", pack), &text).unwrap()
}

/// One loop of `name`, with the tree's parameters at that clip's velocity.
fn one_loop(controller: &sinew::Controller, name: &str) -> (Vec3, f32) {
    let clip = controller.clip(name).unwrap();
    let velocity = clip.root_motion().translation / clip.duration();
    let mut walker = Walker::of(controller);
    walker.set("x", velocity.x).set("z", velocity.z).ticks(50, clip.duration() / 50.0);
    (walker.place.translation, clip.duration())
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn eight_directions_in_a_tree_travel_as_their_clips_do() {
    let (pack, soldier) = (load(PACK), load("gltf/mixamo/Soldier.glb"));
    let [own, borrowed] = [&pack, &soldier].map(|model| strafing(model, &pack));
    // The soldier faces -Z, and has no root joint.
    let scale = -soldier.avatar().unwrap().leg_length() / pack.avatar().unwrap().leg_length();
    for (name, seconds, [x, z]) in DIRECTIONS {
        let (travel, duration) = one_loop(&own, name);
        assert!((duration - seconds).abs() < 0.006, "{name} lasts {duration} s");
        near(travel, [x, 0.0, z], 0.01);
        near(one_loop(&borrowed, name).0, travel * scale, 0.01);
    }
    for name in BACK_DIAGONALS {
        let (clip, root) = (pack.clip(name).unwrap(), pack.rig.joint("mixamorig:Root").unwrap());
        let [start, end] =
            [0.0, clip.duration].map(|time| authored(&pack, clip, time)[root].translation());
        near(one_loop(&own, name).0, end - start, 0.01);
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn a_hundred_blended_loops_go_as_far_at_any_rate() {
    let pack = load(PACK);
    let controller = strafing(&pack, &pack);
    let [slow, usual, fast] = [10, 60, 240].map(|rate| {
        let mut walker = Walker::of(&controller);
        walker.set("x", 0.7).set("z", 1.6).ticks(100 * rate, 1.0 / rate as f32).place.translation
    });
    println!("{slow:?}\n{usual:?}\n{fast:?}");
    assert!(usual.length() > 100.0);
    near(slow, usual, 1e-3 * usual.length());
    near(fast, usual, 1e-3 * usual.length());
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn real_rigs_are_where_they_would_be_without_root_motion() {
    for path in [
        "gltf/mixamo/Soldier.glb",
        "gltf/kaykit/Knight.glb",
        "gltf/modular/Farmer.glb",
        "vrm/Godette_vrm_v4.vrm",
    ] {
        let model = load(path);
        let (avatar, clip) =
            (model.avatar().unwrap(), "from = 'm#RunLeft', root.xz.reference = 'original'");
        let bind = |top| {
            bind_with(Binder::new(&model).source("m", &MANNEQUIN), &playing(top, clip)).unwrap()
        };
        for top in ["root_motion = 'Root'", "root_motion = '@body'"] {
            let [mut moved, mut plain] = [top, ""].map(|top| Walker::of(&bind(top)));
            for _ in 0..23 {
                let [moved, plain] =
                    [&mut moved, &mut plain].map(|walker| walker.ticks(1, 0.031).joints());
                avatar.bones().for_each(|(_, joint)| near(moved[joint], plain[joint], 1e-3));
            }
            assert!(moved.place.translation.length() > avatar.leg_length(), "{path}, {top}");
        }
    }
}
