//! The header and the streams, as docs/cooking.md describes them, to change a file from inside.

const HEADER: usize = 24;

/// Every stream of every section, inflated.
pub(crate) fn streams(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut body, mut streams) = (&file[HEADER..], Vec::new());
    while !body.is_empty() {
        let (length, stored) = (take_count(&mut body), take_count(&mut body));
        let stored = body.split_off(..stored).unwrap();
        streams.push(match stored.len() == length {
            true => stored.to_vec(),
            false => miniz_oxide::inflate::decompress_to_vec(stored).unwrap(),
        });
    }
    streams
}

/// A file of those streams, uncompressed.
pub(crate) fn file_of(streams: &[Vec<u8>]) -> Vec<u8> {
    let stored = |stream: &Vec<u8>| [count(stream.len()).repeat(2), stream.clone()].concat();
    sealed(&streams.iter().flat_map(stored).collect::<Vec<u8>>())
}

pub(crate) fn body(file: &[u8]) -> &[u8] {
    &file[HEADER..]
}

/// `body` under a header that vouches for it.
pub(crate) fn sealed(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [&b"\x89SINEW\r\n\x01\0\0\0"[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

pub(crate) fn count(count: usize) -> Vec<u8> {
    if count < 0x80 {
        vec![count as u8]
    } else {
        [vec![count as u8 | 0x80], self::count(count >> 7)].concat()
    }
}

fn take_count(bytes: &mut &[u8]) -> usize {
    let byte = usize::from(*bytes.split_off_first().unwrap());
    if byte < 0x80 { byte } else { byte - 0x80 + (take_count(bytes) << 7) }
}
