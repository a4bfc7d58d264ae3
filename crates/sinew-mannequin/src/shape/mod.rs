//! The meshes, their skin weights and their materials.

mod body;
mod cage;
mod face;
mod gear;
mod surface;

use sinew_pose::{Joint, Material, Model, Part, Skin};

pub use gear::gear;
pub(crate) use surface::Vertex;
use surface::{Paint, Surface};

use crate::skeleton::Skeleton;

/// The linear colours of the skin, of the shirt and shoes, and of the trousers and hair.
pub(crate) type Palette = [[f32; 3]; 3];

/// Every surface of a character, in its bind pose.
pub(crate) struct Shape {
    body: Surface,
    expressions: [Surface; 4],
}

impl Shape {
    pub(crate) fn new(skeleton: &Skeleton) -> Self {
        Self { body: body::body(skeleton), expressions: face::expressions(skeleton) }
    }

    pub(crate) fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.expressions.iter_mut().chain([&mut self.body]).flat_map(|s| &mut s.vertices)
    }

    /// A model with no clips, bound to `joints` at rest, which have `skeleton`'s hierarchy.
    pub(crate) fn model(&self, skeleton: &Skeleton, joints: Vec<Joint>, palette: Palette) -> Model {
        let mut model = Model::new(skeleton.rig(joints));

        // The node that carries the body comes last, and is no bone.
        let bones = &model.rig.rest_matrices()[..skeleton.joint("Body")];
        let inverse_binds = bones.iter().map(|m| m.inverse().expect("no bone is flat")).collect();
        model.skins.push(Skin::new((0..bones.len()).collect(), inverse_binds));

        for (name, [red, green, blue]) in ["Skin", "Shirt", "Dark"].into_iter().zip(palette) {
            let base_color = [red, green, blue, 1.0];
            model.materials.push(Material::new(name, base_color));
        }

        let [face, morphed @ ..] = &self.expressions;
        for (carrier, surface, variants) in
            [("Face", face, &morphed[..]), ("Body", &self.body, &[])]
        {
            for paint in [Paint::Skin, Paint::Shirt, Paint::Dark] {
                model.parts.push(
                    Part::new(skeleton.joint(carrier), surface.mesh(paint, variants))
                        .with_skin(0)
                        .with_material(paint as usize),
                );
            }
        }
        model.parts.retain(|part| !part.mesh.triangles.is_empty());
        model
    }
}
