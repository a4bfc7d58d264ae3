//! Changes TOML by key path, leaving every other byte as it is.
//!
//! It splices the text itself. A library that parses and prints would reorder dotted keys, drop
//! carriage returns, and refuse the backslashes that a controller's paths may have.

mod brackets;
mod layout;
mod plan;
mod spell;
mod syntax;

use sinew::animator::Location;
use toml::Value;

use self::layout::{Layout, Splice};
use self::plan::Plan;
use super::edit::differences;
use super::{Edit, Refusal, place};

/// Valid TOML that is being changed.
///
/// Splices in different tables wait and are made together, so that changing every state does not
/// read the text once for each.
#[derive(Debug)]
pub(super) struct Text {
    layout: Layout,
    waiting: Vec<Splice>,
    /// The tables and lists that those splices change.
    changing: Vec<Location>,
    line_break: &'static str,
    ends_bare: bool,
}

impl Text {
    pub(super) fn new(text: &str) -> Self {
        let is_windows = 2 * text.matches("\r\n").count() > text.matches('\n').count();
        let line_break = if is_windows { "\r\n" } else { "\n" };
        let ends_bare = !text.is_empty() && !text.ends_with('\n');
        let layout = Layout::new([text, if ends_bare { line_break } else { "" }].concat());
        Self { layout, waiting: Vec::new(), changing: Vec::new(), line_break, ends_bare }
    }

    /// With all the changes so far.
    pub(super) fn as_str(&mut self) -> &str {
        self.flush();
        let text = &self.layout.text[..];
        let bare = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
        bare.filter(|_| self.ends_bare).unwrap_or(text)
    }

    pub(super) fn get(&mut self, at: &Location) -> Option<Value> {
        self.around(at).value(&at.0)
    }

    pub(super) fn has(&mut self, at: &Location) -> bool {
        !self.around(at).find(&at.0).is_empty()
    }

    /// How many members the list or table has; none if it is not there.
    pub(super) fn count(&mut self, at: &Location) -> usize {
        match self.get(at) {
            Some(Value::Array(items)) => items.len(),
            Some(Value::Table(table)) => table.len(),
            _ => 0,
        }
    }

    /// Of a table or a list that is there already, only the members that differ are written.
    pub(super) fn set(&mut self, at: &Location, value: &Value) -> Result<(), Refusal> {
        match (self.get(at), value) {
            (None, _) => self.change(at, |layout| layout.add(at, value)),
            (Some(old), _) if spell::inline(&old) == spell::inline(value) => Ok(()),
            (Some(old @ Value::Table(_)), Value::Table(_))
            | (Some(old @ Value::Array(_)), Value::Array(_)) => {
                let mut edits = Vec::new();
                differences(at, Some(&old), Some(value), &mut edits);
                edits.iter().try_for_each(|edit| match edit {
                    Edit::Set { at, value } => self.set(at, value),
                    Edit::Insert { at, value } => self.insert(at, value),
                    Edit::Remove { at } => self.remove(at),
                    _ => Ok(()),
                })
            }
            _ if self.layout.is_inline(at) => self.change(at, |layout| layout.replace(at, value)),
            _ => self.remove(at).and_then(|()| self.change(at, |layout| layout.add(at, value))),
        }
    }

    /// The index that ends `at` is at most the list's length.
    pub(super) fn insert(&mut self, at: &Location, value: &Value) -> Result<(), Refusal> {
        self.change(at, |layout| layout.insert(at, value))
    }

    pub(super) fn remove(&mut self, at: &Location) -> Result<(), Refusal> {
        let list = place::parent(at);
        if at.0.is_empty() {
            return Err(Refusal::no_place(at));
        }
        // A list of `[[sections]]` cannot be empty.
        if place::index(at) == Some(0) && self.count(&list) == 1 && !self.layout.is_inline(&list) {
            self.remove(&list)?;
            return self.set(&list, &Value::Array(Vec::new()));
        }
        self.remove_within(&list, at)
    }

