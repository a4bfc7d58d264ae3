//! Clips played from code.

mod commands;
mod properties;
mod queue;
mod refusals;
mod reports;
mod weights;

use sinew_animator::{Binder, ClipStateMut, EventKind, Player, Step};
use sinew_pose::Pose;

use crate::fixture::{NODE, bind, model, near, one_layer};

/// The step of Unity's recordings.
const DT: f32 = 0.125;

/// A player that is posed after every update.
struct Puppet {
    player: Player,
    step: Step,
    pose: Pose,
    /// Every event so far. A window's begin, end and interruption are marked `+`, `-` and `!`.
    log: Vec<String>,
}

impl Puppet {
    /// With the model's own clips.
    fn new() -> Self {
        Self::of(Binder::new(&model()).player())
    }

    /// With the clips that `text` describes.
    fn with(text: &str) -> Self {
        Self::of(bind(&one_layer(text, "")).player())
    }

    fn of(player: Player) -> Self {
        Self { pose: Pose::new(player.rig()), player, step: Step::new(), log: Vec::new() }
    }

    fn clip(&mut self, name: &str) -> ClipStateMut<'_> {
        self.player.clip_mut(name).unwrap()
    }

    fn enable(&mut self, name: &str, weight: f32, layer: u8) -> &mut Self {
        self.clip(name).set_layer(layer).set_enabled(true).set_weight(weight).unwrap();
        self
    }

    fn play(&mut self, name: &str) -> &mut Self {
        self.player.play(name).unwrap();
        self
    }

    fn fade(&mut self, name: &str, seconds: f32) -> &mut Self {
        self.player.cross_fade(name, seconds).unwrap();
        self
    }

    fn tick(&mut self, dt: f32) -> &mut Self {
        self.player.advance(dt, &mut self.step).unwrap();
        self.player.evaluate(&mut self.pose);
        self.log.extend(self.step.events().iter().map(|event| {
            let marks =
                [(EventKind::Begin, "+"), (EventKind::End, "-"), (EventKind::Interrupted, "!")];
            let mark = marks.iter().find(|(kind, _)| *kind == event.kind());
            format!("{}{}", mark.map_or("", |(_, mark)| mark), event.name())
        }));
        self
    }

    fn ticks(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| _ = self.tick(DT));
        self
    }

    fn x(&mut self) -> f32 {
        self.player.evaluate(&mut self.pose);
        self.pose.local(NODE).translation.x
    }

    /// The names of the clips that are playing.
    fn playing(&self) -> String {
        self.player.playing().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    }

    /// The events since the last call.
    fn events(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }

    #[track_caller]
    fn expect(&self, name: &str, is_enabled: bool, weight: f64, time: f64) {
        let state = self.player.clip(name).unwrap();
        assert_eq!(state.is_enabled(), is_enabled, "whether `{name}` is enabled");
        near(state.weight(), weight);
        near(state.time(), time);
    }
}
