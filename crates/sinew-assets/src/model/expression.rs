/// A named mix of morph targets, such as a VRM's `happy` or `blink`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Expression {
    /// VRM 1.0's name for a preset, and otherwise the author's.
    pub name: String,
    /// Indices into the rig's morphs, each with its weight when the expression is fully on.
    pub morphs: Vec<(usize, f32)>,
    /// Whether it is only ever fully on (above 0.5) or off.
    pub binary: bool,
    /// What it does to the blinking expressions.
    pub override_blink: ExpressionOverride,
    /// What it does to the gaze expressions.
    pub override_look_at: ExpressionOverride,
    /// What it does to the speech expressions.
    pub override_mouth: ExpressionOverride,
}

/// How an [`Expression`] holds back others that would clash with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExpressionOverride {
    /// It leaves them alone.
    #[default]
    None,
    /// They are off whenever it is on at all.
    Block,
    /// They fade out as it fades in.
    Blend,
}
