//! Sums over the reviewed shots of one game, and of many.

use bship_core::{Cell, Layout};
use bship_stats::Luck;

use super::{Example, Flaw, Reason, ShotReview};
use crate::{Replay, ReplayStep};

/// The number of shots, and of layouts, that are shown for a strategy.
pub(super) const SHOWN: usize = 3;

/// What one game adds to a review.
pub struct Findings {
    pub(super) game: u64,
    pub(super) layout: Layout,
    pub(super) score: u16,
    pub(super) luck: Luck,
    pub(super) cells: Vec<Cell>,
    pub(super) counts: ShotCounts,
    /// It is `None` if no shot was compared with the planner's.
    pub(super) costs: Option<Box<CostSums>>,
}

impl Findings {
    /// Sums up a game's reviewed shots. If the game was forfeited, `forfeit` is the score that it got.
    pub fn of(
        replay: &Replay,
        game: u64,
        shots: &[ShotReview],
        forfeit: Option<u16>,
        luck: Luck,
    ) -> Findings {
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
            costs.add_shot(game, number, step, review);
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
            luck,
            cells: replay.steps.iter().map(|step| step.shot.cell()).collect(),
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

/// What comparing shots with the planner's has found, over one game or many.
#[derive(Clone, Default)]
pub(super) struct CostSums {
    /// The games in which some shot was compared.
    pub games: u64,
    /// The shots that have no cost.
    pub uncosted: u64,
    pub sum: f64,
    /// The sum of the squares of each game's sum.
    pub squares: f64,
    pub by_flaw: [FlawSums; Flaw::COUNT],
}

impl CostSums {
    /// Adds a shot to the sums of one game. `number` counts the game's shots from 1.
    fn add_shot(&mut self, game: u64, number: usize, step: &ReplayStep, review: &ShotReview) {
        match review.cost {
            Some(cost) => self.sum += cost,
            None => self.uncosted += 1,
        }
        if review.cost.is_some() || review.alternative.is_some() {
            self.games = 1;
        }
        let Some(better) = &review.alternative else {
            return;
        };

        for &flaw in &better.flaws {
            let sums = &mut self.by_flaw[flaw as usize];
            sums.sum += review.cost.unwrap_or(0.0);

            let has_its_reason = match flaw {
                Flaw::OffTheLattice => matches!(better.reason, Reason::OnTheLattice(_)),
                _ => better.reason != Reason::Unexplained,
            };
            let example = || Example {
                game,
                number,
                shot: step.shot,
                phase: review.phase,
                flaw,
                better: better.cell,
                reason: better.reason,
                extra_chance: better.extra_chance,
                cost: review.cost,
                before: step.before.clone(),
                chances: None,
            };
            if has_its_reason && review.cost.unwrap_or(better.extra_chance) > 0.0 {
                sums.keep_plainest([example()]);
            }
        }
    }

    /// Adds the sums of one more game, and at most this many of its examples for each flaw.
    pub fn add_game(&mut self, game: CostSums, max_examples: usize) {
        self.games += 1;
        self.uncosted += game.uncosted;
        self.sum += game.sum;
        self.squares += game.sum * game.sum;
        for (sums, new) in self.by_flaw.iter_mut().zip(game.by_flaw) {
            sums.sum += new.sum;
            sums.keep_plainest(new.examples.into_iter().take(max_examples));
        }
    }
}

/// The shots that have one flaw.
#[derive(Clone, Default)]
pub(super) struct FlawSums {
    /// The sum of their costs.
    pub sum: f64,
    /// Those that show it most plainly, in descending order.
    pub examples: Vec<Example>,
}

impl FlawSums {
    /// Adds examples, and keeps the plainest. Of two that are alike, the earlier one stays.
    fn keep_plainest(&mut self, examples: impl IntoIterator<Item = Example>) {
        self.examples.extend(examples);
        self.examples
            .sort_by(|one, other| other.severity().total_cmp(&one.severity()));
        self.examples.truncate(SHOWN);
    }
}
