use std::sync::Arc;

use sinew_preview::{Error, Film, Format, Frame, Options};

use crate::support::*;

fn is_plate([_, green, _]: Rgb) -> bool {
    green < 120
}

fn captioned(caption: &str, options: &Options) -> Picture {
    let mut film = Film::new();
    film.push(Frame::default().with_caption(caption)).unwrap();
    watch(&film, options).remove(0)
}

fn with_events(frames: usize, events: impl Fn(usize) -> Vec<&'static str>) -> Vec<Picture> {
    let mut film = Film::new();
    (0..frames).for_each(|frame| film.push(Frame::default().with_events(events(frame))).unwrap());
    watch(&film, &small())
}

#[test]
fn a_caption_is_light_text_on_a_plate_at_the_top_left() {
    let picture = captioned("Idle → Ход", &small());
    let plate = picture.span(is_plate);
    assert!(plate.left < 16 && plate.bottom < 32, "{plate:?}");
    let inside = picture.crop(
        plate.left + 3,
        plate.top + 3,
        plate.right - plate.left - 6,
        plate.bottom - plate.top - 6,
    );
    assert!(inside.count(|pixel| !is_plate(pixel)) > 50);
    assert_eq!(captioned(" \n", &small()).count(is_plate), 0);
    assert!(captioned("a\r\nb", &small()) == captioned("a\nb", &small()));
}

#[test]
fn long_and_strange_text_stays_inside_the_picture() {
    for line in ["W".repeat(100_000), "走\0\u{202E}😀\u{301}\t".repeat(500)] {
        let plates = captioned(&format!("{line}\n").repeat(9), &small()).span(is_plate);
        assert!((100..SIDE - 8).contains(&plates.right) && plates.bottom < 96, "{plates:?}");
    }
}

#[test]
fn an_event_lingers_for_a_second() {
    let pictures = with_events(30, |frame| if frame == 2 { vec!["step"] } else { vec![] });
    let showing: Vec<usize> = (0..30).filter(|&frame| pictures[frame] != pictures[0]).collect();
    assert_eq!(showing, Vec::from_iter(2..27));
    assert!(pictures[20].span(is_plate).top > SIDE / 2);
}

#[test]
fn a_repeated_event_flashes_again_rather_than_piling_up() {
    let pictures =
        with_events(11, |frame| if frame % 10 == 0 { vec!["step", "step"] } else { vec![] });
    assert!(pictures[10] == pictures[0] && pictures[10] != pictures[9]);
    let two = with_events(1, |_| vec!["step", "hit"]);
    assert!(two[0].span(is_plate).top + 15 < pictures[0].span(is_plate).top);
}

#[test]
fn the_fallback_font_draws_only_what_the_bundled_one_lacks() {
    let mut options = small();
    options.fallback_font = Some(fallback_font());
    let ink = |options| captioned("走", options).count(|pixel| pixel == [255; 3]);
    let plain = small();
    assert!(ink(&options) > ink(&plain) + 60);
    assert!(captioned("Walk", &options) == captioned("Walk", &plain));
}

#[test]
fn a_fallback_that_is_not_a_font_is_refused() {
    let mut options = small();
    options.fallback_font = Some(Arc::from(&b"not a font"[..]));
    let mut film = Film::new();
    film.push(Frame::default()).unwrap();
    assert!(matches!(film.render(Format::Gif, &options, |_, _| {}), Err(Error::Font(_))));
}
