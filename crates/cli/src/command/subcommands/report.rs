use std::path::PathBuf;

use bship_api::ReportSpec;
use bship_core::{Catalog, Error, Result};
use bship_report::Chart;
use bship_run::Run;
use bship_store::{FileType, REPORT_HTML, export};

use crate::command::console;
use crate::command::flags::{BotFlags, ThreadsFlag, keyword_parser};
use crate::command::session::Session;

/// Print a saved run's tables, and rebuild its report.html
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench report results/mine --svg shots.svg")]
pub(crate) struct Flags {
    /// The folder of a run or a tournament
    run: PathBuf,
    /// Also write a chart as an SVG image, for a paper or a slide
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The chart that --svg writes (default: distribution)
    #[arg(long, value_name = "KIND", value_parser = keyword_parser::<Chart>(), requires = "svg")]
    chart: Option<Chart>,
    /// Print the tables as Markdown, for a README or a pull request
    #[arg(long)]
    markdown: bool,
    /// Add luck-adjusted figures to the run, from its recorded shots or by playing it again
    #[arg(long)]
    luck_adjusted: bool,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let spec = ReportSpec {
            luck_adjusted: self.luck_adjusted,
            bots: self.bots.spec(),
            threads: self.threads.get(),
        };
        let session = Session::start(catalog, false)?;
        let results = session.run(|context| bship_api::report(&self.run, &spec, &context))?;
        if let Some(path) = &self.svg {
            let Run::Benchmark(run) = &results.run else {
                return Err(Error::input(
                    "a tournament has no chart of shots; leave out --svg",
                ));
            };
            export(
                path,
                FileType::Svg,
                &bship_report::chart_svg(run, self.chart.unwrap_or_default()),
            )?;
        }

        // The tables are printed even if the page cannot be written, as in a read-only folder.
        let page = self.run.join(REPORT_HTML);
        let written = results.write_page(&self.run);
        if self.markdown {
            let printed = console::print(bship_report::markdown_tables(&results.run));
            return written.and(printed);
        }
        let printed = console::print(results.tables(console::use_colour()));
        written.and(printed)?;
        console::print(format!(
            "\nThe page is\n{}\n",
            console::printable_path(&page)
        ))
    }
}
