//! Biovision motion capture: a hierarchy, then a line of numbers for each frame.

mod hierarchy;
mod motion;
mod words;

use sinew_pose::{Model, Rig};

use self::words::Words;
use crate::model::Import;
use crate::{Error, Format, Imported, Place, text};

pub(crate) fn read(bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    let text = text::decode_padded(bytes);
    let mut words = Words::new(&text);
    let model = read_model(&mut words, import).map_err(|e| e.at(Place::Line(words.line())))?;
    Ok(Imported::new(model, Format::Bvh))
}

fn read_model(words: &mut Words, import: &Import) -> Result<Model, Error> {
    let (joints, channels) = hierarchy::read(words, import)?;
    let mut model = Model::new(Rig::new(joints)?);
    model.clips.extend(motion::read(words, &model.rig, &channels, import)?);
    Ok(model)
}
