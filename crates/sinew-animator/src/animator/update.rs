//! One `advance`, from top to bottom.

use sinew_pose::{History, Sample};

use super::Animator;
use super::callbacks::Notice;
use super::curves::CurveSum;
use super::layer::{FROM, LayerState, TO, View};
use super::world::Forecast;
use crate::animation::WeightedMotion;
use crate::graph::{Graph, Voice};
use crate::{Behaviours, Parameters, Step};

/// Working space, which lives in the caller's [`Step`] so that no character pays for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// By layer and side, this update's root motion.
    pub(super) motions: Vec<[WeightedMotion; 2]>,
    /// The triggers that transitions have used. Every layer gets to see them first.
    pub(super) used_triggers: Vec<u16>,
    pub(super) notices: Vec<Notice>,
    pub(super) samples: Vec<Sample>,
    pub(super) curve_sums: Vec<CurveSum>,
    pub(super) forecast: Forecast,
}

impl Scratch {
    /// Makes room for the worst that `graph` can need, so that no later update allocates.
    #[cold]
    fn fit(&mut self, graph: &Graph, voices: usize) {
        self.motions.resize(graph.layers.len(), Default::default());
        self.used_triggers.reserve(graph.parameters.slots.len());
        self.notices.reserve(4 * graph.layers.len());
        self.samples.reserve(voices);
    }
}

/// An animator taken apart, for the length of one update.
pub(super) struct Update<'a> {
    pub graph: &'a Graph,
    pub numbers: &'a mut [f64],
    pub layers: &'a mut [LayerState],
    pub voices: &'a mut [Voice],
    pub history: &'a mut History,
    pub step: &'a mut Step,
    pub behaviours: Option<&'a mut dyn Behaviours>,
    /// Seconds, already scaled by the animator's speed.
    pub dt: f32,
    /// The animator's clock at the end of the update.
    pub clock: f64,
    pub fires_events: bool,
}

impl<'a> Update<'a> {
    #[inline]
    pub(super) fn new(
        animator: &'a mut Animator,
        dt: f32,
        step: &'a mut Step,
        behaviours: Option<&'a mut dyn Behaviours>,
    ) -> Self {
        let Animator { controller, numbers, layers, voices, history, clock, settings, .. } =
            animator;
        let graph = controller.graph();
        if step.scratch.motions.len() < layers.len()
            || step.scratch.samples.capacity() < voices.len()
        {
            step.scratch.fit(graph, voices.len());
        }
        Self {
            graph,
            numbers,
            layers,
            voices,
            history,
            step,
            behaviours,
            dt,
            clock: *clock,
            fires_events: settings.fires_events,
        }
    }

    pub(super) fn run(mut self) {
        self.decide();
        self.report();
    }

    /// Moves the machines on, as far as the step's events and root motion.
    #[inline(always)]
    pub(super) fn decide(&mut self) {
        let dt = self.dt;
        self.parameters().follow_targets(dt);
        let must_explain = self.step.verdicts.is_some();
        for (index, layer) in self.graph.layers.iter().enumerate() {
            if layer.source == index && (must_explain || !self.carry_on(index, layer)) {
                self.run_machine(index);
            }
        }
        self.clear_used_triggers();
        self.parameters().age_triggers(dt);
        let motion = self.blend_root_motion();
        (self.step.root_motion, self.step.lifted) = (motion.sum, motion.lifted);
    }

    /// Blends the curves and calls the behaviours.
    #[inline(always)]
    pub(super) fn report(mut self) {
        if !self.graph.curves.names.is_empty() {
            self.blend_curves();
        }
        if self.graph.has_behaviours {
            self.call_states();
        }
    }

    /// Weighs and places the voices of every moving side, as they are now.
    pub(super) fn refresh(mut self) {
        for machine in
            (0..self.layers.len()).filter(|&index| self.graph.layers[index].source == index)
        {
            for side in self.layers[machine].live_sides() {
                self.weigh(machine, side);
                self.show(machine, side);
            }
        }
    }

    #[inline]
    pub(super) fn view(&self, index: usize) -> View<'_> {
        View::new(self.graph, self.layers, self.voices, index)
    }

    #[inline]
    pub(super) fn parameters(&mut self) -> Parameters<'_> {
        Parameters { slots: &self.graph.parameters, numbers: self.numbers }
    }

    fn clear_used_triggers(&mut self) {
        while let Some(trigger) = self.step.scratch.used_triggers.pop() {
            self.numbers[usize::from(trigger)] = 0.0;
        }
    }

    /// A layer's root motion in this update, with both sides at their shares.
    #[inline(always)]
    pub(super) fn layer_motion(&self, index: usize) -> WeightedMotion {
        let motions = &self.step.scratch.motions[index];
        if self.layers[self.graph.layers[index].source].fade.is_none() {
            return motions[FROM];
        }
        let shares = self.view(index).shares();
        WeightedMotion::default().plus(motions[FROM], shares[FROM]).plus(motions[TO], shares[TO])
    }

    #[inline]
    pub(super) fn blend_root_motion(&self) -> WeightedMotion {
        self.graph.layers.iter().enumerate().fold(
            WeightedMotion::default(),
            |below, (index, layer)| {
                let weight = layer.root_weight * self.layers[index].weight;
                if weight > 0.0 { self.layer_motion(index).over(below, weight) } else { below }
            },
        )
    }
}
