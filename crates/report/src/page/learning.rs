//! The learning curves. As in the other charts, places across are percentages and labels hang
//! outside the plot.

use bship_core::printable;
use maud::{Markup, html};

use super::chart::{AXIS_HEIGHT, Series, axis_names, percent, round_step};
use super::{section, table};
use crate::figures::{Estimate, counted, fixed};
use crate::learning::{Curve, Learning, Measure};

const TOP: f64 = 10.0;
const HEIGHT: f64 = 260.0;
const BOTTOM: f64 = TOP + HEIGHT;
/// More lines than this could not be told apart. The table has every player.
const MAX_CURVES: usize = 7;
/// A longer match is drawn in stretches of games.
const MAX_POINTS: usize = 40;

/// A stretch of games: its middle, and the means of their means and of their intervals' ends.
struct Point {
    game: f64,
    low: f64,
    mean: f64,
    high: f64,
}

fn points(curve: &Curve<'_>, stretch: usize) -> Vec<Point> {
    let point = |(index, games): (usize, &[Estimate])| {
        let average = |part: fn(&Estimate) -> Option<f64>| {
            let parts = games.iter().filter_map(|mean| part(mean).or(mean.value));
            parts.sum::<f64>() / games.len() as f64
        };
        Point {
            game: (index * stretch) as f64 + (games.len() + 1) as f64 / 2.0,
            low: average(|mean| Some(mean.interval?.0)),
            mean: average(|mean| mean.value),
            high: average(|mean| Some(mean.interval?.1)),
        }
    };
    curve.means.chunks(stretch).enumerate().map(point).collect()
}

/// The multiples of a round step from `low` to `high`: at most six, so that a phone has room.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let step = round_step((high - low) / 5.0);
    let multiples = (0..6).map(move |index| ((low / step).ceil() + f64::from(index)) * step);
    multiples.filter(move |&tick| tick <= high)
}

/// The section, or nothing if there are no curves.
pub(super) fn learning_section(learning: Option<Learning<'_>>) -> Markup {
    let Some(learning) = learning else {
        return html! {};
    };
    let stretch = learning.games().div_ceil(MAX_POINTS);
    let better = if learning.measure == Measure::WinPercent {
        "rises"
    } else {
        "falls"
    };
    let mut note = format!(
        "{}, with its 95% interval. A player that learns has a line that {better}.",
        learning.title()
    );
    if stretch > 1 {
        note += &format!(
            " Each point is the mean of {}.",
            counted(stretch as u64, "game")
        );
    }
    if learning.curves.len() > MAX_CURVES {
        note += &format!(" The chart has the first {MAX_CURVES} by rank.");
    }
    let body = html! { (chart(&learning, stretch)) (table(&learning.table())) };
    section("learning", "Learning", &note, body)
}

fn chart(learning: &Learning<'_>, stretch: usize) -> Markup {
    let drawn = learning.curves.iter().take(MAX_CURVES).enumerate();
    let lines: Vec<_> = drawn
        .map(|(rank, curve)| {
            (
                Series::new(rank, curve.label, &[], None),
                points(curve, stretch),
            )
        })
        .collect();
    let all = || lines.iter().flat_map(|(_, points)| points);
    // A few matches may give an interval that reaches below no shots at all.
    let low = (all()
        .map(|point| point.low)
        .fold(f64::MAX, f64::min)
        .floor()
        - 1.0)
        .max(0.0);
    let high = all().map(|point| point.high).fold(low, f64::max).ceil() + 1.0;
    let last = learning.games() as f64;
    let across = |game: f64| (game - 1.0) / (last - 1.0);
    let down = |value: f64| BOTTOM - HEIGHT * ((value - low) / (high - low)).max(0.0);
    let place = |game: f64, value: f64| format!("{:.2},{:.1} ", 100.0 * across(game), down(value));
    let band = |points: &[Point]| {
        let upper = points.iter().map(|point| place(point.game, point.high));
        let lower = points
            .iter()
            .rev()
            .map(|point| place(point.game, point.low));
        upper.chain(lower).collect::<String>()
    };
    let games = [1.0]
        .into_iter()
        .chain(ticks(1.0, last).filter(|&game| game > 1.0));
    html! {
        ul.key { @for ((series, _), curve) in lines.iter().zip(&learning.curves) {
            li { svg width="34" height="8" aria-hidden="true" { (stroke(series, "0,4 34,4")) } (printable(curve.label)) }
        } }
        figure { svg.chart width="100%" height=(BOTTOM + AXIS_HEIGHT) role="img" aria-label=(learning.title()) {
            @for game in games {
                @let x = percent(across(game));
                line.grid x1=(x) x2=(x) y1=(TOP) y2=(BOTTOM) {}
                text x=(x) y=(BOTTOM + 17.0) text-anchor="middle" { (game) }
            }
            @for value in ticks(low, high) {
                @let y = fixed(down(value), 1);
                line.grid x1="0" x2="100%" y1=(y) y2=(y) {}
                text x="-6" y=(y) dy="4" text-anchor="end" { (value) }
            }
            line.axis x1="0" x2="100%" y1=(BOTTOM) y2=(BOTTOM) {}
            svg width="100%" height=(BOTTOM) viewBox={ "0 0 100 " (BOTTOM) } preserveAspectRatio="none" {
                @for (series, points) in lines.iter().rev() {
                    polygon fill=(series.colour) fill-opacity=".16" points=(band(points)) {}
                    (stroke(series, &points.iter().map(|point| place(point.game, point.mean)).collect::<String>()))
                }
            }
            @let upward = if learning.measure == Measure::WinPercent { "win %, more is better" } else { "mean shots, fewer is better" };
            (axis_names(BOTTOM, "game of the match", upward))
        } }
    }
}

fn stroke(series: &Series<'_>, points: &str) -> Markup {
    html! { polyline.curve stroke=(series.colour) stroke-dasharray=(series.dashes) points=(points) {} }
}
