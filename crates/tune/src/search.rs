//! Searches for a player's best options by successive halving, with common random numbers.
//!
//! The first round tries a spread of settings on a few games each. Every later round keeps the
//! better half, and gives them more games. Along a range, some of each round's places go to new
//! settings at the centre of the best ones, as in an evolution strategy. Last, the winner and the
//! defaults play fresh games, so that the chance that picked the winner is not in its mean.

use std::collections::BTreeSet;

use bship_core::{Result, Streams};
use bship_stats::{AdjustedTally, Difference, Finding, Luck, judge};

use crate::effects::{Effect, effects};
use crate::space::{Candidate, Space};

/// The budget is divided by this to give the games that are kept back to confirm the winner.
const CONFIRMATION_DIVISOR: u64 = 4;
/// The fewest games that a setting plays in the first round.
const MIN_GAMES: u64 = 2;
/// The games that a setting should play in the first round if any option has a range.
const GAMES_WITH_RANGE: u64 = 12;
const MAX_SETTINGS: u64 = 100_000;
/// Luck adjustment is dropped after the first round if it leaves this share of the variance or more.
const MAX_VARIANCE_LEFT: f64 = 0.5;

/// Games that some settings are to play, all on the same layouts.
pub struct Batch<'a> {
    /// The settings that play.
    pub settings: Vec<&'a Candidate>,
    /// The seed of the benchmark that plays them.
    pub seed: u64,
    /// The number of games for each setting.
    pub games: u64,
    /// Whether the games' luck is wanted. If not, it is given as zeros.
    pub with_luck: bool,
}

/// Plays a batch, and passes each game in order to a callback: the index of its setting in the
/// batch, its shots and its luck.
pub type Play<'a> = dyn FnMut(Batch<'_>, &mut dyn FnMut(usize, u16, Luck)) -> Result<()> + 'a;

/// How one setting did.
#[derive(Clone, Debug)]
pub struct Trial {
    /// What was played.
    pub setting: Candidate,
    /// Its games and their mean.
    pub result: Difference,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// Every setting that was searched: those that lasted longest first, and then by their means.
    pub trials: Vec<Trial>,
    /// The winner, on games that the search never saw.
    pub best: Trial,
    /// The defaults, on those same games.
    pub defaults: Trial,
    /// The winner's mean less that of the defaults, unless they are the same setting.
    pub gain: Option<Finding>,
    /// What each option that varied did in the first round.
    pub effects: Vec<Effect>,
    /// The number of possible settings, if no option has a range.
    pub possible: Option<u64>,
    /// The number of games that were played in all.
    pub games: u64,
    /// Whether luck adjustment was kept to the end.
    pub is_luck_adjusted: bool,
}

/// Finds the best setting within the budget.
pub fn tune(space: &Space, seed: u64, with_luck: bool, play: &mut Play<'_>) -> Result<Tuning> {
    let mut search = OptionSearch {
        space,
        play,
        seeds: Streams::new(seed, &["tune"]),
        with_luck,
        labels_tried: BTreeSet::new(),
        round_games: Vec::new(),
        first_round: Vec::new(),
        games_played: 0,
    };
    let trials = search.successive_halving()?;

    let best = trials[0].setting.clone();
    let defaults = space.defaults();
    let mut finalists = vec![&best];
    if best.label != defaults.label {
        finalists.push(&defaults);
    }
    let tally = search.confirm(&finalists)?;
    let defaults_index = finalists.len() - 1;

    Ok(Tuning {
        gain: (finalists.len() == 2).then(|| judge(&[tally.difference(0, 1)])[0]),
        best: Trial {
            setting: best,
            result: tally.mean(0),
        },
        defaults: Trial {
            setting: defaults,
            result: tally.mean(defaults_index),
        },
        effects: effects(space, &search.first_round),
        possible: space.size(),
        games: search.games_played,
        is_luck_adjusted: search.with_luck,
        trials,
    })
}

