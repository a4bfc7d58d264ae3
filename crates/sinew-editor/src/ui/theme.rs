//! The colours, and egui's style.

use eframe::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};
use sinew::Severity;

/// Behind the graph, timelines and plots, and in text fields.
pub(crate) const CANVAS: Color32 = Color32::from_rgb(0x15, 0x17, 0x1c);
/// Faint lines on the canvas.
pub(crate) const GRID: Color32 = Color32::from_rgb(0x20, 0x23, 0x2a);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1f, 0x22, 0x29);
/// Nodes and buttons.
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x2e, 0x33, 0x3e);
pub(crate) const HOVERED: Color32 = Color32::from_rgb(0x3b, 0x42, 0x50);
pub(crate) const BORDER: Color32 = Color32::from_rgb(0x38, 0x3d, 0x49);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe5, 0xec);
pub(crate) const WEAK: Color32 = Color32::from_rgb(0x98, 0xa0, 0xb0);
/// What is selected.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x5c, 0xa8, 0xff);
/// Behind selected text and rows.
pub(crate) const SELECTED: Color32 = Color32::from_rgb(0x27, 0x47, 0x70);
/// What is playing.
pub(crate) const ACTIVE: Color32 = Color32::from_rgb(0x4f, 0xd1, 0x9b);
/// Entry, and the state that a machine starts in.
pub(crate) const START: Color32 = Color32::from_rgb(0xe8, 0x9b, 0x5a);
pub(crate) const EXIT: Color32 = Color32::from_rgb(0xe0, 0x70, 0x88);
pub(crate) const ANY_STATE: Color32 = Color32::from_rgb(0xa9, 0x92, 0xe8);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xf2, 0xbb, 0x4f);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xff, 0x72, 0x72);

/// Behind the character, from the top down.
pub(crate) const BACKDROP: [Color32; 2] =
    [Color32::from_rgb(0x26, 0x2b, 0x36), Color32::from_rgb(0x39, 0x3f, 0x4b)];
pub(crate) const GROUND_LINE: Color32 = Color32::from_rgb(0x70, 0x79, 0x8a);
pub(crate) const TRAIL: Color32 = WARNING;
pub(crate) const BONE: Color32 = Color32::from_rgb(0x9f, 0xd4, 0xff);
/// Around what must show over any picture.
pub(crate) const OUTLINE: Color32 = Color32::from_black_alpha(170);
/// X, Y and Z.
pub(crate) const AXES: [Color32; 3] = [
    Color32::from_rgb(0xee, 0x78, 0x78),
    Color32::from_rgb(0x94, 0xd0, 0x6a),
    Color32::from_rgb(0x6c, 0xa6, 0xf0),
];
pub(crate) const MASK_BLOCKS: Color32 = Color32::from_rgb(0x5a, 0x60, 0x70);
pub(crate) const MASK_PASSES: Color32 = ACTIVE;

/// What a mask lets through by a weight from 0 to 1.
pub(crate) fn by_weight(weight: f32) -> Color32 {
    MASK_BLOCKS.lerp_to_gamma(MASK_PASSES, weight)
}

/// Tells apart tracks, curves and children.
pub(crate) fn series(index: usize) -> Color32 {
    const ALL: [[u8; 3]; 8] = [
        [0x6c, 0xa6, 0xf0],
        [0xe8, 0x9b, 0x5a],
        [0x6f, 0xc9, 0x9a],
        [0xc0, 0x8c, 0xe8],
        [0xe0, 0xc8, 0x62],
        [0x5f, 0xc4, 0xd4],
        [0xe8, 0x84, 0xa8],
        [0xa4, 0xbf, 0x6a],
    ];
    let [red, green, blue] = ALL[index % ALL.len()];
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn severity(severity: Severity) -> Color32 {
    if severity == Severity::Error { ERROR } else { WARNING }
}

pub(crate) fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // So that a field is finished before a press elsewhere selects something else.
    context
        .options_mut(|own| own.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    context.style_mut_of(egui::Theme::Dark, |style| {
        let sizes = [
            (TextStyle::Small, 11.0),
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Heading, 15.0),
        ];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.combo_height = 360.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (CANVAS, GRID);
        (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
        (visuals.weak_text_color, visuals.hyperlink_color) = (Some(WEAK), ACCENT);
        visuals.window_stroke = Stroke::new(1.0, BORDER);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (SELECTED, Stroke::new(1.0, TEXT));
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill, outline, text) in [
            (&mut widgets.noninteractive, PANEL, BORDER, TEXT),
            (&mut widgets.inactive, RAISED, Color32::TRANSPARENT, TEXT),
            (&mut widgets.hovered, HOVERED, Color32::TRANSPARENT, Color32::WHITE),
            (&mut widgets.active, SELECTED, ACCENT, Color32::WHITE),
            (&mut widgets.open, HOVERED, BORDER, TEXT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke.color) = (Stroke::new(1.0, outline), text);
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
        }
    });
}
