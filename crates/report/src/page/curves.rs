//! Cumulative distributions: the share of games that were over within each number of shots.
//!
//! Curves that nearly coincide are drawn again as differences. The checkboxes in the key pick
//! curves out by CSS alone, with no script.

use maud::{Markup, PreEscaped, html};

use super::chart::{AXIS_HEIGHT, Series, ShotsAxis};
use super::section;
use super::table::breakable;
use crate::figures::round_step;

const TOP: f64 = 10.0;
/// Curves that are anywhere more percentage points apart than this can be told apart as they are.
const MAX_CLOSE_GAP: f64 = 12.0;

/// The indices of a series, and of the series that it is measured from.
pub(super) struct CurvePair {
    pub(super) curve: usize,
    pub(super) baseline: usize,
}

/// The vertical axis of a figure.
struct YAxis {
    name: &'static str,
    height: f64,
    /// The value and the text of each tick, from the lowest up.
    ticks: Vec<(f64, String)>,
}

pub(super) fn curves_section(
    series: &[Series<'_>],
    pairs: &[CurvePair],
    baseline_name: &str,
    remark: &str,
) -> Markup {
    let selectors: Vec<String> = (0..series.len())
        .map(|index| format!("#cumulative:has(#pick{index}:checked) figure .s{index}"))
        .collect();
    let picked_style = selectors.join(",") + "{opacity:1}";

    let note = format!(
        "The share of games that were over within each number of shots. Further left is better. Tick a \
         name to pick out its curve.{remark}"
    );
    let body = html! {
        style { (PreEscaped(picked_style)) }
        ul.key {
            @for (index, series) in series.iter().enumerate() {
                li { label {
                    input #{ "pick" (index) } type="checkbox";
                    svg width="34" height="8" aria-hidden="true" { (stroke(index, series, "M0 4h34")) }
                    span { (breakable(&series.label)) }
                } }
            }
        }
        (cumulative(series))
        (differences(series, pairs, baseline_name))
    };
    section("cumulative", "Games finished", &note, body)
}

fn stroke(index: usize, series: &Series<'_>, path: &str) -> Markup {
    html! {
        path class={ "curve s" (index) @if series.is_thin { " thin" } } stroke=(series.colour) stroke-dasharray=(series.dashes) d=(path) {
            title { (series.label) }
        }
    }
}

fn cumulative(series: &[Series<'_>]) -> Markup {
    let axis = ShotsAxis::covering(series.iter());
    let curves: Vec<Markup> = series
        .iter()
        .enumerate()
        .map(|(index, series)| stroke(index, series, &cumulative_path(&axis, series)))
        .collect();

    let y_axis = YAxis {
        name: "games finished",
        height: 280.0,
        ticks: [0.0, 25.0, 50.0, 75.0, 100.0]
            .map(|tick| (tick, format!("{tick}%")))
            .to_vec(),
    };
    let description = "The share of games that each strategy finished within each number of shots";
    figure(&axis, &y_axis, description, &curves)
}

fn cumulative_path(axis: &ShotsAxis, series: &Series<'_>) -> String {
    let mut path = format!("M{} 0", axis.low);
    let mut previous = axis.low;
    for bar in series.bars {
        let shots = f64::from(bar.shots);
        // The curve stays level across the numbers of shots that no game took.
        if previous < shots - 1.0 {
            path += &format!("H{}", shots - 1.0);
        }
        path += &format!("L{shots} -{:.2}", bar.cumulative * 100.0);
        previous = shots;
    }
    path + &format!("H{}", axis.high)
}

/// How far one curve is above its baseline.
struct Lead {
    /// The index of the curve's series.
    curve: usize,
    /// Each number of shots at which either curve bends, and the lead there in percentage points.
    points: Vec<(u32, f64)>,
}

impl Lead {
    fn of(series: &[Series<'_>], pair: &CurvePair) -> Lead {
        let curve = &series[pair.curve];
        let baseline = &series[pair.baseline];

        let bars = curve.bars.iter().chain(baseline.bars);
        let mut bends: Vec<u32> = bars
            .flat_map(|bar| [bar.shots.saturating_sub(1), bar.shots])
            .collect();
        bends.sort_unstable();
        bends.dedup();

        let points = bends
            .into_iter()
            .map(|shots| {
                (
                    shots,
                    percent_finished(curve, shots) - percent_finished(baseline, shots),
                )
            })
            .collect();
        Lead {
            curve: pair.curve,
            points,
        }
    }

    fn widest(&self) -> f64 {
        self.points
            .iter()
            .map(|(_, lead)| lead.abs())
            .fold(0.0, f64::max)
    }

    fn path(&self, axis: &ShotsAxis) -> String {
        let mut path = format!("M{} 0", axis.low);
        for (shots, lead) in &self.points {
            path += &format!("L{shots} {:.2}", -lead);
        }
        path
    }
}

fn percent_finished(series: &Series<'_>, shots: u32) -> f64 {
    let finished = series.bars.partition_point(|bar| bar.shots <= shots);
    series.bars[..finished]
        .last()
        .map_or(0.0, |bar| bar.cumulative * 100.0)
}

/// Draws each curve that is close to its baseline again, as the difference between the two.
fn differences(series: &[Series<'_>], pairs: &[CurvePair], baseline_name: &str) -> Markup {
    let close: Vec<Lead> = pairs
        .iter()
        .map(|pair| Lead::of(series, pair))
        .filter(|lead| lead.widest() <= MAX_CLOSE_GAP)
        .collect();
    let widest = close.iter().map(Lead::widest).fold(0.0, f64::max);
    if widest == 0.0 {
        return html! {};
    }

    let points = close.iter().flat_map(|lead| &lead.points);
    let axis = ShotsAxis::over(points.clone().map(|&(shots, _)| shots));
    let y_axis = YAxis {
        name: "percentage points",
        height: 200.0,
        ticks: lead_ticks(points.map(|&(_, lead)| lead), widest),
    };
    let curves: Vec<Markup> = close
        .iter()
        .map(|lead| stroke(lead.curve, &series[lead.curve], &lead.path(&axis)))
        .collect();

    let description = "The difference of each curve from the reference curve, in percentage points";
    html! {
        h3 { "Ahead of or behind " (baseline_name) }
        p.note {
            "Above 0, more of the games were over within each number of shots. Small wiggles are luck."
            @if close.len() < pairs.len() {
                " Only the curves that are hard to tell apart are drawn again here."
            }
        }
        (figure(&axis, &y_axis, description, &curves))
    }
}

/// Round ticks that cover all the leads and 0, with at most three on each side of 0.
fn lead_ticks(leads: impl Iterator<Item = f64> + Clone, widest: f64) -> Vec<(f64, String)> {
    // Counting in tenths keeps a tick such as 0.3 exact when it is printed.
    let step_in_tenths = round_step(widest * 10.0 / 3.0, 1.0);
    let steps = leads.map(|lead| lead * 10.0 / step_in_tenths);
    let lowest = steps.clone().fold(0.0, f64::min).floor() as i32;
    let highest = steps.fold(0.0, f64::max).ceil() as i32;

    let mut ticks = Vec::new();
    for step in lowest..=highest {
        let tick = f64::from(step) * step_in_tenths / 10.0;
        let sign = if step > 0 { "+" } else { "" };
        ticks.push((tick, format!("{sign}{tick}")));
    }
    ticks
}

fn figure(axis: &ShotsAxis, y_axis: &YAxis, description: &str, curves: &[Markup]) -> Markup {
    let bottom = TOP + y_axis.height;
    let (low, _) = y_axis.ticks[0];
    let (high, _) = y_axis.ticks[y_axis.ticks.len() - 1];
    // The first curve is drawn last, so that it lies on top.
    let marks = html! { @for curve in curves.iter().rev() { (curve) } };

    html! {
        figure {
            svg.chart width="100%" height=(bottom + AXIS_HEIGHT) role="img" aria-label=(description) {
                (axis.grid(TOP, bottom))
                @for (tick, text) in &y_axis.ticks {
                    @let y = (bottom - y_axis.height * (tick - low) / (high - low)).round();
                    @let class = if *tick == 0.0 { "axis" } else { "grid" };
                    line class=(class) x1="0" x2="100%" y1=(y) y2=(y) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" { (text) }
                }
                (axis.plot(TOP, y_axis.height, low..high, marks))
                (axis.labels(bottom, y_axis.name))
            }
        }
    }
}
