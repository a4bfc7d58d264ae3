//! A model, read as Unity's importer reads it.

use std::collections::BTreeMap;

use sinew_pose::Rig;

use crate::controller::{folder_of, join};
use crate::model::FbxNodes;
use crate::resolver::file_name;
use crate::unity::names::Names;
use crate::unity::project::{Asset, Project};
use crate::unity::yaml::{Node, broken};
use crate::{Error, Format, ImportSettings, Imported};

pub(in crate::unity) struct ModelFile<'p> {
    /// The settings in its `.meta`.
    pub importer: Node<'p>,
    pub imported: Imported,
}

impl<'p> ModelFile<'p> {
    pub(in crate::unity) fn read(
        project: &'p Project,
        asset: &'p Asset,
        meshes: bool,
    ) -> Result<Self, Error> {
        let importer = project.importer(asset)?;
        let scale = importer.get("meshes").get("globalScale");
        let applies_unit = importer.get("meshes").get("useFileScale").flag_or(!scale.exists());
        let (bytes, name) = (project.read(&asset.path)?, project.name(&asset.path));
        let scale = Some(scale.number_or(1.0))
            .filter(|&scale| scale > 0.0)
            .ok_or_else(|| scale.blame(broken("`globalScale` must be above 0")))?;
        let settings = ImportSettings {
            scale: if Format::detect(&bytes) == Some(Format::Fbx) { 1.0 } else { scale },
            meshes,
            fbx_nodes: FbxNodes::Verbatim { applies_unit, scale },
            limits: project.settings.limits,
            ..ImportSettings::default()
        };
        // Unity looks all over the project for a model's textures.
        let beside = |path: &str| {
            project.read(&join(folder_of(&asset.path), path)).or_else(|error| {
                let mut assets = project.assets().iter();
                project
                    .read(&assets.find(|other| file_name(&other.path) == path).ok_or(error)?.path)
            })
        };
        let mut imported = crate::read_model(&bytes, &name, &beside, &settings)?;
        imported.model.rig = with_distinct_siblings(&imported.model.rig)?;
        importer.document.check().map(|()| Self { importer, imported })
    }

    pub(in crate::unity) fn is_legacy(&self) -> bool {
        self.importer.get("animationType").int() == 1
    }

    pub(in crate::unity) fn is_humanoid(&self) -> bool {
        self.importer.get("animationType").int() == 3
    }

    /// The only top node, which Unity makes the model's root unless it is told not to.
    pub(in crate::unity) fn lone_top(&self) -> Option<usize> {
        let tops = self.imported.model.rig.joints().iter().filter(|joint| joint.parent.is_none());
        let is_kept = self.importer.get("meshes").get("preserveHierarchy").flag();
        (tops.count() == 1 && !is_kept).then_some(0)
    }
}

/// The names that any importer's tables have for an id. A renaming can leave the old one there.
pub(in crate::unity) fn listed_names(importer: Node, id: i64) -> Vec<String> {
    let table = importer.get("internalIDToNameTable").pairs();
    let listed = table.filter(|(first, _)| first.children().any(|found| found.int() == id));
    let recycled = importer.get("fileIDToRecycleName").get(&id.to_string());
    let names = listed.map(|(_, name)| name).chain([recycled]);
    names.filter(|name| name.exists()).map(|name| name.text().into()).collect()
}

/// Unity renames nodes until each has a path of its own.
fn with_distinct_siblings(rig: &Rig) -> Result<Rig, Error> {
    let (mut joints, mut taken) = (rig.joints().to_vec(), BTreeMap::<_, Names>::new());
    for joint in &mut joints {
        joint.name = taken.entry(joint.parent).or_default().claim(&joint.name.replace('/', "_"));
    }
    Ok(Rig::with_morphs(joints, rig.morphs().to_vec())?)
}
