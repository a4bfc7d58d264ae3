//! Version 1 of the format: each record's fields, in their stored order and with their stored types.
//!
//! A change to any of these structs fails to compile here or, if the struct is open to new fields,
//! fails the test below. Files outlive them, so do not edit what a version stores: raise the
//! version, and go on reading the old form.

use std::sync::Arc;

use sinew_animator::RootMotion;
use sinew_animator::desc::IndexMap;
use sinew_animator::parts::{Anatomy, AnimationParts, EventParts, NamedClip, Physique, RootParts};
use sinew_pose::internal::{ClipParts, JointParts, Offsets, Rotations};
use sinew_pose::{
    Affine, AlphaMode, Curve, CurveKey, Extrapolation, Image, Influence, Joint, Material, Mesh,
    Morph, MorphTarget, Part, PixelRect, Quat, Rig, Skin, Slice, SpriteFrame, SpriteTrack,
    Transform, Vec3,
};

use super::columns::{Columns, UnitColumns};
use super::stored::{Stored, unknown, write_list};
use super::streams::{Reader, Writer};
use crate::{Error, Expression, ExpressionOverride};

/// Stores each struct as its fields in turn.
macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty $(as $how:ty)?,)* })*) => {$(
        impl Stored for $name {
            fn write(&self, out: &mut Writer) {
                let Self { $($field),* } = self;
                $(<$type as Stored<$($how)?>>::write($field, out);)*
            }

            fn read(input: &mut Reader) -> Result<Self, Error> {
                Ok(Self { $($field: <$type as Stored<$($how)?>>::read(input)?),* })
            }
        }
    )*};
}

/// The same for `#[non_exhaustive]` structs, each of which is read over a blank.
macro_rules! open_records {
    ($($name:ident = $blank:expr => { $($field:ident: $type:ty $(as $how:ty)?,)* })*) => {
        $(impl Stored for $name {
            fn write(&self, out: &mut Writer) {
                $(<$type as Stored<$($how)?>>::write(&self.$field, out);)*
            }

            fn read(input: &mut Reader) -> Result<Self, Error> {
                let mut record = $blank;
                $(record.$field = <$type as Stored<$($how)?>>::read(input)?;)*
                Ok(record)
            }
        })*

        #[test]
        fn every_field_of_an_open_record_is_stored() {$(
            let printed = format!("{:#?}", $blank);
            let fields = printed.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(':'));
            let names = fields.map(|(name, _)| name).filter(|name| !name.starts_with(' '));
            assert_eq!(names.collect::<Vec<_>>(), [$(stringify!($field)),*]);
        )*}
    };
}

/// Stores each enum as its variant's tag, then that variant's fields.
macro_rules! choices {
    ($($name:ident {
        $($tag:literal => $variant:ident $(($($field:ident: $type:ty $(as $how:ty)?),*))?,)*
    })*) => {$(
        impl Stored for $name {
            fn write(&self, out: &mut Writer) {
                match self {$(
                    Self::$variant $(($($field),*))? => {
                        out.put::<u8>(&$tag);
                        $($(<$type as Stored<$($how)?>>::write($field, out);)*)?
                    }
                )*}
            }

            fn read(input: &mut Reader) -> Result<Self, Error> {
                match input.get::<u8>()? {
                    $($tag => Ok(Self::$variant $(($(<$type as Stored<$($how)?>>::read(input)?),*))?),)*
                    tag => Err(unknown(tag, stringify!($name))),
                }
            }
        }
    )*};
}

records! {
    Vec3 { x: f32, y: f32, z: f32, }
    Quat { x: f32, y: f32, z: f32, w: f32, }
    Transform { translation: Vec3, rotation: Quat, scale: Vec3, }
    Affine { rows: [[f32; 4]; 3], }
    Joint { name: String, parent: Option<usize>, rest: Transform, }
    Anatomy {
        root: Option<usize>,
        parts: Vec<Vec<usize>>,
        aliases: IndexMap<String, Vec<usize>>,
        physique: Option<Physique>,
    }
    Physique { bones: Vec<Option<usize>>, t_pose: Vec<Transform>, }

    Expression {
        name: String,
        morphs: Vec<(usize, f32)>,
        binary: bool,
        override_blink: ExpressionOverride,
        override_look_at: ExpressionOverride,
        override_mouth: ExpressionOverride,
    }
    PixelRect { x: i32, y: i32, width: u32, height: u32, }

    NamedClip { name: String, animation: AnimationParts, twin: Option<AnimationParts>, }
    AnimationParts {
        name: String,
        duration: f32,
        looping: bool,
        cycle_offset: f64,
        pose: ClipParts,
        difference: Option<ClipParts>,
        root: Option<RootParts>,
        events: Vec<EventParts>,
        windows: Vec<(String, f64, f64)>,
        markers: Vec<(f32, String)>,
        curves: Vec<(String, Curve, f32)>,
        sprites: Vec<(String, SpriteTrack)>,
    }
    RootParts { places: Vec<RootMotion> as Columns, lifts: bool, }
    EventParts {
        phase: f64,
        name: String,
        value: Option<String>,
        float: Option<f32>,
        int: Option<i32>,
        asset: Option<String>,
    }
    CurveKey { time: f32, value: f32, slopes: [f32; 2], weights: [f32; 2], }
    ClipParts {
        name: String,
        is_additive: bool,
        max_error: f32,
        times: Vec<f32> as Columns,
        joints: Vec<JointParts>,
        morphs: Vec<(bool, Offsets)>,
    }
    JointParts { claims: [bool; 3], rotation: Rotations, offsets: [Offsets; 6], }
}

