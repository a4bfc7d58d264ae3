//! A bound controller taken apart into plain data, for cooked files. Like [`internal`](crate::internal),
//! it is outside the compatibility promise.
//!
//! Put together again it runs exactly as before, with no source files and no compressing.
//! A phase is a fraction of a clip, from 0 to 1.

use std::sync::Arc;

use sinew_pose::internal::ClipParts;
use sinew_pose::{Clip, Curve, RawClip, Rig, SpriteTrack};

use crate::animation::{AnimationData, EventData, Mark, NamedCurve, RootTrack, Window, WindowSet};
pub use crate::bind::{Anatomy, Physique};
use crate::desc::ControllerDesc;
use crate::time::{Cycles, Span};
use crate::{Animation, Controller, Diagnostics, Location, RootMotion, name_hash};

/// All that a [`Controller`] is compiled from.
#[derive(Clone, Debug)]
pub struct ControllerParts {
    /// See [`Controller::desc`]. What it says of clips has been applied already.
    pub desc: ControllerDesc,
    /// See [`Controller::rig`].
    pub rig: Rig,
    /// What its masks and IK need to know of the rig.
    pub anatomy: Anatomy,
    /// See [`Controller::clips`].
    pub clips: Vec<NamedClip>,
}

/// One of a controller's clips.
#[derive(Clone, Debug)]
pub struct NamedClip {
    /// What states and trees play it by.
    pub name: String,
    /// The clip.
    pub animation: AnimationParts,
    /// Its mirror image, where one is needed.
    pub twin: Option<AnimationParts>,
}

/// All that an [`Animation`] holds, but for its mirror image.
#[derive(Clone, Debug)]
pub struct AnimationParts {
    /// See [`Animation::name`].
    pub name: String,
    /// Seconds.
    pub duration: f32,
    /// Whether it repeats.
    pub looping: bool,
    /// In loops.
    pub cycle_offset: f64,
    /// Its poses.
    pub pose: ClipParts,
    /// Its form for additive layers.
    pub difference: Option<ClipParts>,
    /// `None` unless it moves the character.
    pub root: Option<RootParts>,
    /// Those of one phase fire in this order.
    pub events: Vec<EventParts>,
    /// Each window's name, and the phases at which it opens and closes.
    pub windows: Vec<(String, f64, f64)>,
    /// Each sync marker's phase and name, in order.
    pub markers: Vec<(f32, String)>,
    /// Each curve's name and keys, and the value that additive layers subtract from it.
    pub curves: Vec<(String, Curve, f32)>,
    /// Each sprite track's target and keys.
    pub sprites: Vec<(String, SpriteTrack)>,
}

/// A clip's root motion.
#[derive(Clone, Debug)]
pub struct RootParts {
    /// Where it has taken the character, at two or more even steps from its start to its end.
    pub places: Vec<RootMotion>,
    /// Whether it sets the character's height, which is otherwise left to gravity.
    pub lifts: bool,
}

/// An [`Event`](crate::Event) as a clip holds it.
#[derive(Clone, Debug)]
pub struct EventParts {
    /// When it fires.
    pub phase: f64,
    /// What the game knows it by.
    pub name: String,
    /// The string that it carries.
    pub value: Option<String>,
    /// The number that it carries.
    pub float: Option<f32>,
    /// The whole number that it carries.
    pub int: Option<i32>,
    /// The asset that it refers to.
    pub asset: Option<String>,
}

impl Controller {
    /// Takes it apart.
    #[doc(hidden)]
    pub fn to_parts(&self) -> ControllerParts {
        let clip = |(name, animation): (&str, &Animation)| NamedClip {
            name: name.to_owned(),
            animation: AnimationParts::of(animation),
            twin: animation.0.twin.as_ref().map(AnimationParts::of),
        };
        ControllerParts {
            desc: self.desc().clone(),
            rig: self.rig().clone(),
            anatomy: self.graph().anatomy.clone(),
            clips: self.clips().map(clip).collect(),
        }
    }

    /// Puts a controller together, checking all that running it relies on.
    #[doc(hidden)]
    pub fn from_parts(parts: ControllerParts) -> Result<Self, Diagnostics> {
        let ControllerParts { desc, rig, anatomy, clips } = parts;
        let mut diagnostics = Diagnostics::default();
        let Anatomy { root, parts, aliases, physique: _ } = &anatomy;
        let mut joints = parts.iter().chain(aliases.values()).flatten().chain(root);
        if joints.any(|&joint| joint >= rig.joints().len()) {
            let message = "its root or one of its body parts is not in the rig";
            diagnostics.error("invalid-value", &Location::of("model"), message, "bind it again");
        }
        let join = |NamedClip { name, animation, twin }| {
            let twin = twin.map(|twin| twin.join(&rig, None)).transpose();
            let joined = twin.and_then(|twin| animation.join(&rig, twin));
            let at = Location::of("clips").at(&name);
            Some((name, joined.map_err(|error| diagnostics.refused(&at, &error)).ok()?))
        };
        let animations = clips.into_iter().filter_map(join).collect();
        if diagnostics.has_errors() {
            return Err(diagnostics);
        }
        Self::compile(Arc::new(desc), &rig, anatomy, animations, Vec::new(), diagnostics)
    }
}

