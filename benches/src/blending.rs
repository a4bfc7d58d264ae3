//! From clips to each character's own matrices, by Plans built without a controller.

use sinew_pose::{Affine, Plan, Pose, PoseBatch};

use crate::scene::{CHARACTERS, Scene, Walker};
use crate::timing::Group;

/// Three clips blended, to model matrices.
pub(crate) fn locomotion<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    group.add("one at a time", CHARACTERS, Troupe::new(scene, CHARACTERS), |troupe| {
        troupe.singly(scene, Scene::locomotion, Pose::write_model_matrices);
    });
    group.add("eight at once", CHARACTERS, Troupe::new(scene, CHARACTERS), |troupe| {
        troupe.in_batches(scene, Scene::locomotion, PoseBatch::write_model_matrices);
    });
}

/// Locomotion, a masked override and an additive layer, to a skinning palette.
pub(crate) fn layered<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let buffers = (Troupe::new(scene, CHARACTERS), scene.matrices(1));
    group.add("one at a time", CHARACTERS, buffers, |(troupe, matrices)| {
        troupe.singly(scene, Scene::layered, |pose, palette| {
            pose.write_model_matrices(matrices);
            scene.skin.write_palette(matrices, palette);
        });
    });
    group.add("eight at once", CHARACTERS, Troupe::new(scene, CHARACTERS), |troupe| {
        troupe
            .in_batches(scene, Scene::layered, |batch, out| batch.write_palettes(&scene.skin, out));
    });
}

/// Locomotion, eight at once, where it gains least.
pub(crate) fn least_flattering<'a>(scene: &'a Scene, group: &mut Group<'a>) {
    let write = PoseBatch::write_model_matrices;
    group.add("1,000 characters", CHARACTERS, Troupe::new(scene, CHARACTERS), move |troupe| {
        troupe.in_batches(scene, Scene::locomotion, write);
    });
    // A frame of eight is too short for the clock.
    group.add("8 characters", CHARACTERS, Troupe::new(scene, 8), move |troupe| {
        (0..CHARACTERS / 8).for_each(|_| troupe.in_batches(scene, Scene::locomotion, write));
    });
    let restless = scene.restless();
    group.add(
        "every joint moving",
        CHARACTERS,
        Troupe::new(&restless, CHARACTERS),
        move |troupe| {
            troupe.in_batches(&restless, Scene::locomotion, write);
        },
    );
    group.add(
        "different clips for each",
        CHARACTERS,
        Troupe::new(scene, CHARACTERS),
        move |troupe| {
            troupe.in_batches(scene, any_three_clips, write);
        },
    );
}

/// Picks a character's clips by the digits of its weights.
fn any_three_clips(scene: &Scene, walker: Walker, plan: &mut Plan) {
    for weight in walker.weights {
        let clip = (weight * 10_000.0) as u32 % scene.cycles.len() as u32;
        plan.sample(scene.cycles[clip as usize].at(walker.phase, weight));
    }
}

/// Characters, their output, and the working space that they share.
struct Troupe {
    walkers: Vec<Walker>,
    output: Vec<Affine>,
    batch: PoseBatch,
    plan: Plan,
}

impl Troupe {
    fn new(scene: &Scene, count: usize) -> Self {
        Self {
            walkers: scene.walkers.iter().copied().cycle().take(count).collect(),
            output: scene.matrices(count),
            batch: PoseBatch::new(scene.library.rig()),
            plan: Plan::new(),
        }
    }

    fn singly(
        &mut self,
        scene: &Scene,
        describe: impl Fn(&Scene, Walker, &mut Plan),
        mut write: impl FnMut(&Pose, &mut [Affine]),
    ) {
        let pose = &mut self.batch.poses_mut()[0];
        for (walker, out) in self.walkers.iter_mut().zip(self.output.chunks_mut(scene.joints())) {
            describe(scene, walker.step(), self.plan.clear());
            pose.evaluate(&scene.library, &self.plan);
            write(pose, out);
        }
    }

    fn in_batches(
        &mut self,
        scene: &Scene,
        describe: impl Fn(&Scene, Walker, &mut Plan),
        mut write: impl FnMut(&mut PoseBatch, &mut [Affine]),
    ) {
        let outputs = self.output.chunks_mut(PoseBatch::LEN * scene.joints());
        for (walkers, out) in self.walkers.chunks_mut(PoseBatch::LEN).zip(outputs) {
            for (walker, pose) in walkers.iter_mut().zip(self.batch.poses_mut()) {
                describe(scene, walker.step(), self.plan.clear());
                pose.evaluate(&scene.library, &self.plan);
            }
            write(&mut self.batch, out);
        }
    }
}
