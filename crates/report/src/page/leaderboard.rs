//! A contest's public page. It has no seed, command, path or error output.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;

use bship_core::printable;
use bship_run::{Standing, TournamentRun};
use maud::{Markup, PreEscaped, html};

use super::gauge::Gauge;
use super::tournament::{details, head};
use super::{chart, document, list_section, section, table_with_drawings};
use crate::figures::counted;
use crate::table::Table;
use crate::tournament::{TournamentReport, rating};

/// The most lines in the list of changes, so that it fits on a projector's screen.
const MAX_CHANGES: usize = 8;
const REFRESH_SECONDS: u32 = 10;

/// Marks a contest that is being watched. Its page reloads itself, and shows who moved.
#[derive(Clone, Copy)]
pub struct Live<'a> {
    /// The contest as it stood before its last change, if it has had one.
    pub before: Option<&'a TournamentRun>,
}

/// The page for the whole class. `absent` has the labels of the entries that did not start.
pub fn public_page(run: &TournamentRun, absent: &[&str], live: Option<Live<'_>>) -> String {
    let report = TournamentReport::of(run);
    let absent: Vec<String> = absent
        .iter()
        .map(|label| format!("{label} did not start."))
        .collect();
    let moves = live.map(|live| Moves::between(live.before, run));

    let body = html! {
        style { (PreEscaped(include_str!("leaderboard.css"))) }
        div.leaderboard.live[live.is_some()] data-refresh=[live.map(|_| REFRESH_SECONDS)] {
            @if !run.standings.is_empty() { (standings_section(&report, moves.as_ref())) }
            @if let Some(moves) = &moves {
                (list_section("changes", "Latest changes", &moves.sentences()))
            }
        }
        (details(&report))
        (list_section("absent", "Not ranked", &absent))
        script { (PreEscaped(include_str!("leaderboard.js"))) }
    };
    document(&head(&report), body)
}

fn standings_section(report: &TournamentReport<'_>, moves: Option<&Moves<'_>>) -> Markup {
    let standings = &report.run.standings;
    let table = match moves {
        Some(moves) => Table::of(standings)
            .figure("#", |row| row.rank.to_string())
            .label("player", |row| &row.player)
            .text("moved", |row| moves.mark(row))
            .figure("rating (95%)", |row| rating(row).with_range(0))
            .key_figure()
            .count("wins", |row| row.wins)
            .count("losses", |row| row.losses),
        None => report.standings(),
    };
    let gauge = Gauge::covering(0.0, standings.iter().map(rating));
    let drawing = |row: usize| gauge.draw(rating(&standings[row]), chart::colour(0));

    let note = "Ratings are on the Elo scale with mean 0, and allow for each player's opponents. \
        Where two intervals overlap, the order may be luck.";
    let body = html! {
        // The script shows the search box, which could do nothing without it.
        p #search hidden {
            input type="search" placeholder="Find a player" aria-label="Find a player";
            " " output.note {}
        }
        (table_with_drawings(&table, html! {}, drawing))
    };
    section("standings", "Standings", note, body)
}

/// How the standings differ from those before.
struct Moves<'a> {
    before: Option<&'a TournamentRun>,
    now: &'a TournamentRun,
    earlier_ranks: HashMap<&'a str, usize>,
}

impl<'a> Moves<'a> {
    fn between(before: Option<&'a TournamentRun>, now: &'a TournamentRun) -> Moves<'a> {
        let earlier_ranks = before
            .iter()
            .flat_map(|run| &run.standings)
            .map(|row| (row.player.as_str(), row.rank))
            .collect();
        Moves {
            before,
            now,
            earlier_ranks,
        }
    }

    /// A player's move, for its row of the table.
    fn mark(&self, row: &Standing) -> String {
        match self.earlier_ranks.get(row.player.as_str()) {
            None if self.before.is_some() => "new".to_owned(),
            Some(&rank) if rank > row.rank => format!("▲ {}", rank - row.rank),
            Some(&rank) if rank < row.rank => format!("▼ {}", row.rank - rank),
            _ => String::new(),
        }
    }

    /// The new and changed entries by rank, then those that have left, then the furthest moves.
    fn sentences(&self) -> Vec<String> {
        let Some(before) = self.before else {
            return Vec::new();
        };
        let mut lines = Vec::new();
        let mut moved = Vec::new();
        for row in &self.now.standings {
            let label = row.player.as_str();
            let name = printable(label);
            let Some(&earlier) = self.earlier_ranks.get(label) else {
                lines.push(format!("{name} enters at rank {}.", row.rank));
                continue;
            };
            let movement = match row.rank.cmp(&earlier) {
                Ordering::Less => format!("rises from {earlier} to {}", row.rank),
                Ordering::Greater => format!("falls from {earlier} to {}", row.rank),
                Ordering::Equal => format!("stays at {earlier}"),
            };
            if before.settings.entry_hash(label) != self.now.settings.entry_hash(label) {
                lines.push(format!("{name} has a new version, and {movement}."));
            } else if earlier != row.rank {
                moved.push((earlier.abs_diff(row.rank), format!("{name} {movement}.")));
            }
        }
        for row in &before.standings {
            if !self
                .now
                .standings
                .iter()
                .any(|now| now.player == row.player)
            {
                lines.push(format!(
                    "{} has left the standings.",
                    printable(&row.player)
                ));
            }
        }
        moved.sort_by_key(|&(places, _)| Reverse(places));
        lines.extend(moved.into_iter().map(|(_, line)| line));

        if lines.len() > MAX_CHANGES {
            let rest = lines.split_off(MAX_CHANGES - 1);
            lines.push(format!(
                "And {}.",
                counted(rest.len() as u64, "more change")
            ));
        }
        lines
    }
}
