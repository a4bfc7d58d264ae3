//! Large crowds: threads, scaling and level of detail.

use rayon::prelude::*;
use sinew_animator::{Crowd, Detail};
use sinew_pose::JointSet;

use crate::controller::walking_crowd;
use crate::scene::{CHARACTERS, STEP, Scene};
use crate::timing::Group;

/// Of every hundred characters, how many are at each of [`levels`].
const MIX: [usize; 4] = [2, 8, 30, 60];

/// Locomotion with a controller, on one thread and on all.
pub(crate) fn threads<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    add_threads(scene, group, CHARACTERS);
}

/// The same, for ten times as many.
pub(crate) fn threads_at_scale<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    add_threads(scene, group, 10 * CHARACTERS);
}

fn add_threads<'a>(scene: &'a Scene, group: &mut Group<'a>, count: usize) {
    let (crowd, threads) = (crowd_of(scene, count), rayon::current_num_threads());
    let on_one = |crowd: &mut Crowd| crowd.update(STEP).unwrap();
    let on_all = |crowd: &mut Crowd| crowd.par_update(STEP).unwrap();
    group.add("one thread", count, crowd.clone(), on_one);
    group.add_in_pool("all threads", count, crowd.clone(), on_all);
    group.add("all threads, from outside the pool", count, crowd, on_all);
    // These share nothing, not even clips, and so show what the machine itself can give.
    let share = count.div_ceil(threads);
    let apart: Vec<Crowd> = (0..threads).map(|_| crowd_of(scene, share)).collect();
    group.add_in_pool("a separate crowd on each", share * threads, apart, move |crowds| {
        crowds.par_iter_mut().for_each(on_one);
    });
    group.note(format!("{threads} threads"));
}

/// Locomotion with a controller, into the caller's buffer.
pub(crate) fn scaling<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    for (name, count) in [("1,000", CHARACTERS), ("10,000", 10_000), ("100,000", 100_000)] {
        group.add(name, count, (crowd_of(scene, count), scene.matrices(count)), |(crowd, out)| {
            crowd.writing_to(out).and_then(|pass| pass.update(STEP)).unwrap();
        });
    }
}

/// Each level alone, then 100,000 characters at a mix of them, on all threads.
pub(crate) fn detail<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let (body, rig) = (body(scene), &scene.model.rig);
    group.note(format!("the body has {} of {} joints", body.joints().count(), rig.joints().len()));
    for (name, level) in [
        ("full", Detail::FULL),
        ("the body only", Detail::FULL.only(&body)),
        ("the body, every fourth frame", Detail::every(4).only(&body)),
        ("unseen", Detail::UNSEEN),
    ] {
        let mut crowd = crowd_of(scene, CHARACTERS);
        crowd.set_levels([level]).expect("the set is the mannequin's");
        group.add(name, CHARACTERS, crowd, |crowd| crowd.update(STEP).unwrap());
    }

    let (mut crowd, mut rng) = (crowd_of(scene, 100_000), fastrand::Rng::with_seed(3));
    crowd.set_levels(levels(&body)).expect("the set is the mannequin's");
    let hundred: Vec<u8> = (0..).zip(MIX).flat_map(|(level, count)| vec![level; count]).collect();
    for character in 0..crowd.len() {
        crowd.set_level(character, hundred[rng.usize(..100)]).expect("there are four levels");
    }
    group.note(format!("the mix is {MIX:?}% by level; a 60 Hz frame is 166.7 ns each"));
    let buffers = (crowd, scene.matrices(100_000));
    group.add("100,000 mixed, to palettes, on all threads", 100_000, buffers, |(crowd, out)| {
        crowd.writing_palettes_to(&scene.skin, out).and_then(|pass| pass.par_update(STEP)).unwrap();
    });
}

fn levels(body: &JointSet) -> [Detail; 4] {
    [Detail::FULL, Detail::every(2), Detail::every(4).only(body), Detail::UNSEEN]
}

fn body(scene: &Scene) -> JointSet {
    let ends = ["Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot"];
    JointSet::named(&scene.model.rig, &ends).expect("the mannequin has these")
}

fn crowd_of(scene: &Scene, count: usize) -> Crowd {
    let walkers = walking_crowd(scene).expect("the controller suits the mannequin");
    let mut crowd = Crowd::new(walkers.members()[0].controller(), 0);
    for animator in walkers.members().iter().cycle().take(count) {
        crowd.push(animator.clone()).expect("a clone has the same rig");
    }
    crowd
}
