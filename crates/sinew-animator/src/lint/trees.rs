//! Trees that blend badly.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use super::Subject;
use crate::animation::Mark;
use crate::graph::{Leaf, Motion, Node, PlaneRule};
use crate::{Diagnostics, Location};

/// How many times longer than another a loop may be that shares its phase.
const MAX_LENGTH_RATIO: f32 = 3.0;

/// The same for a child at the origin: an idle is usually long, and nearly still.
const MAX_IDLE_RATIO: f32 = 10.0;

/// Directions closer than this many radians are the same.
const SAME_DIRECTION: f32 = 1e-3;

type Child<'a> = ([f32; 2], &'a Node);

pub(super) fn check(subject: &Subject, out: &mut Diagnostics) {
    for (index, ((name, is_mirrored), motion)) in subject.graph.motions.iter().enumerate() {
        let at = Location::of("trees").at(name);
        if *is_mirrored || !subject.desc.trees.contains_key(name) || !subject.is_sound(&at) {
            continue;
        }
        let children: Vec<Child> = match &motion.root {
            Node::Line { children, .. } => {
                children.iter().map(|(x, node)| ([*x, 0.0], node)).collect()
            }
            Node::Plane { children, .. } => children.iter().map(|(at, node)| (*at, node)).collect(),
            _ => Vec::new(),
        };
        let is_measured = subject.desc.trees[name].children.iter().any(|child| child.at.is_none());
        let has_sound_clips = subject.is_motion_sound(index);
        if !is_measured || has_sound_clips && subject.is_sound(&Location::of("root_motion")) {
            // Sprites are chosen and never blended, so a tree of them needs no centre.
            let blends =
                subject.leaves(motion).iter().any(|leaf| leaf.animation.sprites.is_empty());
            let points = sorted_points(&children);
            same_places(&motion.root, &points, is_measured, &at.at("children"), out);
            placement(&motion.root, points, blends, &at.at("children"), out);
        }
        if has_sound_clips {
            let is_line = matches!(motion.root, Node::Line { .. });
            let blended = if is_line { children.windows(2).collect() } else { vec![&children[..]] };
            for children in blended {
                unequal_lengths(subject, children, &at.at("children"), out);
            }
            doubled_events(subject, motion, &at.at("events"), out);
        }
    }
}

fn sorted_points(children: &[Child]) -> Vec<[f32; 2]> {
    let mut points: Vec<[f32; 2]> = children.iter().map(|(point, _)| *point).collect();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    points
}

fn same_places(
    tree: &Node,
    sorted: &[[f32; 2]],
    is_measured: bool,
    at: &Location,
    out: &mut Diagnostics,
) {
    for pair in sorted.windows(2).filter(|pair| pair[0] == pair[1]) {
        let [x, y] = pair[0];
        let place =
            if matches!(tree, Node::Line { .. }) { x.to_string() } else { format!("[{x}, {y}]") };
        let message = format!("two children are both at {place}, so no value tells them apart");
        let remedy = if is_measured && pair[0] == [0.0; 2] {
            "no travel was measured; check `root_motion` and the clips' `up_axis`, or give each an `at`"
        } else {
            "give each an `at` of its own"
        };
        out.warn("duplicate-position", at, message, remedy);
    }
}

/// `points` are sorted.
fn placement(
    tree: &Node,
    mut points: Vec<[f32; 2]>,
    blends: bool,
    at: &Location,
    out: &mut Diagnostics,
) {
    points.dedup();
    if let Node::Plane { rule: rule @ (PlaneRule::Simple | PlaneRule::Polar), .. } = tree {
        if blends && !points.contains(&[0.0; 2]) {
            out.warn(
                "no-center",
                at,
                "no child is at [0, 0], so small inputs blend clips that go opposite ways",
                "add one there, such as an idle",
            );
        }
        directions(*rule, &points, at, out);
    }
}

