use serde_json::{Value, json};
use sinew_assets::{Error, ImportSettings, Imported, MemoryResolver, read_model};

/// A glTF file put together by hand, with its data in `data.bin`.
pub(crate) struct Gltf {
    pub(crate) json: Value,
    data: Vec<u8>,
}

impl Gltf {
    pub(crate) fn new(nodes: Value) -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "nodes": nodes });
        Self { json, data: vec![] }
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.json["buffers"] = json!([{ "uri": "data.bin", "byteLength": self.data.len() }]);
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor(
        &mut self,
        bytes: &[u8],
        component: u32,
        width: usize,
        count: usize,
    ) -> usize {
        let (view, shape) = (self.view(bytes), ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]);
        let accessor = json!({ "bufferView": view, "componentType": component, "type": shape, "count": count });
        self.push("accessors", accessor)
    }

    pub(crate) fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = elements.iter().flatten().flat_map(|n| n.to_le_bytes()).collect();
        self.accessor(&bytes, 5126, N, elements.len())
    }

    pub(crate) fn bytes<const N: usize>(&mut self, elements: &[[u8; N]]) -> usize {
        self.accessor(elements.as_flattened(), 5121, N, elements.len())
    }

    /// Adds a mesh of one triangle, whose first vertex is at the origin, and returns its primitive.
    pub(crate) fn triangle(&mut self, mut attributes: Value) -> &mut Value {
        attributes["POSITION"] = self.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]).into();
        let mesh = self.push("meshes", json!({ "primitives": [{ "attributes": attributes }] }));
        &mut self.json["meshes"][mesh]["primitives"][0]
    }

    /// Adds a clip of one channel.
    pub(crate) fn animate<const N: usize>(
        &mut self,
        target: Value,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.floats::<1>(times.as_chunks().0), self.floats(values));
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": target });
        self.push("animations", json!({ "channels": [channel], "samplers": [sampler] }));
    }

    pub(crate) fn read(&self) -> Result<Imported, Error> {
        self.read_with(&ImportSettings::default())
    }

    pub(crate) fn read_with(&self, settings: &ImportSettings) -> Result<Imported, Error> {
        let resolver = MemoryResolver::new().with("data.bin", &*self.data);
        read_model(self.json.to_string().as_bytes(), "test.gltf", &resolver, settings)
    }
}
