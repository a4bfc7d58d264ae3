//! Exactly which lines each edit changes, in each way of writing TOML.

use sinew_editor::Edit;
use sinew_editor::document::{Document, Target};

use super::{at, delete, difference, rename};

const SECTIONS: &str = r#"#:schema ./schema.json
format = 1
model = "models\hero.glb"

# The only layer.
[[layers]]
name = 'Base'

# Standing about.
[layers.states.Idle]
  play = "idle"   # loops
  # speed = 2

[[layers.states.Idle.transitions]]
to = "Walk"
when = "go"

# Second choice.
[[layers.states.Idle.transitions]]
to = "Idle"

[layers.states.Walk]
transitions = [
  # Stop.
  { to = "Idle", fade = 0.20 },  # slowly
  { to = "Walk", exit_time = 1 }
]
"#;

const DOTTED: &str = r#"format = 1
clips.idle.loop = true

[[layers]]
name = "Base"
# Standing about.
states.Idle.play = "idle" # loops
states.Walk.transitions = [{to="Idle"},{to="Walk"}]
states."Walk".speed = 2
"#;

const INLINE: &str = "format = 1\nlayers = [{ name = \"Base\", states = { Idle = { play = \"idle\" }, Walk = {} } }] # all\n";

/// Also with Windows' line breaks, and with none at the end.
#[track_caller]
fn check(text: &str, edit: Edit, expected: &[&str]) {
    let windows = text.replace('\n', "\r\n");
    for text in [text, text.trim_end(), &windows, windows.trim_end()] {
        let mut changed = difference(text, &edit);
        // Which of two blank lines is the new one cannot be told.
        changed.retain(|line| line.len() > 1);
        assert_eq!(changed, expected, "{text:?}");
    }
}

fn connect(from: &str, to: &str) -> Edit {
    let state = |name| at("layers.0.states").at(name);
    Edit::Connect { list: state(from).at("transitions"), to: Target::Node(state(to)) }
}

fn add_run() -> Edit {
    Edit::add(at("layers.0.states.Run"), toml::toml! { play = "run" })
}

