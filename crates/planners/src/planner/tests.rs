use bship_core::{
    Board, Cell, Cpu, Direction, Game, RandomPlacement, RandomPlacer, Reveal, Rng, RuleSet, Rules,
    Ship, Streams,
};
use bship_solver::{Counter, Position, Sampler};

use super::cell_map::{ByPlacement, CellMap, Window};
use super::chance_maps::ChanceMaps;
use super::quick::{Belief, QuickTables, Scratch};
use super::votes::Election;
use super::{LARGE_MAP, SMALL_MAP, sampled};

fn slot(board: Board, ship: Ship) -> (usize, usize) {
    let down = ship.direction() == Direction::Down;
    (down.into(), board.index(ship.start()))
}

fn placed<const N: usize>(
    board: Board,
    ships: impl Iterator<Item = (Ship, f32)>,
) -> ByPlacement<N> {
    let mut placed = [CellMap::ZERO; 2];
    for (ship, value) in ships {
        let (direction, start) = slot(board, ship);
        placed[direction].0[start] = value;
    }
    placed
}

fn random_game(rules: &Rules, rng: &mut Rng) -> Game {
    let placer = RandomPlacer::new(rules, RandomPlacement::Uniform).unwrap();
    let mut game = Game::new(rules);
    game.start(&placer.draw(rng));
    game
}

#[test]
fn sums_over_placements_agree_with_walking_their_cells() {
    for (columns, rows, length) in [(7, 5, 3), (26, 26, 26), (26, 2, 9), (1, 9, 2), (4, 3, 1)] {
        let board = Board::new(columns, rows).unwrap();
        let window = Window::new(Cpu::detect(), board, length);
        let value = |cell: Cell| (7 * board.index(cell) % 11) as f32;
        let mut cells = CellMap::<LARGE_MAP>::ZERO;
        for cell in board.cells() {
            cells.0[board.index(cell)] = value(cell);
        }

        let sums = window.sums(&cells);
        let ships = Ship::all(board, length);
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
fn the_chance_maps_add_up_to_the_exact_chances() {
    let rules = RuleSet::Classic.rules();
    let mut rng = Streams::layouts(2).game(1);
    let mut game = random_game(&rules, &mut rng);
    while !game.is_over() {
        let position = Position::of(game.view());
        let mut counter = Counter::new(&rules);
        let counts = counter.count(&position, u64::MAX).unwrap();
        let maps =
            ChanceMaps::<SMALL_MAP>::counted(Cpu::detect(), &position, counts, position.shot());
        let chances = maps.chance();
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
        let tables = QuickTables::new(Cpu::detect(), &rules);
        let mut belief = Belief::<SMALL_MAP>::new(&tables);
        let mut counter = Counter::new(&rules);
        let mut game = random_game(&rules, &mut rng);

        let mut error = 0.0;
        let mut cells = 0.0;
        while !game.is_over() {
            assert!(belief.update_chances(&mut Scratch::default()));
            let counts = counter.count(&Position::of(game.view()), u64::MAX).unwrap();
            let chances = belief.maps.chance();
            for &cell in game.view().unshot() {
                let exact = counts.at(cell) as f32 / counts.layouts() as f32;
                let near = chances[rules.board().index(cell)];
                assert!(near > 0.0 || exact == 0.0, "{cell} in {:?}", game.view());
                error += (near - exact).abs();
                cells += 1.0;
            }
            let likeliest = rules.board().cell(chances.argmax().unwrap());
            belief.record(game.fire(likeliest).unwrap());
        }
        assert!(error / cells < 0.01, "{rules}: {}", error / cells);
    }
}

/// On the empty board, how far the sampled maps and as many plain samples are from the chances
/// by far more samples, as sums of squares.
fn errors_of_maps_and_samples(rules: &Rules) -> (f64, f64) {
    let sampler = Sampler::new(rules);
    let position = Position::new(rules);
    let mut rng = Streams::layouts(3).game(1);
    let truth = sampler.estimate(&position, 200_000, &mut rng).unwrap();
    let error = |chance: &dyn Fn(usize) -> f64| -> f64 {
        let truth = truth.any_ship().iter().enumerate();
        truth
            .map(|(cell, truth)| (chance(cell) - truth).powi(2))
            .sum()
    };

    let mut blended = 0.0;
    let mut plain = 0.0;
    for _ in 0..10 {
        let estimate = sampler
            .estimate(&position, sampled::SAMPLES, &mut rng)
            .unwrap();
        let chances = sampled::chance_maps::<LARGE_MAP>(&estimate, rules, position.shot()).chance();
        blended += error(&|cell| chances[cell].into());
        let samples = sampler.estimate(&position, 1000, &mut rng).unwrap();
        plain += error(&|cell| samples.any_ship()[cell]);
    }
    (blended, plain)
}

#[test]
fn the_sampled_maps_shed_noise_on_an_open_board_and_see_crowding_on_a_tight_one() {
    let mut open_board = RuleSet::Classic.setup();
    open_board.board = Board::new(20, 20).unwrap();
    let (blended, plain) = errors_of_maps_and_samples(&open_board.check().unwrap());
    assert!(blended < plain / 2.0, "{blended} {plain}");
    let (blended, plain) = errors_of_maps_and_samples(&RuleSet::Russian.rules());
    assert!(blended < plain * 1.5, "{blended} {plain}");
}

#[test]
fn votes_gather_on_the_fewest_cells_that_meet_every_placement() {
    let board = Board::new(5, 1).unwrap();
    let voters = placed::<SMALL_MAP>(board, Ship::all(board, 2).map(|ship| (ship, 1.0)));
    let mut election = Election::new(Window::new(Cpu::detect(), board, 2), voters);
    for _ in 0..6 {
        election.hold_round();
    }
    let votes = election.votes.0.map(f32::round);
    assert_eq!(votes[..5], [0.0, 2.0, 0.0, 2.0, 0.0]);
}
