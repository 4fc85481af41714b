//! A fleet as a list of lengths, written `5,4,3,3,2`.

use super::Rules;
use crate::board::MAX_SIDE;
use crate::names::printable;

/// Text that is not a list of ships' lengths.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a fleet; list the ships' lengths, as in 5,4,3,3,2")]
pub struct FleetError(String);

/// Parses lengths that are separated by commas, semicolons or spaces.
pub fn parse_fleet(text: &str) -> Result<Vec<usize>, FleetError> {
    text.split(|c: char| c == ',' || c == ';' || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().map_err(|_| FleetError(printable(text))))
        .collect()
}

/// Writes lengths as `5,4,3,3,2`.
pub fn fleet_text(fleet: &[usize]) -> String {
    let lengths: Vec<String> = fleet.iter().map(usize::to_string).collect();
    lengths.join(",")
}

/// The fleet's lengths, each once and the shortest first.
pub fn distinct_lengths(rules: &Rules) -> impl Iterator<Item = usize> + Clone {
    (1..=MAX_SIDE).filter(|length| rules.fleet().contains(length))
}
