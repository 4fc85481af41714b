//! What every strategy must do under every set of rules that it does not refuse.

use std::collections::BTreeMap;

use bship_core::{Catalog, Factory, Role, Rules, Strategy, conflict};

use crate::support::{Fixture, labels, rules};

fn few_rules() -> [Rules; 4] {
    [
        "8x6 4,3,2 any length alternate",
        "6x7 3,2,1,1 none sunk again-on-hit",
        "7x7 3,3,2 corners nothing salvo",
        "6x6 3,3,2 any every-hit salvo",
    ]
    .map(rules)
}

/// Calls `check` with each strategy's label and fixture, under each of the rules that it takes.
fn for_each_fixture(rules: &[Rules], mut check: impl FnMut(&str, Fixture)) {
    for label in labels() {
        let mut fixtures = rules
            .iter()
            .filter_map(|rules| Fixture::new(&label, rules))
            .peekable();
        assert!(
            fixtures.peek().is_some(),
            "{label} refuses all of these rules"
        );
        // A failure's output then ends with the strategy at fault.
        println!("{label}");
        for fixture in fixtures {
            check(&label, fixture);
        }
    }
}

#[test]
fn every_strategy_conforms() {
    let mut entries = BTreeMap::new();
    for entry in bship_strategies::entries() {
        for listing in Catalog::new([entry.clone()]).listings(Role::Strategy) {
            entries.insert(listing.name.clone(), entry.clone());
        }
    }
    for label in labels() {
        let (name, options) = label.split_once(':').unwrap_or((&label, ""));
        assert_eq!(entries[name].check_conformance(options), Ok(()), "{label}");
    }
}

#[test]
fn a_strategy_plays_the_same_turn_by_turn_as_in_one_go() {
    for_each_fixture(&few_rules(), |_, mut fixture| {
        let whole = fixture.play(1).clone();
        fixture.start(1);
        let mut shooter = fixture.player.shooter(fixture.streams.game(1)).unwrap();
        fixture.game.play_solo(&mut *shooter).unwrap();

        let view = fixture.game.view();
        let whole = whole.view();
        assert_eq!(view.shots(), whole.shots());
        assert_eq!((view.hits(), view.unshot()), (whole.hits(), whole.unshot()));
    });
}

#[test]
fn a_strategy_plays_the_same_inside_another() {
    for_each_fixture(&few_rules(), |_, mut fixture| {
        let alone = fixture.play(1).clone();
        fixture.start(1);
        let mut inner = fixture.player.start();
        let mut rng = fixture.streams.game(1);
        while !fixture.game.is_over() {
            let cell = inner.shoot(fixture.game.view(), &mut rng);
            fixture.game.shoot(cell).unwrap();
        }
        assert_eq!(fixture.game.view().shots(), alone.view().shots());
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
    for_each_fixture(&rules, |label, mut fixture| {
        if label == "random" {
            return;
        }
        for number in 1..=5 {
            let game = fixture.play(number);
            let view = game.view();
            let mut sunk = Vec::new();
            for shot in view.shots() {
                let one_cell_ship = shot.cell().to_string().parse().unwrap();
                let is_too_near = |&ship| conflict(ship, one_cell_ship, view.rules().touching());
                assert!(!sunk.iter().any(is_too_near), "{shot} in {view:?}");
                let ships = game.layout().ships().iter().copied();
                sunk.extend(ships.filter(|ship| shot.is_sunk() && ship.covers(shot.cell())));
            }
        }
    });
}
