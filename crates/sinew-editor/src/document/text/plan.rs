//! The splices that make each kind of change. What is new is spelt as its neighbours are.

use sinew::animator::{Key, Location};
use toml::{Table, Value};

use super::brackets::Brackets;
use super::layout::{Layout, Piece, Splice};
use super::spell;
use super::syntax::{Body, Node, Section};
use crate::document::place;

/// `None` if the text has no place for the change.
pub(super) type Plan = Option<Vec<Splice>>;

/// The tables of the top level, in the order in which they are best read.
const ORDER: [&str; 7] = ["avatars", "import", "parameters", "curves", "clips", "trees", "layers"];

fn put(offset: usize, text: String) -> Plan {
    Some(vec![(offset..offset, text)])
}

impl Layout {
    fn node(&self, at: &[Key]) -> Option<&Node> {
        self.find(at).first()?.node()
    }

    fn sections_of(&self, at: &[Key]) -> Vec<&Section> {
        self.find(at).into_iter().filter_map(Piece::section).collect()
    }

    /// Whether the value is all in one place.
    pub(super) fn is_inline(&self, at: &Location) -> bool {
        self.node(&at.0).is_some()
    }

    /// Writes over a value that [is in line](Self::is_inline).
    pub(super) fn replace(&self, at: &Location, value: &Value) -> Plan {
        let span = self.node(&at.0)?.span.clone();
        Some(vec![(span.clone(), spell::like(&self.text[span], value))])
    }

    /// Adds a key that is not there, and any tables that lead to it.
    pub(super) fn add(&self, at: &Location, value: &Value) -> Plan {
        let ancestors = (0..at.0.len()).rev().map(|depth| (depth, self.find(&at.0[..depth])));
        let (depth, pieces) = ancestors.into_iter().find(|(_, pieces)| !pieces.is_empty())?;
        let (table, rest) = at.0.split_at(depth);
        if rest.iter().any(|key| matches!(key, Key::Index(_))) {
            return None;
        }
        let keys = spell::keys(rest);
        if let Some(node) = pieces[0].node() {
            let Body::Table(pairs) = &node.body else { return None };
            let pair = format!("{keys} = {}", spell::inline(value));
            return Some(Brackets::new(self, node).insert(pairs.len(), &pair));
        }
        let last_dotted = pieces.iter().rev().find(|piece| piece.section().is_none());
        if let Some(&Piece::Pair { pair, depth, braces }) = last_dotted {
            let keys = format!("{}{keys}", &self.text[pair.keys[0].start..pair.keys[depth].start]);
            return match braces {
                Some((table, index)) => {
                    let pair = format!("{keys} = {}", spell::inline(value));
                    Some(Brackets::new(self, table).insert(index + 1, &pair))
                }
                None => {
                    let span = pair.span();
                    put(self.line_end(span.end), spell::line(self.indent(span.start), &keys, value))
                }
            };
        }
        let own = self.sections.iter().find(|section| section.path == table);
        let has_sibling_lines = rest.len() == 1 && own.is_some_and(|own| !own.pairs.is_empty());
        match (value, own) {
            (Value::Table(body), _) if spell::suits_header(at) && !has_sibling_lines => {
                put(self.place_for_section(table, &rest[0])?, spell::section(at, body))
            }
            (_, Some(own)) if depth > 0 || rest.len() == 1 => {
                let last = own.pairs.last().map_or(own.header.start, |pair| pair.span().start);
                put(self.end_of_pairs(own), spell::line(self.indent(last), &keys, value))
            }
            _ => {
                let offset = match rest {
                    [_] => self.extent(pieces[0].section()?).start,
                    _ => self.place_for_section(table, &rest[0])?,
                };
                let body = Table::from_iter([(place::name(at).to_owned(), value.clone())]);
                put(offset, spell::section(&place::parent(at), &body))
            }
        }
    }

    /// Where a section for the new `key` of `table` goes: at the table's end, or at the top level,
    /// before what is best read later.
    fn place_for_section(&self, table: &[Key], key: &Key) -> Option<usize> {
        let rank = |key: &Key| ORDER.iter().position(|&name| *key == name.into());
        let is_later = |section: &&Section| {
            table.is_empty() && section.path.first().is_some_and(|first| rank(first) > rank(key))
        };
        match self.sections.iter().find(is_later) {
            Some(later) => Some(self.extent(later).start),
            None => self.sections_of(table).last().map(|last| self.extent(last).end),
        }
    }

