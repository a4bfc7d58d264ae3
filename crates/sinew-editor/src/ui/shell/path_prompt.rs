//! Asks for a path. It needs nothing of the desktop, though it can hand over to the desktop's dialog.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Frame, Key, RichText, ScrollArea, Sides, TextEdit, Ui};

use crate::project::Task;
use crate::ui::theme;

/// What the path is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    File,
    NewFile,
    Folder,
}

pub(crate) struct PathPrompt {
    wanted: Wanted,
    text: String,
    /// A folder as it was typed, and what is in it. The names of folders end with a separator.
    listing: Option<(String, Vec<String>)>,
    desktop: Option<Task<Option<PathBuf>>>,
    /// Whether the text has been changed other than by typing.
    is_fresh: bool,
}

impl PathPrompt {
    /// It starts in `folder`, with `name` filled in.
    pub(crate) fn new(wanted: Wanted, folder: &Path, name: &str) -> Self {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let text = folder.join(name).to_string_lossy().trim_start_matches(r"\\?\").to_owned();
        Self { wanted, text, listing: None, desktop: None, is_fresh: true }
    }

    /// Gives the path once it is chosen. Cancelling closes `ui`.
    pub(crate) fn show(&mut self, ui: &mut Ui, verb: &str) -> Option<PathBuf> {
        ui.set_width(560.0);
        let mut is_chosen = self.field(ui);
        let frame = Frame::new().fill(theme::CANVAS).corner_radius(4).inner_margin(4);
        is_chosen |= frame.show(ui, |ui| self.list(ui)).inner;
        ui.add_space(4.0);
        let (is_browsing, is_confirmed) = Sides::new().show(
            ui,
            |ui| ui.add_enabled(self.desktop.is_none(), Button::new("Desktop's dialog…")).clicked(),
            |ui| {
                let is_confirmed = ui.add(Button::new(verb).fill(theme::SELECTED)).clicked();
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
                is_confirmed
            },
        );
        if is_browsing {
            self.ask_desktop(ui);
        }
        if self.desktop.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
            return self.desktop.take_if(|task| task.is_done())?.finish()?;
        }
        let path = PathBuf::from(self.text.trim().trim_matches('"'));
        if (is_chosen || is_confirmed) && self.wanted != Wanted::Folder && path.is_dir() {
            self.go_to(path.join("").to_string_lossy().into_owned());
            return None;
        }
        (is_chosen || is_confirmed).then_some(path).filter(|path| !path.as_os_str().is_empty())
    }

    fn go_to(&mut self, text: String) {
        (self.text, self.is_fresh) = (text, true);
    }

    /// Whether Enter was pressed.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let mut shown = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let field = shown.response.response.accessible_name("Path");
        if std::mem::take(&mut self.is_fresh) {
            let end = CCursor::new(self.text.chars().count());
            shown.state.cursor.set_char_range(Some(CCursorRange::one(end)));
            shown.state.store(ui.ctx(), field.id);
            field.request_focus();
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let (folder, name) =
            self.text.split_at(self.text.rfind(is_separator).map_or(0, |at| at + 1));
        let (folder, name) = (folder.to_owned(), name.to_owned());
        self.listing.take_if(|(listed, _)| *listed != folder);
        let (_, all) = self.listing.get_or_insert_with(|| (folder.clone(), entries(&folder)));
        // What has been typed narrows the list, until it is a whole name.
        let is_narrowing = self.wanted == Wanted::File && !all.contains(&name);
        let typed = if is_narrowing { name.to_lowercase() } else { String::new() };
        let shown: Vec<&String> =
            all.iter().filter(|entry| entry.to_lowercase().contains(&typed)).collect();

        let (mut clicked, height) = (None, ui.spacing().interact_size.y);
        let area =
            ScrollArea::vertical().auto_shrink(false).max_height(300.0).min_scrolled_height(300.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        area.id_salt(&folder).show_rows(ui, height, shown.len(), |ui, visible| {
            for &entry in &shown[visible] {
                let color = if entry.ends_with(is_separator) { theme::ACCENT } else { theme::TEXT };
                let row = Button::selectable(*entry == name, RichText::new(entry).color(color));
                let row = ui.add(row.truncate().min_size([ui.available_width(), height].into()));
                clicked =
                    row.clicked().then(|| (entry.clone(), row.double_clicked())).or(clicked.take());
            }
        });
        let Some((entry, is_double)) = clicked else { return false };
        let is_folder = entry.ends_with(is_separator);
        let kept = if is_folder && self.wanted == Wanted::NewFile { &name } else { "" };
        let above = Path::new(&folder).parent().filter(|_| entry.starts_with(".."));
        let path = above.map_or_else(
            || folder.clone() + &entry,
            |above| above.join("").to_string_lossy().into(),
        );
        self.go_to(path + kept);
        is_double && !is_folder && entry == name
    }

    fn ask_desktop(&mut self, ui: &Ui) {
        let path = Path::new(&self.text);
        let folder = if path.is_dir() { path } else { crate::project::folder_of(path) };
        let dialog = rfd::AsyncFileDialog::new().set_directory(folder);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.desktop = Some(match self.wanted {
            Wanted::File => await_path(dialog.pick_file()),
            Wanted::NewFile => await_path(dialog.set_file_name(name).save_file()),
            Wanted::Folder => await_path(dialog.pick_folder()),
        });
        ui.ctx().request_repaint();
    }
}

fn await_path(
    answer: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
) -> Task<Option<PathBuf>> {
    Task::start(|| pollster::block_on(answer).map(|file| file.path().to_owned()))
}

/// Folders first, without what is hidden or Unity's `.meta` files.
fn entries(folder: &str) -> Vec<String> {
    let found = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names = found.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_shown = !name.starts_with('.') && !name.ends_with(".meta");
        is_shown
            .then(|| if entry.path().is_dir() { format!("{name}{MAIN_SEPARATOR}") } else { name })
    });
    let mut names: Vec<String> = names.collect();
    names.sort_by_cached_key(|name| (!name.ends_with(is_separator), name.to_lowercase()));
    names.insert(0, format!("..{MAIN_SEPARATOR}"));
    names
}
