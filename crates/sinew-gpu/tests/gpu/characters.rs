//! Animators and players, and which of them the GPU can pose.

use rayon::prelude::*;
use sinew::animator::{Culling, Performer};
use sinew::ik::{Goal, Goals, Limb};
use sinew::{Animator, Pose, Quat, Rig, Step, Vec3, Wrap};
use sinew_gpu::{GpuCrowd, PackedModel};

use crate::support::{GPU, HERO, Output, assert_shows, crowd_of, distance, people, poses_of};

fn advance(performers: &mut [impl Performer], dt: f32) {
    let mut step = Step::new();
    performers.iter_mut().for_each(|performer| performer.advance(dt, &mut step).unwrap());
}

/// The hero, with a change to its controller's text.
fn edited(old: &str, new: &str) -> sinew::Character {
    let text = include_str!("../../../sinew/assets/mannequin.toml");
    assert!(text.contains(old));
    sinew::builtin::with_controller(&text.replacen(old, new, 1)).unwrap()
}

/// Submits the performers, checks them against twins on the CPU, and returns how many the CPU posed.
#[track_caller]
fn show<P: Performer + Clone>(crowd: &mut GpuCrowd, performers: &mut [P]) -> usize {
    let expected = poses_of(&mut performers.to_vec());
    crowd.set_all(performers).unwrap();
    let uploaded = crowd.submit();
    assert_eq!(uploaded.plans + uploaded.poses, performers.len());
    assert_shows(&GPU, crowd, HERO.model(), &expected);
    uploaded.poses
}

#[test]
fn animators_are_within_a_millimetre_of_the_cpu_on_every_frame() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 50), people(&HERO, 50));
    let (mut worst, mut has_smiled) = (0_f32, false);
    for _ in 0..25 {
        advance(&mut people, 0.09);
        crowd.set_all(&mut people).unwrap();
        assert_eq!(crowd.submit().plans, 50);
        let poses = poses_of(&mut people);
        worst = worst.max(assert_shows(&GPU, &crowd, HERO.model(), &poses));
        has_smiled |= poses[0].morph_weights()[0] > 0.5;
    }
    assert!(has_smiled);
    println!("the mannequin: {:.3} mm", worst * 1e3);
}

#[test]
fn players_share_their_weights_and_masks_on_the_gpu() {
    let mut player = HERO.model().player();
    player.set_wrap(Wrap::Loop);
    player.blend("Walk", 0.4, 0.0).unwrap();
    player.blend("Idle", 0.3, 0.0).unwrap();
    player.clip_mut("Wave").unwrap().set_layer(1).set_mask_weights(&[("Chest", 0.7)]).unwrap();
    player.blend("Wave", 0.8, 0.0).unwrap();
    player.clip_mut("Shoot").unwrap().set_layer(2).set_additive(true).unwrap();
    player.blend("Shoot", 0.6, 0.0).unwrap();

    let packed = PackedModel::new(HERO.model(), player.library()).unwrap();
    let (mut crowd, mut players) = (GpuCrowd::new(&GPU, &packed, 2).unwrap(), vec![player; 2]);
    for _ in 0..4 {
        advance(&mut players, 0.23);
        assert_eq!(show(&mut crowd, &mut players), 0);
    }

    players[1].clip_mut("Wave").unwrap().set_mask(&["RightShoulder"]).unwrap();
    assert_eq!(show(&mut crowd, &mut players), 1, "the GPU lacks the new mask");
    crowd.add_library(players[1].library()).unwrap();
    assert_eq!(show(&mut crowd, &mut players), 0);
}

#[test]
fn an_override_is_posed_on_the_cpu_until_its_library_is_added() {
    let swapped = HERO.with_clips([("walk", HERO.clip("run").unwrap())]).unwrap();
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 8), people(&HERO, 8));
    people[2..5].iter_mut().for_each(|person| person.set_controller(&swapped));
    assert_eq!(show(&mut crowd, &mut people), 3);

    let frames = |crowd: &GpuCrowd| crowd.model().tables()[3].len();
    let before = frames(&crowd);
    crowd.add_library(swapped.library()).unwrap();
    assert_eq!(frames(&crowd), before, "it has no clip of its own");
    assert_eq!(show(&mut crowd, &mut people), 0);
}

#[test]
fn characters_that_look_back_at_their_poses_are_posed_on_the_cpu() {
    let holding = edited("root_motion =", "write_defaults = false\nroot_motion =");
    let inertial = edited("fade = 0.2 }", "fade = 0.2, inertial = true }");
    let mut crowd = crowd_of(&GPU, &HERO, 7);
    crowd.add_library(holding.library()).unwrap();
    crowd.add_library(inertial.library()).unwrap();
    let mut people = [people(&holding, 1), people(&inertial, 2), people(&HERO, 4)].concat();
    people.swap(1, 5);
    for _ in 0..6 {
        advance(&mut people, 0.4);
        assert_eq!(show(&mut crowd, &mut people), 3);
    }
}

