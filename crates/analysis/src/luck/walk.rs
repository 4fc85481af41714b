//! Goes through a game, and finds each shot's luck in each feature.

use bship_core::{Cell, Cpu, Layout, Reveal, Rng, Shot, Touching};

use super::belief::Belief;
use super::features::{FEATURES, Features, Searches, add, features};
use super::gibbs::{Draws, strike_chances};
use super::tables::Fleet;

/// A game's positions may have so many assignments and struck ships' domains in all, for each cell
/// and ship. Its later shots carry no luck, and the sweeps dwindle on the way.
/// Only play that leaves many hits open comes near.
const ALLOWANCE: usize = 4;
/// The allowance is so many times larger where the rules leave hits open for every player.
const IF_HITS_STAY_OPEN: usize = 8;
/// A shot's sweeps are this ÷ √(a sweep's work), which gives the least noise for the work in all.
const SWEEPS: usize = 150;
/// The same once the hits' ships are known, when a sweep has far less noise.
const SWEEPS_IF_SETTLED: usize = 30;
/// The work of moving a ship, in checks of an assignment.
const WORK_OF_A_MOVE: usize = 4;

/// A shot that carries luck.
pub(super) struct Step<'a> {
    /// Its index among the game's shots.
    pub(super) index: usize,
    /// The features after its answer.
    pub(super) after: &'a Features,
    /// Those features less their mean over the answers that it could have had.
    pub(super) luck: &'a Features,
}

/// Returns `None` if it stopped before the last shot.
///
/// Whether a shot is visited depends on the shots before it, and on whether the belief still holds
/// the true assignment. The sampler's chances are conditional on both, so stopping brings no bias.
pub(super) fn walk<const WORDS: usize>(
    fleet: &Fleet<WORDS>,
    layout: &Layout,
    shots: &[Shot],
    rng: &mut Rng,
    visit: &mut dyn FnMut(Step),
) -> Option<()> {
    let hits_stay_open = match fleet.rules.reveal() {
        Reveal::Nothing => true,
        Reveal::Sunk if fleet.rules.touching() == Touching::Any => true,
        _ => fleet.salvo > 1,
    };
    let mut allowance = ALLOWANCE * fleet.rules.board().area() * fleet.ships.len();
    allowance *= if hits_stay_open { IF_HITS_STAY_OPEN } else { 1 };
    let (mut belief, mut truth) = (Belief::new(fleet), Truth::new(fleet, layout)?);
    // The chances take twins to be in no order, whatever the layout's source made of them.
    let mut ship = 0;
    while let Some(member) = fleet.ships.get(ship) {
        let twins = member.twins.count_ones() as usize;
        rng.shuffle(&mut truth.placements[ship..][..twins]);
        ship += twins;
    }
    let (mut searches, mut left) = (Searches::new(), allowance);
    Cpu::detect().run(
        #[inline(always)]
        || {
            for (index, &shot) in shots.iter().enumerate() {
                if !belief.is_unshot(shot.cell()) {
                    continue;
                }
                let struck = belief.domains.len() - fleet.ships.len();
                left = left.checked_sub(belief.assignments.len() + struck)?;
                let sweeps = (sweeps(&belief) * left).div_ceil(allowance).max(1);
                let (after, luck);
                (belief, after, luck) =
                    take_shot(&belief, &truth, shot, sweeps, &mut searches, rng)?;
                visit(Step {
                    index,
                    after: &after,
                    luck: &luck,
                });
                truth.strike(fleet, shot.cell());
            }
            Some(())
        },
    )
}

