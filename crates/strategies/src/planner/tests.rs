use bship_core::{
    Board, Cell, Cpu, Direction, Game, Hiding, RandomPlacer, Reveal, RuleSet, Rules, Ship, Streams,
};
use bship_solver::{Counter, Position, Sampler};

use super::map::{Map, Placed, Window};
use super::outlook::Outlook;
use super::quick::{Scratch, Sea, Tables};
use super::votes::Election;
use super::{LARGE_MAP, SMALL_MAP, sampled};

fn slot(board: Board, ship: Ship) -> (usize, usize) {
    let down = ship.direction() == Direction::Down;
    (down.into(), board.index(ship.start()))
}

fn placed<const N: usize>(board: Board, ships: impl Iterator<Item = (Ship, f32)>) -> Placed<N> {
    let mut placed = [Map::ZERO; 2];
    for (ship, value) in ships {
        let (direction, start) = slot(board, ship);
        placed[direction].0[start] = value;
    }
    placed
}

#[test]
fn sums_over_placements_agree_with_walking_their_cells() {
    for (columns, rows, length) in [(7, 5, 3), (26, 26, 26), (26, 2, 9), (1, 9, 2), (4, 3, 1)] {
        let board = Board::new(columns, rows).unwrap();
        let window = Window::new(Cpu::detect(), board, length);
        let value = |cell: Cell| (7 * board.index(cell) % 11) as f32;
        let mut cells = Map::<LARGE_MAP>::ZERO;
        (board.cells()).for_each(|cell| cells.0[board.index(cell)] = value(cell));
        let (sums, ships) = (window.sums(&cells), Ship::all(board, length));
        for ship in ships.clone() {
            let (direction, start) = slot(board, ship);
            assert_eq!(sums[direction][start], ship.cells().map(value).sum());
        }
        let valued = ships.map(|ship| (ship, value(ship.end())));
        let cover = window.cover::<LARGE_MAP>(&placed(board, valued.clone()));
        for cell in board.cells() {
            let through = valued.clone().filter(|(ship, _)| ship.covers(cell));
            let expected: f32 = through.map(|(_, value)| value).sum();
            assert_eq!(cover[board.index(cell)], expected);
        }
    }
}

#[test]
fn the_outlook_adds_up_to_the_exact_chances() {
    let (rules, mut rng) = (RuleSet::Classic.rules(), Streams::layouts(2).game(1));
    let mut game = Game::new(&rules);
    game.start(
        &RandomPlacer::new(&rules, Hiding::Uniform)
            .unwrap()
            .draw(&mut rng),
    );
    while !game.is_over() {
        let (position, mut counter) = (Position::of(game.view()), Counter::new(&rules));
        let counts = counter.count(&position, u64::MAX).unwrap();
        let outlook =
            Outlook::<SMALL_MAP>::counted(Cpu::detect(), &position, counts, position.shot());
        let chances = outlook.chance();
        for &cell in game.view().unshot() {
            let exact = counts.at(cell) as f32 / counts.layouts() as f32;
            assert!((chances[rules.board().index(cell)] - exact).abs() < 1e-5);
        }
        game.fire(rng.pick(game.view().unshot()).unwrap()).unwrap();
    }
}

#[test]
fn the_quick_chances_are_near_the_exact_ones_and_rule_out_no_possible_cell() {
    let mut rng = Streams::layouts(4).game(1);
    for reveal in [
        Reveal::Length,
        Reveal::Sunk,
        Reveal::Nothing,
        Reveal::EveryHit,
    ] {
        let rules = Rules::classic().with_reveal(reveal);
        let (tables, mut game) = (Tables::new(Cpu::detect(), &rules), Game::new(&rules));
        let (mut sea, mut counter) = (Sea::<SMALL_MAP>::new(&tables), Counter::new(&rules));
        let (mut error, mut cells) = (0.0, 0.0);
        game.start(
            &RandomPlacer::new(&rules, Hiding::Uniform)
                .unwrap()
                .draw(&mut rng),
        );
        while !game.is_over() {
            assert!(sea.look(&mut Scratch::default()));
            let counts = counter.count(&Position::of(game.view()), u64::MAX).unwrap();
            let chances = sea.outlook.chance();
            for &cell in game.view().unshot() {
                let exact = counts.at(cell) as f32 / counts.layouts() as f32;
                let near = chances[rules.board().index(cell)];
                assert!(near > 0.0 || exact == 0.0, "{cell} in {:?}", game.view());
                (error, cells) = (error + (near - exact).abs(), cells + 1.0);
            }
            let likeliest = rules.board().cell(chances.best().unwrap());
            sea.record(game.fire(likeliest).unwrap());
        }
        assert!(error / cells < 0.01, "{rules}: {}", error / cells);
    }
}

/// On the empty board, how far the sampled outlook and as many plain samples are from the chances
/// by far more samples, as sums of squares.
fn errors_of_outlook_and_samples(rules: &Rules) -> (f64, f64) {
    let (sampler, position) = (Sampler::new(rules), Position::new(rules));
    let mut rng = Streams::layouts(3).game(1);
    let truth = sampler.estimate(&position, 200_000, &mut rng).unwrap();
    let error = |chance: &dyn Fn(usize) -> f64| -> f64 {
        let truth = truth.any_ship().iter().enumerate();
        truth
            .map(|(cell, truth)| (chance(cell) - truth).powi(2))
            .sum()
    };
    let (mut blended, mut plain) = (0.0, 0.0);
    for _ in 0..10 {
        let estimate = sampler
            .estimate(&position, sampled::SAMPLES, &mut rng)
            .unwrap();
        let chances = sampled::outlook::<LARGE_MAP>(&estimate, rules, position.shot()).chance();
        blended += error(&|cell| chances[cell].into());
        let samples = sampler.estimate(&position, 1000, &mut rng).unwrap();
        plain += error(&|cell| samples.any_ship()[cell]);
    }
    (blended, plain)
}

#[test]
fn the_sampled_outlook_sheds_noise_on_an_open_sea_and_sees_crowding_on_a_tight_one() {
    let mut open_sea = RuleSet::Classic.setup();
    open_sea.board = Board::new(20, 20).unwrap();
    let (blended, plain) = errors_of_outlook_and_samples(&open_sea.check().unwrap());
    assert!(blended < plain / 2.0, "{blended} {plain}");
    let (blended, plain) = errors_of_outlook_and_samples(&RuleSet::Russian.rules());
    assert!(blended < plain * 1.5, "{blended} {plain}");
}

#[test]
fn votes_gather_on_the_fewest_cells_that_meet_every_placement() {
    let board = Board::new(5, 1).unwrap();
    let voters = placed::<SMALL_MAP>(board, Ship::all(board, 2).map(|ship| (ship, 1.0)));
    let mut election = Election::new(Window::new(Cpu::detect(), board, 2), voters);
    (0..6).for_each(|_| election.hold_round());
    let votes = election.votes.0.map(f32::round);
    assert_eq!(votes[..5], [0.0, 2.0, 0.0, 2.0, 0.0]);
}
