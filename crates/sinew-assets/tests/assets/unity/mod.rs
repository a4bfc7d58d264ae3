//! Unity's assets, on copies of the project in `fixtures/unity`.

mod characters;
mod clips;
mod controllers;
mod faults;
mod humanoids;
mod packages;
mod projects;

use std::fs;
use std::path::{Path, PathBuf};

use sinew_animator::desc::ControllerDesc;
use sinew_assets::Report;
use sinew_assets::controller::{Loaded, Loader};
use sinew_pose::{RawClip, Vec3};

use crate::support::scratch;

const ROBOT: &str = "Robot/Robot.controller";
const PREFAB: &str = "Robot/Robot.prefab";

/// The `Assets` folder of one test's own copy.
struct Project(PathBuf);

impl Project {
    fn new() -> Self {
        let test = std::thread::current().name().unwrap().replace("::", "-");
        let project = Self(scratch(&test).join("Assets"));
        files().iter().for_each(|(path, bytes)| project.write(path, bytes));
        project
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        fs::write(self.0.join(path), bytes).unwrap();
    }

    /// Adds an asset whose GUID is `guid` over and over, with `settings` in its `.meta`.
    fn add(&self, path: &str, guid: &str, bytes: impl AsRef<[u8]>, settings: &str) {
        self.write(path, bytes);
        self.write(&format!("{path}.meta"), format!("guid: {}\n{settings}", guid.repeat(16)));
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    /// Replaces the first occurrence of `from`, and says on which line that was.
    #[track_caller]
    fn edit(&self, path: &str, from: &str, to: &str) -> usize {
        let text = self.text(path);
        let at = text.find(from).unwrap_or_else(|| panic!("{path} lacks {from}"));
        self.write(path, text.replacen(from, to, 1));
        text[..at].matches('\n').count() + 1
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.0.join(format!("{path}.meta"))).unwrap();
        fs::remove_file(self.0.join(path)).ok();
    }

    fn try_load(&self, path: &str) -> Result<Loaded, Report> {
        Loader::new().load(self.0.join(path))
    }

    #[track_caller]
    fn load(&self, path: &str) -> Loaded {
        self.try_load(path).unwrap()
    }

    #[track_caller]
    fn desc(&self, path: &str) -> ControllerDesc {
        self.load(path).controller.desc().clone()
    }

    /// What its imported files load as.
    #[track_caller]
    fn imported(&self, path: &str) -> Loaded {
        let files = Loader::new().import(self.0.join(path)).unwrap().files;
        files.iter().for_each(|(name, bytes)| self.write(&format!("../out/{name}"), bytes));
        self.load(&format!("../out/{}", files[0].0))
    }
}

/// The fixture's files, by their paths within `Assets`.
fn files() -> Vec<(String, Vec<u8>)> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/unity/Assets");
    let list = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&assets).unwrap().to_str().unwrap().replace('\\', "/");
        (name, fs::read(&path).unwrap())
    };
    list(&assets).flat_map(|folder| list(&folder)).map(read).collect()
}

/// A file of objects, each a class, an id and its fields in brackets.
fn yaml(objects: &[(u32, i64, &str)]) -> String {
    let object = |(class, id, fields): &(u32, i64, &str)| {
        format!("--- !u!{class} &{id}\nType: {{{fields}}}\n")
    };
    "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n".to_owned()
        + &objects.iter().map(object).collect::<String>()
}

/// A reference to the asset that [`Project::add`] gave that `guid`.
fn link(guid: &str, id: i64) -> String {
    format!("{{fileID: {id}, guid: {}}}", guid.repeat(16))
}

/// A controller whose one state has these fields.
fn one_state(fields: &str) -> String {
    yaml(&[
        (
            91,
            9100000,
            "m_AnimatorLayers: [{m_Name: Base, m_StateMachine: {fileID: 1}, m_IKPass: 1}]",
        ),
        (1107, 1, "m_ChildStates: [{m_State: {fileID: 2}}]"),
        (1102, 2, &format!("m_Name: Only, {fields}")),
    ])
}

#[track_caller]
fn clip<'a>(loaded: &'a Loaded, name: &str) -> &'a RawClip {
    loaded.model.model.clip(name).unwrap()
}

/// Where a clip puts a joint, before compression and with its travel left in.
#[track_caller]
fn position(loaded: &Loaded, name: &str, joint: &str, time: f32) -> Vec3 {
    let rig = &loaded.model.model.rig;
    rig.model_matrices(clip(loaded, name).sample(rig, time))[rig.joint(joint).unwrap()]
        .translation()
}

/// Some problem must say all of `words`.
#[track_caller]
fn assert_says(report: &Report, words: &[&str]) {
    let says = |text: String| words.iter().all(|word| text.contains(word));
    assert!(report.iter().map(ToString::to_string).any(says), "none says {words:?}:\n{report}");
}
