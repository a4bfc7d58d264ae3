//! Poses in eights.

use crate::channels::LANES;
use crate::kernels::batch::Gathered;
use crate::{Affine, Error, JointSet, Pose, Rig, Skin};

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
        Self {
            rig: rig.clone(),
            poses: std::array::from_fn(|_| Pose::new(rig)),
            gathered: Gathered::new(rig.layout()),
            model_matrices: Vec::with_capacity(rig.joints().len()),
        }
    }

    /// The poses, to evaluate or change.
    #[inline]
    pub fn poses_mut(&mut self) -> &mut [Pose; Self::LEN] {
        &mut self.poses
    }

    /// [Restricts](Pose::restrict) all eight.
    pub fn restrict(&mut self, joints: Option<&JointSet>) -> Result<(), Error> {
        self.poses.iter_mut().try_for_each(|pose| pose.restrict(joints))
    }

    /// Writes the model matrices of the first few poses, one character's after another: as many
    /// characters as `out` has room for.
    ///
    /// # Panics
    /// Unless `out` has one matrix per joint for each of at most eight characters.
    pub fn write_model_matrices(&mut self, out: &mut [Affine]) {
        self.write_each(None, out.chunks_mut(self.rig.joints().len().max(1)));
    }

    /// Writes the palettes of the first few poses, one character's after another: as many
    /// characters as `out` has room for. That is faster than model matrices followed by
    /// [`Skin::write_palette`], and gives the same bits.
    ///
    /// # Panics
    /// Unless `out` has one matrix per skin joint for each of at most eight characters.
    pub fn write_palettes(&mut self, skin: &Skin, out: &mut [Affine]) {
        self.write_each(Some(skin), out.chunks_mut(skin.joints.len().max(1)));
    }

    /// Writes palettes if there is a `skin` and otherwise model matrices, each character's to a
    /// place of its own. Restricted poses need a [reduced](JointSet::reduce) skin.
    ///
    /// # Panics
    /// If there are more than eight places, or one has the wrong length.
    #[inline]
    pub fn write_each<'a>(
        &mut self,
        skin: Option<&Skin>,
        places: impl IntoIterator<Item = &'a mut [Affine]>,
    ) {
        let (mut outs, mut count): ([&mut [Affine]; LANES], _) = Default::default();
        for place in places {
            assert!(count < LANES, "a batch has only eight characters");
            outs[count] = place;
            count += 1;
        }
        if count == LANES && self.are_alike() {
            self.write_together(skin, outs);
        } else {
            self.write_singly(skin, &mut outs[..count]);
        }
    }

    /// A pose may have been remade for another rig, or restricted alone.
    fn are_alike(&self) -> bool {
        let walk = self.poses[0].walk();
        self.poses.iter().all(|pose| *pose.rig() == self.rig && pose.walks_as(walk))
    }

    fn write_together(&mut self, skin: Option<&Skin>, outs: [&mut [Affine]; LANES]) {
        let length = skin.map_or(self.rig.joints().len(), |skin| skin.joints.len());
        assert!(outs.iter().all(|out| out.len() == length), "each needs {length} matrices");
        let (level, walk) = (self.poses[0].level, self.poses[0].walk());
        let resting = self.poses.iter().fold(0, |row, pose| row.max(pose.first_resting_row));
        let poses = self.poses.each_ref().map(|pose| &pose.channels);
        self.gathered.gather(level, (&self.rig.layout().rest, resting), walk.groups, poses);
        match skin {
            Some(skin) => self.gathered.palettes(level, walk, skin, outs),
            None => self.gathered.local_to_model(level, walk, outs),
        }
    }

    fn write_singly(&mut self, skin: Option<&Skin>, outs: &mut [&mut [Affine]]) {
        for (pose, out) in self.poses.iter().zip(outs) {
            let Some(skin) = skin else {
                pose.write_model_matrices(out);
                continue;
            };
            self.model_matrices.resize(pose.rig().joints().len(), Affine::IDENTITY);
            pose.write_model_matrices(&mut self.model_matrices);
            skin.write_palette(&self.model_matrices, out);
        }
    }
}
