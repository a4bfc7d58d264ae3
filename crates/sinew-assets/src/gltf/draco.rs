//! Primitives that Draco compressed.

use draco_core::mesh_decoder::MeshDecoder;
use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh};

use super::accessor::Number;
use super::document::Document;
use super::schema::Draco;
use crate::Error;

/// Roughly what the decoder's tables take for each point and each face.
const WORKING_BYTES: u64 = 64;

pub(super) struct Decoded<'a> {
    document: &'a Document<'a>,
    extension: &'a Draco,
    mesh: Mesh,
}

impl<'a> Decoded<'a> {
    pub(super) fn new(document: &'a Document, extension: &'a Draco) -> Result<Self, Error> {
        let source = document.view(extension.buffer_view)?;
        let spare = document.import.spare_bytes();
        let limits = DecodeLimits::default()
            .with_max_points(spare / WORKING_BYTES)
            .with_max_faces(spare / WORKING_BYTES)
            .with_max_decoded_bytes(spare);
        let mut mesh = Mesh::new();
        let mut source = DecoderBuffer::new(source).with_limits(limits);
        MeshDecoder::new().decode(&mut source, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => document.import.out_of_bytes(),
            _ => Error::malformed(format!("its Draco data is broken: {error}")),
        })?;
        Ok(Self { document, extension, mesh })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.extension.attributes.contains_key(name)
    }

    /// The values of an attribute that it [has](Self::has), which `accessor` describes.
    pub(super) fn attribute<T: Number, const N: usize>(
        &self,
        name: &str,
        accessor: usize,
    ) -> Result<Vec<[T; N]>, Error> {
        self.document.require_width(accessor, N)?;
        let accessor = self.document.accessor(accessor)?;
        let attribute = self.mesh.attribute_by_unique_id(self.extension.attributes[name]);
        let missing = || Error::malformed(format!("its Draco data lacks {name}"));
        let attribute =
            attribute.filter(|a| usize::from(a.num_components()) == N).ok_or_else(missing)?;
        self.document.import.reserve::<[T; N]>(self.mesh.num_points())?;
        let numbers = attribute.read_f32s(self.mesh.num_points(), N);
        let convert =
            |element: &[f32; N]| element.map(|number| T::convert(number.into(), accessor));
        Ok(numbers.as_chunks().0.iter().map(convert).collect())
    }

    pub(super) fn triangles(&self) -> Result<Vec<[u32; 3]>, Error> {
        self.document.import.reserve::<[u32; 3]>(self.mesh.num_faces())?;
        Ok(self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect())
    }
}
