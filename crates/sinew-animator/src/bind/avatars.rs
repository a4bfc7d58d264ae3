//! The humanoid bones of the model and of each clip file, found once and only when needed.

use std::collections::BTreeMap;

use sinew_humanoid::{Avatar, Bone, Error};
use sinew_pose::{Rig, UnknownName};

use super::Binder;
use super::transfer::Matcher;
use crate::desc::{AvatarDesc, ControllerDesc};
use crate::{Diagnostics, Location};

/// What the character's own file is called here.
pub(super) const MODEL: &str = "";

/// A bone's joint, or `None` to leave the bone out.
type Correction = (Bone, Option<usize>);

pub(super) struct Avatars<'a> {
    binder: &'a Binder<'a>,
    model_file: Option<&'a str>,
    corrections: BTreeMap<&'a str, Vec<Correction>>,
    found: BTreeMap<&'a str, Result<Avatar, Error>>,
}

impl<'a> Avatars<'a> {
    /// Checks every avatar that `desc` describes, whether or not a clip needs it.
    pub(super) fn new(
        binder: &'a Binder,
        desc: &'a ControllerDesc,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let (model_file, corrections, found) =
            (desc.model.as_deref(), BTreeMap::new(), BTreeMap::new());
        let mut avatars = Self { binder, model_file, corrections, found };
        let (own, shared): (Vec<_>, Vec<_>) =
            desc.avatars.iter().partition(|(_, avatar)| avatar.like.is_none());
        for (file, avatar) in own.into_iter().chain(shared) {
            let at = Location::of("avatars").at(file);
            let Some(file) = avatars.file(file) else {
                let message = format!("neither the model nor any clip comes from `{file}`");
                diagnostics.warn("unused-avatar", &at, message, avatars.unknown(file).remedy());
                continue;
            };
            let mut corrections = avatars.shared(file, avatar, desc, &at.at("like"), diagnostics);
            correct(
                &mut corrections,
                given(avatar, avatars.rig(file), &at.at("bones"), diagnostics),
            );
            avatars.corrections.insert(file, corrections);
            avatars.require(file, &at, diagnostics);
        }
        avatars
    }

