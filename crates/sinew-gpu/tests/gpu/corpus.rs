//! Real exported characters.

use std::path::PathBuf;

use sinew::Step;
use sinew_gpu::draw::{CrowdRenderer, Target};
use sinew_gpu::wgpu::TextureFormat;
use sinew_gpu::{GpuCrowd, PackedModel};

use crate::support::{GPU, assert_shows, poses_of};

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn real_characters_are_posed_as_on_the_cpu_and_their_textures_load() {
    let corpus = PathBuf::from(std::env::var_os("SINEW_CORPUS").expect("SINEW_CORPUS is set"));
    for name in
        ["kaykit/Knight", "khronos/CesiumMan", "mixamo/Soldier", "khronos/AnimatedMorphCube"]
    {
        let model = sinew::load_model(corpus.join(format!("gltf/{name}.glb"))).unwrap();
        let fading = |index: usize| {
            let (mut player, mut step) = (model.player(), Step::new());
            for clip in [index, index + 1].map(|clip| clip % model.clips.len()) {
                let name = Some(model.clips[clip].name.clone()).filter(|name| !name.is_empty());
                player.cross_fade(&*name.unwrap_or(clip.to_string()), 0.3).unwrap();
                player.advance(0.1 + 0.003 * index as f32, &mut step).unwrap();
            }
            player
        };
        let mut players: Vec<_> = (0..80).map(fading).collect();
        let packed = PackedModel::new(&model, players[0].library()).unwrap();
        let mut crowd = GpuCrowd::new(&GPU, &packed, players.len()).unwrap();
        crowd.set_all(&mut players).unwrap();
        assert_eq!(crowd.submit().plans, players.len());
        let worst = assert_shows(&GPU, &crowd, &model, &poses_of(&mut players));
        let clips: usize =
            players[0].library().clips().iter().map(|clip| clip.size_in_bytes()).sum();
        let packed_size = packed.tables().concat().len();
        println!("{name}: {:.3} mm; {clips} bytes of clips pack into {packed_size}", worst * 1e3);
        CrowdRenderer::new(&crowd, &Target::new(TextureFormat::Rgba8UnormSrgb, None)).unwrap();
    }
}
