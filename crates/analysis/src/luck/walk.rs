//! Goes through a game, and finds each shot's luck in each feature.

use bship_core::{Cell, Cpu, Layout, Reveal, Rng, Shot, Touching};

use super::belief::Belief;
use super::features::{FEATURES, Features, HuntCache, add, features};
use super::gibbs::{Draws, strike_chances};
use super::tables::FleetTables;

/// The work that a game may take, for each cell and ship. A position's work is its number of
/// assignments and of struck domains. The sweeps dwindle as the allowance is spent, and after that
/// the game's shots carry no luck. Only play that leaves many hits open comes near it.
const ALLOWANCE: usize = 4;
/// The allowance is multiplied by this where the rules leave hits open for every player.
const OPEN_HITS_FACTOR: usize = 8;
/// A shot's sweeps are this ÷ √(a sweep's work), which gives the least noise for the work in all.
const SWEEPS: usize = 150;
/// The same once the hits' ships are known, when a sweep has far less noise.
const SWEEPS_IF_SETTLED: usize = 30;
/// The sweeps for the last ship afloat, if its moves can be refused.
const SWEEPS_FOR_LAST_SHIP: usize = 8;
/// A guess that plays out the searches is close enough for the noise of the chances to matter more.
const SWEEPS_FACTOR_WITH_SEARCHES: usize = 2;
/// The work of moving a ship, in checks of an assignment.
const WORK_PER_MOVE: usize = 4;

/// A shot that carries luck.
pub(super) struct ShotLuck<'a> {
    /// Its index among the game's shots.
    pub(super) index: usize,
    /// The features after its answer.
    pub(super) after: &'a Features,
    /// Those features less their mean over the answers that it could have had.
    pub(super) luck: &'a Features,
}

/// Calls `visit` for each shot that carries luck. Returns `None` if it stopped before the last shot.
///
/// Whether a shot is visited depends on the shots before it, and on whether the belief still holds
/// the true assignment. The sampler's chances are conditional on both, so stopping brings no bias.
pub(super) fn walk<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    layout: &Layout,
    shots: &[Shot],
    rng: &mut Rng,
    visit: &mut dyn FnMut(ShotLuck),
) -> Option<()> {
    let mut belief = Belief::new(fleet);
    let mut truth = TrueLayout::new(fleet, layout)?;
    truth.shuffle_twins(fleet, rng);

    let factor = if fleet.has_searches() {
        SWEEPS_FACTOR_WITH_SEARCHES
    } else {
        1
    };
    let allowance = allowance(fleet);
    let mut left = allowance;
    let mut hunts = HuntCache::new();
    for (index, &shot) in shots.iter().enumerate() {
        if !belief.is_unshot(shot.cell()) {
            continue;
        }
        left = left.checked_sub(belief.assignments.len() + belief.struck_domains().len())?;
        let sweeps = (factor * sweeps(&belief) * left).div_ceil(allowance).max(1);

        let taken = take_shot(&belief, &truth, shot, sweeps, &mut hunts, rng)?;
        visit(ShotLuck {
            index,
            after: &taken.features,
            luck: &taken.luck,
        });
        belief = taken.belief;
        truth.strike(fleet, shot.cell());
    }
    Some(())
}

/// The work that one game may take.
fn allowance<const WORDS: usize>(fleet: &FleetTables<WORDS>) -> usize {
    let hits_stay_open = match fleet.rules.reveal() {
        Reveal::Nothing => true,
        Reveal::Sunk if fleet.rules.touching() == Touching::Any => true,
        _ => fleet.salvo > 1,
    };
    let factor = if hits_stay_open { OPEN_HITS_FACTOR } else { 1 };
    ALLOWANCE * fleet.rules.board().area() * fleet.ships.len() * factor
}

/// The sweeps of the Gibbs sampler that a shot from this belief deserves.
pub(super) fn sweeps<const WORDS: usize>(belief: &Belief<WORDS>) -> usize {
    let ships_afloat = |row: &[u32]| {
        let domains = row.iter().map(|&domain| &belief.domains[domain as usize]);
        domains.filter(|domain| domain.unhit > 0).count()
    };
    let afloat = belief.rows().map(ships_afloat).max().unwrap_or(0);
    if afloat <= 1 && belief.fleet.is_ship_by_ship() {
        return SWEEPS_FOR_LAST_SHIP;
    }
    // With no ship in another's way, one sweep is exact.
    if afloat <= 1 {
        return 1;
    }

    let work = belief.assignments.len() + WORK_PER_MOVE * afloat;
    let sweeps = if belief.assignments.len() == 1 {
        SWEEPS_IF_SETTLED
    } else {
        SWEEPS
    };
    // A larger fleet is more crowded, and its chain mixes more slowly.
    let crowding = if belief.fleet.ships.len() > 6 { 2 } else { 1 };
    (crowding * sweeps).div_ceil(work.isqrt())
}

/// What follows from one shot.
pub(super) struct TakenShot<'a, const WORDS: usize> {
    pub(super) belief: Belief<'a, WORDS>,
    /// The features of that belief.
    pub(super) features: Features,
    /// The shot's luck in each feature.
    pub(super) luck: Features,
}

