//! The recording, a row for each thing that changes.

use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Shape, Ui, pos2, vec2,
};
use indexmap::IndexSet;
use sinew::Event;
use sinew::animator::EventKind;
use sinew::animator::desc::ParameterKind;
use sinew::assets::internal::spelling::inline;

use crate::Run;
use crate::run::{Moment, Scripted};
use crate::ui::{text, theme};

pub(super) const HEIGHT: f32 = 19.0;
/// The points between the samples of what varies smoothly.
const SAMPLE_PITCH: f32 = 2.0;
/// How near, in points, the pointer must be to an event.
const REACH: f32 = 4.0;

/// The recorded ticks that are in view.
pub(super) struct Strip<'a> {
    first: u64,
    moments: Vec<&'a Moment>,
    /// Where `first` is on the screen.
    origin: f32,
    /// Points to a tick.
    pub pitch: f32,
}

impl<'a> Strip<'a> {
    /// With `count` ticks, from `left` on, across `xs`.
    pub(super) fn new(run: &'a Run, left: f64, count: f64, xs: Rangef) -> Self {
        let (first, pitch) = (left as u64, xs.span().max(1.0) / count as f32);
        let moments = (first..=first + count as u64 + 1).map_while(|tick| run.moment(tick));
        Self {
            first,
            moments: moments.collect(),
            origin: xs.min - left.fract() as f32 * pitch,
            pitch,
        }
    }

    pub(super) fn x(&self, tick: f64) -> f32 {
        self.origin + (tick - self.first as f64) as f32 * self.pitch
    }

    pub(super) fn tick_at(&self, x: f32) -> u64 {
        self.first.saturating_add_signed(((x - self.origin) / self.pitch).round() as i64)
    }

    fn x_of(&self, index: usize) -> f32 {
        self.origin + index as f32 * self.pitch
    }

    /// At the same ticks wherever the view begins, so that curves do not shimmer as they scroll.
    fn samples(&self) -> impl Iterator<Item = (f32, &'a Moment)> {
        let stride = ((SAMPLE_PITCH / self.pitch) as usize).max(1);
        let (start, last) =
            ((stride - self.first as usize % stride) % stride, self.moments.len().checked_sub(1));
        let indices = (start..last.unwrap_or(0)).step_by(stride).chain(last);
        indices.map(|index| (self.x_of(index), self.moments[index]))
    }

    /// The stretches of ticks that are `alike`, with where each begins and ends. One tick's
    /// stretch reaches to the next tick.
    fn stretches(
        &self,
        alike: impl Fn(&Moment, &Moment) -> bool,
    ) -> impl Iterator<Item = (Rangef, &[&'a Moment])> {
        let mut end = 0;
        self.moments.chunk_by(move |a, b| alike(a, b)).map(move |stretch| {
            end += stretch.len();
            (Rangef::new(self.x_of(end - stretch.len()), self.x_of(end)), stretch)
        })
    }
}

pub(super) enum Track<'a> {
    Script(&'a Scripted),
    /// A layer's states, by its index.
    States(usize, &'a str),
    /// The weights of that layer's clips, times its own.
    Weights(usize),
    Events,
    Parameter(usize, &'a str, ParameterKind),
}

/// Gives each name the next colour when it is first seen, so that neighbours seldom share one.
#[derive(Default)]
pub(super) struct Palette(IndexSet<String>);

impl Palette {
    /// The colour of `name`, as far from the canvas's as `strength` says.
    fn shade(&mut self, name: &str, strength: f32) -> Color32 {
        let index = self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into()).0);
        theme::CANVAS.lerp_to_gamma(theme::series(index), strength)
    }
}

fn font() -> FontId {
    FontId::proportional(11.0)
}

/// `text` at the left of `rect`, if a few letters fit.
fn write(painter: &Painter, rect: Rect, text: &str, colour: Color32) {
    if rect.width() > 18.0 {
        let line = text::fitted(painter, text, font(), rect.width().min(240.0), 1);
        painter.galley(pos2(rect.left(), rect.center().y - line.size().y / 2.0), line, colour);
    }
}

impl<'a> Track<'a> {
    pub(super) fn all(run: &'a Run) -> Vec<Self> {
        let layers = run.animator().layers().enumerate();
        let layers =
            layers.flat_map(|(i, layer)| [Self::States(i, layer.name()), Self::Weights(i)]);
        let parameters = run.character().parameters().enumerate();
        let parameters = parameters.map(|(index, (name, kind))| Self::Parameter(index, name, kind));
        let script = run.scripted().map(Self::Script).into_iter();
        script.chain(layers).chain([Self::Events]).chain(parameters).collect()
    }

