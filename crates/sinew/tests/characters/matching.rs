//! Target matching.

use sinew::animator::{Error, Snapshot};
use sinew::ik::{Limb, MatchError, MatchPart, TargetMatch};
use sinew::{LayerId, Model, Transform, Vec3};

use crate::stage::*;

const FOOT: MatchPart = MatchPart::Limb(Limb::LeftFoot);
const DT: f32 = 1.0 / 30.0;

impl Walker {
    pub(crate) fn layer(&self, name: &str) -> LayerId {
        self.animator.controller().layer(name).unwrap()
    }

    fn aim(&mut self, target: TargetMatch) -> Result<(), Error> {
        self.animator.match_target(self.layer("Base"), self.place, target)
    }
}

/// A post that goes 1 m along Z each second, and turns by `degrees` meanwhile.
fn glider(clip: &str, degrees: f32, more: &str) -> Walker {
    let model = post([travel("Go", [0.0, 0.0, 1.0], degrees)]);
    let top = "root_motion = 'Root'\nparameters.t = 0.0";
    Walker::new(&model, &(playing(top, &format!("from = '#Go', {clip}")) + more))
}

fn root_to(position: [f32; 3], window: std::ops::Range<f32>) -> TargetMatch {
    TargetMatch::new(MatchPart::Root, position.into(), window)
}

#[test]
fn a_jump_lands_the_left_foot_on_each_ledge_at_any_rate() {
    // Each leaves the ground and lands at these seconds.
    for (clip, seconds, [leaves, lands]) in
        [("Jump", 1.6, [0.467, 1.0]), ("RunJump", 7.0 / 6.0, [0.2, 0.8])]
    {
        let text = playing("root_motion = 'Root'", &format!("from = '#{clip}'"));
        let controller = try_bind(&MANNEQUIN, &text).unwrap();
        let ledges = [[0.1, 0.3, 1.0], [0.5, 1.2, 2.0], [-0.4, -0.8, 3.5], [0.0, 0.6, 4.5]];
        for (ledge, hertz) in
            ledges.into_iter().flat_map(|at| [15.0_f32, 60.0, 240.0].map(|hz| (at, hz)))
        {
            let (mut walker, mut plain) = (Walker::of(&controller), Walker::of(&controller));
            walker.place = Transform::new(Vec3::new(20.0, 3.0, -7.0), yaw(70.0));
            let ledge = walker.place.transform_point(ledge.into());
            walker.aim(TargetMatch::new(FOOT, ledge, leaves / seconds..lands / seconds)).unwrap();
            let added: Vec<Vec3> = (0..(lands * hertz).round() as usize)
                .map(|_| {
                    walker.ticks(1, 1.0 / hertz).stride() - plain.ticks(1, 1.0 / hertz).stride()
                })
                .collect();
            println!("{clip} {hertz}: {} mm", 1e3 * walker.joint("LeftFoot").distance(ledge));
            near(walker.joint("LeftFoot"), ledge, 1e-3);
            // The same is added in every tick of the flight, and nothing outside it.
            let flight: Vec<_> = added.iter().filter(|added| added.length() > 0.0).collect();
            assert!((flight.len() as f32 - (lands - leaves) * hertz).abs() <= 1.0);
            flight.iter().for_each(|&&added| near(added, *flight[0], 2e-4));
            assert_eq!(walker.ticks(1, 1.0 / hertz).stride(), plain.ticks(1, 1.0 / hertz).stride());
        }
    }
}

#[test]
fn the_error_closes_in_equal_shares_from_the_tick_that_reaches_the_start() {
    let mut walker = glider("", 0.0, "");
    walker.aim(root_to([0.2, 0.0, 0.6], 0.2..0.6)).unwrap();
    for tick in 1..=20 {
        let share = if (6..=18).contains(&tick) { 0.015_384_6 } else { 0.0 };
        near(walker.ticks(1, DT).stride(), [share, 0.0, DT], 1e-6);
        assert_eq!(walker.animator.is_matching_target(), tick <= 18, "tick {tick}");
        assert_eq!(walker.step.gravity_weight(), if share > 0.0 { 0.0 } else { 1.0 });
    }
}

