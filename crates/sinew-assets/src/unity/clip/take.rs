//! The clips that Unity cuts from a model's takes, as its `.meta` says.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use sinew_humanoid::{Muscle, MuscleRig};
use sinew_pose::{Curve, CurveKey, Quat, RawClip};
use xxhash_rust::xxh64::xxh64;

use super::{Clip, Property, Settings, curves};
use crate::unity::character::{Human, HumanDescription, ModelFile, listed_names, poses};
use crate::unity::project::{Asset, Project};
use crate::unity::yaml::{Node, broken};
use crate::unity::{class, space};
use crate::{Error, Problem, WarningKind};

/// The id of a model's first clip, where its `.meta` is too old to list any.
const FIRST_ID: i64 = 7_400_000;

/// Muscles are measured on every frame, and between frames that come less often than this.
const LEAST_RATE: f32 = 24.0;

/// A model that clips come from.
pub(in crate::unity) struct Takes<'p> {
    project: &'p Project<'p>,
    file: ModelFile<'p>,
    splits: Vec<Split<'p>>,
    human: OnceCell<Result<Human, Error>>,
}

/// One clip of a model.
struct Split<'p> {
    name: String,
    take: String,
    /// Absent for a whole take that has the default settings.
    node: Node<'p>,
}

impl<'p> Takes<'p> {
    pub(in crate::unity) fn read(project: &'p Project, asset: &'p Asset) -> Result<Self, Error> {
        let file = ModelFile::read(project, asset, false)?;
        let repairs = file.imported.warnings.iter().filter(|w| w.kind == WarningKind::Repaired);
        repairs.for_each(|warning| project.note(Problem::from(warning)));
        let listed = file.importer.get("animations").get("clipAnimations");
        let text = |node: Node, key| node.get(key).text().into_owned();
        let mut splits: Vec<Split> = (listed.children())
            .map(|node| Split { name: text(node, "name"), take: text(node, "takeName"), node })
            .collect();
        if splits.is_empty() {
            let takes = &file.imported.model.clips;
            let after_at = asset.stem().split_once('@').filter(|_| takes.len() == 1);
            splits.extend(takes.iter().map(|take| Split {
                name: after_at.map_or(&take.name[..], |(_, name)| name).to_owned(),
                take: take.name.clone(),
                node: listed.get("none"),
            }));
        }
        Ok(Self { project, file, splits, human: OnceCell::new() })
    }

    pub(in crate::unity) fn count(&self) -> usize {
        self.splits.len()
    }

    /// Which clip has `id`. An id outlives a renaming, so the tables come before the hash.
    pub(in crate::unity) fn find(&self, id: i64) -> Option<usize> {
        let position = |is_it: &dyn Fn(&Split) -> bool| self.splits.iter().position(is_it);
        let hash =
            |name: &str| xxh64(format!("Type:AnimationClip->{name}0").as_bytes(), 0).cast_signed();
        let listed = listed_names(self.file.importer, id);
        (position(&|split| split.node.get("internalID").int() == id))
            .or_else(|| position(&|split| listed.contains(&split.name)))
            .or_else(|| position(&|split| hash(&split.name) == id))
            .or_else(|| position(&|split| listed.is_empty() && hash(&split.take) == id))
            .or_else(|| position(&|_| listed.is_empty() && id == FIRST_ID))
    }

