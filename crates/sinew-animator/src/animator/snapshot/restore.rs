//! From names to indices. A snapshot may have been edited or damaged, so every number is bounded.

use super::{SavedFade, SavedLayer, SavedParameter, SavedSide, SavedSource, SavedVoice, Snapshot};
use crate::animator::curves::memory_range;
use crate::animator::layer::{FROM, Fade, Request, Side};
use crate::animator::one_shot::Comeback;
use crate::desc::ParameterKind;
use crate::graph::{Graph, Logic, Role, Voice};
use crate::time::Cycles;
use crate::{Animator, Controller};

/// An animator with as much of `snapshot` as `controller` has a place for, and what it has none for.
pub(super) fn rebuild(controller: &Controller, snapshot: &Snapshot) -> (Animator, Vec<String>) {
    let graph = controller.graph();
    let mut restorer = Restorer { graph, animator: Animator::new(controller), losses: Vec::new() };
    snapshot.parameters.iter().for_each(|(name, saved)| restorer.parameter(name, saved));
    let unknown = snapshot
        .layers
        .keys()
        .filter(|name| !graph.layers.iter().any(|layer| layer.name == **name));
    restorer.losses.extend(unknown.map(|name| format!("the controller has no layer `{name}`")));

    let saved = |index: usize| snapshot.layers.get(&graph.layers[index].name);
    for (index, layer) in
        graph.layers.iter().enumerate().filter(|(index, layer)| layer.source == *index)
    {
        if saved(index).is_some_and(|saved| restorer.machine(index, saved)) {
            layer.views.iter().for_each(|&view| restorer.view(view, saved(view)));
        }
    }
    let Restorer { mut animator, mut losses, .. } = restorer;
    let mut poses = snapshot.poses.clone();
    poses
        .reorder_layers(graph.layers.iter().map(|layer| snapshot.layers.get_index_of(&layer.name)));
    animator.history = poses.restore(controller.rig());
    animator.reserve_history();
    animator.clock = if snapshot.clock.is_finite() { snapshot.clock.abs() } else { 0.0 };
    animator.settings = snapshot.settings;
    animator.settings.speed = bounded(snapshot.settings.speed, f32::MIN, f32::MAX);
    losses.extend(snapshot.world.iter().flat_map(|world| world.restore(&mut animator)));
    (animator, losses)
}

/// `value` within the range; NaN gives the lower end.
fn bounded(value: f32, low: f32, high: f32) -> f32 {
    if value >= low { value.min(high) } else { low }
}

struct Restorer<'a> {
    graph: &'a Graph,
    animator: Animator,
    losses: Vec<String>,
}

