//! The referee of one game.
//!
//! [`Game::shoot`] is the only place that applies the turn rules. It has three paths. A single shot
//! is answered at once. A salvo's shots are held as pending until the last one. Where repeats are
//! wasted, every shot goes through a queue, so that repeats keep their place among the answers.

use crate::cell::{Cell, GRID_CELLS, GRID_SIDE};
use crate::fault::{Cause, Fault};
use crate::layout::Layout;
use crate::rules::{MAX_SHIPS, Repeats, Reveal, Rules, Turns};
use crate::ship::Ship;
use crate::shot::{Shot, answer};
use crate::view::{View, ViewBuilder};

/// Whatever shoots in a game: a strategy with its random stream, or another program.
pub trait Shooter {
    /// Chooses the next shot.
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault>;

    /// See [`Strategy::index_hint`](crate::Strategy::index_hint).
    #[inline(always)]
    fn index_hint(&self) -> Option<usize> {
        None
    }

    /// Called with the answer to each of its own shots.
    fn on_result(&mut self, _shot: Shot) {}

    /// Called with each enemy shot at its own fleet.
    fn on_enemy_shot(&mut self, _shot: Shot) {}
}

impl<S: Shooter + ?Sized> Shooter for &mut S {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        S::shoot(self, view)
    }

    // The game loop reaches its shooter through a reference, so without this it would get no hint.
    #[inline(always)]
    fn index_hint(&self) -> Option<usize> {
        S::index_hint(self)
    }

    fn on_result(&mut self, shot: Shot) {
        S::on_result(self, shot);
    }

    fn on_enemy_shot(&mut self, shot: Shot) {
        S::on_enemy_shot(self, shot);
    }
}

/// What one shot led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<'a> {
    /// The shots that were just answered. In a salvo this is empty until the last shot, and then
    /// holds them all.
    pub answered: &'a [Shot],
    /// Whether the shooter's turn is over. The end of the game also ends the turn.
    pub ends_turn: bool,
}

/// The referee of one hidden fleet and the shots at it. One value can be reused for many games.
///
/// ```
/// # use bship_core::{Board, Game, Layout, Rules};
/// //    A B C
/// //  1 # # .
/// //  2 . . .
/// let rules = Rules::new(Board::new(3, 2).unwrap(), &[2])?;
/// let mut game = Game::new(&rules);
/// game.start(&Layout::new(&rules, &["A1-B1".parse()?])?);
///
/// for cell in ["C2", "A1", "B1"] {
///     game.shoot(cell.parse()?)?;
/// }
/// assert!(game.is_over());
/// assert_eq!(format!("{:?}", game.view().shots()), "[C2 miss, A1 hit, B1 sunk 2]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Game {
    book: ViewBuilder,
    layout: Layout,
    /// The index of the ship on each cell, or [`WATER`].
    ship_at: [u8; GRID_CELLS],
    /// For each ship, how many of its cells have not been hit.
    cells_left: [u8; MAX_SHIPS],
    afloat: usize,
    /// For each ship, the answers to a hit and to its sinking, complete except for the cell.
    answers: [[Shot; 2]; MAX_SHIPS],
    /// The shooter's own ships afloat. With nobody shooting back, that is the whole fleet.
    pub(crate) own_ships: usize,
    /// The shots that await their answers. It is used only where repeats are wasted.
    queued: Vec<QueuedShot>,
}

#[derive(Clone, Copy)]
struct QueuedShot {
    cell: Cell,
    is_repeat: bool,
}

const WATER: u8 = u8::MAX;

impl Game {
    /// A referee with no fleet yet: [`start`](Game::start) hides one.
    pub fn new(rules: &Rules) -> Game {
        let mut answers = [[Shot::MISS; 2]; MAX_SHIPS];
        for (index, &length) in rules.fleet().iter().enumerate() {
            // Any placement will do here. Only reveal `cells` tells where a ship lies, and `start`
            // fills that in.
            if let Some(ship) = Ship::all(rules.board(), length).next() {
                answers[index] = [false, true]
                    .map(|sinks| answer(rules.reveal(), index, ship, Cell::new(0, 0), sinks));
            }
        }
        Game {
            answers,
            book: ViewBuilder::new(rules),
            layout: Layout::BLANK,
            ship_at: [WATER; GRID_CELLS],
            cells_left: [0; MAX_SHIPS],
            afloat: 0,
            own_ships: 0,
            queued: Vec::new(),
        }
    }

