use std::path::{Path, PathBuf};

use bship_core::Result;
use bship_run::Run;
use bship_store::Destination;

use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// The run's folder (default: a new one under results/)
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Replace a run that is in the folder
    #[arg(long)]
    pub(crate) force: bool,
    /// Print run.json and nothing else
    #[arg(long)]
    pub(crate) json: bool,
    /// Show no progress
    #[arg(long, short)]
    pub(crate) quiet: bool,
}

impl OutputFlags {
    pub(crate) fn destination(&self, resume: bool) -> Result<Destination> {
        let mut destination =
            Destination::new(self.out.clone(), self.force, resume, bship_report::page)?;
        destination.program = console::program();
        Ok(destination)
    }

    /// Prints the tables or the JSON. The folder's name comes last, alone on its line for scripts.
    pub(crate) fn show(&self, run: &Run, folder: Option<&Path>) -> Result<()> {
        let folder = folder.map(console::path).unwrap_or_default();
        if !self.json {
            let tables = bship_report::tables(run, console::colour());
            let tables = tables.trim_end();
            return console::print(format!(
                "{tables}\n\nThe files and report.html are in\n{folder}\n"
            ));
        }
        console::print_json(run)?;
        if self.out.is_none() {
            console::note(folder);
        }
        Ok(())
    }
}
