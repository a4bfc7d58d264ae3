use super::{Import, Imported};
use crate::{Error, ErrorKind, text};

/// A family of model files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0 as text or binary, which VRM and VRMA also are.
    Gltf,
    /// Autodesk FBX as text or binary.
    Fbx,
    /// Biovision motion capture.
    Bvh,
    /// A controller with its model, cooked for shipping.
    Cooked,
}

impl Format {
    pub(crate) const BINARY_FBX: &[u8] = b"Kaydara FBX Binary";
    /// As in PNG, the first and last bytes show up a copy that was made as text.
    pub(crate) const COOKED: &[u8] = b"\x89SINEW\r\n";

    /// Recognises a model by its content; `None` for any other file.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        let start = text::decode_start(bytes);
        let has_line = |word: &str| {
            let begins =
                |line: &str| line.get(..word.len()).is_some_and(|w| w.eq_ignore_ascii_case(word));
            start.split(['\n', '\r']).map(str::trim_start).any(begins)
        };
        if bytes.starts_with(b"glTF") {
            Some(Self::Gltf)
        } else if bytes.starts_with(Self::COOKED) {
            Some(Self::Cooked)
        } else if start.trim_start().starts_with('{') {
            let text = text::decode(bytes);
            ["\"asset\"", "\"accessors\""]
                .iter()
                .any(|key| text.contains(key))
                .then_some(Self::Gltf)
        } else if bytes.starts_with(Self::BINARY_FBX) || has_line("FBXHeaderExtension:") {
            Some(Self::Fbx)
        } else {
            (has_line("HIERARCHY") && has_line("ROOT")).then_some(Self::Bvh)
        }
    }

    pub(super) fn require(bytes: &[u8]) -> Result<Self, Error> {
        let unknown = |problem, remedy| Error::new(ErrorKind::UnknownFormat, problem, remedy);
        match Self::detect(bytes) {
            Some(format) => Ok(format),
            None if bytes.is_empty() => Err(unknown("it is empty", "export or download it again")),
            None => Err(unknown("it is not glTF, VRM, FBX or BVH", "export it as one of those")),
        }
    }

    pub(super) fn read(self, bytes: &[u8], import: &Import) -> Result<Imported, Error> {
        match self {
            #[cfg(feature = "gltf")]
            Self::Gltf => crate::gltf::read(bytes, import),
            #[cfg(not(feature = "gltf"))]
            Self::Gltf => Err(Error::needs_feature("glTF", "gltf")),
            #[cfg(feature = "fbx")]
            Self::Fbx => crate::fbx::read(bytes, import),
            #[cfg(not(feature = "fbx"))]
            Self::Fbx => Err(Error::needs_feature("FBX", "fbx")),
            #[cfg(feature = "bvh")]
            Self::Bvh => crate::bvh::read(bytes, import),
            #[cfg(not(feature = "bvh"))]
            Self::Bvh => Err(Error::needs_feature("BVH", "bvh")),
            #[cfg(feature = "cooked")]
            Self::Cooked => Ok(crate::cooked::read(bytes, "", import.limits())?.model),
            #[cfg(not(feature = "cooked"))]
            Self::Cooked => Err(Error::needs_feature("cooked files", "cooked")),
        }
    }
}
