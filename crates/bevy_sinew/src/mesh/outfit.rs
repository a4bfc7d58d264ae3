//! What the game says a character wears.

use std::collections::BTreeMap;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;

use crate::{Character, Socket};

/// Changes to what a character wears, slot by slot. Every character has one, at first with none.
///
/// Each of the model's meshes has a slot, named as its node is; any other name makes a new slot.
/// A slot keeps what it had until a garment has loaded. One that does not fit is a
/// [`Problem`](crate::Problem), and changes nothing.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Outfit {
    pub(super) slots: BTreeMap<String, Slot>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Slot {
    pub garment: Option<Garment>,
    pub is_hidden: bool,
}

/// Meshes of another model, to be moved by the wearer's joints of the same names.
#[derive(Clone, Debug, PartialEq)]
pub struct Garment {
    pub(super) source: Handle<Character>,
    pub(super) cut: Cut,
}

/// Which of a model's meshes a garment is, and how it goes on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cut {
    pub only: Vec<String>,
    pub socket: Option<Socket>,
}

impl Garment {
    /// All the meshes of a model.
    pub fn new(source: Handle<Character>) -> Self {
        Self { source, cut: Cut::default() }
    }

    /// Only the mesh on the node of this name, as in [`sinew::Fitting::only`].
    #[must_use]
    pub fn only(mut self, node: impl Into<String>) -> Self {
        self.cut.only.push(node.into());
        self
    }

    /// Held rigidly at a socket, as a sword is.
    #[must_use]
    pub fn held_at(mut self, socket: Socket) -> Self {
        self.cut.socket = Some(socket);
        self
    }
}

impl Outfit {
    /// Like [`wear`](Self::wear), while spawning.
    #[must_use]
    pub fn with(mut self, slot: &str, garment: Garment) -> Self {
        self.wear(slot, garment);
        self
    }

    /// Puts a garment in a slot in place of whatever is there, and shows it.
    pub fn wear(&mut self, slot: &str, garment: Garment) {
        *self.slot(slot) = Slot { garment: Some(garment), is_hidden: false };
    }

    /// Returns a slot to how it began: showing the model's own mesh, or empty.
    pub fn take_off(&mut self, slot: &str) {
        self.slots.remove(slot);
    }

    /// Stops a slot being drawn.
    pub fn hide(&mut self, slot: &str) {
        self.slot(slot).is_hidden = true;
    }

    /// Undoes [`hide`](Self::hide).
    pub fn show(&mut self, slot: &str) {
        self.slot(slot).is_hidden = false;
    }

    /// What was put in a slot.
    pub fn garment(&self, slot: &str) -> Option<&Garment> {
        self.slots.get(slot)?.garment.as_ref()
    }

    fn slot(&mut self, name: &str) -> &mut Slot {
        self.slots.entry(name.to_owned()).or_default()
    }
}
