//! The state graph and the blend-tree view.

use eframe::egui::{self, Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use sinew::animator::desc::{LayerDesc, OneOrTwo};
use sinew_editor::Project;
use sinew_editor::document::place;

use crate::hands::{center, choose, click, click_later, double_click, drag, drag_with};
use crate::support::{Window, corpus, open, settle, text, window};

const HERO: &str = r##"format = 1
model = "mannequin.glb"
parameters = { x = 0.0, z = 0.0, jump = "trigger" }

[trees.strafe]
blend = "freeform_cartesian"
by = ["x", "z"]
children = [{ play = "Idle", at = [0, 0] }, { play = "Run", at = [0, 4] }, { play = "RunLeft", at = [4, 0] }]

[[layers]]
name = "Base"
states.Move = { play = "strafe", transitions = [{ to = "Leap", when = "jump", fade = 0.2 }] }
states."挥手" = { play = "Wave" }

[layers.machines.Air]
states.Leap = { play = "RunJump", transitions = [{ to = "Move", exit_time = 0.9 }] }

[[layers]]
name = "Hurt"
sync = "Base"
"##;

fn base(window: &Window) -> &LayerDesc {
    &window.state().workspace.project.desc().layers[0]
}

fn ways<'a>(window: &'a Window, state: &str) -> Vec<&'a str> {
    base(window).states[state].transitions.iter().map(|transition| &transition.to[..]).collect()
}

fn selected(window: &Window) -> Vec<String> {
    window.state().workspace.selection.all().iter().map(ToString::to_string).collect()
}

fn drag_onto(window: &mut Window, from: &str, to: &str) {
    let [from, to] = [from, to].map(|label| center(window, label));
    drag(window, from, to);
}

#[test]
fn moving_a_state_changes_its_line_and_moves_no_other() {
    let (mut window, _folder) = open(HERO);
    let [from, other] = ["State 挥手", "State Move"].map(|label| center(&window, label));
    drag(&mut window, from, from + vec2(-40.0, 120.0));
    assert!(center(&window, "State 挥手").distance(from + vec2(-40.0, 120.0)) < 10.0);
    assert_eq!(center(&window, "State Move"), other);
    let edited = text(&window);
    let changed: Vec<_> =
        edited.lines().zip(HERO.lines()).filter(|(new, old)| new != old).collect();
    assert!(
        matches!(changed[..], [(line, _)] if line.contains("挥手") && line.contains("position"))
    );
}

#[test]
fn arranging_takes_the_positions_out_again() {
    let (mut window, _folder) = open(HERO);
    let from = center(&window, "State Move");
    drag(&mut window, from, from + vec2(0.0, -90.0));
    assert_ne!(text(&window), HERO);
    click(&mut window, "Arrange");
    assert_eq!((text(&window), center(&window, "State Move")), (HERO.to_owned(), from));
}

#[test]
fn arrows_are_drawn_retargeted_and_deleted() {
    let (mut window, _folder) = open(HERO);
    drag_onto(&mut window, "Connect from 挥手", "State Move");
    assert_eq!(ways(&window, "挥手"), ["Move"]);
    assert_eq!(selected(&window), ["layers[0].states.挥手.transitions[0]"]);
    drag_onto(&mut window, "End of 挥手 to Move", "Exit");
    assert_eq!(ways(&window, "挥手"), ["Exit"]);

    choose(&mut window, "State 挥手", &["Draw a transition"]);
    click_later(&mut window, "State 挥手");
    assert_eq!(ways(&window, "挥手"), ["Exit", "挥手"]);
    drag_onto(&mut window, "Connect from Any State", "Machine Air");
    assert_eq!(base(&window).any_state[0].to, "Air");
    drag_onto(&mut window, "Connect from Move", "Any State");
    assert_eq!(ways(&window, "Move"), ["Leap"]);

    click_later(&mut window, "挥手 to Exit");
    window.key_press(Key::Delete);
    settle(&mut window);
    assert_eq!(ways(&window, "挥手"), ["挥手"]);
}

