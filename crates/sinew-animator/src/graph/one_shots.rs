//! The hidden states that let any layer play any clip once. They are numbered on from a layer's
//! own states, one for each clip, and all layers share them.

use std::sync::Arc;

use super::motions::Motions;
use super::{BoundClip, Layer, Logic, Role, State};
use crate::{Error, name_hash};

pub(super) struct OneShots {
    pub states: Arc<[State]>,
    roles: Arc<[Role]>,
    /// For synced layers, which play nothing meanwhile.
    idle_roles: Arc<[Role]>,
}

impl OneShots {
    pub(super) fn compile(motions: &mut Motions) -> Self {
        let compile = |(name, motion): (&str, usize)| {
            let name = format!("{name} (once)");
            let hashes = [&name, &name, ""].map(name_hash);
            let state =
                State { path: name.as_str().into(), name, hashes, speed: 1.0, ..State::default() };
            (state, Role { motion: Some(motion), ..Role::default() })
        };
        let (states, roles): (Vec<_>, Vec<_>) = motions.each_clip_once().map(compile).unzip();
        Self {
            idle_roles: vec![Role::default(); roles.len()].into(),
            states: states.into(),
            roles: roles.into(),
        }
    }

    pub(super) fn roles(&self, is_synced: bool) -> Arc<[Role]> {
        if is_synced { self.idle_roles.clone() } else { self.roles.clone() }
    }
}

impl Logic {
    #[inline]
    pub(crate) fn is_one_shot(&self, state: u16) -> bool {
        usize::from(state) >= self.states.len()
    }

    /// The state with that path, hidden or not.
    pub(crate) fn find(&self, path: &str) -> Option<u16> {
        let mut all = self.states.iter().chain(&*self.one_shots);
        all.position(|state| *state.path == *path)?.try_into().ok()
    }
}

impl Layer {
    /// What it does in a state, hidden or not.
    #[inline]
    pub(crate) fn role(&self, state: u16) -> &Role {
        let index = usize::from(state);
        self.roles.get(index).unwrap_or_else(|| &self.one_shots[index - self.roles.len()])
    }
}

impl BoundClip {
    pub(crate) fn check_additive(&self) -> Result<(), Error> {
        self.forms[0].difference.map(drop).ok_or_else(|| Error::NotAdditive(self.name.clone()))
    }
}
