use std::sync::Arc;

use glam::{Vec2, Vec3A, Vec4};
use sinew_pose::{Affine, Image, Material, Mesh, Model, Part, Rig, Skin, Vec3};

use super::shapes;
use super::texture::Texture;
use crate::Actor;

/// A model made ready to draw.
#[derive(Debug)]
pub(crate) struct Figure {
    rig: Rig,
    skins: Vec<Skin>,
    parts: Vec<(Part, Paint)>,
}

#[derive(Clone, Debug)]
struct Paint {
    color: Vec4,
    texture: Option<Arc<Texture>>,
}

impl Figure {
    /// `model` must be valid.
    pub(crate) fn new(model: &Model, warnings: &mut Vec<String>) -> Self {
        let rig = model.rig.clone();
        let plain = Paint { color: Vec4::ONE, texture: None };
        let visible = model.parts.iter().filter(|part| !part.mesh.triangles.is_empty());
        let mut textures = Textures { decoded: Vec::new(), warnings };
        let mut paint = |material: &Material| Paint {
            color: material.base_color.into(),
            texture: material.texture.as_ref().and_then(|image| textures.get(image, material)),
        };
        let mut paint = |part: &Part| part.material.map(|index| paint(&model.materials[index]));
        let mut parts: Vec<_> =
            visible.map(|part| (part.clone(), paint(part).unwrap_or(plain.clone()))).collect();
        if parts.is_empty() {
            let (part, skin) = shapes::bones(&rig);
            return Self { rig, skins: vec![skin], parts: vec![(part, plain)] };
        }
        parts.retain(|(_, paint)| paint.color.w > 0.0);
        Self { rig, skins: model.skins.clone(), parts }
    }

    pub(crate) fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Its meshes in the actor's pose, in the world.
    pub(crate) fn surfaces<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = Surface<'a>> {
        self.parts.iter().map(|(part, paint)| {
            let (positions, normals) = self.deform(part, actor);
            Surface { mesh: &part.mesh, paint, positions, normals }
        })
    }

    fn deform(&self, part: &Part, actor: &Actor) -> (Vec<Vec3A>, Vec<Vec3A>) {
        let mesh = &*part.mesh;
        let (mut positions, mut normals) = (mesh.positions.clone(), mesh.normals.clone());
        for (target, index) in mesh.morph_targets.iter().zip(part.first_morph..) {
            let weight = actor.morphs.get(index).copied().unwrap_or(self.rig.morphs()[index].rest);
            positions.iter_mut().zip(&target.positions).for_each(|(p, d)| *p += *d * weight);
            normals.iter_mut().zip(&target.normals).for_each(|(n, d)| *n += *d * weight);
        }
        let palette: Option<Vec<Affine>> = part.skin.map(|skin| {
            let Skin { joints, inverse_binds } = &self.skins[skin];
            joints
                .iter()
                .zip(inverse_binds)
                .map(|(&j, &bind)| actor.root * actor.joints[j] * bind)
                .collect()
        });
        let count = mesh.influences_per_vertex();
        let apply = |vectors: Vec<Vec3>, transform: fn(&Affine, Vec3) -> Vec3| {
            let moved = vectors.into_iter().enumerate().map(|(vertex, v)| match &palette {
                None => transform(&(actor.root * actor.joints[part.joint]), v),
                Some(palette) => {
                    mesh.influences[vertex * count..][..count].iter().fold(Vec3::ZERO, |sum, i| {
                        sum + transform(&palette[usize::from(i.joint)], v) * i.weight
                    })
                }
            });
            moved.map(|v| Vec3A::from(v.to_array())).collect()
        };
        (apply(positions, Affine::transform_point), apply(normals, Affine::transform_vector))
    }
}

/// Decodes each image once, however many materials use it.
struct Textures<'a> {
    decoded: Vec<(Arc<Image>, Option<Arc<Texture>>)>,
    warnings: &'a mut Vec<String>,
}

impl Textures<'_> {
    fn get(&mut self, image: &Arc<Image>, material: &Material) -> Option<Arc<Texture>> {
        if let Some((_, texture)) = self.decoded.iter().find(|(seen, _)| Arc::ptr_eq(seen, image)) {
            return texture.clone();
        }
        let texture = Texture::decode(&image.bytes).map(Arc::new).inspect_err(|cause| {
            self.warnings.push(format!(
                "cannot decode texture {:?} of material {:?}, so its plain colour is shown: {cause}",
                image.name, material.name
            ));
        });
        let texture = texture.ok();
        self.decoded.push((image.clone(), texture.clone()));
        texture
    }
}

/// A posed mesh. Its positions may be NaN, if the pose was.
pub(crate) struct Surface<'a> {
    pub(super) mesh: &'a Mesh,
    paint: &'a Paint,
    pub(super) positions: Vec<Vec3A>,
    /// Of any length; empty if the mesh has none.
    pub(super) normals: Vec<Vec3A>,
}

/// A place on a triangle: its vertices, and their weights, which sum to 1.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) triangle: [u32; 3],
    pub(super) weights: Vec3A,
}

impl Spot {
    /// The value here of a per-vertex attribute, or `None` if that is empty.
    pub(super) fn mix<T: Copy, V>(self, values: &[T]) -> Option<V>
    where
        V: From<T> + std::ops::Mul<f32, Output = V> + std::ops::Add<Output = V>,
    {
        (!values.is_empty()).then(|| {
            let [a, b, c] = corners(values, self.triangle).map(V::from);
            a * self.weights.x + b * self.weights.y + c * self.weights.z
        })
    }
}

pub(super) fn corners<T: Copy>(values: &[T], triangle: [u32; 3]) -> [T; 3] {
    triangle.map(|vertex| values[vertex as usize])
}

impl Surface<'_> {
    /// The linear colour at a spot on a triangle that covers `pixels` of the picture.
    pub(super) fn albedo(&self, spot: Spot, pixels: f32) -> Vec3A {
        let tint = spot.mix(&self.mesh.colors).unwrap_or(Vec4::ONE);
        Vec3A::from_vec4(self.paint.color * tint * self.texel(spot, pixels).unwrap_or(Vec4::ONE))
    }

    /// Whether [`Surface::is_hole`] can be true anywhere.
    pub(super) fn has_holes(&self) -> bool {
        self.paint.texture.as_ref().is_some_and(|texture| texture.has_holes)
    }

    /// Whether the texture is more clear than opaque at a spot.
    pub(super) fn is_hole(&self, spot: Spot) -> bool {
        self.texel(spot, f32::INFINITY).is_some_and(|texel| texel.w < 0.5)
    }

    fn texel(&self, spot: Spot, pixels: f32) -> Option<Vec4> {
        let texture = self.paint.texture.as_ref()?;
        let uv = spot.mix(&self.mesh.uvs)?;
        let [a, b, c] = corners(&self.mesh.uvs, spot.triangle).map(Vec2::from);
        Some(texture.sample(uv, (b - a).perp_dot(c - a).abs() / 2.0 / pixels))
    }
}
