//! From an image's file to Bevy's pixels.

use bevy_asset::RenderAssetUsages;
use bevy_image::{CompressedImageFormats, Image, ImageSampler, ImageType};

/// Decodes an sRGB image, or says why it cannot.
pub(crate) fn decode(file: &sinew::pose::Image, sampler: ImageSampler) -> Result<Image, String> {
    // Each is both an extension and the name of the feature of Bevy's that reads it.
    let format = match file.bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xFF, 0xD8, ..] => "jpeg",
        [b'R', b'I', b'F', b'F', ..] => "webp",
        [b'B', b'M', ..] => "bmp",
        [b'D', b'D', b'S', ..] => "dds",
        // It has no signature.
        _ => "tga",
    };
    let (kind, usage) = (ImageType::Extension(format), RenderAssetUsages::default());
    Image::from_buffer(&file.bytes, kind, CompressedImageFormats::NONE, true, sampler, usage)
        .map_err(|error| {
            let remedy = format!("save it as a PNG, or turn on Bevy's `{format}` feature");
            format!("cannot decode image `{}`: {error}; {remedy}", file.name)
        })
}
