//! A layout as a grid.
//!
//! Water is the symbol that fills the board less the fleet, and every other symbol draws ships. Each
//! [`RowStyle`] is tried on the lines, and the rules tell which of the grids is a layout.

use std::cmp::Reverse;

use bship_core::typed::Lines;
use bship_core::{Board, Cell, Layout, Rules};

use super::error::{FileError, Problem, sole_reading};
use super::row::{Margin, RowStyle, Split, Symbol, is_ruling, marks};
use super::tiling::layout_of;

/// The splits for pictures in which every cell is drawn.
const ALL_DRAWN: &[Split] = &[Split::Marks, Split::Words, Split::WholeBoard];
/// The splits for pictures whose water may be drawn with nothing.
const WITH_BLANKS: &[Split] = &[
    Split::Fields(',', 0),
    Split::Fields(',', 1),
    Split::Fields(';', 0),
    Split::Fields(';', 1),
    Split::Fields('\t', 0),
    Split::Fields('\t', 1),
    Split::Fields('|', 0),
    Split::Fields('|', 1),
    Split::Fields(']', 0),
    Split::FixedWidth(1),
    Split::FixedWidth(2),
    Split::FixedWidth(3),
];

/// Styles that assume equally much, so that two of them must not give different layouts.
#[derive(Clone, Copy)]
struct Tier {
    splits: &'static [Split],
    is_ragged: bool,
    draws_with_hash: bool,
}

/// The tiers, from the one that assumes least. One is tried only if nothing fits in those before.
fn tiers() -> impl Iterator<Item = Tier> {
    [false, true].into_iter().flat_map(|draws_with_hash| {
        let kinds = [
            (ALL_DRAWN, false),
            (WITH_BLANKS, false),
            (WITH_BLANKS, true),
        ];
        kinds.map(|(splits, is_ragged)| Tier {
            splits,
            is_ragged,
            draws_with_hash,
        })
    })
}

impl Tier {
    /// Its styles that a picture with this first row may have.
    fn styles(self, first_row: &str, board: Board) -> Vec<RowStyle> {
        let mut styles = Vec::new();
        for margin in Margin::possible(first_row, board) {
            for &split in self.splits {
                let style = RowStyle {
                    split,
                    margin,
                    draws_with_hash: self.draws_with_hash,
                    is_ragged: self.is_ragged,
                };
                let has_separator = match split {
                    Split::Fields(separator, _) => {
                        separator == '|' || first_row.contains(separator)
                    }
                    _ => true,
                };
                if has_separator && marks(style.content(first_row)).next().is_some() {
                    styles.push(style);
                }
            }
        }
        styles
    }
}

#[derive(Clone, Copy)]
pub(super) struct Picture<'a> {
    pub(super) layout: Layout,
    pub(super) water: Symbol,
    /// The lines below it.
    pub(super) below: Lines<'a>,
}

/// Two readings of a picture agree if they give the same layout.
impl PartialEq for Picture<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
    }
}

/// The picture that has its first mark on the first of these lines, if one does. `blank_above` are
/// the lines with no mark just before, which may be its top rows.
pub(super) fn read<'a>(
    rules: &Rules,
    blank_above: &[&str],
    lines: Lines<'a>,
) -> Result<Option<Picture<'a>>, FileError> {
    let Some((number, first_row)) = lines.peek() else {
        return Ok(None);
    };
    for tier in tiers() {
        let mut pictures = Vec::new();
        for style in tier.styles(first_row, rules.board()) {
            let found = read_in_style(rules, style, blank_above, lines);
            pictures.extend(found.map_err(|problem| problem.at(number))?);
            if !pictures.is_empty() && !style.allows_blanks() {
                break;
            }
        }

        let remedy = "draw the water with '.', or number the rows";
        let picture = sole_reading(pictures, |picture| picture.layout.to_string(), remedy)
            .map_err(|problem| problem.at(number))?;
        if picture.is_some() {
            return Ok(picture);
        }
    }
    Ok(None)
}

