//! The kernels against a plain `f64` reference, on seeded random rigs, clips and Plans.

mod blending;
mod compression;
mod fixtures;
mod hierarchy;
mod history;
mod ik;
mod joint_sets;
mod math;
mod names;
mod parts;
mod reference;
mod same_bits;
mod skinning;
mod sprites;