#[test]
fn values_keep_their_comments_indents_and_quotes() {
    let play = || Edit::set(at("layers.0.states.Idle.play"), "say \"hi\"\n# = [");
    check(
        SECTIONS,
        play(),
        &["-  play = \"idle\"   # loops", r#"+  play = "say \"hi\"\n# = ["   # loops"#],
    );
    check(SECTIONS, rename("layers.0", "Legs"), &["-name = 'Base'", "+name = 'Legs'"]);
    check(SECTIONS, Edit::set(at("layers.0.states.Walk.transitions.0.fade"), 0.2f32), &[]);
    check(
        SECTIONS,
        Edit::set(at("layers.0.states.Walk.transitions.0.fade"), 0.3f32),
        &[
            "-  { to = \"Idle\", fade = 0.20 },  # slowly",
            "+  { to = \"Idle\", fade = 0.3 },  # slowly",
        ],
    );
}

#[test]
fn new_keys_are_spelt_as_their_neighbours_are() {
    let tag = || Edit::set(at("layers.0.states.Idle.tag"), "x");
    check(SECTIONS, tag(), &["+  tag = \"x\""]);
    check(DOTTED, tag(), &["+states.Idle.tag = \"x\""]);
    check(
        INLINE,
        tag(),
        &[
            "-layers = [{ name = \"Base\", states = { Idle = { play = \"idle\" }, Walk = {} } }] # all",
            "+layers = [{ name = \"Base\", states = { Idle = { play = \"idle\", tag = \"x\" }, Walk = {} } }] # all",
        ],
    );
    check(SECTIONS, add_run(), &["+[layers.states.Run]", "+play = \"run\""]);
    check(DOTTED, add_run(), &["+states.Run = { play = \"run\" }"]);
    check(
        DOTTED,
        Edit::set(at("clips.idle.root.xz.bake"), true),
        &["+clips.idle.root.xz.bake = true"],
    );
}

#[test]
fn new_tables_go_where_a_person_would_put_them() {
    let mut document = Document::new(SECTIONS);
    document.apply(&Edit::add(at("clips.idle"), toml::toml! { from = "#Idle" })).unwrap();
    document.apply(&Edit::add(at("parameters.go"), false)).unwrap();
    document.apply(&Edit::set(at("root_motion"), "Root")).unwrap();
    let new = "root_motion = \"Root\"\n\n[parameters]\ngo = false\n\n[clips.idle]\nfrom = \"#Idle\"\n\n# The only";
    assert_eq!(document.text(), SECTIONS.replace("\n# The only", new));
}

#[test]
fn items_join_each_kind_of_list() {
    let header = "+[[layers.states.Idle.transitions]]";
    check(
        SECTIONS,
        connect("Idle", "Walk"),
        &[header, "+to = \"Walk\"", "+exit_time = 0.9", "+fade = 0.2"],
    );
    check(
        SECTIONS,
        connect("Walk", "Idle"),
        &[
            "-  { to = \"Walk\", exit_time = 1 }",
            "+  { to = \"Walk\", exit_time = 1 },",
            "+  { to = \"Idle\", fade = 0.2 }",
        ],
    );
    // Its clip loops, so it gets no exit time.
    check(
        DOTTED,
        connect("Idle", "Walk"),
        &["+states.Idle.transitions = [{ to = \"Walk\", fade = 0.2 }]"],
    );
    check(
        DOTTED,
        Edit::All(vec![connect("Walk", "Idle"); 2]),
        &[
            "-states.Walk.transitions = [{to=\"Idle\"},{to=\"Walk\"}]",
            "+states.Walk.transitions = [",
            "+  {to=\"Idle\"},",
            "+  {to=\"Walk\"},",
            "+  { to = \"Idle\", fade = 0.2 },",
            "+  { to = \"Idle\", fade = 0.2 },",
            "+]",
        ],
    );
}

#[test]
fn what_is_deleted_takes_only_its_own_comments() {
    check(
        SECTIONS,
        delete("layers.0.states.Walk.transitions.0"),
        &["-  # Stop.", "-  { to = \"Idle\", fade = 0.20 },  # slowly"],
    );
    check(
        SECTIONS,
        delete("layers.0.states.Idle.transitions.1"),
        &["-# Second choice.", "-[[layers.states.Idle.transitions]]", "-to = \"Idle\""],
    );
    check(
        DOTTED,
        delete("layers.0.states.Idle"),
        &[
            "-# Standing about.",
            "-states.Idle.play = \"idle\" # loops",
            "-states.Walk.transitions = [{to=\"Idle\"},{to=\"Walk\"}]",
            "+states.Walk.transitions = [{to=\"Walk\"}]",
        ],
    );
}

#[test]
fn a_state_outlives_its_last_key_and_stays_first() {
    let remove = Edit::Remove { at: at("layers.0.states.Idle.play") };
    check(DOTTED, remove, &["-states.Idle.play = \"idle\" # loops", "+states.Idle = {} # loops"]);
}

#[test]
fn moved_items_take_their_comments_along() {
    let swap = |state: &str| {
        let mut document = Document::new(SECTIONS);
        document
            .apply(&Edit::Move {
                at: at("layers.0.states").at(state).at("transitions").at(1),
                to: 0,
            })
            .unwrap();
        document.text().to_owned()
    };
    assert!(swap("Walk").ends_with("[\n  { to = \"Walk\", exit_time = 1 },\n  # Stop.\n  { to = \"Idle\", fade = 0.20 },  # slowly\n]\n"));
    let moved = "# speed = 2\n\n# Second choice.\n[[layers.states.Idle.transitions]]\nto = \"Idle\"\n\n[[layers";
    assert!(swap("Idle").contains(moved), "{}", swap("Idle"));

    let mut document = Document::new(SECTIONS);
    document.apply(&Edit::add(at("layers.0.machines.Still"), toml::Table::new())).unwrap();
    let edit =
        Edit::Reparent { at: at("layers.0.states.Idle"), machine: at("layers.0.machines.Still") };
    document.apply(&edit).unwrap();
    let moved =
        "# Standing about.\n[layers.machines.Still.states.Idle]\n  play = \"idle\"   # loops\n";
    assert!(document.text().contains(moved), "{}", document.text());
}

#[test]
fn a_rename_changes_each_spelling_of_the_key_and_each_reference() {
    check(
        DOTTED,
        rename("layers.0.states.Walk", "走 on"),
        &[
            "-states.Walk.transitions = [{to=\"Idle\"},{to=\"Walk\"}]",
            "-states.\"Walk\".speed = 2",
            "+states.\"走 on\".transitions = [{to=\"Idle\"},{to=\"走 on\"}]",
            "+states.\"走 on\".speed = 2",
        ],
    );
    let mut document = Document::new(SECTIONS);
    document.apply(&rename("layers.0.states.Idle", "Wait")).unwrap();
    assert_eq!(document.text(), SECTIONS.replace("Idle", "Wait"));
}

#[test]
fn an_edit_that_would_break_the_file_changes_nothing() {
    let mut document = Document::new(SECTIONS);
    let half_good = Edit::All(vec![add_run(), Edit::set(at("layers.0.states.Idle.speed"), "fast")]);
    assert!(document.apply(&half_good).unwrap_err().0.contains("speed"));
    for path in ["layers.3.name", "model.x", "layers.0.name.0", "layers.x", ""] {
        assert!(document.apply(&Edit::set(at(path), 1)).is_err(), "{path}");
    }
    assert_eq!((document.text(), document.can_undo()), (SECTIONS, false));
    assert!(
        Document::new("format = [").apply(&add_run()).unwrap_err().0.contains("cannot be read")
    );
}
