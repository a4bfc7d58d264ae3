//! Blocks, ramps and stairs on an endless floor, which stand in for a game's level.

use serde::Deserialize;
use sinew_animator::ik::{Hit, Ray};
use sinew_animator::{Diagnostics, Location};
use sinew_pose::{Quat, Transform, Vec3};

/// The most blocks in a script, each stair counting as one.
const MAX_BLOCKS: usize = 1000;
/// Metres from the origin.
const EXTENT: f32 = 1e4;

/// A block that stands on the floor; with `rises`, a ramp or a flight of stairs.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GroundDesc {
    /// The lowest and highest X that it covers.
    x: [f32; 2],
    /// The lowest and highest Z that it covers.
    z: [f32; 2],
    /// Of its top, in metres.
    height: f32,
    /// The way along which it rises from the floor to its height.
    rises: Option<Uphill>,
    /// How many stairs it rises in. Left out, it is a ramp.
    stairs: Option<u16>,
}

/// A way along the floor.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
enum Uphill {
    #[serde(rename = "+x")]
    Left,
    #[serde(rename = "-x")]
    Right,
    #[serde(rename = "+z")]
    Forwards,
    #[serde(rename = "-z")]
    Backwards,
}

/// What a script's character walks on.
#[derive(Debug, Default)]
pub struct Ground {
    tops: Vec<Top>,
}

/// A rectangle, level or sloping.
#[derive(Clone, Copy, Debug)]
struct Top {
    center: Vec3,
    /// Along X and Z, with no height.
    size: Vec3,
    gradient: Vec3,
}

impl Ground {
    /// What is at fault is left out, and added to `found`.
    pub(super) fn bind(blocks: &[GroundDesc], found: &mut Diagnostics) -> Self {
        let mut tops = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            let at = Location::of("ground").at(index);
            let is_span =
                |[low, high]: [f32; 2]| -EXTENT <= low && low + 1e-3 <= high && high <= EXTENT;
            let (key, remedy) = if !(is_span(block.x) && is_span(block.z)) {
                (
                    if is_span(block.x) { "z" } else { "x" },
                    "give a lower and a higher number, within 10,000",
                )
            } else if !(1e-3..=EXTENT).contains(&block.height) {
                ("height", "give a number from 0.001 to 10,000")
            } else if block.stairs.is_some_and(|stairs| stairs == 0 || block.rises.is_none()) {
                ("stairs", "give 1 or more, and say which way it `rises`")
            } else if tops.len() + usize::from(block.stairs.unwrap_or(1)) > MAX_BLOCKS {
                found.error(
                    "limit",
                    &at,
                    format!("the ground has over {MAX_BLOCKS} blocks and stairs"),
                    "remove some",
                );
                break;
            } else {
                tops.extend(block.tops());
                continue;
            };
            found.error("invalid-value", &at.at(key), "this makes no block", remedy);
        }
        Self { tops }
    }

    /// Where a ray that points straight down first meets it.
    pub(super) fn cast(&self, Ray { origin, length, .. }: Ray) -> Option<Hit> {
        let in_range = |hit: &Hit| (0.0..=length).contains(&(origin.y - hit.point.y));
        self.surfaces(origin).filter(in_range).max_by(|a, b| a.point.y.total_cmp(&b.point.y))
    }

    /// The highest ground beneath or above `point`.
    pub(super) fn height_at(&self, point: Vec3) -> f32 {
        self.surfaces(point).map(|hit| hit.point.y).fold(0.0, f32::max)
    }

    fn surfaces(&self, point: Vec3) -> impl Iterator<Item = Hit> {
        let hit = move |y, normal| Hit::new(Vec3 { y, ..point }, normal);
        let tops = self.tops.iter().filter_map(move |top| {
            let offset = point - top.center;
            let covers = 2.0 * offset.x.abs() <= top.size.x + 1e-5
                && 2.0 * offset.z.abs() <= top.size.z + 1e-5;
            covers.then(|| hit(top.center.y + top.gradient.dot(offset), top.normal()))
        });
        tops.chain([hit(0.0, Vec3::Y)])
    }

    /// Boxes to draw it with: each one's centre and rotation, and as the scale its size.
    pub fn boxes(&self) -> impl Iterator<Item = Transform> {
        /// Of the board that a ramp is drawn as.
        const THICKNESS: f32 = 0.04;
        self.tops.iter().map(|top| {
            let depth = if top.gradient == Vec3::ZERO { top.center.y } else { THICKNESS };
            let along = |size: f32, gradient: f32| size * (1.0 + gradient * gradient).sqrt();
            Transform {
                translation: top.center - top.normal() * (depth / 2.0),
                rotation: Quat::from_arc(Vec3::Y, top.normal()),
                scale: Vec3::new(
                    along(top.size.x, top.gradient.x),
                    depth,
                    along(top.size.z, top.gradient.z),
                ),
            }
        })
    }
}

impl Top {
    fn normal(&self) -> Vec3 {
        (Vec3::Y - self.gradient).normalize_or_zero()
    }
}

impl GroundDesc {
    fn tops(&self) -> Vec<Top> {
        let [low, high] = [0, 1].map(|end| Vec3::new(self.x[end], 0.0, self.z[end]));
        let (middle, size, up) = (low.lerp(high, 0.5), high - low, Vec3::Y * self.height);
        let uphill = match self.rises {
            None => return vec![Top { center: middle + up, size, gradient: Vec3::ZERO }],
            Some(Uphill::Left) => Vec3::X,
            Some(Uphill::Right) => -Vec3::X,
            Some(Uphill::Forwards) => Vec3::Z,
            Some(Uphill::Backwards) => -Vec3::Z,
        };
        let run = uphill * size;
        let Some(stairs) = self.stairs else {
            return vec![Top {
                center: middle + up * 0.5,
                size,
                gradient: uphill * (self.height / run.length()),
            }];
        };
        let share = 1.0 / f32::from(stairs);
        let stair = |number: f32| Top {
            center: middle + run * ((number - 0.5) * share - 0.5) + up * (number * share),
            size: size - run * uphill * (1.0 - share),
            gradient: Vec3::ZERO,
        };
        (1..=stairs).map(f32::from).map(stair).collect()
    }
}
