use std::path::PathBuf;

use bship_api::{Gates, RunSource};
use bship_core::{Catalog, Result};
use bship_store::{CompareOptions, Comparison, FileType, History, export, is_standard_output};

use crate::command::console;
use crate::command::flags::parse_margin;
use crate::command::session::Session;

/// Tell whether a new run's strategies are better or worse than an old one's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench compare results/before results/after --fail-if-worse
  bship-bench compare results/v1 results/v2 results/v3 --html history.html
  bship-bench compare theirs.csv results/after --pair hunter=density")]
pub(crate) struct Flags {
    /// A run's folder, one of its CSV files, or any CSV file with a column of each game's shots
    old: PathBuf,
    /// The same, for the new run
    new: PathBuf,
    /// Further runs, oldest first; each is compared with the one before
    later: Vec<PathBuf>,
    /// Compare these two strategies instead of those with the same label; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    pair: Vec<String>,
    /// The CSV column with each game's shots, by name or number; OLD=NEW gives one for each file
    #[arg(long, value_name = "NAME")]
    shots_column: Option<String>,
    /// The CSV column with the strategy's name; "none" treats all rows as one strategy
    #[arg(long, value_name = "NAME")]
    strategy_column: Option<String>,
    /// The CSV column with the number of games in each row; "none" treats each row as one game
    #[arg(long, value_name = "NAME")]
    count_column: Option<String>,
    /// Exit with status 1 if a strategy is significantly worse in the new run
    #[arg(long)]
    fail_if_worse: bool,
    /// Exit with status 1 unless each strategy is shown to be at most M shots worse
    #[arg(long, value_name = "M", value_parser = parse_margin, allow_negative_numbers = true)]
    fail_unless_within: Option<f64>,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Print the comparison as Markdown, for a README or a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also write an HTML page that charts the runs together
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let options = CompareOptions {
            pairs: self.pair.clone(),
            shots_column: self.shots_column.clone(),
            strategy_column: self.strategy_column.clone(),
            count_column: self.count_column.clone(),
        };
        let gates = Gates {
            not_worse: self.fail_if_worse,
            within: self.fail_unless_within,
        };

        let paths = [&self.old, &self.new].into_iter().chain(&self.later);
        let runs: Vec<RunSource> = paths.cloned().map(RunSource::Path).collect();

        let session = Session::start(catalog, false)?;

        // The gates come before any error of printing: a closed pipe must not open them.
        if let [old, new] = &runs[..] {
            let comparison =
                session.run(|context| bship_api::compare(old, new, &options, &context))?;
            self.export(|| bship_report::comparison_page(&comparison))?;
            let printed = self.print_comparison(&comparison);
            gates.check(&comparison).and(printed)
        } else {
            let history = session.run(|context| bship_api::history(&runs, &options, &context))?;
            self.export(|| bship_report::history_page(&history))?;
            let printed = self.print_history(&history);
            gates.check_each_step(&history).and(printed)
        }
    }

    fn export(&self, page: impl FnOnce() -> String) -> Result<()> {
        match &self.html {
            Some(path) => export(path, FileType::Html, &page()),
            None => Ok(()),
        }
    }

    fn has_printed_page(&self) -> bool {
        self.html.as_deref().is_some_and(is_standard_output)
    }

    fn print_comparison(&self, comparison: &Comparison) -> Result<()> {
        if self.has_printed_page() {
            Ok(())
        } else if self.json {
            for note in &comparison.notes {
                console::warn(note);
            }
            console::print_json(comparison)
        } else if self.markdown {
            console::print(bship_report::comparison_markdown(comparison))
        } else {
            console::print(bship_report::comparison_table(
                comparison,
                console::use_colour(),
            ))
        }
    }

    fn print_history(&self, history: &History) -> Result<()> {
        if self.has_printed_page() {
            Ok(())
        } else if self.json {
            for note in history.steps.iter().flat_map(|step| &step.notes) {
                console::warn(note);
            }
            console::print_json(history)
        } else if self.markdown {
            console::print(bship_report::history_markdown(history))
        } else {
            console::print(bship_report::history_table(history, console::use_colour()))
        }
    }
}
