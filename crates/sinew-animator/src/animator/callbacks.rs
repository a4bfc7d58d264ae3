//! Calling behaviours, in Unity's order.

use super::layer::Side;
use super::update::Update;
use crate::{Call, Hook, Parameters, StateId};

/// A state callback that is due, in every layer that shows `machine`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notice {
    machine: usize,
    side: Side,
    hook: Hook,
}

impl Update<'_> {
    pub(super) fn notice_exit(&mut self, machine: usize, side: usize) {
        let side = &mut self.layers[machine].sides[side];
        if std::mem::take(&mut side.is_announced) && self.graph.has_behaviours {
            self.step.scratch.notices.push(Notice { machine, side: *side, hook: Hook::Exit });
        }
    }

    /// Layer by layer: the exits, then each playing state's `Enter` or `Update`. Then all the `Move`s.
    pub(super) fn call_states(&mut self) {
        let mut notices = std::mem::take(&mut self.step.scratch.notices);
        // Nothing is announced until time first moves.
        for machine in (0..self.layers.len())
            .filter(|&index| self.graph.layers[index].source == index && self.clock > 0.0)
        {
            for side in self.layers[machine].live_sides() {
                let side = &mut self.layers[machine].sides[side];
                let hook = if std::mem::replace(&mut side.is_announced, true) {
                    Hook::Update
                } else {
                    Hook::Enter
                };
                notices.push(Notice { machine, side: *side, hook });
            }
        }
        for is_moving in [false, true] {
            for (index, layer) in self.graph.layers.iter().enumerate() {
                for notice in notices.iter().filter(|notice| notice.machine == layer.source) {
                    if !(is_moving && notice.hook == Hook::Exit) {
                        self.call_state(
                            index,
                            notice,
                            if is_moving { Hook::Move } else { notice.hook },
                        );
                    }
                }
            }
        }
        notices.clear();
        self.step.scratch.notices = notices;
    }

    fn call_state(&mut self, index: usize, Notice { machine, side, .. }: &Notice, hook: Hook) {
        let (layer, Some(handler)) = (&self.graph.layers[index], &mut self.behaviours) else {
            return;
        };
        let state = layer.logic.state(side.state);
        let id = StateId { layer: *machine as u16, index: side.state, hash: state.hashes[1] };
        for behaviour in &layer.role(side.state).behaviours {
            handler.call(Call {
                hook,
                behaviour,
                layer: index,
                path: &state.path,
                state: Some((id, side.time.to_f64())),
                parameters: Parameters { slots: &self.graph.parameters, numbers: self.numbers },
                root_motion: (hook == Hook::Move).then_some(&mut self.step.root_motion),
            });
        }
    }

    pub(super) fn call_machine(&mut self, layer: usize, machine: u16, hook: Hook) {
        let Some(handler) = &mut self.behaviours else { return };
        let machine = &self.graph.layers[layer].logic.machines[usize::from(machine)];
        for behaviour in &machine.behaviours {
            let parameters = Parameters { slots: &self.graph.parameters, numbers: self.numbers };
            handler.call(Call {
                hook,
                behaviour,
                layer,
                path: &machine.path,
                state: None,
                parameters,
                root_motion: None,
            });
        }
    }
}
