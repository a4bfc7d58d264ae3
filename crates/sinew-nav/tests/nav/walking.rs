use std::f32::consts::FRAC_PI_2;

use sinew_animator::RootMotion;
use sinew_nav::{Agent, Drive, Error, Status};
use sinew_pose::{Quat, Transform, Vec3};

use crate::support::*;

#[test]
fn an_agent_rounds_a_wall_within_its_limits_and_stops_at_its_destination() {
    let (mut navigator, end) = (navigator(&[wall(8.0)]), at(3.0, 0.0));
    let (agents, mut before) = (&mut [bound(at(-3.0, 0.0), end)], Vec3::ZERO);
    assert_eq!(agents[0].status(), Status::Pending);
    let seconds = travel(&mut navigator, agents, |agents| {
        let agent = &agents[0];
        assert!(clearance(agent.position(), wall(8.0)) > 0.3, "{agent:?}");
        assert!(agent.velocity().length() < 3.501);
        assert!(agent.desired_velocity().distance(before) < 12.01 * DT);
        before = agent.desired_velocity();
    });
    assert!(seconds < 4.5, "{seconds}");
    navigator.update(1.0, &mut *agents).unwrap();
    assert!(agents[0].position().distance(end) < 0.1 && agents[0].velocity().length() < 1e-3);
}

#[test]
fn the_stopping_distance_is_measured_along_the_route() {
    let mut navigator = navigator(&[wall(8.0)]);
    let (agents, end) = (&mut [bound(at(-0.8, 0.0), at(0.8, 0.0))], at(0.8, 0.0));
    agents[0].settings.stopping_distance = 2.0;
    travel(&mut navigator, agents, |_| ());
    navigator.update(1.0, &mut *agents).unwrap();
    let left = navigator.path(agents[0].position(), end).unwrap().length();
    assert!((1.9..=2.0).contains(&left), "{left}");
}

#[test]
fn an_unreachable_destination_is_reported_and_a_new_one_is_taken() {
    let (mut navigator, start) = (navigator(&[wall(20.0)]), at(-3.0, 0.0));
    let mut agent = Agent::new(start, 0.0).unwrap();
    for end in [at(3.0, 0.0), at(-50.0, 0.0)] {
        agent.set_destination(end).unwrap();
        navigator.update(0.5, [&mut agent]).unwrap();
        assert_eq!(agent.status(), Status::Unreachable);
        assert!(agent.position().distance(start) < 1e-5);
    }
    assert!(matches!(navigator.path(start, at(3.0, 0.0)), Err(Error::NoRoute { .. })));
    agent.stop();
    navigator.update(DT, [&mut agent]).unwrap();
    assert_eq!(agent.status(), Status::Idle);
    agent.set_destination(at(-0.1, 5.0)).unwrap();
    travel(&mut navigator, &mut [agent], |_| ());
}

#[test]
fn an_agent_off_the_mesh_says_so_until_it_is_warped() {
    let (mut navigator, mut agent) = (navigator(&[]), bound(at(50.0, 0.0), Vec3::ZERO));
    navigator.update(DT, [&mut agent]).unwrap();
    assert_eq!(agent.status(), Status::OffMesh);
    agent.warp(Vec3::new(5.0, 1.0, 0.0), 0.0).unwrap();
    navigator.update(DT, [&mut agent]).unwrap();
    assert_eq!(agent.status(), Status::Moving);
    assert!(agent.position().y.abs() < 1e-5 && agent.velocity().y.abs() < 1e-3);
}

#[test]
fn an_agent_faces_where_it_goes_unless_told_otherwise() {
    let (mut navigator, mut agent) = (navigator(&[]), bound(at(-8.0, 0.0), at(8.0, 0.0)));
    navigator.update(1.0, [&mut agent]).unwrap();
    assert!(agent.to_local(agent.velocity()).distance(Vec3::Z * 3.5) < 0.05, "{agent:?}");
    agent.face(Some(at(0.0, 9000.0))).unwrap();
    navigator.update(1.0, [&mut agent]).unwrap();
    assert!(agent.to_local(agent.velocity()).distance(Vec3::X * 3.5) < 0.05, "{agent:?}");
}

#[test]
fn root_motion_alone_moves_an_agent_that_it_drives() {
    let (mut navigator, start) = (navigator(&[wall(8.0)]), at(-3.0, 0.0));
    let agents = &mut [bound(start, at(3.0, 0.0))];
    agents[0].settings.drive = Drive::RootMotion;
    navigator.update(1.0, &mut *agents).unwrap();
    assert!(agents[0].position().distance(start) < 1e-5);
    assert!(agents[0].desired_velocity().length() > 3.0);
    travel(&mut navigator, agents, |agents| {
        // Clips that only walk forwards, and slower than asked.
        let translation = Vec3::Z * agents[0].desired_velocity().length().min(1.4) * DT;
        agents[0].apply_root_motion(RootMotion { translation, yaw: 0.0 }).unwrap();
        assert!(agents[0].velocity().length() < 1.401);
    });
}

