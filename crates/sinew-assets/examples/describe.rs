//! Says what each model on the command line holds.

use sinew_assets::{ImportSettings, load_model};

fn main() {
    for path in std::env::args().skip(1) {
        match load_model(&path, &ImportSettings::default()) {
            Ok(imported) => {
                let model = &imported.model;
                let (joints, clips) = (model.rig.joints().len(), model.clips.len());
                println!("{path}: {joints} joints, {} parts, {clips} clips", model.parts.len());
                imported.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            }
            Err(error) => eprintln!("error: {error}"),
        }
    }
}
