//! The arguments that cut a plain image into sprites.

use sinew::animator::desc::Value;
use sinew::assets::Grid;

use crate::args::{pair, within};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct GridArgs {
    /// Cut a plain image into sprites, in this many columns and rows
    #[arg(long, value_name = "CxR", value_parser = cells)]
    grid: Option<[u32; 2]>,
    /// Use only the first N cells
    #[arg(long, value_name = "N", requires = "grid")]
    grid_count: Option<u32>,
    /// Cells a second [default: 12]
    #[arg(long, value_name = "FPS", requires = "grid", value_parser = within(0.001..=100_000.0))]
    grid_speed: Option<f64>,
    /// Pixels between the cells
    #[arg(long, value_name = "PIXELS", requires = "grid")]
    grid_padding: Option<u32>,
    /// Pixels round them all
    #[arg(long, value_name = "PIXELS", requires = "grid")]
    grid_margin: Option<u32>,
}

fn cells(text: &str) -> Result<[u32; 2], String> {
    pair(text, "x", |number| number.parse().map_err(|_| "give whole numbers, as in 4x2".into()))
}

impl GridArgs {
    pub(crate) fn setting(&self) -> Option<Grid> {
        let mut grid = self.grid.map(|[columns, rows]| Grid::new(columns, rows))?;
        (grid.count, grid.speed) = (self.grid_count, self.grid_speed.map(|speed| speed as f32));
        (grid.padding, grid.margin) =
            (self.grid_padding.unwrap_or(0), self.grid_margin.unwrap_or(0));
        Some(grid)
    }

    /// The same, as a controller's `import` table holds it.
    pub(crate) fn table(&self) -> Option<Value> {
        let [columns, rows] = self.grid?;
        let int = |number: Option<u32>| number.map(|number| Value::Int(number.into()));
        let entries = [
            ("columns", int(Some(columns))),
            ("rows", int(Some(rows))),
            ("count", int(self.grid_count)),
            ("speed", self.grid_speed.map(Value::Float)),
            ("padding", int(self.grid_padding)),
            ("margin", int(self.grid_margin)),
        ];
        let given = entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        Some(Value::Table(given.collect()))
    }
}
