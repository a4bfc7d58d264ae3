//! The character: as it runs, or as the Clip or Avatar tab would have it.

mod bones;
mod camera;
mod canvas;
mod figure;
mod ground;
mod handle;
mod shot;
mod stage;
mod targets;

use eframe::egui::{
    Align2, Button, Color32, FontId, Frame, Key, Modifiers, Painter, PointerButton, Pos2, Rect,
    Response, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use eframe::egui_wgpu::RenderState;
use indexmap::IndexMap;
use sinew::assets::{Format, Imported};
use sinew::outfit::Outfit;
use sinew::{Affine, LoadedModel, Sprite, Vec3};

use self::bones::Bones;
use self::camera::{Lens, Orbit};
use self::figure::Figure;
pub(crate) use self::ground::round_step;
pub(crate) use self::shot::{Look, Marks, Shot};
use self::stage::{Drawn, Stage};
use self::targets::Targets;
use super::{theme, widgets};
use crate::{Run, Tab, Workspace};

/// How much of its past a running character trails behind it.
const TRAIL_TICKS: usize = 20 * Run::FPS as usize;

/// What passes between the viewport and the tab that has borrowed it.
#[derive(Default)]
pub(crate) struct Preview {
    /// What to show next, in place of the run.
    pub shot: Option<Shot>,
    /// The joint that has just been clicked.
    pub picked: Option<usize>,
}

#[derive(Default)]
pub(crate) struct ViewportPanel {
    pub preview: Preview,
    orbit: Orbit,
    shows: Shows,
    figure: Option<(Look, bool, Figure)>,
    stage: Option<Result<Stage, sinew_gpu::Error>>,
    targets: Targets,
    /// The run's sprites by target, each of which stays until it is replaced.
    sprites: IndexMap<String, Sprite>,
    /// The project's generation and the run's tick that those are from.
    sprites_of: [u64; 2],
    /// The run's outfit, and its meshes as a model.
    worn: Option<(Outfit, LoadedModel)>,
}

struct Shows {
    mesh: bool,
    bones: bool,
    trail: bool,
    targets: bool,
}

impl Default for Shows {
    fn default() -> Self {
        Self { mesh: true, bones: false, trail: true, targets: false }
    }
}

impl ViewportPanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        gpu: Option<&RenderState>,
    ) {
        let lent = self.preview.shot.take().filter(|_| workspace.selection.tab != Tab::Graph);
        self.preview.picked = None;
        let is_run = lent.is_none();
        let Some(shot) = lent.or_else(|| {
            Some(self.shot_of(workspace.run.as_ref()?, workspace.project.generation()))
        }) else {
            let text =
                if workspace.project.is_busy() { "Loading…" } else { "Nothing can run yet" };
            return widgets::placeholder(ui, text);
        };
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        if rect.size().min_elem() < 1.0 {
            return;
        }
        let (painter, joints) = (ui.painter_at(rect), shot.pose.model_matrices());
        let key = (Look(shot.model.clone()), shot.is_flat());
        let known =
            self.figure.take().filter(|(look, is_flat, _)| (look, is_flat) == (&key.0, &key.1));
        let figure = known.map_or_else(|| Figure::measure(&shot, &joints), |(.., figure)| figure);
        let lens = self.aim(ui, &response, &shot, &joints, &figure);

        let scale = self.paint_ground(&painter, &lens, &shot, &joints, &figure);
        let drawn = self.draw(ui, gpu, &shot, &lens);
        if let Some(picture) = drawn.picture {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(picture, rect, whole, Color32::WHITE);
        }
        let mut caption = shot.caption.clone();
        if figure.is_a_point && !(shot.has_mesh() || shot.is_flat()) {
            caption += "  ·  no mesh, bones or sprites to draw";
        }
        if shot.is_flat() {
            let names: Vec<&str> = shot.sprites.iter().map(Sprite::name).collect();
            caption = format!("{caption}  ·  {}", names.join(", "));
        } else {
            let bones = Bones::new(&shot, &joints, &figure, &lens);
            self.preview.picked = self.paint_bones(&painter, &response, &bones, &shot, &drawn);
        }
        response
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Viewport: {caption}")));
        footer(&painter, &caption, &scale, &drawn);

        let has_targets = is_run && self.shows.targets;
        if let Some(run) = workspace.run.as_mut().filter(|_| has_targets) {
            self.targets.drag(ui, &painter, &lens, figure.size, run);
        }
        let mut tools = ui.new_child(UiBuilder::new().max_rect(rect.shrink(6.0)));
        let is_pressed = response.contains_pointer()
            && !ui.ctx().egui_wants_keyboard_input()
            && super::widgets::take_key(ui, Modifiers::NONE, Key::F);
        let is_reframed = self.toolbar(&mut tools, &shot, is_run) || is_pressed;
        if has_targets {
            let above_caption = rect.shrink(6.0).with_min_y(rect.bottom() - 46.0);
            self.targets
                .toolbar(&mut ui.new_child(UiBuilder::new().max_rect(above_caption)), workspace);
        }
        if is_reframed {
            self.orbit.recenter();
        }
        self.figure = (!is_reframed).then_some((key.0, key.1, figure));
    }

    fn shot_of(&mut self, run: &Run, generation: u64) -> Shot {
        let [bound, tick] = std::mem::replace(&mut self.sprites_of, [generation, run.tick()]);
        let sprites = &mut self.sprites;
        if bound != generation || tick > run.tick() {
            sprites.clear();
        }
        sprites
            .extend(run.step().sprites().map(|(target, sprite)| (target.into(), sprite.clone())));
        let (character, trail) = (run.character(), run.trail());
        let forgotten = trail.len().saturating_sub(TRAIL_TICKS);
        let caption = format!("{:.2} s", run.tick() as f64 / Run::FPS);
        self.worn.take_if(|(known, _)| Some(&*known) != run.outfit());
        let worn = run.outfit().map(|outfit| {
            let as_model =
                || (outfit.clone(), Imported::new(outfit.to_model(), Format::Gltf).into());
            self.worn.get_or_insert_with(as_model).1.clone()
        });
        Shot {
            worn,
            ground: run.scripted().iter().flat_map(|scripted| scripted.ground()).collect(),
            placement: run.root(),
            sprites: sprites.values().cloned().collect(),
            trail: trail.skip(forgotten).collect(),
            ..Shot::new(character.model(), run.pose().clone(), caption).facing_as(character)
        }
    }

    /// Moves the camera as the user asks.
    fn aim(
        &mut self,
        ui: &Ui,
        response: &Response,
        shot: &Shot,
        joints: &[Affine],
        figure: &Figure,
    ) -> Lens {
        let center = shot.placement.transform_point(figure.focus(joints));
        let lens = |orbit: &Orbit| match shot.is_flat() {
            true => orbit.flat_lens(response.rect, center, figure.size, ui.pixels_per_point()),
            false => orbit.lens(response.rect, center, figure.size, figure.facing),
        };
        let (modifiers, zoom) = ui.input(|input| {
            (input.modifiers, input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp())
        });
        let pans = modifiers.alt || modifiers.shift || response.dragged_by(PointerButton::Middle);
        if response.dragged() && (pans || shot.is_flat()) {
            self.orbit.pan(response.drag_delta(), &lens(&self.orbit), figure.size);
        } else {
            self.orbit.turn(response.drag_delta());
        }
        if response.contains_pointer() {
            self.orbit.zoom(zoom);
        }
        lens(&self.orbit)
    }

    /// Returns what it has to say of the scale.
    fn paint_ground(
        &self,
        painter: &Painter,
        lens: &Lens,
        shot: &Shot,
        joints: &[Affine],
        figure: &Figure,
    ) -> String {
        ground::backdrop(painter, lens);
        if shot.is_flat() {
            ground::crosshair(painter, lens, shot.placement.translation);
            return format!("{:.0}%", 100.0 * lens.scale() * painter.pixels_per_point());
        }
        let step = ground::grid(painter, lens, figure.floor);
        let beneath =
            Vec3 { y: figure.floor, ..shot.placement.transform_point(figure.core(joints)) };
        ground::shadow(painter, lens, beneath, 0.32 * figure.size);
        shot.ground.iter().for_each(|block| ground::block(painter, lens, block));
        if self.shows.trail {
            ground::trail(painter, lens, &shot.trail, figure.floor);
        }
        let decimals = (-step.log10() - 0.01).ceil().max(0.0) as usize;
        format!("grid {step:.decimals$}")
    }

    fn draw(&mut self, ui: &Ui, gpu: Option<&RenderState>, shot: &Shot, lens: &Lens) -> Drawn {
        let is_wanted = shot.is_flat() || shot.has_mesh() && self.shows.mesh;
        let Some(gpu) = gpu.filter(|_| is_wanted) else { return Drawn::default() };
        match self.stage.get_or_insert_with(|| Stage::new(gpu, lens)) {
            Ok(stage) => stage.draw(ui.ctx(), shot, lens),
            Err(error) => Drawn { fault: Some(error.to_string()), ..Drawn::default() },
        }
    }

    /// Returns the joint that was clicked.
    fn paint_bones(
        &self,
        painter: &Painter,
        response: &Response,
        bones: &Bones,
        shot: &Shot,
        drawn: &Drawn,
    ) -> Option<usize> {
        let is_alone = drawn.picture.is_none();
        let is_shown = is_alone || self.shows.bones || shot.marks.weights.is_some();
        if is_shown {
            bones.paint(painter, is_alone);
        }
        if let Some(joint) = shot.marks.chosen {
            bones.ring(painter, joint, theme::ACCENT);
        }
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let joint = bones.joint_at(pointer.filter(|_| is_shown || shot.marks.picks_joints)?)?;
        bones.ring(painter, joint, theme::TEXT);
        let name = &shot.pose.rig().joints()[joint].name;
        tag(painter, bones.on_screen(joint)? + vec2(12.0, 0.0), name);
        (response.clicked() && shot.marks.picks_joints).then_some(joint)
    }

    /// Returns whether the user asked for the character to be framed.
    fn toolbar(&mut self, ui: &mut Ui, shot: &Shot, is_run: bool) -> bool {
        let Shows { mesh, bones, trail, targets } = &mut self.shows;
        let has_body = !shot.is_flat();
        let toggles = [
            (mesh, "Mesh", shot.has_mesh()),
            (bones, "Bones", shot.has_mesh() && shot.marks.weights.is_none()),
            (trail, "Trail", has_body && !shot.trail.is_empty()),
            (targets, "IK", has_body && is_run),
        ];
        let backing = Frame::new().fill(theme::BACKDROP[0].gamma_multiply(0.75)).corner_radius(4);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (is_on, name, _) in toggles.into_iter().filter(|&(.., applies)| applies) {
                ui.toggle_value(is_on, name);
            }
            let help = "Drag to orbit, with Alt or the middle button to pan, and scroll to zoom";
            ui.add(Button::new("Frame").frame_when_inactive(false)).on_hover_text(help).clicked()
        };
        backing.show(ui, |ui| ui.horizontal(buttons).inner).inner
    }
}

