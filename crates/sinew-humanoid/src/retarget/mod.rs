//! Carries a clip from one avatar to another.
//!
//! Each bone of the target is turned from its T-pose as the source's is from its own, about the
//! figure's axes. That is what makes rest poses and joint axes drop out.

mod feet;
mod reader;
mod slip;
mod twist;

use std::collections::BTreeMap;

use sinew_pose::{Quat, RawClip, Track, Transform, Vec3};

use self::feet::SourceFeet;
use self::reader::Reader;
use self::twist::{TwistJoint, twist_joints};
use crate::body::seat;
use crate::bone::{PerBone, Side};
use crate::linkage::Figure;
use crate::sampling::rest_pose;
use crate::{Avatar, BodyPart, Bone, Error};

/// Between keys a foot swings in an arc, so a leg may turn only so far from one key to the next, in
/// radians, where the foot must stay on the floor, or on a shin that is not its parent.
const PLANTED_TURN: f32 = 0.2;
const STRAY_TURN: f32 = 0.03;

/// Converts one avatar's clips into ordinary clips for another.
///
/// The target keeps its bone lengths, bind pose and joint axes, and the result is in its own space
/// and facing. The hips' height and travel scale with the length of the legs.
#[derive(Clone, Debug)]
pub struct Retargeter {
    source: Avatar,
    target: Avatar,
    foot_correction: bool,
    whole_pose: bool,
    /// The target's leg length over the source's.
    scale: f32,
    /// The source bone that each target bone turns with.
    leaders: PerBone<Bone>,
    /// Each joint's body part, for the source and the target.
    parts: [Vec<Option<BodyPart>>; 2],
    /// Where the root rests in figure space, or the floor beneath the hips, likewise for both.
    bases: [Transform; 2],
    twist_joints: Vec<TwistJoint>,
}

impl Retargeter {
    /// Prepares to convert clips of `source` for `target`, with both options off.
    pub fn new(source: &Avatar, target: &Avatar) -> Self {
        Self {
            source: source.clone(),
            target: target.clone(),
            foot_correction: false,
            whole_pose: false,
            scale: target.leg_length() / source.leg_length(),
            leaders: Bone::ALL.map(|bone| leader(bone, source, target)),
            parts: [source, target].map(Avatar::joint_parts),
            bases: [source, target].map(base),
            twist_joints: twist_joints(target),
        }
    }

    /// Bends the legs, and lowers the hips if it must, so that feet which are planted in the source
    /// stay planted and on the floor. Without it, limbs point exactly as the source's do.
    #[must_use]
    pub fn foot_correction(self, foot_correction: bool) -> Self {
        Self { foot_correction, ..self }
    }

    /// Claims every bone, posed as the source rests where the clip does not animate it. Without it,
    /// a clip claims only the [body parts](BodyPart) that it has tracks in.
    #[must_use]
    pub fn whole_pose(self, whole_pose: bool) -> Self {
        Self { whole_pose, ..self }
    }

    /// Converts a clip of the source's rig. Its name, frame rate, curves and sprites carry over, as
    /// do morph tracks whose names the target shares. Tracks on joints that carry no bone are
    /// dropped, and the target's twist joints follow its limbs.
    pub fn clip(&self, clip: &RawClip) -> Result<RawClip, Error> {
        clip.validate(self.source.rig())?;
        let parts = self.claimed_parts(clip);
        let travels_on_root = self.source.root().is_some_and(|root| {
            self.source.rig().lineage(root).any(|joint| is_animated(clip, joint))
        });
        let on_legs = [BodyPart::Root, BodyPart::LeftLeg, BodyPart::RightLeg];
        let corrects_feet = self.foot_correction && on_legs.iter().all(|part| parts.contains(part));
        let longest_turn = match (self.strays().next(), corrects_feet) {
            (Some(_), _) => Some(STRAY_TURN),
            (None, corrects_feet) => corrects_feet.then_some(PLANTED_TURN),
        };

        let mut feet = corrects_feet.then(|| SourceFeet::new(&self.source, self.scale));
        let (mut instants, mut figures) = (Vec::new(), Vec::new());
        let reader = Reader::new(&self.source, clip);
        reader.play(&self.target, longest_turn, |instant, figure, positions| {
            if let Some(feet) = &mut feet {
                feet.record(figure, positions);
            }
            instants.push(instant);
            figures.push(self.convert(figure, travels_on_root));
        })?;
        if let Some(feet) = feet {
            feet.plant(&self.target, &instants, &mut figures);
        }

        let mut result = RawClip::new(clip.name.clone(), clip.duration);
        result.frame_rate = clip.frame_rate;
        result.morphs = self.morph_tracks(clip);
        result.curves = clip.curves.clone();
        result.sprites = clip.sprites.clone();
        result.joints = self.target.bake(&instants, &figures, |link| {
            self.parts[1][link.joint].is_some_and(|part| parts.contains(&part))
        });
        if self.whole_pose {
            self.rest_the_others(&mut result);
        }
        self.twist_joints.iter().for_each(|joint| joint.drive(&self.target, &mut result));
        result.validate(self.target.rig())?;
        Ok(result)
    }