#[test]
fn weights_are_shares_of_the_whole_error_along_the_characters_axes() {
    for ticks in [3, 300] {
        let mut walker = glider("", 0.0, "");
        walker.place.rotation = yaw(90.0);
        walker
            .aim(root_to([3.0, 1.0, -1.0], 0.0..1.0).weighted(Vec3::new(0.5, 0.0, 1.0), 0.0))
            .unwrap();
        near(walker.ticks(ticks, 1.0 / ticks as f32).place.translation, [3.0, 0.0, -0.5], 1e-4);

        let mut walker = glider("", 0.0, "");
        walker
            .aim(root_to([0.0; 3], 0.0..1.0).rotated(yaw(80.0)).weighted(Vec3::ZERO, 0.5))
            .unwrap();
        assert!((walker.ticks(ticks, 1.0 / ticks as f32).heading() - 40.0).abs() < 0.01);
    }
}

#[test]
fn a_joint_of_a_scaled_turning_character_arrives_though_the_game_pushes_it_about() {
    let mut walker = glider("", 50.0, "");
    walker.place.scale = Vec3::splat(2.0);
    let hand = TargetMatch::new(MatchPart::Joint(2), Vec3::new(-1.0, 4.0, 3.0), 0.1..0.8);
    walker.aim(hand.rotated(yaw(-70.0))).unwrap();
    walker.ticks(10, DT).place.translation.x += 0.5;
    walker.animator.set_placement(walker.place).unwrap();
    near(walker.ticks(14, DT).joint("Hand"), hand.position, 1e-4);
    assert!((walker.heading() + 70.0).abs() < 0.01);
    assert_eq!(walker.animator.placement(), walker.place);
}

#[test]
fn a_tick_that_passes_the_end_goes_on_from_the_target() {
    let mut walker = glider("", 0.0, "");
    walker.aim(root_to([1.0, 0.0, 1.0], 0.1..0.5).rotated(yaw(90.0))).unwrap();
    near(walker.ticks(2, 0.4).place.translation, [1.3, 0.0, 1.0], 1e-5);
}

#[test]
fn an_upper_layer_matches_with_what_the_layers_below_will_do() {
    let arm = "[[layers]]\nname = 'Arm'\nmask = ['RightShoulder']\nstates.Wave.play = 'Wave'";
    let text = playing("root_motion = 'Root'", "from = '#Walk', loop = true") + arm;
    let (mut walker, bell) = (Walker::new(&MANNEQUIN, &text), Vec3::new(0.5, 1.9, 2.0));
    let (layer, part) = (walker.layer("Arm"), MatchPart::Limb(Limb::RightHand));
    let unmatched = walker.animator.predict(layer, part, 0.625, &mut walker.step).unwrap();
    near(
        Walker::of(walker.animator.controller()).ticks(40, DT).joint("RightHand"),
        unmatched.translation,
        1e-4,
    );
    walker
        .animator
        .match_target(layer, walker.place, TargetMatch::new(part, bell, 0.0..0.625))
        .unwrap();
    near(walker.ticks(40, DT).joint("RightHand"), bell, 1e-4);
}

#[test]
fn a_late_call_starts_now_or_waits_for_the_next_loop() {
    let mut walker = glider("loop = true", 0.0, "");
    walker.ticks(42, DT).aim(root_to([0.6, 0.0, 1.6], 0.2..0.6)).unwrap();
    near(walker.ticks(1, DT).stride(), [0.1, 0.0, DT], 1e-5);
    walker.ticks(8, DT).aim(root_to([0.0, 0.0, 2.6], 0.2..0.6)).unwrap();
    near(walker.ticks(14, DT).place.translation, [0.6, 0.0, 65.0 * DT], 1e-5);
    near(walker.ticks(13, DT).place.translation, [0.0, 0.0, 2.6], 1e-5);
}

