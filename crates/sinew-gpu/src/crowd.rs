//! Many characters of one model, posed by the compute shader.

use std::ops::Range;
use std::task::{Context, Poll, Waker};

use sinew_animator::Performer;
use sinew_pose::{Library, Plan, Pose};
use wgpu::{Buffer, BufferUsages};

use crate::chunk::{self, Chunk};
use crate::error::{at_most, within};
use crate::{Error, Gpu, PackedModel, Page};

/// Enough to be worth a job, and few enough to share out evenly.
const CHUNK_LEN: usize = 512;

/// The palettes and morph weights of a fixed number of characters, on the GPU.
///
/// It holds no animators. Each frame, set the characters whose pose should change, then
/// [`submit`](GpuCrowd::submit). The others keep their last pose.
#[derive(Debug)]
pub struct GpuCrowd {
    pub(crate) gpu: Gpu,
    model: PackedModel,
    tables: [Buffer; 4],
    len: usize,
    chunk_len: usize,
    chunks: Vec<Chunk>,
    chunks_per_page: usize,
    pages: Vec<Page>,
}

/// What one frame sent to the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uploaded {
    /// Characters that the GPU poses.
    pub plans: usize,
    /// Characters that the CPU posed.
    pub poses: usize,
    /// The size of both.
    pub bytes: usize,
}

impl GpuCrowd {
    /// The most characters in one crowd.
    pub const MAX_LEN: usize = 1 << 24;

    /// `len` characters in the rest pose, in as many [pages](GpuCrowd::pages) as the device's
    /// limits call for.
    pub fn new(gpu: &Gpu, model: &PackedModel, len: usize) -> Result<Self, Error> {
        at_most(Self::MAX_LEN, len, "characters")?;
        let most = page_capacity(gpu, model)?;
        let chunk_len = most.min(CHUNK_LEN);
        let chunks_per_page = most / chunk_len;
        let tables = upload_tables(gpu, model)?;

        let scope = gpu.device().push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let pages = runs(len, chunks_per_page * chunk_len);
        let pages = pages.map(|characters| Page::new(gpu, model, characters)).collect();
        // Native backends answer at once. A browser answers later, and is not waited for.
        let answer = std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(Some(_)) = answer {
            return Err(Error::OutOfMemory { characters: len });
        }

        let chunks = runs(len, chunk_len).map(|run| Chunk::new(model, run.len())).collect();
        let (gpu, model) = (gpu.clone(), model.clone());
        let mut crowd = Self { gpu, model, tables, len, chunk_len, chunks, chunks_per_page, pages };
        crowd.chunks.iter_mut().for_each(Chunk::set_all_to_rest);
        crowd.submit();
        Ok(crowd)
    }

    /// Lets the GPU pose the characters of another library too, and uploads all clips again.
    /// See [`PackedModel::add_library`].
    pub fn add_library(&mut self, library: &Library) -> Result<(), Error> {
        if self.model.rows(library).is_some() {
            return Ok(());
        }
        let mut model = self.model.clone();
        model.add_library(library)?;
        self.tables = upload_tables(&self.gpu, &model)?;
        self.pages.iter_mut().for_each(|page| page.bind(&self.gpu, &self.tables));
        self.chunks.iter_mut().for_each(|chunk| chunk.model = model.clone());
        self.model = model;
        Ok(())
    }

    /// The number of characters.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The model, which says what a palette holds.
    pub fn model(&self) -> &PackedModel {
        &self.model
    }

    /// Its buffers, in order of character.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// See [`Chunk::set`].
    pub fn set(&mut self, index: usize, performer: &mut impl Performer) -> Result<(), Error> {
        self.find(index).and_then(|(chunk, index)| chunk.set(index, performer))
    }

    /// Sets one character for each performer, from the first, on this thread.
    pub fn set_all(&mut self, performers: &mut [impl Performer]) -> Result<(), Error> {
        at_most(self.len, performers.len(), "performers for this crowd")?;
        let mut runs = self.chunks.iter_mut().zip(performers.chunks_mut(self.chunk_len));
        runs.try_for_each(|(chunk, performers)| chunk.set_all(performers))
    }

    /// See [`Chunk::set_plan`].
    pub fn set_plan(&mut self, index: usize, library: &Library, plan: &Plan) -> Result<(), Error> {
        self.find(index).and_then(|(chunk, index)| chunk.set_plan(index, library, plan))
    }

    /// See [`Chunk::set_pose`].
    pub fn set_pose(&mut self, index: usize, pose: &Pose) -> Result<(), Error> {
        self.find(index).and_then(|(chunk, index)| chunk.set_pose(index, pose))
    }

    /// The characters in each chunk but the last.
    pub fn chunk_len(&self) -> usize {
        self.chunk_len
    }

    /// The characters in runs of [`GpuCrowd::chunk_len`], to set on your own threads.
    /// Leave the chunks in their places.
    pub fn chunks_mut(&mut self) -> &mut [Chunk] {
        &mut self.chunks
    }

    /// Sends what has been set and poses it, in a submission of its own.
    pub fn submit(&mut self) -> Uploaded {
        let uploaded = self.upload();
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let pass =
            wgpu::ComputePassDescriptor { label: Some("sinew pose"), timestamp_writes: None };
        self.dispatch(&mut encoder.begin_compute_pass(&pass));
        self.gpu.queue().submit([encoder.finish()]);
        uploaded
    }

    /// The first half of [`GpuCrowd::submit`]. It replaces the last upload, so submit a
    /// [`dispatch`](GpuCrowd::dispatch) between any two.
    pub fn upload(&mut self) -> Uploaded {
        let mut uploaded = Uploaded::default();
        self.chunks.iter().for_each(|chunk| chunk.count_into(&mut uploaded));
        for (page, chunks) in
            self.pages.iter_mut().zip(self.chunks.chunks_mut(self.chunks_per_page))
        {
            uploaded.bytes += page.upload(&self.gpu, &self.tables, chunks);
        }
        uploaded
    }

    /// Poses the last upload in a pass of your own, whose pipeline and group 0 it sets.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.gpu.pose);
        self.pages.iter().for_each(|page| page.dispatch(&self.model, pass));
    }

    fn find(&mut self, index: usize) -> Result<(&mut Chunk, usize), Error> {
        within(self.len, index, "character")?;
        Ok((&mut self.chunks[index / self.chunk_len], index % self.chunk_len))
    }
}

/// How many characters fit a page even if the CPU poses them all, so that no frame can overflow.
fn page_capacity(gpu: &Gpu, model: &PackedModel) -> Result<usize, Error> {
    let (limit, each) = (gpu.size_limit(BufferUsages::STORAGE), chunk::most_bytes_each(model));
    limit.admit(each as u64, "one character's pose")?;
    let by_size = limit.allowed.min(u32::MAX.into()) as usize / each;
    let workgroups = gpu.limits.max_compute_workgroups_per_dimension as usize;
    Ok(by_size.min(workgroups.saturating_mul(model.characters_per_workgroup())))
}

fn upload_tables(gpu: &Gpu, model: &PackedModel) -> Result<[Buffer; 4], Error> {
    let [nodes, binds, tracks, values] = model.tables();
    let upload = |what, bytes| gpu.filled(what, bytes, BufferUsages::STORAGE);
    Ok([
        upload("the model's joints", nodes)?,
        upload("the model's skins", binds)?,
        upload("the clips' tracks", tracks)?,
        upload("the clips' frames", values)?,
    ])
}

fn runs(len: usize, each: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(each).map(move |first| first..len.min(first + each))
}
