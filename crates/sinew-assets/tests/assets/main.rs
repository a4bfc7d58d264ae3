//! Every reader and writer, through the public API.

mod bvh;
mod clip_files;
mod controller;
mod corpus;
mod damage;
mod fbx;
mod files;
mod gltf;
mod limits;
mod overrides;
mod script;
mod settings;
mod sprites;
mod support;
mod unity;
mod vrm;
mod write;
