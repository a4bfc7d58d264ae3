use sinew_pose::{Affine, RawClip, Vec3};

use crate::{MANNEQUIN, clip, joint, matrices, times};

/// The frames between which the left and the right foot are down, as the manual lists them.
type Contacts = [&'static [[u8; 2]]; 2];

const WALKING: Contacts = [&[[0, 18]], &[[0, 3], [15, 30]]];
const RUNNING: Contacts = [&[[0, 6]], &[[11, 17]]];

const CONTACTS: &[(&str, Contacts)] = &[
    ("Idle", [&[[0, 90]]; 2]),
    ("Walk", WALKING),
    ("StrafeLeft", WALKING),
    ("StrafeRight", WALKING),
    ("Run", RUNNING),
    ("RunLeft", RUNNING),
    ("RunRight", RUNNING),
    ("RunBack", [&[[0, 6]], &[[10, 16]]]),
    ("Jump", [&[[0, 14], [30, 48]]; 2]),
    ("RunJump", [&[[0, 6]], &[[24, 30]]]),
    ("Attack", [&[[0, 4], [11, 23], [31, 38]], &[[0, 38]]]),
];

/// The points of the sole under the heel, the ball and the toes.
fn sole(clip: &RawClip, side: &str, time: f32) -> [Vec3; 3] {
    let (rest, posed) = (MANNEQUIN.rig.rest_matrices(), matrices(clip, time));
    ["Heel", "Toes", "ToesTip"].map(|name| {
        let joint = joint(&format!("{side}{name}"));
        posed[joint].translation() - Vec3::Y * rest[joint].translation().y
    })
}

fn lowest(sole: [Vec3; 3]) -> usize {
    (0..3).min_by(|&a, &b| sole[a].y.total_cmp(&sole[b].y)).unwrap()
}

#[test]
fn a_planted_foot_stays_down_and_slides_under_a_centimetre() {
    for &(name, contacts) in CONTACTS {
        for (side, stays) in ["Left", "Right"].into_iter().zip(contacts) {
            for stay in stays {
                let [from, to] = stay.map(|frame| f32::from(frame) / 30.0);
                let soles: Vec<_> = times(from, to).map(|t| sole(clip(name), side, t)).collect();
                let (mut drift, mut slide, mut hover) = (Vec3::ZERO, 0.0_f32, 0.0_f32);
                for pair in soles.windows(2) {
                    let contact = lowest(pair[0]);
                    drift += (pair[1][contact] - pair[0][contact]) * Vec3::new(1.0, 0.0, 1.0);
                    slide = slide.max(drift.length());
                    hover = hover.max(pair[0][contact].y);
                }
                println!("{name} {side} {stay:?}: slides {slide:.4} m, hovers {hover:.4} m");
                assert!(slide < 0.01, "{name} {side} {stay:?} slides {slide} m");
                assert!(hover < 0.01, "{name} {side} {stay:?} hovers {hover} m");
            }
        }
    }
}

#[test]
fn the_shoes_stay_out_of_the_ground() {
    let mut soles = Vec::new();
    for mesh in MANNEQUIN.parts.iter().map(|part| &part.mesh) {
        let vertices = mesh.positions.iter().zip(mesh.influences.chunks(4));
        soles.extend(vertices.filter(|(position, _)| position.y < 0.03));
    }
    assert!(soles.len() > 100);
    for clip in &MANNEQUIN.clips {
        let mut floor = f32::INFINITY;
        for time in times(0.0, clip.duration) {
            let binds = &MANNEQUIN.skins[0].inverse_binds;
            let palette: Vec<Affine> =
                matrices(clip, time).iter().zip(binds).map(|(&m, &bind)| m * bind).collect();
            for &(&position, influences) in &soles {
                let height = |joint: u16| palette[usize::from(joint)].transform_point(position).y;
                floor = floor.min(influences.iter().map(|i| height(i.joint) * i.weight).sum());
            }
        }
        println!("{}: lowest point {floor:.4} m", clip.name);
        assert!(floor > -0.001, "{} sinks to {floor} m", clip.name);
    }
}

#[test]
fn both_feet_leave_the_ground_in_a_run() {
    for name in ["Run", "RunBack", "RunLeft", "RunRight"] {
        let clearance = |time| {
            let soles = ["Left", "Right"].map(|side| sole(clip(name), side, time));
            soles.as_flattened().iter().map(|point| point.y).fold(f32::INFINITY, f32::min)
        };
        let highest = times(0.0, clip(name).duration).map(clearance).fold(0.0, f32::max);
        assert!(highest > 0.02, "{name} clears the ground by only {highest} m");
    }
}

#[test]
fn the_feet_pass_each_other_without_touching() {
    const SHOE_WIDTH: f32 = 0.09;
    for &(name, _) in CONTACTS {
        for time in times(0.0, clip(name).duration) {
            let [left, right] = ["Left", "Right"].map(|side| sole(clip(name), side, time));
            let gaps = left.iter().flat_map(|a| right.map(|b| a.distance(b)));
            let gap = gaps.fold(f32::INFINITY, f32::min);
            assert!(gap > SHOE_WIDTH, "{name}'s feet are {gap} m apart at {time} s");
        }
    }
}

#[test]
fn knees_never_lock() {
    for &(name, _) in CONTACTS {
        for knee in ["LeftLowerLeg", "RightLowerLeg"] {
            for key in &clip(name).joints[&joint(knee)].rotation.as_ref().unwrap().values {
                let bend = key.twist_about(Vec3::X).to_degrees();
                assert!(bend > 3.0, "{name} straightens {knee} to {bend} degrees");
            }
        }
    }
}