    /// Removes some members of one table or list, but not all. Items go from the last to the first.
    pub(super) fn thin_out(&mut self, members: &[Location]) -> Result<(), Refusal> {
        members.iter().try_for_each(|at| self.remove_within(at, at))
    }

    fn remove_within(&mut self, scope: &Location, at: &Location) -> Result<(), Refusal> {
        loop {
            let pieces = self.settled(scope).find(&at.0).len();
            if pieces > 0 {
                self.change_within(scope, at, |layout| layout.remove_some(at))?;
            }
            if pieces <= 1 {
                return Ok(());
            }
        }
    }

    /// `to` is the index of another item.
    pub(super) fn reorder(&mut self, at: &Location, to: usize) -> Result<(), Refusal> {
        self.change(at, |layout| layout.reorder(at, to))
    }

    pub(super) fn rename(&mut self, at: &Location, name: &str) -> Result<(), Refusal> {
        self.change(at, |layout| layout.rename(at, name))
    }

    /// Moves a state or a machine to a key that is free. Sections keep their comments.
    pub(super) fn transplant(&mut self, at: &Location, to: &Location) -> Result<(), Refusal> {
        let value = self.get(at).ok_or_else(|| Refusal::no_place(at))?;
        // Were it to take its machine's only sections, the machine would go too.
        let holder = place::holder(at);
        self.flush();
        let is_all = self.layout.find(&holder.0).len() == self.layout.find(&at.0).len();
        match self.layout.transplant(at, to).filter(|_| !is_all) {
            Some(splices) => self.waiting = splices,
            None => self.set(to, &value).and_then(|()| self.remove(at))?,
        }
        self.flush();
        Ok(())
    }

    /// The layout, [settled](Self::settled) in the table that holds `at`.
    fn around(&mut self, at: &Location) -> &Layout {
        self.settled(&place::parent(at))
    }

    /// The layout, with no splice waiting in or around `scope`.
    fn settled(&mut self, scope: &Location) -> &Layout {
        let is_related = |other| place::is_within(other, scope) || place::is_within(scope, other);
        if self.changing.iter().any(is_related) {
            self.flush();
        }
        &self.layout
    }

    fn change(&mut self, at: &Location, plan: impl Fn(&Layout) -> Plan) -> Result<(), Refusal> {
        self.change_within(&place::parent(at), at, plan)
    }

    /// The `plan` must depend on nothing outside `scope`.
    fn change_within(
        &mut self,
        scope: &Location,
        at: &Location,
        plan: impl Fn(&Layout) -> Plan,
    ) -> Result<(), Refusal> {
        let mut splices = plan(self.settled(scope));
        if splices.iter().flatten().any(|new| self.waiting.iter().any(|old| clash(old, new))) {
            self.flush();
            splices = plan(&self.layout);
        }
        self.waiting.extend(splices.ok_or_else(|| Refusal::no_place(at))?);
        self.changing.push(scope.clone());
        Ok(())
    }

    fn flush(&mut self) {
        self.changing.clear();
        if self.waiting.is_empty() {
            return;
        }
        self.waiting.sort_by_key(|(span, _)| (span.start, span.end));
        let (old, mut text, mut copied) = (&self.layout.text, String::new(), 0);
        for (span, new) in self.waiting.drain(..) {
            text += &old[copied..span.start.max(copied)];
            text += &new.replace("\r\n", "\n").replace('\n', self.line_break);
            copied = copied.max(span.end);
        }
        self.layout = Layout::new(text + &old[copied..]);
    }
}

/// Whether they overlap, or meet where the order of what they put in would matter.
fn clash((a, a_text): &Splice, (b, b_text): &Splice) -> bool {
    let reach = usize::from(!a_text.is_empty() || !b_text.is_empty());
    a.start < b.end + reach && b.start < a.end + reach
}
