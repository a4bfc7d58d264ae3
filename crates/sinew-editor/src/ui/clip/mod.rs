//! A clip's timeline, and its preview in the viewport.

mod axis;
mod catalogue;
mod curves;
mod cut_bar;
mod notes;
mod playhead;
mod reel;
mod source;
mod tracks;
mod understudy;

use std::path::Path;

use eframe::egui::{Checkbox, Context, Frame, Rangef, ScrollArea, Stroke, Ui};
use sinew::RootMotion;
use sinew::animator::desc::ClipDesc;
use sinew::animator::{Key, Location};

use self::axis::{Axis, Zoom};
use self::curves::Plot;
use self::cut_bar::CutBar;
use self::notes::List;
use self::playhead::Playhead;
use self::reel::{Binding, Reel};
use self::source::Source;
use self::tracks::{Sheet, Tracks};
use self::understudy::Understudy;
use super::picker::picker;
use super::sources::Sources;
use super::viewport::{Marks, Preview, Shot};
use super::{shell, theme, widgets};
use crate::{Edit, Project, Workspace};

#[derive(Default)]
pub(crate) struct ClipPanel {
    name: String,
    /// The selection that it last followed.
    followed: Option<Location>,
    playhead: Playhead,
    zoom: Zoom,
    cut_bar: CutBar,
    tracks: Tracks,
    /// The joint that is plotted, by its path.
    joint: Option<String>,
    understudy: Understudy,
    apart: Binding,
    uncut: Binding,
}

impl ClipPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, preview: &mut Preview) {
        let Some(sources) = Sources::of(&workspace.project) else {
            return widgets::placeholder(ui, "Clips show once the controller has loaded");
        };
        let desc = workspace.project.desc().clone();
        let names = catalogue::names(&desc, &sources);
        self.follow(workspace, &names);
        if names.is_empty() {
            return widgets::placeholder(ui, "Neither the controller nor its model has a clip");
        }
        let at = Location::of("clips").at(&self.name);
        let declared = desc.clips.get(&self.name);
        let old = declared.cloned().unwrap_or_else(|| catalogue::own_clip(&self.name));
        let (mut clip, chosen) = (old.clone(), self.tracks.chosen);
        let source = old.from.as_deref().and_then(|from| sources.clip(from)).map(Source::new);
        let reel = self.reel(ui.ctx(), &workspace.project, &sources, &old);
        let shown = reel.as_ref().and_then(|reel| reel.as_ref().ok());

        let bound = shown.map_or(0.0, |reel| reel.animation.duration());
        let span = source.map_or([0.0, bound], |source| source.span(&old));
        self.playhead.duration = span[1] - span[0];
        self.playhead.rate = source.map_or(30.0, |source| source.rate);
        let sprites = shown.and_then(|reel| reel.animation.sprite_tracks().next());
        self.playhead.starts =
            sprites.iter().flat_map(|(_, track)| track.keys()).map(|key| key.0).collect();
        self.playhead.advance(ui, shown.map(|reel| &reel.animation));
        if let Some((reel, joint)) = shown.zip(preview.picked) {
            self.joint =
                (joint < reel.model.rig.joints().len()).then(|| reel.model.rig.path(joint));
        }

        let lock = workspace.project.lock(&at);
        let picked = Frame::new().inner_margin(10).show(ui, |ui| {
            let picked = self.toolbar(ui, &names, &mut clip, lock, shell::home(&workspace.project));
            self.remarks(ui, reel.as_ref());
            if let Some(source) = source.filter(|source| source.duration() > 0.0) {
                let bar =
                    ui.add_enabled_ui(lock.is_none(), |ui| self.cut_bar.show(ui, source, span));
                clip = bar.inner.map_or(clip.clone(), |span| source.cut(&clip, span));
            }
            self.timeline(ui, &mut clip, shown, lock.is_none());
            picked
        });
        preview.shot = self.shot(ui.ctx(), &workspace.project, &sources, &old, shown);