fn directions(rule: PlaneRule, points: &[[f32; 2]], at: &Location, out: &mut Diagnostics) {
    let off_center = points.iter().filter(|&&point| point != [0.0; 2]);
    let mut around: Vec<(f32, [f32; 2])> =
        off_center.map(|&[x, y]| (libm::atan2f(y, x), [x, y])).collect();
    around.sort_by(|a, b| a.0.total_cmp(&b.0));
    around.extend(around.first().map(|&(angle, point)| (angle + TAU, point)));
    for pair in around.windows(2) {
        let (gap, from, to) = (pair[1].0 - pair[0].0, pair[0].1, pair[1].1);
        if gap > PI - SAME_DIRECTION {
            out.warn(
                "direction-gap",
                at,
                format!(
                    "no child covers the {:.0}° from {from:?} round to {to:?}",
                    gap.to_degrees()
                ),
                "add one in between, or use `blend = \"freeform_cartesian\"`",
            );
        } else if gap < SAME_DIRECTION && rule == PlaneRule::Simple {
            out.warn(
                "duplicate-position",
                at,
                format!("{from:?} and {to:?} lie in one direction, and this tree takes one child for each"),
                "use `blend = \"freeform_directional\"`",
            );
        }
    }
}

fn unequal_lengths(subject: &Subject, children: &[Child], at: &Location, out: &mut Diagnostics) {
    let loops = children.iter().filter_map(|&(point, node)| {
        let Node::Leaf(leaf) = node else { return None };
        let leaf = &subject.graph.leaves[*leaf as usize];
        let ratio = if point == [0.0; 2] { MAX_IDLE_RATIO } else { MAX_LENGTH_RATIO };
        (leaf.is_looping && leaf.animation.duration > 0.0).then_some((leaf, ratio))
    });
    let lengths = loops.clone().map(|(leaf, _)| leaf);
    let Some(short) = lengths.min_by(|a, b| a.length.total_cmp(&b.length)) else { return };
    let mut too_long = loops.filter(|(leaf, ratio)| leaf.length > short.length * ratio);
    if let Some((long, _)) = too_long.next() {
        let [long, short] = [long, short]
            .map(|leaf| format!("`{}` ({:.2} s)", subject.clip_name(leaf), leaf.length));
        out.warn(
            "unequal-lengths",
            at,
            format!("{long} and {short} share one phase, so a blend plays both at the wrong pace"),
            "cut each to a single cycle with `range`, or give a child a `speed`",
        );
    }
}

fn doubled_events(subject: &Subject, motion: &Motion, at: &Location, out: &mut Diagnostics) {
    if motion.fires_all_events
        && let Err((event, leaves)) = events_of(&subject.graph.leaves, &motion.root)
    {
        let [first, second] = leaves.map(|leaf| subject.clip_name(leaf));
        out.warn(
            "doubled-events",
            at,
            format!("`{event}` fires twice while `{first}` and `{second}` blend"),
            "remove `events = \"all\"`, so that only the heaviest clip fires",
        );
    }
}

/// By the name of an event, a leaf that fires it.
type Events<'a> = BTreeMap<&'a str, &'a Leaf>;

/// The events that `node` can fire; or one of them, and two leaves that can fire it together.
fn events_of<'a>(leaves: &'a [Leaf], node: &Node) -> Result<Events<'a>, (&'a str, [&'a Leaf; 2])> {
    if let &Node::Leaf(index) = node {
        let leaf = &leaves[index as usize];
        let moments = leaf.animation.marks.iter().filter_map(|(_, mark)| match mark {
            Mark::Moment(event) => Some((event.name.as_str(), leaf)),
            Mark::Edge { .. } => None,
        });
        return Ok(moments.collect());
    }
    let (mut all, mut previous) = (Events::new(), Events::new());
    for child in node.children() {
        let own = events_of(leaves, child)?;
        // On a line, only neighbours blend.
        let rivals = if matches!(node, Node::Line { .. }) { &previous } else { &all };
        for (&event, &leaf) in &own {
            if let Some(&rival) = rivals.get(event) {
                return Err((event, [rival, leaf]));
            }
        }
        all.extend(&own);
        previous = own;
    }
    Ok(all)
}
