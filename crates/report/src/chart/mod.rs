//! A benchmark's charts as SVG files, for a paper or a slide.
//!
//! Unlike the charts on the pages, these have a fixed size and use only SVG 1.1's presentation
//! attributes. Converters such as CairoSVG and Inkscape do not follow a page's CSS.

mod canvas;
mod cumulative;
mod distribution;
mod intervals;

use bship_core::{Keyword, printable};
use bship_run::{BenchmarkRun, Summary};

use crate::benchmark::{Ranking, mean, rules_line};
use canvas::{Canvas, LEFT_MARGIN, MARGIN, Scale};

/// Which chart to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Chart {
    /// A histogram of shots for each strategy.
    #[default]
    Distribution,
    /// The share of games that were over within each number of shots.
    Cumulative,
    /// Each strategy's mean, with its interval.
    Intervals,
}

impl Keyword for Chart {
    const KIND: &str = "chart";
    const ALL: &[(Self, &str)] = &[
        (Chart::Distribution, "distribution"),
        (Chart::Cumulative, "cumulative"),
        (Chart::Intervals, "intervals"),
    ];
}

/// One strategy as a chart shows it.
struct Row<'a> {
    summary: &'a Summary,
    name: String,
    /// The mean and its interval, as the ranking's table has them.
    figures: String,
}

impl Row<'_> {
    fn heading(&self) -> String {
        format!("{}: mean {}", self.name, self.figures)
    }
}

/// Draws a chart. Its caption gives the games, the layouts and the rules.
pub fn chart_svg(run: &BenchmarkRun, chart: Chart) -> String {
    let ranking = Ranking::of(run);
    let decimals = ranking.decimals();
    let rows: Vec<Row<'_>> = ranking
        .strategies
        .iter()
        .map(|&summary| Row {
            summary,
            name: printable(&summary.strategy),
            figures: mean(summary).plus_minus(decimals),
        })
        .collect();

    let (mut canvas, explanation) = match chart {
        Chart::Distribution => (
            distribution::draw(&rows),
            "The vertical lines are the means.",
        ),
        Chart::Cumulative => (cumulative::draw(&rows), "Further left is better."),
        Chart::Intervals => (intervals::draw(&rows), "Fewer shots are better."),
    };
    let means = if run.settings.luck_adjusted {
        "Means are luck-adjusted, with 95% confidence intervals."
    } else {
        "Means are given with 95% confidence intervals."
    };

    let description = ranking.description();
    let rules = rules_line(&run.settings.rules);
    canvas.caption(&format!("{description}; {rules}. {means} {explanation}"));
    for warning in ranking.warnings() {
        canvas.caption(&warning);
    }
    canvas.into_svg(&format!("Shots to sink the fleet: {description}"))
}

/// A horizontal axis across the canvas, with room for the shots of every game.
fn shots_axis(rows: &[Row<'_>], canvas: &Canvas) -> Scale {
    let bars = rows.iter().flat_map(|row| &row.summary.distribution);
    let fewest = bars.clone().map(|bar| bar.shots).min().unwrap_or(0);
    let most = bars.map(|bar| bar.shots).max().unwrap_or(0);
    Scale {
        values: f64::from(fewest) - 1.0..f64::from(most) + 1.0,
        pixels: LEFT_MARGIN..canvas.width - MARGIN,
    }
}
