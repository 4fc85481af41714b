use std::path::PathBuf;

use bship_core::{Catalog, Error, Result, printable};
use bship_run::Verdict;
use bship_store::{CompareOptions, Comparison, compare, export};

use super::benchmark::parse_margin;
use crate::console;

/// Tell whether a new run's strategies are better or worse than an old one's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench compare results/before results/after --fail-if-worse
  bship-bench compare theirs.csv results/after --pair hunter=density")]
pub(crate) struct Flags {
    /// A run's folder, one of its CSV files, or any CSV file with a column of each game's shots
    old: PathBuf,
    /// The same, for the new run
    new: PathBuf,
    /// Compare these two strategies instead of those with the same label; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    pair: Vec<String>,
    /// The CSV files' column of shots, by name or number; OLD=NEW gives one for each file
    #[arg(long, value_name = "NAME")]
    shots_column: Option<String>,
    /// The same for the column of strategies; none takes all rows as one strategy
    #[arg(long, value_name = "NAME")]
    strategy_column: Option<String>,
    /// Exit with status 1 if a strategy is significantly worse in the new run
    #[arg(long)]
    fail_if_worse: bool,
    /// Exit with status 1 unless each strategy is shown to be at most so many shots worse
    #[arg(long, value_name = "M", value_parser = parse_margin, allow_negative_numbers = true)]
    fail_unless_within: Option<f64>,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Print it as Markdown, for a README or a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also write a page that draws the two runs together
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let options = CompareOptions {
            pairs: self.pair,
            shots_column: self.shots_column,
            strategy_column: self.strategy_column,
        };
        let comparison = compare(&self.old, &self.new, &options, catalog)?;
        (comparison.reading_notes.iter()).for_each(|(file, note)| console::notes_on(file, [note]));
        if let Some(path) = &self.html {
            export(path, &bship_report::comparison_page(&comparison))?;
        }
        let printed = if self.json {
            comparison.notes.iter().for_each(console::warn);
            console::print_json(&comparison)
        } else if self.markdown {
            console::print(bship_report::comparison_markdown(&comparison))
        } else {
            console::print(bship_report::comparison_table(
                &comparison,
                console::colour(),
            ))
        };
        // A reader that has left must not open the gate.
        if self.fail_if_worse {
            gate(&comparison)?;
        }
        if let Some(margin) = self.fail_unless_within {
            let open = comparison
                .strategies
                .iter()
                .filter(|it| it.at_worst().is_none_or(|worst| worst > margin));
            let open = Vec::from_iter(open.map(|change| {
                let name = printable(&change.strategy);
                change
                    .at_worst()
                    .map_or(format!("{name} has too few games"), |worst| {
                        format!("{name} may be {worst:.3} worse")
                    })
            }));
            if !open.is_empty() {
                let open = open.join(", ");
                return Err(Error::failed(format!(
                    "not shown to be within {margin} shots: {open}; more games or --luck-adjusted narrow the intervals"
                )));
            }
        }
        printed
    }
}

fn gate(comparison: &Comparison) -> Result<()> {
    let worse: Vec<String> = (comparison.strategies.iter())
        .filter(|change| change.verdict == Verdict::Worse)
        .map(|change| printable(&change.strategy))
        .collect();
    if worse.is_empty() {
        return Ok(());
    }
    Err(Error::failed(format!(
        "significantly worse in the new run: {}",
        worse.join(", ")
    )))
}
