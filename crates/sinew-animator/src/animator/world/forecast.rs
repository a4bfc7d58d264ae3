//! Looking ahead: where the playing states alone would take the character.

use sinew_pose::Plan;

use crate::animator::layer::{FROM, LayerState};
use crate::animator::plan;
use crate::animator::update::Update;
use crate::graph::Voice;
use crate::time::Cycles;
use crate::{Animator, RootMotion, Step};

/// Working space: a copy of an animator's layers to run ahead, and the Plan that they come to.
#[derive(Clone, Debug, Default)]
pub(in crate::animator) struct Forecast {
    pub(super) layers: Vec<LayerState>,
    pub(super) voices: Vec<Voice>,
    pub(super) plan: Plan,
}

impl Forecast {
    pub(super) fn has_room_for(&self, animator: &Animator) -> bool {
        self.layers.capacity() >= animator.layers.len()
            && self.voices.capacity() >= animator.voices.len()
    }
}

impl Animator {
    /// [Runs ahead](Self::run_ahead) until the current state of `machine` reaches `time`, and also
    /// returns that state's loops a second. A state that stands still stays.
    pub(super) fn forecast(
        &mut self,
        machine: usize,
        time: Cycles,
        step: &mut Step,
    ) -> (RootMotion, f64) {
        let mut pace = 0.0;
        let motion = self.run_ahead(step, |update| {
            update.weigh(machine, FROM);
            let side = update.layers[machine].sides[FROM];
            pace = side.pace(update.view(machine).state(FROM).rate(update.numbers));
            if pace == 0.0 { 0.0 } else { (time - side.time).to_f64() / pace }
        });
        (motion, pace)
    }

    /// Runs a copy of every layer on by `seconds`, with no event or transition. It leaves that
    /// moment in `step`, and returns the root motion on the way.
    pub(super) fn run_ahead(
        &mut self,
        step: &mut Step,
        seconds: impl FnOnce(&mut Update) -> f64,
    ) -> RootMotion {
        /// Keeps all sums finite for a state that hardly moves.
        const MAX_SECONDS: f64 = 1e7;
        let Forecast { mut layers, mut voices, mut plan } =
            std::mem::take(&mut step.scratch.forecast);
        self.layers[..].clone_into(&mut layers);
        self.voices[..].clone_into(&mut voices);
        let mut update = Update::new(self, 0.0, step, None);
        (update.layers, update.voices) = (&mut layers, &mut voices);

        update.dt = seconds(&mut update).clamp(-MAX_SECONDS, MAX_SECONDS) as f32;
        let graph = update.graph;
        for machine in (0..graph.layers.len()).filter(|&index| graph.layers[index].source == index)
        {
            let spans = update.pass_time(machine);
            update.play_sides(machine, &spans, false);
        }
        let motion = update.blend_root_motion().sum;
        plan::describe(graph, update.layers, update.voices, plan.clear());
        step.scratch.forecast = Forecast { layers, voices, plan };
        motion
    }
}
