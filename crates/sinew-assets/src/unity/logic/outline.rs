//! Which states and machines a layer has. A controller also holds leftovers that no layer reaches.

use std::collections::BTreeMap;

use crate::unity::class;
use crate::unity::names::Names;
use crate::unity::project::{Project, Reference};
use crate::unity::yaml::Node;

/// How deep machines may nest, as in any controller.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub(super) struct Outline<'p> {
    /// The layer's own comes first, unless it has none.
    pub machines: Vec<Member<'p>>,
    pub states: Vec<Member<'p>>,
    places: BTreeMap<Reference, Place>,
    by_path: BTreeMap<String, Place>,
    /// In Unity 4, machines hold the transitions: by source, with `None` for Any State.
    ordered: BTreeMap<Option<Reference>, Node<'p>>,
}

/// A state or a machine.
pub(super) struct Member<'p> {
    pub fields: Node<'p>,
    pub reference: Reference,
    pub name: String,
    pub path: String,
    pub parent: Option<usize>,
    pub position: Option<[f32; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    State(usize),
    Machine(usize),
}

impl<'p> Outline<'p> {
    pub(super) fn read(project: &'p Project, reference: Node<'p>, layer: &str) -> Self {
        let mut outline = Self::default();
        let what = format!("the state machine of layer `{layer}`");
        if let Some((top, reference)) = project
            .object(reference, &[class::STATE_MACHINE], &what)
            .zip(project.reference(reference))
        {
            let (name, path) = Default::default();
            outline.add_machine(
                project,
                Member { fields: top.fields, reference, name, path, parent: None, position: None },
            );
        }
        outline
    }

    fn add_machine(&mut self, project: &'p Project, machine: Member<'p>) {
        let (index, fields, mut names) = (self.machines.len(), machine.fields, Names::default());
        self.enter(&machine, Place::Machine(index));
        self.machines.push(machine);
        for (source, list) in fields.get("m_OrderedTransitions").pairs() {
            if list.children().next().is_some() {
                self.ordered.entry(project.reference(source)).or_insert(list);
            }
        }
        for item in fields.get("m_ChildStates").or(fields.get("m_States")).children() {
            let reference = item.get("m_State").or(item);
            if let Some(mut state) =
                self.member(project, reference, class::STATE, index, &mut names)
            {
                state.position =
                    position(item.get("m_Position").or(state.fields.get("m_Position")));
                self.enter(&state, Place::State(self.states.len()));
                self.states.push(state);
            }
        }
        let mut old_positions = fields.get("m_ChildStateMachinePosition").children();
        for item in
            fields.get("m_ChildStateMachines").or(fields.get("m_ChildStateMachine")).children()
        {
            let (reference, at) = (item.get("m_StateMachine").or(item), old_positions.next());
            if self.lineage(index).count() > MAX_DEPTH {
                let message = format!("machines that nest over {MAX_DEPTH} deep are left out");
                project.not_carried(item, message, "flatten them");
            } else if let Some(inner) =
                self.member(project, reference, class::STATE_MACHINE, index, &mut names)
            {
                let position = position(at.unwrap_or(item.get("m_Position")));
                self.add_machine(project, Member { position, ..inner });
            }
        }
    }

    /// `None` if it is missing, or was met before.
    fn member(
        &self,
        project: &'p Project,
        node: Node<'p>,
        class: u32,
        parent: usize,
        siblings: &mut Names,
    ) -> Option<Member<'p>> {
        let reference = project.reference(node).filter(|found| !self.places.contains_key(found))?;
        let fields = project.object(node, &[class], "a state or a machine")?.fields;
        let own = fields.get("m_Name").text();
        let name = siblings.claim(&match &*own {
            "" => "Unnamed".to_owned(),
            "Exit" => "Exit State".to_owned(),
            own => own.replace('/', "_"),
        });
        if name != own {
            let message = format!("the state or machine `{own}` is called `{name}`");
            project.not_carried(
                fields,
                message,
                "use that name in the game, or rename it in Unity",
            );
        }
        let path = join(&self.machines[parent].path, &name);
        Some(Member { fields, reference, name, path, parent: Some(parent), position: None })
    }

    fn enter(&mut self, member: &Member, place: Place) {
        self.places.insert(member.reference.clone(), place);
        self.by_path.insert(member.path.clone(), place);
    }

    pub(super) fn find(&self, project: &Project, reference: Node) -> Option<Place> {
        self.places.get(&project.reference(reference)?).copied()
    }

    /// The references to the transitions of a state.
    pub(super) fn transitions(&self, state: &Member<'p>) -> impl Iterator<Item = Node<'p>> {
        let old = self.ordered.get(&Some(state.reference.clone()));
        old.copied().unwrap_or(state.fields.get("m_Transitions")).children()
    }

    /// The references to the transitions from Any State, whichever machine draws them.
    pub(super) fn any_state(&self) -> impl Iterator<Item = Node<'p>> {
        let lists = self.machines.iter().map(|machine| machine.fields.get("m_AnyStateTransitions"));
        lists.chain(self.ordered.get(&None).copied()).flat_map(Node::children)
    }

    /// `machine`, then those around it.
    pub(super) fn lineage(&self, machine: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(machine), |&machine| self.machines[machine].parent)
    }

    /// The shortest path by which something in `machine` can name `place`.
    pub(super) fn name_from(&self, machine: usize, place: Place) -> String {
        let path = match place {
            Place::State(state) => &self.states[state].path,
            Place::Machine(machine) => &self.machines[machine].path,
        };
        let leads_there = |name: &&str| {
            let mut scopes = self.lineage(machine).map(|scope| &self.machines[scope].path);
            scopes.find_map(|scope| self.by_path.get(&join(scope, name))) == Some(&place)
        };
        let starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        starts
            .map(|start| &path[start..])
            .find(leads_there)
            .map_or(format!("/{path}"), str::to_owned)
    }
}

fn join(machine: &str, name: &str) -> String {
    if machine.is_empty() { name.to_owned() } else { format!("{machine}/{name}") }
}

fn position(node: Node) -> Option<[f32; 2]> {
    node.exists().then(|| node.vector(Node::number))
}
