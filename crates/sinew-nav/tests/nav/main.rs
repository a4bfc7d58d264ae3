//! Levels built from boxes, baked and walked.

mod avoidance;
mod baking;
mod support;
mod walking;
