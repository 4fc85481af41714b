//! The luck model on real games. `examples/luck_figures.rs` has the long versions.

use bship_analysis::{LuckModel, luck_streams};
use bship_core::{
    Board, Catalog, Game, Layout, Reveal, Role, RuleSet, Rules, Shot, Streams, Touching, Turns,
};
use bship_stats::{AdjustedTally, Histogram};

fn catalog() -> Catalog {
    Catalog::new(bship_strategies::entries())
}

fn model(rules: &Rules, placer: &str) -> LuckModel {
    LuckModel::new(rules, placer, &catalog()).unwrap()
}

/// The layouts and the shots of a strategy's first games.
fn games(rules: &Rules, placer: &str, strategy: &str, count: u64) -> Vec<(Layout, Vec<Shot>)> {
    let catalog = catalog();
    let player = catalog.choose(strategy).unwrap().prepare(rules).unwrap();
    let placer = catalog.choose_as(Role::Placer, placer).unwrap();
    let placer = placer.prepare_placer(rules).unwrap();

    let mut game = Game::new(rules);
    let mut games = Vec::new();
    for number in 0..count {
        game.start(&placer.place(&mut Streams::layouts(1).game(number)));
        let rng = Streams::players(1).game(number);
        player.play_solo(&mut game, rng).unwrap();
        games.push((*game.layout(), game.view().shots().to_vec()));
    }
    games
}

/// How many times fewer games give the same interval. The adjusted mean must agree with a plain one.
fn saving(rules: &Rules, placer: &str, strategy: &str, count: u64) -> f64 {
    let model = model(rules, placer);
    let mut tally = AdjustedTally::new(1);
    let games = games(rules, placer, strategy, 10 * count);
    for (number, (layout, shots)) in (0..count).zip(&games) {
        let luck = model.luck(layout, shots, &mut luck_streams(1).game(number));
        tally.add(number, &[shots.len() as u16], &[luck]);
    }

    let plain: Histogram = games
        .iter()
        .map(|(_, shots)| (shots.len() as u16, 1))
        .collect();
    let plain = plain.summary();
    let adjusted = tally.mean(0);
    let reach = plain.interval.unwrap().half_width() + adjusted.interval.unwrap().half_width();
    assert!(
        (plain.mean.unwrap() - adjusted.mean.unwrap()).abs() <= 1.5 * reach,
        "{strategy}, {rules}"
    );
    plain.sd.unwrap().powi(2) / count as f64 / adjusted.error.unwrap().powi(2)
}

#[test]
fn the_named_rule_sets_save_as_many_games_as_promised() {
    for (set, placer, strategy, least) in [
        (RuleSet::Classic, "uniform", "density", 100.0),
        (RuleSet::Classic, "uniform", "parity-hunt", 35.0),
        (RuleSet::Classic, "uniform", "adjacency-tactics", 20.0),
        (RuleSet::Classic, "spaced", "density", 15.0),
        (RuleSet::Classic, "sequential", "density", 100.0),
        (RuleSet::Russian, "uniform", "density", 15.0),
        (RuleSet::Salvo, "uniform", "density", 8.0),
    ] {
        let saving = saving(&set.rules(), placer, strategy, 600);
        assert!(
            saving >= least,
            "{strategy} on {placer} fleets, {set:?}: {saving}"
        );
    }
}

#[test]
fn placers_that_prefer_some_placements_save_a_hundred_times_the_games() {
    for (placer, strategy, games) in [
        ("edges", "planner", 150),
        ("people", "density", 600),
        ("people", "planner", 600),
    ] {
        let saving = saving(&Rules::classic(), placer, strategy, games);
        assert!(saving >= 100.0, "{strategy} on {placer} fleets: {saving}");
    }
}

#[test]
fn a_sinking_that_tells_no_length_still_saves_games() {
    let rules = Rules::classic().with_reveal(Reveal::Sunk);
    assert!(saving(&rules, "uniform", "density", 600) > 50.0);
}

#[test]
fn other_rules_are_fitted_at_the_start() {
    let rules = Rules::new(Board::new(6, 5).unwrap(), &[3, 2, 2]).unwrap();
    let rules = rules
        .with_reveal(Reveal::Cells)
        .with_touching(Touching::Corners);
    assert!(saving(&rules, "uniform", "density", 300) > 10.0);
}

#[test]
fn odd_rules_and_wide_boards_give_luck_that_is_finite() {
    for (columns, rows, fleet) in [
        (1, 1, &[1][..]),
        (2, 2, &[2, 2]),
        (1, 9, &[4, 1]),
        (26, 5, &[26, 25, 26]),
    ] {
        let rules = Rules::new(Board::new(columns, rows).unwrap(), fleet)
            .unwrap()
            .with_turns(Turns::Salvo);
        let model = model(&rules, "uniform");
        for (layout, shots) in games(&rules, "uniform", "random", 5) {
            let luck = model.luck_by_shot(&layout, &shots, &mut luck_streams(1).game(0));
            assert!(
                luck.as_flattened().iter().all(|luck| luck.abs() < 500.0),
                "{rules}: {luck:?}"
            );
        }
    }
}

#[test]
fn a_games_luck_is_the_sum_of_its_shots_and_a_repeat_has_none() {
    let model = model(&Rules::classic(), "uniform");
    let (layout, mut shots) = games(&Rules::classic(), "uniform", "density", 1).remove(0);
    let stream = || luck_streams(1).game(0);
    let whole = model.luck(&layout, &shots, &mut stream());
    // Stored runs depend on these, on any processor. If they change, raise `luck_revision`.
    assert_eq!(whole, [-6129, -7964, -6888]);

    shots.insert(3, shots[0]);
    let by_shot = model.luck_by_shot(&layout, &shots, &mut stream());
    assert_eq!(by_shot[3], [0.0; 3]);
    let sum: f64 = by_shot.iter().map(|luck| luck[0]).sum();
    assert!((1000.0 * sum - f64::from(whole[0])).abs() <= 1.0);
}

#[test]
fn the_costs_of_a_weak_players_shots_add_up_to_about_its_gap() {
    let rules = Rules::classic();
    let count = 30;
    let model = model(&rules, "uniform");
    assert!((model.forecast().shots_to_come() - 44.35).abs() < 0.3);

    let cost = |strategy| {
        let mut sum = 0.0;
        for (_, shots) in games(&rules, "uniform", strategy, count) {
            let mut forecast = model.forecast();
            for shot in shots {
                let after = |cell| forecast.shots_after(cell, None);
                let best = rules
                    .board()
                    .cells()
                    .filter_map(after)
                    .fold(f64::MAX, f64::min);
                sum += after(shot.cell()).unwrap() - best;
                assert!(forecast.record(shot) && !forecast.record(shot));
            }
            assert_eq!(forecast.shots_to_come(), 0.0);
        }
        sum / count as f64
    };
    // The true gap is 5.3 shots.
    assert!((3.5..7.0).contains(&(cost("parity-hunt") - cost("density"))));
}

#[test]
fn a_placer_that_cannot_be_weighed_is_refused() {
    let refused = LuckModel::new(&Rules::classic(), "evasive", &catalog());
    let text = refused.err().unwrap().with_flags();
    assert!(text.contains("'evasive' under these rules; use --placement uniform"));
}
