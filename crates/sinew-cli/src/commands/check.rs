use std::path::PathBuf;

use serde::Serialize;
use sinew::assets::ImportSettings;
use sinew::assets::script::Script;
use sinew::assets::unity::Kind;
use sinew::{Character, Problem, Report, Severity};

use crate::args::CharacterArgs;
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};

/// Find a controller's errors and likely mistakes, each with its place and remedy
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew check hero.toml --strict")]
pub(crate) struct Check {
    /// The controller's file: ours, Unity's or a cooked one
    controller: PathBuf,
    #[command(flatten)]
    character: CharacterArgs,
    /// Also check this script's names against it
    #[arg(long, value_name = "S")]
    script: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Findings<'a> {
    ok: bool,
    errors: Vec<&'a Problem>,
    warnings: Vec<&'a Problem>,
}

impl Check {
    pub(super) fn run(self) -> Outcome {
        let report = self.find()?;
        let (errors, warnings): (Vec<_>, Vec<_>) =
            report.iter().partition(|problem| problem.severity == Severity::Error);
        let ok = errors.is_empty() && (warnings.is_empty() || !self.strict);
        let printed = if self.json {
            console::print_json(&Findings { ok, errors, warnings })
        } else {
            console::report(&report);
            let (errors, warnings) =
                (counted(errors.len(), "error"), counted(warnings.len(), "warning"));
            console::print(format_args!("{}: {errors}, {warnings}", self.controller.display()))
        };
        // A closed pipe must not turn a failed check into a pass.
        if ok { printed } else { Err(Failure::Explained) }
    }

    fn find(&self) -> Outcome<Report> {
        let loader =
            self.character.loader(Kind::of_file(&self.controller), ImportSettings::default())?;
        let character = match loader.load(&self.controller) {
            Ok(loaded) => Character::from(loaded),
            Err(report) => return Ok(report),
        };
        let in_script = self.script.iter().map(|path| {
            Script::load(path, &character)
                .map_or_else(|errors| errors, |script| script.warnings().clone())
        });
        Ok(character.warnings().iter().cloned().chain(in_script.flatten()).collect())
    }
}
