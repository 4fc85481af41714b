//! A game that is known only by its shots and their answers.

use bship_core::{Cpu, Error, LoggedShot, Rules, Setting, Streams, View, ViewBuilder, message};
use bship_solver::{AMPLE_BUDGET, Counter, NoLayout, Position, Weigher};

/// The view after a log's shots.
pub fn view_after(rules: &Rules, shots: &[LoggedShot]) -> View {
    let mut book = ViewBuilder::new(rules);
    for logged in shots {
        let is_legal = book.record(logged.shot);
        debug_assert!(is_legal, "the log's reader checks each cell");
    }
    book.view().clone()
}

/// The error for a log that no layout fits. It names the first line after which none does.
pub fn no_layout_fits(rules: &Rules, shots: &[LoggedShot]) -> Error {
    let weigher = Weigher::new(Cpu::detect(), AMPLE_BUDGET / 4, 1);
    let failure_after = |fired: usize| {
        let view = view_after(rules, &shots[..fired]);
        let mut rng = Streams::new(0, &["advise"]).game(1);
        let mut counter = Counter::new(rules);
        weigher
            .weigh(&mut counter, &Position::of(&view), &mut rng)
            .err()
    };

    // A shot only takes layouts away, so a binary search finds the line.
    let prefixes: Vec<usize> = (0..shots.len()).collect();
    let fired = prefixes.partition_point(|&fired| failure_after(fired).is_none());
    let finding = match failure_after(fired) {
        Some(NoLayout::Impossible) => "no layout fits",
        _ => "no layout was found that fits",
    };

    match shots[..fired].last() {
        None => Error::input(message!(
            "{finding} the rules ({rules}); change ",
            Setting::Fleet,
            ", ",
            Setting::Board,
            " or ",
            Setting::Touching
        )),
        Some(LoggedShot { line, shot }) => Error::input(format!(
            "line {line}: {finding} the shots up to '{shot}'; \
             check it, the lines above it, and the rules ({rules})"
        )),
    }
}
