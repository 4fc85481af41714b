use crate::cell::{Cell, GRID_CELLS, GRID_SIDE};
use crate::fault::{Cause, Fault};
use crate::layout::Layout;
use crate::rng::Rng;
use crate::rules::{MAX_SHIPS, Reveal, Rules, Turns};
use crate::shot::{Detail, Outcome, Shot, announce};
use crate::view::{Logbook, View};

/// Whatever shoots in a game: a strategy with its random stream, or another program.
pub trait Shooter {
    /// Chooses the next shot.
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault>;

    /// A guess at where the last shot stands in [`View::unshot`]. A right one saves a look-up, for
    /// which the next shot would have to wait; a wrong one changes nothing.
    #[inline(always)]
    fn likely_place(&self) -> usize {
        usize::MAX
    }

    /// Hears the answer to one of its own shots.
    fn hear_result(&mut self, _shot: Shot) {}

    /// Hears a shot at its own fleet.
    fn hear_enemy(&mut self, _shot: Shot) {}
}

impl<S: Shooter> Shooter for &mut S {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        S::shoot(self, view)
    }

    fn hear_result(&mut self, shot: Shot) {
        S::hear_result(self, shot);
    }

    fn hear_enemy(&mut self, shot: Shot) {
        S::hear_enemy(self, shot);
    }
}

/// The referee of one hidden fleet and the shots at it. One value serves game after game.
#[derive(Clone)]
pub struct Game {
    book: Logbook,
    layout: Layout,
    /// The index of the ship on each cell.
    ship_at: [u8; GRID_CELLS],
    cells_left: [u8; MAX_SHIPS],
    afloat: usize,
    /// What is said of a hit on each ship, and of its sinking. Only the cell is left to fill in.
    answers: [[Shot; 2]; MAX_SHIPS],
}

const WATER: u8 = u8::MAX;

impl Game {
    /// A referee with no fleet yet: [`start`](Game::start) hides one.
    pub fn new(rules: &Rules) -> Game {
        let mut answers = [[Shot::MISS; 2]; MAX_SHIPS];
        for (index, &length) in rules.fleet().iter().enumerate() {
            answers[index] = answers_for(rules.reveal(), index as u8, length as u8);
        }
        Game {
            answers,
            book: Logbook::new(rules),
            layout: Layout::blank(0),
            ship_at: [WATER; GRID_CELLS],
            cells_left: [0; MAX_SHIPS],
            afloat: 0,
        }
    }