    /// Its name, and its value in the tick on show.
    pub(super) fn paint_title(&self, ui: &Ui, rect: Rect, run: &Run) {
        let now = run.moment(run.tick());
        let (name, indent, colour, value) = match *self {
            Self::States(_, name) => (name, 0.0, theme::TEXT, None),
            Self::Weights(layer) => (
                "weights",
                10.0,
                theme::WEAK,
                now.map(|now| format!("{:.2}", now.layers[layer].weight)),
            ),
            Self::Script(_) => ("Script", 0.0, theme::TEXT, None),
            Self::Events => ("Events", 0.0, theme::TEXT, None),
            Self::Parameter(index, name, kind) => {
                (name, 0.0, theme::TEXT, now.map(|now| spelled(now.parameters[index], kind)))
            }
        };
        let painter = ui.painter();
        let value = value.unwrap_or_default();
        let value =
            painter.text(rect.right_center(), Align2::RIGHT_CENTER, value, font(), theme::WEAK);
        write(
            painter,
            rect.with_min_x(rect.left() + indent).with_max_x(value.left() - 4.0),
            name,
            colour,
        );
    }

    pub(super) fn paint(
        &self,
        painter: &Painter,
        lane: Rect,
        strip: &Strip,
        palette: &mut Palette,
    ) {
        painter.rect_filled(lane, 2.0, theme::CANVAS);
        match *self {
            Self::States(layer, _) => states(painter, lane, strip, layer, palette),
            Self::Weights(layer) => {
                weights(painter, lane.shrink2(vec2(0.0, 1.0)), strip, layer, palette)
            }
            Self::Script(scripted) => steps(painter, lane, strip, scripted),
            Self::Events => events(painter, lane, strip, palette),
            Self::Parameter(index, _, ParameterKind::Float | ParameterKind::Int) => {
                curve(painter, lane.shrink2(vec2(0.0, 2.5)), strip, index);
            }
            Self::Parameter(index, ..) => {
                let value = |moment: &Moment| moment.parameters[index];
                let stretches = strip.stretches(|a, b| value(a) == value(b));
                for (xs, _) in stretches.filter(|(_, stretch)| value(stretch[0]) != 0.0) {
                    let rect =
                        Rect::from_x_y_ranges(xs.min..=xs.max.max(xs.min + 3.0), lane.y_range());
                    painter.rect_filled(
                        rect.shrink2(vec2(0.0, 3.0)),
                        1.5,
                        theme::ACCENT.gamma_multiply(0.8),
                    );
                }
            }
        }
    }

