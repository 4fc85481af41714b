//! Charts as SVG with no script. Places across are percentages, so a chart takes any width while
//! its text keeps its size. Labels hang outside the plot, in a margin that the caller leaves.

use std::fmt::Write;
use std::ops::Range;

use bship_core::printable;
use bship_run::Bar;
use maud::{Markup, html};

use super::section;
use super::table::shortened;

/// After Okabe and Ito's palette for colour-blind readers; each reads on white and on black.
const COLOURS: [&str; 7] = [
    "#1c80c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f8f33",
];
const DASHES: [&str; 7] = ["none", "9 4", "2 4", "12 4 2 4", "5 4", "16 5", "2 4 2 9"];

const ROW_HEIGHT: f64 = 92.0;
const BARS_HEIGHT: f64 = 56.0;
/// Under the plot: the ticks and the axis' name.
pub(super) const AXIS_HEIGHT: f64 = 44.0;

/// Where no page sets `--ink` and `--faint`, they are a grey that reads on any background.
pub(super) const STYLE: &str = "\
.chart{overflow:visible;font:13px system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif}\
.chart svg{overflow:visible}\
.chart text{fill:var(--faint,#757d88)}\
.chart .name{fill:var(--ink,#757d88);font-weight:600}\
.chart .narrow{display:none}\
.chart .grid{stroke:#8b929b;stroke-opacity:.25}\
.chart .axis{stroke:#8b929b}\
.chart .mean{stroke:var(--ink,#757d88);stroke-width:1.5}\
.curve{fill:none;stroke-width:2.25;stroke-linejoin:round;vector-effect:non-scaling-stroke}";

pub(super) fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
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
            // A colour comes back with another pattern.
            dashes: DASHES[(index + index / COLOURS.len()) % DASHES.len()],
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
pub(super) fn round_step(size: f64) -> f64 {
    let unit = 10f64.powf(size.max(1.0).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * unit);
    steps.find(|&step| step >= size).unwrap_or(10.0 * unit)
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

pub(super) fn axis_names(bottom: f64, across: &str, upward: &str) -> Markup {
    html! {
        text x="50%" y=(bottom + 38.0) text-anchor="middle" { (across) }
        text transform={ "translate(-44," (bottom / 2.0) ") rotate(-90)" } text-anchor="middle" { (upward) }
    }
}

/// The axis of shots.
pub(super) struct Axis {
    pub(super) low: f64,
    pub(super) high: f64,
    step: f64,
}

impl Axis {
    pub(super) fn covering<'a>(series: impl Iterator<Item = &'a Series<'a>>) -> Axis {
        Axis::over(series.flat_map(|s| s.bars).map(|bar| bar.shots))
    }

    pub(super) fn over(shots: impl Iterator<Item = u32>) -> Axis {
        let shots = Vec::from_iter(shots);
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

    pub(super) fn grid(&self, top: f64, bottom: f64) -> Markup {
        html! {
            @for x in self.ticks().map(|tick| self.place(tick)) {
                line.grid x1=(x) x2=(x) y1=(top) y2=(bottom) {}
            }
            line.axis x1="0" x2="100%" y1=(bottom) y2=(bottom) {}
        }
    }

    /// The ticks' numbers under a plot, with the names of both axes.
    pub(super) fn labels(&self, bottom: f64, upward: &str) -> Markup {
        html! {
            (self.numbers(bottom))
            (axis_names(bottom, "shots to sink the fleet, fewer is better", upward))
        }
    }

    fn numbers(&self, bottom: f64) -> Markup {
        html! { @for tick in self.ticks() {
            text x=(self.place(tick)) y=(bottom + 17.0) text-anchor="middle" { (tick) }
        } }
    }

    /// A plot whose units are shots across and percent of games upward, as negative numbers.
    pub(super) fn plot(
        &self,
        top: f64,
        height: f64,
        percents: Range<f64>,
        marks: Markup,
    ) -> Markup {
        let (across, upward) = (self.high - self.low, percents.end - percents.start);
        let units = format!("{} {} {across} {upward}", self.low, -percents.end);
        html! {
            svg y=(top) width="100%" height=(height) viewBox=(units) preserveAspectRatio="none" {
                (marks)
            }
        }
    }
}

pub(super) fn path(
    bars: &[Bar],
    mut piece: impl FnMut(&mut String, f64, &Bar) -> std::fmt::Result,
) -> String {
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

pub(super) fn distributions_section(rows: &[Row<'_>], note: &str) -> Markup {
    let chart = html! { figure { (distributions(rows)) } };
    section("distributions", "Shots to finish", note, chart)
}

/// A row's name, which cannot wrap. A long one has a shorter form for a phone.
fn name(rank: usize, label: &str) -> Markup {
    let within = |most| match shortened(label, most) {
        short if short == label => short,
        short => format!("{}. {short}", rank + 1),
    };
    let (wide, narrow) = (within(80), within(34));
    html! {
        tspan.name.wide[wide != narrow] { (wide) }
        @if wide != narrow { tspan.name.narrow { (narrow) } }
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
                    text y="14" { (name(index, &row.bars.label)) tspan.remark dx="8" { (row.remark) } }
                }
                (axis.plot(top, BARS_HEIGHT, 0.0..most, html! {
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
