//! The character: finding it, and putting Unity's clips on its rig.

mod avatar;
mod body;
mod human;
mod model_file;
mod paths;
mod prefab;

use std::collections::BTreeSet;

use sinew_animator::desc::{AvatarDesc, IndexMap};
use sinew_humanoid::{Avatar, Bone};
use sinew_pose::{Model, RawClip, Rig};

pub(super) use self::body::{Body, Casting};
pub(super) use self::human::{Human, HumanDescription, poses};
pub(super) use self::model_file::{ModelFile, listed_names};
pub(super) use self::paths::{Paths, name_of};
pub(super) use self::prefab::Setup;
use super::class;
use super::clip::{Clip, Property, Sampler};
use super::names::Names;
use super::project::Project;
use crate::{Error, Imported, Problem, WarningKind};

/// How many paths a warning lists.
const SHOWN: usize = 3;

pub(super) struct Character {
    /// It has no clips.
    pub imported: Imported,
    pub human: Option<Human>,
    /// The joint whose travel moves a generic rig.
    pub root_node: Option<usize>,
    paths: Paths,
    grows: bool,
}

impl Character {
    /// Readies `body` for `clips`, and for masks that name the paths in `masked`.
    pub(super) fn new(
        project: &Project,
        mut body: Body,
        clips: &[Clip],
        masked: &[&str],
    ) -> Result<Self, Error> {
        let imported = &mut body.imported;
        // Its own clips are not played, and Unity skins linearly too.
        let matters = |kind| !matches!(kind, WarningKind::LateStart | WarningKind::DualQuaternion);
        let warnings = imported.warnings.drain(..).filter(|warning| matters(warning.kind));
        warnings.for_each(|warning| project.note(Problem::from(&warning)));
        let animated = || clips.iter().flat_map(|clip| clip.transforms.keys()).map(String::as_str);
        let moves_root = animated().any(str::is_empty);
        if moves_root && !body.has_root {
            paths::add_root(imported)?;
            body.has_root = true;
        }
        if body.grows {
            let paths = Paths::new(&imported.model.rig, body.has_root);
            let named = animated().chain(masked.iter().copied());
            imported.model.rig = paths.grown(named, &project.settings.limits)?;
        }
        if moves_root {
            imported.model.rig = with_named_root(&imported.model.rig)?;
        }

        let humanoid = clips.iter().find(|clip| clip.is_humanoid());
        let human = (body.is_humanoid || humanoid.is_some()).then(|| body.human());
        let imported = &mut body.imported;
        if let (Some(Err(error)), Some(clip)) = (&human, humanoid) {
            let message = format!("humanoid clips do not move the character, as {}", error.problem);
            project.not_carried(clip.origin, message, "give a humanoid as the model");
        }
        let human = human.and_then(Result::ok);
        if let Some(Human { avatar, .. }) = &human {
            imported.model.rig = avatar.rig().clone();
            imported.humanoid =
                Some(avatar.bones().map(|(bone, at)| (bone.name().into(), at)).collect());
        }
        imported.model.clips.clear();
        let paths = Paths::new(&imported.model.rig, body.has_root);
        let root_node = body.root_node.and_then(|name| paths.nearest(&name));
        Ok(Self { imported: body.imported, human, root_node, paths, grows: body.grows })
    }

    pub(super) fn rig(&self) -> &Rig {
        &self.imported.model.rig
    }

    /// The joint at one of Unity's paths.
    pub(super) fn joint(&self, path: &str) -> Option<usize> {
        if self.grows { self.paths.exact(path) } else { self.paths.nearest(path) }
    }

    /// The shortest name by which a description can mean `joint`.
    pub(super) fn name_of(&self, joint: usize) -> Option<String> {
        name_of(self.rig(), joint)
    }

