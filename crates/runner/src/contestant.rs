//! Whoever plays Battleship in a run: a strategy or a bot.

use std::sync::Arc;

use bship_core::{Cause, Fault, Keyword, MatchPlayer, PastGame, Player, Rules};
use bship_run::{Forfeit, MatchLength, Version};

use crate::panics;
use crate::programs::{Bot, BotPool, Ending};

/// A strategy or a bot, prepared for one set of rules and shared by all threads.
#[derive(Clone)]
pub(crate) struct Contestant {
    pub(crate) label: String,
    pub(crate) version: Version,
    pub(crate) implementation: Implementation,
}

#[derive(Clone)]
pub(crate) enum Implementation {
    Strategy(Player),
    Bot(Arc<dyn BotPool>),
}

/// A contestant's state while it plays on one thread. In a run with matches it lasts for one match.
pub(crate) enum Instance<'a> {
    /// A strategy that starts each game afresh.
    Strategy(&'a Player),
    /// A strategy that may keep its memory from game to game.
    InMatch(MatchPlayer<'a>),
    Bot(Box<dyn Bot>),
}

impl Contestant {
    pub(crate) fn is_bot(&self) -> bool {
        matches!(self.implementation, Implementation::Bot(_))
    }

    /// Whether it is a strategy that may hide its own fleet in a duel.
    pub(crate) fn may_hide(&self) -> bool {
        matches!(&self.implementation, Implementation::Strategy(player) if player.may_hide())
    }

    pub(crate) fn instance(&self, rules: &Rules, matches: Option<MatchLength>) -> Instance<'_> {
        match &self.implementation {
            Implementation::Strategy(player) if matches.is_none() => Instance::Strategy(player),
            Implementation::Strategy(player) => Instance::InMatch(MatchPlayer::new(player)),
            Implementation::Bot(pool) => {
                let mut bot = pool.lend(rules);
                if let Some(length) = matches {
                    bot.begin_match(length.get());
                }
                Instance::Bot(bot)
            }
        }
    }
}

impl Instance<'_> {
    /// Ends a game that it did not forfeit. `game` is absent if the fleets were never placed.
    #[inline]
    pub(crate) fn end(&mut self, ending: Ending, game: Option<&PastGame<'_>>) {
        match self {
            Instance::Strategy(_) => {}
            Instance::InMatch(player) => {
                if let Some(game) = game {
                    player.learn(game);
                }
            }
            Instance::Bot(bot) => {
                if let Some(game) = game {
                    bot.learn(game);
                }
                bot.end(ending);
            }
        }
    }

    /// Clears up after a fault of this contestant's, and describes the forfeit.
    #[cold]
    pub(crate) fn forfeit(&mut self, fault: &Fault, label: &str, game: u64) -> (Cause, Forfeit) {
        let mut forfeit = Forfeit::default();
        forfeit.player = label.to_owned();
        forfeit.game = game;
        forfeit.cause = fault.cause.keyword();
        forfeit.reason = format!("{fault}{}", panics::take_location());
        match self {
            Instance::Strategy(_) => {}
            Instance::InMatch(player) => player.forget(),
            Instance::Bot(bot) => forfeit.evidence = bot.forfeit(),
        }
        (fault.cause, forfeit)
    }

    /// Frees a bot's process for other games. Merely dropping the instance ends the process.
    pub(crate) fn release(self) {
        if let Instance::Bot(bot) = self {
            bot.release();
        }
    }
}
