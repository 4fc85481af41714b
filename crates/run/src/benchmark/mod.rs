//! A benchmark's scoreboard. It adds up the games in order, decides when the run is complete, and
//! turns its sums into the figures of `run.json`.

pub(crate) mod figures;
mod luck;

use std::ops::Range;

use bship_core::{Cause, Rules, Turns};
use bship_stats::{AdjustedTally, Finding, Luck, Method, Tally, UnitTally, Units};
use figures::{Bar, BenchmarkRun, GameRecord, HeadToHead, StopReason, Summary, Verdict};

use crate::forfeits::{FirstForfeit, ForfeitCounts};
use crate::kept_shots::KeptScores;
use crate::run::{FORMAT, SCORING_REVISION, VERSION, ends, figure, p_value};
use crate::{BenchmarkSettings, Block, LearningPoint, Run, Scoreboard, Timing, Version};

/// How one strategy did in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The shots that sank the fleet.
    pub shots: u16,
    /// The cause, if it forfeited.
    pub forfeit: Option<Cause>,
}

impl Score {
    /// The score of a forfeit, which is worse than that of any finished game.
    pub fn forfeited(rules: &Rules, cause: Cause) -> Score {
        Score {
            shots: rules.max_shots() as u16 + 1,
            forfeit: Some(cause),
        }
    }
}

impl BenchmarkSettings {
    /// How the games fall into independent units. Layouts matter only if they will be repeated.
    pub fn units(&self) -> Units {
        let layouts = self.layouts.as_ref().map(|file| file.count);
        Units {
            match_length: self.games_in_match(),
            layouts: layouts.filter(|&count| count < self.games),
        }
    }
}

/// The scoreboard of a benchmark. Its rows are ordered by game, and then by strategy.
pub struct BenchmarkBoard {
    settings: BenchmarkSettings,
    versions: Vec<Version>,
    tally: Tally,
    /// The sums by unit, if the run has matches or may repeat layouts. The intervals and verdicts
    /// then come from these.
    units: Option<UnitTally>,
    /// The sums for luck-adjusted figures, if the run asks for them.
    adjusted: Option<AdjustedTally>,
    forfeits: ForfeitCounts,
    first_forfeits: Vec<FirstForfeit>,
    kept_scores: KeptScores,
    to_play: Range<u64>,
    is_decided: bool,
    scoring_revision: Option<u32>,
    timing: Timing,
}

impl Scoreboard for BenchmarkBoard {
    type Row = Score;

    fn like(run: &Run) -> Option<BenchmarkBoard> {
        let Run::Benchmark(run) = run else {
            return None;
        };
        let mut board = BenchmarkBoard::new(run.settings.clone(), run.versions());
        board.keep_stopping_rule_of(run);
        Some(board)
    }

    fn inherit(&mut self, earlier: &Run) {
        if let Run::Benchmark(earlier) = earlier {
            self.keep_stopping_rule_of(earlier);
            self.timing = earlier.timing.clone();
            FirstForfeit::merge(&mut self.first_forfeits, earlier.first_forfeits.clone());
        }
    }

    fn add(&mut self, block: &mut Block<Score>) {
        let labels = &self.settings.strategies;
        let players = labels.len();
        let games = (block.rows.len() / players) as u64;
        for (label, time) in labels.iter().zip(&block.times) {
            self.timing.add_games(label, games, time.as_secs_f64());
        }
        self.forfeits.keep_first_few(&mut block.forfeits, labels);

        let mut shots = vec![0; players];
        let mut rows_counted = 0;
        for game in block.rows.chunks(players) {
            if self.is_complete() {
                break;
            }
            for (player, score) in game.iter().enumerate() {
                shots[player] = score.shots;
                if let Some(cause) = score.forfeit {
                    self.forfeits.add(player, cause);
                }
            }
            let luck = block.luck.get(rows_counted..rows_counted + players);
            self.count(&shots, luck.unwrap_or_default());
            rows_counted += players;
        }

        block.rows.truncate(rows_counted);
        block.records.retain(|record| self.wants_record(record));
        block.luck.truncate(rows_counted);
        block
            .forfeits
            .retain(|forfeit| forfeit.game < self.to_play.start);
        FirstForfeit::merge(&mut self.first_forfeits, &block.forfeits);
    }

