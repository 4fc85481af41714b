//! Forfeits in words.

use std::collections::BTreeMap;

use bship_core::{Cause, Keyword, printable};
use bship_run::FirstForfeit;

use crate::figures::{counted, grouped};

/// `3 crash, 1 timeout`.
pub(crate) fn causes(counts: &BTreeMap<String, u64>) -> String {
    let cause = |(cause, &count): (&String, _)| format!("{} {}", grouped(count), printable(cause));
    counts.iter().map(cause).collect::<Vec<_>>().join(", ")
}

/// How often a player forfeited, at what cost, and what it did the first time for each cause.
pub(crate) fn sentences(
    player: &str,
    counts: &BTreeMap<String, u64>,
    cost: &str,
    firsts: &[FirstForfeit],
) -> String {
    let story = |cause: &String| {
        let first = (firsts.iter()).find(|it| it.player == player && it.cause == *cause);
        let Some(first) = first else {
            let meaning = meaning(Cause::from_keyword(cause).ok()?);
            return Some(format!(" \"{}\" is {meaning}.", printable(cause)));
        };
        let against = (first.opponent.as_ref()).map(|it| format!(" against {}", printable(it)));
        let (against, reason) = (against.unwrap_or_default(), printable(&first.reason));
        Some(format!(" In game {}{against} it {reason}.", first.game))
    };
    let games = counts.values().copied().fold(0, u64::saturating_add);
    format!(
        "{} forfeited {} ({}), each counted as {cost}.{}",
        printable(player),
        counted(games, "game"),
        causes(counts),
        String::from_iter(counts.keys().filter_map(story))
    )
}

fn meaning(cause: Cause) -> &'static str {
    match cause {
        Cause::Illegal => "a move that the rules forbid, such as a second shot at a cell",
        Cause::Crash => "a program that ended in the middle of a game",
        Cause::Timeout => "no answer in time",
        Cause::Protocol => "an answer that could not be read",
    }
}
