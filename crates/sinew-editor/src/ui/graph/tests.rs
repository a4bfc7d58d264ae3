use eframe::egui::{Rect, pos2};

use super::chart::Role;
use super::*;

const NESTED: &str = r#"
format = 1
[[layers]]
name = "Base"
any_state = [{ to = "Hop", when = "hit" }, { to = "Idle", when = "reset", mute = true }]
states.Idle.transitions = [
  { to = "Air", when = "jump" },
  { to = "Leap", when = "jump  and\n fast", exit_time = 0.5 },
  { to = "Idle", exit_time = 1.0 },
  { to = "Nowhere", when = "jump" },
]
[layers.machines.Air]
entry = [{ to = "Leap", when = "fast" }]
exit = [{ to = "Idle" }]
states.Hop.transitions = [{ to = "Leap", when = "fast" }, { to = "Exit", exit_time = 1.0 }]
states.Leap.transitions = [{ to = "Idle", when = "hit" }]
[[layers]]
name = "Hurt"
sync = "Base"
states."Air/Hop".play = "limp"
"#;

fn drawn(text: &str, layer: usize, machine: &Location, places: &mut Places) -> Chart {
    let mut chart = Chart::new(&toml::from_str(text).unwrap(), layer, machine);
    places.apply(&mut chart, None);
    routes::route_all(&mut chart);
    chart
}

fn top(text: &str) -> Chart {
    drawn(text, 0, &place::of_layer(0), &mut Places::default())
}

fn arrows(chart: &Chart) -> Vec<String> {
    let names = |ends: [usize; 2]| ends.map(|end| &chart.nodes[end].name[..]).join(">");
    chart.arrows.iter().map(|arrow| names(arrow.ends)).collect()
}

/// A layer of `count` states with up to three transitions each, one in `placed` of them at a position.
fn random(count: usize, placed: usize, seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut text =
        "format = 1\n[[layers]]\nname = 'Base'\nany_state = [{ to = 'S0', when = 'a' }]\n"
            .to_owned();
    for index in 0..count {
        let ways = (0..rng.usize(..4))
            .map(|_| format!("{{ to = 'S{}', when = 'go' }}", rng.usize(..count)));
        text +=
            &format!("states.S{index}.transitions = [{}]\n", ways.collect::<Vec<_>>().join(","));
        if index % placed == placed - 1 {
            text +=
                &format!("states.S{index}.position = [{}, {}]\n", index % 5 * 200, index / 5 * 60);
        }
    }
    text
}

#[test]
fn transitions_that_cross_machines_end_at_what_stands_for_their_far_end() {
    let outer = top(NESTED);
    assert_eq!(
        arrows(&outer).join(" "),
        "Entry>Idle Any State>Air Any State>Idle Idle>Air Idle>Air Idle>Idle Air>Idle Air>Idle"
    );
    assert_eq!(outer.arrows[4].label, "jump and fast\nexit 0.5");
    assert_eq!(outer.arrows.iter().position(|arrow| arrow.is_muted), Some(2));

    let air = place::of_layer(0).at("machines").at("Air");
    let inner = drawn(NESTED, 0, &air, &mut Places::default());
    assert_eq!(
        arrows(&inner).join(" "),
        "Entry>Hop Any State>Hop Idle>Leap Entry>Leap Exit>Idle Hop>Leap Hop>Exit Leap>Idle"
    );
    let idle = inner.nodes.iter().find(|node| node.name == "Idle").unwrap();
    assert_eq!((idle.role, &idle.detail[..]), (Role::Elsewhere, "in Base"));
}

#[test]
fn a_synced_layer_has_its_sources_arrows_and_its_own_clips() {
    let air = place::of_layer(0).at("machines").at("Air");
    let [source, synced] = [0, 1].map(|layer| drawn(NESTED, layer, &air, &mut Places::default()));
    assert_eq!(arrows(&synced), arrows(&source));
    assert_eq!(synced.nodes[0].detail, "limp");
    assert_eq!(synced.nodes[0].subject().to_string(), "layers[1].states.Air/Hop");
    assert_eq!(synced.nodes[1].subject().to_string(), "layers[0].machines.Air.states.Leap");
}

