//! The critic, which estimates the misses still to come. It teaches the deep planner's networks, and
//! judges the leaves of the search of `effort=max`.

use bship_core::{Cell, Detail, Outcome, announce};
use bship_solver::{Counter, Counts, Cpu, Position};

use super::{Network, PHASES, ShipSearch, Summary};

/// The misses that one unit of the critic's output stands for.
pub const MISSES_PER_OUTPUT: f32 = 4.0;

/// The number of things that it is told about a position.
pub const INPUTS: usize = 63;

/// What it is told about a position.
pub type Inputs = [f32; INPUTS];

/// Judges positions of the classic rules.
pub struct Critic<'a> {
    /// One network for each phase.
    pub networks: [&'a Network; PHASES],
    /// The instructions to use.
    pub cpu: Cpu,
    /// This counts the positions after a shot.
    pub counter: Counter,
}

/// A position that has been judged.
pub struct Node {
    /// The position.
    pub position: Position,
    /// The counts of its layouts.
    pub counts: Counts,
    /// What was worked out from those counts.
    pub summary: Summary,
    /// What the critic was told.
    pub inputs: Inputs,
    /// The critic's estimate of the misses to come.
    pub misses: f32,
}

impl Critic<'_> {
    /// Judges a position.
    pub fn node(&self, position: Position, counts: Counts) -> Node {
        let summary = Summary::new(self.cpu, &position, &counts, position.shot());
        let inputs = self.cpu.run(
            #[inline(always)]
            || describe(&summary, counts.layouts()),
        );
        let activations = self.networks[summary.phase].activations(self.cpu, &inputs);
        let misses = if summary.is_settled() {
            0.0
        } else {
            MISSES_PER_OUTPUT * Network::output(&activations)
        };
        Node {
            position,
            counts,
            summary,
            inputs,
            misses,
        }
    }

    /// The position after each answer that a shot can get, and whether it is a miss.
    pub fn answers(&mut self, before: &Node, cell: Cell) -> Vec<(Node, bool)> {
        let mut counts = before.counts.clone();
        let before = &before.position;
        let after = |outcome, detail| {
            let mut position = before.clone();
            position.record(announce(cell, outcome, detail));
            position
        };

        // These are the answers other than a plain hit: a miss, and each possible sinking.
        let is_hit_after_shot = |other| other == cell || before.hits().contains(other);
        let mut others = vec![(after(Outcome::Miss, Detail::None), true)];
        if before
            .rules()
            .board()
            .neighbours(cell)
            .any(is_hit_after_shot)
        {
            for length in 2..=5 {
                let ships = before.ships().iter().find(|ship| ship.length() == length);
                let mut through = ships.into_iter().flat_map(|ships| ships.through(cell));
                if through.any(|ship| ship.cells().all(is_hit_after_shot)) {
                    others.push((after(Outcome::Sunk, Detail::Length(length as u8)), false));
                }
            }
        }

        let mut answers = Vec::with_capacity(3);
        for (position, is_miss) in others {
            let later = self.counter.count(&position, u64::MAX);
            if let Some(later) = later.filter(|later| later.layouts() > 0).cloned() {
                counts.subtract(&later);
                answers.push((self.node(position, later), is_miss));
            }
        }
        // A plain hit is the costliest to count, so it gets what is left.
        if counts.layouts() > 0 {
            answers.push((self.node(after(Outcome::Hit, Detail::None), counts), false));
        }
        answers
    }
}

/// The critic's inputs. Each is scaled to be of about the size of 1.
#[inline(always)]
fn describe(summary: &Summary, layouts: u128) -> Inputs {
    let maps = &summary.maps;
    let hit = maps.hit;
    let hit_ships = maps
        .hit_ships
        .iter()
        .map(|(_, [across, down])| (*across + *down).sum());
    let mut inputs = Vec::with_capacity(INPUTS);
    inputs.extend([
        1.0,
        libm::logf(layouts as f32) / 10.0,
        summary.chance.max(),
        (summary.chance * summary.chance).sum() / 2.0,
        hit.max(),
        hit.sum() / 3.0,
        (hit * hit).sum() / 2.0,
        hit.map(f32::sqrt).sum() / 6.0,
        (hit - hit * hit).sum(),
        (summary.chance - hit).max() * 4.0,
        hit_ships.sum(),
        (summary.free_ships[1] - 1.0).max(0.0),
    ]);
    inputs.extend(summary.free_ships);

    // For each length, these measure how many places are effectively left to its ships.
    let mut room = [[0.0; 3]; 4];
    for free in &maps.free {
        let kind = free.window.length - 2;
        let ships = summary.free_ships[kind];
        let squares = (free.placed[0] * free.placed[0] + free.placed[1] * free.placed[1]).sum();
        let places = ships * ships / squares.max(1e-20) / 60.0;
        let spread = ships * ships / (free.cover * free.cover).sum().max(1e-20);
        room[kind] = [places, places.sqrt(), spread / 4.0].map(|room| room * ships.min(1.0));
    }
    inputs.extend(room.as_flattened());

    for search in summary.searches_by_length() {
        inputs.extend(search.map_or([0.0; 11], |search| search_inputs(summary, search)));
    }
    inputs.push(maps.open.sum() / 50.0 - 1.5);
    inputs.push((summary.free_ships.iter().sum::<f32>() - 4.0).max(0.0));
    inputs.try_into().expect("INPUTS counts them")
}

/// How much work is left in the search for one ship.
#[inline(always)]
fn search_inputs(summary: &Summary, search: &ShipSearch) -> [f32; 11] {
    let votes = search.election.votes;
    let through = search.election.through;
    let length = search.election.window.length as f32;
    let hit = summary.maps.hit;
    let voters = votes.sum().max(1.0);
    let variance = hit - hit * hit;
    let inputs = [
        search.saving.sum() / 40.0,
        search.late_saving.sum() / 15.0,
        search.smallest_lattice() * length / 40.0,
        search.slack.map(|slack| 1.0 - slack).sum() / 40.0,
        search.slack.map(|slack| 1.0 - slack.sqrt()).sum() / 40.0,
        voters * voters / (votes * votes).sum().max(1.0) / 15.0,
        voters * voters / (through * through).sum().max(1.0) * length / 8.0,
        (votes * through).sum() / voters / (2.0 * length),
        (hit * search.saving).sum() / 2.0,
        (variance * search.saving).sum(),
        (variance * votes).sum() / length,
    ];
    inputs.map(|input| input * search.need)
}
