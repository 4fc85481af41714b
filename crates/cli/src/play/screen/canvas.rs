//! What the screen shows at one moment, and how a terminal gets from one such picture to the next.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::queue;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};

use super::text::{Glyph, Line};

/// A rectangle of the screen, in columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) x: u16,
    pub(super) y: u16,
    pub(super) width: u16,
    pub(super) height: u16,
}

impl Area {
    /// An area of the same width, directly under this one.
    pub(super) fn below(self, height: u16) -> Area {
        Area {
            y: self.y + self.height,
            height,
            ..self
        }
    }

    /// This area without its first columns.
    pub(super) fn indented(self, columns: u16) -> Area {
        let columns = columns.min(self.width);
        Area {
            x: self.x + columns,
            width: self.width - columns,
            ..self
        }
    }
}

pub(super) struct Canvas {
    /// The whole screen.
    pub(super) area: Area,
    /// The cursor's column and row, if it is shown.
    pub(super) cursor: Option<(u16, u16)>,
    /// The glyphs by row and column. The rest of the screen is blank.
    glyphs: BTreeMap<(u16, u16), Glyph>,
}

impl Canvas {
    pub(super) fn new(width: u16, height: u16) -> Canvas {
        Canvas {
            area: Area {
                x: 0,
                y: 0,
                width,
                height,
            },
            cursor: None,
            glyphs: BTreeMap::new(),
        }
    }

    /// Draws lines from the area's top left corner, and cuts off what does not fit.
    pub(super) fn draw(&mut self, lines: &[Line], area: Area) {
        for (y, line) in (area.y..area.y + area.height).zip(lines) {
            let mut offset = 0;
            for glyph in &line.glyphs {
                if glyph.width > area.width - offset {
                    break;
                }
                self.glyphs.insert((y, area.x + offset), glyph.clone());
                offset += glyph.width;
            }
        }
    }

    /// Like [`draw`](Self::draw), but a line that is too long goes on in the next row.
    pub(super) fn draw_wrapped(&mut self, lines: &[Line], area: Area) {
        let rows: Vec<Line> = lines
            .iter()
            .flat_map(|line| line.wrap(area.width))
            .collect();
        self.draw(&rows, area);
    }

    /// Puts this canvas on a terminal. If `shown` is what the terminal has now, only the changes are
    /// written, so that nothing flickers.
    pub(super) fn show(&self, shown: Option<&Canvas>, out: &mut impl Write) -> io::Result<()> {
        queue!(out, Hide)?;
        let old_glyphs = match shown {
            Some(shown) if shown.area == self.area => &shown.glyphs,
            _ => {
                queue!(out, Clear(ClearType::All))?;
                &BTreeMap::new()
            }
        };

        for (&(y, x), old) in old_glyphs {
            let new_width = self.glyphs.get(&(y, x)).map(|glyph| glyph.width);
            if new_width != Some(old.width) {
                queue!(out, MoveTo(x, y), Print(" ".repeat(old.width.into())))?;
            }
        }
        for (&(y, x), glyph) in &self.glyphs {
            if old_glyphs.get(&(y, x)) != Some(glyph) {
                queue!(out, MoveTo(x, y), Print(&glyph.text))?;
            }
        }

        if let Some((x, y)) = self.cursor {
            queue!(out, MoveTo(x, y), Show)?;
        }
        out.flush()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::num::NonZero;

    use super::*;

    #[test]
    fn a_terminal_shows_each_canvas_whatever_it_showed_before() {
        let cases = [
            ("abcdefgh", "abcdef"),
            ("a戦艦戦", "a戦艦"),
            ("戦艦戦", "戦艦戦"),
            ("戦 b", "戦 b"),
            ("a", "a"),
            ("", ""),
        ];
        for (earlier, _) in cases {
            for (text, expected) in cases {
                let size = |length| NonZero::new(length).unwrap();
                let mut terminal = vt100::Parser::new(size(2), size(6), 0);
                let mut shown = None;
                for text in [earlier, text] {
                    let mut canvas = Canvas::new(6, 2);
                    canvas.draw(&[Line::plain(text)], canvas.area);
                    let mut bytes = Vec::new();
                    canvas.show(shown.as_ref(), &mut bytes).unwrap();
                    terminal.process(&bytes);
                    shown = Some(canvas);
                }
                let contents = terminal.screen().contents();
                assert_eq!(contents.trim_end(), expected, "after {earlier}");
            }
        }
    }
}
