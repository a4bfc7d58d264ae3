//! What a character wears and holds.
//!
//! A [`Fitting`] turns meshes of any model into a [`Piece`], once. Each character's [`Outfit`] says
//! which piece is in which slot. None of it is part of an animator, so changing clothes cannot
//! disturb the motion, and any source of model matrices will do: an animator, a player or a crowd.

mod error;
mod export;
mod fitting;
mod pairing;
mod piece;
mod snapshot;
mod socket;

use std::sync::Arc;

use indexmap::IndexMap;
use sinew_pose::{Model, Rig, UnknownName};

pub use error::Error;
pub use fitting::Fitting;
pub use piece::{Piece, Skinner, WornMesh};
pub use snapshot::OutfitSnapshot;
pub use socket::Socket;

/// One character's slots, each with the piece that is in it and whether that shows.
///
/// Make one for a model and clone it for each character: a clone owns 16 bytes a slot, and shares
/// the rest. For rollback, `clone_from` reuses memory. A refused call changes nothing.
#[derive(Debug, PartialEq)]
pub struct Outfit {
    body: Arc<Body>,
    /// One for each of the body's slots.
    worn: Vec<Worn>,
}

#[derive(Clone, Debug, PartialEq)]
struct Body {
    rig: Rig,
    /// By name, with the model's own piece if it has one there.
    slots: IndexMap<String, Option<Piece>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Worn {
    /// In place of the model's own.
    piece: Option<Piece>,
    is_hidden: bool,
}

/// One slot of an [`Outfit`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Slot<'a> {
    /// What the outfit's methods know it by.
    pub name: &'a str,
    /// What was put on, or else the model's own mesh.
    pub piece: Option<&'a Piece>,
    /// Whether it is left undrawn.
    pub is_hidden: bool,
}

impl Outfit {
    /// The model as it was authored. Each of its meshes has a slot, named as the mesh's node is,
    /// or by that joint's number if it has no name.
    pub fn new(model: &Model) -> Result<Self, Error> {
        model.validate()?;
        let mut meshes: IndexMap<String, Vec<WornMesh>> = IndexMap::new();
        for part in &model.parts {
            let mesh = WornMesh::own(model, part);
            meshes.entry(mesh.name().to_owned()).or_default().push(mesh);
        }
        let slot = |(name, meshes): (String, _)| {
            (name.clone(), Some(Piece::new(name, &model.rig, meshes, Vec::new())))
        };
        let body = Body { rig: model.rig.clone(), slots: meshes.into_iter().map(slot).collect() };
        Ok(Self { worn: vec![Worn::default(); body.slots.len()], body: body.into() })
    }

    /// Adds an empty slot, such as `weapon`, unless it has one of that name.
    #[must_use]
    pub fn with_slot(mut self, name: &str) -> Self {
        if !self.body.slots.contains_key(name) {
            Arc::make_mut(&mut self.body).slots.insert(name.to_owned(), None);
            self.worn.push(Worn::default());
        }
        self
    }

    /// Puts `piece` in a slot in place of whatever is there, and shows it. Nothing is allocated.
    pub fn wear(&mut self, slot: &str, piece: &Piece) -> Result<(), Error> {
        piece.check_fits(&self.body.rig)?;
        *self.worn_mut(slot)? = Worn { piece: Some(piece.clone()), is_hidden: false };
        Ok(())
    }

    /// Returns a slot to how it began: showing the model's own mesh, or empty.
    pub fn take_off(&mut self, slot: &str) -> Result<(), Error> {
        self.worn_mut(slot).map(|worn| *worn = Worn::default())
    }

    /// Stops a slot being drawn. Its piece stays in it.
    pub fn hide(&mut self, slot: &str) -> Result<(), Error> {
        self.worn_mut(slot).map(|worn| worn.is_hidden = true)
    }

    /// Undoes [`Outfit::hide`].
    pub fn show(&mut self, slot: &str) -> Result<(), Error> {
        self.worn_mut(slot).map(|worn| worn.is_hidden = false)
    }

    /// Every slot: the model's own in its order, then those that were added.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot<'_>> {
        self.body.slots.iter().zip(&self.worn).map(|((name, own), worn)| Slot {
            name,
            piece: worn.piece.as_ref().or(own.as_ref()),
            is_hidden: worn.is_hidden,
        })
    }

    /// The pieces that show, each with its slot's name.
    pub fn shown(&self) -> impl Iterator<Item = (&str, &Piece)> {
        self.slots()
            .filter(|slot| !slot.is_hidden)
            .filter_map(|slot| Some((slot.name, slot.piece?)))
    }

    /// All that there is to draw.
    pub fn meshes(&self) -> impl Iterator<Item = &WornMesh> {
        self.shown().flat_map(|(_, piece)| piece.meshes())
    }

    /// What shows, as a model with the wearer's rig and no clips, for pictures and files.
    /// Unlike wearing, this copies props and meshes whose morphs are not the wearer's.
    pub fn to_model(&self) -> Model {
        export::model(&self.body.rig, self.meshes())
    }

    fn worn_mut(&mut self, slot: &str) -> Result<&mut Worn, Error> {
        let slots = &self.body.slots;
        let index = slots.get_index_of(slot);
        Ok(&mut self.worn[index.ok_or_else(|| UnknownName::new("slot", slot, slots.keys()))?])
    }
}

impl Clone for Outfit {
    fn clone(&self) -> Self {
        Self { body: self.body.clone(), worn: self.worn.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.body.clone_from(&other.body);
        self.worn.clone_from(&other.worn);
    }
}
