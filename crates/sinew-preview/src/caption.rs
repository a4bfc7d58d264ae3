//! The text over a frame: the caption at the top left, and recent events at the bottom left.

use glam::Vec2;

use crate::canvas::{Canvas, Rgb, rounded_rect};
use crate::font::Font;
use crate::{Film, Frame};

const MAX_LINES: usize = 4;
/// How many frames an event stays for, and how many of those it spends fading.
const LINGER: usize = Film::FPS as usize;
const FADE: usize = 5;
/// An event is brighter for this many frames, so that a repeat shows.
const FLASH: usize = 4;

const PLATE: Rgb = [38, 46, 60];
const FRESH_PLATE: Rgb = [214, 84, 36];
const INK: Rgb = [255, 255, 255];

/// Writes the text of the last of `frames`.
pub(crate) fn draw(canvas: &mut Canvas, font: &Font, frames: &[Frame]) {
    let style = Style::new(canvas, font);
    let margin = style.margin();
    let caption = frames.last().map_or("", |frame| &frame.caption);
    let lines = caption.lines().filter(|line| !line.trim().is_empty()).take(MAX_LINES);
    for (row, line) in lines.enumerate() {
        let corner = Vec2::new(margin, margin + row as f32 * style.pitch());
        style.plate(canvas, line, corner, PLATE, 1.0);
    }
    for (row, (event, age)) in lingering(frames).into_iter().enumerate() {
        let corner = Vec2::new(margin, style.bottom_row(canvas) - row as f32 * style.pitch());
        let color = if age < FLASH { FRESH_PLATE } else { PLATE };
        let opacity = ((LINGER - age) as f32 / FADE as f32).min(1.0);
        style.plate(canvas, event, corner, color, opacity);
    }
}

/// Writes the time of the film's `frame`th frame at the bottom right.
pub(crate) fn draw_time(canvas: &mut Canvas, font: &Font, frame: usize) {
    let style = Style::new(canvas, font);
    let text = format!("{:.2} s", frame as f32 / Film::FPS as f32);
    let left = canvas.size().x - style.margin() - font.width(&text, style.size);
    let origin = Vec2::new(left, style.bottom_row(canvas) + style.baseline());
    canvas.fill(font.outline(&text, style.size, origin), PLATE, 1.0);
}

/// The events still on show with their ages in frames, newest first and each name once.
fn lingering(frames: &[Frame]) -> Vec<(&str, usize)> {
    let mut shown: Vec<(&str, usize)> = Vec::new();
    for (age, frame) in frames.iter().rev().take(LINGER).enumerate() {
        for event in &frame.events {
            if shown.len() < MAX_LINES && shown.iter().all(|(name, _)| name != event) {
                shown.push((event, age));
            }
        }
    }
    shown
}

/// Measures in whole pixels, in proportion to the picture.
struct Style<'a> {
    font: &'a Font<'a>,
    size: f32,
}

impl<'a> Style<'a> {
    fn new(canvas: &Canvas, font: &'a Font) -> Self {
        Self { font, size: (canvas.size().min_element() / 32.0).round().max(10.0) }
    }

    fn margin(&self) -> f32 {
        self.size
    }

    fn height(&self) -> f32 {
        (self.size * 1.8).round()
    }

    fn pitch(&self) -> f32 {
        (self.size * 2.1).round()
    }

    fn baseline(&self) -> f32 {
        (self.height() / 2.0 + self.size * Font::MIDDLE).round()
    }

    fn bottom_row(&self, canvas: &Canvas) -> f32 {
        canvas.size().y - self.margin() - self.height()
    }

    fn plate(&self, canvas: &mut Canvas, text: &str, corner: Vec2, color: Rgb, opacity: f32) {
        let padding = (self.size * 0.7).round();
        let text =
            self.font.fit(text, self.size, canvas.size().x - 2.0 * (self.margin() + padding));
        let width = self.font.width(&text, self.size).round() + 2.0 * padding;
        let plate = rounded_rect(corner, Vec2::new(width, self.height()), self.size * 0.45);
        canvas.fill(plate, color, opacity);
        let origin = corner + Vec2::new(padding, self.baseline());
        canvas.fill(self.font.outline(&text, self.size, origin), INK, opacity);
    }
}
