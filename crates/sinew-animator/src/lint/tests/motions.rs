use super::{HERO, assert_edit_finds, assert_finds, check};

const CHILDREN: &str = "trees.locomotion.children";

fn plane(blend: &str, points: &[[i32; 2]]) -> String {
    let children: String =
        points.iter().map(|at| format!("{{ play = \"Walk\", at = {at:?} }},")).collect();
    format!(
        "parameters = {{ x = 0.0, y = 0.0 }}\n\
         trees.t = {{ blend = \"{blend}\", by = [\"x\", \"y\"], children = [{children}] }}\n\
         layers = [{{ name = \"Base\", states.A.play = \"t\" }}]"
    )
}

#[test]
fn what_nothing_uses_is_reported() {
    let spare = "clips.spare.from = \"#Wave\"\ntrees.none = { blend = \"direct\", children = [] }\nclips.run";
    assert_edit_finds(
        &[("clips.run", spare), (" and grounded", "")],
        &[
            "unused-parameter parameters.grounded",
            "unused-clip clips.spare",
            "unused-tree trees.none",
        ],
    );
}

#[test]
fn children_need_places_of_their_own() {
    assert_edit_finds(&[("at = 4", "at = 1.4")], &[&format!("duplicate-position {CHILDREN}")]);
    let two_speeds = [[0, 0], [0, 1], [0, 2], [1, -1], [-1, -1]];
    assert_finds(
        &plane("simple_directional", &two_speeds),
        &["duplicate-position trees.t.children"],
    );
    assert_finds(&plane("freeform_directional", &two_speeds), &[]);
}

#[test]
fn gaits_that_were_measured_as_still_point_to_root_motion() {
    let measured = HERO.replace(", at = 4", "").replace("by = ", "positions = 'speed'\nby = ");
    let unrooted = check(&measured.replace("root_motion = \"Root\"", "")).to_string();
    assert!(unrooted.contains("no travel was measured; check `root_motion`"), "{unrooted}");
    assert_finds(&measured.replace("\"Root\"", "'Rot'"), &["unknown-name root_motion"]);
}

#[test]
fn directional_trees_need_a_center_and_every_side() {
    let (ring, forwards) = ([[0, 1], [1, 0], [0, -1], [-1, 0]], [[0, 0], [0, 1], [1, 0], [-1, 0]]);
    for blend in ["simple_directional", "freeform_directional"] {
        assert_finds(&plane(blend, &ring), &["no-center trees.t.children"]);
        assert_finds(&plane(blend, &forwards), &["direction-gap trees.t.children"]);
    }
    assert_finds(&plane("freeform_cartesian", &ring[..3]), &[]);
}

#[test]
fn gaits_of_very_unequal_length_are_reported() {
    assert_edit_finds(&[("#Walk", "#Idle")], &[&format!("unequal-lengths {CHILDREN}")]);
    assert_edit_finds(&[("#Walk", "#Idle"), ("at = 1.4", "at = 1.4, speed = 3")], &[]);
}

#[test]
fn events_of_all_children_double_up() {
    let all = ("by = \"speed\"", "by = \"speed\"\nevents = \"all\"");
    let steps = ("\"#Run\"", "\"#Run\", events = [{ name = \"step\", at = 0.2 }]");
    assert_edit_finds(&[all, steps], &["doubled-events trees.locomotion.events"]);
    assert_edit_finds(&[all], &[]);
    assert_edit_finds(&[steps], &[]);
    let idle_between = ("\"idle\", at = 0", "\"idle\", at = 2, speed = 3");
    assert_edit_finds(&[all, steps, idle_between], &[]);
}

#[test]
fn keys_for_another_kind_of_tree_or_clip_have_no_effect() {
    assert_edit_finds(
        &[("by = \"speed\"", "by = \"speed\"\nnormalize = true")],
        &["no-effect trees.locomotion.normalize"],
    );
    assert_edit_finds(
        &[("at = 4", "at = 4, by = \"speed\"")],
        &[&format!("no-effect {CHILDREN}[2].by")],
    );
    assert_edit_finds(
        &[("\"#Run\", loop = true", "\"#Run\", cycle_offset = 0.5")],
        &["no-effect clips.run.cycle_offset"],
    );
}

#[test]
fn a_layer_that_shows_nothing_or_hides_everything_is_reported() {
    assert_edit_finds(&[("start = \"Rest\"", "weight = 0")], &["zero-weight layers[1].weight"]);
    assert_edit_finds(
        &[("start = \"Rest\"", "weight = -1")],
        &["negative-weight layers[1].weight"],
    );
    assert_edit_finds(&[("[\"Spine\"]", "[\"Hand\"]")], &["masked-out layers[1].mask"]);
    let top = |play: &str| format!("{HERO}[[layers]]\nname = \"Top\"\nstates.A.play = \"{play}\"");
    assert_finds(&top("walk"), &["unmasked-layer layers[2].name"]);
    assert_finds(&top("Wave"), &[]);
}

#[test]
fn write_defaults_off_is_reported_where_it_does_harm() {
    let one_off = ("play = \"Jump\"", "play = \"Jump\", write_defaults = false");
    assert_edit_finds(&[one_off], &["mixed-write-defaults layers[0].states.Jump"]);
    let all_off = ("root_motion", "write_defaults = false\nroot_motion");
    assert_edit_finds(&[all_off], &["held-empty-state layers[1].states.Rest"]);
    assert_edit_finds(&[all_off, ("states.Rest = {}", "states.Rest.write_defaults = true")], &[]);
    let face = r#"
        write_defaults = false
        parameters.lean = 0.0
        trees.face = { blend = "direct", children = [{ play = "Lean", by = "lean" }] }
        layers = [{ name = "Face", states.A.play = "face" }]"#;
    assert_finds(face, &["held-direct-tree layers[0].states.A"]);
}

#[test]
fn a_still_additive_clip_needs_a_reference() {
    let additive = ("start = \"Rest\"", "blend = \"additive\"");
    let lean = ("play = \"Wave\"", "play = \"Lean\"");
    assert_edit_finds(&[additive], &[]);
    assert_edit_finds(&[additive, lean], &["constant-additive layers[1].states.Wave.play"]);
    let reference = (
        "clips.run",
        "clips.Lean = { from = \"#Lean\", additive = { clip = \"walk\", at = 1 } }\nclips.run",
    );
    assert_edit_finds(&[additive, lean, reference], &[]);
}

#[test]
fn a_loop_whose_first_key_is_late_is_offered_the_range_that_cures_it() {
    let found = check(&HERO.replace("#Run", "#Late"));
    assert_eq!(found.iter().map(|one| one.code).collect::<Vec<_>>(), ["late-first-key"]);
    let range = found[0].remedy.split('`').nth(1).unwrap();
    assert_eq!(range, "range = [0.2083, 1.0417]");
    assert_edit_finds(&[("\"#Run\"", &format!("\"#Late\", {range}"))], &[]);
    assert_edit_finds(&[("play = \"Wave\"", "play = \"Late\"")], &[]);
}
