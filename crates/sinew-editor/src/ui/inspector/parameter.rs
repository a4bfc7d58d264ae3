//! A parameter's type and default.

use sinew::animator::Location;
use sinew::animator::desc::{ControllerDesc, ParameterDesc, ParameterKind, ParameterTable, Value};

use super::form::{Form, PLAIN, SECONDS};
use crate::document::{Names, place};
use crate::ui::choices;

const KINDS: [(ParameterKind, &str); 4] = [
    (ParameterKind::Float, "Float"),
    (ParameterKind::Int, "Int"),
    (ParameterKind::Bool, "Bool"),
    (ParameterKind::Trigger, "Trigger"),
];

pub(super) fn show(form: &mut Form, desc: &ControllerDesc, at: &Location) {
    let name = place::name(at);
    let Some(old) = desc.parameters.get(name) else { return };
    // A whole number is a float if the controller uses it as one.
    let is_float = form
        .project()
        .character()
        .is_some_and(|own| own.desc().parameters.get(name) == Some(old) && own.float(name).is_ok());
    form.own_name(at, name);
    form.edit(at, old, |form, parameter| {
        let mut table = in_full(old);
        table.kind = if is_float { ParameterKind::Float } else { table.kind };
        let kind = table.kind;
        form.choice("Type", &mut table.kind, &KINDS);
        if table.kind != kind {
            (table.default, table.damp, table.expires) = (None, None, None);
        }
        fields(form, &mut table);
        if form.is_changed {
            *parameter = if matches!(old, ParameterDesc::Table(_)) {
                ParameterDesc::Table(table)
            } else {
                in_short(table)
            };
        }
    });
    form.uses(desc, Names::Parameter, name);
}

fn fields(form: &mut Form, table: &mut ParameterTable) {
    const DEFAULT: &str = "Default: Its value at the start";
    let old = number(table);
    let new = match table.kind {
        ParameterKind::Float => {
            let mut value = old as f32;
            form.number(DEFAULT, &mut value, &PLAIN);
            form.maybe_number(
                "Damping: It follows what the game sets, with this time constant",
                &mut table.damp,
                0.15,
                &SECONDS,
            );
            (value != old as f32).then_some(Value::Float(value.into()))
        }
        ParameterKind::Int => {
            let mut value = old as i32;
            form.integer(DEFAULT, &mut value);
            (value != old as i32).then_some(Value::Int(value.into()))
        }
        ParameterKind::Bool => {
            let mut value = old != 0.0;
            form.flag(DEFAULT, &mut value);
            (value != (old != 0.0)).then_some(Value::Bool(value))
        }
        _ => {
            form.maybe_number(
                "Expires: It clears itself if it is unused for this long",
                &mut table.expires,
                0.2,
                &SECONDS,
            );
            None
        }
    };
    table.default = new.or(table.default.take());
}

fn number(table: &ParameterTable) -> f64 {
    match table.default {
        Some(Value::Bool(value)) => u8::from(value).into(),
        Some(Value::Int(value)) => value as f64,
        Some(Value::Float(value)) => value,
        _ => 0.0,
    }
}

fn in_full(parameter: &ParameterDesc) -> ParameterTable {
    let mut table = ParameterTable::default();
    table.kind = choices::kind_of(parameter);
    table.default = match parameter {
        ParameterDesc::Table(table) => return table.clone(),
        &ParameterDesc::Bool(value) if value => Some(Value::Bool(value)),
        &ParameterDesc::Int(value) if value != 0 => Some(Value::Int(value.into())),
        &ParameterDesc::Float(value) if value != 0.0 => Some(Value::Float(value.into())),
        _ => None,
    };
    table
}

fn in_short(table: ParameterTable) -> ParameterDesc {
    match table.kind {
        _ if table.damp.or(table.expires).is_some() => ParameterDesc::Table(table),
        ParameterKind::Float => ParameterDesc::Float(number(&table) as f32),
        ParameterKind::Int => ParameterDesc::Int(number(&table) as i32),
        ParameterKind::Bool => ParameterDesc::Bool(number(&table) != 0.0),
        kind => ParameterDesc::Kind(kind),
    }
}
