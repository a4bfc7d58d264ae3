//! The inspector, and the lists of layers, clips and problems.

use std::collections::BTreeSet;

use eframe::egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable};
use sinew::animator::Location;
use sinew_editor::document::place;
use sinew_editor::{Edit, Tab};

use crate::document::{at, changed_lines};
use crate::hands::{click, drag, hold, rect, set_field};
use crate::support::{Window, open, settle, text};

/// Gives enough for every section to be open, and every field to show. It does not bind.
const FULL: &str = r##"format = 1
curves.lean = 0.5
import."a.png".grid = { columns = 2, rows = 2, clips = [{ name = "a", frames = [0, 1] }] }
parameters = { x = { type = "float", damp = 0.1 }, y = 0.0, on = true, go = { type = "trigger", expires = 1.0 } }

[clips.a]
from = "#A"
duration = 1.0
frames = [0, 9]
range = [0, 1]
rig = "generic"
max_error = 0.01
root.speed = 1.0
events = [{ name = "e", at = 0.1, int = 1 }]
windows = [{ name = "w", from = 0.1, to = 0.2 }]
markers = [{ name = "m", at = 0.1 }]
curves.c.keys = [{ at = 0, value = 0, slopes = [0, 0] }]
sprites.Body = [{ at = 0, show = "#0" }]

[trees]
line = { blend = "1d", by = "x", positions = "even", children = [{ play = "a" }] }
direct = { blend = "direct", children = [{ by = "x" }] }

[[layers]]
name = "Base"
weight = 0.5
any_state = [{ to = "A", when = "go", fade_normalized = 0.1 }]
entry = [{ to = "A" }]
behaviours = [{ name = "B", fields.f = 1 }]
states.A = { cycle_offset = 0.1, behaviours = [{ name = "B" }], transitions = [{ to = "A", when = "x > 1", exit_time = 0.5 }] }
machines.M = { states.C = {}, entry = [{ to = "C" }], exit = [{ to = "A" }], behaviours = [{ name = "B" }] }

[[layers]]
name = "Twin"
sync = "Base"
"##;

/// The places to select, and the types of the schema whose keys they must reach.
const PAGES: [(&[&str], &[&str]); 8] = [
    (&[""], &["", "ImportSettings", "Grid", "GridClip"]),
    (&["parameters.x", "parameters.go"], &["ParameterTable"]),
    (&["trees.line", "trees.direct"], &["TreeDesc", "ChildDesc"]),
    (&["layers.0", "layers.1"], &["LayerDesc", "BehaviourDesc"]),
    (&["layers.0.machines.M", "layers.0.entry.0"], &["MachineDesc", "BranchDesc"]),
    (&["layers.0.states.A"], &["StateDesc"]),
    (&["layers.0.states.A.transitions.0", "layers.0.any_state.0"], &["TransitionDesc"]),
    (
        &["clips.a"],
        &[
            "ClipDesc",
            "EventDesc",
            "WindowDesc",
            "MarkerDesc",
            "CurveDesc",
            "KeyDesc",
            "SpriteKeyDesc",
            "RootDesc",
            "RootPartDesc",
            "ReferenceDesc",
        ],
    ),
];

/// Keys that the graph, the lists and the avatar view edit.
const ELSEWHERE: [&str; 10] = [
    "format",
    "parameters",
    "clips",
    "trees",
    "layers",
    "states",
    "machines",
    "position",
    "mask",
    "avatars",
];

fn select(window: &mut Window, at: &Location) {
    window.state_mut().workspace.selection.select(at.clone());
    window.run_steps(2);
}

