//! The file that the guide says to copy, compiled as in a user's crate.

use bship_bench::{Rng, Rules, built_in};
use bship_core::{Game, Player, RandomPlacement, RandomPlacer};

#[path = "../../../strategies/src/adjacency_tactics.rs"]
mod adjacency_tactics;

#[test]
fn a_copy_of_adjacency_tactics_plays_the_built_in_games() {
    for rules in [Rules::classic(), Rules::russian()] {
        let placer = RandomPlacer::new(&rules, RandomPlacement::Uniform).unwrap();
        let shots = |player: &Player, seed| {
            let mut game = Game::new(&rules);
            game.start(&placer.draw(&mut Rng::seeded(seed)));
            player.play_solo(&mut game, Rng::seeded(!seed)).unwrap();
            game.view().shots().to_vec()
        };
        let copy = adjacency_tactics::entry().prepare("", &rules).unwrap();
        let original = built_in("adjacency-tactics", &rules).unwrap();
        for seed in 1..=20 {
            assert_eq!(shots(&copy, seed), shots(&original, seed));
        }
    }
}
