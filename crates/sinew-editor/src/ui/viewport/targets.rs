//! The IK goals and the look-at of the running character, as handles.

use eframe::egui::{ComboBox, DragValue, Painter, Stroke, Ui};
use sinew::Vec3;
use sinew::ik::{Goal, Goals, Limb, LookAt};

use super::camera::Lens;
use super::handle::Handle;
use crate::document::place;
use crate::run::Input;
use crate::ui::theme;
use crate::{Edit, Run, Workspace};

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Limb(Limb),
    Look,
}

impl Target {
    fn all() -> impl Iterator<Item = Self> {
        Limb::ALL.map(Self::Limb).into_iter().chain([Self::Look])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Limb(Limb::LeftFoot) => "Left foot target",
            Self::Limb(Limb::RightFoot) => "Right foot target",
            Self::Limb(Limb::LeftHand) => "Left hand target",
            Self::Limb(Limb::RightHand) => "Right hand target",
            Self::Look => "Look target",
        }
    }

    /// Its position and weight, if it has been given any.
    fn held(self, goals: &Goals) -> Option<(Vec3, f32)> {
        match self {
            Self::Limb(limb) => Some(goals.limb(limb))
                .filter(|goal| **goal != Goal::default())
                .map(|goal| (goal.position, goal.position_weight)),
            Self::Look => Some(goals.look_at())
                .filter(|look| **look != LookAt::default())
                .map(|look| (look.position, look.weight)),
        }
    }

    /// `None` lets go.
    fn input(self, layer: &str, held: Option<(Vec3, f32)>) -> Input {
        let layer = layer.to_owned();
        match self {
            Self::Limb(limb) => {
                let goal = held.map(|(at, weight)| Goal::at(at).weighted(weight));
                Input::Reach { layer, limb, goal: goal.unwrap_or_default() }
            }
            Self::Look => {
                let look = held.map(|(at, weight)| LookAt::new(at).weighted(weight));
                let look = look.map(|look| look.shared(0.25, 1.0, 1.0));
                Input::Look { layer, look: look.unwrap_or_default() }
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Targets {
    layer: String,
    chosen: Option<Target>,
}

fn passes(run: &Run) -> impl Iterator<Item = &String> {
    run.character().desc().layers.iter().filter(|layer| layer.ik_pass).map(|layer| &layer.name)
}

impl Targets {
    /// The goals of the chosen layer, or else of the first that has any.
    fn goals(&mut self, run: &Run) -> Option<Goals> {
        let layer = passes(run).find(|name| **name == self.layer).or(passes(run).next())?;
        self.layer.clone_from(layer);
        run.animator().goals(run.character().layer(layer).ok()?).ok()
    }

    fn give(&self, run: &mut Run, target: Target, held: Option<(Vec3, f32)>) {
        // The layer is known to have goals, and only a number that is not finite is refused.
        _ = run.give(target.input(&self.layer, held));
    }

    /// A handle rides on its hand or foot, or ahead of the face, until it is dragged away.
    pub(super) fn drag(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        lens: &Lens,
        size: f32,
        run: &mut Run,
    ) {
        let Some(goals) = self.goals(run) else { return };
        for (index, target) in Target::all().enumerate() {
            let Some([joint, at_rest]) = anchor(run, target, size) else { continue };
            let (held, color) = (target.held(&goals), theme::series(index));
            let (at, weight) = held.unwrap_or((at_rest, 1.0));
            if let Some(ends) = lens.segment(joint, at) {
                painter.line_segment(ends, Stroke::new(1.0, color.gamma_multiply(0.6)));
            }
            let is_active = held.is_some();
            let has_axes = is_active && self.chosen == Some(target);
            let handle = Handle { name: target.name(), at, color, is_active, has_axes };
            let touch = handle.show(ui, painter, lens);
            if touch.is_clicked || touch.moved_to.is_some() {
                self.chosen = Some(target);
            }
            if touch.moved_to.is_some() || touch.is_dismissed && is_active {
                self.give(run, target, touch.moved_to.map(|to| (to, weight)));
            }
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(run) = &mut workspace.run else { return };
        if run.character().ik_rig().is_err() {
            ui.weak("IK targets need a humanoid: see the Avatar tab.");
            return;
        }
        let Some(goals) = self.goals(run) else { return offer_pass(ui, workspace) };
        ui.horizontal(|ui| {
            if passes(run).nth(1).is_some() {
                let layers = ComboBox::from_id_salt("ik layer").selected_text(self.layer.clone());
                let layers = layers.width(70.0).truncate().show_ui(ui, |ui| {
                    for name in passes(run) {
                        ui.selectable_value(&mut self.layer, name.clone(), name);
                    }
                });
                layers.response.accessible_name("IK layer");
            }
            let held = || Target::all().filter_map(|target| Some((target, target.held(&goals)?)));
            let chosen = held().find(|&(target, _)| Some(target) == self.chosen).or(held().next());
            let Some((target, (at, mut weight))) = chosen else {
                ui.weak("Drag a ring");
                return;
            };
            let field = DragValue::new(&mut weight).range(0.0..=1.0).speed(0.01).prefix("weight ");
            let field = ui.add(field.fixed_decimals(2)).accessible_name("Target weight");
            if field.on_hover_text(target.name()).changed() {
                self.give(run, target, Some((at, weight)));
            }
            if ui.button("Let go").on_hover_text("Of all. Right-click a ring for one").clicked() {
                held().for_each(|(target, _)| self.give(run, target, None));
            }
        });
    }
}

/// In the world: the joint that a target draws, and where its handle waits.
fn anchor(run: &Run, target: Target, size: f32) -> Option<[Vec3; 2]> {
    let (character, place) =
        (run.character(), |joint| run.root() * run.pose().model_transform(joint));
    let rig = character.ik_rig().ok()?;
    Some(match target {
        Target::Limb(limb) => [place(rig.joint(limb)).translation; 2],
        Target::Look => {
            let head = place(character.avatar()?.joint(sinew::humanoid::Bone::Head)?).translation;
            [head, head + rig.body(place).rotation * Vec3::Z * (0.45 * size)]
        }
    })
}

fn offer_pass(ui: &mut Ui, workspace: &mut Workspace) {
    let at = place::of_layer(workspace.selection.layer()).at("ik_pass");
    ui.horizontal(|ui| {
        ui.weak("No layer has an IK pass.");
        if workspace.project.lock(&at).is_none() && ui.button("Add one").clicked() {
            workspace.edit(Edit::set(at, true));
        }
    });
}
