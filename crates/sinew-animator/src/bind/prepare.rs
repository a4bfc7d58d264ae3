//! Turns a clip's description into uncompressed tracks on the character's rig.

use sinew_pose::{Model, RawClip, UnknownName};

use super::{Anatomy, Binder, annotations, edit, root, transfer};
use crate::animation::{NamedCurve, RootTrack};
use crate::desc::{ClipDesc, ControllerDesc};
use crate::{Diagnostics, Location};

/// A clip that only needs compressing.
pub(super) struct Prepared {
    pub raw: RawClip,
    pub root: Option<RootTrack>,
    pub curves: Vec<NamedCurve>,
    pub desc: ClipDesc,
    pub at: Location,
}

pub(super) struct Preparer<'a> {
    binder: &'a Binder<'a>,
    model_file: Option<&'a str>,
    root_joint: Option<usize>,
    pub anatomy: Anatomy,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Preparer<'a> {
    pub(super) fn new(
        binder: &'a Binder,
        desc: &'a ControllerDesc,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let root_joint = desc.root_motion.as_ref().and_then(|name| {
            binder
                .model
                .rig
                .joint(name)
                .map_err(|error| diagnostics.refused(&Location::of("root_motion"), &error))
                .ok()
        });
        Self {
            binder,
            model_file: desc.model.as_deref(),
            root_joint,
            anatomy: Anatomy { root: root_joint, parts: Vec::new() },
            diagnostics,
        }
    }

    /// A clip whose source is at fault comes out empty, so that checking can go on.
    pub(super) fn prepare(&mut self, name: &str, desc: &ClipDesc, at: Location) -> Prepared {
        let rig = &self.binder.model.rig;
        let mut raw = match &desc.from {
            Some(from) => self
                .import(from, desc, &at)
                .unwrap_or_else(|| RawClip::new("", RawClip::MAX_DURATION)),
            None => RawClip::new("", self.own_duration(desc, &at)),
        };
        raw.name = name.to_owned();
        let root = self.root_joint.and_then(|joint| root::extract(&mut raw, rig, joint));
        if desc.loop_pose {
            edit::close_loop(&mut raw);
        }
        if let Some(mask) = &desc.mask {
            let weights = self.anatomy.joint_weights(mask, rig, &at.at("mask"), self.diagnostics);
            raw.joints.retain(|&joint, _| weights[joint] > 0.0);
        }
        let root =
            root.filter(|_| self.root_joint.is_some_and(|joint| raw.joints.contains_key(&joint)));
        let curves = annotations::curves(desc, &raw, &at, self.diagnostics);
        Prepared { raw, root, curves, desc: desc.clone(), at }
    }

    fn own_duration(&mut self, desc: &ClipDesc, at: &Location) -> f32 {
        for (key, is_given) in [("frames", desc.frames.is_some()), ("range", desc.range.is_some())]
        {
            if is_given {
                self.diagnostics.error(
                    "missing-key",
                    &at.at(key),
                    "there is nothing to cut",
                    "say where the clip is `from`",
                );
            }
        }
        let keys =
            desc.curves.values().filter(|curve| !curve.normalized).flat_map(|curve| &curve.keys);
        let moments = desc
            .events
            .iter()
            .map(|event| event.at)
            .chain(desc.windows.iter().map(|window| window.to));
        let last =
            keys.map(|key| key.at).chain(moments).fold(0.0, f32::max).min(RawClip::MAX_DURATION);
        self.diagnostics.number(
            &at.at("duration"),
            desc.duration.unwrap_or(last),
            0.0..=RawClip::MAX_DURATION,
        )
    }

    /// The source's clip, cut and moved onto the character's rig.
    fn import(&mut self, from: &str, desc: &ClipDesc, at: &Location) -> Option<RawClip> {
        if desc.duration.is_some() {
            let remedy = "remove it, and cut the clip with `range` or `frames`";
            self.diagnostics.error(
                "conflicting-keys",
                &at.at("duration"),
                "a clip with `from` has its source's duration",
                remedy,
            );
        }
        let (model, source) = self.find(from, &at.at("from"))?;
        source
            .validate(&model.rig)
            .map_err(|error| self.diagnostics.refused(&at.at("from"), &error))
            .ok()?;
        let mut clip = source.clone();
        if let Some([start, end]) = self.cut_range(desc, source, at) {
            clip.cut(start, end);
        }
        if std::ptr::eq(model, self.binder.model) {
            return Some(clip);
        }
        transfer::onto(clip, model, self.binder.model, desc.rig, at, self.diagnostics)
    }

    fn find(&mut self, from: &str, at: &Location) -> Option<(&'a Model, &'a RawClip)> {
        let model_of = |file: &str| match self.binder.sources.get(file) {
            _ if file.is_empty() || Some(file) == self.model_file => Some(self.binder.model),
            found => found.copied(),
        };
        // Both a file's name and a clip's may hold a `#`.
        let splits =
            from.match_indices('#').map(|(hash, _)| (&from[..hash], Some(&from[hash + 1..])));
        let Some((model, name)) =
            splits.chain([(from, None)]).find_map(|(file, name)| Some((model_of(file)?, name)))
        else {
            let (file, known) = (
                from.split('#').next().unwrap_or(from),
                self.binder.sources.keys().map(String::as_str),
            );
            self.diagnostics
                .unknown(at, &UnknownName::new("file", file, known.chain(self.model_file)));
            return None;
        };
        match (name, &model.clips[..]) {
            (Some(name), _) => model
                .clip(name)
                .map_err(|name| self.diagnostics.unknown(at, &name))
                .ok()
                .map(|clip| (model, clip)),
            (None, [only]) => Some((model, only)),
            (None, clips) => {
                let example =
                    clips.first().map(|clip| if clip.name.is_empty() { "0" } else { &clip.name });
                let remedy = example.map_or("use a file that has one".to_owned(), |name| {
                    format!("name one, as in `{from}#{name}`")
                });
                self.diagnostics.error(
                    "ambiguous-name",
                    at,
                    format!("`{from}` has {} clips", clips.len()),
                    remedy,
                );
                None
            }
        }
    }

    fn cut_range(&mut self, desc: &ClipDesc, source: &RawClip, at: &Location) -> Option<[f32; 2]> {
        let (at, unit, rate, [start, end]) = match (desc.frames, desc.range) {
            (None, None) => return None,
            (Some(frames), None) if let Some(track) = source.sprite_frames() => {
                let span = track.span(frames, source.duration);
                return span
                    .map_err(|error| self.diagnostics.refused(&at.at("frames"), &error))
                    .ok();
            }
            (Some(frames), None) => (at.at("frames"), "frames", edit::frame_rate(source), frames),
            (None, Some(range)) => (at.at("range"), "s", 1.0, range),
            (Some(_), Some(_)) => {
                self.diagnostics.error(
                    "conflicting-keys",
                    &at.at("range"),
                    "`frames` and `range` both cut the clip",
                    "keep one of them",
                );
                return None;
            }
        };
        let last = source.duration * rate;
        if !(0.0 <= start && start <= end && end <= last + annotations::ROUNDING * rate) {
            let message = format!(
                "[{start}, {end}] is not within the source, which runs from 0 to {last:.3} {unit}"
            );
            self.diagnostics.error(
                "invalid-value",
                &at,
                message,
                "give a start and then an end inside it",
            );
            return None;
        }
        Some([start, end].map(|time| (time / rate).min(source.duration)))
    }
}
