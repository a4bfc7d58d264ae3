//! Cooked files, through the public API.

#[cfg(all(feature = "bvh", feature = "gltf"))]
mod corpus;
mod damage;
mod layout;
mod round_trip;
mod sample;
