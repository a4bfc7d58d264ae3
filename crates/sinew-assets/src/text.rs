//! Text as editors and exporters save it.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 with a byte order mark. Bytes that are neither are read as Latin-1,
/// which keeps distinct names distinct.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => text.into(),
            Err(_) => rest.iter().copied().map(char::from).collect(),
        },
    }
}

/// Also drops the NULs that writers of fixed-width fields leave, and DOS's closing Ctrl-Z.
pub(crate) fn decode_padded(bytes: &[u8]) -> Cow<'_, str> {
    const PADDING: [char; 2] = ['\0', '\x1a'];
    let text = decode(bytes);
    if PADDING.iter().any(|&c| text.contains(c)) { text.replace(PADDING, "").into() } else { text }
}

/// Enough of a file's text to recognise it by.
pub(crate) fn decode_start(bytes: &[u8]) -> Cow<'_, str> {
    decode(&bytes[..bytes.len().min(4096)])
}