/// A setting that is still in the search, with its games so far.
struct Contender {
    setting: Candidate,
    tally: AdjustedTally,
}

impl Contender {
    fn trial(&self) -> Trial {
        Trial {
            setting: self.setting.clone(),
            result: self.tally.mean(0),
        }
    }

    /// Its mean in billionths of a shot, which unlike a float can be sorted by.
    fn sort_key(&self) -> i64 {
        (self.tally.mean(0).mean.unwrap_or_default() * 1e9) as i64
    }
}

struct OptionSearch<'a, 'p> {
    space: &'a Space,
    play: &'a mut Play<'p>,
    seeds: Streams,
    with_luck: bool,
    labels_tried: BTreeSet<String>,
    /// The games that each setting played in each round so far.
    round_games: Vec<u64>,
    /// The results of the first round, in which all settings played the same games.
    first_round: Vec<Trial>,
    games_played: u64,
}

impl OptionSearch<'_, '_> {
    /// Plays all rounds, and returns every setting tried with the winner first.
    fn successive_halving(&mut self) -> Result<Vec<Trial>> {
        let budget = self.space.budget - self.space.budget / CONFIRMATION_DIVISOR;
        let size = first_field_size(self.space, budget);
        let spread = self.space.spread(size, &mut self.seeds.game(u64::MAX));
        let mut field = self.admit(spread, usize::MAX);

        let mut newcomers = Vec::new();
        let mut worst_first = Vec::new();
        for rounds_left in (1..=halvings(field.len() as u64)).rev() {
            let round = self.round_games.len();
            let mut allowance = (budget - self.games_played) / rounds_left;

            if round > 0 {
                // A newcomer first plays the earlier rounds, so that all are judged on the same
                // games. That may take up to half of this round's allowance.
                let catch_up_games: u64 = self.round_games.iter().sum();
                newcomers.truncate((allowance / 2 / catch_up_games.max(1)) as usize);
                for earlier in 0..round {
                    self.play_round(&mut newcomers, earlier)?;
                }
                allowance -= catch_up_games * newcomers.len() as u64;

                let survivors = field.len().div_ceil(2) - newcomers.len();
                worst_first.extend(field.drain(survivors..).rev().map(|loser| loser.trial()));
                field.append(&mut newcomers);
            }

            self.round_games.push(allowance / field.len() as u64);
            let plain_variance = self.play_round(&mut field, round)?;
            field.sort_by_cached_key(Contender::sort_key);

            if round == 0 {
                self.first_round = field.iter().map(Contender::trial).collect();
                self.with_luck &= self.luck_may_help(plain_variance);
            }
            newcomers = self.recombine(&field);
        }

        worst_first.extend(field.iter().rev().map(Contender::trial));
        worst_first.reverse();
        Ok(worst_first)
    }

    /// Makes contenders of the first `limit` of these settings that have not been tried yet.
    fn admit(&mut self, settings: Vec<Candidate>, limit: usize) -> Vec<Contender> {
        settings
            .into_iter()
            .filter(|setting| self.labels_tried.insert(setting.label.clone()))
            .take(limit)
            .map(|setting| Contender {
                setting,
                tally: AdjustedTally::new(1),
            })
            .collect()
    }

    /// New settings at the centres of the best 2, 4, 8 and so on of a sorted field, the largest
    /// group first. They take up to a quarter of the next round's places.
    fn recombine(&mut self, field: &[Contender]) -> Vec<Contender> {
        let leaders: Vec<&Candidate> = field.iter().map(|contender| &contender.setting).collect();
        let mut largest_power = leaders.len().ilog2();
        if leaders.len() > 4 {
            // The largest group is more than half of the field, so it is hardly a selection.
            largest_power -= 1;
        }

        let centres = (1..=largest_power)
            .rev()
            .map(|power| self.space.centre(&leaders[..1 << power]))
            .collect();
        self.admit(centres, field.len().div_ceil(2).div_ceil(4))
    }

