//! What every strategy must do under every set of rules that it does not refuse.

use bship_core::{
    Factory, Game, Keyword, Reveal, Rules, Side, Strategy, Touching, Turns, conflict, duel,
};

use crate::support::{CLASSIC, Table, labels, rules};

/// Every mix of rules on a small board, and boards and fleets at the limits.
fn many_rules() -> Vec<Rules> {
    let mut texts = Vec::from(
        [
            CLASSIC,
            "10x10 5,4,3,3,2 any length salvo",
            "10x10 4,3,3,2,2,2,1,1,1,1 none sunk again-on-hit",
            "1x1 1 any length alternate",
            "1x9 3,2 any nothing salvo",
            "26x1 26 none cells alternate",
            "3x26 26,2 corners every-hit alternate",
            "2x2 1,1,1,1 any sunk salvo",
            "5x5 5,4,3,3,2 any sunk alternate",
            "12x11 6,4,2 any nothing alternate",
            "26x26 26,13 any length salvo",
            "9x8 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2 any every-hit salvo",
        ]
        .map(str::to_owned),
    );
    for (_, touching) in Touching::ALL {
        for (_, reveal) in Reveal::ALL {
            let turns = Turns::ALL.iter().map(|(_, turns)| turns);
            texts.extend(turns.map(|turns| format!("7x5 3,2,2,1 {touching} {reveal} {turns}")));
        }
    }
    texts.iter().map(|text| rules(text)).collect()
}

fn few_rules() -> [Rules; 4] {
    [
        "8x6 4,3,2 any length alternate",
        "6x7 3,2,1,1 none sunk again-on-hit",
        "7x7 3,3,2 corners nothing salvo",
        "6x6 3,3,2 any every-hit salvo",
    ]
    .map(rules)
}

/// Calls `check` with each strategy's label and table, under each of the rules that it takes.
fn for_each_table(rules: &[Rules], mut check: impl FnMut(&str, Table)) {
    for label in labels() {
        let mut tables = rules
            .iter()
            .filter_map(|rules| Table::new(&label, rules))
            .peekable();
        assert!(
            tables.peek().is_some(),
            "{label} refuses all of these rules"
        );
        // A failure's output then ends with the strategy at fault.
        println!("{label}");
        tables.for_each(|table| check(&label, table));
    }
}

#[test]
fn every_strategy_sinks_the_fleet_with_legal_shots() {
    for_each_table(&many_rules(), |_, mut table| {
        let is_small = table.game.view().rules().board().area() < 50;
        for number in 1..=if is_small { 4 } else { 1 } {
            assert!(table.play(number).is_over());
        }
    });
}

#[test]
fn a_game_played_alone_is_the_game_of_a_run() {
    for_each_table(&few_rules(), |label, mut run| {
        let games: Vec<Game> = (1..=6).map(|number| run.play(number).clone()).collect();
        assert_eq!(run.play(2).view().shots(), games[1].view().shots());
        let mut alone = Table::new(label, run.game.view().rules()).unwrap();
        assert_eq!(alone.play(6).view().shots(), games[5].view().shots());
    });
}

#[test]
fn a_strategy_plays_the_same_turn_by_turn_as_in_one_go() {
    for_each_table(&few_rules(), |_, mut table| {
        let whole = table.play(1).clone();
        table.start(1);
        let mut shooter = table.player.shooter(table.streams.game(1)).unwrap();
        table.game.play_solo(&mut *shooter).unwrap();
        let (view, whole) = (table.game.view(), whole.view());
        assert_eq!(view.shots(), whole.shots());
        assert_eq!((view.hits(), view.unshot()), (whole.hits(), whole.unshot()));
    });
}

#[test]
fn a_strategy_plays_the_same_inside_another() {
    for_each_table(&few_rules(), |_, mut table| {
        let alone = table.play(1).clone();
        table.start(1);
        let (mut inner, mut rng) = (table.player.start(), table.streams.game(1));
        while !table.game.is_over() {
            let cell = inner.shoot(table.game.view(), &mut rng);
            table.game.shoot(cell).unwrap();
        }
        assert_eq!(table.game.view().shots(), alone.view().shots());
    });
}

#[test]
fn every_strategy_duels_without_a_fault() {
    for_each_table(&few_rules(), |_, mut table| {
        let mut games = [1, 2].map(|number| {
            table.start(number);
            table.game.clone()
        });
        let mut shooters =
            [1, 2].map(|number| table.player.shooter(table.streams.game(number)).unwrap());
        let ([one, other], [first, second]) = (&mut shooters, &mut games);
        let (winner, fault) = duel([
            Side {
                shooter: &mut **one,
                target: first,
            },
            Side {
                shooter: &mut **other,
                target: second,
            },
        ]);
        assert_eq!(fault, None);
        assert!(games[winner].is_over() && !games[1 - winner].is_over());
    });
}

#[test]
fn a_strategy_takes_over_a_game_that_another_began() {
    for_each_table(&few_rules(), |_, mut table| {
        for number in 1..=8 {
            table.start(number);
            let mut rng = table.streams.game(number);
            let game = &mut table.game;
            for _ in 0..4 * number {
                if !game.is_over() {
                    game.fire(rng.pick(game.view().unshot()).unwrap()).unwrap();
                }
            }
            assert_eq!(
                table.player.play_solo(game, rng),
                Ok(()),
                "{:?}",
                game.view()
            );
        }
    });
}

#[test]
fn no_strategy_but_random_shoots_where_a_sunk_ship_forbids_another() {
    let texts = [
        "corners sunk",
        "none sunk",
        "none length",
        "corners cells",
        "none every-hit",
    ];
    let rules = texts.map(|text| rules(&format!("8x7 4,3,2,1 {text} alternate")));
    for_each_table(&rules, |label, mut table| {
        for number in (1..=5).filter(|_| label != "random") {
            let game = table.play(number);
            let (view, mut sunk) = (game.view(), Vec::new());
            for shot in view.shots() {
                let speck = shot.cell().to_string().parse().unwrap();
                let is_too_near = |&ship| conflict(ship, speck, view.rules().touching());
                assert!(!sunk.iter().any(is_too_near), "{shot} in {view:?}");
                let ships = game.layout().ships().iter().copied();
                sunk.extend(ships.filter(|ship| shot.is_sunk() && ship.covers(shot.cell())));
            }
        }
    });
}
