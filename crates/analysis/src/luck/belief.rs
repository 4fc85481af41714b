//! What the answers so far leave open: the ways to assign the hits to the ships.
//!
//! An [`Assignment`] gives each ship a [`Domain`], the placements on which it explains its share of
//! the hits. Assignments have most of their domains in common, so each domain is stored once, and an
//! assignment has a *row* of indices to them. Ships are taken to be independent within their domains.

use bship_core::{Cell, Detail, Mask, Outcome, Reveal, Shot, announce};

use super::tables::{FleetTables, LengthTable, select};

/// The placements on which one ship covers certain hits and no others, and gives their answers.
#[derive(Clone, Copy)]
pub(super) struct Domain<const WORDS: usize> {
    pub(super) placements: Mask<WORDS>,
    /// The number of placements.
    pub(super) size: u32,
    /// The sum of their weights.
    pub(super) weight: f64,
    pub(super) ship: usize,
    /// How many of the ship's cells have not been hit.
    pub(super) unhit: usize,
    /// The sum of the chances of the assignments that have it.
    pub(super) chance: f64,
}

/// One way to share the hits among the ships. Of twins, the first to be hit has the lowest number.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    /// The ships with no hit, as bits.
    pub(super) free: u32,
    /// How many numberings of twins it stands for.
    numberings: f64,
    /// Its share of the layouts, if ships could conflict on unshot cells.
    pub(super) chance: f64,
}

/// The assignments that fit the answers so far. It depends on nothing else, and so tells nothing
/// more of the true layout.
#[derive(Clone)]
pub(super) struct Belief<'a, const WORDS: usize> {
    pub(super) fleet: &'a FleetTables<WORDS>,
    /// Each ship's domain with no hit, and then the others that are in use.
    pub(super) domains: Vec<Domain<WORDS>>,
    pub(super) assignments: Vec<Assignment>,
    /// For each assignment, each ship's index in `domains`.
    rows: Vec<u32>,
    /// The count of layouts that the assignments' chances are shares of.
    pub(super) weight: f64,
    pub(super) unshot: Mask<WORDS>,
    /// The unshot cells that the rules leave to a ship with no hit.
    pub(super) open: Mask<WORDS>,
    /// How many of the fleet's cells have not been hit.
    pub(super) unhit: usize,
}

impl<'a, const WORDS: usize> Belief<'a, WORDS> {
    /// The belief before the first shot.
    pub(super) fn new(fleet: &'a FleetTables<WORDS>) -> Self {
        let ships = fleet.ships.len();
        let anywhere = |ship| {
            let table = fleet.table(ship);
            Domain {
                placements: table
                    .through
                    .iter()
                    .fold(Mask::EMPTY, |all, &some| all | some),
                size: table.placements.len() as u32,
                weight: table.placements.len() as f64,
                ship,
                unhit: table.length,
                chance: 1.0,
            }
        };
        let board = Mask::of(fleet.rules.board(), fleet.rules.board().cells());
        Belief {
            fleet,
            domains: (0..ships).map(anywhere).collect(),
            assignments: vec![Assignment {
                free: u32::MAX >> (32 - ships),
                numberings: 1.0,
                chance: 1.0,
            }],
            rows: (0..ships as u32).collect(),
            weight: 1.0,
            unshot: board,
            open: board,
            unhit: fleet.rules.fleet().iter().sum(),
        }
    }

