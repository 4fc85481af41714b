//! Searches for the fleets on which a player does worst. `docs/hardest.md` explains the method.
//!
//! This is an evolution strategy. Each generation is bred from the survivors of the last, and is
//! thinned by successive halving. The winners then play fresh games, so that the chance that picked
//! them is not in their means.

use std::collections::HashSet;

use bship_core::{
    Error, Layout, Placer, Result, Rng, Rules, Setting, Ship, Streams, check_placement, message,
};
use bship_stats::{Difference, MatchSums};

/// The budget must have this many games for each fleet that is wanted.
const MIN_GAMES_PER_FLEET: u64 = 100;
/// Each fleet's games in the stages of a generation. Half of the fleets go on from each stage.
const STAGES: [u64; 3] = [2, 4, 8];
/// A fleet's mean is shrunk towards that of its generation, which has the weight of this many games.
const PRIOR_GAMES: f64 = 4.0;
/// The budget is divided by this to give the games that are reserved for the choice among the last
/// fleets. As many again are reserved to confirm that choice.
const RESERVE_DIVISOR: u64 = 20;
const MAX_RESERVE: u64 = 100_000;

/// Plays the given number of games on each fleet, every game with a random stream of its own.
/// Returns their shots: one game on each fleet, then another on each, and so on.
pub type PlayFleets<'a> = dyn FnMut(&[Layout], u64) -> Result<Vec<u16>> + 'a;

/// What a search for hard fleets found.
#[derive(Clone, Debug)]
pub struct Hardest {
    /// Each fleet with its mean in fresh games, the highest first.
    pub fleets: Vec<(Layout, Difference)>,
    /// The mean over all of those games.
    pub confirmed: Difference,
    /// The mean on the placer's fleets.
    pub usual: Difference,
    /// The number of games that were played in all.
    pub games: u64,
}

impl Hardest {
    /// Whether the fresh games show that the fleets are harder than the placer's, at the 95% level.
    pub fn are_harder(&self) -> bool {
        let (Some(confirmed), Some(usual)) = (self.confirmed.interval, self.usual.interval) else {
            return false;
        };
        let gap = confirmed.low.midpoint(confirmed.high) - usual.low.midpoint(usual.high);
        let [first, second] =
            [confirmed, usual].map(|interval| (interval.high - interval.low) / 2.0);
        gap > (first * first + second * second).sqrt()
    }
}

/// Finds `count` different fleets within the budget, or all that it can if the rules have fewer. The
/// search sets out from the placer's fleets.
pub fn hardest(
    rules: &Rules,
    placer: &dyn Placer,
    count: usize,
    budget: u64,
    seed: u64,
    play: &mut PlayFleets<'_>,
) -> Result<Hardest> {
    let min_budget = MIN_GAMES_PER_FLEET * count as u64;
    if budget < min_budget {
        return Err(Error::input(message!(
            Setting::Count,
            " {count} needs at least {min_budget} games; raise ",
            Setting::Games,
            ", or ask for fewer fleets"
        )));
    }

    let mut search = FleetSearch {
        rules,
        placer,
        play,
        rng: Streams::new(seed, &["hardest"]).game(1),
        count,
        games_played: 0,
    };
    let reserve = (budget / RESERVE_DIVISOR).min(MAX_RESERVE);
    let usual = search.usual_mean(reserve / 2)?;

    let generation_size = (budget.isqrt() as usize).max(4 * count);
    let mut field = search.evolve(generation_size, budget - search.games_played - 2 * reserve)?;
    search.choose_finalists(&mut field, reserve)?;

    let finalists = fleets_of(&field);
    let games_each = (budget - search.games_played).min(2 * reserve) / finalists.len() as u64;
    let shots = search.play(&finalists, games_each)?;

    Ok(Hardest {
        fleets: hardest_first(&finalists, &shots),
        // The fleets differ, so the independent values are the rounds of one game on each.
        confirmed: mean(shots, finalists.len()),
        usual,
        games: search.games_played,
    })
}

/// Each fleet with its mean, from shots in the order of [`PlayFleets`].
fn hardest_first(fleets: &[Layout], shots: &[u16]) -> Vec<(Layout, Difference)> {
    let mut ranked = Vec::new();
    for (index, &fleet) in fleets.iter().enumerate() {
        let own_shots = shots[index..].iter().step_by(fleets.len()).copied();
        ranked.push((fleet, mean(own_shots, 1)));
    }
    ranked.sort_by(|(_, a), (_, b)| b.mean.unwrap_or(0.0).total_cmp(&a.mean.unwrap_or(0.0)));
    ranked
}

/// The mean of a game, with an interval that takes each round as one observation.
fn mean(shots: impl IntoIterator<Item = u16>, games_in_round: usize) -> Difference {
    let mut sums = MatchSums::new(games_in_round as u64);
    for game_shots in shots {
        sums.add(game_shots.into());
    }
    sums.mean()
}

/// A fleet that is still in the search, with the totals of its games so far.
struct Candidate {
    fleet: Layout,
    games: u64,
    shots: u64,
}

impl Candidate {
    fn shrunk_mean(&self, prior_shots: f64) -> f64 {
        (self.shots as f64 + prior_shots) / (self.games as f64 + PRIOR_GAMES)
    }
}

