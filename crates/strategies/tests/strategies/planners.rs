//! The planner's efforts, against the best play and against the players that they must beat.

use crate::support::{Fixture, all_layouts, rules};

/// The optima are those of github.com/Canon-Regularis/mayflower.
#[test]
fn max_needs_the_fewest_shots_that_any_player_can_on_small_boards() {
    for (board_and_fleet, optimum) in [
        ("4x4 3,2", 8.753788),
        ("4x4 2,2", 8.669643),
        ("5x4 3", 6.227273),
    ] {
        let rules = rules(&format!("{board_and_fleet} any length alternate"));
        let layouts = all_layouts(&rules);
        let mut fixture = Fixture::new("planner:effort=max", &rules).unwrap();
        let mut shots = 0;
        for layout in &layouts {
            fixture.game.start(layout);
            fixture
                .player
                .play_solo(&mut fixture.game, fixture.streams.game(1))
                .unwrap();
            shots += fixture.game.view().shots().len();
        }
        let mean = shots as f64 / layouts.len() as f64;
        assert!((mean - optimum).abs() < 1e-6, "{rules}: {mean}");
    }
}

#[test]
fn quick_is_far_ahead_of_density_where_that_is_weak() {
    for (text, games, lead) in [
        ("10x10 5,4,3,3,2 any nothing alternate", 100, 6.0),
        ("10x10 5,4,3,3,2 any length salvo", 200, 2.5),
        (
            "10x10 4,3,3,2,2,2,1,1,1,1 none length again-on-hit",
            600,
            1.0,
        ),
    ] {
        let mean = |label| Fixture::new(label, &rules(text)).unwrap().mean_shots(games);
        let gap = mean("density") - mean("planner:effort=quick");
        assert!(gap > lead, "{text}: {gap}");
    }
}

#[test]
fn the_planners_keep_up_with_density_on_crowded_fleets() {
    let twelve = "10x10 2,2,2,2,2,2,2,2,2,2,2,2 any length alternate";
    let apart = "10x10 5,4,4,3,3,3,2,2,2,2 corners length alternate";
    for (label, text, games) in [
        ("planner", twelve, 600),
        (
            "planner:effort=quick",
            "8x8 4,4,3,3,3,2,2,2,2 any length alternate",
            1500,
        ),
        ("guarded", apart, 400),
    ] {
        let mean = |label| Fixture::new(label, &rules(text)).unwrap().mean_shots(games);
        let gap = mean(label) - mean("density");
        // The margin is for noise. Their first revisions are behind by 1.2 to 5.4 shots.
        assert!(gap < 0.6, "{label} on {text}: {gap}");
    }
}
