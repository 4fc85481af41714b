//! Adds the free ships to a crowd of partial layouts that all weigh the same.

use std::hint::select_unpredictable;

use bship_core::Rng;

use super::berths::{BerthId, Berths, Kind, NO_BERTH};
use super::covers::{Covers, Partial};
use super::lineage::{Generation, Lineage, Step};

/// Where a ship seldom fits, the crowd goes on smaller after this many tries for each member.
const MOST_TRIES_EACH: usize = 32;

/// Whole layouts: the last generation of a lineage.
pub(super) struct Crowd {
    pub(super) lineage: Lineage,
    pub(super) size: usize,
    /// An estimate of the number of layouts that fit, times a constant of the position.
    pub(super) weight: f64,
}

impl Crowd {
    /// About `size` layouts; `None` if the crowd dies out.
    pub(super) fn grow<const WORDS: usize>(
        berths: &Berths<WORDS>,
        kinds: &[Kind],
        covers: Covers<WORDS>,
        size: usize,
        rng: &mut Rng,
    ) -> Option<Crowd> {
        let mut weight: f64 = covers.weights.iter().sum();
        if weight == 0.0 {
            return None;
        }
        let mut lineage = covers.lineage;
        let steps = share_out(&covers.weights, weight, size, rng);
        let cover_of = |step: &Step| covers.partials[usize::from(step.parent)];
        let mut partials: Vec<_> = steps.iter().map(cover_of).collect();
        let unplaced = (partials.iter()).fold(0, |all, partial| all | partial.unplaced);
        lineage.push(Generation {
            steps,
            is_free: false,
        });

        let mut spare = Vec::new();
        for kind in kinds.iter().filter(|kind| kind.ships & unplaced != 0) {
            let mut deck = kind.free.clone();
            rng.shuffle(&mut deck);
            deck.extend_from_within(..);
            let mut ships = kind.ships & unplaced;
            while ships != 0 {
                let ship = ships & ships.wrapping_neg();
                ships ^= ship;
                let deal = Deal {
                    berths,
                    deck: &deck,
                    ship,
                };
                let (steps, tries) = deal.extend(&partials, &mut spare, size, rng);
                if steps.is_empty() {
                    return None;
                }
                weight *= steps.len() as f64 / tries as f64;
                std::mem::swap(&mut partials, &mut spare);
                lineage.push(Generation {
                    steps,
                    is_free: true,
                });
            }
        }
        let size = partials.len();
        Some(Crowd {
            lineage,
            size,
            weight,
        })
    }
}

/// Gives each cover its share of a crowd, rounded by lot, and mixes them evenly: later steps try
/// the front of a crowd more often than its back.
fn share_out(weights: &[f64], total: f64, size: usize, rng: &mut Rng) -> Vec<Step> {
    // Steps of the golden section spread most evenly, and reach every place if coprime.
    let stride = (size * 618 / 1000..).find(|&stride| gcd(stride, size) == 1);
    let stride = stride.unwrap_or(1);
    let mut steps = vec![Step::default(); size];
    let (mut place, mut given) = (rng.below(size), 0);
    let mut due = rng.fraction();
    let last = weights.iter().rposition(|&weight| weight > 0.0);
    for (cover, weight) in weights.iter().enumerate() {
        due += weight / total * size as f64;
        // Rounding must leave no place empty.
        let until = if Some(cover) == last {
            size
        } else {
            size.min(due as usize)
        };
        for _ in given..until {
            steps[place].parent = cover as u16;
            place = (place + stride).min((place + stride).wrapping_sub(size));
        }
        given = given.max(until);
    }
    steps
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Deals one ship's free places to a crowd. Dealing from a deck, cut anew for each round, gives
/// every place the same chance as drawing would, with less noise and less work.
struct Deal<'a, const WORDS: usize> {
    berths: &'a Berths<WORDS>,
    /// The places in a shuffled order, twice over, so that a round may start anywhere.
    deck: &'a [BerthId],
    /// The ship's bit.
    ship: u32,
}

impl<const WORDS: usize> Deal<'_, WORDS> {
    /// Goes round the parents until about `size` have taken the ship without conflict, or had it
    /// already. Returns the children's steps and the number of tries.
    fn extend(
        &self,
        parents: &[Partial<WORDS>],
        children: &mut Vec<Partial<WORDS>>,
        size: usize,
        rng: &mut Rng,
    ) -> (Vec<Step>, usize) {
        // A round goes on when the crowd is nearly full, rather than ending in many short ones.
        const SHORTEST_ROUND: usize = 16;
        let places = self.deck.len() / 2;
        children.resize(size + SHORTEST_ROUND, parents[0]);
        let mut steps = vec![Step::default(); size + SHORTEST_ROUND];
        let (mut born, mut tries, mut next) = (0, 0, 0);
        while born < size && tries < MOST_TRIES_EACH * size {
            let round = (size - born)
                .max(SHORTEST_ROUND)
                .min(places)
                .min(parents.len() - next);
            let hand = &self.deck[rng.below(places)..][..round];
            let room = (&mut children[born..][..round], &mut steps[born..][..round]);
            born += self.deal_round(hand, &parents[next..][..round], next as u16, room);
            tries += round;
            next = if next + round == parents.len() {
                0
            } else {
                next + round
            };
        }
        children.truncate(born);
        steps.truncate(born);
        (steps, tries)
    }

    /// Every try is written, and one that conflicts is written over: there is no branch to guess.
    #[inline]
    fn deal_round(
        &self,
        hand: &[BerthId],
        parents: &[Partial<WORDS>],
        first_parent: u16,
        (children, steps): (&mut [Partial<WORDS>], &mut [Step]),
    ) -> usize {
        let (mut born, mut parent) = (0, first_parent);
        for (&dealt, Partial { denied, unplaced }) in hand.iter().zip(parents) {
            let berth = select_unpredictable(unplaced & self.ship != 0, dealt, NO_BERTH);
            let place = self.berths.get(berth);
            let fits = !place.body.meets(denied);
            children[born] = Partial {
                denied: denied.with(&place.zone),
                unplaced: *unplaced,
            };
            steps[born] = Step { parent, berth };
            born += usize::from(fits);
            parent += 1;
        }
        born
    }
}
