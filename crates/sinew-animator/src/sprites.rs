//! Choosing each target's sprite from the clips that are playing.

use std::sync::Arc;

use indexmap::IndexSet;
use sinew_pose::{Sprite, SpriteTrack};

use crate::{Animation, Step};

/// The sprite tracks of a list of clips, with their targets resolved to indices.
#[derive(Debug)]
pub(crate) struct SpriteTable {
    targets: IndexSet<String>,
    /// By clip, each track and its target.
    tracks: Vec<Vec<(usize, SpriteTrack)>>,
}

/// A clip that is playing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playing {
    /// Its place in the list that the table was made from.
    pub clip: usize,
    /// Higher layers win, whatever the weights.
    pub layer: i32,
    /// Within a layer the heaviest wins, and the first of equals. Without weight it never shows.
    pub weight: f32,
    pub seconds: f32,
    /// Its duration, if it starts again from there.
    pub loop_end: Option<f32>,
}

/// The sprites of one update. It holds indices, so that an update touches no reference count.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picks {
    table: Option<Arc<SpriteTable>>,
    /// By target, the clip that has won it and which of that clip's tracks it is.
    winners: Vec<Option<(Playing, usize)>>,
}

impl SpriteTable {
    /// `None` if no clip has a sprite track.
    pub(crate) fn collect<'a>(clips: impl IntoIterator<Item = &'a Animation>) -> Option<Arc<Self>> {
        let mut targets = IndexSet::new();
        let mut resolve = |(target, track): (&str, &SpriteTrack)| {
            (targets.insert_full(target.to_owned()).0, track.clone())
        };
        let tracks = clips
            .into_iter()
            .map(|clip| clip.sprite_tracks().map(&mut resolve).collect())
            .collect();
        (!targets.is_empty()).then(|| Arc::new(Self { targets, tracks }))
    }
}

impl Picks {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.winners.clear();
    }

    /// Gives each target to the heaviest clip of the topmost layer that has it.
    pub(crate) fn pick(&mut self, table: &Arc<SpriteTable>, clips: impl Iterator<Item = Playing>) {
        if !self.table.as_ref().is_some_and(|own| Arc::ptr_eq(own, table)) {
            self.table = Some(table.clone());
        }
        self.winners.clear();
        self.winners.resize(table.targets.len(), None);
        let rank = |playing: Playing| (playing.layer, playing.weight);
        clips.filter(|playing| playing.weight > 0.0).for_each(|playing| {
            for (track, &(target, _)) in table.tracks[playing.clip].iter().enumerate() {
                if self.winners[target].is_none_or(|(best, _)| rank(playing) > rank(best)) {
                    self.winners[target] = Some((playing, track));
                }
            }
        });
    }

    fn get(&self, target: usize) -> Option<(&str, &Sprite)> {
        let (table, (playing, track)) = (self.table.as_ref()?, self.winners[target]?);
        let (_, track) = &table.tracks[playing.clip][track];
        let (_, sprite) = &track.keys()[track.key_at(playing.seconds, playing.loop_end)];
        Some((&table.targets[target], sprite))
    }
}

impl Step {
    /// Each target that a playing clip animates, with the sprite that it shows.
    /// Go on drawing what you drew before for any other.
    pub fn sprites(&self) -> impl Iterator<Item = (&str, &Sprite)> {
        (0..self.sprites.winners.len()).filter_map(|target| self.sprites.get(target))
    }

    /// The sprite of one of the [targets](Step::sprites).
    pub fn sprite(&self, target: &str) -> Option<&Sprite> {
        self.sprites().find(|(name, _)| *name == target).map(|(_, sprite)| sprite)
    }
}
