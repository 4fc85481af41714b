use std::fmt;

use bship_core::printable;

/// The end of a stream, in bounded memory.
#[derive(Default)]
pub(crate) struct Tail(Vec<u8>);

impl Tail {
    const BYTES: usize = 8192;
    const LINES: usize = 20;

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let kept = &bytes[bytes.len().saturating_sub(Tail::BYTES)..];
        self.0.extend_from_slice(kept);
        if self.0.len() > 2 * Tail::BYTES {
            self.0.drain(..self.0.len() - Tail::BYTES);
        }
    }

    pub(crate) fn push_line(&mut self, mark: &str, line: &[u8]) {
        for part in [mark.as_bytes(), line, b"\n"] {
            self.push(part);
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The last lines, safe to print.
    pub(crate) fn lines(&self) -> Vec<String> {
        let text = String::from_utf8_lossy(self.bytes());
        let last = text.trim_end().lines().rev().take(Tail::LINES);
        let mut lines: Vec<_> = (last.map(|line| printable(&line.replace('\t', "    ")))).collect();
        lines.reverse();
        lines
    }
}

/// What a program last heard and said. It is bounded and safe to print, and is shown as indented
/// lines under headings, each ending in a newline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Lines to the bot start with `>`, and lines from it with `<`.
    pub(crate) exchange: Vec<String>,
    /// Standard output that was not taken as an answer.
    pub(crate) output: Vec<String>,
    pub(crate) errors: Vec<String>,
    /// It was silent when asked, and printed as it exited.
    pub(crate) held_back: bool,
}

impl Evidence {
    /// The same text for the end of a message: it starts a new line and does not end one.
    pub(crate) fn as_postscript(&self) -> String {
        format!("\n{self}").trim_end().to_owned()
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            ("last exchange (> to the bot, < from it)", &self.exchange),
            ("other output", &self.output),
            ("end of standard error", &self.errors),
        ];
        for (heading, lines) in parts.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(f, "  {heading}:")?;
            for line in lines {
                writeln!(f, "    {line}")?;
            }
        }
        if self.held_back {
            writeln!(
                f,
                "  Its output came only as it exited, so it is probably not flushed. Flush after \
                 each line, as in print(x, y, flush=True)."
            )?;
        }
        Ok(())
    }
}