    /// Each assignment's domains, by ship.
    #[inline(always)]
    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.rows.chunks_exact(self.fleet.ships.len())
    }

    /// Each ship's domain with no hit.
    #[inline(always)]
    pub(super) fn free_domains(&self) -> &[Domain<WORDS>] {
        &self.domains[..self.fleet.ships.len()]
    }

    /// The domains that have hits.
    #[inline(always)]
    pub(super) fn struck_domains(&self) -> &[Domain<WORDS>] {
        &self.domains[self.fleet.ships.len()..]
    }

    /// Each set of ships that may be the free ones, with its chance.
    #[inline(always)]
    pub(super) fn free_sets(&self) -> Vec<(u32, f64)> {
        let mut sets: Vec<(u32, f64)> = Vec::new();
        for assignment in &self.assignments {
            match sets.iter_mut().find(|(free, _)| *free == assignment.free) {
                Some((_, chance)) => *chance += assignment.chance,
                None => sets.push((assignment.free, assignment.chance)),
            }
        }
        sets
    }

    /// Whether the cell is on the board and has no answer.
    pub(super) fn is_unshot(&self, cell: Cell) -> bool {
        let board = self.fleet.rules.board();
        board.contains(cell) && self.unshot.contains(board.index(cell))
    }

    /// For each domain, the answer that its ship gives if it lies on the cell; `None` if it cannot.
    #[inline(always)]
    pub(super) fn answers(&self, cell: Cell) -> Vec<Option<Shot>> {
        let rules = &self.fleet.rules;
        let mut answers = Vec::with_capacity(self.domains.len());
        for domain in &self.domains {
            let table = self.fleet.table(domain.ship);
            let through = domain.placements & table.through[rules.board().index(cell)];
            if through.is_empty() || domain.chance == 0.0 {
                answers.push(None);
                continue;
            }

            let sinks = domain.unhit == 1 && rules.reveal() != Reveal::Nothing;
            let index = self.fleet.ships[domain.ship].index as u8;
            let length = table.length as u8;
            let detail = match rules.reveal() {
                Reveal::EveryHit => Detail::Ship { index, length },
                Reveal::Length if sinks => Detail::Length(length),
                Reveal::Cells if sinks => Detail::Cells(table.placements[select(&through, 0)]),
                _ => Detail::None,
            };
            let outcome = if sinks { Outcome::Sunk } else { Outcome::Hit };
            answers.push(Some(announce(cell, outcome, detail)));
        }
        answers
    }

    /// Each answer that some assignment allows at an unshot cell, and the belief that follows it.
    #[inline(always)]
    pub(super) fn outcomes(&self, cell: Cell, answers: &[Option<Shot>]) -> Vec<(Shot, Self)> {
        let mut shots = vec![bship_core::miss(cell)];
        for &shot in answers.iter().flatten() {
            if !shots.contains(&shot) {
                shots.push(shot);
            }
        }

        let mut outcomes = Vec::with_capacity(shots.len());
        for shot in shots {
            if let Some(after) = self.after(shot, answers) {
                outcomes.push((shot, after));
            }
        }
        outcomes
    }

    /// The belief after a shot at an unshot cell, whose `answers` are given. `None` if no
    /// assignment allows it.
    #[inline(always)]
    pub(super) fn after(&self, shot: Shot, answers: &[Option<Shot>]) -> Option<Self> {
        let fleet = self.fleet;
        let cell = fleet.rules.board().index(shot.cell());
        let (domains, struck) = self.split_domains(shot, answers);
        let mut unshot = self.unshot;
        unshot.remove(cell);
        let denied = if shot.is_hit() {
            fleet.denied[cell]
        } else {
            Mask::EMPTY
        };
        let mut after = Belief {
            fleet,
            domains,
            assignments: Vec::with_capacity(self.assignments.len()),
            rows: Vec::with_capacity(self.rows.len()),
            weight: 0.0,
            unshot,
            open: self.open & unshot & !denied,
            unhit: self.unhit.checked_sub(usize::from(shot.is_hit()))?,
        };

        for (&assignment, row) in self.assignments.iter().zip(self.rows()) {
            if shot.is_hit() {
                after.push_each_reading(assignment, row, &struck);
            } else {
                after.push(assignment, row, 0, row[0]);
            }
        }
        after.keep_likeliest();
        after.normalise();
        if after.assignments.is_empty() {
            return None;
        }
        Some(after)
    }

    /// Splits the domains by a shot. Each keeps its index for the placements that stay clear of the
    /// shot, and gets a new one for those that give its answer. Returns the domains, and each old
    /// one's new index, or 0 if it has none.
    #[inline(always)]
    fn split_domains(
        &self,
        shot: Shot,
        answers: &[Option<Shot>],
    ) -> (Vec<Domain<WORDS>>, Vec<u32>) {
        let cell = self.fleet.rules.board().index(shot.cell());
        let striking = answers.iter().filter(|&&answer| answer == Some(shot));
        let mut domains = Vec::with_capacity(self.domains.len() + striking.count());
        domains.extend_from_slice(&self.domains);
        let mut struck = vec![0; domains.len()];
        for (index, &before) in self.domains.iter().enumerate() {
            let table = self.fleet.table(before.ship);
            let ruled_out = if shot.is_hit() {
                &table.near
            } else {
                &table.through
            };
            domains[index] = before.narrowed(table, before.placements & !ruled_out[cell], 0);
            if answers[index] == Some(shot) {
                struck[index] = domains.len() as u32;
                domains.push(before.narrowed(table, before.placements & table.through[cell], 1));
            }
        }
        (domains, struck)
    }

    /// Adds an assignment for each ship that could have taken a hit. `struck` is as
    /// [`split_domains`](Self::split_domains) returns it.
    #[inline(always)]
    fn push_each_reading(&mut self, assignment: Assignment, row: &[u32], struck: &[u32]) {
        for (ship, &domain) in row.iter().enumerate() {
            let bit = 1 << ship;
            let twins = if assignment.free & bit == 0 {
                bit
            } else {
                assignment.free & self.fleet.ships[ship].twins
            };
            // The first of several free twins stands for them all.
            let is_first_twin = twins & (bit - 1) == 0;
            let struck_domain = struck[domain as usize];
            if struck_domain > 0 && is_first_twin {
                let assignment = Assignment {
                    free: assignment.free & !bit,
                    numberings: assignment.numberings * f64::from(twins.count_ones()),
                    ..assignment
                };
                self.push(assignment, row, ship, struck_domain);
            }
        }
    }

    /// Adds an assignment in which one ship has a new domain, unless some domain is empty.
    #[inline(always)]
    fn push(&mut self, assignment: Assignment, row: &[u32], ship: usize, domain: u32) {
        let first = self.rows.len();
        let mut chance = assignment.numberings;
        for (other, &old) in row.iter().enumerate() {
            let domain = if other == ship { domain } else { old };
            chance *= self.domains[domain as usize].weight;
            self.rows.push(domain);
        }
        if chance > 0.0 {
            self.assignments.push(Assignment {
                chance,
                ..assignment
            });
        } else {
            self.rows.truncate(first);
        }
    }

    /// Drops the least likely assignments, if there are too many.
    fn keep_likeliest(&mut self) {
        if self.assignments.len() > self.fleet.max_assignments {
            let mut all: Vec<_> = self.assignments.iter().copied().zip(self.rows()).collect();
            all.sort_by(|(one, _), (other, _)| other.chance.total_cmp(&one.chance));
            all.truncate(self.fleet.max_assignments);
            let rows = all.iter().flat_map(|&(_, row)| row).copied().collect();
            self.assignments = all.iter().map(|&(assignment, _)| assignment).collect();
            self.rows = rows;
        }
    }

    /// Turns counts into chances, and drops the domains that no assignment has.
    #[inline(always)]
    fn normalise(&mut self) {
        let ships = self.fleet.ships.len();
        self.weight = self
            .assignments
            .iter()
            .map(|assignment| assignment.chance)
            .sum();
        let rows = self.rows.chunks_exact(ships);
        for (assignment, row) in self.assignments.iter_mut().zip(rows) {
            assignment.chance /= self.weight;
            for &domain in row {
                self.domains[domain as usize].chance += assignment.chance;
            }
        }

        // The free domains stay even when unused, since they are found by their ships' numbers.
        let mut new_index = Vec::with_capacity(self.domains.len());
        let mut kept = 0;
        self.domains.retain(|domain| {
            let stays = new_index.len() < ships || domain.chance > 0.0;
            new_index.push(kept);
            kept += u32::from(stays);
            stays
        });
        for domain in &mut self.rows {
            *domain = new_index[*domain as usize];
        }
    }
}

impl<const WORDS: usize> Domain<WORDS> {
    /// The domain with fewer placements, after `new_hits` more hits on its ship.
    #[inline(always)]
    fn narrowed(
        self,
        table: &LengthTable<WORDS>,
        placements: Mask<WORDS>,
        new_hits: usize,
    ) -> Self {
        Domain {
            placements,
            size: placements.count(),
            weight: table.weigh(placements),
            unhit: self.unhit - new_hits,
            chance: 0.0,
            ..self
        }
    }
}
