use sinew_assets::{ErrorKind, Format};
use sinew_pose::PixelRect;

use super::writer::*;
use super::*;
use crate::support::{read, read_with};

const RED: Rgba = [255, 0, 0, 255];
const BLUE: Rgba = [0, 0, 255, 255];
const CLEAR: Rgba = [0; 4];

fn frames_of(file: Vec<u8>) -> Vec<Vec<Rgba>> {
    let sheet = read(file).unwrap().model.sheets.remove(0);
    (0..sheet.frames().len()).map(|index| pixels(&sheet.sprite(index).unwrap())).collect()
}

fn dot(chunks: Vec<Vec<u8>>) -> Rgba {
    frames_of(file([1, 1], 32, &[chunks]))[0][0]
}

/// Four empty frames.
fn strip(chunks: Vec<Vec<u8>>) -> Vec<u8> {
    file([8, 8], 32, &[chunks, vec![], vec![], vec![]])
}

/// One of every kind of chunk.
fn sampler() -> Vec<u8> {
    let first = vec![
        palette(&[CLEAR, RED, BLUE]),
        tileset(2, [2, 1], &[0, 0, 1, 2]),
        plain_layer(),
        layer(VISIBLE, [2, 0], 12, 200),
        tag("blink", [0, 1], 2, 3),
        slice("pivot", &[[0, 0, 0, 2, 2, 1, 2]]),
        Cel::on(0).pixels([2, 2], &[0, 1, 2, 1]),
        Cel::on(1).tiles(&[1, 257]),
    ];
    file([4, 2], 8, &[first, vec![Cel::on(0).link(0), Cel::on(1).raw([1, 1], &[2])]])
}

#[test]
fn tags_play_in_their_direction_as_often_as_they_say() {
    let cases: [(u8, u16, &[usize]); 8] = [
        (0, 0, &[1, 2, 3]),
        (0, 2, &[1, 2, 3, 1, 2, 3]),
        (1, 0, &[3, 2, 1]),
        (2, 0, &[1, 2, 3, 2]),
        (2, 1, &[1, 2, 3]),
        (2, 2, &[1, 2, 3, 2, 1]),
        (2, 3, &[1, 2, 3, 2, 1, 2, 3]),
        (3, 0, &[3, 2, 1, 2]),
    ];
    for (direction, repeats, expected) in cases {
        let model = read(strip(vec![tag("走る", [1, 3], direction, repeats)])).unwrap().model;
        assert_eq!(order(&model, "走る"), expected);
    }
    assert_eq!(order(&read(strip(vec![tag("one", [2, 2], 2, 0)])).unwrap().model, "one"), [2]);
}

#[test]
fn without_tags_one_clip_shows_each_frame_for_its_own_duration() {
    let imported = read(strip(vec![])).unwrap();
    assert_eq!(imported.format, Format::Aseprite);
    assert_eq!(timing(&imported.model, "arm"), [0, 100, 300, 600, 1000]);
    assert_eq!(keys(&imported.model, "arm")[2].1.name(), "arm_2");
}

#[test]
fn cels_are_clipped_to_their_own_frame_and_links_repeat_them() {
    let across = [RED, BLUE, RED, BLUE].concat();
    let shifted = |x| Cel { at: [x, 0], ..Cel::on(0) };
    let first = vec![plain_layer(), shifted(-1).pixels([4, 1], &across)];
    let frames = [first, vec![], vec![shifted(1).link(0)], vec![shifted(1).raw([1, 1], &BLUE)]];
    let expected = [[BLUE, RED], [CLEAR, CLEAR], [CLEAR, RED], [CLEAR, BLUE]];
    assert_eq!(frames_of(file([2, 1], 32, &frames)), expected);
}

#[test]
fn hidden_layers_hidden_groups_and_references_are_not_drawn() {
    let blue = |layer| Cel::on(layer).pixels([1, 1], &BLUE);
    let layers = [
        layer(0, [1, 0], 0, 255),
        layer(VISIBLE, [0, 1], 0, 255),
        plain_layer(),
        layer(0, [0, 0], 0, 255),
        layer(VISIBLE | REFERENCE, [0, 0], 0, 255),
    ];
    assert_eq!(dot([&layers[..], &[blue(1), blue(3), blue(4)]].concat()), CLEAR);
    assert_eq!(dot([&layers[..], &[blue(2)]].concat()), BLUE);
}