    /// The file that `name` stands for: [`MODEL`], or one of the binder's sources.
    pub(super) fn file(&self, name: &str) -> Option<&'a str> {
        if name.is_empty() || Some(name) == self.model_file {
            return Some(MODEL);
        }
        let (file, &model) = self.binder.sources.get_key_value(name)?;
        Some(if std::ptr::eq(model, self.binder.model) { MODEL } else { file })
    }

    /// `file#name` as its file and its name, both of which may hold a `#`.
    pub(super) fn split<'t>(
        &self,
        text: &'t str,
    ) -> Result<(&'a str, Option<&'t str>), UnknownName> {
        let splits =
            text.match_indices('#').map(|(hash, _)| (&text[..hash], Some(&text[hash + 1..])));
        (splits.chain([(text, None)]))
            .find_map(|(file, name)| Some((self.file(file)?, name)))
            .ok_or_else(|| self.unknown(text.split('#').next().unwrap_or(text)))
    }

    /// The error for a name that stands for no file.
    pub(super) fn unknown(&self, name: &str) -> UnknownName {
        let sources = self.binder.sources.keys().map(String::as_str);
        UnknownName::new("file", name, sources.chain(self.model_file))
    }

    /// The avatar of `file`, if it is a humanoid.
    pub(super) fn get(&mut self, file: &'a str) -> Result<Avatar, Error> {
        if !self.found.contains_key(file) {
            self.found.insert(file, self.detect(file));
        }
        self.found[file].clone()
    }

    /// The avatar of `file`, without which the key `at` is an error.
    pub(super) fn require(
        &mut self,
        file: &'a str,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Option<Avatar> {
        let error = match self.get(file) {
            Ok(avatar) => return Some(avatar),
            Err(error) => error,
        };
        let (problem, remedy) = self.explain(file, &error);
        let need =
            if matches!(error, Error::MissingBone(_)) { "this needs a humanoid, and " } else { "" };
        diagnostics.error("not-humanoid", at, format!("{need}{problem}"), remedy);
        None
    }

    /// Why `file` has no avatar, and the remedy.
    pub(super) fn explain(&self, file: &str, error: &Error) -> (String, String) {
        let path = if file == MODEL { self.model_file.unwrap_or(MODEL) } else { file };
        // `avatars` goes by file, so a model that came from outside the description needs a name.
        let (subject, step, key) = match path {
            "" => ("the model".into(), "give its file as the controller's `model`, and ", "FILE"),
            path => (format!("`{path}`"), "", path),
        };
        match error {
            Error::MissingBone(bone) => (
                format!("{subject} has no `{bone}`"),
                format!(
                    "if it has, {step}name the joint under `[avatars.{key:?}.bones]` as `{bone} = \"...\"`"
                ),
            ),
            error => {
                let text = error.to_string();
                let (problem, remedy) = text.rsplit_once("; ").unwrap_or((&text, "correct it"));
                (format!("in {subject}, {problem}"), remedy.to_owned())
            }
        }
    }

    /// What the joint called `name` is in a humanoid that clips come from, for a model that has
    /// no such joint.
    pub(super) fn counterpart(&mut self, name: &str) -> Option<Counterpart> {
        self.binder.sources.iter().find_map(|(file, model)| {
            let joint = model.rig.joint(name).ok()?;
            let (source, target) = (self.get(file).ok()?, self.get(MODEL).ok()?);
            let bone = source.bones().find(|&(_, mapped)| mapped == joint).map(|(bone, _)| bone);
            let is_root = model.rig.lineage(hips(&source)).any(|above| above == joint);
            (bone.is_some() || is_root).then_some(Counterpart { bone, target })
        })
    }

    fn rig(&self, file: &str) -> &'a Rig {
        &self.binder.model_of(file).rig
    }

    fn detect(&self, file: &str) -> Result<Avatar, Error> {
        let model = self.binder.model_of(file);
        let corrections = self.corrections.get(file).map_or(&[][..], Vec::as_slice);
        let mut stated = self.binder.stated_bones.iter();
        let Some((_, stated)) = stated.find(|(name, _)| self.file(name) == Some(file)) else {
            return Avatar::detect_with(&model.rig, &model.clips, corrections);
        };
        let mut bones = (stated.iter())
            .filter_map(|(bone, &joint)| Some((bone.parse().ok()?, Some(joint))))
            .collect();
        correct(&mut bones, corrections.to_vec());
        let mapped = bones.into_iter().filter_map(|(bone, joint)| Some((bone, joint?)));
        Avatar::from_map(&model.rig, &model.clips, mapped)
    }

    /// The bones of the file that `avatar` is `like`, on the joints of `file` that have their names.
    fn shared(
        &mut self,
        file: &str,
        avatar: &AvatarDesc,
        desc: &ControllerDesc,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Correction> {
        let Some(name) = &avatar.like else { return Vec::new() };
        let Some(other) = self.file(name) else {
            diagnostics.unknown(at, &self.unknown(name));
            return Vec::new();
        };
        let mut described = desc.avatars.iter().filter(|(name, _)| self.file(name) == Some(other));
        if described.any(|(_, other)| other.like.is_some()) {
            let message = format!("`{name}` takes its own bones from a file");
            diagnostics.error("cycle", at, message, "name the file that has the map");
            return Vec::new();
        }
        let Some(other) = self.require(other, at, diagnostics) else { return Vec::new() };
        let matcher = Matcher::new(other.rig(), self.rig(file));
        let joint = |bone| matcher.joint(other.joint(bone)?).ok().flatten();
        Bone::ALL.into_iter().map(|bone| (bone, joint(bone))).collect()
    }
}

pub(super) fn hips(avatar: &Avatar) -> usize {
    avatar.joint(Bone::Hips).expect("every avatar has hips")
}

/// Another humanoid's joint, as the model sees it.
pub(super) struct Counterpart {
    /// `None` for a joint above the hips.
    pub bone: Option<Bone>,
    pub target: Avatar,
}

impl Counterpart {
    /// The model's joint in the same role, or if it has none, those just below where it would be.
    pub(super) fn joints(&self) -> Vec<usize> {
        let Self { bone, target } = self;
        let Some(bone) = *bone else { return vec![target.root().unwrap_or(hips(target))] };
        let leads_up_to_it = |&(lower, _): &(Bone, usize)| {
            let above = std::iter::successors(lower.parent(), |bone| bone.parent());
            lower == bone || above.take_while(|&b| target.joint(b).is_none()).any(|b| b == bone)
        };
        target.bones().filter(leads_up_to_it).map(|(_, joint)| joint).collect()
    }
}

/// Applies `later` over `bones`, taking each joint that it names from whichever bone had it.
fn correct(bones: &mut Vec<Correction>, later: Vec<Correction>) {
    bones.retain(|&(bone, joint)| {
        later.iter().all(|&(other, taken)| other != bone && (taken.is_none() || taken != joint))
    });
    bones.extend(later);
}

fn given(
    avatar: &AvatarDesc,
    rig: &Rig,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> Vec<Correction> {
    let read = |(name, joint): (&String, &String)| {
        let at = at.at(name);
        let bone = name.parse().map_err(|unknown| diagnostics.unknown(&at, &unknown)).ok()?;
        let joint = (!joint.is_empty()).then(|| rig.joint(joint)).transpose();
        Some((bone, joint.map_err(|error| diagnostics.refused(&at, &error)).ok()?))
    };
    avatar.bones.iter().filter_map(read).collect()
}
