//! Writing what each character shows this frame. See `blend.wgsl` for the entries.

use sinew_animator::Performer;
use sinew_pose::{Affine, BlendMode, Library, Plan, Pose, Rig, internal};

use crate::error::{at_most, within};
use crate::packed::NO_MASK;
use crate::{Error, PackedModel, Uploaded};

/// A layer, a sample, a matrix's row, four morph weights or four starts.
type Entry = [u32; 4];

const ADDITIVE: u32 = 1;
const SHARED: u32 = 2;
const ENDS_SHARING: u32 = 4;
const PLAIN: u32 = 8;
const SHARES_MORPHS: u32 = 16;
const LAST: u32 = 32;

const UNCHANGED: u32 = 0;
const POSED: u32 = 1 << 31;

/// The Plans for a run of a crowd's characters, which can be written on any thread.
///
/// Indices count from the chunk's first character, and an index past its last is an error.
/// A character that is not set keeps its last pose, and one set twice takes the later.
#[derive(Debug)]
pub struct Chunk {
    pub(crate) model: PackedModel,
    /// By character.
    records: Vec<Record>,
    entries: Vec<Entry>,
    /// Working space. The pose is made for the first character that the CPU must pose.
    plan: Plan,
    pose: Option<Pose>,
    model_matrices: Vec<Affine>,
}

/// A character's entries, of which there are none until it is set.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    start: u32,
    len: u32,
    is_posed: bool,
}

#[expect(clippy::len_without_is_empty, reason = "a crowd has no empty chunks")]
impl Chunk {
    /// The most layers and samples, together, that a Plan may have in play and run on the GPU.
    pub const MAX_PLAN: usize = 128;

    /// For running [`wgsl::POSE`](crate::wgsl::POSE) yourself. A crowd makes its own.
    pub fn new(model: &PackedModel, len: usize) -> Self {
        Self {
            model: model.clone(),
            records: vec![Record::default(); len],
            entries: Vec::new(),
            plan: Plan::new(),
            pose: None,
            model_matrices: Vec::new(),
        }
    }

    /// How many characters it has.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Shows a character as it is now, unless it is culled. It is posed here and now if its pose
    /// takes more than a Plan, or its library was never [added](crate::GpuCrowd::add_library).
    pub fn set(&mut self, index: usize, performer: &mut impl Performer) -> Result<(), Error> {
        self.check(index, performer.rig())?;
        if performer.is_culled() {
            return Ok(());
        }
        let mut plan = std::mem::take(&mut self.plan);
        let library = performer.plan(plan.clear());
        if !library.is_some_and(|library| self.try_plan(index, library, &plan)) {
            self.pose_here(index, |pose| performer.evaluate(pose));
        }
        self.plan = plan;
        Ok(())
    }

    /// [Sets](Chunk::set) one character for each performer, from the first.
    pub fn set_all(&mut self, performers: &mut [impl Performer]) -> Result<(), Error> {
        at_most(self.len(), performers.len(), "performers for this chunk")?;
        performers.iter_mut().enumerate().try_for_each(|(index, one)| self.set(index, one))
    }

    /// Shows a Plan of your own, as [`Pose::evaluate`] would.
    ///
    /// # Panics
    /// If the Plan has clips or masks from a larger library.
    pub fn set_plan(&mut self, index: usize, library: &Library, plan: &Plan) -> Result<(), Error> {
        self.check(index, library.rig())?;
        if !self.try_plan(index, library, plan) {
            self.pose_here(index, |pose| pose.evaluate(library, plan));
        }
        Ok(())
    }

    /// Shows a finished pose, such as a ragdoll's.
    pub fn set_pose(&mut self, index: usize, pose: &Pose) -> Result<(), Error> {
        self.check(index, pose.rig())?;
        self.write_pose(index, pose);
        Ok(())
    }

    /// What has been set, for binding 5 of [`wgsl::POSE`](crate::wgsl::POSE). It starts afresh.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        let chunks = std::slice::from_mut(self);
        let mut bytes = vec![0; size_in_bytes(chunks)];
        drain(chunks, |at, part| bytes[at..][..part.len()].copy_from_slice(part));
        bytes
    }

    pub(crate) fn set_all_to_rest(&mut self) {
        self.records.fill(Record { start: 0, len: 1, is_posed: false });
        self.entries = vec![REST];
    }

    pub(crate) fn count_into(&self, uploaded: &mut Uploaded) {
        for record in self.records.iter().filter(|record| record.len > 0) {
            *if record.is_posed { &mut uploaded.poses } else { &mut uploaded.plans } += 1;
        }
    }

    fn check(&self, index: usize, rig: &Rig) -> Result<(), Error> {
        within(self.len(), index, "character")?;
        self.model.check_rig(rig)
    }

    /// Returns whether the GPU can run it.
    fn try_plan(&mut self, index: usize, library: &Library, plan: &Plan) -> bool {
        let start = self.entries.len();
        let is_written = write_plan(&self.model, library, plan, &mut self.entries).is_some();
        let can_run = is_written && self.entries.len() - start <= Self::MAX_PLAN;
        if can_run {
            self.record(index, start, false);
        } else {
            self.entries.truncate(start);
        }
        can_run
    }

    fn pose_here(&mut self, index: usize, evaluate: impl FnOnce(&mut Pose)) {
        let mut pose = self.pose.take().unwrap_or_else(|| Pose::new(self.model.rig()));
        evaluate(&mut pose);
        self.write_pose(index, &pose);
        self.pose = Some(pose);
    }

    fn write_pose(&mut self, index: usize, pose: &Pose) {
        self.model_matrices.resize(pose.rig().joints().len(), Affine::IDENTITY);
        pose.write_model_matrices(&mut self.model_matrices);
        let (start, weights) = (self.entries.len(), pose.morph_weights());
        self.entries.resize(start + posed_len(&self.model), [0; 4]);
        let (palette, morphs) = self.entries[start..].split_at_mut(3 * self.model.palette_len());
        let palette = bytemuck::cast_slice_mut(palette);
        self.model.layout.palette.write_palette(&self.model_matrices, palette);
        bytemuck::cast_slice_mut(morphs)[..weights.len()].copy_from_slice(weights);
        self.record(index, start, true);
    }

    /// Gives a character the entries from `start` on, and drops any that it had.
    fn record(&mut self, index: usize, start: usize, is_posed: bool) {
        let new =
            Record { start: start as u32, len: (self.entries.len() - start) as u32, is_posed };
        let old = std::mem::replace(&mut self.records[index], new);
        if old.len == new.len {
            self.entries.copy_within(start.., old.start as usize);
            self.entries.truncate(start);
            self.records[index].start = old.start;
        } else if old.len > 0 {
            self.entries.drain(old.start as usize..(old.start + old.len) as usize);
            let later = self.records.iter_mut().filter(|record| record.start > old.start);
            later.for_each(|record| record.start -= old.len);
        }
    }
}