    /// Begins a game against a layout that is legal under this referee's rules.
    pub fn start(&mut self, layout: &Layout) {
        self.book.clear();
        self.queued.clear();
        self.ship_at[..self.book.view().rules().board().rows() * GRID_SIDE].fill(WATER);

        for (index, ship) in layout.ships().iter().enumerate() {
            for cell in ship.cells() {
                self.ship_at[cell.index()] = index as u8;
            }
            self.cells_left[index] = ship.length() as u8;
        }
        if self.view().rules().reveal() == Reveal::Cells {
            for (index, ship) in layout.ships().iter().enumerate() {
                self.answers[index][1] = answer(Reveal::Cells, index, *ship, Cell::new(0, 0), true);
            }
        }

        self.layout = *layout;
        self.afloat = layout.ships().len();
        self.own_ships = self.afloat;
    }

    /// What the shooter knows.
    #[inline]
    pub fn view(&self) -> &View {
        self.book.view()
    }

    /// The hidden fleet.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// How many ships have not sunk.
    #[inline]
    pub fn ships_afloat(&self) -> usize {
        self.afloat
    }

    /// How many of the fleet's cells have been hit.
    pub fn hits(&self) -> usize {
        let ships = self.layout.ships().iter().zip(self.cells_left);
        ships
            .map(|(ship, left)| ship.length() - usize::from(left))
            .sum()
    }

