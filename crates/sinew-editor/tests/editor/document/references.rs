//! Renames and moves keep what a bound controller does, and deleting leaves nothing dangling.

use fastrand::Rng;
use sinew::animator::Location;
use sinew::{Character, MemoryResolver, Step};
use sinew_editor::Edit;
use sinew_editor::document::place;
use sinew_editor::document::{Document, Outcome, Outline};

use super::{SAMPLE, at, delete, rename};

fn bind(document: &Document) -> Character {
    let text = document.text();
    sinew::read(text.as_bytes(), "sample.toml", &MemoryResolver::new()).expect(text)
}

/// Each tick of a seeded run: the states as `place_of` gives them, their times, the events, and the
/// parameters' values.
fn trace(character: &Character, place_of: impl Fn(&Location) -> Location) -> Vec<String> {
    let names: Vec<&str> = character.parameters().map(|(name, _)| name).collect();
    let outline = Outline::new(character.desc(), 0);
    let (mut animator, mut step, mut random) = (character.spawn(), Step::new(), Rng::with_seed(1));
    let tick = |_| {
        match random.u8(..8) {
            0 => animator.set(character.float(names[random.usize(..2)]).unwrap(), random.f32()),
            1 => animator.set(character.bool(names[3]).unwrap(), random.u8(..4) > 0),
            2 if random.bool() => animator.trigger(character.trigger(names[4]).unwrap()),
            _ => Ok(()),
        }
        .unwrap();
        animator.advance(0.1, &mut step).unwrap();
        let layers = animator.layers().map(|layer| {
            let (state, clips) = (
                layer.current(),
                layer.clips().map(|clip| (clip.weight, clip.animation.duration())),
            );
            (
                place_of(outline.node(state.path()).unwrap()),
                state.normalized_time(),
                clips.collect::<Vec<_>>(),
            )
        });
        let values: Vec<_> = animator.parameters().map(|(_, value)| value).collect();
        format!("{:?} {values:?} {}", layers.collect::<Vec<_>>(), step.events().len())
    };
    (0..600).map(tick).collect()
}

#[track_caller]
fn assert_same_meaning(edit: &Edit) -> String {
    let mut document = Document::new(SAMPLE);
    let before = bind(&document);
    let outcome: Outcome =
        document.apply(edit).unwrap_or_else(|refusal| panic!("{edit:?}: {refusal}"));
    let expected = trace(&before, |at| outcome.follow(at).unwrap());
    let found = trace(&bind(&document), Location::clone);
    assert!(found == expected, "{edit:?}\n{}", document.text());
    document.text().to_owned()
}

#[test]
fn the_seeded_run_visits_every_state() {
    let ticks = trace(&bind(&Document::new(SAMPLE)), |at| Location::of(&place::path(at))).concat();
    for path in ["Idle", "Move", "Air/Rise", "Air/Idle", "Air/Fall", "Air/Down/Land"] {
        assert!(ticks.contains(&format!("\"{path}\"")), "{path}");
    }
}

#[test]
fn renaming_a_state_or_a_machine_keeps_the_meaning_even_where_it_hides_another() {
    let document = Document::new(SAMPLE);
    let outline = Outline::new(document.desc().unwrap(), 0);
    let mut count = 0;
    for (_, node) in outline.nodes() {
        for name in ["Idle", "Move", "Land", "Air", "新 one"] {
            let taken = outline.nodes().any(|(_, other)| {
                place::holder(other) == place::holder(node) && place::name(other) == name
            });
            let edit = Edit::Rename { at: node.clone(), name: name.into() };
            if !taken {
                assert_same_meaning(&edit);
                count += 1;
            } else if place::name(node) != name {
                assert!(document.clone().apply(&edit).unwrap_err().0.contains("in use"));
            }
        }
    }
    assert_eq!(count, 26);
}

#[test]
fn renaming_anything_else_keeps_the_meaning() {
    for name in ["x", "two words", "it's", "not", "速度", "a>b"] {
        for path in ["speed", "turn", "lean", "on ground", "jump"] {
            assert_same_meaning(&rename(&format!("parameters.{path}"), name));
        }
    }
    for path in [
        "clips.idle",
        "clips.walk",
        "clips.hop",
        "trees.gait",
        "trees.all",
        "layers.0",
        "clips.hop.windows.0",
    ] {
        assert_same_meaning(&rename(path, "new name"));
    }
    let text = assert_same_meaning(&rename("parameters.on ground", "grounded"));
    assert!(text.contains("when = \"jump or not grounded and speed > turn\""), "{text}");
}

#[test]
fn names_that_would_change_the_meaning_are_refused() {
    let mut document = Document::new(
        SAMPLE.replace("play = \"hop\"", "play = \"Jump\"").replace("lean = 0.25", "sway = 0.25"),
    );
    for (path, name) in [
        ("parameters.speed", "0.5"),
        ("parameters.speed", "true"),
        ("parameters.speed", "sway"),
        ("parameters.speed", "'\"`"),
        ("clips.idle", "gait"),
        ("clips.idle", "Jump"),
        ("layers.0", "Twin"),
        ("layers.0.states.Idle", "Exit"),
        ("layers.0.states.Idle", " "),
        ("layers.1.states.Idle", "Wait"),
    ] {
        assert!(document.apply(&rename(path, name)).is_err(), "{path} to {name}");
    }
}

#[test]
fn adding_and_moving_states_leaves_every_name_leading_where_it_did() {
    let air = "layers.0.machines.Air";
    assert_same_meaning(&Edit::add(at(air).at("states").at("Move"), toml::Table::new()));
    assert_same_meaning(&Edit::add(at("layers.0.states.Land"), toml::Table::new()));
    for (node, machine) in [
        ("layers.0.states.Idle", air),
        ("layers.0.states.Move", air),
        ("layers.0.machines.Air.states.Rise", "layers.0"),
    ] {
        assert_same_meaning(&Edit::Reparent { at: at(node), machine: at(machine) });
    }
}

#[test]
fn deleting_removes_what_leads_there() {
    for path in [
        "layers.0.states.Idle",
        "layers.0.machines.Air",
        "layers.0.machines.Air.machines.Down",
        "clips.idle",
        "trees.gait",
        "layers.1",
    ] {
        let mut document = Document::new(SAMPLE);
        document.apply(&delete(path)).unwrap();
        assert!(!place::exists(bind(&document).desc(), &at(path)), "{path}");
    }
    let mut document = Document::new(SAMPLE);
    let outcome = document.apply(&delete("layers.0.states.Move")).unwrap();
    let idle = &document.desc().unwrap().layers[0].states["Idle"];
    assert_eq!(idle.transitions.iter().map(|own| &own.to[..]).collect::<Vec<_>>(), ["Air"]);
    let second = at("layers.0.states.Idle.transitions.1");
    assert_eq!(outcome.follow(&second), Some(at("layers.0.states.Idle.transitions.0")));

    for (path, reason) in
        [("parameters.jump", "is used by"), ("layers.0", "is used by `layers[1].sync`")]
    {
        assert!(document.apply(&delete(path)).unwrap_err().0.contains(reason));
    }
    let both = Edit::Delete { all: vec![at("layers.0"), at("layers.1")] };
    assert!(document.apply(&both).unwrap_err().0.contains("needs a layer"));
}
