//! The sentences and tables that describe a tournament, in any arena.

use std::collections::HashMap;

use bship_core::printable;
use bship_run::{Pairing, Standing, TournamentRun};

use crate::figures::{Estimate, counted, fixed, grouped, listed};
use crate::forfeits;
use crate::learning::{Learning, Measure, in_matches};
use crate::table::Table;

/// A tournament, indexed for describing it.
pub(crate) struct TournamentReport<'a> {
    pub(crate) run: &'a TournamentRun,
    /// The pairings, by the labels of the player and its opponent.
    pairings: HashMap<(&'a str, &'a str), &'a Pairing>,
}

/// What the games say of a pairing, from its player's side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PairingResult {
    Won,
    Lost,
    /// The players are equal to within the tournament's margin.
    Level,
    Undecided,
}

pub(crate) fn win_share(pairing: &Pairing) -> Estimate {
    Estimate::new(pairing.win_percent, pairing.win_low, pairing.win_high)
}

pub(crate) fn rating(standing: &Standing) -> Estimate {
    Estimate::new(standing.rating, standing.rating_low, standing.rating_high)
}

impl<'a> TournamentReport<'a> {
    pub(crate) fn of(run: &'a TournamentRun) -> TournamentReport<'a> {
        let pairings = run
            .pairings
            .iter()
            .map(|row| ((row.player.as_str(), row.opponent.as_str()), row))
            .collect();
        TournamentReport { run, pairings }
    }

    pub(crate) fn pairing(&self, player: &str, opponent: &str) -> Option<&'a Pairing> {
        self.pairings.get(&(player, opponent)).copied()
    }

