//! The named curves of all a controller's clips, in one list.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{BoundClip, ParameterSlots};
use crate::desc::ControllerDesc;
use crate::{Diagnostics, Location, name_hash};

#[derive(Debug)]
pub(crate) struct Curves {
    /// Each with its hash.
    pub names: Arc<[(String, i32)]>,
    pub defaults: Vec<f32>,
    /// By clip, the place in the list of each of its curves.
    pub slots: Vec<Vec<usize>>,
    /// Each curve that drives a parameter, and that parameter.
    pub drivers: Vec<(usize, u16)>,
}

impl Curves {
    pub(super) fn collect(
        desc: &ControllerDesc,
        clips: &[BoundClip],
        parameters: &mut ParameterSlots,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut names: IndexSet<&String> = desc.curves.keys().collect();
        let mut defaults: Vec<f32> = (desc.curves.iter())
            .map(|(name, &value)| {
                diagnostics.number(&Location::of("curves").at(name), value, -1e30..=1e30)
            })
            .collect();
        let (mut slots, mut drivers) = (Vec::new(), Vec::new());
        for clip in clips {
            let curves = &clip.animation.0.curves;
            let places: Vec<usize> =
                curves.iter().map(|curve| names.insert_full(&curve.name).0).collect();
            defaults.resize(names.len(), 0.0);
            for (curve, &place) in curves.iter().zip(&places) {
                if parameters.slots.get(&curve.name).is_some_and(|slot| !slot.is_driven) {
                    let at = Location::of("clips").at(&clip.name).at("curves").at(&curve.name);
                    let Some(parameter) = parameters.float(&curve.name, &at, diagnostics) else {
                        continue;
                    };
                    let slot = &mut parameters.slots[usize::from(parameter)];
                    (slot.is_driven, defaults[place]) = (true, slot.default as f32);
                    drivers.push((place, parameter));
                }
            }
            slots.push(places);
        }
        Self {
            names: names.into_iter().map(|name| (name.clone(), name_hash(name))).collect(),
            defaults,
            slots,
            drivers,
        }
    }
}
