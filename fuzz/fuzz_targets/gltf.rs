#![no_main]

use sinew_assets::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sinew_fuzz::check_model(bytes, Format::Gltf));
