//! One layer: what is known of it before the character is, and then its description.

use sinew_animator::Location;
use sinew_animator::desc::{LayerBlend, LayerDesc, MachineDesc, StateDesc};

use super::behaviours;
use super::outline::{Member, Outline, Place};
use super::transitions::Ways;
use crate::unity::class;
use crate::unity::mask::Mask;
use crate::unity::motions::{Motion, Motions};
use crate::unity::project::Project;
use crate::unity::yaml::Node;

pub(super) struct Layer<'p> {
    pub name: String,
    pub fields: Node<'p>,
    pub mask: Option<Mask>,
    /// The layer whose outline it goes by: itself, unless it is synced.
    pub source: usize,
    /// What it plays in each state of that outline.
    pub motions: Vec<Option<Motion>>,
}

impl<'p> Layer<'p> {
    pub(super) fn read(
        project: &'p Project,
        (name, fields, source): (String, Node<'p>, usize),
        outline: &Outline<'p>,
        motions: &mut Motions<'p>,
    ) -> Self {
        let what = format!("the mask of layer `{name}`");
        let mask = project.object(fields.get("m_Mask"), &class::MASKS, &what);
        let is_synced = fields.get("m_SyncedLayerIndex").int_or(-1) >= 0;
        let replacements = by_state(project, outline, fields.get("m_Motions"));
        // In Unity 4 a state holds a motion for each layer that shares it.
        let set = usize::try_from(fields.get("m_StateMachineMotionSetIndex").int()).unwrap_or(0);
        let played = outline.states.iter().zip(replacements).map(|(state, replacement)| {
            let holder = if is_synced { replacement } else { Some(state.fields) };
            let old = state.fields.get("m_Motions").children().nth(set);
            motions.add(old.or(holder.map(|holder| holder.get("m_Motion")))?, &state.path)
        });
        let motions = played.collect();
        Self { name, fields, mask: mask.map(|mask| Mask::of(mask.fields)), source, motions }
    }
}

/// For each state, the item of `list` that is about it.
fn by_state<'p>(project: &Project, outline: &Outline, list: Node<'p>) -> Vec<Option<Node<'p>>> {
    let mut items = vec![None; outline.states.len()];
    for item in list.children() {
        if let Some(Place::State(state)) = outline.find(project, item.get("m_State")) {
            items[state] = Some(item);
        }
    }
    items
}

/// Describes one layer.
pub(super) struct Describer<'a, 'p> {
    pub layer: &'a Layer<'p>,
    pub ways: Ways<'a, 'p>,
    pub motions: &'a Motions<'p>,
    /// What most of the controller's states say.
    pub write_defaults: bool,
    /// Mirroring and IK do nothing to any other character.
    pub is_humanoid: bool,
}

impl Describer<'_, '_> {
    /// All but its mask. `synced_to` names the layer that has its states, if another does.
    pub(super) fn layer(&self, index: usize, synced_to: Option<&str>) -> LayerDesc {
        let (fields, at, mut desc) =
            (self.layer.fields, Location::of("layers").at(index), LayerDesc::default());
        self.ways.origins.add(at.clone(), fields);
        desc.name = self.layer.name.clone();
        desc.weight = Some(fields.get("m_DefaultWeight").number())
            .filter(|&weight| index > 0 && weight != 1.0);
        if fields.get("m_BlendingMode").int() == 1 {
            desc.blend = LayerBlend::Additive;
        }
        desc.ik_pass = self.is_humanoid && fields.get("m_IKPass").flag();
        if let Some(source) = synced_to {
            (desc.sync, desc.sync_timing) =
                (Some(source.to_owned()), fields.get("m_SyncedLayerAffectsTiming").flag());
            desc.states = self.replacements().collect();
        } else if !self.ways.outline.states.is_empty() {
            let MachineDesc { start, entry, behaviours, states, machines, .. } =
                self.machine(0, &at);
            (desc.start, desc.entry, desc.behaviours) = (start, entry, behaviours);
            (desc.states, desc.machines) = (states, machines);
            desc.any_state =
                self.ways.transitions(self.ways.outline.any_state(), None, &at.at("any_state"));
        }
        desc
    }