#[test]
fn root_motion_slides_along_a_wall_and_never_through_it() {
    let (mut navigator, mut agent) = (navigator(&[wall(20.0)]), bound(at(-3.0, 0.0), Vec3::ZERO));
    agent.stop();
    agent.apply_root_motion(RootMotion { translation: Vec3::ZERO, yaw: FRAC_PI_2 }).unwrap();
    agent.apply_root_motion(RootMotion { translation: at(2.0, 10.0), yaw: 0.0 }).unwrap();
    navigator.update(DT, [&mut agent]).unwrap();
    assert!(agent.position().distance(at(-0.5, -2.0)) < 0.15, "{agent:?}");
}

#[test]
fn long_and_empty_frames_are_safe() {
    let (mut navigator, end) = (navigator(&[wall(8.0)]), at(3.0, 0.0));
    let mut agent = bound(at(-3.0, 0.0), end);
    for dt in [0.0, 2.0, 0.0, 1e-30, 3600.0] {
        navigator.update(dt, [&mut agent]).unwrap();
    }
    assert!(agent.status() == Status::Arrived && agent.position().distance(end) < 0.1);
}

#[test]
fn clones_and_agents_from_another_navigator_find_their_own_way() {
    let mut first = bound(at(-3.0, 0.0), at(3.0, 0.0));
    navigator(&[]).update(0.1, [&mut first]).unwrap();
    let mut second = first.clone();
    second.set_destination(at(-8.0, 8.0)).unwrap();
    let agents = &mut [first, second];
    travel(&mut navigator(&[wall(8.0)]), agents, |_| ());
    assert!(
        agents.iter().all(|agent| agent.position().distance(agent.destination().unwrap()) < 0.2)
    );
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let (mut navigator, mut agent) = (navigator(&[]), bound(Vec3::ZERO, Vec3::X));
    let nan = Vec3::splat(f32::NAN);
    assert!(Agent::new(nan, 0.0).is_err() && agent.warp(Vec3::ZERO, f32::INFINITY).is_err());
    assert!(agent.set_destination(nan).is_err() && agent.face(Some(nan)).is_err());
    assert!(agent.apply_root_motion(RootMotion { translation: nan, yaw: 1.0 }).is_err());
    assert!(navigator.update(-DT, [&mut agent]).is_err() && navigator.path(nan, nan).is_err());
    agent.settings.speed = -1.0;
    let error = navigator.update(DT, [&mut agent]).unwrap_err().to_string();
    assert_eq!(error, "`speed` of agent 0 is -1; it must be from 0 to 1000");
    assert_eq!((agent.transform(), agent.destination()), (Transform::IDENTITY, Some(Vec3::X)));
}

#[test]
fn agents_cross_random_levels_without_touching_anything() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
    let mut crossed = 0;
    for _ in 0..8 {
        let blocks = [(); 12].map(|()| Transform {
            rotation: Quat::from_axis_angle(Vec3::Y, between(0.0, 3.0)),
            ..block(
                at(between(-7.0, 7.0), between(-9.0, 9.0)),
                [between(0.1, 1.0), 3.0, between(0.5, 4.0)],
            )
        });
        let (mut navigator, from, to) =
            (navigator(&blocks), at(-9.4, between(-9.0, 9.0)), at(9.4, between(-9.0, 9.0)));
        let Ok(path) = navigator.path(from, to) else { continue };
        let seconds = travel(&mut navigator, &mut [bound(from, to)], |agents| {
            let here = agents[0].position();
            assert!(blocks.iter().all(|&block| clearance(here, block) > 0.25), "{here:?}");
        });
        assert!(seconds < 1.0 + 1.3 * path.length() / 3.5, "{seconds} s for {path:?}");
        crossed += 1;
    }
    assert!(crossed >= 6, "{crossed}");
}

/// Up to 40 boxes, which on some levels tilt and on some float, and six trips among them.
fn rubble(seed: u64) -> (Vec<Transform>, [[Vec3; 2]; 6]) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
    let mut blocks = vec![Transform::IDENTITY; between(1.0, 40.0) as usize];
    blocks.fill_with(|| {
        let turn = Quat::from_axis_angle(Vec3::Y, between(0.0, 3.0));
        let tilt = if seed.is_multiple_of(2) { between(-0.7, 0.7) } else { 0.0 };
        let x = between(-9.0, 9.0);
        let y = if seed.is_multiple_of(4) { between(0.0, 2.5) } else { 0.0 };
        let base = Vec3::new(x, y, between(-9.0, 9.0));
        let size = [between(0.1, 4.0), between(0.05, 1.5), between(0.1, 7.0)];
        Transform { rotation: turn * Quat::from_axis_angle(Vec3::X, tilt), ..block(base, size) }
    });
    (blocks, [[(); 2]; 6].map(|ends| ends.map(|()| at(between(-9.0, 9.0), between(-9.0, 9.0)))))
}

#[test]
fn rubble_bakes_and_agents_climb_its_steps() {
    // The first outline of 185 folds over itself. The others have steps between two polygons.
    for seed in [70, 185, 246, 273, 298, 312, 330, 385] {
        let (blocks, trips) = rubble(seed);
        let mut navigator = navigator(&blocks);
        for [from, to] in trips {
            if navigator.path(from, to).is_ok() {
                travel(&mut navigator, &mut [bound(from, to)], |_| ());
            }
        }
    }
}
