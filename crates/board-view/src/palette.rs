//! The colours of a board, the same in the terminal and on a page.

/// A square's background colour, with the text colour that can be read on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    /// The background on a page.
    pub css: &'static str,
    /// The background's index in the 256-colour palette, which more terminals support than RGB.
    pub background: u8,
    /// Whether the background needs white text. Otherwise the text is black.
    pub is_dark: bool,
}

impl Paint {
    /// A miss: blue.
    pub const MISS: Paint = Paint::new("#2f6fc0", 25, true);
    /// A hit: red.
    pub const HIT: Paint = Paint::new("#d1352b", 160, true);
    /// A sinking: dark red.
    pub const SUNK: Paint = Paint::new("#8a1c16", 88, true);
    /// A shot that has no answer yet: amber.
    pub const AIMED: Paint = Paint::new("#ffd75f", 221, false);
    /// A ship where it has not been hit: grey.
    pub const SHIP: Paint = Paint::new("#5c6570", 240, true);
    /// From no chance of a hit to the best on the board: white to green.
    pub const HEAT: [Paint; 7] = [
        Paint::new("#ffffff", 231, false),
        Paint::new("#e6f5e1", 194, false),
        Paint::new("#c5e8bd", 157, false),
        Paint::new("#9dd79a", 120, false),
        Paint::new("#6fc278", 77, false),
        Paint::new("#41ab5d", 34, false),
        Paint::new("#17773a", 28, true),
    ];

    const fn new(css: &'static str, background: u8, is_dark: bool) -> Paint {
        Paint {
            css,
            background,
            is_dark,
        }
    }

    /// The index in [`Paint::HEAT`] for a chance, relative to the `best`. Only zero is white.
    pub fn heat_step(chance: f64, best: f64) -> usize {
        let top = Paint::HEAT.len() - 1;
        if chance > 0.0 {
            ((chance / best * top as f64).round() as usize).clamp(1, top)
        } else {
            0
        }
    }

    /// The text colour's index in the 256-colour palette. Themes redefine only the first 16.
    pub fn ink(self) -> u8 {
        if self.is_dark { 231 } else { 16 }
    }

    /// Wraps the text in the ANSI escape codes for these colours.
    pub(crate) fn apply(self, text: &str) -> String {
        let ink = self.ink();
        let background = self.background;
        format!("\x1b[38;5;{ink};48;5;{background}m{text}\x1b[0m")
    }
}