    /// What it has at `x`, for a tooltip.
    pub(super) fn describe(&self, strip: &Strip, x: f32) -> Option<String> {
        let moment = |tick: u64| strip.moments.get(tick.checked_sub(strip.first)? as usize);
        let now = moment(strip.tick_at(x))?;
        let lines: Vec<String> = match *self {
            Self::Script(scripted) => {
                let near = strip.tick_at(x - REACH)..=strip.tick_at(x + REACH);
                let steps = scripted.steps().iter().filter(|(tick, _)| near.contains(tick));
                let failures = near.clone().flat_map(|tick| scripted.failures_at(tick));
                let steps = steps.map(|(_, step)| inline(&step.clone().into()));
                failures.map(|failure| failure.message.clone()).chain(steps).take(12).collect()
            }
            Self::States(layer, _) => {
                vec![match (&now.layers[layer].state, &now.layers[layer].next) {
                    (state, Some((next, progress))) => {
                        format!("{state} to {next}, {:.0}%", 100.0 * progress)
                    }
                    (state, None) => state.to_string(),
                }]
            }
            Self::Weights(layer) => now.layers[layer]
                .clips
                .iter()
                .map(|(clip, weight)| format!("{clip}  {weight:.2}"))
                .collect(),
            Self::Events => {
                let near = (strip.tick_at(x - REACH)..=strip.tick_at(x + REACH)).filter_map(moment);
                let events = near.flat_map(|moment| &moment.events).take(12);
                events.map(|event| format!("{}, from {}", caption(event), event.clip())).collect()
            }
            Self::Parameter(index, name, kind) => {
                vec![format!("{name}  {}", spelled(now.parameters[index], kind))]
            }
        };
        Some(lines.join("\n")).filter(|text| !text.is_empty())
    }
}

fn spelled(value: f32, kind: ParameterKind) -> String {
    match kind {
        ParameterKind::Float => format!("{value:.2}"),
        ParameterKind::Int => value.to_string(),
        ParameterKind::Bool => (value != 0.0).to_string(),
        _ => if value != 0.0 { "set" } else { "" }.into(),
    }
}

fn caption(event: &Event) -> String {
    let value = event.value().map(str::to_owned);
    let value = value
        .or(event.float().map(|own| own.to_string()))
        .or(event.int().map(|own| own.to_string()));
    let rest = match event.kind() {
        EventKind::Begin => "opens".into(),
        EventKind::End => "closes".into(),
        EventKind::Interrupted => "is interrupted".into(),
        _ => value.unwrap_or_default(),
    };
    format!("{} {rest}", event.name()).trim_end().to_owned()
}

/// A block for each state. In a fade, the next rises from the bottom as it gains weight.
fn states(painter: &Painter, lane: Rect, strip: &Strip, layer: usize, palette: &mut Palette) {
    let mut shade = |state: &str| palette.shade(state, 0.42);
    let is_same_fade = |a: &Moment, b: &Moment| match (&a.layers[layer].next, &b.layers[layer].next)
    {
        (Some((a, earlier)), Some((b, later))) => a == b && earlier <= later,
        (a, b) => a.is_none() && b.is_none(),
    };
    let alike = |a: &Moment, b: &Moment| {
        a.layers[layer].state == b.layers[layer].state && is_same_fade(a, b)
    };
    for (xs, stretch) in strip.stretches(alike) {
        let [first, last] = [0, stretch.len() - 1].map(|index| &stretch[index].layers[layer]);
        let rect = Rect::from_x_y_ranges(xs, lane.y_range());
        painter.rect_filled(rect, 0.0, shade(&first.state));
        if let (Some((next, from)), Some((_, to))) = (&first.next, &last.next) {
            let edge =
                [(xs.min, from), (xs.max, to)].map(|(x, up)| pos2(x, lane.bottom() - up * HEIGHT));
            let mut wedge = Mesh::default();
            add_band(&mut wedge, [rect.left_bottom(), rect.right_bottom()], edge, shade(next));
            painter.extend([
                Shape::mesh(wedge),
                Shape::line_segment(edge, (1.0, theme::TEXT.gamma_multiply(0.6))),
            ]);
        }
    }
    for (xs, stretch) in strip.stretches(|a, b| a.layers[layer].state == b.layers[layer].state) {
        let room = Rect::from_x_y_ranges(xs, lane.y_range()).intersect(lane);
        write(painter, room.shrink2(vec2(4.0, 0.0)), &stretch[0].layers[layer].state, theme::TEXT);
    }
}

fn add_band(mesh: &mut Mesh, bottom: [Pos2; 2], top: [Pos2; 2], colour: Color32) {
    let first = mesh.vertices.len() as u32;
    bottom.into_iter().chain(top).for_each(|corner| mesh.colored_vertex(corner, colour));
    mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| first + corner));
}

