use std::sync::Arc;

use sinew_pose::{Image, PixelRect, SpriteFrame, SpriteSheet};
use sinew_preview::{Film, Format, Frame};

use crate::support::*;

/// Every pixel of the image has a colour of its own.
fn color(x: usize, y: usize) -> Rgb {
    [x as u8, 40 + y as u8, 200]
}

fn sheet([width, height]: [usize; 2], frames: Vec<SpriteFrame>) -> SpriteSheet {
    let (mut bytes, size) = (Vec::new(), [width as u32, height as u32]);
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> =
        (0..width * height).flat_map(|at| color(at % width, at / width)).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    let image = Arc::new(Image::new("", bytes));
    SpriteSheet::new("ramp", size, Some(image), frames).unwrap()
}

fn film_of(sheet: &SpriteSheet) -> Film {
    let mut film = Film::new();
    for index in 0..sheet.frames().len() {
        film.push(Frame::default().with_sprites(sheet.sprite(index))).unwrap();
    }
    film
}

#[test]
fn every_pixel_is_an_exact_square_in_an_apng_and_in_a_gif() {
    // More frames than a GIF's palette is sampled from, each 2×4 and so drawn at a zoom of 24.
    let cell = |index| SpriteFrame::new("", PixelRect::new(2 * index, 0, 2, 4));
    let film = film_of(&sheet([56, 4], (0..28).map(cell).collect()));
    let gif = decode_gif(&film.render(Format::Gif, &small(), |_, _| {}).unwrap());
    for pictures in [watch(&film, &small()), gif] {
        assert_eq!(pictures.len(), 28);
        for (frame, picture) in pictures.iter().enumerate() {
            let expected = |at: usize| color(2 * frame + at % 48 / 24, at / 48 / 24);
            assert!(picture.crop(40, 16, 48, 96).pixels.into_iter().eq((0..48 * 96).map(expected)));
            assert_eq!(picture.count(|pixel| pixel != picture.at(0, 0)), 48 * 96);
        }
    }
}

#[test]
fn a_rotated_and_trimmed_frame_stands_upright_in_its_place() {
    let whole = SpriteFrame::new("", PixelRect::new(0, 0, 4, 4));
    let mut turned = SpriteFrame::new("", PixelRect::new(1, 0, 3, 2));
    (turned.is_rotated, turned.offset, turned.pivot) = (true, [2, 1], whole.pivot);
    let picture = watch(&film_of(&sheet([4, 4], vec![whole, turned])), &small()).remove(1);
    let cell = |x: usize, y: usize| picture.at(16 + 24 * x, 16 + 24 * y);
    assert_eq!([cell(2, 1), cell(3, 1), cell(2, 3)], [color(3, 0), color(3, 1), color(1, 0)]);
    assert_eq!([cell(1, 1), cell(2, 0)], [picture.at(0, 0); 2]);
}

#[test]
fn a_sprite_larger_than_the_picture_is_shown_whole() {
    let wide = SpriteFrame::new("", PixelRect::new(0, 0, 250, 2));
    let picture = watch(&film_of(&sheet([250, 2], vec![wide])), &small()).remove(0);
    assert_eq!([picture.at(2, 64), picture.at(126, 64)], [color(1, 1), color(249, 1)]);
}

#[test]
fn a_sheet_without_an_image_is_named() {
    let frames = vec![SpriteFrame::new("", PixelRect::default())];
    let sprite = SpriteSheet::new("ghost", [1, 1], None, frames).unwrap().sprite(0);
    let error = Film::new().push(Frame::default().with_sprites(sprite)).unwrap_err();
    assert_eq!(error.to_string(), "cannot draw the sheet `ghost`: it has no image");
}
