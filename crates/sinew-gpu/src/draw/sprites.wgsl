@group(1) @binding(0) var<uniform> book: Flipbook;
@group(1) @binding(1) var<uniform> clock: f32;
@group(2) @binding(0) var sheet: texture_2d<f32>;
@group(2) @binding(1) var sheet_sampler: sampler;

const FACES_CAMERA = 1u;
const STILL = 2u;
const ROTATED = 4u;

struct Instance {
    @location(0) x: vec4<f32>,
    @location(1) y: vec4<f32>,
    @location(2) z: vec4<f32>,
    @location(3) tint: vec4<f32>,
    @location(4) start: f32,
    @location(5) flags: u32,
    @location(6) edges: vec4<f32>,
    @location(7) cell: vec4<f32>,
}

struct Spot {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // Interpolating the time would round it, and a pixel could then show another frame.
    @location(1) @interpolate(flat, either) time: f32,
    @location(2) @interpolate(flat, either) tint: vec4<f32>,
    @location(3) @interpolate(flat, either) flags: u32,
    @location(4) @interpolate(flat, either) cell: vec4<f32>,
}

@vertex
fn place(instance: Instance, @builtin(vertex_index) corner: u32) -> Spot {
    let uv = vec2(f32(corner / 2u), f32(corner % 2u));
    let to_world = Affine(instance.x, instance.y, instance.z);
    var offset = affine_vector(to_world, vec3(mix(instance.edges.xy, instance.edges.zw, uv), 0.0));
    if (instance.flags & FACES_CAMERA) != 0u {
        offset = view.right * offset.x + view.up * offset.y;
    }
    let position = affine_point(to_world, vec3(0.0)) + offset;
    let clip = view.world_to_clip * vec4(position, 1.0);
    return Spot(clip, uv, clock - instance.start, instance.tint, instance.flags, instance.cell);
}

// Stays half a pixel inside the frame, so that a linear filter never reads a neighbour.
fn still_uv(spot: Spot) -> vec2<f32> {
    let within = select(spot.uv, vec2(1.0 - spot.uv.y, spot.uv.x), (spot.flags & ROTATED) != 0u);
    let inset = 0.5 / vec2<f32>(textureDimensions(sheet));
    let uv = mix(spot.cell.xy, spot.cell.zw, within);
    return min(max(uv, spot.cell.xy + inset), spot.cell.zw - inset);
}

@fragment
fn shade(spot: Spot) -> @location(0) vec4<f32> {
    // A multisampled edge can be shaded from outside the quad, where the cell would wrap.
    var uv = flipbook_uv(book, spot.time, saturate(spot.uv));
    if (spot.flags & STILL) != 0u {
        uv = still_uv(spot);
    }
    let color = textureSampleLevel(sheet, sheet_sampler, uv, 0.0) * spot.tint;
    return vec4(for_target(color.rgb), color.a);
}
