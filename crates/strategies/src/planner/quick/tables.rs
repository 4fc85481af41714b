//! What the quick planner looks up about the rules.

use bship_core::{Board, Cpu, Direction, Reveal, Rules, Ship, distinct_lengths, zone};

use crate::planner::map::{Map, Placed, Window};

/// A placement's direction and start cell, which index a [`Placed`].
#[derive(Clone, Copy)]
pub(super) struct Slot {
    is_down: bool,
    start: u16,
}

impl Slot {
    #[inline(always)]
    pub(super) fn of(board: Board, ship: Ship) -> Slot {
        Slot {
            is_down: ship.direction() == Direction::Down,
            start: board.index(ship.start()) as u16,
        }
    }

    #[inline(always)]
    pub(super) fn read<const N: usize>(self, placed: &Placed<N>) -> f32 {
        placed[usize::from(self.is_down)][self.start.into()]
    }

    #[inline(always)]
    pub(super) fn entry<const N: usize>(self, placed: &mut Placed<N>) -> &mut f32 {
        &mut placed[usize::from(self.is_down)].0[usize::from(self.start)]
    }
}

/// One placement, with its cells by their indices.
pub(super) struct Place {
    pub ship: Ship,
    pub slot: Slot,
    pub body: Vec<u16>,
    pub zone: Vec<u16>,
}

/// The ships of one length.
pub(super) struct Length {
    pub window: Window,
    /// A bit for each one's index in the fleet.
    pub ships: u32,
    /// Those that the shots do not tell apart.
    pub kinds: Vec<u32>,
    pub places: Vec<Place>,
    /// By cell, the numbers of the places on it, and the slots of those that deny it.
    pub through: Vec<Vec<(u16, Slot)>>,
    pub near: Vec<Vec<Slot>>,
}

/// The placements of each length, and the cells near each cell.
pub struct Tables {
    pub(super) cpu: Cpu,
    pub(super) rules: Rules,
    /// The shortest first.
    pub(super) lengths: Vec<Length>,
    /// By cell, those that a ship on it denies to others.
    pub(super) around: Vec<Vec<u16>>,
}

impl Tables {
    /// The tables of these rules, for these instructions.
    pub fn new(cpu: Cpu, rules: &Rules) -> Tables {
        let board = rules.board();
        Tables {
            cpu,
            rules: rules.clone(),
            lengths: (distinct_lengths(rules).map(|it| Length::new(cpu, rules, it))).collect(),
            around: (Ship::all(board, 1).map(|it| Place::new(rules, it).zone)).collect(),
        }
    }
}

impl Place {
    fn new(rules: &Rules, ship: Ship) -> Place {
        let board = rules.board();
        let index = |cell| board.index(cell) as u16;
        Place {
            ship,
            slot: Slot::of(board, ship),
            body: ship.cells().map(index).collect(),
            zone: (zone(board, rules.touching(), ship.start(), ship.end()).map(index)).collect(),
        }
    }
}

impl Length {
    fn new(cpu: Cpu, rules: &Rules, length: usize) -> Length {
        let (board, fleet) = (rules.board(), rules.fleet());
        let places = Vec::from_iter(Ship::all(board, length).map(|it| Place::new(rules, it)));
        let (mut through, mut near) = (vec![vec![]; board.area()], vec![vec![]; board.area()]);
        for (number, place) in (0..).zip(&places) {
            (place.body.iter()).for_each(|&it| through[usize::from(it)].push((number, place.slot)));
            (place.zone.iter()).for_each(|&it| near[usize::from(it)].push(place.slot));
        }
        let each = (0..fleet.len()).filter(|&it| fleet[it] == length);
        let each: Vec<u32> = each.map(|index| 1 << index).collect();
        let ships = each.iter().sum();
        Length {
            window: Window::new(cpu, board, length),
            ships,
            kinds: match rules.reveal() {
                Reveal::EveryHit => each,
                _ => vec![ships],
            },
            places,
            through,
            near,
        }
    }

    /// A number for each placement.
    pub(super) fn placed<const N: usize>(&self, value: impl Fn(&Place) -> f32) -> Placed<N> {
        let mut placed = [Map::ZERO; 2];
        (self.places.iter()).for_each(|place| *place.slot.entry(&mut placed) = value(place));
        placed
    }
}
