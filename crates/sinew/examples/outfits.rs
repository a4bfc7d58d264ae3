//! A crowd of guards who draw their swords as they walk, and a save file of what one wears.

use sinew::outfit::{OutfitSnapshot, Skinner};
use sinew::{Crowd, Fitting, Outfit, Socket, builtin};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Once, when loading.
    let (hero, gear) = (builtin::character(), builtin::gear());
    let hand = Socket::new(hero.rig(), "RightHandSocket")?;
    let armour = Fitting::of(&gear).only("Armour").only("Cape").garment(hero.model())?;
    let sword = Fitting::of(&gear).only("Sword").prop(&hand)?;
    let bare = Outfit::new(hero.model())?.with_slot("armour").with_slot("weapon");

    let mut crowd = Crowd::new(&hero, 10);
    let mut outfits = vec![bare.clone(); crowd.len()];
    for (animator, outfit) in crowd.members_mut().iter_mut().zip(&mut outfits) {
        animator.set(hero.float("speed")?, 1.4)?;
        outfit.wear("armour", &armour)?;
    }

    let mut skinner = Skinner::default();
    for frame in 0..5 {
        outfits[frame].wear("weapon", &sword)?;
        crowd.update(0.2)?;
        let mut vertices = 0;
        for (guard, outfit) in outfits.iter().enumerate() {
            let (matrices, morphs) = (crowd.model_matrices(guard), crowd.morph_weights(guard));
            for mesh in outfit.meshes() {
                // A renderer would draw these, or give `mesh.skin()`'s palette to a shader.
                vertices += skinner.deform(mesh, matrices, morphs).positions.len();
            }
        }
        println!("{} armed, {vertices} vertices", frame + 1);
    }

    // The game's own objects follow a socket too: here, a trail from the sword's point.
    let matrices = crowd.model_matrices(0);
    let point = hand.matrix(matrices).transform_point([0.0, 0.0, 0.82].into());
    let blade = skinner.deform(&sword.meshes()[0], matrices, crowd.morph_weights(0));
    assert!(blade.positions.iter().any(|vertex| vertex.distance(point) < 0.02));

    let saved = outfits[0].snapshot().to_json();
    println!("{saved}");
    let mut loaded = bare;
    loaded.restore(&OutfitSnapshot::from_json(&saved)?, [&armour, &sword])?;
    assert!(loaded == outfits[0] && loaded != outfits[9]);
    Ok(())
}
