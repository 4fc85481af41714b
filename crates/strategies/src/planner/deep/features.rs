//! What the network is told about a candidate cell.

use super::search::Search;
use super::survey::Survey;
use super::{CELLS, Chart, SIDE};
use crate::planner::map::{Placed, Window};

/// The number of features.
pub const FEATURES: usize = 87;

/// The features of one cell. The first is 1, and the second says how far the cell's votes score is
/// behind the best.
pub type Features = [f32; FEATURES];

/// The steps, up to symmetry, at which the shots around a cell are counted.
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
static RING_CELLS: std::sync::LazyLock<Vec<[u128; RINGS.len()]>> = std::sync::LazyLock::new(|| {
    let ring = |cell: usize, steps| {
        let on_ring = (0..SIDE * SIDE).filter(|other| {
            let rows = (cell / SIDE).abs_diff(other / SIDE);
            let columns = (cell % SIDE).abs_diff(other % SIDE);
            (rows.min(columns), rows.max(columns)) == steps
        });
        on_ring.fold(0, |bits, other| bits | 1 << other)
    };
    let rings = |cell| RINGS.map(|steps| ring(cell, steps));
    (0..SIDE * SIDE).map(rings).collect()
});

/// Fills the features from the front.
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
pub(super) fn describe(survey: &Survey, cells: &[usize]) -> Vec<Features> {
    let outlook = &survey.outlook;
    let (best_score, best_chance) = (survey.scores.max(), survey.chance.max());
    let mut best_covers = [1.0; 4];
    for free in &outlook.free {
        best_covers[free.window.length - 2] = free.cover.max().max(f32::EPSILON);
    }
    let taken = (0..SIDE * SIDE).fold(0, |bits, c| bits | u128::from(outlook.open[c] == 0.0) << c);
    let searches = survey.searches_by_length();
    let searches = searches.map(|search| search.map(|search| (search, search.smallest_lattice())));
    let overall = [
        best_chance,
        outlook.hit.sum() / 3.0,
        taken.count_ones() as f32 / 50.0,
    ];
    let mut described = Vec::with_capacity(cells.len());
    for &cell in cells {
        let mut out = Writer {
            features: [0.0; FEATURES],
            filled: 0,
        };
        let chance = survey.chance[cell];
        out.put([
            1.0,
            4.0 * (1.0 - survey.scores[cell] / best_score),
            4.0 * (1.0 - chance / best_chance),
            10.0 * (best_chance - chance),
        ]);
        out.put(overall);
        out.put(survey.free_ships);
        free_ships(survey, &best_covers, cell, &mut out);
        struck_ships(survey, cell, &mut out);
        for search in searches {
            out.put(search.map_or([0.0; 11], |(search, least)| searched(search, least, cell)));
        }
        out.put(RING_CELLS[cell].map(|ring| (ring & taken).count_ones() as f32 / 2.0));
        let inset = |line: usize| line.min(SIDE - 1 - line);
        let (row, column) = (inset(cell / SIDE), inset(cell % SIDE));
        out.put([0, 1, 2, 3].map(|near| f32::from(row.min(column) == near)));
        out.put([0, 1, 2, 3].map(|far| f32::from(row.max(column) == far)));
        debug_assert_eq!(out.filled, FEATURES);
        described.push(out.features);
    }
    described
}

/// Calls `visit` with the direction, start and chance of each likely placement through a cell.
#[inline(always)]
fn through(
    window: Window,
    placed: &Placed<CELLS>,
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
fn free_ships(survey: &Survey, best_covers: &[f32; 4], cell: usize, out: &mut Writer) {
    let (mut covers, mut lags) = ([0.0; 4], [0.0; 4]);
    // By direction: the chance of a ship here, and that it goes on before and after the cell.
    let mut along = [[0.0; 3]; 2];
    for free in &survey.outlook.free {
        let kind = free.window.length - 2;
        covers[kind] = 8.0 * free.cover[cell];
        lags[kind] = 2.0 * survey.free_ships[kind] * (1.0 - free.cover[cell] / best_covers[kind]);
        through(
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
fn struck_ships(survey: &Survey, cell: usize, out: &mut Writer) {
    let outlook = &survey.outlook;
    if outlook.struck.is_empty() {
        return out.put([0.0; 12]);
    }
    let (mut lengths, mut sinks, mut with_cell) = ([0.0; 4], 0.0, Chart::ZERO);
    for (window, placed) in &outlook.struck {
        through(*window, placed, cell, |direction, start, chance| {
            if chance > 0.0 {
                let mut open_cells = 0.0;
                for other in (start..).step_by([1, SIDE][direction]).take(window.length) {
                    with_cell.0[other] += chance * outlook.open[other];
                    open_cells += outlook.open[other];
                }
                lengths[window.length - 2] += 2.0 * chance;
                sinks += chance * f32::from(open_cells == 1.0);
            }
        });
    }
    let chance = outlook.hit[cell];
    let mut after_miss = (outlook.hit - with_cell) / (1.0 - chance).max(0.001);
    (with_cell.0[cell], after_miss.0[cell]) = (0.0, 0.0);
    let next = after_miss.best().unwrap_or(cell);
    let is_in_line = next / SIDE == cell / SIDE || next % SIDE == cell % SIDE;
    let free_chance = |cell: usize| 8.0 * (survey.chance[cell] - outlook.hit[cell]);
    let support = |search: &Search| search.need * search.saving[next];
    out.put(lengths);
    out.put([
        sinks,
        with_cell.max() / chance.max(0.001),
        with_cell.sum(),
        after_miss[next].min(2.0),
        (after_miss * after_miss).sum().min(8.0) / 2.0,
        f32::from(is_in_line),
        free_chance(next),
        survey.searches.first().map_or(0.0, support),
    ]);
}

/// How well a shot at the cell serves one search.
#[inline(always)]
fn searched(search: &Search, smallest_lattice: f32, cell: usize) -> [f32; 11] {
    let election = &search.election;
    let (through, length) = (election.through[cell], election.window.length as f32);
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
