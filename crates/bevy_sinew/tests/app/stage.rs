//! An app with no window, whose assets are in memory and whose frames last 1/64 s.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_sinew::Problem;
use bevy_sinew::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

pub(crate) const DT: f32 = 1.0 / 64.0;

/// Walks at 1.4 m/s if `speed` says so. It has few clips, so that it loads quickly.
pub(crate) const WALKER: &str = r##"
format = 1
model = "mannequin.glb"
root_motion = "Root"
parameters = { speed = 0.0, wave = "trigger" }
clips.walk = { from = "#Walk", loop = true, events = [{ name = "step", at = 0.25 }] }

[[layers]]
name = "Base"
start = "Stand"
states.Stand.transitions = [{ to = "Walk", when = "speed > 0" }, { to = "Wave", when = "wave" }]
states.Walk = { play = "walk", behaviours = [{ name = "dust" }] }
states.Wave = { play = "Wave" }
"##;

pub(crate) struct Stage {
    pub app: App,
    files: Dir,
    changed: Box<dyn Fn(&str) + Send>,
}

/// Every message of a type so far.
#[derive(Resource)]
pub(crate) struct Heard<M>(pub Vec<M>);

struct Watcher;

impl AssetWatcher for Watcher {}

impl Stage {
    pub(crate) fn new() -> Self {
        Self::reading(None)
    }

    /// With the assets on disk, in place of those that are added.
    pub(crate) fn with_folder(folder: &'static str) -> Self {
        Self::reading(Some(folder))
    }

    fn reading(folder: Option<&'static str>) -> Self {
        let (mut app, files) = (App::new(), Dir::default());
        let (root, (sender, receiver)) =
            (files.clone(), mpsc::channel::<Box<dyn Fn(&str) + Send>>());
        let source = AssetSourceBuilder::new(move || match folder {
            Some(folder) => Box::new(FileAssetReader::new(folder)),
            None => Box::new(MemoryAssetReader { root: root.clone() }),
        });
        let source = source.with_watcher(move |events| {
            let modified = |path: &str| AssetSourceEvent::ModifiedAsset(path.into());
            sender.send(Box::new(move |path| events.try_send(modified(path)).unwrap())).unwrap();
            Some(Box::new(Watcher))
        });
        app.register_asset_source(AssetSourceId::Default, source);
        let assets = AssetPlugin {
            watch_for_changes_override: Some(true),
            meta_check: bevy_asset::AssetMetaCheck::Never,
            ..Default::default()
        };
        app.add_plugins((TaskPoolPlugin::default(), assets, TimePlugin, TransformPlugin));
        app.add_plugins((bevy_mesh::MeshPlugin, bevy_camera::CameraPlugin, SinewPlugin));
        app.init_asset::<bevy_image::Image>();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
        app.update();

        let mut stage = Self { app, files, changed: receiver.recv().unwrap() };
        stage.listen::<Problem>();
        stage.add("walker.toml", WALKER);
        sinew::builtin::FILES.iter().for_each(|(name, bytes)| stage.add(name, bytes));
        stage
    }

    pub(crate) fn add(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.files.insert_asset(Path::new(path), bytes.as_ref().to_vec());
    }

    /// Writes a file, and tells the asset server as its file watcher would.
    pub(crate) fn edit(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.add(path, bytes);
        (self.changed)(path);
    }

    pub(crate) fn listen<M: Message + Clone>(&mut self) {
        let hear = |mut all: ResMut<Heard<M>>, mut new: MessageReader<M>| {
            all.0.extend(new.read().cloned());
        };
        self.app.insert_resource(Heard::<M>(Vec::new())).add_systems(First, hear);
    }

    pub(crate) fn problems(&mut self) -> Vec<String> {
        self.frames(3);
        self.resource::<Heard<Problem>>().0.iter().map(|heard| heard.message.clone()).collect()
    }

    pub(crate) fn load(&self, path: &'static str) -> Handle<Character> {
        self.resource::<AssetServer>().load(path)
    }

    /// An asset that has finished loading, so that its characters start in the next frame.
    pub(crate) fn loaded(&mut self, path: &'static str) -> Handle<Character> {
        let handle = self.load(path);
        self.until(|stage| {
            let state = stage.resource::<AssetServer>().load_state(&handle);
            assert!(!state.is_failed(), "{state:?}");
            stage.resource::<Assets<Character>>().contains(&handle)
        });
        handle
    }

    /// The [`WALKER`], walking.
    pub(crate) fn walker(&mut self, with: impl Bundle) -> Entity {
        let walker = self.loaded("walker.toml");
        let mut animator = Animator::new(walker).with("speed", 1.0);
        animator.when_loaded(|animator| animator.advance(0.0, &mut sinew::Step::new()));
        self.spawn((animator, with)).id()
    }

    pub(crate) fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Runs frames in which no time passes, while another thread loads.
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(300), "it never happened");
            std::thread::sleep(Duration::from_millis(20));
            self.app.update();
        }
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
    }

    /// Edits a file, and waits until `entity` runs the result.
    pub(crate) fn reload(&mut self, entity: Entity, path: &str, bytes: impl AsRef<[u8]>) {
        let running = |stage: &Self| match stage.get::<Animator>(entity) {
            Some(animator) => animator.character().cloned(),
            None => stage.the::<Player>(entity).character().cloned(),
        };
        let old = running(self);
        self.edit(path, bytes);
        self.until(|stage| running(stage) != old);
    }

    pub(crate) fn the<C: Component>(&self, entity: Entity) -> &C {
        self.get(entity).unwrap()
    }

    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.the::<GlobalTransform>(entity).translation()
    }

    pub(crate) fn joint(&self, character: Entity, name: &str) -> Entity {
        self.the::<Joints>(character).get(name).unwrap()
    }

    pub(crate) fn animator(&self, entity: Entity) -> &sinew::Animator {
        self.the::<Animator>(entity).get().unwrap()
    }

    /// The state of the bottom layer, and its normalised time.
    pub(crate) fn state(&self, entity: Entity) -> (String, f64) {
        let state = self.animator(entity).layers().next().unwrap().current();
        (state.name().to_owned(), state.normalized_time())
    }

    pub(crate) fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.query_filtered::<Entity, With<C>>().iter(self).collect()
    }
}

impl Deref for Stage {
    type Target = World;
    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

/// What Sinew alone makes of an animator.
pub(crate) fn pose_of(animator: &sinew::Animator) -> sinew::Pose {
    let (mut animator, mut pose) =
        (animator.clone(), sinew::Pose::new(animator.controller().rig()));
    animator.set_visible(true);
    animator.evaluate(&mut pose);
    pose
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 1e-4, "{found} is not {expected}");
}

macro_rules! fixture {
    ($name:literal) => {
        include_bytes!(concat!("../../../sinew-assets/tests/fixtures/", $name))
    };
}

pub(crate) use fixture;
