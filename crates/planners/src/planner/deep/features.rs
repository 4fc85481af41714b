//! What the network is told about a candidate cell.

use std::sync::LazyLock;

use super::ship_search::ShipSearch;
use super::summary::Summary;
use super::{CELLS, ClassicMap, SIDE};
use crate::planner::cell_map::{ByPlacement, Window};

/// The number of features.
pub const FEATURES: usize = 87;

/// The features of one cell. The first is 1, and the second says how far the cell's votes score is
/// behind the best.
pub type Features = [f32; FEATURES];

/// The shots around a cell are counted in rings. A ring is the cells at these distances in rows and
/// columns, in either order.
const RINGS: [(usize, usize); 10] = [
    (0, 1),
    (1, 1),
    (0, 2),
    (1, 2),
    (2, 2),
    (0, 3),
    (1, 3),
    (2, 3),
    (3, 3),
    (0, 4),
];

/// By cell and ring, a bit for each cell of the ring.
static RING_CELLS: LazyLock<Vec<[u128; RINGS.len()]>> = LazyLock::new(|| {
    (0..SIDE * SIDE)
        .map(|cell| RINGS.map(|distances| ring(cell, distances)))
        .collect()
});

fn ring(cell: usize, distances: (usize, usize)) -> u128 {
    let mut ring = 0;
    for other in 0..SIDE * SIDE {
        let rows = (cell / SIDE).abs_diff(other / SIDE);
        let columns = (cell % SIDE).abs_diff(other % SIDE);
        if (rows.min(columns), rows.max(columns)) == distances {
            ring |= 1 << other;
        }
    }
    ring
}

/// Fills an array of features from the front.
struct Writer {
    features: Features,
    filled: usize,
}

impl Writer {
    #[inline(always)]
    fn put<const COUNT: usize>(&mut self, values: [f32; COUNT]) {
        self.features[self.filled..][..COUNT].copy_from_slice(&values);
        self.filled += COUNT;
    }
}

/// The features of each of these cells.
#[inline(always)]
pub(super) fn describe(summary: &Summary, cells: &[usize]) -> Vec<Features> {
    let maps = &summary.maps;
    let best_score = summary.scores.max();
    let best_chance = summary.chance.max();
    let mut best_covers = [1.0; 4];
    for free in &maps.free {
        best_covers[free.window.length - 2] = free.cover.max().max(f32::EPSILON);
    }
    let taken = (0..SIDE * SIDE).fold(0, |bits, cell| {
        bits | u128::from(maps.open[cell] == 0.0) << cell
    });
    let searches = summary.searches_by_length();
    let searches = searches.map(|search| search.map(|search| (search, search.smallest_lattice())));
    let overall = [
        best_chance,
        maps.hit.sum() / 3.0,
        taken.count_ones() as f32 / 50.0,
    ];

    let mut described = Vec::with_capacity(cells.len());
    for &cell in cells {
        let mut out = Writer {
            features: [0.0; FEATURES],
            filled: 0,
        };
        let chance = summary.chance[cell];
        out.put([
            1.0,
            4.0 * (1.0 - summary.scores[cell] / best_score),
            4.0 * (1.0 - chance / best_chance),
            10.0 * (best_chance - chance),
        ]);
        out.put(overall);
        out.put(summary.free_ships);
        put_free_ships(summary, &best_covers, cell, &mut out);
        put_hit_ships(summary, cell, &mut out);
        for search in searches {
            out.put(search.map_or([0.0; 11], |(search, least)| {
                search_features(search, least, cell)
            }));
        }
        out.put(RING_CELLS[cell].map(|ring| (ring & taken).count_ones() as f32 / 2.0));

        // The distances from the nearer and the farther border are one-hot.
        let inset = |line: usize| line.min(SIDE - 1 - line);
        let row = inset(cell / SIDE);
        let column = inset(cell % SIDE);
        out.put([0, 1, 2, 3].map(|near| f32::from(row.min(column) == near)));
        out.put([0, 1, 2, 3].map(|far| f32::from(row.max(column) == far)));
        debug_assert_eq!(out.filled, FEATURES);
        described.push(out.features);
    }
    described
}

/// Calls `visit` with the direction, start and chance of each likely placement through a cell.
#[inline(always)]
fn for_placements_through(
    window: Window,
    placed: &ByPlacement<CELLS>,
    cell: usize,
    mut visit: impl FnMut(usize, usize, f32),
) {
    for (direction, step) in [1, SIDE].into_iter().enumerate() {
        for along in 0..window.length.min(cell / step + 1) {
            let start = cell - along * step;
            visit(direction, start, placed[direction][start]);
        }
    }
}

