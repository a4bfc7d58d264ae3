//! Opening, saving and following files, with no interface.

use std::fs;
use std::path::{Path, PathBuf};

use sinew::animator::Location;
use sinew_editor::document::place;
use sinew_editor::project::{Origin, SaveError, UnityOptions};
use sinew_editor::{Edit, Project};
use tempfile::TempDir;

use crate::support::{corpus, folder};

/// Needs no model, and so binds at once.
pub(crate) const TINY: &str =
    "# Café\nformat = 1\n\n[[layers]]\nname = \"Base\"\nstates.Idle.speed = 2.0\n";

fn opened(path: impl AsRef<Path>) -> Project {
    let mut project = Project::open(path);
    project.wait();
    project
}

fn on_disk(bytes: impl AsRef<[u8]>) -> (Project, PathBuf, TempDir) {
    let folder = folder();
    let path = folder.path().join("hero.toml");
    fs::write(&path, bytes).unwrap();
    (opened(&path), path, folder)
}

fn idle() -> Location {
    place::of_layer(0).at("states").at("Idle")
}

fn set_speed(project: &mut Project, speed: f32) {
    project.apply(&Edit::set(idle().at("speed"), speed)).unwrap();
    project.seal();
}

fn running_speed(project: &Project) -> Option<f32> {
    project.character()?.desc().layers[0].states["Idle"].speed
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_file_is_saved_the_way_that_it_came() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
    };
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [Saving; 9] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into(),
        &|text| text.replacen('\n', "\r\n", 1).into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("{text}\x1a\0\0").into(),
        &|text| text.chars().map(|letter| letter as u8).collect(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for (index, saved) in ways.into_iter().enumerate() {
        let (mut project, path, _folder) = on_disk(saved(TINY));
        assert_eq!(running_speed(&project), Some(2.0), "{index}: {:?}", project.problems());
        set_speed(&mut project, 3.0);
        project.apply(&Edit::set(idle().at("tag"), "é")).unwrap();
        project.save().unwrap();
        assert_eq!(
            fs::read(&path).unwrap(),
            saved(&TINY.replace("2.0\n", "3.0\nstates.Idle.tag = \"é\"\n")),
            "{index}"
        );
        (0..2).for_each(|_| project.undo());
        project.save().unwrap();
        assert_eq!(fs::read(&path).unwrap(), saved(TINY), "{index}");
    }
}

