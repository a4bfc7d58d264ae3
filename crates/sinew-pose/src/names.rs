use std::fmt;

/// How alike two names must be, from 0 to 1, for one to be suggested for the other.
const SIMILAR: f64 = 0.55;

/// The most valid names that a remedy lists.
const MAX_LISTED: usize = 6;

/// A name that matches nothing, with any similar one that would.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName {
    /// What was being looked for, such as `joint` or `clip`.
    pub kind: &'static str,
    /// The name as it was given.
    pub name: String,
    /// The most similar valid name; `None` if none is much like it.
    pub nearest: Option<String>,
    /// The first few valid names, for a remedy with no suggestion.
    listed: Box<str>,
}

impl UnknownName {
    /// Picks the name among `valid` that is most like `name`; the earliest wins a tie.
    #[doc(hidden)]
    pub fn new(
        kind: &'static str,
        name: &str,
        valid: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let wanted = comparable(name);
        let (mut best, mut listed, mut count) = (None::<(f64, String)>, Vec::new(), 0);
        for candidate in valid.into_iter().filter(|name| !name.as_ref().is_empty()) {
            let candidate = candidate.as_ref();
            count += 1;
            listed.extend((count <= MAX_LISTED).then(|| format!("`{candidate}`")));
            if let Some(score) = likeness(&wanted, &comparable(candidate))
                && best.as_ref().is_none_or(|(highest, _)| score > *highest)
            {
                best = Some((score, candidate.to_owned()));
            }
        }
        listed.extend((count > MAX_LISTED).then(|| format!("and {} more", count - MAX_LISTED)));
        let (nearest, listed) = (best.map(|(_, name)| name), listed.join(", ").into());
        Self { kind, name: name.to_owned(), nearest, listed }
    }

    /// What is wrong, as a clause.
    pub fn problem(&self) -> String {
        format!("no {} named `{}`", self.kind, self.name)
    }

    /// What to do about it, as a clause.
    pub fn remedy(&self) -> String {
        match &self.nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if self.listed.is_empty() => format!("there is no {} to choose from", self.kind),
            None => format!("choose from {}", self.listed),
        }
    }

    /// The remedy, ended as a sentence and followed by another.
    #[doc(hidden)]
    pub fn remedy_then(&self, sentence: &str) -> String {
        let remedy = self.remedy();
        let stop = if remedy.ends_with('?') { "" } else { "." };
        format!("{remedy}{stop} {sentence}")
    }
}

/// Lower case, and short enough for a quadratic comparison.
fn comparable(name: &str) -> String {
    name.chars().take(128).flat_map(char::to_lowercase).collect()
}

/// How alike they are, if enough. A slip may also be in the last part of a path or after a namespace.
fn likeness(wanted: &str, candidate: &str) -> Option<f64> {
    let last = candidate.rsplit([':', '|', '/']).next().unwrap_or(candidate);
    let by_last = similarity(wanted, last).map(|score| 0.9 * score);
    similarity(wanted, candidate).into_iter().chain(by_last).reduce(f64::max)
}

/// Edit similarity, with a bonus where one name holds the other: `Spine` in `mixamorig:Spine`.
/// A slip of a letter or so beats that: `HandSockt` is `HandSocket`, not `Hand`.
fn similarity(a: &str, b: &str) -> Option<f64> {
    let nested = a.len().min(b.len()) >= 3 && (a.contains(b) || b.contains(a));
    let edit = strsim::normalized_damerau_levenshtein(a, b);
    (nested || edit >= SIMILAR).then_some(edit + if nested || edit > 0.85 { 0.4 } else { 0.0 })
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.problem(), self.remedy())
    }
}

impl std::error::Error for UnknownName {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_across_typos_case_and_namespaces() {
        let names = [
            "mixamorig:Hips",
            "mixamorig:Spine",
            "speed",
            "Walking_A",
            "Wave",
            "LeftHand",
            "LeftHandSocket",
        ];
        for (given, meant) in
            [("sped", 2), ("Spine", 1), ("walk", 3), ("WAVE", 4), ("LeftHandSockt", 6), ("Hpis", 0)]
        {
            let unknown = UnknownName::new("clip", given, names);
            assert_eq!(unknown.nearest.as_deref(), Some(names[meant]));
        }
    }

    #[test]
    fn a_name_like_no_other_gets_a_list_and_no_suggestion() {
        let unknown = UnknownName::new("clip", "Swim", ["Walk", "Run"]);
        assert_eq!(unknown.to_string(), "no clip named `Swim`; choose from `Walk`, `Run`");
        let many = UnknownName::new("clip", "Swim", ('a'..='h').map(String::from));
        assert_eq!(many.remedy(), "choose from `a`, `b`, `c`, `d`, `e`, `f`, and 2 more");
    }

    #[test]
    fn a_remedy_is_ended_before_the_next_sentence() {
        let remedy = |name| UnknownName::new("clip", name, ["Walk"]).remedy_then("Or add it");
        assert_eq!(remedy("Wlak"), "did you mean `Walk`? Or add it");
        assert_eq!(remedy("Swim"), "choose from `Walk`. Or add it");
    }
}
