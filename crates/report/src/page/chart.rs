//! What the charts share: colours, dash patterns and axes.
//!
//! Charts are SVG with no script. Horizontal positions are percentages, so a chart takes any width
//! while its text keeps its size. Labels hang outside the plot, in a margin that the caller leaves.

use std::ops::Range;

use bship_core::printable;
use bship_run::Bar;
use maud::{Markup, html};

use crate::figures::round_step;

/// These follow Okabe and Ito's palette for colour-blind readers. Each reads on white and on black.
const COLOURS: [&str; 7] = [
    "#1c80c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f8f33",
];
const DASHES: [&str; 7] = ["none", "9 4", "2 4", "12 4 2 4", "5 4", "16 5", "2 4 2 9"];

/// The height of the ticks and the axis' name under a plot.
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

pub(crate) fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

/// When the colours start over, the patterns shift, so that no two series look alike.
pub(crate) fn dashes(index: usize) -> &'static str {
    DASHES[(index + index / COLOURS.len()) % DASHES.len()]
}

/// One strategy's distribution of shots, and how it is drawn.
#[derive(Clone)]
pub(super) struct Series<'a> {
    pub(super) label: String,
    pub(super) bars: &'a [Bar],
    pub(super) mean: Option<f64>,
    pub(super) colour: &'static str,
    pub(super) dashes: &'static str,
    /// Whether its line is thin, as an old run's is beside the new.
    pub(super) is_thin: bool,
}

impl<'a> Series<'a> {
    /// Makes the series that has this index in its chart.
    pub(super) fn new(index: usize, label: &str, bars: &'a [Bar], mean: Option<f64>) -> Self {
        Series {
            label: printable(label),
            bars,
            mean,
            colour: colour(index),
            dashes: dashes(index),
            is_thin: false,
        }
    }
}

/// A share of the width, from 0 to 1, as an SVG length.
pub(super) fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// The names of both axes of a plot whose lower edge is at `bottom`.
pub(super) fn axis_names(bottom: f64, x_name: &str, y_name: &str) -> Markup {
    html! {
        text x="50%" y=(bottom + 38.0) text-anchor="middle" { (x_name) }
        text transform={ "translate(-44," (bottom / 2.0) ") rotate(-90)" } text-anchor="middle" {
            (y_name)
        }
    }
}

/// A horizontal axis that counts shots.
pub(super) struct ShotsAxis {
    pub(super) low: f64,
    pub(super) high: f64,
    /// The distance between ticks.
    step: f64,
}

impl ShotsAxis {
    pub(super) fn covering<'a>(series: impl Iterator<Item = &'a Series<'a>>) -> ShotsAxis {
        ShotsAxis::over(series.flat_map(|series| series.bars).map(|bar| bar.shots))
    }

    pub(super) fn over(shots: impl Iterator<Item = u32>) -> ShotsAxis {
        let shots: Vec<u32> = shots.collect();
        let min = f64::from(shots.iter().copied().min().unwrap_or(0));
        let max = f64::from(shots.iter().copied().max().unwrap_or(0));
        let step = round_step((max - min) / 10.0, 1.0);
        ShotsAxis {
            low: (((min - 1.0) / step).floor() * step).max(0.0),
            high: max + 1.0,
            step,
        }
    }

    /// The horizontal position of a number of shots.
    pub(super) fn x(&self, shots: f64) -> String {
        percent((shots - self.low) / (self.high - self.low))
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let ticks = (0..).map(|index| self.low + f64::from(index) * self.step);
        ticks.take_while(|&tick| tick <= self.high)
    }

    /// A vertical line at each tick, and the axis itself.
    pub(super) fn grid(&self, top: f64, bottom: f64) -> Markup {
        html! {
            @for tick in self.ticks() {
                line.grid x1=(self.x(tick)) x2=(self.x(tick)) y1=(top) y2=(bottom) {}
            }
            line.axis x1="0" x2="100%" y1=(bottom) y2=(bottom) {}
        }
    }

    /// The ticks' numbers under a plot, with the names of both axes.
    pub(super) fn labels(&self, bottom: f64, y_name: &str) -> Markup {
        html! {
            (self.tick_numbers(bottom))
            (axis_names(bottom, "shots to sink the fleet, fewer is better", y_name))
        }
    }

    pub(super) fn tick_numbers(&self, bottom: f64) -> Markup {
        html! {
            @for tick in self.ticks() {
                text x=(self.x(tick)) y=(bottom + 17.0) text-anchor="middle" { (tick) }
            }
        }
    }

    /// A nested SVG in which `marks` use the data's own units. There `x` is shots, and `y` is minus
    /// the percentage of games, since SVG's `y` grows downward.
    pub(super) fn plot(
        &self,
        top: f64,
        height: f64,
        percents: Range<f64>,
        marks: Markup,
    ) -> Markup {
        let x_span = self.high - self.low;
        let y_span = percents.end - percents.start;
        let view_box = format!("{} {} {x_span} {y_span}", self.low, -percents.end);
        html! {
            svg y=(top) width="100%" height=(height) viewBox=(view_box) preserveAspectRatio="none" {
                (marks)
            }
        }
    }
}
