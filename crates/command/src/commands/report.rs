use std::path::PathBuf;

use bship_core::{Catalog, Error, Result};
use bship_run::{Observer, Run};
use bship_runner::{LUCK_REVISION, StoredLuck};
use bship_store::{REPORT_HTML, add_luck, export, has_luck, open_run, read_run, write_file};

use crate::console;
use crate::flags::{BotFlags, ThreadsFlag};
use crate::progress::Progress;

/// Print a run's tables and write its report.html again, from the folder's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench report results/mine --svg shots.svg")]
pub(crate) struct Flags {
    /// The folder of a run or a tournament
    run: PathBuf,
    /// Also write the chart of shots to finish as an image
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print the tables as Markdown, for a README or a pull request
    #[arg(long)]
    markdown: bool,
    /// Add the figures with the luck taken out to the run, from its records or by playing it again
    #[arg(long)]
    luck_adjusted: bool,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let run = match self.luck_adjusted {
            true => self.open_with_luck(catalog)?,
            false => open_run(&self.run)?,
        };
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
        if self.markdown {
            return written.and(console::print(bship_report::markdown_tables(&run)));
        }
        let printed = console::print(bship_report::tables(&run, console::colour()));
        written.and(printed)?;
        console::print(format!("\nThe page is\n{}\n", console::path(&page)))
    }

    fn open_with_luck(&self, catalog: &Catalog) -> Result<Run> {
        let Run::Benchmark(run) = read_run(&self.run)? else {
            let problem = "it is a tournament, and only a benchmark's luck can be taken out";
            return Err(Error::in_file(
                &self.run,
                format!("{problem}; leave out --luck-adjusted"),
            ));
        };
        if has_luck(&self.run, &run, LUCK_REVISION) {
            return open_run(&self.run);
        }
        let catalog = &run.recalling(catalog);
        let (roster, progress) = (
            self.bots.roster(catalog, vec![self.run.clone()])?,
            Progress::new(false),
        );
        let controls = ThreadsFlag::default().controls(&progress)?;
        let mut luck = StoredLuck::new(&run.settings, &roster, &controls)?;
        let first = run.settings.game_numbers().start;
        let added = add_luck(&self.run, LUCK_REVISION, bship_report::page, |block| {
            progress.progress(block.first - first, run.games());
            luck.of(block)
        });
        progress.finish();
        added
    }
}
