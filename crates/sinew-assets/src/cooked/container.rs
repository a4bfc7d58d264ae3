//! The header: what the file is, which version, how long, and its checksum.

use crate::{Error, ErrorKind, Format, Place};

/// The version that this release writes. It reads this one and every earlier one.
const VERSION: u32 = 1;

pub(super) fn seal(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    let header =
        [Format::COOKED, &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()];
    [&header.concat(), body].concat()
}

/// The body of a whole and undamaged file.
pub(super) fn open(bytes: &[u8]) -> Result<&[u8], Error> {
    let Some(mut body) = bytes.strip_prefix(Format::COOKED) else {
        let remedy = "make one with `sinew cook`, and copy it as a binary file";
        return Err(Error::new(ErrorKind::UnknownFormat, "it is not a cooked file", remedy));
    };
    let cut_short = || damaged("the file is cut short").at(Place::Byte(bytes.len()));
    let version = u32::from_le_bytes(field(&mut body).ok_or_else(cut_short)?);
    if !(1..=VERSION).contains(&version) {
        let problem = format!("it is of version {version}, and this Sinew reads up to {VERSION}");
        let remedy = "update Sinew, or cook it again with this one";
        return Err(Error::new(ErrorKind::Unsupported, problem, remedy));
    }
    let length = u64::from_le_bytes(field(&mut body).ok_or_else(cut_short)?);
    let checksum = u32::from_le_bytes(field(&mut body).ok_or_else(cut_short)?);
    if (body.len() as u64) < length {
        Err(cut_short())
    } else if body.len() as u64 > length {
        Err(damaged("there are bytes after its end"))
    } else if crc32fast::hash(body) != checksum {
        Err(damaged("its checksum does not match"))
    } else {
        Ok(body)
    }
}

fn field<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

pub(super) fn damaged(problem: &str) -> Error {
    Error::new(ErrorKind::Malformed, problem, "copy or cook the file again")
}
