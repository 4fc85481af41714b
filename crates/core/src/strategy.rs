//! What a strategy implements, and how a run holds one.
//!
//! A [`Strategy`] plays one game. A [`Factory`] makes one for each game of a run. A [`Player`] is a
//! factory whose type has been erased.

use std::sync::Arc;

use crate::cell::Cell;
use crate::cpu::Cpu;
use crate::fault::Fault;
use crate::game::{Game, Shooter};
use crate::layout::Layout;
use crate::learning::{MatchPlayer, PastGame};
use crate::rng::Rng;
use crate::view::View;

/// A way of choosing shots. A fresh value is made for each game, unless it
/// [learns](Strategy::learn).
///
/// ```
/// # use bship_core::{Cell, Rng, Rules, Strategy, View};
/// /// Shoots beside a hit if it can, and otherwise at random.
/// struct Hunter;
///
/// impl Strategy for Hunter {
///     fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
///         let board = view.rules().board();
///         let mut beside_hits = view.hits().iter().flat_map(|hit| board.neighbours(hit));
///         match beside_hits.find(|&cell| view.is_unshot(cell)) {
///             Some(cell) => cell,
///             None => rng.pick(view.unshot()).unwrap(),
///         }
///     }
/// }
///
/// //    A B
/// //  1 X o
/// //  2 * .
/// let view = View::from_log(&Rules::classic(), "A1 hit\nB1 miss")?;
/// assert_eq!(Hunter.shoot(&view, &mut Rng::seeded(1)), "A2".parse()?);
/// # Ok::<(), bship_core::Error>(())
/// ```
pub trait Strategy {
    /// Chooses one of [`View::unshot`]. Any other cell, or a panic, forfeits the game, unless the
    /// rules waste a repeated shot.
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell;

    /// Called after each game of a match, with the fleet that the strategy shot at and its shots.
    ///
    /// Return true to play the next game too, and clear here whatever was about this game alone.
    /// A fresh value is made if it returns false, after a forfeit, and for each match.
    fn learn(&mut self, _game: &PastGame<'_>) -> bool {
        false
    }

    /// The index of the shot just chosen in [`View::unshot`], if that is known. It spares the
    /// referee a look-up, which only a strategy as quick as `random` will notice. A wrong hint
    /// changes nothing.
    #[doc(hidden)]
    #[inline(always)]
    fn index_hint(&self) -> Option<usize> {
        None
    }

    /// The fleet that it hides in a duel, in place of the placer's. It is asked only if its factory
    /// [may hide one](Factory::may_hide_own_fleet), and must have checked it against the rules.
    #[doc(hidden)]
    fn hide_own_fleet(&mut self, _rng: &mut Rng) -> Option<Layout> {
        None
    }
}

impl Strategy for Box<dyn Strategy + '_> {
    #[inline]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        (**self).shoot(view, rng)
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        (**self).learn(game)
    }

    fn hide_own_fleet(&mut self, rng: &mut Rng) -> Option<Layout> {
        (**self).hide_own_fleet(rng)
    }
}

/// Makes a fresh strategy for each game of a run. All threads share it, so it is the place for
/// tables and caches, which the strategies may borrow.
///
/// Any closure that returns a strategy is a factory.
pub trait Factory: Send + Sync + 'static {
    /// A strategy that has seen no shots.
    fn start(&self) -> impl Strategy;

    /// Whether a duel should ask its strategies for [fleets of their own](Strategy::hide_own_fleet).
    #[doc(hidden)]
    fn may_hide_own_fleet(&self) -> bool {
        false
    }

    /// Has a whole solo game played in another process, which saves a message for each shot.
    /// Returns `None` if the game is to be played here. The stable API has no [`Game`], so no
    /// strategy's author gets at a layout through this.
    #[doc(hidden)]
    #[inline(always)]
    fn play_elsewhere(&self, _game: &mut Game, _rng: &Rng) -> Option<Result<(), Fault>> {
        None
    }

    /// Erases the factory's type. A [`Player`] gives itself, and so keeps its compiled game loop.
    #[doc(hidden)]
    fn into_player(self) -> Player
    where
        Self: Sized,
    {
        Player(Arc::new(self))
    }
}

