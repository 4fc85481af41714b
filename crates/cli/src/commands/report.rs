use std::path::PathBuf;

use bship_core::{Error, Result};
use bship_results::{REPORT_HTML, export, open_run, write_file};
use bship_scores::Run;

use crate::console;

/// Print a run's tables and write its report.html again, from the folder's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench report results/mine --svg shots.svg")]
pub(crate) struct Flags {
    /// The folder of a run or a tournament
    run: PathBuf,
    /// Also write the chart of shots to finish as an image
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let run = open_run(&self.run)?;
        match (&self.svg, &run) {
            (None, _) => {}
            (Some(path), Run::Benchmark(run)) => {
                export(path, &bship_report::distribution_svg(run))?;
            }
            (Some(_), Run::Tournament(_)) => {
                return Err(Error::input(
                    "a tournament has no chart of shots; leave out --svg",
                ));
            }
        }
        // The tables are worth having even from a folder that cannot be written.
        let page = self.run.join(REPORT_HTML);
        let written = write_file(&page, bship_report::page(&run).as_bytes());
        let printed = console::print(bship_report::tables(&run, console::colour()));
        written.and(printed)?;
        console::print(format!("\nThe page is\n{}\n", console::path(&page)))
    }
}