    fn progress(&self) -> (u64, u64) {
        let done = self.tally.games();
        (done, done + (self.to_play.end - self.to_play.start))
    }

    #[inline]
    fn is_complete(&self) -> bool {
        self.to_play.is_empty() || self.is_decided
    }

    fn timing(&mut self) -> &mut Timing {
        &mut self.timing
    }

    fn to_run(&self) -> Run {
        Run::Benchmark(BenchmarkRun {
            format: FORMAT,
            version: VERSION.to_owned(),
            complete: self.is_complete(),
            stopped: self.stop_reason(),
            scoring_revision: self.scoring_revision,
            settings: self.settings.clone(),
            strategies: (0..self.settings.strategies.len())
                .map(|player| self.summary(player))
                .collect(),
            head_to_head: self.head_to_head(),
            learning: self.learning_curves(),
            first_forfeits: self.first_forfeits.clone(),
            timing: self.timing.clone(),
        })
    }
}

impl BenchmarkBoard {
    /// An empty scoreboard. `versions` are those of the strategies in `settings`, in the same order.
    pub fn new(settings: BenchmarkSettings, versions: Vec<Version>) -> BenchmarkBoard {
        let players = settings.strategies.len();
        let length = settings.games_in_match();
        let units = settings.units();
        let has_units = settings.matches.is_some() || units.layouts.is_some();
        BenchmarkBoard {
            tally: Tally::new(players),
            units: has_units.then(|| UnitTally::new(players, units)),
            adjusted: settings
                .luck_adjusted
                .then(|| AdjustedTally::in_matches(players, length)),
            forfeits: ForfeitCounts::new(players),
            kept_scores: KeptScores::default(),
            to_play: settings.game_numbers(),
            is_decided: false,
            scoring_revision: settings.layouts.as_ref().map(|_| SCORING_REVISION),
            first_forfeits: Vec::new(),
            timing: Timing::default(),
            settings,
            versions,
        }
    }

    /// The run's settings.
    pub fn settings(&self) -> &BenchmarkSettings {
        &self.settings
    }

    /// The numbers of the games that are yet to be counted.
    pub fn to_play(&self) -> Range<u64> {
        self.to_play.clone()
    }

    /// Whether the run keeps this record of a game that has just been counted.
    fn wants_record(&mut self, record: &GameRecord) -> bool {
        if record.game >= self.to_play.start {
            return false;
        }
        match &self.settings.kept_shots {
            Some(kept) => self.kept_scores.wants(kept, record),
            None => self.settings.record,
        }
    }

    fn keep_stopping_rule_of(&mut self, earlier: &BenchmarkRun) {
        if earlier.settings.until_decided {
            self.scoring_revision = earlier.scoring_revision;
        }
    }

    /// Counts the next game: each strategy's shots and, in a luck-adjusted run, its luck.
    #[inline]
    fn count(&mut self, shots: &[u16], luck: &[Luck]) {
        self.tally.add(shots);
        if let Some(units) = &mut self.units {
            units.add(shots);
        }
        if let Some(adjusted) = &mut self.adjusted {
            adjusted.add(self.to_play.start, shots, luck);
        }
        self.to_play.start += 1;

        if let Some(margin) = self.settings.margin {
            self.is_decided = match (&self.adjusted, &self.units) {
                (Some(adjusted), _) if !self.settings.stopped_by_plain => {
                    adjusted.is_decided(margin)
                }
                (_, Some(units)) if self.scoring_revision.is_some() => units.is_decided(margin),
                (_, Some(units)) => units.is_decided_ignoring_layouts(margin),
                _ => self.tally.is_decided(margin),
            };
        }
    }

    fn stop_reason(&self) -> Option<StopReason> {
        if !self.settings.until_decided || !self.is_complete() {
            None
        } else if self.is_decided {
            Some(StopReason::Decided)
        } else {
            Some(StopReason::Cap)
        }
    }

