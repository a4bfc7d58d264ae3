//! The viewport, with and without a device.

use eframe::egui::{Color32, Rect, pos2, vec2};
use eframe::egui_wgpu::RendererOptions;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use sinew::animator::ParameterValue;
use sinew::ik::Limb;
use sinew_editor::run::Input;
use sinew_editor::{Editor, Project, Run};

use crate::hands::{caption, click, drag, joint_dots, pick, rect, until, viewport};
use crate::support::{Window, corpus, open, settle, text, window};

const IDLE: &str =
    "format = 1\nmodel = 'mannequin.glb'\n[[layers]]\nname = 'Base'\nstates.Idle.play = 'Idle'\n";

fn run(window: &mut Window) -> &mut Run {
    window.state_mut().workspace.run.as_mut().unwrap()
}

fn paused(mut window: Window) -> Window {
    run(&mut window).set_playing(false);
    settle(&mut window);
    window
}

fn with_gpu(project: Project) -> Window {
    let gpu = create_render_state(default_wgpu_setup(), RendererOptions::PREDICTABLE);
    let mut window = Harness::builder()
        .with_size([1100.0, 700.0])
        .allow_missing_glyphs()
        .with_render_cursor(false)
        .with_context_setup(Editor::style)
        .renderer(WgpuTestRenderer::from_render_state(gpu.clone()))
        .build_ui_state(|ui, editor: &mut Editor| editor.show(ui), Editor::new(project, Some(gpu)));
    settle(&mut window);
    paused(window)
}

/// Bones are drawn until the mesh is ready.
fn dressed(project: Project) -> Window {
    let mut window = with_gpu(project);
    until(&mut window, |window| joint_dots(window).is_empty());
    window
}

/// The box around the viewport's pixels that pass `test`, in shares of its size.
fn find(window: &mut Window, test: impl Fn(Color32) -> bool) -> Rect {
    settle(window);
    let (view, picture) = (viewport(window), window.render().unwrap());
    let pixels = picture.enumerate_pixels().map(|(x, y, pixel)| {
        (pos2(x as f32, y as f32), Color32::from_rgb(pixel[0], pixel[1], pixel[2]))
    });
    let found = pixels.filter(|&(place, color)| view.contains(place) && test(color));
    let shares: Vec<_> =
        found.map(|(place, _)| ((place - view.min) / view.size()).to_pos2()).collect();
    Rect::from_points(&shares)
}

/// The mannequin's shirt and shoes.
fn is_orange(color: Color32) -> bool {
    color.r() > 150 && color.g() < color.r() / 5 * 3 && color.b() < color.r() / 5 * 2
}

fn is_framed(found: Rect) -> bool {
    (found.center().x - 0.5).abs() < 0.12 && found.height() > 0.45 && found.bottom() < 0.95
}

#[test]
fn the_mesh_is_followed_as_it_runs_and_goes_back_with_time() {
    let mut window = dressed(Project::builtin());
    let speed = Input::Set { parameter: "speed".into(), value: ParameterValue::Float(4.0) };
    run(&mut window).give(speed).unwrap();
    let (start, standing) = (run(&mut window).tick(), find(&mut window, is_orange));
    assert!(is_framed(standing), "{standing:?}");

    run(&mut window).advance(600);
    let running = find(&mut window, is_orange);
    assert!(run(&mut window).root().translation.z > 30.0);
    assert!(is_framed(running) && running != standing, "{running:?}");
    let is_trail = |color: Color32| color.r() > 200 && color.g() > 160 && color.b() < 100;
    assert!(find(&mut window, is_trail).width() > 0.15);
    click(&mut window, "Trail");
    assert!(!find(&mut window, is_trail).is_positive());

    run(&mut window).seek(start);
    assert_eq!(find(&mut window, is_orange), standing);
    click(&mut window, "Mesh");
    assert!(!find(&mut window, is_orange).is_positive() && joint_dots(&window).len() > 50);
}

#[test]
fn a_mask_colours_what_it_lets_through() {
    let mut window = dressed(Project::builtin());
    for label in ["Avatar", "Masks"] {
        click(&mut window, label);
    }
    pick(&mut window, "Whose mask", "layer Arm");
    until(&mut window, |window| !find(window, is_orange).is_positive());
    let passes = find(&mut window, |color| {
        color.g() > 120 && color.r() < color.g() / 2 && color.b() < color.g()
    });
    // The right arm and the head, seen from the front.
    assert!(passes.left() < 0.3 && passes.right() < 0.6 && passes.bottom() < 0.5, "{passes:?}");
}

#[test]
fn sprites_are_drawn_and_named() {
    let sprout = concat!(env!("CARGO_MANIFEST_DIR"), "/../sinew/examples/sprout/sprout.toml");
    let mut window = with_gpu(Project::open(sprout));
    let leaves_and_face = |color: Color32| color.g() > 130 && color.b() < color.g() - 20;
    let found = find(&mut window, leaves_and_face);
    assert!((found.center().x - 0.5).abs() < 0.1 && found.height() > 0.25, "{found:?}");
    let shown = run(&mut window).step().sprite("Body").unwrap().name().to_owned();
    assert!(caption(&window).ends_with(&shown));
}

