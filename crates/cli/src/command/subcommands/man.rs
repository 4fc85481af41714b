use std::path::PathBuf;

use bship_core::{Error, Result};
use clap::CommandFactory;

use crate::command::command_line::CommandLine;
use crate::command::console;

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench man > bship-bench.1")]
pub(crate) struct Flags {
    /// Write the man page, and one for each subcommand, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        if let Some(folder) = &self.out {
            return std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(CommandLine::command(), folder))
                .map_err(|cause| Error::writing(folder, cause));
        }
        let mut page = Vec::new();
        clap_mangen::Man::new(CommandLine::command())
            .render(&mut page)
            .map_err(Error::failed)?;
        console::print(String::from_utf8_lossy(&page))
    }
}
