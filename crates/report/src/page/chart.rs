//! Charts as SVG with no script. Places across are percentages, so a chart takes any width while
//! its text keeps its size. Labels hang outside the plot, in a margin that the caller leaves.

use std::fmt::Write;

use bship_core::printable;
use bship_scores::Bar;
use maud::{Markup, html};

use super::section;

/// After Okabe and Ito's palette for colour-blind readers; each reads on white and on black.
const COLOURS: [&str; 7] = [
    "#1c80c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f8f33",
];
/// For all further series, and for the old run of a comparison.
const GREY: &str = "#8b929b";
const DASHES: [&str; 7] = ["none", "9 4", "2 4", "12 4 2 4", "5 4", "16 5", "2 4 2 9"];

const ROW_HEIGHT: f64 = 92.0;
const BARS_HEIGHT: f64 = 56.0;
const CURVES_HEIGHT: f64 = 280.0;
/// Under the plot: the ticks and the axis' name.
const AXIS_HEIGHT: f64 = 44.0;

/// Where no page sets `--ink` and `--faint`, they are a grey that reads on any background.
pub(super) const STYLE: &str = "\
.chart{overflow:visible;font:13px system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif}\
.chart svg{overflow:visible}\
.chart text{fill:var(--faint,#757d88)}\
.chart .name{fill:var(--ink,#757d88);font-weight:600}\
.chart .grid{stroke:#8b929b;stroke-opacity:.25}\
.chart .axis{stroke:#8b929b}\
.chart .mean{stroke:var(--ink,#757d88);stroke-width:1.5}\
.curve{fill:none;stroke-width:2.25;stroke-linejoin:round;vector-effect:non-scaling-stroke}";

pub(super) fn colour(index: usize) -> &'static str {
    COLOURS.get(index).unwrap_or(&GREY)
}

/// One strategy's distribution.
#[derive(Clone)]
pub(super) struct Series<'a> {
    pub(super) label: String,
    pub(super) bars: &'a [Bar],
    pub(super) mean: Option<f64>,
    pub(super) colour: &'static str,
    pub(super) dashes: &'static str,
}

impl<'a> Series<'a> {
    /// The series in this place of a ranking, from 0.
    pub(super) fn new(index: usize, label: &str, bars: &'a [Bar], mean: Option<f64>) -> Self {
        Series {
            label: printable(label),
            bars,
            mean,
            colour: colour(index),
            dashes: DASHES.get(index).unwrap_or(&DASHES[0]),
        }
    }
}

/// A row of the distribution chart: bars, and perhaps an outline to set them against.
pub(super) struct Row<'a> {
    pub(super) bars: Series<'a>,
    pub(super) outline: Option<Series<'a>>,
    pub(super) remark: String,
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `size`.
fn round_step(size: f64) -> f64 {
    let unit = 10f64.powf(size.max(1.0).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * unit);
    steps.find(|&step| step >= size).unwrap_or(10.0 * unit)
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// The axis of shots.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    fn covering<'a>(series: impl Iterator<Item = &'a Series<'a>>) -> Axis {
        let shots: Vec<u32> = series.flat_map(|s| s.bars).map(|bar| bar.shots).collect();
        let least = f64::from(shots.iter().copied().min().unwrap_or(0));
        let most = f64::from(shots.iter().copied().max().unwrap_or(0));
        let step = round_step((most - least) / 10.0);
        Axis {
            low: (((least - 1.0) / step).floor() * step).max(0.0),
            high: most + 1.0,
            step,
        }
    }

    fn place(&self, shots: f64) -> String {
        percent((shots - self.low) / (self.high - self.low))
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let ticks = (0..).map(|index| self.low + f64::from(index) * self.step);
        ticks.take_while(|&tick| tick <= self.high)
    }

    fn grid(&self, top: f64, bottom: f64) -> Markup {
        html! {
            @for x in self.ticks().map(|tick| self.place(tick)) {
                line.grid x1=(x) x2=(x) y1=(top) y2=(bottom) {}
            }
            line.axis x1="0" x2="100%" y1=(bottom) y2=(bottom) {}
        }
    }

    /// The ticks' numbers under a plot, with the names of both axes.
    fn labels(&self, bottom: f64, upward: &str) -> Markup {
        html! {
            (self.numbers(bottom))
            text x="50%" y=(bottom + 38.0) text-anchor="middle" {
                "shots to sink the fleet, fewer is better"
            }
            text transform={ "translate(-44," (bottom / 2.0) ") rotate(-90)" } text-anchor="middle" {
                (upward)
            }
        }
    }

    fn numbers(&self, bottom: f64) -> Markup {
        html! { @for tick in self.ticks() {
            text x=(self.place(tick)) y=(bottom + 17.0) text-anchor="middle" { (tick) }
        } }
    }

    /// A plot whose units are shots across and percent of games upward, as negative numbers.
    fn plot(&self, top: f64, height: f64, most_percent: f64, marks: Markup) -> Markup {
        let units = format!(
            "{} -{most_percent} {} {most_percent}",
            self.low,
            self.high - self.low
        );
        html! {
            svg y=(top) width="100%" height=(height) viewBox=(units) preserveAspectRatio="none" {
                (marks)
            }
        }
    }
}

fn path(bars: &[Bar], mut piece: impl FnMut(&mut String, f64, &Bar) -> std::fmt::Result) -> String {
    let mut path = String::new();
    for bar in bars {
        // Writing to a string cannot fail.
        let _ = piece(&mut path, f64::from(bar.shots), bar);
    }
    path
}

fn columns(series: &Series<'_>) -> Markup {
    let columns = path(series.bars, |path, shots, bar| {
        write!(
            path,
            "M{:.2} 0v-{:.3}h.86V0",
            shots - 0.43,
            bar.share * 100.0
        )
    });
    html! { path fill=(series.colour) d=(columns) {} }
}

