//! One board on the screen. One that is larger than its room scrolls.

use std::ops::Range;

use bship_core::Cell;
use bship_report::{Hull, Mark, Paint, Picture, Square};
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

pub(super) struct Sea {
    pub(super) title: String,
    pub(super) picture: Picture,
    /// The cell that is kept in sight.
    pub(super) focus: Cell,
    /// Cells to mark out, and the colour for it.
    pub(super) marked: Option<(Vec<Cell>, Paint)>,
    pub(super) colour: bool,
}

impl Sea {
    /// The size that shows the whole board.
    pub(super) fn size(&self) -> Size {
        let board = self.picture.board();
        Size::new(
            board.columns() as u16 * SQUARE_WIDTH + MARGIN_WIDTH,
            board.rows() as u16 + MARGIN_HEIGHT,
        )
    }

    fn span(&self, cell: Cell) -> Span<'static> {
        let square = self.picture.square(cell);
        let is_afloat = square.hull.is_some() && square.mark == Mark::Unshot;
        let marked = (self.marked.as_ref()).filter(|(cells, _)| cells.contains(&cell));
        let style = match (marked, square.paint()) {
            (Some((_, paint)), _) if is_afloat && self.colour => {
                Style::new().fg(Color::Indexed(paint.background))
            }
            (Some((_, paint)), _) if self.colour => painted(*paint),
            (Some(_), _) => Style::new().reversed(),
            _ if is_afloat && self.colour => Style::new().fg(STEEL),
            (None, Some(paint)) if self.colour => painted(paint),
            (None, None) => Style::new().dim(),
            (None, Some(_)) => Style::new(),
        };
        let text = match marked {
            Some(_) if square.hull.is_none() && square.chance.is_none() => {
                format!("[{}]", glyphs(square).trim())
            }
            _ => glyphs(square),
        };
        Span::styled(text, style)
    }
}

/// A grey that shows on light and dark backgrounds.
const STEEL: Color = Color::Indexed(245);

pub(super) fn painted(paint: Paint) -> Style {
    (Style::new().fg(Color::Indexed(paint.ink()))).bg(Color::Indexed(paint.background))
}

fn glyphs(square: Square) -> String {
    let Some(hull) = square.hull else {
        return square.text().replace('.', "·");
    };
    let [left, middle, right] = match hull {
        Hull::Whole => ['◄', '█', '►'],
        Hull::Left => ['◄', '█', '█'],
        Hull::Across => ['█', '█', '█'],
        Hull::Right => ['█', '█', '►'],
        Hull::Top => ['▗', '█', '▖'],
        Hull::Down => ['▐', '█', '▌'],
        Hull::Bottom => ['▝', '█', '▘'],
    };
    match square.mark {
        Mark::Unshot => String::from_iter([left, middle, right]),
        _ => square.text(),
    }
}

/// The `room` places out of `length` that have `focus` as near to their middle as can be.
fn window(length: usize, room: usize, focus: usize) -> Range<usize> {
    let room = room.min(length);
    let start = focus.saturating_sub(room / 2).min(length - room);
    start..start + room
}

impl Widget for &Sea {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let board = self.picture.board();
        let room = area.width.saturating_sub(MARGIN_WIDTH) / SQUARE_WIDTH;
        let columns = window(board.columns(), room.into(), self.focus.column());
        let room = area.height.saturating_sub(MARGIN_HEIGHT);
        let rows = window(board.rows(), room.into(), self.focus.row());

        let hidden = [
            (columns.start > 0, '←'),
            (rows.start > 0, '↑'),
            (rows.end < board.rows(), '↓'),
            (columns.end < board.columns(), '→'),
        ];
        let arrows = hidden.iter().filter(|(is_hidden, _)| *is_hidden);
        let arrows: String = arrows.map(|(_, arrow)| arrow).collect();
        let mut frame = Block::bordered().border_type(BorderType::Rounded);
        frame = frame.title(Span::styled(
            format!(" {} ", self.title),
            Style::new().bold(),
        ));
        if !arrows.is_empty() {
            frame = frame.title_bottom(Line::from(format!(" more {arrows} ")).right_aligned());
        }
        let inside = frame.inner(area);
        frame.render(area, buffer);

        let letters = ('A'..='Z').take(columns.end).skip(columns.start);
        let header: String = letters.map(|letter| format!(" {letter} ")).collect();
        let rows = rows.map(|row| {
            let number = Span::raw(format!("{:>2} ", row + 1));
            let squares = (columns.clone()).map(move |column| self.span(Cell::new(column, row)));
            Line::from_iter(std::iter::once(number).chain(squares))
        });
        let lines = std::iter::once(Line::from(format!("   {header}"))).chain(rows);
        for (line, area) in lines.zip(inside.rows()) {
            line.render(area, buffer);
        }
    }
}
