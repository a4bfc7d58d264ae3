use glam::Vec2;
use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::Error;

const BUNDLED: &[u8] = include_bytes!("../font/Inter-Medium.otf");

/// The bundled font, then the caller's for the characters that it lacks. There is no shaping.
pub(crate) struct Font<'a> {
    faces: Vec<Face<'a>>,
}

impl<'a> Font<'a> {
    /// From the baseline to the middle of a capital letter, in ems.
    pub(crate) const MIDDLE: f32 = 0.36;

    pub(crate) fn new(fallback: Option<&'a [u8]>) -> Result<Self, Error> {
        let faces = [BUNDLED].into_iter().chain(fallback).map(|bytes| Face::parse(bytes, 0));
        let faces = faces.collect::<Result<_, _>>().map_err(|e| Error::Font(e.to_string()))?;
        Ok(Self { faces })
    }

    /// In pixels, with an em of `size`.
    pub(crate) fn width(&self, text: &str, size: f32) -> f32 {
        text.chars().map(|c| self.glyph(c).advance).sum::<f32>() * size
    }

    /// `text` as one printable line, ending in an ellipsis if it had to be cut to `width`.
    pub(crate) fn fit(&self, text: &str, size: f32, width: f32) -> String {
        let room = width / size;
        let ellipsis = self.glyph('…').advance;
        let (mut line, mut used, mut cut) = (String::new(), 0.0, 0);
        for (count, c) in text.chars().map(printable).enumerate() {
            used += self.glyph(c).advance;
            // Counting too stops a run of marks that have no width.
            if used > room || count as f32 > room * 8.0 {
                line.truncate(cut);
                return line + "…";
            }
            line.push(c);
            if used + ellipsis <= room {
                cut = line.len();
            }
        }
        line
    }

    /// The outline of `text`, from the left end of its baseline. `None` if it has no ink.
    pub(crate) fn outline(&self, text: &str, size: f32, origin: Vec2) -> Option<Path> {
        let mut pen = Pen { path: PathBuilder::new(), origin, scale: 0.0 };
        for glyph in text.chars().map(|c| self.glyph(c)) {
            pen.scale = size / f32::from(glyph.face.units_per_em());
            glyph.face.outline_glyph(glyph.id, &mut pen);
            pen.origin.x += glyph.advance * size;
        }
        pen.path.finish()
    }

    fn glyph(&self, c: char) -> Glyph<'_> {
        let found = self.faces.iter().find_map(|face| Some((face, face.glyph_index(c)?)));
        // An unknown character is a box one em wide, which leaves room for Chinese in an SVG.
        let unknown = || {
            let face = &self.faces[0];
            Glyph { face, id: face.glyph_index('□').unwrap_or_default(), advance: 1.0 }
        };
        found.map_or_else(unknown, |(face, id)| {
            let units = face.glyph_hor_advance(id).unwrap_or(0);
            Glyph { face, id, advance: f32::from(units) / f32::from(face.units_per_em()) }
        })
    }
}

/// Replaces what has no picture, and what XML cannot hold.
fn printable(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{FFFE}' | '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

struct Glyph<'a> {
    face: &'a Face<'a>,
    id: GlyphId,
    /// In ems.
    advance: f32,
}

/// Traces glyphs, whose Y points up, into a path whose Y points down.
struct Pen {
    path: PathBuilder,
    origin: Vec2,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.origin + Vec2::new(x, -y) * self.scale
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (a, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(a.x, a.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (a, b, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
