//! The share of games that were over within each number of shots. Curves that lie on each other
//! are drawn again as differences, and the key picks curves out with no script.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};

use super::chart::{AXIS_HEIGHT, Axis, Series, path, round_step};
use super::section;
use super::table::breakable;

const TOP: f64 = 10.0;
/// Curves that are ever more percentage points apart than this are told apart at a glance.
const MAX_APART: f64 = 12.0;

/// Each of `rivals` has the places of a series and of the one that it is measured from, which
/// `base` names.
pub(super) fn curves_section(series: &[Series<'_>], rivals: &[[usize; 2]], base: &str) -> Markup {
    let picked = (0..series.len())
        .map(|index| format!("#cumulative:has(#pick{index}:checked) figure .s{index}"));
    let picked = Vec::from_iter(picked).join(",") + "{opacity:1;stroke-width:3}";
    let body = html! {
        style { (PreEscaped(picked)) }
        ul.key { @for (index, series) in series.iter().enumerate() { li { label {
            input #{ "pick" (index) } type="checkbox";
            svg width="34" height="8" aria-hidden="true" { (stroke(index, series, "M0 4h34")) }
            span { (breakable(&series.label)) }
        } } } }
        (cumulative(series))
        (differences(series, rivals, base))
    };
    let note = "The share of games that were over within so many shots. Further left is better. \
        Tick a name to pick out its curve.";
    section("cumulative", "Games finished", note, body)
}

fn stroke(index: usize, series: &Series<'_>, path: &str) -> Markup {
    html! {
        path class={ "curve s" (index) } stroke=(series.colour) stroke-dasharray=(series.dashes) d=(path) {
            title { (series.label) }
        }
    }
}

fn cumulative(series: &[Series<'_>]) -> Markup {
    let axis = Axis::covering(series.iter());
    let curves = series.iter().enumerate().map(|(index, series)| {
        let mut last = axis.low;
        let points = path(series.bars, |path, shots, bar| {
            if std::mem::replace(&mut last, shots) < shots - 1.0 {
                write!(path, "H{}", shots - 1.0)?;
            }
            write!(path, "L{shots} -{:.2}", bar.cumulative * 100.0)
        });
        stroke(
            index,
            series,
            &format!("M{} 0{points}H{}", axis.low, axis.high),
        )
    });
    let levels = [0.0, 25.0, 50.0, 75.0, 100.0].map(|level| (level, format!("{level}%")));
    let description = "The share of games that each strategy finished within each number of shots";
    figure(
        &axis,
        &levels,
        280.0,
        ("games finished", description),
        curves.collect(),
    )
}

/// The percentage points by which one curve is above another, at each number of shots.
fn lead(one: &Series<'_>, other: &Series<'_>) -> Vec<(u32, f64)> {
    let finished = |series: &Series<'_>, shots: u32| {
        let done = series.bars.partition_point(|bar| bar.shots <= shots);
        series.bars[..done]
            .last()
            .map_or(0.0, |bar| bar.cumulative * 100.0)
    };
    let bars = one.bars.iter().chain(other.bars);
    let mut shots = Vec::from_iter(bars.flat_map(|bar| [bar.shots.saturating_sub(1), bar.shots]));
    shots.sort_unstable();
    shots.dedup();
    let point = |shots| (shots, finished(one, shots) - finished(other, shots));
    shots.into_iter().map(point).collect()
}

fn differences(series: &[Series<'_>], rivals: &[[usize; 2]], base: &str) -> Markup {
    let widest = |lead: &[(u32, f64)]| lead.iter().map(|it| it.1.abs()).fold(0.0, f64::max);
    let leads = (rivals.iter()).map(|&[one, other]| (one, lead(&series[one], &series[other])));
    let close = Vec::from_iter(leads.filter(|it| widest(&it.1) <= MAX_APART));
    let reach = close.iter().map(|it| widest(&it.1)).fold(0.0, f64::max);
    if reach == 0.0 {
        return html! {};
    }
    let points = || close.iter().flat_map(|it| &it.1);
    let axis = Axis::over(points().map(|point| point.0));
    let tenths = round_step(reach * 10.0 / 3.0);
    let steps = || points().map(|point| point.1 * 10.0 / tenths);
    let (least, most) = (steps().fold(0.0, f64::min), steps().fold(0.0, f64::max));
    let levels = (least.floor() as i32..=most.ceil() as i32).map(|step| {
        let level = f64::from(step) * tenths / 10.0;
        (level, format!("{}{level}", if step > 0 { "+" } else { "" }))
    });
    let curves = close.iter().map(|(index, lead)| {
        let points = lead
            .iter()
            .map(|(shots, lead)| format!("L{shots} {:.2}", -lead));
        let path = format!("M{} 0{}", axis.low, String::from_iter(points));
        stroke(*index, &series[*index], &path)
    });
    let description = "The same curves less that of their base, in percentage points";
    html! {
        h3 { "Ahead of or behind " (base) }
        p.note {
            "Above 0, more of the games were over within so many shots. Small wiggles are luck."
            @if close.len() < rivals.len() { " Only the curves that are hard to tell apart are drawn again here." }
        }
        (figure(&axis, &Vec::from_iter(levels), 200.0, ("percentage points", description), curves.collect()))
    }
}

/// `levels` rise, and `names` are the upward axis' and the whole chart's.
fn figure(
    axis: &Axis,
    levels: &[(f64, String)],
    height: f64,
    names: (&str, &str),
    curves: Vec<Markup>,
) -> Markup {
    let (bottom, least, most) = (TOP + height, levels[0].0, levels[levels.len() - 1].0);
    html! { figure {
        svg.chart width="100%" height=(bottom + AXIS_HEIGHT) role="img" aria-label=(names.1) {
            (axis.grid(TOP, bottom))
            @for (level, text) in levels {
                @let y = (bottom - height * (level - least) / (most - least)).round();
                line class=(if *level == 0.0 { "axis" } else { "grid" }) x1="0" x2="100%" y1=(y) y2=(y) {}
                text x="-6" y=(y + 4.0) text-anchor="end" { (text) }
            }
            (axis.plot(TOP, height, least..most, html! { @for curve in curves.iter().rev() { (curve) } }))
            (axis.labels(bottom, names.0))
        }
    } }
}
