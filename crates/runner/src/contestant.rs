//! Whoever plays Battleship in a run: a strategy or a bot.

use bship_core::{Cause, Fault, Keyword, Player, Rules};
use bship_scores::{Forfeit, Version};

use crate::bots::Bots;
use crate::panics;
use crate::programs::{Bot, Program};

/// A strategy or a bot, ready for one set of rules.
pub(crate) struct Contestant {
    pub(crate) label: String,
    pub(crate) version: Version,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    Strategy(Player),
    Bot(Program),
}

/// A contestant's state while it plays on one thread.
pub(crate) enum Seat<'a> {
    Strategy(&'a Player),
    Bot(Box<Bot>),
}

impl Contestant {
    pub(crate) fn is_bot(&self) -> bool {
        matches!(self.kind, Kind::Bot(_))
    }

    pub(crate) fn seat(&self, rules: &Rules, bots: &Bots) -> Seat<'_> {
        match &self.kind {
            Kind::Strategy(player) => Seat::Strategy(player),
            Kind::Bot(program) => Seat::Bot(Box::new(bots.take(&self.label, program, rules))),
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
    /// Clears up after a fault of this contestant's, and says how it came about.
    #[cold]
    pub(crate) fn forfeit(&mut self, fault: &Fault, player: &str, game: u64) -> (Cause, Forfeit) {
        let mut forfeit = Forfeit::default();
        (forfeit.player, forfeit.game) = (player.to_owned(), game);
        forfeit.cause = fault.cause.keyword();
        forfeit.reason = format!("{fault}{}", panics::take_place());
        if let Seat::Bot(bot) = self {
            forfeit.evidence = bot.forfeit().to_string();
        }
        (fault.cause, forfeit)
    }
}
