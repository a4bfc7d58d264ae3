use crate::fixture::{Actor, actor, near};

fn tree(body: &str) -> Actor {
    actor(&format!("root_motion = 'Root'\ntrees.t = {{ {body} }}"), "states.A.play = 't'")
}

/// A plane with a clip of its own at each point.
fn plane(blend: &str, points: &[[i32; 2]]) -> impl FnMut([f32; 2], [i32; 2]) -> f32 + use<> {
    let clips: String =
        points.iter().map(|point| format!("clips.'{point:?}'.duration = 1.0\n")).collect();
    let children: String =
        points.iter().map(|point| format!("{{ play = '{point:?}', at = {point:?} }},")).collect();
    let mut a = actor(
        &format!(
            "{clips}trees.t = {{ blend = '{blend}', by = ['u', 'v'], children = [{children}] }}"
        ),
        "states.A.play = 't'",
    );
    move |[u, v], child| a.set("u", u).set("v", v).tick(0.0).weight(&format!("{child:?}"))
}

const AXES: [[i32; 2]; 9] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [0, 0], [2, 0], [0, 2], [-2, 0], [0, -2]];

#[test]
fn a_line_blends_its_neighbours_and_clamps() {
    let mut a = tree(
        "blend = '1d', by = 'u', children = [{ play = 'X0', at = 0 }, { play = 'X20', at = 6 }, { play = 'X10', at = 2 }]",
    );
    for (u, weights) in [(3.0, [0.0, 0.75, 0.25]), (-1.0, [1.0, 0.0, 0.0]), (9.0, [0.0, 0.0, 1.0])]
    {
        a.set("u", u).tick(0.1);
        assert_eq!(["X0", "X10", "X20"].map(|clip| a.weight(clip)), weights);
    }
}

#[test]
fn simple_directional_gives_the_remainder_to_the_center_or_to_all() {
    for (points, expected) in [
        (&AXES[..5], &[0.25, 0.25, 0.0, 0.0, 0.5][..]),
        (&AXES[..4], &[0.375, 0.375, 0.125, 0.125]),
    ] {
        let mut weight = plane("simple_directional", points);
        points
            .iter()
            .zip(expected)
            .for_each(|(&child, &expected)| near(weight([0.25, 0.25], child), expected));
        near(weight([3.0, 1.0], [1, 0]), 0.75);
    }
}

#[test]
fn freeform_trees_give_unitys_weights() {
    let (o, x1, y1, x2, y2) = ([0, 0], [1, 0], [0, 1], [2, 0], [0, 2]);
    let (mut cartesian, mut directional) =
        (plane("freeform_cartesian", &AXES), plane("freeform_directional", &AXES));
    for (point, child, by_cartesian, by_directional) in [
        ([0.25, 0.25], o, 0.6, 0.531024),
        ([0.25, 0.25], y1, 0.2, 0.234488),
        ([0.75, 0.25], o, 0.2, 0.190379),
        ([0.75, 0.25], x1, 0.6, 0.639612),
        ([0.75, 0.25], y1, 0.2, 0.170009),
        ([1.0, 1.0], x1, 0.5, 0.273459),
        ([1.0, 1.0], y2, 0.0, 0.226541),
        ([2.0, 1.0], x2, 1.0, 0.704833),
        ([2.0, 1.0], y2, 0.0, 0.295167),
    ] {
        near(cartesian(point, child), by_cartesian);
        near(directional(point, child), by_directional);
    }
}

#[test]
fn weights_are_continuous_and_sum_to_one() {
    let mut rng = fastrand::Rng::with_seed(7);
    for blend in ["simple_directional", "freeform_directional", "freeform_cartesian"] {
        for _ in 0..8 {
            // One child in each quadrant, so that no gap reaches half a turn.
            let corners = [[1, 1], [-1, 1], [-1, -1], [1, -1]]
                .map(|signs| signs.map(|sign| sign * rng.i32(1..4)));
            let points = [&corners[..], &[[0, 0]]].concat();
            let (mut weight, [from, to]) =
                (plane(blend, &points), [(); 2].map(|()| [(); 2].map(|()| rng.f32() * 8.0 - 4.0)));
            let mut before: Option<Vec<f32>> = None;
            for step in 0..=1000_u16 {
                let point = [0, 1]
                    .map(|axis| from[axis] + (to[axis] - from[axis]) * f32::from(step) / 1000.0);
                let now: Vec<f32> = points.iter().map(|&child| weight(point, child)).collect();
                near(now.iter().sum::<f32>(), 1.0);
                let jump = before
                    .iter()
                    .flatten()
                    .zip(&now)
                    .map(|(a, b)| (a - b).abs())
                    .fold(0.0, f32::max);
                assert!(jump < 0.03, "{blend} jumps by {jump} at {point:?} among {points:?}");
                before = Some(now);
            }
        }
    }
}

