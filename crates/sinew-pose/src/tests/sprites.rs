use crate::{Flipbook, PixelRect, SpriteFrame, SpriteSheet};

/// How much of the right half of a 32-pixel image a linear filter reads at `u`.
fn bleed(u: f32) -> f32 {
    (u * 32.0 - 15.5).clamp(0.0, 1.0)
}

fn sheet(frame: SpriteFrame) -> SpriteSheet {
    SpriteSheet::new("pair", [32, 16], None, vec![frame]).unwrap()
}

#[test]
fn a_linear_filter_never_reads_the_next_cell() {
    let sprite = sheet(SpriteFrame::new("red", PixelRect::new(0, 0, 16, 16))).sprite(0).unwrap();
    let book = Flipbook::new([32, 16], [2, 1], 1.0).unwrap().with_scroll([0.37, 0.0]).unwrap();
    // At a zoom of 1.3 the cell covers 20.8 pixels of the screen.
    let across = || (0..21).map(|pixel| (pixel as f32 + 0.5) / 20.8);
    let worst = |[left, _, right, _]: [f32; 4]| {
        across().map(|t| bleed(left + (right - left) * t)).fold(0.0, f32::max)
    };
    assert!(worst(sprite.uv_inset(0.0)) > 0.2);
    assert_eq!(worst(sprite.uv()), 0.0);
    for time in (0..100).map(|step| step as f32 / 100.0) {
        assert!(across().all(|t| bleed(book.uv(time, [t, 0.5])[0]) == 0.0));
        assert!(across().all(|t| bleed(book.uv(time + 1.0, [t, 0.5])[0]) == 1.0));
    }
}

#[test]
fn a_quad_undoes_trimming_and_rotation() {
    let mut frame = SpriteFrame::new("turned", PixelRect::new(8, 0, 16, 4));
    (frame.is_rotated, frame.offset, frame.pivot) = (true, [1, 2], [3.0, 20.0]);
    let expected = [
        ([-2.0, 2.0], [0.25, 0.0]),
        ([2.0, 2.0], [0.25, 0.25]),
        ([2.0, 18.0], [0.75, 0.25]),
        ([-2.0, 18.0], [0.75, 0.0]),
    ];
    assert_eq!(sheet(frame).sprite(0).unwrap().quad(0.0), expected);
}

#[test]
fn a_flipbook_shows_the_floor_of_time_times_speed_modulo_count() {
    for speed in [12.0, -7.5, 0.0] {
        let book = Flipbook::new([64, 64], [4, 2], speed).unwrap().with_count(7).unwrap();
        for time in (-200..200).map(|step| step as f32 / 64.0) {
            assert_eq!(book.frame(time), (time * speed).floor().rem_euclid(7.0) as u32);
        }
        assert!([f32::NAN, f32::INFINITY, f32::MIN].iter().all(|&time| book.frame(time) < 7));
    }
}

#[test]
fn scrolling_wraps_within_the_cell() {
    let book = Flipbook::new([64, 32], [2, 1], 1.0).unwrap().with_scroll([0.5, -0.25]).unwrap();
    assert_eq!(book.uv(1.0, [0.75, 0.125]), [0.625, 0.875]);
}

#[test]
fn the_shader_is_valid_and_finds_its_fields_in_the_bytes() {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let user = "@group(0) @binding(0) var<uniform> books: array<Flipbook, 2>;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
            return flipbook_uv(books[1], 1.0, uv).xyxy;
        }";
    let module = naga::front::wgsl::parse_str(&[Flipbook::WGSL, user].concat()).unwrap();
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();

    let book = Flipbook::new([90, 80], [4, 3], 2.5).and_then(|book| book.with_count(11));
    let bytes =
        book.unwrap().with_spacing(2, 1).unwrap().with_scroll([0.5, 0.0]).unwrap().to_bytes();
    let declared = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Flipbook"));
    let naga::TypeInner::Struct { members, span } = &declared.unwrap().1.inner else { panic!() };
    let first_word = |offset| u32::from_le_bytes(bytes.as_chunks().0[offset as usize / 4]);
    let fields =
        members.iter().map(|field| (field.name.as_deref().unwrap(), first_word(field.offset)));
    let (scroll, speed) = (0.5_f32.to_bits(), 2.5_f32.to_bits());
    let names = ["image", "grid", "scroll", "speed", "count", "padding", "margin"];
    assert!(fields.eq(names.into_iter().zip([90, 4, scroll, speed, 11, 2, 1])));
    assert_eq!(*span as usize, bytes.len());
}
