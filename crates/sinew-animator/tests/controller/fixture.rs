//! A tiny model, and a character to step by hand.

use sinew_animator::desc::ControllerDesc;
use sinew_animator::{
    Animator, Binder, Controller, Diagnostics, EventKind, LayerInfo, Step, Switch,
};
use sinew_pose::{Curve, Joint, Model, Morph, Pose, Quat, RawClip, Rig, Track, Transform, Vec3};

pub(crate) const NODE: usize = 1;
pub(crate) const FINGER: usize = 2;

/// `Root`, `Node` and `Finger`, with the numbers `f` and `g` at 0.5 and 3.
///
/// | Clip | Seconds | What it does |
/// |---|---|---|
/// | `P` | 1 | x = 2t, f = t |
/// | `Q` | 1 | x = -t, g = 5t |
/// | `Ramp`, `Ramp2`, `Half` | 1, 2, 0.5 | x goes from 0 to 1 |
/// | `X0`, `X10` ... | 1 | x stays at that value |
/// | `Bent`, `Turned` | 1 | the finger at 60°; the node at 90° |
/// | `Turning` | 1 | the node turns by 90° |
/// | `Walk`, `Run` | 1, 0.8 | the root goes ahead at 1 and at 4 m/s; `Veer` also turns |
/// | `Pose` | 0 | x = 7 and the finger at 60° |
///
/// `f` and `g` are animated both as morph weights and as curves, which must agree.
pub(crate) fn model() -> Model {
    let joint = |name, parent, y| Joint::new(name, parent, Transform::from_xyz(0.0, y, 0.0));
    let joints =
        vec![joint("Root", None, 0.0), joint("Node", Some(0), 1.0), joint("Finger", Some(1), 0.5)];
    let morph = |name: &str, rest| Morph::new(name, NODE, rest);
    let mut model =
        Model::new(Rig::with_morphs(joints, vec![morph("f", 0.5), morph("g", 3.0)]).unwrap());

    let slide = |name: &str, seconds, from, to| {
        let mut clip = RawClip::new(name, seconds);
        clip.joint_mut(NODE).translation = Some(Track::linear([
            (0.0, Vec3::new(from, 1.0, 0.0)),
            (seconds, Vec3::new(to, 1.0, 0.0)),
        ]));
        clip
    };
    let rising = |mut clip: RawClip, morph: usize, top| {
        clip.morphs.insert(morph, Track::linear([(0.0, 0.0), (1.0, top)]));
        clip.curves
            .insert(["f", "g"][morph].into(), Curve::linear([(0.0, 0.0), (1.0, top)]).unwrap());
        clip
    };
    let turning = |mut clip: RawClip, joint, from: f32, to: f32| {
        let keys = [(0.0, from), (clip.duration, to)]
            .map(|(time, degrees)| (time, Quat::from_axis_angle(Vec3::Y, degrees.to_radians())));
        clip.joint_mut(joint).rotation = Some(Track::linear(keys));
        clip
    };
    let travel = |name: &str, seconds, speed: f32| {
        let mut clip = slide(name, seconds, 0.0, 1.0);
        clip.joint_mut(0).translation =
            Some(Track::linear([(0.0, Vec3::ZERO), (seconds, Vec3::Z * (speed * seconds))]));
        clip
    };
    model.clips = vec![
        rising(slide("P", 1.0, 0.0, 2.0), 0, 1.0),
        rising(slide("Q", 1.0, 0.0, -1.0), 1, 5.0),
        slide("Ramp", 1.0, 0.0, 1.0),
        slide("Ramp2", 2.0, 0.0, 1.0),
        slide("Half", 0.5, 0.0, 1.0),
        turning(RawClip::new("Bent", 1.0), FINGER, 60.0, 60.0),
        turning(RawClip::new("Turned", 1.0), NODE, 90.0, 90.0),
        turning(RawClip::new("Turning", 1.0), NODE, 0.0, 90.0),
        turning(slide("Pose", 0.0, 7.0, 7.0), FINGER, 60.0, 60.0),
        travel("Walk", 1.0, 1.0),
        travel("Run", 0.8, 4.0),
        turning(travel("Veer", 1.0, 2.0), 0, 0.0, 45.0),
    ];
    model.clips.extend([0.0, 10.0, 20.0, 50.0, 100.0].map(|x| slide(&format!("X{x}"), 1.0, x, x)));
    model
}

/// The description in `text`, with the curves' defaults and the loops `p`, `q` and `ramp` added.
pub(crate) fn desc(text: &str) -> ControllerDesc {
    let mut desc: ControllerDesc =
        toml::from_str(&format!("format = 1\n{text}")).unwrap_or_else(|error| panic!("{error}"));
    desc.curves.extend([("f".to_owned(), 0.5), ("g".to_owned(), 3.0)]);
    for (name, source) in [("p", "P"), ("q", "Q"), ("ramp", "Ramp")] {
        let clip = toml::from_str(&format!("from = '#{source}'\nloop = true")).unwrap();
        desc.clips.entry(name.to_owned()).or_insert(clip);
    }
    desc
}

