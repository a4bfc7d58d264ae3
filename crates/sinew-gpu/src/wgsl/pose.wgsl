// From Plans to palettes. A workgroup poses as many whole characters as fit, a thread to a node.
// A character of more nodes than threads is posed in tiles, parents first.

const THREADS = 256u;

struct Shape {
    characters: u32,
    // The joints that the palette needs, parents first, and then the morph weights.
    nodes: u32,
    joints: u32,
    palette_len: u32,
    // The threads that each character has, and so the nodes in a tile.
    width: u32,
    // Doublings that span the longest chain within a tile.
    rounds: u32,
}

// A morph weight is a node whose translation's `x` is all that counts.
struct Node {
    rotation: vec4<f32>,
    translation: vec3<f32>,
    // Its parent's place in the tile, or IN_PALETTE with the slot of its model matrix, or ROOT.
    parent: u32,
    scale: vec3<f32>,
    // The palette's slots from `x` up to `y` follow this joint.
    slots: vec2<u32>,
}

const IN_PALETTE = 0x80000000u;
const ROOT = 0xffffffffu;

// Where a character's entries start in `plans`. They are a Plan unless it has this flag, and then
// they are a finished palette and morph weights.
const POSED = 0x80000000u;
const UNCHANGED = 0u;

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> nodes: array<Node>;
@group(0) @binding(2) var<storage> inverse_binds: array<Affine>;
// Each character's start, four to an entry, and then what they lead to.
@group(0) @binding(5) var<storage> plans: array<vec4<u32>>;
@group(0) @binding(6) var<storage, read_write> palettes: array<Affine>;
@group(0) @binding(7) var<storage, read_write> morph_weights: array<f32>;

// A joint's matrix within the space of one of its ancestors.
struct Chain {
    matrix: Affine,
    ancestor: u32,
}

var<workgroup> chain_matrices: array<Affine, THREADS>;
var<workgroup> chain_ancestors: array<u32, THREADS>;

fn local_matrix(node: u32, local: Local) -> Affine {
    let t = nodes[node].translation + local.translation;
    let s = nodes[node].scale + local.scale;
    let q = local.rotation;
    let d = q * 2.0;
    let x = vec3(1.0 - (q.y * d.y + q.z * d.z), q.x * d.y - q.w * d.z, q.x * d.z + q.w * d.y);
    let y = vec3(q.x * d.y + q.w * d.z, 1.0 - (q.x * d.x + q.z * d.z), q.y * d.z - q.w * d.x);
    let z = vec3(q.x * d.z - q.w * d.y, q.y * d.z + q.w * d.x, 1.0 - (q.x * d.x + q.y * d.y));
    return Affine(vec4(x * s, t.x), vec4(y * s, t.y), vec4(z * s, t.z));
}

// Each round joins a chain to its ancestor's, which doubles its length: 16 levels take 4 rounds.
// `first` is the character's first thread. Every thread of the workgroup must call this.
fn climb(own: Chain, thread: u32, first: u32) -> Chain {
    var chain = own;
    for (var round = 0u; round < shape.rounds; round++) {
        chain_matrices[thread] = chain.matrix;
        chain_ancestors[thread] = chain.ancestor;
        workgroupBarrier();
        if chain.ancestor < THREADS {
            let above = first + chain.ancestor;
            let matrix = affine_product(chain_matrices[above], chain.matrix);
            chain = Chain(matrix, chain_ancestors[above]);
        }
        workgroupBarrier();
    }
    return chain;
}

fn write_morph(character: u32, node: u32, weight: f32) {
    morph_weights[character * (shape.nodes - shape.joints) + node - shape.joints] = weight;
}

fn write_chain(character: u32, node: u32, chain: Chain) {
    if node >= shape.joints {
        write_morph(character, node, chain.matrix[0].w);
        return;
    }
    let first = character * shape.palette_len;
    var matrix = chain.matrix;
    if chain.ancestor != ROOT {
        matrix = affine_product(palettes[first + chain.ancestor - IN_PALETTE], matrix);
    }
    let slots = nodes[node].slots;
    for (var slot = slots.x; slot < slots.y; slot++) {
        palettes[first + slot] = affine_product(matrix, inverse_binds[slot]);
    }
}

fn floats_at(entry: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(plans[entry]);
}

fn copy_posed(character: u32, node: u32, start: u32) {
    if node >= shape.joints {
        let morph = node - shape.joints;
        let four = floats_at(start + 3u * shape.palette_len + morph / 4u);
        write_morph(character, node, four[morph % 4u]);
        return;
    }
    let slots = nodes[node].slots;
    for (var slot = slots.x; slot < slots.y; slot++) {
        let row = start + 3u * slot;
        let matrix = Affine(floats_at(row), floats_at(row + 1u), floats_at(row + 2u));
        palettes[character * shape.palette_len + slot] = matrix;
    }
}

@compute @workgroup_size(THREADS)
fn pose(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let per_group = THREADS / shape.width;
    let member = thread / shape.width;
    let first = member * shape.width;
    let character = group.x * per_group + member;
    var start = UNCHANGED;
    if member < per_group && character < shape.characters {
        start = plans[character / 4u][character % 4u];
    }

    for (var tile = 0u; tile < shape.nodes; tile += shape.width) {
        let node = tile + thread - first;
        let has_work = start != UNCHANGED && node < shape.nodes;
        let has_plan = has_work && start < POSED;
        var chain = Chain(Affine(), ROOT);
        if has_plan {
            chain = Chain(local_matrix(node, run_plan(start, node)), nodes[node].parent);
        }
        chain = climb(chain, thread, first);
        if has_plan {
            write_chain(character, node, chain);
        } else if has_work {
            copy_posed(character, node, start - POSED);
        }
        // The next tile reads its parents from the palette.
        if tile + shape.width < shape.nodes {
            storageBarrier();
        }
    }
}