#[test]
fn a_name_that_latin_1_lacks_is_not_lost() {
    let (mut project, path, _folder) =
        on_disk(TINY.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    project.apply(&Edit::Rename { at: idle(), name: "待機".into() }).unwrap();
    project.save().unwrap();
    assert_eq!(read(&path), TINY.replace("Idle", "\"待機\""));
}

#[test]
fn edits_made_outside_are_followed_and_a_broken_file_keeps_the_last_good_one() {
    let (mut project, path, _folder) = on_disk(TINY);
    fs::write(&path, TINY.replace("2.0", "3.25")).unwrap();
    project.wait();
    assert_eq!((running_speed(&project), project.is_dirty()), (Some(3.25), false));

    fs::write(&path, TINY.replace("2.0", "[")).unwrap();
    project.wait();
    assert_eq!((project.problems()[0].code, project.problems()[0].line), ("syntax", Some(6)));
    assert_eq!(running_speed(&project), Some(3.25));
    assert!(place::exists(project.desc(), &idle()) && project.lock(&idle()).is_some());

    (0..2).for_each(|_| project.undo());
    project.wait();
    assert_eq!((project.document().text(), running_speed(&project)), (TINY, Some(2.0)));
    assert!(project.is_dirty() && project.problems().is_empty());
}

#[test]
fn the_watcher_wakes_the_window() {
    let (mut project, path, _folder) = on_disk(TINY);
    let (sender, woken) = std::sync::mpsc::channel();
    project.watch(move || _ = sender.send(()));
    fs::write(&path, TINY.replace("2.0", "4.25")).unwrap();
    woken.recv().unwrap();
    project.poll();
    assert!(project.is_busy());
}

#[test]
fn a_file_that_changed_on_disk_is_never_overwritten_unasked() {
    let (mut project, path, _folder) = on_disk(TINY);
    set_speed(&mut project, 3.0);
    // With the same size and time, only the content can tell.
    let (theirs, time) = (TINY.replace("2.0", "5.0"), path.metadata().unwrap().modified().unwrap());
    fs::write(&path, &theirs).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    assert!(matches!(project.save(), Err(SaveError::Conflict)));
    assert_eq!((read(&path), project.has_conflict()), (theirs, true));

    let later = TINY.replace("2.0", "6.25");
    fs::write(&path, &later).unwrap();
    assert!(matches!(project.overwrite(), Err(SaveError::Conflict)));
    project.take_theirs();
    assert_eq!((project.document().text(), project.is_dirty()), (&later[..], false));

    project.undo();
    fs::write(&path, TINY.replace("2.0", "7.125")).unwrap();
    project.wait();
    assert_eq!((running_speed(&project), project.has_conflict()), (Some(3.0), true));
    project.overwrite().unwrap();
    assert_eq!(read(&path), TINY.replace("2.0", "3.0"));
}

#[test]
fn a_deleted_file_is_unsaved_work_and_a_read_only_one_is_not_replaced() {
    let (mut project, path, _folder) = on_disk(TINY);
    fs::remove_file(&path).unwrap();
    project.wait();
    assert!(project.is_dirty());
    project.save().unwrap();

    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    set_speed(&mut project, 3.0);
    assert!(project.save().unwrap_err().to_string().contains("read-only"));
    assert_eq!((read(&path), project.is_dirty()), (TINY.into(), true));
}

#[test]
fn a_file_that_goes_and_comes_back_conflicts_only_if_both_versions_have_changed() {
    let (mut project, path, _folder) = on_disk(TINY);
    let theirs = TINY.replace("2.0", "5.25");
    let replace = |project: &mut Project, text: &str| {
        fs::remove_file(&path).unwrap();
        project.wait();
        assert!(project.is_missing());
        fs::write(&path, text).unwrap();
        project.wait();
        (running_speed(project), project.is_dirty(), project.has_conflict())
    };
    assert_eq!(replace(&mut project, &theirs), (Some(5.25), false, false));
    set_speed(&mut project, 3.0);
    assert_eq!(replace(&mut project, &theirs), (Some(3.0), true, false));
    assert_eq!(replace(&mut project, TINY), (Some(3.0), true, true));
}

#[test]
fn edits_reuse_the_model_until_it_changes_and_moving_a_node_keeps_the_character() {
    let (mut project, path, _folder) =
        on_disk(TINY.replace("format = 1", "format = 1\nmodel = \"mannequin.glb\""));
    let (first, generation) = (project.character().unwrap().model().clone(), project.generation());
    project.apply(&Edit::set(idle().at("position"), [10.0, 20.0])).unwrap();
    project.wait();
    assert_eq!(project.generation(), generation);
    set_speed(&mut project, 3.0);
    project.wait();
    assert_ne!(project.generation(), generation);
    assert!(std::ptr::eq(first.imported(), project.character().unwrap().model().imported()));

    fs::copy(path.with_file_name("brute.glb"), path.with_file_name("mannequin.glb")).unwrap();
    project.wait();
    assert!(!first.clips.is_empty() && project.character().unwrap().model().clips.is_empty());
}

#[test]
fn clips_are_bound_again_only_when_an_edit_needs_it() {
    let text = TINY.replace(
        "format = 1",
        "format = 1\nmodel = \"mannequin.glb\"\nclips.wave.from = \"#Wave\"",
    );
    let (mut project, path, _folder) = on_disk(text + "states.Idle.play = \"wave\"\n");
    let pose = |character: &sinew::Character| {
        let (mut animator, mut pose) = (character.spawn(), sinew::Pose::new(character.rig()));
        animator.advance(0.3, &mut sinew::Step::new()).unwrap();
        animator.evaluate(&mut pose);
        (pose.model_matrices(), character.warnings().clone())
    };
    for (edit, is_kept) in [
        (Edit::set(idle().at("speed"), 1.5), true),
        (Edit::set(Location::of("parameters").at("unused"), 1), true),
        (Edit::set(idle().at("mirror"), true), false),
        (Edit::set(Location::of("clips").at("wave").at("range"), [0.2, 0.8]), false),
        (Edit::set(place::of_layer(0).at("blend"), "additive"), false),
        (Edit::set(idle().at("play"), "Walk"), false),
        (Edit::set(Location::of("import").at("mannequin.glb").at("scale"), 2.0), false),
    ] {
        let old = project.character().unwrap().clip("wave").unwrap();
        project.apply(&edit).unwrap();
        project.save().unwrap();
        project.wait();
        let character = project.character().unwrap();
        assert_eq!(
            std::ptr::eq(old.clip(), character.clip("wave").unwrap().clip()),
            is_kept,
            "{edit:?}"
        );
        assert!(pose(character) == pose(&sinew::load(&path).unwrap()), "{edit:?}");
    }
}

#[test]
fn a_large_file_is_read_and_bound_while_frames_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.toml");
    let states: String = (0..3000).map(|number| format!("states.S{number} = {{}}\n")).collect();
    fs::write(&path, format!("allow = [\"unreachable-state\"]\n{TINY}{states}")).unwrap();
    let mut project = Project::open(&path);
    assert!(project.is_busy() && project.desc().layers.is_empty());
    let mut was_shown_unbound = false;
    while project.is_busy() {
        project.poll();
        was_shown_unbound |= !project.desc().layers.is_empty() && project.character().is_none();
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(was_shown_unbound && project.character().is_some());
}

#[test]
fn saving_elsewhere_keeps_paths_true_and_spares_models() {
    let text = "format = 1\nmodel = \"brute.glb\"\nimport.\"brute.glb\".scale = 2\nclips.idle.from = \"mannequin.glb#Idle\"\nlayers = [{ name = \"Base\", states.Idle.play = \"idle\" }]\n";
    let (mut project, path, folder) = on_disk(text);
    assert!(
        project
            .save_as(&path.with_file_name("gear.glb"))
            .unwrap_err()
            .to_string()
            .contains("is a model")
    );
    let moved = folder.path().join("deeper/hero.toml");
    assert!(project.save_as(&moved).unwrap_err().to_string().contains("folder does not exist"));
    fs::create_dir(folder.path().join("deeper")).unwrap();
    project.save_as(&moved).unwrap();
    assert_eq!(
        read(&moved),
        text.replace("\"brute", "\"../brute").replace("\"mannequin", "\"../mannequin")
    );
    project.wait();
    assert_eq!(
        (project.problems(), project.path(), read(&path)),
        (&[][..], Some(&*moved), text.into())
    );
}

#[test]
fn the_built_in_character_is_saved_with_its_model() {
    let (mut project, folder) = (Project::builtin(), tempfile::tempdir().unwrap());
    assert!(matches!(project.save(), Err(SaveError::NeedsPath)));
    project.save_as(&folder.path().join("mine.toml")).unwrap();
    assert_eq!(sinew::load(folder.path().join("mine.toml")).unwrap().desc(), &**project.desc());
}

#[test]
fn a_model_gets_a_starter_that_replaces_no_file() {
    let folder = folder();
    let mut project = Project::open_with(
        folder.path().join("brute.glb"),
        vec![folder.path().join("mannequin.glb")],
        UnityOptions::default(),
    );
    project.wait();
    assert_eq!((project.origin(), project.is_dirty()), (Origin::New, false));
    assert_eq!(
        project.character().unwrap().desc().clips["walk"].from.as_deref(),
        Some("mannequin.glb#Walk")
    );

    fs::write(folder.path().join("brute.toml"), TINY).unwrap();
    assert!(matches!(project.save(), Err(SaveError::Conflict)));
    assert_eq!(opened(folder.path().join("mannequin.glb")).name(), "mannequin2.toml");
}

#[test]
fn an_override_shows_its_base_and_edits_only_its_own() {
    let (mut project, _, _folder) = on_disk("format = 1\nbase = \"mannequin.toml\"\n");
    let walk = Location::of("clips").at("walk");
    assert!(
        project.desc().layers.len() == 2
            && project.apply(&Edit::set(idle().at("speed"), 2.0)).is_err()
    );
    assert!(project.apply(&Edit::set(walk.at("mirror"), true)).is_err());
    let clip = project.desc().clips["walk"].clone();
    project.apply(&Edit::set(walk.clone(), clip)).unwrap();
    project.apply(&Edit::set(walk.at("mirror"), true)).unwrap();
    assert!(project.desc().clips["walk"].mirror && project.desc().layers.len() == 2);
    assert!(!project.document().text().contains("layers"));
}

#[test]
fn what_is_no_controller_says_so() {
    let folder = folder();
    let glb = fs::read(folder.path().join("gear.glb")).unwrap();
    fs::write(folder.path().join("cut.glb"), &glb[..glb.len() / 2]).unwrap();
    fs::write(folder.path().join("notes.txt"), "some words").unwrap();
    for (name, words) in [
        ("demo.toml", "a script"),
        ("cut.glb", "cut"),
        ("notes.txt", "not a controller"),
        ("none.toml", "no such"),
        ("", "not a file"),
    ] {
        let project = opened(folder.path().join(name));
        assert_eq!(project.origin(), Origin::Unopened, "{name}");
        assert!(project.problems()[0].message.contains(words), "{:?}", project.problems());
    }
}

#[test]
fn a_cooked_file_runs_and_is_read_only() {
    let (character, folder) = (sinew::builtin::character(), folder());
    let path = folder.path().join("hero.sinew");
    let bytes =
        sinew::assets::cooked::write(&character, character.model().imported(), Default::default())
            .unwrap()
            .bytes;
    fs::write(&path, &bytes).unwrap();
    let mut project = opened(&path);
    assert_eq!((project.origin(), project.desc().layers.len()), (Origin::Cooked, 2));
    assert!(
        project.apply(&Edit::set(Location::of("model"), "x")).is_err() && project.save().is_err()
    );
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_state_of_boss_room_can_be_renamed_once_it_is_imported() {
    let asset = corpus(
        "unity/loose/boss-room/Assets/Models/Animation Controllers/CharacterSetController.controller",
    );
    let folder = tempfile::tempdir().unwrap();
    let mut project = Project::import(&asset, folder.path(), UnityOptions::default());
    project.wait();
    let (text, before) =
        (project.document().text().to_owned(), project.character().unwrap().clone());
    assert_eq!(before.desc(), &**opened(&asset).desc());
    for layer in 0..before.desc().layers.len() {
        for (_, at) in sinew_editor::document::Outline::new(before.desc(), layer)
            .nodes()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            project
                .apply(&Edit::Rename { at: at.clone(), name: format!("{}!", place::name(at)) })
                .unwrap();
        }
    }
    project.wait();
    let leads = |character: &sinew::Character| -> Vec<_> {
        character.destinations().map(|(_, to)| to.map(|path| path.replace('!', ""))).collect()
    };
    assert_ne!(project.character().unwrap().desc(), before.desc());
    assert_eq!(leads(project.character().unwrap()), leads(&before));
    project.undo();
    assert_eq!(project.document().text(), text);
}
