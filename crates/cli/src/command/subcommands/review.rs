use std::path::{Path, PathBuf};

use bship_analysis::Review;
use bship_api::{Results, ReviewSpec};
use bship_core::{Catalog, Error, ErrorKind, Result};
use bship_report::{review_json, review_page, review_text};
use bship_store::{FileType, export, is_standard_output};

use crate::command::console;
use crate::command::flags::{BotFlags, RuleFlags, ThreadsFlag, names_in, parse_games};
use crate::command::session::Session;

/// Say where a strategy or a person loses shots, and what to fix first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench review results/mine --strategy parity-hunt
  bship-bench review results/mine --against density --html review.html
  bship-bench review --log shots.txt")]
pub(crate) struct Flags {
    /// The run's folder
    #[arg(required_unless_present = "log")]
    run: Option<PathBuf>,
    /// Review one game instead of a run, from a file of shots as `advise` reads it; - reads
    /// standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["run", "strategy", "against", "games", "bot"])]
    log: Option<PathBuf>,
    /// The strategy to review; may be repeated (default: every strategy of the run)
    #[arg(long, value_name = "STRATEGY")]
    strategy: Vec<String>,
    /// The baseline to compare with; it need not be in the run (default: planner)
    #[arg(long, value_name = "STRATEGY")]
    against: Option<String>,
    /// Review at most the first N games (default: 10,000, or fewer under rules that are slow to
    /// analyse)
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u64>,
    /// Also write the review as an HTML page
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
        if let Some(path) = &self.html {
            FileType::Html.check(path)?;
        }
        let review = match &self.log {
            Some(log) => self.review_log(log, catalog)?,
            None => self.review_run(&self.run.clone().unwrap_or_default(), catalog)?,
        };
        if let Some(path) = &self.html {
            export(path, FileType::Html, &review_page(&review))?;
        }
        if self.json {
            return console::print(review_json(&review));
        }

        let text = review_text(&review, console::use_colour());
        match &self.html {
            Some(path) if is_standard_output(path) => Ok(()),
            Some(path) => console::print(format!(
                "{text}\nThe page is\n{}\n",
                console::printable_path(path)
            )),
            None => console::print(text),
        }
    }

    fn review_log(&self, path: &Path, catalog: &Catalog) -> Result<Review> {
        let rules = self.rules.check()?;
        let log = bship_api::read_shot_log(path, &rules, &console::Notes)?;
        let session = Session::start(catalog, false)?;
        let reviewed = session.run(|context| {
            let controls = context.controls(self.threads.get())?;
            bship_api::review_log(&rules, &log, catalog, controls)
        });
        reviewed.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => Error::in_file(path, error.message()),
        })
    }

    fn review_run(&self, folder: &Path, catalog: &Catalog) -> Result<Review> {
        if self.rules.any_given() {
            return Err(Error::input(
                "a run is reviewed under its own rules; the rule flags apply only with --log",
            ));
        }
        if folder.is_file() {
            let problem =
                "it is a file; give a run's folder, or use --log to review a file of shots";
            return Err(Error::in_file(folder, problem));
        }
        let spec = ReviewSpec {
            strategies: names_in(&self.strategy),
            against: self.against.clone(),
            games: self.games,
            bots: self.bots.spec(),
            threads: self.threads.get(),
        };
        Session::start(catalog, false)?
            .run(|context| bship_api::review(&Results::open(folder)?, &spec, &context))
    }
}
