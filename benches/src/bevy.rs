//! The locomotion workload in bevy_animation, with its transforms propagated.

use std::time::Duration;

use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_curve::{ConstantCurve, Interval, UnevenSampleAutoCurve};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::*;
use sinew_pose::{Plan, Pose, RawClip, Rig};

use crate::scene::{CHARACTERS, GAITS, STEP, Scene, Walker};
use crate::timing::Group;

/// Adds Bevy as a contender, having checked that it does the same work.
pub(crate) fn add_locomotion(group: &mut Group, scene: &Scene) {
    let alone = |walker: &Walker| Walker { weights: [0.0, 0.0, 1.0], ..*walker };
    let single = gap_to_sinew(scene, &scene.walkers[..50].iter().map(alone).collect::<Vec<_>>());
    let blended = gap_to_sinew(scene, &scene.walkers[..50]);
    // Bevy blends by one slerp after another, which is not quite a weighted sum.
    assert!(single < 2e-4 && blended < 0.03, "Bevy's poses differ by {single} and {blended} m");
    let [single, blended] = [single, blended].map(|metres| metres * 1e3);
    group.note(format!(
        "Bevy's joints are within {single:.2} mm on one clip, {blended:.1} on three"
    ));
    group.add(
        "bevy_animation",
        CHARACTERS,
        BevyCrowd::new(scene, &scene.walkers),
        BevyCrowd::update,
    );
}

/// The furthest apart that the two put any joint after a few frames, in metres.
fn gap_to_sinew(scene: &Scene, walkers: &[Walker]) -> f32 {
    let (mut crowd, mut walkers) = (BevyCrowd::new(scene, walkers), walkers.to_vec());
    for _ in 0..5 {
        crowd.update();
        walkers.iter_mut().for_each(|walker| _ = walker.step());
    }
    let (mut pose, mut plan, mut gap) = (Pose::new(scene.library.rig()), Plan::new(), 0_f32);
    for (&walker, joints) in walkers.iter().zip(&crowd.joints) {
        scene.locomotion(walker, plan.clear());
        pose.evaluate(&scene.library, &plan);
        for (ours, &joint) in pose.model_matrices().iter().zip(joints) {
            let theirs = crowd.app.world().get::<GlobalTransform>(joint).expect("it was spawned");
            gap = gap.max(theirs.translation().distance(vector(ours.translation())));
        }
    }
    gap
}

struct BevyCrowd {
    app: App,
    /// By character.
    joints: Vec<Vec<Entity>>,
}

impl BevyCrowd {
    fn new(scene: &Scene, walkers: &[Walker]) -> Self {
        let mut app = new_app();
        let world = app.add_plugins(bevy_animation::AnimationPlugin).world_mut();
        let gaits = GAITS.map(|name| scene.model.clip(name).expect("the mannequin has this clip"));
        let clips =
            gaits.map(|raw| world.resource_mut::<Assets<AnimationClip>>().add(convert(raw)));
        let (graph, nodes) = AnimationGraph::from_clips(clips);
        let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));
        let spawn = |walker: &Walker| {
            let mut player = AnimationPlayer::default();
            for ((&node, raw), weight) in nodes.iter().zip(gaits).zip(walker.weights) {
                let playing = player.play(node).repeat().set_weight(weight);
                playing.set_speed(raw.duration).set_seek_time(walker.phase * raw.duration);
            }
            let owner = world.spawn((Transform::IDENTITY, player, graph.clone())).id();
            spawn_joints(world, &scene.model.rig, owner)
        };
        Self { joints: walkers.iter().map(spawn).collect(), app }
    }

    fn update(&mut self) {
        update(&mut self.app);
    }
}

/// An app that propagates transforms, and animates nothing yet.
pub(crate) fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), TransformPlugin));
    app.init_resource::<Time>();
    app
}

pub(crate) fn update(app: &mut App) {
    app.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs_f32(STEP));
    app.update();
}

fn spawn_joints(world: &mut World, rig: &Rig, owner: Entity) -> Vec<Entity> {
    let mut entities = Vec::new();
    for (index, joint) in rig.joints().iter().enumerate() {
        let rest = Transform {
            translation: vector(joint.rest.translation),
            rotation: Quat::from_array(joint.rest.rotation.into()),
            scale: vector(joint.rest.scale),
        };
        let parent = ChildOf(joint.parent.map_or(owner, |parent| entities[parent]));
        entities.push(world.spawn((rest, parent, target(index), AnimatedBy(owner))).id());
    }
    entities
}

/// The joints' tracks, as the curves that Bevy's glTF loader makes of linear keys.
fn convert(raw: &RawClip) -> AnimationClip {
    let mut clip = AnimationClip::default();
    macro_rules! add {
        ($joint:expr, $tracks:expr, $field:ident, $value:expr) => {
            if let Some(track) = &$tracks.$field {
                let keys = track.times.iter().zip(&track.values).map(|(&t, &v)| (t, $value(v)));
                let (target, field) = (target($joint), animated_field!(Transform::$field));
                match UnevenSampleAutoCurve::new(keys) {
                    Ok(curve) => {
                        clip.add_curve_to_target(target, AnimatableCurve::new(field, curve))
                    }
                    Err(_) => {
                        let curve =
                            ConstantCurve::new(Interval::EVERYWHERE, $value(track.values[0]));
                        clip.add_curve_to_target(target, AnimatableCurve::new(field, curve));
                    }
                }
            }
        };
    }
    for (&joint, tracks) in &raw.joints {
        add!(joint, tracks, translation, vector);
        add!(joint, tracks, rotation, |q: sinew_pose::Quat| Quat::from_array(q.into()));
        add!(joint, tracks, scale, vector);
    }
    clip.set_duration(raw.duration);
    clip
}

fn target(joint: usize) -> AnimationTargetId {
    AnimationTargetId::from_iter([joint.to_string()])
}

fn vector(v: sinew_pose::Vec3) -> Vec3 {
    Vec3::from_array(v.into())
}
