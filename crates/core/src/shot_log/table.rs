//! Logs that are tables or JSON lines, in which a heading or key says what each field means.
//!
//! A row is rewritten as a plain line, whatever the order of its columns. The counter and the shooter
//! are taken out of it, and remarks and tallies are dropped:
//!
//! ```text
//! ship,cell,hit,sunk,turn,score
//! cruiser,H6,1,1,4,120            ->   H6,hit true,sunk true,cruiser   with counter 4
//! ```
//!
//! A field under an unknown heading stays where it is, and is read as if there were no header.

use super::vocabulary::outcome_of;
use crate::board::Board;
use crate::shot::Outcome;
use crate::typed::{
    ShipName, Word, cells_in, fields, separator_of, truth_in, words, words_with_letters_first,
};
use crate::{Message, Setting, message};

const REMARKS: &str = "remark remarks note notes comment comments description reason mode phase \
    примечание комментарий";
const TALLIES: &str = "time timestamp date ms seconds elapsed duration probability prob chance score \
    reward points accuracy hits misses left remaining total count board";
const SHIPS: &str = "ship length len size корабль длина";
const SHOOTERS: &str = "player bot team shooter attacker defender opponent who side agent user by \
    game episode match игрок игра";
const COUNTERS: &str = "turn move shot round step ply attempt guess n ход";
/// Words that make a heading an identifier, as in `ship_id` or `turn number`.
const IDENTIFIERS: &str = "id no nr num number index idx номер";

/// What a column holds, going by its heading.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    /// The heading says nothing that the fields do not. The cell is in such a column.
    Plain,
    /// The row of the cell.
    Row,
    /// The answer in words.
    Outcome,
    /// Whether the shot hit.
    Hit,
    /// Whether it sank a ship, or which.
    Sunk,
    /// The ship's name or length.
    Ship,
    /// The number of the shot or turn, which must not fall.
    Counter,
    /// Who fired or in which game, which must not change.
    Shooter,
    /// A number that is not the ship's length, such as a score.
    Tally,
    /// A tally of the ships that have sunk or are left, which changes only at a sinking.
    ShipTally,
    /// Free text.
    Remark,
}

/// The columns that make up an answer, in the order that a plain line has them.
const ANSWER_COLUMNS: [Column; 4] = [Column::Outcome, Column::Hit, Column::Sunk, Column::Ship];

impl Column {
    fn of(heading: &str) -> Column {
        let heading = split_camel_case(heading);
        let words = words(&heading);
        let has = |spellings| words.iter().any(|word| word.is_any(spellings));
        let has_only = |spellings| {
            let is_qualifier =
                |word: &Word<'_>| word.is_any(IDENTIFIERS) || word.is_any("name current");
            words
                .iter()
                .all(|word| word.is_any(spellings) || is_qualifier(word))
        };

        if words.len() == 1 && has(REMARKS) {
            Column::Remark
        } else if has("ships afloat") || (has("sunk") && (has(TALLIES) || has(IDENTIFIERS))) {
            Column::ShipTally
        } else if has(TALLIES) || (has("ship") && has(IDENTIFIERS)) {
            Column::Tally
        } else if has("sunk") {
            Column::Sunk
        } else if has("hit") {
            Column::Hit
        } else if has(SHIPS) {
            Column::Ship
        } else if has("result outcome answer") && has_only("result outcome answer shot") {
            Column::Outcome
        } else if has("row") {
            Column::Row
        } else if has(SHOOTERS) && has_only(SHOOTERS) {
            Column::Shooter
        } else if (has(COUNTERS) || has(IDENTIFIERS)) && has_only(COUNTERS) {
            Column::Counter
        } else {
            Column::Plain
        }
    }
}

/// Turns `playerId` into `player Id`.
fn split_camel_case(heading: &str) -> String {
    let mut split = String::new();
    for letter in heading.chars() {
        if letter.is_uppercase() && split.ends_with(char::is_lowercase) {
            split.push(' ');
        }
        split.push(letter);
    }
    split
}

/// One field of a row.
#[derive(Clone, Copy)]
struct Field<'a> {
    column: Column,
    heading: &'a str,
    text: &'a str,
}

/// A table's header. The default one has no columns, and leaves every line as it is.
#[derive(Default)]
pub(super) struct Header<'a> {
    separator: char,
    columns: Vec<(Column, &'a str)>,
}

