//! Rigs, clips and Plans that nobody would author.

use std::sync::Arc;

use fastrand::Rng;
use sinew::pose::internal::{Offsets, Rotations};
use sinew::pose::{
    BlendMode, Clip, ClipId, Influence, Interpolation, Joint, KeyValue, Layer, Library, Mask,
    MaskId, Mesh, Morph, Part, Plan, RawClip, Sample, Skin, Tolerance, Track,
};
use sinew::{Model, Quat, Rig, Transform, Vec3};

pub(crate) struct Scene {
    pub model: Model,
    pub library: Library,
    pub clips: Vec<ClipId>,
    additive_clips: Vec<ClipId>,
    masks: Vec<MaskId>,
}

pub(crate) fn vector(random: &mut Rng, size: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0)) * size
}

fn rotation(random: &mut Rng, most: f32) -> Quat {
    Quat::from_axis_angle(vector(random, 1.0).normalize_or_zero(), random.f32() * most)
}

/// Absent, still, stepped or linear, with uneven keys.
fn track<T: KeyValue>(random: &mut Rng, value: impl Fn(&mut Rng) -> T) -> Option<Track<T>> {
    let keys = Track::linear([0.0, 0.3, 0.45, 1.0].map(|time| (time, value(random))));
    match random.u8(..6) {
        0 | 1 => None,
        2 => Some(Track::constant(value(random))),
        3 => Some(Track { interpolation: Interpolation::Step, ..keys }),
        _ => Some(keys),
    }
}

/// A model that skins a mesh with two joints in every three, and hangs another on the last.
pub(crate) fn model(random: &mut Rng, parents: &[Option<usize>], morphs: usize) -> Model {
    let joint = |&parent| {
        Joint::new("", parent, Transform::new(vector(random, 0.05), rotation(random, 3.0)))
    };
    let joints: Vec<Joint> = parents.iter().map(joint).collect();
    let morph = |_| Morph::new("", 0, random.f32());
    let mut model = Model::new(Rig::with_morphs(joints, (0..morphs).map(morph).collect()).unwrap());

    let joints: Vec<usize> = (0..parents.len()).rev().filter(|joint| joint % 3 != 1).collect();
    let bind = |_| Transform::new(vector(random, 0.5), rotation(random, 3.0)).into();
    let inverse_binds = joints.iter().map(bind).collect();
    model.skins.push(Skin::new(joints, inverse_binds));
    let influences = vec![Influence { joint: 0, weight: 1.0 }];
    let mut mesh = Mesh::new(vec![Vec3::ZERO], vec![]);
    mesh.influences = influences;
    let mesh = Arc::new(mesh);
    let joint = parents.len() - 1;
    let part = |skin| Part::new(joint, mesh.clone()).with_skin(skin);
    model.parts = vec![part(Some(0)), part(None)];
    model
}

/// Several roots, and parents anywhere before their children.
pub(crate) fn tree(random: &mut Rng, joints: usize) -> Vec<Option<usize>> {
    (0..joints).map(|joint| (joint % 50 != 0).then(|| random.usize(..joint))).collect()
}

impl Scene {
    /// Clips move at most `moving` joints, by turns of up to `swing` radians from rest.
    pub(crate) fn new(random: &mut Rng, model: Model, moving: usize, swing: f32) -> Self {
        let raws: Vec<RawClip> = (0..3).map(|_| clip(random, &model.rig, moving, swing)).collect();
        let rig = model.rig.packed_for(&raws);
        let mut library = Library::new(&rig);
        let bound = Tolerance::for_rig(&rig).with_max_error(0.01);
        let pose = |raw| Clip::with_tolerance(raw, &rig, &bound).unwrap();
        let difference = |raw| Clip::additive(raw, (raw, 0.2), &rig, &bound).unwrap();
        let mut add = |clip| library.add_clip(clip).unwrap();
        let clips =
            [pose(&raws[0]), pose(&raws[1]), unpacked(&pose(&raws[2]))].map(&mut add).into();
        let additive_clips = raws[..2].iter().map(difference).map(add).collect();
        let masks = [[0.0, 1.0, 1.0], [0.3, 0.0, 0.8]].map(|weights: [f32; 3]| {
            let mask = Mask::with_morphs(&rig, |at| weights[at % 3], |at| weights[(at + 1) % 3]);
            library.add_mask(mask).unwrap()
        });
        Self { model, library, clips, additive_clips, masks: masks.into() }
    }

    pub(crate) fn plan(&self, random: &mut Rng) -> Plan {
        let mut plan = Plan::new();
        let mask = |random: &mut Rng| self.masks.get(random.usize(..5)).copied();
        let time = |random: &mut Rng| {
            [-1.0, 0.3, 1.0, 2.0].get(random.usize(..16)).copied().unwrap_or(random.f32())
        };
        if random.bool() {
            plan.layer(Layer::default().sharing_morphs(random.bool()));
            for &clip in &self.clips[random.usize(..3)..] {
                plan.sample(Sample::new(clip, time(random), random.f32() * 0.4));
            }
        }
        for _ in 0..random.u8(..5) {
            let modes = [BlendMode::Override, BlendMode::Additive, BlendMode::Shared];
            let mode = modes[random.usize(..4).min(2)];
            let weight = [0.0, 1.0, 1.3].get(random.usize(..6)).copied().unwrap_or(random.f32());
            plan.layer(Layer::new(mode, weight).masked(mask(random)));
            let clips =
                if mode == BlendMode::Additive { &self.additive_clips } else { &self.clips };
            for _ in 0..random.u8(..4) {
                let clip = clips[random.usize(..clips.len())];
                plan.sample(Sample::new(clip, time(random), random.f32()).masked(mask(random)));
            }
        }
        plan
    }
}

fn clip(random: &mut Rng, rig: &Rig, moving: usize, swing: f32) -> RawClip {
    let mut raw = RawClip::new("", 1.0);
    for (index, joint) in
        rig.joints().iter().enumerate().step_by(rig.joints().len().div_ceil(moving))
    {
        let (tracks, rest) = (raw.joint_mut(index), joint.rest);
        tracks.rotation = track(random, |random| rest.rotation * rotation(random, swing));
        tracks.translation = track(random, |random| rest.translation + vector(random, 0.1));
        tracks.scale = track(random, |random| Vec3::ONE + vector(random, 0.1));
    }
    for morph in 0..rig.morphs().len() {
        raw.morphs.extend(track(random, Rng::f32).map(|track| (morph, track)));
    }
    raw
}

/// With floats for its rotations and for one component of each translation.
fn unpacked(clip: &Clip) -> Clip {
    let mut parts = clip.to_parts();
    for joint in &mut parts.joints {
        if let Rotations::Packed(frames) = &joint.rotation {
            let floats = frames.iter().map(|frame| frame.map(|part| f32::from(part) / 32_767.0));
            joint.rotation = Rotations::Exact(floats.collect());
        }
        if let Offsets::Packed(center, step, frames) = &joint.offsets[0] {
            let floats = frames.iter().map(|&steps| center + step * f32::from(steps));
            joint.offsets[0] = Offsets::Exact(floats.collect());
        }
    }
    Clip::from_parts(parts, clip.rig()).unwrap()
}
