//! The page that draws a history of runs.

use bship_core::printable;
use bship_store::History;
use maud::{Markup, html};

use super::chart::{AXIS_HEIGHT, axis_names, colour, dashes, percent};
use super::table::breakable;
use super::{Head, document, section, table};
use crate::compare::difference;
use crate::figures::{decimals_for, fixed};
use crate::history::{self, HistoryRow, METHOD, means};

const TOP: f64 = 10.0;
const PLOT_HEIGHT: f64 = 260.0;
/// The most runs whose numbers stand under the plot.
const MAX_NUMBERS: usize = 12;

/// The page of `compare --html` for more than two runs.
pub fn history_page(history: &History) -> String {
    let runs = history.steps.len() + 1;
    let head = Head {
        kind: "history",
        headline: format!("{runs} runs, each compared with the one before."),
        details: history::runs(history),
        warnings: history::notes(history),
    };
    let rows = history::rows(history);

    let note = "Mean shots to sink the fleet, fewer is better. A vertical bar is the 95% interval \
        of the change from the run before, added to that run's mean.";
    let body = html! {
        (section("history", "Means from run to run", note, chart(&rows, runs)))
        (section("changes", "Changes", METHOD, table(&history::table(&rows))))
    };
    document(&head, body)
}

/// One step of one strategy's line, in shots.
struct Segment {
    line: usize,
    run: usize,
    old: f64,
    new: f64,
    bar: Option<(f64, f64)>,
}

/// The segments, and the latest name of each line. A line goes on through a change of name.
fn segments<'a>(rows: &[HistoryRow<'a>]) -> (Vec<Segment>, Vec<&'a str>) {
    let mut names: Vec<&str> = Vec::new();
    let mut segments = Vec::new();
    for step in rows.chunk_by(|one, next| one.run == next.run) {
        let mut old_names: Vec<Option<&str>> = names.iter().copied().map(Some).collect();
        for HistoryRow { run, change, .. } in step {
            let old_name = Some(change.old.strategy.as_str());
            let line = old_names.iter().position(|&name| name == old_name);
            let line = line.unwrap_or(names.len());
            if line == names.len() {
                names.push(&change.strategy);
            } else {
                names[line] = &change.strategy;
                old_names[line] = None;
            }

            if let [Some(old), Some(new)] = means(change) {
                let interval = difference(change).interval;
                let bar = interval.map(|(low, high)| (old + low, old + high));
                segments.push(Segment {
                    line,
                    run: *run,
                    old,
                    new,
                    bar,
                });
            }
        }
    }
    (segments, names)
}

fn chart(rows: &[HistoryRow<'_>], runs: usize) -> Markup {
    let (segments, names) = segments(rows);
    let values = || {
        segments.iter().flat_map(|segment| {
            let (low, high) = segment.bar.unwrap_or((segment.new, segment.new));
            [segment.old, segment.new, low, high]
        })
    };
    let low = values().reduce(f64::min).unwrap_or(0.0);
    let span = (values().reduce(f64::max).unwrap_or(0.0) - low).max(0.1);
    let bottom = TOP + PLOT_HEIGHT;
    let x = |run: usize| percent((run as f64 - 0.5) / runs as f64);
    let y = |shots: f64| {
        fixed(
            bottom - 10.0 - (PLOT_HEIGHT - 10.0) * (shots - low) / span,
            1,
        )
    };
    let decimals = if span < 4.0 {
        decimals_for([span / 4.0])
    } else {
        1
    };

    html! {
        ul.key {
            @for (line, name) in names.iter().enumerate() {
                li {
                    svg width="34" height="8" aria-hidden="true" {
                        path.curve stroke=(colour(line)) stroke-dasharray=(dashes(line)) d="M0 4h34" {}
                    }
                    span { (breakable(&printable(name))) }
                }
            }
        }
        figure {
            svg.chart width="100%" height=(bottom + AXIS_HEIGHT) role="img"
                aria-label="Each strategy's mean shots in each run" {
                @for quarter in 0..=4 {
                    @let shots = low + span * f64::from(quarter) / 4.0;
                    line.grid x1="0" x2="100%" y1=(y(shots)) y2=(y(shots)) {}
                    text x="-6" y=(y(shots)) dy="4" text-anchor="end" { (fixed(shots, decimals)) }
                }
                @for run in (1..=runs).step_by(runs.div_ceil(MAX_NUMBERS)) {
                    text x=(x(run)) y=(bottom + 17.0) text-anchor="middle" { (run) }
                }
                @for Segment { line, run, old, new, bar } in &segments {
                    line.curve stroke=(colour(*line)) stroke-dasharray=(dashes(*line))
                        x1=(x(run - 1)) y1=(y(*old)) x2=(x(*run)) y2=(y(*new)) {}
                    @if let Some((low, high)) = bar {
                        line.mean x1=(x(*run)) x2=(x(*run)) y1=(y(*low)) y2=(y(*high)) {}
                    }
                    circle cx=(x(run - 1)) cy=(y(*old)) r="3.5" fill=(colour(*line)) {}
                    circle cx=(x(*run)) cy=(y(*new)) r="3.5" fill=(colour(*line)) {}
                }
                (axis_names(bottom, "run", ""))
            }
        }
    }
}