impl Restorer<'_> {
    fn parameter(&mut self, name: &str, saved: &SavedParameter) {
        let Some((index, _, slot)) =
            self.graph.parameters.slots.get_full(name).filter(|(.., slot)| slot.kind == saved.kind)
        else {
            return self
                .losses
                .push(format!("the controller has no {} parameter `{name}`", saved.kind));
        };
        let valid = |value: f64| match slot.kind {
            _ if value.is_nan() => 0.0,
            ParameterKind::Float => bounded(value as f32, f32::MIN, f32::MAX).into(),
            ParameterKind::Int => (value as i32).into(),
            ParameterKind::Bool => (value != 0.0).into(),
            ParameterKind::Trigger => value.clamp(0.0, slot.lifetime.into()),
        };
        let target = saved.target.unwrap_or(saved.value);
        self.animator.numbers[index] =
            valid(if slot.damping.is_some() { saved.value } else { target });
        if let Some((_, place)) = slot.damping {
            self.animator.numbers[place] = valid(target);
        }
    }

    /// Restores a layer's states and times, and says whether any of them still exists.
    fn machine(&mut self, index: usize, saved: &SavedLayer) -> bool {
        let current = self.side(index, &saved.current);
        let next = saved.fade.as_ref().and_then(|fade| self.side(index, &fade.next));
        let request = saved.request.as_ref().and_then(|request| {
            Some(Request {
                state: self.state(index, &request.state)?,
                fade: bounded(request.fade.0, 0.0, f32::MAX),
                is_fade_normalized: request.fade.1,
                start: request.start.map_or(0.0, |start| bounded(start.0, f32::MIN, f32::MAX)),
                is_start_normalized: request.start.map(|start| start.1),
                progress: bounded(request.progress, 0.0, 1.0),
            })
        });
        let comeback = saved.comeback.as_ref().and_then(|(path, fade_ms)| {
            let logic = &self.graph.layers[index].logic;
            let state = self.state(index, path).filter(|&state| !logic.is_one_shot(state))?;
            Some(Comeback { state, fade_ms: *fade_ms })
        });
        let layer = &mut self.animator.layers[index];
        (layer.request, layer.comeback) = (request, comeback.unwrap_or(layer.comeback));
        if let Some((started, seconds)) = saved.inertia.filter(|(started, _)| started.is_finite()) {
            (layer.inertia_started, layer.inertia_seconds) =
                (started, bounded(seconds, 0.0, f32::MAX));
        }
        match (current, next.zip(saved.fade.as_ref())) {
            (Some(current), Some((next, saved))) => {
                (layer.sides, layer.fade) =
                    ([current, next], Some(fade(&self.graph.layers[index].logic, saved)));
            }
            (Some(only), None) | (None, Some((only, _))) => layer.sides[FROM] = only,
            (None, None) => {}
        }
        current.or(next).is_some()
    }

    fn state(&mut self, index: usize, path: &str) -> Option<u16> {
        let layer = &self.graph.layers[index];
        let found = layer.logic.find(path);
        self.losses.extend(
            found.is_none().then(|| format!("layer `{}` has no state `{path}`", layer.name)),
        );
        found
    }

    fn side(&mut self, index: usize, saved: &SavedSide) -> Option<Side> {
        Some(Side {
            time: Cycles::from_parts(saved.loops.max(-i32::MAX).into(), saved.phase),
            duration: bounded(saved.duration, 1e-6, f32::MAX),
            shown: bounded(saved.shown, f32::MIN, f32::MAX),
            is_entering: saved.is_entering,
            is_announced: saved.is_announced,
            ..Side::new(self.state(index, &saved.state)?)
        })
    }

    /// Restores what one layer shows of a machine that has been restored.
    fn view(&mut self, index: usize, saved: Option<&SavedLayer>) {
        let (graph, layer) = (self.graph, &self.graph.layers[index]);
        self.animator.layers[index].counts = [0; 2];
        let Some(saved) = saved else { return };
        let machine = self.animator.layers[layer.source];
        let saved_sides = [Some(&saved.current), saved.fade.as_ref().map(|fade| &fade.next)];
        for side in 0..1 + usize::from(machine.fade.is_some()) {
            let path = &layer.logic.state(machine.sides[side].state).path;
            let mut candidates = saved_sides[side..].iter().flatten();
            candidates
                .find(|saved| saved.state == **path)
                .into_iter()
                .for_each(|saved| self.shown(index, side, saved));
        }
        let own = &mut self.animator.layers[index];
        own.weight = if index == 0 { 1.0 } else { bounded(saved.weight, -1e3, 1e3) };
        let velocity = saved
            .fade
            .as_ref()
            .and_then(|fade| fade.interrupted.as_ref())
            .map(|(_, velocity)| *velocity);
        own.frozen_velocity = velocity.filter(|velocity| velocity.is_finite()).unwrap_or_default();

        let memory = self.animator.numbers[memory_range(graph, index)].as_chunks_mut().0;
        for ((name, _), memory) in graph.curves.names.iter().zip(memory) {
            if let Some(&(last, sum, claimed)) = saved.curves.get(name) {
                let finite = |number: f64| f64::from(bounded(number as f32, -1e30, 1e30));
                *memory = [last.map_or(memory[0], finite), finite(sum), finite(claimed)];
            }
        }
    }

    /// Restores one side's voices and open windows.
    fn shown(&mut self, index: usize, side: usize, saved: &SavedSide) {
        let (graph, own) = (self.graph, &mut self.animator.layers[index]);
        let room = &mut self.animator.voices[graph.layers[index].voices[side].clone()];
        for (place, voice) in
            room.iter_mut().zip(saved.voices.iter().filter_map(|saved| voice(graph, index, saved)))
        {
            *place = voice;
            own.counts[side] += 1;
        }
        let Some((name, open)) = &saved.windows else { return };
        let Some(clip) = graph.clips.iter().position(|clip| clip.name == *name) else { return };
        let windows = &graph.clips[clip].animation.0.windows;
        let remains = |(bit, name): &&(u8, String)| {
            windows.get(usize::from(*bit)).is_some_and(|window| window.data.name == *name)
        };
        own.sides[side].window_clip = clip as u16;
        own.sides[side].windows =
            open.iter().filter(remains).fold(0, |set, (bit, _)| set | 1 << bit);
    }
}

/// Posing needs only a voice's clip, so any of the layer's leaves that plays it will do.
fn voice(graph: &Graph, layer: usize, saved: &SavedVoice) -> Option<Voice> {
    let leaf = match &saved.source {
        SavedSource::Collapsed => Voice::COLLAPSED,
        SavedSource::Previous => Voice::PREVIOUS,
        SavedSource::Clip(name) => {
            let layer = &graph.layers[layer];
            let motions = layer.roles.iter().chain(&*layer.one_shots).flat_map(Role::motions);
            let leaves = motions.flat_map(|motion| graph.motions[motion].leaves.clone());
            let named = leaves
                .filter(|&leaf| graph.clips[usize::from(graph.leaves[leaf].clip)].name == *name);
            named.min_by_key(|&leaf| graph.leaves[leaf].is_mirrored != saved.is_mirrored)? as u32
        }
    };
    Some(Voice {
        leaf,
        weight: bounded(saved.weight, 0.0, 1e6),
        phase: bounded(saved.phase, 0.0, 1.0),
    })
}

fn fade(logic: &Logic, saved: &SavedFade) -> Fade {
    let transition = saved.transition.as_ref().and_then(|(source, position, to)| {
        let list = match source {
            Some(path) => &logic.state(logic.find(path)?).transitions,
            None => &logic.any_state,
        };
        let leads_there = |&index: &usize| logic.path_of(logic.transitions[index].target) == to;
        list.clone().nth(*position).filter(leads_there).or_else(|| list.clone().find(leads_there))
    });
    let interrupted =
        saved.interrupted.as_ref().map(|(path, _)| logic.find(path).unwrap_or(logic.start));
    Fade {
        progress: bounded(saved.progress, 0.0, 1.0),
        length: bounded(saved.length, 0.0, f32::MAX),
        is_normalized: saved.is_normalized,
        transition: transition.map_or(Fade::REQUESTED, |index| index as u32),
        is_frozen: interrupted.is_some(),
        interrupted: interrupted.unwrap_or_default(),
    }
}