/// The inspector's fields, and its buttons that change lists.
fn fields(window: &Window) -> Vec<Node<'_>> {
    let is_title = |node: &Node| {
        let kinds = [
            "CONTROLLER",
            "PARAMETER",
            "TREE",
            "LAYER",
            "MACHINE",
            "BRANCH",
            "STATE",
            "TRANSITION",
            "CLIP",
        ];
        node.value().is_some_and(|text| kinds.contains(&&text[..]))
    };
    let corner = window.query_all_by_role(Role::Label).find(is_title).unwrap().rect().left_bottom();
    let is_field = |node: &Node| {
        let own = node.accesskit_node();
        let is_adding = own.label().is_some_and(|label| label.starts_with("Add "));
        let roles = [Role::TextInput, Role::SpinButton, Role::CheckBox, Role::ComboBox];
        (roles.contains(&own.role()) || own.role() == Role::Button && is_adding)
            && node.rect().left() >= corner.x
            && node.rect().top() > corner.y
    };
    window.root().children_recursive().filter(is_field).collect()
}

/// Uses a field in the simplest way that changes it.
fn poke(window: &mut Window, index: usize) {
    let field = fields(window).swap_remove(index);
    let (role, value) = (field.accesskit_node().role(), field.value());
    match role {
        Role::SpinButton | Role::TextInput => {
            field.focus();
            window.step();
            // In one frame, where the harness would give each press and release its own.
            let key = |key, modifiers| Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers,
            };
            let typed = if role == Role::SpinButton { "0.75" } else { "typed" };
            window.input_mut().events.extend([
                key(Key::A, Modifiers::COMMAND),
                Event::Text(typed.into()),
                key(Key::Enter, Modifiers::NONE),
            ]);
        }
        Role::ComboBox => {
            field.click_accesskit();
            window.run_steps(3);
            let mut options = window.get_by_role(Role::ListBox).query_all_by_role(Role::Button);
            let other = options.rfind(|node| node.accesskit_node().label() != value);
            match other {
                Some(other) => other.click_accesskit(),
                None => window.key_press(Key::Escape),
            }
        }
        _ => field.click_accesskit(),
    }
    window.run_steps(2);
}

/// The names on the way to each value that `edit` gives or removes, and within what it gives.
fn touched(edit: &Edit, keys: &mut BTreeSet<String>) {
    match edit {
        Edit::All(edits) => edits.iter().for_each(|edit| touched(edit, keys)),
        Edit::Set { at, .. } | Edit::Insert { at, .. } | Edit::Remove { at } => {
            let own = &at.0[place::owner(&place::parent(at)).1.0.len()..];
            keys.extend(own.iter().map(|key| Location(vec![key.clone()]).to_string()));
            if let Edit::Set { value: toml::Value::Table(table), .. } = edit {
                table.iter().for_each(|(key, value)| touched(&Edit::set(at.at(key), value), keys));
            }
        }
        _ => {}
    }
}

#[test]
fn every_key_of_the_format_has_a_field_and_each_change_is_one_step() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../../docs/schema/controller.schema.json"))
            .unwrap();
    let (mut window, _folder) = open(FULL);
    window.set_size(vec2(1440.0, 2800.0));
    window.state_mut().workspace.selection.tab = Tab::Avatar;
    let old = window.state().workspace.project.desc().clone();
    for (places, types) in PAGES {
        let mut keys = BTreeSet::new();
        for place in places.iter().map(|path| at(path)) {
            select(&mut window, &place);
            for index in 0..fields(&window).len() {
                poke(&mut window, index);
                let workspace = &mut window.state_mut().workspace;
                let new = workspace.project.document().desc().unwrap();
                touched(&Edit::change(&Location::default(), &*old, &**new), &mut keys);
                assert_eq!(workspace.notice(), None, "field {index} of {place}");
                workspace.project.undo();
                assert_eq!(text(&window), FULL, "field {index} of {place}");
                select(&mut window, &place);
            }
        }
        for name in types {
            let own = if name.is_empty() { &schema } else { &schema["definitions"][name] };
            let all = own["properties"].as_object().unwrap().keys();
            let lacking: Vec<_> =
                all.filter(|key| !keys.contains(*key) && !ELSEWHERE.contains(&&key[..])).collect();
            assert!(lacking.is_empty(), "{name} lacks {lacking:?}");
        }
    }
}

