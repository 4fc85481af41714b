//! The flags that say where a result goes, and how it is shown.

use std::path::PathBuf;

use bship_api::Results;
use bship_core::Result;

use crate::command::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// The folder to save the run in (default: a new one under results/)
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Overwrite an existing run in the folder
    #[arg(long)]
    pub(crate) force: bool,
    /// Print run.json and nothing else
    #[arg(long)]
    pub(crate) json: bool,
    /// Do not show progress
    #[arg(long, short)]
    pub(crate) quiet: bool,
}

impl OutputFlags {
    /// Prints the tables or the JSON. The folder's name comes last, alone on its line for scripts.
    pub(crate) fn show(&self, results: &Results) -> Result<()> {
        let folder = results
            .folder()
            .map(console::printable_path)
            .unwrap_or_default();
        if self.json {
            console::print_json(&results.run)?;
            if self.out.is_none() {
                console::note(folder);
            }
            return Ok(());
        }
        let tables = results.tables(console::use_colour());
        let tables = tables.trim_end();
        console::print(format!(
            "{tables}\n\nThe files and report.html are in\n{folder}\n"
        ))
    }
}
