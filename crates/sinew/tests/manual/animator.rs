//! README.md, animator.md and player.md.

use sinew::animator::{Binder, Call, Hook, Recorder};
use sinew::desc::{ClipDesc, ControllerDesc, LayerDesc, ParameterKind, StateDesc, TransitionDesc};
use sinew::{EventKind, Pose, Snapshot, Step, Switch, Transform, Wrap};

use crate::project::{DT, Outcome, enter, hero, states, walking};

#[test]
fn the_readmes_character_sets_off() -> Outcome {
    use sinew::{Pose, Step, Transform};

    let hero = sinew::builtin::character();
    let speed = hero.float("speed")?;
    let mut animator = hero.spawn();
    let (mut step, mut pose, mut body) = (Step::new(), Pose::new(hero.rig()), Transform::IDENTITY);

    animator.set(speed, 3.0)?;
    animator.advance(1.0 / 60.0, &mut step)?;
    step.root_motion().apply_to(&mut body);
    animator.evaluate(&mut pose);
    assert!(body.translation.z > 0.0);
    Ok(())
}

#[test]
fn a_frame_moves_and_poses_a_character() -> Outcome {
    let (dt, mut body, mut matrices) = (0.5, Transform::IDENTITY, hero().rig().rest_matrices());
    let hero = sinew::load("hero.toml")?;
    let speed = hero.float("speed")?;
    let mut animator = hero.spawn();
    let (mut step, mut pose) = (Step::new(), Pose::new(hero.rig()));

    animator.set(speed, 3.0)?;
    animator.advance(dt, &mut step)?;
    step.root_motion().apply_to(&mut body);
    animator.evaluate(&mut pose);
    pose.write_model_matrices(&mut matrices);
    assert!((body.translation.z - 0.7).abs() < 0.01);
    assert_ne!(matrices, hero.rig().rest_matrices());
    Ok(())
}

#[test]
fn code_changes_the_state() -> Outcome {
    let (hero, mut animator, mut step) = walking();
    let jump = hero.state("Jump")?;
    animator.play(jump)?;
    animator.cross_fade(jump, 0.2)?;
    animator.switch(Switch::to(jump).fade_normalized(0.25).at(0.1))?;
    (0..60).try_for_each(|_| animator.advance(DT, &mut step))?;
    assert_eq!(states(&animator)[0], "Jump");
    Ok(())
}

#[derive(Default)]
struct Hitbox(Vec<bool>);

impl Hitbox {
    fn enable(&mut self) {
        self.0.push(true);
    }

    fn disable(&mut self) {
        self.0.push(false);
    }
}

#[test]
fn events_make_sounds_and_windows_open_a_hit_box() -> Outcome {
    let (hero, mut animator, mut step) = walking();
    let (mut sounds, mut hitbox) = (Vec::new(), Hitbox::default());
    let mut play_sound = |name: Option<&str>| sounds.extend(name.map(String::from));
    for frame in 0..100 {
        if frame == 50 {
            animator.trigger(hero.trigger("attack")?)?;
        }
        animator.advance(DT, &mut step)?;
        for event in step.events() {
            match (event.name(), event.kind()) {
                ("step", _) => play_sound(event.value()),
                ("hit", EventKind::Begin) => hitbox.enable(),
                ("hit", _) => hitbox.disable(),
                _ => {}
            }
        }
    }
    assert_eq!(sounds, ["right"]);
    assert_eq!(hitbox.0, [true, false]);
    Ok(())
}

#[test]
fn a_behaviour_steers_an_entry() -> Outcome {
    let (hero, mut animator, mut step) = walking();
    let (dt, variant, mut rng) = (DT, hero.int("variant")?, fastrand::Rng::with_seed(1));
    animator.set(variant, -1)?;
    animator.play(hero.state("Fall")?)?;
    animator.advance(dt, &mut step)?;
    animator.trigger(hero.trigger("attack")?)?;
    for _ in 0..2 {
        animator.advance_with(dt, &mut step, &mut |mut call: Call<'_>| {
            if (call.behaviour.name.as_str(), call.hook) == ("PickIdle", Hook::MachineEnter) {
                _ = call.parameters.set(variant, rng.i32(0..3));
            }
        })?;
    }
    let picked = fastrand::Rng::with_seed(1).i32(0..3);
    assert_eq!(animator.get(variant)?, picked);
    assert_eq!(states(&animator)[0], if picked > 0 { "Idles/Eat" } else { "Idles/Stand" });
    Ok(())
}

