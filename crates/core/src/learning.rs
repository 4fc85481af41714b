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
    board: (&'a Layout, &'a [Shot]),
    other: Option<(&'a Layout, &'a [Shot])>,
}

impl<'a> PastGame<'a> {
    /// A game with one board, for a unit test.
    pub fn new(layout: &'a Layout, shots: &'a [Shot]) -> PastGame<'a> {
        let board = (layout, shots);
        PastGame { board, other: None }
    }

    /// The game that a referee holds, with the other referee of a duel.
    #[doc(hidden)]
    pub fn of(game: &'a Game, other: Option<&'a Game>) -> PastGame<'a> {
        let board = |game: &'a Game| (game.layout(), game.view().history());
        PastGame {
            board: board(game),
            other: other.map(board),
        }
    }

    /// Where the fleet lay, which is no secret now.
    pub fn layout(&self) -> &'a Layout {
        self.board.0
    }

    /// The answered shots at it, in the order fired. They stop short of sinking it if their shooter
    /// lost a duel or forfeited.
    pub fn shots(&self) -> &'a [Shot] {
        self.board.1
    }

    /// The other fleet of a duel and the shots at it. A benchmark has none.
    pub fn other_board(&self) -> Option<PastGame<'a>> {
        let other = Some(self.board);
        self.other.map(|board| PastGame { board, other })
    }
}

/// A strategy through one match, shot by shot. Each game is [`begin`](Self::begin), its shots, then
/// [`learn`](Self::learn) or [`forget`](Self::forget).
pub struct MatchPlayer<'a> {
    player: &'a Player,
    /// None where the next game needs a fresh one. A panic in learning waits here for that game.
    strategy: Option<Result<Box<dyn Strategy + 'a>, Fault>>,
    rng: Rng,
}

impl<'a> MatchPlayer<'a> {
    /// One that knows nothing yet.
    pub fn new(player: &'a Player) -> MatchPlayer<'a> {
        MatchPlayer {
            player,
            strategy: None,
            rng: Rng::seeded(0),
        }
    }

    /// Begins a game with this stream.
    pub fn begin(&mut self, rng: Rng) -> Result<(), Fault> {
        let fresh = || Fault::catch(|| self.player.start_boxed());
        self.strategy = Some(Ok(self.strategy.take().unwrap_or_else(fresh)?));
        self.rng = rng;
        Ok(())
    }

    /// Shows it the fleet that it shot at, with its shots.
    pub fn learn(&mut self, game: &PastGame<'_>) {
        if let Some(Ok(mut strategy)) = self.strategy.take() {
            let kept = Fault::catch(|| strategy.learn(game).then_some(strategy));
            self.strategy = kept.transpose();
        }
    }

    /// A forfeit costs a strategy its memory, as it costs a bot its process.
    pub fn forget(&mut self) {
        self.strategy = None;
    }
}

impl Shooter for MatchPlayer<'_> {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        let fresh = || Fault::catch(|| self.player.start_boxed());
        let strategy = self.strategy.get_or_insert_with(fresh);
        let strategy = strategy.as_mut().map_err(|fault| fault.clone())?;
        Fault::catch(|| strategy.shoot(view, &mut self.rng))
    }
}

/// A placer through one match. Each game is [`place`](Self::place), then [`learn`](Self::learn).
pub struct MatchPlacer<'a> {
    shared: &'a dyn Placer,
    /// Its own copy, once it has been taught. A panic in learning waits here for the next fleet.
    taught: Result<Option<Box<dyn Placer>>, Fault>,
}

impl<'a> MatchPlacer<'a> {
    /// One that knows nothing yet.
    pub fn new(shared: &'a dyn Placer) -> MatchPlacer<'a> {
        let taught = Ok(None);
        MatchPlacer { shared, taught }
    }

    /// Hides the next fleet. A panic costs the placer its memory.
    pub fn place(&mut self, rng: &mut Rng) -> Result<Layout, Fault> {
        let taught = std::mem::replace(&mut self.taught, Ok(None))?;
        let layout = Fault::catch(|| taught.as_deref().unwrap_or(self.shared).place(rng))?;
        self.taught = Ok(taught);
        Ok(layout)
    }

    /// Shows it the fleet that it hid, with the opponent's shots.
    pub fn learn(&mut self, game: &PastGame<'_>) {
        self.taught = std::mem::replace(&mut self.taught, Ok(None)).and_then(|taught| {
            Fault::catch(|| {
                let mut taught = taught.or_else(|| self.shared.copy_to_teach())?;
                taught.learn(game);
                Some(taught)
            })
        });
    }
}