    /// What a synced layer has of its own, by path.
    fn replacements(&self) -> impl Iterator<Item = (String, StateDesc)> {
        let Ways { project, outline, .. } = self.ways;
        let scripts = by_state(project, outline, self.layer.fields.get("m_Behaviours"));
        let each = outline.states.iter().zip(&self.layer.motions).zip(scripts);
        each.filter_map(move |((state, motion), scripts)| {
            let mut desc = StateDesc::default();
            desc.play = motion.map(|motion| self.motions.name(motion));
            desc.behaviours =
                scripts.map_or(Vec::new(), |list| behaviours::read(project, list, &state.path));
            (desc != StateDesc::default()).then(|| (state.path.clone(), desc))
        })
    }

    fn machine(&self, index: usize, at: &Location) -> MachineDesc {
        let Ways { project, outline, origins, .. } = self.ways;
        let (machine, mut desc) = (&outline.machines[index], MachineDesc::default());
        let is_inside = |(_, member): &(usize, &Member)| member.parent == Some(index);
        let name = if index == 0 { &self.layer.name } else { &machine.path };
        desc.start = self.ways.start(index).map(|state| outline.name_from(index, state));
        desc.entry = self.ways.entry(index, &at.at("entry"));
        desc.exit = self.ways.exit(index, &at.at("exit"));
        (desc.behaviours, desc.position) =
            (behaviours::read(project, machine.fields, name), machine.position);
        for (number, state) in outline.states.iter().enumerate().filter(is_inside) {
            let at = at.at("states").at(&state.name);
            origins.add(at.clone(), state.fields);
            let mut described = self.state(state, self.layer.motions[number]);
            described.transitions = self.ways.transitions(
                outline.transitions(state),
                Some(index),
                &at.at("transitions"),
            );
            desc.states.insert(state.name.clone(), described);
        }
        for (number, inner) in outline.machines.iter().enumerate().filter(is_inside) {
            let at = at.at("machines").at(&inner.name);
            origins.add(at.clone(), inner.fields);
            desc.machines.insert(inner.name.clone(), self.machine(number, &at));
        }
        desc
    }

    fn state(&self, state: &Member, motion: Option<Motion>) -> StateDesc {
        let (fields, mut desc) = (state.fields, StateDesc::default());
        let parameter = |setting| self.ways.parameters.of_state(fields, setting);
        desc.play = motion.map(|motion| self.motions.name(motion));
        desc.speed = Some(fields.get("m_Speed").number_or(1.0)).filter(|&speed| speed != 1.0);
        (desc.speed_by, desc.time_by) = (parameter("Speed"), parameter("Time"));
        // These two parameters take the place of their constants.
        desc.cycle_offset_by = parameter("CycleOffset");
        if desc.cycle_offset_by.is_none() {
            desc.cycle_offset = fields.get("m_CycleOffset").number();
        }
        if self.is_humanoid {
            desc.mirror_by = parameter("Mirror");
            desc.mirror = desc.mirror_by.is_none() && fields.get("m_Mirror").flag();
            desc.foot_ik = fields.get("m_IKOnFeet").flag();
        }
        desc.tag = Some(fields.get("m_Tag").text().into_owned()).filter(|tag| !tag.is_empty());
        desc.write_defaults =
            Some(writes_defaults(state)).filter(|&own| own != self.write_defaults);
        desc.behaviours = behaviours::read(self.ways.project, fields, &state.path);
        desc.position = state.position;
        desc
    }
}

pub(super) fn writes_defaults(state: &Member) -> bool {
    state.fields.get("m_WriteDefaultValues").flag_or(true)
}
