//! What the game is told as a clip plays.

use std::sync::Arc;

use super::AnimationData;
use crate::time::{Cycles, Playback, Span};

/// What an [`Event`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A moment was passed.
    Moment,
    /// A window opened. Exactly one of the next two will follow.
    Begin,
    /// A window closed at its end.
    End,
    /// A window closed early, because its clip stopped counting.
    Interrupted,
}

/// Something that happened in a clip. Cheap to clone, and may be kept or sent anywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    data: Arc<EventData>,
    kind: EventKind,
    clip: Arc<str>,
    state: Arc<str>,
    layer: usize,
    weight: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct EventData {
    pub name: String,
    pub hash: i32,
    pub value: Option<String>,
    pub float: Option<f32>,
    pub int: Option<i32>,
    pub asset: Option<String>,
}

impl EventData {
    /// An event that carries nothing.
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), hash: crate::name_hash(name), ..Self::default() }
    }
}

impl Event {
    /// The early end of a window, from names alone.
    pub(crate) fn interruption(window: &str, clip: &str, origin: Origin) -> Self {
        let Origin { state, layer, weight } = origin;
        let (data, kind) = (Arc::new(EventData::named(window)), EventKind::Interrupted);
        Self { data, kind, clip: clip.into(), state: state.clone(), layer, weight }
    }

    /// The event's or the window's name.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// The [`name_hash`](crate::name_hash) of its name.
    pub fn name_hash(&self) -> i32 {
        self.data.hash
    }

    /// Whether it is a moment or the edge of a window.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The text that it carries. A number that is given as its `value` is in
    /// [`float`](Self::float) instead, and in [`int`](Self::int) too if it is an integer.
    pub fn value(&self) -> Option<&str> {
        self.data.value.as_deref()
    }

    /// The number that it carries.
    pub fn float(&self) -> Option<f32> {
        self.data.float
    }

    /// The whole number that it carries.
    pub fn int(&self) -> Option<i32> {
        self.data.int
    }

    /// The asset that it refers to.
    pub fn asset(&self) -> Option<&str> {
        self.data.asset.as_deref()
    }

    /// The clip that it is in.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// The path of the state that plays the clip.
    pub fn state(&self) -> &str {
        &self.state
    }

    /// The index of that state's layer.
    pub fn layer(&self) -> usize {
        self.layer
    }

    /// The clip's weight within its layer.
    pub fn weight(&self) -> f32 {
        self.weight
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Moment(Arc<EventData>),
    /// The earlier or the later edge of a window, by index.
    Edge {
        window: u8,
        is_start: bool,
    },
}

impl Mark {
    /// Orders marks by phase. At one moment, a window closes before anything else happens.
    pub(crate) fn sort(marks: &mut [(Cycles, Self)]) {
        marks.sort_by_key(|(at, mark)| (*at, !matches!(mark, Self::Edge { is_start: false, .. })));
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub data: Arc<EventData>,
    pub span: Span,
}

/// Which of one clip's windows are open, a bit each.
pub(crate) type WindowSet = u16;

/// Who is playing a clip, for its events.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub state: &'a Arc<str>,
    pub layer: usize,
    pub weight: f32,
}

impl AnimationData {
    /// False only if [`AnimationData::fire`] would report nothing for `span`.
    #[inline(always)]
    pub(crate) fn may_fire(&self, span: Span) -> bool {
        !self.marks.is_empty() && (!self.windows.is_empty() || span.may_pass(&self.marks))
    }

    /// Reports what `span` passes: its moments if `moments`, and its windows if given the open ones.
    #[inline]
    pub(crate) fn fire(
        &self,
        (span, playback): (Span, Playback),
        moments: bool,
        mut open: Option<&mut WindowSet>,
        origin: Origin,
        events: &mut Vec<Event>,
    ) {
        if let Some(open) = open.as_deref_mut().filter(|_| !self.windows.is_empty()) {
            // Starting, seeking or gaining weight inside a window opens it too.
            let inside = self.windows_at(span.from, playback, false);
            let near = self.windows_at(span.from, playback, true);
            self.set_windows(open, (*open & near) | inside, EventKind::Interrupted, origin, events);
        }
        span.passes(&self.marks, playback, |mark| match (mark, open.as_deref_mut()) {
            (Mark::Moment(data), _) if moments => {
                events.push(self.event(data, EventKind::Moment, origin))
            }
            (&Mark::Edge { window, is_start }, Some(open)) => {
                let opens = is_start != playback.backwards;
                let wanted = if opens { *open | 1 << window } else { *open & !(1 << window) };
                self.set_windows(open, wanted, EventKind::End, origin, events);
            }
            _ => {}
        });
    }

    /// Closes every open window early.
    pub(crate) fn interrupt_windows(
        &self,
        open: &mut WindowSet,
        origin: Origin,
        events: &mut Vec<Event>,
    ) {
        self.set_windows(open, 0, EventKind::Interrupted, origin, events);
    }

    /// Whether `span` ends inside a window with that name hash, or steps right over one.
    pub(crate) fn reaches_window(&self, span: Span, playback: Playback, hash: i32) -> bool {
        let mut reached = self.windows_at(span.to, playback, true);
        span.passes(&self.marks, playback, |mark| {
            if let &Mark::Edge { window, is_start } = mark {
                reached |= WindowSet::from(is_start != playback.backwards) << window;
            }
        });
        let mut windows = self.windows.iter().enumerate();
        windows.any(|(index, window)| reached >> index & 1 == 1 && window.data.hash == hash)
    }

    /// The windows that `time` is inside. Their edges are left to [`Span::passes`]: they count
    /// only `with_edges`.
    pub(crate) fn windows_at(
        &self,
        time: Cycles,
        playback: Playback,
        with_edges: bool,
    ) -> WindowSet {
        let margin = Cycles::new(if with_edges { -4e-6 } else { 4e-6 });
        let time = if playback.looping { Cycles::from_parts(0, time.fraction()) } else { time };
        let laps: &[i64] = if playback.looping { &[-1, 0, 1] } else { &[0] };
        let holds = |Span { from, to }| {
            laps.iter().any(|&lap| {
                (from + margin..to - margin).contains(&(time + Cycles::from_parts(lap, 0)))
            })
        };
        self.windows
            .iter()
            .enumerate()
            .map(|(i, window)| WindowSet::from(holds(window.span)) << i)
            .sum()
    }

    fn set_windows(
        &self,
        open: &mut WindowSet,
        wanted: WindowSet,
        closing: EventKind,
        origin: Origin,
        events: &mut Vec<Event>,
    ) {
        for (index, window) in
            self.windows.iter().enumerate().filter(|(i, _)| (*open ^ wanted) >> i & 1 == 1)
        {
            let kind = if wanted >> index & 1 == 1 { EventKind::Begin } else { closing };
            events.push(self.event(&window.data, kind, origin));
        }
        *open = wanted;
    }

    fn event(&self, data: &Arc<EventData>, kind: EventKind, origin: Origin) -> Event {
        let Origin { state, layer, weight } = origin;
        Event {
            data: data.clone(),
            kind,
            clip: self.name.clone(),
            state: state.clone(),
            layer,
            weight,
        }
    }
}