/// How likely each length is, and how much is left to find out after a first hit.
#[inline(always)]
fn put_free_ships(summary: &Summary, best_covers: &[f32; 4], cell: usize, out: &mut Writer) {
    let mut covers = [0.0; 4];
    let mut lags = [0.0; 4];
    // By direction: the chance of a ship here, and that it goes on before and after the cell.
    let mut along = [[0.0; 3]; 2];
    for free in &summary.maps.free {
        let kind = free.window.length - 2;
        covers[kind] = 8.0 * free.cover[cell];
        lags[kind] = 2.0 * summary.free_ships[kind] * (1.0 - free.cover[cell] / best_covers[kind]);
        for_placements_through(
            free.window,
            &free.placed,
            cell,
            |direction, start, chance| {
                let end = start + [1, SIDE][direction] * (free.window.length - 1);
                along[direction][0] += chance;
                along[direction][1] += chance * f32::from(start < cell);
                along[direction][2] += chance * f32::from(end > cell);
            },
        );
    }
    out.put(covers);
    out.put(lags);

    let all = (along[0][0] + along[1][0]).max(f32::EPSILON);
    let shares = |[here, before, after]: [f32; 3]| {
        [here / all, before.max(after) / all, before.min(after) / all]
    };
    let likelier = usize::from(along[1][0] > along[0][0]);
    let [_, crosswise @ ..] = shares(along[1 - likelier]);
    out.put(shares(along[likelier]));
    out.put(crosswise);
}

/// Which hit ship the cell may belong to, and how good the next shot would be after each answer.
#[inline(always)]
fn put_hit_ships(summary: &Summary, cell: usize, out: &mut Writer) {
    let maps = &summary.maps;
    if maps.hit_ships.is_empty() {
        return out.put([0.0; 12]);
    }

    let mut lengths = [0.0; 4];
    let mut sinks = 0.0;
    // This is the chance that one ship covers both this cell and each other one.
    let mut with_cell = ClassicMap::ZERO;
    for (window, placed) in &maps.hit_ships {
        for_placements_through(*window, placed, cell, |direction, start, chance| {
            if chance > 0.0 {
                let mut open_cells = 0.0;
                for other in (start..).step_by([1, SIDE][direction]).take(window.length) {
                    with_cell.0[other] += chance * maps.open[other];
                    open_cells += maps.open[other];
                }
                lengths[window.length - 2] += 2.0 * chance;
                sinks += chance * f32::from(open_cells == 1.0);
            }
        });
    }

    let chance = maps.hit[cell];
    let mut after_miss = (maps.hit - with_cell) / (1.0 - chance).max(0.001);
    with_cell.0[cell] = 0.0;
    after_miss.0[cell] = 0.0;
    let next = after_miss.argmax().unwrap_or(cell);
    let is_in_line = next / SIDE == cell / SIDE || next % SIDE == cell % SIDE;

    out.put(lengths);
    out.put([
        sinks,
        with_cell.max() / chance.max(0.001),
        with_cell.sum(),
        after_miss[next].min(2.0),
        (after_miss * after_miss).sum().min(8.0) / 2.0,
        f32::from(is_in_line),
        8.0 * (summary.chance[next] - maps.hit[next]),
        summary
            .searches
            .first()
            .map_or(0.0, |search| search.need * search.saving[next]),
    ]);
}

/// How well a shot at the cell serves one search.
#[inline(always)]
fn search_features(search: &ShipSearch, smallest_lattice: f32, cell: usize) -> [f32; 11] {
    let election = &search.election;
    let through = election.through[cell];
    let length = election.window.length as f32;
    let [near_lattice, far_lattice] = search.lattices_through(cell);
    let features = [
        smallest_lattice * length / 40.0,
        through / (2.0 * length),
        election.votes[cell] / (2.0 * length),
        election.votes[cell] / through.max(1.0),
        2.0 * search.early_support[0][cell],
        search.early_support[1][cell],
        search.saving[cell],
        search.late_saving[cell] * 2.0,
        search.slack[cell].sqrt() * 2.0,
        (near_lattice - smallest_lattice) / 4.0,
        (far_lattice - smallest_lattice) / 4.0,
    ];
    features.map(|feature| feature * search.need)
}
