//! A clip that Unity saved as text, as in a `.anim`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use sinew_humanoid::Muscle;
use sinew_pose::Vec3;

use super::{Clip, Property, Sampler, Settings, curves};
use crate::Error;
use crate::unity::project::Project;
use crate::unity::yaml::Node;
use crate::unity::{class, space};

static MUSCLES: LazyLock<BTreeSet<String>> =
    LazyLock::new(|| Muscle::all().map(|muscle| muscle.to_string()).collect());

pub(in crate::unity) fn read<'p>(
    project: &'p Project,
    fields: Node<'p>,
) -> Result<Clip<'p>, Error> {
    let mut clip = read_from(project, fields, None)?;
    let settings = settings_of(fields);
    let other = settings.get("m_AdditiveReferencePoseClip");
    if settings.get("m_HasAdditiveReferencePose").flag() {
        let what = format!("the additive reference of clip `{}`", clip.name);
        if project.find(other).is_some_and(|(asset, _)| asset.is_model()) {
            let remedy = "after importing, name that clip in this one's `additive`";
            project.not_carried(other, format!("{what} is in a model"), remedy);
        } else if let Some(other) = project.object(other, &[class::CLIP], &what) {
            let time = settings.get("m_AdditiveReferencePoseTime").number();
            clip.reference = Some(read_from(project, other.fields, Some(time))?.into());
        }
    }
    Ok(clip)
}

fn settings_of(fields: Node) -> Node {
    fields.get("m_AnimationClipSettings").or(fields.get("m_MuscleClipInfo"))
}

/// The whole clip, or only its pose at one `moment`.
fn read_from<'p>(
    project: &'p Project,
    fields: Node<'p>,
    moment: Option<f32>,
) -> Result<Clip<'p>, Error> {
    let (settings, limits) = (settings_of(fields), &project.settings.limits);
    let is_legacy = fields.get("m_Legacy").flag() || fields.get("m_AnimationType").int() == 1;
    let start =
        moment.unwrap_or(if is_legacy { 0.0 } else { settings.get("m_StartTime").number() });
    let read = match is_legacy {
        true => Settings::legacy(fields.get("m_WrapMode").int()),
        false => Settings::read(settings),
    };
    let mut clip = Clip::new(fields.get("m_Name").text().into(), fields, 0.0, read);
    clip.frame_rate = Some(fields.get("m_SampleRate").number()).filter(|r| (0.1..=1e4).contains(r));

    add_transforms(&mut clip, start, &Sampler::new(limits, fields.document.size()))?;
    add_floats(project, &mut clip, start)?;
    add_objects(project, &mut clip, start);
    let stop = settings.get("m_StopTime");
    clip.duration = match moment {
        Some(_) => 0.0,
        None if stop.exists() && !is_legacy => (stop.number() - start).max(0.0),
        None => last_key(&clip),
    };
    limits.check_duration(clip.duration).map_err(|error| stop.blame(error))?;
    if moment.is_none() {
        clip.add_events(project, fields.get("m_Events"), |time| time - start);
    }
    if let Some(packed) = fields.get("m_CompressedRotationCurves").children().next() {
        let message = format!("clip `{}` has compressed rotations, which are left out", clip.name);
        project.not_carried(packed, message, "in Unity, make it again without compression");
    }
    fields.document.check().map(|()| clip)
}

fn add_transforms(clip: &mut Clip, start: f32, sampler: &Sampler) -> Result<(), Error> {
    let fields = clip.origin;
    for list in ["m_PositionCurves", "m_ScaleCurves", "m_RotationCurves", "m_EulerCurves"] {
        for node in fields.get(list).children() {
            let tracks = clip.transforms.entry(node.get("path").text().into()).or_default();
            let curve = node.get("curve");
            let vector = || curves::read::<3>(curve, start);
            match list {
                "m_PositionCurves" => {
                    tracks.translation = sampler.track(&vector()?, space::position)?
                }
                "m_ScaleCurves" => tracks.scale = sampler.track(&vector()?, Vec3::from)?,
                "m_RotationCurves" => {
                    tracks.rotation =
                        sampler.track(&curves::read(curve, start)?, space::rotation)?;
                }
                _ => {
                    let order = curve.get("m_RotationOrder").int_or(4);
                    tracks.rotation = sampler.euler(&vector()?, order)?.or(tracks.rotation.take());
                }
            }
        }
    }
    clip.transforms.retain(|_, tracks| tracks.key_times().next().is_some());
    Ok(())
}

