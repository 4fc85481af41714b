//! What the readers of files that people type have in common.

/// More lines of other text than this are no title, but the wrong file.
pub(crate) const LONGEST_TITLE: usize = 20;

/// Each line with its number, from 1. Lines end with LF, CRLF or CR alone.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