    /// Begins a game against a layout that is legal under this referee's rules.
    pub fn start(&mut self, layout: &Layout) {
        self.book.clear();
        self.ship_at[..self.book.view().rules().board().rows() * GRID_SIDE].fill(WATER);
        for (index, ship) in layout.ships().iter().enumerate() {
            ship.cells()
                .for_each(|cell| self.ship_at[cell.index()] = index as u8);
            self.cells_left[index] = ship.length() as u8;
            if self.book.view().rules().reveal() == Reveal::Cells {
                self.answers[index][1] =
                    announce(Cell::new(0, 0), Outcome::Sunk, Detail::Cells(*ship));
            }
        }
        self.layout = *layout;
        self.afloat = layout.ships().len();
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

    /// Fires one shot and answers it at once.
    #[inline(always)]
    pub fn fire(&mut self, cell: Cell) -> Result<Shot, Fault> {
        self.fire_from(cell, usize::MAX)
    }

    #[inline(always)]
    fn fire_from(&mut self, cell: Cell, likely_place: usize) -> Result<Shot, Fault> {
        let ship = self.ship_at[cell.index()];
        if !self.book.take(cell, likely_place) {
            return Err(self.illegal(cell));
        }
        Ok(self.answer(cell, ship))
    }

    /// The shots in a salvo of a shooter with so many ships of its own afloat.
    pub fn salvo_size(&self, own_ships: usize) -> usize {
        own_ships.min(self.view().unshot().len() + self.view().pending().len())
    }

    /// Adds a shot to the salvo, unanswered.
    pub fn aim(&mut self, cell: Cell) -> Result<(), Fault> {
        if self.book.aim(cell) {
            Ok(())
        } else {
            Err(self.illegal(cell))
        }
    }

    /// Answers the salvo in the order fired, up to the fleet's last sinking.
    pub fn answer_salvo(&mut self) -> &[Shot] {
        let first = self.view().shots().len();
        for index in 0..self.view().pending().len() {
            if !self.is_over() {
                let cell = self.view().pending()[index];
                self.answer(cell, self.ship_at[cell.index()]);
            }
        }
        self.book.end_salvo();
        &self.view().shots()[first..]
    }

    /// Plays one turn of a shooter with `own_ships` afloat, and returns its answered shots.
    #[inline]
    pub fn play_turn<S: Shooter + ?Sized>(
        &mut self,
        shooter: &mut S,
        own_ships: usize,
    ) -> Result<&[Shot], Fault> {
        let first = self.view().shots().len();
        match self.view().rules().turns() {
            Turns::Salvo => self.play_salvo(shooter, own_ships)?,
            turns => {
                while self.play_shot(shooter)?.is_hit()
                    && turns == Turns::AgainOnHit
                    && !self.is_over()
                {}
            }
        }
        Ok(&self.view().shots()[first..])
    }

    /// Lets the shooter sink the fleet with nobody shooting back.
    #[inline(always)]
    pub fn play_solo<S: Shooter + ?Sized>(&mut self, shooter: &mut S) -> Result<(), Fault> {
        if self.view().rules().turns() == Turns::Salvo {
            while !self.is_over() {
                self.play_salvo(shooter, self.layout.ships().len())?;
            }
        }
        while !self.is_over() {
            self.play_shot(shooter)?;
        }
        Ok(())
    }

    /// Plays the game that `rng.pick(view.unshot())` would, with no salvos. No shot depends on an
    /// answer, so all go down as misses and the hits are put right afterwards. That spares the
    /// processor a wrong guess at each hit.
    #[inline(always)]
    pub(crate) fn play_at_random(&mut self, rng: &mut Rng) {
        let cells_left = &self.cells_left[..self.layout.ships().len()];
        let to_find: usize = cells_left.iter().map(|&left| usize::from(left)).sum();
        let (mut hits, mut found) = ([0u16; GRID_CELLS], 0);
        self.book.miss_at_random(rng, |number, cell| {
            hits[found % GRID_CELLS] = number as u16;
            found += usize::from(self.ship_at[cell.index()] != WATER);
            found < to_find
        });
        for number in hits[..found].iter().map(|&number| usize::from(number)) {
            let cell = self.view().shots()[number].cell();
            let hit = self.strike(cell, self.ship_at[cell.index()]);
            self.book.correct(number, hit);
        }
    }

    #[inline(always)]
    fn play_shot<S: Shooter + ?Sized>(&mut self, shooter: &mut S) -> Result<Shot, Fault> {
        let cell = shooter.shoot(self.view())?;
        let shot = self.fire_from(cell, shooter.likely_place())?;
        shooter.hear_result(shot);
        Ok(shot)
    }

    #[inline(always)]
    fn play_salvo<S: Shooter + ?Sized>(
        &mut self,
        shooter: &mut S,
        own_ships: usize,
    ) -> Result<(), Fault> {
        for _ in 0..self.salvo_size(own_ships) {
            let cell = shooter.shoot(self.view())?;
            self.aim(cell)?;
        }
        self.answer_salvo()
            .iter()
            .for_each(|&shot| shooter.hear_result(shot));
        Ok(())
    }

    #[inline(always)]
    fn answer(&mut self, cell: Cell, ship: u8) -> Shot {
        if ship == WATER {
            let miss = Shot::MISS.moved_to(cell);
            self.book.answer(miss);
            return miss;
        }
        let hit = self.strike(cell, ship);
        self.book.answer(hit);
        hit
    }

    #[inline(always)]
    fn strike(&mut self, cell: Cell, ship: u8) -> Shot {
        let index = usize::from(ship) % MAX_SHIPS;
        self.cells_left[index] -= 1;
        let sunk = usize::from(self.cells_left[index] == 0);
        self.afloat -= sunk;
        self.answers[index][sunk].moved_to(cell)
    }

    #[cold]
    fn illegal(&self, cell: Cell) -> Fault {
        let board = self.view().rules().board();
        let message = if board.contains(cell) {
            format!("shot {cell} twice")
        } else {
            format!("shot {cell}, which is off the {board} board")
        };
        Fault::new(Cause::Illegal, message)
    }
}

/// The answers to a hit on a ship and to its sinking, but for the cells of reveal `cells`.
fn answers_for(reveal: Reveal, index: u8, length: u8) -> [Shot; 2] {
    let answer = |outcome, detail| announce(Cell::new(0, 0), outcome, detail);
    let (hit, named) = (
        answer(Outcome::Hit, Detail::None),
        Detail::Ship { index, length },
    );
    match reveal {
        Reveal::Nothing => [hit, hit],
        Reveal::Sunk | Reveal::Cells => [hit, answer(Outcome::Sunk, Detail::None)],
        Reveal::Length => [hit, answer(Outcome::Sunk, Detail::Length(length))],
        Reveal::EveryHit => [answer(Outcome::Hit, named), answer(Outcome::Sunk, named)],
    }
}
