use sinew::assets::script::Runner;
use sinew::builtin;

use super::run::{Recorder, watch};
use crate::args::{PictureArgs, check_output};
use crate::failure::Outcome;
use crate::recording::Destination;

/// Twice a picture's rate, so that every frame shows a whole tick.
const FPS: f64 = 50.0;

/// Run the built-in character through its controller
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew demo --out demo.gif")]
pub(crate) struct Demo {
    /// A .gif, .apng, .png (a contact sheet) or .glb
    #[arg(long, value_name = "FILE", default_value = "demo.gif", value_parser = Destination::parse)]
    out: Destination,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Demo {
    pub(super) fn run(self) -> Outcome {
        check_output(&self.out.path, [""; 0])?;
        let character = builtin::character();
        let script = builtin::script(&character)?;
        let runner = Runner::new(&character, &script, FPS, None)?;
        let recorder = Recorder::new(&self.out, &self.picture, &character, &runner, FPS)?;
        watch(runner, vec![Box::new(recorder)])
    }
}
