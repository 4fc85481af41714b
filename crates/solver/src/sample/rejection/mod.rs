//! Rejection sampling, for the many positions in which a fair share of all draws fit.
//!
//! A draw takes one of the [`covers`], weighted by the number of ways to add its free ships. Each free
//! ship is then dealt a placement from its [`deck`] with no regard for the others, and the draw is
//! rejected if two ships conflict. Only the cells are [counted](counts), so a layout is just a mask and
//! need not remember its ships. That makes this several times as fast as a
//! [`Sampler`](super::Sampler).
//!
//! The sampler follows one game, and a shot changes little. So nothing is built again that can be
//! filtered: the decks last through the game, and the covers and the sampled [`layouts`] last until
//! the next hit. The draws and their order fix the games of `monte-carlo`.

mod counts;
mod covers;
mod deck;
mod filter;
mod layouts;
mod tables;

use std::ops::RangeInclusive;
use std::sync::Arc;

use bship_core::{Cpu, MAX_SHIPS, Rng, Rules, bits};

use super::resampling::Systematic;
use crate::position::{Position, ShotMasks};
pub use counts::CellCounts;
use covers::CoverList;
use deck::{Deck, Pass};
use layouts::Layouts;
use tables::RejectionTables;

/// The draws of one round. More samples take more rounds, so that memory stays flat.
const ROUND: RangeInclusive<usize> = 64..=2048;
/// Where a fitting layout takes more draws than this, growing particles is quicker.
const MAX_DRAWS_PER_LAYOUT: u64 = 48;

/// Counts how many sampled layouts cover each cell, shot after shot of one game.
///
/// Make one for a set of rules, and give each game a clone of it. Clones share their tables.
#[derive(Clone)]
pub struct RejectionSampler {
    cpu: Cpu,
    game: AnySize,
    counts: CellCounts,
}

/// The work is in proportion to the words that a set of cells takes.
#[derive(Clone)]
enum AnySize {
    Small(Box<GameSampler<2>>),
    Medium(Box<GameSampler<4>>),
    Large(Box<GameSampler<11>>),
}

impl RejectionSampler {
    /// A sampler that counts `samples` layouts with these instructions. Its counts are the same with
    /// any. Returns `None` if the fleet has 64 cells or more.
    pub fn on(cpu: Cpu, rules: &Rules, samples: usize) -> Option<RejectionSampler> {
        if rules.fleet().iter().sum::<usize>() > layouts::MAX_FLEET_CELLS {
            return None;
        }
        let game = match rules.board().area().div_ceil(u64::BITS as usize) {
            ..=2 => AnySize::Small(GameSampler::new(rules, samples)),
            3..=4 => AnySize::Medium(GameSampler::new(rules, samples)),
            _ => AnySize::Large(GameSampler::new(rules, samples)),
        };
        Some(RejectionSampler {
            cpu,
            game,
            counts: CellCounts::new(rules.board()),
        })
    }

    /// Counts layouts that fit a position. Returns `None` if fitting draws are rare, or if the hits can
    /// be covered in too many ways.
    ///
    /// All positions must be of one game, but need not come in order: one may have misses that were
    /// only supposed, and that the next lacks.
    pub fn count(&mut self, position: &Position, rng: &mut Rng) -> Option<&CellCounts> {
        let counts = &mut self.counts;
        match &mut self.game {
            AnySize::Small(game) => game.count(self.cpu, position, counts, rng),
            AnySize::Medium(game) => game.count(self.cpu, position, counts, rng),
            AnySize::Large(game) => game.count(self.cpu, position, counts, rng),
        }?;
        Some(counts)
    }
}

/// All that is carried from one position of a game to the next.
#[derive(Clone)]
struct GameSampler<const WORDS: usize> {
    tables: Arc<RejectionTables<WORDS>>,
    samples: usize,
    /// The shots of the last position.
    shots: ShotMasks<WORDS>,
    covers: CoverList<WORDS>,
    /// A deck for each of the tables' lengths.
    decks: Vec<Deck<WORDS>>,
    /// The sampled layouts. They are kept from shot to shot, unless they are more than a round's.
    layouts: Layouts<WORDS>,
}

impl<const WORDS: usize> GameSampler<WORDS> {
    fn new(rules: &Rules, samples: usize) -> Box<Self> {
        let tables = RejectionTables::new(rules);
        Box::new(GameSampler {
            samples,
            shots: ShotMasks::default(),
            covers: CoverList::default(),
            decks: vec![Deck::default(); tables.lengths.len()],
            layouts: Layouts::new(rules),
            tables: Arc::new(tables),
        })
    }

