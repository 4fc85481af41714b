//! Seeing where a bot's fleets are not what it meant.

use std::collections::HashSet;

use bship_core::{Cell, Direction, Layout, Rules};

use super::checklist::Verdict;
use super::trial::Trial;
use crate::wire::{Placed, layout_of, read_layout, read_ships};

/// With fewer different fleets than this, a row may be left out by chance.
const VARIED: usize = 30;

type Undo = fn(&mut [Placed]);

/// Each usual slip, with what undoes it.
const SLIPS: [(&str, Undo); 4] = [
    ("counting from 1", |ships| {
        ships
            .iter_mut()
            .for_each(|(start, _)| *start = start.counted_from_0());
    }),
    ("x and y are swapped; x is the column", |ships| {
        ships
            .iter_mut()
            .for_each(|(start, _)| *start = start.swapped());
    }),
    ("'h' and 'v' are swapped; 'h' runs right", |ships| {
        for (_, direction) in ships {
            let is_across = *direction == Direction::Across;
            *direction = if is_across {
                Direction::Down
            } else {
                Direction::Across
            };
        }
    }),
    (
        "the ships are in reverse order; give them as on the 'rules' line",
        |ships| ships.reverse(),
    ),
];

/// A slip is likely if undoing it makes every fleet legal.
pub(super) fn causes(trials: &[Trial], rules: &Rules) -> Vec<String> {
    let explains = |undo: Undo| {
        let mut fleets = trials
            .iter()
            .filter_map(|trial| read_ships(trial.fleet.as_ref()?));
        fleets.all(|mut ships| {
            undo(&mut ships);
            layout_of(&ships, rules).is_ok()
        })
    };
    let format = "each ship, in the fleet's order, is its top left cell counted from 0, then 'h' to \
                  run right or 'v' to run down; ships must not overlap, and must obey 'touching'";
    let slips = SLIPS.into_iter().filter(|&(_, undo)| explains(undo));
    slips
        .map(|(slip, _)| slip)
        .chain([format])
        .map(str::to_owned)
        .collect()
}

/// Says how its legal fleets were read, and what looks unmeant in them.
pub(super) fn review(trials: &[Trial], rules: &Rules) -> Verdict {
    let lines: Vec<&String> = trials
        .iter()
        .filter_map(|trial| trial.fleet.as_ref())
        .collect();
    let fleets: Vec<Layout> = lines
        .iter()
        .flat_map(|line| read_layout(line, rules))
        .collect();
    let Some(first) = fleets.first() else {
        return Verdict::Skip;
    };
    let different = HashSet::<String>::from_iter(fleets.iter().map(Layout::to_string)).len();
    let cells = || {
        fleets
            .iter()
            .flat_map(Layout::ships)
            .flat_map(|ship| ship.cells())
    };
    let span = |axis: fn(Cell) -> usize| (cells().map(axis).min(), cells().map(axis).max());
    let (board, spans) = (rules.board(), [span(Cell::column), span(Cell::row)]);
    let sides = [board.columns(), board.rows()];
    let read = format!(
        "its first, '{}', is {first}",
        bship_core::printable(lines[0].trim())
    );
    if different == 1 {
        Verdict::Warn(format!(
            "it is the same in every duel, whatever the seed; {read}"
        ))
    } else if different >= VARIED && spans == sides.map(|side| (Some(1), Some(side - 1))) {
        Verdict::Warn(format!(
            "its ships reach the last row and column but never the first, so it may be counting \
             from 1; {read}"
        ))
    } else {
        Verdict::Pass(format!(
            "{different} different in {} duels; {read}",
            fleets.len()
        ))
    }
}
