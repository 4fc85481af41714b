//! The one board of every page: reviews, replays and the game. It holds nobody's text but ours.

use std::fmt::Write;

use bship_core::{Cell, Direction};

use crate::palette::Paint;
use crate::picture::{Mark, Picture, Square, percent};

/// The style sheet of the boards and their keys.
pub fn board_style() -> String {
    let marks = [
        ("miss", Paint::MISS),
        ("hit", Paint::HIT),
        ("sunk", Paint::SUNK),
        ("aimed", Paint::AIMED),
        ("ship", Paint::SHIP),
    ];
    let marks = marks.map(|(name, paint)| format!("--{name}:{};", paint.css));
    let heat = (0..).zip(Paint::HEAT);
    let heat = heat.map(|(step, paint)| format!("--heat{step}:{};", paint.css));
    let colours = String::from_iter(marks.into_iter().chain(heat));
    format!(":root{{{colours}}}{}", include_str!("board.css"))
}

impl Mark {
    /// Its class on a page, which is also how it is spoken.
    pub fn word(self) -> Option<&'static str> {
        match self {
            Mark::Unshot => None,
            Mark::Aimed => Some("aimed"),
            Mark::Miss => Some("miss"),
            Mark::Hit => Some("hit"),
            Mark::Sunk => Some("sunk"),
        }
    }
}

impl Square {
    /// Its classes and its text on a page.
    pub fn look(&self) -> (String, String) {
        let heat = self.chance.map(|_| format!("h{}", self.heat));
        let classes = [
            self.mark.word().or(heat.as_deref()),
            self.chosen.then_some("chosen"),
            self.better.then_some("better"),
        ];
        let classes = Vec::from_iter(classes.into_iter().flatten()).join(" ");
        (classes, self.chance.map(percent).unwrap_or_default())
    }

    fn spoken(&self, cell: Cell) -> String {
        let parts = [
            Some(cell.to_string()),
            self.hull.map(|_| "ship".to_owned()),
            self.mark.word().map(str::to_owned),
            self.chance.map(|chance| percent(chance) + "%"),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}

impl Picture {
    /// The board as HTML, which a screen reader takes for one image of this name.
    pub fn html(&self, name: &'static str) -> String {
        self.markup(name, false)
    }

    /// The same as a grid, whose cells a screen reader names one by one.
    pub fn html_grid(&self, name: &'static str) -> String {
        self.markup(name, true)
    }

    fn markup(&self, name: &str, is_grid: bool) -> String {
        let (columns, rows) = (self.board().columns(), self.board().rows());
        let (role, line_role) = match is_grid {
            true => ("grid", r#" role="row""#),
            false => ("img", ""),
        };
        let mut html = format!(
            r#"<div class="board"><div class="sea" role="{role}" aria-label="{name}" style="--columns:{columns};--rows:{rows}"><div class="letters" aria-hidden="true">"#
        );
        let letters = ('A'..='Z').take(columns);
        html.extend(letters.map(|letter| format!("<i>{letter}</i>")));
        for row in 0..rows {
            let number = format!(r#"<i aria-hidden="true">{}</i>"#, row + 1);
            _ = write!(html, r#"</div><div class="line"{line_role}>{number}"#);
            for cell in (0..columns).map(|column| Cell::new(column, row)) {
                let square = self.square(cell);
                let (classes, text) = square.look();
                _ = write!(html, r#"<b class="{classes}""#);
                if is_grid {
                    let spoken = square.spoken(cell).replace('<', "under ");
                    _ = write!(
                        html,
                        r#" role="gridcell" data-cell="{cell}" aria-label="{spoken}""#
                    );
                }
                _ = write!(html, ">{}</b>", text.replace('<', "&lt;"));
            }
        }
        html += "</div>";
        for ship in self.ships() {
            let is_sunk = ship.cells().all(|it| self.square(it).mark == Mark::Sunk);
            let is_down = ship.direction() == Direction::Down;
            _ = write!(
                html,
                r#"<span class="ship{}{}" style="--x:{};--y:{};--length:{}"></span>"#,
                if is_down { " down" } else { "" },
                if is_sunk { " wreck" } else { "" },
                ship.start().column(),
                ship.start().row(),
                ship.length()
            );
        }
        html + "</div></div>"
    }
}
