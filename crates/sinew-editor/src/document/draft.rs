//! Carries out edits on a copy of the text.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use sinew::animator::desc::ControllerDesc;
use sinew::animator::{Key, Location};
use toml::Value;

use super::outcome::Shift;
use super::place::{self, Kind};
use super::references::{Names, references};
use super::text::Text;
use super::{Edit, Outcome, Outline, Refusal, Target};

pub(super) type Done<T = ()> = Result<T, Refusal>;

/// Lists that must be there even when they are empty.
const REQUIRED: [&str; 3] = ["children", "keys", "parts"];

pub(super) struct Draft {
    pub text: Text,
    pub outcome: Outcome,
    /// The text that was last read, and what it said.
    read: (String, Arc<ControllerDesc>),
}

impl Draft {
    pub(super) fn new(text: &str, desc: Arc<ControllerDesc>) -> Self {
        Self { text: Text::new(text), outcome: Outcome::default(), read: (text.into(), desc) }
    }

    /// What the text says now.
    pub(super) fn desc(&mut self) -> Done<Arc<ControllerDesc>> {
        let text = self.text.as_str();
        if text != self.read.0 {
            let desc = super::parse(text).map_err(|report| {
                let each =
                    report.iter().map(|fault| format!("{}; {}", fault.message, fault.remedy));
                Refusal(each.take(1).collect())
            })?;
            self.read = (text.to_owned(), desc);
        }
        Ok(self.read.1.clone())
    }

    pub(super) fn apply(&mut self, edit: &Edit) -> Done {
        match edit {
            Edit::Set { at, value } => self.text.set(at, value),
            Edit::Remove { at } => self.remove(at),
            Edit::Insert { at, value } => self.insert(at, value).map(drop),
            Edit::Move { at, to } => self.reorder(at, *to),
            Edit::Add { at, value } => self.add(at, value),
            Edit::Rename { at, name } => self.rename(at, name),
            Edit::Delete { all } => self.delete(all),
            Edit::Connect { list, to } => self.connect(list, to),
            Edit::Retarget { at, to } => self.retarget(at, to),
            Edit::Reparent { at, machine } => self.reparent(at, machine),
            Edit::All(edits) => edits.iter().try_for_each(|edit| self.apply(edit)),
        }
    }

    pub(super) fn set(&mut self, at: &Location, text: &str) -> Done {
        self.text.set(at, &text.into())
    }

    pub(super) fn remove(&mut self, at: &Location) -> Done {
        if self.text.has(at) {
            self.text.remove(at)?;
            self.outcome.shifts.push(Shift::Removed(at.clone()));
        }
        Ok(())
    }

    /// Gives the new item's place.
    pub(super) fn insert(&mut self, at: &Location, value: &Value) -> Done<Location> {
        let (list, index) = (place::parent(at), place::index(at));
        let at = list.at(index.ok_or_else(|| Refusal::no_place(at))?.min(self.text.count(&list)));
        self.text.insert(&at, value)?;
        self.outcome.shifts.push(Shift::Inserted(at.clone()));
        Ok(at)
    }

    fn reorder(&mut self, at: &Location, to: usize) -> Done {
        let from = place::index(at).filter(|_| self.text.has(at));
        let (from, list) = (from.ok_or_else(|| Refusal::no_place(at))?, place::parent(at));
        let to = to.min(self.text.count(&list) - 1);
        if from != to {
            self.text.reorder(at, to)?;
            self.outcome.shifts.push(Shift::Moved { from: at.clone(), to: list.at(to) });
        }
        Ok(())
    }

    fn add(&mut self, at: &Location, value: &Value) -> Done {
        let (desc, kind, mut value) = (self.desc()?, place::kind(at), value.clone());
        if !place::exists(&desc, &place::holder(at)) {
            return Err(Refusal::no_place(at));
        }
        let at = if place::index(at).is_some() {
            if let Some(Value::String(name)) = value.get_mut("name")
                && kind == Some(Kind::Layer)
            {
                *name = numbered(name, |name| desc.layers.iter().any(|layer| layer.name == name));
            }
            self.insert(at, &value)?
        } else {
            let name = numbered(place::name(at), |name| self.is_taken(at, name));
            let at = place::parent(at).at(&name);
            if let (Some(Kind::Machine), Value::Table(machine)) = (kind, &mut value)
                && !["states", "machines", "start"].iter().any(|&key| machine.contains_key(key))
            {
                // A machine cannot be empty.
                machine.insert("states".into(), toml::toml! { [State] }.into());
            }
            self.keeping_links(&at, None, |draft| draft.text.set(&at, &value))?;
            at
        };
        self.outcome.created = Some(at);
        Ok(())
    }

    /// Whether the key `at` could not be called `name`. States and machines share their names, as
    /// clips and trees do.
    pub(super) fn is_taken(&mut self, at: &Location, name: &str) -> bool {
        let tables = match place::kind(at) {
            Some(Kind::State | Kind::Machine) => ["states", "machines"],
            Some(Kind::Clip | Kind::Tree) => ["clips", "trees"],
            _ => return self.text.has(&place::parent(at).at(name)),
        };
        tables.into_iter().any(|table| self.text.has(&place::holder(at).at(table).at(name)))
    }