#[test]
fn looking_at_odd_numbers_and_passing_through_their_fields_changes_nothing() {
    for number in ["0.33333334", "nan", "-inf", "-2e9"] {
        let odd = FULL.replace("0.5", number).replace("0.1", number);
        let (mut window, _folder) = open(&odd);
        for place in ["parameters.x", "layers.0.states.A.transitions.0", "layers.0.any_state.0"] {
            select(&mut window, &at(place));
            for index in 0..fields(&window).len() {
                let field = fields(&window).swap_remove(index);
                if field.accesskit_node().role() == Role::SpinButton {
                    field.focus();
                    window.step();
                    window.key_press(Key::Enter);
                    window.run_steps(2);
                }
            }
            assert_eq!(changed_lines(&odd, &text(&window)), [""; 0], "{number} in {place}");
        }
    }
}

const HERO: &str = r#"format = 1
parameters = { speed = 0.0, jump = "trigger" }
clips = { long.duration = 2.0, short.duration = 1.0 }

[[layers]]
name = "Base"

[layers.states.A]
play = "long"
foot_ik = false   # said on purpose
transitions = [
  { to = "B", exit_time = 0.5, fade = 0.4 },  # first
  { to = "B", when = "jump" },
]

[layers.states.B]
play = "short"
transitions = [{ to = "A", exit_time = 1 }]
"#;

fn changes(window: &Window) -> Vec<String> {
    changed_lines(HERO, &text(window))
}

fn undo(window: &mut Window) {
    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    settle(window);
}

#[test]
fn the_timing_bars_drag_the_exit_time_the_fade_and_the_offset() {
    let (mut window, _folder) = open(HERO);
    select(&mut window, &at("layers.0.states.A.transitions.0"));
    let [exit, fade] =
        ["Exit time handle", "Fade handle"].map(|label| rect(&window, label).center());
    let second = vec2((fade.x - exit.x) / 0.4, 0.0);
    for (from, seconds, values) in [
        (exit, 0.5, "exit_time = 0.75, fade = 0.4"),
        (fade, -0.3, "exit_time = 0.5, fade = 0.1"),
        (fade + 0.4 * second, -0.25, "exit_time = 0.5, fade = 0.4, offset = 0.25"),
    ] {
        drag(&mut window, from, from + seconds * second);
        assert_eq!(changes(&window)[1..], [format!("+  {{ to = \"B\", {values} }},  # first")]);
        undo(&mut window);
        assert_eq!(text(&window), HERO);
    }
}

#[test]
fn a_field_changes_only_its_key_and_its_default_removes_it() {
    let (mut window, _folder) = open(HERO);
    click(&mut window, "State A");
    set_field(&mut window, Role::SpinButton, "Speed", "1.5");
    assert_eq!(changes(&window), ["+speed = 1.5"]);
    set_field(&mut window, Role::SpinButton, "Speed", "nan");
    set_field(&mut window, Role::SpinButton, "Speed", "1");
    assert_eq!(text(&window), HERO);

    click(&mut window, "Move transition 2 up");
    assert!(
        text(&window)
            .contains("\"jump\" },\n  { to = \"B\", exit_time = 0.5, fade = 0.4 },  # first\n]")
    );
}

#[test]
fn what_is_being_typed_is_kept_by_a_click_elsewhere_and_dropped_by_escape() {
    let (mut window, _folder) = open(HERO);
    for (is_kept, expected) in [(false, &[][..]), (true, &["+tag = \"busy\""])] {
        click(&mut window, "State A");
        window.get_by_role_and_label(Role::TextInput, "Tag").click();
        window.event(Event::Text("busy".into()));
        if !is_kept {
            window.key_press(Key::Escape);
        }
        click(&mut window, "State B");
        assert_eq!(changes(&window), expected);
        window.run_steps(30);
    }
    assert_eq!(
        window.state().workspace.project.desc().layers[0].states["A"].tag.as_deref(),
        Some("busy")
    );
}

