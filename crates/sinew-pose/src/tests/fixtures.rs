//! Seeded rigs, clips, Plans and meshes.

use fastrand::Rng;
use fearless_simd::{Fallback, Level};

use crate::*;

/// Runs `check` once per seed, and says which seed a failure had.
pub(super) fn for_seeds(count: u64, mut check: impl FnMut(&mut Rng)) {
    for seed in 0..count {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

/// Every instruction set that this machine runs, the scalar fallback first.
pub(super) fn levels() -> Vec<Level> {
    vec![
        Level::Fallback(Fallback::new()),
        #[cfg(target_arch = "x86_64")]
        Level::Sse2(Level::new().as_sse2().unwrap()),
        Level::new(),
    ]
}

/// From -1 to 1.
pub(super) fn signed(rng: &mut Rng) -> f32 {
    2.0 * rng.f32() - 1.0
}

pub(super) fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(signed(rng), signed(rng), signed(rng))
}

pub(super) fn direction(rng: &mut Rng) -> Vec3 {
    vector(rng).normalize_or_zero()
}

/// Any rotation, with either sign.
pub(super) fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_axis_angle(direction(rng), signed(rng) * std::f32::consts::TAU)
}

/// A transform whose scale is uneven, and often negative.
pub(super) fn transform(rng: &mut Rng) -> Transform {
    let scale = vector(rng).to_array().map(|s| (0.6 + 0.8 * s.abs()).copysign(s + 0.6));
    Transform { translation: vector(rng), rotation: rotation(rng), scale: scale.into() }
}

pub(super) fn yaw(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, degrees.to_radians())
}

/// A person of 43 joints and 10 morphs, in `units` to the metre, with bone axes pointing anywhere.
pub(super) fn human(rng: &mut Rng, units: f32) -> Rig {
    let mut joints = vec![Joint::new("root", None, Transform::IDENTITY)];
    let mut orientations = vec![Quat::IDENTITY];
    let mut chain = |mut parent: usize, count: usize, bone: [f32; 3]| {
        for _ in 0..count {
            let turn = rotation(rng);
            let rest =
                Transform::new(orientations[parent].inverse() * Vec3::from(bone) * units, turn);
            joints.push(Joint::new(format!("joint {}", joints.len()), Some(parent), rest));
            orientations.push((orientations[parent] * turn).normalize());
            parent = joints.len() - 1;
        }
        parent
    };
    let hips = chain(0, 1, [0.0, 1.0, 0.0]);
    let chest = chain(hips, 3, [0.0, 0.15, 0.0]);
    chain(chest, 4, [0.0, 0.09, 0.0]);
    for side in [-1.0, 1.0] {
        chain(hips, 4, [0.03 * side, -0.25, 0.0]);
        let hand = chain(chest, 4, [0.18 * side, 0.0, 0.0]);
        for finger in [-0.01, 0.0, 0.01] {
            chain(hand, 3, [0.04 * side, 0.0, finger]);
        }
    }
    let morph = |index| Morph::new(format!("morph {index}"), 8, rng.f32());
    Rig::with_morphs(joints, (0..10).map(morph).collect()).unwrap()
}

/// Any shape of hierarchy, with several roots.
pub(super) fn forest(rng: &mut Rng, count: usize) -> Rig {
    let joint = |index: usize| {
        let parent = (index > 0 && rng.f32() < 0.9).then(|| rng.usize(0..index));
        Joint::new(format!("joint {index}"), parent, transform(rng))
    };
    Rig::new((0..count).map(joint).collect::<Vec<_>>()).unwrap()
}

/// Separate joints at the origin.
pub(super) fn loose_joints(count: usize) -> Rig {
    let joint = |index| Joint::new(format!("joint {index}"), None, Transform::IDENTITY);
    Rig::new((0..count).map(joint).collect::<Vec<_>>()).unwrap()
}

/// A clip that claims the first `joints` joints, and holds them at `x` and turned by `rotation`.
pub(super) fn still(joints: usize, x: f32, rotation: Quat) -> RawClip {
    let mut clip = RawClip::new("still", 0.0);
    for joint in 0..joints {
        clip.joint_mut(joint).translation = Some(Track::constant(Vec3::X * x));
        clip.joint_mut(joint).rotation = Some(Track::constant(rotation));
    }
    clip
}

/// How [`motion`] keys its tracks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Keys {
    /// Linear, 30 a second.
    Even,
    /// Linear, at times that differ from track to track.
    Uneven,
    Stepped,
    Cubic,
}