#[test]
fn direct_weights_stand_unless_normalised_from_above_one() {
    let direct = |normalize| {
        tree(&format!(
            "blend = 'direct', normalize = {normalize}, children = [{{ play = 'p', by = 'u' }}, {{ play = 'q', by = 'v' }}]"
        ))
    };
    for (normalize, given, weights) in [
        (true, [2.0, 3.0], [0.4, 0.6]),
        (true, [0.1, 0.2], [0.1, 0.2]),
        (false, [2.0, -3.0], [2.0, 0.0]),
    ] {
        let mut a = direct(normalize);
        near(a.set("u", given[0]).set("v", given[1]).tick(0.1).weight("p"), weights[0]);
        near(a.weight("q"), weights[1]);
    }
    near(direct(false).set("u", 0.8).set("v", 0.6).tick(0.1).layer(0).current().duration(), 1.4);
    near(direct(false).set("u", 0.2).tick(0.25).number("f"), 0.2 * 0.25 + 0.8 * 0.5);
}

#[test]
fn a_child_that_lacks_a_property_gives_its_default() {
    let mut a =
        tree("blend = '1d', by = 'u', children = [{ play = 'p', at = 0 }, { play = 'q', at = 1 }]");
    near(a.set("u", 0.3).tick(0.0).number("f"), 0.15);
    near(a.number("g"), 2.1);
}

#[test]
fn nested_trees_multiply_weights_and_share_one_phase() {
    let top = "trees.inner = { blend = '1d', by = 'v', children = [{ play = 'Walk', at = 0 }, { play = 'Run', at = 1 }] }
        trees.t = { blend = '1d', by = 'u', children = [{ play = 'inner', at = 0 }, { play = 'Half', at = 1 }] }";
    let mut a = actor(top, "states.A.play = 't'");
    near(a.set("v", 0.5).tick(0.0).layer(0).current().duration(), 0.9);
    near(a.set("v", 0.0).set("u", 0.5).tick(0.0).layer(0).current().duration(), 0.75);
    for _ in 0..5 {
        near(a.set("v", 0.5).tick(0.1).weight("Run"), 0.25);
        a.layer(0).clips().for_each(|clip| near(clip.time / clip.animation.duration(), a.time()));
    }
}

#[test]
fn a_child_has_its_own_speed_direction_and_offset() {
    let x = |options| {
        tree(&format!(
            "blend = '1d', by = 'u', children = [{{ play = 'ramp', at = 0, {options} }}]"
        ))
        .tick(0.125)
        .x()
    };
    near(x("speed = 2.0"), 0.25);
    near(x("speed = -1.0"), 0.875);
    near(x("cycle_offset = 0.5"), 0.625);
}

#[test]
fn positions_can_be_even_or_measured_from_root_motion() {
    let line = |options| {
        tree(&format!(
            "blend = '1d', by = 'u', {options}, children = [{{ play = 'Walk' }}, {{ play = 'Run' }}]"
        ))
    };
    near(line("positions = 'even', range = [2, 6]").set("u", 3.0).tick(0.0).weight("Run"), 0.25);
    near(line("positions = 'speed'").set("u", 2.0).tick(0.0).weight("Run"), 1.0 / 3.0);
    near(
        line("positions = 'even', homogeneous_speed = true")
            .tick(0.1)
            .step
            .root_motion()
            .translation
            .z,
        0.25,
    );
    let turns = "blend = '1d', by = 'u', positions = 'turn_degrees', children = [{ play = 'Walk' }, { play = 'Veer' }]";
    near(tree(turns).set("u", 9.0).tick(0.0).weight("Veer"), 0.2);
}

#[test]
fn markers_keep_feet_in_step_when_clips_start_on_different_feet() {
    let top = "clips.a = { from = '#Ramp', loop = true, markers = [{ name = 'left', at = 0 }, { name = 'right', at = 0.5 }] }
        clips.b = { from = '#Ramp', loop = true, markers = [{ name = 'right', at = 0.1 }, { name = 'left', at = 0.7 }] }
        trees.t = { blend = '1d', by = 'u', children = [{ play = 'a', at = 0 }, { play = 'b', at = 1 }] }";
    let mut a = actor(top, "states.A.play = 't'");
    a.set("u", 0.5);
    for expected in [0.9, 0.1, 0.4, 0.7, 0.9] {
        near(a.tick(0.25).layer(0).clips().last().unwrap().time, expected);
    }
}
