//! Memory through a match. A [`MatchPlayer`] and a [`MatchPlacer`] last for one match, so what they
//! have learned ends with them.

use crate::cell::Cell;
use crate::fault::Fault;
use crate::game::{Game, Shooter};
use crate::layout::Layout;
use crate::placement::Placer;
use crate::rng::Rng;
use crate::shot::Shot;
use crate::strategy::{Player, Strategy};
use crate::view::View;

/// A game that has ended, as one board shows it: a fleet, and the shots that were fired at it.
///
/// A strategy is shown the fleet that it shot at, and a placer the fleet that it hid.
#[derive(Clone, Copy, Debug)]
pub struct PastGame<'a> {
    board: PastBoard<'a>,
    other: Option<PastBoard<'a>>,
}

#[derive(Clone, Copy, Debug)]
struct PastBoard<'a> {
    layout: &'a Layout,
    shots: &'a [Shot],
}

impl<'a> PastBoard<'a> {
    fn of(game: &'a Game) -> PastBoard<'a> {
        PastBoard {
            layout: game.layout(),
            shots: game.view().history(),
        }
    }
}

impl<'a> PastGame<'a> {
    /// A game with one board, for a unit test.
    pub fn new(layout: &'a Layout, shots: &'a [Shot]) -> PastGame<'a> {
        let board = PastBoard { layout, shots };
        PastGame { board, other: None }
    }

    /// The game that a referee holds. In a duel, `other` is the other side's referee.
    #[doc(hidden)]
    pub fn of(game: &'a Game, other: Option<&'a Game>) -> PastGame<'a> {
        PastGame {
            board: PastBoard::of(game),
            other: other.map(PastBoard::of),
        }
    }

    /// Where the fleet lay, which is no secret now.
    pub fn layout(&self) -> &'a Layout {
        self.board.layout
    }

    /// The answered shots at it, in the order fired. They stop short of sinking it if their shooter
    /// lost a duel or forfeited.
    pub fn shots(&self) -> &'a [Shot] {
        self.board.shots
    }

    /// The other fleet of a duel and the shots at it. A benchmark has none.
    pub fn other_board(&self) -> Option<PastGame<'a>> {
        Some(PastGame {
            board: self.other?,
            other: Some(self.board),
        })
    }
}

/// A strategy through one match, shot by shot. Each game is [`begin`](Self::begin), its shots, then
/// [`learn`](Self::learn) or [`forget`](Self::forget).
pub struct MatchPlayer<'a> {
    player: &'a Player,
    /// This is `None` if the next game needs a fresh strategy. If the strategy panicked while
    /// learning, the fault is kept here and forfeits the next game.
    strategy: Option<Result<Box<dyn Strategy + 'a>, Fault>>,
    rng: Rng,
}

impl<'a> MatchPlayer<'a> {
    /// A player that has learned nothing yet.
    pub fn new(player: &'a Player) -> MatchPlayer<'a> {
        MatchPlayer {
            player,
            strategy: None,
            rng: Rng::seeded(0),
        }
    }

    /// The fleet that the strategy hides in the next game, if it hides its own.
    pub fn place(&mut self, rng: &mut Rng) -> Result<Option<Layout>, Fault> {
        let mut strategy = self.take_strategy()?;
        let layout = Fault::catch(|| strategy.hide_own_fleet(rng));
        self.strategy = Some(Ok(strategy));
        layout
    }

    /// Begins a game with this stream.
    pub fn begin(&mut self, rng: Rng) -> Result<(), Fault> {
        self.strategy = Some(Ok(self.take_strategy()?));
        self.rng = rng;
        Ok(())
    }

    /// The strategy that has been kept, or else a fresh one.
    fn take_strategy(&mut self) -> Result<Box<dyn Strategy + 'a>, Fault> {
        match self.strategy.take() {
            Some(kept) => kept,
            None => start_fresh(self.player),
        }
    }

    /// Shows the strategy the fleet that it shot at, and its shots.
    pub fn learn(&mut self, game: &PastGame<'_>) {
        let Some(Ok(mut strategy)) = self.strategy.take() else {
            return;
        };
        // The closure owns the strategy, so a panic in its `drop` is caught too.
        let kept = Fault::catch(move || {
            let plays_on = strategy.learn(game);
            if plays_on { Some(strategy) } else { None }
        });
        self.strategy = kept.transpose();
    }

    /// Drops the strategy. A forfeit costs a strategy its memory, as it costs a bot its process.
    pub fn forget(&mut self) {
        self.strategy = None;
    }
}

fn start_fresh(player: &Player) -> Result<Box<dyn Strategy + '_>, Fault> {
    Fault::catch(|| player.start_boxed())
}

impl Shooter for MatchPlayer<'_> {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        let strategy = self
            .strategy
            .get_or_insert_with(|| start_fresh(self.player));
        let strategy = strategy.as_mut().map_err(|fault| fault.clone())?;
        Fault::catch(|| strategy.shoot(view, &mut self.rng))
    }
}

/// A placer through one match. Each game is [`place`](Self::place), then [`learn`](Self::learn).
pub struct MatchPlacer<'a> {
    shared: &'a dyn Placer,
    is_in_match: bool,
    /// The match's own copy of the placer, made for its first fleet. If it panicked while
    /// learning, the fault is kept here and is returned in place of the next fleet.
    taught: Result<Option<Box<dyn Placer>>, Fault>,
}

impl<'a> MatchPlacer<'a> {
    /// A placer that has learned nothing yet.
    pub fn new(shared: &'a dyn Placer) -> MatchPlacer<'a> {
        MatchPlacer {
            shared,
            is_in_match: true,
            taught: Ok(None),
        }
    }

    /// A placer for games that are in no match. It is never taught, and so needs no copy.
    pub fn without_memory(shared: &'a dyn Placer) -> MatchPlacer<'a> {
        MatchPlacer {
            is_in_match: false,
            ..MatchPlacer::new(shared)
        }
    }

    /// Hides the next fleet. A panic costs the placer its memory.
    pub fn place(&mut self, rng: &mut Rng) -> Result<Layout, Fault> {
        let mut taught = std::mem::replace(&mut self.taught, Ok(None))?;
        let layout = Fault::catch(|| {
            if self.is_in_match && taught.is_none() {
                taught = self.shared.copy_to_teach();
            }
            taught.as_deref().unwrap_or(self.shared).place(rng)
        })?;
        self.taught = Ok(taught);
        Ok(layout)
    }

    /// Shows the placer the fleet that it hid, and the opponent's shots.
    pub fn learn(&mut self, game: &PastGame<'_>) {
        let Ok(taught) = self.taught.as_mut().map(Option::take) else {
            return;
        };
        self.taught = Fault::catch(|| {
            let mut placer = taught.or_else(|| self.shared.copy_to_teach())?;
            placer.learn(game);
            Some(placer)
        });
    }
}
