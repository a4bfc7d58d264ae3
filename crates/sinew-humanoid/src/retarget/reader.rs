//! Plays a clip on its own avatar.

use sinew_pose::{KeyValue, Quat, RawClip, Track, Transform, Vec3};

use crate::bone::PerBone;
use crate::geometry::direction;
use crate::linkage::Figure;
use crate::timeline::{Instant, Timeline, between};
use crate::{Avatar, Bone, Error};

/// The most pieces that the time between two keys is cut into.
const MOST_PIECES: f32 = 16.0;

pub(super) struct Reader<'a> {
    avatar: &'a Avatar,
    clip: &'a RawClip,
    /// One for each of the avatar's links.
    channels: Vec<Channel<'a>>,
    placed: Vec<Transform>,
}

/// A joint's transform as far as it holds still, and the tracks that move it.
struct Channel<'a> {
    still: Transform,
    translation: Option<&'a Track<Vec3>>,
    rotation: Option<&'a Track<Quat>>,
    scale: Option<&'a Track<Vec3>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(avatar: &'a Avatar, clip: &'a RawClip) -> Self {
        fn moving<T: KeyValue>(track: Option<&Track<T>>) -> Option<&Track<T>> {
            track.filter(|track| !track.is_constant())
        }
        let channels = avatar.links().iter().map(|link| {
            let tracks = clip.joints.get(&link.joint);
            Channel {
                still: tracks.map_or(link.rest, |tracks| tracks.sample(link.rest, 0.0)),
                translation: moving(tracks.and_then(|tracks| tracks.translation.as_ref())),
                rotation: moving(tracks.and_then(|tracks| tracks.rotation.as_ref())),
                scale: moving(tracks.and_then(|tracks| tracks.scale.as_ref())),
            }
        });
        Self { avatar, clip, channels: channels.collect(), placed: Vec::new() }
    }

    /// Hands over the figure and its bones' positions at each key, and between keys as often as keeps
    /// the legs from turning by more than `longest_turn` radians at once. It fails if that makes more
    /// frames than `target` has room for.
    pub(super) fn play(
        mut self,
        target: &Avatar,
        longest_turn: Option<f32>,
        mut each: impl FnMut(Instant, &Figure, &PerBone<Vec3>),
    ) -> Result<(), Error> {
        let keys = self.timeline().instants(self.clip.duration);
        let mut frames = keys.len();
        let mut previous: Option<(f32, Figure)> = None;
        for instant in keys {
            target.check_room(self.clip, frames)?;
            let (figure, positions) = self.read(instant);
            if let Some(((start, earlier), longest)) = previous.zip(longest_turn) {
                let pieces = (leg_turn(&earlier, &figure) / longest).ceil().min(MOST_PIECES);
                for time in between(start, instant.time, pieces) {
                    let (figure, positions) = self.read(time);
                    each(time, &figure, &positions);
                    frames += 1;
                }
            }
            each(instant, &figure, &positions);
            previous = Some((instant.time, figure));
        }
        Ok(())
    }

    fn timeline(&self) -> Timeline {
        let mut timeline = Timeline::default();
        for channel in &self.channels {
            channel.rotation.into_iter().for_each(|track| timeline.add_track(track));
            let vectors = channel.translation.into_iter().chain(channel.scale);
            vectors.for_each(|track| timeline.add_track(track));
        }
        timeline
    }

    /// The figure at an instant, and its bones' positions.
    fn read(&mut self, at: Instant) -> (Figure, PerBone<Vec3>) {
        let locals = self.channels.iter().map(|channel| Transform {
            translation: channel.translation.map_or(channel.still.translation, |t| at.sample(t)),
            rotation: channel.rotation.map_or(channel.still.rotation, |t| at.sample(t)),
            scale: channel.scale.map_or(channel.still.scale, |t| at.sample(t)),
        });
        self.avatar.place(locals, &mut self.placed);
        let (mut figure, positions) = self.avatar.read_figure(&self.placed);
        aim_limbs(&mut figure, &positions, &self.avatar.t().positions);
        (figure, positions)
    }
}

/// About the widest angle by which a leg bone turns, in radians.
fn leg_turn(from: &Figure, to: &Figure) -> f32 {
    let turn = |&bone: &Bone| 2.0 * (from.turns[bone].inverse() * to.turns[bone]).xyz().length();
    Bone::LEGS.as_flattened().iter().map(turn).fold(0.0, f32::max)
}

/// Points each limb bone at the next. Its own rotation does not always, where the clip bends a
/// joint between the two, or moves a foot that is parented to the root.
fn aim_limbs(figure: &mut Figure, posed: &PerBone<Vec3>, t_pose: &PerBone<Vec3>) {
    for link in Bone::LIMBS.iter().flat_map(|limb| limb.windows(2)) {
        let (bone, next) = (link[0], link[1]);
        let turned = figure.turns[bone] * direction(t_pose[bone], t_pose[next]);
        let actual = direction(posed[bone], posed[next]);
        figure.turns[bone] = Quat::from_arc(turned, actual) * figure.turns[bone];
    }
}