pub(crate) fn try_bind(text: &str) -> Result<Controller, Diagnostics> {
    Binder::new(&model()).bind(&desc(text))
}

pub(crate) fn bind(text: &str) -> Controller {
    try_bind(text).unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
pub(crate) fn near(actual: impl Into<f64>, expected: f64) {
    let actual = actual.into();
    assert!(
        (actual - expected).abs() <= 2e-4 * expected.abs().max(1.0),
        "{actual} is not {expected}"
    );
}

/// A character that is posed after every update.
pub(crate) struct Actor {
    pub controller: Controller,
    pub animator: Animator,
    pub step: Step,
    pub pose: Pose,
    /// Every event so far. A window's begin, end and interruption are marked `+`, `-` and `!`.
    pub log: Vec<String>,
}

impl Actor {
    pub(crate) fn new(text: &str) -> Self {
        Self::of(&bind(text))
    }

    pub(crate) fn of(controller: &Controller) -> Self {
        let (animator, pose) = (controller.spawn(), Pose::new(controller.rig()));
        Self { controller: controller.clone(), animator, step: Step::new(), pose, log: Vec::new() }
    }

    pub(crate) fn tick(&mut self, dt: f32) -> &mut Self {
        self.animator.advance(dt, &mut self.step).unwrap();
        self.animator.evaluate(&mut self.pose);
        for event in self.step.events() {
            let mark = match event.kind() {
                EventKind::Begin => "+",
                EventKind::End => "-",
                EventKind::Interrupted => "!",
                _ => "",
            };
            self.log.push(format!("{mark}{}", event.name()));
        }
        self
    }

    pub(crate) fn ticks(&mut self, count: usize, dt: f32) -> &mut Self {
        (0..count).for_each(|_| _ = self.tick(dt));
        self
    }

    /// Sets a float, or a bool to whether `value` is not 0.
    pub(crate) fn set(&mut self, name: &str, value: f32) -> &mut Self {
        match self.controller.bool(name) {
            Ok(flag) => self.animator.set(flag, value != 0.0).unwrap(),
            Err(_) => self.animator.set(self.controller.float(name).unwrap(), value).unwrap(),
        }
        self
    }

    pub(crate) fn trigger(&mut self, name: &str) -> &mut Self {
        self.animator.trigger(self.controller.trigger(name).unwrap()).unwrap();
        self
    }

    pub(crate) fn is_set(&self, trigger: &str) -> bool {
        self.animator.get(self.controller.trigger(trigger).unwrap()).unwrap().0
    }

    pub(crate) fn switch(&mut self, state: &str, how: impl FnOnce(Switch) -> Switch) -> &mut Self {
        self.animator.switch(how(Switch::to(self.controller.state(state).unwrap()))).unwrap();
        self
    }

    pub(crate) fn weigh(&mut self, layer: &str, weight: f32) -> &mut Self {
        self.animator.set_layer_weight(self.controller.layer(layer).unwrap(), weight).unwrap();
        self
    }

    pub(crate) fn layer(&self, index: usize) -> LayerInfo<'_> {
        self.animator.layers().nth(index).unwrap()
    }

    /// The first layer's state, as `A` or `A>B`.
    pub(crate) fn state(&self) -> String {
        let layer = self.layer(0);
        layer.next().map_or(layer.current().path().to_owned(), |next| {
            format!("{}>{}", layer.current().path(), next.path())
        })
    }

    pub(crate) fn time(&self) -> f64 {
        self.layer(0).current().normalized_time()
    }

    /// A clip's whole weight in the first layer.
    pub(crate) fn weight(&self, clip: &str) -> f32 {
        self.layer(0).clips().filter(|info| info.name == clip).map(|info| info.weight).sum()
    }

    pub(crate) fn x(&self) -> f32 {
        self.pose.local(NODE).translation.x
    }

    pub(crate) fn degrees(&self, joint: usize) -> f32 {
        self.pose.local(joint).rotation.twist_about(Vec3::Y).to_degrees()
    }

    #[track_caller]
    pub(crate) fn number(&self, name: &str) -> f32 {
        let curve = self.step.curve(self.controller.curve(name).unwrap()).unwrap();
        near(self.pose.morph_weights()[usize::from(name == "g")], curve.into());
        curve
    }

    pub(crate) fn events(&self) -> String {
        self.log.join(" ")
    }
}

/// A controller of one layer called `Base`, with the usual parameters.
pub(crate) fn one_layer(top: &str, layer: &str) -> String {
    let parameters =
        "parameters = { go = 'trigger', other = 'trigger', on = false, u = 0.0, v = 0.0 }";
    format!("{parameters}\n{top}\n[[layers]]\nname = 'Base'\n{layer}")
}

pub(crate) fn actor(top: &str, layer: &str) -> Actor {
    Actor::new(&one_layer(top, layer))
}