fn add_floats(project: &Project, clip: &mut Clip, start: f32) -> Result<(), Error> {
    let floats = || clip.origin.get("m_FloatCurves").children();
    let is_animators = |node: &Node| node.get("classID").int() == i64::from(class::ANIMATOR);
    let is_humanoid =
        floats().filter(is_animators).any(|node| MUSCLES.contains(&*node.get("attribute").text()));
    for node in floats() {
        let attribute = node.get("attribute").text().into_owned();
        let stem = attribute.rsplit_once('.').map_or("", |(stem, _)| stem);
        let is_body = matches!(stem, "RootT" | "RootQ");
        let is_goal = ["LeftFoot", "RightFoot", "LeftHand", "RightHand"]
            .iter()
            .any(|limb| matches!(stem.strip_prefix(limb), Some("T" | "Q")));
        let (is_motion, slides) = (matches!(stem, "MotionT" | "MotionQ"), stem.ends_with("TDOF"));
        let is_pose = is_body || MUSCLES.contains(&attribute);
        if !(is_animators(&node) && (is_pose || is_goal || is_motion || slides)) {
            let (path, class) = (node.get("path").text().into(), node.get("classID").int() as u32);
            let [curve] = curves::read(node.get("curve"), start)?;
            clip.properties.push(Property { path, class, attribute, curve });
        } else if is_humanoid && is_pose {
            let [curve] = curves::read(node.get("curve"), start)?;
            clip.muscles.insert(attribute, curve);
        } else if is_humanoid && !is_goal {
            // Goals only repeat the pose, as a generic clip's root curves repeat a node's.
            let (what, instead) = match slides {
                true => ("Translation DoF", "the bones keep their lengths"),
                false => ("Motion curves", "root motion follows the body"),
            };
            let message = format!("clip `{}` has {what}, but {instead}", clip.name);
            project.not_carried(node, message, "look at how it plays");
        }
    }
    clip.properties.retain(|property| !property.curve.keys().is_empty());
    Ok(())
}

fn add_objects(project: &Project, clip: &mut Clip, start: f32) {
    for node in clip.origin.get("m_PPtrCurves").children() {
        let (path, attribute) = (node.get("path").text(), node.get("attribute").text());
        if attribute == "m_Sprite" {
            let keys = node.get("curve").children();
            let keys = keys.map(|key| (key.get("time").number() - start, key.get("value")));
            clip.sprites.push((path.into(), keys.collect()));
        } else {
            let name = &clip.name;
            let message =
                format!("clip `{name}` swaps `{attribute}` of `{path}`, which is no sprite");
            project.not_carried(node, message, "have the game swap it, on an event");
        }
    }
}

/// The last sprite shows for one frame.
fn last_key(clip: &Clip) -> f32 {
    let tracks = clip.transforms.values().flat_map(|tracks| tracks.key_times()).flatten().copied();
    let curves =
        clip.properties.iter().map(|property| &property.curve).chain(clip.muscles.values());
    let frame = 1.0 / clip.frame_rate.unwrap_or(60.0);
    let sprites = clip.sprites.iter().flat_map(|(_, keys)| keys).map(|(time, _)| time + frame);
    let events = clip.origin.get("m_Events").children().map(|event| event.get("time").number());
    let keys = curves.flat_map(|curve| curve.keys()).map(|key| key.time);
    tracks.chain(keys).chain(sprites).chain(events).fold(0.0, f32::max)
}
