//! A layout as a grid. Water is the symbol that fills the board less the fleet, and every other
//! symbol draws ships.

use std::cmp::Reverse;

use bship_core::typed::Lines;
use bship_core::{Board, Cell, Layout, Rules};

use crate::error::{LayoutFileError, Problem, sole};
use crate::row::{Cut, Margin, Style, Symbol, is_rule, signs};
use crate::tiling::layout_of;

const FULL: &[Cut] = &[Cut::Signs, Cut::Words, Cut::WholeBoard];
const WITH_BLANKS: &[Cut] = &[
    Cut::Fields(',', 0),
    Cut::Fields(',', 1),
    Cut::Fields(';', 0),
    Cut::Fields(';', 1),
    Cut::Fields('\t', 0),
    Cut::Fields('\t', 1),
    Cut::Fields('|', 0),
    Cut::Fields('|', 1),
    Cut::Fields(']', 0),
    Cut::FixedWidth(1),
    Cut::FixedWidth(2),
    Cut::FixedWidth(3),
];
/// The cuts, and whether rows may be ragged, from those that assume least. A later rank is tried
/// only if nothing fits in an earlier one.
const RANKS: [(&[Cut], bool); 3] = [(FULL, false), (WITH_BLANKS, false), (WITH_BLANKS, true)];

#[derive(Clone, Copy)]
pub(crate) struct Picture<'a> {
    pub(crate) layout: Layout,
    pub(crate) water: Symbol,
    /// The lines below it.
    pub(crate) below: Lines<'a>,
}

impl PartialEq for Picture<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
    }
}

/// The picture that has its first sign on the first of these lines, if one does. `above` are the
/// lines with no sign just before, which may be its top rows.
pub(crate) fn read<'a>(
    rules: &Rules,
    above: &[&str],
    lines: Lines<'a>,
) -> Result<Option<Picture<'a>>, LayoutFileError> {
    let (board, mut grid) = (rules.board(), Vec::new());
    let Some((number, first)) = lines.peek() else {
        return Ok(None);
    };
    for (draws_with_hash, rank) in [false, true]
        .into_iter()
        .flat_map(|it| RANKS.map(|rank| (it, rank)))
    {
        let mut pictures = Vec::new();
        for style in styles(first, board, draws_with_hash, rank) {
            let is_water = |line: &&&str| style.add_row(line, 0, board, &mut grid);
            let most_above = above
                .iter()
                .rev()
                .take(board.rows() - 1)
                .take_while(is_water)
                .count();
            for rows_above in 0..=most_above {
                grid.clear();
                grid.resize(rows_above * board.columns(), Symbol::BLANK);
                let Some(below) = fill(&mut grid, style, board, lines) else {
                    continue;
                };
                match layout_in(rules, &grid, style) {
                    Ok((layout, water)) => pictures.push(Picture {
                        layout,
                        water,
                        below,
                    }),
                    Err(doubt @ (Problem::Ambiguous { .. } | Problem::Tangled)) => {
                        return Err(doubt.at(number));
                    }
                    Err(_) => {}
                }
            }
            if !pictures.is_empty() && !style.allows_blanks() {
                break;
            }
        }
        let remedy = "draw the water with '.', or number the rows";
        let picture = sole(pictures, |picture| picture.layout.to_string(), remedy);
        if let Some(picture) = picture.map_err(|doubt| doubt.at(number))? {
            return Ok(Some(picture));
        }
    }
    Ok(None)
}

fn styles(
    first: &str,
    board: Board,
    draws_with_hash: bool,
    (cuts, is_ragged): (&'static [Cut], bool),
) -> impl Iterator<Item = Style> {
    let style = Style {
        cut: Cut::Signs,
        margin: Margin::None,
        draws_with_hash,
        is_ragged,
    };
    let has_a_sign = signs(style.content(first)).next().is_some();
    let may_apply = move |cut: &&Cut| match **cut {
        Cut::Fields(separator, _) if separator != '|' => first.contains(separator),
        _ => true,
    };
    let margins = Margin::all(first, board).filter(move |_| has_a_sign);
    margins.flat_map(move |margin| {
        (cuts.iter().filter(may_apply)).map(move |&cut| Style {
            cut,
            margin,
            ..style
        })
    })
}

/// Reads rows until the grid is full, and gives the lines below.
///
/// The board's height says where a picture ends, so empty lines may be missing between pictures or
/// stray inside one. Both at once mean that a picture has the wrong height.
fn fill<'a>(
    grid: &mut Vec<Symbol>,
    style: Style,
    board: Board,
    mut lines: Lines<'a>,
) -> Option<Lines<'a>> {
    let (start, mut has_gap) = (grid.len(), false);
    while grid.len() < board.area() {
        let (_, line) = lines.next()?;
        let content = style.content(line);
        let is_comment = content.len() < line.len() && content.trim().is_empty();
        if is_comment || style.add_row(content, grid.len() / board.columns(), board, grid) {
            continue;
        }
        let is_gap = signs(content).next().is_none() && !content.contains(['─', '━', '═']);
        if grid.len() == start
            || !is_rule(content)
            || is_gap && matches!(style.cut, Cut::FixedWidth(_))
        {
            return None;
        }
        has_gap |= is_gap;
    }
    let is_row = |(_, line)| style.add_row(style.content(line), 0, board, &mut Vec::new());
    (!has_gap || !lines.peek().is_some_and(is_row)).then_some(lines)
}

