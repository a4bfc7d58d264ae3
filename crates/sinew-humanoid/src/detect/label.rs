//! What a joint's name says about it.

use sinew_pose::Joint;

use crate::bone::Side;

/// A part of the body, as loosely as riggers name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Root,
    /// The object that holds a skeleton, which is no bone.
    Container,
    /// With a side, the top of a leg.
    Hips,
    Neck,
    Head,
    Eye,
    Jaw,
    /// The collar bone, or else the top of an arm.
    Shoulder,
    UpperArm,
    LowerArm,
    Wrist,
    Hand,
    UpperLeg,
    /// The shin below an upper leg, or the thigh above a lower one.
    Leg,
    LowerLeg,
    Ankle,
    Foot,
    Toes,
    /// From 0, the thumb, to 4.
    Finger(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Label {
    pub(super) role: Option<Role>,
    pub(super) side: Option<Side>,
    /// A control, twist joint or socket, named after the bone that it serves.
    pub(super) helper: bool,
    /// A helper that takes a share of a limb's twist.
    pub(super) twist: bool,
    /// It only marks where its parent ends.
    pub(super) tip: bool,
    /// A finger's bone within the palm.
    pub(super) palm: bool,
    /// The number of words: `LeftEye` is a likelier eye than `LeftEyeLid`.
    pub(super) words: usize,
}

impl Label {
    pub(super) fn of(joint: &Joint) -> Self {
        let words = split_words(joint.bare_name());
        let mut label = Self { words: words.len(), ..Self::default() };
        for (index, word) in words.iter().enumerate() {
            let with_previous = index.checked_sub(1).map(|previous| words[previous].clone() + word);
            match with_previous.as_deref().and_then(role) {
                Some(role) => label.role = Some(role),
                None => label.note(word),
            }
        }
        label
    }

    /// Whether it names a real bone with that role.
    pub(super) fn is(&self, role: Role) -> bool {
        self.role == Some(role) && self.is_bone()
    }

    pub(super) fn is_bone(&self) -> bool {
        !self.helper && !self.tip
    }

    fn note(&mut self, word: &str) {
        match word {
            "ik" | "ctrl" | "ctl" | "control" | "pole" | "target" | "twist" | "roll" | "mch"
            | "org" | "tweak" | "socket" | "slot" | "handslot" | "helper" | "weapon" | "prop" => {
                self.helper = true;
                self.twist |= matches!(word, "twist" | "roll");
            }
            // AdvancedSkeleton cuts a bone into `Hip_L`, `HipPart1_L` and `HipPart2_L`.
            "part" if self.role.is_some() => self.helper = true,
            "end" | "nub" | "leaf" | "tip" | "site" => self.tip = true,
            "metacarpal" | "meta" | "palm" | "carpal" => self.palm = true,
            _ => {
                let (side, role) = side_and_role(word);
                self.side = self.side.or(side);
                // `HandIndex` is a finger, and `pelvis_Armature` a pelvis.
                let outranked = matches!(self.role, None | Some(Role::Container));
                if role.is_some() && (outranked || matches!(role, Some(Role::Finger(_)))) {
                    self.role = role;
                }
            }
        }
    }
}

/// Lower-case words, split at punctuation, digits and capitals: `LHipJoint2` is `l hip joint`.
fn split_words(name: &str) -> Vec<String> {
    const LONGEST_NAME: usize = 96;
    let letters: Vec<char> = name.chars().take(LONGEST_NAME).collect();
    let mut words: Vec<String> = Vec::new();
    for run in letters.split(|letter| !letter.is_alphabetic()) {
        for (index, letter) in run.iter().enumerate() {
            let before_lower = run.get(index + 1).is_some_and(|next| next.is_lowercase());
            let starts = index == 0
                || letter.is_uppercase() && (!run[index - 1].is_uppercase() || before_lower);
            match words.last_mut() {
                Some(word) if !starts => word.extend(letter.to_lowercase()),
                _ => words.push(letter.to_lowercase().collect()),
            }
        }
    }
    words
}

/// Reads a side, a role, or both run together as in `lhand`.
fn side_and_role(word: &str) -> (Option<Side>, Option<Role>) {
    const SIDES: [&[&str]; 2] = [
        &["left", "l", "lf", "左", "links", "gauche", "izq", "izquierdo", "izquierda"],
        &["right", "r", "rt", "右", "rechts", "droit", "droite", "der", "derecho", "derecha"],
    ];
    if let Some(role) = role(word) {
        return (None, Some(role));
    }
    for (side, prefixes) in Side::BOTH.into_iter().zip(SIDES) {
        for rest in prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix)) {
            if rest.is_empty() || role(rest).is_some() {
                return (Some(side), role(rest));
            }
        }
    }
    (None, None)
}