open_records! {
    Morph = Morph::new("", 0, 0.0) => { name: String, joint: usize, rest: f32, }
    Skin = Skin::new(vec![], vec![]) => { joints: Vec<usize>, inverse_binds: Vec<Affine>, }
    Material = Material::default() => {
        name: String,
        base_color: [f32; 4],
        texture: Option<Arc<Image>>,
        alpha_mode: AlphaMode,
    }
    Part = Part::new(0, Mesh::default()) => {
        joint: usize,
        mesh: Arc<Mesh>,
        skin: Option<usize>,
        material: Option<usize>,
        first_morph: usize,
    }
    Mesh = Mesh::default() => {
        positions: Vec<Vec3> as Columns,
        normals: Vec<Vec3> as Columns,
        tangents: Vec<[f32; 4]> as Columns,
        uvs: Vec<[f32; 2]> as Columns,
        colors: Vec<[f32; 4]> as Columns,
        triangles: Vec<[u32; 3]> as Columns,
        influences: Vec<Influence> as Columns,
        morph_targets: Vec<MorphTarget>,
    }
    MorphTarget = MorphTarget::default() => {
        positions: Vec<Vec3> as Columns,
        normals: Vec<Vec3> as Columns,
    }
    SpriteFrame = SpriteFrame::new("", PixelRect::default()) => {
        name: String,
        rect: PixelRect,
        is_rotated: bool,
        canvas: [u32; 2],
        offset: [i32; 2],
        pivot: [f32; 2],
        slices: Vec<Slice>,
    }
    Slice = Slice::new("", PixelRect::default()) => {
        name: String,
        bounds: PixelRect,
        center: Option<PixelRect>,
        pivot: Option<[i32; 2]>,
    }
}

choices! {
    Rotations {
        0 => Still(value: [f32; 4]),
        1 => Packed(values: Vec<[i16; 4]> as UnitColumns),
        2 => Exact(values: Vec<[f32; 4]> as Columns),
    }
    Offsets {
        0 => Zero,
        1 => Still(value: f32),
        2 => Packed(center: f32, step: f32, values: Vec<i16> as Columns),
        3 => Exact(values: Vec<f32> as Columns),
    }
    AlphaMode { 0 => Opaque, 1 => Mask(cutoff: f32), 2 => Blend, }
    Extrapolation { 0 => Clamp, 1 => Loop, 2 => PingPong, }
    ExpressionOverride { 0 => None, 1 => Block, 2 => Blend, }
}

impl Stored for Rig {
    fn write(&self, out: &mut Writer) {
        write_list(self.joints(), out);
        write_list(self.morphs(), out);
        out.put(&self.arrangement());
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let rig = Self::with_morphs(input.get()?, input.get()?)?;
        input.limits.check_joints(rig.joints().len())?;
        let mut depths = Vec::with_capacity(rig.joints().len());
        for joint in rig.joints() {
            depths.push(joint.parent.map_or(0, |parent| depths[parent]) + 1);
        }
        input.limits.check_depth(depths.into_iter().max().unwrap_or(0))?;
        Ok(rig.arranged(input.get()?)?)
    }
}

impl Stored for Curve {
    fn write(&self, out: &mut Writer) {
        write_list(self.keys(), out);
        out.put(&self.extrapolation());
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        Ok(Self::new(input.get()?)?.extrapolated(input.get()?, input.get()?))
    }
}

impl Stored for SpriteTrack {
    fn write(&self, out: &mut Writer) {
        write_list(self.keys(), out);
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        Ok(Self::new(input.get()?)?)
    }
}
