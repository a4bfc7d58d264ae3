//! The character as it runs at a fixed tick, and the recording that lets it go back.
//!
//! What is on show is always what a script, if there is one, and the recorded [`Input`]s make of a
//! new character under today's controller. So going back is replaying, an edit replays too, and the
//! whole is a script.

mod actor;
mod carry;
mod input;
mod moment;
mod recording;
mod script;
mod scripted;
mod switch;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use sinew::animator::desc::ParameterDesc;
use sinew::animator::{Error, ParameterValue, Verdict};
use sinew::outfit::Outfit;
use sinew::{Animator, Character, Pose, Step, Transform, Vec3};

use self::actor::Actor;
pub use self::input::Input;
pub use self::moment::{LayerMoment, Moment};
use self::recording::{Recording, Timed};
pub use self::scripted::Scripted;

/// One character, running or paused, and its past.
#[derive(Debug)]
pub struct Run {
    character: Character,
    scripted: Scripted,
    recording: Recording,
    /// After the update of `tick`, and after the inputs that were given then.
    actor: Actor,
    tick: u64,
    /// As that update found it, unless that is forgotten.
    before: Option<Actor>,
    verdicts: OnceCell<Vec<Verdict>>,
    step: Step,
    pose: Pose,
    /// Whether a pose depends on earlier ones, so that none may be skipped.
    looks_back: bool,
    is_playing: bool,
    speed: f32,
    /// The part of a tick that has passed and is not played yet.
    owed: f64,
}

impl Run {
    /// Ticks a second, as in `sinew run`.
    pub const FPS: f64 = 60.0;
    /// The recording keeps this many of the latest ticks, or fewer if they pass [`Run::MAX_BYTES`].
    pub const MAX_TICKS: u64 = 7200;
    /// See [`Run::MAX_TICKS`].
    pub const MAX_BYTES: usize = 32 << 20;
    /// The most real seconds that one [`Run::update`] makes up for.
    const MAX_LAG: f32 = 0.25;

    /// At tick 0, and playing.
    pub fn new(character: &Character) -> Self {
        Self::start(character, Scripted::default(), Vec::new())
    }

    fn start(character: &Character, scripted: Scripted, inputs: Vec<Timed>) -> Self {
        let actor = Actor::new(character, &scripted.script);
        let looks_back = actor::looks_back(character.desc());
        let mut run = Self {
            character: character.clone(),
            scripted,
            recording: Recording::new(&actor, inputs, looks_back),
            actor,
            tick: 0,
            before: None,
            verdicts: OnceCell::new(),
            step: Step::new(),
            pose: Pose::new(character.rig()),
            looks_back,
            is_playing: true,
            speed: 1.0,
            owed: 0.0,
        };
        run.act();
        run.show();
        run
    }

    /// What runs.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// The animator on show. Its placement is [`Run::root`], so its goals are in the world.
    pub fn animator(&self) -> &Animator {
        self.actor.animator()
    }

    /// Its pose, with IK solved.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The events, curves and sprites of the tick on show.
    pub fn step(&self) -> &Step {
        &self.step
    }

    /// Where root motion has taken it.
    pub fn root(&self) -> Transform {
        self.actor.root()
    }

    /// What it wears, if its script ever changes that.
    pub fn outfit(&self) -> Option<&Outfit> {
        self.actor.state.outfit(&self.scripted.script)
    }

    /// The script that it follows, if it does.
    pub fn scripted(&self) -> Option<&Scripted> {
        Some(&self.scripted).filter(|scripted| scripted.path().is_some())
    }

    /// Whether the user has given it any input, before or after the tick on show.
    pub fn has_inputs(&self) -> bool {
        !self.recording.inputs(0..=u64::MAX).is_empty()
    }

    /// Where it stood in each recorded tick, oldest first, up to the one on show.
    pub fn trail(&self) -> impl DoubleEndedIterator<Item = Vec3> + ExactSizeIterator {
        let past = (self.tick - self.ticks().start()) as usize;
        self.recording.moments().take(past + 1).map(|moment| moment.position)
    }

