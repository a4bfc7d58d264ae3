//! A player's state by name, for save files.

use serde::{Deserialize, Serialize};

use super::commands::{fade_seconds, usable_weight};
use super::edit::usable_speed;
use super::state::{ClipState, Fade, StateKey, Status};
use super::{Player, Settings, Wrap};
use crate::Error;
use crate::animation::{SavedEnd, lost_ends};
use crate::error::finite;
use crate::time::Cycles;
use crate::versioned::{check_version, read_versioned};

const VERSION: u32 = 1;

/// All of a player's state, in a versioned form that goes by names. Restored onto the same clips
/// it continues bit for bit, given a serde format that keeps floats exact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerSnapshot {
    version: u32,
    settings: Settings,
    clips: Vec<SavedClip>,
    #[serde(default)]
    owed: Vec<SavedEnd>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedClip {
    name: String,
    copy: u32,
    status: Status,
    loops: i32,
    /// In 2³²ths of a loop.
    phase: u32,
    speed: f32,
    weight: f32,
    fade: Fade,
    layer: u8,
    /// `None` leaves it to the clip.
    wrap: Option<Wrap>,
    mask: Vec<(String, f32)>,
    is_additive: bool,
    is_entering: bool,
    /// The open windows, by position and name.
    windows: Vec<(u8, String)>,
}

impl PlayerSnapshot {
    /// As JSON, with every float exact.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a snapshot has only string keys")
    }

    /// Reads what [`PlayerSnapshot::to_json`] wrote, in this or an earlier version of Sinew.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        read_versioned(text, VERSION)
    }
}

impl Player {
    /// Saves all its state: every clip's settings, running fades and the queue.
    pub fn snapshot(&self) -> PlayerSnapshot {
        let live = self.states.iter().filter(|state| **state != self.unused(state.id.clip));
        let clips = live.map(|state| self.save(state)).collect();
        let owed = self.owed.iter().map(SavedEnd::of).collect();
        PlayerSnapshot { version: VERSION, settings: self.settings, clips, owed }
    }

    /// Returns to a snapshot. It is refused if it uses a clip or a joint that this player lacks.
    pub fn restore(&mut self, snapshot: &PlayerSnapshot) -> Result<(), Error> {
        check_version(snapshot.version, VERSION)?;
        let mut player = self.controller.player();
        (player.settings, player.masks) = (snapshot.settings, self.masks.clone());
        for saved in &snapshot.clips {
            player.load(saved).map_err(|error| Error::Snapshot(error.to_string()))?;
        }
        player.owed = snapshot.owed.iter().map(SavedEnd::event).collect();
        player.arrange();
        *self = player;
        Ok(())
    }

    /// Plays another controller's clips from now on, such as a reloaded file's. Those of the same
    /// names carry on. One that is gone stops, as does one whose mask or blend no longer fits.
    /// Each loops or not as the new controller says, unless the game has set its wrap mode.
    pub fn set_controller(&mut self, controller: &crate::Controller) {
        let (snapshot, mut player) = (self.snapshot(), controller.player());
        player.settings = snapshot.settings;
        for saved in &snapshot.clips {
            let before = player.states.clone();
            if player.load(saved).is_err() {
                player.states = before;
            }
        }
        player.owed = lost_ends(self.window_ends(), player.window_ends());
        player.arrange();
        *self = player;
    }

    /// A clip's state in a new player.
    fn unused(&self, clip: u16) -> ClipState {
        ClipState::new(clip, &self.controller.graph().clips[usize::from(clip)].animation)
    }

    fn save(&self, state: &ClipState) -> SavedClip {
        let windows = &self.controller.graph().clips[state.clip()].animation.0.windows;
        let open = windows.iter().zip(0..).filter(|(_, bit)| state.windows >> bit & 1 == 1);
        SavedClip {
            name: self.name_of(state).to_owned(),
            copy: state.id.copy,
            status: state.status,
            loops: state.time.loops() as i32,
            phase: state.time.fraction(),
            speed: state.speed,
            weight: state.weight,
            fade: state.fade,
            layer: state.layer,
            wrap: state.is_wrap_chosen.then_some(state.wrap),
            mask: self.mask_of(state).map(|mask| mask.listed.clone()).unwrap_or_default(),
            is_additive: state.is_additive,
            is_entering: state.is_entering,
            windows: open.map(|(window, bit)| (bit, window.data.name.clone())).collect(),
        }
    }

    /// A snapshot may have been edited or damaged, so every number is checked.
    fn load(&mut self, saved: &SavedClip) -> Result<(), Error> {
        let id = StateKey { copy: saved.copy, ..self.handle(&saved.name)?.id };
        let clip = &self.controller.graph().clips[usize::from(id.clip)];
        if saved.is_additive {
            clip.check_additive()?;
        }
        let remains = |(bit, name): &&(u8, String)| {
            let window = clip.animation.0.windows.get(usize::from(*bit));
            window.is_some_and(|window| window.data.name == *name)
        };
        let time = Cycles::from_parts(saved.loops.into(), saved.phase);
        let unused = self.unused(id.clip);
        let state = ClipState {
            id,
            status: match saved.status {
                Status::Waiting { fade, all_layers } => {
                    Status::Waiting { fade: fade_seconds(fade)?, all_layers }
                }
                other => other,
            },
            time,
            speed: usable_speed(saved.speed)?,
            weight: usable_weight(saved.weight)?,
            fade: Fade {
                target: usable_weight(saved.fade.target)?,
                rate: finite(saved.fade.rate, "a fade's rate")?.abs(),
                tail: finite(saved.fade.tail, "a fade's rate")?.abs(),
                stops: saved.fade.stops,
            },
            windows: saved.windows.iter().filter(remains).fold(0, |set, (bit, _)| set | 1 << bit),
            layer: saved.layer,
            wrap: saved.wrap.unwrap_or(unused.wrap),
            is_wrap_chosen: saved.wrap.is_some(),
            is_additive: saved.is_additive,
            is_entering: saved.is_entering,
            ..unused
        };
        self.states.retain(|other| other.id != id);
        self.states.push(state);
        let mask = saved.mask.iter().map(|(joint, weight)| (joint.as_str(), *weight));
        self.set_mask(self.states.len() - 1, mask)
    }
}
