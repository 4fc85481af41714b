//! A review's phases and impossible shots beside their definitions, and its sums on real games.

use bship_analysis::{Phase, Replay, Reviewer};
use bship_core::{
    Board, Catalog, Cell, Game, Keyword, Layout, Reveal, Rng, Role, Rules, Ship, Streams, Touching,
    Turns, check_placement,
};

fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let mut fleets: Vec<Vec<Ship>> = vec![Vec::new()];
    for &length in rules.fleet() {
        let longer = fleets.iter().flat_map(|placed| {
            (Ship::all(rules.board(), length))
                .filter(|&ship| check_placement(rules, placed, ship).is_ok())
                .map(|ship| [placed, &[ship][..]].concat())
        });
        fleets = longer.collect();
    }
    fleets
        .iter()
        .map(|ships| Layout::new(rules, ships).unwrap())
        .collect()
}

fn played(rules: &Rules, strategy: &str, count: u64) -> Vec<Replay> {
    let catalog = Catalog::new(bship_strategies::entries());
    let player = catalog.choose(strategy).unwrap().prepare(rules).unwrap();
    let placer = catalog.choose_as(Role::Placer, "uniform").unwrap();
    let (placer, mut game) = (placer.prepare_placer(rules).unwrap(), Game::new(rules));
    let play = |number| {
        game.start(&placer.place(&mut Streams::layouts(2).game(number)));
        player.play_solo(&mut game, Rng::seeded(number)).unwrap();
        let cells: Vec<Cell> = game.view().shots().iter().map(|it| it.cell()).collect();
        Replay::new(rules, game.layout(), &cells).unwrap()
    };
    (0..count).map(play).collect()
}

#[test]
fn phases_and_impossible_shots_are_those_of_their_definitions() {
    let (mut impossible, mut phases) = (0, [0; 3]);
    for (index, &(reveal, _)) in Reveal::ALL.iter().enumerate() {
        for (turn, &(touching, _)) in (index..).zip(Touching::ALL) {
            let fleet: &[usize] = [&[3, 2, 2][..], &[3, 2, 1]][turn % 2];
            let rules = Rules::new(Board::new(5, 4).unwrap(), fleet).unwrap();
            let turns = if turn % 3 == 0 {
                Turns::Salvo
            } else {
                Turns::Alternate
            };
            let rules = rules
                .with_reveal(reveal)
                .with_touching(touching)
                .with_turns(turns);
            let (layouts, mut game) = (
                all_layouts(&rules),
                Game::new(&rules.clone().with_turns(Turns::Alternate)),
            );
            for replay in played(&rules, "random", 6) {
                let (mut fitting, mut fired) = (layouts.clone(), Vec::new());
                for (step, review) in replay
                    .steps
                    .iter()
                    .zip(bship_analysis::review_shots(&replay))
                {
                    fitting.retain(|layout| {
                        game.start(layout);
                        (step.before.shots().iter())
                            .all(|&shot| game.shoot(shot.cell()).unwrap().answered == [shot])
                    });
                    let cell = step.shot.cell();
                    let may_hit = fitting
                        .iter()
                        .flat_map(Layout::ships)
                        .any(|ship| ship.covers(cell));
                    assert_eq!(
                        review.is_impossible,
                        Some(!may_hit),
                        "{cell} in {:?}",
                        step.before
                    );

                    let hits = |ship: &Ship| ship.cells().filter(|it| fired.contains(it)).count();
                    let ships = replay.game.layout().ships().iter();
                    let afloat: Vec<_> = ships.filter(|ship| hits(ship) < ship.length()).collect();
                    let phase = match afloat.len() {
                        _ if afloat.iter().any(|ship| hits(ship) > 0) => Phase::Finishing,
                        1 => Phase::LastShip,
                        _ => Phase::Hunting,
                    };
                    assert_eq!(review.phase, phase);
                    fired.push(cell);
                    impossible += usize::from(!may_hit);
                    phases[phase as usize] += 1;
                }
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
    let reviewer = Reviewer::new(
        &rules,
        &bship_core::Catalog::new(bship_strategies::entries()),
    )
    .unwrap();
    let (mut squares, mut mistakes) = (0.0, 0.0);
    for (number, replay) in (0..).zip(played(&rules, "parity-hunt", 16)) {
        let (_, game) = reviewer.game(&replay, number);
        squares += (game.shots as f64 - game.par - game.mistakes - game.luck).powi(2) / 16.0;
        mistakes += game.mistakes / 16.0;
    }
    // A game's length varies by 8.6 shots, and `parity-hunt` needs 5.8 more than the planner.
    assert!(
        squares.sqrt() < 2.5 && (4.0..7.0).contains(&mistakes),
        "{squares} {mistakes}"
    );
}
