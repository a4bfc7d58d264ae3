//! A parsed file and its binary data, which is fetched only when something needs it.

use std::cell::OnceCell;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::item;
use super::schema::Root;
use crate::model::Import;
use crate::{Error, ErrorKind};

/// Starts of the names of extensions that Sinew reads, or that change only how a model looks.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_",
    "KHR_techniques_",
    "KHR_xmp",
    "VRM",
];
const HARMLESS_TOPICS: &[&str] = &["_light", "_material", "_texture"];

pub(super) struct Document<'a> {
    pub(super) root: &'a Root,
    pub(super) import: &'a Import<'a>,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    #[cfg(feature = "meshopt")]
    decompressed_views: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Document<'a> {
    pub(super) fn new(
        root: &'a Root,
        binary: Option<&'a [u8]>,
        import: &'a Import,
    ) -> Result<Self, Error> {
        if let Some(name) = root.extensions_required.iter().find(|name| !is_harmless(name)) {
            let problem = format!("it needs `{name}`, which Sinew does not read");
            let error = Error::new(ErrorKind::Unsupported, problem, "export it without that");
            return Err(error.at("extensionsRequired"));
        }
        Ok(Self {
            root,
            import,
            binary,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            #[cfg(feature = "meshopt")]
            decompressed_views: vec![OnceCell::new(); root.buffer_views.len()],
        })
    }

    /// The bytes of a buffer view.
    pub(super) fn view(&self, index: usize) -> Result<&[u8], Error> {
        let view = item(&self.root.buffer_views, "bufferViews", index)?;
        let plain = || self.buffer_range(view.buffer, view.byte_offset, view.byte_length);
        let bytes = match &view.extensions.meshopt {
            None => plain(),
            #[cfg(feature = "meshopt")]
            Some(packed) => cached(&self.decompressed_views[index], || {
                let source =
                    self.buffer_range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                super::meshopt::decompress(source, packed, self.import)
            }),
            // The file may hold an uncompressed copy too.
            #[cfg(not(feature = "meshopt"))]
            Some(_) => plain().map_err(|_| Error::needs_feature("meshopt compression", "meshopt")),
        };
        bytes.map_err(|error| error.at(format!("bufferViews[{index}]")))
    }

    fn buffer_range(&self, index: usize, offset: usize, length: usize) -> Result<&[u8], Error> {
        let (buffer, end) = (self.buffer(index)?, offset.saturating_add(length));
        buffer.get(offset..end).ok_or_else(|| {
            let uri = self.root.buffers[index].uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = uri.map_or(format!("buffers[{index}]"), |uri| format!("`{uri}`"));
            let size = buffer.len();
            Error::malformed(format!("{name} is cut short: it has {size} bytes, not {end}"))
        })
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Error> {
        let bytes = match (&item(&self.root.buffers, "buffers", index)?.uri, self.binary) {
            (Some(uri), _) => cached(&self.buffers[index], || self.fetch(uri)),
            (None, Some(binary)) if index == 0 => Ok(binary),
            (None, _) => Err(Error::malformed("it has no URI and no binary chunk")),
        };
        bytes.map_err(|error| error.at(format!("buffers[{index}]")))
    }

    /// The bytes of a data URI, or of the file that a relative one names.
    pub(super) fn fetch(&self, uri: &str) -> Result<Vec<u8>, Error> {
        let Some(data) = uri.strip_prefix("data:") else {
            return self.import.neighbour(&percent_decode_str(uri).decode_utf8_lossy());
        };
        let config =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        match data.split_once(',') {
            Some((kind, data)) if kind.ends_with(";base64") => {
                let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(data);
                decoded.map_err(|error| Error::malformed(format!("its base64 is broken: {error}")))
            }
            Some((_, data)) => Ok(percent_decode_str(data).collect()),
            None => Err(Error::malformed("its data URI holds no data")),
        }
    }
}

fn is_harmless(extension: &str) -> bool {
    HARMLESS_EXTENSIONS.iter().any(|start| extension.starts_with(start))
        || HARMLESS_TOPICS.iter().any(|topic| extension.contains(topic))
}

fn cached(
    cell: &OnceCell<Vec<u8>>,
    load: impl FnOnce() -> Result<Vec<u8>, Error>,
) -> Result<&[u8], Error> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => load().map(|bytes| &cell.get_or_init(|| bytes)[..]),
    }
}