    pub(crate) fn learning(&self) -> Option<Learning<'a>> {
        let ranked = self.run.standings.iter().map(|row| &row.player);
        Learning::of(&self.run.learning, ranked, Measure::WinPercent)
    }

    /// The kind of tournament and its games, in a line.
    pub(crate) fn description(&self) -> String {
        let settings = &self.run.settings;
        let kind = match settings.gauntlet {
            Some(_) => "Gauntlet",
            None => "Round robin",
        };
        let arena = match settings.referee {
            Some(_) => "under an outside referee".to_owned(),
            None => format!("of {}", settings.arena),
        };
        let games = counted(settings.games, "game") + &in_matches(settings.matches);
        let games = match settings.margin {
            Some(_) => format!("each pairing until decided, in at most {games}"),
            None => format!("{games} for each pairing"),
        };

        let mut line = format!("{kind} {arena}, {games}");
        // A contest's seed is a secret.
        if settings.contest.is_none() {
            line += &format!(", seed {}", settings.seed.0);
        }
        line
    }

    pub(crate) fn standings(&self) -> Table<'a, Standing> {
        Table::of(&self.run.standings)
            .figure("#", |row| row.rank.to_string())
            .label("player", |row| &row.player)
            .count("games", |row| row.games)
            .figure("score %", |row| fixed(row.score_percent, 0))
            .count("wins", |row| row.wins)
            .count("losses", |row| row.losses)
            .count("draws", |row| row.draws)
            .figure("rating (95%)", |row| rating(row).with_range(0))
            .key_figure()
            .count_if_any("forfeits", |row| row.forfeits)
    }

    /// A player's pairings, in the order of its opponents' ranks.
    pub(crate) fn pairings_of(&self, player: &str) -> Vec<&'a Pairing> {
        let opponents = self.run.standings.iter();
        opponents
            .filter_map(|row| self.pairing(player, &row.player))
            .collect()
    }

    /// Each player by rank, or only the gauntlet's player, with its pairings.
    pub(crate) fn pairings_by_player(&self) -> Vec<(&'a str, Vec<&'a Pairing>)> {
        let gauntlet = self.run.settings.gauntlet.as_deref();
        self.run
            .standings
            .iter()
            .map(|row| row.player.as_str())
            .filter(|&player| gauntlet.is_none_or(|only| only == player))
            .map(|player| (player, self.pairings_of(player)))
            .collect()
    }

    /// One player's results against each opponent, in the style of robot contests.
    pub(crate) fn pairings_table<'t>(&self, pairings: &'t [&'a Pairing]) -> Table<'t, &'a Pairing> {
        Table::of(pairings)
            .label("opponent", |row| &row.opponent)
            .figure("score %", |row| fixed(row.score_percent, 0))
            .count("wins", |row| row.wins)
            .count("losses", |row| row.losses)
            .count("draws", |row| row.draws)
            .figure("win % (95%)", |row| win_share(row).with_range(1))
            .key_figure()
            .count_if_any("forfeits", |row| row.forfeits)
            .count_if_any("won by forfeit", |row| {
                let reverse = self.pairing(&row.opponent, &row.player);
                reverse.map_or(0, |reverse| reverse.forfeits)
            })
    }

    /// A pairing is decided if the interval of its win share excludes 50%.
    fn result(&self, pairing: &Pairing) -> PairingResult {
        let margin = self.run.settings.margin.unwrap_or(0.0);
        if pairing.win_low > 50.0 {
            PairingResult::Won
        } else if pairing.win_high < 50.0 {
            PairingResult::Lost
        } else if pairing.win_low >= 50.0 - margin && pairing.win_high <= 50.0 + margin {
            PairingResult::Level
        } else {
            PairingResult::Undecided
        }
    }

    /// The whole result in a sentence. It is about the leader, or the gauntlet's player.
    pub(crate) fn verdict(&self) -> String {
        let (player, pairings) = self
            .pairings_by_player()
            .into_iter()
            .next()
            .unwrap_or_default();
        match pairings[..] {
            [] => return "No pairing has a result.".to_owned(),
            [only] => return self.pairing_sentence(only),
            _ => {}
        }

        let name = printable(player);
        let record = self.record_clause(&pairings);
        if self.run.settings.gauntlet.is_some() {
            return format!("{name} {record}.");
        }

        let standings = self.run.standings.iter();
        let leaders: Vec<&String> = standings
            .filter(|row| row.rank == 1)
            .map(|row| &row.player)
            .collect();
        if leaders.len() > 1 {
            return format!("{} share first place.", listed(leaders));
        }
        format!("{name} tops the standings and {record}.")
    }

    fn pairing_sentence(&self, pairing: &Pairing) -> String {
        let name = printable(&pairing.player);
        let other = printable(&pairing.opponent);
        let share = format!("with a win share of {}%", fixed(pairing.win_percent, 1));
        match self.result(pairing) {
            PairingResult::Won => format!("{name} beats {other}, {share}."),
            PairingResult::Lost => format!("{name} loses to {other}, {share}."),
            PairingResult::Level => {
                format!("{name} is level with {other} within the margin, {share}.")
            }
            PairingResult::Undecided => {
                format!("These games cannot tell {name}, {share}, from {other}.")
            }
        }
    }

    /// Counts one player's results, as in "beats 3 of its 5 opponents; it loses to 2".
    fn record_clause(&self, pairings: &[&Pairing]) -> String {
        let count = |result| {
            pairings
                .iter()
                .filter(|pairing| self.result(pairing) == result)
                .count()
        };
        let opponents = pairings.len();
        let won = count(PairingResult::Won);
        let lost = count(PairingResult::Lost);
        let level = count(PairingResult::Level);
        let undecided = count(PairingResult::Undecided);

        if won == opponents {
            return format!("beats each of its {opponents} opponents");
        }
        let mut clause = format!("beats {won} of its {opponents} opponents");
        if lost > 0 {
            clause += &format!("; it loses to {lost}");
        }
        if level > 0 {
            clause += &format!("; it is level with {level}");
        }
        if undecided > 0 {
            clause += &format!("; against {undecided} the games cannot tell");
        }
        clause
    }

    /// What a reader must know before trusting the figures.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.run.complete {
            warnings
                .push("This tournament is incomplete: not every game has been played.".to_owned());
        }
        if !self.run.failed.is_empty() {
            let failed = counted(self.run.failed.len() as u64, "pairing");
            warnings.push(format!("The standings leave out {failed} that failed."));
        }
        for repeated in &self.run.repeated {
            warnings.push(format!(
                "{} and {} played only {} in {}, so their intervals count only those. A bot \
                 plays more of them if it draws its random numbers from each game's seed.",
                printable(&repeated.player),
                printable(&repeated.opponent),
                counted(repeated.fingerprints.len() as u64, "different game"),
                grouped(repeated.games)
            ));
        }
        warnings.extend(crate::figures::assumed_unchanged(
            &self.run.settings.versions,
        ));
        warnings
    }

    /// A line for each player that forfeited, or was retired for it.
    pub(crate) fn forfeits(&self) -> Vec<String> {
        let firsts = &self.run.first_forfeits;
        let mut lines = Vec::new();
        for row in &self.run.standings {
            if row.forfeits > 0 {
                lines.push(forfeits::sentences(
                    &row.player,
                    &row.forfeits_by_cause,
                    "a loss",
                    firsts,
                ));
            }
        }
        for retired in &self.run.retired {
            let name = printable(&retired.player);
            let reason = printable(&retired.reason);
            lines.push(format!(
                "{name} was retired: it {reason}. The standings leave out its games."
            ));
        }
        lines
    }

    /// For each failed pairing, a title and the lines of its reason.
    pub(crate) fn failures(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        self.run.failed.iter().map(|failed| {
            let player = printable(&failed.player);
            let opponent = printable(&failed.opponent);
            let lines = failed.reason.lines();
            let reason = lines.map(|line| printable(&line.replace('\t', "    ")));
            (
                format!("{player} against {opponent} failed"),
                reason.collect(),
            )
        })
    }
}
