//! The sentences and tables that describe a tournament, in any arena.

use std::collections::HashMap;

use bship_core::printable;
use bship_run::{MAX_PLAYERS, Pairing, Standing, TournamentRun, Verdict, listed};

use crate::figures::{Estimate, counted, fixed, grouped};
use crate::forfeits;
use crate::learning::{Learning, Measure, in_matches};
use crate::table::Table;

/// With more pairings than this that repeat their games, one warning covers them all.
const MAX_NAMED_REPEATS: usize = 3;

pub(crate) const VERDICT_EXPLAINED: &str = "Each interval is for one pairing alone. Verdicts are \
    corrected for the number of pairings, so an interval can exclude 50 without giving a verdict.";

/// A tournament, indexed for describing it.
pub(crate) struct TournamentReport<'a> {
    pub(crate) run: &'a TournamentRun,
    /// The pairings, by the labels of the player and its opponent.
    pairings: HashMap<(&'a str, &'a str), &'a Pairing>,
}

pub(crate) fn win_share(pairing: &Pairing) -> Estimate {
    Estimate::new(pairing.win_percent, pairing.win_low, pairing.win_high)
}

pub(crate) fn rating(standing: &Standing) -> Estimate {
    Estimate::new(standing.rating, standing.rating_low, standing.rating_high)
}

impl<'a> TournamentReport<'a> {
    pub(crate) fn of(run: &'a TournamentRun) -> TournamentReport<'a> {
        TournamentReport::with_pairings(run, |_| true)
    }

    /// A report that knows one player's pairings alone, which is far quicker in a large contest.
    pub(crate) fn of_player(run: &'a TournamentRun, label: &str) -> TournamentReport<'a> {
        TournamentReport::with_pairings(run, |row| row.player == label || row.opponent == label)
    }

    fn with_pairings(run: &'a TournamentRun, is_wanted: impl Fn(&Pairing) -> bool) -> Self {
        let pairings = run
            .pairings
            .iter()
            .filter(|row| is_wanted(row))
            .map(|row| ((row.player.as_str(), row.opponent.as_str()), row))
            .collect();
        TournamentReport { run, pairings }
    }

    pub(crate) fn pairing(&self, player: &str, opponent: &str) -> Option<&'a Pairing> {
        self.pairings.get(&(player, opponent)).copied()
    }

    /// Whether it has too many players to show each one's pairings, as only a contest can.
    pub(crate) fn is_large(&self) -> bool {
        self.run.standings.len() > MAX_PLAYERS
    }

    pub(crate) fn learning(&self) -> Option<Learning<'a>> {
        if self.is_large() {
            return None;
        }
        let ranked = self.run.standings.iter().map(|row| &row.player);
        Learning::of(&self.run.learning, ranked, Measure::WinPercent)
    }

    /// The kind of tournament and its games, in a line.
    pub(crate) fn description(&self) -> String {
        let settings = &self.run.settings;
        let kind = match (&settings.gauntlet, settings.limited_opponents()) {
            (Some(_), _) => "Gauntlet",
            (None, Some(_)) => "League",
            (None, None) => "Round robin",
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
        if let Some(opponents) = settings.limited_opponents() {
            line += &format!(", about {opponents} opponents for each player");
        }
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
        self.featured_players()
            .map(|player| (player, self.pairings_of(player)))
            .collect()
    }

    fn featured_players(&self) -> impl Iterator<Item = &'a str> {
        let gauntlet = self.run.settings.gauntlet.as_deref();
        self.run
            .standings
            .iter()
            .map(|row| row.player.as_str())
            .filter(move |&player| gauntlet.is_none_or(|only| only == player))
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
            .text("verdict", |row| row.verdict.name().to_owned())
            .count_if_any("forfeits", |row| row.forfeits)
            .count_if_any("won by forfeit", |row| {
                let reverse = self.pairing(&row.opponent, &row.player);
                reverse.map_or(0, |reverse| reverse.forfeits)
            })
    }

    /// The whole result in a sentence. It is about the leader, or the gauntlet's player.
    pub(crate) fn verdict(&self) -> String {
        let player = self.featured_players().next().unwrap_or_default();
        let pairings = self.pairings_of(player);
        let has_no_verdict = pairings.iter().all(|row| row.verdict == Verdict::Undecided);
        let is_close_contest = self.run.settings.contest.is_some()
            && self.run.settings.gauntlet.is_none()
            && pairings.len() > 1
            && has_no_verdict;
        if (self.run.settings.limited_opponents().is_some() || is_close_contest)
            && let [leader, others @ ..] = &self.run.standings[..]
            && others.iter().all(|row| row.rank > leader.rank)
        {
            return leader_sentence(leader, others);
        }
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
        match pairing.verdict {
            Verdict::Better => format!("{name} beats {other}, {share}."),
            Verdict::Worse => format!("{name} loses to {other}, {share}."),
            Verdict::Equal => {
                format!("{name} is equal to {other} within the margin, {share}.")
            }
            _ => {
                format!("These games cannot tell {name}, {share}, from {other}.")
            }
        }
    }

    /// Counts one player's results, as in "beats 3 of its 5 opponents; it loses to 2".
    fn record_clause(&self, pairings: &[&Pairing]) -> String {
        let count = |verdict| {
            pairings
                .iter()
                .filter(|pairing| pairing.verdict == verdict)
                .count()
        };
        let opponents = pairings.len();
        let won = count(Verdict::Better);
        let lost = count(Verdict::Worse);
        let level = count(Verdict::Equal);
        let undecided = count(Verdict::Undecided);

        if won == opponents {
            return format!("beats each of its {opponents} opponents");
        }
        let mut clause = format!("beats {won} of its {opponents} opponents");
        if lost > 0 {
            clause += &format!("; it loses to {lost}");
        }
        if level > 0 {
            clause += &format!("; it is equal to {level} within the margin");
        }
        if undecided > 0 {
            clause += &format!("; it is undecided against {undecided}");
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
        warnings.extend(self.repeat_warnings());
        warnings.extend(crate::figures::assumed_unchanged(
            &self.run.settings.versions,
        ));
        warnings
    }

    fn repeat_warnings(&self) -> Vec<String> {
        const EFFECT: &str = "so their intervals count only those. A bot plays more of them if it \
            draws its random numbers from each game's seed.";
        let repeated = &self.run.repeated;
        if repeated.len() > MAX_NAMED_REPEATS {
            let pairings = counted(repeated.len() as u64, "pairing");
            return vec![format!(
                "In {pairings} the bots played only a few different games, {EFFECT}"
            )];
        }
        let mut warnings = Vec::new();
        for pairing in repeated {
            warnings.push(format!(
                "{} and {} played only {} in {}, {EFFECT}",
                printable(&pairing.player),
                printable(&pairing.opponent),
                counted(pairing.fingerprints.len() as u64, "different game"),
                grouped(pairing.games)
            ));
        }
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
            lines.push(forfeits::retirement(retired, firsts));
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

/// Describes the leader by the ratings, for a contest whose pairings are too short for verdicts.
fn leader_sentence(leader: &Standing, others: &[Standing]) -> String {
    let mut sentence = format!(
        "{} tops the standings of {}",
        printable(&leader.player),
        counted(others.len() as u64 + 1, "player")
    );
    let close = others
        .iter()
        .filter(|row| row.rating_high >= leader.rating_low)
        .count();
    if close > 0 {
        sentence += &format!(", with {} close behind", counted(close as u64, "other"));
    }
    sentence + "."
}
