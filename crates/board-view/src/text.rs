//! A board as lines of text for a terminal.

use crate::palette::Paint;
use crate::picture::Picture;
use crate::square::{Mark, Square};

impl Picture {
    /// The columns' letters, then a line for each row. Without `colour` there are no escape codes.
    pub fn draw(&self, colour: bool) -> String {
        let columns = self.board().columns();
        // A heat map's figures and the chosen cell's star need an extra column between squares.
        let is_wide = self.has(|square| square.chance.is_some() || square.chosen);
        let gap = if is_wide { " " } else { "" };

        let letters = ('A'..='Z').take(columns);
        let header: String = letters.map(|letter| format!("{gap} {letter} ")).collect();
        let mut lines = format!("   {}\n", header.trim_end());

        for (row, squares) in self.squares().chunks(columns).enumerate() {
            let mut line = format!("{:>2} ", row + 1);
            for square in squares {
                line += &draw_square(square, gap, colour);
            }
            lines += line.trim_end();
            lines.push('\n');
        }
        lines
    }

    /// One line that explains the signs that the picture uses.
    pub fn legend(&self, colour: bool) -> String {
        let mut entries = Vec::new();
        let mut explain = |sign: &str, paint: Paint, meaning: &str| {
            let sign = if colour {
                paint.apply(sign)
            } else {
                sign.trim().to_owned()
            };
            entries.push(format!("{sign} {meaning}"));
        };

        explain(" o ", Paint::MISS, "miss");
        explain(" X ", Paint::HIT, "hit");
        if self.has(|square| square.mark == Mark::Sunk) {
            explain(" # ", Paint::SUNK, "sunk");
        }
        if self.has(|square| square.mark == Mark::Aimed) {
            explain(" ? ", Paint::AIMED, "aimed");
        }
        if self.has(|square| square.hull.is_some()) {
            explain("<=>", Paint::SHIP, "ship");
        }
        if self.has(|square| square.chosen) {
            explain(" * ", Paint::AIMED, "chosen");
        }
        if self.has(|square| square.chance.is_some()) {
            let hottest = Paint::HEAT[Paint::HEAT.len() - 1];
            explain("25", hottest, "% chance of a hit");
        }
        entries.join("   ")
    }

    fn has(&self, test: impl Fn(&Square) -> bool) -> bool {
        self.squares().iter().any(test)
    }
}

fn draw_square(square: &Square, gap: &str, colour: bool) -> String {
    let (prefix, paint) = if square.chosen {
        ("*", Some(Paint::AIMED))
    } else {
        (gap, square.paint())
    };
    let text = format!("{prefix}{}", square.text());
    match paint {
        Some(paint) if colour => paint.apply(&text),
        _ => text,
    }
}
