//! What must hold for any controller under any input.

use std::collections::BTreeMap;

use fastrand::Rng;
use sinew_animator::{Animator, Crowd, EventKind, Snapshot, Step};
use sinew_pose::{Affine, Pose};

use crate::fixture::{Actor, actor, bind, one_layer};
use crate::random;

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    (0..count).map(|seed| (seed, Rng::with_seed(seed)))
}

/// All that `advance` decided, with floats exact.
fn decisions(animator: &Animator, step: &Step) -> String {
    let clips: Vec<_> = animator
        .layers()
        .flat_map(|layer| layer.clips())
        .map(|clip| (clip.name, clip.weight, clip.time))
        .collect();
    let (layers, curves): (Vec<_>, Vec<_>) = (animator.layers().collect(), step.curves().collect());
    format!("{layers:?} {clips:?} {curves:?} {:?} {:?}", step.events(), step.root_motion())
}

fn bits(matrices: &[Affine], morphs: &[f32]) -> Vec<u32> {
    matrices
        .iter()
        .flat_map(|matrix| matrix.rows.as_flattened())
        .chain(morphs)
        .map(|number| number.to_bits())
        .collect()
}

fn pose_bits(pose: &Pose) -> Vec<u32> {
    bits(&pose.model_matrices(), pose.morph_weights())
}

#[test]
fn nothing_becomes_nan_and_every_window_that_opens_closes() {
    for (seed, mut rng) in seeds(300) {
        let (mut a, mut open) = (Actor::of(&random::controller(&mut rng)), BTreeMap::new());
        for tick in 0..300 {
            random::poke(&mut rng, &mut a.animator);
            if tick == 299 {
                a.animator.reset();
                a.animator.set_fires_events(false);
            }
            let motion = a.tick(random::dt(&mut rng)).step.root_motion();
            let numbers = pose_bits(&a.pose)
                .into_iter()
                .map(f32::from_bits)
                .chain(a.step.curves().map(|(_, value)| value));
            assert!(
                numbers
                    .chain(motion.translation.to_array())
                    .chain([motion.yaw])
                    .all(f32::is_finite),
                "seed {seed}, tick {tick}"
            );
            for event in a.step.events().iter().filter(|event| event.kind() != EventKind::Moment) {
                let count = open.entry((event.layer(), event.state().to_owned())).or_insert(0);
                *count += if event.kind() == EventKind::Begin { 1 } else { -1 };
                assert!((0..=2).contains(count), "seed {seed}, tick {tick}");
            }
        }
        assert!(open.values().all(|&count| count == 0), "seed {seed}");
    }
}

#[test]
fn extreme_input_stays_finite() {
    for (seed, mut rng) in seeds(60) {
        let mut a = Actor::of(&random::controller(&mut rng));
        for _ in 0..40 {
            let [u, v, dt] =
                [(); 3].map(|()| [f32::MAX, f32::MIN, 1e-40, 1e9, 0.1][rng.usize(..5)]);
            random::poke(&mut rng, &mut a.animator);
            let motion = a.set("u", u).set("v", v).tick(dt).step.root_motion();
            assert!(
                motion.translation.is_finite()
                    && a.pose.model_matrices().iter().all(Affine::is_finite),
                "seed {seed}"
            );
            a.log.clear();
        }
    }
}

#[test]
fn restoring_equals_never_having_stopped_and_skipping_poses_changes_no_decision() {
    for (seed, mut rng) in seeds(120) {
        let controller = random::controller(&mut rng);
        let [mut steady, mut restored, mut blind] = [(); 3].map(|()| Actor::of(&controller));
        for tick in 0..150 {
            let (input, dt) = (rng.fork(), random::dt(&mut rng));
            [&mut steady, &mut restored, &mut blind]
                .into_iter()
                .for_each(|a| random::poke(&mut input.clone(), &mut a.animator));
            if rng.u8(..8) == 0 {
                let json = restored.animator.snapshot().to_json();
                restored.animator = controller.spawn();
                restored.animator.restore(&Snapshot::from_json(&json).unwrap()).unwrap();
                restored.animator.evaluate(&mut restored.pose);
                steady.animator.evaluate(&mut steady.pose);
                assert!(
                    pose_bits(&restored.pose) == pose_bits(&steady.pose),
                    "seed {seed}, tick {tick}"
                );
            }
            steady.tick(dt);
            restored.tick(dt);
            blind.animator.advance(dt, &mut blind.step).unwrap();
            let expected = decisions(&steady.animator, &steady.step);
            assert_eq!(
                decisions(&restored.animator, &restored.step),
                expected,
                "seed {seed}, tick {tick}"
            );
            assert_eq!(
                decisions(&blind.animator, &blind.step),
                expected,
                "seed {seed}, tick {tick}"
            );
            assert_eq!(
                pose_bits(&restored.pose),
                pose_bits(&steady.pose),
                "seed {seed}, tick {tick}"
            );
        }
    }
}

#[test]
fn any_snapshot_fits_or_is_refused_by_any_controller() {
    for (_, mut rng) in seeds(60) {
        let (mut a, other) =
            (Actor::of(&random::controller(&mut rng)), random::controller(&mut rng));
        for tick in 0..60 {
            random::poke(&mut rng, &mut a.animator);
            if tick % 10 == 9 {
                let _ = other.spawn().restore(&a.animator.snapshot());
                a.animator.set_controller(if tick % 20 == 9 { &other } else { &a.controller });
            }
            assert!(a.tick(0.05).pose.model_matrices().iter().all(Affine::is_finite));
        }
    }
}

