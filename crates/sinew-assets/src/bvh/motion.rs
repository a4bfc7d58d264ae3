use sinew_pose::{JointTracks, KeyValue, Quat, RawClip, Rig, Track, Transform, Vec3};

use super::hierarchy::{Channel, Property};
use super::words::Words;
use crate::model::{Import, collapse};
use crate::{Error, Place, WarningKind};

/// `None` for a file with a skeleton but no frames.
pub(super) fn read(
    words: &mut Words,
    rig: &Rig,
    channels: &[Channel],
    import: &Import,
) -> Result<Option<RawClip>, Error> {
    if words.is_done() {
        let message = "it has no `MOTION`, so there is no clip".to_owned();
        import.warn(WarningKind::Repaired, Place::Line(words.line()), message);
        return Ok(None);
    }
    let header = Header::read(words)?;
    let numbers = read_frames(words, channels.len(), import)?;
    let frames = numbers.len().checked_div(channels.len()).unwrap_or(0);
    header.check(frames, import)?;
    let Some(last) = frames.checked_sub(1) else { return Ok(None) };

    let mut clip = RawClip::new(import.stem(), header.time_of(last));
    clip.frame_rate = Some(1.0 / header.frame_time).filter(|rate| rate.is_finite() && *rate > 0.0);
    let mut column = 0;
    for own in channels.chunk_by(|a, b| a.joint == b.joint) {
        import.reserve_keys::<Transform>(frames)?;
        let rest = rig.joints()[own[0].joint].rest;
        let rows = numbers.chunks_exact(channels.len()).enumerate();
        let keys =
            rows.map(|(frame, row)| (header.time_of(frame), pose(rest, own, &row[column..])));
        clip.joints.insert(own[0].joint, tracks(own, &keys.collect::<Vec<_>>()));
        column += own.len();
    }
    Ok(Some(clip))
}

struct Header {
    frames: u64,
    frames_line: Place,
    frame_time: f32,
    time_line: Place,
}

impl Header {
    fn read(words: &mut Words) -> Result<Self, Error> {
        words.expect("MOTION")?;
        words.expect("Frames")?;
        words.accept(":");
        let (frames, frames_line) = (words.count()?, Place::Line(words.line()));
        words.expect("Frame")?;
        words.expect("Time")?;
        words.accept(":");
        let (frame_time, time_line) = (words.number()?, Place::Line(words.line()));
        Ok(Self { frames, frames_line, frame_time, time_line })
    }

    /// Holds the header against the frames that are really there.
    fn check(&self, frames: usize, import: &Import) -> Result<(), Error> {
        if frames > 1 && self.frame_time <= 0.0 {
            return Err(
                Error::malformed("the frame time must be above 0").at(self.time_line.clone())
            );
        }
        let duration = self.time_of(frames.saturating_sub(1));
        import.limits().check_duration(duration).map_err(|e| e.at(self.time_line.clone()))?;
        if frames as u64 != self.frames {
            let message =
                format!("it claims {} frames but has {frames}, which are used", self.frames);
            import.warn(WarningKind::Repaired, self.frames_line.clone(), message);
        }
        Ok(())
    }

    fn time_of(&self, frame: usize) -> f32 {
        frame as f32 * self.frame_time.abs()
    }
}

/// Every whole frame's numbers. A frame may wrap, but must end where a line does.
fn read_frames(words: &mut Words, width: usize, import: &Import) -> Result<Vec<f32>, Error> {
    let mut numbers = Vec::new();
    while !words.is_done() {
        import.reserve::<f32>(width)?;
        let start = numbers.len();
        numbers.push(words.number()?);
        let line = Place::Line(words.line());
        read_line(words, &mut numbers)?;
        let in_line = numbers.len() - start;
        while numbers.len() - start < width && !words.is_done() {
            numbers.push(words.number()?);
            read_line(words, &mut numbers)?;
        }
        if numbers.len() - start > width {
            let problem = format!("it has {in_line} numbers, but there are {width} channels");
            return Err(Error::malformed(problem).at(line));
        } else if numbers.len() - start < width {
            import.warn(
                WarningKind::Repaired,
                line,
                "the last frame is cut short, and is left out".into(),
            );
            numbers.truncate(start);
        }
    }
    Ok(numbers)
}

fn read_line(words: &mut Words, numbers: &mut Vec<f32>) -> Result<(), Error> {
    while !words.at_line_end() {
        numbers.push(words.number()?);
    }
    Ok(())
}

/// Positions replace the offset, and each rotation is about the axes that those before it left.
fn pose(rest: Transform, channels: &[Channel], numbers: &[f32]) -> Transform {
    let (mut position, mut scale) = (rest.translation.to_array(), rest.scale.to_array());
    let mut rotation = Quat::IDENTITY;
    for (&Channel { property, axis, .. }, &number) in channels.iter().zip(numbers) {
        match property {
            Property::Position => position[axis] = number,
            Property::Scale => scale[axis] = number,
            Property::Rotation => {
                let axis = [Vec3::X, Vec3::Y, Vec3::Z][axis];
                rotation = rotation * Quat::from_axis_angle(axis, number.to_radians());
            }
        }
    }
    Transform { translation: position.into(), rotation, scale: scale.into() }
}

fn tracks(channels: &[Channel], keys: &[(f32, Transform)]) -> JointTracks {
    fn track<T: KeyValue>(keys: &[(f32, Transform)], part: fn(&Transform) -> T) -> Track<T> {
        collapse(Track::linear(keys.iter().map(|(time, pose)| (*time, part(pose)))))
    }
    let has = |property| channels.iter().any(|channel| channel.property == property);
    JointTracks {
        translation: has(Property::Position).then(|| track(keys, |pose| pose.translation)),
        rotation: has(Property::Rotation).then(|| track(keys, |pose| pose.rotation)),
        scale: has(Property::Scale).then(|| track(keys, |pose| pose.scale)),
    }
}
