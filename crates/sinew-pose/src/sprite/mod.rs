//! Sprite sheets, and the tracks that step through their frames.

mod flipbook;
mod frame;
mod track;

use std::fmt;
use std::sync::Arc;

pub use flipbook::Flipbook;
pub use frame::{PixelRect, Slice, SpriteFrame};
pub use track::SpriteTrack;

use crate::{Error, Image};

/// An image and the frames in it. Immutable and cheap to clone; clones, and only they, are equal.
#[derive(Clone)]
pub struct SpriteSheet(Arc<SheetData>);

struct SheetData {
    name: String,
    size: [u32; 2],
    image: Option<Arc<Image>>,
    frames: Vec<SpriteFrame>,
}

/// One frame of one sheet: all that a renderer needs to draw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sprite {
    sheet: SpriteSheet,
    index: usize,
}

impl SpriteSheet {
    /// The most pixels along either side of an image or a frame.
    pub const MAX_SIZE: u32 = 1 << 16;

    /// A sheet whose image is `size` pixels wide and high. Every frame must lie inside it.
    pub fn new(
        name: impl Into<String>,
        size: [u32; 2],
        image: Option<Arc<Image>>,
        frames: Vec<SpriteFrame>,
    ) -> Result<Self, Error> {
        let name = name.into();
        if size.iter().any(|side| !(1..=Self::MAX_SIZE).contains(side)) {
            let ([width, height], most) = (size, Self::MAX_SIZE);
            let problem = format!("it is {width}×{height} pixels; each side must be 1 to {most}");
            return Err(Error::invalid(format!("sheet `{name}`"), problem));
        }
        for frame in &frames {
            if let Some(problem) = frame.problem(size) {
                return Err(Error::invalid(format!("frame `{}`", frame.name), problem));
            }
        }
        Ok(Self(Arc::new(SheetData { name, size, image, frames })))
    }

    /// What the game finds its texture by: the stem of the file that it was read from.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The image's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.size
    }

    /// The image, unless it was left out.
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.0.image.as_ref()
    }

    /// The frames, in the file's order.
    pub fn frames(&self) -> &[SpriteFrame] {
        &self.0.frames
    }

    /// The frame at `index`, if there is one.
    pub fn sprite(&self, index: usize) -> Option<Sprite> {
        (index < self.frames().len()).then(|| Sprite { sheet: self.clone(), index })
    }
}

impl PartialEq for SpriteSheet {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SpriteSheet {}

impl fmt::Debug for SpriteSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SpriteSheet({:?}, {} frames)", self.name(), self.frames().len())
    }
}

impl Sprite {
    /// The sheet that it is in.
    pub fn sheet(&self) -> &SpriteSheet {
        &self.sheet
    }

    /// Its place among the sheet's [frames](SpriteSheet::frames).
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its rectangle, trimming and slices, in pixels.
    pub fn frame(&self) -> &SpriteFrame {
        &self.sheet.frames()[self.index]
    }

    /// The frame's name.
    pub fn name(&self) -> &str {
        &self.frame().name
    }

    /// The point that stands at the character's position: see [`SpriteFrame::pivot`].
    pub fn pivot(&self) -> [f32; 2] {
        self.frame().pivot
    }

    /// Its left, top, right and bottom in the image, from 0 to 1 with V down. Each edge is moved in
    /// by half a pixel, so that a linear filter never reads a neighbour.
    pub fn uv(&self) -> [f32; 4] {
        self.uv_inset(0.5)
    }

    /// Like [`Sprite::uv`], with each edge moved in by `pixels`, but never past the middle.
    /// Nearest filtering needs only a sliver, such as 0.01, which keeps the edge pixels whole.
    pub fn uv_inset(&self, pixels: f32) -> [f32; 4] {
        let (rect, [width, height]) = (self.frame().rect, self.sheet.size());
        let edges = |start: i32, length: u32, whole: u32| {
            let (start, length) = (start as f32, length as f32);
            let inset = pixels.min(length / 2.0);
            [start + inset, start + length - inset].map(|edge| edge / whole as f32)
        };
        let [left, right] = edges(rect.x, rect.width, width);
        let [top, bottom] = edges(rect.y, rect.height, height);
        [left, top, right, bottom]
    }

    /// The corners to draw, anticlockwise from the bottom left, with trimming and rotation undone.
    /// Each is a position, in pixels from the pivot with Y up, and a UV moved in by `inset` pixels.
    pub fn quad(&self, inset: f32) -> [([f32; 2], [f32; 2]); 4] {
        let (frame, shown) = (self.frame(), self.frame().shown());
        let (left, top) = (shown.x as f32 - frame.pivot[0], frame.pivot[1] - shown.y as f32);
        let (right, bottom) = (left + shown.width as f32, top - shown.height as f32);
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];

        let [left, top, right, bottom] = self.uv_inset(inset);
        let mut uvs = [[left, bottom], [right, bottom], [right, top], [left, top]];
        uvs.rotate_right(usize::from(frame.is_rotated));
        std::array::from_fn(|corner| (corners[corner], uvs[corner]))
    }
}