impl<S: Strategy, F: Fn() -> S + Send + Sync + 'static> Factory for F {
    #[inline]
    fn start(&self) -> impl Strategy {
        self()
    }
}

/// A strategy with its game's stream. The strategy is borrowed rather than owned, which lets the
/// compiler keep the stream in registers.
struct SoloShooter<'a, S> {
    strategy: &'a mut S,
    rng: Rng,
}

impl<S: Strategy> Shooter for SoloShooter<'_, S> {
    #[inline(always)]
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        Ok(self.strategy.shoot(view, &mut self.rng))
    }

    #[inline(always)]
    fn index_hint(&self) -> Option<usize> {
        self.strategy.index_hint()
    }
}

/// The dyn-compatible form of [`Factory`]. The whole game loop is compiled for each strategy, so a
/// solo game makes one indirect call and allocates nothing.
trait DynFactory: Send + Sync {
    /// The fault is boxed so that the result fits a register. Copying a larger one after each game
    /// stalls the processor.
    fn play_solo(&self, game: &mut Game, rng: &Rng) -> Result<(), Box<Fault>>;
    fn start_boxed(&self) -> Box<dyn Strategy + '_>;
    fn may_hide(&self) -> bool;
}

impl<F: Factory> DynFactory for F {
    fn play_solo(&self, game: &mut Game, rng: &Rng) -> Result<(), Box<Fault>> {
        Fault::catch(|| {
            if let Some(result) = self.play_elsewhere(game, rng) {
                return result.map_err(Box::new);
            }
            Cpu::detect().run(
                #[inline(always)]
                || {
                    let mut shooter = SoloShooter {
                        strategy: &mut self.start(),
                        rng: rng.clone(),
                    };
                    game.play_solo(&mut shooter).map_err(Box::new)
                },
            )
        })?
    }

    fn start_boxed(&self) -> Box<dyn Strategy + '_> {
        Box::new(self.start())
    }

    fn may_hide(&self) -> bool {
        self.may_hide_own_fleet()
    }
}

/// A strategy that has been prepared for a run's rules. Its clones share its tables and caches.
///
/// As a [`Factory`] it starts a plain [`Strategy`] for use inside another. Given the same views and
/// the same stream, the inner strategy plays exactly as it does alone.
#[derive(Clone)]
pub struct Player(Arc<dyn DynFactory>);

impl Factory for Player {
    fn start(&self) -> impl Strategy {
        self.0.start_boxed()
    }

    fn into_player(self) -> Player {
        self
    }
}

#[doc(hidden)]
impl Player {
    /// Hides a factory's type, so that one entry can prepare one of several.
    pub fn new(factory: impl Factory) -> Player {
        factory.into_player()
    }

    pub(crate) fn start_boxed(&self) -> Box<dyn Strategy + '_> {
        self.0.start_boxed()
    }

    /// Whether a duel should ask its strategies for fleets of their own.
    pub fn may_hide(&self) -> bool {
        self.0.may_hide()
    }

    /// Plays a started game to its end with a fresh strategy.
    #[inline]
    pub fn play_solo(&self, game: &mut Game, rng: Rng) -> Result<(), Fault> {
        self.0.play_solo(game, &rng).map_err(|fault| *fault)
    }

    /// A fresh strategy, for a caller that takes the game turn by turn.
    pub fn shooter(&self, rng: Rng) -> Result<Box<dyn Shooter + '_>, Fault> {
        let mut shooter = MatchPlayer::new(self);
        shooter.begin(rng)?;
        Ok(Box::new(shooter))
    }
}