#[test]
fn a_drag_goes_on_when_a_problem_or_a_banner_appears() {
    let (mut window, folder) = open(HERO);
    click(&mut window, "State A");
    let speed =
        |window: &Window| window.state().workspace.project.desc().layers[0].states["A"].speed;
    let from = window.get_by_role_and_label(Role::SpinButton, "Speed").rect().center();
    hold(&mut window, from, from + vec2(20.0, 0.0));
    let spoil = |window: &mut Window| {
        window.state_mut().workspace.edit(Edit::set(at("layers.0.states.A.play"), "none"));
    };
    let conflict = |_: &mut Window| std::fs::write(folder.path().join("hero.toml"), "").unwrap();
    for (upset, x) in [(&spoil as &dyn Fn(&mut Window), 40.0), (&conflict, 60.0)] {
        upset(&mut window);
        settle(&mut window);
        let before = speed(&window);
        window.hover_at(from + vec2(x, 0.0));
        window.run_steps(2);
        assert!(speed(&window) > before, "at {x}");
    }
    let project = &window.state().workspace.project;
    assert!(project.has_conflict() && project.problems_at(&at("layers.0.states.A")).count() > 0);
}

#[test]
fn the_selection_follows_a_rename_and_a_refusal_says_why() {
    let (mut window, _folder) = open(HERO);
    click(&mut window, "State B");
    set_field(&mut window, Role::TextInput, "Name", "A");
    window.get_by_label("the name `A` is in use; choose another");
    set_field(&mut window, Role::TextInput, "Name", "Land");
    assert_eq!(text(&window), HERO.replace("\"B\"", "\"Land\"").replace(".B]", ".Land]"));
    assert_eq!(window.state().workspace.selection.current(), Some(&at("layers.0.states.Land")));
}

#[test]
fn new_layers_trees_and_clips_run_at_once() {
    let (mut window, _folder) =
        open(&HERO.replace("format = 1", "format = 1\nmodel = \"mannequin.glb\""));
    click(&mut window, "Add a layer");
    assert_eq!(window.state().workspace.selection.layer(), 1);
    click(&mut window, "Clips and trees");
    for item in ["Blend tree", "Clip of events and curves", "Idle"] {
        click(&mut window, "Add a clip or a tree");
        click(&mut window, item);
    }
    let desc = window.state().workspace.project.character().unwrap().desc();
    assert_eq!(
        (desc.layers.len(), desc.trees.len(), desc.clips["Idle"].from.as_deref()),
        (2, 1, Some("#Idle"))
    );
}

#[test]
fn an_override_can_replace_a_clip_that_its_base_describes_or_only_plays() {
    let (mut window, folder) = open("");
    let base = HERO.replace("format = 1", "format = 1\nmodel = \"mannequin.glb\"");
    std::fs::write(folder.path().join("base.toml"), base.replace("\"short\"", "\"Wave\"")).unwrap();
    std::fs::write(folder.path().join("hero.toml"), "format = 1\nbase = \"base.toml\"\n").unwrap();
    settle(&mut window);
    select(&mut window, &at("clips.long"));
    click(&mut window, "Override it");
    click(&mut window, "State B");
    click(&mut window, "Loops");
    let project = &window.state().workspace.project;
    assert!(project.document().desc().unwrap().clips.keys().eq(["long", "Wave"]));
    assert!(project.character().unwrap().desc().clips["Wave"].looping, "{:?}", project.problems());
}

#[test]
fn a_problem_leads_to_its_place_while_the_last_good_version_runs() {
    let (mut window, folder) = open(HERO);
    std::fs::write(
        folder.path().join("hero.toml"),
        HERO.replace("when = \"jump\"", "when = \"jumpp\""),
    )
    .unwrap();
    settle(&mut window);
    window.get_by_label("The last good version is running: no parameter named `jumpp`");
    window.get_by_label_contains("Problems (").click();
    settle(&mut window);
    click(&mut window, "no parameter named `jumpp`");
    let workspace = &window.state().workspace;
    assert_eq!(workspace.selection.current(), Some(&at("layers.0.states.A.transitions.1")));
    assert!(workspace.run.as_ref().unwrap().tick() > 10);

    std::fs::write(folder.path().join("hero.toml"), HERO.replace("Base\"", "Base")).unwrap();
    settle(&mut window);
    window.get_by_label_contains(", on line 6");
}
