//! A blend tree, as a line or a plane, with its children's live weights.

mod plot;
mod shading;

use eframe::egui::{
    Align2, FontId, Frame, Margin, Pos2, Rangef, Rect, Response, Role, ScrollArea, Sense, Sides,
    Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use sinew::animator::desc::{ChildDesc, OneOrTwo, TreeDesc, TreeKind};
use sinew::animator::{Location, ParameterValue, TreeInfo};

use self::plot::Plot;
use super::graph::breadcrumbs;
use super::{parameters, text, theme, widgets};
use crate::run::Input;
use crate::{Run, Workspace};

const LIST_WIDTH: f32 = 230.0;
const ROW_HEIGHT: f32 = 24.0;

#[derive(Default)]
pub(super) struct TreeView {
    /// The trees that led here, outermost first, and then this one.
    way: Vec<String>,
    /// With the project's generation that it is from.
    info: Option<(u64, TreeInfo)>,
    plot: Plot,
}

/// One frame's view of a tree.
struct Blend<'a> {
    at: Location,
    desc: &'a TreeDesc,
    info: &'a TreeInfo,
    /// The parameters' values, and those that they have been asked to reach.
    point: Pos2,
    asked: Pos2,
    weights: Vec<f32>,
}

/// The parameters of a line or a plane. A direct tree has none.
pub(super) fn axes(tree: &TreeDesc) -> &[String] {
    match &tree.by {
        _ if tree.blend == TreeKind::Direct => &[],
        Some(OneOrTwo::One(name)) => std::slice::from_ref(name),
        Some(OneOrTwo::Two(names)) => names,
        _ => &[],
    }
}

fn child_name(child: &ChildDesc) -> String {
    let name = child.play.as_deref().unwrap_or("nothing");
    if child.mirror { format!("{name}, mirrored") } else { name.to_owned() }
}

impl TreeView {
    /// `above` names the machines that lead here. Returns the index of one to go back to.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        above: &[&str],
        workspace: &mut Workspace,
    ) -> Option<usize> {
        let desc = workspace.project.desc().clone();
        let tree = desc.trees.get(name)?;
        if self.way.last().is_none_or(|last| last != name) {
            let mut way = std::mem::take(&mut self.way);
            let plays = |outer: &String| {
                let children = desc.trees.get(outer).into_iter().flat_map(|own| &own.children);
                children.filter_map(|child| child.play.as_ref()).any(|play| play == name)
            };
            way.truncate(way.iter().rposition(plays).map_or(0, |parent| parent + 1));
            way.push(name.to_owned());
            *self = Self { way, ..Self::default() };
        }
        let names: Vec<&str> =
            above.iter().copied().chain(self.way.iter().map(|own| &own[..])).collect();
        let bar = Frame::new().inner_margin(Margin::symmetric(6, 4)).show(ui, |ui| {
            let hint = match axes(tree) {
                [] => "Each child has a parameter of its own",
                _ => "Drag the point to blend, or a child to move it",
            };
            Sides::new().shrink_left().show(ui, |ui| breadcrumbs(ui, &names), |ui| ui.weak(hint)).0
        });
        if let Some(outer) =
            bar.inner.and_then(|index| self.way.get(index.checked_sub(above.len())?))
        {
            workspace.selection.select(Location::of("trees").at(outer));
        }
        self.body(ui, name, tree, workspace);
        bar.inner.filter(|&index| index < above.len())
    }

    fn body(&mut self, ui: &mut Ui, name: &str, desc: &TreeDesc, workspace: &mut Workspace) {
        let (room, generation) = (ui.available_rect_before_wrap(), workspace.project.generation());
        ui.painter().rect_filled(room, 0.0, theme::CANVAS);
        if self.info.as_ref().is_none_or(|(made_for, _)| *made_for != generation) {
            let info = workspace.project.character().and_then(|own| own.tree(name).ok());
            self.info = info.map(|info| (generation, info));
            self.plot.forget_shading();
        }
        let (Some((_, info)), Some(run), false) =
            (&self.info, &workspace.run, desc.children.is_empty())
        else {
            let why = if desc.children.is_empty() {
                "This tree has no children yet"
            } else {
                "This tree shows once the controller has no errors"
            };
            return widgets::placeholder(ui, why);
        };
        let blend = Blend::new(Location::of("trees").at(name), desc, info, run);
        let room = room.shrink(12.0);
        let (plot, list) = match axes(desc).len() {
            0 => (Rect::NOTHING, room),
            1 => {
                let (plot, list) =
                    room.split_top_bottom_at_y(room.top() + (0.6 * room.height()).min(320.0));
                (plot, list.shrink2(vec2(plot::MARGIN - 4.0, 0.0)))
            }
            _ => room.split_left_right_at_x(room.right() - LIST_WIDTH.min(0.36 * room.width())),
        };
        if plot.is_positive() {
            self.plot.show(ui, plot, &blend, workspace);
        }
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(list.shrink(4.0)));
        let count = desc.children.len();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            rows.for_each(|index| blend.row(ui, index, workspace));
        });
    }
}

fn float(run: &Run, name: &str) -> f32 {
    run.character().float(name).and_then(|own| run.animator().get(own)).unwrap_or(0.0)
}

fn asked(run: &Run, name: &str) -> f32 {
    run.asked(name).unwrap_or_else(|| float(run, name))
}

fn set(parameter: &str, value: f32) -> Input {
    Input::Set { parameter: parameter.to_owned(), value: ParameterValue::Float(value) }
}

