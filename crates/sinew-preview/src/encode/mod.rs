//! From a film to a file's bytes.

mod gif;
mod palette;
mod png;

pub(crate) use self::gif::gif;
pub(crate) use self::png::{apng, contact_sheet};

/// A rectangle of pixels within a picture.
#[derive(Clone, Copy)]
struct Region {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
    /// The width of the whole picture.
    stride: usize,
}

impl Region {
    /// Round every pixel that differs from the picture `before`; never empty.
    fn changed<T: PartialEq>(before: Option<&[T]>, after: &[T], stride: usize) -> Self {
        let Some(before) = before else {
            return Self { left: 0, top: 0, width: stride, height: after.len() / stride, stride };
        };
        let rows = before.chunks(stride).zip(after.chunks(stride)).enumerate();
        let spans = rows.filter_map(|(y, (before, after))| {
            let differs = |x: &usize| before[*x] != after[*x];
            Some(((0..stride).find(differs)?, y, (0..stride).rfind(differs)?, y))
        });
        let all = spans.reduce(|a, b| (a.0.min(b.0), a.1, a.2.max(b.2), b.3));
        let (left, top, right, bottom) = all.unwrap_or_default();
        Self { left, top, width: right - left + 1, height: bottom - top + 1, stride }
    }

    fn crop<T: Copy>(self, pixels: &[T]) -> Vec<T> {
        let rows = pixels.chunks(self.stride).skip(self.top).take(self.height);
        rows.flat_map(|row| &row[self.left..][..self.width]).copied().collect()
    }
}
