//! Events, windows and markers alike: named things with a place in a clip's time.

use sinew::animator::desc::{ClipDesc, EventDesc, MarkerDesc, WindowDesc};

/// The shortest window that an edit leaves, in seconds.
const SHORTEST: f32 = 0.005;

/// To the thousandth, which is as much as anyone wants to read in a file.
pub(super) fn rounded(number: f32) -> f32 {
    (number * 1e3).round() / 1e3 + 0.0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum List {
    Events,
    Windows,
    Markers,
}

/// The part of a note that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Grip {
    Whole,
    Start,
    End,
}

impl List {
    pub(super) const ALL: [Self; 3] = [Self::Events, Self::Windows, Self::Markers];

    /// Its key in a clip.
    pub(super) fn key(self) -> &'static str {
        ["events", "windows", "markers"][self as usize]
    }

    pub(super) fn title(self) -> &'static str {
        ["Events", "Windows", "Markers"][self as usize]
    }

    /// What one of them is called.
    pub(super) fn noun(self) -> &'static str {
        ["event", "window", "marker"][self as usize]
    }

    /// Each one's name, start and end.
    pub(super) fn notes(self, clip: &ClipDesc) -> Vec<(&str, [f32; 2])> {
        match self {
            Self::Events => clip.events.iter().map(|e| (&e.name[..], [e.at; 2])).collect(),
            Self::Windows => clip.windows.iter().map(|w| (&w.name[..], [w.from, w.to])).collect(),
            Self::Markers => clip.markers.iter().map(|m| (&m.name[..], [m.at; 2])).collect(),
        }
    }

    /// Adds one at `time`, and returns its index.
    pub(super) fn add(self, clip: &mut ClipDesc, time: f32, duration: f32) -> usize {
        let index = self.notes(clip).len();
        match self {
            Self::Events => clip.events.push(EventDesc::default()),
            Self::Windows => clip.windows.push(WindowDesc::default()),
            Self::Markers => clip.markers.push(MarkerDesc::default()),
        }
        self.rename(clip, index, self.noun().into());
        self.place(clip, index, [time, time + 0.2 * duration], duration);
        index
    }

    pub(super) fn remove(self, clip: &mut ClipDesc, index: usize) {
        match self {
            Self::Events => drop(clip.events.remove(index)),
            Self::Windows => drop(clip.windows.remove(index)),
            Self::Markers => drop(clip.markers.remove(index)),
        }
    }

    pub(super) fn rename(self, clip: &mut ClipDesc, index: usize, name: String) {
        match self {
            Self::Events => clip.events[index].name = name,
            Self::Windows => clip.windows[index].name = name,
            Self::Markers => clip.markers[index].name = name,
        }
    }

    /// Puts one as near to `span` as a clip of `duration` allows.
    pub(super) fn place(self, clip: &mut ClipDesc, index: usize, span: [f32; 2], duration: f32) {
        let [start, end] = span.map(|time| time.min(duration).max(0.0));
        match self {
            Self::Events => clip.events[index].at = rounded(start),
            Self::Markers => clip.markers[index].at = rounded(start),
            Self::Windows => {
                let (window, end) = (&mut clip.windows[index], end.max(SHORTEST));
                (window.from, window.to) = (rounded(start.min(end - SHORTEST)), rounded(end));
            }
        }
    }
}

impl Grip {
    /// `span` with this part moved by `seconds` and then snapped. A window that is moved whole
    /// keeps its length, and one that is stretched never turns inside out.
    pub(super) fn moved(
        self,
        [start, end]: [f32; 2],
        seconds: f32,
        duration: f32,
        snap: impl Fn(f32) -> f32,
    ) -> [f32; 2] {
        match self {
            Self::Start => [snap(start + seconds).min(end - SHORTEST), end],
            Self::End => [start, snap(end + seconds).max(start + SHORTEST)],
            Self::Whole => {
                let moved = snap(start + seconds).min(duration - (end - start)).max(0.0);
                [moved, moved + (end - start)]
            }
        }
    }
}

/// Moves all that has a time in `clip` by `seconds`, and keeps it within `duration`.
pub(super) fn shift_all(clip: &mut ClipDesc, seconds: f32, duration: f32) {
    let stays = |time: f32| seconds == 0.0 && time <= duration;
    for list in List::ALL {
        let spans: Vec<_> = list.notes(clip).into_iter().map(|(_, span)| span).collect();
        for (index, span) in spans.into_iter().enumerate().filter(|(_, span)| !stays(span[1])) {
            list.place(clip, index, span.map(|time| time + seconds), duration);
        }
    }
    let sprites = clip.sprites.values_mut().flatten().map(|key| &mut key.at);
    let own_pose =
        clip.additive.iter_mut().filter(|pose| pose.clip.is_none()).map(|pose| &mut pose.at);
    for time in sprites.chain(own_pose).filter(|time| !stays(**time)) {
        *time = rounded((*time + seconds).clamp(0.0, duration));
    }
    for curve in clip.curves.values_mut().filter(|curve| !curve.normalized && seconds != 0.0) {
        curve.keys.iter_mut().for_each(|key| key.at = rounded(key.at + seconds));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_keeps_its_length_against_the_end_and_never_turns_inside_out() {
        let moved = |grip: Grip, seconds| grip.moved([0.25, 0.5], seconds, 1.0, |time| time);
        assert_eq!(moved(Grip::Whole, 5.0), [0.75, 1.0]);
        assert_eq!(moved(Grip::Whole, -5.0), [0.0, 0.25]);
        assert_eq!(moved(Grip::Start, 5.0), [0.5 - SHORTEST, 0.5]);
        assert_eq!(moved(Grip::End, -5.0), [0.25, 0.25 + SHORTEST]);
    }
}
