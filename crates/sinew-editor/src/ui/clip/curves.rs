//! Plots of what a clip does over time: its named curves, its travel, its morphs and one joint.

use eframe::egui::{Align2, Color32, FontId, Rangef, Sense, Stroke, Ui, lerp, pos2, vec2};
use sinew::{Pose, Vec3};

use super::axis::{self, Axis};
use super::notes::rounded;
use super::playhead::Playhead;
use super::reel::Reel;
use crate::ui::theme;

const SAMPLES: usize = 160;

/// Lines that share a scale. Each has a value for every sample, and last for the playhead.
pub(super) struct Plot {
    title: String,
    lines: Vec<(&'static str, Color32, Vec<f32>)>,
}

/// Evenly across `seconds`, as far as the clip goes, and then `now`.
pub(super) fn times(seconds: Rangef, now: f32) -> Vec<f32> {
    let even = (0..=SAMPLES).map(|sample| lerp(seconds, sample as f32 / SAMPLES as f32));
    even.chain([now]).collect()
}

impl Plot {
    fn single(title: &str, color: usize, values: impl Iterator<Item = f32>) -> Self {
        Self { title: title.into(), lines: vec![("", theme::series(color), values.collect())] }
    }

    fn axes(title: &str, vectors: &[Vec3]) -> Self {
        let line = |axis: usize| {
            let values = vectors.iter().map(|vector| vector.to_array()[axis]).collect();
            (["x", "y", "z"][axis], theme::AXES[axis], values)
        };
        Self { title: title.into(), lines: (0..3).map(line).collect() }
    }

    fn moves(&self) -> bool {
        self.lines.iter().any(|(.., values)| values.iter().any(|v| (v - values[0]).abs() > 1e-4))
    }

    /// Its named curves, and whichever of its travel and morph weights change.
    pub(super) fn of_clip(reel: &Reel, times: &[f32]) -> Vec<Self> {
        let named = reel.animation.curves().enumerate().map(|(index, (name, curve))| {
            Self::single(name, index, times.iter().map(|&time| curve.sample(time)))
        });
        let travel: Vec<_> =
            times.iter().map(|&time| reel.animation.root_motion_until(time)).collect();
        let mut others = vec![
            Self::axes(
                "Travel",
                &travel.iter().map(|motion| motion.translation).collect::<Vec<_>>(),
            ),
            Self::single("Turn, °", 4, travel.iter().map(|motion| motion.yaw.to_degrees())),
        ];
        let morphs = reel.controller.rig().morphs();
        if !morphs.is_empty() {
            let weights = sample(reel, times, |pose| pose.morph_weights().to_vec());
            others.extend(morphs.iter().enumerate().map(|(index, morph)| {
                Self::single(&morph.name, index, weights.iter().map(|all| all[index]))
            }));
        }
        named.chain(others.into_iter().filter(Self::moves)).collect()
    }

    /// How a joint leaves its rest pose. Its rotation is an axis times an angle, which has no
    /// gimbal lock to jump at.
    pub(super) fn of_joint(reel: &Reel, joint: usize, times: &[f32]) -> Vec<Self> {
        let rest = reel.controller.rig().joints()[joint].rest;
        let locals = sample(reel, times, |pose| pose.local(joint));
        let turn = |local: &sinew::Transform| {
            let turn =
                (rest.rotation.inverse() * local.rotation).aligned_with(sinew::Quat::IDENTITY);
            turn.xyz().normalize_or_zero() * (2.0 * turn.xyz().length().atan2(turn.w)).to_degrees()
        };
        let plot = |title, part: &dyn Fn(&sinew::Transform) -> Vec3| {
            Self::axes(title, &locals.iter().map(part).collect::<Vec<_>>())
        };
        let shift = plot("Position", &|local| local.translation - rest.translation);
        let others = [shift, plot("Scale", &|local| local.scale)].into_iter().filter(Self::moves);
        [plot("Rotation, °", &turn)].into_iter().chain(others).collect()
    }

    pub(super) fn show(&self, ui: &mut Ui, axis: Axis, playhead: &mut Playhead) {
        let (gutter, lane) = axis::row(ui, if self.lines.len() > 1 { 76.0 } else { 52.0 });
        if !ui.is_rect_visible(lane) {
            return;
        }
        axis::title(ui, gutter, &self.title);
        let response =
            axis::touch(ui, lane, &format!("Plot of {}", self.title), Sense::click_and_drag());
        playhead.scrub(&response, axis);

        let all =
            self.lines.iter().flat_map(|(.., values)| values).filter(|value| value.is_finite());
        let range =
            all.fold(Rangef::NOTHING, |range, &v| Rangef::new(range.min.min(v), range.max.max(v)));
        let y = |value: f32| {
            lane.center().y
                - (value - range.center()) / range.span().max(1e-3) * (lane.height() - 14.0)
        };
        let (painter, font) = (ui.painter_at(lane), FontId::monospace(11.0));
        painter.hline(lane.x_range(), y(0.0), Stroke::new(1.0, theme::RAISED));
        for (index, (name, color, values)) in self.lines.iter().enumerate() {
            let point = |sample: usize| {
                pos2(axis.x(lerp(axis.seconds, sample as f32 / SAMPLES as f32)), y(values[sample]))
            };
            painter.line((0..=SAMPLES).map(point).collect(), Stroke::new(1.5, *color));
            let now = values[SAMPLES + 1];
            painter.circle_filled(pos2(axis.x(playhead.time), y(now)), 3.0, *color);
            let (at, text) = (
                gutter.left_top() + vec2(0.0, 24.0 + 15.0 * index as f32),
                format!("{name:1}{:9.3}", rounded(now)),
            );
            ui.painter().text(at, Align2::LEFT_TOP, text, font.clone(), *color);
        }
    }
}

fn sample<T>(reel: &Reel, times: &[f32], read: impl Fn(&Pose) -> T) -> Vec<T> {
    let mut pose = Pose::new(reel.controller.rig());
    let at = |&time: &f32| {
        reel.pose_at(time, &mut pose);
        read(&pose)
    };
    times.iter().map(at).collect()
}

/// A row of the sprites that a target shows.
pub(super) fn sprite_rows(ui: &mut Ui, reel: &Reel, axis: Axis, playhead: &mut Playhead) {
    for (target, track) in reel.animation.sprite_tracks() {
        let (gutter, lane) = axis::row(ui, 26.0);
        axis::title(ui, gutter, target);
        playhead.scrub(
            &axis::touch(ui, lane, &format!("Sprites of {target}"), Sense::click_and_drag()),
            axis,
        );
        let (keys, shown) = (track.keys(), track.key_at(playhead.time, None));
        for (index, (start, sprite)) in keys.iter().enumerate() {
            let end = keys.get(index + 1).map_or(playhead.duration, |(end, _)| *end);
            let across = axis.x(*start)..=axis.x(end) - 1.0;
            let cell = eframe::egui::Rect::from_x_y_ranges(across, lane.y_range().shrink(3.0));
            let painter = ui.painter_at(cell.intersect(lane));
            painter.rect_filled(
                cell,
                2.0,
                if index == shown { theme::SELECTED } else { theme::RAISED },
            );
            let (at, font) = (cell.left_center() + vec2(4.0, 0.0), FontId::proportional(11.0));
            painter.text(at, Align2::LEFT_CENTER, sprite.name(), font, theme::TEXT);
        }
    }
}
