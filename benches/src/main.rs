//! Times Sinew's per-frame work, and prints ratios from within the one run.
//!
//! With no arguments it runs every group; a word runs the groups whose titles contain it.
//! `clips FILE...` reports on compressing those files' clips instead, `retarget FILE...` on
//! retargeting them, `cooked FILE...` on cooking and loading them,
//! `import` on how importing grows with a file's size, and `unity` on reading Unity's assets.
//! `instructions` counts instead of timing, and `soak` checks very long runs.

#[cfg(feature = "bevy")]
mod bevy;
#[cfg(feature = "bevy")]
mod bevy_plugin;
mod blending;
mod compression;
mod controller;
mod cooking;
mod crowds;
mod ik;
mod importing;
mod instructions;
mod kernels;
mod player;
mod retargeting;
mod scene;
mod soak;
mod timing;
mod unity;

use std::process::ExitCode;

use scene::Scene;
use timing::Group;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

type AddContenders = for<'a> fn(&'a Scene, &mut Group<'a>);

/// Each is built only while it runs, so that the others do not crowd the caches.
const GROUPS: &[(&str, AddContenders)] = &[
    ("Sampling one clip", kernels::sampling),
    ("Local to model", kernels::local_to_model),
    ("Skinning, per vertex", kernels::skinning),
    ("Locomotion", blending::locomotion),
    ("Layered", blending::layered),
    ("Locomotion with a controller", controller::locomotion),
    ("Layered with a controller", controller::layered),
    #[cfg(feature = "bevy")]
    ("Inside Bevy", bevy_plugin::locomotion),
    ("Advance alone", controller::advance),
    ("Player, locomotion", player::locomotion),
    ("Player, layered", player::layered),
    ("Retargeted", retargeting::per_frame),
    ("IK solvers", ik::solvers),
    ("IK on a character", ik::characters),
    ("Threads, 1,000 characters", crowds::threads),
    ("Threads, 10,000 characters", crowds::threads_at_scale),
    ("Scaling", crowds::scaling),
    ("Level of detail", crowds::detail),
    ("Least flattering", blending::least_flattering),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((command, files)) if command == "clips" => compression::report(files),
        Some((command, files)) if command == "retarget" && !files.is_empty() => {
            retargeting::report(files)
        }
        Some((command, files)) if command == "cooked" => cooking::report(files),
        Some((command, [])) if command == "unity" => unity::report(),
        Some((command, files)) if command == "import" => importing::report(files),
        Some((command, flags)) if command == "instructions" => instructions::check(flags),
        Some((command, [])) if command == "soak" => soak::run(),
        Some((command, [])) if command == "once" => run_once(),
        _ => run_groups(&arguments.join(" ").to_lowercase()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run_groups(wanted: &str) -> Result<()> {
    let chosen = || GROUPS.iter().filter(|(title, _)| title.to_lowercase().contains(wanted));
    if chosen().next().is_none() {
        let titles = GROUPS.iter().map(|(title, _)| title);
        return Err(sinew_pose::UnknownName::new("group", wanted, titles).into());
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; add --profile ship");
    }
    let scene = Scene::load()?;
    println!("{} characters of {} joints", scene.walkers.len(), scene.joints());
    for (title, add_contenders) in chosen() {
        let mut group = Group::default();
        add_contenders(&scene, &mut group);
        group.report(title);
    }
    Ok(())
}

/// What `instructions` runs under valgrind: the groups that are small and use one thread.
fn run_once() -> Result<()> {
    let scene = Scene::load()?;
    let too_large = ["Inside Bevy", "Threads", "Scaling", "Level of detail"];
    let is_small = |title: &str| !too_large.iter().any(|start| title.starts_with(start));
    for (title, add_contenders) in GROUPS.iter().filter(|(title, _)| is_small(title)) {
        let mut group = Group::default();
        add_contenders(&scene, &mut group);
        group.list_frames(title);
    }
    Ok(())
}

/// Contenders that are compared check, as they are added, that they give the same poses.
#[test]
fn every_group_can_be_set_up() {
    let scene = Scene::load().unwrap();
    for (title, add_contenders) in GROUPS {
        let mut group = Group::default();
        add_contenders(&scene, &mut group);
        assert!(group.warm_up() > 0, "`{title}` has no contenders");
    }
}