    /// Whether the whole fleet has sunk.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.afloat == 0
    }

    /// Takes one shot by the turn rule. Every game, duel and replay steps through here. A shot
    /// that is refused changes nothing.
    #[inline(always)]
    pub fn shoot(&mut self, cell: Cell) -> Result<Step<'_>, Fault> {
        match self.view().rules().repeats() {
            Repeats::Forfeit => self.step(self.view().rules().turns(), cell, None),
            Repeats::Waste => self.step_or_waste(cell),
        }
    }

    /// Takes one shot where a repeat forfeits the game.
    #[inline(always)]
    fn step(&mut self, turns: Turns, cell: Cell, hint: Option<usize>) -> Result<Step<'_>, Fault> {
        let first = self.view().shots().len();
        let ends_turn = match turns {
            Turns::Salvo => self.add_to_salvo(cell)?,
            turns => {
                let shot = self.fire_at(cell, hint)?;
                !shot.is_hit() || turns != Turns::AgainOnHit || self.is_over()
            }
        };
        let answered = self.view().shots().get(first..).unwrap_or_default();
        Ok(Step {
            answered,
            ends_turn,
        })
    }

    /// Takes one shot where repeats are wasted. A single shot is treated as a salvo of one, since a
    /// repeat must keep its place among the answers.
    #[inline(never)]
    fn step_or_waste(&mut self, cell: Cell) -> Result<Step<'_>, Fault> {
        let rules = self.view().rules();
        let turns = rules.turns();
        let first = self.view().history().len();
        if self.is_over() || !rules.board().contains(cell) || first == rules.max_shots() {
            return Err(self.illegal(cell));
        }

        let is_repeat = !self.book.aim(cell);
        self.queued.push(QueuedShot { cell, is_repeat });
        if turns != Turns::Salvo || self.queued.len() >= self.salvo_size() {
            self.answer_salvo();
        }

        let answered = &self.view().history()[first..];
        let ends_turn = answered
            .last()
            .is_some_and(|shot| !shot.is_hit() || turns != Turns::AgainOnHit || self.is_over());
        Ok(Step {
            answered,
            ends_turn,
        })
    }

    /// Answers one shot at a new cell at once, whatever the turn rule.
    pub fn fire(&mut self, cell: Cell) -> Result<Shot, Fault> {
        let shot = self.fire_at(cell, None)?;
        self.book.add_to_history(shot);
        Ok(shot)
    }

    #[inline(always)]
    fn fire_at(&mut self, cell: Cell, hint: Option<usize>) -> Result<Shot, Fault> {
        // Looking first lets the processor settle the unpredictable branch on a hit sooner.
        let ship = self.ship_at[cell.index()];
        if self.is_over() || !self.book.take(cell, hint) {
            return Err(self.illegal(cell));
        }
        Ok(self.answer_for(ship, cell))
    }

    /// The number of shots in the current salvo, including those that are pending.
    pub fn salvo_size(&self) -> usize {
        let view = self.view();
        let rules = view.rules();
        let cells_left = view.unshot().len() + view.pending().len();
        let shots_left = rules.max_shots() - view.history().len();
        rules
            .salvo()
            .unwrap_or(self.own_ships)
            .min(cells_left)
            .min(shots_left)
    }

    /// Answers the pending shots in the order fired, and stops once the fleet has sunk.
    ///
    /// A full salvo is answered without this call. A replay needs it, because a record leaves out
    /// the shots of the last salvo that were never answered.
    pub fn answer_salvo(&mut self) {
        for index in 0..self.view().pending().len().max(self.queued.len()) {
            if self.is_over() {
                break;
            }
            match self.queued.get(index).copied() {
                // Nothing is queued where a repeat forfeits the game.
                None => {
                    self.answer(self.view().pending()[index]);
                }
                Some(queued) if queued.is_repeat => {
                    self.book.add_to_history(Shot::repeat(queued.cell))
                }
                Some(queued) => {
                    let shot = self.answer(queued.cell);
                    self.book.add_to_history(shot);
                }
            }
        }
        self.queued.clear();
        self.book.end_salvo();
    }

    /// Lets the shooter sink the fleet with nobody shooting back.
    #[inline(always)]
    pub fn play_solo<S: Shooter + ?Sized>(&mut self, shooter: &mut S) -> Result<(), Fault> {
        // Loop unswitching: the usual loop is compiled without the code for salvos and repeats.
        match (self.view().rules().turns(), self.view().rules().repeats()) {
            (Turns::Salvo, _) | (_, Repeats::Waste) => self.step_to_end(None, shooter),
            (turns, _) => self.step_to_end(Some(turns), shooter),
        }
    }

    /// The game loop. `single_shots` is the turn rule if each shot is answered at once and none is
    /// wasted, and `None` otherwise.
    #[inline(always)]
    fn step_to_end<S: Shooter + ?Sized>(
        &mut self,
        single_shots: Option<Turns>,
        shooter: &mut S,
    ) -> Result<(), Fault> {
        while !self.is_over() {
            let cell = shooter.shoot(self.view())?;
            let step = match single_shots {
                Some(turns) => self.step(turns, cell, shooter.index_hint())?,
                None => self.shoot(cell)?,
            };
            for &shot in step.answered {
                shooter.on_result(shot);
            }
        }
        Ok(())
    }

    /// Adds a pending shot, and answers the salvo if that fills it. Returns whether it did.
    #[inline]
    fn add_to_salvo(&mut self, cell: Cell) -> Result<bool, Fault> {
        if self.is_over() || !self.book.aim(cell) {
            return Err(self.illegal(cell));
        }
        let is_full = self.view().pending().len() >= self.salvo_size();
        if is_full {
            self.answer_salvo();
        }
        Ok(is_full)
    }

    /// Resolves a shot at a cell that is no longer unshot, and records the answer.
    #[inline(always)]
    fn answer(&mut self, cell: Cell) -> Shot {
        self.answer_for(self.ship_at[cell.index()], cell)
    }

    /// The same, given the index of the ship on the cell.
    #[inline(always)]
    fn answer_for(&mut self, ship: u8, cell: Cell) -> Shot {
        let ship = usize::from(ship);
        // `WATER` is out of range, so the bounds check also tells a miss from a hit.
        let Some(left) = self.cells_left.get_mut(ship) else {
            let miss = Shot::MISS.moved_to(cell);
            self.book.answer(miss);
            return miss;
        };

        *left -= 1;
        let sunk = usize::from(*left == 0);
        self.afloat -= sunk;
        let hit = self.answers[ship][sunk].moved_to(cell);
        self.book.answer(hit);
        hit
    }

    /// Says why a shot was refused.
    #[cold]
    fn illegal(&self, cell: Cell) -> Fault {
        let board = self.view().rules().board();
        let shots = self.view().history().len();
        let message = if self.is_over() {
            format!("shot {cell} after the fleet had sunk")
        } else if shots == self.view().rules().max_shots() {
            format!("had not sunk the fleet after {shots} shots")
        } else if board.contains(cell) {
            format!("shot {cell} twice")
        } else {
            format!("shot {cell}, which is off the {board} board")
        };
        Fault::new(Cause::Illegal, message)
    }
}
