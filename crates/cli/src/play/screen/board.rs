//! Draws one board. A board that is larger than its area scrolls.

use std::ops::Range;

use bship_board_view::{Hull, Mark, Paint, Picture, Square};
use bship_core::Cell;
use crossterm::style::{Color, ContentStyle, Stylize};

use super::canvas::{Area, Canvas};
use super::text::Line;

const SQUARE_WIDTH: u16 = 3;
/// The frame, the rows' numbers and a space at the right.
const MARGIN_WIDTH: u16 = 6;
/// The frame and the columns' letters.
const MARGIN_HEIGHT: u16 = 3;
/// The grey of an intact hull. The palette's grey is a background, and is too dark for a shape.
const HULL_GREY: Color = Color::AnsiValue(245);

pub(super) struct BoardPanel {
    title: &'static str,
    pub(super) picture: Picture,
    /// The cell that scrolling keeps in sight.
    focus: Cell,
    pub(super) highlight: Option<Highlight>,
    colour: bool,
}

/// Cells that stand out in a colour of their own: the cursor, or the preview of a ship.
pub(super) struct Highlight {
    pub(super) cells: Vec<Cell>,
    pub(super) paint: Paint,
}

impl BoardPanel {
    pub(super) fn new(
        title: &'static str,
        picture: Picture,
        focus: Cell,
        colour: bool,
    ) -> BoardPanel {
        BoardPanel {
            title,
            picture,
            focus,
            highlight: None,
            colour,
        }
    }

    /// The width that shows the whole board.
    pub(super) fn width(&self) -> u16 {
        self.picture.board().columns() as u16 * SQUARE_WIDTH + MARGIN_WIDTH
    }

    /// The height that shows the whole board.
    pub(super) fn height(&self) -> u16 {
        self.picture.board().rows() as u16 + MARGIN_HEIGHT
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let board = self.picture.board();
        let visible_columns = area.width.saturating_sub(MARGIN_WIDTH) / SQUARE_WIDTH;
        let visible_rows = area.height.saturating_sub(MARGIN_HEIGHT);
        let columns = scroll_window(board.columns(), visible_columns.into(), self.focus.column());
        let rows = scroll_window(board.rows(), visible_rows.into(), self.focus.row());

        let inside = Area {
            x: area.x + 1,
            y: area.y + 1,
            width: area.width.saturating_sub(2),
            height: area.height.saturating_sub(2),
        };
        canvas.draw(&frame(inside, &self.footer(&columns, &rows)), area);
        let title = Line::styled(&format!(" {} ", self.title), ContentStyle::new().bold());
        canvas.draw(
            &[title],
            Area {
                y: area.y,
                ..inside
            },
        );
        canvas.draw(&self.lines(columns, rows), inside);
    }

    /// Arrows towards any cells that are out of sight.
    fn footer(&self, columns: &Range<usize>, rows: &Range<usize>) -> String {
        let board = self.picture.board();
        let directions = [
            (columns.start > 0, '←'),
            (rows.start > 0, '↑'),
            (rows.end < board.rows(), '↓'),
            (columns.end < board.columns(), '→'),
        ];
        let arrows: String = directions
            .iter()
            .filter(|(has_more, _)| *has_more)
            .map(|(_, arrow)| arrow)
            .collect();
        if arrows.is_empty() {
            return String::new();
        }
        format!(" more {arrows} ")
    }

    /// The letters of the visible columns, then a line for each visible row.
    fn lines(&self, columns: Range<usize>, rows: Range<usize>) -> Vec<Line> {
        let letters = ('A'..='Z').take(columns.end).skip(columns.start);
        let header: String = letters.map(|letter| format!(" {letter} ")).collect();
        let mut lines = vec![Line::plain(&format!("   {header}"))];

        for row in rows {
            let mut line = Line::plain(&format!("{:>2} ", row + 1));
            for column in columns.clone() {
                line.append(self.cell_text(Cell::new(column, row)));
            }
            lines.push(line);
        }
        lines
    }

    fn cell_text(&self, cell: Cell) -> Line {
        let square = self.picture.square(cell);
        let highlight = self
            .highlight
            .as_ref()
            .filter(|highlight| highlight.cells.contains(&cell));
        let paint = match highlight {
            _ if !self.colour => None,
            Some(highlight) => Some(highlight.paint),
            None => square.paint(),
        };

        match square.hull {
            Some(hull) => hull_text(hull, square.mark, paint, highlight.is_some()),
            None => water_text(&square, paint, highlight.is_some()),
        }
    }
}

/// A rounded border around `inside`, with the footer at its bottom right.
fn frame(inside: Area, footer: &str) -> Vec<Line> {
    let width = usize::from(inside.width);
    let sides = Line::plain(&format!("│{:width$}│", ""));
    let mut lines = vec![Line::plain(&format!("╭{:─<width$}╮", ""))];
    lines.extend(vec![sides; inside.height.into()]);
    lines.push(Line::plain(&format!("╰{footer:─>width$}╯")));
    lines
}

/// A square on which no ship is shown.
fn water_text(square: &Square, paint: Option<Paint>, is_highlighted: bool) -> Line {
    let text = square.text().replace('.', "·");
    if is_highlighted && square.chance.is_none() {
        Line::styled(&format!("[{}]", text.trim()), filled(paint))
    } else if is_highlighted || paint.is_some() {
        Line::styled(&text, filled(paint))
    } else if square.paint().is_none() {
        Line::styled(&text, ContentStyle::new().dim())
    } else {
        Line::plain(&text)
    }
}

/// A part of a ship, with the mark of any shot in its middle.
fn hull_text(hull: Hull, mark: Mark, paint: Option<Paint>, is_highlighted: bool) -> Line {
    let style = match paint {
        Some(Paint::SHIP) => ContentStyle::new().with(HULL_GREY),
        Some(paint) => ContentStyle::new().with(Color::AnsiValue(paint.background)),
        None if is_highlighted => ContentStyle::new().dim(),
        None => ContentStyle::new(),
    };
    let [left, middle, right] = shape(hull);
    let mut text = Line::styled(left, style);
    text.append(match mark {
        Mark::Unshot => Line::styled(middle, style),
        _ => Line::styled(&mark.sign().to_string(), filled(paint)),
    });
    text.append(Line::styled(right, style));
    text
}

/// Text on a coloured background, or in reverse video where there is no colour.
fn filled(paint: Option<Paint>) -> ContentStyle {
    match paint {
        Some(paint) => ContentStyle::new()
            .with(Color::AnsiValue(paint.ink()))
            .on(Color::AnsiValue(paint.background)),
        None => ContentStyle::new().reverse(),
    }
}

/// No hull fills its square, so water shows between ships that lie side by side.
fn shape(hull: Hull) -> [&'static str; 3] {
    match hull {
        Hull::Whole => ["◄", "▇", "►"],
        Hull::Left => ["◄", "▇", "▇"],
        Hull::Across => ["▇", "▇", "▇"],
        Hull::Right => ["▇", "▇", "►"],
        Hull::Top => ["▗", "█", "▖"],
        Hull::Down => ["▐", "█", "▌"],
        Hull::Bottom => ["▝", "█", "▘"],
    }
}

/// The range of at most `visible` indexes below `length` that has `focus` nearest to its middle.
fn scroll_window(length: usize, visible: usize, focus: usize) -> Range<usize> {
    let visible = visible.min(length);
    let start = focus.saturating_sub(visible / 2).min(length - visible);
    start..start + visible
}
