//! The simple strategies with their earlier revisions, by which stored runs resume and replay.
//!
//! Revision 1 is today's code on [`Deductions::first_revision`]. Under most rules that makes no
//! difference, and runs go on recording revision 1.

use bship_core::{Entry, Rules};

use crate::Deductions;
use crate::deductions::differs_from_first_revision;

/// Makes a strategy's entry, given how it makes its deductions.
type EntryWith = fn(fn(&Rules) -> Deductions) -> Entry;

/// Revision 1 of a strategy that is written on [`Deductions`].
pub(crate) fn first(entry_with: EntryWith) -> Entry {
    entry_with(Deductions::first_revision)
}

/// Makes `entry` the successor of its revision 1.
pub(crate) fn second(entry: Entry, entry_with: EntryWith) -> Entry {
    entry.replacing(first(entry_with), differs_from_first_revision)
}
