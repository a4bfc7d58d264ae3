use sinew_pose::{Joint, Transform, Vec3};

use super::words::{Words, unexpected};
use crate::Error;
use crate::model::Import;

/// What one column of the motion drives.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub(super) joint: usize,
    pub(super) property: Property,
    /// 0 for X, 1 for Y, 2 for Z.
    pub(super) axis: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

/// The joints, with an unnamed one for each End Site, and the channels in the motion's order.
pub(super) fn read(
    words: &mut Words,
    import: &Import,
) -> Result<(Vec<Joint>, Vec<Channel>), Error> {
    words.expect("HIERARCHY")?;
    let (mut joints, mut channels, mut open) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        let parent = open.last().copied();
        let name = match parent {
            None if words.accept("ROOT") => words.name(),
            None if !joints.is_empty() => return Ok((joints, channels)),
            None => return Err(unexpected(words.next(), "`ROOT`")),
            Some(_) if words.accept("JOINT") => words.name(),
            Some(_) if words.accept("End") || words.accept("EndSite") => &words.name()[..0],
            Some(_) if words.accept("}") => {
                open.pop();
                continue;
            }
            Some(_) => return Err(unexpected(words.next(), "`JOINT`, `End Site` or `}`")),
        };
        open.push(joints.len());
        import.limits().check_depth(open.len())?;
        import.limits().check_joints(joints.len() + 1)?;
        let offset = read_properties(words, joints.len(), &mut channels)?;
        joints.push(Joint::new(
            name,
            parent,
            Transform { translation: offset, ..Transform::IDENTITY },
        ));
    }
}

/// Reads what comes before a joint's children, and returns its offset.
fn read_properties(
    words: &mut Words,
    joint: usize,
    channels: &mut Vec<Channel>,
) -> Result<Vec3, Error> {
    words.expect("{")?;
    let mut offset = Vec3::ZERO;
    loop {
        if words.accept("OFFSET") {
            offset = Vec3::new(words.number()?, words.number()?, words.number()?);
        } else if words.accept("CHANNELS") {
            for _ in 0..words.count()? {
                let word = words.next();
                let channel = word.and_then(|word| channel(word, joint));
                channels
                    .push(channel.ok_or_else(|| unexpected(word, "a channel like `Xrotation`"))?);
            }
        } else {
            return Ok(offset);
        }
    }
}

fn channel(word: &str, joint: usize) -> Option<Channel> {
    let word = word.to_ascii_lowercase();
    let (axis, property) = word.split_at_checked(1)?;
    let property = match property {
        "position" => Property::Position,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return None,
    };
    Some(Channel { joint, property, axis: "xyz".find(axis)? })
}
