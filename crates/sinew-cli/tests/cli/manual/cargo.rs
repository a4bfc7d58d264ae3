//! What the pages tell cargo to build exists. Building it all would take too long.

use std::fs;
use std::path::{Path, PathBuf};

use super::assert_none;
use super::pages::{PAGES, blocks, repository};
use crate::unity::files_in;

struct Package {
    folder: PathBuf,
    manifest: String,
}

impl Package {
    /// The one called `name`, or with none, all of them.
    fn called(name: Option<&str>) -> Vec<Self> {
        let crates = repository().join("crates").read_dir().unwrap();
        let folders =
            crates.map(|entry| entry.unwrap().path()).chain([repository().join("benches")]);
        let all = folders.filter_map(|folder| {
            Some(Self { manifest: fs::read_to_string(folder.join("Cargo.toml")).ok()?, folder })
        });
        let is_called =
            |own: &Self, name| own.manifest.contains(&format!("[package]\nname = \"{name}\""));
        all.filter(|own| name.is_none_or(|name| is_called(own, name))).collect()
    }

    fn has_feature(&self, name: &str) -> bool {
        let table = self.manifest.split("\n[").find(|table| table.starts_with("features]"));
        table.is_some_and(|table| table.contains(&format!("\n{name} = ")))
    }

    fn has_target(&self, folder: &str, name: &str) -> bool {
        let path = self.folder.join(folder).join(name);
        path.with_extension("rs").is_file() || path.join("main.rs").is_file()
    }

    /// Whether a function or a module starts with the filter.
    fn has_tests(&self, filter: &str) -> bool {
        let starts = ["fn", "mod"].map(|item| format!("{item} {filter}"));
        let has = |code: String| starts.iter().any(|start| code.contains(start));
        files_in(&self.folder).iter().any(|path| fs::read_to_string(path).is_ok_and(has))
    }
}

/// The first of a command's arguments that names nothing.
fn missing(arguments: &[String]) -> Option<&str> {
    let own: Vec<_> =
        arguments.iter().map(String::as_str).take_while(|word| *word != "--").collect();
    let name = own.windows(2).find(|pair| pair[0] == "-p").map(|pair| pair[1]);
    let packages = Package::called(name);
    let any = |test: &dyn Fn(&Package) -> bool| packages.iter().any(test);
    let exists = |before: &str, word: &str| match before {
        _ if word.starts_with('-') => true,
        "-p" => !Package::called(Some(word)).is_empty(),
        "--path" => Path::new(word).starts_with("path/to") || repository().join(word).is_dir(),
        "--example" => any(&|own| own.has_target("examples", word)),
        "--test" => any(&|own| own.has_target("tests", word)),
        "--features" => word.split(',').all(|name| any(&|own| own.has_feature(name))),
        "--profile" | "--target" => true,
        _ => own[0] != "test" || any(&|own| own.has_tests(word)),
    };
    own.windows(2).find(|pair| !exists(pair[0], pair[1])).map(|pair| pair[1])
}

#[test]
fn each_package_example_test_and_feature_in_a_command_exists() {
    let mut commands: Vec<_> = PAGES.iter().flat_map(|page| page.commands()).collect();
    commands.retain(|command| command.words.first().is_some_and(|program| program == "cargo"));
    assert!(commands.len() > 20, "only {} commands were found", commands.len());
    assert_none(commands.iter().filter_map(|command| {
        Some(command.passage.fault(format!("there is no `{}`", missing(&command.words[1..])?)))
    }));
}

/// The lines of a block that depend on one of Sinew's crates, each with that crate's name.
pub(super) fn dependencies(toml: &str) -> impl Iterator<Item = (&str, &str)> {
    let entries = toml.lines().filter_map(|line| line.split_once(" = "));
    entries.filter(|(name, _)| name.starts_with("sinew") || *name == "bevy_sinew")
}

#[test]
fn each_dependency_has_the_path_and_features_shown() {
    for block in blocks(&["toml"]) {
        for (name, entry) in dependencies(&block.text) {
            let after = |key| Some(entry.split_once(key)?.1);
            let [package] = &Package::called(Some(name))[..] else {
                panic!("{}", block.fault(name))
            };
            let path = after("path = \"path/to/sinew/").and_then(|rest| rest.split('"').next());
            let folder = path.map(|path| repository().join(path));
            assert_eq!(folder.as_ref(), Some(&package.folder), "{}", block.place);
            let list = after("features = [").and_then(|rest| rest.split(']').next());
            for feature in list.unwrap_or("").split('"').skip(1).step_by(2) {
                assert!(package.has_feature(feature), "{}", block.fault(feature));
            }
        }
    }
}
