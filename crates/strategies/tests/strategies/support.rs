use bship_core::{
    Catalog, Game, Hiding, Keyword, OptionKind, Player, RandomPlacer, Rules, Setup, Streams,
    parse_board, parse_fleet,
};

pub fn catalog() -> Catalog {
    Catalog::new(bship_strategies::entries())
}

/// Each strategy as it comes, with each other word of an option, and with each least number.
pub fn labels() -> Vec<String> {
    let mut labels = Vec::new();
    for listing in catalog().listings(bship_core::Role::Strategy) {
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

/// A strategy at the games of a run with seed 0.
pub struct Table {
    pub player: Player,
    pub game: Game,
    placer: RandomPlacer,
    layouts: Streams,
    pub streams: Streams,
}

impl Table {
    /// `None` if the strategy refuses the rules.
    pub fn new(label: &str, rules: &Rules) -> Option<Table> {
        Some(Table {
            player: catalog().choose(label).unwrap().prepare(rules).ok()?,
            game: Game::new(rules),
            placer: RandomPlacer::new(rules, Hiding::Uniform).unwrap(),
            layouts: Streams::layouts(0),
            streams: Streams::players(0),
        })
    }

    /// Hides the fleet of a game.
    pub fn start(&mut self, number: u64) {
        self.game
            .start(&self.placer.draw(&mut self.layouts.game(number)));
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

    pub fn mean_shots(&mut self, games: u64) -> f64 {
        let shots = (1..=games).map(|number| self.play(number).view().shots().len());
        shots.sum::<usize>() as f64 / games as f64
    }
}
