//! Splitting what does not fit, and refusing what cannot be split.

use sinew::pose::Library;
use sinew::{Model, Pose, Rig};
use sinew_gpu::wgpu::{self, Limits};
use sinew_gpu::{Error, Gpu, GpuCrowd, PackedModel};

use crate::support::{GPU, HERO, assert_shows, crowd_of, limited, people, poses_of};

#[test]
fn a_crowd_is_split_at_whichever_limit_comes_first() {
    for limits in [
        Limits { max_storage_buffer_binding_size: 300_000, ..Limits::default() },
        Limits { max_buffer_size: 300_002, ..Limits::default() },
        Limits { max_compute_workgroups_per_dimension: 7, ..Limits::default() },
    ] {
        let gpu = limited(limits).unwrap();
        let (mut crowd, mut people) = (crowd_of(&gpu, &HERO, 200), people(&HERO, 200));
        assert!(crowd.pages().len() > 2);
        let mut poses = poses_of(&mut people);
        crowd.set_all(&mut people).unwrap();
        crowd.submit();
        assert_shows(&gpu, &crowd, HERO.model(), &poses);

        // The largest upload that there can be.
        poses.reverse();
        poses.iter().enumerate().for_each(|(index, pose)| crowd.set_pose(index, pose).unwrap());
        crowd.submit();
        assert_shows(&gpu, &crowd, HERO.model(), &poses);
    }
}

#[test]
fn pages_of_several_chunks_keep_their_order() {
    let gpu = limited(Limits { max_compute_workgroups_per_dimension: 400, ..Limits::default() });
    let gpu = gpu.unwrap();
    let mut crowd = crowd_of(&gpu, &HERO, 1_600);
    assert_eq!(crowd.pages()[1].characters(), 1_024..1_600);
    let mut poses = vec![Pose::new(HERO.rig()); 1_600];
    for (index, mut person) in [0, 511, 512, 1_023, 1_024, 1_599].into_iter().zip(people(&HERO, 6))
    {
        crowd.set(index, &mut person).unwrap();
        person.evaluate(&mut poses[index]);
    }
    crowd.submit();
    assert_shows(&gpu, &crowd, HERO.model(), &poses);
}

#[test]
fn what_cannot_be_split_is_refused_with_the_limit_named() {
    let packed = PackedModel::new(HERO.model(), HERO.library()).unwrap();
    for (size, what) in [(2_000, "one character's pose"), (40_000, "the clips' frames")] {
        let gpu = limited(Limits { max_storage_buffer_binding_size: size, ..Limits::default() });
        let message = GpuCrowd::new(&gpu.unwrap(), &packed, 1).unwrap_err().to_string();
        let limit = format!("`max_storage_buffer_binding_size` is {size}, too little for {what}");
        assert!(message.contains(&limit), "{message}");
    }
    let weak = limited(Limits::downlevel_defaults()).unwrap_err().to_string();
    assert!(weak.contains("`max_storage_buffers_per_shader_stage` is 4"), "{weak}");
    assert!(matches!(GpuCrowd::new(&GPU, &packed, usize::MAX), Err(Error::TooMany { .. })));
}

#[test]
fn having_no_adapter_is_an_error_that_says_what_to_install() {
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.backends = wgpu::Backends::empty();
    let error = pollster::block_on(Gpu::request(&wgpu::Instance::new(wanted))).unwrap_err();
    assert!(matches!(error, Error::NoAdapter(_)));
    assert!(error.to_string().contains("mesa-vulkan-drivers"));
}

#[test]
fn other_rigs_and_missing_characters_are_refused() {
    let (mut crowd, brute) = (crowd_of(&GPU, &HERO, 2), sinew::builtin::brute());
    assert_eq!(crowd.add_library(&Library::new(&brute.rig)), Err(Error::WrongRig));
    assert_eq!(crowd.set_pose(0, &Pose::new(&brute.rig)), Err(Error::WrongRig));
    assert_eq!(crowd.set(0, &mut brute.player()), Err(Error::WrongRig));

    let missing = crowd.set(2, &mut HERO.spawn()).unwrap_err().to_string();
    assert_eq!(missing, "there is no character 2; there are 2, counted from 0");
    assert!(matches!(crowd.set_all(&mut people(&HERO, 3)), Err(Error::TooMany { .. })));
    let socket = PackedModel::with_sockets(HERO.model(), HERO.library(), &[999]);
    assert!(matches!(socket, Err(Error::NoSuch { what: "joint", .. })));

    let mut broken = Model::clone(HERO.model());
    broken.skins[0].inverse_binds.pop();
    assert!(matches!(PackedModel::new(&broken, HERO.library()), Err(Error::Model(_))));
    assert_eq!(crowd.submit().plans, 0);
}

#[test]
fn a_crowd_of_nobody_and_a_model_of_nothing_do_nothing() {
    let mut nobody = crowd_of(&GPU, &HERO, 0);
    assert_eq!((nobody.pages().len(), nobody.submit().bytes), (0, 0));

    let nothing = Model::new(Rig::new([]).unwrap());
    let library = Library::new(&nothing.rig);
    let packed = PackedModel::new(&nothing, &library).unwrap();
    let mut crowd = GpuCrowd::new(&GPU, &packed, 3).unwrap();
    crowd.set_pose(0, &Pose::new(&nothing.rig)).unwrap();
    crowd.set_plan(1, &library, &Default::default()).unwrap();
    assert_eq!((crowd.submit().plans, packed.palette_len()), (1, 0));
}
