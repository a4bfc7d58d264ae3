//! Mistakes that show only at run time, each logged once.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use bevy_asset::AssetEvent;
use bevy_ecs::prelude::*;

use crate::Character;

/// Something that could not be done, such as setting a parameter that does not exist.
///
/// Each is logged as an error and sent once, however many characters or frames repeat it, until a
/// [`Character`] is reloaded. No more than 1,000 are reported in that time.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The first entity that it happened to.
    pub entity: Entity,
    /// What is wrong, and what to do about it.
    pub message: String,
}

/// Takes reports from any thread.
#[derive(Resource, Default)]
pub(crate) struct Problems(Mutex<Reported>);

#[derive(Default)]
struct Reported {
    known: BTreeSet<String>,
    new: Vec<Problem>,
}

impl Problems {
    const MOST: usize = 1000;

    pub(crate) fn report(&self, entity: Entity, message: impl Display) {
        let message = message.to_string();
        let mut reported = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if reported.known.len() < Self::MOST && reported.known.insert(message.clone()) {
            reported.new.push(Problem { entity, message });
        }
    }

    /// The value, or else `None` and a report.
    pub(crate) fn check<T>(&self, entity: Entity, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.report(entity, error)).ok()
    }
}

pub(crate) fn publish(
    mut problems: ResMut<Problems>,
    mut messages: MessageWriter<Problem>,
    mut assets: MessageReader<AssetEvent<Character>>,
    names: Query<&Name>,
) {
    let reported = problems.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    if assets.read().filter(|event| matches!(event, AssetEvent::Modified { .. })).count() > 0 {
        reported.known.retain(|known| reported.new.iter().any(|new| new.message == *known));
    }
    for problem in reported.new.drain(..) {
        let name = names.get(problem.entity).map(|name| format!(" ({name})")).unwrap_or_default();
        tracing::error!("entity {}{name}: {}", problem.entity, problem.message);
        messages.write(problem);
    }
}
