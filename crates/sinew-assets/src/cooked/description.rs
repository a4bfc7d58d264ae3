//! The description, as MessagePack with the keys of the text format. Unlike JSON, that can hold
//! the infinite slope of a stepped curve.

use serde::Deserialize;
use sinew_animator::desc::ControllerDesc;

use super::container::damaged;
use super::streams::Reader;
use crate::Error;

/// Levels of tables and lists: twice what the text format allows.
const MAX_DEPTH: usize = 128;

/// About the most memory that one stored byte of a description becomes.
const GROWTH: usize = 64;

pub(super) fn encode(desc: &ControllerDesc) -> Result<Vec<u8>, Error> {
    let bytes = rmp_serde::to_vec_named(desc).map_err(unreadable)?;
    // A description made in code could nest too deeply to be read back.
    decode(&bytes)?;
    Ok(bytes)
}

pub(super) fn read(input: &mut Reader) -> Result<ControllerDesc, Error> {
    let bytes: Vec<u8> = input.get()?;
    input.reserve::<[u8; GROWTH]>(bytes.len())?;
    decode(&bytes)
}

fn decode(bytes: &[u8]) -> Result<ControllerDesc, Error> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(bytes);
    decoder.set_max_depth(MAX_DEPTH);
    ControllerDesc::deserialize(&mut decoder).map_err(unreadable)
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    let problem = format!("its description cannot be read ({error})");
    Error { remedy: "cook it again with this version of Sinew".into(), ..damaged(&problem) }
}
