//! What a game does to an animator.

use sinew::animator::{Error, ParameterValue};
use sinew::ik::{Goal, Limb, LookAt};
use sinew::{Animator, Switch, Trigger};

/// One call on the animator. It goes by names, and so outlives edits to the controller.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants say what their fields are")]
pub enum Input {
    /// Sets a parameter, or sets or clears a trigger.
    Set { parameter: String, value: ParameterValue },
    /// Sets a layer's weight.
    Weigh { layer: String, weight: f32 },
    /// Switches at once to the state with this path, at the normalised time `offset`.
    Play { layer: String, state: String, offset: f32 },
    /// Sets a goal of a layer that has an IK pass, in the world. The default goal lets go.
    Reach { layer: String, limb: Limb, goal: Goal },
    /// Sets that layer's look-at, likewise.
    Look { layer: String, look: LookAt },
}

impl Input {
    pub(super) fn apply(&self, animator: &mut Animator) -> Result<(), Error> {
        let controller = animator.controller().clone();
        match self {
            Self::Set { parameter: name, value } => match *value {
                ParameterValue::Float(value) => animator.set(controller.float(name)?, value),
                ParameterValue::Int(value) => animator.set(controller.int(name)?, value),
                ParameterValue::Bool(value) => animator.set(controller.bool(name)?, value),
                other => {
                    let is_set = other == ParameterValue::Trigger(true);
                    animator.set(controller.trigger(name)?, Trigger(is_set))
                }
            },
            Self::Weigh { layer, weight } => {
                animator.set_layer_weight(controller.layer(layer)?, *weight)
            }
            Self::Play { layer, state, offset } => {
                let state = controller.state_in(controller.layer(layer)?, state)?;
                animator.switch(Switch::to(state).at_normalized(offset.clamp(0.0, 1e6)))
            }
            Self::Reach { layer, limb, goal } => {
                animator.set_goal(controller.layer(layer)?, *limb, *goal)
            }
            Self::Look { layer, look } => animator.set_look_at(controller.layer(layer)?, *look),
        }
    }

    /// Whether giving it straight after `earlier` leaves no trace of that.
    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        use Input::{Look, Play, Reach, Set, Weigh};
        match (self, earlier) {
            (Set { parameter: a, .. }, Set { parameter: b, .. })
            | (Weigh { layer: a, .. }, Weigh { layer: b, .. })
            | (Play { layer: a, .. }, Play { layer: b, .. })
            | (Look { layer: a, .. }, Look { layer: b, .. }) => a == b,
            (Reach { layer: a, limb: own, .. }, Reach { layer: b, limb, .. }) => {
                a == b && own == limb
            }
            _ => false,
        }
    }
}
