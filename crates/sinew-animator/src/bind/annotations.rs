//! Checks and converts what a description adds to a clip: events, windows, markers and curves.

use std::sync::Arc;

use sinew_pose::{Curve, CurveKey, RawClip};

use crate::animation::{EventData, Mark, NamedCurve, Window, WindowSet};
use crate::desc::{ClipDesc, CurveDesc, CurveShape, EventDesc, Value};
use crate::time::{Cycles, Span};
use crate::{Diagnostics, Location};

/// People round a clip's duration when they write a time at its end, by up to this many seconds.
pub(super) const ROUNDING: f32 = 0.005;

/// `seconds`, if that is within a clip of `duration`.
pub(super) fn moment(
    seconds: f32,
    duration: f32,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> f32 {
    if !(0.0..=duration + ROUNDING).contains(&seconds) {
        let message = format!("{seconds} s is outside the clip, which lasts {duration:.3} s");
        diagnostics.error("invalid-value", at, message, "give seconds from the start of the clip");
    }
    seconds.max(0.0).min(duration)
}

fn phase(seconds: f32, duration: f32, at: &Location, diagnostics: &mut Diagnostics) -> f32 {
    let seconds = moment(seconds, duration, at, diagnostics);
    if duration > 0.0 { seconds / duration } else { 0.0 }
}

/// The clip's events and window edges in order of phase, and its windows.
pub(super) fn marks(
    desc: &ClipDesc,
    duration: f32,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> (Vec<(Cycles, Mark)>, Vec<Window>) {
    let (mut marks, mut windows) = (Vec::new(), Vec::new());
    for (index, event) in desc.events.iter().enumerate() {
        let at = at.at("events").at(index);
        let data = event_data(event, &at, diagnostics);
        marks.push((
            Cycles::new(phase(event.at, duration, &at.at("at"), diagnostics)),
            Mark::Moment(data),
        ));
    }
    for (index, window) in desc.windows.iter().enumerate() {
        let at = at.at("windows").at(index);
        let [from, to] = [("from", window.from), ("to", window.to)]
            .map(|(key, seconds)| Cycles::new(phase(seconds, duration, &at.at(key), diagnostics)));
        if index == WindowSet::BITS as usize {
            diagnostics.error(
                "limit",
                &at,
                format!("a clip can have {index} windows at most"),
                "use events for the rest",
            );
            break;
        } else if from >= to {
            diagnostics.error(
                "invalid-value",
                &at.at("to"),
                "the window closes before it opens",
                "make `to` later than `from`",
            );
        }
        let edge = |is_start| Mark::Edge { window: index as u8, is_start };
        marks.extend([(from, edge(true)), (to, edge(false))]);
        windows.push(Window {
            data: Arc::new(EventData::named(&window.name)),
            span: Span { from, to },
        });
    }
    Mark::sort(&mut marks);
    (marks, windows)
}

fn event_data(event: &EventDesc, at: &Location, diagnostics: &mut Diagnostics) -> Arc<EventData> {
    let mut data = EventData {
        float: event.float,
        int: event.int,
        asset: event.asset.clone(),
        ..EventData::named(&event.name)
    };
    match &event.value {
        None => {}
        Some(Value::Text(text)) => data.value = Some(text.clone()),
        Some(Value::Float(number)) if data.float.is_none() => data.float = Some(*number as f32),
        &Some(Value::Int(number)) if data.int.is_none() && i32::try_from(number).is_ok() => {
            // `1` may well stand for `1.0`.
            (data.int, data.float) = (Some(number as i32), data.float.or(Some(number as f32)));
        }
        Some(_) => {
            let remedy =
                "give a string, or a 32-bit number that `float` or `int` does not give already";
            diagnostics.error(
                "invalid-value",
                &at.at("value"),
                "an event cannot carry this value",
                remedy,
            );
        }
    }
    data.float = data.float.map(|number| diagnostics.number(at, number, -1e30..=1e30));
    Arc::new(data)
}

/// The clip's sync markers in order of phase. One at the very end stands for the start.
pub(super) fn markers(
    desc: &ClipDesc,
    duration: f32,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> Vec<(f32, String)> {
    let mut markers: Vec<(f32, String)> = Vec::new();
    for (index, marker) in desc.markers.iter().enumerate() {
        let at = at.at("markers").at(index).at("at");
        let phase = phase(marker.at, duration, &at, diagnostics).fract();
        if markers.iter().any(|(other, _)| (other - phase).abs() < 1e-4) {
            diagnostics.error(
                "invalid-value",
                &at,
                "another marker is at the same point of the loop",
                "move or remove one",
            );
        } else {
            markers.push((phase, marker.name.clone()));
        }
    }
    markers.sort_by(|a, b| a.0.total_cmp(&b.0));
    markers
}

/// The curves that the source brought, and those described.
pub(super) fn curves(
    desc: &ClipDesc,
    raw: &RawClip,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> Vec<NamedCurve> {
    let named = |name: &String, curve| NamedCurve { name: name.clone(), curve, reference: 0.0 };
    let imported = raw.curves.iter().filter(|(name, _)| !desc.curves.contains_key(*name));
    let mut curves: Vec<NamedCurve> =
        imported.map(|(name, curve)| named(name, curve.clone())).collect();
    for (name, described) in &desc.curves {
        match curve(described, raw.duration) {
            Ok(curve) => curves.push(named(name, curve)),
            Err(error) => diagnostics.refused(&at.at("curves").at(name).at("keys"), &error),
        }
    }
    curves
}

fn curve(desc: &CurveDesc, duration: f32) -> Result<Curve, sinew_pose::Error> {
    let stretch = if desc.normalized { duration.max(1e-6) } else { 1.0 };
    let straight = Curve::linear(desc.keys.iter().map(|key| (key.at * stretch, key.value)))?;
    let keys = straight.keys().iter().zip(&desc.keys).map(|(key, given)| {
        let usual = match desc.shape {
            CurveShape::Linear => key.slopes,
            CurveShape::Smooth => [0.0; 2],
            CurveShape::Step => [f32::INFINITY; 2],
        };
        let slopes = given.slopes.map_or(usual, |slopes| slopes.map(|slope| slope / stretch));
        CurveKey { slopes, weights: given.weights.unwrap_or(key.weights), ..*key }
    });
    Ok(Curve::new(keys.collect())?.extrapolated(desc.before, desc.after))
}
