//! One line of a log: any words, a cell, its answer, what was told of the ship, and any remark.

use super::revealed::Told;
use crate::cell::Cell;
use crate::names::printable;
use crate::rules::{Reveal, Rules};
use crate::ship::{Ship, ship_of};
use crate::shot::Outcome;
use crate::typed::{
    AlphabetInUse, Edition, MAX_WORDS, ShipName, TWO_NUMBERS, Word, WrittenCell, cells_in,
    truth_in, words,
};

const ANSWERS: [(&str, Outcome); 3] = [
    (
        "m miss missed misses water splash мимо промах",
        Outcome::Miss,
    ),
    ("h hit hits ранил ранен попал попадание", Outcome::Hit),
    (
        "s sunk sank sink sinks destroyed kill killed убил убит потопил потоплен",
        Outcome::Sunk,
    ),
];
/// Words that add nothing to an answer. Any other might deny it, as `not` does.
const FILLERS: &str = "a an the and at is was it you have has my your enemy result outcome \
    length size of cells ship aircraft boat none null nan na и";
/// A number after one of these says who shot, and not when.
const SHOOTERS: &str = "player p bot team shooter attacker game игрок";

/// What a line says.
#[derive(Clone)]
pub(super) struct ShotLine {
    pub(super) line: usize,
    /// The first number in front of the shot.
    pub(super) count: Option<usize>,
    /// The words in front of it.
    pub(super) shooter: String,
    pub(super) cell: Cell,
    pub(super) outcome: Outcome,
    pub(super) is_repeat: bool,
    pub(super) name: Option<ShipName>,
    pub(super) length: Option<usize>,
    /// The ship's number in the fleet.
    number: Option<usize>,
    pub(super) ship: Option<Ship>,
    pub(super) remark: Option<String>,
}

impl ShotLine {
    pub(super) fn read(
        rules: &Rules,
        line: usize,
        words: &[Word<'_>],
        alphabet: &mut AlphabetInUse,
    ) -> Result<ShotLine, String> {
        if words.len() == MAX_WORDS {
            return Err("the line is far too long; write one shot to a line".to_owned());
        }
        let (written, front, answer) = find_shot(words)?;
        let is_a_shot = |other: &WrittenCell| {
            let is_on_board = other
                .cell()
                .is_some_and(|cell| rules.board().contains(cell));
            other.is_joined && is_on_board && !words[other.end()].gap.starts_with(':')
        };
        if let Some(other) = cells_in(front).find(is_a_shot) {
            return Err(format!("{other} has no answer; write one shot to a line"));
        }
        let (count, shooter) = read_front(front);
        let mut said = ShotLine {
            line,
            count,
            shooter,
            cell: alphabet.read(written, line)?,
            outcome: Outcome::Miss,
            is_repeat: false,
            name: None,
            length: None,
            number: None,
            ship: None,
            remark: None,
        };
        // A remark is a whole column, though it may start with words that could be an answer's.
        let understood = answer.len()
            - said
                .clone()
                .read_answer(&answer, &mut alphabet.clone())?
                .len();
        let mut end = answer.len();
        if understood < end {
            let column = (1..=understood).rfind(|&at| answer[at].starts_a_column());
            end = column.filter(|&at| !could_be_an_answer(&answer[at..])).ok_or_else(|| {
                format!(
                    "'{}' is not a ship's length, name, number or two ends; write one shot to a \
                     line, and # before a remark",
                    printable(&text_of(&answer[understood..]))
                )
            })?;
            said.remark = Some(text_of(&answer[end..]));
        }
        said.read_answer(&answer[..end], alphabet)?;
        Ok(said)
    }

    /// Takes in words for as long as they answer the shot, and gives the rest.
    fn read_answer<'w, 'a>(
        &mut self,
        mut words: &'w [Word<'a>],
        alphabet: &mut AlphabetInUse,
    ) -> Result<&'w [Word<'a>], String> {
        let (mut is_answered, mut cells) = (false, Vec::new());
        while let [word, rest @ ..] = words {
            let next = rest.first().filter(|next| !next.starts_a_column());
            let is_struck = self.outcome != Outcome::Miss;
            // What stands in another column beside a miss is no part of it.
            let may_tell = is_struck || !word.starts_a_column();
            let written = WrittenCell::at(words, 0).filter(|cell| cell.is_joined && is_answered);
            let mut taken = 1;
            if let Some(written) = written {
                // In `Q2-S2` the S is a column, and not short for sunk.
                let has_other_end = words.get(written.end()).is_some_and(|next| next.gap == "-")
                    && WrittenCell::at(words, written.end()).is_some();
                if !may_tell || !has_other_end && is_followed_by_an_answer(words, written) {
                    break;
                }
                cells.push(alphabet.read(written, self.line)?);
                taken = 2;
            } else if let Some(outcome) = outcome_of(*word) {
                let truth = next.and_then(|next| next.truth());
                taken += usize::from(truth.is_some());
                self.outcome = match (outcome, truth, is_answered.then_some(self.outcome)) {
                    (Outcome::Hit, Some(false), None) => Outcome::Miss,
                    (Outcome::Sunk, Some(false), Some(known)) if known != Outcome::Sunk => known,
                    (_, Some(false), _) => break,
                    (_, _, None) | (Outcome::Sunk, _, Some(Outcome::Hit)) => outcome,
                    (_, _, Some(known)) if known == outcome => known,
                    _ => break,
                };
                is_answered = true;
            } else if word.is_any("repeat") && !is_struck {
                (self.is_repeat, is_answered) = (true, true);
            } else if word.is_any("ship")
                && let Some(number) = next.and_then(|next| next.number())
            {
                (self.number, taken) = (Some(number), 2);
            } else if let Some(name) =
                ShipName::of(*word).filter(|_| self.name.is_none() && may_tell)
            {
                self.name = Some(name);
            } else if let Some(length) = word.number().filter(|_| self.length.is_none() && may_tell)
            {
                self.length = Some(length).filter(|&length| length > 0);
            } else if !word.is_any(FILLERS) {
                break;
            }
            words = &words[taken..];
        }
        if !is_answered {
            return Err(not_an_answer(self.cell, words));
        }
        if !cells.is_empty() {
            let bent = "the ship's cells are not one straight line; write its ends, as in B2-D2";
            self.ship = Some(ship_of(&cells).ok_or(bent)?);
        }
        Ok(words)
    }

    /// The most that the line tells of the ship.
    pub(super) fn told(&self, rules: &Rules, edition: Edition) -> Told {
        let by_name = self.name.map(|name| {
            let length = self.length.unwrap_or(name.length(edition));
            Told::Name(length, usize::from(name == ShipName::Submarine))
        });
        let by_number = self.number.map(Told::Number);
        let by_ship = (self.ship.map(Told::Cells)).filter(|_| {
            // Under these rules a name says more than the cells do.
            rules.reveal() != Reveal::EveryHit || by_name.or(by_number).is_none()
        });
        let told = by_ship.or(by_number).or(by_name);
        (told.or(self.length.map(Told::Length))).unwrap_or(Told::Nothing)
    }
}

