//! What the engine needs of the other programs in a run.

use std::sync::Arc;
use std::time::Instant;

use bship_core::{Fault, Layout, PastGame, Result, Rules, Shooter, fold_name};
use bship_run::{BotSpec, DuelOutcome, Stop, Timeout};

/// How a game ended for a bot that did not forfeit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It sank the fleet in a solo game.
    Finished,
    /// It won a duel.
    Won,
    /// It lost a duel.
    Lost,
}

/// Another program as a player, on loan to one worker. Dropping it ends its process.
pub trait Bot {
    /// Says that the next `games` games are one match.
    fn begin_match(&mut self, games: u64);

    /// Notes that its process has seen something of this opponent's that is worth remembering.
    fn note_opponent(&mut self, opponent: usize);

    /// Replaces its process, if that has been noted for this opponent.
    fn forget_opponent(&mut self, opponent: usize);

    /// Starts a game.
    fn begin(&mut self, game: u64, seed: u32) -> Result<(), Fault>;

    /// Its layout for a duel, if it hides its own fleet.
    fn place(&mut self) -> Result<Option<Layout>, Fault>;

    /// What chooses its shots in the game that has been started.
    fn shooter(&mut self) -> &mut dyn Shooter;

    /// Shows it the game that has just been played, if it is in a match.
    fn learn(&mut self, game: &PastGame<'_>);

    /// Ends a game that it did not forfeit.
    fn end(&mut self, ending: Ending);

    /// Ends a game that it forfeited, and returns the evidence: what it was last sent and said.
    fn forfeit(&mut self) -> String;

    /// Gives it back to its pool, so that its process can play another worker's game.
    fn release(self: Box<Self>);
}

/// The processes of one bot.
pub trait BotPool: Send + Sync {
    /// An idle process, or else one that starts when it is first needed.
    fn lend(&self, rules: &Rules) -> Box<dyn Bot>;
}

/// A program that plays and judges all the games of a pairing.
pub trait Referee: Send + Sync {
    /// The outcome from the first player's side, or why the referee failed.
    fn play(&self, players: [&str; 2], games: u64, seed: u32) -> Result<DuelOutcome, String>;

    /// How long it has for one pairing.
    fn timeout(&self) -> Timeout;
}

/// Watches over all of a run's processes. The defaults are right for a run that has none.
pub trait Supervisor: Send + Sync {
    /// Sets how many workers will play, which is fewer than `wanted` if the system's limits on
    /// processes and open files require it.
    fn admit_workers(&self, wanted: usize) -> usize {
        wanted
    }

    /// Starts each bot once, so that a mistyped command is an error and not thousands of losses.
    fn check_handshakes(&self, _rules: &Rules, _threads: usize, _stop: &Stop) -> Result<()> {
        Ok(())
    }

    /// Fails if something has gone wrong on our side. A game that ended since then may blame a
    /// bot falsely, and must not be kept.
    fn check_health(&self) -> Result<()> {
        Ok(())
    }

    /// Until when a finished game must be held back. A scheduler signals a job's processes one by
    /// one, so a bot may have died of a signal that is still on its way to us.
    fn hold_results_until(&self) -> Option<Instant> {
        None
    }

    /// Tells the idle bots to quit, and gives them time to.
    fn dismiss_bots(&self, _threads: usize, _stop: &Stop) {}

    /// Ends every process at once.
    fn end_all(&self) {}
}

impl Supervisor for () {}

/// The other programs in one run.
#[derive(Clone)]
pub struct Programs {
    /// The bots with their hashes, and the limits in force. It is empty in a run without bots.
    pub spec: BotSpec,
    /// One for each of the spec's bots, in order.
    pub pools: Vec<Arc<dyn BotPool>>,
    /// The referee of a tournament that has one.
    pub referee: Option<Arc<dyn Referee>>,
    /// Watches over all of their processes.
    pub supervisor: Arc<dyn Supervisor>,
}

impl Default for Programs {
    fn default() -> Programs {
        Programs {
            spec: BotSpec::default(),
            pools: Vec::new(),
            referee: None,
            supervisor: Arc::new(()),
        }
    }
}

impl Programs {
    /// The bots' names, in the order given.
    pub fn bot_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spec.commands.iter().map(|bot| bot.name.as_str())
    }

    /// The bot of this name in any letter case: its own spelling of the name, and its pool.
    pub(crate) fn find_bot(&self, name: &str) -> Option<(&str, &Arc<dyn BotPool>)> {
        let name = fold_name(name);
        self.bot_names()
            .zip(&self.pools)
            .find(|(known, _)| fold_name(known) == name)
    }
}