/// The pictures that one style finds: up to one for each number of blank rows at the top. It fails
/// only if a grid is ambiguous.
fn read_in_style<'a>(
    rules: &Rules,
    style: RowStyle,
    blank_above: &[&str],
    lines: Lines<'a>,
) -> Result<Vec<Picture<'a>>, Problem> {
    let board = rules.board();
    let max_rows_above = blank_above
        .iter()
        .rev()
        .take(board.rows() - 1)
        .take_while(|line| style.row(line, 0, board).is_some())
        .count();

    let mut pictures = Vec::new();
    for rows_above in 0..=max_rows_above {
        let mut grid = vec![Symbol::BLANK; rows_above * board.columns()];
        let Some(below) = fill(&mut grid, style, board, lines) else {
            continue;
        };
        match layout_in(rules, &grid, style) {
            Ok((layout, water)) => pictures.push(Picture {
                layout,
                water,
                below,
            }),
            Err(doubt @ (Problem::Ambiguous { .. } | Problem::Tangled)) => return Err(doubt),
            Err(_) => {}
        }
    }
    Ok(pictures)
}

/// Reads rows until the grid is full, and returns the lines below.
///
/// The board's height says where a picture ends, so empty lines may be missing between pictures, or
/// may stray inside one. Both at once mean that a picture has the wrong height.
fn fill<'a>(
    grid: &mut Vec<Symbol>,
    style: RowStyle,
    board: Board,
    mut lines: Lines<'a>,
) -> Option<Lines<'a>> {
    let cells_above = grid.len();
    let mut has_gap = false;
    while grid.len() < board.area() {
        let (_, line) = lines.next()?;
        let content = style.content(line);
        let is_comment = content.len() < line.len() && content.trim().is_empty();
        if is_comment {
            continue;
        }
        if let Some(row) = style.row(content, grid.len() / board.columns(), board) {
            grid.extend(row);
            continue;
        }

        // Only a ruling or an empty line may stand between two rows.
        let is_gap = marks(content).next().is_none() && !content.contains(['─', '━', '═']);
        let may_be_skipped = grid.len() > cells_above
            && is_ruling(content)
            && !(is_gap && matches!(style.split, Split::FixedWidth(_)));
        if !may_be_skipped {
            return None;
        }
        has_gap |= is_gap;
    }

    let is_row = |(_, line)| style.row(style.content(line), 0, board).is_some();
    if has_gap && lines.peek().is_some_and(is_row) {
        return None;
    }
    Some(lines)
}

/// The grid's layout, and the symbol of its water.
fn layout_in(rules: &Rules, grid: &[Symbol], style: RowStyle) -> Result<(Layout, Symbol), Problem> {
    let with_water = |water: Symbol| {
        let cells = rules.board().cells().zip(grid.iter().copied());
        let ships: Vec<(Cell, Symbol)> = cells.filter(|&(_, symbol)| symbol != water).collect();
        layout_of(rules, &ships).map(|layout| (layout, water))
    };

    // These two never draw a ship.
    let water_cells = grid.len() - rules.fleet().iter().sum::<usize>();
    if grid.contains(&Symbol::BLANK) {
        return with_water(Symbol::BLANK);
    }
    if grid.contains(&Symbol::DOT) || water_cells == 0 {
        return with_water(Symbol::DOT);
    }

    let frame = match style.margin {
        Margin::Frame(mark) => Some(Symbol::of_mark(mark)),
        _ => None,
    };
    let mut sorted = grid.to_vec();
    sorted.retain(|&symbol| Some(symbol) != frame);
    sorted.sort_unstable();
    let by_symbol = sorted.chunk_by(|a, b| a == b);

    let candidates = by_symbol.clone().filter(|same| same.len() == water_cells);
    let mut readings: Vec<_> = candidates.map(|same| with_water(same[0])).collect();
    let legal = readings.iter().flatten().copied();
    let remedy = "draw the water with '.'";
    if let Some(reading) = sole_reading(legal, |(layout, _)| layout.to_string(), remedy)? {
        return Ok(reading);
    }

    // There is no layout. The likeliest water gives the most useful error.
    readings.pop().unwrap_or_else(|| {
        let commonest = by_symbol.max_by_key(|same| same.len());
        with_water(commonest.map_or(Symbol::DOT, |same| same[0]))
    })
}

