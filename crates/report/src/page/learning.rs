//! The learning curves. As in the other charts, places across are percentages and labels hang
//! outside the plot.
//!
//! Every point is a row of `learning.csv`, with that row's own interval. Games are never averaged,
//! because those of one match depend on each other, and the file does not say how much.

use maud::{Markup, html};

use super::chart::{AXIS_HEIGHT, Series, axis_names, percent};
use super::table::breakable;
use super::{section, table};
use crate::figures::{fixed, round_step};
use crate::learning::{Curve, Learning, Measure};

const TOP: f64 = 10.0;
const HEIGHT: f64 = 260.0;
const BOTTOM: f64 = TOP + HEIGHT;
/// More lines than this could not be told apart, so further players get further charts.
const MAX_CURVES_IN_CHART: usize = 7;
/// A longer match gets a logarithmic axis, since most is learned early, and only some of its later
/// games are drawn.
const MAX_POINTS: usize = 40;

/// The section, or nothing if there are no curves. `remark` ends its note.
pub(super) fn learning_section(learning: Option<Learning<'_>>, remark: &str) -> Markup {
    let Some(learning) = learning else {
        return html! {};
    };
    let axis = GamesAxis {
        last: learning.games(),
    };
    let direction = match learning.measure {
        Measure::Shots => "falls",
        Measure::WinPercent => "rises",
    };

    let mut note = format!(
        "{}. The band is each game's 95% interval. A player that learns has a line that {direction}.",
        learning.title()
    );
    if axis.is_logarithmic() {
        note += " The axis is logarithmic, and only some of the later games are drawn; \
            learning.csv has them all.";
    }
    note += remark;

    let ranked = learning.curves.iter().enumerate();
    let lines: Vec<Line> = ranked
        .map(|(rank, curve)| Line::of(rank, curve, &axis))
        .collect();
    let charts = lines.len().div_ceil(MAX_CURVES_IN_CHART);
    let body = html! {
        @for lines in lines.chunks(lines.len().div_ceil(charts)) {
            (key(lines))
            (chart(&learning, &axis, lines))
        }
        (table(&learning.table()))
    };
    section("learning", "Learning", &note, body)
}

/// The horizontal axis, from a match's first game to its last.
struct GamesAxis {
    last: usize,
}

impl GamesAxis {
    fn is_logarithmic(&self) -> bool {
        self.last > MAX_POINTS
    }

    /// Where a game is drawn, as a share of the width.
    fn position(&self, game: usize) -> f64 {
        let game = game as f64;
        let last = self.last as f64;
        if self.is_logarithmic() {
            game.ln() / last.ln()
        } else {
            (game - 1.0) / (last - 1.0)
        }
    }

    /// The games that are drawn out of the first `reached`: the first, the last, and between them
    /// as many as the width has room for.
    fn drawn_games(&self, reached: usize) -> Vec<usize> {
        let min_distance = 1.0 / MAX_POINTS as f64;
        let mut games: Vec<usize> = Vec::new();
        for game in 1..=reached {
            let has_room = games
                .last()
                .is_none_or(|&before| self.position(game) - self.position(before) >= min_distance);
            if has_room || game == reached {
                games.push(game);
            }
        }
        games
    }

    fn ticks(&self) -> Vec<usize> {
        if self.is_logarithmic() {
            let factors: &[usize] = if self.last < 1000 { &[1, 2, 5] } else { &[1] };
            let powers = (0..=self.last.ilog10()).map(|power| 10usize.pow(power));
            let ticks = powers.flat_map(|power| factors.iter().map(move |factor| factor * power));
            return ticks.filter(|&game| game <= self.last).collect();
        }
        let later = round_ticks(2.0, self.last as f64).map(|game| game as usize);
        [1].into_iter().chain(later).collect()
    }
}

/// One game's mean, and the ends of its interval.
struct Point {
    game: usize,
    low: f64,
    mean: f64,
    high: f64,
}

