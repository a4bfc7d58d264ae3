//! Finding the frame for a time, in constant time and with no cursor to keep.

/// A time, as the frame at or before it and how far it is to the next, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub frame: usize,
    pub fraction: f32,
}

/// A clip's frame times, which may be uneven. Two equal times make a jump.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timeline {
    /// At least two, from 0 to the duration, and few enough for `f32` to count their slices.
    times: Vec<f32>,
    /// For each equal slice of the duration, the last frame that starts in an earlier slice.
    slices: Vec<u32>,
    slices_per_second: f32,
    duration: f32,
}

impl Timeline {
    pub(super) fn new(times: Vec<f32>) -> Self {
        let (last, duration) = (times.len() - 2, times[times.len() - 1]);
        // With two slices a frame, even keys never put two frames in one slice.
        let count = 2 * times.len();
        let slices_per_second = count as f32 / duration.max(1e-6);
        let slices = (0..=count).map(|slice| {
            let earlier =
                times.partition_point(|time| ((time * slices_per_second) as usize) < slice);
            earlier.saturating_sub(1).min(last) as u32
        });
        Self { slices: slices.collect(), times, slices_per_second, duration }
    }

    pub(super) fn times(&self) -> &[f32] {
        &self.times
    }

    pub(super) fn duration(&self) -> f32 {
        self.duration
    }

    /// Times outside the clip are clamped, and NaN reads the start.
    #[inline(always)]
    pub(crate) fn locate(&self, time: f32) -> Place {
        let time = if time > 0.0 { time } else { 0.0 };
        if time >= self.duration {
            return Place { frame: self.times.len() - 2, fraction: 1.0 };
        }
        let mut frame = self.slices[(time * self.slices_per_second) as i32 as usize] as usize;
        frame += usize::from(self.times[frame + 1] <= time);
        if self.times[frame + 1] <= time {
            frame = self.search(time);
        }
        let (start, end) = (self.times[frame], self.times[frame + 1]);
        Place { frame, fraction: (time - start) / (end - start) }
    }

    #[cold]
    fn search(&self, time: f32) -> usize {
        self.times.partition_point(|&start| start <= time) - 1
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of_val(&self.times[..]) + size_of_val(&self.slices[..])
    }
}
