//! A tournament's schedule and scoreboard. Nothing here knows a move: only outcomes come in.
//!
//! # The schedule
//!
//! A *pairing* is two players: every two in a round robin, one against each other in a gauntlet, or
//! some of them in a large contest.
//! A *round* gives one game to every pairing, or one whole match if the run has matches. So a run
//! that is stopped early has treated all pairings alike. Every game has a fixed *place* in this
//! order, which depends on the settings alone. Here four players have six pairings:
//!
//! ```text
//!             A-B   A-C   A-D   B-C   B-D   C-D
//!
//! round 1   [  0     1     2     3  ][ 4     5
//! round 2      6     7  ][ 8     9    10    11 ]   A-B is decided at place 6.
//! round 3   [  .    13    14    15    16    17     D is retired at place 17.
//! round 4      .    19     .  ][21     .     .
//! round 5      .    25     .    27     .     . ]   The run has reached `--games`.
//!
//! [ ]  a block      .  a place that is skipped, since its pairing is closed
//! ```
//!
//! - Workers play *blocks* of consecutive places in parallel, and the scoreboard takes the blocks in
//!   order. A block may end anywhere but within a match, and its size changes no result.
//! - With `--until-decided`, a pairing *closes* as soon as it has a verdict, or has played its few
//!   layouts or distinct games so often that it will get none.
//! - With `--retire-after`, all of a player's pairings close once it has timed out or crashed too
//!   often. The standings then leave out all of its games.
//! - Workers run ahead of the scoreboard, so they may play games of a pairing that has closed since.
//!   The scoreboard drops those. What is kept is therefore the same on any number of threads, and
//!   reading the journal back closes the same pairings at the same places.
//! - An outside referee plays all of a pairing's games at once, so such a tournament has one round.

pub(crate) mod figures;
mod outcome;
mod pairings;
mod retirement;
mod tables;
mod totals;
mod units;
mod verdicts;

use std::collections::BTreeSet;
use std::ops::Range;

use bship_stats::{ALPHA, DesignEffect};
use figures::{PlayerInfo, Retired, TournamentRun};
pub use outcome::{DuelOutcome, DuelRow, first_mover};
pub use pairings::Pair;
use pairings::pairings_of;
pub use retirement::{RetirementRule, Stalls};
use totals::Totals;
use units::PairingUnits;
pub use units::duel_streams;
use verdicts::Judge;

use crate::forfeits::{FirstForfeit, ForfeitCounts, MAX_DESCRIBED};
use crate::run::{FORMAT, SCORING_REVISION, VERSION};
use crate::{Block, Forfeit, Run, Scoreboard, Timing, TournamentSettings};

/// The scoreboard of a tournament. Its rows are ordered by round, and then by pairing.
pub struct TournamentBoard {
    settings: TournamentSettings,
    players: Vec<PlayerInfo>,
    pairings: Vec<Pair>,
    /// Whether two bots meet in Battleship.
    may_repeat_games: bool,

    /// Each pairing's totals, from the side of its first player.
    totals: Vec<Totals>,
    /// Each pairing's wins by independent unit.
    units: Vec<PairingUnits>,
    /// For each pairing, the reason why the referee gave no result.
    failures: Vec<Option<String>>,
    /// For each pairing, whether it is decided or has a retired player, and so takes no more games.
    is_closed: Vec<bool>,
    /// For each pairing, how many of its first games the sink supplies.
    kept: Vec<u64>,
    /// With `kept_duels`, each pairing with each lead in points that one of its games has had.
    leads_seen: BTreeSet<(usize, i64)>,

    /// The place after the last game counted.
    next_place: u64,
    games_counted: u64,
    /// The games of all pairings, less those that closed pairings will not play.
    games_planned: u64,
    /// The pairings that have closed with a winner.
    pairings_won: usize,
    scoring_revision: Option<u32>,

    /// Each player's timeouts and crashes.
    stalls: Vec<Stalls>,
    retirement_rule: Option<RetirementRule>,
    retired: Vec<Retired>,
    forfeits: ForfeitCounts,
    first_forfeits: Vec<FirstForfeit>,
    timing: Timing,
}

impl Scoreboard for TournamentBoard {
    type Row = DuelRow;

    fn like(run: &Run) -> Option<TournamentBoard> {
        let Run::Tournament(run) = run else {
            return None;
        };
        let mut board = TournamentBoard::new(run.settings.clone(), run.players.clone());
        board.keep_scoring_of(run);
        Some(board)
    }

