//! A run's tables and verdicts, for a terminal or as Markdown.

use std::ops::RangeInclusive;

use bship_core::printable;
use bship_run::{BenchmarkRun, Run, Summary, TournamentRun};

use crate::benchmark::{Ranking, pairs_table, rules_line};
use crate::learning::Learning;
use crate::method;
use crate::printout::{Printout, Style};
use crate::tournament::TournamentReport;

/// The most characters in a histogram.
const HISTOGRAM_WIDTH: u64 = 17;
/// The rows of a large contest's standings that are printed.
const LEADERS_SHOWN: usize = 20;

/// A run's tables and verdicts, with a line end. With `colour` false there is no escape code.
pub fn tables(run: &Run, colour: bool) -> String {
    write_run(Printout::new(colour), run)
}

/// A run's tables and verdicts as Markdown. Its last sentence gives the method.
pub fn markdown_tables(run: &Run) -> String {
    write_run(Printout::markdown(), run)
}

fn write_run(mut out: Printout, run: &Run) -> String {
    match run {
        Run::Benchmark(run) => write_benchmark(&mut out, run),
        Run::Tournament(run) => write_tournament(&mut out, run),
    }
    if out.is_markdown() {
        let method = match run {
            Run::Benchmark(run) => method::of_benchmark(run),
            Run::Tournament(run) => method::of_tournament(run),
        };
        out.paragraph(Style::Plain, [method]);
    }
    out.text
}

fn write_benchmark(out: &mut Printout, run: &BenchmarkRun) {
    let ranking = Ranking::of(run);
    out.prose(Style::Plain, &ranking.description());
    out.prose(Style::Faint, &rules_line(&run.settings.rules));
    out.paragraph(Style::Warning, ranking.warnings());
    if ranking.strategies.is_empty() {
        out.paragraph(Style::Plain, [ranking.verdict()]);
        return;
    }

    write_ranking(out, &ranking);
    write_learning(out, ranking.learning());

    let (pairs, note) = ranking.listed_pairs();
    if !pairs.is_empty() {
        out.heading(&format!(
            "Wins and losses of the first named: a win is fewer shots {}",
            ranking.pairing_phrase()
        ));
        out.table(&pairs_table(&pairs));
        if let Some(note) = note {
            out.prose(Style::Faint, note);
        }
    }

    out.paragraph(Style::Plain, ranking.findings());
    out.paragraph(Style::Plain, ranking.stop_reason());
    out.paragraph(Style::Warning, ranking.forfeits());
}

fn write_ranking(out: &mut Printout, ranking: &Ranking<'_>) {
    let bars = ranking
        .strategies
        .iter()
        .flat_map(|summary| &summary.distribution);
    let shots = bars.map(|bar| bar.shots);
    let span = shots.clone().min().unwrap_or(0)..=shots.max().unwrap_or(0);

    let table = ranking.table(|table| {
        // Outside a terminal, letters differ in width and the histograms would not line up.
        if out.is_markdown() {
            return table;
        }
        let header = format!("{} to {} shots", span.start(), span.end());
        table.text(&header, |summary| histogram(summary, &span))
    });
    out.heading("Ranking by shots to sink the fleet, fewer is better");
    out.table(&table);

    if ranking.run.settings.luck_adjusted {
        out.prose(
            Style::Faint,
            "The ranking and the verdicts use the adjusted means, which have the luck taken out.",
        );
    }
}

fn write_tournament(out: &mut Printout, run: &TournamentRun) {
    let report = TournamentReport::of(run);
    out.prose(Style::Plain, &report.description());
    if let Some(rules) = &run.settings.rules {
        out.prose(Style::Faint, &rules_line(rules));
    }
    out.paragraph(Style::Warning, report.warnings());

    if !run.standings.is_empty() {
        out.heading("Standings, with ratings on the Elo scale: higher is better");
        let mut standings = report.standings();
        if report.is_large() {
            standings.truncate(LEADERS_SHOWN);
        }
        out.table(&standings);
        if report.is_large() {
            out.prose(Style::Faint, "The others are in standings.csv.");
        }
    }
    write_learning(out, report.learning());

    // A contest has too many players for a table each.
    if run.settings.contest.is_none() {
        for (player, pairings) in report.pairings_by_player() {
            out.heading(&format!("Wins and losses of {}", printable(player)));
            out.table(&report.pairings_table(&pairings));
        }
    }

    out.paragraph(Style::Plain, [report.verdict()]);
    out.paragraph(Style::Warning, report.forfeits());
    for (title, reason) in report.failures() {
        out.paragraph(Style::Warning, [title + ":"]);
        for line in reason {
            out.prose(Style::Plain, &format!("  {line}"));
        }
    }
}

fn write_learning(out: &mut Printout, learning: Option<Learning<'_>>) {
    if let Some(learning) = learning {
        out.heading(learning.title());
        out.table(&learning.table());
    }
}

/// A distribution as a sparkline. Its bins are equally wide, and the last ends where `span` does.
fn histogram(strategy: &Summary, span: &RangeInclusive<u32>) -> String {
    // A full block would touch the row above.
    const LEVELS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];

    let length = u64::from(span.end() - span.start()) + 1;
    let bin_width = length.div_ceil(HISTOGRAM_WIDTH);
    let mut bins_from_right = vec![0.0; length.div_ceil(bin_width) as usize];
    for bar in &strategy.distribution {
        let bin = u64::from(span.end() - bar.shots) / bin_width;
        bins_from_right[bin as usize] += bar.games as f64;
    }

    let tallest = bins_from_right.iter().copied().fold(1.0, f64::max);
    let level = |games: &f64| LEVELS[(games / tallest * 7.0).ceil() as usize];
    bins_from_right.iter().rev().map(level).collect()
}
