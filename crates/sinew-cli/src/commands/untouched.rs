//! Which joints each clip leaves to others, for `inspect`.

use indexmap::IndexMap;
use serde::Serialize;
use sinew::{Controller, Model, Rig};

use crate::console::counted;

/// The most joints that one line names.
const NAMED: usize = 4;

/// By clip, the joints that it has no track for although another clip has. Parents come first.
#[derive(Serialize)]
pub(super) struct Untouched(IndexMap<String, Vec<String>>);

impl Untouched {
    pub(super) fn in_model(model: &Model) -> Self {
        let clips = model.clips.iter().enumerate().map(|(index, clip)| {
            let is_named = model.clip(&clip.name).is_ok_and(|first| std::ptr::eq(first, clip));
            let has_track = |joint| {
                clip.joints.get(&joint).is_some_and(|tracks| tracks.key_times().next().is_some())
            };
            let name =
                if is_named && !clip.name.is_empty() { &clip.name } else { &index.to_string() };
            (name.clone(), (0..model.rig.joints().len()).map(has_track).collect())
        });
        Self::new(&model.rig, clips.collect())
    }

    pub(super) fn in_controller(controller: &Controller) -> Self {
        let clips = controller.clips().map(|(name, animation)| {
            let joints = 0..controller.rig().joints().len();
            (name.to_owned(), joints.map(|joint| animation.clip().claims_joint(joint)).collect())
        });
        Self::new(controller.rig(), clips.collect())
    }

    /// Each clip comes with whether it animates each joint.
    fn new(rig: &Rig, clips: Vec<(String, Vec<bool>)>) -> Self {
        let mut animated: Vec<usize> = (0..rig.joints().len())
            .filter(|&joint| clips.iter().any(|(_, own)| own[joint]))
            .collect();
        animated.sort_by_cached_key(|&joint| rig.lineage(joint).count());
        let left = |own: &[bool]| -> Vec<String> {
            let left = animated.iter().filter(|&&joint| !own[joint]);
            left.map(|&joint| rig.joints()[joint].name.clone()).collect()
        };
        let all = clips.iter().map(|(name, own)| (name.clone(), left(own)));
        Self(all.filter(|(_, joints)| !joints.is_empty()).collect())
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = [String; 2]> {
        self.0.iter().map(|(clip, joints)| {
            let first = joints[..joints.len().min(NAMED)].join(", ");
            let more = if joints.len() > NAMED { ", ..." } else { "" };
            [clip.clone(), format!("{}: {first}{more}", counted(joints.len(), "joint"))]
        })
    }
}