#[test]
fn no_two_nodes_overlap_and_no_two_arrows_coincide() {
    for (seed, (count, placed)) in
        (0..).zip([(1, 9), (7, 99), (30, 99), (30, 1), (30, 3), (120, 200)])
    {
        let chart = top(&random(count, placed, seed));
        for (index, node) in chart.nodes.iter().enumerate() {
            assert!(node.rect.is_finite() && node.given.is_none_or(|at| at == node.rect.min));
            assert!(
                chart.nodes[..index]
                    .iter()
                    .all(|other| !other.rect.intersects(node.rect.shrink(1.0)))
            );
        }
        for (index, arrow) in chart.arrows.iter().enumerate() {
            let points = &arrow.route.points;
            for (node, end) in arrow.ends.into_iter().zip([points[0], points[points.len() - 1]]) {
                let gap = chart.nodes[node].rect.signed_distance_to_pos(end);
                assert!(gap.abs() < 2.0, "{} ends {gap} from its node", arrow.at);
            }
            let middle = arrow.route.at(0.5).unwrap().0;
            let mut beside = chart.arrows[..index].iter().filter(|other| {
                other.ends == arrow.ends || other.ends == [arrow.ends[1], arrow.ends[0]]
            });
            assert!(beside.all(|other| other.route.distance(middle) > 4.0), "{}", arrow.at);
        }
    }
}

#[test]
fn an_arrow_bends_round_a_node_in_its_way() {
    let chart = top("format = 1\n[[layers]]\nname = 'Base'\n\
         states.A = { position = [0, 0], transitions = [{ to = 'C', when = 'go' }] }\n\
         states.B.position = [220, 0]\nstates.C.position = [440, 0]");
    let (route, between) = (&chart.arrows[1].route, chart.nodes[1].rect);
    assert!(route.pieces().all(|piece| !space::crosses(piece, between)));
    assert!(!between.contains(route.label.unwrap()));
}

#[test]
fn an_arrow_winds_through_a_gap_in_a_wall_of_nodes() {
    let wall = (-6..=6).map(|row| format!("states.W{}.position = [300, {}]\n", row + 6, row * 70));
    let chart = top(&format!(
        "format = 1\n[[layers]]\nname = 'Base'\n\
         states.A = {{ position = [0, -200], transitions = [{{ to = 'B', when = 'go' }}] }}\n\
         states.B.position = [600, 200]\n{}",
        wall.collect::<String>()
    ));
    let route = &chart.arrows[1].route;
    for node in chart.nodes.iter().filter(|node| node.name.starts_with('W')) {
        assert!(route.pieces().all(|piece| !space::crosses(piece, node.rect)), "{}", node.name);
    }
}

#[test]
fn an_edit_moves_no_other_node() {
    let (text, mut places, layer) = (random(12, 99, 3), Places::default(), place::of_layer(0));
    let before = drawn(&text, 0, &layer, &mut places);
    let more = text + "states.New.transitions = [{ to = 'S3', when = 'go' }]\n";
    let added = drawn(&more, 0, &layer, &mut places);
    for node in &before.nodes {
        assert_eq!(added.nodes[added.node_of(&node.at).unwrap()].rect, node.rect, "{}", node.name);
    }

    let mut renamed = Chart::new(&toml::from_str(&more.replace("S3", "Run")).unwrap(), 0, &layer);
    places.apply(&mut renamed, Some(&added));
    assert!(
        renamed.nodes.iter().map(|node| node.rect).eq(added.nodes.iter().map(|node| node.rect))
    );
}

#[test]
fn wild_positions_are_drawn_somewhere() {
    let chart = top("format = 1\n[[layers]]\nname = 'Base'\n\
         states.A = { position = [nan, 0], transitions = [{ to = 'B', when = 'go' }] }\n\
         states.B = { position = [-3e38, 3e38], transitions = [{ to = 'C', when = 'go' }] }\n\
         states.C.position = [-3e38, 3e38]");
    assert!(chart.bounds().is_finite());
}

#[test]
fn zooming_holds_the_point_under_the_pointer() {
    let mut camera = Camera::default();
    camera.set_view(Rect::from_min_max(pos2(100.0, 50.0), pos2(900.0, 650.0)), || {
        top(NESTED).bounds()
    });
    assert!(camera.visible().contains_rect(top(NESTED).bounds()));
    let (pointer, zoom) = (pos2(200.0, 500.0), camera.zoom);
    let held = camera.to_graph(pointer);
    camera.zoom_at(pointer, 1.5);
    assert_eq!(camera.zoom, 1.5 * zoom);
    assert!(camera.to_screen(held).distance(pointer) < 1e-3);
}
