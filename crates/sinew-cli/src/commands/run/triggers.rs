use std::collections::BTreeMap;

use sinew::animator::ParameterValue;
use sinew::animator::desc::ParameterDesc;
use sinew::assets::script::Runner;
use sinew::{Controller, Pose};

use super::Observer;
use crate::console;
use crate::failure::Outcome;

/// Seconds after which nobody would connect a trigger's effect with its cause.
const PATIENCE: f64 = 1.0;

/// Warns, once for each, of triggers that stay set.
pub(super) struct TriggerWatch {
    /// When each was last seen clear. Those that expire, or have been warned of, are absent.
    last_clear: BTreeMap<String, f64>,
}

impl TriggerWatch {
    pub(super) fn new(controller: &Controller) -> Self {
        let expires = |desc: &ParameterDesc| matches!(desc, ParameterDesc::Table(table) if table.expires.is_some());
        let lasting = controller.desc().parameters.iter().filter(|(_, desc)| !expires(desc));
        Self { last_clear: lasting.map(|(name, _)| (name.clone(), 0.0)).collect() }
    }
}

impl Observer for TriggerWatch {
    fn observe(&mut self, runner: &Runner, _: &Pose) -> Outcome {
        for (name, value) in runner.animator().parameters() {
            let Some(since) = self.last_clear.get_mut(name) else { continue };
            if value != ParameterValue::Trigger(true) {
                *since = runner.time();
            } else if runner.time() - *since > PATIENCE {
                console::warning(format!(
                    "trigger `{name}` has been set since {since:.2} s with no transition to use it, \
                     and may fire long after its cause; give it `expires`, or clear it"
                ));
                self.last_clear.remove(name);
            }
        }
        Ok(())
    }
}
