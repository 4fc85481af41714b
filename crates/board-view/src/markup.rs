//! A board as HTML, for reviews, replays and the browser game.
//!
//! The markup holds no text from users, so it needs no general escaping. That is why a board's
//! name must be a `&'static str`.

use bship_core::{Cell, Direction, Ship};

use crate::palette::Paint;
use crate::picture::Picture;
use crate::square::{Mark, Square, percent};

/// The style sheet of the boards and their legends.
pub fn board_style() -> String {
    let marks = [
        ("miss", Paint::MISS),
        ("hit", Paint::HIT),
        ("sunk", Paint::SUNK),
        ("aimed", Paint::AIMED),
        ("ship", Paint::SHIP),
    ];

    let mut variables = String::new();
    for (name, paint) in marks {
        variables += &format!("--{name}:{};", paint.css);
    }
    for (step, paint) in Paint::HEAT.iter().enumerate() {
        variables += &format!("--heat{step}:{};", paint.css);
    }
    format!(":root{{{variables}}}{}", include_str!("board.css"))
}

impl Mark {
    /// The mark's CSS class, which is also what a screen reader says for it.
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
    /// The square's CSS classes and its text.
    pub fn classes_and_text(&self) -> (String, String) {
        let mut classes = Vec::new();
        if let Some(word) = self.mark.word() {
            classes.push(word.to_owned());
        } else if self.chance.is_some() {
            classes.push(format!("h{}", self.heat));
        }
        if self.chosen {
            classes.push("chosen".to_owned());
        }
        if self.better {
            classes.push("better".to_owned());
        }

        let text = self.chance.map(percent).unwrap_or_default();
        (classes.join(" "), text)
    }

    /// What a screen reader says for the square, such as "B2, ship, hit".
    fn aria_label(&self, cell: Cell) -> String {
        let mut parts = vec![cell.to_string()];
        if self.hull.is_some() {
            parts.push("ship".to_owned());
        }
        if let Some(word) = self.mark.word() {
            parts.push(word.to_owned());
        }
        if let Some(chance) = self.chance {
            parts.push(format!("{}%", percent(chance).replace('<', "under ")));
        }
        parts.join(", ")
    }
}

/// How a screen reader presents a board.
#[derive(Clone, Copy, PartialEq)]
enum AriaRole {
    Image,
    Grid,
}

impl Picture {
    /// The board as HTML, which a screen reader presents as one image with this name.
    pub fn html(&self, name: &'static str) -> String {
        self.markup(name, AriaRole::Image)
    }

    /// The board as HTML, which a screen reader presents as a grid of named cells.
    pub fn html_grid(&self, name: &'static str) -> String {
        self.markup(name, AriaRole::Grid)
    }

    fn markup(&self, name: &str, role: AriaRole) -> String {
        let columns = self.board().columns();
        let rows = self.board().rows();
        let (board_role, row_attribute) = match role {
            AriaRole::Grid => ("grid", r#" role="row""#),
            AriaRole::Image => ("img", ""),
        };

        let mut html = format!(
            r#"<div class="board"><div class="sea" role="{board_role}" aria-label="{name}" style="--columns:{columns};--rows:{rows}">"#
        );
        html += r#"<div class="letters" aria-hidden="true">"#;
        for letter in ('A'..='Z').take(columns) {
            html += &format!("<i>{letter}</i>");
        }
        html += "</div>";

        for row in 0..rows {
            html += &format!(r#"<div class="line"{row_attribute}>"#);
            html += &format!(r#"<i aria-hidden="true">{}</i>"#, row + 1);
            for column in 0..columns {
                html += &self.cell_markup(Cell::new(column, row), role);
            }
            html += "</div>";
        }

        for &ship in self.ships() {
            html += &self.ship_markup(ship);
        }
        html + "</div></div>"
    }

    fn cell_markup(&self, cell: Cell, role: AriaRole) -> String {
        let square = self.square(cell);
        let (classes, text) = square.classes_and_text();
        let text = text.replace('<', "&lt;");
        match role {
            AriaRole::Image => format!(r#"<b class="{classes}">{text}</b>"#),
            AriaRole::Grid => format!(
                r#"<b class="{classes}" role="gridcell" data-cell="{cell}" aria-label="{}">{text}</b>"#,
                square.aria_label(cell)
            ),
        }
    }

    /// A ship is one element, which the style sheet lays over its cells.
    fn ship_markup(&self, ship: Ship) -> String {
        let mut classes = "ship".to_owned();
        if ship.direction() == Direction::Down {
            classes += " down";
        }
        if ship
            .cells()
            .all(|cell| self.square(cell).mark == Mark::Sunk)
        {
            classes += " wreck";
        }
        format!(
            r#"<span class="{classes}" style="--x:{};--y:{};--length:{}"></span>"#,
            ship.start().column(),
            ship.start().row(),
            ship.length()
        )
    }
}
