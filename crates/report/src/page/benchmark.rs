//! A benchmark's page.

use bship_run::BenchmarkRun;
use bship_store::ExchangeCounts;
use maud::{Markup, html};

use super::chart::{self, Series};
use super::curves::{CurvePair, curves_section};
use super::distributions::{HistogramRow, distributions_section};
use super::exchanges::exchanges_section;
use super::gaps::gaps_section;
use super::gauge::Gauge;
use super::learning::learning_section;
use super::matrix::{MatrixCell, matrix};
use super::settings::benchmark_settings;
use super::{Head, document, forfeits_section, plain_remark, section, table, table_with_drawings};
use crate::benchmark::{
    LUCK_EXPLAINED, Ranking, mean, plain_mean, plain_shots_saved, rules_line, shots_saved,
};
use crate::figures::{Estimate, HOLM_EXPLAINED, decimals_for, fixed, p_value, whole};
use crate::table::Table;

pub(super) fn page(run: &BenchmarkRun, counts: &ExchangeCounts, command: &str) -> String {
    let ranking = Ranking::of(run);
    let mut details = vec![ranking.description(), rules_line(&run.settings.rules)];
    details.extend(ranking.stop_reason());
    let head = Head {
        kind: "report",
        headline: ranking.verdict(),
        details,
        warnings: ranking.warnings(),
    };

    let body = html! {
        @if !ranking.strategies.is_empty() {
            (ranking_section(&ranking))
            (exchanges_section(counts))
            (forfeits_section(&ranking.forfeits(), true))
            @if ranking.strategies.len() > 1 { (gaps_section(&ranking)) }
            (learning_section(ranking.learning(), plain_remark(run.settings.luck_adjusted)))
            (chart_sections(&ranking))
        }
        @if ranking.strategies.len() > 1 {
            (matrix_section(&ranking))
            (pairs_section(&ranking))
        }
        (benchmark_settings(run, command))
    };
    document(&head, body)
}

fn ranking_section(ranking: &Ranking<'_>) -> Markup {
    let strategies = &ranking.strategies;
    let gauge = Gauge::covering(0.0, strategies.iter().map(|row| mean(row)));
    let drawing = |rank: usize| gauge.draw(mean(strategies[rank]), chart::colour(rank));
    let table = ranking.table(|table| {
        table
            .figure("best", |row| whole(row.min))
            .figure("sd", |row| fixed(row.sd, 2))
    });

    let note = "Shots to sink the fleet, fewer is better. Each mean has its 95% interval; nine \
        games in ten took at most p90 shots. The speed is that of one thread.";
    let body = html! {
        (table_with_drawings(&table, html! {}, drawing))
        @if ranking.run.settings.luck_adjusted { p.note { (LUCK_EXPLAINED) } }
        ul { @for finding in ranking.findings() { li { (finding) } } }
    };
    section("ranking", "Ranking", note, body)
}

fn histogram_rows<'a>(ranking: &Ranking<'a>) -> Vec<HistogramRow<'a>> {
    let decimals = ranking.decimals();
    let mut rows = Vec::new();
    for (rank, summary) in ranking.strategies.iter().enumerate() {
        rows.push(HistogramRow {
            bars: Series::new(rank, &summary.strategy, &summary.distribution, summary.mean),
            outline: None,
            remark: format!("mean {}", plain_mean(summary).plus_minus(decimals)),
        });
    }
    rows
}

fn chart_sections(ranking: &Ranking<'_>) -> Markup {
    let rows = histogram_rows(ranking);
    let series: Vec<Series<'_>> = rows.iter().map(|row| row.bars.clone()).collect();
    let against_leader: Vec<CurvePair> = (1..series.len())
        .map(|curve| CurvePair { curve, baseline: 0 })
        .collect();

    let remark = plain_remark(ranking.run.settings.luck_adjusted);
    let note = format!(
        "How often each number of shots was needed. The vertical line is the mean.{remark}"
    );
    html! {
        (distributions_section(&rows, &note))
        (curves_section(&series, &against_leader, &series[0].label, remark))
    }
}

fn matrix_section(ranking: &Ranking<'_>) -> Markup {
    let labels: Vec<&str> = ranking
        .strategies
        .iter()
        .map(|row| row.strategy.as_str())
        .collect();
    let body = matrix(&labels, |row, column| {
        let pair = ranking.pair(row, column)?;
        Some(MatrixCell {
            win_percent: pair.win_percent,
            record: [pair.wins, pair.losses, pair.draws],
        })
    });

    let note = format!(
        "How often the row's strategy needed fewer shots than the column's {}, with a draw as \
         half. Blue is ahead, orange behind.{}",
        ranking.pairing_phrase(),
        plain_remark(ranking.run.settings.luck_adjusted)
    );
    section("matrix", "Wins and losses", &note, body)
}

fn pairs_section(ranking: &Ranking<'_>) -> Markup {
    let (pairs, omission_note) = ranking.listed_pairs();
    let is_adjusted = ranking.run.settings.luck_adjusted;
    let decimals = decimals_for(
        pairs
            .iter()
            .filter_map(|pair| shots_saved(pair).half_width()),
    );
    let plain_header = if is_adjusted {
        "shots saved, plain (95%)"
    } else {
        "shots saved (95%)"
    };
    let pairs = Table::of(&pairs)
        .label("strategy", |pair| &pair.strategy)
        .label("opponent", |pair| &pair.opponent)
        .figure_if(is_adjusted, "shots saved, adjusted (95%)", |pair| {
            shots_saved(pair).with_range(decimals)
        })
        .key_figure()
        .figure_if(is_adjusted, "p, adjusted (Holm)", |pair| {
            p_value(pair.adjusted_p_holm)
        })
        .figure(plain_header, |pair| {
            plain_shots_saved(pair).with_range(decimals)
        })
        .key_figure()
        .figure_if(!is_adjusted, "p (Holm)", |pair| p_value(pair.p_holm))
        .figure("score %", |pair| fixed(pair.score_percent, 1))
        .figure("duel % (95%)", |pair| {
            Estimate::new(pair.duel_percent, pair.duel_low, pair.duel_high).with_range(1)
        });

    let mut note = "All figures are for the first strategy. Score is the opponent's share of all \
        the shots that the two fired, so above 50 is better. Duel is the chance to win a real \
        game, in which the two sides shoot at different layouts."
        .to_owned();
    if is_adjusted {
        note += " Only the columns that say so have the luck taken out.";
    }
    let has_holm = ranking.strategies.len() > 2 && !ranking.run.settings.until_decided;
    let body = html! {
        (table(&pairs))
        @if has_holm { p.note { (HOLM_EXPLAINED) } }
        @if let Some(note) = omission_note { p.note { (note) } }
    };
    section("pairs", "Pair by pair", &note, body)
}