    pub(in crate::unity) fn clip(&self, index: usize) -> Result<Clip<'p>, Error> {
        let split @ Split { node, .. } = &self.splits[index];
        let frames =
            node.exists().then(|| ["firstFrame", "lastFrame"].map(|f| node.get(f).number()));
        let mut clip = self.cut(split, frames)?;
        let duration = clip.duration;
        clip.add_events(self.project, node.get("events"), |fraction| fraction * duration);
        for listed in node.get("curves").children() {
            let [curve] = curves::read(listed.get("curve"), 0.0)?;
            let (class, attribute) = (class::ANIMATOR, listed.get("name").text().into());
            let curve = stretched(&curve, duration)?;
            clip.properties.push(Property { path: String::new(), class, attribute, curve });
        }
        if node.get("hasAdditiveReferencePose").flag() {
            let frame = node.get("additiveReferencePoseFrame").number();
            clip.reference = Some(self.cut(split, Some([frame; 2]))?.into());
        }
        node.document.check().map(|()| clip)
    }

    fn cut(&self, split: &Split<'p>, frames: Option<[f32; 2]>) -> Result<Clip<'p>, Error> {
        let (Split { name, take, node }, imported) = (split, &self.file.imported);
        let takes = &imported.model.clips;
        let found = takes.iter().position(|other| other.name == *take);
        let index = found.or((takes.len() == 1).then_some(0)).ok_or_else(|| {
            node.blame(broken(format!("the model has no take `{take}` that animates anything")))
        })?;
        let mut raw = takes[index].clone();
        if let Some(frames) = frames {
            let rate = raw.frame_rate.unwrap_or(30.0);
            let [start, end] = frames.map(|frame| frame / rate - imported.clip_starts[index]);
            raw.cut(start, end.max(start));
            raw.duration = ((frames[1] - frames[0]) / rate).max(0.0);
        }
        self.project.settings.limits.check_duration(raw.duration).map_err(|e| node.blame(e))?;

        let mut clip = Clip::new(name.clone(), *node, raw.duration, self.settings(*node));
        (clip.frame_rate, clip.has_lone_top) = (raw.frame_rate, self.file.lone_top().is_some());
        self.add_properties(&mut clip, &raw)?;
        let human = self.file.is_humanoid().then(|| self.human()).transpose()?;
        if let Some(human) = human {
            clip.muscles = self.measure(&human.muscles, &raw)?;
        }
        let mask = self.transform_mask(*node);
        for (joint, tracks) in raw.joints {
            let path = imported.model.rig.path(joint);
            let below_top = path.split_once('/').map_or("", |(_, below)| below);
            let passes = mask.get(&path).or(mask.get(below_top).filter(|_| clip.has_lone_top));
            // A humanoid's other nodes are animated only where its mask asks for them.
            let is_kept = match human {
                Some(human) => passes == Some(&true) && !poses(&human.avatar, joint),
                None => passes != Some(&false),
            };
            if is_kept {
                clip.transforms.insert(path, tracks);
            }
        }
        Ok(clip)
    }

    fn settings(&self, node: Node) -> Settings {
        let animations = self.file.importer.get("animations");
        if self.file.is_legacy() {
            let modes = [node.get("wrapMode"), animations.get("animationWrapMode")].map(Node::int);
            return Settings::legacy(modes.into_iter().find(|&mode| mode != 0).unwrap_or(0));
        }
        let mut settings = Settings::read(node);
        settings.motion_node = match &*animations.get("motionNodeName").text() {
            "" => None,
            "<Root Transform>" => Some(String::new()),
            path => Some(path.to_owned()),
        };
        settings
    }

    /// Whether each listed path passes.
    fn transform_mask(&self, node: Node) -> BTreeMap<String, bool> {
        const NO_MASK: i64 = 3;
        let listed = node.get("transformMask").children();
        let listed = listed.filter(|_| node.get("maskType").int() != NO_MASK);
        listed
            .map(|item| (item.get("path").text().into(), item.get("weight").number() > 0.0))
            .collect()
    }

    /// Adds blend shapes, and the artist's own attributes if Unity imports them.
    fn add_properties(&self, clip: &mut Clip, raw: &RawClip) -> Result<(), Error> {
        let rig = &self.file.imported.model.rig;
        for (&morph, track) in &raw.morphs {
            let morph = &rig.morphs()[morph];
            let percents = track.times.iter().map(|&time| (time, track.sample(time) * 100.0));
            clip.properties.push(Property {
                path: rig.path(morph.joint),
                class: class::SKINNED_MESH,
                attribute: format!("blendShape.{}", morph.name),
                curve: Curve::linear(percents)?,
            });
        }
        if self.file.importer.get("animations").get("importAnimatedCustomProperties").flag() {
            clip.properties.extend(raw.curves.iter().map(|(name, curve)| Property {
                path: String::new(),
                class: class::ANIMATOR,
                attribute: name.rsplit('.').next().unwrap_or(name).to_owned(),
                curve: curve.clone(),
            }));
        }
        Ok(())
    }

    fn human(&self) -> Result<&Human, Error> {
        let build = || {
            let description = HumanDescription::of_model(self.project, self.file.importer);
            Human::new(&self.file.imported, description.as_ref())
                .map_err(|error| self.file.importer.get("humanDescription").blame(error))
        };
        self.human.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// The muscle curves that Unity's importer makes of a clip.
    fn measure(
        &self,
        muscles: &MuscleRig,
        raw: &RawClip,
    ) -> Result<BTreeMap<String, Curve>, Error> {
        let rate = raw.frame_rate.unwrap_or(30.0);
        let steps = (raw.duration * rate * (LEAST_RATE / rate).ceil()).round().max(1.0) as u32;
        let body = ["RootT.x", "RootT.y", "RootT.z", "RootQ.x", "RootQ.y", "RootQ.z", "RootQ.w"];
        let names: Vec<String> = body
            .map(String::from)
            .into_iter()
            .chain(Muscle::all().map(|m| m.to_string()))
            .collect();
        self.project.settings.limits.check_keys(u64::from(steps) * names.len() as u64)?;

        let (mut keys, mut turn) = (vec![Vec::new(); names.len()], Quat::IDENTITY);
        for time in (0..=steps).map(|step| raw.duration * (step as f32 / steps as f32)) {
            let pose = muscles.measure(&raw.sample(&self.file.imported.model.rig, time));
            turn = space::rotation(pose.body_rotation.to_array()).aligned_with(turn);
            let position = space::position(pose.body_position.to_array()).to_array();
            let values = position.into_iter().chain(turn.to_array()).chain(pose.muscles);
            keys.iter_mut().zip(values).for_each(|(keys, value)| keys.push((time, value)));
        }
        names.into_iter().zip(keys).map(|(name, keys)| Ok((name, Curve::linear(keys)?))).collect()
    }
}

/// A curve over the fractions of a clip, over its seconds.
fn stretched(curve: &Curve, duration: f32) -> Result<Curve, Error> {
    let stretch = duration.max(1e-6);
    let key = |key: &CurveKey| CurveKey {
        time: key.time * stretch,
        slopes: key.slopes.map(|slope| slope / stretch),
        ..*key
    };
    let [before, after] = curve.extrapolation();
    Ok(Curve::new(curve.keys().iter().map(key).collect())?.extrapolated(before, after))
}
