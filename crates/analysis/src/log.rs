//! A game that is known only by its shots and their answers.

use bship_core::{Cpu, Error, Logbook, LoggedShot, Rules, Streams, View};
use bship_solver::{AMPLE_BUDGET, Counter, NoLayout, Position, Weigher};

/// The view after a log's shots.
pub fn view_after(rules: &Rules, shots: &[LoggedShot]) -> View {
    let mut book = Logbook::new(rules);
    for logged in shots {
        let is_legal = book.record(logged.shot);
        debug_assert!(is_legal, "the log's reader checks each cell");
    }
    book.view().clone()
}

/// Names the first line after which no layout fits.
pub fn no_layout_fits(rules: &Rules, shots: &[LoggedShot]) -> Error {
    let weigher = Weigher::new(Cpu::detect(), AMPLE_BUDGET / 4, 1);
    let fault_after = |&fired: &usize| {
        let view = view_after(rules, &shots[..fired]);
        let mut rng = Streams::new(0, &["advise"]).game(1);
        (weigher.weigh(&mut Counter::new(rules), &Position::of(&view), &mut rng)).err()
    };
    // A shot only takes layouts away, so the lines can be searched by halves.
    let beginnings: Vec<usize> = (0..shots.len()).collect();
    let fired = beginnings.partition_point(|fired| fault_after(fired).is_none());
    let none = match fault_after(&fired) {
        Some(NoLayout::Impossible) => "no layout fits",
        _ => "no layout was found that fits",
    };
    Error::input(match shots[..fired].last() {
        None => format!("{none} the rules ({rules}); change --fleet, --board or --touching"),
        Some(LoggedShot { line, shot }) => format!(
            "line {line}: {none} the shots up to '{shot}'; \
             check it, the lines above it, and the rules ({rules})"
        ),
    })
}
