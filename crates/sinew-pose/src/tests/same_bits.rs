use fastrand::Rng;
use fearless_simd::Level;

use super::fixtures::*;
use crate::BlendMode::{Additive, Override, Shared};
use crate::kernels::skin;
use crate::*;

/// Every number that a run of random Plans gives, history and skinning included.
fn run(stage: &Stage, level: Level) -> Vec<u32> {
    let rng = &mut Rng::with_seed(1);
    let (mut pose, mut history) = (Pose::new(stage.rig()), History::new());
    pose.level = level;
    history.keep_values(stage.rig(), 4);
    history.keep_motion(stage.rig(), 4);
    let (mut all, mut deformed) = (Vec::new(), Deformed::default());
    for frame in 0..20 {
        let mut plan = stage.random_plan(rng, &[Override, Shared, Shared, Additive]);
        plan.set_clock(f64::from(frame) / 60.0);
        plan.layer(Layer::new(Override, 0.5).holding(0.5).inertial(0.1, 0.2));
        plan.sample(Sample::new(stage.clips[2].0, rng.f32(), 0.4)).sample(Sample::previous(0.1));
        pose.evaluate_with(&stage.library, &mut history, |own| *own = plan);
        let matrices = pose.model_matrices();
        let mesh = mesh(rng, 21, frame as usize % 9, matrices.len() as u16);
        skin::deform(
            level,
            &PackedMesh::new(&mesh),
            &matrices,
            pose.morph_weights(),
            &mut deformed,
        );
        let Deformed { positions, normals, tangents, .. } = &deformed;
        all.extend([
            pose_bits(&pose),
            bits(&matrices),
            bits(positions),
            bits(normals),
            bits(tangents),
        ]);
    }
    all.concat()
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for_seeds(3, |rng| {
        let stage = Stage::random(rng);
        let expected = run(&stage, Level::new());
        for level in levels() {
            assert!(run(&stage, level) == expected, "{level:?} differs");
        }
    });
}

#[test]
fn a_batch_gives_the_bits_of_one_pose_at_a_time() {
    for_seeds(4, |rng| {
        let stage = Stage::random(rng);
        let (mut batch, joints) = (PoseBatch::new(stage.rig()), stage.rig().joints().len());
        for (level, count) in levels().into_iter().flat_map(|level| [(level, 8), (level, 3)]) {
            let mut alone = Vec::new();
            for pose in batch.poses_mut() {
                pose.level = level;
                pose.evaluate(&stage.library, &stage.random_plan(rng, &[Override]));
                if rng.f32() < 0.2 {
                    pose.set_local(rng.usize(..joints), transform(rng));
                }
                alone.extend(pose.model_matrices());
            }
            let mut together = vec![Affine::IDENTITY; count * joints];
            batch.write_model_matrices(&mut together);
            assert!(bits(&together) == bits(&alone[..count * joints]), "{level:?} differs");

            // This skin lists some joints twice, and others not at all.
            let skin = Skin::new(
                (0..30).map(|_| rng.usize(..joints)).collect(),
                (0..30).map(|_| transform(rng).into()).collect(),
            );
            let mut palettes = vec![Affine::IDENTITY; count * 30];
            batch.write_palettes(&skin, &mut palettes);
            for (found, matrices) in palettes.chunks(30).zip(alone.chunks(joints)) {
                let mut expected = [Affine::IDENTITY; 30];
                skin.write_palette(matrices, &mut expected);
                assert!(bits(found) == bits(&expected), "{level:?} differs");
            }
        }
    });
}

#[test]
fn every_way_to_model_matrices_agrees_in_any_lane_order() {
    for_seeds(30, |rng| {
        let count = rng.usize(1..40);
        let rig = forest(rng, count);
        let raw = motion(rng, &rig, Keys::Uneven, 0.5);
        let locals = raw.sample(&rig, 0.5);
        let expected = bits(&rig.model_matrices(locals.iter().copied()));
        for rig in [rig.packed_for([&raw]), rig] {
            let mut batch = PoseBatch::new(&rig);
            let pose = &mut batch.poses_mut()[5];
            locals.iter().enumerate().for_each(|(joint, &local)| pose.set_local(joint, local));
            assert_eq!(bits(&pose.model_matrices()), expected);
            let mut together = vec![Affine::IDENTITY; 8 * count];
            batch.write_model_matrices(&mut together);
            assert_eq!(bits(&together[5 * count..][..count]), expected);
            assert_eq!(bits(&together[..count]), bits(&rig.rest_matrices()));
        }
    });
}
