//! What a step requires of an animator.

use std::collections::BTreeMap;

use sinew_animator::{Animator, Error, LayerId, ParameterValue, StateId};
use sinew_pose::{Pose, Vec3};

use super::action::Setting;

/// How near a float must be.
const TOLERANCE: f32 = 0.001;

/// Names are as the script wrote them, for messages.
#[derive(Debug)]
pub(super) enum Expectation {
    State(LayerId, StateId, String),
    Next(LayerId, Option<(StateId, String)>),
    Parameter(Setting, String),
    Events(Tally),
    Joint(usize, Vec3),
}

/// How often each event fired.
pub(super) type Tally = BTreeMap<String, usize>;

impl Expectation {
    /// What is so instead, unless it holds. One about events empties `fired`.
    pub(super) fn check(
        &self,
        animator: &Animator,
        fired: &mut Tally,
    ) -> Result<Option<String>, Error> {
        Ok(match self {
            Self::State(layer, state, name) => {
                let layer = animator.layer(*layer)?;
                let (current, layer) = (layer.current(), layer.name());
                (current.id() != *state)
                    .then(|| format!("`{layer}` is in `{}`, not `{name}`", current.path()))
            }
            Self::Next(layer, wanted) => {
                let (layer, wanted) = (animator.layer(*layer)?, wanted.as_ref());
                let shown =
                    |name: Option<&str>| name.map_or("nothing".into(), |name| format!("`{name}`"));
                let (found, name) = (
                    shown(layer.next().map(|next| next.path())),
                    shown(wanted.map(|(_, name)| &name[..])),
                );
                (layer.next().map(|next| next.id()) != wanted.map(|&(state, _)| state))
                    .then(|| format!("`{}` is fading to {found}, not {name}", layer.name()))
            }
            Self::Parameter(setting, name) => match setting.compared(animator)? {
                [ParameterValue::Float(a), ParameterValue::Float(b)]
                    if (a - b).abs() <= TOLERANCE =>
                {
                    None
                }
                [found, wanted] => {
                    (found != wanted).then(|| format!("`{name}` is {found}, not {wanted}"))
                }
            },
            Self::Events(wanted) => shortfall(wanted, &std::mem::take(fired)),
            Self::Joint(joint, wanted) => {
                let mut pose = Pose::new(animator.controller().rig());
                animator.clone().evaluate(&mut pose);
                let found =
                    animator.placement().transform_point(pose.model_transform(*joint).translation);
                let (name, is_there) =
                    (&pose.rig().joints()[*joint].name, found.distance(*wanted) <= TOLERANCE);
                let [found, wanted] = [found, *wanted].map(Vec3::to_array);
                (!is_there).then(|| format!("`{name}` is at {found:.4?}, not {wanted:?}"))
            }
        })
    }
}

fn shortfall(wanted: &Tally, fired: &Tally) -> Option<String> {
    if wanted.is_empty() {
        return fired.keys().next().map(|name| format!("`{name}` fired"));
    }
    wanted.iter().find_map(|(name, &times)| {
        let found = fired.get(name).copied().unwrap_or(0);
        (found < times).then(|| format!("`{name}` fired {found} of {times} times"))
    })
}
