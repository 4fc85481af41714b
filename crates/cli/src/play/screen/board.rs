//! The widget for one board. A board that is larger than its area scrolls.

use std::ops::Range;

use bship_board_view::{Hull, Mark, Paint, Picture, Square};
use bship_core::Cell;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};

const SQUARE_WIDTH: u16 = 3;
/// The frame, the rows' numbers and a space at the right.
const MARGIN_WIDTH: u16 = 6;
/// The frame and the columns' letters.
const MARGIN_HEIGHT: u16 = 3;
/// The grey of an intact hull. The palette's grey is a background, and is too dark for a shape.
const HULL_GREY: Color = Color::Indexed(245);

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

    /// The size that shows the whole board.
    pub(super) fn size(&self) -> Size {
        let board = self.picture.board();
        Size::new(
            board.columns() as u16 * SQUARE_WIDTH + MARGIN_WIDTH,
            board.rows() as u16 + MARGIN_HEIGHT,
        )
    }

    /// The border, with the title and with arrows towards any cells that are out of sight.
    fn frame(&self, columns: &Range<usize>, rows: &Range<usize>) -> Block<'static> {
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

        let title = Span::styled(format!(" {} ", self.title), Style::new().bold());
        let frame = Block::bordered()
            .border_type(BorderType::Rounded)
            .title(title);
        if arrows.is_empty() {
            return frame;
        }
        frame.title_bottom(Line::from(format!(" more {arrows} ")).right_aligned())
    }

    /// The letters of the visible columns, then a line for each visible row.
    fn lines(&self, columns: Range<usize>, rows: Range<usize>) -> Vec<Line<'static>> {
        let letters = ('A'..='Z').take(columns.end).skip(columns.start);
        let header: String = letters.map(|letter| format!(" {letter} ")).collect();
        let mut lines = vec![Line::from(format!("   {header}"))];

        for row in rows {
            let mut spans = vec![Span::raw(format!("{:>2} ", row + 1))];
            for column in columns.clone() {
                spans.extend(self.cell_spans(Cell::new(column, row)));
            }
            lines.push(Line::from(spans));
        }
        lines
    }

    fn cell_spans(&self, cell: Cell) -> Vec<Span<'static>> {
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
            Some(hull) => hull_spans(hull, square.mark, paint, highlight.is_some()).into(),
            None => vec![water_span(&square, paint, highlight.is_some())],
        }
    }
}

/// A square on which no ship is shown.
fn water_span(square: &Square, paint: Option<Paint>, is_highlighted: bool) -> Span<'static> {
    let text = square.text().replace('.', "·");
    if is_highlighted && square.chance.is_none() {
        Span::styled(format!("[{}]", text.trim()), filled(paint))
    } else if is_highlighted || paint.is_some() {
        Span::styled(text, filled(paint))
    } else if square.paint().is_none() {
        Span::styled(text, Style::new().dim())
    } else {
        Span::raw(text)
    }
}

/// A part of a ship, with the mark of any shot in its middle.
fn hull_spans(
    hull: Hull,
    mark: Mark,
    paint: Option<Paint>,
    is_highlighted: bool,
) -> [Span<'static>; 3] {
    let style = match paint {
        Some(Paint::SHIP) => Style::new().fg(HULL_GREY),
        Some(paint) => Style::new().fg(Color::Indexed(paint.background)),
        None if is_highlighted => Style::new().dim(),
        None => Style::new(),
    };
    let mut spans = shape(hull).map(|part| Span::styled(part, style));
    if mark != Mark::Unshot {
        spans[1] = Span::styled(mark.sign().to_string(), filled(paint));
    }
    spans
}

/// Text on a coloured background, or in reverse video where there is no colour.
fn filled(paint: Option<Paint>) -> Style {
    match paint {
        Some(paint) => Style::new()
            .fg(Color::Indexed(paint.ink()))
            .bg(Color::Indexed(paint.background)),
        None => Style::new().reversed(),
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

impl Widget for &BoardPanel {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let board = self.picture.board();
        let visible_columns = area.width.saturating_sub(MARGIN_WIDTH) / SQUARE_WIDTH;
        let visible_rows = area.height.saturating_sub(MARGIN_HEIGHT);
        let columns = scroll_window(board.columns(), visible_columns.into(), self.focus.column());
        let rows = scroll_window(board.rows(), visible_rows.into(), self.focus.row());

        let frame = self.frame(&columns, &rows);
        let inside = frame.inner(area);
        frame.render(area, buffer);
        for (line, line_area) in self.lines(columns, rows).into_iter().zip(inside.rows()) {
            line.render(line_area, buffer);
        }
    }
}
