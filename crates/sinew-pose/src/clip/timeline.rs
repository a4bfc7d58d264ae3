//! Finding the frame for a time, in constant time and with no cursor to keep.

/// How far frames may be off an even grid, in frames, and still count as on it.
const SLACK: f32 = 1.0 / 32768.0;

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
    /// `None` if the frames are even, so that each is a slice.
    slices: Option<Vec<u32>>,
    slices_per_second: f32,
    duration: f32,
}

impl Timeline {
    pub(super) fn new(times: Vec<f32>) -> Self {
        let (last, duration) = (times.len() - 2, times[times.len() - 1]);
        let rate = (last + 1) as f32 / duration;
        if times.iter().zip(0..).all(|(time, frame)| (time * rate - frame as f32).abs() <= SLACK) {
            return Self { slices: None, times, slices_per_second: rate, duration };
        }
        // With two slices a frame, few slices hold the starts of two frames.
        let count = 2 * times.len();
        let slices_per_second = count as f32 / duration.max(1e-6);
        let slices = (0..=count).map(|slice| {
            let earlier =
                times.partition_point(|time| ((time * slices_per_second) as usize) < slice);
            earlier.saturating_sub(1).min(last) as u32
        });
        Self { slices: Some(slices.collect()), times, slices_per_second, duration }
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
        let (position, last) = (time * self.slices_per_second, self.times.len() - 2);
        let (slice, is_within) = (position as i32, time < self.duration);
        match &self.slices {
            None if is_within && slice as usize <= last => {
                Place { frame: slice as usize, fraction: position - slice as f32 }
            }
            Some(slices) if is_within => self.locate_from(slices[slice as usize] as usize, time),
            _ => Place { frame: last, fraction: 1.0 },
        }
    }

    /// For a time within the clip, and a frame that starts no later.
    #[inline(always)]
    fn locate_from(&self, mut frame: usize, time: f32) -> Place {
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
        size_of_val(&self.times[..]) + self.slices.as_deref().map_or(0, size_of_val)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_30_hertz(frames: u32) -> Vec<f32> {
        (0..=frames).map(|frame| frame as f32 / 30.0).collect()
    }

    fn place(timeline: &Timeline, time: f32) -> (usize, f32) {
        let Place { frame, fraction } = timeline.locate(time);
        (frame, fraction)
    }

    #[test]
    fn even_frames_are_found_where_their_times_say() {
        for frames in 1..120 {
            let (times, timeline) = (at_30_hertz(frames), Timeline::new(at_30_hertz(frames)));
            assert!(timeline.slices.is_none());
            for (frame, pair) in times.windows(2).enumerate() {
                let middle = (pair[0] + pair[1]) / 2.0;
                for (time, expected) in [(pair[0], 0.0), (middle, 0.5), (pair[1].next_down(), 1.0)]
                {
                    let (found, fraction) = place(&timeline, time);
                    assert!(found < frames as usize && (0.0..=1.0).contains(&fraction));
                    assert!((found as f32 + fraction - frame as f32 - expected).abs() <= SLACK);
                }
            }
        }
    }

    #[test]
    fn frames_off_the_grid_are_found_exactly() {
        let mut nudged = at_30_hertz(30);
        nudged[7] += 1e-5;
        // After an hour, rounding alone takes a frame off the grid.
        for times in [nudged, at_30_hertz(108_000)] {
            let timeline = Timeline::new(times.clone());
            for (frame, &time) in times[..times.len() - 1].iter().enumerate() {
                assert_eq!(place(&timeline, time), (frame, 0.0));
            }
        }
    }

    #[test]
    fn a_jump_is_passed_at_its_time() {
        let timeline = Timeline::new(vec![0.0, 0.5, 0.5, 1.0]);
        assert_eq!(place(&timeline, 0.5_f32.next_down()).0, 0);
        assert_eq!(place(&timeline, 0.5), (2, 0.0));
    }

    #[test]
    fn times_outside_are_clamped() {
        for timeline in [vec![0.0, 0.5, 1.0], vec![0.0, 0.3, 1.0]].map(Timeline::new) {
            for time in [-1.0, f32::NEG_INFINITY, f32::NAN] {
                assert_eq!(place(&timeline, time), (0, 0.0));
            }
            for time in [1.0, 1e30, f32::INFINITY] {
                assert_eq!(place(&timeline, time), (1, 1.0));
            }
        }
        assert_eq!(place(&Timeline::new(vec![0.0, 0.0]), 0.0), (0, 1.0));
    }
}
