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

/// Runs some statements, and gives their text.
macro_rules! run_and_quote {
    ($($code:tt)*) => {{
        $($code)*
        stringify!($($code)*)
    }};
}

#[test]
fn the_readmes_snippet_runs() -> Result<(), Box<dyn std::error::Error>> {
    let ran = run_and_quote! {
        use sinew::{Pose, Step, Transform};

        let hero = sinew::builtin::character();
        let speed = hero.float("speed")?;
        let mut animator = hero.spawn();
        let (mut step, mut pose, mut body) = (Step::new(), Pose::new(hero.rig()), Transform::IDENTITY);

        animator.set(speed, 3.0)?;
        animator.advance(1.0 / 60.0, &mut step)?;
        step.root_motion().apply_to(&mut body);
        animator.evaluate(&mut pose);
    };
    let page = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../README.md"));
    let snippet = page.split("```rust").nth(1).and_then(|rest| rest.split("```").next());
    let code = snippet.ok_or("no snippet")?.lines().filter_map(|line| line.split("//").next());
    let shown: String = code.flat_map(str::split_whitespace).collect();
    assert_eq!(shown, ran.split_whitespace().collect::<String>());
    Ok(())
}