    /// `at` is an index that is at most the list's length.
    pub(super) fn insert(&self, at: &Location, value: &Value) -> Plan {
        let (list, index) = (place::parent(at), place::index(at)?);
        if let Some(node) = self.node(&list.0) {
            let Body::List(_) = node.body else { return None };
            return Some(Brackets::new(self, node).insert(index, &spell::inline(value)));
        }
        let offset = match (self.sections_of(&at.0).first(), self.sections_of(&list.0).last()) {
            (Some(next), _) => self.extent(next).start,
            (None, Some(last)) => self.extent(last).end,
            _ if spell::suits_header(at) => self.place_for_section(&[], &list.0[0])?,
            _ => return self.add(&list, &Value::Array(vec![value.clone()])),
        };
        put(offset, spell::section(at, value.as_table()?))
    }

    /// Removes some of a value's pieces, or the last. The table around it stays where it is.
    pub(super) fn remove_some(&self, at: &Location) -> Plan {
        let remove = |piece: &Piece| match *piece {
            Piece::Section(section) => vec![(self.extent(section), String::new())],
            Piece::Item { list: node, index, .. }
            | Piece::Pair { braces: Some((node, index)), .. } => {
                Brackets::new(self, node).remove(index)
            }
            // The comment above a thing is about it, while one above a key may be about many.
            Piece::Pair { pair, .. } if place::kind(at).is_some() => {
                vec![(self.commented_lines(&pair.span()), String::new())]
            }
            Piece::Pair { pair, .. } => vec![(self.lines(&pair.span()), String::new())],
        };
        let table = place::parent(at);
        let is_alone = self.find(&table.0).len() == 1;
        match self.find(&at.0)[..] {
            [Piece::Pair { pair, depth: depth @ 2.., .. }] if is_alone => {
                Some(vec![(pair.keys[depth - 2].end..pair.value.span.end, " = {}".into())])
            }
            [Piece::Section(section)] if is_alone => {
                Some(vec![(self.extent(section), spell::section(&table, &Table::new()))])
            }
            [ref only] | [_, .., ref only @ Piece::Pair { braces: Some(_), .. }] => {
                Some(remove(only))
            }
            [_, ref rest @ ..] => Some(rest.iter().flat_map(remove).collect()),
            [] => None,
        }
    }

    /// `to` is the index of another item.
    pub(super) fn reorder(&self, at: &Location, to: usize) -> Plan {
        let (list, from) = (place::parent(at), place::index(at)?);
        if let Some(node) = self.node(&list.0) {
            return Some(Brackets::new(self, node).reorder(from, to));
        }
        let passed = self.sections_of(&list.at(to).0);
        let offset = if to < from {
            self.extent(passed.first()?).start
        } else {
            self.extent(passed.last()?).end
        };
        Some(self.carry(&self.sections_of(&at.0), offset, |section| {
            self.text[self.extent(section)].to_owned()
        }))
    }

    /// Moves a table that is all sections to the new key `to`, if the table that will hold it can
    /// take sections.
    pub(super) fn transplant(&self, at: &Location, to: &Location) -> Plan {
        let sections_only = |at: &[Key]| -> Option<Vec<&Section>> {
            self.find(at).into_iter().map(Piece::section).collect()
        };
        let (moved, holder) = (sections_only(&at.0)?, sections_only(&place::holder(to).0)?);
        sections_only(&place::parent(to).0)?;
        Some(self.carry(&moved, self.extent(holder.last()?).end, |section| {
            let (extent, last) = (self.extent(section), &section.keys[name_count(at) - 1]);
            let before = &self.text[extent.start..section.keys[0].start];
            format!("{before}{}{}", spell::keys(&to.0), &self.text[last.end..extent.end])
        }))
    }

    fn carry(
        &self,
        sections: &[&Section],
        offset: usize,
        text: impl Fn(&Section) -> String,
    ) -> Vec<Splice> {
        let removals = sections.iter().map(|section| (self.extent(section), String::new()));
        let whole = sections.iter().map(|section| text(section)).collect();
        removals.chain([(offset..offset, whole)]).collect()
    }

    pub(super) fn rename(&self, at: &Location, name: &str) -> Plan {
        let key = |piece| match piece {
            Piece::Section(section) => section.keys.get(name_count(at).checked_sub(1)?),
            Piece::Pair { pair, depth, .. } => pair.keys.get(depth - 1),
            Piece::Item { .. } => None,
        };
        let pieces = self.find(&at.0).into_iter();
        pieces.map(|piece| Some((key(piece)?.clone(), spell::key(name)))).collect()
    }
}

fn name_count(at: &Location) -> usize {
    at.0.iter().filter(|key| matches!(key, Key::Name(_))).count()
}
