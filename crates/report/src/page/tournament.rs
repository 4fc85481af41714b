//! A tournament's page.

use bship_core::printable;
use bship_run::{Pairing, TournamentRun, shell_line};
use maud::{Markup, html};

use super::chart;
use super::gauge::Gauge;
use super::learning::learning_section;
use super::matrix::{Meeting, matrix};
use super::{Head, Settings, document, folded, list_section, section, table, table_with_drawings};
use crate::benchmark::rules_line;
use crate::figures::{Estimate, grouped};
use crate::tournament::{League, rating, win_share};

/// With more players' tables than this, each is folded away and has no drawings.
const MAX_OPEN_CARDS: usize = 8;

pub(super) fn page(run: &TournamentRun, command: &str) -> String {
    let league = League::of(run);
    let failures = html! { @for (name, reason) in league.failures() {
        h3 { (name) }
        pre { (reason.join("\n")) }
    } };
    let body = html! {
        (results(&league))
        @if !run.failed.is_empty() { (section("failed", "Failed pairings", "", failures)) }
        (settings(run).section(&run.version, command))
    };
    document(&head(&league), body)
}

pub(super) fn head(league: &League<'_>) -> Head {
    let settings = &league.run.settings;
    let rules = settings.rules.as_ref().map(rules_line);
    Head {
        kind: if settings.contest.is_some() {
            "contest"
        } else {
            "tournament"
        },
        headline: league.verdict(),
        details: [league.setting()].into_iter().chain(rules).collect(),
        warnings: league.warnings(),
    }
}

/// The sections that anyone may see.
pub(super) fn results(league: &League<'_>) -> Markup {
    html! {
        @if !league.run.standings.is_empty() {
            (standings_section(league))
        }
        (list_section("forfeits", "Forfeits", &league.forfeits()))
        @if !league.run.standings.is_empty() {
            (learning_section(league.learning()))
            @if league.run.settings.gauntlet.is_none() { (matrix_section(league)) }
            (pairings_section(league))
        }
    }
}

fn standings_section(league: &League<'_>) -> Markup {
    let standings = &league.run.standings;
    let gauge = Gauge::covering(0.0, standings.iter().map(rating));
    let drawing = |rank: usize| gauge.draw(rating(&standings[rank]), chart::colour(0));
    let body = table_with_drawings(&league.standings(), html! {}, drawing);
    let note = "Score is the player's share of all points. Ratings are on the Elo scale with mean \
        0, higher is better; they only sum up the pairings below, which tell more.";
    section("standings", "Standings", note, body)
}

fn matrix_section(league: &League<'_>) -> Markup {
    let labels: Vec<&str> = league.run.standings.iter().map(|s| &*s.player).collect();
    let meeting = |row: usize, column: usize| {
        league
            .pairing(labels[row], labels[column])
            .map(|p| Meeting {
                win_percent: Some(p.win_percent),
                record: [p.wins, p.losses, p.draws],
            })
    };
    let note = "How often the row's player beat the column's, with a draw as half. \
        Blue is ahead, orange behind.";
    section("matrix", "Wins and losses", note, matrix(&labels, meeting))
}

fn pairings_section(league: &League<'_>) -> Markup {
    let gauge = Gauge::covering(50.0, [Estimate::new(50.0, 0.0, 100.0)].into_iter());
    let drawing =
        |p: &Pairing| gauge.draw(win_share(p), chart::colour((p.win_percent < 50.0).into()));
    let cards = league.cards();
    let body = html! { @for (player, pairings) in &cards {
        @let card = league.card_table(pairings);
        @if cards.len() <= MAX_OPEN_CARDS {
            div.card {
                h3 { (printable(player)) }
                (table_with_drawings(&card, html! {}, |row| drawing(pairings[row])))
            }
        } @else {
            div.card { (folded(&printable(player), false, table(&card))) }
        }
    } };
    let note = "Each table has one player's own wins and losses. Win % counts a draw as half; a \
        pairing is decided where its interval leaves out 50.";
    section("pairings", "Pairings", note, body)
}

fn settings(run: &TournamentRun) -> Settings {
    let (mut list, settings) = (Settings::default(), &run.settings);
    list.add("arena", Some(&settings.arena));
    list.add("games", Some(grouped(settings.games)));
    list.add("match", settings.matches.map(|it| it.get()));
    list.add("seed", Some(settings.seed.0));
    list.add("gauntlet", settings.gauntlet.as_ref());
    list.rules(settings.rules.as_ref());
    list.add("placement", settings.placement.as_ref());
    list.add(
        "layouts",
        settings.layouts.as_ref().map(|it| grouped(it.count)),
    );
    list.add("margin", settings.margin);
    list.add("retire after", settings.retire_after);
    let referee = settings.referee.as_ref();
    list.add(
        "referee",
        referee.map(|referee| shell_line(&referee.command)),
    );
    list.add(
        "referee's folder",
        referee.and_then(|referee| referee.folder.as_ref()),
    );
    list.add("match timeout", settings.match_timeout.as_ref());
    list.bots(
        &settings.bots,
        &settings.start_timeout,
        &settings.move_timeout,
    );
    list.confinement(&settings.confinement);
    list.revisions(run.players.iter().map(|p| (&p.player, p.revision)));
    list
}
