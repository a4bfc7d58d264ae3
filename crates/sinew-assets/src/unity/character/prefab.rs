//! What a prefab says about its character.

use std::collections::BTreeSet;

use sinew_pose::{Joint, Rig, Transform};

use crate::unity::project::{Asset, Project};
use crate::unity::yaml::{Document, Node};
use crate::unity::{class, space};
use crate::{Error, text};

/// How many prefabs deep an Animator is looked for.
const MAX_DEPTH: usize = 16;

/// An Animator or a legacy Animation, with what variants of its prefab changed.
#[derive(Clone, Default)]
pub(in crate::unity) struct Setup<'p> {
    /// References, which are never null.
    pub controller: Option<Node<'p>>,
    pub avatar: Option<Node<'p>>,
    /// The fields of a legacy Animation.
    pub legacy: Option<Node<'p>>,
    /// References to the models that it may be made from, likeliest first.
    pub models: Vec<Node<'p>>,
    /// The reference to the object that has the component.
    pub object: Option<Node<'p>>,
    pub ignores_root_motion: bool,
}

impl<'p> Setup<'p> {
    /// The one that plays `wanted`; or with none wanted, the first that plays anything.
    pub(in crate::unity) fn read(
        project: &'p Project,
        prefab: &'p Asset,
        wanted: Option<&Asset>,
    ) -> Result<Self, Error> {
        let document = project.document(prefab)?;
        let all = Search { project, seen: BTreeSet::from([prefab.index]) }.setups(document, 0);
        let plays = |setup: &&Self| match wanted {
            Some(wanted) => setup.plays(project, wanted),
            None => setup.controller.or(setup.legacy).is_some(),
        };
        let found = all.iter().find(plays).or(all.first()).cloned();
        document.check().map(|()| found.unwrap_or_default())
    }

    /// That of the nearest prefab which plays `controller`.
    pub(super) fn playing(project: &'p Project, controller: &Asset) -> Option<Self> {
        let guid = Some(&controller.guid).filter(|guid| !guid.is_empty())?;
        let mentions = |prefab: &&Asset| {
            prefab.has_extension(&["prefab"])
                && project.peek(&prefab.path).is_ok_and(|bytes| text::decode(&bytes).contains(guid))
        };
        project.assets().iter().filter(mentions).find_map(|prefab| {
            let setup = Self::read(project, prefab, Some(controller));
            let setup =
                setup.map_err(|error| project.unreadable(error, "the character's prefab")).ok()?;
            setup.plays(project, controller).then_some(setup)
        })
    }

    fn plays(&self, project: &Project, controller: &Asset) -> bool {
        let played = self.controller.and_then(|reference| project.find(reference));
        played.is_some_and(|(played, _)| played.index == controller.index)
    }

    /// The prefab's own transforms, from the component's down. `None` if they are another file's.
    pub(super) fn rig(&self) -> Option<Result<Rig, Error>> {
        let (object, mut seen) = (self.object?, BTreeSet::new());
        let id = |reference: Node| reference.get("fileID").int();
        let transforms = object.document.objects();
        let top = transforms
            .filter(|found| matches!(found.class, class::TRANSFORM | class::RECT_TRANSFORM))
            .find(|found| id(found.fields.get("m_GameObject")) == id(object))?;
        let (mut joints, mut pending) = (Vec::new(), vec![(top, None)]);
        while let Some((transform, parent)) = pending.pop() {
            let owner = object.document.object(id(transform.fields.get("m_GameObject")));
            let Some(owner) = owner.filter(|_| seen.insert(transform.id)) else { continue };
            let keys = ["m_LocalPosition", "m_LocalRotation", "m_LocalScale"];
            // The top one's is only where the prefab was last put down.
            let rest =
                parent.map_or(Transform::IDENTITY, |_| space::transform(transform.fields, keys));
            let children = transform.fields.get("m_Children").children();
            let children: Vec<_> =
                children.filter_map(|child| object.document.object(id(child))).collect();
            pending.extend(children.into_iter().rev().map(|child| (child, Some(joints.len()))));
            joints.push(Joint::new(owner.fields.get("m_Name").text(), parent, rest));
        }
        (!joints.is_empty()).then(|| Rig::new(joints).map_err(|error| top.fields.blame(error)))
    }
}

struct Search<'p> {
    project: &'p Project<'p>,
    seen: BTreeSet<usize>,
}

impl<'p> Search<'p> {
    /// The prefab's own components, and then one for each prefab or model within it.
    fn setups(&mut self, document: &'p Document, depth: usize) -> Vec<Setup<'p>> {
        let of_class = |class| {
            document.objects().filter(move |object| object.class == class).map(|o| o.fields)
        };
        let inner: Vec<Setup> =
            of_class(class::PREFAB_INSTANCE).filter_map(|i| self.instance(i, depth)).collect();
        let meshes =
            of_class(class::SKINNED_MESH).filter_map(|fields| self.given(fields.get("m_Mesh")));
        let models =
            meshes.take(1).chain(inner.iter().flat_map(|setup| setup.models.clone()).take(1));
        let shared = Setup { models: models.collect(), ..Setup::default() };

        let animators = of_class(class::ANIMATOR).map(|fields| Setup {
            controller: self.given(fields.get("m_Controller")),
            avatar: self.given(fields.get("m_Avatar")),
            object: self.given(fields.get("m_GameObject")),
            ignores_root_motion: !fields.get("m_ApplyRootMotion").flag_or(true),
            ..shared.clone()
        });
        let legacy = of_class(class::LEGACY_ANIMATION).map(|fields| Setup {
            legacy: Some(fields),
            object: self.given(fields.get("m_GameObject")),
            ..shared.clone()
        });
        // One with no object only stands in for a component of an inner prefab.
        let own = animators.chain(legacy).filter(|setup| setup.object.is_some());
        own.chain(inner).chain([shared.clone()]).collect()
    }

    fn instance(&mut self, fields: Node<'p>, depth: usize) -> Option<Setup<'p>> {
        let source = self.given(fields.get("m_SourcePrefab").or(fields.get("m_ParentPrefab")))?;
        let mut setup = match self.project.find(source) {
            Some((asset, _))
                if !asset.is_model() && depth < MAX_DEPTH && self.seen.insert(asset.index) =>
            {
                let document = self.project.document(asset);
                let document =
                    document.map_err(|e| self.project.unreadable(e, "an inner prefab")).ok()?;
                self.setups(document, depth + 1).swap_remove(0)
            }
            Some((asset, _)) if asset.is_model() => {
                Setup { models: vec![source], ..Setup::default() }
            }
            _ => Setup::default(),
        };
        for change in fields.get("m_Modification").get("m_Modifications").children() {
            match change.get("propertyPath").raw() {
                "m_Controller" => setup.controller = self.given(change.get("objectReference")),
                "m_Avatar" => setup.avatar = self.given(change.get("objectReference")),
                "m_ApplyRootMotion" => setup.ignores_root_motion = !change.get("value").flag(),
                _ => {}
            }
        }
        Some(setup)
            .filter(|setup| setup.controller.or(setup.object).is_some() || !setup.models.is_empty())
    }

    fn given(&self, reference: Node<'p>) -> Option<Node<'p>> {
        self.project.reference(reference).map(|_| reference)
    }
}