/// A Plan of one layer that does nothing.
const REST: Entry = [LAST, NO_MASK, 0, 0];

/// `None` if it needs a clip or a stored pose that the GPU does not have.
#[inline]
fn write_plan(
    model: &PackedModel,
    library: &Library,
    plan: &Plan,
    entries: &mut Vec<Entry>,
) -> Option<()> {
    let rows = model.rows(library)?;
    let is_shared =
        |index| internal::layer(plan, index).is_some_and(|l| l.mode == BlendMode::Shared);
    let flag = |flag, is_set| if is_set { flag } else { 0 };
    let mut last = None;
    for (index, layer) in (0..).map_while(|index| Some((index, internal::layer(plan, index)?))) {
        let is_idle = layer.weight == 0.0 || layer.samples.is_empty();
        let (flags, mask, weight) = match layer.mode {
            BlendMode::Shared => (SHARED | flag(ENDS_SHARING, !is_shared(index + 1)), None, 1.0),
            // An idle layer is left out, unless it is the one at which morphs are shared out.
            _ if is_idle && !layer.shares_morphs => continue,
            BlendMode::Override => (flag(PLAIN, layer.is_plain), layer.mask, layer.weight),
            BlendMode::Additive => (ADDITIVE, layer.mask, layer.weight),
            _ => return None,
        };
        let flags = flags | flag(SHARES_MORPHS, layer.shares_morphs);
        last = Some(entries.len());
        entries.push([flags, rows.mask(mask), layer.samples.len() as u32, weight.to_bits()]);
        for sample in layer.samples {
            let internal::ClipSample { clip, frame, fraction, weight, mask } =
                internal::locate(sample, library)?;
            let both_rows = rows.mask(mask) << 16 | rows.clips[clip];
            entries.push([both_rows, frame as u32, fraction.to_bits(), weight.to_bits()]);
        }
    }
    match last {
        Some(last) => entries[last][0] |= LAST,
        None => entries.push(REST),
    }
    Some(())
}

fn posed_len(model: &PackedModel) -> usize {
    3 * model.palette_len() + model.rig().morphs().len().div_ceil(4)
}

/// The most that one character adds to [`size_in_bytes`]. Its palette is smaller.
pub(crate) fn most_bytes_each(model: &PackedModel) -> usize {
    (1 + posed_len(model).max(Chunk::MAX_PLAN)) * size_of::<Entry>()
}

/// How many entries the starts of these chunks' characters take.
fn starts_len(chunks: &[Chunk]) -> usize {
    chunks.iter().map(Chunk::len).sum::<usize>().div_ceil(4)
}

/// How much [`drain`] writes.
pub(crate) fn size_in_bytes(chunks: &[Chunk]) -> usize {
    let entries: usize = chunks.iter().map(|chunk| chunk.entries.len()).sum();
    (starts_len(chunks) + entries) * size_of::<Entry>()
}

/// Empties the chunks into one buffer of plans. `write` takes an offset and the bytes to put there.
pub(crate) fn drain(chunks: &mut [Chunk], mut write: impl FnMut(usize, &[u8])) {
    const BATCH: usize = 64;
    let (mut character, mut entry) = (0, starts_len(chunks));
    for chunk in chunks {
        for records in chunk.records.chunks_mut(BATCH) {
            let mut starts = [UNCHANGED; BATCH];
            for (start, record) in starts.iter_mut().zip(records.iter_mut().map(std::mem::take)) {
                if record.len > 0 {
                    *start =
                        (entry as u32 + record.start) | if record.is_posed { POSED } else { 0 };
                }
            }
            write(character * size_of::<u32>(), bytemuck::cast_slice(&starts[..records.len()]));
            character += records.len();
        }
        write(entry * size_of::<Entry>(), bytemuck::cast_slice(&chunk.entries));
        entry += chunk.entries.len();
        chunk.entries.clear();
    }
}
