//! Wording that messages, notes and reports share.

use bship_core::printable;

/// Joins labels as `a`, `a and b` or `a, b and c`. A long list ends in `and 7 more`.
pub fn listed<'a>(labels: impl IntoIterator<Item = &'a String>) -> String {
    const MAX_ITEMS: usize = 5;

    let mut names: Vec<String> = labels.into_iter().map(|label| printable(label)).collect();
    if names.len() > MAX_ITEMS {
        let unnamed = names.split_off(MAX_ITEMS - 1);
        names.push(format!("{} more", unnamed.len()));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
