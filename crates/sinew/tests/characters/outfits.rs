//! Outfits on whole characters.

use std::sync::Arc;

use sinew::outfit::{Piece, Skinner};
use sinew::pose::Deformed;
use sinew::{
    Affine, Character, Fitting, LoadedModel, Model, Outfit, Pose, Socket, Step, Vec3, builtin,
};

fn corpus(path: &str) -> String {
    format!("{}/gltf/{path}", std::env::var("SINEW_CORPUS").expect("SINEW_CORPUS names the corpus"))
}

/// `model` looping a clip of `clips`.
fn looping(model: &str, clips: &str, clip: &str) -> Character {
    let text = format!(
        "format = 1\nmodel = '{model}'\nclips.c = {{ from = '{clips}#{clip}', loop = true }}
[[layers]]\nname = 'Base'\nstates.S.play = 'c'"
    );
    let files = |path: &str| Ok(std::fs::read(corpus(path))?);
    sinew::read(text.as_bytes(), "hero.toml", &files).unwrap()
}

/// The model matrices at each tenth of the first second.
fn poses(hero: &Character) -> Vec<Vec<Affine>> {
    let (mut animator, mut step, mut pose) = (hero.spawn(), Step::new(), Pose::new(hero.rig()));
    let frame = |_| {
        animator.advance(0.1, &mut step).unwrap();
        animator.evaluate(&mut pose);
        pose.model_matrices()
    };
    (0..10).map(frame).collect()
}

fn worn(piece: &Piece, matrices: &[Affine]) -> Vec<Vec3> {
    let (mut skinner, meshes) = (Skinner::default(), piece.meshes().iter());
    meshes.flat_map(|mesh| skinner.deform(mesh, matrices, &[0.0; 3]).positions.clone()).collect()
}

/// The vertices of a model's own mesh, with no outfit involved.
fn authored(model: &Model, mesh: &str, matrices: &[Affine]) -> Vec<Vec3> {
    let (joint, mut deformed) = (model.rig.joint(mesh).unwrap(), Deformed::default());
    let positions = |part| {
        model.deform(part, matrices, &[0.0; 3], &mut deformed);
        deformed.positions.clone()
    };
    model.parts.iter().filter(|part| part.joint == joint).flat_map(positions).collect()
}

#[track_caller]
fn assert_same(found: &[Vec3], expected: &[Vec3]) {
    assert!(!found.is_empty() && found.len() == expected.len());
    let worst = found.iter().zip(expected).map(|(a, &b)| a.distance(b)).fold(0.0, f32::max);
    assert!(worst < 1e-5, "{worst} m apart");
}

fn shares_meshes(piece: &Piece, source: &LoadedModel) -> bool {
    let is_shared = |mesh| source.parts.iter().any(|part| Arc::ptr_eq(&part.mesh, mesh));
    piece.meshes().iter().all(|worn| is_shared(worn.mesh()))
}

#[test]
fn gear_stays_where_it_was_modelled_and_does_not_fit_another_skeleton() {
    let (hero, gear) = (builtin::character(), builtin::gear());
    for mesh in ["Armour", "Cape", "Helmet"] {
        let piece = Fitting::of(&gear).only(mesh).garment(hero.model()).unwrap();
        let expected = authored(&gear, mesh, &gear.rig.rest_matrices());
        assert_same(&worn(&piece, &hero.rig().rest_matrices()), &expected);
        assert_eq!(piece.extra_joints(), if mesh == "Cape" { &["CapeHem"][..] } else { &[] });
    }
    let error = Fitting::of(&gear).only("Armour").garment(&builtin::brute()).unwrap_err();
    assert!(error.to_string().contains("needs joint `Hips`"), "{error}");
}

#[test]
fn an_untouched_outfit_is_the_model_itself() {
    let hero = builtin::character();
    let (outfit, matrices) = (Outfit::new(hero.model()).unwrap(), &poses(&hero)[5]);
    assert_eq!(outfit.slots().map(|slot| slot.name).collect::<Vec<_>>(), ["Face", "Body"]);
    for (slot, piece) in outfit.shown() {
        assert_eq!(worn(piece, matrices), authored(hero.model(), slot, matrices));
    }
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn the_farmer_walks_in_the_workers_head_and_legs() {
    let farmer = looping("modular/Farmer.glb", "mixamo/character-animations-pack.glb", "Walking");
    let worker = sinew::load_model(corpus("modular/Worker.glb")).unwrap();
    let (mut outfit, poses) = (Outfit::new(farmer.model()).unwrap(), poses(&farmer));
    for (slot, mesh) in [("Farmer_Head", "Worker_Head"), ("Farmer_Pants", "Worker_Legs")] {
        let piece = Fitting::of(&worker).only(mesh).garment(farmer.model()).unwrap();
        outfit.wear(slot, &piece).unwrap();
        assert!(shares_meshes(&piece, &worker));
        for matrices in &poses {
            // The two files number their joints alike, so the worker can take the farmer's pose.
            assert_same(&worn(&piece, matrices), &authored(&worker, mesh, matrices));
        }
        assert!(worn(&piece, &poses[0])[0].distance(worn(&piece, &poses[5])[0]) > 0.1);
    }
    let names: Vec<_> = outfit.shown().map(|(_, piece)| piece.name()).collect();
    assert_eq!(names, ["Farmer_Body", "Farmer_Feet", "Worker_Head", "Worker_Legs"]);

    let error = Fitting::of(&builtin::gear()).only("Armour").garment(farmer.model()).unwrap_err();
    assert!(error.to_string().contains("needs joint `Spine`"), "{error}");
}

#[test]
#[ignore = "needs the corpus: set SINEW_CORPUS"]
fn the_knight_swaps_weapons_in_mid_swing() {
    let knight = looping("kaykit/Knight.glb", "", "1H_Melee_Attack_Chop");
    let (model, hand) = (knight.model(), Socket::new(knight.rig(), "handslot.r").unwrap());
    let swords = ["1H_Sword", "2H_Sword"];
    let pieces = swords.map(|sword| Fitting::of(model).only(sword).prop(&hand).unwrap());
    let mut outfit = Outfit::new(model).unwrap().with_slot("weapon");
    swords.iter().for_each(|sword| outfit.hide(sword).unwrap());
    for (frame, matrices) in poses(&knight).iter().enumerate() {
        outfit.wear("weapon", &pieces[frame % 2]).unwrap();
        let (_, held) = outfit.shown().last().unwrap();
        assert_same(&worn(held, matrices), &authored(model, swords[frame % 2], matrices));
        assert!(shares_meshes(held, model) && outfit.shown().count() == 14);
    }
}
