//! Playing clips from code, with no graph.

mod advance;
mod beat;
mod commands;
mod edit;
mod masks;
mod mix;
mod plan;
mod queue;
mod repertoire;
mod shape;
mod snapshot;
mod state;

use std::sync::Arc;

use sinew_pose::{Library, Pose, Rig};

pub use commands::Cue;
pub use edit::ClipStateMut;
pub(crate) use repertoire::Repertoire;
pub use repertoire::{ClipHandle, ClipKey};
pub use snapshot::PlayerSnapshot;
pub use state::{ClipState, Wrap};

use crate::{Controller, Culling, Error, Event};
use masks::Masks;
use shape::Shape;
use state::Status;

/// How many copies a player has room for before one more allocates.
const SPARE_STATES: usize = 4;

/// One character whose clips the game starts, fades and stops itself.
///
/// Every clip has a [`ClipState`]. Each property of each joint is shared out among the playing
/// clips that animate it, from the top layer down, and additive clips go on top of that.
/// Set one player up and clone it for each character; `clone_from` reuses memory.
///
/// ```
/// # use sinew_animator::{Error, Player, Step, Wrap};
/// # fn run(player: &mut Player, step: &mut Step, dt: f32) -> Result<(), Error> {
/// player.clip_mut("Run")?.set_wrap(Wrap::Loop);
/// player.clip_mut("Wave")?.set_layer(1).set_mask(&["Spine"])?;
///
/// player.cross_fade("Run", 0.2)?;
/// player.cross_fade("Wave", 0.1)?;
/// player.advance(dt, step)?;
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Player {
    controller: Controller,
    masks: Option<Arc<Masks>>,
    /// Those on show, by layer; then those that wait, in turn; then the rest.
    states: Vec<ClipState>,
    shown: usize,
    waiting: usize,
    /// The ends of windows that a change of controller cut short.
    owed: Vec<Event>,
    /// Some state may have stopped since the last update began.
    is_unsettled: bool,
    /// That of its Plan, remembered until a weight, a layer or a mask may have changed.
    shape: Option<Shape>,
    settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Settings {
    /// A bit for each layer.
    synced_layers: [u32; 8],
    /// The number of the latest copy.
    copies: u32,
    culling: Culling,
    is_visible: bool,
}

impl Controller {
    /// A new character that plays these clips from code, with their events, curves and root
    /// motion. The controller's layers and states play no part.
    pub fn player(&self) -> Player {
        let clips = &self.graph().clips;
        let mut states = Vec::with_capacity(clips.len() + SPARE_STATES);
        states.extend(clips.iter().zip(0..).map(|(clip, at)| ClipState::new(at, &clip.animation)));
        Player {
            controller: self.clone(),
            masks: None,
            states,
            shown: 0,
            waiting: 0,
            owed: Vec::new(),
            is_unsettled: false,
            shape: None,
            settings: Settings {
                synced_layers: [0; 8],
                copies: 0,
                culling: Culling::Never,
                is_visible: true,
            },
        }
    }
}

impl Player {
    /// Where its clips and the handles to their curves come from.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// The rig that it poses. Make poses for this one.
    pub fn rig(&self) -> &Rig {
        self.controller.rig()
    }

    /// A handle that spares later calls the search for a name.
    pub fn handle(&self, clip: impl ClipKey) -> Result<ClipHandle, Error> {
        clip.handle_in(&self.controller)
    }

    /// What one clip is doing.
    pub fn clip(&self, clip: impl ClipKey) -> Result<&ClipState, Error> {
        self.find(clip).map(|index| &self.states[index])
    }

    /// One clip's layer, weight, speed, time and so on, to change.
    pub fn clip_mut(&mut self, clip: impl ClipKey) -> Result<ClipStateMut<'_>, Error> {
        self.find(clip).map(|index| ClipStateMut::new(self, index))
    }

    /// The name and state of every clip and copy that is playing, bottom layer first.
    pub fn playing(&self) -> impl Iterator<Item = (&str, &ClipState)> {
        let playing = self.shown().iter().filter(|state| state.is_enabled());
        playing.map(|state| (self.name_of(state), state))
    }

    /// Whether the clip or any copy of it is playing; for a copy's handle, whether that copy is.
    pub fn is_playing(&self, clip: impl ClipKey) -> Result<bool, Error> {
        let handle = self.handle(clip)?;
        Ok(self.shown().iter().any(|state| state.is_enabled() && handle.includes(state)))
    }

    /// The joints that rest because no clip with weight reaches them, by index.
    pub fn untouched_joints(&self) -> impl Iterator<Item = usize> {
        let moves = |state: &ClipState, joint| {
            state.pose_weight() > 0.0
                && self.controller.graph().clips[state.clip()].animation.clip().claims_joint(joint)
                && self.mask_of(state).is_none_or(|mask| mask.weights[joint] > 0.0)
        };
        (0..self.rig().joints().len())
            .filter(move |&joint| !self.shown().iter().any(|state| moves(state, joint)))
    }

    /// Gives every clip this wrap mode.
    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.states.iter_mut().for_each(|state| state.choose_wrap(wrap));
    }

    /// While a layer is synced, its looping clips share one phase, and one pace: the average of
    /// theirs in loops a second, by weight. A clip that starts falls in with the others.
    pub fn set_layer_synced(&mut self, layer: u8, is_synced: bool) {
        let (word, bit) = (&mut self.settings.synced_layers[usize::from(layer / 32)], layer % 32);
        *word = *word & !(1 << bit) | u32::from(is_synced) << bit;
    }

    /// Chooses what is skipped while the character is not visible.
    pub fn set_culling(&mut self, culling: Culling) {
        self.settings.culling = culling;
    }

    /// Says whether the character can be seen, for [`Culling`].
    pub fn set_visible(&mut self, is_visible: bool) {
        self.settings.is_visible = is_visible;
    }

    /// Computes the pose that the clips give as they stand, and says whether it did: a culled
    /// player leaves `pose` alone. No time passes.
    pub fn evaluate(&self, pose: &mut Pose) -> bool {
        if self.is_culled() {
            return false;
        }
        let no_history = &mut sinew_pose::History::new();
        pose.evaluate_with(self.library(), no_history, |plan| self.describe(plan));
        true
    }

    pub(crate) fn is_culled(&self) -> bool {
        !self.settings.is_visible && self.settings.culling != Culling::Never
    }

    /// Its clips, and the masks that they have been given so far.
    #[inline]
    pub fn library(&self) -> &Library {
        self.masks.as_ref().map_or(self.controller.library(), |masks| &masks.library)
    }

    #[inline]
    fn shown(&self) -> &[ClipState] {
        &self.states[..self.shown]
    }

    fn name_of(&self, state: &ClipState) -> &str {
        &self.controller.graph().clips[state.clip()].name
    }

    fn find(&self, clip: impl ClipKey) -> Result<usize, Error> {
        let handle = self.handle(clip)?;
        let found = self.states.iter().position(|state| state.id == handle.id && !state.is_spent());
        found.ok_or(Error::CopyEnded)
    }

    /// Puts the states in order, after a change of status or layer.
    fn arrange(&mut self) {
        self.states.sort_unstable_by_key(|state| match state.status {
            Status::Playing | Status::Ended => (0, state.layer.into(), state.id),
            Status::Waiting { .. } => (1, state.id.copy, state.id),
            Status::Stopped => (2, 0, state.id),
        });
        self.shown = self.states.partition_point(ClipState::is_shown);
        self.waiting = self.states[self.shown..].partition_point(ClipState::is_waiting);
        (self.is_unsettled, self.shape) = (true, None);
    }
}

impl Settings {
    #[inline]
    fn is_synced(&self, layer: u8) -> bool {
        self.synced_layers[usize::from(layer / 32)] >> (layer % 32) & 1 == 1
    }
}

impl Clone for Player {
    fn clone(&self) -> Self {
        let mut states = Vec::with_capacity(self.states.capacity());
        states.extend_from_slice(&self.states);
        Self {
            controller: self.controller.clone(),
            masks: self.masks.clone(),
            owed: self.owed.clone(),
            states,
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        let mut states = std::mem::take(&mut self.states);
        states.clone_from(&other.states);
        *self = Self {
            controller: other.controller.clone(),
            masks: other.masks.clone(),
            owed: other.owed.clone(),
            states,
            ..*other
        };
    }
}
