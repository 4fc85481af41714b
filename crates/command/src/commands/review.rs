use std::path::{Path, PathBuf};

use bship_analysis::{Review, Reviewer};
use bship_core::{Catalog, Error, Result, parse_shot_log};
use bship_report::{review_json, review_page, review_text};
use bship_run::{BenchmarkBoard, Run};
use bship_runner::ReviewRequest;
use bship_store::{
    MIB, export, has_records, is_standard_output, load_layouts, read_games, read_run, read_text,
};

use crate::console;
use crate::flags::{BotFlags, RuleFlags, ThreadsFlag, names_in, parse_games};
use crate::progress::Progress;

/// Say where a strategy or a person loses shots, and what to mend first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench review results/mine --strategy parity-hunt
  bship-bench review results/mine --against density --html review.html
  bship-bench review --log shots.txt")]
pub(crate) struct Flags {
    /// The run's folder
    #[arg(required_unless_present = "log")]
    run: Option<PathBuf>,
    /// Review one game in place of a run: its shots, as advise reads them; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["run", "strategy", "against", "games", "bot"])]
    log: Option<PathBuf>,
    /// Whose games; may be repeated (default: every strategy of the run)
    #[arg(long, value_name = "STRATEGY")]
    strategy: Vec<String>,
    /// Whom to set them beside; it need not be in the run (default: planner)
    #[arg(long, value_name = "STRATEGY")]
    against: Option<String>,
    /// Cover at most the first N games (default: 10,000, or fewer under costly rules)
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u64>,
    /// Also write the review as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let review = match &self.log {
            Some(log) => self.of_log(log)?,
            None => self.of_run(&self.run.clone().unwrap_or_default(), catalog)?,
        };
        if let Some(path) = &self.html {
            export(path, &review_page(&review))?;
        }
        match &self.html {
            _ if self.json => console::print(review_json(&review)),
            Some(path) if is_standard_output(path) => Ok(()),
            page => {
                let page = page
                    .as_ref()
                    .map(|it| format!("\nThe page is\n{}\n", console::path(it)));
                console::print(review_text(&review, console::colour()) + &page.unwrap_or_default())
            }
        }
    }

    fn of_log(&self, path: &Path) -> Result<Review> {
        let rules = self.rules.check()?;
        let log = parse_shot_log(&rules, &read_text(path, MIB)?)
            .map_err(|fault| Error::in_file(path, fault))?;
        console::notes_on(path, &log.notes);
        Reviewer::new(
            &rules,
            &bship_core::Catalog::new(bship_strategies::entries()),
        )?
        .log(&log.shots)
        .map_err(|error| Error::in_file(path, error.with_flags()))
    }

    fn of_run(&self, folder: &Path, catalog: &Catalog) -> Result<Review> {
        if self.rules.any_given() {
            return Err(Error::input(
                "a run has its own rules; give the rules' flags only with --log",
            ));
        }
        if folder.is_file() {
            return Err(Error::in_file(
                folder,
                "it is a file; give a run's folder, or --log before a file of shots",
            ));
        }
        let Run::Benchmark(mut run) = read_run(folder)? else {
            let problem = "it is a tournament; give the folder of a solo run of its players";
            return Err(Error::in_file(folder, problem));
        };
        load_layouts(folder, &mut run.settings)?;
        let request = ReviewRequest {
            strategies: names_in(&self.strategy),
            against: self.against.clone(),
            games: self.games,
        };
        let catalog = &run.recalling(catalog);
        let (roster, progress) = (
            self.bots.roster(catalog, vec![folder.to_owned()])?,
            Progress::new(false),
        );
        let controls = self.threads.controls(&progress)?;
        let review = request.run(
            &run,
            has_records(folder, &run),
            &mut |visit| {
                read_games::<BenchmarkBoard>(folder, Run::Benchmark(run.clone()), true, visit)
                    .map(drop)
            },
            &roster,
            &controls,
        );
        progress.finish();
        review
    }
}