/// Finds a shot's luck. Returns `None` if the belief has dropped the true assignment.
// It is large, so each caller must not get its own copy.
#[inline(never)]
pub(super) fn take_shot<'a, const WORDS: usize>(
    belief: &Belief<'a, WORDS>,
    truth: &TrueLayout,
    shot: Shot,
    sweeps: usize,
    hunts: &mut HuntCache<WORDS>,
    draws: &mut impl Draws,
) -> Option<TakenShot<'a, WORDS>> {
    Cpu::detect().run(
        #[inline(always)]
        || compute_shot(belief, truth, shot, sweeps, hunts, draws),
    )
}

#[inline(always)]
fn compute_shot<'a, const WORDS: usize>(
    belief: &Belief<'a, WORDS>,
    truth: &TrueLayout,
    shot: Shot,
    sweeps: usize,
    hunts: &mut HuntCache<WORDS>,
    draws: &mut impl Draws,
) -> Option<TakenShot<'a, WORDS>> {
    let assignment = truth.assignment(belief)?;
    let answers = belief.answers(shot.cell());
    let mut outcomes = belief.outcomes(shot.cell(), &answers);
    let actual = outcomes.iter().position(|&(answer, _)| answer == shot)?;
    let cell = belief.fleet.rules.board().index(shot.cell());
    let strikes = if outcomes.len() == 1 {
        Vec::new()
    } else {
        strike_chances(belief, truth, assignment, cell, sweeps, draws)
    };

    let mut actual_features = [0.0; FEATURES];
    let mut luck = [0.0; FEATURES];
    let mut chance_left = 1.0;
    for (number, (answer, next)) in outcomes.iter().enumerate().rev() {
        // The first answer, a miss if that is possible, has the chance that the others leave.
        let chance = if number == 0 {
            chance_left
        } else {
            strikes
                .iter()
                .zip(&answers)
                .filter(|&(_, &given)| given == Some(*answer))
                .map(|(chance, _)| chance)
                .sum()
        };
        chance_left -= chance;

        let features = features(next, hunts);
        add(&mut luck, f64::from(number == actual) - chance, &features);
        if number == actual {
            actual_features = features;
        }
    }

    let (_, belief) = outcomes.swap_remove(actual);
    Some(TakenShot {
        belief,
        features: actual_features,
        luck,
    })
}

/// The hidden layout, with its twins numbered as a belief numbers them.
pub(super) struct TrueLayout {
    /// Each ship's index among the placements of its length, and its index in the layout.
    pub(super) ships: Vec<(usize, usize)>,
    /// The ships that have been hit, as bits.
    struck: u32,
}

impl TrueLayout {
    /// Returns `None` if the layout does not have the fleet's ships.
    pub(super) fn new<const WORDS: usize>(
        fleet: &FleetTables<WORDS>,
        layout: &Layout,
    ) -> Option<TrueLayout> {
        let placement = |ship: usize| {
            let index = fleet.ships[ship].index;
            let hidden = layout.ships().get(index)?;
            let mut placements = fleet.table(ship).placements.iter();
            Some((placements.position(|placed| placed == hidden)?, index))
        };
        let ships = (0..fleet.ships.len())
            .map(placement)
            .collect::<Option<_>>()?;
        Some(TrueLayout { ships, struck: 0 })
    }

    /// Each ship's index among the placements of its length.
    #[inline(always)]
    pub(super) fn placements(&self) -> impl Iterator<Item = usize> {
        self.ships.iter().map(|&(placement, _)| placement)
    }

    /// The ships in the layout's order, in which a placer that goes ship by ship hid them.
    pub(super) fn order(&self) -> Vec<usize> {
        let mut order = vec![0; self.ships.len()];
        for (ship, &(_, index)) in self.ships.iter().enumerate() {
            order[index] = ship;
        }
        order
    }

    /// Puts twins in a random order. The chances assume that, whatever order the layout's source gave.
    fn shuffle_twins<const WORDS: usize>(&mut self, fleet: &FleetTables<WORDS>, rng: &mut Rng) {
        let mut first = 0;
        while let Some(ship) = fleet.ships.get(first) {
            let twins = ship.twins.count_ones() as usize;
            rng.shuffle(&mut self.ships[first..][..twins]);
            first += twins;
        }
    }

    /// The index of the assignment that holds this layout, or `None` if the belief has dropped it.
    #[inline(always)]
    fn assignment<const WORDS: usize>(&self, belief: &Belief<WORDS>) -> Option<usize> {
        let holds = |(&domain, placement): (&u32, usize)| {
            belief.domains[domain as usize]
                .placements
                .contains(placement)
        };
        belief
            .rows()
            .position(|row| row.iter().zip(self.placements()).all(holds))
    }

    /// Takes in a shot. A ship that is hit for the first time gets the lowest number of its free twins.
    pub(super) fn strike<const WORDS: usize>(&mut self, fleet: &FleetTables<WORDS>, cell: Cell) {
        let is_first_hit = |&ship: &usize| {
            self.struck & (1 << ship) == 0
                && fleet.table(ship).placements[self.ships[ship].0].covers(cell)
        };
        if let Some(ship) = (0..fleet.ships.len()).find(is_first_hit) {
            let first_twin = (fleet.ships[ship].twins & !self.struck).trailing_zeros();
            self.ships.swap(ship, first_twin as usize);
            self.struck |= 1 << first_twin;
        }
    }
}
