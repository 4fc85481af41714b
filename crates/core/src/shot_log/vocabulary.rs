//! The words that mean something in a shot log.

use crate::shot::Outcome;
use crate::typed::Word;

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

/// Words that add nothing to an answer. No other word is skipped, since it might deny the answer, as
/// `not` does.
pub(super) const FILLERS: &str = "a an the and at is was it you have has my your enemy result outcome \
    length size of cells ship aircraft boat none null nan na и";

/// A number after one of these words says who fired the shot, and not when.
pub(super) const SHOOTERS: &str = "player p bot team shooter attacker game игрок";

/// The outcome that a word stands for, if it is an answer.
pub(super) fn outcome_of(word: Word<'_>) -> Option<Outcome> {
    let found = ANSWERS.iter().find(|(spellings, _)| word.is_any(spellings));
    found.map(|&(_, outcome)| outcome)
}
