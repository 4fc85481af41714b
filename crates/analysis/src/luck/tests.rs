//! The proof that luck has mean zero: every layout of a small board, and every way that the
//! sampler's draws can fall.

use bship_core::{
    Board, Cell, Game, Layout, Reveal, Rules, Ship, Shot, Touching, View, check_placement,
};

use super::SMALL;
use super::belief::Belief;
use super::features::{FEATURES, add};
use super::gibbs::Draws;
use super::tables::{Fleet, select};
use super::walk::{Truth, take_shot};

/// Goes through all sequences of draws as an odometer does.
#[derive(Default)]
struct EveryDraw {
    /// Each draw's choice, and its number of choices.
    path: Vec<(usize, usize)>,
    depth: usize,
    chance: f64,
}

impl EveryDraw {
    fn each(mut visit: impl FnMut(&mut EveryDraw)) {
        let mut draws = EveryDraw::default();
        loop {
            (draws.depth, draws.chance) = (0, 1.0);
            visit(&mut draws);
            while draws
                .path
                .pop_if(|(choice, count)| *choice + 1 == *count)
                .is_some()
            {}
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
        let mut possible = (0..weights.len()).filter(|&index| weights[index] > 0.0);
        let index = possible.nth(self.choose(possible.clone().count())).unwrap();
        self.chance *= weights[index] / total;
        index
    }
}

fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let mut fleets = vec![Vec::new()];
    for &length in rules.fleet() {
        let grow = |placed: Vec<Ship>| {
            let fits = |&ship: &Ship| check_placement(rules, &placed, ship).is_ok();
            let ships = Ship::all(rules.board(), length).filter(fits);
            ships
                .map(|ship| [&placed[..], &[ship]].concat())
                .collect::<Vec<_>>()
        };
        fleets = fleets.into_iter().flat_map(grow).collect();
    }
    fleets
        .iter()
        .map(|ships| Layout::new(rules, ships).unwrap())
        .collect()
}

/// Like no built-in strategy: each shot hangs on all the answers. It gives up after three misses.
fn odd_player(view: &View) -> Option<Cell> {
    let mix =
        |sum: usize, shot: &Shot| (sum * 7 + shot.to_string().len() + shot.cell().column()) % 1009;
    let misses = view.shots().iter().filter(|shot| !shot.is_hit()).count();
    (misses < 3).then(|| view.unshot()[view.shots().iter().fold(1, mix) % view.unshot().len()])
}

/// The largest mean luck in any feature, over the layouts that keep to `touching`.
fn bias(rules: &Rules, fleet: &Fleet<SMALL>, touching: Touching, sweeps: usize) -> f64 {
    let layouts = all_layouts(&rules.clone().with_touching(touching));
    let (mut mean, mut largest, mut game) = ([0.0; FEATURES], 0.0_f64, Game::new(rules));
    for layout in &layouts {
        let (mut belief, mut truth) =
            (Some(Belief::new(fleet)), Truth::new(fleet, layout).unwrap());
        let mut searches = Vec::new();
        game.start(layout);
        while !game.is_over()
            && let Some((before, cell)) = belief.take().zip(odd_player(game.view()))
        {
            let shot = game.fire(cell).unwrap();
            EveryDraw::each(|draws| {
                let taken = take_shot(&before, &truth, shot, sweeps, &mut searches, draws);
                if let Some((after, _, luck)) = taken {
                    add(&mut mean, draws.chance / layouts.len() as f64, &luck);
                    largest = luck.iter().fold(largest, |most, luck| most.max(luck.abs()));
                    belief = Some(after);
                }
            });
            truth.strike(fleet, cell);
        }
    }
    assert!(largest > 0.1, "{rules}: no shot had luck");
    mean.iter().fold(0.0, |most, luck| luck.abs().max(most))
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
            let bias = bias(&rules, &Fleet::new(&rules, touching), touching, sweeps);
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
    for most_assignments in [1, 2] {
        let fleet = Fleet {
            most_assignments,
            ..Fleet::new(&rules, Touching::Any)
        };
        assert!(bias(&rules, &fleet, Touching::Any, 1) < 1e-10);
    }
}

#[test]
fn luck_is_biased_if_the_model_mistakes_the_placer() {
    let rules = rules(5, 1, &[2, 1]);
    assert!(
        bias(
            &rules,
            &Fleet::new(&rules, Touching::Any),
            Touching::None,
            1
        ) > 0.01
    );
}

#[test]
fn select_finds_each_member() {
    let mask = bship_core::Mask([1 << 63 | 5, 0, u64::MAX, 0x0f00_1234_0000_8001]);
    assert!(
        (0..mask.count())
            .map(|rank| select(&mask, rank))
            .eq(mask.members())
    );
}