/// English, and the Japanese of MikuMikuDance. Other languages are left to the rig's shape.
fn role(word: &str) -> Option<Role> {
    Some(match word {
        "root" | "reference" | "trajectory" | "全ての親" => Role::Root,
        "armature" | "skeleton" | "rig" | "rootnode" | "scene" => Role::Container,
        "hips" | "hip" | "pelvis" | "腰" => Role::Hips,
        "neck" | "lowerneck" | "首" => Role::Neck,
        "head" | "頭" => Role::Head,
        "eye" | "目" => Role::Eye,
        "jaw" => Role::Jaw,
        "shoulder" | "clavicle" | "collar" | "肩" => Role::Shoulder,
        "upperarm" | "uparm" | "armupper" | "arm" | "shldr" | "humerus" | "腕" => Role::UpperArm,
        "lowerarm" | "lowarm" | "armlower" | "forearm" | "elbow" | "radius" | "ひじ" => {
            Role::LowerArm
        }
        "wrist" | "手首" => Role::Wrist,
        "hand" => Role::Hand,
        "upperleg" | "upleg" | "legupper" | "thigh" | "femur" | "足" => Role::UpperLeg,
        "leg" => Role::Leg,
        "lowerleg" | "lowleg" | "leglower" | "shin" | "calf" | "knee" | "tibia" | "ひざ" => {
            Role::LowerLeg
        }
        "ankle" | "足首" => Role::Ankle,
        "foot" => Role::Foot,
        "toe" | "toes" | "toebase" | "ball" | "つま先" => Role::Toes,
        "thumb" | "親指" => Role::Finger(0),
        "index" | "人指" => Role::Finger(1),
        "middle" | "mid" | "中指" => Role::Finger(2),
        "ring" | "薬指" => Role::Finger(3),
        "little" | "pinky" | "pinkie" | "小指" => Role::Finger(4),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use sinew_pose::Transform;

    use super::*;

    fn read(name: &str) -> Label {
        Label::of(&Joint::new(name, None, Transform::IDENTITY))
    }

    #[test]
    fn reads_the_common_conventions() {
        let (left, right) = (Some(Side::Left), Some(Side::Right));
        for (name, role, side) in [
            ("mixamorig:LeftForeArm", Role::LowerArm, left),
            ("DEF-upper_arm.R", Role::UpperArm, right),
            ("Bip01 L Calf", Role::LowerLeg, left),
            ("LeftUpLeg", Role::UpperLeg, left),
            ("RightHandIndex1", Role::Finger(1), right),
            ("rShldr", Role::UpperArm, right),
            ("Part_Shoulder_R", Role::Shoulder, right),
            ("lhand", Role::Hand, left),
            ("THIGH_R", Role::UpperLeg, right),
            ("pelvis_Armature", Role::Hips, None),
            ("Armature_rootJoint", Role::Root, None),
            ("左ひざ", Role::LowerLeg, left),
        ] {
            let label = read(name);
            assert!(label.is(role) && label.side == side, "{name}: {label:?}");
        }
    }

    #[test]
    fn controls_and_tips_are_not_bones() {
        for name in [
            "kneeIK.l",
            "LeftFootCtrl",
            "lowerarm_twist_01_l",
            "HeadTop_End",
            "MCH-foot.L",
            "HipPart1_L",
        ] {
            assert!(!read(name).is_bone(), "{name}");
        }
    }
}
