//! The section on players whose answers come from a service, such as a language model.

use bship_core::printable;
use bship_store::ExchangeCounts;
use maud::{Markup, html};

use super::section;
use crate::grouped;

/// Each such player's counts, or nothing if the run has no such player.
pub(super) fn exchanges_section(counts: &ExchangeCounts) -> Markup {
    if counts.players.is_empty() && !counts.is_incomplete {
        return html! {};
    }
    let body = html! {
        ul {
            @for (player, sums) in &counts.players {
                @let items: Vec<String> = sums.iter().map(|(name, &sum)| item(name, sum)).collect();
                li { (printable(player)) ": " (items.join(", ")) }
            }
        }
        @if counts.is_incomplete {
            p.warning { "Some of exchanges.jsonl could not be read, and is not counted." }
        }
    };
    let note = "The totals of exchanges.jsonl in the run's folder. A language model's answer is \
        invalid if it is off the board, repeated or unreadable. When its retries run out, the shot \
        is wasted or fired at random, which affects its figures.";
    section("exchanges", "Requests and answers", note, body)
}

/// As in "prompt tokens 12,000".
fn item(name: &str, sum: i64) -> String {
    let name = printable(&name.replace('_', " "));
    let sign = if sum < 0 { "-" } else { "" };
    format!("{name} {sign}{}", grouped(sum.unsigned_abs()))
}
