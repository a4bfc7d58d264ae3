//! Unity's numbers for its types.

pub(super) const TRANSFORM: u32 = 4;
pub(super) const CLIP: u32 = 74;
pub(super) const AVATAR: u32 = 90;
pub(super) const CONTROLLER: u32 = 91;
pub(super) const ANIMATOR: u32 = 95;
pub(super) const LEGACY_ANIMATION: u32 = 111;
pub(super) const SCRIPT: u32 = 114;
pub(super) const SKINNED_MESH: u32 = 137;
pub(super) const BLEND_TREE: u32 = 206;
pub(super) const OVERRIDE_CONTROLLER: u32 = 221;
pub(super) const RECT_TRANSFORM: u32 = 224;
/// The second is in old files.
pub(super) const MASKS: [u32; 2] = [319, 1011];
pub(super) const PREFAB_INSTANCE: u32 = 1001;
/// From a state, and through an Entry or an Exit.
pub(super) const TRANSITIONS: [u32; 2] = [1101, 1109];
pub(super) const STATE: u32 = 1102;
pub(super) const STATE_MACHINE: u32 = 1107;

/// What the names of curves call a component.
pub(super) fn name(class: u32) -> String {
    let known = match class {
        20 => "Camera",
        23 => "MeshRenderer",
        58 => "CircleCollider2D",
        60 => "PolygonCollider2D",
        61 => "BoxCollider2D",
        64 => "MeshCollider",
        65 => "BoxCollider",
        70 => "CapsuleCollider2D",
        82 => "AudioSource",
        ANIMATOR => "Animator",
        108 => "Light",
        SCRIPT => "MonoBehaviour",
        135 => "SphereCollider",
        136 => "CapsuleCollider",
        SKINNED_MESH => "SkinnedMeshRenderer",
        212 => "SpriteRenderer",
        _ => return format!("Class{class}"),
    };
    known.to_owned()
}
