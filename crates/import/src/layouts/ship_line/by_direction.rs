//! Ships that are given by a cell, a direction, and a length or a name.

use bship_core::Ship;
use bship_core::typed::{AlphabetInUse, Edition, ShipName, Word, WrittenCell};

use super::{Convention, ShipLine};
use crate::layouts::direction::Step;
use crate::layouts::error::Problem;

impl ShipLine<'_> {
    /// The line's ships, or `None` unless each of its cells has a direction.
    pub(super) fn by_direction(
        &self,
        convention: Convention,
        alphabet: &mut AlphabetInUse,
    ) -> Option<Result<Vec<Ship>, Problem>> {
        let starts = self.starts(convention);
        let steps = self.steps(&starts)?;
        let lengths = self.lengths(&starts, convention.edition);
        let board = self.rules.board();

        let ships = starts.iter().enumerate().map(|(index, &written)| {
            let cell = self.read_cell(written, convention.letters, alphabet)?;
            let length = lengths[index].ok_or_else(|| Problem::NoLength(written.to_string()))?;
            let ship = steps[index].ship_from(board, cell, length);
            ship.ok_or_else(|| Problem::Overhang {
                length,
                start: written.to_string(),
                board,
            })
        });
        Some(ships.collect())
    }

    /// The cells at which ships start. The convention may take some, such as `H3`, for a direction
    /// and a length.
    fn starts(&self, convention: Convention) -> Vec<WrittenCell> {
        let mut starts: Vec<WrittenCell> = Vec::new();
        for &cell in &self.cells {
            let letter = self.words[cell.at];
            let is_direction = convention.has_steps_like_cells
                && (letter.is_any("h v") || !cell.is_joined && letter.is_any("r d l u"))
                && starts.last().is_some_and(|previous| {
                    Step::first_in(&self.words[previous.end()..cell.at]).is_none()
                });
            if !is_direction {
                starts.push(cell);
            }
        }
        starts
    }

    /// Each ship's direction. They all follow their cells, or all stand before them.
    fn steps(&self, starts: &[WrittenCell]) -> Option<Vec<Step>> {
        let after = |index| Step::first_in(self.words_after(starts, index));
        let before = |index| {
            // Here a letter such as `D` or `S` is more likely to be a ship's initial.
            let is_direction = |&word: &Word<'_>| {
                (word.letter().is_none() || word.is_any("h v")) && Step::of(word).is_some()
            };
            let words = self.words_before(starts, index);
            Step::first_in(&words[words.iter().position(is_direction)?..])
        };
        let all_after: Option<Vec<Step>> = (0..starts.len()).map(after).collect();
        all_after.or_else(|| (0..starts.len()).map(before).collect())
    }

    /// Each ship's length, by a number or its name. They all follow their cells, or all stand
    /// before them.
    fn lengths(&self, starts: &[WrittenCell], edition: Edition) -> Vec<Option<usize>> {
        let by_name = |&word: &Word<'_>| Some(ShipName::of(word)?.length(edition));
        let after = |index| {
            let words = self.words_after(starts, index);
            let mut numbers = words.iter().filter_map(|word| word.number());
            let number = numbers.find(|&number| number > 0);
            number.or_else(|| words.iter().find_map(by_name))
        };
        let before = |index| {
            let mut nearest_first = self.words_before(starts, index).iter().rev();
            nearest_first.find_map(|word| word.number().or_else(|| by_name(word)))
        };

        let all_after: Vec<Option<usize>> = (0..starts.len()).map(after).collect();
        if all_after.contains(&None) {
            return (0..starts.len()).map(before).collect();
        }
        all_after
    }
}