    fn learning_curves(&self) -> Vec<LearningPoint> {
        let mut points = Vec::new();
        if let (Some(units), Some(_)) = (&self.units, self.settings.matches) {
            for (player, label) in self.settings.strategies.iter().enumerate() {
                points.extend(LearningPoint::curve(label, units.curve(player)));
            }
        }
        points
    }

    fn summary(&self, player: usize) -> Summary {
        let histogram = &self.tally.histograms()[player];
        let summary = histogram.summary();
        let version = self.versions.get(player).cloned().unwrap_or_default();
        let (ci_low, ci_high) = ends(match &self.units {
            Some(units) => units.interval(player),
            None => summary.interval,
        });
        let adjusted = self.adjusted.as_ref().map(|tally| tally.mean(player));
        let (adjusted_low, adjusted_high) = ends(adjusted.and_then(|estimate| estimate.interval));

        Summary {
            strategy: self.settings.strategies[player].clone(),
            games: summary.games,
            mean: summary.mean.map(figure),
            ci_low,
            ci_high,
            sd: summary.sd.map(figure),
            min: summary.min.map(u32::from),
            median: summary.median.map(u32::from),
            p90: summary.p90.map(u32::from),
            p99: summary.p99.map(u32::from),
            max: summary.max.map(u32::from),
            forfeits: self.forfeits.total(player),
            adjusted_mean: adjusted.and_then(|estimate| estimate.mean).map(figure),
            adjusted_low,
            adjusted_high,
            forfeits_by_cause: self.forfeits.by_cause(player),
            revision: version.revision,
            options: version.options,
            distribution: Bar::all_of(histogram),
        }
    }

    /// A row for every ordered pair, by strategy and then by opponent.
    fn head_to_head(&self) -> Vec<HeadToHead> {
        let method = match self.settings.margin {
            Some(margin) => Method::Anytime { margin },
            None => Method::Fixed,
        };

        let pairs = match &self.units {
            Some(units) => units.head_to_head(&self.tally, method),
            None => self.tally.head_to_head(method),
        };

        let mut adjusted = self
            .adjusted
            .iter()
            .flat_map(|tally| tally.findings(method));
        pairs
            .into_iter()
            .map(|pair| self.head_to_head_row(pair, adjusted.next()))
            .collect()
    }

    fn head_to_head_row(
        &self,
        pair: bship_stats::HeadToHead,
        adjusted: Option<Finding>,
    ) -> HeadToHead {
        let bship_stats::HeadToHead {
            record, finding, ..
        } = pair;
        let (difference_low, difference_high) = ends(finding.interval);
        let (adjusted_difference_low, adjusted_difference_high) =
            ends(adjusted.and_then(|finding| finding.interval));
        let (verdict, games_needed) = Verdict::of(adjusted.unwrap_or(finding).verdict);
        let match_length = self.settings.games_in_match();

        // Solo games cannot predict the shots that a lost ship costs in a salvo duel, or what a
        // learner makes of duels.
        let predicts_duels =
            self.settings.rules.turns() != Turns::Salvo && self.settings.matches.is_none();
        let (duel_low, duel_high) = ends(pair.duel_interval.filter(|_| predicts_duels));

        HeadToHead {
            strategy: self.settings.strategies[pair.strategy].clone(),
            opponent: self.settings.strategies[pair.opponent].clone(),
            wins: record.wins,
            losses: record.losses,
            draws: record.draws,
            score_percent: pair.score_percent.map(figure),
            win_percent: record.win_percent().map(figure),
            difference: finding.difference.map(figure),
            difference_low,
            difference_high,
            p_holm: finding.p_holm.map(p_value),
            duel_percent: pair.duel_percent.filter(|_| predicts_duels).map(figure),
            duel_low,
            duel_high,
            adjusted_difference: adjusted.and_then(|finding| finding.difference).map(figure),
            adjusted_difference_low,
            adjusted_difference_high,
            adjusted_p_holm: adjusted.and_then(|finding| finding.p_holm).map(p_value),
            verdict,
            games_needed: games_needed.map(|games| games.next_multiple_of(match_length)),
        }
    }
}
