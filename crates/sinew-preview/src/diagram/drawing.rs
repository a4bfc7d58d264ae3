//! A list of shapes, and the two ways of writing it.

use std::fmt::{self, Display, Formatter};

use glam::Vec2;
use tiny_skia::{Path, PathBuilder, Stroke, StrokeDash};

use crate::Error;
use crate::canvas::{Canvas, Rgb, rounded_rect};
use crate::font::Font;

const PAPER: Rgb = [255; 3];
const BORDER_WIDTH: f32 = 1.0;
const LINE_WIDTH: f32 = 1.4;
const DASHES: [f32; 2] = [5.0, 4.0];

const MAX_PIXELS: f32 = 48e6;
const MAX_SIDE: f32 = 30_000.0;
/// Pixels to the unit in a PNG: the least that can be read, and the most that is used.
const SCALES: [f32; 2] = [0.6, 2.0];

#[derive(Clone, Copy)]
pub(super) enum Step {
    Move(Vec2),
    Line(Vec2),
    Curve([Vec2; 3]),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Align {
    Left,
    Center,
}

pub(super) enum Shape {
    /// `class` says what it is, for style sheets and scripts that work on the SVG.
    Box {
        class: &'static str,
        corner: Vec2,
        size: Vec2,
        radius: f32,
        fill: Rgb,
        border: Rgb,
    },
    Line {
        steps: Vec<Step>,
        color: Rgb,
        dashed: bool,
    },
    Arrowhead {
        corners: [Vec2; 3],
        color: Rgb,
    },
    /// `text` has been through [`Font::fit`]. `at` is level with the middle of its capitals.
    Text {
        text: String,
        at: Vec2,
        align: Align,
        size: f32,
        color: Rgb,
    },
}

pub(super) struct Drawing {
    pub(super) size: Vec2,
    /// From the back.
    pub(super) shapes: Vec<Shape>,
}

impl Drawing {
    pub(super) fn to_svg(&self) -> String {
        let Vec2 { x: width, y: height } = self.size;
        let shapes: String = self.shapes.iter().map(|shape| format!("{shape}\n")).collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Inter, Helvetica, Arial, sans-serif\" \
             font-weight=\"500\">\n<rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n{shapes}</svg>\n",
            hex(PAPER)
        )
    }

    pub(super) fn to_png(&self, font: &Font) -> Result<Vec<u8>, Error> {
        let scale = (MAX_PIXELS / self.size.element_product()).sqrt();
        let scale = scale.min(MAX_SIDE / self.size.max_element()).min(SCALES[1]);
        if scale < SCALES[0] {
            return Err(Error::DiagramTooLarge);
        }
        let size = (self.size * scale).as_uvec2();
        let mut canvas = Canvas::new(size.x, size.y, PAPER);
        for shape in &self.shapes {
            shape.draw(&mut canvas, font, scale);
        }
        canvas.to_png()
    }
}

impl Shape {
    fn draw(&self, canvas: &mut Canvas, font: &Font, scale: f32) {
        let pen = |width: f32| Stroke { width: width * scale, ..Stroke::default() };
        match *self {
            Self::Box { corner, size, radius, fill, border, .. } => {
                let outline = rounded_rect(corner * scale, size * scale, radius * scale);
                canvas.fill(outline.clone(), fill, 1.0);
                canvas.stroke(outline, border, &pen(BORDER_WIDTH));
            }
            Self::Line { ref steps, color, dashed } => {
                let dash = StrokeDash::new(DASHES.map(|length| length * scale).into(), 0.0);
                let pen = Stroke { dash: dash.filter(|_| dashed), ..pen(LINE_WIDTH) };
                canvas.stroke(path(steps, scale), color, &pen);
            }
            Self::Arrowhead { corners: [a, b, c], color } => {
                canvas.fill(
                    path(&[Step::Move(a), Step::Line(b), Step::Line(c)], scale),
                    color,
                    1.0,
                );
            }
            Self::Text { ref text, at, align, size, color } => {
                let back = if align == Align::Center { font.width(text, size) / 2.0 } else { 0.0 };
                let origin = (at + Vec2::new(-back, size * Font::MIDDLE)) * scale;
                canvas.fill(font.outline(text, size * scale, origin.round()), color, 1.0);
            }
        }
    }
}

fn path(steps: &[Step], scale: f32) -> Option<Path> {
    let mut path = PathBuilder::new();
    for step in steps {
        match *step {
            Step::Move(to) => path.move_to(to.x * scale, to.y * scale),
            Step::Line(to) => path.line_to(to.x * scale, to.y * scale),
            Step::Curve(points) => {
                let [a, b, to] = points.map(|point| point * scale);
                path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
            }
        }
    }
    path.finish()
}

/// As an SVG element.
impl Display for Shape {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Box { class, corner: Vec2 { x, y }, size, radius, fill, border } => {
                let (Vec2 { x: width, y: height }, fill, border) = (size, hex(fill), hex(border));
                write!(f, r#"<rect class="{class}" x="{x:.1}" y="{y:.1}" width="{width:.1}" "#)?;
                write!(f, r#"height="{height:.1}" rx="{radius}" fill="{fill}" stroke="{border}"/>"#)
            }
            Self::Line { ref steps, color, dashed } => {
                write!(f, r#"<path class="edge" d=""#)?;
                steps.iter().try_for_each(|step| step.fmt(f))?;
                write!(f, r#"" fill="none" stroke="{}" stroke-width="{LINE_WIDTH}""#, hex(color))?;
                if dashed {
                    write!(f, r#" stroke-dasharray="{} {}""#, DASHES[0], DASHES[1])?;
                }
                write!(f, "/>")
            }
            Self::Arrowhead { corners, color } => {
                write!(f, r#"<polygon points="{}" fill="{}"/>"#, points(&corners), hex(color))
            }
            Self::Text { ref text, at, align, size, color } => {
                let (x, y, color) = (at.x, at.y + size * Font::MIDDLE, hex(color));
                let anchor = if align == Align::Center { "middle" } else { "start" };
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                write!(f, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{color}" "#)?;
                write!(f, r#"text-anchor="{anchor}">{text}</text>"#)
            }
        }
    }
}

/// As SVG path data.
impl Display for Step {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Move(to) => write!(f, "M{}", points(&[to])),
            Self::Line(to) => write!(f, "L{}", points(&[to])),
            Self::Curve(curve) => write!(f, "C{}", points(&curve)),
        }
    }
}

fn points(points: &[Vec2]) -> String {
    let pairs: Vec<String> = points.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y)).collect();
    pairs.join(" ")
}

fn hex([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