fn sweeps<const WORDS: usize>(belief: &Belief<WORDS>) -> usize {
    let is_afloat = |&&domain: &&u32| belief.domains[domain as usize].unhit > 0;
    let afloat = belief
        .rows()
        .map(|row| row.iter().filter(is_afloat).count())
        .max();
    let work = belief.assignments.len() + WORK_OF_A_MOVE * afloat.unwrap_or(0);
    // A larger fleet is more crowded, and its chain mixes more slowly.
    let crowding = if belief.fleet.ships.len() > 6 { 2 } else { 1 };
    match (afloat, belief.assignments.len()) {
        // With no ship in another's way, one sweep is exact.
        (None | Some(..=1), _) => 1,
        (_, 1) => (crowding * SWEEPS_IF_SETTLED).div_ceil(work.isqrt()),
        _ => (crowding * SWEEPS).div_ceil(work.isqrt()),
    }
}

/// The belief after a shot, its features, and the shot's luck in them.
#[inline(always)]
pub(super) fn take_shot<'a, const WORDS: usize>(
    belief: &Belief<'a, WORDS>,
    truth: &Truth,
    shot: Shot,
    sweeps: usize,
    searches: &mut Searches<WORDS>,
    draws: &mut impl Draws,
) -> Option<(Belief<'a, WORDS>, Features, Features)> {
    let start = (&truth.placements[..], truth.assignment(belief)?);
    let answers = belief.answers(shot.cell());
    let mut outcomes = belief.outcomes(shot.cell(), &answers);
    let actual = outcomes.iter().position(|&(answer, _)| answer == shot)?;
    let cell = belief.fleet.rules.board().index(shot.cell());
    let strikes = match outcomes.len() {
        1 => Vec::new(),
        _ => strike_chances(belief, start, cell, sweeps, draws),
    };
    let (mut after, mut luck, mut rest) = ([0.0; FEATURES], [0.0; FEATURES], 1.0);
    for (number, (answer, next)) in outcomes.iter().enumerate().rev() {
        // The first answer, a miss if that can be, has the chance that the others leave.
        let giving_it = strikes
            .iter()
            .zip(&answers)
            .filter(|&(_, &given)| given == Some(*answer));
        let chance = if number == 0 {
            rest
        } else {
            giving_it.map(|(chance, _)| chance).sum()
        };
        rest -= chance;
        let features = features(next, searches);
        add(&mut luck, f64::from(number == actual) - chance, &features);
        if number == actual {
            after = features;
        }
    }
    Some((outcomes.swap_remove(actual).1, after, luck))
}

/// The hidden layout, with its twins numbered as a belief numbers them.
pub(super) struct Truth {
    placements: Vec<usize>,
    /// The ships that have been hit, as bits.
    struck: u32,
}

impl Truth {
    pub(super) fn new<const WORDS: usize>(fleet: &Fleet<WORDS>, layout: &Layout) -> Option<Truth> {
        let placement = |ship: usize| {
            let hidden = layout.ships().get(fleet.ships[ship].index)?;
            fleet
                .table(ship)
                .placements
                .iter()
                .position(|placed| placed == hidden)
        };
        let placements = (0..fleet.ships.len())
            .map(placement)
            .collect::<Option<_>>()?;
        Some(Truth {
            placements,
            struck: 0,
        })
    }

    /// `None` if the belief has dropped it.
    #[inline(always)]
    fn assignment<const WORDS: usize>(&self, belief: &Belief<WORDS>) -> Option<usize> {
        let holds = |(&domain, &placement): (&u32, &usize)| {
            belief.domains[domain as usize]
                .placements
                .contains(placement)
        };
        belief
            .rows()
            .position(|row| row.iter().zip(&self.placements).all(holds))
    }

    pub(super) fn strike<const WORDS: usize>(&mut self, fleet: &Fleet<WORDS>, cell: Cell) {
        let is_first_hit = |&ship: &usize| {
            self.struck >> ship & 1 == 0
                && fleet.table(ship).placements[self.placements[ship]].covers(cell)
        };
        if let Some(ship) = (0..fleet.ships.len()).find(is_first_hit) {
            let first_twin = (fleet.ships[ship].twins & !self.struck).trailing_zeros();
            self.placements.swap(ship, first_twin as usize);
            self.struck |= 1 << first_twin;
        }
    }
}
