//! Test clips, and measurements of a clip as it plays.

use sinew_assets::{ImportSettings, load_model};
use sinew_humanoid::{Avatar, Bone};
use sinew_pose::{Affine, Model, RawClip, Track, Transform, Vec3};

use crate::person::turn;

pub(crate) const LIMB_BONES: [(Bone, Bone); 8] = [
    (Bone::LeftUpperArm, Bone::LeftLowerArm),
    (Bone::LeftLowerArm, Bone::LeftHand),
    (Bone::RightUpperArm, Bone::RightLowerArm),
    (Bone::RightLowerArm, Bone::RightHand),
    (Bone::LeftUpperLeg, Bone::LeftLowerLeg),
    (Bone::LeftLowerLeg, Bone::LeftFoot),
    (Bone::RightUpperLeg, Bone::RightLowerLeg),
    (Bone::RightLowerLeg, Bone::RightFoot),
];

pub(crate) fn built_in(name: &str) -> (Model, Avatar) {
    let path = format!("{}/../sinew/assets/{name}.glb", env!("CARGO_MANIFEST_DIR"));
    let model = load_model(path, &ImportSettings::default()).unwrap().model;
    let avatar = Avatar::detect(&model.rig, &model.clips).unwrap();
    (model, avatar)
}

pub(crate) fn clip_named<'a>(model: &'a Model, name: &str) -> &'a RawClip {
    model.clips.iter().find(|clip| clip.name == name).unwrap_or_else(|| panic!("no clip {name}"))
}

/// One second in which every bone turns its own way, and the hips move.
pub(crate) fn flail(avatar: &Avatar) -> RawClip {
    let mut clip = RawClip::new("flail", 1.0);
    for (bone, joint) in avatar.bones() {
        let rest = avatar.rig().joints()[joint].rest;
        let n = bone as usize as f32;
        let axis = Vec3::new(n % 3.0 - 1.0, n % 5.0 - 2.0, 1.0).normalize_or_zero();
        let keys = [(0.0, -20.0), (0.4, 35.0), (1.0, 10.0)];
        let keys = keys.map(|(time, degrees)| (time, rest.rotation * turn(axis, degrees)));
        clip.joint_mut(joint).rotation = Some(Track::linear(keys));
        if bone == Bone::Hips {
            let moved = rest.translation + Vec3::new(0.3, -0.1, 0.5) * rest.translation.length();
            let keys = [(0.0, rest.translation), (1.0, moved)];
            clip.joint_mut(joint).translation = Some(Track::linear(keys));
        }
    }
    clip
}

/// A pose, seen from the character's own left, up and forwards.
pub(crate) struct Posed<'a> {
    avatar: &'a Avatar,
    pub(crate) matrices: Vec<Affine>,
}

impl<'a> Posed<'a> {
    pub(crate) fn new(avatar: &'a Avatar, locals: Vec<Transform>) -> Self {
        Self { avatar, matrices: avatar.rig().model_matrices(locals) }
    }

    pub(crate) fn playing(avatar: &'a Avatar, clip: &RawClip, time: f32) -> Self {
        Self::new(avatar, clip.sample(avatar.rig(), time))
    }

    pub(crate) fn joint(&self, joint: usize) -> Vec3 {
        let (up, forward) = (self.avatar.up(), self.avatar.forward());
        let at = self.matrices[joint].translation();
        [up.cross(forward), up, forward].map(|axis| axis.dot(at)).into()
    }

    pub(crate) fn at(&self, bone: Bone) -> Vec3 {
        self.joint(self.avatar.joint(bone).unwrap())
    }

    pub(crate) fn span(&self, (from, to): (Bone, Bone)) -> Vec3 {
        self.at(to) - self.at(from)
    }
}

pub(crate) fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees()
}

/// A clip sampled 70 times a second, which is mostly between its keys.
pub(crate) struct Playback<'a> {
    avatar: &'a Avatar,
    frames: Vec<Posed<'a>>,
    standing: Posed<'a>,
}

impl<'a> Playback<'a> {
    pub(crate) fn new(avatar: &'a Avatar, clip: &RawClip) -> Self {
        let times = (0..=(clip.duration * 70.0) as usize).map(|frame| frame as f32 / 70.0);
        let frames = times.map(|time| Posed::playing(avatar, clip, time)).collect();
        Self { avatar, frames, standing: Posed::new(avatar, avatar.t_pose()) }
    }

