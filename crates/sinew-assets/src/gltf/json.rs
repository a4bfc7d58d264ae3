//! From text to the [schema](super::schema), with the place of any fault.

use serde_json::Value;

use super::container::wrong_version;
use super::schema::Root;
use crate::{Error, Place, text};

pub(super) fn parse(json: &[u8]) -> Result<Root, Error> {
    let text = text::decode_padded(json);
    let Ok(root) = serde_json::from_str::<Root>(&text) else { return parse_slowly(&text) };
    check_version(root.asset.version.as_deref())?;
    Ok(root)
}

/// Finds what is wrong with a file, unless that is only how it spells its integers.
fn parse_slowly(text: &str) -> Result<Root, Error> {
    let mut tree: Value = serde_json::from_str(text).map_err(|error| {
        let cut = if error.is_eof() { "the file is cut short: " } else { "" };
        Error::malformed(format!("{cut}{error}")).at(Place::Line(error.line()))
    })?;
    check_version(tree["asset"]["version"].as_str())?;
    restore_integers(&mut tree);
    serde_path_to_error::deserialize(tree)
        .map_err(|error| Error::malformed(error.inner().to_string()).at(error.path().to_string()))
}

fn check_version(version: Option<&str>) -> Result<(), Error> {
    let error = match version {
        Some(version) if version.split('.').next() == Some("2") => return Ok(()),
        Some(version) => wrong_version(version),
        None => Error::malformed("it states no glTF version"),
    };
    Err(error.at("asset.version"))
}

/// An index or a count may be written `3.0` or `3e0`.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(members) => members.values_mut().for_each(restore_integers),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| number as u32 as f64 == number) {
                *value = (whole as u32).into();
            }
        }
    }
}
