//! The proof that luck has mean zero: every layout of a small board, and every way that the
//! sampler's draws can fall.

use std::collections::HashMap;

use bship_core::{
    Board, Catalog, Cell, Game, Layout, Reveal, Rng, Role, RuleSet, Rules, Setup, Ship, Touching,
    View, check_placement,
};
use bship_run::{Controls, Observer, Progress};

use super::belief::Belief;
use super::features::{FEATURES, add};
use super::fit::Training;
use super::gibbs::Draws;
use super::planner_value::CostTraining;
use super::tables::{FleetTables, select};
use super::walk::{TrueLayout, take_shot};
use super::{Guesses, LuckModel, SMALL, fit, planner_value};
use crate::review::QUICK_PLANNER;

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

/// Each layout that keeps to `touching`, with an even chance.
fn uniform(rules: &Rules, touching: Touching) -> Vec<(Layout, f64)> {
    let layouts = all_layouts(&rules.clone().with_touching(touching));
    let chance = 1.0 / layouts.len() as f64;
    layouts.into_iter().map(|layout| (layout, chance)).collect()
}

/// Each layout with its chance under a placer that goes ship by ship, by the definition.
fn ship_by_ship(rules: &Rules, weight: &dyn Fn(Ship) -> f64) -> Vec<(Layout, f64)> {
    let mut layouts = Vec::new();
    for layout in all_layouts(rules) {
        let mut chance = 1.0;
        for (index, &ship) in layout.ships().iter().enumerate() {
            let earlier = &layout.ships()[..index];
            let left = Ship::all(rules.board(), ship.length())
                .filter(|&other| check_placement(rules, earlier, other).is_ok());
            chance *= weight(ship) / left.map(weight).sum::<f64>();
        }
        layouts.push((layout, chance));
    }

    // The placer starts again at a dead end.
    let total: f64 = layouts.iter().map(|(_, chance)| chance).sum();
    for (_, chance) in &mut layouts {
        *chance /= total;
    }
    layouts
}

/// The largest mean luck in any feature, over these layouts.
fn bias(fleet: &FleetTables<SMALL>, layouts: &[(Layout, f64)], sweeps: usize) -> f64 {
    let mut mean = [0.0; FEATURES];
    let mut largest = 0.0_f64;
    // A game shuffles its twins. No fleet here has more than two, so there are two ways.
    let twins = fleet
        .ships
        .iter()
        .map(|ship| ship.twins)
        .find(|twins| twins.count_ones() > 1);
    let first_twin = twins.map(|twins| twins.trailing_zeros() as usize);
    let shuffles = if first_twin.is_some() && fleet.is_ship_by_ship() {
        vec![None, first_twin]
    } else {
        vec![None]
    };

    for (layout, chance) in layouts {
        for &swapped in &shuffles {
            let mut truth = TrueLayout::new(fleet, layout).unwrap();
            if let Some(first) = swapped {
                truth.ships.swap(first, first + 1);
            }
            for_every_draw(fleet, layout, truth, sweeps, |drawn, luck| {
                add(&mut mean, drawn * chance / shuffles.len() as f64, luck);
                largest = largest.max(max_magnitude(luck));
            });
        }
    }

    assert!(largest > 0.1, "{}: no shot had luck", fleet.rules);
    max_magnitude(&mean)
}

/// Plays a game, and visits each shot's luck for every way that the draws can fall, with its chance.
fn for_every_draw(
    fleet: &FleetTables<SMALL>,
    layout: &Layout,
    mut truth: TrueLayout,
    sweeps: usize,
    mut visit: impl FnMut(f64, &[f64]),
) {
    let mut game = Game::new(&fleet.rules);
    let mut belief = Some(Belief::new(fleet));
    let mut hunts = Vec::new();
    game.start(layout);
    while !game.is_over()
        && let Some(before) = belief.take()
        && let Some(cell) = odd_player(game.view())
    {
        let shot = game.fire(cell).unwrap();
        EveryDraw::each(|draws| {
            if let Some(taken) = take_shot(&before, &truth, shot, sweeps, &mut hunts, draws) {
                visit(draws.chance, &taken.luck);
                belief = Some(taken.belief);
            }
        });
        truth.strike(fleet, cell);
    }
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
            let fleet = FleetTables::new(&rules, touching);
            let bias = bias(&fleet, &uniform(&rules, touching), sweeps);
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
        assert!(bias(&fleet, &uniform(&rules, Touching::Any), 1) < 1e-10);
    }
}

#[test]
fn luck_is_biased_if_the_model_mistakes_the_placer() {
    let rules = rules(5, 1, &[2, 1]);
    let fleet = FleetTables::new(&rules, Touching::Any);
    assert!(bias(&fleet, &uniform(&rules, Touching::None), 1) > 0.01);
    let uneven = |ship: Ship| (1 + ship.start().column()) as f64;
    assert!(bias(&fleet, &ship_by_ship(&rules, &uneven), 1) > 0.01);
}

