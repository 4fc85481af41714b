//! Plays and reviews games in memory, on uniform layouts.

use std::sync::Arc;

use bship_analysis::{
    Findings, KnownFleets, Measured, Replay, ReviewTally, Reviewer, StrategyReview, TrialGround,
    luck_streams,
};
use bship_core::{Cell, Game, Player, RandomPlacement, RandomPlacer, Rules, Streams};
use bship_stats::AdjustedTally;

pub struct Bench {
    pub rules: Rules,
    reviewer: Arc<Reviewer>,
    placer: Arc<RandomPlacer>,
    ground: TrialGround,
}

impl Bench {
    pub fn new(rules: &Rules, reviewer: Reviewer) -> Bench {
        let reviewer = Arc::new(reviewer);
        let placer = Arc::new(RandomPlacer::new(rules, RandomPlacement::Uniform).unwrap());
        let fleets = KnownFleets {
            placer: placer.clone(),
            luck: reviewer.luck_model(),
        };
        Bench {
            rules: rules.clone(),
            ground: TrialGround::new(Arc::clone(&reviewer), Some(fleets)),
            reviewer,
            placer,
        }
    }

    fn play(&self, player: &Player, seed: u64, number: u64) -> Game {
        let mut game = Game::new(&self.rules);
        game.start(&self.placer.draw(&mut Streams::layouts(seed).game(number)));
        player
            .play_solo(&mut game, Streams::players(seed).game(number))
            .unwrap();
        game
    }

    /// The player's mean with the luck taken out, on layouts that no review sees.
    pub fn mean(&self, player: &Player, games: u64) -> Measured {
        const SEED: u64 = 1_000_000;
        let mut tally = AdjustedTally::new(1);
        for number in 1..=games {
            let game = self.play(player, SEED, number);
            let luck = self
                .ground
                .luck(&game, &mut luck_streams(SEED).game(number));
            tally.add(number, &[game.view().shots().len() as u16], &[luck]);
        }
        Measured::of(tally.mean(0))
    }

    /// The review of a run. With costs it is not studied, and without them it has no examples.
    pub fn review(
        &self,
        player: &Player,
        seed: u64,
        games: u64,
        with_costs: bool,
    ) -> StrategyReview {
        let mut tally = ReviewTally::new(&self.ground, &["player".to_owned()], None, 1);
        for number in 1..=games {
            let game = self.play(player, seed, number);
            let cells: Vec<Cell> = game.view().shots().iter().map(|shot| shot.cell()).collect();
            let replay = Replay::new(&self.rules, game.layout(), &cells).unwrap();
            let shots = self.reviewer.shots(&replay, number, with_costs);
            let luck = self
                .ground
                .luck(&game, &mut luck_streams(seed).game(number));
            tally.add(vec![Findings::of(&replay, number, &shots, None, luck)]);
        }
        let studies = if with_costs {
            Vec::new()
        } else {
            vec![tally.study(0)]
        };
        tally.finish(studies, games, true).strategies.remove(0)
    }
}