/// The shot's cell, the words in front of the shot, and those of its answer.
fn find_shot<'w, 'a>(
    words: &'w [Word<'a>],
) -> Result<(WrittenCell, &'w [Word<'a>], Vec<Word<'a>>), String> {
    if let Some(cell) = cells_in(words).find(|&cell| is_followed_by_an_answer(words, cell)) {
        return Ok((cell, &words[..cell.at], words[cell.end()..].to_vec()));
    }
    let numbers = words.iter().take_while(|word| word.is_numeric()).count();
    let mut cells = cells_in(words);
    let Some(cell) = (cells.clone().find(|cell| cell.is_joined)).or_else(|| cells.next()) else {
        return Err(match words.get(numbers) {
            _ if has_two_numbers(words) => TWO_NUMBERS.to_owned(),
            None => "there is no shot; write one as in B7 miss".to_owned(),
            Some(_) => format!(
                "'{}' has no cell; write its column's letter and row's number, as in B7 miss",
                printable(&text_of(words))
            ),
        });
    };
    // The answer may come first, as in `miss at B7`.
    let start = match outcome_of(words[numbers]) {
        Some(_) => numbers,
        None => cell.at,
    };
    let answer = [&words[start..cell.at], &words[cell.end()..]].concat();
    Ok((cell, &words[..start], answer))
}

