//! Rewrites a clip to what is left of it when a track moves the character.

use sinew_pose::{Affine, JointTracks, KeyValue, RawClip, Rig, Track, Transform, Vec3};

use super::path::{extent, is_raised, local, placed};
use crate::animation::RootTrack;
use crate::time::Cycles;

/// Errors below this, in radians or as a fraction of the rig's size, are not worth a key.
const NEGLIGIBLE: f32 = 1e-4;

/// How often the time between two keys may be halved to follow a curve.
const MAX_HALVINGS: u32 = 4;

/// Times closer than this many seconds are the same.
const AN_INSTANT: f32 = 1e-5;

/// Takes `track` out of `joint`, so that the two together put it where the clip did.
///
/// Hips are not all that travels. The joints above them are stilled, and whatever the clip places
/// beside them, such as feet that are parented to the root, is held as they are.
pub(super) fn in_place(clip: &mut RawClip, rig: &Rig, joint: usize, track: &RootTrack) {
    let authored = clip.clone();
    let mut held = vec![joint];
    if is_raised(rig, joint) {
        held.extend(companions(clip, rig, joint));
        rig.lineage(joint).skip(1).for_each(|above| still(clip, rig, above));
    }
    let size = extent(rig).size().length();
    for joint in held {
        let keys = Holder { authored: &authored, held: clip, rig, joint, track, size }.keys();
        let tracks = clip.joint_mut(joint);
        tracks.translation = Some(Track::linear(keys.iter().map(|key| (key.0, key.1.translation))));
        tracks.rotation = Some(Track::linear(keys.iter().map(|key| (key.0, key.1.rotation))));
    }
}

fn moves<T: KeyValue>(track: &Option<Track<T>>) -> bool {
    track.as_ref().is_some_and(|track| !track.is_constant())
}

fn still(clip: &mut RawClip, rig: &Rig, joint: usize) {
    let (Some(tracks), rest) = (clip.joints.get_mut(&joint), rig.joints()[joint].rest) else {
        return;
    };
    if moves(&tracks.translation) {
        tracks.translation = Some(Track::constant(rest.translation));
    }
    if moves(&tracks.rotation) {
        tracks.rotation = Some(Track::constant(rest.rotation));
    }
}

/// The topmost joints that branch off above `joint` and that the clip places, by a track of their
/// own or by moving what they hang from.
fn companions(clip: &RawClip, rig: &Rig, joint: usize) -> Vec<usize> {
    #[derive(Clone, Copy)]
    enum Place {
        Above {
            is_moving: bool,
        },
        Beside,
        /// Held, below something that is, or in another hierarchy.
        Settled,
    }
    let above: Vec<usize> = rig.lineage(joint).skip(1).collect();
    let (mut places, mut found) = (Vec::<Place>::new(), Vec::new());
    for (index, parent) in rig.joints().iter().map(|joint| joint.parent).enumerate() {
        let (tracks, parent) = (clip.joints.get(&index), parent.map(|parent| places[parent]));
        let is_carried = matches!(parent, Some(Place::Above { is_moving: true }));
        places.push(match parent {
            _ if above.contains(&index) => Place::Above {
                is_moving: is_carried
                    || tracks.is_some_and(|t| moves(&t.translation) || moves(&t.rotation)),
            },
            None | Some(Place::Settled) => Place::Settled,
            _ if index == joint => Place::Settled,
            _ if is_carried || tracks.is_some_and(|tracks| tracks.translation.is_some()) => {
                found.push(index);
                Place::Settled
            }
            _ => Place::Beside,
        });
    }
    found
}

/// Seconds, and a local transform.
type Key = (f32, Transform);

struct Holder<'a> {
    authored: &'a RawClip,
    /// The clip with the joints above already as they will be.
    held: &'a RawClip,
    rig: &'a Rig,
    joint: usize,
    track: &'a RootTrack,
    size: f32,
}