/// A name that can be read over anything, kept within the picture.
fn tag(painter: &Painter, left: Pos2, text: &str) {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.0), theme::TEXT);
    let rect = Align2::LEFT_CENTER.anchor_size(left, galley.size());
    let rect =
        rect.translate(vec2((painter.clip_rect().right() - 6.0 - rect.right()).min(0.0), 0.0));
    painter.rect_filled(rect.expand2(vec2(4.0, 2.0)), 3.0, theme::CANVAS.gamma_multiply(0.9));
    painter.galley(rect.min, galley, theme::TEXT);
}

fn footer(painter: &Painter, caption: &str, scale: &str, drawn: &Drawn) {
    let (rect, font) = (painter.clip_rect().shrink2(vec2(10.0, 6.0)), FontId::proportional(11.5));
    let scale = if drawn.is_loading { "loading the mesh…" } else { scale };
    let right =
        painter.text(rect.right_bottom(), Align2::RIGHT_BOTTOM, scale, font.clone(), theme::WEAK);
    let mut bottom = rect.bottom();
    let fault = drawn.fault.as_deref().map(|fault| (fault, theme::WARNING));
    for (text, color) in [(caption, theme::TEXT)].into_iter().chain(fault) {
        let galley =
            painter.layout(text.into(), font.clone(), color, right.left() - rect.left() - 8.0);
        bottom -= galley.size().y;
        painter.galley(pos2(rect.left(), bottom), galley, color);
    }
}