fn outline(series: &Series<'_>) -> Markup {
    let mut edge = None;
    let steps = path(series.bars, |path, shots, bar| {
        if edge.replace(shots + 0.5) != Some(shots - 0.5) {
            let down = if path.is_empty() { "" } else { "V0" };
            write!(path, "{down}M{} 0", shots - 0.5)?;
        }
        write!(path, "V-{:.3}h1", bar.share * 100.0)
    });
    html! { @if edge.is_some() {
        path.curve style="stroke:var(--ink);stroke-width:1.25" d={ (steps) "V0" } {}
    } }
}

/// Both charts, each with its heading.
pub(super) fn sections(rows: &[Row<'_>], of_rows: &str, curves: &[Series<'_>]) -> Markup {
    let of_curves =
        "The share of games that were over within so many shots. Further left is better.";
    html! {
        (section("distributions", "Shots to finish", of_rows, html! { figure { (distributions(rows)) } }))
        (section("cumulative", "Games finished", of_curves, cumulative(curves)))
    }
}

/// The height of [`distributions`].
pub(super) fn distributions_height(rows: usize) -> f64 {
    rows as f64 * ROW_HEIGHT + AXIS_HEIGHT
}

/// A histogram for each row, on one axis of shots. Each has its own height, or one tall peak would
/// flatten all the others.
pub(super) fn distributions(rows: &[Row<'_>]) -> Markup {
    /// A long chart repeats its numbers, so that some are always in sight.
    const ROWS_BETWEEN_NUMBERS: usize = 6;
    fn both<'r, 'a>(row: &'r Row<'a>) -> impl Iterator<Item = &'r Series<'a>> {
        row.outline.iter().chain([&row.bars])
    }
    let axis = Axis::covering(rows.iter().flat_map(both));
    let height = distributions_height(rows.len());
    html! {
        svg.chart width="100%" height=(height) role="img"
            aria-label="The share of games that each strategy finished in each number of shots" {
            @for (index, row) in rows.iter().enumerate() {
                @let bottom = (index + 1) as f64 * ROW_HEIGHT;
                @let top = bottom - BARS_HEIGHT;
                @let tallest = both(row).flat_map(|s| s.bars).map(|bar| bar.share).fold(0.0, f64::max);
                @let most = (tallest * 100.0).ceil().max(1.0);
                (axis.grid(top, bottom))
                line.grid x1="0" x2="100%" y1=(top) y2=(top) {}
                text x="-6" y=(top + 9.0) text-anchor="end" { (most) "%" }
                text x="-6" y=(bottom) text-anchor="end" { "0" }
                svg y=(top - 21.0) width="100%" height="20" style="overflow:hidden" {
                    text y="14" { tspan.name { (row.bars.label) } tspan.remark dx="8" { (row.remark) } }
                }
                (axis.plot(top, BARS_HEIGHT, most, html! {
                    (columns(&row.bars))
                    @if let Some(series) = &row.outline { (outline(series)) }
                }))
                @if let Some(x) = row.bars.mean.map(|mean| axis.place(mean)) {
                    line.mean x1=(x) x2=(x) y1=(top) y2=(bottom) {}
                }
                @if (index + 1) % ROWS_BETWEEN_NUMBERS == 0 && index + 1 < rows.len() {
                    (axis.numbers(bottom - 3.0))
                }
            }
            (axis.labels(height - AXIS_HEIGHT, "share of games"))
        }
    }
}

/// The share of games that were over within each number of shots, with a key.
fn cumulative(series: &[Series<'_>]) -> Markup {
    const TOP: f64 = 10.0;
    let (axis, bottom) = (Axis::covering(series.iter()), TOP + CURVES_HEIGHT);
    let curve = |series: &Series<'_>| {
        let mut last = axis.low;
        let points = path(series.bars, |path, shots, bar| {
            if std::mem::replace(&mut last, shots) < shots - 1.0 {
                write!(path, "H{}", shots - 1.0)?;
            }
            write!(path, "L{shots} -{:.2}", bar.cumulative * 100.0)
        });
        format!("M{} 0{points}H{}", axis.low, axis.high)
    };
    let stroke = |series: &Series<'_>, path: &str| {
        html! { path.curve stroke=(series.colour) stroke-dasharray=(series.dashes) d=(path) {
            title { (series.label) }
        } }
    };
    let (named, others): (Vec<_>, Vec<_>) = series.iter().partition(|s| s.colour != GREY);
    html! {
        ul.key {
            @for series in &named {
                li { svg width="34" height="8" aria-hidden="true" { (stroke(series, "M0 4h34")) } (series.label) }
            }
            @if let Some(series) = others.first() {
                li {
                    svg width="34" height="8" aria-hidden="true" { (stroke(series, "M0 4h34")) }
                    @if others.len() == 1 { (series.label) } @else { (others.len()) " others" }
                }
            }
        }
        figure {
            svg.chart width="100%" height=(bottom + AXIS_HEIGHT) role="img"
                aria-label="The share of games that each strategy finished within each number of shots" {
                (axis.grid(TOP, bottom))
                @for share in [0, 25, 50, 75, 100] {
                    @let y = bottom - CURVES_HEIGHT * f64::from(share) / 100.0;
                    line.grid x1="0" x2="100%" y1=(y) y2=(y) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" { (share) "%" }
                }
                (axis.plot(TOP, CURVES_HEIGHT, 100.0, html! {
                    @for series in series.iter().rev() { (stroke(series, &curve(series))) }
                }))
                (axis.labels(bottom, "games finished"))
            }
        }
    }
}