    /// Whether to go on adjusting for luck, given the variance of the first round's plain means.
    fn luck_may_help(&self, plain_variance: f64) -> bool {
        if self.round_games[0] < GAMES_WITH_RANGE {
            // These are too few games to tell how much the luck explains.
            return true;
        }
        let errors = self
            .first_round
            .iter()
            .filter_map(|trial| trial.result.error);
        let adjusted_variance: f64 = errors.map(|error| error * error).sum();
        adjusted_variance < MAX_VARIANCE_LEFT * plain_variance
    }

    /// Plays a round's games, and returns the summed variances of the settings' plain means in it.
    fn play_round(&mut self, field: &mut [Contender], round: usize) -> Result<f64> {
        let games = self.round_games[round];
        let (settings, mut tallies): (Vec<_>, Vec<_>) = field
            .iter_mut()
            .map(|contender| (&contender.setting, &mut contender.tally))
            .unzip();

        let mut sums = vec![0.0; settings.len()];
        let mut squares = vec![0.0; settings.len()];
        self.play(settings, round, games, &mut |index, shots, luck| {
            let tally = &mut tallies[index];
            tally.add(tally.games(), &[shots], &[luck]);
            sums[index] += f64::from(shots);
            squares[index] += f64::from(shots) * f64::from(shots);
        })?;

        let games = games as f64;
        let variances = sums
            .iter()
            .zip(squares)
            .map(|(sum, squares)| (squares - sum * sum / games) / (games - 1.0) / games);
        Ok(variances.sum())
    }

    /// Spends the rest of the budget on fresh games of the finalists.
    fn confirm(&mut self, finalists: &[&Candidate]) -> Result<AdjustedTally> {
        let round = self.round_games.len();
        let games = (self.space.budget - self.games_played) / finalists.len() as u64;

        let mut tally = AdjustedTally::new(finalists.len());
        let mut layout_shots = Vec::new();
        let mut layout_luck = Vec::new();
        self.play(finalists.to_vec(), round, games, &mut |_, shots, luck| {
            layout_shots.push(shots);
            layout_luck.push(luck);
            if layout_shots.len() == finalists.len() {
                tally.add(tally.games(), &layout_shots, &layout_luck);
                layout_shots.clear();
                layout_luck.clear();
            }
        })?;
        Ok(tally)
    }

    /// Each round has a seed of its own, so a round's layouts are the same whenever it is played.
    fn play(
        &mut self,
        settings: Vec<&Candidate>,
        round: usize,
        games: u64,
        on_game: &mut dyn FnMut(usize, u16, Luck),
    ) -> Result<()> {
        if settings.is_empty() || games == 0 {
            return Ok(());
        }
        self.games_played += games * settings.len() as u64;
        let batch = Batch {
            settings,
            seed: self.seeds.game(round as u64).bits(),
            games,
            with_luck: self.with_luck,
        };
        (self.play)(batch, on_game)
    }
}

/// The number of halvings that leave one of these settings; at least 1.
fn halvings(settings: u64) -> u64 {
    settings.max(2).next_power_of_two().ilog2().into()
}

/// How many settings the first round has: as many as there are, or as the budget can afford.
fn first_field_size(space: &Space, budget: u64) -> usize {
    let (wanted, games_each) = match space.size() {
        Some(size) => (size, MIN_GAMES),
        None => {
            // A range counts as four values, and there are four settings for each combination.
            let lengths = space
                .axes
                .iter()
                .map(|axis| axis.list_length().unwrap_or(4) as u64);
            (lengths.fold(4, u64::saturating_mul), GAMES_WITH_RANGE)
        }
    };
    (2..=wanted.min(MAX_SETTINGS))
        .rev()
        .find(|&settings| settings * games_each * halvings(settings) <= budget)
        .unwrap_or(2) as usize
}
