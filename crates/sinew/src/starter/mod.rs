//! A first controller for some clips, as `sinew init` and the editor write it.
//!
//! It is outside the compatibility promise.

mod facings;
mod guess;

use std::path::Path;

use sinew_animator::desc::{
    ChildDesc, ClipDesc, ControllerDesc, LayerDesc, OneOrTwo, ParameterDesc, ParameterKind,
    Positions, StateDesc, TransitionDesc, TreeDesc, TreeKind, Value,
};
use sinew_humanoid::Bone;
use sinew_pose::{Affine, Bounds, JointTracks, RawClip, Rig, Vec3};

use self::guess::Role;
use crate::{LoadedModel, Model};

/// Metres a second, for gaits that play on the spot.
const SPEEDS: [(Role, f32); 3] = [(Role::Idle, 0.0), (Role::Walk, 1.4), (Role::Run, 4.0)];

/// A tree's clips share one phase, so an idle this many times longer than a gait would slow it.
const LONG_IDLE: f32 = 3.0;

/// The model, or a file of clips.
#[derive(Clone, Debug)]
pub struct Source {
    /// From the controller's folder.
    pub path: String,
    /// What the file holds.
    pub model: LoadedModel,
}

/// One clip of one source.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    source: &'a Source,
    index: usize,
    /// It is the only one of its source's [`motions`].
    is_alone: bool,
}

impl Candidate<'_> {
    fn clip(&self) -> &RawClip {
        &self.source.model.clips[self.index]
    }

    /// A file with one clip is often named for it, while the clip is `mixamo.com` or `Take 001`.
    fn distance(&self, role: Role) -> Option<usize> {
        let stem = Path::new(&self.source.path).file_stem().and_then(|stem| stem.to_str());
        let names = stem.filter(|_| self.is_alone).into_iter().chain([&self.clip().name[..]]);
        names.filter_map(|name| role.distance(name)).min()
    }

    /// Its `from`, which has a number where the name is empty or repeated.
    fn address(&self) -> String {
        let (clip, path) = (self.clip(), &self.source.path);
        let found = self.source.model.clip(&clip.name).is_ok_and(|found| std::ptr::eq(found, clip));
        match &clip.name[..] {
            name if found && !name.is_empty() => format!("{path}#{name}"),
            _ => format!("{path}#{}", self.index),
        }
    }
}

/// A controller that idles, walks, runs and jumps, with clips guessed from their names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Starter {
    /// The controller.
    pub desc: ControllerDesc,
    /// For each clip that was chosen, what it is taken for and its `from`.
    pub guesses: Vec<(&'static str, String)>,
}

impl Starter {
    /// The first source is the model, and was read at `scale`.
    ///
    /// # Panics
    /// If there is no source.
    pub fn new(sources: &[Source], scale: Option<f64>) -> Self {
        let mut starter = Self { desc: ControllerDesc::default(), guesses: Vec::new() };
        let (desc, path) = (&mut starter.desc, &sources[0].path);
        desc.model = Some(path.clone());
        let import = scale.map(|scale| [("scale".to_owned(), Value::Float(scale))].into());
        desc.import.extend(import.map(|import| (path.clone(), import)));

        let cast = cast(sources);
        cast.iter().for_each(|&(role, candidate)| starter.add_role(role, candidate));
        let mut gaits: Vec<_> =
            cast.iter().copied().filter(|(role, _)| *role != Role::Jump).collect();
        starter.desc.root_motion =
            gaits.iter().find_map(|&(_, gait)| root_joint(&sources[0], gait));
        let (jumps, is_flat) = (gaits.len() < cast.len(), !sources[0].model.sheets.is_empty());
        let idles_apart = matches!(gaits[..], [(Role::Idle, idle), (_, gait), ..]
            if !is_flat && idle.clip().duration > LONG_IDLE * gait.clip().duration);
        gaits.retain(|(role, _)| !idles_apart || *role != Role::Idle);
        let play = match gaits[..] {
            [] => None,
            [(role, _)] => Some(role.name()),
            _ => Some(starter.add_tree(&gaits)),
        };
        starter.add_layer(play, jumps, is_flat);
        if idles_apart {
            starter.add_idle_state();
        }
        starter
    }

