//! The best play in a small position, by branch and bound over all the layouts that fit it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bship_core::{Cell, Reveal, Ship, Shot, answer, bits, conflict};
use bship_solver::{Counts, Position};

/// A larger position is not tried.
const MAX_CELLS: usize = 20;
const MAX_LAYOUTS: usize = 320;
/// The layouts that may be looked at, in listing them and in the search.
const BUDGET: usize = 100_000;
/// On a board that is small from the start, the same few positions recur in every game.
const BUDGET_OF_A_SMALL_BOARD: usize = 20_000_000;

/// A bit for each unshot cell that has a chance.
type Cells = u32;

/// A layout, as far as it is still hidden.
struct Hidden {
    cells: Cells,
    /// For each cell, those of its ship, and the answers if it is hit and if it sinks there.
    ships: Vec<Option<(Cells, [Shot; 2])>>,
}

struct Search {
    layouts: Vec<Hidden>,
    /// By hits and layouts: their misses, and whether that is exact or only a lower bound.
    known: BTreeMap<(Cells, Vec<u16>), (u32, bool)>,
    budget: usize,
}

/// The shot that leads to the fewest misses, if the position is small enough to tell.
pub(super) fn best_shot(position: &Position, counts: &Counts) -> Option<Cell> {
    let rules = position.rules();
    let weights = rules.board().cells().zip(counts.cell_weights());
    let open = weights.filter(|&(cell, weight)| weight > 0 && !position.shot().contains(cell));
    let open = Vec::from_iter(open.map(|(cell, _)| cell));
    if open.len() > MAX_CELLS {
        return None;
    }
    let mut search = Search {
        layouts: Vec::new(),
        known: BTreeMap::new(),
        budget: match rules.board().area() {
            ..=MAX_CELLS => BUDGET_OF_A_SMALL_BOARD,
            _ => BUDGET,
        },
    };
    let is_used = |ship: &Ship| counts.placement_chance(*ship) > 0.0;
    let places = position
        .ships()
        .iter()
        .map(|it| it.iter().filter(is_used).collect());
    search.list(position, &open, &Vec::from_iter(places), &mut Vec::new())?;
    let all = Vec::from_iter(0..search.layouts.len() as u16);
    Some(open[search.best(&all, 0, u32::MAX)?.1?])
}

impl Search {
    /// Adds the layouts that begin with these ships. Those that the shots do not tell apart are taken
    /// in one order.
    fn list(
        &mut self,
        position: &Position,
        open: &[Cell],
        places: &[Vec<Ship>],
        ships: &mut Vec<Ship>,
    ) -> Option<()> {
        let (rules, index) = (position.rules(), ships.len());
        let Some(own) = places.get(index) else {
            if (position.hits().iter()).all(|hit| ships.iter().any(|ship| ship.covers(hit))) {
                self.layouts.push(Hidden::new(rules.reveal(), open, ships));
            }
            return (self.layouts.len() <= MAX_LAYOUTS).then_some(());
        };
        self.budget = self.budget.checked_sub(own.len() * places.len())?;
        let twin = (places[..index].iter().rposition(|other| other == own))
            .filter(|_| rules.reveal() != Reveal::EveryHit);
        for &ship in own {
            let is_in_order = twin.is_none_or(|twin| ships[twin] < ship);
            if is_in_order && !ships.iter().any(|&it| conflict(it, ship, rules.touching())) {
                ships.push(ship);
                self.list(position, open, places, ships)?;
                ships.pop();
            }
        }
        Some(())
    }

    /// The fewest misses in all over these layouts, and the cell that starts there. If that is not
    /// below the limit, a lower bound that is not either. `None` when the budget is spent.
    fn best(&mut self, layouts: &[u16], hits: Cells, limit: u32) -> Option<(u32, Option<usize>)> {
        self.budget = self.budget.checked_sub(layouts.len())?;
        let (size, ranked) = (layouts.len() as u32, self.ranked(layouts, hits));
        let (mut least, mut choice) = (limit, None);
        // A certain hit has no rival.
        let rivals = if ranked.first()?.1 == size {
            1
        } else {
            MAX_CELLS
        };
        for &(cell, found) in ranked.iter().take(rivals) {
            let parts = self.split(layouts, hits, cell);
            let bounds = Vec::from_iter(parts.iter().map(|(hits, it)| self.bound(it, *hits)));
            let mut misses = size - found + bounds.iter().map(|it| it.0).sum::<u32>();
            for ((hits, part), (bound, is_exact)) in parts.into_iter().zip(bounds) {
                if misses < least && !is_exact {
                    let room = least - (misses - bound);
                    let (later, cell) = self.best(&part, hits, room)?;
                    self.known.insert((hits, part), (later, cell.is_some()));
                    misses += later - bound;
                }
            }
            if misses < least {
                (least, choice) = (misses, Some(cell));
            }
        }
        Some((least, choice))
    }

    /// The layouts by their answers to a shot, each with the hits then.
    fn split(&mut self, layouts: &[u16], hits: Cells, cell: usize) -> Vec<(Cells, Vec<u16>)> {
        self.budget = self.budget.saturating_sub(layouts.len());
        let (after, mut parts) = (hits | 1 << cell, Vec::<(Option<Shot>, Vec<u16>)>::new());
        for &index in layouts {
            let ship = self.layouts[usize::from(index)].ships[cell];
            let shot = ship.map(|(cells, answers)| answers[usize::from(cells & !after == 0)]);
            match parts.iter_mut().find(|(known, _)| *known == shot) {
                Some((_, part)) => part.push(index),
                None => parts.push((shot, vec![index])),
            }
        }
        Vec::from_iter(
            parts
                .into_iter()
                .map(|(shot, it)| (shot.map_or(hits, |_| after), it)),
        )
    }

    /// The unshot cells with the layouts that cover them, the likeliest first.
    fn ranked(&self, layouts: &[u16], hits: Cells) -> Vec<(usize, u32)> {
        let mut found = [0; Cells::BITS as usize];
        for &index in layouts {
            bits(self.layouts[usize::from(index)].cells & !hits).for_each(|it| found[it] += 1);
        }
        let mut ranked = Vec::from_iter(found.into_iter().enumerate().filter(|it| it.1 > 0));
        ranked.sort_by_key(|it| Reverse(it.1));
        ranked
    }

    /// A lower bound on the misses, and whether it is exact. No run of misses can rule out layouts
    /// faster than the likeliest cells would if they shared none.
    fn bound(&self, layouts: &[u16], hits: Cells) -> (u32, bool) {
        if let Some(&known) = self.known.get(&(hits, layouts.to_vec())) {
            return known;
        }
        let (size, ranked) = (layouts.len() as u32, self.ranked(layouts, hits));
        let (mut left, mut misses) = (size, 0);
        for &(_, found) in &ranked {
            left = left.saturating_sub(found);
            misses += left;
        }
        (misses, ranked.iter().all(|it| it.1 == size))
    }
}

impl Hidden {
    fn new(reveal: Reveal, open: &[Cell], fleet: &[Ship]) -> Hidden {
        let (mut cells, mut ships) = (0, vec![None; open.len()]);
        for (index, &ship) in fleet.iter().enumerate() {
            let own = (0..open.len()).filter(|&it| ship.covers(open[it]));
            let own: Cells = own.map(|it| 1 << it).sum();
            for cell in bits(own) {
                let answers =
                    [false, true].map(|sinks| answer(reveal, index, ship, open[cell], sinks));
                ships[cell] = Some((own, answers));
            }
            cells |= own;
        }
        Hidden { cells, ships }
    }
}
