//! A diagram of a humanoid from the front, with a place for every bone and a shape for every part.

use eframe::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use sinew::humanoid::{BodyPart, Bone};

use crate::ui::theme;

/// The diagram's own width and height. X counts from its middle, and Y down from its top.
const SIZE: Vec2 = vec2(124.0, 170.0);

pub(super) struct Doll {
    painter: Painter,
    origin: Pos2,
    scale: f32,
}

/// Where a bone starts. The hands are drawn again, enlarged, beside the legs.
fn place(bone: Bone) -> Pos2 {
    let left = bone.min(bone.mirrored());
    let [x, y] = match left {
        Bone::Hips => [0.0, 79.0],
        Bone::Spine => [0.0, 66.0],
        Bone::Chest => [0.0, 55.0],
        Bone::UpperChest => [0.0, 44.0],
        Bone::Neck => [0.0, 31.0],
        Bone::Head => [0.0, 8.5],
        Bone::LeftEye => [5.0, 15.5],
        Bone::Jaw => [0.0, 22.5],
        Bone::LeftUpperLeg => [8.5, 87.0],
        Bone::LeftLowerLeg => [10.0, 116.0],
        Bone::LeftFoot => [10.0, 145.0],
        Bone::LeftToes => [15.0, 153.0],
        Bone::LeftShoulder => [9.0, 38.0],
        Bone::LeftUpperArm => [20.0, 40.0],
        Bone::LeftLowerArm => [33.0, 60.0],
        Bone::LeftHand => [45.0, 79.0],
        finger => {
            let index = finger as usize - Bone::LeftThumbMetacarpal as usize;
            let (finger, segment) = ((index / 3) as f32, (index % 3) as f32);
            let top = if finger == 0.0 { 104.0 } else { 112.0 + (finger - 2.0).abs() * -1.2 };
            [26.0 + 7.4 * finger + (finger - 2.0) * 0.5 * segment, top + 8.0 * segment]
        }
    };
    pos2(if bone == left { x } else { -x }, y)
}

/// A part as rounded strokes, each with its two ends and its width.
fn strokes(part: BodyPart) -> Vec<([Pos2; 2], f32)> {
    let limb = |bones: [Bone; 3], widths: [f32; 2]| {
        let [top, middle, end] = bones.map(place);
        vec![([top, middle], widths[0]), ([middle, end], widths[1])]
    };
    let flipped = |strokes: Vec<([Pos2; 2], f32)>| {
        let flip = |(ends, width): ([Pos2; 2], _)| (ends.map(|end| pos2(-end.x, end.y)), width);
        strokes.into_iter().map(flip).collect()
    };
    match part {
        BodyPart::Root => vec![([pos2(-26.0, 163.0), pos2(26.0, 163.0)], 6.0)],
        BodyPart::Body => vec![
            ([pos2(0.0, 50.0), pos2(0.0, 70.0)], 25.0),
            ([pos2(-6.0, 43.0), pos2(6.0, 43.0)], 17.0),
        ],
        BodyPart::Head => vec![
            ([pos2(0.0, 13.5), pos2(0.0, 17.0)], 20.0),
            ([pos2(0.0, 26.0), pos2(0.0, 30.0)], 7.5),
        ],
        BodyPart::LeftLeg => {
            let mut leg =
                limb([Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot], [13.0, 10.5]);
            leg[0].0[0].y += 2.0;
            leg.push(([place(Bone::LeftFoot), place(Bone::LeftToes)], 9.0));
            leg
        }
        BodyPart::LeftArm => {
            limb([Bone::LeftUpperArm, Bone::LeftLowerArm, Bone::LeftHand], [10.0, 8.5])
        }
        BodyPart::LeftFingers => {
            let fingers = Bone::ALL[Bone::LeftThumbMetacarpal as usize..][..15].chunks(3);
            let fingers = fingers.map(|bones| ([place(bones[0]), place(bones[2])], 6.4));
            let palm = [
                ([pos2(39.0, 101.0), pos2(47.0, 101.0)], 19.0),
                ([pos2(26.0, 104.0), pos2(36.0, 98.0)], 6.4),
            ];
            fingers.chain(palm).chain([([pos2(35.0, 108.0), pos2(54.0, 107.0)], 9.0)]).collect()
        }
        BodyPart::RightLeg => flipped(strokes(BodyPart::LeftLeg)),
        BodyPart::RightArm => flipped(strokes(BodyPart::LeftArm)),
        BodyPart::RightFingers => flipped(strokes(BodyPart::LeftFingers)),
    }
}

