//! What the fuzz targets share.

use sinew_assets::{
    Attribute, Axis, Format, ImportSettings, MemoryResolver, read_model, write_glb,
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

fn every_setting() -> ImportSettings {
    let mut settings = ImportSettings::default();
    settings.scale = 3.0;
    settings.up_axis = Some(Axis::Z);
    settings.range = Some([0.25, 0.75]);
    settings.normals = Attribute::Compute;
    settings.tangents = Attribute::Compute;
    settings
}