/// The first number that counts the shots, and the name of who fired.
fn read_front(words: &[Word<'_>]) -> (Option<usize>, String) {
    let (mut count, mut name) = (None, Vec::new());
    for (index, word) in words.iter().enumerate() {
        let follows_a_shooter = index > 0 && words[index - 1].is_any(SHOOTERS);
        if !word.is_numeric() || follows_a_shooter && !word.starts_a_column() {
            name.push(word.text.to_lowercase());
        } else {
            count = count.or(word.number());
        }
    }
    (count, printable(&name.join(" ")))
}

fn outcome_of(word: Word<'_>) -> Option<Outcome> {
    let found = ANSWERS.iter().find(|(spellings, _)| word.is_any(spellings));
    found.map(|&(_, outcome)| outcome)
}

fn is_followed_by_an_answer(words: &[Word<'_>], cell: WrittenCell) -> bool {
    let is_spare = |word: Word<'_>| word.is_any(FILLERS) || ShipName::of(word).is_some();
    let next = (cell.end()..words.len()).find(|&at| !is_spare(words[at]));
    next.is_some_and(|at| {
        let is_a_cell = WrittenCell::at(words, at).is_some_and(|cell| cell.is_joined);
        outcome_of(words[at]).is_some() && (!is_a_cell || words[at].is_any("s"))
    })
}

/// Whether words that would pass for a remark might change the answer, or be another shot.
fn could_be_an_answer(words: &[Word<'_>]) -> bool {
    let is_an_answer = |word: Word<'_>| outcome_of(word).is_some() && word.letter().is_none();
    is_an_answer(words[0])
        || WrittenCell::at(words, 0).is_some_and(|cell| cell.is_joined)
        || matches!(words, [word, ..] if word.is_any("true yes y s"))
            && words.get(1).is_none_or(|next| next.starts_a_column())
        || (words.iter()).any(|&word| is_an_answer(word) && outcome_of(word) == Some(Outcome::Sunk))
        || cells_in(words).any(|cell| is_followed_by_an_answer(words, cell))
}

fn not_an_answer(cell: Cell, rest: &[Word<'_>]) -> String {
    match rest.first() {
        None => format!("{cell} has no answer; add miss, hit or sunk"),
        Some(word) if word.text.contains(char::REPLACEMENT_CHARACTER) => {
            format!("the answer at {cell} cannot be read; save the file as UTF-8")
        }
        Some(word) => {
            let word = printable(word.text);
            format!("'{word}' is not an answer; write miss, hit or sunk")
        }
    }
}

fn has_two_numbers(words: &[Word<'_>]) -> bool {
    let small = |word: &&Word<'_>| word.number().is_some_and(|number| number < 100);
    words.iter().filter(small).count() >= 2
}

fn text_of(words: &[Word<'_>]) -> String {
    let pieces = words.iter().flat_map(|word| [word.gap, word.text]);
    pieces.skip(1).collect()
}

/// Whether a line that is no shot is near enough to one that it must not pass for a title.
pub(super) fn could_be_a_shot(line: &str) -> bool {
    let words = words(line);
    let numbers = words.iter().take_while(|word| word.is_numeric()).count();
    let is_an_answer = |word: &Word<'_>| {
        outcome_of(*word).is_some() && (word.letter().is_none() || !word.gap.ends_with(['\'', '’']))
    };
    let is_short = |cell: WrittenCell| words.len() <= cell.end() + 2 && !words[cell.at].is_any("x");
    let is_a_cell = |cell: WrittenCell| {
        let is_apart = cell.at == 0 || !words[cell.at].gap.is_empty();
        cell.is_joined && is_apart || cell.at == numbers && is_short(cell)
    };
    words.len() == MAX_WORDS
        || cells_in(&words).any(is_a_cell)
        || words.iter().any(is_an_answer)
            && (words.len() == 1 || words.iter().any(|word| word.is_numeric()))
}

/// Whether a table's heading bears on what its cells say.
pub(super) fn is_telling(heading: Word<'_>) -> bool {
    heading.is_any("hit sunk") || heading.is_any(SHOOTERS) && heading.letter().is_none()
}

/// A cell of this row with its heading, if it says nothing without.
pub(super) fn reword(row: &str, heading: Word<'_>, cell: &str) -> Option<String> {
    let (column, first) = (heading.text, *words(cell).first()?);
    let is_sunk = |word: &Word<'_>| outcome_of(*word) == Some(Outcome::Sunk);
    match (outcome_of(heading), truth_in(cell)) {
        // The column has the length or the name of a ship that another one says was sunk.
        (Some(Outcome::Sunk), _) if first.truth().is_none() && words(row).iter().any(is_sunk) => {
            None
        }
        (Some(_), Some(truth)) => Some(format!("{column} {truth}")),
        (Some(Outcome::Sunk), _) if ShipName::of(first).is_some() => {
            Some(format!("{column} {cell}"))
        }
        (Some(Outcome::Sunk) | None, _) if first.is_numeric() => Some(format!("{column} {cell}")),
        _ => None,
    }
}
