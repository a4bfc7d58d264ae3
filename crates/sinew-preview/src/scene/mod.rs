//! The 3D renderer.
//!
//! It works in *stage space*: the world moved and scaled so that the ground is at height 0, the
//! camera looks at a point above the origin, and what it frames is about one unit across. Shadow
//! sizes and biases then suit a model of any size, however far it has travelled.

mod camera;
mod color;
mod figure;
mod ground;
mod light;
mod raster;
mod shadow;
pub(crate) mod shapes;
mod texture;
mod track;

use glam::Vec2;

pub(crate) use self::texture::Texels;
use crate::canvas::Canvas;
pub(crate) use camera::Camera;
use camera::View;
pub(crate) use figure::{Figure, Surface};
pub(crate) use ground::BACKDROP;
use ground::Ground;
use light::Lights;
use raster::Raster;

/// Draws surfaces, which are given in the world, standing on the ground.
pub(crate) fn draw(mut surfaces: Vec<Surface>, view: &View) -> Canvas {
    for position in surfaces.iter_mut().flat_map(|surface| &mut surface.positions) {
        *position = view.to_stage(*position);
    }
    let lights = Lights::new(&surfaces, view);
    let ground = Ground::new(&surfaces, view, &lights.shadow);
    let raster = Raster::new(&surfaces, view);

    let mut canvas = Canvas::new(view.lens.size.x, view.lens.size.y, BACKDROP);
    for y in 0..view.lens.size.y as usize {
        for (x, ground) in ground.row(y).enumerate() {
            let mut color = ground;
            for fragment in raster.fragments(x, y) {
                let ray = view.lens.ray(Vec2::new(x as f32, y as f32) + 0.5);
                color += (lights.shade(&fragment, ray) - ground) * fragment.coverage;
            }
            canvas.set(x, y, color::to_srgb(color));
        }
    }
    canvas
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
