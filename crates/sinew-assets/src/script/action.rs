//! What a step does to an animator.

use sinew_animator::ik::TargetMatch;
use sinew_animator::{Animator, Error, LayerId, Parameter, ParameterValue, Switch, Trigger};

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Set(Setting),
    Switch(Switch),
    Weigh(LayerId, f32),
    Match(LayerId, TargetMatch),
    InterruptMatch,
    CompleteMatch,
}

/// A parameter, and a value of its type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Setting {
    Float(Parameter<f32>, f32),
    Int(Parameter<i32>, i32),
    Bool(Parameter<bool>, bool),
    Trigger(Parameter<Trigger>, bool),
}

impl Action {
    pub(super) fn apply(self, animator: &mut Animator) -> Result<(), Error> {
        match self {
            Self::Set(Setting::Float(parameter, value)) => animator.set(parameter, value),
            Self::Set(Setting::Int(parameter, value)) => animator.set(parameter, value),
            Self::Set(Setting::Bool(parameter, value)) => animator.set(parameter, value),
            Self::Set(Setting::Trigger(trigger, is_set)) => animator.set(trigger, Trigger(is_set)),
            Self::Switch(switch) => animator.switch(switch),
            Self::Weigh(layer, weight) => animator.set_layer_weight(layer, weight),
            Self::Match(layer, target) => {
                animator.match_target(layer, animator.placement(), target)
            }
            Self::InterruptMatch => {
                animator.interrupt_match();
                Ok(())
            }
            Self::CompleteMatch => {
                animator.complete_match();
                Ok(())
            }
        }
    }
}

impl Setting {
    /// The value that the parameter has, and this one.
    pub(super) fn compared(self, animator: &Animator) -> Result<[ParameterValue; 2], Error> {
        Ok(match self {
            Self::Float(handle, value) => [animator.get(handle)?, value].map(ParameterValue::Float),
            Self::Int(handle, value) => [animator.get(handle)?, value].map(ParameterValue::Int),
            Self::Bool(handle, value) => [animator.get(handle)?, value].map(ParameterValue::Bool),
            Self::Trigger(handle, value) => {
                [animator.get(handle)?.0, value].map(ParameterValue::Bool)
            }
        })
    }
}