impl Holder<'_> {
    /// A key wherever the joint or one above it had one, and between those where a straight
    /// line would not do.
    fn keys(&self) -> Vec<Key> {
        let parent = self.rig.joints()[self.joint].parent;
        let unit = placed(self.rig, parent, |joint| self.rig.joints()[joint].rest)
            .transform_vector(Vec3::Y);
        let slack = NEGLIGIBLE * self.size / unit.length();
        let mut keys = vec![self.key(0.0, local)];
        for time in self.key_times().into_iter().skip(1) {
            let (last, arriving, leaving) =
                (keys[keys.len() - 1], self.key(time, local_on_arrival), self.key(time, local));
            let between: Vec<Key> =
                self.steps_between(last.0, time).map(|time| self.key(time, local)).collect();
            let is_bent = !between.iter().all(|&key| is_on_line(key, [last, arriving], slack));
            for key in between.into_iter().filter(|_| is_bent) {
                self.bend_towards(key, slack, MAX_HALVINGS, &mut keys);
                keys.push(key);
            }
            self.bend_towards(arriving, slack, MAX_HALVINGS, &mut keys);
            keys.extend((arriving != leaving).then_some(arriving));
            keys.push(leaving);
        }
        keys
    }

    /// Adds the keys that are needed between the last of `keys` and `next`. Turning about a point
    /// far from the joint swings it in an arc.
    fn bend_towards(&self, next: Key, slack: f32, halvings: u32, keys: &mut Vec<Key>) {
        let last = keys[keys.len() - 1];
        if halvings == 0 || next.0 - last.0 < AN_INSTANT {
            return;
        }
        let middle = self.key(0.5 * (last.0 + next.0), local);
        if !is_on_line(middle, [last, next], slack) {
            self.bend_towards(middle, slack, halvings - 1, keys);
            keys.push(middle);
            self.bend_towards(next, slack, halvings - 1, keys);
        }
    }

    fn key_times(&self) -> Vec<f32> {
        let duration = self.authored.duration;
        let tracks =
            self.rig.lineage(self.joint).filter_map(|joint| self.authored.joints.get(&joint));
        let inside = tracks.flat_map(JointTracks::key_times).flatten().copied();
        let mut times: Vec<f32> =
            inside.filter(|&time| 0.0 < time && time < duration).chain([0.0, duration]).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    fn steps_between(&self, from: f32, to: f32) -> impl Iterator<Item = f32> {
        let step = self.authored.duration / (self.track.places().len() - 1) as f32;
        let times =
            ((from / step) as u32..=(to / step) as u32).map(move |index| index as f32 * step);
        times.filter(move |&time| from + AN_INSTANT < time && time < to - AN_INSTANT)
    }

    fn key(&self, time: f32, read: fn(&RawClip, &Rig, usize, f32) -> Transform) -> Key {
        let Self { authored, held, rig, joint, track, .. } = *self;
        let [was, is] = [authored, held].map(|clip| {
            placed(rig, rig.joints()[joint].parent, |above| read(clip, rig, above, time))
        });
        let phase = if authored.duration > 0.0 { time / authored.duration } else { 0.0 };
        let place = track.at(Cycles::new(phase).within(false));
        let parent = Affine::from(Transform::new(place.translation, place.rotation())) * is;
        let own = read(authored, rig, joint, time);
        let unscaled = Affine::from(Transform::new(own.translation, own.rotation));
        (time, parent.inverse().map_or(own, |undo| (undo * (was * unscaled)).to_transform()))
    }
}

/// Like [`local`], but before a jump and not after it.
fn local_on_arrival(clip: &RawClip, rig: &Rig, joint: usize, time: f32) -> Transform {
    fn arriving<T: KeyValue>(track: &Option<Track<T>>, rest: T, time: f32) -> T {
        track.as_ref().map_or(rest, |track| track.sample_from_left(time))
    }
    let rest = rig.joints()[joint].rest;
    clip.joints.get(&joint).map_or(rest, |tracks| Transform {
        translation: arriving(&tracks.translation, rest.translation, time),
        rotation: arriving(&tracks.rotation, rest.rotation, time),
        scale: arriving(&tracks.scale, rest.scale, time),
    })
}

fn is_on_line((time, own): Key, [(start, from), (end, to)]: [Key; 2], slack: f32) -> bool {
    let t = (time - start) / (end - start);
    from.translation.lerp(to.translation, t).distance(own.translation) <= slack
        && from.rotation.slerp(to.rotation, t).angle_to(own.rotation) <= NEGLIGIBLE
}
