//! The enemies' scene, played through.

use sinew::Vec3;
use sinew::builtin::enemies::Mood::{Attack, Chase, Idle, Strafe};
use sinew::builtin::enemies::{Enemy, Mood, Scene, WALLS};

/// One enemy in one frame.
#[derive(Debug)]
struct Seen {
    mood: Mood,
    position: Vec3,
    /// From the player, as its states saw it at the start of the frame.
    distance: f32,
    /// The cosine of the angle between its heading and the player.
    facing: f32,
    clip: String,
    hits: u32,
}

fn see(enemy: &Enemy, player: Vec3, distance: f32) -> Seen {
    let (agent, layer) = (enemy.agent(), enemy.animator().layers().next().unwrap());
    let heaviest = layer.clips().max_by(|a, b| a.weight.total_cmp(&b.weight)).unwrap();
    Seen {
        mood: enemy.mood(),
        position: agent.position(),
        distance,
        facing: agent.to_local(player - agent.position()).normalize_or_zero().z,
        clip: heaviest.name.into(),
        hits: enemy.hits(),
    }
}

/// Every frame of each enemy.
fn play(fps: usize) -> Vec<Vec<Seen>> {
    let mut scene = Scene::new().unwrap();
    assert!(scene.character().warnings().to_string().is_empty());
    let mut lives: Vec<Vec<Seen>> = scene.enemies().iter().map(|_| Vec::new()).collect();
    while scene.seconds() < Scene::SECONDS {
        let player = scene.player().position();
        let distance = |enemy: &Enemy| enemy.agent().position().distance(player);
        let distances: Vec<f32> = scene.enemies().iter().map(distance).collect();
        scene.update(1.0 / fps as f32).unwrap();
        for ((life, enemy), distance) in lives.iter_mut().zip(scene.enemies()).zip(distances) {
            life.push(see(enemy, player, distance));
        }
    }
    lives
}

fn check_story(life: &[Seen], fps: usize) {
    let spells: Vec<&[Seen]> = life.chunk_by(|a, b| a.mood == b.mood).collect();
    let moods: Vec<Mood> = spells.iter().map(|spell| spell[0].mood).collect();
    assert_eq!(moods, [Idle, Strafe, Chase, Attack, Chase, Attack, Chase, Idle], "at {fps} fps");
    for pair in spells.windows(2) {
        let (before, after) = (pair[0].last().unwrap(), &pair[1][0]);
        let crosses = |limit| (before.distance <= limit) != (after.distance <= limit);
        let is_due = match (before.mood, after.mood) {
            (Idle, _) | (_, Idle) => crosses(20.0),
            (Strafe, _) => pair[0].len().abs_diff(5 * fps) <= 1,
            (Chase, _) => crosses(3.0),
            _ => after.distance > 3.0,
        };
        assert!(is_due, "{before:?} to {after:?}");
    }
    let shows = |spell: &[Seen], clip| spell.iter().any(|seen| seen.clip == clip);
    let (waiting, strafing) = (spells[0], &spells[1][fps..]);
    assert!(waiting.iter().all(|seen| seen.position.distance(life[0].position) < 0.01));
    assert!(strafing.iter().all(|seen| seen.facing > 0.99));
    let sideways = strafing.iter().filter(|seen| seen.clip.starts_with("strafe")).count();
    assert!(sideways > 3 * fps, "{sideways} frames at {fps} fps");
    assert!(shows(spells[2], "run") && shows(spells[3], "punch") && shows(spells[5], "punch"));
    assert!(0 < spells[4][0].hits && spells[4][0].hits < spells[6][0].hits);
    assert_eq!(life.last().unwrap().clip, "idle");
}

/// How far a point is from the nearest wall, as seen from above.
fn clearance(point: Vec3) -> f32 {
    let gaps = WALLS.iter().map(|wall| {
        let offset = Vec3 { y: 0.0, ..point - wall.translation };
        (offset.max(-offset) - wall.scale / 2.0).max(Vec3::ZERO).length()
    });
    gaps.fold(f32::MAX, f32::min)
}

#[test]
fn enemies_strafe_chase_attack_and_give_up_without_touching_walls_or_each_other() {
    for fps in [30, 50] {
        let lives = play(fps);
        assert_eq!(lives.len(), 3);
        for (index, life) in lives.iter().enumerate() {
            check_story(life, fps);
            for (frame, seen) in life.iter().enumerate() {
                assert!(clearance(seen.position) > 0.25 && seen.distance > 0.5, "{seen:?}");
                let apart = |other: &Vec<Seen>| other[frame].position.distance(seen.position) > 0.5;
                assert!(lives[..index].iter().all(apart), "{seen:?}");
            }
        }
        let has_rounded_a_wall = |seen: &Seen| seen.mood == Chase && clearance(seen.position) < 0.7;
        assert!(lives.iter().flatten().any(has_rounded_a_wall));
    }
}
