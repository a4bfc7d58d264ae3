//! Edits, with no interface.

mod lines;
mod properties;
mod references;
mod spelling;

use sinew::animator::{Key, Location};
use sinew_editor::Edit;
use sinew_editor::document::Document;

/// Has every kind of reference, and needs no model.
const SAMPLE: &str = r##"format = 1
curves = { lean = 0.25 }

[parameters]
speed = 0.0
turn = { type = "float", damp = 0.1 }
lean = 0.0
"on ground" = true
jump = "trigger"

[clips]
idle = { duration = 2.0, loop = true, curves.lean.keys = [{ at = 0, value = 0 }, { at = 2, value = 1 }] }
walk = { duration = 1.0, loop = true, events = [{ name = "left", at = 0.1 }, { name = "right", at = 0.6 }] }
hop = { duration = 0.5, additive = { clip = "idle" }, windows = [{ name = "late", from = 0.3, to = 0.5 }] }

[trees]
gait = { blend = "1d", by = "speed", children = [{ play = "idle", at = 0 }, { play = "walk", at = 1 }] }
all = { blend = "freeform_cartesian", by = ["turn", "speed"], children = [{ play = "gait", at = [0, 0] }, { play = "walk", at = [1, 1] }] }

[[layers]]
name = "Base"
any_state = [{ to = "Land", when = "lean > 0.9 and jump" }]
states.Idle = { play = "idle", transitions = [{ to = "Move", when = "speed>0.5", fade = 0.1 }, { to = "Air", when = "jump" }] }
states.Move = { play = "all", speed_by = "speed", transitions = [{ to = "Air/Rise", when = "jump or not 'on ground'and speed > turn" }, { to = "Idle", when = "speed < 0.2" }] }

[layers.machines.Air]
entry = [{ to = "Fall", when = "not 'on ground'" }]
exit = [{ to = "Move", when = "speed > 0.5" }]
states.Rise = { play = "hop", transitions = [{ to = "Fall", window = "late" }] }
states.Idle = { play = "walk", transitions = [{ to = "/Idle", exit_time = 0.5 }] }
states.Fall = { play = "hop", transitions = [{ to = "Idle", when = "jump" }, { to = "Down", exit_time = 1 }] }
machines.Down.states.Land = { play = "hop", transitions = [{ to = "Move", when = "jump" }, { to = "Exit", exit_time = 1 }] }
machines.Down.exit = [{ to = "Exit" }]

[[layers]]
name = "Twin"
sync = "Base"
states = { Idle.play = "walk", "Air/Down/Land".play = "idle" }
"##;

/// From keys with dots between, where a number is an index.
pub(crate) fn at(path: &str) -> Location {
    let key = |key: &str| key.parse::<usize>().map_or(key.into(), Key::Index);
    Location(path.split('.').filter(|key| !key.is_empty()).map(key).collect())
}

fn rename(path: &str, name: &str) -> Edit {
    Edit::Rename { at: at(path), name: name.into() }
}

fn delete(path: &str) -> Edit {
    Edit::Delete { all: vec![at(path)] }
}

/// The lines that `edit` takes from `text`, each after `-`, and those that it puts in, after `+`.
fn difference(text: &str, edit: &Edit) -> Vec<String> {
    let mut document = Document::new(text);
    document.apply(edit).unwrap_or_else(|refusal| panic!("{refusal}: {edit:?} on\n{text}"));
    changed_lines(text, document.text())
}

pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    // The longest run that the ends of the two have in common, from each pair of places.
    let mut common = vec![vec![0; new.len() + 1]; old.len() + 1];
    for (i, j) in (0..old.len()).rev().flat_map(|i| (0..new.len()).rev().map(move |j| (i, j))) {
        let skipping = common[i + 1][j].max(common[i][j + 1]);
        common[i][j] = if old[i] == new[j] { common[i + 1][j + 1] + 1 } else { skipping };
    }
    let (mut i, mut j, mut changes) = (0, 0, Vec::new());
    while i < old.len() || j < new.len() {
        if old.get(i) == new.get(j) {
            (i, j) = (i + 1, j + 1);
        } else if j == new.len() || i < old.len() && common[i + 1][j] >= common[i][j + 1] {
            changes.push(format!("-{}", old[i]));
            i += 1;
        } else {
            changes.push(format!("+{}", new[j]));
            j += 1;
        }
    }
    changes
}
