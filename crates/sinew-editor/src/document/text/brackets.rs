//! Adds, removes and moves the members of a list or a table that is written between brackets.

use super::layout::{Layout, Splice};
use super::spell;
use super::syntax::{Body, Node, Span};

pub(super) struct Brackets<'a> {
    layout: &'a Layout,
    node: &'a Node,
    members: Vec<Span>,
}

impl<'a> Brackets<'a> {
    pub(super) fn new(layout: &'a Layout, node: &'a Node) -> Self {
        Self { layout, node, members: node.members() }
    }

    fn text(&self, span: &Span) -> &'a str {
        &self.layout.text[span.clone()]
    }

    /// The comma after a member.
    fn comma(&self, index: usize) -> Option<usize> {
        let end = self.members.get(index + 1).map_or(self.node.span.end, |next| next.start);
        let start = self.members[index].end;
        let mut commas = self.text(&(start..end)).match_indices(',').map(|(at, _)| start + at);
        commas.find(|&at| !self.layout.has_comment(self.layout.line_start(at).max(start)..at))
    }

    /// A member's lines and the comments above them, if it shares them with no other.
    fn own_lines(&self, index: usize) -> Option<Span> {
        let member = &self.members[index];
        let lines = self.layout.lines(member);
        let rest = self.comma(index).map_or(member.end, |comma| comma + 1);
        let after = self.layout.text.get(rest..lines.end)?.trim();
        let is_alone = self.text(&(lines.start..member.start)).trim().is_empty()
            && (after.is_empty() || after.starts_with('#'));
        is_alone.then(|| self.layout.commented_lines(member))
    }

    /// `index` is at most the number of members.
    pub(super) fn insert(&self, index: usize, member: &str) -> Vec<Splice> {
        let put = |at: usize, text: String| (at..at, text);
        let (Span { start, end }, count) = (self.node.span.clone(), self.members.len());
        if let Some(tall) = self.grown_tall(index, member) {
            return vec![(start..end, tall)];
        }
        if count == 0 {
            let space = if matches!(self.node.body, Body::Table(_)) { " " } else { "" };
            let is_kept = self.layout.has_comment(start..end);
            let inside = start + 1..if is_kept { start + 1 } else { end - 1 };
            return vec![(inside, format!("{space}{member}{space}"))];
        }
        let nearest = index.min(count - 1);
        let (neighbour, indent) =
            (&self.members[nearest], self.layout.indent(self.members[nearest].start));
        match self.own_lines(nearest) {
            Some(lines) if index < count => vec![put(lines.start, format!("{indent}{member},\n"))],
            Some(lines) if self.comma(nearest).is_some() => {
                vec![put(lines.end, format!("{indent}{member},\n"))]
            }
            Some(lines) => {
                vec![put(neighbour.end, ",".into()), put(lines.end, format!("{indent}{member}\n"))]
            }
            None if index < count => vec![put(neighbour.start, format!("{member}, "))],
            None => vec![put(neighbour.end, format!(", {member}"))],
        }
    }

    /// The list with a line for each table, if it is on one line that `member` would overfill.
    fn grown_tall(&self, index: usize, member: &str) -> Option<String> {
        let (span, lines) = (&self.node.span, self.layout.lines(&self.node.span));
        let line = self.text(&(lines.start..span.end));
        let is_overfull = member.starts_with('{')
            && !line.contains('\n')
            && !self.text(&(lines.start..span.start)).contains('{')
            && line.chars().chain(member.chars()).count() + 2 > spell::WIDTH;
        is_overfull.then(|| {
            let mut items: Vec<_> =
                self.members.iter().map(|item| self.text(item).into()).collect();
            items.insert(index, member.to_owned());
            spell::tall_list(items, self.layout.indent(span.start))
        })
    }

    pub(super) fn remove(&self, index: usize) -> Vec<Splice> {
        let (whole, member, text) = (&self.node.span, &self.members[index], &self.layout.text);
        let is_bare = !self.layout.has_comment(whole.start..member.start)
            && !self.layout.has_comment(member.end..whole.end);
        let spans = if self.members.len() == 1 && is_bare {
            [Some(whole.start + 1..whole.end - 1), None]
        } else if let Some(lines) = self.own_lines(index) {
            [Some(lines), None]
        } else if let Some(comma) = self.comma(index) {
            let next = text.len() - text[comma + 1..].trim_start_matches(' ').len();
            [Some(member.clone()), Some(comma..next)]
        } else {
            let comma = index.checked_sub(1).and_then(|before| self.comma(before));
            let start = text[..member.start].trim_end_matches(' ').len();
            [comma.map(|comma| comma..comma + 1), Some(start..member.end)]
        };
        spans.into_iter().flatten().map(|span| (span, String::new())).collect()
    }

    /// A member that has its own lines takes its comments along.
    pub(super) fn reorder(&self, from: usize, to: usize) -> Vec<Splice> {
        let passed = from.min(to)..=from.max(to);
        let lines: Option<Vec<Span>> = passed.clone().map(|index| self.own_lines(index)).collect();
        let has_lines = lines.is_some();
        let slots = lines.unwrap_or_else(|| self.members[passed.clone()].to_vec());
        let contents = passed.zip(&slots).map(|(index, slot)| {
            let mut content = self.text(slot).to_owned();
            if has_lines && self.comma(index).is_none() {
                content.insert(self.members[index].end - slot.start, ',');
            }
            content
        });
        let mut contents: Vec<String> = contents.collect();
        if from < to {
            contents.rotate_left(1)
        } else {
            contents.rotate_right(1)
        }
        slots.into_iter().zip(contents).collect()
    }
}