    fn inherit(&mut self, earlier: &Run) {
        let Run::Tournament(earlier) = earlier else {
            return;
        };
        self.timing = earlier.timing.clone();
        FirstForfeit::merge(&mut self.first_forfeits, earlier.first_forfeits.clone());

        self.keep_scoring_of(earlier);
        if self.is_refereed() {
            self.inherit_refereed_results(earlier);
        }
    }

    fn add(&mut self, block: &mut Block<DuelRow>) {
        let Block { rows, forfeits, .. } = block;
        let counts_before = (!forfeits.is_empty()).then(|| self.forfeits.clone());

        rows.retain_mut(|row| self.add_row(row, forfeits));

        if let Some(counts) = counts_before {
            counts.keep_first_few(forfeits, &self.settings.players);
        }
        // In a contest, only an entry's author is told how it forfeited.
        if self.settings.contest.is_none() {
            FirstForfeit::merge(&mut self.first_forfeits, &*forfeits);
        }
    }

    fn progress(&self) -> (u64, u64) {
        (self.games_counted, self.games_planned)
    }

    fn is_complete(&self) -> bool {
        self.games_counted == self.games_planned
    }

    fn timing(&mut self) -> &mut Timing {
        &mut self.timing
    }

    fn to_run(&self) -> Run {
        Run::Tournament(TournamentRun {
            format: FORMAT,
            version: VERSION.to_owned(),
            complete: self.is_complete(),
            scoring_revision: self.scoring_revision,
            settings: self.settings.clone(),
            players: self.players.clone(),
            standings: self.standings(),
            pairings: self.pairing_rows(),
            failed: self.failed_pairings(),
            repeated: self.repeated_games(),
            retired: self.retired.clone(),
            learning: self.learning_curves(),
            first_forfeits: self.first_forfeits.clone(),
            timing: self.timing.clone(),
        })
    }
}

impl TournamentBoard {
    /// An empty scoreboard. `players` describes those of `settings`, in the same order.
    pub fn new(settings: TournamentSettings, players: Vec<PlayerInfo>) -> TournamentBoard {
        let count = settings.players.len();
        let pairings = pairings_of(&settings);
        let units = pairings
            .iter()
            .map(|&pair| PairingUnits::new(&settings, &players, pair))
            .collect();
        let bots = players.iter().filter(|player| player.revision.is_none());
        TournamentBoard {
            may_repeat_games: settings.rules.is_some() && bots.count() >= 2,
            totals: vec![Totals::default(); pairings.len()],
            units,
            failures: vec![None; pairings.len()],
            is_closed: vec![false; pairings.len()],
            kept: vec![0; pairings.len()],
            leads_seen: BTreeSet::new(),
            next_place: 0,
            games_counted: 0,
            games_planned: settings.games * pairings.len() as u64,
            pairings_won: 0,
            scoring_revision: Some(SCORING_REVISION),
            stalls: vec![Stalls::default(); count],
            retirement_rule: RetirementRule::of(&settings),
            retired: Vec::new(),
            forfeits: ForfeitCounts::new(count),
            first_forfeits: Vec::new(),
            timing: Timing::default(),
            settings,
            players,
            pairings,
        }
    }

    /// The tournament's settings.
    pub fn settings(&self) -> &TournamentSettings {
        &self.settings
    }

    /// Each player's version, in the order given.
    pub fn players(&self) -> &[PlayerInfo] {
        &self.players
    }

    /// Who meets whom, in the order of the files.
    pub fn pairings(&self) -> &[Pair] {
        &self.pairings
    }

    /// The labels of a pairing's players.
    pub fn labels(&self, pairing: usize) -> [&str; 2] {
        self.pairings[pairing].map(|player| self.settings.players[player].as_str())
    }

    /// Whether a pairing's games come all at once, from another program.
    pub fn is_refereed(&self) -> bool {
        self.settings.referee.is_some()
    }

    /// Whether a pairing has had all of its games.
    pub fn is_played(&self, pairing: usize) -> bool {
        self.games(pairing) == self.settings.games
    }

    /// A pairing's games so far.
    pub fn games(&self, pairing: usize) -> u64 {
        self.totals[pairing].record.games()
    }

    /// For each pairing, whether it has ended early.
    pub fn closed(&self) -> &[bool] {
        &self.is_closed
    }

