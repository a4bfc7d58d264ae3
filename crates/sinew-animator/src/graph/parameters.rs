//! A controller's parameters: their types, defaults and places among an animator's numbers.

use indexmap::IndexMap;
use sinew_pose::UnknownName;

use super::{MAX_COUNT, within_limit};
use crate::desc::{ControllerDesc, ParameterDesc, ParameterKind, ParameterTable, Value};
use crate::{Diagnostics, Location, name_hash};

/// The lifetime of a trigger that never expires, in seconds.
const FOR_EVER: f32 = 1e30;

/// All types are held as `f64`, which is exact for each. A bool is 0 or 1, and a trigger is 0 or
/// the seconds that it has left.
#[derive(Debug)]
pub(crate) struct ParameterSlot {
    pub kind: ParameterKind,
    pub hash: i32,
    pub default: f64,
    /// For a damped float: its time constant, and which number holds the value that it follows.
    pub damping: Option<(f32, usize)>,
    /// What setting a trigger gives it.
    pub lifetime: f32,
    pub is_driven: bool,
    pub is_used: bool,
    /// Its type was only implied by a whole default, which may have been meant as a float.
    may_be_float: bool,
}

#[derive(Debug, Default)]
pub(crate) struct ParameterSlots {
    pub slots: IndexMap<String, ParameterSlot>,
    /// Those that change by themselves: damped floats, and triggers that expire.
    pub timed: Vec<u16>,
    /// Each parameter's default, then the targets of the damped ones.
    pub initial: Vec<f64>,
}

impl ParameterSlots {
    pub(super) fn declare(desc: &ControllerDesc, diagnostics: &mut Diagnostics) -> Self {
        let at = Location::of("parameters");
        within_limit(desc.parameters.len(), "parameters", &at, diagnostics);
        let declared = desc.parameters.iter().take(MAX_COUNT);
        let mut slots: IndexMap<_, _> = declared
            .map(|(name, desc)| (name.clone(), slot(name, desc, &at.at(name), diagnostics)))
            .collect();
        let mut initial: Vec<f64> = slots.values().map(|slot| slot.default).collect();
        let mut timed = Vec::new();
        for (index, slot) in (0..).zip(slots.values_mut()) {
            if let Some((_, target)) = &mut slot.damping {
                *target = initial.len();
                initial.push(slot.default);
            }
            timed.extend((slot.damping.is_some() || slot.lifetime < FOR_EVER).then_some(index));
        }
        Self { slots, timed, initial }
    }

    /// Finds a parameter of any type, and notes that it is used.
    pub(super) fn find(
        &mut self,
        name: &str,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Option<(u16, &mut ParameterSlot)> {
        let Some(index) = self.slots.get_index_of(name) else {
            let unknown = UnknownName::new("parameter", name, self.slots.keys());
            let remedy = match unknown.nearest {
                Some(_) => unknown.remedy_then("A new one goes under `[parameters]`"),
                None => "declare it under `[parameters]`".into(),
            };
            diagnostics.error("unknown-name", at, unknown.problem(), remedy);
            return None;
        };
        self.slots[index].is_used = true;
        Some((index as u16, &mut self.slots[index]))
    }

    /// Finds a parameter that must be a float.
    pub(super) fn float(
        &mut self,
        name: &str,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Option<u16> {
        let (index, slot) = self.find(name, at, diagnostics)?;
        if !slot.use_as_float() {
            let message = format!("`{name}` is of type {}, and a float is needed here", slot.kind);
            diagnostics.error("wrong-type", at, message, format!("declare it as `{name} = 0.0`"));
        }
        Some(index)
    }

    /// Finds a parameter that must be a bool.
    pub(super) fn bool(
        &mut self,
        name: &str,
        at: &Location,
        diagnostics: &mut Diagnostics,
    ) -> Option<u16> {
        let (index, slot) = self.find(name, at, diagnostics)?;
        if slot.kind != ParameterKind::Bool {
            let message = format!("`{name}` is of type {}, and a bool is needed here", slot.kind);
            diagnostics.error("wrong-type", at, message, format!("declare it as `{name} = false`"));
        }
        Some(index)
    }
}

impl ParameterSlot {
    /// Makes it a float if its type was open, and says whether it is one.
    pub(super) fn use_as_float(&mut self) -> bool {
        if self.may_be_float {
            self.kind = ParameterKind::Float;
        }
        self.kind == ParameterKind::Float
    }
}

fn slot(
    name: &str,
    desc: &ParameterDesc,
    at: &Location,
    diagnostics: &mut Diagnostics,
) -> ParameterSlot {
    let short = |kind, default| ParameterTable { kind, default, ..ParameterTable::default() };
    let table = match *desc {
        ParameterDesc::Bool(value) => short(ParameterKind::Bool, Some(Value::Bool(value))),
        ParameterDesc::Int(value) => short(ParameterKind::Int, Some(Value::Int(value.into()))),
        ParameterDesc::Float(value) => {
            short(ParameterKind::Float, Some(Value::Float(value.into())))
        }
        ParameterDesc::Kind(kind) => short(kind, None),
        ParameterDesc::Table(ref table) => table.clone(),
    };
    let mut option = |key: &str, seconds: Option<f32>, owner: ParameterKind| {
        if seconds.is_some() && table.kind != owner {
            diagnostics.error(
                "wrong-type",
                &at.at(key),
                format!("only a {owner} can have `{key}`"),
                "remove it",
            );
        }
        seconds
            .filter(|_| table.kind == owner)
            .map(|seconds| diagnostics.number(&at.at(key), seconds, 1e-6..=1e6))
    };
    let damping =
        option("damp", table.damp.filter(|&seconds| seconds != 0.0), ParameterKind::Float);
    let lifetime = option("expires", table.expires, ParameterKind::Trigger).unwrap_or(FOR_EVER);
    let default = match (table.kind, &table.default) {
        (_, None) => 0.0,
        (ParameterKind::Bool, &Some(Value::Bool(value))) => f64::from(value),
        (ParameterKind::Trigger, &Some(Value::Bool(value))) => {
            f64::from(value) * f64::from(lifetime)
        }
        (ParameterKind::Int, &Some(Value::Int(value))) if i32::try_from(value).is_ok() => {
            value as f64
        }
        (ParameterKind::Float, &Some(Value::Int(value))) => (value as f32).into(),
        (ParameterKind::Float, &Some(Value::Float(value))) if (value as f32).is_finite() => {
            (value as f32).into()
        }
        (kind, _) => {
            diagnostics.error(
                "invalid-value",
                at,
                format!("this is no default for a parameter of type {kind}"),
                "give a finite value of that type",
            );
            0.0
        }
    };
    ParameterSlot {
        kind: table.kind,
        hash: name_hash(name),
        default,
        damping: damping.map(|seconds| (seconds, 0)),
        lifetime,
        is_driven: false,
        is_used: false,
        may_be_float: matches!(desc, ParameterDesc::Int(_)),
    }
}
