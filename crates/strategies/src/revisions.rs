//! The built-in strategies with their earlier revisions, by which stored runs resume and replay.
//!
//! Each revision 2 differs from revision 1 only under some rules. Under the others, runs go on
//! recording revision 1.

use bship_core::{Entry, Rules};
use bship_planners::{Revision, is_crowded};

use crate::deductions::differs_from_first_revision;
use crate::{Deductions, density};

/// Makes a strategy's entry, given how it makes its deductions.
type EntryWith = fn(fn(&Rules) -> Deductions) -> Entry;

/// Makes `entry` the successor of the same code on [`Deductions::first_revision`].
pub(crate) fn simple(entry: Entry, entry_with: EntryWith) -> Entry {
    let first = entry_with(Deductions::first_revision);
    entry.replacing(first, differs_from_first_revision)
}

/// Both revisions of a strategy that plays by the planner's rule.
pub(crate) fn planning(entry: fn(Revision) -> Entry) -> Entry {
    let first = Revision::first(first_density());
    let second = first.clone().second(density::entry());
    entry(second).replacing(entry(first), is_crowded)
}

/// For an entry that plays `density` within its own games, which must not change when that does.
pub(crate) fn first_density() -> Entry {
    density::entry_with(Deductions::first_revision)
}
