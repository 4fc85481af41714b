//! What the tests share: the catalog, rules from text, and a strategy that is ready to play.

use std::sync::Arc;

use bship_core::{
    Catalog, Game, Keyword, Layout, MatchPlacer, MatchPlayer, OptionKind, PastGame, Placer, Player,
    Role, Rules, Setup, Ship, Streams, parse_board, parse_fleet,
};

pub fn catalog() -> Catalog {
    Catalog::new(bship_strategies::entries())
}

/// Each strategy with its defaults, with each other word of an option, and with each option's minimum.
pub fn labels() -> Vec<String> {
    let mut labels = Vec::new();
    for listing in catalog().listings(Role::Strategy) {
        labels.push(listing.name.to_owned());
        for option in &listing.options {
            let values = match &option.kind {
                OptionKind::Number(range) => vec![range.start().to_string()],
                OptionKind::Choice(words) => words.clone(),
                OptionKind::Decimal(range) => vec![range.start().to_string()],
            };
            let others = values.iter().filter(|value| **value != option.default);
            labels.extend(others.map(|value| format!("{}:{}={value}", listing.name, option.key)));
        }
    }
    labels
}

pub const CLASSIC: &str = "10x10 5,4,3,3,2 any length alternate";

/// Reads the board, fleet, touching rule, reveal level and turn rule.
pub fn rules(text: &str) -> Rules {
    let words: Vec<&str> = text.split(' ').collect();
    let setup = Setup {
        board: parse_board(words[0]).unwrap(),
        fleet: parse_fleet(words[1]).unwrap(),
        touching: Keyword::from_keyword(words[2]).unwrap(),
        reveal: Keyword::from_keyword(words[3]).unwrap(),
        turns: Keyword::from_keyword(words[4]).unwrap(),
        ..bship_core::RuleSet::Classic.setup()
    };
    setup.check().unwrap()
}

/// Every legal layout.
pub fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let mut fleets: Vec<Vec<Ship>> = vec![Vec::new()];
    for &length in rules.fleet() {
        let mut longer = Vec::new();
        for fleet in &fleets {
            for ship in Ship::all(rules.board(), length) {
                longer.push([fleet, &[ship][..]].concat());
            }
        }
        fleets = longer;
    }
    fleets
        .iter()
        .filter_map(|fleet| Layout::new(rules, fleet).ok())
        .collect()
}

pub fn placer(catalog: &Catalog, name: &str, rules: &Rules) -> Arc<dyn Placer> {
    let choice = catalog.choose_as(Role::Placer, name).unwrap();
    choice.prepare_placer(rules).unwrap()
}

/// A strategy that is ready to play the games of a run with seed 0.
pub struct Fixture {
    pub player: Player,
    pub game: Game,
    pub placer: Arc<dyn Placer>,
    layouts: Streams,
    pub streams: Streams,
}

impl Fixture {
    /// Prepares a strategy, or gives `None` if it refuses the rules.
    pub fn new(label: &str, rules: &Rules) -> Option<Fixture> {
        Fixture::in_catalog(catalog(), label, rules)
    }

    /// The same, from a catalog that may have gone back to an old revision.
    pub fn in_catalog(mut catalog: Catalog, label: &str, rules: &Rules) -> Option<Fixture> {
        // The strategies' transcripts must not move when the placer's do.
        catalog.recall(Role::Placer, "uniform", 1);
        Some(Fixture {
            player: catalog.choose(label).unwrap().prepare(rules).ok()?,
            game: Game::new(rules),
            placer: placer(&catalog, "uniform", rules),
            layouts: Streams::layouts(0),
            streams: Streams::players(0),
        })
    }

    /// Hides the fleet of a game.
    pub fn start(&mut self, number: u64) {
        self.game
            .start(&self.placer.place(&mut self.layouts.game(number)));
    }

    /// Plays a game to its end.
    #[track_caller]
    pub fn play(&mut self, number: u64) -> &Game {
        self.start(number);
        let played = self
            .player
            .play_solo(&mut self.game, self.streams.game(number));
        assert_eq!(played, Ok(()), "game {number}: {:?}", self.game.view());
        &self.game
    }

    /// The shots of each game of the match that has this number, from 0.
    pub fn play_match(&mut self, number: u64, games: u64) -> Vec<usize> {
        let mut player = MatchPlayer::new(&self.player);
        let mut placer = MatchPlacer::new(&*self.placer);
        let mut shots = Vec::new();
        for game in number * games + 1..=(number + 1) * games {
            let layout = placer.place(&mut self.layouts.game(game)).unwrap();
            self.game.start(&layout);
            player.begin(self.streams.game(game)).unwrap();
            self.game.play_solo(&mut player).unwrap();

            player.learn(&PastGame::of(&self.game, None));
            placer.learn(&PastGame::of(&self.game, None));
            shots.push(self.game.view().shots().len());
        }
        shots
    }

    /// The mean shots of the first games.
    pub fn mean_shots(&mut self, games: u64) -> f64 {
        let shots = (1..=games).map(|number| self.play(number).view().shots().len());
        shots.sum::<usize>() as f64 / games as f64
    }
}
