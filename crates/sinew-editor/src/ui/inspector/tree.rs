//! A blend tree's fields, and its children's.

use sinew::animator::Location;
use sinew::animator::desc::{
    ChildDesc, ControllerDesc, OneOrTwo, Positions, TreeDesc, TreeEvents, TreeKind,
};

use super::form::{Form, PLAIN};
use crate::document::{Names, place};
use crate::ui::choices;

const KINDS: [(TreeKind, &str); 5] = [
    (TreeKind::Line, "1D"),
    (TreeKind::SimpleDirectional, "2D simple directional"),
    (TreeKind::FreeformDirectional, "2D freeform directional"),
    (TreeKind::FreeformCartesian, "2D freeform Cartesian"),
    (TreeKind::Direct, "Direct"),
];
const ON_A_LINE: [(Positions, &str); 8] = [
    (Positions::Given, "As given"),
    (Positions::Even, "Evenly"),
    (Positions::Speed, "By speed"),
    (Positions::VelocityX, "By velocity along X"),
    (Positions::VelocityY, "By velocity along Y"),
    (Positions::VelocityZ, "By velocity along Z"),
    (Positions::TurnDegrees, "By turning, in degrees"),
    (Positions::TurnRadians, "By turning, in radians"),
];
const IN_A_PLANE: [(Positions, &str); 3] = [
    (Positions::Given, "As given"),
    (Positions::VelocityXz, "By velocity along X and Z"),
    (Positions::TurnAndSpeed, "By turning and speed"),
];

/// How many parameters the tree itself has.
fn axes(kind: TreeKind) -> usize {
    match kind {
        TreeKind::Direct => 0,
        TreeKind::Line => 1,
        _ => 2,
    }
}

fn listed<T: Clone>(values: Option<&OneOrTwo<T>>) -> Vec<T> {
    match values {
        Some(OneOrTwo::One(one)) => vec![one.clone()],
        Some(OneOrTwo::Two(two)) => two.to_vec(),
        _ => Vec::new(),
    }
}

/// The first `count` of `values`.
fn first<T>(count: usize, values: impl IntoIterator<Item = T>) -> Option<OneOrTwo<T>> {
    let mut values = values.into_iter().take(count);
    Some(match (values.next()?, values.next()) {
        (x, Some(y)) => OneOrTwo::Two([x, y]),
        (x, None) => OneOrTwo::One(x),
    })
}

pub(super) fn show(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let Some(old) = desc.trees.get(place::name(at)) else { return };
    form.own_name(at, place::name(at));
    form.edit(at, old, |form, tree| {
        form.choice("Blend: How parameters become weights", &mut tree.blend, &KINDS);
        let count = axes(tree.blend);
        if count != axes(old.blend) {
            reshape(tree, choices::floats(desc));
        }
        let mut by: Vec<Option<String>> = listed(tree.by.as_ref()).into_iter().map(Some).collect();
        by.resize(count, None);
        let captions: &[&str] =
            if count == 1 { &["Parameter"] } else { &["Parameter X", "Parameter Y"] };
        for (caption, name) in captions.iter().zip(&mut by) {
            form.name(caption, name, "", |_| choices::floats(desc));
        }
        if form.is_changed {
            tree.by = first(count, by.into_iter().flatten().cycle());
        }
        if count == 0 {
            form.flag(
                "Normalise: Scales the weights down when they sum to more than 1",
                &mut tree.normalize,
            );
        } else {
            let options: &[_] = if count == 1 { &ON_A_LINE } else { &IN_A_PLANE };
            form.choice(
                "Positions: Places the children that have no position of their own",
                &mut tree.positions,
                options,
            );
            if tree.positions == Positions::Given && old.positions != Positions::Given {
                place_all(tree);
            }
        }
        if tree.positions == Positions::Even || tree.range.is_some() {
            form.or(&mut tree.range, [0.0, 1.0], |form, range| {
                form.row("Range: The span that the children are spread over", |form, name| {
                    form.drags(name, range, &PLAIN)
                });
            });
        }
        form.flag(
            "Even speed: Scales each clip's time, so that all travel at their average speed",
            &mut tree.homogeneous_speed,
        );
        let events = [
            (TreeEvents::Heaviest, "The heaviest clip's"),
            (TreeEvents::All, "Every playing clip's"),
        ];
        form.choice("Events: Whose events fire", &mut tree.events, &events);
        form.fold("Children", true, |form| children(form, desc, at, tree));
    });
    form.uses(desc, Names::Motion, place::name(at));
}

