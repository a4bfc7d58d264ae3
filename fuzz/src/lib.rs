//! What the fuzz targets share.

use sinew_assets::{
    Attribute, Axis, Format, Grid, ImportSettings, MemoryResolver, read_model, write_glb,
};

/// Reads `bytes` if they are of `format`. Whatever is accepted must be written and read again.
pub fn check_model(bytes: &[u8], format: Format) {
    if Format::detect(bytes) != Some(format) {
        return;
    }
    let resolver = MemoryResolver::new();
    for settings in [ImportSettings::default(), every_setting()] {
        let Ok(imported) = read_model(bytes, "input", &resolver, &settings) else { return };
        let glb = write_glb(&imported.model).expect("an imported model is sound");
        read_model(&glb, "output", &resolver, &ImportSettings::default()).expect("so is its copy");
    }
}

/// Reads `bytes` if they are a sprite sheet. Whatever is accepted must be ready to draw.
pub fn check_sheet(bytes: &[u8]) {
    if !matches!(Format::detect(bytes), Some(Format::Aseprite | Format::SpriteJson | Format::Image))
    {
        return;
    }
    let image = include_bytes!("../../crates/sinew-assets/tests/fixtures/sleeve.png");
    let resolver = MemoryResolver::new().with("sheet.png", image);
    for mut settings in [ImportSettings::default(), every_setting()] {
        settings.grid = Some(Grid::new(2, 2));
        // Small limits keep the search quick.
        (settings.limits.decoded_bytes, settings.limits.keys) = (1 << 22, 1 << 14);
        let Ok(imported) = read_model(bytes, "sheet", &resolver, &settings) else { return };
        let tracks = imported.model.clips.iter().flat_map(|clip| clip.sprites.values());
        for (position, uv) in tracks.flat_map(|track| track.keys()).flat_map(|key| key.1.quad(0.5))
        {
            assert!(position.iter().all(|part| part.is_finite()));
            assert!(uv.iter().all(|part| (0.0..=1.0).contains(part)));
        }
    }
}

fn every_setting() -> ImportSettings {
    let mut settings = ImportSettings::default();
    settings.scale = 3.0;
    settings.up_axis = Some(Axis::Z);
    settings.range = Some([0.25, 0.75]);
    settings.normals = Attribute::Compute;
    settings.tangents = Attribute::Compute;
    settings
}
