//! One board on the screen. One that is larger than its room scrolls.

use std::ops::Range;

use bship_board_view::{Hull, Mark, Paint, Picture};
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

pub(super) struct BoardPanel {
    pub(super) title: String,
    pub(super) picture: Picture,
    /// The cell that is kept in sight.
    pub(super) focus: Cell,
    /// Cells to mark out, and the colour for it.
    pub(super) marked: Option<(Vec<Cell>, Paint)>,
    pub(super) colour: bool,
}

impl BoardPanel {
    /// The size that shows the whole board.
    pub(super) fn size(&self) -> Size {
        let board = self.picture.board();
        Size::new(
            board.columns() as u16 * SQUARE_WIDTH + MARGIN_WIDTH,
            board.rows() as u16 + MARGIN_HEIGHT,
        )
    }

    fn spans(&self, cell: Cell) -> Vec<Span<'static>> {
        let square = self.picture.square(cell);
        let marked = (self.marked.as_ref()).filter(|(cells, _)| cells.contains(&cell));
        let paint = marked.map(|&(_, paint)| paint).or(square.paint());
        let paint = paint.filter(|_| self.colour);
        let filled = paint.map_or(Style::new().reversed(), painted);
        let text = square.text().replace('.', "·");
        let Some(hull) = square.hull else {
            return vec![match (marked, paint) {
                (Some(_), _) if square.chance.is_none() => {
                    Span::styled(format!("[{}]", text.trim()), filled)
                }
                (Some(_), _) | (_, Some(_)) => Span::styled(text, filled),
                _ if square.paint().is_none() => Span::styled(text, Style::new().dim()),
                _ => Span::raw(text),
            }];
        };
        let hull_style = match paint {
            // The palette's grey is for behind white ink, and too dark for a shape.
            Some(Paint::SHIP) => Style::new().fg(Color::Indexed(245)),
            Some(paint) => Style::new().fg(Color::Indexed(paint.background)),
            None if marked.is_some() => Style::new().dim(),
            None => Style::new(),
        };
        let mut spans = shape(hull).map(|part| Span::styled(part, hull_style));
        if square.mark != Mark::Unshot {
            spans[1] = Span::styled(square.mark.sign().to_string(), filled);
        }
        spans.into()
    }
}

fn painted(paint: Paint) -> Style {
    (Style::new().fg(Color::Indexed(paint.ink()))).bg(Color::Indexed(paint.background))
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

/// The `room` places out of `length` that have `focus` as near to their middle as can be.
fn window(length: usize, room: usize, focus: usize) -> Range<usize> {
    let room = room.min(length);
    let start = focus.saturating_sub(room / 2).min(length - room);
    start..start + room
}

impl Widget for &BoardPanel {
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
            let squares =
                (columns.clone()).flat_map(move |column| self.spans(Cell::new(column, row)));
            Line::from_iter(std::iter::once(number).chain(squares))
        });
        let lines = std::iter::once(Line::from(format!("   {header}"))).chain(rows);
        for (line, area) in lines.zip(inside.rows()) {
            line.render(area, buffer);
        }
    }
}