/// Gives the tree and its children the keys that its new kind needs, and no others.
fn reshape(tree: &mut TreeDesc, floats: Vec<String>) {
    let (count, mut by) = (axes(tree.blend), listed(tree.by.as_ref()));
    by.extend(floats.into_iter().filter(|name| !by.contains(name)).collect::<Vec<_>>());
    (tree.positions, tree.range, tree.normalize) = (Positions::Given, None, false);
    for child in &mut tree.children {
        child.by = by.first().filter(|_| count == 0).cloned();
        child.at = child
            .at
            .as_ref()
            .and_then(|at| first(count, listed(Some(at)).into_iter().chain([0.0])));
    }
    tree.by = first(count, by.into_iter().cycle());
    place_all(tree);
}

/// Puts each child that has no position one further along X than the others.
fn place_all(tree: &mut TreeDesc) {
    let xs = tree.children.iter().filter_map(|child| listed(child.at.as_ref()).first().copied());
    let mut x = xs.reduce(f32::max).unwrap_or(-1.0);
    for child in tree.children.iter_mut().filter(|child| child.at.is_none()) {
        x += 1.0;
        child.at = first(axes(tree.blend), [x, 0.0]);
    }
}

fn children(form: &mut Form, desc: &ControllerDesc, tree_at: &Location, tree: &mut TreeDesc) {
    let (axes, count, is_given) =
        (axes(tree.blend), tree.children.len(), tree.positions == Positions::Given);
    for (index, child) in tree.children.iter_mut().enumerate() {
        let at = tree_at.at("children").at(index);
        form.card(&at, |form| {
            form.member(&at, "child", count, |form| {
                form.line(|form| {
                    let (name, width) = (format!("Child {} plays", index + 1), form.share(1));
                    form.pick(&name, &mut child.play, ("Nothing", width), choices::motions);
                });
            });
            let field = |form: &mut Form, name: &str, at: &mut OneOrTwo<f32>| match at {
                OneOrTwo::One(x) => form.drags(name, std::slice::from_mut(x), &PLAIN),
                OneOrTwo::Two(both) => form.drags(name, both, &PLAIN),
                _ => {}
            };
            const POSITION: &str = "Position: Where it has full weight";
            match (&mut child.at, first(axes, [0.0; 2])) {
                (_, None) => {
                    form.name("Weight: The float that is its weight", &mut child.by, "", |_| {
                        choices::floats(desc)
                    })
                }
                (Some(at), _) if is_given => form.row(POSITION, |form, name| field(form, name, at)),
                (at, Some(origin)) => form.maybe(POSITION, at, origin, field),
            }
            form.row(
                "Speed, phase: Multiplies its rate, and shifts its loop against the others",
                |form, _| {
                    let width = (form.share(1) - 76.0) / 2.0;
                    form.or(&mut child.speed, 1.0, |form, speed| {
                        form.drag("Speed", speed, &PLAIN, width)
                    });
                    form.drag("Cycle offset", &mut child.cycle_offset, &PLAIN, width);
                    form.is_changed |= form.ui.checkbox(&mut child.mirror, "Mirror").changed();
                },
            );
        });
    }
    if form.button("Add a child") {
        let mut child = ChildDesc::default();
        child.by = choices::floats(desc).into_iter().next().filter(|_| axes == 0);
        tree.children.push(child);
        if is_given {
            place_all(tree);
        }
        form.is_changed = true;
    }
}
