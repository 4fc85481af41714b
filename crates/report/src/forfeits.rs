//! Describes a player's forfeits.

use std::collections::BTreeMap;

use bship_core::{Cause, Keyword, printable};
use bship_run::{FirstForfeit, Retired};

use crate::figures::{counted, grouped};

/// Lists forfeits by cause: `3 crash, 1 timeout`.
pub(crate) fn causes(counts: &BTreeMap<String, u64>) -> String {
    let causes: Vec<String> = counts
        .iter()
        .map(|(cause, &count)| format!("{} {}", grouped(count), printable(cause)))
        .collect();
    causes.join(", ")
}

/// Says how often a player forfeited, at what penalty, and what it did the first time for each cause.
pub(crate) fn sentences(
    player: &str,
    counts: &BTreeMap<String, u64>,
    penalty: &str,
    firsts: &[FirstForfeit],
) -> String {
    let games = counts.values().copied().fold(0, u64::saturating_add);
    let mut text = format!(
        "{} forfeited {} ({}), each counted as {penalty}.",
        printable(player),
        counted(games, "game"),
        causes(counts),
    );

    for cause in counts.keys() {
        let first = firsts
            .iter()
            .find(|first| first.player == player && first.cause == *cause);
        if let Some(first) = first {
            text += &format!(" {}", describe(first));
        } else if let Ok(known) = Cause::from_keyword(cause) {
            // Version 0.1.0 stored only the counts.
            text += &format!(" \"{}\" is {}.", printable(cause), meaning(known));
        }
    }
    text
}

/// Says why a player was retired, and what it did the first time for each cause.
pub(crate) fn retirement(retired: &Retired, firsts: &[FirstForfeit]) -> String {
    let mut text = format!(
        "{} was retired: it {}. The standings leave out its games.",
        printable(&retired.player),
        printable(&retired.reason)
    );
    for first in firsts.iter().filter(|first| first.player == retired.player) {
        text += &format!(" {}", describe(first));
    }
    text
}

fn describe(forfeit: &FirstForfeit) -> String {
    let game = forfeit.game;
    let reason = printable(&forfeit.reason);
    match &forfeit.opponent {
        Some(opponent) => format!(
            "In game {game} against {} it {reason}.",
            printable(opponent)
        ),
        None => format!("In game {game} it {reason}."),
    }
}

fn meaning(cause: Cause) -> &'static str {
    match cause {
        Cause::Illegal => "a move that the rules forbid, such as a second shot at a cell",
        Cause::Crash => "a program that ended in the middle of a game",
        Cause::Timeout => "no answer in time",
        Cause::Protocol => "an answer that could not be read",
    }
}
