use crate::names::printable;

/// More lines of other text than this are no title, but the wrong file.
pub const LONGEST_TITLE: usize = 20;

/// Text that a reader passed over, to be named in one line however much there is.
#[derive(Default)]
pub struct SkippedLines {
    named: Vec<String>,
    more: usize,
}

impl SkippedLines {
    /// Adds a line by its number, from 1.
    pub fn add(&mut self, line: usize, text: &str) {
        if self.named.len() == LONGEST_TITLE {
            self.more += 1;
            return;
        }
        let text = text.trim_matches(|sign: char| sign.is_whitespace() || sign == '\u{feff}');
        (self.named).push(format!("line {line} '{}'", printable(text)));
    }

    /// The line that names the text, if there is any. `kind` is what it was taken for.
    pub fn note(&self, kind: &str) -> Option<String> {
        let more = match self.more {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        (!self.named.is_empty())
            .then(|| format!("skipped as {kind}: {}{more}", self.named.join(", ")))
    }
}
