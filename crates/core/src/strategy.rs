use crate::cell::Cell;
use crate::cpu::Cpu;
use crate::fault::Fault;
use crate::game::{Game, Shooter};
use crate::rng::Rng;
use crate::rules::Turns;
use crate::view::View;

/// A way of choosing shots. A fresh value is made for each game.
pub trait Strategy {
    /// Chooses one of [`View::unshot`]. Any other cell, or a panic, forfeits the game.
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell;
}

/// Makes a fresh strategy for each game of a run. All threads share it, so it is the place for
/// tables and caches, which the strategies may borrow.
///
/// Any closure that returns a strategy is a factory.
pub trait Factory: Send + Sync + 'static {
    /// A strategy that has seen no shots.
    fn start(&self) -> impl Strategy;
}

impl<S: Strategy, F: Fn() -> S + Send + Sync + 'static> Factory for F {
    #[inline]
    fn start(&self) -> impl Strategy {
        self()
    }
}

/// A strategy with its game's stream.
struct Seated<S> {
    strategy: S,
    rng: Rng,
}

impl<S: Strategy> Shooter for Seated<S> {
    #[inline(always)]
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        self.rng.last_below = usize::MAX;
        Ok(self.strategy.shoot(view, &mut self.rng))
    }

    /// A strategy that draws a number has most often drawn its cell's place.
    #[inline(always)]
    fn likely_place(&self) -> usize {
        self.rng.last_below
    }
}

/// Keeps a strategy apart from its stream, which can then stay in the processor's registers.
struct Lent<'a, S>(&'a mut S);

impl<S: Strategy> Strategy for Lent<'_, S> {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.0.shoot(view, rng)
    }
}

/// Reports a panic shot by shot, which a duel needs in order to know whose it was.
struct Guarded<S>(Seated<S>);

impl<S: Strategy> Shooter for Guarded<S> {
    #[inline]
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        Fault::catch(|| self.0.strategy.shoot(view, &mut self.0.rng))
    }
}

/// A factory behind a pointer. The whole game loop is compiled for each strategy, so a solo game
/// makes one indirect call and allocates nothing.
pub(crate) trait AnyFactory: Send + Sync {
    fn play_solo(&self, game: &mut Game, rng: Rng) -> Result<(), Fault>;
    fn shooter(&self, rng: Rng) -> Result<Box<dyn Shooter + '_>, Fault>;
}

impl<F: Factory> AnyFactory for F {
    fn play_solo(&self, game: &mut Game, rng: Rng) -> Result<(), Fault> {
        Fault::catch(|| {
            Cpu::detect().run(
                #[inline(always)]
                || {
                    let mut strategy = self.start();
                    game.play_solo(&mut Seated {
                        strategy: Lent(&mut strategy),
                        rng,
                    })
                },
            )
        })?
    }

    fn shooter(&self, rng: Rng) -> Result<Box<dyn Shooter + '_>, Fault> {
        let strategy = Fault::catch(|| self.start())?;
        Ok(Box::new(Guarded(Seated { strategy, rng })))
    }
}

/// A factory whose strategy is `rng.pick(view.unshot())`, for which the referee has a faster loop.
pub(crate) struct AtRandom(pub(crate) Box<dyn AnyFactory>);

impl AnyFactory for AtRandom {
    fn play_solo(&self, game: &mut Game, rng: Rng) -> Result<(), Fault> {
        if game.is_over() || game.view().rules().turns() == Turns::Salvo {
            return self.0.play_solo(game, rng);
        }
        Cpu::detect().run(
            #[inline(always)]
            || game.play_at_random(&mut { rng }),
        );
        Ok(())
    }

    fn shooter(&self, rng: Rng) -> Result<Box<dyn Shooter + '_>, Fault> {
        self.0.shooter(rng)
    }
}

/// A strategy that has been prepared for a run's rules.
pub struct Player(pub(crate) Box<dyn AnyFactory>);

impl Player {
    /// Plays a started game to its end with a fresh strategy.
    #[inline]
    pub fn play_solo(&self, game: &mut Game, rng: Rng) -> Result<(), Fault> {
        self.0.play_solo(game, rng)
    }

    /// A fresh strategy, for a caller that takes the game turn by turn.
    pub fn shooter(&self, rng: Rng) -> Result<Box<dyn Shooter + '_>, Fault> {
        self.0.shooter(rng)
    }
}
