//! What `tour.c` and `tour.mjs` do, through the Rust API. All three must print the same.
//!
//! `tour CONTROLLER [COOKED]` also cooks the controller, if given a path for that.

use sinew::assets::cooked::{self, Contents};
use sinew::ik::{Goal, Limb, LookAt};
use sinew::{Affine, Crowd, Pose, Step, Transform};

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args().skip(1);
    let hero = sinew::load(paths.next().ok_or("give a controller's file")?)?;
    if let Some(path) = paths.next() {
        let cooked = cooked::write(&hero, hero.model().imported(), Contents::NoMeshes)?;
        sinew::assets::write_atomically(path, cooked.bytes)?;
    }
    let (speed, wave, jump) = (hero.float("speed")?, hero.trigger("wave")?, hero.state("Jump")?);
    let (mut animator, mut step, mut pose) = (hero.spawn(), Step::new(), Pose::new(hero.rig()));
    let mut crowd = Crowd::new(&hero, 11);
    for (index, member) in crowd.members_mut().iter_mut().enumerate() {
        member.set(speed, index as f32 * 0.375)?;
    }

    let (mut body, mut saved, mut sum) = (Transform::IDENTITY, animator.snapshot(), 2166136261);
    for tick in 1..=300 {
        match tick {
            10 => animator.set(speed, 3.0)?,
            40 => animator.trigger(wave)?,
            70 => {
                let (base, look) = (hero.layer("Base")?, LookAt::new([2.0, 2.0, 1.0].into()));
                animator.set_goal(base, Limb::LeftHand, Goal::at([0.25, 1.25, 0.25].into()))?;
                animator.set_look_at(base, look.shared(0.25, 1.0, 0.0).clamped(0.0))?;
            }
            120 => animator.cross_fade(jump, 0.25)?,
            125 => saved = animator.snapshot(),
            200 => animator.restore(&saved)?,
            _ => {}
        }
        animator.advance(DT, &mut step)?;
        step.root_motion().apply_to(&mut body);
        for event in step.events() {
            println!("{tick}: {}({})", event.name(), event.value().unwrap_or_default());
        }
        animator.evaluate(&mut pose);
        crowd.update(DT)?;

        sum = hash(sum, &body.translation.to_array());
        sum = hash(sum, &body.rotation.to_array());
        sum = hash(sum, &body.scale.to_array());
        sum = pose.model_matrices().iter().fold(sum, hash_matrix);
        sum = hash(sum, pose.morph_weights());
        sum = crowd.all_model_matrices().iter().fold(sum, hash_matrix);
        if tick % 60 == 0 {
            println!("{tick}: hash {sum}");
        }
    }
    Ok(())
}

/// FNV-1a.
fn hash(sum: u32, numbers: &[f32]) -> u32 {
    let bytes = numbers.iter().flat_map(|number| number.to_ne_bytes());
    bytes.fold(sum, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(16777619))
}

fn hash_matrix(sum: u32, matrix: &Affine) -> u32 {
    hash(sum, matrix.rows.as_flattened())
}
