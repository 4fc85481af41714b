//! Successive halving with common random numbers. Along a range, some places in each round go to
//! new settings at the centre of the best ones, as in an evolution strategy.

use std::collections::BTreeSet;

use bship_core::{Result, Streams};
use bship_stats::{AdjustedTally, Difference, Finding, Luck, judge};

use crate::effects::{Effect, effects};
use crate::space::{Setting, Space};

/// One game in so many is kept back for the winner and the defaults.
const CONFIRMING_SHARE: u64 = 4;
/// A setting's games in the first round: the fewest, and what suits a range.
const MIN_GAMES: u64 = 2;
const GAMES_IN_RANGE: u64 = 12;
const MAX_SETTINGS: u64 = 100_000;
/// Luck is given up after the first round if it leaves more than this share of the variance.
const WORTHWHILE: f64 = 0.5;

/// Games that some settings are to play, all on the same layouts.
pub struct Batch<'a> {
    /// Who plays.
    pub settings: Vec<&'a Setting>,
    /// The seed of a benchmark.
    pub seed: u64,
    /// Its games for each setting.
    pub games: u64,
    /// Whether their luck is wanted. If not, it is given as zeros.
    pub with_luck: bool,
}

/// Plays a batch, and hands over each game in order: its setting's place in the batch, the shots
/// and their luck.
pub type Play<'a> = dyn FnMut(Batch<'_>, &mut dyn FnMut(usize, u16, Luck)) -> Result<()> + 'a;

/// How one setting did.
#[derive(Clone, Debug)]
pub struct Trial {
    /// What was played.
    pub setting: Setting,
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
    /// The winner less the defaults, unless they are the same setting.
    pub gain: Option<Finding>,
    /// What each option that varied did in the first round.
    pub effects: Vec<Effect>,
    /// The settings that the lists make, if there are only lists.
    pub possible: Option<u64>,
    /// All the games that were played.
    pub games: u64,
    /// Whether the luck was taken out to the end.
    pub is_luck_adjusted: bool,
}

struct Runner {
    setting: Setting,
    tally: AdjustedTally,
}

impl Runner {
    fn new(setting: Setting) -> Runner {
        Runner {
            setting,
            tally: AdjustedTally::new(1),
        }
    }

    fn trial(&self) -> Trial {
        Trial {
            setting: self.setting.clone(),
            result: self.tally.mean(0),
        }
    }
}

struct Search<'a, 'p> {
    play: &'a mut Play<'p>,
    seeds: Streams,
    with_luck: bool,
    /// Each round's games for one setting.
    rounds: Vec<u64>,
    played: u64,
}

/// Finds the best setting within the budget.
pub fn tune(space: &Space, seed: u64, with_luck: bool, play: &mut Play<'_>) -> Result<Tuning> {
    let budget = space.budget;
    let seeds = Streams::new(seed, &["tune"]);
    let allowed = budget - budget / CONFIRMING_SHARE;
    let spread = space.spread(first_field(space, allowed), &mut seeds.game(u64::MAX));
    let mut labels = BTreeSet::new();
    let fresh = spread
        .into_iter()
        .filter(|it| labels.insert(it.label.clone()));
    let mut field = Vec::from_iter(fresh.map(Runner::new));
    let mut search = Search {
        play,
        seeds,
        with_luck,
        rounds: Vec::new(),
        played: 0,
    };
    let (mut trials, mut first_round, mut newcomers) = (Vec::new(), Vec::new(), Vec::new());
    for rounds_left in (1..=halvings(field.len() as u64)).rev() {
        // A newcomer first plays the earlier rounds, so that all are judged on the same games.
        let allowance = (allowed - search.played) / rounds_left;
        let catching_up = search.rounds.iter().sum::<u64>();
        newcomers.truncate((allowance / 2 / catching_up.max(1)) as usize);
        let kept = field
            .len()
            .div_ceil(if search.rounds.is_empty() { 1 } else { 2 })
            - newcomers.len();
        trials.extend(field.drain(kept..).rev().map(|loser| loser.trial()));
        for round in 0..search.rounds.len() {
            search.play_round(&mut newcomers, round)?;
        }
        let allowance = allowance - catching_up * newcomers.len() as u64;
        field.append(&mut newcomers);
        search.rounds.push(allowance / field.len() as u64);
        let plain = search.play_round(&mut field, search.rounds.len() - 1)?;
        field.sort_by_cached_key(|runner| ordered(runner.tally.mean(0).mean));
        if first_round.is_empty() {
            first_round = field.iter().map(Runner::trial).collect();
            let errors = first_round.iter().filter_map(|trial| trial.result.error);
            let left: f64 = errors.map(|error| error * error).sum();
            // A few games are too few to tell what the luck explains.
            search.with_luck &= search.rounds[0] < GAMES_IN_RANGE || left < WORTHWHILE * plain;
        }
        // The centres of the best 2, 4, 8 and so on take up to a quarter of the next round's places.
        let leaders = Vec::from_iter(field.iter().map(|runner| &runner.setting));
        let centres = (1..=leaders.len().ilog2())
            .rev()
            .map(|power| space.centre(&leaders[..1 << power]));
        let fresh = centres
            .skip(usize::from(leaders.len() > 4))
            .filter(|it| labels.insert(it.label.clone()));
        newcomers = fresh
            .take(field.len().div_ceil(2).div_ceil(4))
            .map(Runner::new)
            .collect();
    }
    trials.extend(field.iter().rev().map(Runner::trial));
    trials.reverse();

    let (best, defaults) = (trials[0].setting.clone(), space.defaults());
    let finalists = if best.label == defaults.label {
        vec![&best]
    } else {
        vec![&best, &defaults]
    };
    let tally = search.confirm(&finalists, budget)?;
    let result = |index: usize| tally.mean(index.min(finalists.len() - 1));
    Ok(Tuning {
        gain: (finalists.len() == 2).then(|| judge(&[tally.difference(0, 1)])[0]),
        best: Trial {
            result: result(0),
            setting: best.clone(),
        },
        defaults: Trial {
            result: result(1),
            setting: defaults.clone(),
        },
        effects: effects(space, &first_round),
        possible: space.size(),
        games: search.played,
        is_luck_adjusted: search.with_luck,
        trials,
    })
}

