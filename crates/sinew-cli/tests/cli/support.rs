use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder that starts with the built-in files, in which commands run.
pub(crate) struct Project(TempDir);

pub(crate) struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Project {
    pub(crate) fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        sinew::builtin::FILES.iter().for_each(|(name, bytes)| project.write(name, bytes));
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// How many files the commands and the test have added.
    pub(crate) fn new_files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count() - sinew::builtin::FILES.len()
    }

    /// `line` is split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "sinew {line}\n{}", ran.err);
        ran
    }

    /// Each line that it prints.
    #[track_caller]
    pub(crate) fn json_lines(&self, line: &str) -> Vec<Value> {
        self.ok(line).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(line).out).unwrap()
    }

    /// It must end with `status`, print no result, and say each of `words`.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, status: i32, words: &[&str]) {
        let Ran { status: found, out, err } = self.run(line);
        assert_eq!((found, &out[..]), (Some(status), ""), "sinew {line}\n{err}");
        assert!(
            words.iter().all(|word| err.contains(word)),
            "sinew {line} should say {words:?}\n{err}"
        );
    }

    /// Hundredths of a second that a GIF lasts.
    pub(crate) fn gif_length(&self, name: &str) -> u32 {
        let mut gif = gif::Decoder::new(fs::File::open(self.path(name)).unwrap()).unwrap();
        std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| u32::from(frame.delay)))
            .sum()
    }
}

/// Every number in `expected`, however deep, must be in `found` too.
#[track_caller]
pub(crate) fn assert_close(found: &Value, expected: &Value, tolerance: f64) {
    match expected {
        Value::Object(entries) => {
            entries.iter().for_each(|(key, e)| assert_close(&found[key], e, tolerance))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, e)| assert_close(&found[at], e, tolerance))
        }
        _ => {
            let error = found.as_f64().unwrap() - expected.as_f64().unwrap();
            assert!(error.abs() <= tolerance, "{found} is not {expected}");
        }
    }
}