    /// Its clip, or a tree of four if it has one for each direction.
    fn add_role(&mut self, role: Role, candidate: Candidate) {
        let Some(ways) = facings::siblings(candidate.clip(), &candidate.source.model.clips) else {
            return self.add_clip(role.name().into(), role, candidate);
        };
        let name = |way| format!("{}_{way}", role.name());
        for &(way, index) in &ways {
            self.add_clip(name(way), role, Candidate { index, is_alone: false, ..candidate });
        }
        let tree = facings::tree(ways.iter().map(|&(way, _)| name(way)));
        self.desc.trees.insert(role.name().into(), tree);
        let facing_down = facings::AXES.into_iter().zip([0.0, -1.0]);
        self.desc
            .parameters
            .extend(facing_down.map(|(axis, at)| (axis.into(), ParameterDesc::Float(at))));
    }

    fn add_clip(&mut self, name: String, role: Role, candidate: Candidate) {
        let mut clip = ClipDesc::new(candidate.address()).looping(role != Role::Jump);
        clip.range = trimmed_range(candidate.clip());
        self.guesses.push((role.name(), candidate.address()));
        self.desc.clips.insert(name, clip);
    }

    fn add_tree(&mut self, gaits: &[(Role, Candidate)]) -> &'static str {
        let travels =
            |&(role, gait): &(Role, Candidate)| role == Role::Idle || traveller(gait).is_some();
        let is_measured = self.desc.root_motion.is_some() && gaits.iter().all(travels);
        let mut tree = TreeDesc::new(TreeKind::Line).by("speed");
        tree.positions = if is_measured { Positions::Speed } else { Positions::Given };
        for (role, speed) in
            SPEEDS.into_iter().filter(|(role, _)| gaits.iter().any(|gait| gait.0 == *role))
        {
            let mut child = ChildDesc::new(role.name());
            child.at = (role == Role::Idle || !is_measured).then_some(OneOrTwo::One(speed));
            tree.children.push(child);
        }
        self.desc.parameters.insert("speed".into(), ParameterDesc::Float(0.0));
        self.desc.trees.insert("locomotion".into(), tree);
        "locomotion"
    }

    fn add_layer(&mut self, play: Option<&str>, jumps: bool, is_flat: bool) {
        let mut layer = LayerDesc::new("Base").start("Move");
        let mut moving = play.map(StateDesc::new).unwrap_or_default();
        let mut up = TransitionDesc::new("Jump").when("jump").fade(0.1);
        let mut down = TransitionDesc::new("Move").exit_time(0.9).fade(0.2);
        if is_flat {
            // Sprites cannot blend, so a fade would only delay them.
            (up.fade, down.fade, down.exit_time) = (Some(0.0), Some(0.0), Some(1.0));
        }
        moving.transitions.extend(jumps.then_some(up));
        layer.states.insert("Move".into(), moving);
        if jumps {
            layer.states.insert("Jump".into(), StateDesc::new(Role::Jump.name()).transition(down));
            self.desc.parameters.insert("jump".into(), ParameterDesc::Kind(ParameterKind::Trigger));
        }
        self.desc.layers.push(layer);
    }

    fn add_idle_state(&mut self) {
        let way = |to: &str, when: &str| TransitionDesc::new(to).when(when).fade(0.2);
        let (layer, mut idle) = (&mut self.desc.layers[0], StateDesc::new(Role::Idle.name()));
        let moving = &mut layer.states["Move"].transitions;
        idle.transitions = moving.clone();
        idle.transitions.push(way("Move", "speed > 0.1"));
        moving.push(way("Idle", "speed <= 0.1"));
        if let Some(jumping) = layer.states.get_mut("Jump") {
            let landing = jumping.transitions[0].clone();
            jumping.transitions.insert(0, landing);
            let standing = &mut jumping.transitions[0];
            (standing.to, standing.when) = ("Idle".into(), Some("speed <= 0.1".into()));
        }
        layer.states.shift_insert(0, "Idle".into(), idle);
        layer.start = Some("Idle".into());
        self.desc.parameters.insert("speed".into(), ParameterDesc::Float(0.0));
    }

    /// The lines for the top of the file.
    pub fn comment(&self) -> &'static str {
        if self.desc.clips.is_empty() {
            "# No clips were found. Add some as `[clips.idle]`, `from = \"idle.fbx\"`, and `play` them.\n"
        } else {
            "# These clips were guessed from their names. `sinew inspect` lists a file's others.\n"
        }
    }
}

/// Which of `clips` move. Exporters add still takes beside them, which count only if none does.
pub fn motions(clips: &[RawClip]) -> Vec<usize> {
    let moves = |clip: &RawClip| {
        let joint_moves = |JointTracks { translation, rotation, scale }: &JointTracks| {
            translation.iter().chain(scale).any(|track| !track.is_constant())
                || rotation.iter().any(|track| !track.is_constant())
        };
        clip.joints.values().any(joint_moves)
            || clip.morphs.values().any(|track| !track.is_constant())
            || !clip.sprites.is_empty()
    };
    let lasting = (0..clips.len()).filter(|&index| clips[index].duration > 0.0);
    let (moving, still): (Vec<_>, _) = lasting.partition(|&index| moves(&clips[index]));
    if moving.is_empty() { still } else { moving }
}

