use sinew_pose::{Clip, ClipId, Deformed, Library, Model, Plan, Pose, Sample, Tolerance, Vec3};

/// Plays one clip as a game would: compressed, evaluated and skinned by the kernels.
pub(crate) struct Player<'a> {
    model: &'a Model,
    library: Library,
    clip: Option<ClipId>,
}

/// A model at one moment, in model space.
pub(crate) struct Posed {
    pub(crate) joints: Vec<Vec3>,
    pub(crate) morphs: Vec<f32>,
    /// By part.
    pub(crate) vertices: Vec<Vec<Vec3>>,
}

impl<'a> Player<'a> {
    /// With no clip, it shows the rest pose.
    pub(crate) fn new(model: &'a Model, clip: Option<usize>) -> Self {
        let mut library = Library::new(&model.rig);
        let clip = clip.map(|clip| {
            let tolerance = Tolerance::for_model(model);
            let clip = Clip::with_tolerance(&model.clips[clip], &model.rig, &tolerance);
            library.add_clip(clip.unwrap()).unwrap()
        });
        Self { model, library, clip }
    }

    pub(crate) fn at(&self, time: f32) -> Posed {
        let (mut plan, mut pose) = (Plan::new(), Pose::new(&self.model.rig));
        if let Some(clip) = self.clip {
            plan.sample(Sample::new(clip, time, 1.0));
        }
        pose.evaluate(&self.library, &plan);
        Posed::from_pose(self.model, &pose)
    }
}

impl Posed {
    pub(crate) fn from_pose(model: &Model, pose: &Pose) -> Self {
        let matrices = pose.model_matrices();
        let deform = |part| {
            let mut deformed = Deformed::default();
            model.deform(part, &matrices, pose.morph_weights(), &mut deformed);
            deformed.positions
        };
        Posed {
            joints: matrices.iter().map(|matrix| matrix.translation()).collect(),
            morphs: pose.morph_weights().to_vec(),
            vertices: model.parts.iter().map(deform).collect(),
        }
    }

    /// By its first clip, or at rest if it has none.
    pub(crate) fn of(model: &Model, time: f32) -> Self {
        Player::new(model, (!model.clips.is_empty()).then_some(0)).at(time)
    }
}