/// Stacked, with each clip named where it has most of the weight.
fn weights(painter: &Painter, lane: Rect, strip: &Strip, layer: usize, palette: &mut Palette) {
    let (mut mesh, mut samples) = (Mesh::default(), strip.samples().peekable());
    while let Some((x, moment)) = samples.next() {
        let xs = [x, samples.peek().map_or(x + strip.pitch, |(next, _)| *next)];
        let (own, mut level) = (&moment.layers[layer], lane.bottom());
        let total = own.clips.iter().map(|(_, weight)| weight).sum::<f32>().max(1.0);
        for (clip, weight) in &own.clips {
            let colour = palette.shade(clip, 0.3);
            let top = level - lane.height() * weight / total * own.weight.clamp(0.0, 1.0);
            add_band(&mut mesh, xs.map(|x| pos2(x, level)), xs.map(|x| pos2(x, top)), colour);
            level = top;
        }
    }
    painter.add(mesh);
    fn heaviest(moment: &Moment, layer: usize) -> Option<&Arc<str>> {
        moment.layers[layer].clips.iter().find(|(_, weight)| *weight > 0.5).map(|(name, _)| name)
    }
    for (xs, stretch) in strip.stretches(|a, b| heaviest(a, layer) == heaviest(b, layer)) {
        if let Some(clip) = heaviest(stretch[0], layer) {
            let rect = Rect::from_x_y_ranges(xs, lane.y_range()).intersect(lane);
            write(painter, rect.shrink2(vec2(5.0, 0.0)), clip, theme::WEAK);
        }
    }
}

/// A mark for each tick that has any, named if there is room before the next, or before the
/// recording's end, where the playhead mostly is.
fn events(painter: &Painter, lane: Rect, strip: &Strip, palette: &mut Palette) {
    let end = strip.x_of(strip.moments.len().saturating_sub(1));
    let mut limit = lane.right();
    for (index, moment) in strip.moments.iter().enumerate().rev() {
        let x = strip.x_of(index);
        if let Some(event) = moment.events.first().filter(|_| limit - x > 1.0) {
            let colour = palette.shade(event.name(), 1.0);
            painter.vline(x, lane.y_range().shrink(2.0), (2.0, colour));
            let room = Rect::from_x_y_ranges(x + 4.0..=limit.min(end) - 3.0, lane.y_range());
            write(painter, room, &caption(event), theme::WEAK);
            limit = x;
        }
    }
}

/// A mark for each tick that has any, with their keys: red if one failed, and else green if one expects.
fn steps(painter: &Painter, lane: Rect, strip: &Strip, scripted: &Scripted) {
    let mut limit = lane.right();
    for due in scripted.steps().chunk_by(|a, b| a.0 == b.0).rev() {
        let (x, has_failed) =
            (strip.x(due[0].0 as f64), !scripted.failures_at(due[0].0).is_empty());
        if x < lane.left() - 1.0 || limit - x < 1.0 && !has_failed {
            continue;
        }
        let keys = due.iter().flat_map(|(_, step)| step.keys()).map(String::as_str);
        let is_telling = |key: &&str| !["at", "layer", "fade", "offset"].contains(key);
        let keys: IndexSet<&str> = keys.filter(is_telling).collect();
        let (mark, words) = match (has_failed, keys.contains("expect")) {
            (true, _) => (theme::ERROR, theme::ERROR),
            (false, true) => (theme::ACTIVE, theme::WEAK),
            (false, false) => (theme::WEAK, theme::WEAK),
        };
        painter.vline(x, lane.y_range().shrink(2.0), (2.0, mark));
        let room = Rect::from_x_y_ranges(x + 4.0..=limit - 3.0, lane.y_range());
        write(painter, room, &Vec::from_iter(keys).join(", "), words);
        limit = limit.min(x);
    }
}

/// Scaled to the values in view, with 0 and 1 among them.
fn curve(painter: &Painter, lane: Rect, strip: &Strip, index: usize) {
    let mut points: Vec<Pos2> =
        strip.samples().map(|(x, own)| pos2(x, own.parameters[index])).collect();
    let (low, high) =
        points.iter().fold((0.0, 1.0), |(low, high), at| (at.y.min(low), at.y.max(high)));
    let share = |value: f32| (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
    points.iter_mut().for_each(|at| at.y = lane.bottom() - lane.height() * share(at.y));
    painter.line(points, (1.3, theme::ACCENT));
}