    /// The places that remain, starting from the next one whose pairing is open.
    pub fn to_play(&self) -> Range<u64> {
        let match_length = self.settings.games_in_match();
        let end = self.settings.games * self.pairings.len() as u64;

        // One round's worth of steps visits every pairing.
        let mut place = self.next_place;
        for _ in 0..self.pairings.len() {
            let (pairing, _) = self.game_at(place);
            if place < end && !self.is_closed[pairing] {
                return place..end;
            }
            place = (place + 1).next_multiple_of(match_length);
        }
        end..end
    }

    /// The pairing and the number of the game at this place of the schedule.
    #[inline]
    pub fn game_at(&self, place: u64) -> (usize, u64) {
        let pairings = self.pairings.len() as u64;
        let match_length = self.settings.games_in_match();
        let matches_before = place / match_length;

        let round = matches_before / pairings;
        let pairing = (matches_before % pairings) as usize;
        (pairing, round * match_length + place % match_length + 1)
    }

    /// The inverse of [`game_at`](Self::game_at).
    #[inline]
    fn place_of(&self, pairing: usize, game: u64) -> u64 {
        let pairings = self.pairings.len() as u64;
        let match_length = self.settings.games_in_match();
        let round = (game - 1) / match_length;
        (round * pairings + pairing as u64) * match_length + (game - 1) % match_length
    }

    /// For each pairing, how many of its first games need not be played.
    pub fn kept(&self) -> &[u64] {
        &self.kept
    }

    /// Notes that the sink will supply a pairing's first games.
    pub fn keep_games(&mut self, pairing: usize, games: u64) {
        self.kept[pairing] = games;
    }

    /// Whether its journal has each game's fingerprint. Only a game between two bots has one.
    pub fn has_fingerprints(&self) -> bool {
        self.may_repeat_games && self.scoring_revision.is_some()
    }

    /// Whether the next game of a pairing is kept shot by shot. A contest keeps the first that each
    /// side loses in each way, which is all that its feedback shows. With `kept_duels` it is the
    /// first with each lead, so that the best, median and worst are there, and the first forfeits.
    pub fn wants_record(&self, pairing: usize, outcome: &DuelOutcome) -> bool {
        if self.settings.record {
            return true;
        }
        let Some(winner) = outcome.winner() else {
            return false;
        };
        let like_losses = self.totals[pairing].losses_by(1 - winner, outcome.forfeit);
        if !self.settings.kept_duels {
            self.settings.contest.is_some() && like_losses == 0
        } else if outcome.forfeit.is_some() {
            like_losses < MAX_DESCRIBED
        } else {
            !self.leads_seen.contains(&(pairing, outcome.lead()))
        }
    }

    fn is_retired(&self, player: usize) -> bool {
        let label = &self.settings.players[player];
        self.retired.iter().any(|retired| retired.player == *label)
    }

    /// Goes on by the rules that shaped a stored run's journal.
    fn keep_scoring_of(&mut self, earlier: &TournamentRun) {
        // A referee's results have no journal.
        if self.is_refereed() || earlier.scoring_revision.is_some() {
            return;
        }
        self.scoring_revision = None;
        // Version 0.1.1 retired a contest's entries as it did any player.
        self.retirement_rule = self.settings.retire_after.map(RetirementRule::Tournament);
        for pairing in 0..self.pairings.len() {
            let labels = self.labels(pairing);
            let mut repeated = earlier.repeated.iter();
            if let Some(seen) = repeated.find(|row| [&row.player, &row.opponent] == labels) {
                self.units[pairing].assume_fingerprints(&seen.fingerprints);
            }
        }
    }

    /// An outside referee's results have no journal, so they are taken from the earlier figures.
    fn inherit_refereed_results(&mut self, earlier: &TournamentRun) {
        for pairing in 0..self.pairings.len() {
            let labels = self.labels(pairing);
            let mut rows = earlier.pairings.iter();
            if let Some(row) = rows.find(|row| [&row.player, &row.opponent] == labels) {
                self.totals[pairing] = Totals::default();
                self.totals[pairing].add(row.record(), [row.score, row.opponent_score]);
            }
        }
        let played = (0..self.pairings.len()).filter(|&pairing| self.is_played(pairing));
        self.games_counted = played.count() as u64 * self.settings.games;
    }

