//! A solo run's page.

use bship_run::{BenchmarkRun, HeadToHead};
use maud::{Markup, PreEscaped, html};

use super::chart::{self, Row, Series};
use super::curves::curves_section;
use super::gaps::gaps_section;
use super::gauge::Gauge;
use super::learning::learning_section;
use super::matrix::{Meeting, matrix};
use super::{Head, Settings, document, list_section, section, table, table_with_drawings};
use crate::benchmark::{
    LUCK_EXPLAINED, Ranking, mean, plain_mean, plain_shots_saved, rules_line, shots_saved,
};
use crate::figures::{Estimate, HOLM_EXPLAINED, decimals_for, fixed, grouped, p_value, whole};
use crate::table::Table;

pub(super) fn page(run: &BenchmarkRun, command: &str) -> String {
    let ranking = Ranking::of(run);
    let details = [ranking.setting(), rules_line(&run.settings.rules)];
    let head = Head {
        kind: "report",
        headline: ranking.verdict(),
        details: details.into_iter().chain(ranking.stop()).collect(),
        warnings: ranking.warnings(),
    };
    let body = html! {
        @if !ranking.strategies.is_empty() {
            (ranking_section(&ranking))
            (list_section("forfeits", "Forfeits", &ranking.forfeits()))
            @if ranking.strategies.len() > 1 { (gaps_section(&ranking)) }
            (learning_section(ranking.learning()))
            (chart_sections(&ranking))
        }
        @if ranking.strategies.len() > 1 {
            (matrix_section(&ranking))
            (pairs_section(&ranking))
        }
        (settings(run).section(&run.version, command))
    };
    document(&head, body)
}

/// The page's chart of distributions as an SVG file, for a light or a dark background.
pub fn distribution_svg(run: &BenchmarkRun) -> String {
    const WIDTH: f64 = 760.0;
    const LEFT: f64 = 62.0;
    const RIGHT: f64 = 14.0;
    let ranking = Ranking::of(run);
    let rows = rows(&ranking);
    let height = chart::distributions_height(rows.len());
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
            viewBox={ "0 0 " (WIDTH) " " (height) } {
            title { "Shots to sink the fleet: " (ranking.setting()) }
            style { (PreEscaped(chart::STYLE)) }
            svg x=(LEFT) width=(WIDTH - LEFT - RIGHT) overflow="visible" {
                (chart::distributions(&rows))
            }
        }
    };
    image.into_string() + "\n"
}

fn ranking_section(ranking: &Ranking<'_>) -> Markup {
    let strategies = &ranking.strategies;
    let gauge = Gauge::covering(0.0, strategies.iter().map(|s| mean(s)));
    let drawing = |rank: usize| gauge.draw(mean(strategies[rank]), chart::colour(rank));
    let table = ranking
        .table(|table| (table.figure("best", |s| whole(s.min))).figure("sd", |s| fixed(s.sd, 2)));
    let body = html! {
        (table_with_drawings(&table, html! {}, drawing))
        @if ranking.run.settings.luck_adjusted { p.note { (LUCK_EXPLAINED) } }
        ul { @for finding in ranking.findings() { li { (finding) } } }
    };
    let note = "Shots to sink the fleet, fewer is better. Each mean has its 95% interval; nine \
        games in ten took at most p90 shots. The speed is that of one thread.";
    section("ranking", "Ranking", note, body)
}

fn rows<'a>(ranking: &Ranking<'a>) -> Vec<Row<'a>> {
    let decimals = ranking.decimals();
    let ranked = ranking.strategies.iter().enumerate();
    let rows = ranked.map(|(rank, s)| Row {
        bars: Series::new(rank, &s.strategy, &s.distribution, s.mean),
        outline: None,
        remark: format!("mean {}", plain_mean(s).plus_minus(decimals)),
    });
    rows.collect()
}

fn chart_sections(ranking: &Ranking<'_>) -> Markup {
    let rows = rows(ranking);
    let series: Vec<Series<'_>> = rows.iter().map(|row| row.bars.clone()).collect();
    let note = "How often each number of shots was needed. The upright line is the mean.";
    let rivals = Vec::from_iter((1..series.len()).map(|rank| [rank, 0]));
    html! {
        (chart::distributions_section(&rows, note))
        (curves_section(&series, &rivals, &series[0].label))
    }
}

fn matrix_section(ranking: &Ranking<'_>) -> Markup {
    let labels: Vec<&str> = ranking.strategies.iter().map(|s| &*s.strategy).collect();
    let meeting = |row, column| {
        ranking.pair(row, column).map(|pair| Meeting {
            win_percent: pair.win_percent,
            record: [pair.wins, pair.losses, pair.draws],
        })
    };
    let note = "How often the row's strategy needed fewer shots than the column's on the same \
        layout, with a draw as half. Blue is ahead, orange behind.";
    section("matrix", "Wins and losses", note, matrix(&labels, meeting))
}

fn pairs_section(ranking: &Ranking<'_>) -> Markup {
    let (pairs, left_out) = ranking.listed_pairs();
    let is_adjusted = ranking.run.settings.luck_adjusted;
    let decimals = decimals_for(pairs.iter().filter_map(|p| shots_saved(p).half_width()));
    let duel =
        |p: &&HeadToHead| Estimate::new(p.duel_percent, p.duel_low, p.duel_high).with_range(1);
    let pairs = Table::of(&pairs)
        .label("strategy", |p| &p.strategy)
        .label("opponent", |p| &p.opponent)
        .figure_if(is_adjusted, "shots saved, adjusted (95%)", |p| {
            shots_saved(p).with_range(decimals)
        })
        .deciding()
        .figure_if(is_adjusted, "p, adjusted (Holm)", |p| {
            p_value(p.adjusted_p_holm)
        })
        .figure("shots saved (95%)", |p| {
            plain_shots_saved(p).with_range(decimals)
        })
        .deciding()
        .figure_if(!is_adjusted, "p (Holm)", |p| p_value(p.p_holm))
        .figure("score %", |p| fixed(p.score_percent, 1))
        .figure("duel % (95%)", duel);
    let note = "All from the first strategy's side. Score is its share of the two rates of \
        hitting. Duel is its chance to win a real game, in which each side shoots at another layout.";
    let has_holm = ranking.strategies.len() > 2 && !ranking.run.settings.until_decided;
    let body = html! {
        (table(&pairs))
        @for note in has_holm.then_some(HOLM_EXPLAINED).into_iter().chain(left_out) { p.note { (note) } }
    };
    section("pairs", "Pair by pair", note, body)
}

fn settings(run: &BenchmarkRun) -> Settings {
    let (mut list, settings) = (Settings::default(), &run.settings);
    list.add("games", Some(grouped(settings.games)));
    list.add("match", settings.matches.map(|it| it.get()));
    list.add("seed", Some(settings.seed.0));
    list.rules(Some(&settings.rules));
    list.add("placement", settings.placement.as_ref());
    list.add("margin", settings.margin);
    list.add(
        "luck taken out",
        settings.luck_revision.map(|it| format!("revision {it}")),
    );
    list.add("shard", settings.shard);
    let layouts = settings.layouts.as_ref();
    let layouts =
        layouts.map(|file| format!("layouts.txt in this folder, SHA-256 {}", file.sha256));
    list.add("layouts", layouts);
    list.bots(
        &settings.bots,
        &settings.start_timeout,
        &settings.move_timeout,
    );
    list.confinement(&settings.confinement);
    list.revisions(run.strategies.iter().map(|s| (&s.strategy, s.revision)));
    list
}