#[test]
fn a_clip_is_replaced_while_it_plays() -> Outcome {
    let (hero, mut animator, mut step) = walking();
    let hurt = hero.with_clips([("walk", hero.clip("limp")?)])?;
    animator.set_controller(&hurt);
    animator.advance(0.5, &mut step)?;
    assert!(step.root_motion().translation.x > 0.6, "the limp goes to the left");
    Ok(())
}

#[test]
fn a_controller_is_made_in_code() -> Outcome {
    let hero = hero();
    let up = TransitionDesc::new("Jump").when("jump").fade(0.1);
    let down = TransitionDesc::new("Idle").exit_time(0.9).fade(0.2);
    let base = LayerDesc::new("Base")
        .state("Idle", StateDesc::new("idle").transition(up))
        .state("Jump", StateDesc::new("Jump").transition(down));
    let desc = ControllerDesc::default()
        .parameter("jump", ParameterKind::Trigger)
        .clip("idle", ClipDesc::new("#Idle").looping(true))
        .layer(base);
    let controller = Binder::new(hero.model()).bind(&desc)?;
    let mut animator = controller.spawn();
    animator.trigger(controller.trigger("jump")?)?;
    (0..30).try_for_each(|_| animator.advance(DT, &mut Step::new()))?;
    assert_eq!(states(&animator), ["Jump"]);
    Ok(())
}

#[test]
fn a_snapshot_is_restored() -> Outcome {
    let (_, mut animator, _) = walking();
    let text = animator.snapshot().to_json();
    animator.restore(&Snapshot::from_json(&text)?)?;
    assert_eq!(animator.snapshot().to_json(), text);
    Ok(())
}

#[test]
fn a_recorder_goes_back_two_seconds() -> Outcome {
    let (hero, mut animator, mut step) = walking();
    let mut pose = Pose::new(hero.rig());
    let mut recorder = Recorder::new(600);
    for _ in 0..12 {
        animator.advance(0.25, &mut step)?;
        recorder.record(&animator);
    }
    let mut replay = recorder.at(animator.clock() - 2.0).unwrap().clone();
    replay.evaluate(&mut pose);
    assert!((animator.clock() - replay.clock() - 2.0).abs() < 0.26);
    Ok(())
}

#[test]
fn a_player_fades_a_clip_in_and_adds_another() -> Outcome {
    enter();
    let dt = 0.1;
    let fox = sinew::load_model("fox.glb")?;
    let mut player = fox.player();
    player.set_wrap(Wrap::Loop);
    let (mut step, mut pose) = (Step::new(), Pose::new(player.rig()));

    player.cross_fade("Run", 0.2)?;
    player.advance(dt, &mut step)?;
    player.evaluate(&mut pose);
    assert_eq!(player.clip("Run")?.weight(), 0.5);

    player.clip_mut("Shoot")?.set_layer(3).set_additive(true)?.set_mask(&["Spine"])?;
    assert_eq!(player.clip("Shoot")?.layer(), 3);
    Ok(())
}

#[test]
fn clips_play_once_with_no_state() -> Outcome {
    let (hero, mut animator, mut step) = walking();
    animator.play_once(hero.layer("Arms")?, "flinch", 0.1)?;
    animator.play_once_then("stumble", 0.1, hero.state("Fall")?)?;
    (0..12).try_for_each(|_| animator.advance(DT, &mut step))?;
    assert_eq!(states(&animator), ["stumble (once)", "flinch (once)"]);
    (0..120).try_for_each(|_| animator.advance(DT, &mut step))?;
    assert_eq!(states(&animator), ["Fall", "Rest"]);
    Ok(())
}
