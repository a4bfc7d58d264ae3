//! Between Sinew's vectors and Bevy's. Both are right-handed with Y up, so only the type changes.

use bevy_math::{Affine3A, Mat4, Quat, Vec3};
use bevy_transform::prelude::{GlobalTransform, Transform};

/// One of Sinew's vectors, rotations or transforms.
pub trait ToBevy {
    /// Bevy's type for it.
    type Output;
    /// The same numbers.
    fn to_bevy(self) -> Self::Output;
}

/// One of Bevy's vectors, rotations or transforms.
pub trait ToSinew {
    /// Sinew's type for it.
    type Output;
    /// The same numbers.
    fn to_sinew(self) -> Self::Output;
}

macro_rules! convert {
    ($trait:ident::$method:ident, $from:ty => $to:ty, |$value:ident| $body:expr) => {
        impl $trait for $from {
            type Output = $to;
            #[inline]
            fn $method(self) -> $to {
                let $value = self;
                $body
            }
        }
    };
}

convert!(ToBevy::to_bevy, sinew::Vec3 => Vec3, |v| Vec3::from_array(v.into()));
convert!(ToBevy::to_bevy, sinew::Quat => Quat, |q| Quat::from_array(q.into()));
convert!(ToBevy::to_bevy, sinew::Transform => Transform, |t| Transform {
    translation: t.translation.to_bevy(),
    rotation: t.rotation.to_bevy(),
    scale: t.scale.to_bevy(),
});
convert!(ToBevy::to_bevy, sinew::Affine => Affine3A, |m| {
    Affine3A::from_mat4(Mat4::from_cols_array(&m.to_cols_array()))
});

convert!(ToSinew::to_sinew, Vec3 => sinew::Vec3, |v| v.to_array().into());
convert!(ToSinew::to_sinew, Quat => sinew::Quat, |q| q.to_array().into());
convert!(ToSinew::to_sinew, Transform => sinew::Transform, |t| sinew::Transform {
    translation: t.translation.to_sinew(),
    rotation: t.rotation.to_sinew(),
    scale: t.scale.to_sinew(),
});
convert!(ToSinew::to_sinew, GlobalTransform => sinew::Affine, |t| {
    sinew::Affine::from_cols_array(&t.to_matrix().to_cols_array())
});
