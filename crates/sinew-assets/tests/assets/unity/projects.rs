//! Where assets are looked for, and which are read.

use std::cell::RefCell;
use std::fs;

use sinew_assets::controller::{Loaded, Loader};
use sinew_assets::{Error, MemoryResolver, Resolver};

use super::{Project, ROBOT, files};

fn clips(loaded: Result<Loaded, sinew_assets::Report>) -> usize {
    loaded.unwrap().controller.desc().clips.len()
}

#[test]
fn the_project_is_the_assets_folder_a_package_or_what_is_given() {
    let project = Project::new();
    let (top, load) = (project.0.parent().unwrap(), |path| clips(Loader::new().load(path)));
    fs::create_dir_all(top.join("Packages/com.clips")).unwrap();
    fs::rename(project.0.join("Clips"), top.join("Packages/com.clips/Clips")).unwrap();
    assert_eq!(load(project.0.join(ROBOT)), 5);

    fs::rename(top.join("Packages/com.clips/Clips"), project.0.join("Clips")).unwrap();
    let loose = top.join("loose");
    fs::rename(&project.0, &loose).unwrap();
    assert_eq!(load(loose.join(ROBOT)), 0);
    assert_eq!(clips(Loader::new().project(&loose).load(loose.join(ROBOT))), 5);
    assert_eq!(clips(Loader::new().project(loose.join("Clips")).load(loose.join(ROBOT))), 5);
    fs::write(loose.join("package.json.meta"), "").unwrap();
    assert_eq!(load(loose.join(ROBOT)), 5);
}

#[test]
fn a_folder_called_assets_within_the_project_is_not_its_top() {
    let project = Project::new();
    project.write("Vendor/Assets.meta", "guid: 1");
    fs::create_dir(project.0.join("Vendor/Assets")).unwrap();
    fs::rename(project.0.join("Robot"), project.0.join("Vendor/Assets/Robot")).unwrap();
    assert_eq!(clips(project.try_load(&format!("Vendor/Assets/{ROBOT}"))), 5);
}

/// Notes what is read.
struct Watched(MemoryResolver, RefCell<Vec<String>>);

impl Resolver for Watched {
    fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.1.borrow_mut().push(path.to_owned());
        self.0.read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.list(folder)
    }

    fn folders(&self, folder: &str) -> Vec<String> {
        self.0.folders(folder)
    }
}

#[test]
fn a_resolver_is_asked_only_for_metas_and_for_what_is_used() {
    let from_robot =
        |path: &str| path.strip_prefix("Robot/").map_or(format!("../{path}"), str::to_owned);
    let all = files()
        .into_iter()
        .fold(MemoryResolver::new(), |all, (path, bytes)| all.with(&from_robot(&path), bytes));
    let (bytes, watched) =
        (all.read("Fast.overrideController").unwrap(), Watched(all, RefCell::default()));
    let fast =
        Loader::new().read(&bytes, "game/Assets/Robot/Fast.overrideController", &watched).unwrap();
    let mut read = watched.1.take();
    read.retain(|path| !path.ends_with(".meta"));
    read.sort();
    read.dedup();
    let clips = ["Blink", "Idle", "Run", "Wave"].map(|name| format!("../Clips/{name}.anim"));
    assert_eq!(
        read,
        [
            &clips[..],
            &["../Sprites/Eyes.png", "Arm.mask", "Robot.controller", "Robot.prefab"]
                .map(String::from)
        ]
        .concat()
    );
    assert!(read.iter().all(|path| fast.files.contains(path)), "{:?}", fast.files);
}