#[test]
fn states_are_added_renamed_started_in_and_deleted() {
    let (mut window, _folder) = open(HERO);
    let empty = window.get_by_label("State graph").rect().left_top() + vec2(150.0, 40.0);
    double_click(&mut window, empty);
    assert!(center(&window, "State State").distance(empty) < 10.0);
    window.key_press(Key::F2);
    settle(&mut window);
    window.get_by_label("New name").type_text("站立 \"1\"");
    window.key_press(Key::Enter);
    settle(&mut window);
    choose(&mut window, "State 站立 \"1\"", &["Start here"]);
    assert_eq!(base(&window).start.as_deref(), Some("站立 \"1\""));
    window.get_by_label("Entry to 站立 \"1\"");

    choose(&mut window, "State 挥手", &["Move into", "Air"]);
    assert!(base(&window).machines["Air"].states.contains_key("挥手"));
    window.state_mut().workspace.selection.open(place::of_layer(0));
    settle(&mut window);
    choose(&mut window, "Machine Air", &["Delete"]);
    assert!(base(&window).machines.is_empty() && ways(&window, "Move").is_empty());
}

#[test]
fn a_frame_selects_what_it_touches() {
    let (mut window, _folder) = open(HERO);
    let all = window.get_by_label("State graph").rect().shrink(4.0);
    drag(&mut window, all.left_top(), all.right_bottom());
    assert_eq!(selected(&window).len(), 6);
    let [from, other] = ["State Move", "Machine Air"].map(|label| center(&window, label));
    drag(&mut window, from, from + vec2(0.0, 50.0));
    assert_eq!(center(&window, "Machine Air") - other, center(&window, "State Move") - from);
    assert!(base(&window).machines["Air"].position.is_some());
}

#[test]
fn the_view_pans_zooms_and_frames_everything() {
    let (mut window, _folder) = open(HERO);
    let first = window.get_by_label("State Move").rect();
    drag_with(
        &mut window,
        PointerButton::Middle,
        [first.center(), first.center() + vec2(60.0, 30.0)],
    );
    assert!(center(&window, "State Move").distance(first.center() + vec2(60.0, 30.0)) < 0.1);
    window.event(egui::Event::Zoom(1.5));
    settle(&mut window);
    assert!((window.get_by_label("State Move").rect().width() - 1.5 * first.width()).abs() < 0.1);
    click(&mut window, "Frame all");
    assert_eq!((window.get_by_label("State Move").rect(), text(&window)), (first, HERO.to_owned()));
}

#[test]
fn machines_are_entered_and_left_in_a_synced_layer_too() {
    let (mut window, _folder) = open(HERO);
    for (layer, top) in ["Go to Base", "Go to Hurt, synced to Base"].into_iter().enumerate() {
        window.state_mut().workspace.selection.open(place::of_layer(layer));
        settle(&mut window);
        let air = center(&window, "Machine Air");
        double_click(&mut window, air);
        window.get_by_label("Move, in Base");
        choose(&mut window, "State Leap", &["Plays", "Walk"]);
        click(&mut window, top);
        window.get_by_label("State Move");
        assert_eq!(window.state().workspace.selection.layer(), layer);
    }
    let layers = &window.state().workspace.project.desc().layers;
    assert_eq!(layers[0].machines["Air"].states["Leap"].play.as_deref(), Some("Walk"));
    assert_eq!(layers[1].states["Air/Leap"].play.as_deref(), Some("Walk"));
}

#[test]
fn a_state_is_found_in_any_machine() {
    let (mut window, _folder) = open(HERO);
    click(&mut window, "Find a state");
    window.get_by_label("Find a state").type_text("lea");
    window.key_press(Key::Enter);
    settle(&mut window);
    assert_eq!(selected(&window), ["layers[0].machines.Air.states.Leap"]);
    window.get_by_label("State Leap");
}

#[test]
fn the_playing_states_and_their_transition_show_their_progress() {
    let (mut window, _folder) = open(HERO);
    for label in ["Pause", "Restart", "Fire jump"] {
        click(&mut window, label);
    }
    window.get_by_label("Playing Move, 0%");
    window.state_mut().workspace.run.as_mut().unwrap().advance(4);
    settle(&mut window);
    window.get_by_label("Playing Move to Air, 25%");
    window.get_by_label_contains("Playing Air, ");

    choose(&mut window, "State 挥手", &["Play now"]);
    click(&mut window, "Step forward");
    window.get_by_label_contains("Playing 挥手, ");
    assert_eq!(window.query_all_by_label_contains("Playing ").count(), 1);
}

