//! Measures what fixing a flaw would gain, by playing a [`StandIn`] with it and without it.

use std::sync::{Arc, OnceLock};

use bship_core::{Game, Layout, Placer, Rng, Streams};
use bship_stats::{AdjustedTally, Difference, Luck};

use super::imitation::Imitation;
use super::stand_in::StandIn;
use super::{Flaw, Reviewer};
use crate::LuckModel;

/// The games that each stand-in still in the running plays before the next look.
const ROUND: usize = 40;
/// A trial has at most this number ÷ (the board's cells × the ships) of games, within limits.
const WORK: usize = 200_000;
const MIN_GAMES: usize = 8;
const MAX_GAMES: usize = 400;
/// Where the luck stays in, a game is quicker and tells less, so there are this many times more.
const PLAIN_FACTOR: usize = 4;
/// A gain is known well enough once its standard error is this share of the largest gain.
const PRECISION: f64 = 0.08;
/// A flaw drops out once its gain is clearly below this share of the largest.
const CONTENDING_SHARE: f64 = 0.5;

/// How a run's fleets were hidden, if each layout's chance is known.
pub struct KnownFleets {
    /// What hid them.
    pub placer: Arc<dyn Placer>,
    /// The model of luck against that placer.
    pub luck: Arc<LuckModel>,
}

/// A mean, or a difference of two, in shots a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measured {
    /// The estimate.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
}

impl Measured {
    /// The estimate and its error, or 0 for either that too few games leave undefined.
    pub fn of(difference: Difference) -> Measured {
        Measured {
            value: difference.mean.unwrap_or(0.0),
            error: difference.error.unwrap_or(0.0),
        }
    }

    /// The ends of an interval of about 95%.
    pub fn range(self) -> (f64, f64) {
        (self.value - 2.0 * self.error, self.value + 2.0 * self.error)
    }
}

/// A game's shots and its luck.
type Outcome = (u16, Luck);

/// Where stand-ins play: against the run's placer with the luck taken out, or else on its layouts.
pub struct TrialGround {
    pub(super) reviewer: Arc<Reviewer>,
    pub(super) fleets: Option<KnownFleets>,
    /// The mean of a strong player here.
    par: OnceLock<f64>,
}

impl TrialGround {
    /// A ground for reviews of one run, or of several with the same rules and known fleets.
    pub fn new(reviewer: Arc<Reviewer>, fleets: Option<KnownFleets>) -> TrialGround {
        TrialGround {
            reviewer,
            fleets,
            par: OnceLock::new(),
        }
    }

    /// The luck of a game, which is 0 where the fleets' chances are not known.
    pub fn luck(&self, game: &Game, rng: &mut Rng) -> Luck {
        match &self.fleets {
            Some(fleets) => fleets.luck.luck(game.layout(), game.view().shots(), rng),
            None => Luck::default(),
        }
    }

    fn max_games(&self) -> usize {
        let games = (WORK / self.reviewer.size()).clamp(MIN_GAMES, MAX_GAMES);
        if self.fleets.is_some() {
            games
        } else {
            games * PLAIN_FACTOR
        }
    }

    /// Plays the game with this number. `layouts` are those of the reviewed games.
    fn play(
        &self,
        number: usize,
        layouts: &[Layout],
        play: impl FnOnce(&mut Game, Rng),
    ) -> Outcome {
        let stream = |purpose| Streams::new(0, &["review", "trial", purpose]).game(number as u64);
        let mut game = Game::new(&self.reviewer.rules);
        game.start(&match &self.fleets {
            Some(fleets) => fleets.placer.place(&mut stream("layout")),
            None => layouts[number % layouts.len()],
        });
        play(&mut game, stream("player"));
        (
            game.view().history().len() as u16,
            self.luck(&game, &mut stream("luck")),
        )
    }

    /// The mean of the quick planner.
    pub(super) fn par(&self, layouts: &[Layout]) -> f64 {
        *self.par.get_or_init(|| {
            let mut tally = AdjustedTally::new(1);
            for number in 0..self.max_games() / 2 {
                let (shots, luck) = self.play(number, layouts, |game, rng| {
                    let played = self.reviewer.quick_planner.play_solo(game, rng);
                    debug_assert!(played.is_ok(), "the planner keeps the rules");
                });
                tally.add(number as u64, &[shots], &[luck]);
            }
            Measured::of(tally.mean(0)).value
        })
    }

    /// The stand-in's mean, and what fixing each flaw gains it. The games go to the flaws that may gain
    /// most, and at least `min_gain` (racing).
    pub(super) fn race(
        &self,
        imitation: &Imitation,
        flaws: &[Flaw],
        layouts: &[Layout],
        min_gain: f64,
    ) -> (Measured, Vec<Measured>) {
        let play = |number, fixed| {
            self.play(number, layouts, |game, rng| {
                let mut stand_in = StandIn::new(imitation, fixed, &self.reviewer.rules, rng);
                let played = game.play_solo(&mut stand_in);
                debug_assert!(played.is_ok(), "a stand-in fires at unshot cells");
            })
        };

        let mut unchanged = AdjustedTally::new(1);
        let mut pairs = vec![AdjustedTally::new(2); flaws.len()];
        let mut gains = vec![Measured::default(); flaws.len()];
        let mut running: Vec<usize> = (0..flaws.len()).collect();
        let mut played = 0;
        while !running.is_empty() && played < self.max_games() {
            let end = self.max_games().min(played + ROUND);
            for number in played..end {
                let (shots, luck) = play(number, None);
                unchanged.add(number as u64, &[shots], &[luck]);
                for &index in &running {
                    let (fixed_shots, fixed_luck) = play(number, Some(flaws[index]));
                    pairs[index].add(number as u64, &[shots, fixed_shots], &[luck, fixed_luck]);
                }
            }
            played = end;

            for &index in &running {
                gains[index] = Measured::of(pairs[index].difference(0, 1));
            }
            let largest = gains.iter().map(|gain| gain.value).fold(min_gain, f64::max);
            running.retain(|&index| {
                let gain = gains[index];
                gain.error > PRECISION * largest
                    && gain.range().1 > (CONTENDING_SHARE * largest).max(min_gain)
            });
        }
        (Measured::of(unchanged.mean(0)), gains)
    }
}