    /// The widest angle between a limb bone here and in `source`, in degrees.
    pub(crate) fn limb_error(&self, source: &Self) -> f32 {
        let frames = self.frames.iter().zip(&source.frames);
        worst(frames.flat_map(|(a, b)| LIMB_BONES.map(|l| degrees_between(a.span(l), b.span(l)))))
    }

    /// The most that any bone's length differs from its length at rest, in leg lengths.
    pub(crate) fn stretch(&self) -> f32 {
        let rest = Posed { avatar: self.avatar, matrices: self.avatar.rig().rest_matrices() };
        let mapped = |bone: &Bone| self.avatar.joint(*bone).is_some();
        let links = self.avatar.bones().filter_map(|(bone, _)| {
            Some((std::iter::successors(bone.parent(), |b| b.parent()).find(mapped)?, bone))
        });
        let changes = links.flat_map(|link| {
            let length = rest.span(link).length();
            self.frames.iter().map(move |frame| (frame.span(link).length() - length).abs())
        });
        worst(changes) / self.avatar.leg_length()
    }

    /// While a foot is planted in `source`: how far this one gets from the floor, and how much
    /// further than the source's it slides, in leg lengths.
    pub(crate) fn foot_errors(&self, source: &Self) -> [f32; 2] {
        const FEET: [[Bone; 2]; 2] =
            [[Bone::LeftFoot, Bone::LeftToes], [Bone::RightFoot, Bone::RightToes]];
        // Some clips float a little above their own floor throughout.
        let lifts =
            (0..source.frames.len()).flat_map(|frame| FEET.map(|foot| source.lift(frame, foot)));
        let planted = lifts.fold(f32::INFINITY, f32::min).max(0.0) + 0.02;
        let (mut hovers, mut slides) = (Vec::new(), Vec::new());
        for foot in FEET {
            let in_both =
                |&bone: &Bone| self.avatar.joint(bone).and(source.avatar.joint(bone)).is_some();
            for bone in foot.into_iter().filter(in_both) {
                let mut landed = None;
                for frame in 0..self.frames.len() {
                    let lift = source.place(frame, bone).y;
                    let bears_weight = lift <= source.lift(frame, foot);
                    if !bears_weight || lift > planted {
                        landed = None;
                        continue;
                    }
                    let start = *landed.get_or_insert(frame);
                    let [ours, theirs] = [self, source].map(|playback| {
                        let moved = playback.place(frame, bone) - playback.place(start, bone);
                        (moved * Vec3::new(1.0, 0.0, 1.0)).length()
                    });
                    slides.push(ours - theirs);
                    hovers.push(self.lift(frame, foot).abs());
                }
            }
        }
        // A run on the toes cannot be judged on a rig that has none.
        assert!(!hovers.is_empty() || self.avatar.joint(Bone::LeftToes).is_none(), "never planted");
        [worst(hovers), worst(slides)]
    }

    /// The furthest that the hips, a knee or an ankle moves in one frame, in leg lengths.
    pub(crate) fn fastest_leg_joint(&self) -> f32 {
        let bones = LIMB_BONES[4..].iter().map(|&(_, end)| end).chain([Bone::Hips]);
        worst(bones.flat_map(|bone| {
            (1..self.frames.len())
                .map(move |f| self.place(f, bone).distance(self.place(f - 1, bone)))
        }))
    }

    /// From where the bone is when standing, in leg lengths.
    fn place(&self, frame: usize, bone: Bone) -> Vec3 {
        (self.frames[frame].at(bone) - self.standing.at(bone)) / self.avatar.leg_length()
    }

    fn lift(&self, frame: usize, foot: [Bone; 2]) -> f32 {
        let mapped = foot.into_iter().filter(|&bone| self.avatar.joint(bone).is_some());
        mapped.map(|bone| self.place(frame, bone).y).fold(f32::INFINITY, f32::min)
    }
}

/// The largest, or NaN if any is.
pub(crate) fn worst(errors: impl IntoIterator<Item = f32>) -> f32 {
    errors.into_iter().fold(0.0, |a, b| if b > a || b.is_nan() { b } else { a })
}
