// Running a Plan for one node, by the rules of `Pose::evaluate`. `chunk.rs` writes the entries.

// A layer's entry holds these flags, its mask's row, how many samples follow, and its weight.
// A sample's holds its mask's row above its clip's, a frame, a fraction and a weight.
const ADDITIVE = 1u;
const SHARED = 2u;
const ENDS_SHARING = 4u;
const PLAIN = 8u;
const SHARES_MORPHS = 16u;
const LAST = 32u;

// Translation and scale are offsets from the rest pose.
struct Local {
    rotation: vec4<f32>,
    translation: vec3<f32>,
    scale: vec3<f32>,
}

// A weighted sum of samples, and the weight that went into each of its three properties.
struct Blend {
    sum: Local,
    claimed: vec3<f32>,
}

fn negated_if_negative(value: f32, sign: f32) -> f32 {
    return select(value, -value, sign < 0.0);
}

fn unit_or_identity(q: vec4<f32>) -> vec4<f32> {
    let squared = dot(q, q);
    return select(vec4(0.0, 0.0, 0.0, 1.0), q * inverseSqrt(max(squared, 1e-30)), squared > 1e-30);
}

fn quat_product(a: vec4<f32>, b: vec4<f32>) -> vec4<f32> {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn add_blend(blend: Blend, other: Blend, share: vec3<f32>) -> Blend {
    let turn = negated_if_negative(share.x, dot(blend.sum.rotation, other.sum.rotation));
    let sum = Local(
        blend.sum.rotation + other.sum.rotation * turn,
        blend.sum.translation + other.sum.translation * share.y,
        blend.sum.scale + other.sum.scale * share.z,
    );
    return Blend(sum, blend.claimed + other.claimed * share);
}

fn scaled(blend: Blend, share: vec3<f32>) -> Blend {
    return add_blend(Blend(), blend, share);
}

fn sum_samples(first: u32, count: u32, node: u32, is_plain: bool) -> Blend {
    var blend = Blend();
    for (var index = first; index < first + count; index++) {
        let entry = plans[index];
        let own = tracks[(entry.x & 0xffffu) * shape.nodes + node];
        var claims = vec3<f32>((own.xyz & vec3(CLAIMED)) != vec3(0u));
        // A clip stores the rest pose for what it lacks, and a plain layer sums that too.
        claims.x = select(claims.x, 1.0, is_plain);
        let share = claims * bitcast<f32>(entry.w) * mask_weight(entry.x >> 16u, node);
        if any(share > vec3(0.0)) {
            let place = Place(entry.y * own.w, (entry.y + 1u) * own.w, bitcast<f32>(entry.z));
            let sampled = Local(
                sample_track(own.x, place),
                sample_track(own.y, place).xyz,
                sample_track(own.z, place).xyz,
            );
            blend = add_blend(blend, Blend(sampled, vec3(1.0)), share);
        }
    }
    return blend;
}

// Moves `below` by `weight` of the way to the layer, and makes up what the layer's weights lack.
fn apply_override(below: Local, layer: Blend, weight: f32) -> Local {
    let sum = layer.sum.rotation;
    let lack = max(1.0 - layer.claimed.x, 0.0);
    let cosine = dot(below.rotation, sum);
    let size = sqrt(dot(sum, sum) + lack * (abs(cosine) * 2.0 + lack));
    let kept = (1.0 - weight) * size + weight * lack;
    let replaced = min(layer.claimed, vec3(1.0));
    return Local(
        unit_or_identity(below.rotation * kept + sum * negated_if_negative(weight, cosine)),
        below.translation + (layer.sum.translation - below.translation * replaced.y) * weight,
        below.scale + (layer.sum.scale - below.scale * replaced.z) * weight,
    );
}

fn apply_additive(below: Local, layer: Blend, weight: f32) -> Local {
    let sum = layer.sum.rotation;
    let lack = max(1.0 - layer.claimed.x, 0.0);
    let turn = vec4(sum.xyz * negated_if_negative(weight, sum.w), abs(sum.w) + lack);
    return Local(
        quat_product(below.rotation, unit_or_identity(turn)),
        below.translation + layer.sum.translation * weight,
        below.scale + layer.sum.scale * weight,
    );
}

// Lets a layer take its share of each property, and the shared layers below it what is left.
fn take_share(below: Blend, layer: Blend) -> Blend {
    let own = scaled(layer, 1.0 / max(layer.claimed, vec3(1.0)));
    return add_blend(own, below, max(1.0 - own.claimed, vec3(0.0)));
}

fn made_whole(blend: Blend) -> Blend {
    let least = vec3(1e-12);
    return scaled(blend, select(vec3(0.0), 1.0 / max(blend.claimed, least), blend.claimed > least));
}

fn run_plan(start: u32, node: u32) -> Local {
    var pose = Local(nodes[node].rotation, vec3(0.0), vec3(0.0));
    var sharing = Blend();
    // How much of a morph weight the override layers so far have claimed.
    var claimed = 0.0;
    var index = start;
    loop {
        let entry = plans[index];
        let flags = entry.x;
        let weight = bitcast<f32>(entry.w) * mask_weight(entry.y, node);
        if weight > 0.0 {
            let layer = sum_samples(index + 1u, entry.z, node, (flags & PLAIN) != 0u);
            if (flags & SHARED) != 0u {
                sharing = take_share(sharing, layer);
            } else if (flags & ADDITIVE) != 0u {
                pose = apply_additive(pose, layer, weight);
            } else {
                pose = apply_override(pose, layer, weight);
                claimed += (layer.claimed.y - claimed * min(layer.claimed.y, 1.0)) * weight;
            }
            if (flags & ENDS_SHARING) != 0u {
                pose = apply_override(pose, made_whole(sharing), 1.0);
                sharing = Blend();
            }
        }
        if (flags & SHARES_MORPHS) != 0u && node >= shape.joints {
            pose.translation /= max(claimed, 1e-30);
        }
        index += 1u + entry.z;
        if (flags & LAST) != 0u {
            break;
        }
    }
    return pose;
}
