//! A layout as a list of ships, on one line or on several.

use bship_core::typed::{
    AlphabetInUse, Edition, Header, Lines, without_comment, words_with_letters_first,
};
use bship_core::{Layout, Rules, printable};

use super::error::{FileError, Problem, sole_reading};
use super::ship_line::{Convention, ShipForm, ShipLine};
use super::{Letters, direction};

pub(super) struct ShipList<'a> {
    pub(super) layout: Layout,
    pub(super) is_one_line: bool,
    /// Of the forms that its ships have, the one that assumes most.
    pub(super) form: ShipForm,
    pub(super) alphabet: AlphabetInUse,
    /// The lines below it.
    pub(super) below: Lines<'a>,
}

/// What the user and the lines above a list have settled.
#[derive(Clone, Copy)]
pub(super) struct ListReader<'r> {
    pub(super) rules: &'r Rules,
    pub(super) header: &'r Header<'r>,
    pub(super) alphabet: AlphabetInUse,
    pub(super) letters: Letters,
}

impl ListReader<'_> {
    /// The list that starts at the first of these lines. `H1 H3` may be two cells, or a cell with a
    /// direction and a length, so both are tried.
    pub(super) fn read(self, lines: Lines<'_>) -> Result<ShipList<'_>, FileError> {
        let as_cells = match self.in_either_edition(lines, false) {
            Ok(list) if list.form != ShipForm::Cells => return Ok(list),
            Err(fault) if fault.problem.is_text() => return Err(fault),
            as_cells => as_cells,
        };
        let as_steps = self.in_either_edition(lines, true);

        match (as_cells, as_steps) {
            (Ok(one), Ok(other)) => {
                let remedy = "write a ship by its ends, as in B2-B5";
                sole_reading([one.layout, other.layout], Layout::to_string, remedy)
                    .map_err(|problem| problem.at(lines.number()))?;
                Ok(one)
            }
            (Ok(list), _) | (_, Ok(list)) => Ok(list),
            (Err(fault), Err(other)) if other.problem.is_text() => Err(fault),
            (_, Err(other)) => Err(other),
        }
    }

    /// A destroyer has 2 or 3 cells, by the edition of the game, and the fleet tells which.
    fn in_either_edition(
        self,
        lines: Lines<'_>,
        has_steps_like_cells: bool,
    ) -> Result<ShipList<'_>, FileError> {
        let convention = |edition| Convention {
            edition,
            letters: self.letters,
            has_steps_like_cells,
        };
        let fault = match self.by_convention(lines, convention(Edition::WithCruiser)) {
            Err(fault) if !fault.problem.is_text() => fault,
            list => return list,
        };

        // The edition that gets the fleet right has the more useful error.
        match self.by_convention(lines, convention(Edition::WithPatrolBoat)) {
            Err(other) if other.problem.is_wrong_fleet() || !fault.problem.is_wrong_fleet() => {
                Err(fault)
            }
            list => list,
        }
    }

    /// Takes ships from line after line, until there are as many as the fleet has.
    fn by_convention(
        self,
        mut lines: Lines<'_>,
        convention: Convention,
    ) -> Result<ShipList<'_>, FileError> {
        let start = lines.number();
        let fleet_size = self.rules.fleet().len();
        let mut ships = Vec::new();
        let mut form = ShipForm::JoinedEnds;
        let mut alphabet = self.alphabet;

        while ships.len() < fleet_size
            && let Some((number, text)) = lines.next()
        {
            let text = without_comment(text);
            let text = self.header.spell_out(text, direction::with_heading);
            let words = words_with_letters_first(&text);
            let line = ShipLine::new(self.rules, number, &words);
            let is_no_list = || Problem::Text(printable(text.trim())).at(number);
            match line.cell_count() {
                0 if number == start => return Err(is_no_list()),
                0 if words.is_empty() => continue,
                0 => break,
                _ => {}
            }

            let (more, line_form) = line
                .ships(convention, &mut alphabet)
                .map_err(|problem| problem.at(number))?;
            let lacks_steps = line_form != ShipForm::Direction && line.cell_count() > 1;
            if convention.has_steps_like_cells && lacks_steps {
                return Err(is_no_list());
            }
            if !ships.is_empty() && ships.len() + more.len() > fleet_size {
                break;
            }
            ships.extend(more);
            form = form.max(line_form);
        }

        let layout = Layout::new(self.rules, &ships);
        Ok(ShipList {
            layout: layout.map_err(|cause| Problem::Illegal(cause).at(start))?,
            is_one_line: lines.number() == start + 1,
            form,
            alphabet,
            below: lines,
        })
    }
}