    /// Scales the body's path about the root, which then turns the same body on both rigs.
    fn convert(&self, figure: &Figure, travels_on_root: bool) -> Figure {
        let [from, to] = self.bases;
        let root = figure.root.unwrap_or(from);
        let turn = root.rotation * from.rotation.inverse();
        let position = to.translation + (root.translation - from.translation) * self.scale;
        let [from_seat, to_seat] = [&self.source, &self.target].map(|a| seat(&a.t().positions));
        let build = (to_seat - to.translation) - (from_seat - from.translation) * self.scale;
        Figure {
            turns: self.leaders.map(|leader| figure.turns[leader]),
            seat: position + (figure.seat - root.translation) * self.scale + turn * build,
            root: travels_on_root.then(|| Transform::new(position, turn * to.rotation)),
        }
    }

    fn claimed_parts(&self, clip: &RawClip) -> Vec<BodyPart> {
        let links = self.source.links().iter();
        let claimed = links.filter(|link| self.whole_pose || is_animated(clip, link.joint));
        let mut parts: Vec<_> = claimed.filter_map(|link| self.parts[0][link.joint]).collect();
        for bone in self.strays() {
            if bone.ancestors().any(|above| parts.contains(&BodyPart::of(above))) {
                parts.push(BodyPart::of(bone));
            }
        }
        parts.sort();
        parts.dedup();
        parts
    }

    /// The target's bones that the hips would leave behind, such as feet parented to the root.
    fn strays(&self) -> impl Iterator<Item = Bone> + '_ {
        let hips = self.target.joint(Bone::Hips);
        let is_stray =
            move |joint| !self.target.rig().lineage(joint).any(|above| Some(above) == hips);
        self.target.bones().filter(move |&(_, joint)| is_stray(joint)).map(|(bone, _)| bone)
    }

    fn rest_the_others(&self, result: &mut RawClip) {
        for (_, joint) in self.target.bones() {
            let rest = self.target.rig().joints()[joint].rest.rotation;
            result.joint_mut(joint).rotation.get_or_insert_with(|| Track::constant(rest));
        }
    }

    fn morph_tracks(&self, clip: &RawClip) -> BTreeMap<usize, Track<f32>> {
        let name = |morph: usize| self.source.rig().morphs()[morph].name.as_str();
        let mut named: BTreeMap<_, _> =
            clip.morphs.iter().map(|(&m, track)| (name(m), track)).collect();
        // A number stands in for a missing name, and means nothing on another mesh.
        named.retain(|name, _| !name.chars().all(|letter| letter.is_ascii_digit()));
        let morphs = self.target.rig().morphs().iter().enumerate();
        morphs
            .filter_map(|(index, morph)| Some((index, (*named.get(&*morph.name)?).clone())))
            .collect()
    }
}

fn is_animated(clip: &RawClip, joint: usize) -> bool {
    clip.joints.get(&joint).is_some_and(|tracks| tracks.key_times().next().is_some())
}

fn base(avatar: &Avatar) -> Transform {
    let beneath = seat(&avatar.t().positions) * Vec3::new(1.0, 0.0, 1.0);
    let root = avatar.root().map(|root| avatar.place_all(&rest_pose(avatar.rig()))[root]);
    root.unwrap_or(Transform::new(beneath, Quat::IDENTITY))
}

/// The top of the target's back follows the top of the source's, so that the shoulders agree, and
/// a finger that the source lacks follows its neighbour, as in a mitten.
fn leader(bone: Bone, source: &Avatar, target: &Avatar) -> Bone {
    if target.map().parent(Bone::Neck) == Some(bone) {
        return Bone::UpperChest;
    }
    let side = bone.side().unwrap_or(Side::Left);
    let fingers = [4, 3, 2, 1].map(|finger| Bone::finger(side, finger));
    let mut inwards = fingers.iter().skip_while(|finger| !finger.contains(&bone)).peekable();
    let segment = inwards.peek().and_then(|finger| finger.iter().position(|&own| own == bone));
    let present = inwards.find(|finger| source.map().has(finger[0]));
    present.zip(segment).map_or(bone, |(finger, segment)| finger[segment])
}
