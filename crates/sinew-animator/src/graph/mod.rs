//! A controller's logic with every name resolved to an index, and the compiler that makes it.

mod condition;
mod curves;
mod ik;
mod layers;
mod logic;
mod machines;
mod motions;
mod one_shots;
mod parameters;
mod placement;
mod sync;
mod tree;
mod tree_info;
mod uses;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use sinew_pose::{BlendMode, ClipId, Library, MaskId, Rig};

pub(crate) use condition::{Condition, Expression, Operand};
pub(crate) use curves::Curves;
pub(crate) use logic::{Branch, Length, Logic, Machine, State, Target, Transition};
pub(crate) use parameters::{ParameterSlot, ParameterSlots};
pub(crate) use sync::matching_phase;
pub(crate) use tree::{Leaf, Motion, Node, PlaneRule, Voice};
pub use tree_info::TreeInfo;
pub(crate) use uses::ClipUses;

use crate::animation::Animation;
use crate::bind::Anatomy;
use crate::desc::{BehaviourDesc, ControllerDesc, FORMAT};
use crate::player::Repertoire;
use crate::sprites::SpriteTable;
use crate::{Diagnostics, Location};

/// The most of each: parameters, clips, layers, and states or machines in one layer.
pub(crate) const MAX_COUNT: usize = 60_000;

#[derive(Debug)]
pub(crate) struct Graph {
    pub library: Library,
    pub anatomy: Anatomy,
    pub clips: Vec<BoundClip>,
    pub parameters: ParameterSlots,
    pub curves: Curves,
    pub repertoire: Repertoire,
    pub sprites: Option<Arc<SpriteTable>>,
    /// What states play, by the name given in `play` and whether the state mirrors it.
    pub motions: IndexMap<(String, bool), Motion>,
    /// The clips of all motions.
    pub leaves: Vec<Leaf>,
    pub layers: Vec<Layer>,
    pub has_behaviours: bool,
    pub ik: ik::Ik,
}

#[derive(Debug)]
pub(crate) struct BoundClip {
    /// The controller's name for it, which an override keeps.
    pub name: String,
    pub animation: Animation,
    /// Its own, then its twin's; or its own again if it has no twin.
    pub forms: [Forms; 2],
}

/// A clip in the library, for override layers and for additive ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forms {
    pub pose: ClipId,
    pub difference: Option<ClipId>,
}

impl Forms {
    #[inline]
    pub(crate) fn pick(self, is_additive: bool) -> ClipId {
        self.difference.filter(|_| is_additive).unwrap_or(self.pose)
    }
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub name: String,
    pub hash: i32,
    pub weight: f32,
    pub mode: BlendMode,
    pub mask: Option<MaskId>,
    /// How much of the layer's root motion its mask lets through.
    pub root_weight: f32,
    /// The layer whose machine this one shows: itself, unless it is synced.
    pub source: usize,
    /// The layers that show this one's machine, itself first; none if it is synced.
    pub views: Vec<usize>,
    pub affects_timing: bool,
    pub ik_pass: bool,
    /// Some state has Write Defaults off.
    pub may_hold: bool,
    pub logic: Arc<Logic>,
    /// What this layer does in each state of `logic`.
    pub roles: Vec<Role>,
    /// And in each of its hidden states.
    pub one_shots: Arc<[Role]>,
    /// Its part of an animator's voices: the current state's or the frozen ones, then the next's.
    pub voices: [Range<usize>; 2],
}

/// What one layer does in one state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Role {
    /// An index into [`Graph::motions`].
    pub motion: Option<usize>,
    /// A bool parameter, and the mirror image of `motion`, which plays while that is true.
    pub mirror: Option<(u16, usize)>,
    /// The leaf that it plays whatever the parameters, with that leaf's length.
    pub lone_leaf: Option<(u32, f32)>,
    /// Those of the machines around the state, outermost first, then its own.
    pub behaviours: Vec<BehaviourDesc>,
}

impl Role {
    /// The motion that it plays under these parameter values.
    #[inline]
    pub(crate) fn playing(&self, values: &[f64]) -> Option<usize> {
        let mirror = self.mirror.filter(|&(by, _)| values[usize::from(by)] != 0.0);
        mirror.map(|(_, motion)| motion).or(self.motion)
    }

    /// Every motion that it can play.
    pub(crate) fn motions(&self) -> impl Iterator<Item = usize> {
        self.motion.into_iter().chain(self.mirror.map(|(_, motion)| motion))
    }
}

