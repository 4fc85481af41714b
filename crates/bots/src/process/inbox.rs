//! A program's standard output, cut into lines in bounded memory.

/// The most bytes in a line, not counting its ending.
pub(crate) const MAX_LINE_BYTES: usize = 4096;

/// Some Windows runtimes start their output with this.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub(crate) struct Inbox {
    bytes: Vec<u8>,
    /// How many of the bytes have been handed out or dropped.
    consumed: usize,
    /// Whether the start of an overlong line has been handed out, and its rest is to be dropped.
    is_skipping: bool,
    is_closed: bool,
}

impl Inbox {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.consumed);
        self.consumed = 0;
        self.bytes.extend_from_slice(bytes);
    }

    /// Whether to stop reading until lines are taken. A full inbox always holds a line.
    pub(crate) fn is_full(&self) -> bool {
        self.pending().len() > 2 * MAX_LINE_BYTES
    }

    /// Drops old output that nobody will take, so that the program is not held up.
    pub(super) fn make_room(&mut self) {
        self.consumed += self.pending().len().saturating_sub(MAX_LINE_BYTES);
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
    }

    /// Whether no more will arrive.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// What has arrived and has not been taken.
    pub(crate) fn pending(&self) -> &[u8] {
        &self.bytes[self.consumed..]
    }

    /// Takes the next line, without its ending. An overlong one is cut to one byte over the limit,
    /// without waiting for its end.
    pub(crate) fn next_line(&mut self) -> Option<&[u8]> {
        if self.is_skipping {
            let pending = self.pending();
            let newline = find_newline(pending);
            self.consumed += newline.map_or(pending.len(), |index| index + 1);
            self.is_skipping = newline.is_none();
        }

        let pending = &self.bytes[self.consumed..];
        let newline = find_newline(pending);
        let line = &pending[..newline.unwrap_or(pending.len())];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let is_overlong = line.len() > MAX_LINE_BYTES;
        let is_last_line = self.is_closed && !pending.is_empty();
        if newline.is_none() && !is_overlong && !is_last_line {
            return None;
        }

        self.is_skipping = newline.is_none();
        self.consumed += newline.map_or(pending.len(), |index| index + 1);
        if is_overlong {
            Some(&line[..=MAX_LINE_BYTES])
        } else {
            Some(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))
        }
    }
}

fn find_newline(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| byte == b'\n')
}
