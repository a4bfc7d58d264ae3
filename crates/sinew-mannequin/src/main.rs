//! Rewrites the models in `crates/sinew/assets`.

use std::path::Path;
use std::process::ExitCode;

use sinew_assets::{Error, write_atomically, write_glb};
use sinew_mannequin::{brute, gear, mannequin};

fn main() -> ExitCode {
    match write_files() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn write_files() -> Result<(), Error> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("sinew").join("assets");
    for (name, model) in
        [("mannequin.glb", mannequin()), ("brute.glb", brute()), ("gear.glb", gear())]
    {
        let (path, bytes) = (folder.join(name), write_glb(&model)?);
        write_atomically(&path, &bytes)?;
        let vertices: usize = model.parts.iter().map(|part| part.mesh.positions.len()).sum();
        let (joints, size) = (model.rig.joints().len(), bytes.len());
        println!("{}: {joints} joints, {vertices} vertices, {size} bytes", path.display());
    }
    Ok(())
}
