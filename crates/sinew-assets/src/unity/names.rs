//! Unity tells things apart by number, and Sinew by name.

use std::collections::BTreeMap;

/// The names that are taken, each with the last number that was put after it.
#[derive(Default)]
pub(super) struct Names(BTreeMap<String, usize>);

impl Names {
    /// `wanted` if it is free, and otherwise `wanted 1`, `wanted 2` and so on, as Unity goes on.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let count = self.0.entry(wanted.to_owned()).or_default();
            *count += 1;
            name = format!("{wanted} {count}");
        }
        self.0.insert(name.clone(), 0);
        name
    }

    /// Like [`claim`](Self::claim), for the stem of a file that any system can hold, in one folder.
    pub(super) fn claim_file(&mut self, wanted: &str) -> String {
        let is_safe = |c: char| c.is_alphanumeric() || " -_@+,()[]".contains(c);
        let safe = wanted.chars().take(60).map(|c| if is_safe(c) { c } else { '_' });
        let mut safe = safe.collect::<String>().trim().to_owned();
        if safe.is_empty() || is_device(&safe.to_lowercase()) {
            safe.push('_');
        }
        let lower = safe.to_lowercase();
        safe + &self.claim(&lower)[lower.len()..]
    }
}

/// Windows keeps these for itself, whatever their extension.
fn is_device(name: &str) -> bool {
    let port = name.strip_suffix(|c: char| c.is_ascii_digit());
    matches!(name, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

#[test]
fn file_names_stay_in_their_folder_and_differ_in_more_than_case() {
    let mut names = Names::default();
    let claimed = ["Hero", "hero", "../a#b", "", "NUL"].map(|name| names.claim_file(name));
    assert_eq!(claimed, ["Hero", "hero 1", "___a_b", "_", "NUL_"]);
}