/// The best clip for each role that has one. With no gait among them, the longest clip idles.
fn cast(sources: &[Source]) -> Vec<(Role, Candidate<'_>)> {
    let clips = sources.iter().flat_map(|source| {
        let motions = motions(&source.model.clips);
        (0..source.model.clips.len()).map(move |index| Candidate {
            source,
            index,
            is_alone: motions == [index],
        })
    });
    let mut free: Vec<Candidate> = clips.collect();
    let mut cast = Vec::new();
    for role in Role::ALL {
        let moving = free.iter().enumerate().filter(|(_, free)| free.clip().duration > 0.0);
        let best = moving.filter_map(|(at, free)| Some((free.distance(role)?, at))).min();
        cast.extend(best.map(|(_, at)| (role, free.remove(at))));
    }
    if cast.iter().all(|(role, _)| *role == Role::Jump) {
        let longest =
            free.into_iter().rev().max_by(|a, b| a.clip().duration.total_cmp(&b.clip().duration));
        cast.splice(..0, longest.map(|longest| (Role::Idle, longest)));
    }
    cast
}

/// The `range` that cuts off the wait before a clip's first key, if it has one. Looped as it is,
/// such a clip would pause.
fn trimmed_range(clip: &RawClip) -> Option<[f32; 2]> {
    let joints = clip.joints.values().flat_map(JointTracks::key_times);
    let tracks = joints.chain(clip.morphs.values().map(|track| &track.times[..]));
    let start = tracks.filter(|times| times.len() > 1).map(|times| times[0]).reduce(f32::min)?;
    (0.0 < start && start < clip.duration).then_some([start, clip.duration])
}

/// The joint that will carry the travel of `gait` on `model`, if it has any.
fn root_joint(model: &Source, gait: Candidate) -> Option<String> {
    let (own, other, travelling) = (&model.model, &gait.source.model, traveller(gait)?);
    if model.path == gait.source.path {
        return address(&own.rig, travelling);
    }
    if let Ok(namesake) = own.rig.joint(&other.rig.joints()[travelling].name) {
        return address(&own.rig, namesake);
    }
    let hips = |model: &LoadedModel| address(&model.rig, model.avatar().ok()?.joint(Bone::Hips)?);
    let own_hips = hips(own)?;
    // The clip's name for the hips holds on any humanoid that the controller is moved to.
    Some(hips(other).filter(|name| own.rig.joint(name).is_err()).unwrap_or(own_hips))
}

/// Its name, or its path where the name is empty or repeated.
fn address(rig: &Rig, joint: usize) -> Option<String> {
    [rig.joints()[joint].name.clone(), rig.path(joint)]
        .into_iter()
        .find(|name| !name.is_empty() && rig.joint(name) == Ok(joint))
}

/// The top joint that ends the clip well away from where it began, with most of the rig.
fn traveller(gait: Candidate) -> Option<usize> {
    let (Model { rig, .. }, clip): (&Model, _) = (&gait.source.model, gait.clip());
    let [start, end] = [0.0, clip.duration].map(|time| rig.model_matrices(clip.sample(rig, time)));
    let size =
        Bounds::from_points(rig.rest_matrices().iter().map(Affine::translation)).size().length();
    let has_travelled = |&joint: &usize| {
        let moved = end[joint].translation() - start[joint].translation();
        Vec3 { y: 0.0, ..moved }.length() > 0.1 * size
    };
    let travelled: Vec<usize> = (0..start.len()).filter(has_travelled).collect();
    let top = *travelled.first()?;
    let carried = travelled.iter().filter(|&&joint| rig.lineage(joint).any(|above| above == top));
    (2 * carried.count() > start.len()).then_some(top)
}

#[test]
fn still_takes_count_only_where_nothing_moves() {
    let clip = |end: Vec3| {
        let mut clip = RawClip::new("Take", 1.0);
        let keys = [(0.0, Vec3::X), (1.0, end)];
        clip.joint_mut(0).translation = Some(sinew_pose::Track::linear(keys));
        clip
    };
    assert_eq!(motions(&[clip(Vec3::X), clip(Vec3::Y)]), [1]);
    assert_eq!(motions(&[RawClip::default(), clip(Vec3::X)]), [1]);
}
