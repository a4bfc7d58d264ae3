//! One blend tree by itself, for editors.

use sinew_pose::UnknownName;

use super::placement::place;
use super::tree::{Chorus, Node, PlaneRule, Voice};
use crate::desc::{ChildDesc, TreeKind};
use crate::{Controller, Diagnostics, Error, Location};

/// Where a tree's children lie and how it weighs them, whether or not it is playing.
#[derive(Clone, Debug)]
pub struct TreeInfo {
    positions: Vec<[f32; 2]>,
    /// Each child is a leaf of its own index, and the parameters are numbered from 0.
    node: Node,
}

impl Controller {
    /// The tree called `name`. This allocates.
    pub fn tree(&self, name: &str) -> Result<TreeInfo, Error> {
        let trees = &self.desc().trees;
        let tree = trees.get(name).ok_or_else(|| UnknownName::new("tree", name, trees.keys()))?;
        let clip_of = |child: &ChildDesc| {
            let mut clips = self.graph().clips.iter();
            let clip = clips.find(|clip| Some(&clip.name) == child.play.as_ref())?;
            Some(clip.animation.0.mirrored(child.mirror))
        };
        let clips: Vec<_> = tree.children.iter().map(clip_of).collect();
        let placed = place(tree, &clips, &Location::default(), &mut Diagnostics::default());
        let positions: Vec<[f32; 2]> = placed.iter().map(|placement| placement.at).collect();

        let children = || positions.iter().copied().zip((0..).map(Node::Leaf));
        let plane = |rule| Node::Plane { by: [0, 1], rule, children: children().collect() };
        let node = match tree.blend {
            TreeKind::Line => {
                let mut children: Vec<_> = children().map(|([x, _], leaf)| (x, leaf)).collect();
                children.sort_by(|a, b| a.0.total_cmp(&b.0));
                Node::Line { by: 0, children }
            }
            TreeKind::SimpleDirectional => plane(PlaneRule::Simple),
            TreeKind::FreeformDirectional => plane(PlaneRule::Polar),
            TreeKind::FreeformCartesian => plane(PlaneRule::Cartesian),
            TreeKind::Direct => Node::Direct {
                normalize: tree.normalize,
                children: (0..).zip(children().map(|(_, leaf)| leaf)).collect(),
            },
        };
        Ok(TreeInfo { positions, node })
    }
}

impl TreeInfo {
    /// Where each child has full weight, as given or as computed by `positions`. A line uses only
    /// the first coordinate, and a direct tree neither.
    pub fn positions(&self) -> &[[f32; 2]] {
        &self.positions
    }

    /// Each child's weight, given the values of the tree's `by`, or in a direct tree those of its
    /// children's. Values that are missing or NaN count as 0.
    pub fn weights(&self, values: &[f32]) -> Vec<f32> {
        let count = self.positions.len();
        let value = |index| values.get(index).copied().filter(|value: &f32| !value.is_nan());
        let values: Vec<f64> =
            (0..count.max(2)).map(|index| value(index).unwrap_or(0.0).into()).collect();
        let (mut voices, mut weights) = (vec![Voice::default(); count], vec![0.0; count]);
        let playing = Chorus::weigh(&self.node, &values, &mut voices);
        voices[..playing].iter().for_each(|voice| weights[voice.leaf as usize] = voice.weight);
        weights
    }
}
