//! A character's local pose.

use fearless_simd::Level;

use crate::channels::{Channels, GROUP_ROWS, LANES};
use crate::evaluate::{Evaluator, Scratch};
use crate::kernels::hierarchy;
use crate::walk::{Groups, Walk};
use crate::{Affine, Error, History, JointSet, Library, Plan, Quat, Rig, Transform, Vec3};

/// Every joint's transform within its parent, and every morph weight.
///
/// It is a buffer, not a character's state: one pose can serve many characters in turn.
/// Methods that take an index panic if the rig has no such joint or morph.
#[derive(Clone, Debug)]
pub struct Pose {
    rig: Rig,
    only: Option<JointSet>,
    pub(crate) channels: Channels,
    /// The joints' linear rows from this one on are at rest, as nearly all are on most rigs.
    pub(crate) first_resting_row: usize,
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
            only: None,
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

    /// From now on poses only `joints`, or with `None` all again. Those get the bits that they
    /// would anyway. The others are left posed or at rest, and their matrices are not written.
    #[inline]
    pub fn restrict(&mut self, joints: Option<&JointSet>) -> Result<(), Error> {
        match (joints, &self.only) {
            (Some(joints), Some(only)) if joints.is(only) => {}
            (Some(joints), _) if *joints.rig() != self.rig => {
                let problem = "it was made for another rig; make it with the pose's `rig()`";
                return Err(Error::invalid("joint set", problem));
            }
            _ => self.only = joints.cloned(),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn walk(&self) -> &Walk {
        self.only.as_ref().map_or(&self.rig.layout().walk, JointSet::walk)
    }

    /// Whether it visits the joints that `walk` does, which is of an equal rig.
    #[inline]
    pub(crate) fn walks_as(&self, walk: &Walk) -> bool {
        match &self.only {
            Some(only) => std::ptr::eq(only.walk(), walk),
            None => walk.depth_first.len() == self.rig.joints().len(),
        }
    }

    /// Replaces the pose with what `plan` describes. A pose made for another rig is remade for
    /// the library's, which allocates and lifts any restriction.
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
        // A Plan that needs none then has the same bits with it as without.
        if history.is_needed_by(&plan) {
            self.run(library, &plan, history);
        } else {
            self.evaluate(library, &plan);
        }
        self.plan = plan;
    }

    fn run(&mut self, library: &Library, plan: &Plan, history: &mut History) {
        if self.rig != *library.rig() {
            *self = Self::new(library.rig());
        }
        self.reset_linear_rows();
        let groups = if plan.is_whole { Groups::ALL } else { self.walk().groups };
        let mut evaluator = Evaluator::new(self.level, library, history, groups, &mut self.scratch);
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
    #[inline(always)]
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
        hierarchy::local_to_model(self.level, self.walk(), &self.channels, out);
    }

    /// Like [`Pose::write_model_matrices`], into a new vector.
    pub fn model_matrices(&self) -> Vec<Affine> {
        let mut matrices = vec![Affine::IDENTITY; self.rig.joints().len()];
        self.write_model_matrices(&mut matrices);
        matrices
    }
}