#[test]
fn ik_takes_the_cpu_only_while_it_has_a_goal() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 3), people(&HERO, 3));
    assert_eq!(show(&mut crowd, &mut people), 0);
    let animated = Output::of(&GPU, &crowd);

    let (base, goal) = (HERO.layer("Base").unwrap(), Goal::at(Vec3::new(0.3, 1.5, 0.3)));
    people[1].set_goal(base, Limb::LeftHand, goal).unwrap();
    assert_eq!(show(&mut crowd, &mut people), 1);
    let reaching = Output::of(&GPU, &crowd);
    assert!(animated.palettes.iter().zip(&reaching.palettes).any(|(a, b)| distance(a, b) > 0.1));

    people[1].set_goals(base, Goals::default()).unwrap();
    assert_eq!(show(&mut crowd, &mut people), 0);
}

#[test]
fn an_outfit_is_posed_with_its_wearers_clips() {
    let mut outfit = sinew::Outfit::new(HERO.model()).unwrap();
    outfit.hide("Face").unwrap();
    let (model, mut people) = (outfit.to_model(), people(&HERO, 2));
    let packed = PackedModel::new(&model, HERO.library()).unwrap();
    let mut crowd = GpuCrowd::new(&GPU, &packed, 2).unwrap();
    crowd.set_all(&mut people).unwrap();
    assert_eq!(crowd.submit().plans, 2);
    assert_shows(&GPU, &crowd, &model, &poses_of(&mut people));
}

#[test]
fn a_collapsed_fade_takes_the_cpu_only_while_it_shows() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 1), people(&HERO, 1));
    let states = ["Jump", "Move", "Leap"].map(|name| HERO.state(name).unwrap());
    let mut has_collapsed = false;
    for &state in states.iter().cycle().take(30) {
        people[0].cross_fade(state, 0.5).unwrap();
        advance(&mut people, 0.05);
        has_collapsed |= show(&mut crowd, &mut people) == 1;
    }
    assert!(has_collapsed);
    (0..3).for_each(|_| advance(&mut people, 0.3));
    assert_eq!(show(&mut crowd, &mut people), 0);
}

#[test]
fn a_performer_that_adjusts_its_pose_is_shown_adjusted() {
    #[derive(Clone)]
    struct Nodding(Animator);

    impl Performer for Nodding {
        fn rig(&self) -> &Rig {
            self.0.controller().rig()
        }

        fn advance(&mut self, dt: f32, step: &mut Step) -> Result<(), sinew::animator::Error> {
            self.0.advance(dt, step)
        }

        fn is_culled(&self) -> bool {
            false
        }

        fn evaluate(&mut self, pose: &mut Pose) {
            self.0.evaluate(pose);
            let head = self.rig().joint("Head").unwrap();
            pose.set_rotation(head, Quat::from_axis_angle(Vec3::X, 0.5));
        }
    }

    let mut people: Vec<_> = people(&HERO, 2).into_iter().map(Nodding).collect();
    assert_eq!(show(&mut crowd_of(&GPU, &HERO, 2), &mut people), 2);
}

#[test]
fn characters_that_are_culled_or_not_set_keep_their_last_pose() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 4), people(&HERO, 3));
    let mut expected = poses_of(&mut people);
    expected.push(Pose::new(HERO.rig()));
    crowd.set_all(&mut people).unwrap();
    crowd.submit();

    advance(&mut people, 0.3);
    expected[0] = poses_of(&mut people).remove(0);
    people[1].set_culling(Culling::Pose);
    people[1].set_visible(false);
    crowd.set_all(&mut people[..2]).unwrap();
    assert_eq!(crowd.submit().plans, 1);
    assert_shows(&GPU, &crowd, HERO.model(), &expected);
}

#[test]
fn chunks_are_written_on_any_thread() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 1_030), people(&HERO, 1_030));
    let runs = people.par_chunks_mut(crowd.chunk_len());
    assert_eq!(runs.len(), 3);
    runs.zip(crowd.chunks_mut()).for_each(|(people, chunk)| chunk.set_all(people).unwrap());
    crowd.submit();
    assert_shows(&GPU, &crowd, HERO.model(), &poses_of(&mut people));
}

#[test]
fn writing_a_frame_allocates_nothing_once_warm() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 20), people(&HERO, 20));
    let pose = Pose::new(HERO.rig());
    let mut write = |crowd: &mut GpuCrowd| {
        crowd.set_all(&mut people[..19]).unwrap();
        crowd.set_pose(19, &pose).unwrap();
    };
    write(&mut crowd);
    crowd.submit();
    assert_eq!(allocation_counter::measure(|| write(&mut crowd)).count_total, 0);
}
