//! What an animator's layers offer to the choice of sprites.

use super::layer::View;
use super::update::Update;
use crate::sprites::Playing;

impl Update<'_> {
    #[inline]
    pub(super) fn pick_sprites(&mut self) {
        let Some(table) = &self.graph.sprites else { return };
        let views = (0..self.layers.len())
            .map(|index| View::new(self.graph, self.layers, self.voices, index));
        self.step.sprites.pick(table, views.filter(|view| view.own.weight > 0.0).flat_map(playing));
    }
}

fn playing(view: View<'_>) -> impl Iterator<Item = Playing> {
    view.mix().filter_map(move |(voice, _)| {
        // A stored pose has no leaf, and no sprite.
        let leaf = view.graph.leaves.get(voice.leaf as usize)?;
        let duration = view.graph.animation(leaf).duration;
        Some(Playing {
            clip: leaf.clip.into(),
            layer: view.index as i32,
            weight: voice.weight,
            seconds: voice.phase * duration,
            loop_end: leaf.is_looping.then_some(duration),
        })
    })
}
