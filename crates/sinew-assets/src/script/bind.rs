//! Checks a script's names and numbers against a controller.

use std::ops::RangeInclusive;

use sinew_animator::desc::ParameterKind;
use sinew_animator::{Controller, Diagnostics, Error, LayerId, Location, StateId, Switch};
use sinew_pose::UnknownName;

use super::action::{Action, Setting};
use super::desc::{ExpectDesc, Scalar, ScriptDesc, StepDesc};
use super::expect::{Expectation, Tally};
use super::{Script, ScriptStep};

/// In order of time. What is at fault is left out, and added to `found`.
pub(super) fn steps(
    desc: &ScriptDesc,
    controller: &Controller,
    found: &mut Diagnostics,
) -> Vec<ScriptStep> {
    let mut binder = Binder { controller, found };
    let bind = |(index, step)| binder.step(step, &Location::of("steps").at(index));
    let mut steps: Vec<ScriptStep> = desc.steps.iter().enumerate().map(bind).collect();
    steps.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    steps
}

pub(super) struct Binder<'a> {
    pub controller: &'a Controller,
    pub found: &'a mut Diagnostics,
}

impl Binder<'_> {
    fn step(&mut self, step: &StepDesc, at: &Location) -> ScriptStep {
        self.check_keys(step, at);
        self.number(step.at, 0.0..=Script::MAX_SECONDS, &at.at("at"));
        let layer = self.layer(step.layer.as_deref(), at);
        let mut actions = Vec::new();
        for (name, &value) in &step.set {
            actions.extend(self.set(name, value, &at.at("set").at(name)));
        }
        if let Some(name) = &step.trigger {
            let trigger = self.accept(self.controller.trigger(name), &at.at("trigger"));
            actions.extend(trigger.map(|trigger| Action::Set(Setting::Trigger(trigger, true))));
        }
        actions.extend(self.switch(step, layer, at));
        let weight =
            step.weight.and_then(|weight| self.number(weight, 0.0..=1e3, &at.at("weight")));
        actions.extend(layer.zip(weight).map(|(layer, weight)| Action::Weigh(layer, weight)));
        actions.extend(step.interrupt_match.then_some(Action::InterruptMatch));
        actions.extend(step.complete_match.then_some(Action::CompleteMatch));
        actions.extend(step.target.as_ref().and_then(|to| self.target(to, layer, &at.at("match"))));
        let expectations =
            step.expect.as_ref().map(|expect| self.expect(expect, layer, &at.at("expect")));
        ScriptStep {
            seconds: step.at,
            at: at.clone(),
            expectations: expectations.unwrap_or_default(),
            actions,
        }
    }

    /// Finds the keys that would be ignored for want of another.
    fn check_keys(&mut self, step: &StepDesc, at: &Location) {
        let (plays, fades) = (step.play.is_some(), step.cross_fade.is_some());
        let uses_layer =
            plays || fades || step.weight.is_some() || step.expect.is_some() || step.is_placed();
        let is_first =
            self.controller.desc().layers.first().map(|first| &first.name) == step.layer.as_ref();
        for (key, is_wrong, needs) in [
            ("cross_fade", fades && step.fade.is_none(), "`fade`, its length in seconds"),
            ("cross_fade", fades && plays, "a step without `play`"),
            ("fade", step.fade.is_some() && !fades, "`cross_fade`, the state to fade to"),
            ("offset", step.offset.is_some() && !plays && !fades, "`play` or `cross_fade`"),
            ("match", step.target.is_some() && (plays || fades), "a later step, once in the state"),
            (
                "complete_match",
                step.complete_match && step.interrupt_match,
                "a step without `interrupt_match`",
            ),
            ("weight", step.weight.is_some() && step.layer.is_none(), "`layer`"),
            (
                "weight",
                step.weight.is_some_and(|weight| weight != 1.0) && is_first,
                "a later layer, as the first one's is always 1",
            ),
            (
                "layer",
                step.layer.is_some() && !uses_layer,
                "`play`, `cross_fade`, `weight`, `ik`, `match` or `expect`",
            ),
        ] {
            if is_wrong {
                let message = format!("`{key}` cannot apply here");
                self.found.error("missing-key", &at.at(key), message, format!("it needs {needs}"));
            }
        }
    }

    fn set(&mut self, name: &str, value: Scalar, at: &Location) -> Option<Action> {
        let action = Action::Set(self.setting(name, value, at)?);
        // A parameter that a curve drives refuses to be set.
        self.accept(action.apply(&mut self.controller.spawn()), at).map(|()| action)
    }

    fn setting(&mut self, name: &str, value: Scalar, at: &Location) -> Option<Setting> {
        let controller = self.controller;
        let kind = controller.parameters().find(|(own, _)| *own == name).map(|(_, kind)| kind);
        let setting = match (kind, value) {
            (Some(ParameterKind::Float), Scalar::Number(number)) if (number as f32).is_finite() => {
                controller.float(name).map(|float| Setting::Float(float, number as f32))
            }
            (Some(ParameterKind::Int), Scalar::Number(number))
                if f64::from(number as i32) == number =>
            {
                controller.int(name).map(|int| Setting::Int(int, number as i32))
            }
            (Some(ParameterKind::Bool), Scalar::Bool(flag)) => {
                controller.bool(name).map(|bool| Setting::Bool(bool, flag))
            }
            (Some(ParameterKind::Trigger), Scalar::Bool(is_set)) => {
                controller.trigger(name).map(|trigger| Setting::Trigger(trigger, is_set))
            }
            (Some(kind), _) => {
                let remedy = match kind {
                    ParameterKind::Float => "give a finite number",
                    ParameterKind::Int => "give a whole number, or make its default one like `0.0`",
                    _ => "give true or false",
                };
                self.found.error("wrong-type", at, format!("`{name}` is of type {kind}"), remedy);
                return None;
            }
            (None, _) => Err(UnknownName::new(
                "parameter",
                name,
                controller.parameters().map(|(own, _)| own),
            )
            .into()),
        };
        self.accept(setting, at)
    }

    fn switch(&mut self, step: &StepDesc, layer: Option<LayerId>, at: &Location) -> Option<Action> {
        let fade = self.number(step.fade.unwrap_or(0.0), 0.0..=1e6, &at.at("fade"));
        let offset =
            step.offset.and_then(|offset| self.number(offset, 0.0..=1e6, &at.at("offset")));
        let key = if step.play.is_some() { "play" } else { "cross_fade" };
        let name = step.play.as_ref().or(step.cross_fade.as_ref())?;
        let switch = Switch::to(self.state(layer, name, &at.at(key))?).fade(fade?);
        Some(Action::Switch(offset.map_or(switch, |offset| switch.at_normalized(offset))))
    }

    fn expect(
        &mut self,
        expect: &ExpectDesc,
        layer: Option<LayerId>,
        at: &Location,
    ) -> Vec<(Location, Expectation)> {
        let ExpectDesc { state, next, parameters, events, joints, .. } = expect;
        if state.is_none()
            && next.is_none()
            && parameters.is_empty()
            && events.is_none()
            && joints.is_empty()
        {
            let remedy = "give it `state`, `next`, `parameters`, `events` or `joints`";
            self.found.error("missing-key", at, "this expects nothing, so it cannot fail", remedy);
        }
        let mut layer = self.layer(expect.layer.as_deref(), at).or(layer);
        let mut all = Vec::new();
        if let Some(name) = state
            && let Some((home, state)) = self.shown_state(layer, name, &at.at("state"))
        {
            all.push((at.at("state"), Expectation::State(home, state, name.clone())));
            layer = Some(home);
        }
        let next = next.as_ref().and_then(|name| self.next(layer, name, &at.at("next")));
        all.extend(next.map(|next| (at.at("next"), next)));
        for (name, &value) in parameters {
            let at = at.at("parameters").at(name);
            let setting = self.setting(name, value, &at);
            all.extend(setting.map(|setting| (at, Expectation::Parameter(setting, name.clone()))));
        }
        all.extend(
            events.as_ref().map(|names| (at.at("events"), self.events(names, &at.at("events")))),
        );
        for (name, &position) in joints {
            let at = at.at("joints").at(name);
            let joint = self.accept(self.controller.rig().joint(name).map_err(Error::from), &at);
            all.extend(joint.map(|joint| (at, Expectation::Joint(joint, position.into()))));
        }
        all
    }

    fn next(&mut self, layer: Option<LayerId>, name: &str, at: &Location) -> Option<Expectation> {
        if name.is_empty() {
            return Some(Expectation::Next(layer.or_else(|| self.layers().next())?, None));
        }
        let (layer, state) = self.shown_state(layer, name, at)?;
        Some(Expectation::Next(layer, Some((state, name.to_owned()))))
    }

    fn events(&mut self, names: &[String], at: &Location) -> Expectation {
        let known = || {
            self.controller.desc().clips.values().flat_map(|clip| {
                let windows = clip.windows.iter().map(|window| &window.name);
                clip.events.iter().map(|event| &event.name).chain(windows)
            })
        };
        let mut tally = Tally::new();
        for (index, name) in names.iter().enumerate() {
            if !known().any(|known| known == name) {
                self.found.unknown(&at.at(index), &UnknownName::new("event", name, known()));
            }
            *tally.entry(name.clone()).or_default() += 1;
        }
        Expectation::Events(tally)
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = LayerId> {
        self.controller
            .desc()
            .layers
            .iter()
            .filter_map(|layer| self.controller.layer(&layer.name).ok())
    }

    /// `at` is the table that has the `layer` key.
    fn layer(&mut self, name: Option<&str>, at: &Location) -> Option<LayerId> {
        self.accept(self.controller.layer(name?), &at.at("layer"))
    }

    fn state(&mut self, layer: Option<LayerId>, name: &str, at: &Location) -> Option<StateId> {
        let in_layer = layer.map(|layer| self.controller.state_in(layer, name));
        self.accept(in_layer.unwrap_or_else(|| self.controller.state(name)), at)
    }

    /// A state with a layer that shows it, which may be a synced one.
    fn shown_state(
        &mut self,
        layer: Option<LayerId>,
        name: &str,
        at: &Location,
    ) -> Option<(LayerId, StateId)> {
        let controller = self.controller;
        let desc =
            controller.desc().layers.iter().find(|desc| controller.layer(&desc.name).ok() == layer);
        let followed = desc.and_then(|desc| controller.layer(desc.sync.as_ref()?).ok());
        let state = self.state(followed.or(layer), name, at)?;
        let home = || self.layers().find(|&layer| controller.state_in(layer, name) == Ok(state));
        Some((layer.or_else(home)?, state))
    }

    pub(super) fn number<T: PartialOrd + std::fmt::Display>(
        &mut self,
        number: T,
        range: RangeInclusive<T>,
        at: &Location,
    ) -> Option<T> {
        if !range.contains(&number) {
            let remedy = format!("give a number from {} to {}", range.start(), range.end());
            self.found.error("invalid-value", at, "this number is out of range", remedy);
        }
        range.contains(&number).then_some(number)
    }

    pub(super) fn accept<T>(&mut self, result: Result<T, Error>, at: &Location) -> Option<T> {
        match &result {
            Ok(_) => {}
            Err(Error::UnknownName(name)) => self.found.unknown(at, name),
            Err(Error::WrongType { name, actual, .. }) => {
                self.found.error(
                    "wrong-type",
                    at,
                    format!("`{name}` is of type {actual}"),
                    "use `set`",
                );
            }
            Err(other) => {
                let text = other.to_string();
                let (message, remedy) = text.rsplit_once("; ").unwrap_or((&text, "remove it"));
                self.found.error("invalid-value", at, message, remedy);
            }
        }
        result.ok()
    }
}
