//! A review's phases and impossible shots beside their definitions, and its sums on real games.

use bship_analysis::{Phase, Replay, Reviewer, review_shots};
use bship_core::{
    Board, Catalog, Cell, Game, Keyword, Layout, Reveal, Rng, Role, Rules, Ship, Streams, Touching,
    Turns, check_placement,
};

fn catalog() -> Catalog {
    Catalog::new(bship_strategies::entries())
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

fn played(rules: &Rules, strategy: &str, count: u64) -> Vec<Replay> {
    let catalog = catalog();
    let player = catalog.choose(strategy).unwrap().prepare(rules).unwrap();
    let placer = catalog.choose_as(Role::Placer, "uniform").unwrap();
    let placer = placer.prepare_placer(rules).unwrap();

    let mut game = Game::new(rules);
    let mut replays = Vec::new();
    for number in 0..count {
        game.start(&placer.place(&mut Streams::layouts(2).game(number)));
        player.play_solo(&mut game, Rng::seeded(number)).unwrap();
        let cells: Vec<Cell> = game.view().shots().iter().map(|shot| shot.cell()).collect();
        replays.push(Replay::new(rules, game.layout(), &cells).unwrap());
    }
    replays
}

/// Every reveal level with every touching rule on a small board, with varying fleets and turns.
fn varied_rules() -> Vec<Rules> {
    let mut all = Vec::new();
    for (index, &(reveal, _)) in Reveal::ALL.iter().enumerate() {
        for (variant, &(touching, _)) in (index..).zip(Touching::ALL) {
            let fleet = [[3, 2, 2], [3, 2, 1]][variant % 2];
            let turns = if variant % 3 == 0 {
                Turns::Salvo
            } else {
                Turns::Alternate
            };
            let rules = Rules::new(Board::new(5, 4).unwrap(), &fleet).unwrap();
            all.push(
                rules
                    .with_reveal(reveal)
                    .with_touching(touching)
                    .with_turns(turns),
            );
        }
    }
    all
}

/// The phase after the `fired` cells, by its definition.
fn phase_after(layout: &Layout, fired: &[Cell]) -> Phase {
    let hits = |ship: &Ship| ship.cells().filter(|cell| fired.contains(cell)).count();
    let ships = layout.ships().iter();
    let afloat: Vec<_> = ships.filter(|ship| hits(ship) < ship.length()).collect();
    if afloat.iter().any(|ship| hits(ship) > 0) {
        Phase::Finishing
    } else if afloat.len() == 1 {
        Phase::LastShip
    } else {
        Phase::Hunting
    }
}

#[test]
fn phases_and_impossible_shots_are_those_of_their_definitions() {
    let mut impossible = 0;
    let mut phases = [0; 3];
    for rules in varied_rules() {
        let layouts = all_layouts(&rules);
        let mut game = Game::new(&rules.clone().with_turns(Turns::Alternate));
        for replay in played(&rules, "random", 6) {
            let mut fitting = layouts.clone();
            let mut fired = Vec::new();
            for (step, review) in replay.steps.iter().zip(review_shots(&replay)) {
                let view = &step.before;
                fitting.retain(|layout| {
                    game.start(layout);
                    let mut shots = view.shots().iter();
                    shots.all(|&shot| game.shoot(shot.cell()).unwrap().answered == [shot])
                });
                let cell = step.shot.cell();
                let mut ships = fitting.iter().flat_map(Layout::ships);
                let may_hit = ships.any(|ship| ship.covers(cell));
                assert_eq!(review.is_impossible, Some(!may_hit), "{cell} in {view:?}");

                let phase = phase_after(replay.game.layout(), &fired);
                assert_eq!(review.phase, phase);

                fired.push(cell);
                impossible += usize::from(!may_hit);
                phases[phase as usize] += 1;
            }
        }
    }
    assert!(
        impossible > 100 && phases.iter().all(|&shots| shots > 20),
        "{impossible} {phases:?}"
    );
}

#[test]
fn par_mistakes_and_luck_add_up_to_about_a_games_shots() {
    let rules = Rules::classic();
    let reviewer = Reviewer::new(&rules, &catalog()).unwrap();
    let mut squares = 0.0;
    let mut mistakes = 0.0;
    for (number, replay) in (0..).zip(played(&rules, "parity-hunt", 16)) {
        let (_, game) = reviewer.game(&replay, number);
        let cost = game.mistakes.unwrap();
        squares += (game.shots as f64 - game.par - cost - game.luck).powi(2) / 16.0;
        mistakes += cost / 16.0;
    }
    // A game's length varies by 8.6 shots, and `parity-hunt` needs 5.8 more than the planner.
    assert!(
        squares.sqrt() < 2.5 && (4.0..7.0).contains(&mistakes),
        "{squares} {mistakes}"
    );
}

#[test]
fn a_shots_cost_does_not_depend_on_the_later_shots() {
    let rules = Rules::classic();
    let reviewer = Reviewer::new(&rules, &catalog()).unwrap();
    let costs = |replay: &Replay| -> Vec<f64> {
        let shots = reviewer.shots(replay, 1, true);
        shots.iter().map(|shot| shot.cost.unwrap()).collect()
    };
    for whole in played(&rules, "guarded", 3) {
        let cells: Vec<Cell> = whole.steps.iter().map(|step| step.shot.cell()).collect();
        let start = Replay::new(&rules, whole.game.layout(), &cells[..20]).unwrap();
        assert_eq!(costs(&whole)[..20], costs(&start));
    }
}
