//! Which clip is the idle, the walk, the run and the jump, by the words in their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Idle,
    Walk,
    Run,
    Jump,
}

/// Words that leave a clip as plain as it was.
const PLAIN: [&str; 14] = [
    "a",
    "anim",
    "breathing",
    "cycle",
    "forward",
    "forwards",
    "full",
    "fwd",
    "in",
    "loop",
    "neutral",
    "normal",
    "place",
    "short",
];

/// Words that make it a part of the move, or another move.
const OTHER: [&str; 22] = [
    "attack",
    "back",
    "backward",
    "backwards",
    "bwd",
    "crouch",
    "end",
    "fall",
    "idle",
    "jump",
    "land",
    "left",
    "lie",
    "right",
    "shoot",
    "sit",
    "sitting",
    "start",
    "stop",
    "strafe",
    "swim",
    "turn",
];

impl Role {
    pub(super) const ALL: [Self; 4] = [Self::Idle, Self::Walk, Self::Run, Self::Jump];

    pub(super) fn name(self) -> &'static str {
        self.words()[0]
    }

    /// The surest first.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "idling", "stand", "standing", "wait", "survey"],
            Self::Walk => &["walk", "walking", "walkcycle"],
            Self::Run => &["run", "running", "jog", "jogging", "sprint", "gallop"],
            Self::Jump => &["jump", "jumping", "leap", "hop"],
        }
    }

    /// How far `name` is from the plain clip of this role; `None` if it is no such clip.
    pub(super) fn distance(self, name: &str) -> Option<usize> {
        let words = words(name);
        let rank = self.words().iter().position(|own| words.iter().any(|word| word == own))?;
        let cost = |word: &String| match &word[..] {
            word if self.words().contains(&word) => 0,
            // A jump in three parts loops in the air, and is best shown by its start.
            "loop" if self == Self::Jump => 100,
            "start" if self == Self::Jump => 50,
            word if PLAIN.contains(&word) => 1,
            word if OTHER.contains(&word) => 100,
            _ => 10,
        };
        Some(rank + words.iter().map(cost).sum::<usize>())
    }
}

/// In lower case, without numbers or the armature's name that exporters put before a `|`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.split_once('|').map_or(name, |(_, action)| action).chars() {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_clip_of_each_role_wins() {
        let names = [
            "Jump_Idle",
            "2H_Melee_Idle",
            "Rig|Idle_Loop",
            "Walking_Backwards",
            "Walking_B",
            "walking_A",
            "Drunk",
            "RunStrafeLeft",
            "JogFwd01",
            "Jump_Start",
            "Jump_Loop",
            "Jump_Full_Short",
        ];
        let guesses = Role::ALL.map(|role| {
            let scored = names.iter().filter_map(|&name| Some((role.distance(name)?, name)));
            scored.min().unwrap().1
        });
        assert_eq!(guesses, ["Rig|Idle_Loop", "walking_A", "JogFwd01", "Jump_Full_Short"]);
    }
}