/// What is drawn of one player's curve.
struct Line {
    series: Series<'static>,
    points: Vec<Point>,
}

impl Line {
    fn of(rank: usize, curve: &Curve<'_>, axis: &GamesAxis) -> Line {
        let mut points = Vec::new();
        for game in axis.drawn_games(curve.means.len()) {
            let estimate = curve.means[game - 1];
            if let Some(mean) = estimate.value {
                let (low, high) = estimate.interval.unwrap_or((mean, mean));
                points.push(Point {
                    game,
                    low,
                    mean,
                    high,
                });
            }
        }
        Line {
            series: Series::new(rank, curve.label, &[], None),
            points,
        }
    }

    fn stroke(&self, points: &str) -> Markup {
        let Series { colour, dashes, .. } = self.series;
        html! { polyline.curve stroke=(colour) stroke-dasharray=(dashes) points=(points) {} }
    }

    /// The band and the line. `place` gives the coordinates of a value in a game.
    fn draw(&self, place: impl Fn(usize, f64) -> String) -> Markup {
        let points = self.points.iter();
        let means: String = points.clone().map(|at| place(at.game, at.mean)).collect();
        let upper = points.clone().map(|at| place(at.game, at.high));
        let lower = points.rev().map(|at| place(at.game, at.low));
        let band: String = upper.chain(lower).collect();
        html! {
            polygon fill=(self.series.colour) fill-opacity=".16" points=(band) {}
            (self.stroke(&means))
        }
    }
}

/// The multiples of a round step from `low` to `high`: at most six, so that a phone has room.
fn round_ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let step = round_step((high - low) / 5.0, 1.0);
    let multiples = (0..6).map(move |index| ((low / step).ceil() + f64::from(index)) * step);
    multiples.filter(move |&tick| tick <= high)
}

fn key(lines: &[Line]) -> Markup {
    html! {
        ul.key {
            @for line in lines {
                li {
                    svg width="34" height="8" aria-hidden="true" { (line.stroke("0,4 34,4")) }
                    (breakable(&line.series.label))
                }
            }
        }
    }
}

fn chart(learning: &Learning<'_>, axis: &GamesAxis, lines: &[Line]) -> Markup {
    let points = lines.iter().flat_map(|line| &line.points);
    let lowest = points.clone().map(|at| at.low).fold(f64::MAX, f64::min);
    // A few matches may give an interval that reaches below no shots at all.
    let low = (lowest.floor() - 1.0).max(0.0);
    let high = points.map(|at| at.high).fold(low, f64::max).ceil() + 1.0;

    let y = |value: f64| fixed(BOTTOM - HEIGHT * ((value - low) / (high - low)).max(0.0), 1);
    let place = |game, value| format!("{:.2},{} ", 100.0 * axis.position(game), y(value));
    let y_name = match learning.measure {
        Measure::Shots => "mean shots, fewer is better",
        Measure::WinPercent => "win %, more is better",
    };

    html! {
        figure { svg.chart width="100%" height=(BOTTOM + AXIS_HEIGHT) role="img" aria-label=(learning.title()) {
            @for game in axis.ticks() {
                @let x = percent(axis.position(game));
                line.grid x1=(x) x2=(x) y1=(TOP) y2=(BOTTOM) {}
                text x=(x) y=(BOTTOM + 17.0) text-anchor="middle" { (game) }
            }
            @for value in round_ticks(low, high) {
                line.grid x1="0" x2="100%" y1=(y(value)) y2=(y(value)) {}
                text x="-6" y=(y(value)) dy="4" text-anchor="end" { (value) }
            }
            line.axis x1="0" x2="100%" y1=(BOTTOM) y2=(BOTTOM) {}
            svg width="100%" height=(BOTTOM) viewBox={ "0 0 100 " (BOTTOM) } preserveAspectRatio="none" {
                // The best is drawn last, so that it lies on top.
                @for line in lines.iter().rev() { (line.draw(place)) }
            }
            (axis_names(BOTTOM, "game of the match", y_name))
        } }
    }
}
