use std::path::PathBuf;

use sinew_assets::{ImportSettings, load_model};
use sinew_preview::{Actor, Format, Frame};

use crate::support::*;

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn real_characters_fill_the_frame_and_survive_the_palette() {
    let corpus = PathBuf::from(std::env::var_os("SINEW_CORPUS").expect("SINEW_CORPUS is set"));
    for name in [
        "kaykit/Knight",
        "khronos/Fox",
        "khronos/CesiumMan",
        "mixamo/Soldier",
        "khronos/AnimatedMorphCube",
    ] {
        let path = corpus.join(format!("gltf/{name}.glb"));
        let model = load_model(path, &ImportSettings::default()).unwrap().model;
        let film = film(&model, 4, |frame, actor| {
            let locals = model.clips[0].sample(&model.rig, frame as f32 / 25.0);
            Frame::new([Actor::new(actor.model, model.rig.model_matrices(locals))])
        });
        assert_eq!(film.warnings(), [""; 0]);
        let truth = watch(&film, &head_on()).remove(3);
        let span = truth.span(|[_, _, blue]| blue < 200);
        assert!((span.right - span.left).max(span.bottom - span.top) > 90, "{name}: {span:?}");
        assert!(span.top > 2, "{name}: {span:?}");
        let gif = decode_gif(&film.render(Format::Gif, &head_on(), |_, _| {}).unwrap());
        assert!(gif[3].mean_error(&truth) < 1.0, "{name}");
    }
}
