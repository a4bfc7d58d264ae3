//! A place for a foot to stand: wholly on one stair, and clear of the face of the next.

use serde::{Deserialize, Serialize};
use sinew_pose::{Affine, Error, Vec3};

use super::ground::{Ground, Plane};
use super::sole::Sole;
use super::{DRIFT, LEVEL, limited};

/// The room left between a foot and the face of a step: at least, and where the tread allows.
const CLEARANCE: [f32; 2] = [0.025, 0.09];

/// How far a foot is moved in order to keep the tread that it has chosen.
fn bond(is_standing: bool) -> f32 {
    if is_standing { 0.4 } else { 0.3 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tread {
    /// What the sole lies on. Its point is beneath the middle of the placed foot.
    pub plane: Plane,
    /// From the animated foot's print to that point, on the level.
    pub slide: Vec3,
    /// How much of the heel and of the toes is out over an edge.
    pub overhangs: [f32; 2],
    /// Whether there is an edge close by.
    pub is_stair: bool,
    /// The way that the foot points, and how far it can slip back and forward along that.
    ahead: Vec3,
    play: [f32; 2],
    /// A hit on it, by which to tell that it has moved.
    witness: Plane,
}

/// What lies behind a foot, or in front.
struct End {
    /// From the middle of the foot to the nearest edge, which may be infinitely far.
    room: f32,
    is_wall: bool,
    /// The ground under that end of the foot, or as far out as the tread goes.
    ground: Plane,
}

impl End {
    fn find(ground: &mut Ground, middle: Plane, to_end: Vec3) -> Result<Self, Error> {
        let mut end = Self { room: f32::INFINITY, is_wall: false, ground: middle };
        // The second ray covers what the foot may be moved onto.
        for lengths in [1.0, 2.3] {
            let hit = ground.at(middle.under(middle.point + to_end * lengths))?;
            let brink = match ground.edge(end.ground, hit)? {
                Some([near, far]) => Some((near, far.point.y > near.point.y)),
                None => ground.crest(&middle, &hit).map(|crest| (crest, false)),
            };
            if let Some((near, is_wall)) = brink {
                let room = ((near.point - middle.point) * LEVEL).length();
                let ground = if lengths == 1.0 { near } else { end.ground };
                return Ok(Self { room, is_wall, ground });
            } else if lengths == 1.0 {
                end.ground = hit;
            }
        }
        Ok(end)
    }
}

impl Tread {
    /// For a `sole` that stands on ground at about `height`. If it has `chosen` a tread before,
    /// the search starts abreast of that.
    pub(super) fn find(
        ground: &mut Ground,
        sole: &Sole,
        height: f32,
        chosen: Option<&Self>,
    ) -> Result<Self, Error> {
        let (leg, half, ahead) = (ground.leg, sole.half_length, sole.ahead);
        let start = chosen.map_or(0.0, |old| (old.plane.point - sole.print).dot(ahead));
        let middle = ground.at(Vec3 { y: height, ..sole.print + ahead * start })?;
        let back = End::find(ground, middle, ahead * -half)?;
        let front = End::find(ground, middle, ahead * half)?;

        // How far each way it can go and still be on the tread, and off the wall.
        let spare = back.room + front.room - 2.0 * half;
        let clearance = spare.min(CLEARANCE[1] * leg).max(CLEARANCE[0] * leg);
        let play = |end: &End| end.room - half - if end.is_wall { clearance } else { 0.0 };
        let (least, most) = (-play(&back), play(&front));
        let shift = match (back.is_wall, front.is_wall) {
            _ if least <= most => (-start).max(least).min(most),
            (true, false) => least,
            (false, true) => most,
            _ => 0.5 * (least + most),
        };

        let overhangs = [half - shift - back.room, half + shift - front.room];
        let mut plane = bridge([back.ground, middle, front.ground], sole, ground.steepest);
        if back.is_wall && front.is_wall && spare < 0.0 {
            // It does not fit into the gap, so it lies across.
            let rim = ground.at(middle.point + ahead * (front.room + CLEARANCE[0] * leg))?;
            plane.point.y = plane.point.y.max(rim.point.y);
        }
        let point = plane.under(middle.point + ahead * shift);
        Ok(Self {
            plane: Plane { point, ..plane },
            slide: ahead * (start + shift),
            overhangs: overhangs.map(|length| length.max(0.0).min(half)),
            is_stair: back.room.min(front.room).is_finite(),
            ahead,
            play: [shift - least, most - shift].map(|play| play.max(0.0).min(leg)),
            witness: if shift == 0.0 { middle } else { ground.at(point)? },
        })
    }

    /// Another for a `sole` that this one no longer suits: on the same stair, if that is near.
    pub(super) fn renewed(
        &self,
        ground: &mut Ground,
        sole: &Sole,
        is_standing: bool,
    ) -> Result<Self, Error> {
        let is_near =
            (self.plane.point * LEVEL).distance(sole.print) < bond(is_standing) * ground.leg;
        let chosen = (self.is_stair && is_near).then_some(self);
        Self::find(ground, sole, self.plane.point.y, chosen)
    }

    /// The print of the animated foot that it was found for.
    pub(super) fn print(&self) -> Vec3 {
        self.plane.point * LEVEL - self.slide
    }

    /// Makes up for a `sole` that has slipped towards an edge.
    pub(super) fn hold(&mut self, sole: &Sole, leg: f32) {
        // A print goes back a little as the heel rises, and that is no slip.
        let slack = [0.7, 0.3].map(|part| part * DRIFT * leg);
        let slip = (sole.print - self.print()).dot(self.ahead);
        let allowed = slip.max(-self.play[0] - slack[0]).min(self.play[1] + slack[1]);
        self.slide += self.ahead * (allowed - slip);
    }

    /// Stays the place to land for a `sole` that is now going to step longer or shorter.
    pub(super) fn aim(&mut self, sole: &Sole) {
        if self.is_stair {
            self.slide += self.ahead * (self.print() - sole.print).dot(self.ahead);
        }
    }

    /// Whether it is still the place for `sole`.
    pub(super) fn suits(&self, sole: &Sole, is_standing: bool, leg: f32) -> bool {
        // A print wanders a little as the foot rolls off its toes.
        let drift = if sole.is_on_toes { 1.5 * DRIFT } else { DRIFT };
        let swerve = if self.is_stair { self.ahead.distance(sole.ahead) } else { 0.0 };
        sole.print.distance(self.print()).max(swerve * sole.half_length) < drift * leg
            && self.slide.length() < bond(is_standing) * leg
    }

    /// Goes with ground that has risen or sunk, as a lift does, and returns by how much.
    /// It is `None` if the ground has changed by more than `most`, or has tilted.
    pub(super) fn follow(&mut self, ground: &mut Ground, most: f32) -> Result<Option<f32>, Error> {
        let hit = ground.at(self.witness.point)?;
        let rise = hit.point.y - self.witness.point.y;
        if rise.abs() > most || hit.gradient.distance(self.witness.gradient) > 0.01 {
            return Ok(None);
        }
        self.witness.point.y += rise;
        self.plane.point.y += rise;
        Ok(Some(rise))
    }

    pub(super) fn carry(&mut self, by: &Affine) {
        self.plane.carry(by);
        self.witness.carry(by);
        self.ahead = (by.transform_vector(self.ahead) * LEVEL).normalize_or_zero();
        self.slide = by.transform_vector(self.slide) * LEVEL;
    }

    pub(super) fn magnitude(&self) -> f32 {
        let lengths: f32 = self.overhangs.iter().chain(&self.play).map(|n| n.abs()).sum();
        let lengths = lengths + self.ahead.length();
        self.plane.magnitude() + self.witness.magnitude() + self.slide.length() + lengths
    }
}

/// The plane on which a sole lies across the ground under its heel, middle and toes.
fn bridge(hits @ [back, middle, front]: [Plane; 3], sole: &Sole, steepest: f32) -> Plane {
    let span = front.point - back.point;
    let (run, mut gradient) = (span.dot(sole.ahead), middle.gradient);
    if run > 0.5 * sole.half_length {
        gradient += sole.ahead * (span.y / run - gradient.dot(sole.ahead));
    }
    let gradient = limited(gradient, steepest);
    let level = |hit: Plane| Plane { gradient, ..hit }.height_at(middle.point);
    let y = hits.map(level).into_iter().fold(f32::MIN, f32::max);
    Plane { point: Vec3 { y, ..middle.point }, gradient }
}
