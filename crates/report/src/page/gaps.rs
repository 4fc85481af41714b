//! How far each strategy is behind the best, as a forest plot. Its scale is the inverse hyperbolic
//! sine, linear near 0 and logarithmic beyond, so that gaps of 0.05 and of 50 shots both show.

use bship_core::printable;
use bship_run::{BenchmarkSettings, HeadToHead, Verdict};
use maud::{Markup, html};

use super::chart::{colour, percent};
use super::section;
use super::table::table_with_drawings;
use crate::benchmark::{Ranking, are_identical, shots_saved};
use crate::figures::{Estimate, decimals_for};
use crate::table::Table;

/// The verdict on a gap whose own interval leaves out 0. A footnote explains it.
const UNDECIDED_BUT_CLEAR: &str = "cannot tell *";

/// One strategy's gap to the best.
struct GapRow<'a> {
    rank: usize,
    /// The head-to-head of the best against this strategy.
    pair: &'a HeadToHead,
    gap: Estimate,
}

pub(super) fn gaps_section(ranking: &Ranking<'_>) -> Markup {
    let mut rows = Vec::new();
    for rank in 1..ranking.strategies.len() {
        if let Some(pair) = ranking.pair(0, rank) {
            rows.push(GapRow {
                rank,
                pair,
                gap: shots_saved(pair),
            });
        }
    }

    let decimals = decimals_for(rows.iter().filter_map(|row| row.gap.half_width()));
    let settings = &ranking.run.settings;
    let header = if settings.luck_adjusted {
        "extra shots, adjusted (95%)"
    } else {
        "extra shots (95%)"
    };
    let table = Table::of(&rows)
        .figure("#", |row| (row.rank + 1).to_string())
        .label("strategy", |row| &row.pair.opponent)
        .figure(header, |row| row.gap.with_range(decimals))
        .key_figure()
        .text("verdict", |row| verdict(row.pair).to_owned());
    let scale = Scale::covering(&rows);
    let drawing = |index: usize| scale.draw(rows[index].gap, colour(rows[index].rank));

    let best = printable(&ranking.strategies[0].strategy);
    let layouts = if settings.shares_layouts() {
        " on the same layouts."
    } else {
        ". Each had a placer of its own, which gave it other layouts if that placer learns."
    };
    let note = format!(
        "How many more shots each strategy needs than {best}{layouts} The scale is stretched near \
         0, \
         so that small gaps show beside large ones."
    );
    let body = html! {
        div.plot { (table_with_drawings(&table, scale.tick_numbers(), drawing)) }
        @if rows.iter().any(|row| verdict(row.pair) == UNDECIDED_BUT_CLEAR) {
            p.note { "* Its interval excludes 0, but " (why_still_undecided(settings)) "." }
        }
    };
    section("gaps", "Behind the best", &note, body)
}

/// What may be said of the opponent, given the best strategy's row against it.
fn verdict(pair: &HeadToHead) -> &'static str {
    match pair.verdict {
        _ if are_identical(pair) => "identical",
        Verdict::Better => "worse",
        Verdict::Equal => "as good",
        _ if shots_saved(pair).excludes_zero() => UNDECIDED_BUT_CLEAR,
        _ => "cannot tell",
    }
}

fn why_still_undecided(settings: &BenchmarkSettings) -> &'static str {
    if settings.until_decided {
        "a run that may stop early needs more games before it gives a verdict"
    } else {
        "among this many pairs some would do so by chance. Verdicts are corrected for the number \
         of pairs"
    }
}

struct Scale {
    /// The scale is nearly linear within this many shots of 0.
    unit: f64,
    low: f64,
    high: f64,
    ticks: Vec<f64>,
}

impl Scale {
    fn covering(rows: &[GapRow<'_>]) -> Scale {
        const MIN_UNIT: f64 = 0.001;

        // The linear part just holds the smallest gap with its interval.
        let unit = rows
            .iter()
            .map(|row| row.gap.points().map(f64::abs).fold(0.0, f64::max))
            .filter(|&extent| extent > 0.0)
            .reduce(f64::min)
            .unwrap_or(1.0)
            .max(MIN_UNIT);
        let points: Vec<f64> = rows.iter().flat_map(|row| row.gap.points()).collect();

        let mut scale = Scale {
            unit,
            low: points.iter().copied().fold(0.0, f64::min),
            high: points.iter().copied().fold(unit, f64::max),
            ticks: vec![0.0],
        };
        // Powers of ten get their places first, and then fives and twos where there is room.
        for thousandths in [1.0, 5.0, 2.0, -1.0, -5.0, -2.0] {
            for power in 0..7 {
                scale.add_tick_if_room(thousandths * 10f64.powi(power) / 1000.0);
            }
        }
        scale
    }

    fn add_tick_if_room(&mut self, tick: f64) {
        /// The share of the width that a tick's number needs.
        const MIN_DISTANCE: f64 = 0.11;

        let is_clear =
            |&other: &f64| (self.position(tick) - self.position(other)).abs() > MIN_DISTANCE;
        if (self.low..=self.high).contains(&tick) && self.ticks.iter().all(is_clear) {
            self.ticks.push(tick);
        }
    }

    /// Where a gap is drawn, as a share of the width. Each side has a margin for the numbers.
    fn position(&self, gap: f64) -> f64 {
        let [gap, low, high] = [gap, self.low, self.high].map(|shots| (shots / self.unit).asinh());
        0.04 + 0.92 * (gap - low) / (high - low)
    }

    fn x(&self, gap: f64) -> String {
        percent(self.position(gap))
    }

    fn tick_numbers(&self) -> Markup {
        html! {
            svg.chart width="100%" height="16" aria-hidden="true" {
                @for &tick in &self.ticks {
                    text x=(self.x(tick)) y="13" text-anchor="middle" { (tick) }
                }
            }
        }
    }

    fn draw(&self, gap: Estimate, colour: &str) -> Markup {
        html! {
            svg.chart width="100%" height="22" aria-hidden="true" {
                @for &tick in &self.ticks {
                    @let class = if tick == 0.0 { "mean" } else { "grid" };
                    line class=(class) x1=(self.x(tick)) x2=(self.x(tick)) y1="0" y2="22" {}
                }
                @if let Some((low, high)) = gap.interval {
                    line x1=(self.x(low)) x2=(self.x(high)) y1="11" y2="11" stroke=(colour) stroke-width="3" {}
                }
                @if let Some(value) = gap.value {
                    circle cx=(self.x(value)) cy="11" r="4.5" fill=(colour) {}
                }
            }
        }
    }
}
