//! The file's top level, and the import settings of each file that it names.

use serde::Deserialize;
use sinew::animator::Location;
use sinew::animator::desc::{IndexMap, Value};
use sinew::assets::{Attribute, Axis, Grid, ImportSettings};

use super::clip::movers;
use super::form::{Form, PLAIN, POSITIVE, SECONDS, WHOLE};
use crate::ui::choices;

const AXES: [(Option<Axis>, &str); 4] =
    [(None, "As the file says"), (Some(Axis::X), "X"), (Some(Axis::Y), "Y"), (Some(Axis::Z), "Z")];
const ATTRIBUTES: [(Attribute, &str); 3] = [
    (Attribute::Import, "From the file"),
    (Attribute::Compute, "Computed"),
    (Attribute::Drop, "None"),
];

pub(super) fn show(form: &mut Form) {
    // An override's own keys, not its base's.
    let merged = form.project().desc().clone();
    let own = form.project().document().desc().unwrap_or(&merged).clone();
    form.edit(&Location::default(), &*own, |form, desc| {
        form.text("Model: The character's file, from this file's folder", &mut desc.model, "");
        form.name(
            "Root motion: The joint whose travel moves the character, or @body",
            &mut desc.root_motion,
            "None",
            movers,
        );
        form.flag_or(
            "Apply it: Whether root motion is meant to move the character",
            &mut desc.apply_root_motion,
            true,
        );
        form.switch(
            "Foot correction: Whether retargeted clips keep planted feet planted",
            &mut desc.foot_correction,
            "With foot IK",
        );
        if own.base.is_none() {
            form.flag_or(
                "Write defaults: What states do not animate returns to rest",
                &mut desc.write_defaults,
                true,
            );
        }
        form.text("Overrides: A controller whose logic this one takes", &mut desc.base, "");
        form.words("Allow: The codes of warnings to leave out", &mut desc.allow);
        if own.base.is_none() {
            form.fold("Curves where no clip has them", !desc.curves.is_empty(), |form| {
                form.table(
                    &Location::of("curves"),
                    "curve",
                    &mut desc.curves,
                    0.0,
                    |form, name, value| {
                        form.drag(name, value, &PLAIN, form.share(1));
                    },
                );
            });
        }
        let mut files = choices::files(&own);
        files.extend(own.import.keys().map(String::as_str));
        for file in files {
            let title = format!("Import {}", file.rsplit('/').next().unwrap_or(file));
            form.nested(
                |ui, body| drop(ui.push_id(file, body)),
                |form| {
                    form.fold(&title, own.import.contains_key(file), |form| {
                        let mut table = desc.import.get(file).cloned().unwrap_or_default();
                        import(form, &mut table);
                        match (form.is_changed, table.is_empty()) {
                            (false, _) => {}
                            (true, true) => drop(desc.import.shift_remove(file)),
                            (true, false) => drop(desc.import.insert(file.to_owned(), table)),
                        }
                    });
                },
            );
        }
    });
}

/// Writes to `table` only the settings that a field changes.
fn import(form: &mut Form, table: &mut IndexMap<String, Value>) {
    let read =
        toml::Value::try_from(&*table).ok().and_then(|own| ImportSettings::deserialize(own).ok());
    let Some(old) = read else { return };
    let mut new = old.clone();
    form.number(
        "Scale: Multiplies every length; 0.01 for a BVH in centimetres",
        &mut new.scale,
        &POSITIVE,
    );
    form.choice("Up axis", &mut new.up_axis, &AXES);
    form.maybe_numbers(
        "Range: Keeps only these seconds of each clip",
        &mut new.range,
        [0.0, 1.0],
        &SECONDS,
    );
    form.maybe_numbers(
        "Frames: Keeps only these frames of each clip",
        &mut new.frames,
        [0.0, 30.0],
        &WHOLE,
    );
    form.maybe_number(
        "Frame rate: For a file that does not say",
        &mut new.frame_rate,
        30.0,
        &WHOLE,
    );
    form.flag("Meshes: Whether to read meshes, materials and images", &mut new.meshes);
    form.choice("Normals", &mut new.normals, &ATTRIBUTES);
    form.choice("Tangents", &mut new.tangents, &ATTRIBUTES);
    form.maybe_numbers(
        "Sprite pivot: In fractions of a frame, from its top left",
        &mut new.pivot,
        [0.5, 1.0],
        &PLAIN,
    );
    form.text("Sprite target: What a sheet's clips animate", &mut new.target, "Body");
    form.maybe(
        "Sprite grid: Cuts a plain image into columns and rows",
        &mut new.grid,
        Grid::default(),
        |form, _, grid| {
            let width = form.share(2);
            for (name, count) in [("Columns", &mut grid.columns), ("Rows", &mut grid.rows)] {
                let mut shown = *count as f32;
                form.drag(name, &mut shown, &WHOLE, width);
                *count = (shown as u32).max(1);
            }
        },
    );
    if !form.is_changed {
        return;
    }
    let [usual, old, new] = [ImportSettings::default(), old, new].map(|settings| {
        let table = toml::Value::try_from(settings).ok();
        table.and_then(|own| IndexMap::<String, Value>::deserialize(own).ok()).unwrap_or_default()
    });
    for key in old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key)) {
        match new.get(key).filter(|&value| Some(value) != usual.get(key)) {
            Some(value) => table.insert(key.clone(), value.clone()),
            None => table.shift_remove(key),
        };
    }
}