impl Search<'_, '_> {
    /// Returns the sum of the squared errors of the settings' plain means in that round.
    fn play_round(&mut self, field: &mut [Runner], round: usize) -> Result<f64> {
        let games = self.rounds[round];
        let (settings, mut tallies): (Vec<_>, Vec<_>) = field
            .iter_mut()
            .map(|it| (&it.setting, &mut it.tally))
            .unzip();
        let mut sums = vec![[0.0; 2]; settings.len()];
        self.play(
            settings,
            round as u64,
            games,
            &mut |setting, shots, luck| {
                let tally = &mut tallies[setting];
                tally.add(tally.games(), &[shots], &[luck]);
                sums[setting][0] += f64::from(shots);
                sums[setting][1] += f64::from(shots) * f64::from(shots);
            },
        )?;
        let games = games as f64;
        Ok(sums
            .iter()
            .map(|[sum, squares]| (squares - sum * sum / games) / (games - 1.0) / games)
            .sum())
    }

    /// Spends the rest of the budget on fresh games.
    fn confirm(&mut self, finalists: &[&Setting], budget: u64) -> Result<AdjustedTally> {
        let games = (budget - self.played) / finalists.len() as u64;
        let (mut tally, mut shots, mut lucks) =
            (AdjustedTally::new(finalists.len()), Vec::new(), Vec::new());
        self.play(
            finalists.to_vec(),
            self.rounds.len() as u64,
            games,
            &mut |_, own, luck| {
                shots.push(own);
                lucks.push(luck);
                if shots.len() == finalists.len() {
                    tally.add(tally.games(), &shots, &lucks);
                    shots.clear();
                    lucks.clear();
                }
            },
        )?;
        Ok(tally)
    }

    fn play(
        &mut self,
        settings: Vec<&Setting>,
        round: u64,
        games: u64,
        each: &mut dyn FnMut(usize, u16, Luck),
    ) -> Result<()> {
        if settings.is_empty() || games == 0 {
            return Ok(());
        }
        self.played += games * settings.len() as u64;
        let (seed, with_luck) = (self.seeds.game(round).bits(), self.with_luck);
        (self.play)(
            Batch {
                settings,
                seed,
                games,
                with_luck,
            },
            each,
        )
    }
}

/// The rounds that leave one of so many.
fn halvings(settings: u64) -> u64 {
    settings.max(2).next_power_of_two().ilog2().into()
}

/// How many settings the first round has: as many as there are, or as the budget can afford.
fn first_field(space: &Space, allowed: u64) -> usize {
    let lists = space
        .axes
        .iter()
        .map(|axis| axis.listed().unwrap_or(4) as u64);
    let (wanted, games) = match space.size() {
        Some(size) => (size, MIN_GAMES),
        None => (lists.fold(4, u64::saturating_mul), GAMES_IN_RANGE),
    };
    let fits = |&settings: &u64| settings * games * halvings(settings) <= allowed;
    (2..=wanted.min(MAX_SETTINGS)).rev().find(fits).unwrap_or(2) as usize
}

/// A mean as a key to sort by.
fn ordered(mean: Option<f64>) -> i64 {
    (mean.unwrap_or_default() * 1e9) as i64
}