    /// The tick on show. Tick 1 follows the first update.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The ticks that it can go to.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.recording.ticks()
    }

    /// What was going on in one of them.
    pub fn moment(&self, tick: u64) -> Option<&Moment> {
        self.recording.moment(tick)
    }

    /// The memory that the recording's ticks take.
    pub fn size_in_bytes(&self) -> usize {
        self.recording.size_in_bytes()
    }

    /// The inputs up to the tick on show, oldest first.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = &Input> {
        self.recording.inputs(0..=self.tick).iter().map(|(_, input)| input)
    }

    /// The value that a float with `damp` is heading for, if it has been given one.
    pub fn asked(&self, name: &str) -> Option<f32> {
        let ParameterDesc::Table(table) = self.character.desc().parameters.get(name)? else {
            return None;
        };
        self.inputs().rev().take_while(|_| table.damp.is_some()).find_map(|input| match input {
            Input::Set { parameter, value: ParameterValue::Float(value) } if parameter == name => {
                Some(*value)
            }
            _ => None,
        })
    }

    /// Why each transition fired or did not in the tick on show. The oldest tick has none.
    pub fn verdicts(&self) -> &[Verdict] {
        self.verdicts.get_or_init(|| {
            let Some(mut actor) = self.before.clone() else { return Vec::new() };
            let mut step = Step::new();
            step.set_explaining(true);
            actor.update(&self.scripted.script, &mut step);
            step.verdicts().to_vec()
        })
    }

    /// Does what a game would, and records it. Whatever was recorded or scripted after the tick on
    /// show is dropped, unless the input is refused.
    pub fn give(&mut self, input: Input) -> Result<(), Error> {
        self.actor.give(&input)?;
        self.scripted.cut_after(self.tick);
        self.recording.branch(self.tick, input);
        self.show();
        Ok(())
    }

    /// Whether [`Run::update`] moves it.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Plays or pauses. From the past it plays the recording, until it is given an input.
    pub fn set_playing(&mut self, is_playing: bool) {
        (self.is_playing, self.owed) = (is_playing, 0.0);
    }

    /// Seconds played in each real one.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Slows or hastens the ticks, from 0.01 to 4 times. Each stays as long.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = if speed.is_nan() { 1.0 } else { speed.clamp(0.01, 4.0) };
    }

    /// Plays the ticks that are due after so many real seconds, unless it is paused. It pauses
    /// where its script ends.
    pub fn update(&mut self, seconds: f32) {
        if self.is_playing && seconds > 0.0 {
            self.owed += f64::from(seconds.min(Self::MAX_LAG) * self.speed) * Self::FPS;
            let due = self.owed.floor();
            self.owed -= due;
            let left = self.scripted.end().and_then(|end| end.checked_sub(self.tick));
            let last = left.filter(|left| (1..=due as u64).contains(left));
            self.advance(last.unwrap_or(due as u64));
            self.is_playing = last.is_none();
        }
    }

    /// Goes on by so many ticks, through the recording and then beyond it.
    pub fn advance(&mut self, ticks: u64) {
        if ticks > 0 {
            self.play_to(self.tick + ticks);
            if self.recording.is_overgrown() {
                self.scripted = Scripted::default();
                self.follow(&self.character.clone());
            }
            self.show();
        }
    }

    /// Shows the recorded tick nearest to `tick`.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(*self.ticks().start(), *self.ticks().end());
        if tick == self.tick {
            return;
        }
        // From an earlier tick, so that the update which leads to this one is made again.
        let (from, actor) = self.recording.keyframe_before(tick);
        if !(from..tick).contains(&self.tick) {
            (self.tick, self.actor, self.before, self.step) =
                (from, actor.clone(), None, Step::new());
            self.act();
        }
        self.play_to(tick);
        self.show();
    }

    /// Starts again from tick 0, with an empty recording and no script.
    pub fn restart(&mut self) {
        self.start_over(&self.character.clone(), Scripted::default(), Vec::new());
    }

    /// Starts again with a script that was loaded for its [`character`](Self::character). As much
    /// of that as a recording holds is recorded at once, so its failures are known beforehand.
    pub fn play_script(&mut self, scripted: Scripted) {
        self.start_over(&self.character.clone(), scripted, Vec::new());
        self.advance(self.scripted.end().unwrap_or(0).min(Self::MAX_TICKS));
        self.seek(0);
        self.set_playing(true);
    }

    /// Changes to an edited controller, and replays the recorded inputs on it up to the same tick.
    ///
    /// Inputs follow a renamed parameter, layer or state. Those whose subject is gone are kept, and
    /// count again if it comes back. If the oldest ticks are forgotten, the first that is left
    /// becomes tick 0, from the states and values that it had; but a script is read again, and
    /// always replays from its start.
    pub fn follow(&mut self, character: &Character) {
        let (oldest, last) = self.ticks().into_inner();
        let first = if self.scripted().is_some() { 0 } else { oldest };
        let (shown, inputs) = (self.tick - first, carry::inputs(&self.recording, first, character));
        self.start_over(character, self.scripted.reloaded(character), inputs);
        self.play_to(last - first);
        self.seek(shown);
        self.show();
    }

    /// The whole run as a script for `sinew run`. If it `expects`, the script also checks each
    /// change of state that is still recorded.
    pub fn script(&self, expects: bool) -> String {
        script::write(&self.recording, &self.scripted, &self.character, expects)
    }

    fn start_over(&mut self, character: &Character, scripted: Scripted, inputs: Vec<Timed>) {
        let (is_playing, speed) = (self.is_playing, self.speed);
        *self = Self { is_playing, speed, ..Self::start(character, scripted, inputs) };
    }

    fn play_to(&mut self, end: u64) {
        while self.tick < end {
            if self.looks_back {
                self.actor.state.animator.evaluate(&mut self.pose);
            }
            self.tick += 1;
            let triggers = moment::triggers(self.animator());
            if self.tick == end {
                self.before = Some(self.actor.clone());
            }
            self.actor.update(&self.scripted.script, &mut self.step);
            if self.tick > *self.ticks().end() {
                self.recording.push(&self.actor, &self.step, &triggers);
            }
            self.act();
        }
    }

    fn act(&mut self) {
        let inputs = self.recording.inputs(self.tick..=self.tick);
        if let Err(failures) = self.actor.act(&self.scripted.script, inputs) {
            self.scripted.failures.insert(self.tick, failures);
        }
    }

    fn show(&mut self) {
        self.verdicts.take();
        self.actor.state.animator.write_sprites(&mut self.step);
        self.actor.state.animator.evaluate(&mut self.pose);
    }
}