impl<'a> Blend<'a> {
    fn new(at: Location, desc: &'a TreeDesc, info: &'a TreeInfo, run: &Run) -> Self {
        let read = |value: fn(&Run, &str) -> f32| {
            Pos2::from([0, 1].map(|axis| axes(desc).get(axis).map_or(0.0, |by| value(run, by))))
        };
        let (point, asked) = (read(float), read(asked));
        let own = |child: &ChildDesc| child.by.as_ref().map_or(0.0, |by| float(run, by));
        let mut weights = match desc.blend {
            TreeKind::Direct => info.weights(&desc.children.iter().map(own).collect::<Vec<_>>()),
            _ => info.weights(&[point.x, point.y]),
        };
        // The description is ahead of the character for a moment after an edit.
        weights.resize(desc.children.len(), 0.0);
        Self { at, desc, info, point, asked, weights }
    }

    fn child_place(&self, index: usize) -> Location {
        self.at.at("children").at(index)
    }

    /// A click selects the child, and a double click goes into what it plays.
    fn respond(&self, response: &Response, index: usize, workspace: &mut Workspace) {
        let play = self.desc.children[index].play.as_ref().filter(|_| response.double_clicked());
        let desc = workspace.project.desc();
        match play {
            Some(play) if desc.trees.contains_key(play) => {
                workspace.selection.select(Location::of("trees").at(play));
            }
            Some(play) if desc.clips.contains_key(play) => {
                workspace.selection.reveal(&Location::of("clips").at(play));
            }
            _ if response.clicked() => workspace.selection.select(self.child_place(index)),
            _ => {}
        }
    }

    /// A child's name over a bar as long as its weight; in a direct tree, beside its slider.
    fn row(&self, ui: &mut Ui, index: usize, workspace: &mut Workspace) {
        let (child, weight) = (&self.desc.children[index], self.weights[index]);
        let (_, mut rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let by = child.by.as_ref().filter(|_| self.desc.blend == TreeKind::Direct);
        if let Some((by, run)) = by.zip(workspace.run.as_ref()) {
            let (left, right) = rect.split_left_right_at_fraction(0.6);
            let builder = UiBuilder::new().id_salt(index).max_rect(right.shrink2(vec2(8.0, 3.0)));
            let mut value = asked(run, by);
            if parameters::slider(
                &mut ui.new_child(builder),
                &format!("child {by}"),
                &mut value,
                Rangef::new(0.0, 1.0),
            ) {
                workspace.give(set(by, value));
            }
            rect = left;
        }
        let name = by.map_or(child_name(child), |by| format!("{}, by {by}", child_name(child)));
        let response = ui.interact(rect, ui.make_persistent_id(("child", index)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("{name} weighs {weight:.2}"))
        });
        self.respond(&response, index, workspace);

        let (painter, colour, font) =
            (ui.painter(), theme::series(index), FontId::proportional(13.0));
        let is_selected = workspace.selection.contains(&self.child_place(index));
        let idle = if response.hovered() { theme::RAISED } else { theme::PANEL };
        painter.rect_filled(rect, 4.0, if is_selected { theme::SELECTED } else { idle });
        let bar = rect.with_max_x(rect.left() + rect.width() * weight.min(1.0));
        painter.rect_filled(bar, 4.0, colour.gamma_multiply(0.3));
        painter.circle_filled(rect.left_center() + vec2(12.0, 0.0), 4.0, colour);
        let name = text::fitted(painter, &name, font.clone(), rect.width() - 66.0, 1);
        painter.galley(
            pos2(rect.left() + 24.0, rect.center().y - name.size().y / 2.0),
            name,
            theme::TEXT,
        );
        let shade = if weight > 0.0 { theme::TEXT } else { theme::WEAK };
        painter.text(
            rect.right_center() - vec2(8.0, 0.0),
            Align2::RIGHT_CENTER,
            format!("{weight:.2}"),
            font,
            shade,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_on_show_are_those_that_play() {
        let plane = "by = ['x', 'y'], children = [{ play = 'Run', at = [0, 2] }, { play = 'Idle', at = [0, 0] }, { play = 'Walk', at = [1, -1] }]";
        let trees = [
            "blend = '1d', by = 'x', positions = 'speed', children = [{ play = 'Run' }, { play = 'Idle' }, { play = 'Walk' }]".to_owned(),
            "blend = 'direct', normalize = true, children = [{ play = 'Run', by = 'y' }, { play = 'Idle', by = 'x' }]".to_owned(),
            format!("blend = 'simple_directional', {plane}"),
            format!("blend = 'freeform_directional', {plane}"),
            format!("blend = 'freeform_cartesian', {plane}"),
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for tree in trees {
            let text = format!(
                "format = 1\nmodel = 'mannequin.glb'\nroot_motion = 'Root'\n\
                 parameters = {{ x = 0.0, y = 0.0 }}\ntrees.mix = {{ {tree} }}\n\
                 [[layers]]\nname = 'Base'\nstates.Move.play = 'mix'"
            );
            let hero = sinew::builtin::with_controller(&text).unwrap();
            let (mut run, info) = (Run::new(&hero), hero.tree("mix").unwrap());
            for _ in 0..20 {
                ["x", "y"].iter().for_each(|by| run.give(set(by, 4.0 * rng.f32() - 1.0)).unwrap());
                run.advance(1);
                let blend = Blend::new(Location::default(), &hero.desc().trees["mix"], &info, &run);
                let layer = run.animator().layers().next().unwrap();
                for (child, shown) in blend.desc.children.iter().zip(blend.weights) {
                    let playing = layer.clips().find(|clip| clip.name == child_name(child));
                    assert!(
                        (playing.map_or(0.0, |clip| clip.weight) - shown).abs() < 1e-6,
                        "{tree}"
                    );
                }
            }
        }
    }
}
