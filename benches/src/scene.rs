//! The rig, clips and characters that every workload shares.

use fastrand::Rng;
use sinew_assets::{ImportSettings, load_model};
use sinew_pose::{
    Affine, BlendMode, Clip, ClipId, Layer, Library, Mask, MaskId, Model, Plan, Quat, RawClip,
    Sample, Skin, Tolerance, Track, Vec3,
};

pub(crate) const MANNEQUIN: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/sinew/assets/mannequin.glb");
pub(crate) const CHARACTERS: usize = 1000;

/// Seconds in a frame.
pub(crate) const STEP: f32 = 1.0 / 60.0;

/// The clips that locomotion blends.
pub(crate) const GAITS: [&str; 3] = ["Idle", "Walk", "Run"];

/// Where a character is in its cycle, and how it mixes the gaits.
#[derive(Clone, Copy)]
pub(crate) struct Walker {
    /// From 0 to 1, once a second.
    pub phase: f32,
    pub weights: [f32; 3],
}

impl Walker {
    fn random(rng: &mut Rng) -> Self {
        let weights = [(); 3].map(|()| 0.1 + rng.f32());
        Self { phase: rng.f32(), weights: weights.map(|w| w / weights.iter().sum::<f32>()) }
    }

    pub(crate) fn step(&mut self) -> Self {
        self.phase += if self.phase + STEP < 1.0 { STEP } else { STEP - 1.0 };
        *self
    }
}

/// A clip and its duration.
#[derive(Clone, Copy)]
pub(crate) struct Cycle(ClipId, f32);

impl Cycle {
    pub(crate) fn at(self, phase: f32, weight: f32) -> Sample {
        Sample::new(self.0, phase * self.1, weight)
    }
}

pub(crate) struct Scene {
    pub model: Model,
    pub library: Library,
    /// One for each of the model's clips.
    pub cycles: Vec<Cycle>,
    pub gaits: [Cycle; 3],
    pub walkers: Vec<Walker>,
    /// Every joint, so that the palette is as long as the rig.
    pub skin: Skin,
    wave: Cycle,
    recoil: Cycle,
    upper_body: MaskId,
}

impl Scene {
    pub(crate) fn load() -> crate::Result<Self> {
        Self::new(load_model(MANNEQUIN, &ImportSettings::default())?.model)
    }

    /// The same scene, but with every clip turning every joint.
    pub(crate) fn restless(&self) -> Self {
        let mut model = self.model.clone();
        model.clips.iter_mut().for_each(|clip| add_wobble(clip, &self.model));
        Self::new(model).expect("wobbling keeps clips valid")
    }

    fn new(model: Model) -> crate::Result<Self> {
        let rig = model.rig.packed_for(&model.clips);
        let (mut library, mut rng) = (Library::new(&rig), Rng::with_seed(1));
        let mut cycles = Vec::new();
        for clip in &model.clips {
            cycles.push(Cycle(library.add_clip(Clip::new(clip, &rig)?)?, clip.duration));
        }
        let named = |name| {
            let index = model.clips.iter().position(|clip| clip.name == name);
            cycles[index.expect("the mannequin has this clip")]
        };
        let shoot = model.clip("Shoot")?;
        let recoil = Clip::additive(shoot, (shoot, 0.0), &rig, &Tolerance::for_rig(&rig))?;
        Ok(Self {
            gaits: GAITS.map(named),
            wave: named("Wave"),
            recoil: Cycle(library.add_clip(recoil)?, shoot.duration),
            upper_body: library.add_mask(Mask::below(&rig, &[rig.joint("Spine")?]))?,
            walkers: (0..CHARACTERS).map(|_| Walker::random(&mut rng)).collect(),
            skin: Skin::new(
                (0..rig.joints().len()).collect(),
                rig.rest_matrices().iter().filter_map(Affine::inverse).collect(),
            ),
            model,
            library,
            cycles,
        })
    }

    pub(crate) fn joints(&self) -> usize {
        self.model.rig.joints().len()
    }

    /// Room for the matrices of that many characters.
    pub(crate) fn matrices(&self, characters: usize) -> Vec<Affine> {
        vec![Affine::IDENTITY; characters * self.joints()]
    }

    /// Three gaits, blended in phase.
    pub(crate) fn locomotion(&self, walker: Walker, plan: &mut Plan) {
        for (gait, weight) in self.gaits.iter().zip(walker.weights) {
            plan.sample(gait.at(walker.phase, weight));
        }
    }

    /// Locomotion, a wave on the upper body and an additive recoil.
    pub(crate) fn layered(&self, walker: Walker, plan: &mut Plan) {
        self.locomotion(walker, plan);
        plan.layer(Layer::new(BlendMode::Override, 0.8).masked(self.upper_body));
        plan.sample(self.wave.at(walker.phase, 1.0));
        plan.layer(Layer::new(BlendMode::Additive, 0.5)).sample(self.recoil.at(walker.phase, 1.0));
    }
}

fn add_wobble(clip: &mut RawClip, model: &Model) {
    let (duration, frames) = (clip.duration, (clip.duration * 30.0).round());
    for (index, joint) in model.rig.joints().iter().enumerate() {
        let tracks = clip.joint_mut(index);
        let keys = (0..=frames as usize).map(|frame| {
            let (time, wave) = (duration * frame as f32 / frames, (frame + index) as f32 * 0.2);
            let wobble = Quat::from_axis_angle(Vec3::X, 0.05 * wave.sin());
            (time, tracks.sample(joint.rest, time).rotation * wobble)
        });
        tracks.rotation = Some(Track::linear(keys));
    }
}
