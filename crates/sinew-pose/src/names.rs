use std::fmt;

/// A name that matches nothing, with the nearest one that would.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName {
    /// What was being looked for, such as `joint` or `clip`.
    pub kind: &'static str,
    /// The name as it was given.
    pub name: String,
    /// The most similar valid name; `None` only if there are none at all.
    pub nearest: Option<String>,
}

impl UnknownName {
    /// Picks the name among `valid` that is most like `name`; the earliest wins a tie.
    pub fn new(
        kind: &'static str,
        name: &str,
        valid: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let wanted = comparable(name);
        let mut best: Option<(f64, String)> = None;
        for candidate in valid.into_iter().filter(|name| !name.as_ref().is_empty()) {
            let score = similarity(&wanted, &comparable(candidate.as_ref()));
            if best.as_ref().is_none_or(|(highest, _)| score > *highest) {
                best = Some((score, candidate.as_ref().to_owned()));
            }
        }
        Self { kind, name: name.to_owned(), nearest: best.map(|(_, name)| name) }
    }

    /// What is wrong, as a clause.
    pub fn problem(&self) -> String {
        format!("no {} named `{}`", self.kind, self.name)
    }

    /// What to do about it, as a clause.
    pub fn remedy(&self) -> String {
        match &self.nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("there is no {} to choose from", self.kind),
        }
    }
}

/// Lower case, and short enough for a quadratic comparison.
fn comparable(name: &str) -> String {
    name.chars().take(128).flat_map(char::to_lowercase).collect()
}

/// Edit similarity, with a bonus where one name holds the other: `Spine` in `mixamorig:Spine`.
/// A slip of a letter or so beats that: `HandSockt` is `HandSocket`, not `Hand`.
fn similarity(a: &str, b: &str) -> f64 {
    let nested = a.len().min(b.len()) >= 3 && (a.contains(b) || b.contains(a));
    let edit = strsim::normalized_damerau_levenshtein(a, b);
    edit + if nested || edit > 0.85 { 0.4 } else { 0.0 }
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
            [("sped", 2), ("Spine", 1), ("walk", 3), ("WAVE", 4), ("LeftHandSockt", 6)]
        {
            let unknown = UnknownName::new("clip", given, names);
            assert_eq!(unknown.nearest.as_deref(), Some(names[meant]));
        }
    }
}
