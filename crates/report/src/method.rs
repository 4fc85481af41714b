//! The sentence that a paper needs beside a run's figures: the games, the test and its level.

use bship_run::{BenchmarkRun, TournamentRun};
use bship_store::Comparison;

use crate::figures::counted;

pub(crate) fn of_benchmark(run: &BenchmarkRun) -> String {
    let settings = &run.settings;
    let games = counted(run.games(), "game");
    let means = if settings.luck_adjusted {
        "means are luck-adjusted by control variates, with"
    } else {
        "means have"
    };
    let unit = match (settings.matches, run.repeated_layouts()) {
        (None, None) => "",
        (Some(_), None) => " that count matches as the independent units",
        (None, Some(_)) => " that count layouts as the independent units",
        (Some(_), Some(_)) => " that are clustered by match and by layout",
    };
    let intervals = format!("{means} 95% confidence intervals by Student's t{unit}");

    let test = match run.strategies.len() {
        0 | 1 => return format!("The strategy played {games}; {intervals}."),
        _ if settings.until_decided => {
            "a paired sequential test (Robbins's normal mixture) at the 5% level over all pairs"
        }
        2 => "a two-sided paired t-test at the 5% level",
        _ => "two-sided paired t-tests at the 5% level, with Holm's correction over all pairs",
    };
    format!("Each strategy played {games}; {intervals}, and verdicts come from {test}.")
}

pub(crate) fn of_tournament(run: &TournamentRun) -> String {
    let games = counted(run.settings.games, "game");
    let is_uneven = run
        .pairings
        .iter()
        .any(|row| row.games != run.settings.games);
    let up_to = if is_uneven { "up to " } else { "" };
    let test = match run.settings.margin {
        Some(_) => {
            "95% confidence sequences, and verdicts come from a sequential test (Robbins's \
                    beta-binomial mixture)"
        }
        None => "95% Wilson intervals, and verdicts come from two-sided sign tests",
    };
    format!(
        "Each pairing played {up_to}{games}; win rates have {test} at the 5% level, with Holm's \
         correction over all pairings."
    )
}

pub(crate) fn of_comparison(comparison: &Comparison) -> String {
    let sides = comparison
        .strategies
        .iter()
        .flat_map(|change| [&change.old, &change.new]);
    let fewest = sides.clone().map(|side| side.games).min().unwrap_or(0);
    let is_uneven = sides.clone().any(|side| side.games != fewest);
    let at_least = if is_uneven { "at least " } else { "" };
    let games = counted(fewest, "game");
    let test = if comparison.paired {
        "paired t-test"
    } else {
        "Welch's test"
    };
    let correction = if comparison.strategies.len() > 1 {
        ", with Holm's correction over the strategies"
    } else {
        ""
    };
    format!(
        "Each side has {at_least}{games} of each strategy; differences have 95% confidence \
         intervals, and verdicts come from a two-sided {test} at the 5% level{correction}."
    )
}
