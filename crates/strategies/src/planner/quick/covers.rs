//! The ways to put ships on the open hits, as paths through a graph that shares their common parts.
//!
//! A node is the hits and the ships that are left. An edge puts a ship on the first of those hits.
//! Ships are kept from sharing a hit but not from meeting elsewhere, which is the approximation that
//! makes it small. The graph changes only with a hit; a miss only changes its weights.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use bship_core::bits;

/// A larger graph costs more than it is worth.
const MAX_NODES: usize = 4000;

/// A bit for each open hit.
pub(super) type Hits = u64;

/// The placements of one kind of ship that cover the same hits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class {
    pub hits: Hits,
    /// A bit for each ship of the kind.
    pub ships: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    from: u16,
    to: u16,
    class: u16,
    /// How many ships of the kind were left to choose from.
    ships: u8,
}

#[derive(Clone, Default)]
pub(super) struct Covers {
    /// Each comes after all those from the node that it leads to.
    edges: Vec<Edge>,
    /// The nodes with no hit left, and their free ships.
    ends: Vec<(u16, u32)>,
    /// For each node, the weight of the ways on from it and of the ways into it.
    weights: Vec<[f64; 2]>,
}

/// What [`Covers::build`] works with, kept for its memory.
#[derive(Default)]
pub(super) struct Builder {
    nodes: HashMap<(Hits, u32), Option<u16>, BuildHasherDefault<Fibonacci>>,
}

/// Fibonacci hashing, which is several times as fast as the standard hash.
#[derive(Default)]
struct Fibonacci(u64);

impl Hasher for Fibonacci {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.finish() ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}

struct Search<'a> {
    covers: &'a mut Covers,
    builder: &'a mut Builder,
    classes: &'a [Class],
    fleet: &'a [usize],
}

impl Covers {
    /// Finds the covers by these classes, which are in the order of their first hits. False if there
    /// are none or too many.
    pub(super) fn build(
        &mut self,
        builder: &mut Builder,
        classes: &[Class],
        fleet: &[usize],
        (hits, ships): (Hits, u32),
    ) -> bool {
        self.edges.clear();
        self.ends.clear();
        self.weights.clear();
        builder.nodes.clear();
        let cells = bits(ships).map(|ship| fleet[ship]).sum();
        let mut search = Search {
            covers: self,
            builder,
            classes,
            fleet,
        };
        search.node(hits, ships, cells).is_some() && self.weights.len() < MAX_NODES
    }

    /// The classes that are part of some cover, with repeats.
    pub(super) fn classes(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().map(|edge| edge.class.into())
    }

    /// The forward-backward algorithm. Given the weight of each class and of each ship's free
    /// placements, it finds the chance of each class over its weight, and tells `free` each set of
    /// free ships with its chance. False if nothing has any weight.
    #[inline(always)]
    pub(super) fn weigh(
        &mut self,
        classes: &mut [[f64; 2]],
        free_weights: &[f64],
        mut free: impl FnMut(u32, f64),
    ) -> bool {
        let weights = &mut self.weights[..];
        weights.fill([0.0; 2]);
        for &(node, ships) in &self.ends {
            weights[usize::from(node)][0] = bits(ships).map(|it| free_weights[it]).product();
        }
        for edge in &self.edges {
            let onwards = f64::from(edge.ships) * weights[usize::from(edge.to)][0];
            weights[usize::from(edge.from)][0] += classes[usize::from(edge.class)][0] * onwards;
        }
        if !weights[0][0].is_normal() {
            return false;
        }
        weights[0][1] = 1.0 / weights[0][0];
        for edge in self.edges.iter().rev() {
            let into = f64::from(edge.ships) * weights[usize::from(edge.from)][1];
            let ([weight, chance], to) = (&mut classes[usize::from(edge.class)], edge.to as usize);
            *chance += into * weights[to][0];
            weights[to][1] += into * *weight;
        }
        for &(node, ships) in &self.ends {
            let [onwards, into] = weights[usize::from(node)];
            free(ships, onwards * into);
        }
        true
    }
}

impl Search<'_> {
    /// The node of these hits and ships, which have so many cells; `None` if it leads to no cover.
    fn node(&mut self, hits: Hits, ships: u32, cells: usize) -> Option<u16> {
        if hits.count_ones() as usize > cells || self.covers.weights.len() == MAX_NODES {
            return None;
        }
        if let Some(&known) = self.builder.nodes.get(&(hits, ships)) {
            return known;
        }
        let (from, mut leads_on) = (self.covers.weights.len() as u16, hits == 0);
        self.covers.weights.push([0.0; 2]);
        self.covers.ends.extend(leads_on.then_some((from, ships)));
        let (classes, first_hit) = (self.classes, hits & hits.wrapping_neg());
        let first = classes.partition_point(|it| it.hits.trailing_zeros() < hits.trailing_zeros());
        let through =
            (classes.iter().enumerate().skip(first)).take_while(|it| it.1.hits & first_hit != 0);
        for (index, class) in through {
            let twins = class.ships & ships;
            if twins == 0 || class.hits & !hits != 0 {
                continue;
            }
            let ship = twins.trailing_zeros();
            let cells = cells - self.fleet[ship as usize];
            if let Some(to) = self.node(hits ^ class.hits, ships ^ 1 << ship, cells) {
                leads_on = true;
                self.covers.edges.push(Edge {
                    from,
                    to,
                    class: index as u16,
                    ships: twins.count_ones() as u8,
                });
            }
        }
        let node = leads_on.then_some(from);
        self.builder.nodes.insert((hits, ships), node);
        node
    }
}
