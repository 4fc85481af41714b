//! Searches for the fleets on which a player does worst: an evolution strategy, in which each
//! generation is thinned by successive halving. `docs/hardest.md` explains the method.

use std::collections::HashSet;

use bship_core::{Error, Layout, Placer, Result, Rng, Rules, Ship, Streams, check_placement};
use bship_stats::{Difference, MatchSums};

/// The least budget is so many games for each fleet that is wanted.
const MIN_GAMES_EACH: u64 = 100;
/// Each fleet's games in the stages of a generation. Half of the fleets go on from each.
const STAGES: [u64; 3] = [2, 4, 8];
/// A fleet's mean is shrunk towards that of its generation, as if that had so many games.
const PRIOR_GAMES: f64 = 4.0;
/// One game in so many is kept for the choice among the last fleets, and as many to confirm it.
const RESERVED_SHARE: u64 = 20;
const MAX_RESERVED: u64 = 100_000;

/// Plays so many games on each of some fleets, every game with luck of its own, and returns their
/// shots: a game on each fleet, then another on each, and so on.
pub type PlayFleets<'a> = dyn FnMut(&[Layout], u64) -> Result<Vec<u16>> + 'a;

/// What a search for hard fleets found.
#[derive(Clone, Debug)]
pub struct Hardest {
    /// Each with its mean on fresh luck, the highest first.
    pub fleets: Vec<(Layout, Difference)>,
    /// The mean over them all, on fresh luck.
    pub confirmed: Difference,
    /// The mean on the placer's fleets.
    pub usual: Difference,
    /// All the games that were played.
    pub games: u64,
}

struct Candidate {
    fleet: Layout,
    games: u64,
    shots: u64,
}

struct Search<'a, 'p> {
    rules: &'a Rules,
    placer: &'a dyn Placer,
    play: &'a mut PlayFleets<'p>,
    rng: Rng,
    played: u64,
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
    let least = MIN_GAMES_EACH * count as u64;
    if budget < least {
        return Err(Error::input(format!(
            "--count {count} needs at least {least} games; raise --games, or ask for fewer fleets"
        )));
    }
    let rng = Streams::new(seed, &["hardest"]).game(1);
    let mut search = Search {
        rules,
        placer,
        play,
        rng,
        played: 0,
    };
    let reserved = (budget / RESERVED_SHARE).min(MAX_RESERVED);
    let usual = Vec::from_iter((0..reserved / 2).map(|_| placer.place(&mut search.rng)));
    let usual = mean(search.play(&usual, 1)?, 1);

    let size = (budget.isqrt() as usize).max(4 * count);
    let cost = size as u64 * STAGES[0] * STAGES.len() as u64;
    let mut field = Vec::new();
    for _ in 0..(budget - search.played - 2 * reserved) / cost {
        search.breed(&mut field, size);
        for games in STAGES {
            search.rank(&mut field, games)?;
            field.truncate((field.len() / 2).max(count));
        }
    }
    let rounds = u64::from(field.len().div_ceil(count).next_power_of_two().ilog2());
    for _ in 0..rounds {
        let games = reserved / rounds / field.len() as u64;
        search.rank(&mut field, games)?;
        field.truncate(field.len().div_ceil(2).max(count));
    }

    let found = Vec::from_iter(field.iter().map(|it| it.fleet));
    let games = (budget - search.played).min(2 * reserved) / found.len() as u64;
    let shots = search.play(&found, games)?;
    let of_fleet = |index: usize| mean(shots[index..].iter().step_by(found.len()).copied(), 1);
    let mut fleets =
        Vec::from_iter((found.iter().enumerate()).map(|(index, &it)| (it, of_fleet(index))));
    fleets.sort_by(|a, b| f64::total_cmp(&b.1.mean.unwrap_or(0.0), &a.1.mean.unwrap_or(0.0)));
    Ok(Hardest {
        // The fleets differ, so the independent values are the rounds of one game on each.
        confirmed: mean(shots, found.len()),
        games: search.played,
        fleets,
        usual,
    })
}

fn mean(shots: impl IntoIterator<Item = u16>, games_in_round: usize) -> Difference {
    let mut sums = MatchSums::new(games_in_round as u64);
    shots.into_iter().for_each(|it| sums.add(it.into()));
    sums.mean()
}

impl Search<'_, '_> {
    fn play(&mut self, fleets: &[Layout], games: u64) -> Result<Vec<u16>> {
        self.played += games * fleets.len() as u64;
        (self.play)(fleets, games)
    }

    /// Plays each fleet so many more times, and puts the hardest first.
    fn rank(&mut self, field: &mut [Candidate], games: u64) -> Result<()> {
        let shots = self.play(&Vec::from_iter(field.iter().map(|it| it.fleet)), games)?;
        for (index, &shots) in (0..field.len()).cycle().zip(&shots) {
            field[index].games += 1;
            field[index].shots += u64::from(shots);
        }
        let total: u64 = shots.iter().map(|&it| u64::from(it)).sum();
        let prior = PRIOR_GAMES * total as f64 / shots.len().max(1) as f64;
        let merit = |it: &Candidate| (it.shots as f64 + prior) / (it.games as f64 + PRIOR_GAMES);
        field.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        Ok(())
    }

    /// Fills the field with new fleets: children of those in it, or at first the placer's.
    fn breed(&mut self, field: &mut Vec<Candidate>, size: usize) {
        let parents = Vec::from_iter(field.iter().map(|it| it.fleet));
        let mut seen: HashSet<Layout> = parents.iter().copied().collect();
        // Small rules may not have enough fleets.
        for _ in 0..4 * size {
            let mut ships = match [(); 2].map(|()| self.rng.pick(&parents)) {
                [Some(one), Some(other)] => self.child(&one, &other),
                _ => self.placer.place(&mut self.rng).ships().to_vec(),
            };
            // Ships of one length are not told apart.
            ships.sort();
            let fleet = Layout::new(self.rules, &ships)
                .ok()
                .filter(|&it| seen.insert(it));
            field.extend(fleet.map(|fleet| Candidate {
                fleet,
                games: 0,
                shots: 0,
            }));
            if field.len() == size {
                break;
            }
        }
    }

    /// Either takes some ships from the other parent, or moves one ship.
    fn child(&mut self, one: &Layout, other: &Layout) -> Vec<Ship> {
        let (rules, rng, mut ships) = (self.rules, &mut self.rng, one.ships().to_vec());
        let fits = |rest: &[Ship], ship| check_placement(rules, rest, ship).is_ok();
        if rng.below(2) == 0 {
            for (index, &offered) in other.ships().iter().enumerate() {
                let own = ships.remove(index);
                let is_taken = rng.below(2) == 0 && fits(&ships, offered);
                ships.insert(index, if is_taken { offered } else { own });
            }
        } else {
            let moved = ships.swap_remove(rng.below(ships.len()));
            let places = Ship::all(rules.board(), moved.length()).filter(|&it| fits(&ships, it));
            let place = rng.pick(&Vec::from_iter(places)).unwrap_or(moved);
            ships.push(place);
        }
        ships
    }
}
