//! Sums over the reviewed shots of one game, and of many.

use bship_core::{Keyword, Layout};

use super::{Cost, Example, Flaw, ShotReview};
use crate::{Replay, ReplayStep};

/// The number of shots, and of layouts, that are shown for a strategy.
pub(super) const SHOWN: usize = 3;
/// A shot that costs less than this is within the model's error, and is never shown.
const MIN_COST_SHOWN: f64 = 0.25;

/// What one game adds to a review.
pub struct Findings {
    pub(super) game: u64,
    pub(super) layout: Layout,
    pub(super) score: u16,
    pub(super) counts: ShotCounts,
    /// It is `None` if no shot has a cost.
    pub(super) costs: Option<Box<CostSums>>,
}

impl Findings {
    /// Sums up a game's reviewed shots. If the game was forfeited, `forfeit` is the score that it got.
    pub fn of(replay: &Replay, game: u64, shots: &[ShotReview], forfeit: Option<u16>) -> Findings {
        let score = forfeit.unwrap_or(shots.len() as u16);
        let mut counts = ShotCounts {
            shots: score.into(),
            ..ShotCounts::default()
        };
        let mut costs = CostSums::default();
        for (number, (step, review)) in (1..).zip(replay.steps.iter().zip(shots)) {
            counts.misses[review.phase as usize] += u64::from(!step.shot.is_hit());
            counts.impossible += u64::from(review.is_impossible == Some(true));
            counts.undecided += u64::from(review.is_impossible.is_none());
            match &review.cost {
                Some(cost) => costs.add_shot(game, number, step, review, cost),
                None => costs.uncosted += 1,
            }
        }

        let layout = *replay.game.layout();
        if forfeit.is_some() {
            let cells: u64 = layout.ships().iter().map(|ship| ship.length() as u64).sum();
            let misses: u64 = counts.misses.iter().sum();
            counts.forfeits = 1;
            counts.forfeit_shots = u64::from(score).saturating_sub(cells + misses);
        }

        Findings {
            game,
            layout,
            score,
            counts,
            costs: (costs.games > 0).then(|| Box::new(costs)),
        }
    }
}

/// Counts of shots, over one game or many.
#[derive(Clone, Default)]
pub(super) struct ShotCounts {
    /// The sum of the scores.
    pub shots: u64,
    /// The misses, by phase.
    pub misses: [u64; 3],
    pub forfeits: u64,
    /// What the forfeits' scores have beyond the fleet's cells and the misses.
    pub forfeit_shots: u64,
    pub impossible: u64,
    pub undecided: u64,
}

impl ShotCounts {
    pub fn add(&mut self, other: &ShotCounts) {
        self.shots += other.shots;
        for (sum, misses) in self.misses.iter_mut().zip(other.misses) {
            *sum += misses;
        }
        self.forfeits += other.forfeits;
        self.forfeit_shots += other.forfeit_shots;
        self.impossible += other.impossible;
        self.undecided += other.undecided;
    }
}

/// The costs of shots, over one game or many.
#[derive(Clone, Default)]
pub(super) struct CostSums {
    /// The games in which some shot has a cost.
    pub games: u64,
    /// The shots that have none.
    pub uncosted: u64,
    pub sum: f64,
    pub by_flaw: [FlawSums; Flaw::ALL.len()],
}

impl CostSums {
    /// Adds a shot to the sums of one game. `number` counts the game's shots from 1.
    fn add_shot(
        &mut self,
        game: u64,
        number: usize,
        step: &ReplayStep,
        review: &ShotReview,
        cost: &Cost,
    ) {
        self.games = 1;
        self.sum += cost.shots;
        for &flaw in &cost.flaws {
            let sums = &mut self.by_flaw[flaw as usize];
            sums.shots += 1;
            sums.sum += cost.shots;

            // An impossible shot is a poor example of the flaws that rank after that one.
            let is_telling = review.is_impossible != Some(true) || flaw <= Flaw::Impossible;
            if is_telling && cost.shots >= MIN_COST_SHOWN {
                sums.keep_costliest([Example {
                    game,
                    number,
                    shot: step.shot,
                    phase: review.phase,
                    flaw,
                    better: cost.better,
                    cost: cost.shots,
                    before: step.before.clone(),
                    chances: None,
                }]);
            }
        }
    }

    /// Adds the sums of one more game.
    pub fn add_game(&mut self, game: CostSums) {
        self.games += 1;
        self.uncosted += game.uncosted;
        self.sum += game.sum;
        for (sums, new) in self.by_flaw.iter_mut().zip(game.by_flaw) {
            sums.shots += new.shots;
            sums.sum += new.sum;
            sums.squares += new.sum * new.sum;
            sums.keep_costliest(new.examples);
        }
    }
}

/// The shots that have one flaw.
#[derive(Clone, Default)]
pub(super) struct FlawSums {
    pub shots: u64,
    /// The sum of their costs.
    pub sum: f64,
    /// The sum of the squares of each game's sum.
    pub squares: f64,
    /// The costliest of them, in descending order.
    pub examples: Vec<Example>,
}

impl FlawSums {
    /// Adds examples, and keeps the costliest. Of shots that cost the same, the earlier ones stay.
    fn keep_costliest(&mut self, examples: impl IntoIterator<Item = Example>) {
        self.examples.extend(examples);
        self.examples
            .sort_by(|one, other| other.cost.total_cmp(&one.cost));
        self.examples.truncate(SHOWN);
    }
}