#[test]
fn leaving_the_state_ends_the_match_unless_that_is_its_end_too() {
    let exit = "states.S.transitions = [{ to = 'T', exit_time = 0.5 }]\nstates.T = {}";
    let mut walker = glider("", 0.0, exit);
    walker.aim(root_to([1.0, 0.0, 0.5], 0.0..0.5)).unwrap();
    near(walker.ticks(3, 0.2).place.translation, [1.0, 0.0, 0.5], 1e-5);
    for state in ["S", "T"] {
        let mut walker = glider("", 0.0, exit);
        walker.aim(root_to([1.0, 0.0, 0.5], 0.0..0.5)).unwrap();
        walker.ticks(2, 0.1).switch(state, |switch| switch.at(0.0)).ticks(1, 0.1);
        assert!(!walker.animator.is_matching_target());
        assert!((walker.ticks(5, 0.1).place.translation.x - 0.4).abs() < 1e-5);
    }
}

#[test]
fn an_interruption_stays_put_or_goes_all_the_way() {
    for (complete, expected) in [(false, [0.4, 0.0, 0.3]), (true, [1.0, 0.0, 0.5])] {
        let mut walker = glider("", 0.0, "");
        walker.aim(root_to([1.0, 0.0, 0.5], 0.0..0.5)).unwrap();
        let animator = &mut walker.ticks(2, 0.1).animator;
        if complete {
            animator.complete_match()
        } else {
            animator.interrupt_match()
        }
        assert!(!walker.animator.is_matching_target());
        near(walker.ticks(1, 0.1).place.translation, expected, 1e-5);
        near(walker.ticks(1, 0.1).stride(), [0.0, 0.0, 0.1], 1e-5);
    }
}

#[test]
fn a_match_that_cannot_apply_is_an_error() {
    use MatchError::*;
    let (good, nan) = (root_to([0.0; 3], 0.2..0.6), f32::NAN);
    let mut walker = glider("", 0.0, "states.T = { play = 'c', time_by = 't' }");
    for (target, error) in [
        (root_to([nan, 0.0, 0.0], 0.2..0.6), BadTarget),
        (good.rotated([0.0; 4].into()), BadTarget),
        (good.weighted(Vec3::splat(2.0), 0.0), BadWeight),
        (root_to([0.0; 3], 0.6..0.2), BadWindow),
        (root_to([0.0; 3], 0.0..nan), BadWindow),
    ] {
        assert_eq!(walker.aim(target), Err(error.into()));
    }
    let part = |part| TargetMatch::new(part, Vec3::ZERO, 0.0..1.0);
    assert!(matches!(walker.aim(part(FOOT)), Err(Error::NotHumanoid(_))));
    assert!(matches!(walker.aim(part(MatchPart::Joint(3))), Err(Error::Pose(_))));
    walker.aim(good).unwrap();
    assert_eq!(walker.aim(good), Err(AlreadyMatching.into()));
    assert_eq!(walker.ticks(20, DT).aim(good), Err(TooLate.into()));
    assert_eq!(walker.switch("T", |switch| switch.fade(0.2)).aim(good), Err(InTransition.into()));
    assert_eq!(walker.ticks(2, DT).aim(good), Err(InTransition.into()));
    assert_eq!(walker.ticks(9, DT).aim(good), Err(NoClock.into()));
    let still: Model = post([travel("Go", [0.0; 3], 0.0)]);
    assert_eq!(
        Walker::new(&still, &playing("", "from = '#Go'")).aim(good),
        Err(NoRootMotion.into())
    );
}

#[test]
fn a_match_continues_bit_for_bit_from_a_saved_snapshot() {
    let mut walker = glider("loop = true", 20.0, "");
    let hand = TargetMatch::new(MatchPart::Joint(2), Vec3::new(1.0, 2.0, 3.0), 0.1..0.9);
    walker.ticks(35, DT).aim(hand.rotated(yaw(50.0)).weighted(Vec3::splat(0.7), 0.6)).unwrap();
    let saved = walker.ticks(8, DT).animator.snapshot().to_json();
    let mut twin = Walker::of(walker.animator.controller());
    twin.animator.restore(&Snapshot::from_json(&saved).unwrap()).unwrap();
    assert!(twin.animator.is_matching_target());
    for _ in 0..20 {
        assert_eq!(twin.ticks(1, DT).step.root_motion(), walker.ticks(1, DT).step.root_motion());
    }
    let damaged = Snapshot::from_json(&saved.replace("Root/Hips/Hand", "Foot")).unwrap();
    assert!(twin.animator.restore(&damaged).unwrap_err().to_string().contains("`Foot`"));
}
