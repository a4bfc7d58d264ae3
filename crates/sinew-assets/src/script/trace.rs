//! One tick of a run, as `sinew run --trace` writes it.

use serde::Serialize;
use sinew_animator::desc::IndexMap;
use sinew_animator::{Event, EventKind, LayerInfo, ParameterValue};
use sinew_pose::{Affine, Pose, Transform};

use super::Runner;

/// All that a game could read after one tick. Serialise it.
#[derive(Debug, Serialize)]
pub struct Trace<'a> {
    tick: u64,
    time: f64,
    layers: Vec<LayerTrace<'a>>,
    events: Vec<EventTrace<'a>>,
    parameters: IndexMap<&'a str, ParameterValue>,
    curves: IndexMap<&'a str, f32>,
    sprites: IndexMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outfit: Option<IndexMap<&'a str, &'a str>>,
    #[serde(serialize_with = "position_and_rotation")]
    root: Transform,
    root_motion: MotionTrace,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<IndexMap<String, [f32; 3]>>,
}

#[derive(Debug, Serialize)]
struct MotionTrace {
    translation: [f32; 3],
    yaw: f32,
    gravity_weight: f32,
}

#[derive(Debug, Serialize)]
struct LayerTrace<'a> {
    name: &'a str,
    state: &'a str,
    normalized_time: f32,
    next: Option<&'a str>,
    progress: Option<f32>,
    weight: f32,
    clips: IndexMap<&'a str, f32>,
}

#[derive(Debug, Serialize)]
struct EventTrace<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Carried<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    float: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    int: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asset: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<&'static str>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Carried<'a> {
    Text(&'a str),
    Float(f32),
    Int(i32),
}

impl<'a> Trace<'a> {
    pub(super) fn new(runner: &'a Runner) -> Self {
        let (animator, step) = (runner.animator(), runner.step());
        Self {
            tick: runner.ticks(),
            time: runner.time(),
            layers: animator.layers().map(LayerTrace::new).collect(),
            events: step.events().iter().map(EventTrace::new).collect(),
            parameters: animator.parameters().collect(),
            curves: step.curves().collect(),
            sprites: step.sprites().map(|(target, sprite)| (target, sprite.name())).collect(),
            outfit: runner
                .outfit()
                .map(|outfit| outfit.shown().map(|(slot, piece)| (slot, piece.name())).collect()),
            root: runner.root(),
            root_motion: MotionTrace {
                translation: step.root_motion().translation.into(),
                yaw: step.root_motion().yaw,
                gravity_weight: step.gravity_weight(),
            },
            nodes: None,
        }
    }

    /// Adds the world position of every named node in `pose`, root motion included.
    #[must_use]
    pub fn with_nodes(self, pose: &Pose) -> Self {
        Self { nodes: Some(node_positions(pose, self.root)), ..self }
    }
}

impl<'a> LayerTrace<'a> {
    fn new(layer: LayerInfo<'a>) -> Self {
        let mut clips = IndexMap::new();
        for clip in layer.clips().filter(|clip| clip.weight > 0.0) {
            *clips.entry(clip.name).or_default() += clip.weight;
        }
        Self {
            name: layer.name(),
            state: layer.current().path(),
            normalized_time: layer.current().normalized_time() as f32,
            next: layer.next().map(|next| next.path()),
            progress: layer.transition().map(|transition| transition.progress),
            weight: layer.weight(),
            clips,
        }
    }
}

impl<'a> EventTrace<'a> {
    fn new(event: &'a Event) -> Self {
        let (float, int) = (event.float(), event.int());
        let number = float.map(Carried::Float).or(int.map(Carried::Int));
        let window = match event.kind() {
            EventKind::Begin => Some("begin"),
            EventKind::End => Some("end"),
            EventKind::Interrupted => Some("interrupted"),
            _ => None,
        };
        let value = event.value().map(Carried::Text).or(number);
        Self { name: event.name(), value, float, int, asset: event.asset(), window }
    }
}

fn position_and_rotation<S: serde::Serializer>(
    root: &Transform,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map([
        ("position", &root.translation.to_array()[..]),
        ("rotation", &root.rotation.to_array()),
    ])
}

/// Where each named node of a character at `root` is in the world. Of several with one name, the first.
pub fn node_positions(pose: &Pose, root: Transform) -> IndexMap<String, [f32; 3]> {
    let (mut nodes, root) = (IndexMap::new(), Affine::from(root));
    for (joint, matrix) in pose.rig().joints().iter().zip(pose.model_matrices()) {
        if !joint.name.is_empty() {
            nodes
                .entry(joint.name.clone())
                .or_insert(root.transform_point(matrix.translation()).into());
        }
    }
    nodes
}
