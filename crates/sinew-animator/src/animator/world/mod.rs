//! How an animator touches the world: IK goals, footholds and target matching.

mod foot_ik;
mod forecast;
mod gait;
mod matching;
mod saved;
mod stages;
mod target;

use sinew_humanoid::ik::{
    Footholds, Footing, Goals, Hit, IkRig, Limb, LookAt, Ray, check_placement,
};
use sinew_pose::Transform;
use sinew_pose::ik::Goal;

pub(super) use forecast::Forecast;
use gait::Walk;
use matching::Matching;
pub(super) use saved::SavedWorld;
pub use stages::Stage;
pub use target::{MatchError, MatchPart, TargetMatch};

use super::Animator;
use crate::graph::Graph;
use crate::{Controller, Error, Event, LayerId, Step};

/// What few animators need, and so takes only a pointer's room in the rest. It is made on first use.
#[derive(Debug)]
pub(super) struct World {
    /// Once the game has given one, root motion carries it along.
    placement: Option<Transform>,
    /// By layer, up to the last that has an IK pass.
    passes: Box<[Goals]>,
    footholds: Footholds,
    matching: Option<Matching>,
    /// The ends of windows that a reset or a change of controller cut short, for the next step.
    owed: Vec<Event>,
}

impl World {
    fn new(graph: &Graph) -> Box<Self> {
        let passes =
            graph.layers.iter().rposition(|layer| layer.ik_pass).map_or(0, |last| last + 1);
        Box::new(Self {
            placement: None,
            passes: vec![Goals::default(); passes].into(),
            footholds: Footholds::default(),
            matching: None,
            owed: Vec::new(),
        })
    }

    /// What is left after a reset: the character is still where it was.
    pub(super) fn emptied(&self, graph: &Graph) -> Box<Self> {
        let mut world = Self::new(graph);
        world.placement = self.placement;
        world
    }

    /// Whether the game has given it nothing to keep.
    fn is_unused(&self) -> bool {
        let has_goals = self.passes.iter().any(|goals| *goals != Goals::default());
        !(self.placement.is_some() || has_goals || self.footholds.is_active())
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.passes)
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self { passes: self.passes.clone(), owed: self.owed.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        let mut passes = std::mem::take(&mut self.passes);
        passes.clone_from(&other.passes);
        *self = Self { passes, owed: other.owed.clone(), ..*other };
    }
}

impl Controller {
    /// The solvers for its humanoid, to use on a [`Player`](crate::Player)'s pose or any other.
    pub fn ik_rig(&self) -> Result<&IkRig, Error> {
        self.graph().ik.rig.as_ref().map_err(|why| Error::NotHumanoid(why.clone()))
    }

    /// The index of a layer whose goals can apply.
    fn pass_index(&self, layer: LayerId) -> Result<usize, Error> {
        let index = self.layer_index(layer)?;
        let layer = &self.graph().layers[index];
        self.ik_rig()?;
        if layer.ik_pass { Ok(index) } else { Err(Error::NoIkPass(layer.name.clone())) }
    }
}

impl Animator {
    /// Says where the character stands in the world that goals and targets are given in. From then
    /// on root motion carries that along, so call this whenever anything else moves the character.
    /// Until the first call, the world is the character's own model space.
    pub fn set_placement(&mut self, placement: Transform) -> Result<(), Error> {
        check_placement(&placement)?;
        self.world_mut().placement = Some(placement);
        Ok(())
    }

    /// Where it takes the character to stand.
    pub fn placement(&self) -> Transform {
        self.world.as_ref().and_then(|world| world.placement).unwrap_or_default()
    }

    /// The goals of a layer that has an IK pass.
    pub fn goals(&self, layer: LayerId) -> Result<Goals, Error> {
        let index = self.controller.pass_index(layer)?;
        Ok(self.world.as_ref().map_or_else(Goals::default, |world| world.passes[index]))
    }

    /// Replaces all the goals of a layer that has an IK pass. They hold until they are set again.
    pub fn set_goals(&mut self, layer: LayerId, goals: Goals) -> Result<(), Error> {
        let index = self.controller.pass_index(layer)?;
        goals.validate()?;
        self.world_mut().passes[index] = goals;
        Ok(())
    }

    /// Sets one of a layer's [goals](Self::set_goals): that of a hand or foot.
    pub fn set_goal(&mut self, layer: LayerId, limb: Limb, goal: Goal) -> Result<(), Error> {
        let mut goals = self.goals(layer)?;
        goals.set_limb(limb, goal)?;
        self.set_goals(layer, goals)
    }

    /// Sets one of a layer's [goals](Self::set_goals): what the character looks at.
    pub fn set_look_at(&mut self, layer: LayerId, look_at: LookAt) -> Result<(), Error> {
        let mut goals = self.goals(layer)?;
        goals.set_look_at(look_at)?;
        self.set_goals(layer, goals)
    }

    /// Looks for the ground under each foot with the game's ray `cast`, for `evaluate` to put the
    /// feet on. Call it each frame, once the character has advanced and moved; a weight of 0 lets
    /// go. It samples only the legs, now and up to their next landing, and `step` only lends it
    /// working space.
    pub fn place_feet(
        &mut self,
        dt: f32,
        step: &mut Step,
        footing: Footing,
        cast: impl FnMut(Ray) -> Option<Hit>,
    ) -> Result<(), Error> {
        let (controller, placement) = (self.controller.clone(), self.placement());
        let rig = controller.ik_rig()?;
        let mut footholds = self.world_mut().footholds;
        footholds.update_with(
            rig,
            &placement,
            &mut Walk::new(self, rig, step),
            footing,
            dt,
            cast,
        )?;
        self.world_mut().footholds = footholds;
        Ok(())
    }

    /// Whether `evaluate` would now do more than blend clips: solve a goal, foot IK or footholds.
    #[inline]
    pub fn needs_ik(&self) -> bool {
        let is_active = |world: &World| {
            world.footholds.is_active() || world.passes.iter().any(Goals::is_active)
        };
        self.world.as_deref().is_some_and(is_active) || self.present().foot_ik_weight() > 0.0
    }

    pub(super) fn owe(&mut self, events: Vec<Event>) {
        if !events.is_empty() {
            self.world_mut().owed = events;
        }
    }

    pub(super) fn owed_events(&self) -> &[Event] {
        self.world.as_ref().map_or(&[], |world| &world.owed)
    }

    pub(super) fn pay_owed_events(&mut self, step: &mut Step) {
        if !self.owed_events().is_empty() {
            step.events.append(&mut self.world_mut().owed);
            self.world.take_if(|world| world.is_unused());
        }
    }

    fn world_mut(&mut self) -> &mut World {
        self.world.get_or_insert_with(|| World::new(self.controller.graph()))
    }
}