impl<'a> Header<'a> {
    /// Reads a line as a header, if it has several fields and one of them is a known heading.
    pub(super) fn of(line: &'a str) -> Option<Header<'a>> {
        let separator = separator_of(line);
        let columns: Vec<_> = fields(line, separator)
            .map(|heading| (Column::of(heading), heading))
            .collect();
        if columns.len() < 2 || columns.iter().all(|&(column, _)| column == Column::Plain) {
            return None;
        }
        Some(Header { separator, columns })
    }

    /// Rewrites a line that is a row of this table or a JSON object. Any other is kept as it is.
    pub(super) fn rewrite(&self, board: Board, line: &str) -> Result<PlainLine, Message> {
        if is_part_of_a_json_array(line) {
            return Err(message!(
                "a JSON log has one object to a line; convert it with jq -c '.[]'"
            ));
        }
        match json_fields(line).or_else(|| self.row_fields(line)) {
            Some(fields) => PlainLine::of(board, fields),
            None => Ok(PlainLine {
                text: line.to_owned(),
                ..PlainLine::default()
            }),
        }
    }

    /// A row may leave out its last fields. With too many, no one can tell which heading each has.
    fn row_fields(&self, line: &'a str) -> Option<Vec<Field<'a>>> {
        let texts: Vec<&str> = fields(line, self.separator).collect();
        let mut surplus = texts.iter().skip(self.columns.len());
        if texts.len() < 2 || surplus.any(|text| !words(text).is_empty()) {
            return None;
        }
        let row = self.columns.iter().zip(texts);
        Some(
            row.map(|(&(column, heading), text)| Field {
                column,
                heading,
                text,
            })
            .collect(),
        )
    }
}

/// Whether the line opens an object that goes on below, or holds several objects.
fn is_part_of_a_json_array(line: &str) -> bool {
    let packed: String = line.split_whitespace().collect();
    packed.starts_with(['[', '{']) && (packed.ends_with('{') || packed.contains("},{"))
}

/// The fields of a JSON object on one line, with its keys as their headings.
fn json_fields(line: &str) -> Option<Vec<Field<'_>>> {
    let (before, object) = line.split_once('{')?;
    if before.contains(char::is_alphanumeric) {
        return None;
    }

    let mut row = Vec::new();
    for pair in fields(object, ',') {
        let (heading, value) = pair.split_once(':').unwrap_or(("", pair));
        let column = Column::of(heading);
        // A number keeps an unknown key, so that it cannot be taken for the ship's length.
        let keeps_key = column == Column::Plain && whole_number(value).is_some();
        let text = if keeps_key { pair } else { value };
        row.push(Field {
            column,
            heading,
            text,
        });
    }
    Some(row)
}

/// A line that can be read without a header, and what its headings took out of it.
#[derive(Default)]
pub(super) struct PlainLine {
    pub(super) text: String,
    pub(super) counter: Option<usize>,
    /// The words that say who fired, as in `player 2`.
    pub(super) shooter: Vec<String>,
    /// The numbers in the columns that count ships.
    pub(super) ship_tallies: Vec<usize>,
}

impl PlainLine {
    fn of(board: Board, mut row: Vec<Field<'_>>) -> Result<PlainLine, Message> {
        put_letter_before_row(board, &mut row)?;
        let answers = headed_answers(&row);

        let mut line = PlainLine::default();
        let mut kept: Vec<&str> = Vec::new();
        // How many of the kept fields it takes to include the cell and the answer.
        let mut shot_end = 0;
        let mut has_cell = false;
        for field in &row {
            if field.column == Column::Remark || ANSWER_COLUMNS.contains(&field.column) {
                continue;
            }
            // The letter and the number may be in columns of their own.
            let previous = kept.last().unwrap_or(&"");
            let ends_cell = !has_cell && names_a_cell(board, &format!("{previous},{}", field.text));
            has_cell |= ends_cell;

            // No heading takes a cell or an answer out of the line.
            if ends_cell || starts_with_an_answer(field.text) {
                kept.push(field.text);
                shot_end = kept.len();
            } else if names_a_cell(board, field.text) || !line.take(field) {
                kept.push(field.text);
            }
        }

        let at = if has_cell { shot_end } else { kept.len() };
        kept.splice(at..at, answers.iter().map(String::as_str));
        line.text = kept.join(",");
        Ok(line)
    }

