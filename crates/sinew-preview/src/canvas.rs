use glam::Vec2;
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::Error;

/// A colour in sRGB.
pub(crate) type Rgb = [u8; 3];

/// An opaque picture to draw flat shapes on.
pub(crate) struct Canvas(Pixmap);

impl Canvas {
    /// Callers keep both sides within their stated limits, and above zero.
    pub(crate) fn new(width: u32, height: u32, [r, g, b]: Rgb) -> Self {
        let mut pixmap = Pixmap::new(width, height).expect("the size was checked");
        pixmap.fill(Color::from_rgba8(r, g, b, 255));
        Self(pixmap)
    }

    pub(crate) fn size(&self) -> Vec2 {
        Vec2::new(self.0.width() as f32, self.0.height() as f32)
    }

    /// Row by row from the top.
    pub(crate) fn pixels(&self) -> impl Iterator<Item = Rgb> {
        self.0.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b])
    }

    pub(crate) fn get(&self, x: usize, y: usize) -> Rgb {
        let [r, g, b, _] = self.0.data().as_chunks().0[y * self.0.width() as usize + x];
        [r, g, b]
    }

    pub(crate) fn set(&mut self, x: usize, y: usize, color: Rgb) {
        let start = (y * self.0.width() as usize + x) * 4;
        self.0.data_mut()[start..start + 3].copy_from_slice(&color);
    }

    pub(crate) fn paste(&mut self, other: &Self, left: usize, top: usize) {
        let width = other.0.width() as usize;
        for (index, color) in other.pixels().enumerate() {
            self.set(left + index % width, top + index / width, color);
        }
    }

    /// Fills a path, if there is one: a shape with no area has none.
    pub(crate) fn fill(&mut self, path: Option<Path>, [r, g, b]: Rgb, opacity: f32) {
        let mut paint = Paint::default();
        paint.set_color_rgba8(r, g, b, (opacity * 255.0) as u8);
        if let Some(path) = path {
            self.0.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    pub(crate) fn stroke(&mut self, path: Option<Path>, [r, g, b]: Rgb, stroke: &Stroke) {
        let mut paint = Paint::default();
        paint.set_color_rgba8(r, g, b, 255);
        if let Some(path) = path {
            self.0.stroke_path(&path, &paint, stroke, Transform::identity(), None);
        }
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let encoder = png_encoder(&mut bytes, self.0.width(), self.0.height());
        let mut writer = encoder.write_header().map_err(Error::encode)?;
        let pixels: Vec<Rgb> = self.pixels().collect();
        writer.write_image_data(pixels.as_flattened()).map_err(Error::encode)?;
        writer.finish().map_err(Error::encode)?;
        Ok(bytes)
    }
}

/// An encoder of [`Rgb`] pixels.
pub(crate) fn png_encoder(
    bytes: &mut Vec<u8>,
    width: u32,
    height: u32,
) -> png::Encoder<'_, &mut Vec<u8>> {
    let mut encoder = png::Encoder::new(bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder
}

/// A rectangle from its top left `corner`.
pub(crate) fn rounded_rect(corner: Vec2, size: Vec2, radius: f32) -> Option<Path> {
    /// How far along its tangents a cubic's handles lie when it follows a quarter circle.
    const HANDLE: f32 = 0.5523;
    let radius = radius.min(size.min_element() / 2.0);
    let mut path = PathBuilder::new();
    path.move_to(corner.x + radius, corner.y);
    for (end, along) in
        [(Vec2::X, Vec2::X), (Vec2::ONE, Vec2::Y), (Vec2::Y, -Vec2::X), (Vec2::ZERO, -Vec2::Y)]
    {
        let point = corner + end * size;
        let (from, to) = (point - along * radius, point + along.perp() * radius);
        let (a, b) = (from.lerp(point, HANDLE), to.lerp(point, HANDLE));
        path.line_to(from.x, from.y);
        path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
    }
    path.close();
    path.finish()
}
