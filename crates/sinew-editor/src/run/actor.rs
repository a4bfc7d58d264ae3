//! An animator that stands somewhere.

use indexmap::IndexMap;
use sinew::animator::desc::{ControllerDesc, MachineDesc, StateDesc};
use sinew::{Animator, Controller, Step, Transform};

use super::Run;

#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub animator: Animator,
    pub root: Transform,
}

impl Actor {
    pub(super) fn new(controller: &Controller) -> Self {
        Self { animator: controller.spawn(), root: Transform::IDENTITY }
    }

    /// Makes the update that ends at `tick`, with the very `dt` that a script's runner gives it.
    pub(super) fn update(&mut self, tick: u64, step: &mut Step) {
        let dt = tick as f64 / Run::FPS - self.animator.clock();
        self.animator.advance(dt as f32, step).expect("a tick is finite");
        let mut moved = self.root;
        if self.animator.controller().desc().apply_root_motion != Some(false) {
            step.root_motion().apply_to(&mut moved);
        }
        if self.animator.set_placement(moved).is_ok() {
            self.root = moved;
        }
    }
}

/// Every state of a layer or machine, with its path from there.
pub(super) fn states<'a>(
    own: &'a IndexMap<String, StateDesc>,
    machines: &'a IndexMap<String, MachineDesc>,
) -> Vec<(String, &'a StateDesc)> {
    let inner = machines.iter().flat_map(|(name, machine)| {
        let within = states(&machine.states, &machine.machines).into_iter();
        within.map(move |(path, state)| (format!("{name}/{path}"), state))
    });
    own.iter().map(|(name, state)| (name.clone(), state)).chain(inner).collect()
}

/// Whether anything in the controller makes a pose from the poses before it.
pub(super) fn looks_back(desc: &ControllerDesc) -> bool {
    desc.layers.iter().any(|layer| {
        let all = states(&layer.states, &layer.machines);
        let mut ways = all.iter().flat_map(|(_, state)| &state.transitions).chain(&layer.any_state);
        ways.any(|transition| transition.inertial)
            || all.iter().any(|(_, own)| own.write_defaults.or(desc.write_defaults) == Some(false))
    })
}
