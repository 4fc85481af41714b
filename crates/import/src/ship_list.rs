//! A layout as a list of ships, on one line or on several.

use bship_core::typed::{
    AlphabetInUse, Edition, Header, Lines, without_comment, words_with_letters_first,
};
use bship_core::{Layout, LayoutError, Rules, printable};

use crate::error::{LayoutFileError, Problem, sole};
use crate::ship_line::{Custom, Form, ShipLine, reword};

pub(crate) struct ShipList<'a> {
    pub(crate) layout: Layout,
    pub(crate) is_one_line: bool,
    /// The most roundabout way in which a ship is given.
    pub(crate) form: Form,
    pub(crate) alphabet: AlphabetInUse,
    /// The lines below it.
    pub(crate) below: Lines<'a>,
}

/// What the lines above a list have settled.
#[derive(Clone, Copy)]
pub(crate) struct ListReader<'r> {
    pub(crate) rules: &'r Rules,
    pub(crate) header: &'r Header<'r>,
    pub(crate) alphabet: AlphabetInUse,
}

impl ListReader<'_> {
    /// The list that starts at the first of these lines.
    pub(crate) fn read<'a>(self, lines: Lines<'a>) -> Result<ShipList<'a>, LayoutFileError> {
        self.by_any_custom(lines, false)
    }

    /// The layout that the same lines give where the letters are rows, as on the boxed game's board.
    pub(crate) fn with_letters_as_rows(self, lines: Lines<'_>) -> Option<Layout> {
        Some(self.by_any_custom(lines, true).ok()?.layout)
    }

    fn by_any_custom<'a>(
        self,
        lines: Lines<'a>,
        letters_are_rows: bool,
    ) -> Result<ShipList<'a>, LayoutFileError> {
        let read = |has_steps_like_cells| {
            let read = |edition| {
                self.by_custom(
                    lines,
                    Custom {
                        edition,
                        letters_are_rows,
                        has_steps_like_cells,
                    },
                )
            };
            // The fleet tells which length a destroyer has.
            read(Edition::WithCruiser).or_else(|fault| match fault.problem {
                Problem::Text(_) => Err(fault),
                _ => read(Edition::WithPatrolBoat).map_err(|other| match other.problem {
                    Problem::Illegal(LayoutError::WrongFleet { .. }) => fault,
                    _ if matches!(
                        fault.problem,
                        Problem::Illegal(LayoutError::WrongFleet { .. })
                    ) =>
                    {
                        other
                    }
                    _ => fault,
                }),
            })
        };
        let plain = match read(false) {
            Ok(list) if list.form != Form::Cells => return Ok(list),
            Err(fault) if matches!(fault.problem, Problem::Text(_)) => return Err(fault),
            plain => plain,
        };
        match (plain, read(true)) {
            (Ok(one), Ok(other)) => {
                let remedy = "write a ship by its ends, as in B2-B5";
                sole([one.layout, other.layout], Layout::to_string, remedy)
                    .map_err(|it| it.at(lines.number()))?;
                Ok(one)
            }
            (Ok(list), _) | (_, Ok(list)) => Ok(list),
            (Err(fault), Err(other)) if matches!(other.problem, Problem::Text(_)) => Err(fault),
            (_, other) => other,
        }
    }

    fn by_custom<'a>(
        self,
        mut lines: Lines<'a>,
        custom: Custom,
    ) -> Result<ShipList<'a>, LayoutFileError> {
        let (start, fleet_size) = (lines.number(), self.rules.fleet().len());
        let (mut ships, mut form, mut alphabet) = (Vec::new(), Form::JoinedEnds, self.alphabet);
        while ships.len() < fleet_size
            && let Some((number, text)) = lines.next()
        {
            let text = self.header.spell_out(without_comment(text), reword);
            let words = words_with_letters_first(&text);
            let line = ShipLine::new(self.rules, number, &words);
            let is_no_list = || Problem::Text(printable(text.trim())).at(number);
            match line.cell_count() {
                0 if number == start => return Err(is_no_list()),
                0 if words.is_empty() => continue,
                0 => break,
                _ => {}
            }
            let (more, its_form) = line
                .ships(custom, &mut alphabet)
                .map_err(|it| it.at(number))?;
            if custom.has_steps_like_cells && its_form != Form::Direction && line.cell_count() > 1 {
                return Err(is_no_list());
            }
            if !ships.is_empty() && ships.len() + more.len() > fleet_size {
                break;
            }
            ships.extend(more);
            form = form.max(its_form);
        }
        let layout =
            Layout::new(self.rules, &ships).map_err(|illegal| Problem::from(illegal).at(start))?;
        Ok(ShipList {
            layout,
            is_one_line: lines.number() == start + 1,
            form,
            alphabet,
            below: lines,
        })
    }
}
