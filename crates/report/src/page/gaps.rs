//! How far each strategy is behind the best, as a forest plot. Its scale is the inverse hyperbolic
//! sine, even near 0 and logarithmic beyond, so that gaps of 0.05 and of 50 shots both show.

use bship_core::printable;
use bship_run::{HeadToHead, Verdict};
use maud::{Markup, html};

use super::chart::{colour, percent};
use super::section;
use super::table::table_with_drawings;
use crate::benchmark::{Ranking, are_identical, shots_saved};
use crate::figures::{Estimate, decimals_for};
use crate::table::Table;

pub(super) fn gaps_section(ranking: &Ranking<'_>) -> Markup {
    let others = 1..ranking.strategies.len();
    let rows = Vec::from_iter(others.filter_map(|rank| Some((rank, ranking.pair(0, rank)?))));
    let gaps = Vec::from_iter(rows.iter().map(|row| shots_saved(row.1)));
    let decimals = decimals_for(gaps.iter().filter_map(|gap| gap.half_width()));
    let table = Table::of(&rows)
        .figure("#", |row| (row.0 + 1).to_string())
        .label("strategy", |row| &row.1.opponent)
        .figure("extra shots (95%)", |row| {
            shots_saved(row.1).with_range(decimals)
        })
        .deciding()
        .text("verdict", |row| verdict(row.1).to_owned());
    let scale = Scale::covering(&gaps);
    let drawing = |row: usize| scale.draw(gaps[row], colour(rows[row].0));
    let best = printable(&ranking.strategies[0].strategy);
    let note = format!(
        "The shots that each needs beyond those of {best} on the same layouts. The scale is \
         stretched near 0, so that small gaps show beside large ones."
    );
    let body = html! { div.plot { (table_with_drawings(&table, scale.numbers(), drawing)) } };
    section("gaps", "Behind the best", &note, body)
}

fn verdict(of_best: &HeadToHead) -> &'static str {
    match of_best.verdict {
        _ if are_identical(of_best) => "identical",
        Verdict::Better => "worse",
        Verdict::Equal => "as good",
        _ => "cannot tell",
    }
}

struct Scale {
    /// The scale is nearly even within this many shots of 0.
    unit: f64,
    low: f64,
    high: f64,
    ticks: Vec<f64>,
}

impl Scale {
    fn covering(gaps: &[Estimate]) -> Scale {
        const MIN_UNIT: f64 = 0.001;
        const ROOM_FOR_A_NUMBER: f64 = 0.11;
        let reach = |gap: &Estimate| gap.ends().map(f64::abs).fold(0.0, f64::max);
        let reaches = gaps.iter().map(reach).filter(|&reach| reach > 0.0);
        let unit = reaches.reduce(f64::min).unwrap_or(1.0).max(MIN_UNIT);
        let ends = || gaps.iter().flat_map(|gap| gap.ends());
        let mut scale = Scale {
            unit,
            low: ends().fold(0.0, f64::min),
            high: ends().fold(unit, f64::max),
            ticks: vec![0.0],
        };
        for thousandths in [1.0, 5.0, 2.0, -1.0, -5.0, -2.0] {
            for tick in (0..7).map(|power| thousandths * 10f64.powi(power) / 1000.0) {
                let is_apart = |other: &f64| {
                    (scale.share(tick) - scale.share(*other)).abs() > ROOM_FOR_A_NUMBER
                };
                if (scale.low..=scale.high).contains(&tick) && scale.ticks.iter().all(is_apart) {
                    scale.ticks.push(tick);
                }
            }
        }
        scale
    }

    /// How far across a gap is drawn, with a margin at each side for the numbers.
    fn share(&self, gap: f64) -> f64 {
        let [gap, low, high] = [gap, self.low, self.high].map(|it| (it / self.unit).asinh());
        0.04 + 0.92 * (gap - low) / (high - low)
    }

    fn numbers(&self) -> Markup {
        html! { svg.chart width="100%" height="16" aria-hidden="true" {
            @for &tick in &self.ticks {
                text x=(percent(self.share(tick))) y="13" text-anchor="middle" { (tick) }
            }
        } }
    }

    fn draw(&self, gap: Estimate, colour: &str) -> Markup {
        let place = |gap: f64| percent(self.share(gap));
        html! { svg.chart width="100%" height="22" aria-hidden="true" {
            @for &tick in &self.ticks {
                line class=(if tick == 0.0 { "mean" } else { "grid" }) x1=(place(tick)) x2=(place(tick)) y1="0" y2="22" {}
            }
            @if let Some((low, high)) = gap.interval {
                line x1=(place(low)) x2=(place(high)) y1="11" y2="11" stroke=(colour) stroke-width="3" {}
            }
            @if let Some(value) = gap.value { circle cx=(place(value)) cy="11" r="4.5" fill=(colour) {} }
        } }
    }
}