    fn connect(&mut self, list: &Location, to: &Target) -> Done {
        let (desc, at) = (self.desc()?, list.at(usize::MAX));
        let mut link = toml::Table::new();
        link.insert("to".into(), self.name_for(to, &at)?.into());
        if place::kind(&at) == Some(Kind::Transition) {
            // What plays once leaves near its end. What loops waits to be given a condition.
            let played =
                place::state(&desc, &place::holder(&at)).and_then(|state| state.play.as_ref());
            let loops = |name: &String| {
                desc.trees.contains_key(name)
                    || desc.clips.get(name).is_some_and(|clip| clip.looping)
            };
            if played.is_some_and(|name| !loops(name)) {
                link.insert("exit_time".into(), 0.9.into());
            }
            link.insert("fade".into(), 0.2.into());
        }
        self.outcome.created = Some(self.insert(&at, &link.into())?);
        Ok(())
    }

    fn retarget(&mut self, at: &Location, to: &Target) -> Done {
        let name = self.name_for(to, at)?;
        self.set(&link_key(at), &name)
    }

    fn name_for(&mut self, target: &Target, at: &Location) -> Done<String> {
        let desc = self.desc()?;
        let layer = place::layer(&desc, at).filter(|_| place::exists(&desc, &place::holder(at)));
        if let Some(source) = &layer.ok_or_else(|| Refusal::no_place(at))?.sync {
            return Err(Refusal(format!(
                "this layer has the transitions of `{source}`; edit them there"
            )));
        }
        let name = Outline::new(&desc, place::layer_index(at).unwrap_or(0)).name_for(target, at);
        name.ok_or_else(|| Refusal("a transition can only lead to a state of its own layer".into()))
    }

    fn delete(&mut self, all: &[Location]) -> Done {
        let desc = self.desc()?;
        let deleted: HashSet<&[Key]> = all.iter().map(|at| &at.0[..]).collect();
        let is_deleted =
            |at: &Location| (0..=at.0.len()).any(|depth| deleted.contains(&at.0[..depth]));
        let mut doomed = all.to_vec();
        for at in all {
            let (names, name) = match place::kind(at) {
                Some(Kind::Parameter) => (Names::Parameter, place::name(at)),
                Some(Kind::Clip | Kind::Tree) => (Names::Motion, place::name(at)),
                Some(Kind::Layer) => {
                    (Names::Layer, place::layer(&desc, at).map_or("", |layer| &layer.name))
                }
                _ => continue,
            };
            for found in
                references(&desc, names, name).into_iter().filter(|found| !is_deleted(&found.at))
            {
                let is_optional = names == Names::Motion || place::name(&found.at).ends_with("_by");
                if !is_optional {
                    return Err(Refusal(format!(
                        "`{name}` is used by `{}`; change that first",
                        found.at
                    )));
                }
                doomed.push(found.at);
            }
        }
        let mut has_layer = desc.layers.is_empty();
        for index in (0..desc.layers.len()).filter(|&index| !is_deleted(&place::of_layer(index))) {
            has_layer = true;
            let outline = Outline::new(&desc, index);
            let leads_in = outline.links().iter().filter(
                |link| matches!(&link.target, Some(Target::Node(node)) if is_deleted(node)),
            );
            doomed.extend(leads_in.map(|link| link.at.clone()));
            for (path, _) in outline.nodes().filter(|(_, node)| is_deleted(node)) {
                doomed.extend(place::synced_to(&desc, index).map(|at| at.at("states").at(path)));
            }
        }
        if !has_layer {
            return Err(Refusal("a controller needs a layer; add another first".into()));
        }
        doomed.retain(|at| !is_deleted(&place::parent(at)) && self.text.has(at));
        // From the inside and from the back, so that no removal moves what is still to go.
        doomed.sort_by_cached_key(|at| Reverse((at.0.len(), place::index(at))));
        let mut groups: IndexMap<Location, IndexSet<Location>> = IndexMap::new();
        doomed
            .into_iter()
            .for_each(|at| _ = groups.entry(place::parent(&at)).or_default().insert(at));
        groups
            .into_iter()
            .try_for_each(|(group, members)| self.prune(&group, &Vec::from_iter(members)))
    }

    /// Removes `members`; or their list or their table of things, if they are all that it has.
    fn prune(&mut self, group: &Location, members: &[Location]) -> Done {
        if members.len() < self.text.count(group) {
            self.outcome.shifts.extend(members.iter().cloned().map(Shift::Removed));
            return self.text.thin_out(members);
        }
        let is_member = |at| place::kind(at).is_some() || place::index(at).is_some();
        if members.iter().all(is_member) && !REQUIRED.contains(&place::name(group)) {
            return self.remove(group);
        }
        members.iter().try_for_each(|at| self.remove(at))
    }
}

/// The key that holds a link's name.
pub(super) fn link_key(link: &Location) -> Location {
    if place::index(link).is_some() { link.at("to") } else { link.clone() }
}

/// `name`, or else `name2`, `name3` and so on.
pub(crate) fn numbered(name: &str, mut is_taken: impl FnMut(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}{number}");
    }
    candidate
}
