//! The WGSL in pipelines that the crate knows nothing of.

use sinew::{Affine, Vec3};
use sinew_gpu::wgpu::util::DeviceExt;
use sinew_gpu::wgpu::{self, Buffer, BufferUsages};
use sinew_gpu::{Chunk, wgsl};

use crate::support::{GPU, HERO, Output, TOLERANCE, crowd_of, people, poses_of, read};

fn buffer(contents: &[u8]) -> Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
    GPU.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    })
}

fn run(source: &str, buffers: &[Buffer], workgroups: u32) {
    let (device, source) = (GPU.device(), wgpu::ShaderSource::Wgsl(source.into()));
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = (0..).zip(buffers.iter().map(Buffer::as_entire_binding));
    let entries = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries.collect::<Vec<_>>(),
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(workgroups, 1, 1);
    drop(pass);
    GPU.queue().submit([encoder.finish()]);
}

#[test]
fn the_posing_shader_runs_from_the_bytes_alone() {
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 5), people(&HERO, 5));
    crowd.set_all(&mut people).unwrap();
    crowd.submit();

    let packed = crowd.model();
    let mut chunk = Chunk::new(packed, 5);
    chunk.set_all(&mut people).unwrap();
    let (slots, morphs) = (5 * packed.palette_len(), 5 * packed.rig().morphs().len());
    let mut buffers = vec![buffer(&packed.shape(5))];
    buffers.extend(packed.tables().map(buffer));
    buffers
        .extend([chunk.take_bytes(), vec![0; 48 * slots], vec![0; 4 * morphs]].map(|b| buffer(&b)));
    run(wgsl::POSE, &buffers, packed.workgroups(5));

    let palettes = read(&GPU, &buffers[6], slots);
    let own = Output { palettes, morph_weights: read(&GPU, &buffers[7], morphs) };
    assert_eq!(own, Output::of(&GPU, &crowd));
}

#[test]
fn a_shader_of_ones_own_skins_with_the_palettes() {
    const OWN: &str = "
        struct Vertex { position: vec4f, normal: vec4f, slots: vec4u, weights: vec4f }
        @group(0) @binding(0) var<storage> palettes: array<Affine>;
        @group(0) @binding(1) var<storage, read_write> vertices: array<Vertex>;

        @compute @workgroup_size(1)
        fn main(@builtin(workgroup_id) id: vec3u) {
            let vertex = vertices[id.x];
            let skin = skin_matrix(0u, vertex.slots, vertex.weights);
            vertices[id.x].position = vec4(affine_point(skin, vertex.position.xyz), 1.0);
            vertices[id.x].normal = vec4(normalize(affine_normal(skin, vertex.normal.xyz)), 0.0);
        }";
    let (mut crowd, mut people) = (crowd_of(&GPU, &HERO, 1), people(&HERO, 1));
    crowd.set_all(&mut people).unwrap();
    crowd.submit();

    let mut parts = HERO.model().parts.iter().enumerate();
    let (index, part) = parts.find(|(_, part)| part.mesh.influences_per_vertex() == 4).unwrap();
    let (mesh, slots) = (&part.mesh, crowd.model().part_slots(index));
    let bits = |vector: Vec3| [vector.x, vector.y, vector.z, 0.0].map(f32::to_bits);
    let vertices = mesh.influences.as_chunks::<4>().0.iter().enumerate().map(|(index, four)| {
        let (slots, weights) =
            (four.map(|one| slots[usize::from(one.joint)]), four.map(|one| one.weight.to_bits()));
        [bits(mesh.positions[index]), bits(mesh.normals[index]), slots, weights]
    });
    let vertices: Vec<_> = vertices.collect();
    let buffers = [crowd.pages()[0].palettes().clone(), buffer(bytemuck::cast_slice(&vertices))];
    run(&format!("{}{OWN}", wgsl::SKIN), &buffers, vertices.len() as u32);

    let matrices: Vec<Affine> = poses_of(&mut people)[0].model_matrices();
    let mut expected = sinew::pose::Deformed::default();
    HERO.model().deform(part, &matrices, &[], &mut expected);
    for (index, found) in
        read::<[[f32; 4]; 4]>(&GPU, &buffers[1], vertices.len()).iter().enumerate()
    {
        let [position, normal, ..] = found.map(|[x, y, z, _]| Vec3::new(x, y, z));
        assert!(position.distance(expected.positions[index]) < TOLERANCE);
        assert!(normal.distance(expected.normals[index]) < 1e-3);
    }
}

#[test]
fn a_normal_stays_upright_and_outward_under_a_mirror() {
    const OWN: &str = "
        @group(0) @binding(0) var<storage> palettes: array<Affine>;
        @group(0) @binding(1) var<storage, read_write> turned: array<vec4f>;

        @compute @workgroup_size(1)
        fn main() {
            let mirror = palettes[0];
            turned[0] = vec4(affine_normal(mirror, vec3(1.0, 1.0, 0.0)), 0.0);
            turned[1] = vec4(affine_vector(mirror, vec3(1.0, -1.0, 0.0)), affine_handedness(mirror));
        }";
    let mirror = [[-2.0_f32, 0.0, 0.0, 5.0], [0.0, 1.0, 0.0, 6.0], [0.0, 0.0, 1.0, 7.0]];
    let buffers = [buffer(bytemuck::cast_slice(&mirror)), buffer(&[0; 32])];
    run(&format!("{}{OWN}", wgsl::SKIN), &buffers, 1);
    let (normal, tangent) = ([-1.0, 2.0, 0.0, 0.0], [-2.0, -1.0, 0.0, -1.0]);
    assert_eq!(read::<[f32; 4]>(&GPU, &buffers[1], 2), [normal, tangent]);
}
