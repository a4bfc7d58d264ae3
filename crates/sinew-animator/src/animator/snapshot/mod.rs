//! An animator's state by name, for save files and for changing controller.
//!
//! These types are a stored format. They mirror the run-time ones on purpose, so that those can
//! change while saved games still load. The few run-time types held here as they are, such as
//! `Settings` and `Goals`, are part of the format too: a new field needs `#[serde(default)]`.

mod restore;
mod save;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sinew_pose::SavedHistory;

use super::layer::View;
use super::world::SavedWorld;
use super::{Animator, Settings};
use crate::animation::{Origin, SavedEnd, WeightedMotion, lost_ends};
use crate::desc::ParameterKind;
use crate::versioned::{check_version, read_versioned};
use crate::{Controller, Error, Event};

const VERSION: u32 = 1;

/// All of an animator's state, in a versioned form that goes by names. Restored onto the same
/// controller it continues bit for bit, given a serde format that keeps floats exact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    clock: f64,
    settings: Settings,
    parameters: IndexMap<String, SavedParameter>,
    layers: IndexMap<String, SavedLayer>,
    poses: SavedHistory,
    #[serde(default)]
    world: Option<SavedWorld>,
    #[serde(default)]
    owed: Vec<SavedEnd>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedParameter {
    kind: ParameterKind,
    /// For a trigger, the seconds that it has left.
    value: f64,
    /// What a damped float is following.
    target: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLayer {
    weight: f32,
    current: SavedSide,
    fade: Option<SavedFade>,
    request: Option<SavedRequest>,
    /// The state that follows a clip which is being played once, and that fade in milliseconds.
    #[serde(default)]
    comeback: Option<(String, u16)>,
    /// When the latest inertial switch was made, and its seconds.
    inertia: Option<(f64, f32)>,
    /// By curve: its last value, and the sum and weight of a collapsed blend.
    curves: IndexMap<String, (Option<f64>, f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSide {
    state: String,
    loops: i32,
    /// In 2³²ths of a loop.
    phase: u32,
    duration: f32,
    shown: f32,
    is_entering: bool,
    is_announced: bool,
    voices: Vec<SavedVoice>,
    /// The clip whose windows are open, and those windows by position and name.
    windows: Option<(String, Vec<(u8, String)>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedVoice {
    source: SavedSource,
    #[serde(default)]
    is_mirrored: bool,
    weight: f32,
    phase: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedSource {
    Clip(String),
    Collapsed,
    Previous,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedFade {
    next: SavedSide,
    progress: f32,
    length: f32,
    is_normalized: bool,
    /// Its source (`None` for Any State), its position in that list and where it leads.
    transition: Option<(Option<String>, usize, String)>,
    /// If it interrupted another: where that was heading, and the root motion per second.
    interrupted: Option<(String, WeightedMotion)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRequest {
    state: String,
    /// Each length comes with whether it is normalised.
    fade: (f32, bool),
    start: Option<(f32, bool)>,
    progress: f32,
}

impl Snapshot {
    /// As JSON, with every float exact.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a snapshot has only string keys")
    }

    /// Reads what [`Snapshot::to_json`] wrote, in this or an earlier version of Sinew.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        read_versioned(text, VERSION)
    }
}

impl Animator {
    /// Saves all its state, a running fade included.
    pub fn snapshot(&self) -> Snapshot {
        save::snapshot(self)
    }

    /// Returns to a snapshot. It is refused if the controller lacks a layer, a state or a
    /// parameter that the snapshot has; what the controller has gained since starts afresh.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        check_version(snapshot.version, VERSION)?;
        let (animator, losses) = restore::rebuild(&self.controller, snapshot);
        match losses.first() {
            Some(loss) => Err(Error::Snapshot(format!(
                "{loss}; restore it onto the controller that it came from"
            ))),
            None => {
                *self = animator;
                self.owe(snapshot.owed.iter().map(SavedEnd::event).collect());
                Ok(())
            }
        }
    }

    /// Runs another controller from now on: an override, or a reloaded file. Whatever it has by
    /// the same name carries on, even mid-fade, and the rest starts afresh. This allocates.
    pub fn set_controller(&mut self, controller: &Controller) {
        if self.controller.is(controller) {
            return;
        }
        let mut next = restore::rebuild(controller, &self.snapshot()).0;
        next.refresh();
        next.owe(lost_ends(self.window_ends(), next.window_ends()));
        *self = next;
    }

    /// The events that would close every open window now, after any that are owed already.
    pub(super) fn window_ends(&self) -> Vec<Event> {
        let graph = self.controller.graph();
        let mut events = self.owed_events().to_vec();
        for layer in 0..self.layers.len() {
            let view = View::new(graph, &self.layers, &self.voices, layer);
            for (side, mut own) in
                view.own.sides.into_iter().enumerate().filter(|(_, own)| own.windows != 0)
            {
                let origin = Origin { state: &view.state(side).path, layer, weight: 0.0 };
                graph.clips[usize::from(own.window_clip)].animation.0.interrupt_windows(
                    &mut own.windows,
                    origin,
                    &mut events,
                );
            }
        }
        events
    }
}
