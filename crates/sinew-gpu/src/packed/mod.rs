//! A model and its clips as the compute shader reads them.

mod clips;
mod layout;

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_pose::{Clip, Library, Material, Model, Part, Rig, internal};

use crate::Error;
use crate::error::{at_most, within};
use crate::gpu::never_empty;
use crate::wgsl::THREADS;
use layout::Layout;

/// Rows have 16 bits, and this one means none.
pub(crate) const NO_MASK: u32 = 0xffff;

/// A model's skeleton, palette, clips and masks, laid out for the GPU. It needs no device, and is
/// cheap to clone.
///
/// One palette serves all the model's parts. It has a slot for each distinct pair of a joint and
/// an inverse bind matrix, so a vertex's joints go through [`PackedModel::part_slots`].
#[derive(Clone, Debug)]
pub struct PackedModel {
    pub(crate) layout: Arc<Layout>,
    parts: Arc<[Part]>,
    materials: Arc<[Material]>,
    store: Arc<Store>,
}

/// What grows with each library.
#[derive(Clone, Debug, Default)]
struct Store {
    tracks: Vec<[u32; 4]>,
    values: Vec<clips::Value>,
    rows: u32,
    /// By identity, which holding the clip keeps unique.
    clip_rows: BTreeMap<usize, (Clip, u32)>,
    /// By edition.
    libraries: BTreeMap<u64, Rows>,
    /// The libraries' distinct rigs.
    rigs: Vec<Rig>,
}

/// Where a library's clips and masks are in the table of tracks.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub clips: Vec<u32>,
    masks: Vec<u32>,
}

impl Rows {
    #[inline]
    pub(crate) fn mask(&self, mask: Option<usize>) -> u32 {
        mask.map_or(NO_MASK, |mask| self.masks[mask])
    }
}

impl PackedModel {
    /// The most clips and masks, of all its libraries together.
    pub const MAX_CLIPS: usize = NO_MASK as usize;

    /// Packs a model with the clips of a controller's or a player's `library`.
    pub fn new(model: &Model, library: &Library) -> Result<Self, Error> {
        Self::with_sockets(model, library, &[])
    }

    /// Also gives the palette the model matrix of each of these joints, to hang things on.
    pub fn with_sockets(model: &Model, library: &Library, joints: &[usize]) -> Result<Self, Error> {
        model.validate()?;
        joints.iter().try_for_each(|&joint| within(model.rig.joints().len(), joint, "joint"))?;
        let mut packed = Self {
            layout: Arc::new(Layout::new(model, joints)),
            parts: model.parts.as_slice().into(),
            materials: model.materials.as_slice().into(),
            store: Arc::default(),
        };
        packed.add_library(library)?;
        Ok(packed)
    }

    /// Adds another library for the same model, such as an override controller's. Clips that
    /// libraries share are stored once.
    pub fn add_library(&mut self, library: &Library) -> Result<(), Error> {
        self.check_rig(library.rig())?;
        if self.rows(library).is_none() {
            let mut store = Store::clone(&self.store);
            store.add(library, &self.layout)?;
            self.store = Arc::new(store);
        }
        Ok(())
    }

    /// The model's rig.
    pub fn rig(&self) -> &Rig {
        &self.layout.rig
    }

    /// The model's parts.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The model's materials.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The matrices in one character's palette.
    pub fn palette_len(&self) -> usize {
        self.layout.palette.joints.len()
    }

    /// The palette slot of each joint in a part's skin. A rigid part has just one.
    ///
    /// # Panics
    /// If the model has no such part.
    pub fn part_slots(&self, part: usize) -> &[u32] {
        &self.layout.part_slots[part]
    }

    /// The palette slot of each joint given to [`PackedModel::with_sockets`].
    pub fn socket_slots(&self) -> &[u32] {
        &self.layout.socket_slots
    }

    /// The uniform of [`wgsl::POSE`](crate::wgsl::POSE), for that many characters. Its size and
    /// layout may change with any version.
    pub fn shape(&self, characters: usize) -> Vec<u8> {
        let Layout { nodes, joints, rounds, .. } = &*self.layout;
        let (slots, width, rounds) = (self.palette_len(), self.layout.width(), *rounds as usize);
        let words = [characters, nodes.len(), joints.len(), slots, width, rounds, 0, 0];
        bytemuck::cast_slice(&words.map(|word| word as u32)).to_vec()
    }

    /// What [`wgsl::POSE`](crate::wgsl::POSE) reads on every frame: nodes, inverse binds, tracks
    /// and their values. None is empty. Their layout may change with any version.
    pub fn tables(&self) -> [&[u8]; 4] {
        let tables = [
            bytemuck::cast_slice(&self.layout.nodes),
            bytemuck::cast_slice(&self.layout.palette.inverse_binds),
            bytemuck::cast_slice(&self.store.tracks),
            bytemuck::cast_slice(&self.store.values),
        ];
        tables.map(never_empty)
    }

    /// How many workgroups of [`wgsl::POSE`](crate::wgsl::POSE) that many characters take.
    pub fn workgroups(&self, characters: usize) -> u32 {
        characters.div_ceil(self.characters_per_workgroup()) as u32
    }

    pub(crate) fn characters_per_workgroup(&self) -> usize {
        THREADS / self.layout.width()
    }

    /// Accepts the model's rig however it is arranged inside, and quickly as a library has it.
    #[inline]
    pub(crate) fn check_rig(&self, rig: &Rig) -> Result<(), Error> {
        let own = self.rig();
        let is_alike = || own.joints() == rig.joints() && own.morphs() == rig.morphs();
        if self.store.rigs.contains(rig) || is_alike() { Ok(()) } else { Err(Error::WrongRig) }
    }

    #[inline]
    pub(crate) fn rows(&self, library: &Library) -> Option<&Rows> {
        self.store.libraries.get(&internal::edition(library))
    }
}

impl Store {
    fn add(&mut self, library: &Library, layout: &Layout) -> Result<(), Error> {
        let clips = library.clips().iter().map(|clip| self.add_clip(clip, layout)).collect();
        let (mut masks, first_morph) = (Vec::new(), layout.rig.joints().len());
        for weights in internal::masks(library) {
            let joints = layout.joints.iter().map(|&joint| &weights[joint]);
            let nodes = joints.chain(&weights[first_morph..]);
            masks.push(self.add_row(nodes.map(|weight| [weight.to_bits(), 0, 0, 0])));
        }
        self.libraries.insert(internal::edition(library), Rows { clips, masks });
        if !self.rigs.contains(library.rig()) {
            self.rigs.push(library.rig().clone());
        }
        at_most(PackedModel::MAX_CLIPS, self.rows as usize, "clips and masks")?;
        let most = clips::MAX_VALUES * size_of::<clips::Value>();
        at_most(most, size_of_val(&self.values[..]), "bytes of clips")
    }

    fn add_clip(&mut self, clip: &Clip, layout: &Layout) -> u32 {
        if let Some(&(_, row)) = self.clip_rows.get(&internal::identity(clip)) {
            return row;
        }
        let entries = clips::pack(clip, &layout.joints, &mut self.values);
        let row = self.add_row(entries);
        self.clip_rows.insert(internal::identity(clip), (clip.clone(), row));
        row
    }

    fn add_row(&mut self, entries: impl IntoIterator<Item = [u32; 4]>) -> u32 {
        self.tracks.extend(entries);
        self.rows += 1;
        self.rows - 1
    }
}
