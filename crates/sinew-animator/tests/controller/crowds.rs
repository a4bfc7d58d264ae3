use sinew_animator::{Crowd, Culling, Detail, Error};
use sinew_pose::{Affine, JointSet, Skin, Transform};

use crate::fixture::{FINGER, NODE, bind, model};
use crate::random;

const UNTOUCHED: Affine = Affine { rows: [[7.0; 4]; 3] };

fn turning(count: usize) -> Crowd {
    Crowd::new(&bind("[[layers]]\nname = 'Base'\nstates.A.play = 'Turning'"), count)
}

fn posed(crowd: &Crowd) -> Vec<usize> {
    (0..crowd.len()).filter(|&index| crowd.was_posed(index)).collect()
}

/// Made for the model's rig, which a controller arranges differently.
fn without_finger() -> JointSet {
    JointSet::new(&model().rig, [NODE]).unwrap()
}

#[test]
fn every_level_has_the_same_events_and_root_motion_and_poses_on_its_turns() {
    let levels =
        [Detail::FULL, Detail::every(3), Detail::every(2).only(&without_finger()), Detail::UNSEEN];
    for seed in 0..12 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut full = Crowd::new(&random::controller(rng), 61);
        let mut mixed = full.clone();
        mixed.set_levels(levels.clone()).unwrap();
        for _ in 0..30 {
            for index in 0..full.len() {
                random::poke(&mut rng.clone(), &mut full.members_mut()[index]);
                random::poke(rng, &mut mixed.members_mut()[index]);
                if rng.f32() < 0.2 {
                    mixed.set_level(index, rng.u8(..4)).unwrap();
                }
            }
            let (dt, mut before) = (random::dt(rng), mixed.clone());
            full.update(dt).unwrap();
            mixed.par_update(dt).unwrap();
            assert!(mixed.events().eq(full.events()), "seed {seed}");
            assert_eq!(mixed.root_motions(), full.root_motions());
            for index in 0..full.len() {
                let mut expected = before.model_matrices(index).to_vec();
                if mixed.was_posed(index) {
                    // Stored poses depend on which frames were posed, so each is its own reference.
                    let alone = &mut before.members_mut()[index];
                    let mut pose = sinew_pose::Pose::new(alone.controller().rig());
                    alone.advance(dt, &mut sinew_animator::Step::new()).unwrap();
                    assert!(alone.evaluate(&mut pose) && mixed.level(index) != 3);
                    let joints = if mixed.level(index) == 2 { ..FINGER } else { ..FINGER + 1 };
                    expected[joints].copy_from_slice(&pose.model_matrices()[joints]);
                }
                assert_eq!(mixed.model_matrices(index), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_lower_rate_is_spread_evenly_however_characters_come_and_go() {
    let mut crowd = turning(160);
    crowd.set_levels([Detail::UNSEEN, Detail::every(4)]).unwrap();
    // One a frame, and only every fourth, which would line up under any simple rule.
    for index in (0..160).step_by(4) {
        crowd.set_level(index, 1).unwrap();
        crowd.update(0.01).unwrap();
    }
    (0..160).step_by(16).for_each(|index| crowd.set_level(index, 0).unwrap());
    (1..160).step_by(16).for_each(|index| crowd.set_level(index, 1).unwrap());
    crowd.update(0.01).unwrap();
    let mut all = Vec::new();
    for _ in 0..4 {
        crowd.update(0.01).unwrap();
        assert_eq!(posed(&crowd).len(), 10);
        all.extend(posed(&crowd));
    }
    all.sort_unstable();
    assert!(all.into_iter().eq((0..160).filter(|&index| crowd.level(index) == 1)));
}

#[test]
fn a_character_that_comes_into_view_or_moves_up_does_not_wait_for_its_turn() {
    let mut crowd = turning(4);
    crowd.set_levels([Detail::UNSEEN, Detail::every(200)]).unwrap();
    (1..4).for_each(|index| crowd.set_level(index, 1).unwrap());
    crowd.members_mut()[1].set_culling(Culling::Pose);
    crowd.members_mut()[1].set_visible(false);
    (0..10).for_each(|_| crowd.update(0.01).unwrap());
    assert!(posed(&crowd).is_empty());
    crowd.set_level(0, 1).unwrap();
    crowd.members_mut()[1].set_visible(true);
    crowd.swap_remove(2);
    crowd.update(0.01).unwrap();
    assert_eq!(posed(&crowd), [0, 1, 2]);
}

#[test]
fn matrices_and_palettes_go_where_the_caller_wants_them_without_allocating() {
    let bind = Transform::from_xyz(0.0, -1.0, 0.5).into();
    let skin = Skin::new(vec![FINGER, NODE], vec![bind; 2]);
    let mut own = turning(21);
    let mut crowd = own.clone();
    crowd.set_levels([Detail::FULL, Detail::FULL.only(&without_finger()), Detail::UNSEEN]).unwrap();
    (10..20).for_each(|index| crowd.set_level(index, 1).unwrap());
    crowd.set_level(20, 2).unwrap();
    let (mut matrices, mut palettes) = (vec![UNTOUCHED; 21 * 3], vec![UNTOUCHED; 21 * 2]);
    let mut frame = || {
        own.update(0.25).unwrap();
        crowd.writing_to(&mut matrices).unwrap().update(0.25).unwrap();
        crowd.writing_palettes_to(&skin, &mut palettes).unwrap().evaluate();
    };
    frame();
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
    assert_eq!(matrices[..32], own.all_model_matrices()[..32]);
    assert_eq!((matrices[32], &palettes[40..]), (UNTOUCHED, &[UNTOUCHED; 2][..]));
    let mut expected = [UNTOUCHED; 2];
    skin.write_palette(own.model_matrices(0), &mut expected);
    // The clip leaves the finger at rest, so following its parent puts it in the same place.
    for (found, expected) in palettes[..40].iter().zip(expected.iter().cycle()) {
        let pairs = found.rows.as_flattened().iter().zip(expected.rows.as_flattened());
        assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
    }
}

#[test]
fn wrong_levels_buffers_and_skins_are_refused() {
    let mut crowd = turning(2);
    assert_eq!(crowd.set_levels([]), Err(Error::LevelCount));
    assert_eq!(crowd.set_levels(std::iter::repeat(Detail::FULL)), Err(Error::LevelCount));
    assert!(matches!(crowd.set_level(0, 1), Err(Error::UnknownLevel { level: 1, count: 1, .. })));
    let foreign = JointSet::new(&sinew_pose::Rig::new([]).unwrap(), []).unwrap();
    assert_eq!(crowd.set_levels([Detail::FULL.only(&foreign)]), Err(Error::WrongRig));
    let too_short = crowd.writing_to(&mut [UNTOUCHED; 5]).err();
    assert!(matches!(too_short, Some(Error::BufferSize { found: 5, wanted: 6, .. })));
    let skin = Skin::new(vec![3], vec![UNTOUCHED]);
    assert_eq!(crowd.writing_palettes_to(&skin, &mut [UNTOUCHED; 2]).err(), Some(Error::WrongRig));
}

#[test]
fn another_model_with_as_many_joints_cannot_join() {
    let mut other = model();
    let mut joints = other.rig.joints().to_vec();
    joints[FINGER].rest.translation.y = 2.0;
    other.rig = sinew_pose::Rig::with_morphs(joints, other.rig.morphs().to_vec()).unwrap();
    let desc = crate::fixture::desc("[[layers]]\nname = 'Base'\nstates.A.play = 'Turning'");
    let stranger = sinew_animator::Binder::new(&other).bind(&desc).unwrap().spawn();
    assert_eq!(turning(1).push(stranger), Err(Error::WrongRig));
}
