//! What an animator's layers offer to the choice of sprites.

use super::Animator;
use super::layer::View;
use crate::Step;
use crate::sprites::Playing;

impl Animator {
    /// Sets the [sprites](Step::sprites) of `step` to those on show, as `advance` does last.
    /// Call it for a member of a [`Crowd`](crate::Crowd), or for one that is new or just restored.
    #[inline]
    pub fn write_sprites(&self, step: &mut Step) {
        let graph = self.controller.graph();
        let Some(table) = &graph.sprites else { return step.sprites.clear() };
        let view = |index| View::new(graph, &self.layers, &self.voices, index);
        let views = (0..self.layers.len()).map(view).filter(|view| view.own.weight > 0.0);
        step.sprites.pick(table, views.flat_map(playing));
    }
}

fn playing(view: View<'_>) -> impl Iterator<Item = Playing> {
    view.mix().filter_map(move |(voice, _)| {
        // A stored pose has no leaf, and no sprite.
        let leaf = view.graph.leaves.get(voice.leaf as usize)?;
        let duration = leaf.animation.duration;
        Some(Playing {
            clip: leaf.clip.into(),
            layer: view.index as i32,
            weight: voice.weight,
            seconds: voice.phase * duration,
            loop_end: leaf.is_looping.then_some(duration),
        })
    })
}
