//! The plugin in headless apps.

mod bodies;
mod ik;
mod loading;
mod log;
mod outfits;
mod sprites;
mod stage;
mod time;
