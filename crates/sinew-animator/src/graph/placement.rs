//! Where a tree's children lie, and how fast they play.

use sinew_pose::Vec3;

use crate::animation::AnimationData;
use crate::desc::{OneOrTwo, Positions, TreeDesc, TreeKind};
use crate::time::{Cycles, Span};
use crate::{Diagnostics, Location};

/// The largest coordinate of a child.
const FAR: f32 = 1e6;

pub(super) struct Placement {
    /// A 1D tree uses only the first coordinate.
    pub at: [f32; 2],
    /// Never 0.
    pub speed: f32,
}

/// Places each child of `tree`. `clips` has the clip of each child that plays one directly.
pub(super) fn place(
    tree: &TreeDesc,
    clips: &[Option<&AnimationData>],
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> Vec<Placement> {
    let paces: Vec<f32> =
        clips.iter().map(|clip| clip.map_or(0.0, |clip| velocity(clip).0.length())).collect();
    let moving = || paces.iter().filter(|&&pace| pace > 1e-4);
    let mean_pace = moving().sum::<f32>() / moving().count().max(1) as f32;
    let is_line = tree.blend == TreeKind::Line;

    let place = |(index, (&clip, &pace)): (usize, (&Option<&AnimationData>, &f32))| {
        let (child, at) = (&tree.children[index], at.at("children").at(index));
        let mut speed = diagnostics.number(&at.at("speed"), child.speed.unwrap_or(1.0), -1e3..=1e3);
        if speed.abs() < 1e-3 {
            diagnostics.error(
                "invalid-value",
                &at.at("speed"),
                "a child cannot stand still while its tree plays",
                "cut its clip to one frame instead",
            );
            speed = 1.0;
        }
        if tree.homogeneous_speed && pace > 1e-4 {
            speed *= mean_pace / pace;
        }
        let position = match child.at.clone().or_else(|| computed(tree, index, clip, speed)) {
            _ if tree.blend == TreeKind::Direct => [0.0; 2],
            Some(OneOrTwo::One(x)) if is_line => [x, 0.0],
            Some(OneOrTwo::Two(point)) if !is_line => point,
            _ => {
                let example = if is_line { "`at = 1.5`" } else { "`at = [0, 1]`" };
                let remedy = format!(
                    "give it one, as in {example}, or let `positions` compute one that suits this tree from its clip"
                );
                diagnostics.error(
                    "missing-key",
                    &at.at("at"),
                    "this child has no position in its tree",
                    remedy,
                );
                [index as f32, 0.0]
            }
        };
        // Smaller coordinates are noise, and their squares would vanish.
        let position = position
            .map(|x| diagnostics.number(&at.at("at"), x, -FAR..=FAR))
            .map(|x| if x.abs() < 1e-6 { 0.0 } else { x });
        Placement { at: position, speed }
    };
    clips.iter().zip(&paces).enumerate().map(place).collect()
}

fn computed(
    tree: &TreeDesc,
    index: usize,
    clip: Option<&AnimationData>,
    speed: f32,
) -> Option<OneOrTwo<f32>> {
    use OneOrTwo::{One, Two};
    let measured = clip.map(velocity).map(|(linear, turn)| (linear * speed, turn * speed));
    Some(match (tree.positions, measured) {
        (Positions::Even, _) => {
            let [low, high] = tree.range.unwrap_or([0.0, 1.0]);
            One(low + (high - low) * index as f32 / (tree.children.len() - 1).max(1) as f32)
        }
        (Positions::Given, _) | (_, None) => return None,
        (Positions::Speed, Some((linear, _))) => One(linear.length()),
        (Positions::VelocityX, Some((linear, _))) => One(linear.x),
        (Positions::VelocityY, Some((linear, _))) => One(linear.y),
        (Positions::VelocityZ, Some((linear, _))) => One(linear.z),
        (Positions::TurnDegrees, Some((_, turn))) => One(turn.to_degrees()),
        (Positions::TurnRadians, Some((_, turn))) => One(turn),
        (Positions::VelocityXz, Some((linear, _))) => Two([linear.x, linear.z]),
        (Positions::TurnAndSpeed, Some((linear, turn))) => Two([turn, linear.length()]),
    })
}

/// A clip's mean velocity as the character feels it, and its mean turn, per second.
fn velocity(clip: &AnimationData) -> (Vec3, f32) {
    // Pieces, each in the frame that the character then has, keep a curved path its full length.
    const PIECES: u32 = 32;
    let Some(root) = &clip.root else { return (Vec3::ZERO, 0.0) };
    let edge = |piece: u32| Cycles::new(f64::from(piece) / f64::from(PIECES));
    let pieces =
        (0..PIECES).map(|piece| root.over(Span { from: edge(piece), to: edge(piece + 1) }, false));
    let travel = pieces.fold(Vec3::ZERO, |sum, piece| sum + piece.translation);
    (travel / clip.length(), root.whole().yaw / clip.length())
}
