//! Lines of styled text, measured and wrapped in a terminal's columns.

use crossterm::style::{ContentStyle, StyledContent};
use unicode_width::UnicodeWidthChar;

/// A character, with any combining marks that follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Glyph {
    pub(super) text: StyledContent<String>,
    /// The columns that it takes.
    pub(super) width: u16,
}

impl Glyph {
    /// Whether a line may break here, which it may not at a no-break space.
    fn is_space(&self) -> bool {
        self.text.content() == " "
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub(super) glyphs: Vec<Glyph>,
}

impl Line {
    pub(super) fn plain(text: &str) -> Line {
        Line::styled(text, ContentStyle::new())
    }

    /// Leaves out control characters, so that no text can steer the terminal.
    pub(super) fn styled(text: &str, style: ContentStyle) -> Line {
        let mut glyphs: Vec<Glyph> = Vec::new();
        for character in text.chars() {
            match (character.width(), glyphs.last_mut()) {
                (None, _) | (Some(0), None) => {}
                (Some(0), Some(last)) => {
                    last.text = style.apply(format!("{}{character}", last.text.content()));
                }
                (Some(width), _) => glyphs.push(Glyph {
                    text: style.apply(character.to_string()),
                    width: width as u16,
                }),
            }
        }
        Line { glyphs }
    }

    pub(super) fn append(&mut self, other: Line) {
        self.glyphs.extend(other.glyphs);
    }

    pub(super) fn width(&self) -> u16 {
        let widths = self.glyphs.iter().map(|glyph| glyph.width);
        widths.fold(0, u16::saturating_add)
    }

    /// Breaks the line at spaces into lines of at most `width` columns. A longer word is split.
    pub(super) fn wrap(&self, width: u16) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut rest = without_indent(&self.glyphs);
        loop {
            let (first, others) = rest.split_at(first_line_length(rest, width));
            lines.push(Line {
                glyphs: first.to_vec(),
            });
            rest = without_indent(others);
            if rest.is_empty() {
                return lines;
            }
        }
    }
}

fn without_indent(glyphs: &[Glyph]) -> &[Glyph] {
    let indent = glyphs.iter().take_while(|glyph| glyph.is_space()).count();
    &glyphs[indent..]
}

/// How many of the glyphs go on the first line. It is at least one, if there is any.
fn first_line_length(glyphs: &[Glyph], width: u16) -> usize {
    let mut columns_left = width;
    let mut last_space = None;
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.is_space() {
            last_space = Some(index);
        }
        if glyph.width > columns_left {
            return last_space.unwrap_or(index).max(1);
        }
        columns_left -= glyph.width;
    }
    glyphs.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str, width: u16) -> Vec<String> {
        let text_of = |line: &Line| {
            let glyphs = line.glyphs.iter();
            glyphs.map(|glyph| glyph.text.content().as_str()).collect()
        };
        Line::plain(text).wrap(width).iter().map(text_of).collect()
    }

    #[test]
    fn lines_break_at_spaces_and_within_words_that_are_too_long() {
        assert_eq!(wrapped("  one two three", 7), ["one two", "three"]);
        assert_eq!(wrapped("one two\u{a0}three", 9), ["one", "two\u{a0}three"]);
        assert_eq!(wrapped("a battleship  ", 6), ["a", "battle", "ship  "]);
        assert_eq!(wrapped("", 5), [""]);
        assert_eq!(wrapped("ab", 0), ["a", "b"]);
    }

    #[test]
    fn text_is_measured_in_columns_and_loses_its_control_characters() {
        assert_eq!(wrapped("戦艦戦", 5), ["戦艦", "戦"]);
        assert_eq!(wrapped("e\u{301}e\u{301}", 1), ["e\u{301}", "e\u{301}"]);
        assert_eq!(wrapped("\u{1b}[2J\u{9b}\n", 9), ["[2J"]);
    }
}