impl Graph {
    /// Compiles as much as it can, whatever the errors. `spare_names` are only for suggestions.
    pub(crate) fn compile(
        desc: &ControllerDesc,
        rig: &Rig,
        anatomy: Anatomy,
        animations: IndexMap<String, Animation>,
        spare_names: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        if desc.format != FORMAT {
            let message =
                format!("format {} is not one that this version of Sinew knows", desc.format);
            diagnostics.error(
                "format",
                &Location::of("format"),
                message,
                format!("write `format = {FORMAT}`, or update Sinew"),
            );
        }
        let mut library = Library::new(rig);
        let clips = bind_clips(animations, &mut library, diagnostics);
        let mut parameters = ParameterSlots::declare(desc, diagnostics);
        let curves = Curves::collect(desc, &clips, &mut parameters, diagnostics);
        let sprites = SpriteTable::collect(clips.iter().map(|clip| &clip.animation));
        let mut motions = motions::Motions::new(desc, &clips, spare_names);
        let layers = layers::compile(
            desc,
            &anatomy,
            &mut library,
            &mut motions,
            &mut parameters,
            diagnostics,
        );
        let (motions, leaves) = motions.finish(&mut parameters, diagnostics);
        let behaviours = layers.iter().flat_map(|layer| &layer.roles).map(|role| &role.behaviours);
        let has_behaviours = behaviours
            .chain(layers.iter().flat_map(|l| &l.logic.machines).map(|m| &m.behaviours))
            .any(|list| !list.is_empty());
        Self {
            ik: ik::Ik::new(rig, &anatomy, &layers, diagnostics),
            repertoire: Repertoire::new(&clips, &curves),
            anatomy,
            library,
            clips,
            parameters,
            curves,
            sprites,
            motions,
            leaves,
            layers,
            has_behaviours,
        }
    }

    /// Fills `voices` with what `layer` blends in `state`. Returns how many there are, and the
    /// seconds that one loop of them takes, unless it plays nothing.
    #[inline(always)]
    pub(crate) fn weigh(
        &self,
        layer: usize,
        state: u16,
        values: &[f64],
        voices: &mut [Voice],
    ) -> (u16, Option<f32>) {
        let own = &self.layers[layer];
        let role = own.role(state);
        if let Some((leaf, length)) = role.lone_leaf {
            voices[0] = Voice { leaf, weight: 1.0, phase: 0.0 };
            return (1, Some(length));
        }
        let Some(motion) = role.playing(values) else {
            voices[0] = Voice { leaf: Voice::PREVIOUS, weight: 1.0, phase: 0.0 };
            return ((layer > 0 && own.logic.state(state).holds).into(), None);
        };
        let count = self.motions[motion].weigh(values, voices);
        let (mut length, mut weight) = (0.0, 0.0);
        for voice in &voices[..count] {
            length += voice.weight * self.leaves[voice.leaf as usize].length;
            weight += voice.weight;
        }
        (count as u16, (weight > 0.0).then(|| if weight < 1.0 { length / weight } else { length }))
    }

    /// What `layer` plays in `state`.
    #[inline]
    pub(crate) fn motion(&self, layer: usize, state: u16) -> Option<&Motion> {
        self.layers[layer].role(state).motion.map(|index| &self.motions[index])
    }
}

fn bind_clips(
    animations: IndexMap<String, Animation>,
    library: &mut Library,
    diagnostics: &mut Diagnostics,
) -> Vec<BoundClip> {
    within_limit(animations.len(), "clips", &Location::of("clips"), diagnostics);
    let bind = |(name, animation): (String, Animation)| {
        let mut add = |clip: &sinew_pose::Clip| {
            library
                .add_clip(clip.clone())
                .map_err(|error| diagnostics.refused(&Location::of("clips").at(&name), &error))
                .ok()
        };
        let mut forms = |Animation(data): &Animation| {
            Some(Forms {
                pose: add(&data.pose)?,
                difference: data.difference.as_ref().and_then(&mut add),
            })
        };
        let own = forms(&animation)?;
        let twin = animation.0.twin.as_ref().map_or(Some(own), forms)?;
        Some(BoundClip { name, animation, forms: [own, twin] })
    };
    animations.into_iter().take(MAX_COUNT).filter_map(bind).collect()
}

/// Whether `count` is at most [`MAX_COUNT`]; if not, adds the error.
fn within_limit(count: usize, what: &str, at: &Location, diagnostics: &mut Diagnostics) -> bool {
    if count > MAX_COUNT {
        diagnostics.error(
            "limit",
            at,
            format!("{count} {what} are more than the limit of {MAX_COUNT}"),
            "split the controller",
        );
    }
    count <= MAX_COUNT
}
