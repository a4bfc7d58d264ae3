//! What one advance tells the game.

use std::mem::MaybeUninit;

use sinew::animator::{CurveId, Error, EventKind};
use sinew::{Event, RootMotion, Step, Transform};

use crate::arguments::{create, fill, given, put, within};
use crate::status::report;
use crate::{SinewCurveId, SinewStatus, SinewText, SinewTransform};

/// The results of one advance. Reuse it, for any number of animators, and nothing is allocated.
#[derive(Debug)]
pub struct SinewStep(pub(crate) Step);

/// A move and a turn, in the frame that the character had before them.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewRootMotion {
    /// In the model's units.
    pub translation: [f32; 3],
    /// Radians about +Y, which is to the character's left.
    pub yaw: f32,
}

impl From<RootMotion> for SinewRootMotion {
    fn from(RootMotion { translation, yaw }: RootMotion) -> Self {
        Self { translation: translation.into(), yaw }
    }
}

/// What a step holds.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewStepInfo {
    /// Set this to `sizeof(SinewStepInfo)`.
    pub size: usize,
    /// For `sinew_step_event`.
    pub event_count: usize,
    /// How far the clips would move the character. Nothing moves unless the game applies it.
    pub root_motion: SinewRootMotion,
    /// How much gravity the game should apply: 0 while the root motion sets the height, else 1.
    pub gravity_weight: f32,
}

/// What an event reports. Later versions may add kinds.
#[derive(Clone, Copy, Debug)]
#[repr(i32)]
pub enum SinewEventKind {
    /// A moment was passed.
    Moment = 0,
    /// A window opened. Exactly one of the next two will follow.
    Begin = 1,
    /// A window closed at its end.
    End = 2,
    /// A window closed early, because its clip stopped counting.
    Interrupted = 3,
}

/// Something that happened in a clip. What it does not carry is empty or 0. Its text lasts until
/// its step or crowd is next changed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewEvent {
    /// Set this to `sizeof(SinewEvent)`.
    pub size: usize,
    /// The event's or the window's name.
    pub name: SinewText,
    /// The string that it carries.
    pub value: SinewText,
    /// The asset that it refers to.
    pub asset: SinewText,
    /// The clip that it is in.
    pub clip: SinewText,
    /// The path of the state that plays the clip.
    pub state: SinewText,
    /// The index of that state's layer.
    pub layer: usize,
    /// In a crowd, the index of the character.
    pub member: usize,
    /// Whether it is a moment or the edge of a window.
    pub kind: SinewEventKind,
    /// What `sinew_name_hash` gives for its name.
    pub name_hash: i32,
    /// The whole number that it carries.
    pub int_value: i32,
    /// The number that it carries.
    pub float_value: f32,
    /// The clip's weight within its layer.
    pub weight: f32,
}

impl SinewEvent {
    pub(crate) fn new(member: usize, event: &Event) -> Self {
        Self {
            size: size_of::<Self>(),
            name: event.name().into(),
            value: event.value().unwrap_or_default().into(),
            asset: event.asset().unwrap_or_default().into(),
            clip: event.clip().into(),
            state: event.state().into(),
            layer: event.layer(),
            member,
            kind: match event.kind() {
                EventKind::Begin => SinewEventKind::Begin,
                EventKind::End => SinewEventKind::End,
                EventKind::Interrupted => SinewEventKind::Interrupted,
                _ => SinewEventKind::Moment,
            },
            name_hash: event.name_hash(),
            int_value: event.int().unwrap_or_default(),
            float_value: event.float().unwrap_or_default(),
            weight: event.weight(),
        }
    }
}

/// Makes an empty step.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_step_new(out: Option<&mut MaybeUninit<*mut SinewStep>>) -> SinewStatus {
    report(|| create(out, || Ok(SinewStep(Step::new()))))
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_step_free(step: Option<Box<SinewStep>>) {
    drop(step);
}

/// Gives its root motion, and says how many events it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_step_info(
    step: Option<&SinewStep>,
    out: *mut SinewStepInfo,
) -> SinewStatus {
    report(|| {
        let step = &given(step, "step")?.0;
        let info = SinewStepInfo {
            size: size_of::<SinewStepInfo>(),
            event_count: step.events().len(),
            root_motion: step.root_motion().into(),
            gravity_weight: step.gravity_weight(),
        };
        unsafe { fill(out, info) }
    })
}

/// Gives an event. They come layer by layer, and in order within each clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_step_event(
    step: Option<&SinewStep>,
    index: usize,
    out: *mut SinewEvent,
) -> SinewStatus {
    report(|| {
        let events = given(step, "step")?.0.events();
        let event = &events[within(index, events.len(), "event")?];
        unsafe { fill(out, SinewEvent::new(0, event)) }
    })
}

/// Gives a curve's value.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_step_curve(
    step: Option<&SinewStep>,
    curve: SinewCurveId,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    report(|| put(out, given(step, "step")?.0.curve(CurveId::from_bits(curve.bits))?))
}

/// Moves a character's world transform, allowing for its rotation and scale.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_root_motion_apply(
    motion: Option<&SinewRootMotion>,
    transform: Option<&mut SinewTransform>,
) -> SinewStatus {
    report(|| {
        let (motion, transform) = (given(motion, "motion")?, given(transform, "transform")?);
        let motion = RootMotion { translation: motion.translation.into(), yaw: motion.yaw };
        let mut moved = Transform::from(*transform);
        motion.apply_to(&mut moved);
        if !(motion.yaw.is_finite() && Transform::from(*transform).is_finite() && moved.is_finite())
        {
            return Err(Error::NotFinite("each part of the motion and the transform").into());
        }
        *transform = moved.into();
        Ok(())
    })
}