    /// Counts one row of a block, and returns whether the row is kept. A record that is not wanted
    /// is dropped, together with the description of its forfeit.
    #[inline]
    fn add_row(&mut self, row: &mut DuelRow, forfeits: &mut Vec<Forfeit>) -> bool {
        let pairing = row.pairing;
        let outcome = match &mut row.outcome {
            Ok(outcome) => outcome,
            Err(reason) => {
                self.failures[pairing] = Some(reason.clone());
                return true;
            }
        };

        // Workers run ahead, and play on until they learn that a pairing is closed.
        let is_open = !self.is_closed[pairing];
        if !is_open || (row.record.is_some() && !self.wants_record(pairing, outcome)) {
            row.record = None;
            let labels = self.labels(pairing);
            forfeits.retain(|forfeit| !forfeit.is_of_duel(row.game, labels));
        }
        if is_open {
            self.count(pairing, row.game, outcome);
            self.next_place = self.place_of(pairing, row.game) + 1;
        }
        is_open
    }

    #[inline]
    fn count(&mut self, pairing: usize, game: u64, outcome: &mut DuelOutcome) {
        if self.is_refereed() {
            // A referee plays a pairing anew when it is extended, so its result replaces the old one.
            self.totals[pairing] = Totals::default();
        }
        if let (Some(cause), Some(winner)) = (outcome.forfeit, outcome.winner()) {
            let loser = 1 - winner;
            self.totals[pairing].forfeits[loser][cause as usize] += 1;
            self.forfeits.add(self.pairings[pairing][loser], cause);
            // A forfeit gives the winner the whole fleet and the loser nothing. It is settled here
            // because the first release's files have the hits up to the fault.
            let fleet = self.settings.rules.iter().flat_map(|rules| rules.fleet());
            outcome.scores[winner] = fleet.sum::<usize>() as f64;
            outcome.scores[loser] = 0.0;
        }

        self.totals[pairing].add(outcome.record, outcome.scores);
        self.games_counted += outcome.record.games();
        self.units[pairing].add(game, outcome);
        if self.settings.kept_duels {
            self.leads_seen.insert((pairing, outcome.lead()));
        }

        if let Some(margin) = self.settings.margin {
            self.close_if_decided(pairing, margin);
        }
        if let Some(rule) = self.retirement_rule {
            self.retire_if_stalling(pairing, outcome, rule);
        }
    }

    /// Holm's method, run in the order in which pairings are decided: each winner that is found
    /// leaves one pairing fewer to share the error rate. The final adjustment confirms them all.
    #[inline]
    fn close_if_decided(&mut self, pairing: usize, margin: f64) {
        let record = self.totals[pairing].record;
        let units = &self.units[pairing].sums;
        if !record.is_at_look() || !units.is_between_matches() {
            return;
        }

        let is_decided = if self.scoring_revision.is_none() {
            // This is the rule by which version 0.1.1 ended the run's earlier pairings.
            let effect = units.match_effect(true).taken_as_known();
            record.anytime_p_value(effect) < ALPHA || record.is_within(margin, effect, ALPHA)
        } else {
            let effect = units.design_effect(true);
            let judge = self.judge();
            let has_winner = judge.finds_winner(record, effect, self.pairings_won);
            self.pairings_won += usize::from(has_winner);
            has_winner || judge.finds_level(record, effect) || units.is_exhausted()
        };
        if is_decided {
            self.close(pairing);
        }
    }

    fn judge(&self) -> Judge {
        Judge {
            pairings: self.pairings.len(),
            margin: self.settings.margin,
        }
    }

    fn design_effect(&self, pairing: usize) -> DesignEffect {
        let may_stop = self.settings.margin.is_some();
        self.units[pairing].sums.design_effect(may_stop)
    }

    fn retire_if_stalling(&mut self, pairing: usize, outcome: &DuelOutcome, rule: RetirementRule) {
        for (side, player) in self.pairings[pairing].into_iter().enumerate() {
            self.stalls[player].add(outcome, side);
            if let Some(reason) = rule.reason(self.stalls[player]) {
                self.retire(player, reason);
            }
        }
    }

    fn retire(&mut self, player: usize, reason: String) {
        for pairing in 0..self.pairings.len() {
            if self.pairings[pairing].contains(&player) {
                self.close(pairing);
            }
        }
        let player = self.settings.players[player].clone();
        self.retired.push(Retired { player, reason });
    }

    fn close(&mut self, pairing: usize) {
        if !self.is_closed[pairing] {
            self.is_closed[pairing] = true;
            self.games_planned -= self.settings.games - self.games(pairing);
        }
    }
}