#[test]
fn a_transition_that_takes_no_time_lights_its_arrow_for_a_moment() {
    let (mut window, _folder) = open(&HERO.replace(", fade = 0.2", ""));
    for label in ["Pause", "Restart", "Fire jump"] {
        click(&mut window, label);
    }
    for (tick, is_lit) in [(0, false), (1, true), (15, true), (16, false), (8, true)] {
        let run = window.state_mut().workspace.run.as_mut().unwrap();
        run.advance(20);
        run.seek(tick);
        settle(&mut window);
        let arrow = window.query_by_label_contains("Playing Move to Air");
        assert_eq!(arrow.is_some(), is_lit, "{tick}");
    }
}

#[test]
fn warnings_and_errors_show_on_their_nodes() {
    let (window, _folder) = open(HERO);
    assert!(window.query_all_by_label_contains("Problem of 挥手").next().is_some());
    assert!(window.query_all_by_label_contains("Problem of Move").next().is_none());

    let (window, _folder) = open(&HERO.replace("to = \"Move\"", "to = \"Mvoe\""));
    assert!(window.query_all_by_label_contains("Problem of Air").next().is_some());
}

#[test]
fn a_trees_point_sets_its_parameters_and_its_children_can_be_moved() {
    let (mut window, _folder) = open(HERO);
    let state = center(&window, "State Move");
    double_click(&mut window, state);
    window.get_by_label("Idle weighs 1.00");
    let [idle, run, left] =
        ["Idle", "Run", "RunLeft"].map(|name| center(&window, &format!("Child {name}")));
    assert_eq!(center(&window, "Blend point"), idle);
    drag(&mut window, idle, idle.lerp(left, 0.25));
    window.get_by_label("RunLeft weighs 0.25");
    drag(&mut window, idle.lerp(left, 0.5), idle.lerp(run, 0.75));
    window.get_by_label("Run weighs 0.75");
    let animator = window.state().workspace.run.as_ref().unwrap().animator();
    let clips: Vec<_> =
        animator.layers().next().unwrap().clips().map(|c| (c.name, c.weight)).collect();
    assert_eq!((clips, text(&window)), (vec![("Idle", 0.25), ("Run", 0.75)], HERO.to_owned()));

    drag(&mut window, run, idle.lerp(run, 0.75));
    let child = &window.state().workspace.project.desc().trees["strafe"].children[1];
    assert_eq!(child.at, Some(OneOrTwo::Two([0.0, 3.0])));
    window.get_by_label("Run weighs 1.00");
    click(&mut window, "Go to Base");
    window.get_by_label("State Move");
}

#[test]
fn only_what_is_in_view_of_a_large_graph_is_drawn() {
    let state = |index: usize| {
        let ways = [index + 1, 2 * index + 1]
            .map(|to| format!("{{ to = 'S{}', exit_time = 1 }}", to % 500));
        format!("states.S{index}.transitions = [{}]\n", ways.join(", "))
    };
    let states: String = (0..500).map(state).collect();
    let (mut window, _folder) =
        open(&format!("format = 1\nmodel = 'mannequin.glb'\n[[layers]]\nname = 'Base'\n{states}"));
    let count = |window: &Window| window.query_all_by_label_contains("State S").count();
    let all = (count(&window), window.output().shapes.len());
    window.state_mut().workspace.selection.reveal(&place::of_layer(0).at("states").at("S321"));
    settle(&mut window);
    window.get_by_label("State S321");
    assert!(all.0 == 500 && count(&window) < 50 && window.output().shapes.len() < all.1);
}

#[test]
#[ignore = "needs the corpus"]
fn a_unity_controller_can_be_rearranged_but_not_edited() {
    let path = "unity/loose/boss-room/Assets/Models/Animation Controllers/CharacterSetController.controller";
    let mut window = window(Project::open(corpus(path)));
    let before = window.state().workspace.project.desc().clone();
    let label = format!("State {}", before.layers[0].states.keys().next().unwrap());
    let from = center(&window, &label);
    drag(&mut window, from, from + vec2(0.0, 60.0));
    window.key_press(Key::Delete);
    settle(&mut window);
    assert!(center(&window, &label).distance(from + vec2(0.0, 60.0)) < 10.0);
    assert_eq!(*window.state().workspace.project.desc(), before);
}
