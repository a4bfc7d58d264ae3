use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::object;
use crate::Error;
use crate::gltf::container;
use crate::gltf::schema::Component;

/// What a GPU would bind a buffer view as, valued as its OpenGL code.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Vertices = 34962,
    Indices = 34963,
}

/// A file's top-level lists and its one buffer, as they grow.
#[derive(Default)]
pub(super) struct Builder {
    lists: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    /// Accessors by the bits of their times, since a clip's tracks mostly share them.
    times: BTreeMap<Vec<u32>, usize>,
}

impl Builder {
    /// Appends to a top-level list, and returns the new index.
    pub(super) fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    pub(super) fn item(&mut self, list: &'static str, index: usize) -> &mut Value {
        &mut self.lists.entry(list).or_default()[index]
    }

    pub(super) fn add_node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.add("nodes", node);
        if let Some(parent) = parent {
            match &mut self.item("nodes", parent)["children"] {
                Value::Array(children) => children.push(index.into()),
                none => *none = json!([index]),
            }
        }
        index
    }

    pub(super) fn add_view(&mut self, bytes: &[u8], usage: Option<Usage>) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = object([
            ("buffer", Some(0.into())),
            ("byteOffset", Some(self.binary.len().into())),
            ("byteLength", Some(bytes.len().into())),
            ("target", usage.map(|usage| (usage as u32).into())),
        ]);
        self.binary.extend_from_slice(bytes);
        self.add("bufferViews", view)
    }

    /// Adds an accessor of elements of `width` numbers each.
    pub(super) fn add_accessor(
        &mut self,
        bytes: &[u8],
        component: Component,
        width: usize,
        usage: Option<Usage>,
    ) -> usize {
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let accessor = json!({
            "bufferView": self.add_view(bytes, usage),
            "componentType": component as u32,
            "count": bytes.len() / (width * component.size()),
            "type": shape,
        });
        self.add("accessors", accessor)
    }

    pub(super) fn add_floats<const N: usize>(
        &mut self,
        elements: &[[f32; N]],
        usage: Option<Usage>,
    ) -> usize {
        let bytes: Vec<u8> = elements.iter().flatten().flat_map(|n| n.to_le_bytes()).collect();
        self.add_accessor(&bytes, Component::F32, N, usage)
    }

    /// Also states the least and greatest values, as positions and times must.
    pub(super) fn add_bounded<const N: usize>(
        &mut self,
        elements: &[[f32; N]],
        usage: Option<Usage>,
    ) -> usize {
        let index = self.add_floats(elements, usage);
        let column = |n: usize| elements.iter().map(move |element| element[n]);
        let accessor = self.item("accessors", index);
        accessor["min"] = (0..N).map(|n| column(n).min_by(f32::total_cmp)).collect();
        accessor["max"] = (0..N).map(|n| column(n).max_by(f32::total_cmp)).collect();
        index
    }

    pub(super) fn add_times(&mut self, times: &[f32]) -> usize {
        let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
        let known = self.times.get(&bits).copied();
        let index = known.unwrap_or_else(|| self.add_bounded::<1>(times.as_chunks().0, None));
        self.times.insert(bits, index);
        index
    }

    pub(super) fn finish(mut self) -> Result<Vec<u8>, Error> {
        if !self.binary.is_empty() {
            self.add("buffers", json!({ "byteLength": self.binary.len() }));
        }
        let mut root: Value = self.lists.into_iter().collect();
        root["asset"] = json!({ "generator": "Sinew", "version": "2.0" });
        root["scene"] = 0.into();
        // Another crate in the build may have told `serde_json` to keep the order of insertion.
        root.sort_all_objects();
        container::join(root.to_string().as_bytes(), &self.binary)
    }
}
