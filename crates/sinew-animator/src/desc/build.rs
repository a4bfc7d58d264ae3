//! Constructors, chained setters and conversions, for writing a description in code.

use super::*;

/// Gives a description its chained setters. `set` takes a plain value and `into` whatever converts
/// to one; `push` adds to a list and `insert` to a table.
macro_rules! setters {
    ($desc:ident: $($how:ident { $($method:ident $(=> $field:ident)?: $type:ty),* $(,)? })*) => {
        impl $desc {
            $($(setters!(@$how $method, $($field,)? $method: $type);)*)*
        }
    };
    (@set $method:ident, $field:ident: $type:ty) => {
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $method(mut self, value: $type) -> Self {
            self.$field = value.into();
            self
        }
    };
    (@into $method:ident, $field:ident $(, $again:ident)?: $type:ty) => {
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $method(mut self, value: impl Into<$type>) -> Self {
            self.$field = Some(value.into());
            self
        }
    };
    (@push $method:ident, $field:ident $(, $again:ident)?: $type:ty) => {
        #[doc = concat!("Adds one to `", stringify!($field), "`.")]
        #[must_use]
        pub fn $method(mut self, value: impl Into<$type>) -> Self {
            self.$field.push(value.into());
            self
        }
    };
    (@insert $method:ident, $field:ident, $again:ident: $type:ty) => {
        #[doc = concat!("Adds one to `", stringify!($field), "`, in place of any of that name.")]
        #[must_use]
        pub fn $method(mut self, name: impl Into<String>, value: impl Into<$type>) -> Self {
            self.$field.insert(name.into(), value.into());
            self
        }
    };
}

/// Converts the types that a file's values have into the enum that holds any of them.
macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

setters! { ControllerDesc:
    set { apply_root_motion: bool, foot_correction: bool, write_defaults: bool }
    into { base: String, model: String, root_motion: String }
    push { allow: String, layer => layers: LayerDesc }
    insert {
        avatar => avatars: AvatarDesc, parameter => parameters: ParameterDesc,
        clip => clips: ClipDesc, tree => trees: TreeDesc,
    }
}

impl ControllerDesc {
    /// Gives a curve the value that it has where no clip animates it.
    #[must_use]
    pub fn curve(mut self, name: impl Into<String>, value: f32) -> Self {
        self.curves.insert(name.into(), value);
        self
    }

    /// Adds one setting for reading `file` to `import`, in place of any of that name.
    #[must_use]
    pub fn import(
        mut self,
        file: impl Into<String>,
        key: impl Into<String>,
        value: impl Into<Value>,
    ) -> Self {
        self.import.entry(file.into()).or_default().insert(key.into(), value.into());
        self
    }
}

