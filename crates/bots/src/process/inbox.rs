/// The most bytes in a line, its ending aside.
pub(crate) const LONGEST_LINE: usize = 4096;

/// A program's standard output, cut into lines.
#[derive(Default)]
pub(crate) struct Inbox {
    bytes: Vec<u8>,
    taken: usize,
    /// The start of an overlong line has been handed out, and its rest is to be dropped.
    skipping: bool,
    closed: bool,
}

impl Inbox {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.taken);
        self.taken = 0;
        self.bytes.extend_from_slice(bytes);
    }

    /// Whether to stop reading until lines are taken. A full inbox always holds one.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() - self.taken > 2 * LONGEST_LINE
    }

    /// Drops old output that nobody will take, so that the program is not held up.
    pub(super) fn make_room(&mut self) {
        self.taken += self.rest().len().saturating_sub(LONGEST_LINE);
    }

    pub(super) fn close(&mut self) {
        self.closed = true;
    }

    /// Whether no more will arrive.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    /// What has arrived and has not been taken.
    pub(crate) fn rest(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    /// The next line without its ending. An overlong one is cut to one byte over the limit,
    /// without waiting for its end.
    pub(crate) fn next_line(&mut self) -> Option<&[u8]> {
        let find_end = |bytes: &[u8]| bytes.iter().position(|&byte| byte == b'\n');
        if self.skipping {
            let end = find_end(self.rest());
            self.taken += end.map_or(self.rest().len(), |end| end + 1);
            self.skipping = end.is_none();
        }
        let rest = &self.bytes[self.taken..];
        let end = find_end(rest);
        let line = &rest[..end.unwrap_or(rest.len())];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let is_overlong = line.len() > LONGEST_LINE;
        if end.is_none() && !is_overlong && (rest.is_empty() || !self.closed) {
            return None;
        }
        self.skipping = end.is_none();
        self.taken += end.map_or(rest.len(), |end| end + 1);
        let line = &line[..line.len().min(LONGEST_LINE + 1)];
        // Some Windows runtimes start their output with a byte-order mark.
        match line.strip_prefix("\u{feff}".as_bytes()) {
            Some(unmarked) if !is_overlong => Some(unmarked),
            _ => Some(line),
        }
    }
}