/// As many rows as one style can read, whatever the board's height.
struct Attempt<'a> {
    style: RowStyle,
    grid: Vec<Symbol>,
    /// The first line that is not a row, with its number.
    stop: Option<(usize, &'a str)>,
}

impl<'a> Attempt<'a> {
    const MAX_LINES: usize = 1000;

    fn new(style: RowStyle, board: Board, lines: Lines<'a>) -> Attempt<'a> {
        let mut grid = Vec::new();
        let mut stop = None;
        for (number, line) in lines.take(Attempt::MAX_LINES) {
            let content = style.content(line);
            let is_frame = content.contains(['+', '─']) && is_ruling(content);
            if let Some(row) = style.row(content, grid.len() / board.columns(), board) {
                grid.extend(row);
            } else if !is_frame {
                stop = Some((number, content));
                break;
            }
        }
        Attempt { style, grid, stop }
    }

    /// The attempt that reads most of the lines. Among equals, one that finds labels is best.
    fn best(board: Board, lines: Lines<'a>) -> Option<Attempt<'a>> {
        let (_, first_row) = lines.peek().unwrap_or_default();
        let mut below = lines.skip(1).map(|(_, line)| line);
        let second_row = below.find(|line| !line.contains(['+', '─']));
        let has_margin = |style: &RowStyle| {
            style.margin.is_on(first_row, 0, board)
                && style
                    .margin
                    .is_on(second_row.unwrap_or(first_row), 1, board)
        };

        tiers()
            .filter(|tier| !tier.is_ragged)
            .flat_map(|tier| tier.styles(first_row, board))
            .filter(has_margin)
            .map(|style| Attempt::new(style, board, lines))
            .min_by_key(|attempt| {
                (
                    Reverse(attempt.grid.len()),
                    !attempt.style.margin.is_label(),
                )
            })
    }
}

/// What is wrong with a picture that starts at these lines.
pub(super) fn fault(rules: &Rules, lines: Lines<'_>) -> FileError {
    let board = rules.board();
    let start = lines.number();
    let Some(Attempt {
        mut style,
        grid,
        stop,
    }) = Attempt::best(board, lines)
    else {
        return FileError::empty();
    };

    let rows = grid.len() / board.columns();
    if let Some((number, line)) = stop
        && (rows == 0 || rows < board.rows() && is_drawn(line))
    {
        // If no style reads even the first row, empty fields still show that it is a table's.
        let is_doubled = |separator: &char| line.contains(&format!("{separator}{separator}"));
        if rows == 0
            && let Some(separator) = [';', ',', '\t'].into_iter().find(is_doubled)
        {
            style.split = Split::Fields(separator, 0);
        }
        let found = style.width(line, rows, board);
        return Problem::Width { found, board }.at(number);
    }

    if rows >= board.rows()
        && rows.is_multiple_of(board.rows())
        && let Err(problem) = layout_in(rules, &grid[..board.area()], style)
    {
        return problem.at(start);
    }
    Problem::Height { found: rows, board }.at(start)
}

/// Whether one mark makes up half of a text, as water does in a picture.
pub(super) fn is_drawn(text: &str) -> bool {
    const MAX_MARKS: usize = 1 << 12;
    let mut sorted: Vec<char> = marks(text).take(MAX_MARKS).collect();
    sorted.sort_unstable();
    sorted
        .chunk_by(|a, b| a == b)
        .any(|same| 2 * same.len() >= sorted.len())
}
