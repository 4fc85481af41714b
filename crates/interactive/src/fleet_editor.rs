//! Placing the person's fleet, one ship at a time.

use bship_board_view::Picture;
use bship_core::{
    Cell, Direction, Layout, RandomPlacement, RandomPlacer, Rng, Ship, ViewBuilder, check_placement,
};

use crate::{GameSetup, TypedCommand};

/// How many placements a random fill may test before it gives up. That takes under a second.
const MAX_PLACEMENTS_TESTED: usize = 2_000_000;

/// The person's fleet while it is being placed, in the order of the rules' fleet.
pub struct FleetEditor<'a> {
    setup: GameSetup<'a>,
    placed: Vec<Ship>,
    rng: Rng,
}

impl<'a> FleetEditor<'a> {
    /// An empty board for the game of a match that has this number, counted from 1.
    pub fn new(setup: &GameSetup<'a>, game_number: u64) -> FleetEditor<'a> {
        FleetEditor {
            setup: *setup,
            placed: Vec::new(),
            rng: setup.rng("person's fleet", game_number),
        }
    }

    /// The ships placed so far.
    pub fn placed(&self) -> &[Ship] {
        &self.placed
    }

    /// The length of the ship to place next, unless all are placed.
    pub fn next_length(&self) -> Option<usize> {
        self.setup.rules.fleet().get(self.placed.len()).copied()
    }

    /// The whole fleet, once it is placed.
    pub fn layout(&self) -> Option<Layout> {
        Layout::new(self.setup.rules, &self.placed).ok()
    }

    /// The board with the ships placed so far.
    pub fn picture(&self) -> Picture {
        Picture::new(ViewBuilder::new(self.setup.rules).view()).with_fleet(&self.placed)
    }

    /// The next ship as it would lie from this top left cell, or why it cannot lie there.
    pub fn preview(&self, start: Cell, direction: Direction) -> Result<Ship, String> {
        let rules = self.setup.rules;
        let board = rules.board();
        let length = self.next_length().ok_or("every ship is placed")?;
        if !board.contains(start) {
            return Err(format!("{start} is off the {board} board"));
        }

        let Some(ship) = Ship::new(board, start, direction, length) else {
            let edge = match direction {
                Direction::Down => "bottom",
                _ => "right",
            };
            return Err(format!(
                "a {length}-ship from {start} would hang off the board's {edge} edge"
            ));
        };
        check_placement(rules, &self.placed, ship).map_err(|error| error.to_string())?;
        Ok(ship)
    }

    /// The prompt for the next ship, unless all are placed.
    pub fn prompt(&self) -> Option<String> {
        let length = self.next_length()?;
        let number = self.placed.len() + 1;
        let ships = self.setup.rules.fleet().len();
        Some(format!("Ship {number} of {ships}, length {length}"))
    }

    /// Places ships or takes one back. It returns what was done, or why nothing was.
    pub fn apply(&mut self, command: TypedCommand) -> Result<String, String> {
        match command {
            TypedCommand::At(cell, Some(direction)) => self.place(cell, direction),
            TypedCommand::At(cell, None) if self.next_length() == Some(1) => {
                self.place(cell, Direction::Across)
            }
            TypedCommand::At(cell, None) => Err(format!("add a direction, {cell} h or {cell} v")),
            TypedCommand::Between(ship) => match self.next_length() {
                Some(length) if length != ship.length() => Err(format!(
                    "{ship} has {} cells, but this ship has {length}",
                    ship.length()
                )),
                _ => self.place(ship.start(), ship.direction()),
            },
            TypedCommand::Random => {
                self.fill_at_random()?;
                Ok("Placed at random.".to_owned())
            }
            TypedCommand::Undo => {
                let ship = self.placed.pop().ok_or("no ship is placed yet")?;
                Ok(format!("Took {ship} back."))
            }
            _ => Err("place your fleet first".to_owned()),
        }
    }

    fn place(&mut self, start: Cell, direction: Direction) -> Result<String, String> {
        let ship = self.preview(start, direction)?;
        self.placed.push(ship);
        Ok(format!("Placed {ship}."))
    }

    /// Draws a whole fleet uniformly. The computer's own placer would not do, because it may have
    /// habits that the computer's strategy then finds. It is only the last resort for a fleet that
    /// is too tight to draw in any other way.
    fn random_fleet(&mut self) -> Layout {
        for hiding in [RandomPlacement::Uniform, RandomPlacement::Sequential] {
            if let Ok(placer) = RandomPlacer::new(self.setup.rules, hiding) {
                return placer.draw(&mut self.rng);
            }
        }
        self.setup.placer.place(&mut self.rng)
    }

    /// Places the remaining ships at random, or the whole fleet again if none remains.
    fn fill_at_random(&mut self) -> Result<(), String> {
        if self.placed.is_empty() || self.next_length().is_none() {
            self.placed = self.random_fleet().ships().to_vec();
            return Ok(());
        }

        let rules = self.setup.rules;
        let placed_by_person = self.placed.len();
        let mut tested = 0;
        while let Some(length) = self.next_length() {
            let mut legal = Vec::new();
            for ship in Ship::all(rules.board(), length) {
                tested += 1;
                if check_placement(rules, &self.placed, ship).is_ok() {
                    legal.push(ship);
                }
            }

            if let Some(ship) = self.rng.pick(&legal) {
                self.placed.push(ship);
                continue;
            }
            // The random ships left no room for this one, so start again from the person's own.
            self.placed.truncate(placed_by_person);
            if tested > MAX_PLACEMENTS_TESTED {
                return Err("no room was found for the other ships; undo one".to_owned());
            }
        }
        Ok(())
    }
}