/// A second of swaying that claims about `coverage` of the rotations and morphs, and a few
/// translations and scales. Some of its tracks hold still.
pub(super) fn motion(rng: &mut Rng, rig: &Rig, keys: Keys, coverage: f32) -> RawClip {
    let mut clip = RawClip::new("motion", 1.0);
    for (index, joint) in rig.joints().iter().enumerate() {
        let (rest, tracks) = (joint.rest, clip.joint_mut(index));
        let (axis, shift, stretch) = (direction(rng), vector(rng), vector(rng));
        let turn = |wave: f32| rest.rotation * Quat::from_axis_angle(axis, 0.5 * wave);
        let slide = |wave: f32| rest.translation + shift * (0.2 * rest.translation.length() * wave);
        let grow = |wave: f32| rest.scale + stretch * (0.1 * wave);
        tracks.rotation = (rng.f32() < coverage).then(|| sway(rng, keys, turn));
        tracks.translation = (rng.f32() < 0.1).then(|| sway(rng, keys, slide));
        tracks.scale = (rng.f32() < 0.05).then(|| sway(rng, keys, grow));
    }
    for morph in 0..rig.morphs().len() {
        if rng.f32() < coverage {
            clip.morphs.insert(morph, sway(rng, keys, |wave| 0.5 + 0.5 * wave));
        }
    }
    clip
}

fn sway<T: KeyValue>(rng: &mut Rng, keys: Keys, value: impl Fn(f32) -> T) -> Track<T> {
    let (speed, phase) = (if rng.f32() < 0.2 { 0.0 } else { 7.0 * rng.f32() }, 7.0 * rng.f32());
    let at = |time: f32| value(libm::sinf(speed * time + phase));
    let mut times: Vec<f32> = match keys {
        Keys::Even => (0..=30).map(|frame| frame as f32 / 30.0).collect(),
        _ => (0..rng.usize(1..6)).map(|_| 0.5 + 0.6 * signed(rng)).collect(),
    };
    times.sort_by(f32::total_cmp);
    let slopes = |&time: &f32| [(at(time + 0.01) + at(time) * -1.0) * 100.0; 2];
    let interpolation = match keys {
        Keys::Even | Keys::Uneven => Interpolation::Linear,
        Keys::Stepped => Interpolation::Step,
        Keys::Cubic => Interpolation::Cubic(times.iter().map(slopes).collect()),
    };
    Track { values: times.iter().map(|&time| at(time)).collect(), times, interpolation }
}

/// A library, with the sources of its clips and masks for the reference to read.
pub(super) struct Stage {
    pub library: Library,
    pub clips: Vec<(ClipId, RawClip)>,
    /// Weights for the joints, then the morphs.
    pub masks: Vec<(MaskId, Vec<f32>)>,
}

impl Stage {
    pub(super) fn new(rig: &Rig) -> Self {
        Self { library: Library::new(rig), clips: Vec::new(), masks: Vec::new() }
    }

    /// A human with four ordinary clips, then two additive ones, and two masks.
    pub(super) fn random(rng: &mut Rng) -> Self {
        let rig = human(rng, 1.0);
        let clips = [1.0, 1.0, 0.6, 0.3, 1.0, 0.5].map(|part| motion(rng, &rig, Keys::Even, part));
        let mut stage = Self::new(&rig.packed_for(&clips));
        for (index, clip) in clips.into_iter().enumerate() {
            if index < 4 {
                stage.add(clip)
            } else {
                stage.add_additive(clip)
            };
        }
        for _ in 0..2 {
            let count = rig.joints().len() + rig.morphs().len();
            stage.add_mask((0..count).map(|_| (0.5 + signed(rng)).clamp(0.0, 1.0)).collect());
        }
        stage
    }

    pub(super) fn rig(&self) -> &Rig {
        self.library.rig()
    }

    pub(super) fn add(&mut self, raw: RawClip) -> ClipId {
        self.keep(Clip::new(&raw, self.rig()).unwrap(), raw)
    }

    /// Adds the differences from the clip's own start.
    pub(super) fn add_additive(&mut self, raw: RawClip) -> ClipId {
        let tolerance = Tolerance::for_rig(self.rig());
        self.keep(Clip::additive(&raw, (&raw, 0.0), self.rig(), &tolerance).unwrap(), raw)
    }

    pub(super) fn keep(&mut self, clip: Clip, raw: RawClip) -> ClipId {
        let id = self.library.add_clip(clip).unwrap();
        self.clips.push((id, raw));
        id
    }

