//! GLB: a header, a JSON chunk and a binary chunk.

use crate::{Error, ErrorKind, Place};

const MAGIC: &[u8] = b"glTF";
const JSON: &[u8] = b"JSON";
const BINARY: &[u8] = b"BIN\0";
const HEADER: usize = 12;

/// The JSON and the binary chunk of a GLB, or all of a text file.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Error> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, None));
    }
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(wrong_version(version).at(Place::Byte(4)));
    }
    let bytes = span(bytes, 0, word(bytes, 8)?)?;
    let (mut json, mut binary) = (None, None);
    let mut offset = HEADER;
    while offset < bytes.len() && binary.is_none() {
        let data = span(bytes, offset + 8, word(bytes, offset)?)?;
        match span(bytes, offset + 4, 4)? {
            JSON => json = json.or(Some(data)),
            BINARY => binary = Some(data),
            _ => {}
        }
        offset += 8 + data.len();
    }
    let json = json.ok_or_else(|| Error::malformed("no JSON chunk").at(Place::Byte(HEADER)))?;
    Ok((json, binary))
}

/// A GLB of these two chunks.
pub(super) fn join(json: &[u8], binary: &[u8]) -> Result<Vec<u8>, Error> {
    let mut glb = [MAGIC, &2u32.to_le_bytes(), &[0; 4]].concat();
    for (kind, data, padding) in [(JSON, json, b' '), (BINARY, binary, 0)] {
        if !data.is_empty() {
            glb.extend(length_word(data.len().next_multiple_of(4))?);
            glb.extend_from_slice(kind);
            glb.extend_from_slice(data);
            glb.resize(glb.len().next_multiple_of(4), padding);
        }
    }
    let length = length_word(glb.len())?;
    glb[8..HEADER].copy_from_slice(&length);
    Ok(glb)
}

fn length_word(length: usize) -> Result<[u8; 4], Error> {
    let too_long =
        |_| Error::new(ErrorKind::Limit, "a GLB holds at most 4 GiB", "write fewer clips");
    u32::try_from(length).map(u32::to_le_bytes).map_err(too_long)
}

pub(super) fn wrong_version(version: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, format!("it is glTF {version}"), "export it as glTF 2.0")
}

fn word(bytes: &[u8], offset: usize) -> Result<usize, Error> {
    let word = span(bytes, offset, 4)?;
    Ok(u32::from_le_bytes([word[0], word[1], word[2], word[3]]) as usize)
}

fn span(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8], Error> {
    let end = offset.saturating_add(length);
    bytes.get(offset..end).ok_or_else(|| {
        let problem = format!("the file is cut short: it should go on to byte {end}");
        Error::malformed(problem).at(Place::Byte(bytes.len()))
    })
}
