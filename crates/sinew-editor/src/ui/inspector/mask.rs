//! A mask in a few words, and the way to the view that edits it.

use eframe::egui::Label;
use sinew::animator::Location;
use sinew::animator::desc::MaskDesc;

use super::form::Form;
use crate::Tab;
use crate::ui::widgets;

impl Form<'_> {
    /// `owner` is a layer or a clip.
    pub(super) fn mask(&mut self, owner: &Location, mask: Option<&MaskDesc>) {
        let names: Vec<&str> = match mask {
            Some(MaskDesc::Joints(joints)) => joints.iter().map(String::as_str).collect(),
            Some(MaskDesc::Weights(weights)) => weights.keys().map(String::as_str).collect(),
            Some(MaskDesc::Parts(own)) => {
                own.parts.iter().chain(own.joints.keys()).map(String::as_str).collect()
            }
            _ => vec!["Every joint"],
        };
        let summary = if names.is_empty() { "No joint".into() } else { names.join(", ") };
        let is_locked = std::mem::take(&mut self.is_locked);
        self.row("Mask: The joints that it reaches", |form, _| {
            if form.ui.add(widgets::link_button("Open")).accessible_name("Open the mask").clicked()
            {
                form.workspace.selection.select(owner.at("mask"));
                form.workspace.selection.tab = Tab::Avatar;
            }
            form.ui.add(Label::new(summary).truncate());
        });
        self.is_locked = is_locked;
    }
}
