//! A tournament's page.

use bship_core::printable;
use bship_run::{Pairing, TournamentRun};
use bship_store::ExchangeCounts;
use maud::{Markup, html};

use super::chart;
use super::exchanges::exchanges_section;
use super::gauge::Gauge;
use super::learning::learning_section;
use super::matrix::{MatrixCell, matrix};
use super::settings::tournament_settings;
use super::{Head, document, folded, forfeits_section, section, table, table_with_drawings};
use crate::benchmark::rules_line;
use crate::figures::Estimate;
use crate::tournament::{TournamentReport, VERDICT_EXPLAINED, rating, win_share};

/// With more players' tables than this, each starts folded and has no drawings.
const MAX_UNFOLDED_TABLES: usize = 8;

pub(super) fn page(run: &TournamentRun, counts: &ExchangeCounts, command: &str) -> String {
    let report = TournamentReport::of(run);
    let body = html! {
        @if !run.standings.is_empty() { (standings_section(&report)) }
        (exchanges_section(counts))
        (details(&report))
        @if !run.failed.is_empty() { (failures_section(&report)) }
        (tournament_settings(run, command))
    };
    document(&head(&report), body)
}

pub(super) fn head(report: &TournamentReport<'_>) -> Head {
    let settings = &report.run.settings;
    let mut details = vec![report.description()];
    details.extend(settings.rules.as_ref().map(rules_line));
    Head {
        kind: if settings.contest.is_some() {
            "contest"
        } else {
            "tournament"
        },
        headline: report.verdict(),
        details,
        warnings: report.warnings(),
    }
}

/// The sections after the standings that anyone may see, which a contest's public page has too.
pub(super) fn details(report: &TournamentReport<'_>) -> Markup {
    html! {
        (forfeits_section(&report.forfeits(), report.run.settings.contest.is_none()))
        @if !report.run.standings.is_empty() && !report.is_large() {
            (learning_section(report.learning(), ""))
            @if report.run.settings.gauntlet.is_none() { (matrix_section(report)) }
            (pairings_section(report))
        }
    }
}

fn standings_section(report: &TournamentReport<'_>) -> Markup {
    let standings = &report.run.standings;
    let gauge = Gauge::covering(0.0, standings.iter().map(rating));
    let drawing = |row: usize| gauge.draw(rating(&standings[row]), chart::colour(0));

    let note = "Score is the player's share of all points. Ratings are on the Elo scale with mean \
        0, higher is better; they only summarise the pairings, which give more detail.";
    let body = table_with_drawings(&report.standings(), html! {}, drawing);
    section("standings", "Standings", note, body)
}

fn matrix_section(report: &TournamentReport<'_>) -> Markup {
    let labels: Vec<&str> = report
        .run
        .standings
        .iter()
        .map(|row| row.player.as_str())
        .collect();
    let body = matrix(&labels, |row, column| {
        let pairing = report.pairing(labels[row], labels[column])?;
        Some(MatrixCell {
            win_percent: Some(pairing.win_percent),
            record: [pairing.wins, pairing.losses, pairing.draws],
        })
    });

    let note = "How often the row's player beat the column's, with a draw as half. \
        Blue is ahead, orange behind.";
    section("matrix", "Wins and losses", note, body)
}

fn pairings_section(report: &TournamentReport<'_>) -> Markup {
    let players = report.pairings_by_player();
    let note = format!(
        "Each table has one player's own wins and losses. Win % counts a draw as half. \
         {VERDICT_EXPLAINED}"
    );
    let body = html! {
        @for (player, pairings) in &players {
            @let results = report.pairings_table(pairings);
            div.card {
                @if players.len() <= MAX_UNFOLDED_TABLES {
                    h3 { (printable(player)) }
                    (table_with_drawings(&results, html! {}, |row| win_share_bar(pairings[row])))
                } @else {
                    (folded(&printable(player), false, table(&results)))
                }
            }
        }
    };
    section("pairings", "Pairings", &note, body)
}

/// A bar from 50% to the pairing's win share: blue if the player is ahead, and orange if behind.
fn win_share_bar(pairing: &Pairing) -> Markup {
    let gauge = Gauge::covering(50.0, [Estimate::new(50.0, 0.0, 100.0)]);
    let colour = chart::colour(if pairing.win_percent < 50.0 { 1 } else { 0 });
    gauge.draw(win_share(pairing), colour)
}

fn failures_section(report: &TournamentReport<'_>) -> Markup {
    let body = html! {
        @for (title, reason) in report.failures() {
            h3 { (title) }
            pre { (reason.join("\n")) }
        }
    };
    section("failed", "Failed pairings", "", body)
}