    fn count(
        &mut self,
        cpu: Cpu,
        position: &Position,
        counts: &mut CellCounts,
        rng: &mut Rng,
    ) -> Option<()> {
        self.move_to(cpu, position)?;
        counts.clear();
        if self.list_all_layouts() {
            self.layouts.count(cpu, counts);
            self.layouts.clear();
            return Some(());
        }

        let mut missing = self.samples - self.layouts.len();
        let mut size = missing;
        let mut drawn = 0;
        let mut found = 0;
        while missing > 0 {
            size = size.clamp(*ROUND.start(), *ROUND.end());
            let first_new = self.layouts.len();
            self.draw(cpu, size, rng)?;
            drawn += size as u64;
            found += (self.layouts.len() - first_new) as u64;
            if found * MAX_DRAWS_PER_LAYOUT < drawn {
                self.layouts.truncate(first_new);
                return None;
            }

            self.layouts.thin_evenly(first_new, missing, rng);
            missing -= self.layouts.len() - first_new;
            if self.samples > *ROUND.end() {
                self.layouts.count(cpu, counts);
                self.layouts.clear();
            }
            // Drawing a little more than the yield so far asks for makes the next round the last.
            size = (missing as u64 * (drawn + drawn / 8) / found) as usize;
        }
        self.layouts.count(cpu, counts);
        Some(())
    }

    /// Brings the layouts, the covers and the decks up to date. Returns `None` if the covers are too
    /// many to list.
    fn move_to(&mut self, cpu: Cpu, position: &Position) -> Option<()> {
        let shots = position.masks();
        if shots.adds_only_misses_to(&self.shots) {
            self.layouts.retain_clear_of(cpu, shots.misses());
            self.covers.retain_clear_of(shots.misses());
        } else {
            self.layouts.clear();
            self.covers.forget();
        }
        self.shots = shots;
        self.covers.ensure_listed(&self.tables, position)?;

        cpu.run(
            #[inline(always)]
            || {
                for kind in self.covers.free_kinds() {
                    self.decks[kind.rank].update(&self.tables, kind.rank, &shots);
                }
            },
        );
        self.covers.weigh(|rank| self.decks[rank].len());
        Some(())
    }

    /// Replaces the samples with every layout that fits, if no cover leaves two ships free and there
    /// are no more layouts to try than samples wanted. Returns whether it did. The layouts weigh the
    /// same, since each stands for all orders of its twins.
    fn list_all_layouts(&mut self) -> bool {
        let last_deck = |unplaced: u32| {
            let mut kinds = self.covers.free_kinds();
            let kind = kinds.find(|kind| kind.ships & unplaced != 0)?;
            Some(&self.decks[kind.rank])
        };

        let mut to_try = 0;
        for cover in self.covers.all() {
            to_try += last_deck(cover.unplaced).map_or(1, Deck::len);
            if cover.unplaced.count_ones() > 1 || to_try > self.samples {
                return false;
            }
        }

        self.layouts.clear();
        for cover in self.covers.all() {
            match last_deck(cover.unplaced) {
                Some(deck) => self.layouts.push_each_completion(cover.cells, deck),
                None => self.layouts.push(cover.cells),
            }
        }
        true
    }

    /// Makes `size` draws, and adds those that fit to the layouts. Returns `None` if no cover has any
    /// weight.
    fn draw(&mut self, cpu: Cpu, size: usize, rng: &mut Rng) -> Option<()> {
        let GameSampler {
            covers,
            decks,
            layouts,
            ..
        } = self;
        let first_new = layouts.len();
        layouts.reserve(size);
        let mut passes = [Pass::default(); MAX_SHIPS];
        cpu.run(
            #[inline(always)]
            || {
                let mut shares = Systematic::new(covers.total_weight(), size, rng)?;
                // Neighbouring covers mostly lack the same ships, and are dealt them together.
                let groups = covers
                    .all()
                    .chunk_by(|one, other| one.unplaced == other.unplaced);
                for group in groups {
                    let first = layouts.len();
                    let runs = group
                        .iter()
                        .map(|cover| (&cover.cells, shares.copies(cover.weight)));
                    layouts.push_runs(runs);
                    if layouts.len() == first {
                        continue;
                    }
                    for kind in covers.free_kinds() {
                        for ship in bits(kind.ships & group[0].unplaced) {
                            layouts.deal(first, &decks[kind.rank], &mut passes[ship], rng);
                        }
                    }
                }
                layouts.retain_legal(first_new);
                Some(())
            },
        )
    }
}
