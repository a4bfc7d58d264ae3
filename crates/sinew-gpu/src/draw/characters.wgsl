struct Page {
    first_character: u32,
    palette_len: u32,
    morphs: u32,
}

struct Influence {
    slot: u32,
    weight: f32,
}

// What one morph target adds to one vertex.
struct Shift {
    position: vec3<f32>,
    morph: u32,
    normal: vec3<f32>,
}

@group(1) @binding(0) var<uniform> page: Page;
@group(1) @binding(1) var<storage> palettes: array<Affine>;
@group(1) @binding(2) var<storage> morph_weights: array<f32>;
@group(1) @binding(3) var<storage> more_influences: array<Influence>;
@group(1) @binding(4) var<storage> shifts: array<Shift>;
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var base_sampler: sampler;

struct Instance {
    @location(0) x: vec4<f32>,
    @location(1) y: vec4<f32>,
    @location(2) z: vec4<f32>,
    @location(3) tint: vec3<f32>,
    @location(4) character: u32,
}

struct Vertex {
    @location(5) position: vec3<f32>,
    @location(6) normal: vec3<f32>,
    @location(7) uv: vec2<f32>,
    @location(8) color: vec3<f32>,
    @location(9) slots: vec4<u32>,
    @location(10) weights: vec4<f32>,
    // Ranges of `more_influences` and of `shifts`.
    @location(11) influences: vec2<u32>,
    @location(12) shifts: vec2<u32>,
    // The alpha below which a texel is a hole.
    @location(13) cutoff: f32,
}

struct Spot {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec3<f32>,
    @location(4) @interpolate(flat, either) cutoff: f32,
}

@vertex
fn place(instance: Instance, vertex: Vertex) -> Spot {
    let character = instance.character - page.first_character;
    var position = vertex.position;
    var normal = vertex.normal;
    for (var index = vertex.shifts.x; index < vertex.shifts.y; index++) {
        let weight = morph_weights[character * page.morphs + shifts[index].morph];
        if weight != 0.0 {
            position += shifts[index].position * weight;
            normal += shifts[index].normal * weight;
        }
    }
    let first = character * page.palette_len;
    var skin = skin_matrix(first, vertex.slots, vertex.weights);
    for (var index = vertex.influences.x; index < vertex.influences.y; index++) {
        skin += palettes[first + more_influences[index].slot] * more_influences[index].weight;
    }
    let to_world = affine_product(Affine(instance.x, instance.y, instance.z), skin);
    position = affine_point(to_world, position);
    // `lit` goes by a triangle's winding, which a mirror reverses.
    normal = affine_normal(to_world, normal) * affine_handedness(to_world);
    normal *= inverseSqrt(max(dot(normal, normal), 1e-36));
    let color = vertex.color * instance.tint;
    let clip = view.world_to_clip * vec4(position, 1.0);
    return Spot(clip, position, normal, vertex.uv, color, vertex.cutoff);
}

fn lit(spot: Spot, is_front: bool) -> vec4<f32> {
    let texel = textureSample(base_color, base_sampler, spot.uv);
    // A mesh without normals is faceted.
    let facet = cross(dpdy(spot.position), dpdx(spot.position));
    let seen = select(-spot.normal, spot.normal, is_front);
    let normal = normalize(select(facet, seen, dot(seen, seen) > 1e-12));
    let light = view.sun * max(dot(normal, view.to_sun), 0.0)
        + mix(view.ground, view.sky, normal.y * 0.5 + 0.5);
    return vec4(for_target(texel.rgb * spot.color * light), texel.a);
}

@fragment
fn solid(spot: Spot, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    return vec4(lit(spot, is_front).rgb, 1.0);
}

// Apart from `solid`, because a shader that can discard loses the early depth test.
@fragment
fn cut_out(spot: Spot, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let color = lit(spot, is_front);
    if color.a < spot.cutoff {
        discard;
    }
    return vec4(color.rgb, 1.0);
}
