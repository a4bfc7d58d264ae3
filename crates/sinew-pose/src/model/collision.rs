//! A model's surface as bare triangles, for physics and navigation.

use super::{Deformed, Model};
use crate::{Error, Vec3};

impl Model {
    /// Every part's triangles in model space, placed, morphed and skinned as they are at rest.
    ///
    /// Each is anticlockwise as seen from outside, under a mirroring joint too. Those without
    /// area are left out. Fails only if the model is not [valid](Model::validate).
    pub fn collision_triangles(&self) -> Result<Vec<[Vec3; 3]>, Error> {
        self.validate()?;
        let matrices = self.rig.rest_matrices();
        let weights: Vec<f32> = self.rig.morphs().iter().map(|morph| morph.rest).collect();
        let (mut palette, mut deformed) = (Vec::new(), Deformed::default());
        let mut triangles = Vec::new();
        for part in &self.parts {
            self.palette(part, &matrices, &mut palette);
            part.mesh.deform(&palette, &weights[part.first_morph..], &mut deformed);
            let is_mirrored = palette.first().is_some_and(|matrix| matrix.determinant() < 0.0);
            let placed = part.mesh.triangles.iter().map(|&[a, b, c]| {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                corners.map(|vertex| deformed.positions[vertex as usize])
            });
            triangles.extend(placed.filter(|&[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO));
        }
        Ok(triangles)
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        Affine, Influence, Joint, Mesh, Model, Morph, MorphTarget, Part, Rig, Skin, Transform, Vec3,
    };

    /// A triangle that faces up and one without area, on a joint at `rest` under a lifted root.
    fn tile(rest: Transform, morphs: Vec<Morph>, edit: impl FnOnce(&mut Mesh)) -> Model {
        let root = Joint::new("root", None, Transform::from_xyz(0.0, 2.0, 0.0));
        let joints = vec![root, Joint::new("tile", Some(0), rest)];
        let mut model = Model::new(Rig::with_morphs(joints, morphs).unwrap());
        let mut mesh = Mesh {
            positions: vec![Vec3::ZERO, Vec3::Z, Vec3::X],
            triangles: vec![[0, 1, 2], [0, 1, 1]],
            ..Mesh::default()
        };
        edit(&mut mesh);
        let mesh = mesh.into();
        model.parts.push(Part { joint: 1, mesh, skin: None, material: None, first_morph: 0 });
        model
    }

    fn corners(model: &Model) -> Vec<[[f32; 3]; 3]> {
        let triangles = model.collision_triangles().unwrap();
        triangles.into_iter().map(|triangle| triangle.map(Vec3::to_array)).collect()
    }

    #[test]
    fn parts_are_placed_by_their_joints_and_slivers_dropped() {
        let model = tile(Transform::from_xyz(5.0, 0.0, 0.0), vec![], |_| ());
        assert_eq!(corners(&model), [[[5.0, 2.0, 0.0], [5.0, 2.0, 1.0], [6.0, 2.0, 0.0]]]);
    }

    #[test]
    fn a_mirrored_floor_still_faces_up() {
        let mirror = Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..Transform::IDENTITY };
        let [a, b, c] = tile(mirror, vec![], |_| ()).collision_triangles().unwrap()[0];
        assert_eq!((b - a).cross(c - a), Vec3::Y);
    }

    #[test]
    fn skins_and_resting_morphs_apply() {
        let morphs = vec![Morph::new("rise", 1, 0.5)];
        let mut model = tile(Transform::from_xyz(5.0, 0.0, 0.0), morphs, |mesh| {
            mesh.influences = vec![Influence { joint: 0, weight: 1.0 }; 3];
            mesh.morph_targets = vec![MorphTarget { positions: vec![Vec3::Y; 3], normals: vec![] }];
        });
        model.skins.push(Skin::new(vec![0], vec![Affine::IDENTITY]));
        model.parts[0].skin = Some(0);
        assert_eq!(corners(&model), [[[0.0, 2.5, 0.0], [0.0, 2.5, 1.0], [1.0, 2.5, 0.0]]]);
    }

    #[test]
    fn a_missing_vertex_is_an_error() {
        let model = tile(Transform::IDENTITY, vec![], |mesh| mesh.triangles.push([0, 1, 9]));
        assert!(model.collision_triangles().unwrap_err().to_string().contains("part 0"));
    }
}
