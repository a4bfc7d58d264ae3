mod enemies;

use sinew::assets::script::Runner;
use sinew::builtin;

use super::run::{Recorder, watch};
use crate::args::{PictureArgs, check_output};
use crate::failure::{Failure, Outcome};
use crate::recording::{Destination, draw, save};

/// Twice a picture's rate, so that every frame shows a whole tick.
const FPS: f64 = 50.0;

/// Run the built-in character through its controller
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sinew demo --out demo.gif\n  sinew demo enemies")]
#[command(mut_arg("size", |arg| arg.default_value_if("scene", "enemies", "960x400")))]
#[command(mut_arg("yaw", |arg| arg.default_value_if("scene", "enemies", "25")))]
#[command(mut_arg("pitch", |arg| arg.default_value_if("scene", "enemies", "24")))]
pub(crate) struct Demo {
    /// What to show
    #[arg(default_value = "moves")]
    scene: Scene,
    /// A .gif, .apng, .png (a contact sheet) or .glb
    #[arg(long, value_name = "FILE", default_value = "demo.gif", value_parser = Destination::parse)]
    out: Destination,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scene {
    /// One character idles, walks, waves, runs and jumps
    Moves,
    /// Enemies strafe, chase a player round walls and attack, in a wider picture from higher up
    Enemies,
}

impl Demo {
    pub(super) fn run(self) -> Outcome {
        check_output(&self.out.path, [""; 0])?;
        match self.scene {
            Scene::Moves => self.moves(),
            Scene::Enemies => self.enemies(),
        }
    }

    fn enemies(self) -> Outcome {
        let not_a_picture = "a .glb holds one character; end `--out` with .gif, .apng or .png";
        let format = self.out.picture.ok_or_else(|| Failure::Usage(not_a_picture.into()))?;
        let options = self.picture.options()?;
        save(&self.out.path, draw(&enemies::film()?, format, &options)?)
    }

    fn moves(self) -> Outcome {
        let character = builtin::character();
        let script = builtin::script(&character)?;
        let runner = Runner::new(&character, &script, FPS, None)?;
        let recorder = Recorder::new(&self.out, &self.picture, &character, &runner, FPS)?;
        watch(runner, vec![Box::new(recorder)])
    }
}
