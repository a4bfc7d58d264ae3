//! Sprite sheets of every kind.

mod aseprite;
mod corpus;
mod grid;
mod json;
mod writer;

use std::io::Cursor;

use sinew_pose::{Model, Sprite};

type Rgba = [u8; 4];

/// An empty image.
fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&vec![0; (width * height) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

/// Those of a sprite's rectangle, row by row.
fn pixels(sprite: &Sprite) -> Vec<Rgba> {
    let mut decoder = png::Decoder::new(Cursor::new(&sprite.sheet().image().unwrap().bytes));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    let (rect, width) = (sprite.frame().rect, sprite.sheet().size()[0] as usize);
    let rows = bytes.as_chunks().0.chunks(width).skip(rect.y as usize).take(rect.height as usize);
    rows.flat_map(|row| &row[rect.x as usize..][..rect.width as usize]).copied().collect()
}

fn keys<'a>(model: &'a Model, clip: &str) -> &'a [(f32, Sprite)] {
    model.clip(clip).unwrap().sprites["Body"].keys()
}

/// The frames that a clip shows.
fn order(model: &Model, clip: &str) -> Vec<usize> {
    keys(model, clip).iter().map(|(_, sprite)| sprite.index()).collect()
}

/// When each frame of a clip appears, and then when it ends, in milliseconds.
fn timing(model: &Model, clip: &str) -> Vec<u32> {
    let times = keys(model, clip).iter().map(|(time, _)| *time);
    let end = model.clip(clip).unwrap().duration;
    times.chain([end]).map(|seconds| (seconds * 1000.0).round() as u32).collect()
}

#[track_caller]
fn assert_says(error: impl ToString, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
