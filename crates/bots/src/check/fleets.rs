//! Finding where a bot's fleets are not what its author meant.

use std::collections::HashSet;

use bship_core::{Board, Cell, Direction, Layout, Rules, printable};

use super::checklist::Verdict;
use super::game::TestGame;
use crate::wire::{RawShip, check_layout, parse_layout, parse_ships};

/// With fewer different fleets than this, a row may be left empty by chance.
const MIN_VARIED_FLEETS: usize = 30;

const FORMAT: &str = "each ship, in the fleet's order, is its top left cell counted from 0, then 'h' \
    to run right or 'v' to run down; ships must not overlap, and must obey 'touching'";

/// A common mistake in an answer to `place`.
#[derive(Clone, Copy)]
enum Mistake {
    CountsFromOne,
    SwapsAxes,
    SwapsDirections,
    ReversesShips,
}

impl Mistake {
    const ALL: [Mistake; 4] = [
        Mistake::CountsFromOne,
        Mistake::SwapsAxes,
        Mistake::SwapsDirections,
        Mistake::ReversesShips,
    ];

    fn description(self) -> &'static str {
        match self {
            Mistake::CountsFromOne => "counting from 1",
            Mistake::SwapsAxes => "x and y are swapped; x is the column",
            Mistake::SwapsDirections => "'h' and 'v' are swapped; 'h' runs right",
            Mistake::ReversesShips => {
                "the ships are in reverse order; give them as on the 'rules' line"
            }
        }
    }

    /// The ships that a bot meant, if it makes this mistake.
    fn undo(self, mut ships: Vec<RawShip>) -> Vec<RawShip> {
        match self {
            Mistake::CountsFromOne => {
                for ship in &mut ships {
                    ship.start = ship.start.to_zero_based();
                }
            }
            Mistake::SwapsAxes => {
                for ship in &mut ships {
                    ship.start = ship.start.swapped();
                }
            }
            Mistake::SwapsDirections => {
                for ship in &mut ships {
                    ship.direction = match ship.direction {
                        Direction::Across => Direction::Down,
                        _ => Direction::Across,
                    };
                }
            }
            Mistake::ReversesShips => ships.reverse(),
        }
        ships
    }
}

/// The bot's answers to `place`, as written.
fn answers(games: &[TestGame]) -> impl Iterator<Item = &str> {
    games.iter().filter_map(|game| game.fleet.as_deref())
}

/// The likely causes of an illegal fleet. A mistake is likely if undoing it makes every fleet legal.
pub(super) fn causes(games: &[TestGame], rules: &Rules) -> Vec<String> {
    let mut causes = Vec::new();
    for mistake in Mistake::ALL {
        let mut fleets = answers(games).filter_map(parse_ships);
        if fleets.all(|ships| check_layout(&mistake.undo(ships), rules).is_ok()) {
            causes.push(mistake.description().to_owned());
        }
    }
    causes.push(FORMAT.to_owned());
    causes
}

/// Says how the bot's legal fleets were read, and warns of what looks unintended in them.
pub(super) fn judge(games: &[TestGame], rules: &Rules) -> Verdict {
    let fleets: Vec<Layout> = answers(games)
        .filter_map(|line| parse_layout(line, rules).ok())
        .collect();
    let (Some(first_answer), Some(first_fleet)) = (answers(games).next(), fleets.first()) else {
        return Verdict::Skip;
    };
    let first_answer = printable(first_answer.trim());
    let example = format!("its first, '{first_answer}', is {first_fleet}");

    let distinct: HashSet<String> = fleets.iter().map(Layout::to_string).collect();
    let distinct = distinct.len();
    if distinct == 1 {
        Verdict::Warn(format!(
            "it is the same in every duel, whatever the seed; {example}"
        ))
    } else if distinct >= MIN_VARIED_FLEETS && seem_to_count_from_one(&fleets, rules.board()) {
        Verdict::Warn(format!(
            "its ships reach the last row and column but never the first, so it may be counting \
             from 1; {example}"
        ))
    } else {
        let duels = fleets.len();
        Verdict::Pass(format!("{distinct} different in {duels} duels; {example}"))
    }
}

/// Whether the fleets span exactly the second to the last column, and the second to the last row.
fn seem_to_count_from_one(fleets: &[Layout], board: Board) -> bool {
    let cells: Vec<Cell> = fleets
        .iter()
        .flat_map(Layout::ships)
        .flat_map(|ship| ship.cells())
        .collect();
    let skips_only_the_first = |axis: fn(Cell) -> usize, length: usize| {
        let coordinates = cells.iter().copied().map(axis);
        coordinates.clone().min() == Some(1) && coordinates.max() == Some(length - 1)
    };
    skips_only_the_first(Cell::column, board.columns())
        && skips_only_the_first(Cell::row, board.rows())
}
