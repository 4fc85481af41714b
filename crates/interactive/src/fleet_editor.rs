use bship_board_view::Picture;
use bship_core::{Cell, Direction, Layout, Logbook, Rng, Ship, check_placement};

use crate::{GameSetup, Order};

/// The places that a random fill may look at before it gives up: a fraction of a second.
const FILL_WORK: usize = 2_000_000;

/// The person's fleet while it is being placed, in the order of the rules' fleet.
pub struct FleetEditor<'a> {
    setting: GameSetup<'a>,
    placed: Vec<Ship>,
    rng: Rng,
}

impl<'a> FleetEditor<'a> {
    /// An empty board.
    pub fn new(setting: &GameSetup<'a>) -> FleetEditor<'a> {
        FleetEditor::for_game(setting, 1)
    }

    /// An empty board for this game of a match, from 1.
    pub fn for_game(setting: &GameSetup<'a>, number: u64) -> FleetEditor<'a> {
        FleetEditor {
            setting: *setting,
            placed: Vec::new(),
            rng: setting.stream("person's fleet", number),
        }
    }

    /// The ships so far.
    pub fn placed(&self) -> &[Ship] {
        &self.placed
    }

    /// The length of the ship to place next, unless all are placed.
    pub fn next_length(&self) -> Option<usize> {
        self.setting.rules.fleet().get(self.placed.len()).copied()
    }

    /// The whole fleet, once it is placed.
    pub fn layout(&self) -> Option<Layout> {
        Layout::new(self.setting.rules, &self.placed).ok()
    }

    /// The board with the ships so far.
    pub fn picture(&self) -> Picture {
        Picture::new(Logbook::new(self.setting.rules).view()).with_fleet(&self.placed)
    }

    /// The next ship as it would lie from this top left cell, or why it cannot.
    pub fn preview(&self, start: Cell, direction: Direction) -> Result<Ship, String> {
        let (rules, board) = (self.setting.rules, self.setting.rules.board());
        let length = self.next_length().ok_or("every ship is placed")?;
        if !board.contains(start) {
            return Err(format!("{start} is off the {board} board"));
        }
        let ship = Ship::new(board, start, direction, length).ok_or_else(|| {
            let edge = match direction {
                Direction::Down => "bottom",
                _ => "right",
            };
            format!("a {length}-ship from {start} would hang off the board's {edge} edge")
        })?;
        check_placement(rules, &self.placed, ship).map_err(|error| error.to_string())?;
        Ok(ship)
    }

    /// What is asked of the person now, unless all ships are placed.
    pub fn request(&self) -> Option<String> {
        let (number, ships) = (self.placed.len() + 1, self.setting.rules.fleet().len());
        (self.next_length()).map(|length| format!("Ship {number} of {ships}, length {length}"))
    }

    /// Places ships or takes one back, and says what was done or why nothing was.
    pub fn obey(&mut self, order: Order) -> Result<String, String> {
        let ship = match (order, self.next_length()) {
            (Order::At(cell, Some(direction)), _) => self.preview(cell, direction)?,
            (Order::At(cell, None), Some(1)) => self.preview(cell, Direction::Across)?,
            (Order::At(cell, _), _) => {
                return Err(format!("add a direction, {cell} h or {cell} v"));
            }
            (Order::Between(ship), Some(length)) if length != ship.length() => {
                let given = ship.length();
                return Err(format!(
                    "{ship} has {given} cells, but this ship has {length}"
                ));
            }
            (Order::Between(ship), _) => self.preview(ship.start(), ship.direction())?,
            (Order::Random, _) => return self.fill().map(|()| "Placed at random.".to_owned()),
            (Order::Undo, _) => {
                let ship = self.placed.pop().ok_or("no ship is placed yet")?;
                return Ok(format!("Took {ship} back."));
            }
            _ => return Err("place your fleet first".to_owned()),
        };
        self.placed.push(ship);
        Ok(format!("Placed {ship}."))
    }

    /// Places the ships that are left at random, or the whole fleet anew if none is left.
    fn fill(&mut self) -> Result<(), String> {
        if self.placed.is_empty() || self.next_length().is_none() {
            self.placed = self.setting.placer.place(&mut self.rng).ships().to_vec();
            return Ok(());
        }
        let (rules, kept) = (self.setting.rules, self.placed.len());
        let mut work = 0;
        while let Some(length) = self.next_length() {
            let places = Ship::all(rules.board(), length).inspect(|_| work += 1);
            let free: Vec<Ship> = (places
                .filter(|&ship| check_placement(rules, &self.placed, ship).is_ok()))
            .collect();
            match self.rng.pick(&free) {
                Some(ship) => self.placed.push(ship),
                None => {
                    self.placed.truncate(kept);
                    if work > FILL_WORK {
                        return Err("no room was found for the other ships; undo one".to_owned());
                    }
                }
            }
        }
        Ok(())
    }
}
