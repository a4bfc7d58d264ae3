//! An animator that stands somewhere, and follows a script and the user.

use indexmap::IndexMap;
use sinew::animator::Error;
use sinew::animator::desc::{ControllerDesc, MachineDesc, StateDesc};
use sinew::assets::internal::RunState;
use sinew::assets::script::Script;
use sinew::{Animator, Controller, Report, Step, Transform};

use super::recording::Timed;
use super::{Input, Run};

#[derive(Clone, Debug)]
pub(super) struct Actor {
    /// What `sinew run` also plays with, so that the two agree to the bit.
    pub state: RunState,
    /// The IK goals that the user has given, which take the place of the script's.
    goals: Vec<Input>,
}

impl Actor {
    pub(super) fn new(controller: &Controller, script: &Script) -> Self {
        let state = RunState::new(controller, script, Run::FPS);
        Self { state: state.expect("the script is this controller's"), goals: Vec::new() }
    }

    pub(super) fn animator(&self) -> &Animator {
        &self.state.animator
    }

    pub(super) fn root(&self) -> Transform {
        self.animator().placement()
    }

    pub(super) fn give(&mut self, input: &Input) -> Result<(), Error> {
        input.apply(&mut self.state.animator)?;
        if matches!(input, Input::Reach { .. } | Input::Look { .. }) {
            self.goals.retain(|earlier| !input.replaces(earlier));
            self.goals.push(input.clone());
        }
        Ok(())
    }

    /// Does what is due between two updates: the script's steps, whose failures it gives, and then
    /// `inputs`.
    pub(super) fn act(&mut self, script: &Script, inputs: &[Timed]) -> Result<(), Report> {
        let outcome = self.state.carry_out(script);
        // An edit may have removed an input's subject.
        inputs.iter().for_each(|(_, input)| _ = self.give(input));
        outcome
    }

    pub(super) fn update(&mut self, script: &Script, step: &mut Step) {
        // Only a place that is not finite is refused, and the character then stays where it was.
        let state = &mut self.state;
        _ = state.aim(script);
        self.goals.iter().for_each(|goal| _ = goal.apply(&mut state.animator));
        _ = state.update(script, step);
        _ = state.animator.set_placement(state.root());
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
