use sinew_pose::{Transform, Vec3};

use crate::{MANNEQUIN, clip, joint, position, times};

const GAITS: [(&str, [f32; 3]); 7] = [
    ("Walk", [0.0, 0.0, 1.4]),
    ("StrafeLeft", [1.4, 0.0, 0.0]),
    ("StrafeRight", [-1.4, 0.0, 0.0]),
    ("Run", [0.0, 0.0, 4.0]),
    ("RunBack", [0.0, 0.0, -3.0]),
    ("RunLeft", [4.0, 0.0, 0.0]),
    ("RunRight", [-4.0, 0.0, 0.0]),
];

/// The local transforms of all but the root.
fn pose(name: &str, fraction: f32) -> Vec<Transform> {
    let mut pose = clip(name).sample(&MANNEQUIN.rig, fraction * clip(name).duration);
    pose.remove(joint("Root"));
    pose
}

/// In degrees.
fn largest_turn(from: &[Transform], to: &[Transform]) -> f32 {
    let turns = from.iter().zip(to).map(|(a, b)| a.rotation.angle_to(b.rotation));
    turns.fold(0.0, f32::max).to_degrees()
}

#[test]
fn loops_close_exactly() {
    for name in GAITS.map(|gait| gait.0).into_iter().chain(["Idle", "Eat", "Aim"]) {
        assert_eq!(pose(name, 0.0), pose(name, 1.0), "{name}");
        assert!(largest_turn(&pose(name, 0.0), &pose(name, 0.4)) > 1.0, "{name} is frozen");
        for track in clip(name).morphs.values() {
            assert_eq!(track.values.first(), track.values.last(), "{name}");
        }
    }
}

#[test]
fn the_root_travels_along_the_ground_at_the_stated_speed() {
    let others = [("RunJump", [0.0, 0.0, 4.0]), ("Idle", [0.0; 3]), ("Jump", [0.0; 3])];
    for (name, velocity) in GAITS.into_iter().chain(others) {
        for time in times(0.0, clip(name).duration) {
            let error = position(clip(name), "Root", time).distance(Vec3::from(velocity) * time);
            assert!(error < 1e-4, "{name} is {error} m out at {time} s");
        }
    }
}

#[test]
fn jumps_fall_under_earths_gravity() {
    for (name, flight) in [("Jump", 15..30_u8), ("RunJump", 7..24)] {
        let height = |frame: u8| position(clip(name), "Hips", f32::from(frame) / 30.0).y;
        for frame in flight {
            let fall = (height(frame - 1) - 2.0 * height(frame) + height(frame + 1)) * 900.0;
            assert!((fall + 9.81).abs() < 0.01, "{name} accelerates by {fall} at frame {frame}");
        }
    }
}

#[test]
fn gestures_leave_the_hips_and_legs_alone() {
    for name in ["Wave", "Eat", "Aim", "Shoot"] {
        let faces = clip(name).morphs.keys().map(|&morph| MANNEQUIN.rig.morphs()[morph].joint);
        for moved in clip(name).joints.keys().copied().chain(faces) {
            let path = MANNEQUIN.rig.path(moved);
            assert!(path.starts_with("Root/Hips/Spine"), "{name} moves {path}");
        }
    }
}

#[test]
fn one_shots_start_and_end_near_the_loop_they_interrupt() {
    let pairs = [
        ("Shoot", "Aim", 0.01),
        ("Jump", "Idle", 5.0),
        ("Attack", "Idle", 5.0),
        ("RunJump", "Run", 10.0),
    ];
    for (name, base, degrees) in pairs {
        for end in [0.0, 1.0] {
            let turn = largest_turn(&pose(name, end), &pose(base, 0.0));
            assert!(turn < degrees, "{name} is {turn} degrees from {base} at {end}");
        }
    }
}
