//! What a clip carries besides its pose: events, windows, markers, curves and sprites.

use sinew::animator::Location;
use sinew::animator::desc::{
    ClipDesc, CurveDesc, CurveShape, EventDesc, Extrapolation, KeyDesc, MarkerDesc, SpriteKeyDesc,
    Value, WindowDesc,
};

use super::form::{FRACTION, Form, PLAIN, SECONDS};
use crate::document::{numbered, place};

const SHAPES: [(CurveShape, &str); 3] =
    [(CurveShape::Linear, "Straight"), (CurveShape::Smooth, "Smooth"), (CurveShape::Step, "Steps")];
const WRAPS: [(Extrapolation, &str); 3] = [
    (Extrapolation::Clamp, "Holds"),
    (Extrapolation::Loop, "Repeats"),
    (Extrapolation::PingPong, "Goes to and fro"),
];

pub(super) fn show(form: &mut Form, at: &Location, clip: &mut ClipDesc) {
    let seconds = form.project().character().and_then(|own| own.clip(place::name(at)).ok());
    let seconds = seconds.map_or(1.0, |animation| animation.duration());
    let middle = super::timing::rounded(seconds / 2.0);

    let mut first = EventDesc::default();
    (first.name, first.at) = ("event".into(), middle);
    list(form, &at.at("events"), ["Events", "Add an event"], &mut clip.events, first, event);

    let mut first = WindowDesc::default();
    (first.name, first.to) = ("window".into(), middle);
    list(
        form,
        &at.at("windows"),
        ["Windows", "Add a window"],
        &mut clip.windows,
        first,
        |form, at, window| {
            form.named_member(at, "window", 1, &window.name);
            form.row("From, to", |form, _| {
                let width = form.share(2);
                form.drag("Window opens", &mut window.from, &SECONDS, width);
                form.drag("Window closes", &mut window.to, &SECONDS, width);
            });
        },
    );

    let mut first = MarkerDesc::default();
    (first.name, first.at) =
        (numbered("marker", |name| clip.markers.iter().any(|own| own.name == name)), middle);
    list(
        form,
        &at.at("markers"),
        ["Markers", "Add a marker"],
        &mut clip.markers,
        first,
        |form, at, marker| {
            form.named_member(at, "marker", 1, &marker.name);
            form.number("At", &mut marker.at, &SECONDS);
        },
    );

    form.fold("Curves", !clip.curves.is_empty(), |form| {
        for (name, own) in &mut clip.curves {
            let at = at.at("curves").at(name);
            form.card(&at, |form| curve(form, &at, own));
        }
        if form.button("Add a curve") {
            let mut curve = CurveDesc::default();
            curve.keys.push(KeyDesc::default());
            clip.curves.insert(numbered("curve", |name| clip.curves.contains_key(name)), curve);
            form.is_changed = true;
        }
    });
    sprites(form, at, clip);
}

/// A section with a card for each item, and a button that adds `first`.
fn list<T>(
    form: &mut Form,
    list: &Location,
    [title, adding]: [&str; 2],
    items: &mut Vec<T>,
    first: T,
    fields: impl Fn(&mut Form, &Location, &mut T),
) {
    form.fold(title, title == "Events" || !items.is_empty(), |form| {
        for (index, item) in items.iter_mut().enumerate() {
            form.card(&list.at(index), |form| fields(form, &list.at(index), item));
        }
        if form.button(adding) {
            items.push(first);
            form.is_changed = true;
        }
    });
}

fn event(form: &mut Form, at: &Location, event: &mut EventDesc) {
    form.named_member(at, "event", 1, &event.name);
    form.number("At: Seconds into the clip", &mut event.at, &SECONDS);
    form.or(&mut event.value, Value::Text(String::new()), |form, value| {
        form.row("Value: Text or a number to carry", |form, name| form.value(name, value));
    });
    form.fold(
        "More to carry",
        event.float.is_some() || event.int.is_some() || event.asset.is_some(),
        |form| {
            form.maybe_number("Float", &mut event.float, 0.0, &PLAIN);
            form.maybe("Int", &mut event.int, 0, |form, name, value| {
                form.drag_integer(name, value)
            });
            form.text(
                "Asset: One of the game's assets, which Sinew passes on unread",
                &mut event.asset,
                "",
            );
        },
    );
}

fn curve(form: &mut Form, at: &Location, curve: &mut CurveDesc) {
    form.named_member(at, "curve", 1, place::name(at));
    form.choice("Shape: How keys with no slopes are joined", &mut curve.shape, &SHAPES);
    form.choice("Before: What it does before its first key", &mut curve.before, &WRAPS);
    form.choice("After: What it does after its last key", &mut curve.after, &WRAPS);
    form.flag("Normalised: Its times run from 0 to 1 over the clip", &mut curve.normalized);
    let mut next = KeyDesc::default();
    (next.at, next.value) =
        curve.keys.last().map_or((0.0, 0.0), |last| (last.at + 0.25, last.value));
    // An imported curve can have a key on every frame.
    form.fold("Keys", curve.keys.len() <= 8, |form| {
        for (index, key) in curve.keys.iter_mut().enumerate() {
            let at = at.at("keys").at(index);
            form.card(&at, |form| {
                form.member(&at, "key", 1, |form| {
                    form.line(|form| {
                        let width = form.share(2);
                        form.drag("Time of the key", &mut key.at, &SECONDS, width);
                        form.drag("Value of the key", &mut key.value, &PLAIN, width);
                    });
                });
                form.maybe_numbers(
                    "Slopes: Arriving and leaving, per second",
                    &mut key.slopes,
                    [0.0; 2],
                    &PLAIN,
                );
                if key.slopes.is_some() || key.weights.is_some() {
                    form.maybe_numbers(
                        "Weights: How far each slope reaches into its segment",
                        &mut key.weights,
                        [0.33; 2],
                        &FRACTION,
                    );
                }
            });
        }
        if form.button("Add a key") {
            curve.keys.push(next);
            form.is_changed = true;
        }
    });
}

fn sprites(form: &mut Form, at: &Location, clip: &mut ClipDesc) {
    form.fold("Sprites", !clip.sprites.is_empty(), |form| {
        for (target, keys) in &mut clip.sprites {
            let at = at.at("sprites").at(target);
            form.card(&at, |form| {
                form.named_member(&at, "target", 1, target);
                for (index, key) in keys.iter_mut().enumerate() {
                    form.member(&at.at(index), "sprite", 1, |form| {
                        form.line(|form| {
                            form.drag("Time of the sprite", &mut key.at, &SECONDS, 64.0);
                            let typed =
                                form.typed("Sprite", &key.show, "sheet#frame", form.share(1));
                            form.put(&mut key.show, typed);
                        });
                    });
                }
                if form.button("Add a sprite") {
                    let mut next = keys.last().cloned().unwrap_or_default();
                    (next.at, form.is_changed) = (super::timing::rounded(next.at + 0.1), true);
                    keys.push(next);
                }
            });
        }
        if form.button("Add a target") {
            let mut first = SpriteKeyDesc::default();
            (first.show, form.is_changed) = ("#0".into(), true);
            clip.sprites
                .insert(numbered("Body", |name| clip.sprites.contains_key(name)), vec![first]);
        }
    });
}
