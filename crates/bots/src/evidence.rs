//! The last things that a program read and wrote, which are shown beside its fault.

use std::fmt;

use bship_core::printable;

pub(crate) const ERRORS_HEADING: &str = "end of standard error";

/// The end of a stream, in bounded memory.
#[derive(Default)]
pub(crate) struct Tail(Vec<u8>);

impl Tail {
    const KEPT_BYTES: usize = 8192;
    const SHOWN_LINES: usize = 20;

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let kept = &bytes[bytes.len().saturating_sub(Tail::KEPT_BYTES)..];
        self.0.extend_from_slice(kept);
        // It may grow to twice its size, so that old bytes are seldom moved.
        if self.0.len() > 2 * Tail::KEPT_BYTES {
            self.0.drain(..self.0.len() - Tail::KEPT_BYTES);
        }
    }

    pub(crate) fn push_line(&mut self, prefix: &str, line: &[u8]) {
        self.push(prefix.as_bytes());
        self.push(line);
        self.push(b"\n");
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The last lines, safe to print.
    pub(crate) fn lines(&self) -> Vec<String> {
        let text = String::from_utf8_lossy(self.bytes());
        let lines: Vec<&str> = text.trim_end().lines().collect();
        lines[lines.len().saturating_sub(Tail::SHOWN_LINES)..]
            .iter()
            .map(|line| printable(&line.replace('\t', "    ")))
            .collect()
    }
}

/// What a program last read and wrote. It is bounded and safe to print, and is shown as indented
/// lines under headings, each ending in a newline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Lines to the bot start with `>`, and lines from it with `<`.
    pub(crate) exchange: Vec<String>,
    /// Standard output that was not taken as an answer.
    pub(crate) output: Vec<String>,
    /// Standard error.
    pub(crate) errors: Vec<String>,
    /// Whether it was silent when asked, and printed as it exited.
    pub(crate) seems_unflushed: bool,
    /// Whether the watchdog killed it for using too much.
    pub(crate) passed_a_limit: bool,
    /// Whether it said `abort`.
    pub(crate) aborted: bool,
    /// A wall of the sandbox that may be the cause.
    pub(crate) sandbox_note: Option<&'static str>,
}

impl Evidence {
    /// The same text for the end of a message: it starts a new line and does not end one.
    pub(crate) fn as_postscript(&self) -> String {
        format!("\n{self}").trim_end().to_owned()
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sections = [
            ("last exchange (> to the bot, < from it)", &self.exchange),
            ("other output", &self.output),
            (ERRORS_HEADING, &self.errors),
        ];
        for (heading, lines) in sections {
            if !lines.is_empty() {
                writeln!(f, "  {heading}:")?;
            }
            for line in lines {
                writeln!(f, "    {line}")?;
            }
        }

        if self.seems_unflushed {
            writeln!(
                f,
                "  Its output came only as it exited, so it is probably not flushed. Flush after \
                 each line, as in print(x, y, flush=True)."
            )?;
        }
        if let Some(note) = self.sandbox_note {
            writeln!(f, "  {note}")?;
        }
        Ok(())
    }
}
