//! The samples in the manual are real.
#![cfg(feature = "builtin")]

#[test]
fn each_sample_controller_loads_with_no_warning() {
    let page = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/controllers.md"));
    let samples = page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let samples: Vec<&str> = samples.map(str::trim).collect();
    assert!(samples.len() >= 5, "the samples were not found");
    for sample in samples {
        let is_whole = sample.starts_with("format");
        let head = if is_whole { "" } else { "format = 1\nmodel = \"mannequin.glb\"\n" };
        let hero = sinew::builtin::with_controller(&format!("{head}{sample}")).unwrap();
        assert!(hero.warnings().is_empty(), "{}", hero.warnings());
    }
}
