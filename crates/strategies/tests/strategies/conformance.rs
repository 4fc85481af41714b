//! What every strategy must do under every set of rules that it does not refuse.

use bship_core::{Factory, Role, Rules, Strategy, conflict};

use crate::support::{Table, catalog, labels, rules};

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
fn every_strategy_conforms() {
    let (catalog, entries) = (catalog(), bship_strategies::entries());
    let names: Vec<_> = catalog
        .listings(Role::Strategy)
        .map(|it| &it.name)
        .collect();
    for label in labels() {
        let (name, options) = label.split_once(':').unwrap_or((&label, ""));
        let entry = &entries[names.iter().position(|known| *known == name).unwrap()];
        assert_eq!(entry.check_conformance(options), Ok(()), "{label}");
    }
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
