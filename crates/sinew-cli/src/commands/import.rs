use std::path::{Path, PathBuf};

use sinew::assets::unity::Kind;
use sinew::assets::{Error, ImportSettings, write_atomically};

use crate::args::{CharacterArgs, has_meta};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};

/// Convert a Unity asset to a controller's TOML with its .glb and sheets, and list what is lost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew import Assets/Hero.controller --out hero")]
pub(crate) struct Import {
    /// A controller, prefab, clip, avatar, model or .unitypackage
    #[arg(value_name = "UNITY_ASSET")]
    asset: PathBuf,
    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that exist there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    character: CharacterArgs,
}

impl Import {
    pub(super) fn run(self) -> Outcome {
        let Self { asset, out, .. } = &self;
        let kind = Kind::of_file(asset).or(has_meta(asset).then_some(Kind::Model));
        if asset.exists() && kind.is_none() {
            let remedy =
                "give a controller, a prefab, a clip, a package, or a model with its .meta";
            return Err(Failure::in_file(asset, format!("it is none of Unity's assets; {remedy}")));
        }
        self.check_folder()?;
        let import = self.character.loader(kind, ImportSettings::default())?.import(asset)?;
        let paths: Vec<PathBuf> = import.files.iter().map(|(name, _)| out.join(name)).collect();
        paths.iter().try_for_each(|path| self.check_file(path))?;
        console::report(&import.warnings);

        std::fs::create_dir_all(out).map_err(|error| Error::from(error).in_file(out.display()))?;
        for (path, (_, bytes)) in paths.iter().zip(&import.files) {
            write_atomically(path, bytes)?;
        }
        paths.iter().try_for_each(|path| console::print(path.display()))?;
        let is_lost = |code| {
            ["missing-asset", "not-carried-over", "unbound-tracks", "missing-file", "bad-file"]
                .contains(&code)
        };
        let lost: Vec<_> = import.warnings.iter().filter(|found| is_lost(found.code)).collect();
        if !lost.is_empty() {
            console::print(format_args!("\n{} did not carry over:", counted(lost.len(), "thing")))?;
        }
        lost.iter().try_for_each(|lost| {
            console::print(format_args!("  {}", console::printable(&lost.message)))
        })
    }

    fn check_folder(&self) -> Outcome {
        if self.out.exists() && !self.out.is_dir() {
            return Err(Failure::in_file(&self.out, "it is a file; give a folder"));
        }
        let (Some(asset), Some(out)) = (real(&self.asset), real(&self.out)) else { return Ok(()) };
        let is_unitys =
            |folder: &Path| ["Assets", "Packages"].iter().any(|name| folder.ends_with(name));
        if asset.ancestors().any(|folder| is_unitys(folder) && out.starts_with(folder)) {
            return Err(Failure::in_file(
                &self.out,
                "it is inside the Unity project; write outside it",
            ));
        }
        Ok(())
    }

    fn check_file(&self, path: &Path) -> Outcome {
        let Ok(found) = path.symlink_metadata() else { return Ok(()) };
        let problem = if has_meta(path) {
            "it is one of Unity's assets; write to another folder"
        } else if !found.is_file() {
            "it is a link or a folder; remove it, or write to another folder"
        } else if !self.force {
            "it exists; add --force to replace it"
        } else {
            return Ok(());
        };
        Err(Failure::in_file(path, problem))
    }
}

/// Where `path` is or would be, with its links followed.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors()
        .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}
