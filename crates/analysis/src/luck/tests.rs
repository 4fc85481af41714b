//! The proof that luck has mean zero: every layout of a small board, and every way that the
//! sampler's draws can fall.

use bship_core::{Board, Cell, Game, Layout, Reveal, Rules, Ship, Touching, View, check_placement};

use super::SMALL;
use super::belief::Belief;
use super::features::{FEATURES, add};
use super::gibbs::Draws;
use super::tables::{FleetTables, select};
use super::walk::{TrueLayout, take_shot};

/// Goes through all sequences of draws as an odometer does.
#[derive(Default)]
struct EveryDraw {
    /// Each draw's choice, and its number of choices.
    path: Vec<(usize, usize)>,
    /// The number of draws made so far.
    depth: usize,
    /// The chance of those draws.
    chance: f64,
}

impl EveryDraw {
    fn each(mut visit: impl FnMut(&mut EveryDraw)) {
        let mut draws = EveryDraw::default();
        loop {
            draws.depth = 0;
            draws.chance = 1.0;
            visit(&mut draws);

            while let Some(&(choice, count)) = draws.path.last()
                && choice + 1 == count
            {
                draws.path.pop();
            }
            match draws.path.last_mut() {
                Some((choice, _)) => *choice += 1,
                None => return,
            }
        }
    }

    fn choose(&mut self, count: usize) -> usize {
        if self.depth == self.path.len() {
            self.path.push((0, count));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }
}

impl Draws for EveryDraw {
    fn uniform(&mut self, bound: u32) -> u32 {
        self.chance /= f64::from(bound);
        self.choose(bound as usize) as u32
    }

    fn weighted(&mut self, weights: &[f64], total: f64) -> usize {
        let possible: Vec<usize> = (0..weights.len())
            .filter(|&index| weights[index] > 0.0)
            .collect();
        let index = possible[self.choose(possible.len())];
        self.chance *= weights[index] / total;
        index
    }
}

fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let mut fleets: Vec<Vec<Ship>> = vec![Vec::new()];
    for &length in rules.fleet() {
        let mut longer = Vec::new();
        for placed in &fleets {
            for ship in Ship::all(rules.board(), length) {
                if check_placement(rules, placed, ship).is_ok() {
                    longer.push([placed, &[ship][..]].concat());
                }
            }
        }
        fleets = longer;
    }
    fleets
        .iter()
        .map(|ships| Layout::new(rules, ships).unwrap())
        .collect()
}

/// A player unlike any built-in strategy: each shot depends on all the answers. It gives up after
/// three misses.
fn odd_player(view: &View) -> Option<Cell> {
    let misses = view.shots().iter().filter(|shot| !shot.is_hit()).count();
    if misses >= 3 {
        return None;
    }

    let mut hash = 1;
    for shot in view.shots() {
        hash = (hash * 7 + shot.to_string().len() + shot.cell().column()) % 1009;
    }
    Some(view.unshot()[hash % view.unshot().len()])
}

/// The largest mean luck in any feature, over the layouts that keep to `touching`.
fn bias(rules: &Rules, fleet: &FleetTables<SMALL>, touching: Touching, sweeps: usize) -> f64 {
    let layouts = all_layouts(&rules.clone().with_touching(touching));
    let mut game = Game::new(rules);
    let mut mean = [0.0; FEATURES];
    let mut largest = 0.0_f64;
    for layout in &layouts {
        let mut belief = Some(Belief::new(fleet));
        let mut truth = TrueLayout::new(fleet, layout).unwrap();
        let mut hunts = Vec::new();
        game.start(layout);
        while !game.is_over()
            && let Some(before) = belief.take()
            && let Some(cell) = odd_player(game.view())
        {
            let shot = game.fire(cell).unwrap();
            EveryDraw::each(|draws| {
                let taken = take_shot(&before, &truth, shot, sweeps, &mut hunts, draws);
                if let Some(taken) = taken {
                    add(&mut mean, draws.chance / layouts.len() as f64, &taken.luck);
                    largest = largest.max(max_magnitude(&taken.luck));
                    belief = Some(taken.belief);
                }
            });
            truth.strike(fleet, cell);
        }
    }

    assert!(largest > 0.1, "{rules}: no shot had luck");
    max_magnitude(&mean)
}

fn max_magnitude(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).fold(0.0, f64::max)
}

fn rules(columns: usize, rows: usize, fleet: &[usize]) -> Rules {
    Rules::new(Board::new(columns, rows).unwrap(), fleet).unwrap()
}

#[test]
fn luck_has_mean_zero_under_every_rule() {
    use {Reveal::*, Touching::Any};
    for reveal in [Length, Nothing, Sunk, Cells, EveryHit] {
        for (rules, touching, sweeps) in [
            (rules(3, 3, &[3, 2]), Any, 1),
            (rules(3, 2, &[2, 1, 2]), Any, 1),
            (rules(3, 2, &[2, 2]), Any, 1),
            (rules(5, 1, &[1, 2, 1]), Any, 1),
            (rules(4, 1, &[2, 1]), Any, 2),
            (
                rules(3, 2, &[2, 1]).with_touching(Touching::Corners),
                Touching::Corners,
                1,
            ),
            (
                rules(4, 2, &[2, 1]).with_touching(Touching::None),
                Touching::None,
                1,
            ),
            (rules(3, 3, &[2, 2]), Touching::None, 1),
        ] {
            let rules = rules.with_reveal(reveal);
            let bias = bias(
                &rules,
                &FleetTables::new(&rules, touching),
                touching,
                sweeps,
            );
            assert!(
                bias < 1e-10,
                "{rules}, hidden with touching {touching:?}: {bias}"
            );
        }
    }
}

#[test]
fn luck_has_mean_zero_when_assignments_are_dropped() {
    let rules = rules(6, 1, &[2, 2, 1]).with_reveal(Reveal::Nothing);
    for max_assignments in [1, 2] {
        let fleet = FleetTables {
            max_assignments,
            ..FleetTables::new(&rules, Touching::Any)
        };
        assert!(bias(&rules, &fleet, Touching::Any, 1) < 1e-10);
    }
}

#[test]
fn luck_is_biased_if_the_model_mistakes_the_placer() {
    let rules = rules(5, 1, &[2, 1]);
    let fleet = FleetTables::new(&rules, Touching::Any);
    assert!(bias(&rules, &fleet, Touching::None, 1) > 0.01);
}

#[test]
fn select_finds_each_member() {
    let mask = bship_core::Mask([(1 << 63) | 5, 0, u64::MAX, 0x0f00_1234_0000_8001]);
    let selected = (0..mask.count()).map(|rank| select(&mask, rank));
    assert!(selected.eq(mask.members()));
}
