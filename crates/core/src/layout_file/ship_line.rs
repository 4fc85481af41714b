//! A layout on one line: `A1-E1 A3-D3 A5-C5 A7-C7 A9-B9`.

use super::error::Problem;
use super::is_separator;
use crate::layout::Layout;
use crate::rules::Rules;
use crate::ship::Ship;

const DASHES: [char; 3] = ['-', '–', '—'];

pub(super) fn read(rules: &Rules, line: &str) -> Result<Layout, Problem> {
    let mut words = words(line).peekable();
    words.next_if(|word| is_label(word));
    let ships = words.map(str::parse).collect::<Result<Vec<Ship>, _>>()?;
    Ok(Layout::new(rules, &ships)?)
}

/// Whether a line that is no layout is near enough to one that it must not pass for a title: it has
/// a ship with two ends, or as many cells as the fleet has ships, or nothing but cells.
pub(super) fn was_meant(rules: &Rules, line: &str) -> bool {
    let ship = |word: &str| word.parse::<Ship>().ok();
    let letters = || line.chars();
    let cells = (std::iter::once(' ').chain(letters()))
        .zip(letters().zip(letters().skip(1)))
        .filter(|(before, (column, row))| {
            !before.is_alphabetic() && column.is_ascii_alphabetic() && row.is_ascii_digit()
        });
    words(line).filter_map(ship).any(|ship| ship.length() > 1)
        || words(line).all(|word| ship(word).is_some())
        || cells.count() >= rules.fleet().len()
}

/// `12`, `12.`, `12)` or `Alice:` in front of a layout.
fn is_label(word: &str) -> bool {
    let is_name = |name: &str| name.parse::<Ship>().is_err();
    word.strip_suffix(':').is_some_and(is_name)
        || word.trim_end_matches(['.', ')']).parse::<u32>().is_ok()
}

/// The text of each ship. Spaces beside a dash do not part its ends.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(is_separator);
        rest =
            start.trim_start_matches(|letter| !is_separator(letter) && !DASHES.contains(&letter));
        if let Some(far_end) = rest.trim_start().strip_prefix(DASHES) {
            rest = (far_end.trim_start()).trim_start_matches(|letter| !is_separator(letter));
        }
        (!start.is_empty()).then(|| &start[..start.len() - rest.len()])
    })
}
