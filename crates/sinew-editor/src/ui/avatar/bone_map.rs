//! Which joint plays each humanoid bone, in the model or in a file of clips.

use eframe::egui::{Button, Color32, RichText, ScrollArea, Ui, vec2};
use sinew::Rig;
use sinew::animator::Location;
use sinew::animator::desc::{AvatarDesc, IndexMap};
use sinew::humanoid::{Avatar, BodyPart, Bone, Error};

use super::doll::{Doll, spelled};
use super::weights::name_of;
use crate::ui::job::Job;
use crate::ui::picker::picker;
use crate::ui::sources::Sources;
use crate::ui::viewport::{Marks, Shot};
use crate::ui::{theme, widgets};
use crate::{Edit, Workspace};

#[derive(Default)]
pub(super) struct BoneMapPage {
    /// The path of the file on show.
    file: String,
    chosen: Option<Bone>,
    /// By file, and the project's two counters.
    found: Job<(String, [u64; 2]), Result<Avatar, Error>>,
}

/// One file's map as it stands.
struct Map<'a> {
    rig: &'a Rig,
    found: &'a Result<Avatar, Error>,
    /// The corrections to every file, and the key of this one's.
    all: &'a IndexMap<String, AvatarDesc>,
    file: String,
}

impl Map<'_> {
    fn correction(&self, bone: Bone) -> Option<(&String, &String)> {
        self.all.get(&self.file)?.bones.iter().find(|(name, _)| name.parse() == Ok(bone))
    }

    fn joint(&self, bone: Bone) -> Option<usize> {
        match self.correction(bone) {
            Some((_, joint)) => self.rig.joint(joint).ok(),
            None => self.found.as_ref().ok()?.joint(bone),
        }
    }

    fn color(&self, bone: Bone) -> Color32 {
        let is_blamed = matches!(
            self.found,
            Err(Error::MissingBone(own) | Error::BadMap { bone: own, .. }) if *own == bone
        );
        match (self.joint(bone), self.correction(bone)) {
            _ if is_blamed => theme::ERROR,
            (None, Some((_, joint))) if !joint.is_empty() => theme::ERROR,
            (_, Some(_)) => theme::ACCENT,
            (Some(_), None) => theme::ACTIVE,
            (None, None) => theme::WEAK,
        }
    }

    /// Gives `bone` that joint, and takes it from any other that was given it. `None` undoes the
    /// correction.
    fn correct(&self, bone: Bone, joint: Option<String>) -> Edit {
        let mut all = self.all.clone();
        let given = &mut all.entry(self.file.clone()).or_default().bones;
        let key = self.correction(bone).map_or(bone.name(), |(key, _)| key);
        given.retain(|other, own| other == key || own.is_empty() || Some(&*own) != joint.as_ref());
        match joint {
            Some(joint) => given.insert(key.to_owned(), joint),
            None => given.shift_remove(key),
        };
        all.retain(|file, avatar| *file != self.file || *avatar != AvatarDesc::default());
        let [old, new] = [self.all, &all].map(|all| Some(all).filter(|all| !all.is_empty()));
        Edit::change(&Location::of("avatars"), &old, &new)
    }
}

impl BoneMapPage {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, sources: &Sources) {
        if sources.iter().all(|(path, _)| path != self.file) {
            self.file = sources.own().0.to_owned();
        }
        let options =
            || sources.iter().map(|(path, _)| (path.to_owned(), path.to_owned())).collect();
        if let Some(file) = picker(ui, "File to map", &self.file, 220.0, options) {
            self.file = file;
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        sources: &Sources,
        picked: Option<usize>,
    ) -> Option<Shot> {
        let (project, files) = (&workspace.project, sources.clone());
        let (desc, key) = (project.desc().clone(), [project.revision(), project.generation()]);
        let whole = desc.clone();
        self.found.want(ui.ctx(), (self.file.clone(), key), move |(file, _)| {
            files.binder(files.own().1).avatar(&whole, &file)
        });
        let latest = self.found.latest().filter(|((file, _), _)| *file == self.file);
        let (_, model) = sources.iter().find(|(path, _)| *path == self.file)?;
        let fits =
            |found: &Result<Avatar, _>| found.iter().all(|avatar| *avatar.rig() == model.rig);
        let Some(found) = latest.map(|(_, found)| found.clone()).filter(fits) else {
            widgets::placeholder(ui, "Finding the bones…");
            return None;
        };
        let file = self.file.clone();
        let lock = project.lock(&Location::of("avatars").at(&file));
        let map = Map { rig: &model.rig, found: &found, all: &desc.avatars, file };
        self.status(ui, &found, lock);

        let mut edit = None;
        let mut reveal = None;
        match (picked.filter(|&joint| joint < map.rig.joints().len()), self.chosen) {
            (Some(joint), Some(bone)) if lock.is_none() => {
                edit = name_of(map.rig, joint).map(|name| map.correct(bone, Some(name)));
                self.chosen = None;
            }
            (Some(joint), _) => {
                reveal = Bone::ALL.into_iter().find(|&b| map.joint(b) == Some(joint))
            }
            _ => {}
        }
        ui.horizontal_top(|ui| {
            let clicked = self.doll(ui, &map);
            if let Some(bone) = clicked.or(reveal) {
                self.chosen = Some(bone).filter(|_| self.chosen != clicked || reveal.is_some());
            }
            ui.vertical(|ui| {
                let list = ScrollArea::vertical().auto_shrink(false);
                let rows =
                    list.show(ui, |ui| self.rows(ui, &map, clicked.or(reveal), lock.is_none()));
                edit = rows.inner.or(edit.take());
            });
        });
        if let Some(edit) = edit {
            workspace.edit(edit);
        }

        let mut weights = vec![0.0; map.rig.joints().len()];
        Bone::ALL
            .into_iter()
            .filter_map(|bone| map.joint(bone))
            .for_each(|joint| weights[joint] = 1.0);
        let chosen = self.chosen.and_then(|bone| map.joint(bone));
        let marks =
            Marks { weights: Some(weights.into()), chosen, picks_joints: true, paints_mesh: false };
        Some(super::standing(model, found.as_ref().ok(), marks, format!("Bones of {}", self.file)))
    }

