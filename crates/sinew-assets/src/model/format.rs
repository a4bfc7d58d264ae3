use super::{Import, Imported};
use crate::{Error, ErrorKind, text};

/// A family of model files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0 as text or binary, which VRM and VRMA also are.
    Gltf,
}

impl Format {
    /// Recognises a model by its content; `None` for any other file.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        let start = text::decode_start(bytes);
        let json = || start.trim_start().starts_with('{');
        let mentions = |key| text::decode(bytes).contains(key);
        (start.starts_with("glTF")
            || json() && ["\"asset\"", "\"accessors\""].into_iter().any(mentions))
        .then_some(Self::Gltf)
    }

    pub(super) fn require(bytes: &[u8]) -> Result<Self, Error> {
        Self::detect(bytes).ok_or_else(|| {
            let problem = if bytes.is_empty() { "it is empty" } else { "it is not a known model" };
            Error::new(ErrorKind::UnknownFormat, problem, "export it as glTF")
        })
    }

    pub(super) fn read(self, bytes: &[u8], import: &Import) -> Result<Imported, Error> {
        match self {
            #[cfg(feature = "gltf")]
            Self::Gltf => crate::gltf::read(bytes, import),
            #[cfg(not(feature = "gltf"))]
            Self::Gltf => Err(Error::needs_feature("glTF", "gltf")),
        }
    }
}