        // A NaN in the file is unequal to itself, and must not count as a change.
        let is_changed = clip != old && format!("{clip:?}") != format!("{old:?}");
        if is_changed {
            workspace.edit(Edit::change(&at, &declared, &Some(&clip)));
        }
        if let Some(name) = picked.inner {
            workspace.selection.select(Location::of("clips").at(&name));
            self.open(name);
        } else if is_changed || chosen != self.tracks.chosen {
            workspace.selection.select(at);
        }
    }

    fn open(&mut self, name: String) {
        if name != self.name {
            (self.name, self.zoom, self.tracks) = (name, Zoom::default(), Tracks::default());
            (self.playhead.time, self.playhead.before) = (0.0, RootMotion::NONE);
        }
    }

    /// Opens the clip that is selected, or the first that a selected state or tree plays.
    fn follow(&mut self, workspace: &Workspace, names: &[String]) {
        let (desc, current) = (workspace.project.desc(), workspace.selection.current());
        if self.followed.as_ref() != current {
            self.followed = current.cloned();
            if let Some(name) = current.and_then(|at| catalogue::played(desc, at)) {
                self.open(name);
            }
            if let Some([_, _, Key::Name(key), Key::Index(index), ..]) = current.map(|at| &at.0[..])
            {
                let list = List::ALL.into_iter().find(|list| list.key() == key);
                self.tracks.chosen = list.map(|list| (list, *index));
            }
        }
        if !names.contains(&self.name) {
            self.open(names.first().cloned().unwrap_or_default());
        }
    }

    /// The clip as the controller plays it; or bound apart, if it has no such clip or another
    /// character is to play it. `None` while that is under way.
    fn reel(
        &mut self,
        ctx: &Context,
        project: &Project,
        sources: &Sources,
        clip: &ClipDesc,
    ) -> Option<Result<Reel, String>> {
        let target = match self.understudy.name() {
            Some(_) if clip.from.as_deref().is_some_and(|from| sources.clip(from).is_none()) => {
                return Some(Err("its source is not at hand, as in a cooked file".into()));
            }
            Some(_) => self.understudy.model(ctx)?,
            None => {
                match project.character().and_then(|own| Reel::new(own.model(), own, &self.name)) {
                    Some(reel) => return Some(Ok(reel)),
                    None => Ok(sources.own().1.clone()),
                }
            }
        };
        let bound = |target| self.apart.reel(ctx, (project, sources), (&self.name, clip), &target);
        target.map_or_else(|why| Some(Err(why)), bound)
    }

    /// While the range is dragged, the source's pose at the handle; otherwise the playhead's.
    fn shot(
        &mut self,
        ctx: &Context,
        project: &Project,
        sources: &Sources,
        clip: &ClipDesc,
        reel: Option<&Reel>,
    ) -> Option<Shot> {
        let (reel, name) = (reel?, &self.name);
        if self.cut_bar.is_near {
            let mut whole = clip.clone();
            (whole.frames, whole.range, whole.loop_pose) = (None, None, false);
            let uncut = self.uncut.reel(ctx, (project, sources), (name, &whole), &reel.model);
            if let (Some(Ok(uncut)), Some((_, time))) = (uncut, self.cut_bar.held) {
                return Some(uncut.shot(
                    time,
                    RootMotion::NONE,
                    format!("{name}, uncut  ·  {time:.2} s"),
                ));
            }
        }
        let Playhead { time, before, .. } = self.playhead;
        let on = self.understudy.name().map(|other| format!(" on {other}")).unwrap_or_default();
        let chosen = self.joint.as_ref().and_then(|_| self.plotted_joint(reel));
        let marks = Marks { chosen, picks_joints: true, ..Marks::default() };
        Some(Shot { marks, ..reel.shot(time, before, format!("{name}{on}  ·  {time:.2} s")) })
    }

    /// Returns the clip that was chosen.
    fn toolbar(
        &mut self,
        ui: &mut Ui,
        names: &[String],
        clip: &mut ClipDesc,
        lock: Option<&str>,
        folder: &Path,
    ) -> Option<String> {
        let options = || names.iter().map(|name| (name.clone(), name.clone())).collect();
        let row = ui.horizontal_wrapped(|ui| {
            let picked = picker(ui, "Clip to show", &self.name, 150.0, options);
            self.playhead.buttons(ui);
            for (is_on, name) in [(&mut clip.looping, "Loop"), (&mut clip.loop_pose, "Loop pose")] {
                let tick = ui.add_enabled(lock.is_none(), Checkbox::new(is_on, name));
                tick.accessible_name(format!("{name} in the timeline"))
                    .on_disabled_hover_text(lock.unwrap_or(""));
            }
            self.understudy.menu(ui, folder);
            picked
        });
        ui.add_space(4.0);
        row.inner
    }

    fn remarks(&self, ui: &mut Ui, reel: Option<&Result<Reel, String>>) {
        match reel {
            Some(Err(why)) => {
                _ = ui.colored_label(theme::ERROR, format!("It cannot be previewed: {why}"))
            }
            Some(Ok(reel)) if self.understudy.name().is_some() => {
                reel.left_out().map(|what| ui.colored_label(theme::WARNING, what));
            }
            _ => {}
        }
    }

    fn timeline(&mut self, ui: &mut Ui, clip: &mut ClipDesc, reel: Option<&Reel>, can_edit: bool) {
        let (room, duration) = (ui.available_rect_before_wrap(), self.playhead.duration);
        let axis = Axis::new(room.x_range(), self.zoom.of(duration));
        if let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(room))
        {
            let (factor, pan) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta().x));
            self.zoom.change(axis, pointer.x, factor, pan);
        }
        let ruler = axis::ruler(ui, axis, self.playhead.rate);
        self.playhead.scrub(&ruler, axis);
        let mut stretches = vec![ruler.rect.y_range()];
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let top = ui.cursor().top();
            ui.add_enabled_ui(can_edit, |ui| {
                let mut sheet = Sheet { clip, playhead: &mut self.playhead, axis };
                List::ALL.into_iter().for_each(|list| self.tracks.row(ui, list, &mut sheet));
            });
            stretches.push(Rangef::new(top - 4.0, ui.min_rect().bottom()));
            if can_edit {
                self.tracks.fields(ui, clip, duration);
            }
            stretches.extend(reel.into_iter().flat_map(|reel| self.plots(ui, reel, axis)));
        });
        if axis.seconds.contains(self.playhead.time) {
            let (painter, x) = (ui.painter_at(room), axis.x(self.playhead.time));
            for down in stretches.into_iter().filter(|down| down.span() > 1.0) {
                painter.vline(x, down, Stroke::new(1.5, theme::ACTIVE));
            }
        }
    }

    /// Returns the heights that the playhead is to cross.
    fn plots(&mut self, ui: &mut Ui, reel: &Reel, axis: Axis) -> Vec<Rangef> {
        let times = curves::times(axis.seconds, self.playhead.time);
        let own = ui.scope(|ui| {
            curves::sprite_rows(ui, reel, axis, &mut self.playhead);
            for (index, plot) in Plot::of_clip(reel, &times).iter().enumerate() {
                ui.push_id(index, |ui| plot.show(ui, axis, &mut self.playhead));
            }
        });
        let mut stretches = vec![own.response.rect.y_range()];
        let Some(joint) = self.plotted_joint(reel) else { return stretches };
        let rig = &reel.model.rig;
        ui.horizontal(|ui| {
            ui.add_space(axis::GUTTER);
            let moved = (0..rig.joints().len()).filter(|&j| reel.animation.clip().claims_joint(j));
            let options = || moved.map(|j| (rig.path(j), rig.joints()[j].name.clone())).collect();
            let picked = picker(ui, "Joint to plot", &rig.joints()[joint].name, 150.0, options);
            self.joint = picked.or(self.joint.take());
            ui.weak("or click one in the viewport");
        });
        let plots = Plot::of_joint(reel, joint, &times);
        let rows =
            ui.scope(|ui| plots.iter().for_each(|plot| plot.show(ui, axis, &mut self.playhead)));
        stretches.push(rows.response.rect.y_range());
        stretches
    }

    /// The one that was chosen; or else the hips, or the first that the clip has a track for.
    fn plotted_joint(&self, reel: &Reel) -> Option<usize> {
        let rig = &reel.model.rig;
        let chosen = self.joint.as_ref().and_then(|path| rig.joint(path).ok());
        let hips = reel.controller.ik_rig().ok().map(|rig| rig.hips());
        let mut usual = hips.into_iter().chain(0..rig.joints().len());
        chosen.or_else(|| usual.find(|&joint| reel.animation.clip().claims_joint(joint)))
    }
}
