//! A history by joint name, free of the lane order that a rig happens to use.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{History, LayerHistory, Record};
use crate::channels::{Blend, Channels, Weights};
use crate::{Quat, Rig, Transform, Vec3};

/// A [`History`] as snapshots store it, under their version. Restored onto the same rig it continues
/// bit for bit; onto a changed one, it keeps the joints and morphs whose names remain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct SavedHistory {
    joints: Vec<String>,
    morphs: Vec<String>,
    layers: Vec<SavedLayer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLayer {
    frozen: Option<SavedBlend>,
    /// The present frame, then the one before. Empty if the layer keeps none.
    values: Vec<Option<(f64, SavedBlend)>>,
    /// The present frame and two before it, then the two before the latest switch.
    motion: Vec<Option<(f64, SavedBlend)>>,
    switched: Option<f64>,
}

/// Weighted sums, each with the weight that went into it. Translations, scales and morph weights
/// are summed as offsets from the rest pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedBlend {
    /// The weights are the translation's, the rotation's and the scale's.
    joints: Vec<(Transform, [f32; 3])>,
    morphs: Vec<(f32, f32)>,
}

const NOTHING: (Transform, [f32; 3]) = (
    Transform {
        translation: Vec3::ZERO,
        rotation: Quat::new(0.0, 0.0, 0.0, 0.0),
        scale: Vec3::ZERO,
    },
    [0.0; 3],
);

impl History {
    /// A copy that can be serialised.
    #[doc(hidden)]
    pub fn save(&self) -> SavedHistory {
        let Some(stored) = &self.0 else { return SavedHistory::default() };
        let rig = &stored.rig;
        let record = |record: &Record| Some((record.clock?, save_blend(&record.blend, rig)));
        let layer = |layer: &LayerHistory| SavedLayer {
            frozen: layer.frozen.as_ref().map(|blend| save_blend(blend, rig)),
            values: layer.values.iter().flat_map(|trail| &trail.0).map(record).collect(),
            motion: (layer.motion.iter().flat_map(|m| m.recent.0.iter().chain(&m.before_switch)))
                .map(record)
                .collect(),
            switched: layer.motion.as_ref().and_then(|motion| motion.switched),
        };
        let (joints, morphs) = names(rig);
        SavedHistory { joints, morphs, layers: stored.layers.iter().map(layer).collect() }
    }
}

impl SavedHistory {
    /// Rearranges the layers: each entry of `sources` names the old layer that goes there.
    #[doc(hidden)]
    pub fn reorder_layers(&mut self, sources: impl IntoIterator<Item = Option<usize>>) {
        let blank = SavedLayer { frozen: None, values: vec![], motion: vec![], switched: None };
        let old = std::mem::take(&mut self.layers);
        let layer = |source: Option<usize>| {
            source.and_then(|index| old.get(index)).unwrap_or(&blank).clone()
        };
        self.layers = sources.into_iter().map(layer).collect();
    }

    /// The history for `rig`. A joint whose numbers are missing or not finite holds nothing.
    pub fn restore(&self, rig: &Rig) -> History {
        let (joints, morphs) = names(rig);
        let (joints, morphs) = (matches(&joints, &self.joints), matches(&morphs, &self.morphs));
        let blend = |saved: &SavedBlend| restore_blend(saved, rig, &joints, &morphs);
        let fill = |(record, saved): (&mut Record, &Option<(f64, SavedBlend)>)| {
            if let Some((clock, saved)) = saved.as_ref().filter(|(clock, _)| clock.is_finite()) {
                *record = Record { clock: Some(*clock), blend: blend(saved) };
            }
        };
        let mut history = History::new();
        for (index, saved) in self.layers.iter().enumerate() {
            if let Some(frozen) = &saved.frozen {
                history.keep_frozen(rig, index);
                history.make_room(rig, index).frozen = Some(blend(frozen));
            }
            if !saved.values.is_empty() {
                history.keep_values(rig, index);
            }
            if !saved.motion.is_empty() {
                history.keep_motion(rig, index);
            }
            let Some(layer) = history.layer_mut(index) else { continue };
            layer
                .values
                .iter_mut()
                .flat_map(|trail| &mut trail.0)
                .zip(&saved.values)
                .for_each(fill);
            if let Some(motion) = &mut layer.motion {
                motion.switched = saved.switched;
                let records = motion.recent.0.iter_mut().chain(&mut motion.before_switch);
                records.zip(&saved.motion).for_each(fill);
            }
        }
        history
    }
}

fn names(rig: &Rig) -> (Vec<String>, Vec<String>) {
    let joints = rig.joints().iter().map(|joint| joint.name.clone());
    let morphs = rig.morphs().iter().map(|m| format!("{}/{}", rig.joints()[m.joint].name, m.name));
    (joints.collect(), morphs.collect())
}

/// For each wanted name, its index among the saved ones. Repeated names pair up in order.
fn matches(wanted: &[String], saved: &[String]) -> Vec<Option<usize>> {
    let mut indices: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, name) in saved.iter().enumerate().rev() {
        indices.entry(name).or_default().push(index);
    }
    wanted.iter().map(|name| indices.get_mut(name.as_str())?.pop()).collect()
}

fn save_blend(blend: &Blend, rig: &Rig) -> SavedBlend {
    let claimed = blend.claimed.to_channels();
    let joints = rig.layout().lane_of_joint.iter().map(|&lane| {
        let weights = claimed.transform(lane.into());
        (
            blend.sum.transform(lane.into()),
            [weights.translation.x, weights.rotation.x, weights.scale.x],
        )
    });
    let morphs = blend.sum.morphs().iter().copied().zip(claimed.morphs().iter().copied());
    SavedBlend { joints: joints.collect(), morphs: morphs.take(rig.morphs().len()).collect() }
}

fn restore_blend(
    saved: &SavedBlend,
    rig: &Rig,
    joints: &[Option<usize>],
    morphs: &[Option<usize>],
) -> Blend {
    let joints = joints.iter().map(|index| {
        let entry = index.and_then(|index| saved.joints.get(index));
        *entry
            .filter(|(sum, weights)| sum.is_finite() && Vec3::from(*weights).is_finite())
            .unwrap_or(&NOTHING)
    });
    let morphs = morphs.iter().map(|index| {
        let entry = index.and_then(|index| saved.morphs.get(index));
        *entry.filter(|(sum, weight)| sum.is_finite() && weight.is_finite()).unwrap_or(&(0.0, 0.0))
    });
    let layout = rig.layout();
    let sum: Channels =
        layout.arrange(joints.clone().map(|joint| joint.0), morphs.clone().map(|m| m.0));
    let claimed: Weights = layout.weights(joints.map(|joint| joint.1), morphs.map(|morph| morph.1));
    Blend { sum, claimed }
}
