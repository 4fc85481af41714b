//! Whoever plays Battleship in a run: a strategy or a bot.

use bship_core::{Cause, Fault, Keyword, MatchPlayer, PastGame, Player, Rules};
use bship_run::{Forfeit, MatchLength, Version};

use crate::bots::Bots;
use crate::panics;
use crate::programs::{Bot, Ending, Program};

/// A strategy or a bot, ready for one set of rules.
#[derive(Clone)]
pub(crate) struct Contestant {
    pub(crate) label: String,
    pub(crate) version: Version,
    pub(crate) kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Strategy(Player),
    Bot(Program),
}

/// A contestant's state while it plays on one thread. In matches a seat lasts for one.
pub(crate) enum Seat<'a> {
    Strategy(&'a Player),
    InMatch(MatchPlayer<'a>),
    Bot(Box<Bot>),
}

impl Contestant {
    pub(crate) fn is_bot(&self) -> bool {
        matches!(self.kind, Kind::Bot(_))
    }

    pub(crate) fn seat(
        &self,
        rules: &Rules,
        bots: &Bots,
        matches: Option<MatchLength>,
    ) -> Seat<'_> {
        match &self.kind {
            Kind::Strategy(player) if matches.is_none() => Seat::Strategy(player),
            Kind::Strategy(player) => Seat::InMatch(MatchPlayer::new(player)),
            Kind::Bot(program) => {
                let mut bot = bots.take(&self.label, program, rules);
                matches.iter().for_each(|it| bot.begin_match(it.get()));
                Seat::Bot(Box::new(bot))
            }
        }
    }

    /// Frees a bot's process for other games. A seat that is only dropped ends it.
    pub(crate) fn unseat(&self, seat: Seat<'_>, bots: &Bots) {
        if let Seat::Bot(bot) = seat {
            bots.give_back(&self.label, *bot);
        }
    }
}

impl Seat<'_> {
    /// Ends a game that it did not forfeit. In a match it is shown the game, if that had fleets.
    #[inline]
    pub(crate) fn end(&mut self, ending: Ending, game: Option<&PastGame<'_>>) {
        match self {
            Seat::Strategy(_) => {}
            Seat::InMatch(player) => game.iter().for_each(|game| player.learn(game)),
            Seat::Bot(bot) => {
                game.iter().for_each(|game| bot.learn(game));
                bot.end(ending);
            }
        }
    }

    /// Clears up after a fault of this contestant's, and says how it came about.
    #[cold]
    pub(crate) fn forfeit(&mut self, fault: &Fault, player: &str, game: u64) -> (Cause, Forfeit) {
        let mut forfeit = Forfeit::default();
        (forfeit.player, forfeit.game) = (player.to_owned(), game);
        forfeit.cause = fault.cause.keyword();
        forfeit.reason = format!("{fault}{}", panics::take_place());
        match self {
            Seat::Strategy(_) => {}
            Seat::InMatch(player) => player.forget(),
            Seat::Bot(bot) => forfeit.evidence = bot.forfeit().to_string(),
        }
        (fault.cause, forfeit)
    }
}