impl ParameterTable {
    /// A parameter of this type, which starts at 0 or false.
    pub fn new(kind: ParameterKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

setters! { ParameterTable:
    set { damp: f32, expires: f32 }
    into { default_value => default: Value }
}

setters! { AvatarDesc:
    into { like: String }
    insert { bone => bones: String }
}

setters! { PartsDesc:
    push { part => parts: String }
}

impl PartsDesc {
    /// Adds an exception to `joints`, with a weight from 0 to 1.
    #[must_use]
    pub fn joint(mut self, name: impl Into<String>, weight: f32) -> Self {
        self.joints.insert(name.into(), weight);
        self
    }
}

impl ClipDesc {
    /// The clip at `from`, such as `hero.glb#Walk`, played once.
    pub fn new(from: impl Into<String>) -> Self {
        Self { from: Some(from.into()), ..Self::default() }
    }
}

setters! { ClipDesc:
    set {
        duration: f32, frames: [f32; 2], range: [f32; 2], rig: RigMatch, foot_correction: bool,
        whole_pose: bool, mirror: bool, root: RootDesc, looping: bool, loop_pose: bool,
        cycle_offset: f32, additive: ReferenceDesc, max_error: f32,
    }
    into { mask: MaskDesc }
    push { event => events: EventDesc, window => windows: WindowDesc, marker => markers: MarkerDesc }
    insert { curve => curves: CurveDesc, sprite_track => sprites: Vec<SpriteKeyDesc> }
}

setters! { RootDesc:
    set { rotation: RootPartDesc, height: RootPartDesc, xz: RootPartDesc, direction: [f32; 3] }
    into { following => from: String, speed: SpeedDesc }
}

setters! { RootPartDesc:
    set { bake: bool, reference: RootReference, offset: f32 }
}

setters! { ReferenceDesc:
    set { at: f32 }
    into { clip: String }
}

impl EventDesc {
    /// An event that carries nothing, `at` seconds into its clip.
    pub fn new(name: impl Into<String>, at: f32) -> Self {
        Self { name: name.into(), at, ..Self::default() }
    }
}

setters! { EventDesc:
    set { float: f32, int: i32 }
    into { value: Value, asset: String }
}

impl WindowDesc {
    /// A window between two times, in seconds into its clip.
    pub fn new(name: impl Into<String>, from: f32, to: f32) -> Self {
        Self { name: name.into(), from, to }
    }
}

impl MarkerDesc {
    /// A marker `at` seconds into its clip.
    pub fn new(name: impl Into<String>, at: f32) -> Self {
        Self { name: name.into(), at }
    }
}

impl SpriteKeyDesc {
    /// The sprite to `show`, such as `hero.json#run_0`, from `at` seconds into its clip.
    pub fn new(at: f32, show: impl Into<String>) -> Self {
        Self { at, show: show.into() }
    }
}

setters! { CurveDesc:
    set { shape: CurveShape, before: Extrapolation, after: Extrapolation, normalized: bool }
    push { key => keys: KeyDesc }
}

impl KeyDesc {
    /// The `value` that a curve has `at` seconds into its clip.
    pub fn new(at: f32, value: f32) -> Self {
        Self { at, value, ..Self::default() }
    }
}

setters! { KeyDesc:
    set { slopes: [f32; 2], weights: [f32; 2] }
}

impl TreeDesc {
    /// A tree with no children yet.
    pub fn new(blend: TreeKind) -> Self {
        Self { blend, ..Self::default() }
    }
}

setters! { TreeDesc:
    set {
        positions: Positions, range: [f32; 2], homogeneous_speed: bool, normalize: bool,
        events: TreeEvents,
    }
    into { by: OneOrTwo<String> }
    push { child => children: ChildDesc }
}

impl ChildDesc {
    /// A child that plays this clip or tree.
    pub fn new(play: impl Into<String>) -> Self {
        Self { play: Some(play.into()), ..Self::default() }
    }
}

setters! { ChildDesc:
    set { speed: f32, cycle_offset: f32, mirror: bool }
    into { at: OneOrTwo<f32>, by: String }
}

impl LayerDesc {
    /// A layer with no states yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

setters! { LayerDesc:
    set { weight: f32, blend: LayerBlend, sync_timing: bool, ik_pass: bool }
    into { mask: MaskDesc, sync: String, start: String }
    push { entry: BranchDesc, any_state: TransitionDesc, behaviour => behaviours: BehaviourDesc }
    insert { state => states: StateDesc, machine => machines: MachineDesc }
}

setters! { MachineDesc:
    set { position: [f32; 2] }
    into { start: String }
    push { entry: BranchDesc, exit: BranchDesc, behaviour => behaviours: BehaviourDesc }
    insert { state => states: StateDesc, machine => machines: MachineDesc }
}

impl StateDesc {
    /// A state that plays this clip or tree. The default one is empty.
    pub fn new(play: impl Into<String>) -> Self {
        Self { play: Some(play.into()), ..Self::default() }
    }
}

setters! { StateDesc:
    set {
        speed: f32, cycle_offset: f32, mirror: bool, foot_ik: bool, write_defaults: bool,
        position: [f32; 2],
    }
    into {
        speed_by: String, time_by: String, cycle_offset_by: String, mirror_by: String, tag: String,
    }
    push {
        behaviour => behaviours: BehaviourDesc, allow: String,
        transition => transitions: TransitionDesc,
    }
}

impl TransitionDesc {
    /// An instant switch `to` a state, a machine or `Exit`, with no condition yet.
    pub fn new(to: impl Into<String>) -> Self {
        Self { to: to.into(), ..Self::default() }
    }
}

setters! { TransitionDesc:
    set {
        exit_time: f32, fade: f32, fade_normalized: f32, inertial: bool, offset: f32, sync: bool,
        interrupted_by: Interruption, ordered: bool, to_self: bool, solo: bool, mute: bool,
    }
    into { when: String, window: String }
}

impl BranchDesc {
    /// A branch `to` a state, a machine or `Exit`, which is always taken.
    pub fn new(to: impl Into<String>) -> Self {
        Self { to: to.into(), when: None }
    }
}

setters! { BranchDesc:
    into { when: String }
}

impl BehaviourDesc {
    /// The game code of this name, with no settings.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

setters! { BehaviourDesc:
    insert { field => fields: Value }
}

conversions! {
    bool => ParameterDesc: Self::Bool;
    i32 => ParameterDesc: Self::Int;
    f32 => ParameterDesc: Self::Float;
    ParameterKind => ParameterDesc: Self::Kind;
    ParameterTable => ParameterDesc: Self::Table;
    bool => Value: Self::Bool;
    i64 => Value: Self::Int;
    f64 => Value: Self::Float;
    String => Value: Self::Text;
    &str => Value: |text: &str| Self::Text(text.into());
    f32 => SpeedDesc: Self::Steady;
    &str => SpeedDesc: |curve: &str| Self::Curve(curve.into());
    f32 => OneOrTwo<f32>: Self::One;
    [f32; 2] => OneOrTwo<f32>: Self::Two;
    &str => OneOrTwo<String>: |name: &str| Self::One(name.into());
    [&str; 2] => OneOrTwo<String>: |names: [&str; 2]| Self::Two(names.map(Into::into));
    PartsDesc => MaskDesc: Self::Parts;
}

impl<const N: usize> From<[&str; N]> for MaskDesc {
    fn from(joints: [&str; N]) -> Self {
        Self::Joints(joints.map(Into::into).into())
    }
}

impl<const N: usize> From<[(&str, f32); N]> for MaskDesc {
    fn from(weights: [(&str, f32); N]) -> Self {
        Self::Weights(weights.map(|(joint, weight)| (joint.into(), weight)).into())
    }
}
