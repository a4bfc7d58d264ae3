//! How one model or clip file is read.

use serde::{Deserialize, Serialize};
use sinew::animator::Location;
use sinew::animator::desc::{IndexMap, Value};
use sinew::assets::{Attribute, Axis, Grid, GridClip, ImportSettings};

use super::form::{Form, PLAIN, POSITIVE, SECONDS, WHOLE};
use crate::document::numbered;

type Table = IndexMap<String, Value>;

const AXES: [(Option<Axis>, &str); 4] =
    [(None, "As the file says"), (Some(Axis::X), "X"), (Some(Axis::Y), "Y"), (Some(Axis::Z), "Z")];
const ATTRIBUTES: [(Attribute, &str); 3] = [
    (Attribute::Import, "From the file"),
    (Attribute::Compute, "Computed"),
    (Attribute::Drop, "None"),
];

/// Writes to `table` only the settings that a field changes.
pub(super) fn show(form: &mut Form, at: &Location, table: &mut Table) {
    let Some(old) = convert::<ImportSettings>(&*table) else { return };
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
            form.counts([("Columns", &mut grid.columns), ("Rows", &mut grid.rows)]);
        },
    );
    if let Some(own) = &mut new.grid {
        grid(form, &at.at("grid"), own);
    }
    if form.is_changed {
        let mut usual = ImportSettings::default();
        usual.grid = Some(Grid::default());
        let [old, new, usual] = [old, new, usual].map(|own| convert(own).unwrap_or_default());
        carry([&old, &new, &usual], table);
    }
}

fn grid(form: &mut Form, at: &Location, grid: &mut Grid) {
    let cells = grid.columns.saturating_mul(grid.rows);
    form.maybe("Cells used", &mut grid.count, cells, |form, name, count| {
        form.counts([(name, count)])
    });
    form.row("Padding, margin: Pixels between cells, and round them", |form, _| {
        form.counts([("Padding", &mut grid.padding), ("Margin", &mut grid.margin)]);
    });
    form.maybe_number("Cells a second", &mut grid.speed, 12.0, &WHOLE);
    for (index, clip) in grid.clips.iter_mut().enumerate() {
        let at = at.at("clips").at(index);
        form.card(&at, |form| {
            form.named_member(&at, "run of cells", 1, &clip.name);
            let [first, last] = &mut clip.frames;
            form.row("First, last: Cells count from 0", |form, _| {
                form.counts([("First cell", first), ("Last cell", last)])
            });
            form.maybe_number("Cells a second", &mut clip.speed, 12.0, &WHOLE);
            form.flag("Comes back", &mut clip.ping_pong);
        });
    }
    if form.button("Add a run of cells") {
        let name = numbered("run", |name| grid.clips.iter().any(|clip| clip.name == name));
        let last = cells.saturating_sub(1);
        grid.clips.extend(convert::<GridClip>(toml::toml! { name = name frames = [0, last] }));
        form.is_changed = true;
    }
}

fn convert<T: for<'a> Deserialize<'a>>(value: impl Serialize) -> Option<T> {
    T::deserialize(toml::Value::try_from(value).ok()?).ok()
}

/// Makes in `table` the changes from `old` to `new`, which both spell out every setting, and leaves
/// out those that become the `usual`.
fn carry([old, new, usual]: [&Table; 3], table: &mut Table) {
    for key in old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key)) {
        let inner = |of: &Table| match of.get(key) {
            Some(Value::Table(inner)) => Some(inner.clone()),
            _ => None,
        };
        let value = match (inner(new), inner(usual)) {
            (Some(new), Some(usual)) => {
                let mut own = inner(table).unwrap_or_default();
                carry([&inner(old).unwrap_or(usual.clone()), &new, &usual], &mut own);
                Some(Value::Table(own))
            }
            _ => new.get(key).filter(|&value| Some(value) != usual.get(key)).cloned(),
        };
        match value {
            Some(value) => table.insert(key.clone(), value),
            None => table.shift_remove(key),
        };
    }
}

impl Form<'_> {
    /// Bare fields for whole numbers, which share the rest of the line.
    fn counts<const N: usize>(&mut self, fields: [(&str, &mut u32); N]) {
        let width = self.share(N);
        for (name, count) in fields {
            let mut shown = *count as f32;
            self.drag(name, &mut shown, &WHOLE, width);
            if shown != *count as f32 {
                *count = shown.round() as u32;
            }
        }
    }
}