#[test]
fn luck_has_mean_zero_when_the_fleet_is_hidden_ship_by_ship() {
    use Reveal::*;
    let uneven = |ship: Ship| (1 + 3 * ship.start().column() + ship.end().row()) as f64;
    let weights: [&dyn Fn(Ship) -> f64; 2] = [&|_| 1.0, &uneven];
    for reveal in [Length, Nothing, Sunk, Cells, EveryHit] {
        for (rules, sweeps) in [
            (rules(3, 2, &[3, 2]), 1),
            (rules(3, 2, &[2, 2]), 1),
            (rules(5, 1, &[1, 2, 1]), 1),
            (rules(4, 1, &[1, 2]), 2),
            (rules(3, 2, &[2, 1]).with_touching(Touching::Corners), 1),
            (rules(4, 2, &[2, 1]).with_touching(Touching::None), 1),
        ] {
            let rules = rules.with_reveal(reveal);
            for weight in weights {
                let fleet = FleetTables::ship_by_ship(&rules, weight);
                let bias = bias(&fleet, &ship_by_ship(&rules, weight), sweeps);
                assert!(bias < 1e-10, "{rules}: {bias}");
            }
        }
    }
}

#[test]
fn the_placers_hide_each_layout_as_often_as_their_weights_say() {
    const FLEETS: usize = 100_000;
    let rules = rules(4, 3, &[3, 2, 2]);
    let catalog = Catalog::new(bship_strategies::entries());
    for label in ["sequential", "edges", "people"] {
        let placer = catalog.choose_as(Role::Placer, label).unwrap();
        let placer = placer.prepare_placer(&rules).unwrap();
        let layouts = ship_by_ship(&rules, &placer.ship_by_ship_weights().unwrap());

        let mut rng = Rng::seeded(1);
        let mut counts: HashMap<Vec<Ship>, f64> = HashMap::new();
        for _ in 0..FLEETS {
            *counts
                .entry(placer.place(&mut rng).ships().to_vec())
                .or_default() += 1.0;
        }
        let mut chi_squared = 0.0;
        for (layout, chance) in &layouts {
            let expected = chance * FLEETS as f64;
            chi_squared +=
                (counts.get(layout.ships()).unwrap_or(&0.0) - expected).powi(2) / expected;
        }
        let freedom = layouts.len() as f64;
        assert!(
            chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(),
            "{label}: {chi_squared} for {freedom}"
        );
    }
}

#[test]
fn select_finds_each_member() {
    let mask = bship_core::Mask([(1 << 63) | 5, 0, u64::MAX, 0x0f00_1234_0000_8001]);
    let selected = (0..mask.count()).map(|rank| select(&mask, rank));
    assert!(selected.eq(mask.members()));
}

/// Counts the reports of progress.
#[derive(Default)]
struct Reports(std::cell::Cell<u64>);

impl Observer for Reports {
    fn progress(&self, _: Progress) {
        self.0.set(self.0.get() + 1);
    }
}

fn unnamed_rules(fleet: &[usize]) -> Rules {
    let setup = Setup {
        board: Board::new(6, 5).unwrap(),
        fleet: fleet.to_vec(),
        ..RuleSet::Classic.setup()
    };
    setup.check().unwrap()
}

#[test]
fn any_number_of_threads_fits_the_same_bits() {
    let catalog = Catalog::new(bship_strategies::entries());
    let fleet = FleetTables::<SMALL>::new(&unnamed_rules(&[4, 3, 2]), Touching::Any);
    let training = Training {
        placer: ("uniform", None),
        games: 40,
        catalog: &catalog,
    };
    let cost_training = CostTraining {
        planner: QUICK_PLANNER,
        rivals: &[],
        games: 10,
    };
    let [alone, two, seven] = [1, 2, 7].map(|threads| {
        let controls = Controls {
            threads,
            ..Controls::unattended()
        };
        let luck = fit::fit(&fleet, &fit::trainers(&fleet), &training, controls).unwrap();
        let costs = planner_value::fit(&fleet, &cost_training, &catalog, controls).unwrap();
        (luck, costs)
    });
    assert!(alone == two && alone == seven);
}

#[test]
fn a_process_fits_each_guess_once() {
    let catalog = Catalog::new(bship_strategies::entries());
    let rules = unnamed_rules(&[3, 2]);
    let games_fitted = |guesses, placer| {
        let reports = Reports::default();
        let controls = Controls {
            observer: &reports,
            ..Controls::unattended()
        };
        LuckModel::build(&rules, placer, &catalog, 1, guesses, controls).unwrap();
        // The first report comes before any game.
        reports.0.get().saturating_sub(1)
    };

    assert_eq!(games_fitted(Guesses::First, "uniform"), 1000);
    assert_eq!(games_fitted(Guesses::All, "uniform"), 2000);
    assert_eq!(games_fitted(Guesses::All, "uniform"), 0);
    assert_eq!(games_fitted(Guesses::First, "spaced"), 1000);
}
