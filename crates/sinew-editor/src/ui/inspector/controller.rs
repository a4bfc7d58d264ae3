//! The file's top level, and the import settings of each file that it names.

use sinew::animator::Location;

use super::clip::movers;
use super::form::{Form, PLAIN};
use super::import;
use crate::ui::choices;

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
                        import::show(form, &Location::of("import").at(file), &mut table);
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
