//! What the asset that was asked for plays.

use sinew_animator::Location;
use sinew_animator::desc::{LayerDesc, StateDesc};

use super::character::{Body, Setup};
use super::class;
use super::clip::{Settings, Takes, read_anim};
use super::convert::Origins;
use super::logic::Logic;
use super::motions::{Motion, Motions};
use super::project::{Asset, Project};
use super::yaml::{Node, Object, broken};
use crate::{Error, ErrorKind};

/// How many override controllers may lie on one controller.
const MAX_OVERRIDES: usize = 16;

const CONTROLLERS: [u32; 2] = [class::CONTROLLER, class::OVERRIDE_CONTROLLER];

pub(super) struct Entry<'p> {
    pub motions: Motions<'p>,
    /// Without it, each clip is a state.
    pub logic: Option<Logic<'p>>,
    /// The clip that plays first, where there is no logic.
    start: Option<Motion>,
    /// The controller, and then those that it overrides.
    pub controllers: Vec<&'p Asset>,
    pub setup: Option<Setup<'p>>,
    /// The character, if the asset is one.
    pub body: Option<Body>,
    /// Whether it is played by a legacy Animation, which has no root motion.
    pub is_legacy: bool,
}

impl<'p> Entry<'p> {
    pub(super) fn read(project: &'p Project<'p>, asset: &'p Asset) -> Result<Self, Error> {
        let (logic, start, controllers, setup, body, is_legacy) = Default::default();
        let mut entry = Self {
            motions: Motions::new(project),
            logic,
            start,
            controllers,
            setup,
            body,
            is_legacy,
        };
        if asset.is_model() {
            let takes = Takes::read(project, asset)?;
            for clip in (0..takes.count()).map(|index| takes.clip(index)) {
                match clip {
                    Ok(clip) => _ = entry.motions.add_clip(clip),
                    Err(error) => project.unreadable(error, "a clip"),
                }
            }
            entry.body = Some(Body::of_asset(project, asset)?);
            return Ok(entry);
        }
        let document = project.document(asset)?;
        let first =
            |classes: &[u32]| document.objects().find(|object| classes.contains(&object.class));
        if let Some(controller) = first(&CONTROLLERS) {
            entry.add_controller(project, controller)?;
        } else if first(&[class::TRANSFORM, class::RECT_TRANSFORM, class::PREFAB_INSTANCE])
            .is_some()
        {
            entry.add_prefab(project, asset, document.top())?;
        } else if let Some(clip) = first(&[class::CLIP]) {
            entry.motions.add_clip(read_anim(project, clip.fields)?);
        } else if first(&[class::AVATAR]).is_some() {
            entry.body = Some(Body::of_asset(project, asset)?);
        } else {
            let problem = if first(&class::MASKS).is_some() {
                "it is a mask"
            } else {
                "it holds no animation"
            };
            let remedy = "give a controller, a prefab, a clip, an avatar or a model";
            return Err(
                Error::new(ErrorKind::UnknownFormat, problem, remedy).in_file(&document.name)
            );
        }
        Ok(entry)
    }

    fn add_controller(
        &mut self,
        project: &'p Project<'p>,
        mut controller: Object<'p>,
    ) -> Result<(), Error> {
        self.controllers.push(project.owner(controller.fields));
        while controller.class == class::OVERRIDE_CONTROLLER {
            let base = controller.fields.get("m_Controller");
            if self.controllers.len() > MAX_OVERRIDES {
                return Err(base.blame(broken("its overrides lead round in a circle")));
            }
            self.motions.add_overrides(controller.fields.get("m_Clips"));
            let what = "the controller that it overrides";
            let Some(found) = project.object(base, &CONTROLLERS, what) else {
                self.add_replacements(project, controller.fields);
                return Ok(());
            };
            controller = found;
            self.controllers.push(project.owner(controller.fields));
        }
        self.logic = Some(Logic::read(project, controller.fields, &mut self.motions)?);
        Ok(())
    }

    /// An override with no controller still has its clips.
    fn add_replacements(&mut self, project: &Project, fields: Node<'p>) {
        let message = "with no controller to override, each of its clips is a state".to_owned();
        project.warn("missing-asset", fields.get("m_Controller"), message, "assign one in Unity");
        for pair in fields.get("m_Clips").children() {
            self.motions.add(pair.get("m_OverrideClip"), project.owner(fields).stem());
        }
    }

    fn add_prefab(
        &mut self,
        project: &'p Project<'p>,
        prefab: &'p Asset,
        top: Node,
    ) -> Result<(), Error> {
        let setup = Setup::read(project, prefab, None)?;
        if let Some(reference) = setup.controller {
            let controller = project.object(reference, &CONTROLLERS, "the prefab's controller");
            controller.map_or(Ok(()), |controller| self.add_controller(project, controller))?;
        } else if let Some(fields) = setup.legacy {
            self.add_legacy(project, fields, prefab.stem());
        } else {
            let message =
                "the prefab has no Animator with a controller, and no Animation".to_owned();
            project.warn("missing-asset", top, message, "it only serves as a model");
        }
        self.setup = Some(setup);
        Ok(())
    }

    fn add_legacy(&mut self, project: &Project, fields: Node<'p>, name: &str) {
        for reference in fields.get("m_Animations").children() {
            self.motions.add(reference, name);
        }
        (self.start, self.is_legacy) = (self.motions.add(fields.get("m_Animation"), name), true);
        // The component's wrap mode is for the clips that have none of their own.
        let usual = Settings::legacy(fields.get("m_WrapMode").int());
        let undecided = self.motions.clips.iter_mut().filter(|clip| clip.settings.wraps_by_default);
        undecided.for_each(|clip| clip.settings = usual.clone());
        if !fields.get("m_PlayAutomatically").flag_or(true) {
            let message =
                "the Animation does not play automatically, but the controller starts at once";
            project.not_carried(
                fields,
                message,
                "play its clips with a `Player`, which starts idle",
            );
        }
    }

    /// A layer with a state for each clip, for the game to choose among.
    pub(super) fn plain_layer(&self, origins: &Origins<'p>) -> LayerDesc {
        let mut layer = LayerDesc::default();
        layer.name = "Base Layer".to_owned();
        layer.start = self.start.map(|motion| self.motions.name(motion));
        for clip in &self.motions.clips {
            let mut state = StateDesc::default();
            state.play = Some(clip.name.clone());
            origins.add(Location::of("layers").at(0).at("states").at(&clip.name), clip.origin);
            layer.states.insert(clip.name.clone(), state);
        }
        layer
    }
}