    pub(super) fn add_mask(&mut self, weights: Vec<f32>) -> MaskId {
        let (joints, morphs) = weights.split_at(self.rig().joints().len());
        let mask = Mask::with_morphs(self.rig(), |joint| joints[joint], |morph| morphs[morph]);
        let id = self.library.add_mask(mask).unwrap();
        self.masks.push((id, weights));
        id
    }

    pub(super) fn pose(&self, plan: &Plan) -> Pose {
        let mut pose = Pose::new(self.rig());
        pose.evaluate(&self.library, plan);
        pose
    }

    /// One layer of `samples`.
    pub(super) fn blend(&self, samples: &[Sample]) -> Pose {
        let mut plan = Plan::new();
        for &sample in samples {
            plan.sample(sample);
        }
        self.pose(&plan)
    }

    /// A layer for each of `modes`, on a [random](Stage::random) stage. Half of the layers are
    /// whole and unmasked, as most real ones are.
    pub(super) fn random_plan(&self, rng: &mut Rng, modes: &[BlendMode]) -> Plan {
        let mut plan = Plan::new();
        for &mode in modes {
            let is_plain = rng.bool();
            let mask = |rng: &mut Rng| {
                (!is_plain && rng.f32() < 0.4).then(|| self.masks[rng.usize(0..2)].0)
            };
            plan.layer(Layer::new(mode, if is_plain { 1.0 } else { rng.f32() }).masked(mask(rng)));
            let weights: Vec<f32> = (0..rng.usize(1..5)).map(|_| 0.01 + rng.f32()).collect();
            let total = match mode {
                BlendMode::Shared => 1.5 * rng.f32(),
                _ => (3.0 * rng.f32()).min(1.0),
            };
            for weight in &weights {
                let clip = rng.usize(if mode == BlendMode::Additive { 4..6 } else { 0..4 });
                let weight = weight * total / weights.iter().sum::<f32>();
                plan.sample(Sample::new(self.clips[clip].0, rng.f32(), weight).masked(mask(rng)));
            }
        }
        plan
    }
}

/// Every number of a pose, as bits.
pub(super) fn pose_bits(pose: &Pose) -> Vec<u32> {
    let locals = (0..pose.rig().joints().len()).map(|joint| pose.local(joint));
    let numbers = locals.flat_map(|Transform { translation, rotation, scale }| {
        [&translation.to_array()[..], &rotation.to_array(), &scale.to_array()].concat()
    });
    numbers.chain(pose.morph_weights().iter().copied()).map(f32::to_bits).collect()
}

pub(super) fn bits<T: bytemuck::Pod>(values: &[T]) -> Vec<u32> {
    bytemuck::cast_slice(values).to_vec()
}

/// Loose vertices with normals, tangents and two morph targets, on a skin of `joints` joints.
pub(super) fn mesh(rng: &mut Rng, vertices: usize, influences: usize, joints: u16) -> Mesh {
    let mut vectors =
        |length: f32| (0..vertices).map(|_| direction(rng) * length).collect::<Vec<_>>();
    let mut mesh = Mesh {
        positions: vectors(1.0),
        normals: vectors(1.0),
        tangents: vectors(1.0).iter().map(|t| [t.x, t.y, t.z, t.x.signum()]).collect(),
        morph_targets: vec![
            MorphTarget { positions: vectors(0.3), normals: vectors(0.2) },
            MorphTarget { positions: vectors(0.3), normals: Vec::new() },
        ],
        ..Mesh::default()
    };
    for _ in 0..vertices {
        // One joint leads, as in real meshes; an even mix of unrelated matrices can be singular.
        let weights: Vec<f32> =
            (0..influences).map(|i| if i == 0 { 4.0 } else { signed(rng).max(0.0) }).collect();
        let total: f32 = weights.iter().sum();
        let influence = |weight| Influence { joint: rng.u16(..joints), weight: weight / total };
        mesh.influences.extend(weights.iter().map(influence));
    }
    mesh
}

#[track_caller]
pub(super) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

/// Checks a turn about Y to a hundredth of a degree.
#[track_caller]
pub(super) fn assert_yaw(found: Quat, degrees: f32) {
    assert_near(found.dot(found), 1.0, 1e-6);
    let turn = found.twist_about(Vec3::Y).to_degrees();
    assert!(found.angle_to(yaw(degrees)).to_degrees() < 0.01, "found {turn}°, expected {degrees}°");
}
