use sinew_assets::MemoryResolver;
use sinew_assets::controller::Loader;

use crate::support::controller::{HERO, errors, lines, load, slider, travel};

/// The hero in a folder of its own, and other clips beside the override.
fn files(base: &str) -> MemoryResolver {
    MemoryResolver::new()
        .with("base/hero.toml", base)
        .with("base/hero.glb", slider(&[("Walk", 2.0), ("Jump", 0.5)]))
        .with("limp.glb", slider(&[("Limp", 1.0)]))
}

const LIMPER: &str = "format = 1
base = 'base/hero.toml'
[clips.walk]
from = 'limp.glb#Limp'
loop = true
";

#[test]
fn an_override_replaces_clips_and_each_path_starts_from_its_own_file() {
    let limper = load(LIMPER, &files(HERO)).unwrap();
    assert_eq!(travel(&limper), 0.5);
    assert_eq!(limper.files, ["base/hero.toml", "base/hero.glb", "limp.glb"]);
}

#[test]
fn overrides_chain_and_the_nearest_wins() {
    let files = files(HERO).with("limper.toml", LIMPER);
    assert_eq!(travel(&load("format = 1\nbase = 'limper.toml'", &files).unwrap()), 0.5);
    let healed = "format = 1\nbase = 'limper.toml'\nclips.walk = { from = '#Walk', loop = true }";
    assert_eq!(travel(&load(healed, &files).unwrap()), 1.0);
}

#[test]
fn a_new_model_plays_its_own_clips_and_inherits_those_that_it_lacks() {
    let base = HERO.replace("hero.glb#Walk", "#Walk");
    let with = |clip| files(&base).with("other.glb", slider(&[(clip, 6.0)]));
    let text = "format = 1\nbase = 'base/hero.toml'\nmodel = 'other.glb'";
    assert_eq!(travel(&load(text, &with("Walk")).unwrap()), 3.0);
    assert_eq!(travel(&load(text, &with("Dance")).unwrap()), 1.0);

    let (glb, files) = (slider(&[("Walk", 8.0)]), files(&base));
    let model = sinew_assets::read_model(&glb, "given.glb", &files, &Default::default()).unwrap();
    let given = Loader::new().model(model).read(b"format = 1\nbase = 'base/hero.toml'", "", &files);
    assert_eq!(travel(&given.unwrap()), 4.0);
}

#[test]
fn a_clip_that_the_base_plays_by_its_own_name_can_be_overridden() {
    let text = "format = 1\nbase = 'base/hero.toml'\nclips.Jump.from = 'limp.glb'";
    assert_eq!(lines(&load(text, &files(HERO)).unwrap().warnings), [""; 0]);
}

#[test]
fn errors_point_into_the_file_that_wrote_them() {
    let text =
        format!("{LIMPER}[clips.wlak]\nfrom = 'limp.glb'\n[parameters]").replace("#Limp", "#Lump");
    let found = errors(text, &files(&HERO.replace("to = \"Move\"", "to = \"Mvoe\"")));
    let places: Vec<_> = found.iter().map(|line| line.split(": ").next().unwrap()).collect();
    let expected = ["top.toml:4:8", "top.toml:6:8", "top.toml:8:2", "base/hero.toml:24:23"];
    assert_eq!(places, expected.map(|place| format!("game/{place}")), "{found:#?}");
    assert!(found[1].ends_with("no clip in the base named `wlak`; did you mean `walk`?"));
}

#[test]
fn a_replacement_that_forgets_to_loop_is_warned_of() {
    let warnings = load(LIMPER.replace("loop = true", ""), &files(HERO)).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.message.contains("loops in the base")));
}

#[test]
fn cycles_and_endless_chains_are_refused() {
    let files = MemoryResolver::new().with("a/b.toml", "format = 1\nbase = '../top.toml'");
    let found = errors("format = 1\nbase = 'a/b.toml'", &files);
    assert!(found[0].starts_with(
        "game/a/b.toml:2:8: the bases form a cycle: top.toml -> a/b.toml -> top.toml"
    ));

    let deeper = b"format = 1\nbase = 'in/next.toml'";
    let report =
        Loader::new().read(deeper, "top.toml", &|_: &str| Ok(deeper.to_vec())).unwrap_err();
    assert_eq!(report[0].code, "limit");
}
