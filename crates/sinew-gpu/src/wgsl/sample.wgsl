// Reading clips and masks. `packed/clips.rs` writes them.

// A row for each clip and each mask, with an entry for each node. A clip's entry holds the tracks
// of a rotation, a translation and a scale, then the length of a frame. A mask's holds a weight.
@group(0) @binding(3) var<storage> tracks: array<vec4<u32>>;
// Each clip's frames, in which neighbouring nodes lie side by side, and then its constants.
@group(0) @binding(4) var<storage> values: array<vec2<u32>>;

// A track is an address in `values`, above a bit for whether the clip claims it, above its form.
const ZERO = 0u;
const STILL = 1u;
const EXACT = 2u;
const PACKED = 3u;
// The address is that of a centre and a radius. The centre's `w` addresses a packed track.
const RANGED = 4u;
const FORM = 7u;
const CLAIMED = 8u;
const ADDRESS_SHIFT = 4u;

const NO_MASK = 0xffffu;

struct Place {
    // From a track's first value to those on either side of the time.
    earlier: u32,
    later: u32,
    fraction: f32,
}

fn words_at(address: u32) -> vec4<u32> {
    return vec4(values[address], values[address + 1u]);
}

fn exact_at(address: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(words_at(address));
}

fn packed_at(address: u32) -> vec4<f32> {
    let words = values[address];
    return vec4(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
}

fn sample_packed(first: u32, place: Place) -> vec4<f32> {
    return mix(packed_at(first + place.earlier), packed_at(first + place.later), place.fraction);
}

fn sample_track(track: u32, place: Place) -> vec4<f32> {
    let address = track >> ADDRESS_SHIFT;
    switch track & FORM {
        case STILL: {
            return exact_at(address);
        }
        case EXACT: {
            let earlier = exact_at(address + place.earlier);
            return mix(earlier, exact_at(address + place.later), place.fraction);
        }
        case PACKED: {
            return sample_packed(address, place);
        }
        case RANGED: {
            let center = words_at(address);
            let offset = exact_at(address + 2u).xyz * sample_packed(center.w, place).xyz;
            return vec4(bitcast<vec3<f32>>(center.xyz) + offset, 0.0);
        }
        case ZERO, default: {
            return vec4(0.0);
        }
    }
}

fn mask_weight(row: u32, node: u32) -> f32 {
    if row == NO_MASK {
        return 1.0;
    }
    return bitcast<f32>(tracks[row * shape.nodes + node].x);
}