#[test]
fn a_character_of_any_size_is_framed_alike_in_bones() {
    let dots = |scale: &str| {
        let text = IDLE.replacen("[[", &format!("import.'mannequin.glb'.scale = {scale}\n[["), 1);
        let (window, _folder) = open(&text);
        let mut window = paused(window);
        run(&mut window).seek(0);
        settle(&mut window);
        (Rect::from_points(&joint_dots(&window)), viewport(&window))
    };
    let (usual, view) = dots("1.0");
    assert!(view.contains_rect(usual) && usual.height() > 0.55 * view.height(), "{usual:?}");
    for (other, _) in ["0.001", "1000.0"].map(dots) {
        assert!(other.min.distance(usual.min) + other.max.distance(usual.max) < 1.0, "{other:?}");
    }
}

#[test]
fn the_camera_orbits_and_pans_and_frames_again() {
    let mut window = paused(window(Project::builtin()));
    let (corner, before) = (viewport(&window).left_center() + vec2(20.0, 0.0), joint_dots(&window));
    drag(&mut window, corner, corner + vec2(150.0, 0.0));
    let turned = joint_dots(&window);
    assert!(before.iter().zip(&turned).any(|(before, after)| before.distance(*after) > 20.0));

    window.event(eframe::egui::Event::Zoom(3.0));
    window.hover_at(corner);
    window.event(eframe::egui::Event::Zoom(3.0));
    settle(&mut window);
    assert!(!viewport(&window).contains_rect(Rect::from_points(&joint_dots(&window))));
    click(&mut window, "Frame");
    assert!(joint_dots(&window).iter().zip(&turned).all(|(now, then)| now.distance(*then) < 3.0));
}

#[test]
fn a_hand_follows_its_target_until_it_is_let_go() {
    let mut window = paused(window(Project::builtin()));
    let hand = |window: &mut Window| {
        let run = run(window);
        run.pose()
            .model_transform(run.character().ik_rig().unwrap().joint(Limb::RightHand))
            .translation
    };
    let goal = |window: &mut Window| {
        let run = run(window);
        *run.animator().goals(run.character().layer("Base").unwrap()).unwrap().limb(Limb::RightHand)
    };
    click(&mut window, "IK");
    let (animated, from) = (hand(&mut window), rect(&window, "Right hand target").center());
    let to = from + vec2(-25.0, -60.0);
    drag(&mut window, from, to);
    assert!(rect(&window, "Right hand target").center().distance(to) < 0.5);
    let reached = hand(&mut window);
    assert!(reached.distance(goal(&mut window).position) < 1e-3 && reached.y > animated.y + 0.3);

    let tip = rect(&window, "Right hand target along Y").center();
    drag(&mut window, tip, tip + vec2(15.0, -20.0));
    let raised = goal(&mut window).position - reached;
    assert!(raised.y > 0.05 && raised.x.abs() + raised.z.abs() < 2e-3, "{raised:?}");
    assert!(run(&mut window).script(false).contains("rightHand"));

    click(&mut window, "Let go");
    assert_eq!(hand(&mut window), animated);
}

#[test]
fn the_head_turns_to_its_target_once_a_layer_has_an_ik_pass() {
    let (window, _folder) = open(IDLE);
    let mut window = paused(window);
    click(&mut window, "IK");
    assert!(window.query_by_label("Look target").is_none());
    click(&mut window, "Add one");
    assert!(text(&window).contains("ik_pass = true"));

    let head = |window: &mut Window| {
        let pose = run(window).pose();
        pose.model_transform(pose.rig().joint("Head").unwrap()).rotation
    };
    let (before, from) = (head(&mut window), rect(&window, "Look target").center());
    drag(&mut window, from, from + vec2(0.0, 80.0));
    assert!(head(&mut window).angle_to(before) > 0.3);
}

#[test]
fn every_tab_copes_with_no_model_and_with_nothing_that_runs() {
    let bare = "format = 1\nclips.beat = { duration = 1, events = [{ name = 'a', at = 0.5 }] }\n\
                [[layers]]\nname = 'Base'\nstates.Idle.play = 'beat'\n";
    let (mut bare, _folder) = open(bare);
    click(&mut bare, "IK");
    bare.get_by_label_contains("IK targets need a humanoid");
    click(&mut bare, "Clip");
    bare.get_by_label("event 1");
    click(&mut bare, "Avatar");
    until(&mut bare, |window| window.query_by_label_contains("Not a humanoid").is_some());
    click(&mut bare, "Masks");
    assert_eq!(caption(&bare), "Mask of layer Base  ·  no mesh, bones or sprites to draw");

    let (mut missing, _folder) = open(&IDLE.replace("mannequin", "absent"));
    for tab in ["Clip", "Avatar"] {
        click(&mut missing, tab);
        missing.get_by_label("Nothing can run yet");
    }
}

#[test]
#[ignore = "needs the corpus, at SINEW_CORPUS"]
fn real_characters_are_framed() {
    for path in [
        "gltf/kaykit/Knight.glb",
        "bvh/cmu/02_01.bvh",
        "vrm/debug_robot.vrm",
        "unity/minebot-4x/Assets/Controllers/MineBot.controller",
    ] {
        let mut window = paused(window(Project::open(corpus(path))));
        run(&mut window).advance(120);
        settle(&mut window);
        let (bones, view) = (Rect::from_points(&joint_dots(&window)), viewport(&window));
        let is_seen = bones.intersect(view).size().max_elem() > 0.25 * view.height();
        assert!(is_seen && view.contains(bones.center()), "{path}: {bones:?}");
    }
}
