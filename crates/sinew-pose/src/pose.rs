//! A character's local pose, and batches of eight.

use fearless_simd::Level;

use crate::channels::{Channels, GROUP_ROWS, LANES};
use crate::evaluate::{Evaluator, Scratch};
use crate::kernels::batch::Gathered;
use crate::kernels::hierarchy;
use crate::{Affine, History, Library, Plan, Quat, Rig, Skin, Transform, Vec3};

/// Every joint's transform within its parent, and every morph weight.
///
/// It is a buffer, not a character's state: one pose can serve many characters in turn.
/// Methods that take an index panic if the rig has no such joint or morph.
#[derive(Clone, Debug)]
pub struct Pose {
    rig: Rig,
    channels: Channels,
    /// The joints' linear rows from this one on are at rest, as nearly all are on most rigs.
    first_resting_row: usize,
    scratch: Scratch,
    plan: Plan,
    pub(crate) level: Level,
}

impl Pose {
    /// The rest pose of `rig`.
    pub fn new(rig: &Rig) -> Self {
        let channels = rig.layout().rest.clone();
        let scratch = Scratch::new(&channels);
        Self {
            rig: rig.clone(),
            channels,
            first_resting_row: 0,
            scratch,
            plan: Plan::new(),
            level: Level::new(),
        }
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
        self.reset_linear_rows();
        let mut evaluator = Evaluator::new(self.level, library, history, &mut self.scratch);
        self.first_resting_row = evaluator.first_resting_row();
        evaluator.run(plan, history, &mut self.channels);
    }

    fn reset_linear_rows(&mut self) {
        let (rows, rest) = (&mut self.channels.linear, &self.rig.layout().rest);
        let (moved, morphs) = (..self.first_resting_row, rest.joint_rows()..);
        rows[moved].copy_from_slice(&rest.linear[moved]);
        rows[morphs.clone()].copy_from_slice(&rest.linear[morphs]);
    }

    /// Returns to the rest pose.
    pub fn reset(&mut self) {
        self.channels.copy_from(&self.rig.layout().rest);
    }

    /// A joint's transform within its parent.
    #[inline]
    pub fn local(&self, joint: usize) -> Transform {
        self.channels.transform(self.rig.layout().lane(joint))
    }

    /// Sets a joint's transform within its parent.
    pub fn set_local(&mut self, joint: usize, local: Transform) {
        let lane = self.rig.layout().lane(joint);
        self.channels.set_transform(lane, local);
        self.first_resting_row = self.first_resting_row.max((lane / LANES + 1) * GROUP_ROWS);
    }

    /// Sets a joint's rotation within its parent.
    #[inline]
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
    gathered: Gathered,
    /// For the palettes of fewer than eight.
    model_matrices: Vec<Affine>,
}

impl PoseBatch {
    /// The number of poses in a batch.
    pub const LEN: usize = LANES;

    /// Eight rest poses of `rig`.
    pub fn new(rig: &Rig) -> Self {
        let poses = std::array::from_fn(|_| Pose::new(rig));
        Self {
            rig: rig.clone(),
            poses,
            gathered: Gathered::new(rig.layout()),
            model_matrices: Vec::with_capacity(rig.joints().len()),
        }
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
        if self.gather(out, joints) {
            self.gathered.local_to_model(self.poses[0].level, self.rig.layout(), out);
        } else {
            for (pose, out) in self.poses.iter().zip(out.chunks_mut(joints.max(1))) {
                pose.write_model_matrices(out);
            }
        }
    }

    /// Writes the palettes of the first few poses, one character's after another: as many
    /// characters as `out` has room for. That is faster than model matrices followed by
    /// [`Skin::write_palette`], and gives the same bits.
    ///
    /// # Panics
    /// Unless `out` has one matrix per skin joint for each of at most eight characters.
    pub fn write_palettes(&mut self, skin: &Skin, out: &mut [Affine]) {
        if self.gather(out, skin.joints.len()) {
            self.gathered.palettes(self.poses[0].level, self.rig.layout(), skin, out);
        } else {
            for (pose, out) in self.poses.iter().zip(out.chunks_mut(skin.joints.len().max(1))) {
                self.model_matrices.resize(pose.rig.joints().len(), Affine::IDENTITY);
                pose.write_model_matrices(&mut self.model_matrices);
                skin.write_palette(&self.model_matrices, out);
            }
        }
    }

    /// Gathers the poses, if all eight are wanted and none has been remade for another rig.
    fn gather(&mut self, out: &[Affine], matrices_each: usize) -> bool {
        assert!(out.len() <= LANES * matrices_each, "a batch has only eight characters");
        let is_whole = out.len() == LANES * matrices_each;
        if !is_whole || self.poses.iter().any(|pose| pose.rig != self.rig) {
            return false;
        }
        let resting = self.poses.iter().fold(0, |row, pose| row.max(pose.first_resting_row));
        let poses = self.poses.each_ref().map(|pose| &pose.channels);
        self.gathered.gather(self.poses[0].level, self.rig.layout(), poses, resting);
        true
    }
}
