//! A character's local pose, and batches of eight.

use fearless_simd::Level;

use crate::channels::{Channels, LANES};
use crate::evaluate::{Evaluator, Scratch};
use crate::kernels::hierarchy::{self, BatchScratch};
use crate::{Affine, History, Library, Plan, Quat, Rig, Transform, Vec3};

/// Every joint's transform within its parent, and every morph weight.
///
/// It is a buffer, not a character's state: one pose can serve many characters in turn.
/// Methods that take an index panic if the rig has no such joint or morph.
#[derive(Clone, Debug)]
pub struct Pose {
    rig: Rig,
    channels: Channels,
    scratch: Scratch,
    plan: Plan,
    pub(crate) level: Level,
}

impl Pose {
    /// The rest pose of `rig`.
    pub fn new(rig: &Rig) -> Self {
        let channels = rig.layout().rest.clone();
        let scratch = Scratch::new(&channels);
        Self { rig: rig.clone(), channels, scratch, plan: Plan::new(), level: Level::new() }
    }

    /// The rig that it poses.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Replaces the pose with what `plan` describes. A pose made for another rig is remade for
    /// the library's, which allocates.
    ///
    /// # Panics
    /// If the Plan has ids from a larger library.
    pub fn evaluate(&mut self, library: &Library, plan: &Plan) {
        self.run(library, plan, &mut History::new());
    }

    /// Like [`Pose::evaluate`], for the Plan that `describe` writes into an empty one which this
    /// pose lends, and with a character's `history` for the layers that keep one.
    #[inline]
    pub fn evaluate_with(
        &mut self,
        library: &Library,
        history: &mut History,
        describe: impl FnOnce(&mut Plan),
    ) {
        let mut plan = std::mem::take(&mut self.plan);
        describe(plan.clear());
        history.fit(library.rig());
        self.run(library, &plan, history);
        self.plan = plan;
    }

    fn run(&mut self, library: &Library, plan: &Plan, history: &mut History) {
        if self.rig != *library.rig() {
            *self = Self::new(library.rig());
        }
        let mut evaluator = Evaluator::new(self.level, library, history, &mut self.scratch);
        evaluator.run(plan, history, &mut self.channels);
    }

    /// Returns to the rest pose.
    pub fn reset(&mut self) {
        self.channels.copy_from(&self.rig.layout().rest);
    }

    /// A joint's transform within its parent.
    pub fn local(&self, joint: usize) -> Transform {
        self.channels.transform(self.rig.layout().lane(joint))
    }

    /// Sets a joint's transform within its parent.
    pub fn set_local(&mut self, joint: usize, local: Transform) {
        self.channels.set_transform(self.rig.layout().lane(joint), local);
    }

    /// Sets a joint's rotation within its parent.
    pub fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        self.channels.set_rotation(self.rig.layout().lane(joint), rotation);
    }

    /// Sets a joint's position within its parent.
    pub fn set_translation(&mut self, joint: usize, translation: Vec3) {
        self.set_local(joint, Transform { translation, ..self.local(joint) });
    }

    /// One weight for each of [`Rig::morphs`].
    pub fn morph_weights(&self) -> &[f32] {
        &self.channels.morphs()[..self.rig.morphs().len()]
    }

    /// The morph weights, to change.
    pub fn morph_weights_mut(&mut self) -> &mut [f32] {
        &mut self.channels.morphs_mut()[..self.rig.morphs().len()]
    }

    /// Writes each joint's matrix into model space, the space of the rig's roots' parent.
    ///
    /// # Panics
    /// Unless `out` has one matrix per joint.
    pub fn write_model_matrices(&self, out: &mut [Affine]) {
        assert_eq!(out.len(), self.rig.joints().len(), "`out` needs one matrix per joint");
        hierarchy::local_to_model(self.level, self.rig.layout(), &self.channels, out);
    }

    /// Like [`Pose::write_model_matrices`], into a new vector.
    pub fn model_matrices(&self) -> Vec<Affine> {
        let mut matrices = vec![Affine::IDENTITY; self.rig.joints().len()];
        self.write_model_matrices(&mut matrices);
        matrices
    }
}

/// Eight poses whose hierarchies are walked together, one character per SIMD lane. That is faster
/// than one by one, and gives the same bits.
#[derive(Clone, Debug)]
pub struct PoseBatch {
    rig: Rig,
    poses: [Pose; LANES],
    scratch: BatchScratch,
}

impl PoseBatch {
    /// The number of poses in a batch.
    pub const LEN: usize = LANES;

    /// Eight rest poses of `rig`.
    pub fn new(rig: &Rig) -> Self {
        let poses = std::array::from_fn(|_| Pose::new(rig));
        Self { rig: rig.clone(), poses, scratch: BatchScratch::new(rig.layout()) }
    }

    /// The poses, to evaluate or change.
    pub fn poses_mut(&mut self) -> &mut [Pose; Self::LEN] {
        &mut self.poses
    }

    /// Writes the model matrices of the first few poses, one character's after another: as many
    /// characters as `out` has room for.
    ///
    /// # Panics
    /// Unless `out` has one matrix per joint for each of at most eight characters.
    pub fn write_model_matrices(&mut self, out: &mut [Affine]) {
        let joints = self.rig.joints().len();
        assert!(out.len() <= LANES * joints, "a batch has only eight characters");
        if out.len() == LANES * joints && self.poses.iter().all(|pose| pose.rig == self.rig) {
            let (layout, poses) =
                (self.rig.layout(), self.poses.each_ref().map(|pose| &pose.channels));
            hierarchy::local_to_model_batch(
                self.poses[0].level,
                layout,
                poses,
                &mut self.scratch,
                out,
            );
        } else {
            for (pose, out) in self.poses.iter().zip(out.chunks_mut(joints.max(1))) {
                pose.write_model_matrices(out);
            }
        }
    }
}