/// The grid's layout, and its water.
fn layout_in(rules: &Rules, grid: &[Symbol], style: Style) -> Result<(Layout, Symbol), Problem> {
    let open_sea = grid.len() - rules.fleet().iter().sum::<usize>();
    let with = |water: Symbol| {
        let cells = rules.board().cells().zip(grid.iter().copied());
        let marks: Vec<(Cell, Symbol)> = cells.filter(|&(_, symbol)| symbol != water).collect();
        layout_of(rules, &marks).map(|layout| (layout, water))
    };
    // These two never draw a ship.
    let usual = [Symbol::BLANK, Symbol::DOT]
        .into_iter()
        .find(|water| grid.contains(water));
    if let Some(water) = usual.or((open_sea == 0).then_some(Symbol::DOT)) {
        return with(water);
    }
    let mut sorted = grid.to_vec();
    sorted.sort_unstable();
    let is_frame =
        |symbol| matches!(style.margin, Margin::Frame(sign) if Symbol::of_sign(sign) == symbol);
    let patches = sorted
        .chunk_by(|a, b| a == b)
        .filter(|patch| !is_frame(patch[0]));
    let fitting = patches.clone().filter(|patch| patch.len() == open_sea);
    let mut readings: Vec<_> = fitting.map(|patch| with(patch[0])).collect();
    let legal = readings.iter().flatten().copied();
    match sole(
        legal,
        |(layout, _)| layout.to_string(),
        "draw the water with '.'",
    )? {
        Some(reading) => Ok(reading),
        None => readings.pop().unwrap_or_else(|| {
            let commonest = patches.max_by_key(|patch| patch.len());
            with(commonest.map_or(Symbol::DOT, |patch| patch[0]))
        }),
    }
}

/// What is wrong with a picture that starts at these lines, by the style that reads most of it.
pub(crate) fn fault(rules: &Rules, lines: Lines<'_>) -> LayoutFileError {
    const TALLEST: usize = 1000;
    let board = rules.board();
    let (start, first) = lines.peek().unwrap_or_default();
    let rows_by = |style: Style| {
        let (mut grid, mut stop) = (Vec::new(), None);
        for (number, line) in lines.take(TALLEST) {
            let content = style.content(line);
            let is_row = style.add_row(content, grid.len() / board.columns(), board, &mut grid);
            let is_frame = content.contains(['+', '─']) && is_rule(content);
            if !is_row && !is_frame {
                stop = Some((number, content));
                break;
            }
        }
        (style, grid, stop)
    };
    let tried = [false, true].into_iter().flat_map(|draws_with_hash| {
        (RANKS[..2].iter()).flat_map(move |&rank| styles(first, board, draws_with_hash, rank))
    });
    let second = lines
        .skip(1)
        .map(|(_, line)| line)
        .find(|line| !line.contains(['+', '─']));

    let tried = tried.filter(|style| style.margin.is_on([first, second.unwrap_or(first)], board));
    let best = (tried.map(rows_by))
        .min_by_key(|(style, grid, _)| (Reverse(grid.len()), !style.margin.is_label()));
    let Some((style, grid, stop)) = best else {
        return LayoutFileError::empty();
    };
    let found = grid.len() / board.columns();
    match stop {
        Some((number, line)) if found == 0 || found < board.rows() && is_drawn(line) => {
            let mut separators = [';', ',', '\t'].into_iter();
            let table = separators.find(|&it| found == 0 && line.contains(&format!("{it}{it}")));
            let cut = table.map_or(style.cut, |separator| Cut::Fields(separator, 0));
            let found = Style { cut, ..style }.width(line, found, board);
            Problem::Width { found, board }.at(number)
        }
        _ if found < board.rows() => Problem::Height { found, board }.at(start),
        _ => match layout_in(rules, &grid[..board.area()], style) {
            Err(problem) if found.is_multiple_of(board.rows()) => problem.at(start),
            _ => Problem::Height { found, board }.at(start),
        },
    }
}

/// Whether one sign makes up half of a text, as water does in a picture.
pub(crate) fn is_drawn(text: &str) -> bool {
    let mut sorted: Vec<char> = signs(text).take(1 << 12).collect();
    sorted.sort_unstable();
    (sorted.chunk_by(|a, b| a == b)).any(|same| 2 * same.len() >= sorted.len())
}