impl AnimationParts {
    fn of(animation: &Animation) -> Self {
        let AnimationData {
            name,
            duration,
            looping,
            cycle_offset,
            pose,
            difference,
            root,
            marks,
            windows,
            markers,
            curves,
            twin: _,
            sprites,
        } = &*animation.0;
        let event = |(phase, mark): &(Cycles, Mark)| match mark {
            Mark::Moment(data) => Some(EventParts::of(*phase, data)),
            Mark::Edge { .. } => None,
        };
        let window = |Window { data, span }: &Window| {
            (data.name.clone(), span.from.to_f64(), span.to.to_f64())
        };
        let curve = |NamedCurve { name, curve, reference }| (name, curve, reference);
        Self {
            name: name.to_string(),
            duration: *duration,
            looping: *looping,
            cycle_offset: cycle_offset.to_f64(),
            pose: pose.to_parts(),
            difference: difference.as_ref().map(Clip::to_parts),
            root: root.as_ref().map(RootTrack::to_parts),
            events: marks.iter().filter_map(event).collect(),
            windows: windows.iter().map(window).collect(),
            markers: markers.clone(),
            curves: curves.iter().cloned().map(curve).collect(),
            sprites: sprites.clone().into_iter().collect(),
        }
    }

    fn join(self, rig: &Rig, twin: Option<Animation>) -> Result<Animation, sinew_pose::Error> {
        if let Some(problem) = self.problem() {
            let place = format!("clip `{}`", self.name);
            return Err(sinew_pose::Error::Invalid { place, problem: problem.into() });
        }
        let window = |(name, from, to): (String, f64, f64)| Window {
            data: Arc::new(EventData::named(&name)),
            span: Span { from: Cycles::new(from), to: Cycles::new(to) },
        };
        let windows: Vec<Window> = self.windows.into_iter().map(window).collect();
        let edges = windows.iter().zip(0..).flat_map(|(Window { span, .. }, window)| {
            let edge = |is_start| Mark::Edge { window, is_start };
            [(span.from, edge(true)), (span.to, edge(false))]
        });
        let mut marks: Vec<_> =
            self.events.into_iter().map(EventParts::join).chain(edges).collect();
        Mark::sort(&mut marks);
        let curve = |(name, curve, reference)| NamedCurve { name, curve, reference };
        Ok(Animation(Arc::new(AnimationData {
            name: self.name.into(),
            duration: self.duration,
            looping: self.looping,
            cycle_offset: Cycles::new(self.cycle_offset),
            pose: Clip::from_parts(self.pose, rig)?,
            difference: self.difference.map(|parts| Clip::from_parts(parts, rig)).transpose()?,
            root: self.root.map(|RootParts { places, lifts }| RootTrack::new(places, lifts)),
            marks,
            windows,
            markers: self.markers,
            curves: self.curves.into_iter().map(curve).collect(),
            twin,
            sprites: self.sprites.into_iter().collect(),
        })))
    }

    fn problem(&self) -> Option<&'static str> {
        let is_phase = |phase: f64| (0.0..=1.0).contains(&phase);
        let is_window = |&(_, from, to): &(_, _, _)| is_phase(from) && is_phase(to) && from < to;
        let is_path = |RootParts { places, .. }: &RootParts| {
            places.len() >= 2 && places.iter().all(|place| place.is_finite())
        };
        let mut floats = self.events.iter().filter_map(|event| event.float);
        if !(0.0..=RawClip::MAX_DURATION).contains(&self.duration) || !self.cycle_offset.is_finite()
        {
            Some("its duration or its cycle offset is out of range")
        } else if self.pose.is_additive || self.difference.iter().any(|clip| !clip.is_additive) {
            Some("its poses and its differences are mixed up")
        } else if !self.root.iter().all(is_path) {
            Some("its root motion needs two or more finite places")
        } else if self.windows.len() > WindowSet::BITS as usize
            || !self.windows.iter().all(is_window)
            || !self.events.iter().all(|event| is_phase(event.phase))
            || !self.markers.iter().all(|(phase, _)| (0.0..1.0).contains(phase))
            || !self.markers.is_sorted_by(|a, b| a.0 < b.0)
        {
            Some("its events, windows and markers must lie in order within it")
        } else if !floats.all(f32::is_finite) || !self.curves.iter().all(|c| c.2.is_finite()) {
            Some("its events and curves need finite numbers")
        } else {
            None
        }
    }
}

impl EventParts {
    fn of(phase: Cycles, data: &EventData) -> Self {
        let EventData { name, hash: _, value, float, int, asset } = data.clone();
        Self { phase: phase.to_f64(), name, value, float, int, asset }
    }

    fn join(self) -> (Cycles, Mark) {
        let Self { phase, name, value, float, int, asset } = self;
        let data = EventData { hash: name_hash(&name), name, value, float, int, asset };
        (Cycles::new(phase), Mark::Moment(Arc::new(data)))
    }
}
