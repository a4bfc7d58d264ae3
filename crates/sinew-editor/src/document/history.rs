//! Undo and redo, as the bytes that each step replaced.

use std::collections::VecDeque;

/// The oldest steps are forgotten once all take this much.
const MAX_BYTES: usize = 256 << 20;

/// Puts `middle` in place of all but the first `front` and the last `back` bytes of a text.
#[derive(Clone, Debug)]
struct Patch {
    front: usize,
    middle: String,
    back: usize,
}

impl Patch {
    fn between(from: &str, to: &str) -> Self {
        let same = |(a, b): &(u8, u8)| a == b;
        let front = to.floor_char_boundary(from.bytes().zip(to.bytes()).take_while(same).count());
        let back = from[front..].bytes().rev().zip(to[front..].bytes().rev()).take_while(same);
        let end = to.ceil_char_boundary(to.len() - back.count());
        Self { front, middle: to[front..end].to_owned(), back: to.len() - end }
    }

    /// Gives the patch that takes it back.
    fn apply(self, text: &mut String) -> Self {
        let replaced = self.front..text.len() - self.back;
        let middle = text[replaced.clone()].to_owned();
        text.replace_range(replaced, &self.middle);
        Self { middle, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    past: VecDeque<Patch>,
    future: Vec<Patch>,
    /// The text as the step that is still open found it.
    open: Option<String>,
}

impl History {
    /// Notes that `text` is about to change.
    pub(super) fn open(&mut self, text: &str) {
        self.open.get_or_insert_with(|| text.to_owned());
    }

    /// Ends the open step, which counts only if it changed something.
    pub(super) fn close(&mut self, text: &str) {
        let Some(before) = self.open.take().filter(|before| before != text) else { return };
        self.future.clear();
        self.past.push_back(Patch::between(text, &before));
        let mut bytes: usize = self.past.iter().map(|patch| patch.middle.len()).sum();
        while bytes > MAX_BYTES {
            bytes -= self.past.pop_front().map_or(bytes, |oldest| oldest.middle.len());
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        self.open.is_some() || !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        self.open.is_none() && !self.future.is_empty()
    }

    pub(super) fn undo(&mut self, text: &mut String) -> bool {
        self.close(text);
        self.past.pop_back().map(|patch| self.future.push(patch.apply(text))).is_some()
    }

    pub(super) fn redo(&mut self, text: &mut String) -> bool {
        self.close(text);
        self.future.pop().map(|patch| self.past.push_back(patch.apply(text))).is_some()
    }
}
