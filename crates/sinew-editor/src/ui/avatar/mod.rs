//! The bone map and the masks, which the viewport shows on the character.

mod bone_map;
mod doll;
mod mask;
mod weights;

use eframe::egui::{Frame, Ui};
use sinew::animator::Location;
use sinew::humanoid::Avatar;
use sinew::{LoadedModel, Pose};

use self::bone_map::BoneMapPage;
use self::mask::MaskPage;
use super::sources::Sources;
use super::viewport::{Marks, Preview, Shot};
use super::widgets;
use crate::Workspace;
use crate::document::place;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    BoneMap,
    Mask,
}

#[derive(Default)]
pub(crate) struct AvatarPanel {
    page: Page,
    /// The selection that it last followed.
    followed: Option<Location>,
    bone_map: BoneMapPage,
    mask: MaskPage,
}

impl AvatarPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, preview: &mut Preview) {
        let Some(sources) = Sources::of(&workspace.project) else {
            return widgets::placeholder(ui, "The avatar shows once the controller has loaded");
        };
        let current = workspace.selection.current();
        if self.followed.as_ref() != current && current.is_some_and(|at| place::name(at) == "mask")
        {
            self.page = Page::Mask;
        }
        self.followed = current.cloned();
        Frame::new().inner_margin(10).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.page, Page::BoneMap, "Bone map");
                ui.selectable_value(&mut self.page, Page::Mask, "Masks");
                ui.separator();
                match self.page {
                    Page::BoneMap => self.bone_map.toolbar(ui, &sources),
                    Page::Mask => self.mask.toolbar(ui, workspace),
                }
            });
            ui.add_space(4.0);
            preview.shot = match self.page {
                Page::BoneMap => self.bone_map.show(ui, workspace, &sources, preview.picked),
                Page::Mask => self.mask.show(ui, workspace, preview.picked),
            };
        });
    }
}

/// In its T-pose if it is a humanoid, and otherwise at rest.
fn standing(model: &LoadedModel, avatar: Option<&Avatar>, marks: Marks, caption: String) -> Shot {
    let mut pose = Pose::new(&model.rig);
    for (joint, local) in avatar.iter().flat_map(|avatar| avatar.t_pose()).enumerate() {
        pose.set_local(joint, local);
    }
    let shot = Shot::new(model, pose, caption);
    Shot { marks, facing: avatar.map_or(shot.facing, Avatar::forward), ..shot }
}
