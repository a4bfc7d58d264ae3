//! Level of detail: how often a character is posed, and how much of it.

use sinew_pose::{JointSet, Rig, Skin};

use crate::Error;

/// One of a [`Crowd`](super::Crowd)'s levels of detail. It affects only poses: at every level a
/// character advances each frame, with the same events, curves and root motion.
#[derive(Clone, Debug)]
pub struct Detail {
    /// Frames from one pose to the next; 0 for never.
    period: u8,
    joints: Option<JointSet>,
}

impl Detail {
    /// Every joint, every frame.
    pub const FULL: Self = Self::every(1);

    /// No pose at all.
    pub const UNSEEN: Self = Self::every(0);

    /// A pose once in that many frames, or never for 0. The level's characters take turns, so that
    /// every frame costs the same.
    pub const fn every(frames: u8) -> Self {
        Self { period: frames, joints: None }
    }

    /// Poses only `joints`. The others' model matrices keep what they held, and in a palette
    /// they follow the nearest posed joint above.
    #[must_use]
    pub fn only(self, joints: &JointSet) -> Self {
        Self { joints: Some(joints.clone()), ..self }
    }
}

/// A [`Detail`] at work in a crowd.
#[derive(Clone, Debug)]
pub(super) struct Level {
    pub period: u8,
    pub joints: Option<JointSet>,
    /// The skin last asked for, reduced to `joints`.
    pub skin: Option<Skin>,
    /// How many characters have each turn.
    loads: Vec<usize>,
}

impl Level {
    /// A controller arranges its rig in its own way, so a set made for the model's is made again.
    pub(super) fn new(Detail { period, joints }: Detail, rig: &Rig) -> Result<Self, Error> {
        let refit = |set: JointSet| {
            let is_same_rig = set.rig().joints() == rig.joints();
            JointSet::new(rig, set.joints()).ok().filter(|_| is_same_rig).ok_or(Error::WrongRig)
        };
        let joints = joints.map(refit).transpose()?;
        Ok(Self { period, joints, skin: None, loads: vec![0; period.max(1).into()] })
    }

    pub(super) fn full() -> Self {
        Self { period: 1, joints: None, skin: None, loads: vec![0] }
    }

    pub(super) fn use_skin(&mut self, skin: &Skin) {
        self.skin = Some(self.joints.as_ref().map_or_else(|| skin.clone(), |set| set.reduce(skin)));
    }

    /// Seats a newcomer at the turn that fewest have. This level's number is `level`.
    pub(super) fn seat(&mut self, level: u8, frame: u32) -> Seat {
        let turn = (0..self.loads.len()).min_by_key(|&turn| self.loads[turn]).unwrap_or(0);
        self.loads[turn] += 1;
        Seat { frame, level, turn: turn as u8, is_posed: false, is_stale: true }
    }

    pub(super) fn vacate(&mut self, seat: Seat) {
        self.loads[usize::from(seat.turn)] -= 1;
    }
}

/// When one character is posed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    /// How often the crowd has been evaluated. Each seat counts, so that chunks share nothing.
    pub frame: u32,
    pub level: u8,
    turn: u8,
    /// The latest evaluation posed it.
    pub is_posed: bool,
    /// It is new to its level or has been out of sight, and so must not wait for its turn.
    is_stale: bool,
}

impl Seat {
    /// Has it posed in the next frame, as when its place in a caller's buffer has changed.
    pub(super) fn refresh(&mut self) {
        self.is_stale = true;
    }

    /// Moves on a frame, and says whether the character is to be posed in it.
    #[inline]
    pub(super) fn tick(&mut self, period: u8, is_shown: impl FnOnce() -> bool) -> bool {
        self.frame = self.frame.wrapping_add(1);
        let is_due = match period {
            0 => false,
            1 => true,
            _ => self.is_stale || self.frame % u32::from(period) == u32::from(self.turn),
        };
        self.is_posed = is_due && is_shown();
        self.is_stale = is_due && !self.is_posed;
        self.is_posed
    }
}
