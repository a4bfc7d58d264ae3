#![no_main]

use sinew_animator::Step;
use sinew_assets::controller::{Loader, parse, to_toml};
use sinew_assets::{ImportSettings, MemoryResolver, write_glb};
use sinew_pose::Pose;

/// Each asset of the fixture project with its `.meta`, all in one folder.
macro_rules! project {
    ($($folder:literal / $name:literal),*) => {
        MemoryResolver::new()
            $(.with($name, fixture!("unity/Assets/", $folder, "/", $name))
                .with(concat!($name, ".meta"), fixture!("unity/Assets/", $folder, "/", $name, ".meta")))*
    };
}

macro_rules! fixture {
    ($($part:literal),*) => {
        include_bytes!(concat!("../../crates/sinew-assets/tests/fixtures/", $($part),*))
    };
}

// The input takes the place of whichever file it looks like, in a project that uses it.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let has = |word: &str| bytes.windows(word.len()).any(|window| window == word.as_bytes());
    let (file, entry) = match () {
        () if bytes.starts_with(b"\x1f\x8b") => ("a.unitypackage", "a.unitypackage"),
        () if has("ModelImporter") => ("arm.fbx.meta", "arm.fbx.meta"),
        () if has("TextureImporter") => ("Eyes.png.meta", "Blink.anim"),
        () if has("AvatarMask") => ("Arm.mask", "Robot.prefab"),
        () if has("!u!") => ("a.controller", "a.controller"),
        () => return,
    };
    let files = project!(
        "Clips" / "Blink.anim",
        "Clips" / "Idle.anim",
        "Clips" / "Run.anim",
        "Clips" / "Walk.anim",
        "Clips" / "Wave.anim",
        "Robot" / "Arm.mask",
        "Robot" / "Robot.controller",
        "Robot" / "Robot.prefab",
        "Sprites" / "Eyes.png"
    );
    let files = files.with("arm.fbx", fixture!("arm.fbx")).with(file, bytes);
    // Small limits keep the search quick.
    let mut settings = ImportSettings::default();
    (settings.limits.decoded_bytes, settings.limits.keys) = (1 << 22, 1 << 14);
    settings.limits.duration = 20.0;
    let start = sinew_assets::Resolver::read(&files, entry).expect("it was put there");
    let Ok(loaded) = Loader::new().settings(settings).read(&start, entry, &files) else { return };

    let text = to_toml(loaded.controller.desc()).expect("what was loaded can be imported");
    parse(text.as_bytes(), "imported").expect("and read again");
    write_glb(&loaded.model.model).expect("so can its model");
    let (mut animator, mut step) = (loaded.controller.spawn(), Step::new());
    for dt in [0.0, 0.3, 0.9] {
        animator.advance(dt, &mut step).ok();
        animator.evaluate(&mut Pose::new(loaded.controller.rig()));
    }
});