    /// The clip's tracks on this rig, and the properties that are no part of its pose.
    pub(super) fn bake(
        &self,
        project: &Project,
        clip: &mut Clip,
    ) -> Result<(RawClip, Vec<Property>), Error> {
        let mut raw = RawClip::new(&clip.name, clip.duration);
        raw.frame_rate = clip.frame_rate;
        let (mut unbound, mut others) = (BTreeSet::new(), Vec::new());
        for (path, tracks) in std::mem::take(&mut clip.transforms) {
            let below_top = || path.split_once('/').map_or("", |(_, below)| below);
            match self
                .joint(&path)
                .or_else(|| clip.has_lone_top.then(|| self.joint(below_top()))?)
            {
                Some(joint) => _ = raw.joints.insert(joint, tracks),
                None => _ = unbound.insert(path),
            }
        }
        let sampler = Sampler::new(&project.settings.limits, clip.origin.document.size());
        for property in std::mem::take(&mut clip.properties) {
            let shape = property.attribute.strip_prefix("blendShape.");
            let has_meshes = !self.imported.model.parts.is_empty();
            let Some(shape) = shape.filter(|_| has_meshes && property.class == class::SKINNED_MESH)
            else {
                others.push(property);
                continue;
            };
            let Some(morph) = self.morph(&property.path, shape) else {
                unbound.insert(format!("{}.{}", property.path, property.attribute));
                continue;
            };
            let track = sampler.track(&[property.curve], |[percent]| percent / 100.0)?;
            raw.morphs.extend(track.map(|track| (morph, track)));
        }
        if let Some(human) = self.human.as_ref().filter(|_| clip.is_humanoid()) {
            raw.curves = clip.muscles.clone();
            raw = human
                .muscles
                .bake(&raw)
                .map_err(|error| clip.origin.blame(Error::malformed(error.to_string())))?;
        }
        raw.validate(self.rig()).map_err(|error| clip.origin.blame(error))?;
        warn_of_unbound(project, clip, &unbound);
        Ok((raw, others))
    }

    /// Unity may put the name of the deformer before the shape's.
    fn morph(&self, path: &str, shape: &str) -> Option<usize> {
        let (joint, morphs) =
            (self.joint(path).or(path.is_empty().then_some(0))?, self.rig().morphs());
        let named =
            |name: &str| morphs.iter().position(|morph| morph.joint == joint && morph.name == name);
        named(shape).or_else(|| named(shape.split_once('.')?.1))
    }

    /// What a description must say for the humanoid's bones to be found again in `model`.
    pub(super) fn corrections(&self, model: &Model) -> Option<AvatarDesc> {
        let wanted = &self.human.as_ref()?.avatar;
        let differences = |found: Option<&Avatar>| {
            let differs =
                |&bone: &Bone| found.is_none_or(|found| found.joint(bone) != wanted.joint(bone));
            Bone::ALL
                .into_iter()
                .filter(differs)
                .map(|bone| (bone, wanted.joint(bone)))
                .collect::<Vec<_>>()
        };
        let remaining = |given: &[_]| {
            differences(Avatar::detect_with(&model.rig, &model.clips, given).ok().as_ref())
        };
        let few = Some(remaining(&[])).filter(|few| remaining(few).is_empty());
        let name =
            |joint: Option<usize>| joint.and_then(|joint| self.name_of(joint)).unwrap_or_default();
        let bones = few.unwrap_or_else(|| differences(None)).into_iter();
        let mut desc = AvatarDesc::default();
        desc.bones = bones
            .map(|(bone, joint)| (bone.name().to_owned(), name(joint)))
            .collect::<IndexMap<_, _>>();
        (!desc.bones.is_empty()).then_some(desc)
    }
}

/// Root motion has to name the Animator's own joint.
fn with_named_root(rig: &Rig) -> Result<Rig, Error> {
    let (mut joints, mut names) = (rig.joints().to_vec(), Names::default());
    joints.iter().skip(1).for_each(|joint| drop(names.claim(&joint.name)));
    joints[0].name =
        names.claim(Some(&joints[0].name[..]).filter(|name| !name.is_empty()).unwrap_or("Root"));
    Ok(Rig::with_morphs(joints, rig.morphs().to_vec())?)
}

fn warn_of_unbound(project: &Project, clip: &Clip, paths: &BTreeSet<String>) {
    // A path from the top of a rig can fill several lines.
    let quoted = |path: &String| match path.rmatch_indices('/').nth(1) {
        Some((slash, _)) => format!("`...{}`", &path[slash..]),
        None => format!("`{path}`"),
    };
    let shown: Vec<String> = paths.iter().take(SHOWN).map(quoted).collect();
    let more = match paths.len() {
        0 => return,
        1..=SHOWN => String::new(),
        count => format!(" and {} more", count - SHOWN),
    };
    let message = format!("the character has nothing for the curves of {}{more}", shown.join(", "));
    project.warn(
        "unbound-tracks",
        clip.origin,
        message,
        "they are left out; check that it is the right model",
    );
}