    /// Takes a field out of the line if its heading accounts for it, and returns whether it did.
    fn take(&mut self, field: &Field<'_>) -> bool {
        match field.column {
            Column::Tally => words(field.text).iter().all(|word| word.is_numeric()),
            Column::ShipTally => {
                let numbers: Option<Vec<usize>> =
                    words(field.text).iter().map(|word| word.number()).collect();
                self.ship_tallies.extend(numbers.iter().flatten());
                numbers.is_some()
            }
            Column::Counter => {
                let number = whole_number(field.text);
                self.counter = self.counter.or(number);
                number.is_some()
            }
            Column::Shooter => {
                let value = words(field.text);
                if !value.is_empty() {
                    let named = words(field.heading).into_iter().chain(value);
                    self.shooter
                        .extend(named.map(|word| word.text.to_lowercase()));
                }
                true
            }
            _ => false,
        }
    }
}

/// Turns `5,E` under `row,column` into `E,5`, and checks the opposite case, where the letter is the row.
fn put_letter_before_row(board: Board, row: &mut [Field<'_>]) -> Result<(), Message> {
    let is_letter =
        |field: &Field<'_>| matches!(words(field.text)[..], [word] if word.letter().is_some());
    let Some(index) = row.iter().position(|field| field.column == Column::Row) else {
        return Ok(());
    };

    // On a square board it does not matter which way the letters run, since every cell keeps its name.
    if is_letter(&row[index]) && board.columns() != board.rows() {
        return Err(message!(
            "the header says that the letters are rows, but on the {board} board they are the ",
            board.columns(),
            " columns; swap the two headings, and ",
            message!("give ", Setting::Board).in_prose("write the board"),
            " as LETTERSxNUMBERS"
        ));
    }

    let follows_letter = index > 0 && is_letter(&row[index - 1]);
    let precedes_letter = row.get(index + 1).is_some_and(|next| {
        is_letter(next)
            && words(next.heading)
                .iter()
                .any(|word| word.is_any("col column letter"))
    });
    if precedes_letter && !follows_letter {
        row.swap(index, index + 1);
    }
    Ok(())
}

/// The fields of the answer, worded as in a plain line. For example, `1`
/// under `hit` becomes `hit true`.
fn headed_answers(row: &[Field<'_>]) -> Vec<String> {
    let says_sunk = row
        .iter()
        .filter(|field| field.column != Column::Remark)
        .flat_map(|field| words(field.text))
        .any(|word| word.letter().is_none() && outcome_of(word) == Some(Outcome::Sunk));
    // If another column says that a ship sank and none describes it, a 1 under `sunk` is its length.
    let sunk_holds_length = says_sunk && row.iter().all(|field| field.column != Column::Ship);

    let mut answers = Vec::new();
    for column in ANSWER_COLUMNS {
        for Field { text, .. } in row.iter().filter(|field| field.column == column) {
            let is_a_ship = words(text)
                .first()
                .is_some_and(|&word| word.is_numeric() || ShipName::of(word).is_some());
            answers.push(match (column, truth_in(text)) {
                (Column::Hit, Some(truth)) => format!("hit {truth}"),
                (Column::Sunk, Some(truth)) if !(sunk_holds_length && is_a_ship) => {
                    format!("sunk {truth}")
                }
                (Column::Sunk, None) if is_a_ship => format!("sunk {text}"),
                _ => (*text).to_owned(),
            });
        }
    }
    answers
}

fn whole_number(text: &str) -> Option<usize> {
    match words(text)[..] {
        [word] => word.number(),
        _ => None,
    }
}

/// Whether the text has a cell of this board.
pub(super) fn names_a_cell(board: Board, text: &str) -> bool {
    let words = words_with_letters_first(text);
    cells_in(&words)
        .filter_map(|written| written.cell())
        .any(|cell| board.contains(cell))
}

fn starts_with_an_answer(text: &str) -> bool {
    let words = words(text);
    let is_a_cell = cells_in(&words).any(|cell| cell.at == 0 && cell.is_joined);
    !is_a_cell
        && words
            .first()
            .is_some_and(|&word| outcome_of(word).is_some())
}