#[test]
fn layers_mix_by_opacity_blend_mode_and_z_index() {
    let mix = |mode, opacity, cel: Cel| {
        let below = Cel::on(0).pixels([1, 1], &[204, 102, 0, 255]);
        let above = cel.pixels([1, 1], &[51, 102, 255, 255]);
        dot(vec![plain_layer(), layer(VISIBLE, [0, 0], mode, opacity), below, above])
    };
    assert_eq!(mix(0, 85, Cel::on(1)), [153, 102, 85, 255]);
    assert_eq!(mix(0, 255, Cel { opacity: 85, ..Cel::on(1) }), [153, 102, 85, 255]);
    assert_eq!(mix(0, 255, Cel { lift: -1, ..Cel::on(1) }), [204, 102, 0, 255]);
    let modes = [
        (1, [41, 41, 0]),
        (2, [214, 163, 255]),
        (3, [173, 82, 0]),
        (6, [255, 170, 0]),
        (10, [153, 0, 255]),
        (14, [75, 120, 255]),
        (16, [255, 204, 255]),
    ];
    for (mode, expected) in modes {
        assert_eq!(mix(mode, 255, Cel::on(1))[..3], expected, "mode {mode}");
    }
}

#[test]
fn the_clear_index_shows_only_in_a_background_and_grey_has_alpha() {
    let indexed = |flags, colors| {
        let chunks = vec![colors, layer(flags, [0, 0], 0, 255), Cel::on(0).pixels([2, 1], &[0, 1])];
        frames_of(file([2, 1], 8, &[chunks])).remove(0)
    };
    assert_eq!(indexed(VISIBLE, palette(&[RED, BLUE])), [CLEAR, BLUE]);
    assert_eq!(indexed(VISIBLE | BACKGROUND, palette(&[RED, BLUE])), [RED, BLUE]);
    assert_eq!(indexed(VISIBLE, old_palette(1, RED)), [CLEAR, RED]);
    let grey = vec![plain_layer(), Cel::on(0).pixels([1, 1], &[7, 99])];
    assert_eq!(frames_of(file([1, 1], 16, &[grey])), [[[7, 7, 7, 99]]]);
}

#[test]
fn tilemaps_lay_and_flip_their_tiles() {
    let tiles = tileset(2, [2, 1], &[CLEAR, CLEAR, RED, BLUE].concat());
    let chunks = vec![tiles, layer(VISIBLE, [2, 0], 0, 255), Cel::on(0).tiles(&[1, 0, 257])];
    assert_eq!(frames_of(file([6, 1], 32, &[chunks])), [[RED, BLUE, CLEAR, CLEAR, BLUE, RED]]);
}

#[test]
fn a_slice_holds_until_its_next_key_and_one_called_pivot_places_the_pivot() {
    let hit = slice("hit", &[[1, -1, 2, 3, 4, 0, 0], [3, 0, 0, 0, 0, 0, 0]]);
    let model = read(strip(vec![hit, slice("Pivot", &[[2, 1, 1, 4, 4, 2, 6]])])).unwrap().model;
    let frames = model.sheets[0].frames();
    let hits: Vec<_> = frames.iter().map(|frame| Some(frame.slice("hit")?.bounds)).collect();
    let rect = Some(PixelRect::new(-1, 2, 3, 4));
    assert_eq!(hits, [None, rect, rect, None]);
    assert_eq!([frames[1].pivot, frames[3].pivot], [[4.0, 4.0], [3.0, 7.0]]);
}

#[test]
fn faults_are_named() {
    let error = |chunks| read(strip(chunks)).unwrap_err();
    assert_says(error(vec![tag("run", [2, 4], 0, 0)]), &["clip `run`", "2 to 4", "sheet of 4"]);
    assert_says(error(vec![plain_layer(), Cel::on(0).link(0)]), &["frame 0, layer 0", "links"]);
    assert_says(error(vec![Cel::on(5).link(0)]), &["layer 5"]);
}

#[test]
fn nothing_inflates_past_its_stated_size_or_the_limits() {
    let error = |size, bytes: &[u8]| {
        read(strip(vec![plain_layer(), Cel::on(0).pixels(size, bytes)])).unwrap_err()
    };
    assert_says(error([1, 1], &[0; 100_000]), &["1×1"]);
    assert_says(error([2, 2], &[0; 4]), &["2×2"]);
    assert_eq!(error([20_000, 20_000], &[]).kind, ErrorKind::Limit);

    let huge = file([20_000, 20_000], 32, &[vec![]]);
    assert_eq!(read(&huge).unwrap_err().kind, ErrorKind::Limit);
    let server = read_with(&huge, |settings| settings.meshes = false).unwrap();
    assert!(server.model.sheets[0].image().is_none());
}

#[test]
fn cut_and_corrupted_files_never_panic() {
    let whole = sampler();
    assert_eq!(order(&read(&whole).unwrap().model, "blink"), [0, 1, 0, 1]);
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..3000 {
        let mut bytes = whole.clone();
        bytes[random.usize(12..whole.len())] = random.u8(..);
        outcomes[usize::from(read(bytes).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