fn fleets_of(field: &[Candidate]) -> Vec<Layout> {
    field.iter().map(|candidate| candidate.fleet).collect()
}

struct FleetSearch<'a, 'p> {
    rules: &'a Rules,
    placer: &'a dyn Placer,
    play: &'a mut PlayFleets<'p>,
    rng: Rng,
    /// The number of fleets that are wanted.
    count: usize,
    games_played: u64,
}

impl FleetSearch<'_, '_> {
    fn play(&mut self, fleets: &[Layout], games: u64) -> Result<Vec<u16>> {
        self.games_played += games * fleets.len() as u64;
        (self.play)(fleets, games)
    }

    /// The player's mean on the placer's own fleets.
    fn usual_mean(&mut self, games: u64) -> Result<Difference> {
        let fleets: Vec<Layout> = (0..games)
            .map(|_| self.placer.place(&mut self.rng))
            .collect();
        Ok(mean(self.play(&fleets, 1)?, 1))
    }

    /// Runs as many generations as the budget allows, and returns the survivors of the last.
    fn evolve(&mut self, generation_size: usize, budget: u64) -> Result<Vec<Candidate>> {
        // Each stage has half of the fleets and twice the games of the one before, so all cost alike.
        let generation_cost = generation_size as u64 * STAGES[0] * STAGES.len() as u64;
        let mut field = Vec::new();
        for _ in 0..budget / generation_cost {
            self.breed(&mut field, generation_size);
            for games in STAGES {
                self.play_and_rank(&mut field, games)?;
                field.truncate((field.len() / 2).max(self.count));
            }
        }
        Ok(field)
    }

    /// Halves the field until only the wanted number of fleets is left.
    fn choose_finalists(&mut self, field: &mut Vec<Candidate>, budget: u64) -> Result<()> {
        let rounds = u64::from(field.len().div_ceil(self.count).next_power_of_two().ilog2());
        for _ in 0..rounds {
            let games = budget / rounds / field.len() as u64;
            self.play_and_rank(field, games)?;
            field.truncate(field.len().div_ceil(2).max(self.count));
        }
        Ok(())
    }

    /// Plays more games on each fleet, and sorts the field with the hardest first.
    fn play_and_rank(&mut self, field: &mut [Candidate], games: u64) -> Result<()> {
        let shots = self.play(&fleets_of(field), games)?;
        let mut total = 0;
        for (index, &game_shots) in (0..field.len()).cycle().zip(&shots) {
            field[index].games += 1;
            field[index].shots += u64::from(game_shots);
            total += u64::from(game_shots);
        }

        let prior_shots = PRIOR_GAMES * total as f64 / shots.len().max(1) as f64;
        field.sort_by(|a, b| {
            b.shrunk_mean(prior_shots)
                .total_cmp(&a.shrunk_mean(prior_shots))
        });
        Ok(())
    }

    /// Fills the field with new fleets: children of those in it or, at first, the placer's.
    fn breed(&mut self, field: &mut Vec<Candidate>, size: usize) {
        let parents = fleets_of(field);
        let mut seen: HashSet<Layout> = parents.iter().copied().collect();
        // The attempts are limited, since small rules may not have enough different fleets.
        for _ in 0..4 * size {
            let first = self.rng.pick(&parents);
            let second = self.rng.pick(&parents);
            let mut ships = match (first, second) {
                (Some(first), Some(second)) => self.child(&first, &second),
                _ => self.placer.place(&mut self.rng).ships().to_vec(),
            };

            // Sorting makes fleets equal that differ only in the order of ships of one length.
            ships.sort();
            if let Ok(fleet) = Layout::new(self.rules, &ships)
                && seen.insert(fleet)
            {
                field.push(Candidate {
                    fleet,
                    games: 0,
                    shots: 0,
                });
            }
            if field.len() == size {
                break;
            }
        }
    }

    fn child(&mut self, first: &Layout, second: &Layout) -> Vec<Ship> {
        if self.rng.below(2) == 0 {
            self.crossover(first, second)
        } else {
            self.mutation(first)
        }
    }

    /// The first parent, with each ship replaced at random by the second parent's if that fits.
    fn crossover(&mut self, first: &Layout, second: &Layout) -> Vec<Ship> {
        let mut ships = first.ships().to_vec();
        for (index, &offered) in second.ships().iter().enumerate() {
            let own = ships.remove(index);
            let is_taken =
                self.rng.below(2) == 0 && check_placement(self.rules, &ships, offered).is_ok();
            ships.insert(index, if is_taken { offered } else { own });
        }
        ships
    }

    /// The parent, with one ship moved to anywhere that it fits.
    fn mutation(&mut self, parent: &Layout) -> Vec<Ship> {
        let mut ships = parent.ships().to_vec();
        let moved = ships.swap_remove(self.rng.below(ships.len()));
        let placements: Vec<Ship> = Ship::all(self.rules.board(), moved.length())
            .filter(|&ship| check_placement(self.rules, &ships, ship).is_ok())
            .collect();
        ships.push(self.rng.pick(&placements).unwrap_or(moved));
        ships
    }
}