#[test]
fn a_character_gets_the_same_bits_alone_and_in_a_crowd_on_any_threads() {
    let pools =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (seed, mut rng) in seeds(12) {
        let controller = random::controller(&mut rng);
        let mut alone: Vec<Actor> = (0..27).map(|_| Actor::of(&controller)).collect();
        let mut crowds = [(); 4].map(|()| Crowd::new(&controller, alone.len()));
        for _ in 0..40 {
            let (dt, mut events) = (random::dt(&mut rng), Vec::new());
            for (index, a) in alone.iter_mut().enumerate() {
                let input = rng.fork();
                crowds.iter_mut().for_each(|crowd| {
                    random::poke(&mut input.clone(), &mut crowd.members_mut()[index])
                });
                random::poke(&mut input.clone(), &mut a.animator);
                events.extend(a.tick(dt).step.events().iter().map(|event| (index, event.clone())));
            }
            crowds[0].update(dt).unwrap();
            crowds[1]
                .chunks(3)
                .collect::<Vec<_>>()
                .iter_mut()
                .rev()
                .for_each(|chunk| chunk.update(dt).unwrap());
            pools
                .iter()
                .zip(&mut crowds[2..])
                .for_each(|(pool, crowd)| pool.install(|| crowd.par_update(dt)).unwrap());
            for crowd in &crowds {
                assert!(
                    crowd.events().eq(events.iter().map(|(index, event)| (*index, event))),
                    "seed {seed}"
                );
                for (index, a) in alone.iter().enumerate() {
                    assert_eq!(
                        bits(crowd.model_matrices(index), crowd.morph_weights(index)),
                        pose_bits(&a.pose),
                        "seed {seed}"
                    );
                    assert_eq!(crowd.root_motions()[index], a.step.root_motion());
                }
            }
        }
    }
}

#[test]
fn one_characters_fade_leaves_the_others_alone() {
    let mut alone = actor("", "states.A.play = 'p'\nstates.B.play = 'Turning'");
    let mut crowd = Crowd::new(&alone.controller, 8);
    crowd.members_mut()[0].cross_fade(alone.controller.state("B").unwrap(), 0.5).unwrap();
    crowd.update(0.25).unwrap();
    assert_eq!(crowd.model_matrices(1), alone.tick(0.25).pose.model_matrices());
    assert_ne!(crowd.model_matrices(0), crowd.model_matrices(1));
}

#[test]
fn a_frame_allocates_nothing() {
    for (seed, mut rng) in seeds(40) {
        let controller = random::controller(&mut rng);
        let (mut animator, mut step, mut pose) =
            (controller.spawn(), Step::new(), Pose::new(controller.rig()));
        let (mut crowd, mut matrices) = (Crowd::new(&controller, 9), pose.model_matrices());
        crowd
            .members_mut()
            .iter_mut()
            .chain([&mut animator])
            .for_each(Animator::reserve_for_interruptions);
        let (mut saved, state) = (animator.clone(), controller.state("B").unwrap());
        let (go, u) = (controller.trigger("go").unwrap(), controller.float("u").unwrap());
        let mut frame = |number: u16| {
            for animator in [&mut animator, &mut crowd.members_mut()[usize::from(number % 9)]] {
                match rng.u8(..8) {
                    0 => animator.trigger(go).unwrap(),
                    1 => animator.set(u, rng.f32() * 2.0).unwrap(),
                    2 => animator
                        .switch(sinew_animator::Switch::to(state).at(0.1).fade(0.5))
                        .unwrap(),
                    _ => {}
                }
            }
            animator.advance(0.016, &mut step).unwrap();
            animator.evaluate(&mut pose);
            pose.write_model_matrices(&mut matrices);
            saved.clone_from(&animator);
            crowd.update(0.016).unwrap();
        };
        frame(0);
        assert_eq!(
            allocation_counter::measure(|| (1..300).for_each(&mut frame)).count_total,
            0,
            "seed {seed}"
        );
    }
}

#[test]
fn a_two_layer_character_takes_under_512_bytes() {
    let top = "root_motion = 'Root'
        trees.t = { blend = '1d', by = 'u', children = [{ play = 'X0', at = 0 }, { play = 'Walk', at = 1 }, { play = 'Run', at = 4 }] }";
    let layers = "states.Move.play = 't'\nstates.Jump.play = 'P'\n[[layers]]\nname = 'Arms'\nstates.Rest = {}\nstates.Wave.play = 'Q'";
    let mut desc = crate::fixture::desc(
        &one_layer(top, layers).replace("'P'", "'Ramp'").replace("'Q'", "'Bent'"),
    );
    desc.curves.clear();
    desc.clips.clear();
    let size = sinew_animator::Binder::new(&crate::fixture::model())
        .bind(&desc)
        .unwrap()
        .spawn()
        .size_in_bytes();
    assert!(size < 512, "{size}");
    assert!(bind(&one_layer(top, layers)).spawn().size_in_bytes() > size, "curves are counted");
}