/// `leftUpperArm` as `Left upper arm`.
pub(super) fn spelled(name: &str) -> String {
    let letter = |(index, letter): (usize, char)| match index {
        0 => letter.to_ascii_uppercase().to_string(),
        _ if letter.is_ascii_uppercase() => format!(" {}", letter.to_ascii_lowercase()),
        _ => letter.to_string(),
    };
    name.char_indices().map(letter).collect()
}

impl Doll {
    /// Takes the left of the room that is there.
    pub(super) fn new(ui: &mut Ui) -> Self {
        let room = ui.available_size();
        let width = (0.46 * room.x).min(room.y * SIZE.x / SIZE.y + 30.0);
        let (_, rect) = ui.allocate_space(vec2(width, room.y));
        let (painter, scale) =
            (ui.painter_at(rect), (rect.shrink(8.0).size() / SIZE).min_elem().max(0.1));
        painter.rect_filled(rect, 4.0, theme::CANVAS);
        let doll = Self { painter, origin: rect.center() - Vec2::Y * SIZE.y / 2.0 * scale, scale };
        for (x, side) in [(-44.0, "RIGHT"), (44.0, "LEFT")] {
            let font = FontId::proportional(11.0);
            doll.painter.text(
                doll.on_screen(pos2(x, 16.0)),
                Align2::CENTER_CENTER,
                side,
                font,
                theme::WEAK,
            );
        }
        doll
    }

    fn on_screen(&self, point: Pos2) -> Pos2 {
        self.origin + point.to_vec2() * self.scale
    }

    pub(super) fn paint_part(&self, part: BodyPart, color: Color32) {
        for (ends, width) in strokes(part) {
            let (ends, width) = (ends.map(|end| self.on_screen(end)), width * self.scale);
            self.painter.line_segment(ends, Stroke::new(width, color));
            self.painter.extend(ends.map(|end| Shape::circle_filled(end, width / 2.0, color)));
        }
    }

    /// Makes a part respond.
    pub(super) fn part(&self, ui: &Ui, part: BodyPart) -> Response {
        let bounds =
            strokes(part).into_iter().fold(Rect::NOTHING, |bounds, ([from, to], width)| {
                bounds.union(Rect::from_two_pos(from, to).expand(width / 2.0))
            });
        let rect = Rect::from_min_max(self.on_screen(bounds.min), self.on_screen(bounds.max));
        touch(ui, rect, format!("{} on the figure", spelled(part.name())))
    }

    /// A bone's dot, which is hollow unless it `is_filled`.
    pub(super) fn bone(
        &self,
        ui: &Ui,
        bone: Bone,
        color: Color32,
        is_filled: bool,
        is_chosen: bool,
    ) -> Response {
        let radius = self.scale * if bone.is_required() { 2.9 } else { 2.1 };
        let center = self.on_screen(place(bone));
        let rect = Rect::from_center_size(center, Vec2::splat(7.0 * self.scale));
        let response = touch(ui, rect, format!("{} bone", spelled(bone.name())));
        let fill = if is_filled { color } else { theme::CANVAS };
        self.painter.circle(center, radius, fill, Stroke::new(1.2, color));
        if is_chosen || response.hovered() {
            self.painter.circle_stroke(center, radius + 3.0, Stroke::new(1.5, theme::TEXT));
        }
        response
    }
}

fn touch(ui: &Ui, rect: Rect, name: String) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(&name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &name));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bone_has_room_of_its_own_within_the_diagram() {
        let frame = Rect::from_min_size(pos2(-SIZE.x / 2.0, 0.0), SIZE).shrink(3.0);
        for (index, bone) in Bone::ALL.into_iter().enumerate() {
            assert!(frame.contains(place(bone)), "{bone}");
            for other in &Bone::ALL[..index] {
                assert!(place(bone).distance(place(*other)) >= 7.0, "{bone} and {other}");
            }
        }
    }
}
