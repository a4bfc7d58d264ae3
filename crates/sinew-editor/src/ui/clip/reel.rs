//! One clip on one character, which can be posed at any time.

use eframe::egui::Context;
use sinew::animator::Animation;
use sinew::animator::desc::{ClipDesc, ControllerDesc, FORMAT, LayerDesc};
use sinew::pose::{ClipId, Library, Plan, Sample};
use sinew::{Controller, LoadedModel, Pose, RootMotion, Severity, Transform};

use crate::Project;
use crate::ui::job::Job;
use crate::ui::sources::Sources;
use crate::ui::viewport::{Look, Shot};

#[derive(Clone)]
pub(super) struct Reel {
    pub model: LoadedModel,
    pub controller: Controller,
    pub animation: Animation,
    library: Library,
    clip: ClipId,
}

impl Reel {
    /// The clip that `controller` plays as `name`.
    pub(super) fn new(model: &LoadedModel, controller: &Controller, name: &str) -> Option<Self> {
        let animation = controller.clips().find(|(own, _)| *own == name)?.1.clone();
        let mut library = Library::new(controller.rig());
        let clip = library.add_clip(animation.clip().clone()).ok()?;
        Some(Self {
            model: model.clone(),
            controller: controller.clone(),
            animation,
            library,
            clip,
        })
    }

    /// Binds `clip` by itself, as a clip of `whole` would be bound if its model were `target`.
    fn bind(
        sources: &Sources,
        whole: &ControllerDesc,
        mut clip: ClipDesc,
        target: &LoadedModel,
    ) -> Result<Self, String> {
        let sprites = clip.sprites.values_mut().flatten().map(|key| &mut key.show);
        for own in clip.from.iter_mut().chain(sprites).filter(|from| from.starts_with('#')) {
            own.insert_str(0, sources.own().0);
        }
        (clip.events, clip.windows, clip.markers, clip.additive) = Default::default();
        let (mut desc, mut layer) = (ControllerDesc::default(), LayerDesc::default());
        layer.name = "Base".into();
        (desc.format, desc.layers, desc.clips) =
            (FORMAT, vec![layer], [("clip".into(), clip)].into());
        (desc.root_motion, desc.avatars) = (whole.root_motion.clone(), whole.avatars.clone());
        desc.foot_correction = whole.foot_correction;

        let finish = |clip: &mut _| target.imported().animate_expressions(clip);
        let controller =
            sources.binder(target).finishing(&finish).bind(&desc).map_err(|faults| {
                let mut errors = faults.iter().filter(|fault| fault.severity == Severity::Error);
                errors
                    .next()
                    .map(|error| format!("{}; {}", error.message, error.remedy))
                    .unwrap_or_default()
            })?;
        Self::new(target, &controller, "clip").ok_or_else(|| "it could not be compressed".into())
    }

    /// What of the clip the character has no joints for.
    pub(super) fn left_out(&self) -> Option<&str> {
        let mut warnings = self.controller.warnings().iter();
        warnings
            .find(|warning| warning.code == "unbound-tracks")
            .map(|warning| &warning.message[..])
    }

    pub(super) fn pose_at(&self, seconds: f32, pose: &mut Pose) {
        let seconds = seconds.clamp(0.0, self.animation.duration());
        pose.evaluate(&self.library, Plan::new().sample(Sample::new(self.clip, seconds, 1.0)));
    }

    /// `seconds` into the clip, which began where `before` had taken the character.
    pub(super) fn shot(&self, seconds: f32, before: RootMotion, caption: String) -> Shot {
        const TRAIL_POINTS: u8 = 64;
        let mut pose = Pose::new(self.controller.rig());
        self.pose_at(seconds, &mut pose);
        let travel = |seconds| before.then(self.animation.root_motion_until(seconds));
        let step = self.animation.duration() / f32::from(TRAIL_POINTS);
        let sprites =
            self.animation.sprite_tracks().map(|(_, track)| track.sample(seconds).clone());
        Shot {
            placement: Transform::new(travel(seconds).translation, travel(seconds).rotation()),
            sprites: sprites.collect(),
            trail: (0..=TRAIL_POINTS)
                .map(|point| travel(f32::from(point) * step).translation)
                .collect(),
            ..Shot::new(&self.model, pose, caption).facing_as(&self.controller)
        }
    }
}

/// Binds clips in the background, by name, character, and the project's two counters.
#[derive(Default)]
pub(super) struct Binding(Job<(String, Look, [u64; 2]), Result<Reel, String>>);

impl Binding {
    /// The latest binding of that clip to `target`, which may be from before an edit.
    pub(super) fn reel(
        &mut self,
        ctx: &Context,
        (project, sources): (&Project, &Sources),
        (name, clip): (&str, &ClipDesc),
        target: &LoadedModel,
    ) -> Option<Result<Reel, String>> {
        let (desc, sources, clip) = (project.desc().clone(), sources.clone(), clip.clone());
        let key =
            (name.to_owned(), Look(target.clone()), [project.revision(), project.generation()]);
        self.0.want(ctx, key.clone(), move |(_, Look(target), _)| {
            Reel::bind(&sources, &desc, clip, &target)
        });
        let latest = self.0.latest().filter(|(done, _)| (&done.0, &done.1) == (&key.0, &key.1));
        latest.map(|(_, reel)| reel.clone())
    }
}
