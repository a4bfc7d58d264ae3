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
    /// Aseprite's own `.aseprite` or `.ase`.
    Aseprite,
    /// The JSON of a sprite sheet, as Aseprite and TexturePacker export it.
    SpriteJson,
    /// A PNG, JPEG or WebP image, which the `grid` setting cuts into sprites.
    Image,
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
        } else if bytes.get(4..6) == Some(&[0xE0, 0xA5]) && bytes.get(13) == Some(&0) {
            Some(Self::Aseprite)
        } else if start.trim_start().starts_with('{') {
            Self::of_json(&text::decode(bytes))
        } else if is_image(bytes) {
            Some(Self::Image)
        } else if bytes.starts_with(Self::BINARY_FBX) || has_line("FBXHeaderExtension:") {
            Some(Self::Fbx)
        } else {
            (has_line("HIERARCHY") && has_line("ROOT")).then_some(Self::Bvh)
        }
    }

    /// A frame may be called `asset`, and a glTF's extras may hold `frames`.
    fn of_json(text: &str) -> Option<Self> {
        let has = |key: &str| text.contains(&format!("\"{key}\""));
        if has("accessors") || has("asset") && !has("sourceSize") {
            Some(Self::Gltf)
        } else {
            has("frames").then_some(Self::SpriteJson)
        }
    }

    pub(super) fn require(bytes: &[u8]) -> Result<Self, Error> {
        let unknown = |problem, remedy| Error::new(ErrorKind::UnknownFormat, problem, remedy);
        match Self::detect(bytes) {
            Some(format) => Ok(format),
            None if bytes.is_empty() => Err(unknown("it is empty", "export or download it again")),
            None => Err(unknown(
                "it is not glTF, VRM, FBX, BVH or a sprite sheet",
                "export it as one of those",
            )),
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
            #[cfg(feature = "sprites")]
            Self::Aseprite => crate::sprites::aseprite::read(bytes, import),
            #[cfg(feature = "sprites")]
            Self::SpriteJson => crate::sprites::json::read(bytes, import),
            #[cfg(feature = "sprites")]
            Self::Image => crate::sprites::grid::read(bytes, import),
            #[cfg(not(feature = "sprites"))]
            Self::Aseprite | Self::SpriteJson | Self::Image => {
                Err(Error::needs_feature("sprite sheets", "sprites"))
            }
        }
    }
}

fn is_image(bytes: &[u8]) -> bool {
    let is_webp = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    is_webp || bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xFF\xD8\xFF")
}
