//! The humanoid map and expressions of VRM 0.x, VRM 1.0 and VRMA, all under 1.0's names.

use std::collections::BTreeMap;

use serde_json::Value;
use sinew_pose::{Interpolation, RawClip, Track};

use super::document::Document;
use super::index;
use super::scene::Scene;
use crate::model::curve_of;
use crate::{Error, Expression, ExpressionOverride, Imported};

/// The bones that VRM 1.0 renamed: each thumb bone took the name of the one before it.
const RENAMED_BONES: &[(&str, &str)] = &[
    ("leftThumbProximal", "leftThumbMetacarpal"),
    ("leftThumbIntermediate", "leftThumbProximal"),
    ("rightThumbProximal", "rightThumbMetacarpal"),
    ("rightThumbIntermediate", "rightThumbProximal"),
];

const RENAMED_PRESETS: &[(&str, &str)] = &[
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
];

pub(super) fn read(
    document: &Document,
    scene: &Scene,
    imported: &mut Imported,
) -> Result<(), Error> {
    let extensions = &document.root.extensions;
    let vrm = Vrm { document, scene };
    if let Some(model) = extensions.get("VRMC_vrm") {
        imported.humanoid = vrm.humanoid(members(&model["humanoid"]["humanBones"]));
        imported.expressions = expressions(model).map(|entry| vrm.expression(entry)).collect();
    } else if let Some(model) = extensions.get("VRM") {
        let named = |bone| Some((renamed(RENAMED_BONES, text(bone, "bone")?), bone));
        imported.humanoid = vrm.humanoid(list(&model["humanoid"]["humanBones"]).filter_map(named));
        let groups = list(&model["blendShapeMaster"]["blendShapeGroups"]);
        imported.expressions =
            groups.map(|g| vrm.blend_shape_group(g)).collect::<Result<_, _>>()?;
    } else if let Some(animation) = extensions.get("VRMC_vrm_animation") {
        imported.humanoid = vrm.humanoid(members(&animation["humanoid"]["humanBones"]));
        for (name, expression) in expressions(animation) {
            let Some(joint) = vrm.joint(expression) else { continue };
            document.import.reserve::<RawClip>(imported.model.clips.len())?;
            for clip in &mut imported.model.clips {
                vrm.add_expression_curve(clip, name, joint)?;
            }
        }
    }
    Ok(())
}

struct Vrm<'a> {
    document: &'a Document<'a>,
    scene: &'a Scene,
}

impl Vrm<'_> {
    /// The joint of an object's `node`. VRM 0.x writes -1 for none.
    fn joint(&self, object: &Value) -> Option<usize> {
        self.scene.joint(index(&object["node"])?).ok()?
    }

    fn humanoid<'a>(
        &self,
        bones: impl Iterator<Item = (&'a str, &'a Value)>,
    ) -> Option<BTreeMap<String, usize>> {
        let joints = bones.filter_map(|(name, bone)| Some((name.to_owned(), self.joint(bone)?)));
        Some(joints.collect::<BTreeMap<_, _>>()).filter(|bones| !bones.is_empty())
    }

    /// The morph of `joint` that `bind` names, and its weight as a fraction of `full`.
    fn morph(&self, joint: usize, bind: &Value, full: f64) -> Option<(usize, f32)> {
        let morph = self.scene.morphs[joint].clone().nth(index(&bind["index"])?)?;
        Some((morph, (bind["weight"].as_f64()? / full).clamp(0.0, 1.0) as f32))
    }

    fn expression(&self, (name, expression): (&str, &Value)) -> Expression {
        let overriding = |key| match text(expression, key) {
            Some("block") => ExpressionOverride::Block,
            Some("blend") => ExpressionOverride::Blend,
            _ => ExpressionOverride::None,
        };
        let binds = list(&expression["morphTargetBinds"]);
        Expression {
            name: name.to_owned(),
            morphs: binds.filter_map(|bind| self.morph(self.joint(bind)?, bind, 1.0)).collect(),
            binary: expression["isBinary"] == true,
            override_blink: overriding("overrideBlink"),
            override_look_at: overriding("overrideLookAt"),
            override_mouth: overriding("overrideMouth"),
        }
    }

    /// VRM 0.x binds to meshes rather than nodes, and gives weights in percent.
    fn blend_shape_group(&self, group: &Value) -> Result<Expression, Error> {
        let mut morphs = Vec::new();
        for bind in list(&group["binds"]) {
            let (mesh, nodes) = (index(&bind["mesh"]), &self.scene.nodes);
            self.document.import.reserve::<usize>(nodes.len())?;
            let joints =
                (0..nodes.len()).filter(|&j| self.document.root.nodes[nodes[j]].mesh == mesh);
            morphs.extend(joints.filter_map(|joint| self.morph(joint, bind, 100.0)));
        }
        let name = match text(group, "presetName") {
            None | Some("unknown" | "") => text(group, "name").unwrap_or_default(),
            Some(preset) => renamed(RENAMED_PRESETS, preset),
        };
        let binary = group["isBinary"] == true;
        Ok(Expression { name: name.to_owned(), morphs, binary, ..Expression::default() })
    }

    /// VRMA stores an expression's weight as the X of a node's translation.
    fn add_expression_curve(
        &self,
        clip: &mut RawClip,
        name: &str,
        joint: usize,
    ) -> Result<(), Error> {
        let Some(track) = clip.joints.get(&joint).and_then(|t| t.translation.as_ref()) else {
            return Ok(());
        };
        let weights = Track {
            times: track.times.clone(),
            values: track.values.iter().map(|value| value.x.clamp(0.0, 1.0)).collect(),
            interpolation: match &track.interpolation {
                Interpolation::Step => Interpolation::Step,
                Interpolation::Linear => Interpolation::Linear,
                Interpolation::Cubic(slopes) => {
                    Interpolation::Cubic(slopes.iter().map(|pair| pair.map(|s| s.x)).collect())
                }
            },
        };
        clip.curves.insert(name.to_owned(), curve_of(&weights, self.document.import)?);
        Ok(())
    }
}

fn expressions(extension: &Value) -> impl Iterator<Item = (&str, &Value)> {
    ["preset", "custom"].into_iter().flat_map(|group| members(&extension["expressions"][group]))
}

/// In order of name, whichever order `serde_json` was built to keep.
fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let members = object.as_object().into_iter().flatten().map(|(key, value)| (&**key, value));
    members.collect::<BTreeMap<_, _>>().into_iter()
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn text<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object[key].as_str()
}

fn renamed<'a>(table: &[(&str, &'a str)], name: &'a str) -> &'a str {
    table.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new)
}
