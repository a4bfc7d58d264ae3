use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::{Rect, UVec3, Vec2};
use bevy_sinew::prelude::*;
use bevy_sprite::{Anchor, Sprite};

use crate::stage::Stage;

const IMAGE: &[u8] = include_bytes!("../../../sinew/examples/sprout/sprout.png");
const SPROUT: &str = include_str!("../../../sinew/examples/sprout/sprout.toml");

fn sprout(stage: &mut Stage) -> Animator {
    stage.add("sprout.png", IMAGE);
    stage.add("sprout.toml", SPROUT);
    Animator::new(stage.loaded("sprout.toml")).with("x", 1.0).with("y", 0.0)
}

#[test]
fn a_sprite_shows_the_chosen_frame_wherever_the_game_puts_it() {
    let mut stage = Stage::new();
    let animator = sprout(&mut stage);
    stage.spawn(animator.clone());
    stage.spawn((animator.clone(), Sprite::default()));
    stage.spawn((animator, children![(Name::new("Body"), Sprite::default())]));
    stage.frames(12);

    let sprites = stage.all::<Sprite>();
    assert_eq!(sprites.len(), 3);
    assert_eq!(stage.resource::<Assets<Image>>().len(), 1);
    for entity in sprites {
        let sprite = stage.the::<Sprite>(entity);
        let cell = stage.resource::<Assets<Image>>().get(&sprite.image).unwrap().size_f32() / 4.0;
        let corner = cell * Vec2::new(1.0, 2.0);
        assert_eq!(sprite.rect, Some(Rect::from_corners(corner, corner + cell)));
        assert_eq!(*stage.the::<Anchor>(entity), Anchor::BOTTOM_CENTER);
    }
}

#[test]
fn a_target_that_a_reload_removes_stops_showing() {
    let mut stage = Stage::new();
    let animator = sprout(&mut stage);
    let bare = stage.spawn(animator.clone()).id();
    let own = stage.spawn((animator.clone(), Sprite::default())).id();
    let named = stage.spawn(animator).id();
    let child = stage.spawn((Name::new("Body"), Sprite::default(), ChildOf(named))).id();
    stage.frames(2);
    let before = stage.all::<Sprite>();

    stage.reload(bare, "sprout.toml", SPROUT.replace("pivot =", "target = 'Hat'\npivot ="));
    stage.frames(2);
    let (kept, new): (Vec<_>, Vec<_>) =
        stage.all::<Sprite>().into_iter().partition(|sprite| before.contains(sprite));
    let shows = |sprite| stage.the::<Sprite>(sprite).rect.is_some_and(|rect| !rect.is_empty());
    assert_eq!((before.len(), kept.len(), new.len()), (3, 2, 2));
    assert!(shows(own) && !shows(child));
    assert!(new.iter().all(|&hat| shows(hat) && stage.the::<Name>(hat).as_str() == "Hat"));
}

#[test]
fn a_trimmed_and_turned_frame_stands_upright_on_its_pivot() {
    let mut stage = Stage::new();
    let frame = r#"{ "filename": "lean", "frame": { "x": 3, "y": 4, "w": 8, "h": 10 }, "rotated": true,
        "trimmed": true, "spriteSourceSize": { "x": 2, "y": 6, "w": 8, "h": 10 },
        "sourceSize": { "w": 16, "h": 16 }, "pivot": { "x": 0.5, "y": 1 } }"#;
    stage.add("packed.png", IMAGE);
    stage.add(
        "packed.json",
        format!(r#"{{ "frames": [{frame}], "meta": {{ "image": "packed.png" }} }}"#),
    );
    let player = Player::new(stage.loaded("packed.json")).looping("lean");
    let [plain, flipped] = [false, true]
        .map(|flip_x| stage.spawn((player.clone(), Sprite { flip_x, ..Sprite::default() })).id());
    stage.frames(2);
    assert_eq!(*stage.the::<Anchor>(plain), Anchor(Vec2::new(0.25, -0.5)));
    assert_eq!(*stage.the::<Anchor>(flipped), Anchor(Vec2::new(-0.25, -0.5)));

    // Each pixel must be the one that Sinew's own quad puts there.
    let images = stage.resource::<Assets<Image>>();
    let upright = images.get(&stage.the::<Sprite>(plain).image).unwrap();
    let (_, sheet) = images.iter().find(|(_, image)| image.width() > 8).unwrap();
    let quad = stage.the::<LastStep>(plain).sprite("Body").unwrap().quad(0.0);
    let [_, _, right, top_left] = quad.map(|(_, uv)| Vec2::from(uv) * sheet.size_f32());
    let (across, down) =
        ((right - top_left) / 8.0, (Vec2::from(quad[0].1) * sheet.size_f32() - top_left) / 10.0);
    let mut colours = std::collections::BTreeSet::new();
    for (x, y) in (0..8).flat_map(|x| (0..10).map(move |y| (x, y))) {
        let from = top_left + across * (x as f32 + 0.5) + down * (y as f32 + 0.5);
        let expected = sheet.pixel_bytes(from.as_uvec2().extend(0)).unwrap();
        assert_eq!(upright.pixel_bytes(UVec3::new(x, y, 0)).unwrap(), expected);
        colours.insert(expected);
    }
    assert!(colours.len() > 2, "the frame is too plain to tell");
}