    fn status(&self, ui: &mut Ui, found: &Result<Avatar, Error>, lock: Option<&str>) {
        let (text, color) = match (found, self.chosen.filter(|_| lock.is_none())) {
            (_, Some(bone)) => {
                let bone = spelled(bone.name()).to_lowercase();
                (format!("Click a joint in the viewport to make it the {bone}."), theme::ACCENT)
            }
            (Ok(avatar), _) => {
                let advice = lock.unwrap_or("Choose a bone to correct it.");
                (
                    format!("A humanoid, with {} bones. {advice}", avatar.bones().count()),
                    theme::WEAK,
                )
            }
            (Err(Error::MissingBone(bone)), _) => {
                let bone = spelled(bone.name()).to_lowercase();
                (
                    format!(
                        "Not a humanoid: no {bone} was found. If there is one, choose its joint."
                    ),
                    theme::WARNING,
                )
            }
            (Err(error), _) => (format!("Not a humanoid yet: {error}."), theme::WARNING),
        };
        ui.colored_label(color, text);
    }

    /// Returns the bone that was clicked.
    fn doll(&self, ui: &mut Ui, map: &Map) -> Option<Bone> {
        let doll = Doll::new(ui);
        BodyPart::ALL[1..].iter().for_each(|&part| doll.paint_part(part, theme::RAISED));
        let is_clicked = |&bone: &Bone| {
            let joint = map.joint(bone).map(|joint| &map.rig.joints()[joint].name[..]);
            let dot =
                doll.bone(ui, bone, map.color(bone), joint.is_some(), self.chosen == Some(bone));
            dot.on_hover_text(format!("{}: {}", spelled(bone.name()), joint.unwrap_or("none")))
                .clicked()
        };
        Bone::ALL.into_iter().filter(is_clicked).fold(None, |_, bone| Some(bone))
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        map: &Map,
        reveal: Option<Bone>,
        can_edit: bool,
    ) -> Option<Edit> {
        let (mut edit, width) = (None, ui.available_width() - 44.0);
        let mut group = None;
        for bone in Bone::ALL {
            let part = BodyPart::of(bone).max(BodyPart::Body);
            if group.replace(part) != Some(part) {
                widgets::header(ui, &spelled(part.name()), |_| ());
            }
            let row = ui.horizontal(|ui| {
                let name = spelled(bone.name());
                let short =
                    spelled(bone.name().trim_start_matches("left").trim_start_matches("right"));
                let text = if part == BodyPart::Head { &name } else { &short };
                let label = Button::selectable(self.chosen == Some(bone), text).truncate();
                let label = ui.allocate_ui(vec2(0.45 * width, 20.0), |ui| {
                    ui.add(label.right_text("").min_size(ui.available_size()))
                });
                if label.inner.accessible_name(&name).clicked() {
                    self.chosen = Some(bone).filter(|&bone| self.chosen != Some(bone));
                }
                let joint =
                    ui.add_enabled_ui(can_edit, |ui| joint_field(ui, map, bone, 0.55 * width));
                edit = joint.inner.or(edit.take());
            });
            if reveal == Some(bone) {
                row.response.scroll_to_me(Some(eframe::egui::Align::Center));
            }
        }
        edit
    }
}

fn joint_field(ui: &mut Ui, map: &Map, bone: Bone, width: f32) -> Option<Edit> {
    let (name, joints) = (spelled(bone.name()).to_lowercase(), map.rig.joints());
    let given = map.correction(bone).map(|(_, joint)| &joint[..]).filter(|joint| !joint.is_empty());
    // Detection stops at its first fault, and says nothing of the other bones.
    let blank = if map.found.is_ok() { "none" } else { "not known" };
    let current = given.or(map.joint(bone).map(|joint| &joints[joint].name[..])).unwrap_or(blank);
    let color =
        Some(map.color(bone)).filter(|&color| color != theme::ACTIVE).unwrap_or(theme::TEXT);
    let options = || {
        let named = (0..joints.len()).filter_map(|joint| name_of(map.rig, joint));
        let none = (!bone.is_required()).then(|| (String::new(), "none".to_owned()));
        none.into_iter().chain(named.map(|name| (name.clone(), name))).collect()
    };
    let picked = picker(
        ui,
        &format!("Joint of the {name}"),
        RichText::new(current).color(color),
        width,
        options,
    );
    let is_undone = map.correction(bone).is_some()
        && widgets::icon_button(ui, "↺", &format!("Detect the {name} again")).clicked();
    (picked.is_some() || is_undone).then(|| map.correct(bone, picked))
}
