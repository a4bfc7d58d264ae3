//! Choosing the layers of a player's Plan. Sharing out property by property takes several passes
//! over the pose, so ordinary layers stand in for it wherever they come to the same.

use super::mix::{blended, layers, stacked};
use super::repertoire::{Entry, Families, Repertoire};
use super::{ClipState, Player};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// Every layer is shared out.
    Shared,
    /// The first `len` states play as one layer, and the others override it.
    Ordinary {
        len: usize,
        /// Brings their shares to a sum of 1; or their weights, if they are `on_one_layer`.
        scale: f32,
        on_one_layer: bool,
        shares_morphs: bool,
    },
}

/// Weights that sum to within this of 1 fill their layer exactly, as those of a cross-fade do.
const ROUNDING: f32 = 1e-5;

/// The bottom layers whose clips all animate the same joints, and so can be played as one.
#[derive(Clone, Copy)]
struct Base<'a> {
    /// How many states they have.
    len: usize,
    first: Option<&'a Entry>,
    /// The sum of the clips' shares.
    total: f32,
    /// The weight of the top one.
    top_weight: f32,
    is_one_layer: bool,
    /// None asks for more than all.
    fits: bool,
    /// The clips differ in their morphs.
    is_mixed: bool,
    /// Whether there are morphs on the top one, and below it.
    has_morphs: [bool; 2],
    /// What every clip covers.
    covered: Families,
    joints_covered: Families,
}

impl<'a> Base<'a> {
    const EMPTY: Self = Self {
        len: 0,
        first: None,
        total: 0.0,
        top_weight: 0.0,
        is_one_layer: true,
        fits: true,
        is_mixed: false,
        has_morphs: [false; 2],
        covered: Families::ALL,
        joints_covered: Families::ALL,
    };

    #[inline(always)]
    fn of(states: &[ClipState], clips: &'a Repertoire) -> Self {
        let mut base = Self::EMPTY;
        for layer in layers(states) {
            let Some(larger) = base.with(layer, clips) else { break };
            base = larger;
        }
        base
    }

    /// With one more layer, if that belongs.
    #[inline(always)]
    fn with(mut self, layer: &[ClipState], clips: &'a Repertoire) -> Option<Self> {
        let (mut weight, mut has_morphs) = (0.0, false);
        for state in blended(layer) {
            let entry = clips.of(state);
            let first = *self.first.get_or_insert(entry);
            if state.mask.is_some() || entry.joint_family != first.joint_family {
                return None;
            }
            (weight, has_morphs) = (weight + state.weight, has_morphs | entry.has_morphs);
            self.is_mixed |= entry.family != first.family;
            self.covered = self.covered.shared_with(entry.covered);
            self.joints_covered = self.joints_covered.shared_with(entry.joints_covered);
        }
        self.len += layer.len();
        if weight > 0.0 {
            let (own, below) = stacked(weight);
            self.is_one_layer = self.total == 0.0;
            (self.total, self.top_weight) = (weight * own + self.total * below, weight);
            self.fits &= weight <= 1.0 + ROUNDING;
            self.has_morphs = [has_morphs, self.has_morphs[0] | self.has_morphs[1]];
        }
        Some(self)
    }
}

impl Player {
    pub(super) fn find_shape(&self) -> Shape {
        let clips = &self.controller.graph().repertoire;
        let base = Base::of(self.shown(), clips);
        let upper = &self.shown()[base.len..];
        // The morphs of one layer are shared by weight alone, so all must be on the top one.
        let has_buried_morphs = base.is_mixed && base.has_morphs[1];
        if has_buried_morphs || !layers(upper).all(|layer| self.can_override(layer, &base)) {
            return Shape::Shared;
        }
        Shape::Ordinary {
            len: base.len,
            scale: 1.0 / if base.is_one_layer { base.top_weight } else { base.total },
            on_one_layer: base.is_one_layer,
            shares_morphs: base.is_mixed || blended(upper).any(|state| clips.of(state).has_morphs),
        }
    }

    /// Whether the layer's shares need no scaling: it asks for no more than all, and whatever it
    /// leaves of a property, the `base` takes. Morphs are shared out afterwards, which needs only
    /// that the base's own shares were not scaled.
    #[inline(always)]
    fn can_override(&self, layer: &[ClipState], base: &Base) -> bool {
        let (covered, mut weight) =
            (if base.fits { base.joints_covered } else { base.covered }, 0.0);
        for state in blended(layer) {
            let leaves_nothing =
                || state.weight == 1.0 && self.mask_of(state).is_none_or(|mask| mask.is_sharp);
            if !(covered.has(self.entry(state).family) || leaves_nothing()) {
                return false;
            }
            weight += state.weight;
        }
        weight == 0.0 || weight <= 1.0 + ROUNDING && base.total >= 1.0 - ROUNDING
    }
}
