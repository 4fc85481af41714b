//! Keeps track of the titles and remarks that a reader skips.

use crate::names::printable;

/// The maximum number of lines in a title. More text than that suggests the wrong file.
pub const MAX_TITLE_LINES: usize = 20;

/// Text that a reader skipped. However much there is, it makes one note for the user.
#[derive(Default)]
pub struct SkippedLines {
    named: Vec<String>,
    /// How many lines were skipped after those that are named.
    more: usize,
}

impl SkippedLines {
    /// Adds a line by its number, from 1.
    pub fn add(&mut self, line: usize, text: &str) {
        if self.named.len() == MAX_TITLE_LINES {
            self.more += 1;
            return;
        }
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        self.named
            .push(format!("line {line} '{}'", printable(text)));
    }

    /// The note that names the skipped text, if there is any. `kind` is what it was taken for.
    pub fn note(&self, kind: &str) -> Option<String> {
        if self.named.is_empty() {
            return None;
        }
        let mut note = format!("skipped as {kind}: {}", self.named.join(", "));
        if self.more > 0 {
            note.push_str(&format!(", and {} more", self.more));
        }
        Some(note)
    }
}
