//! The ways to put ships on the open hits, as paths through a graph that shares their common parts.
//!
//! A node is the hits and the ships that are left. An edge puts a ship on the first of those hits.
//! Ships are kept from sharing a hit but not from meeting elsewhere, which is the approximation that
//! makes the graph small. It changes only with a hit; a miss only changes its weights.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use bship_core::bits;

/// A larger graph costs more than it is worth.
const MAX_NODES: usize = 4000;

/// A set of open hits, with a bit for each.
pub(super) type Hits = u64;

/// The hits and the ships that are not yet known to belong together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Unmatched {
    pub hits: Hits,
    /// A bit for each ship's index in the fleet.
    pub ships: u32,
}

/// The placements of one kind of ship that cover the same hits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class {
    pub hits: Hits,
    /// A bit for each ship of the kind.
    pub ships: u32,
}

/// What [`CoverGraph::weigh`] is given and finds for a class.
#[derive(Clone, Copy, Default)]
pub(super) struct ClassWeight {
    /// The sum of its placements' weights.
    pub weight: f64,
    /// The chance that a cover uses it, divided by `weight`.
    pub chance_per_weight: f64,
}

#[derive(Clone, Copy)]
struct Edge {
    from: u16,
    to: u16,
    class: u16,
    /// How many ships of the kind were left to choose from.
    ships: u8,
}

#[derive(Clone, Copy, Default)]
struct NodeWeight {
    /// The weight of the paths from the node to an end.
    onward: f64,
    /// The weight of the paths from the root to the node, divided by the weight of all covers.
    inward: f64,
}

/// The graph. Its root is node 0.
#[derive(Clone, Default)]
pub(super) struct CoverGraph {
    /// Each edge comes after all those from the node that it leads to.
    edges: Vec<Edge>,
    /// The nodes with no hit left, and their free ships.
    ends: Vec<(u16, u32)>,
    nodes: Vec<NodeWeight>,
}

/// The nodes that a build has met, with `None` for those that lead to no cover.
pub(super) type NodeIndex = HashMap<Unmatched, Option<u16>, BuildHasherDefault<Fibonacci>>;

/// Fibonacci hashing, which is several times as fast as the standard hash.
#[derive(Default)]
pub(super) struct Fibonacci(u64);

impl Hasher for Fibonacci {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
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

impl CoverGraph {
    /// Finds the covers by these classes, which are in the order of their first hits. Returns false
    /// if there are none or too many. `index` is passed in only so that its memory is reused.
    pub(super) fn build(
        &mut self,
        index: &mut NodeIndex,
        classes: &[Class],
        fleet: &[usize],
        unmatched: Unmatched,
    ) -> bool {
        self.edges.clear();
        self.ends.clear();
        self.nodes.clear();
        index.clear();

        let cells = bits(unmatched.ships).map(|ship| fleet[ship]).sum();
        let mut builder = GraphBuilder {
            graph: self,
            index,
            classes,
            fleet,
        };
        builder.node(unmatched, cells).is_some() && self.nodes.len() < MAX_NODES
    }

    /// The classes that are part of some cover, with repeats.
    pub(super) fn classes(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().map(|edge| edge.class.into())
    }

    /// The forward-backward algorithm. Given the weight of each class and of each ship's free
    /// placements, it fills in the classes' chances, and adds to `free_chances` each ship's chance of
    /// being free. Returns false if nothing has any weight.
    #[inline(always)]
    pub(super) fn weigh(
        &mut self,
        classes: &mut [ClassWeight],
        free_weights: &[f64],
        free_chances: &mut [f64],
    ) -> bool {
        let nodes = &mut self.nodes[..];
        nodes.fill(NodeWeight::default());
        for &(node, ships) in &self.ends {
            nodes[usize::from(node)].onward = bits(ships).map(|ship| free_weights[ship]).product();
        }
        for edge in &self.edges {
            let onward = f64::from(edge.ships) * nodes[usize::from(edge.to)].onward;
            nodes[usize::from(edge.from)].onward +=
                classes[usize::from(edge.class)].weight * onward;
        }
        if !nodes[0].onward.is_normal() {
            return false;
        }

        nodes[0].inward = 1.0 / nodes[0].onward;
        for edge in self.edges.iter().rev() {
            let inward = f64::from(edge.ships) * nodes[usize::from(edge.from)].inward;
            let class = &mut classes[usize::from(edge.class)];
            let to = &mut nodes[usize::from(edge.to)];
            class.chance_per_weight += inward * to.onward;
            to.inward += inward * class.weight;
        }
        for &(node, ships) in &self.ends {
            let NodeWeight { onward, inward } = nodes[usize::from(node)];
            for ship in bits(ships) {
                free_chances[ship] += onward * inward;
            }
        }
        true
    }
}

/// Builds the graph by a memoised depth-first search.
struct GraphBuilder<'a> {
    graph: &'a mut CoverGraph,
    index: &'a mut NodeIndex,
    classes: &'a [Class],
    fleet: &'a [usize],
}

impl GraphBuilder<'_> {
    /// The node of these hits and ships, or `None` if it leads to no cover. `cells` is the sum of
    /// the ships' lengths.
    fn node(&mut self, unmatched: Unmatched, cells: usize) -> Option<u16> {
        let Unmatched { hits, ships } = unmatched;
        if hits.count_ones() as usize > cells || self.graph.nodes.len() == MAX_NODES {
            return None;
        }
        if let Some(&known) = self.index.get(&unmatched) {
            return known;
        }

        let from = self.graph.nodes.len() as u16;
        self.graph.nodes.push(NodeWeight::default());
        let mut node = None;
        if hits == 0 {
            self.graph.ends.push((from, ships));
            node = Some(from);
        }

        let classes = self.classes;
        let first_hit = hits & hits.wrapping_neg();
        let first =
            classes.partition_point(|class| class.hits.trailing_zeros() < hits.trailing_zeros());
        for (index, class) in classes.iter().enumerate().skip(first) {
            if class.hits & first_hit == 0 {
                break;
            }
            let twins = class.ships & ships;
            if twins == 0 || class.hits & !hits != 0 {
                continue;
            }

            let ship = twins.trailing_zeros();
            let rest = Unmatched {
                hits: hits ^ class.hits,
                ships: ships ^ 1 << ship,
            };
            if let Some(to) = self.node(rest, cells - self.fleet[ship as usize]) {
                node = Some(from);
                self.graph.edges.push(Edge {
                    from,
                    to,
                    class: index as u16,
                    ships: twins.count_ones() as u8,
                });
            }
        }

        self.index.insert(unmatched, node);
        node
    }
}
