use sinew_assets::{Error, Grid, GridClip, Imported, WarningKind};
use sinew_pose::PixelRect;

use super::*;
use crate::support::{read, read_with, warning_kinds};

/// A 3×2 grid.
fn cut([width, height]: [u32; 2], change: impl FnOnce(&mut Grid)) -> Result<Imported, Error> {
    let mut grid = Grid::new(3, 2);
    change(&mut grid);
    read_with(png(width, height), |settings| settings.grid = Some(grid))
}

#[test]
fn cells_run_row_by_row_between_padding_and_margin() {
    let spaced = |grid: &mut Grid| {
        (grid.padding, grid.margin, grid.count, grid.speed) = (2, 1, Some(5), Some(10.0));
    };
    let imported = cut([30, 14], spaced).unwrap();
    assert_eq!(imported.warnings, []);
    assert_eq!(timing(&imported.model, "arm"), [0, 100, 200, 300, 400, 500]);
    let last = &imported.model.sheets[0].frames()[4];
    assert_eq!((&last.name[..], last.rect), ("arm_4", PixelRect::new(11, 8, 8, 5)));
    assert_eq!(warning_kinds(&cut([31, 14], spaced).unwrap()), [WarningKind::Repaired]);
}

#[test]
fn clips_have_their_own_direction_and_speed() {
    let mut bounce = GridClip::new("bounce", [3, 5]);
    (bounce.ping_pong, bounce.speed) = (true, Some(4.0));
    let clips = vec![GridClip::new("back", [2, 0]), bounce];
    let model = cut([6, 4], |grid| grid.clips = clips).unwrap().model;
    assert_eq!([order(&model, "back"), order(&model, "bounce")], [vec![2, 1, 0], vec![3, 4, 5, 4]]);
    assert_eq!(timing(&model, "back"), [0, 83, 167, 250]);
    assert_eq!(timing(&model, "bounce"), [0, 250, 500, 750, 1000]);
}

#[test]
fn settings_cut_whole_frames_place_the_pivot_and_name_the_target() {
    let imported = read_with(png(32, 8), |settings| {
        (settings.grid, settings.frames) = (Some(Grid::new(4, 1)), Some([1.0, 2.0]));
        (settings.pivot, settings.target) = (Some([0.5, 1.0]), Some("Hat".into()));
        settings.frame_rate = Some(4.0);
    });
    let clip = imported.unwrap().model.clips.remove(0);
    let keys = clip.sprites["Hat"].keys().iter();
    let shown: Vec<_> =
        keys.map(|(time, sprite)| (*time, sprite.index(), sprite.pivot())).collect();
    assert_eq!((shown, clip.duration), (vec![(0.0, 1, [4.0, 8.0]), (0.25, 2, [4.0, 8.0])], 0.5));
}

#[test]
fn faults_are_named() {
    let error = |change: fn(&mut Grid)| cut([6, 4], change).unwrap_err();
    assert_says(error(|grid| grid.columns = 0), &["arm.model", "0 columns"]);
    assert_says(error(|grid| grid.count = Some(7)), &["count is 7", "3×2"]);
    assert_says(error(|grid| grid.count = Some(0)), &["count is 0"]);
    assert_says(error(|grid| grid.padding = u32::MAX), &["padding", "6×4"]);
    assert_says(error(|grid| grid.margin = 2), &["margin of 2"]);
    assert_says(error(|grid| grid.speed = Some(f32::NAN)), &["grid.speed"]);
    assert_says(error(|grid| grid.clips = vec![GridClip::new("run", [4, 6])]), &["clip `run`"]);
    assert_says(read(png(6, 4)).unwrap_err(), &["`grid`"]);
}
