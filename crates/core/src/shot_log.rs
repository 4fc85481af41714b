//! Shot logs as people save and type them: one shot to a line, as in `B2 sunk 3`.

use crate::cell::Cell;
use crate::names::{Keyword, printable};
use crate::rules::{Reveal, Rules, fleet_text};
use crate::ship::Ship;
use crate::shot::{Detail, Outcome, Shot, announce};
use crate::typed::{LONGEST_TITLE, numbered_lines};
use crate::view::Logbook;

/// More words than any shot has; the rest of a line is not looked at.
const MOST_WORDS: usize = 32;

/// The classic ships: name, length, and place among the ships of that length.
const NAMES: [(&str, usize, usize); 5] = [
    ("carrier", 5, 0),
    ("battleship", 4, 0),
    ("cruiser", 3, 0),
    ("submarine", 3, 1),
    ("destroyer", 2, 0),
];

/// A shot and where the log has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedShot {
    /// The line's number, from 1.
    pub line: usize,
    /// What the line says.
    pub shot: Shot,
}

/// A line that is no shot under the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ShotLogError {
    line: usize,
    problem: String,
}

/// Reads every shot, in order. Each is at a new cell of the board and tells just what the rules
/// reveal; whether any layout fits them is not checked.
pub fn parse_shot_log(rules: &Rules, text: &str) -> Result<Vec<LoggedShot>, ShotLogError> {
    let (mut shots, mut book) = (Vec::<LoggedShot>::new(), Logbook::new(rules));
    let (mut title, mut last_number) = (Vec::new(), None);
    for (line, text) in numbered_lines(text) {
        let fault = |problem| ShotLogError { line, problem };
        if hides_a_shot(rules, text) {
            let remedy = "take the # out, or put a space after it to make the line a remark";
            return Err(fault(format!(
                "a shot follows a number or word that starts with #; {remedy}"
            )));
        }
        let words = words(text);
        if words.is_empty() {
            continue;
        }
        let number = words[0].parse::<u64>().ok();
        let numbering = words.iter().take_while(|word| word.parse::<u64>().is_ok());
        let shot = match read_shot(rules, &words[numbering.count()..]) {
            Ok(shot) => shot,
            Err(problem)
                if shots.is_empty() && title.len() < LONGEST_TITLE && !was_meant(&words) =>
            {
                title.push(fault(problem));
                continue;
            }
            Err(problem) => return Err(fault(problem)),
        };
        if let Some((number, last)) = number.zip(last_number).filter(|(now, last)| now < last) {
            let order = "the order matters, so list the shots as they were fired";
            return Err(fault(format!(
                "shot {number} comes after shot {last}; {order}"
            )));
        }
        last_number = number.or(last_number);
        if !book.record(shot) {
            let (cell, board) = (shot.cell(), rules.board());
            return Err(fault(
                match shots.iter().find(|it| it.shot.cell() == cell) {
                    Some(first) => {
                        format!("{cell} was shot on line {} already; keep one", first.line)
                    }
                    None => format!("{cell} is off the {board} board; correct it, or give --board"),
                },
            ));
        }
        shots.push(LoggedShot { line, shot });
    }
    match title.into_iter().next() {
        Some(fault) if shots.is_empty() => Err(fault),
        _ => Ok(shots),
    }
}

/// A space, a spreadsheet's commas and quotes, the dash between a ship's ends, and the like.
fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || "-–—,;|:.!=>*`\"'()[]\u{feff}".contains(letter)
}

/// A line's words in lower case, up to any remark.
fn words(line: &str) -> Vec<String> {
    let content = line.split('#').next().unwrap_or_default();
    let words = content.split(is_separator).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).map(str::to_lowercase).collect()
}

/// Whether a line is like `#3 B2 miss` or a spreadsheet's `#REF!,B2,miss`, which may be no remark.
fn hides_a_shot(rules: &Rules, line: &str) -> bool {
    let remark = line.trim_start_matches(is_separator).strip_prefix('#');
    let remark = remark.filter(|remark| remark.starts_with(char::is_alphanumeric));
    remark
        .is_some_and(|remark| read_shot(rules, words(remark).get(1..).unwrap_or_default()).is_ok())
}

/// Whether a line that is no shot is near enough to one that it must not pass for a title.
fn was_meant(words: &[String]) -> bool {
    words.iter().any(|word| {
        let is_like_a_cell = matches!(word.as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..]);
        is_like_a_cell || outcome_of(word).is_some()
    })
}

fn outcome_of(word: &str) -> Option<Outcome> {
    match word {
        "miss" | "missed" => Some(Outcome::Miss),
        "hit" => Some(Outcome::Hit),
        "sunk" | "sank" | "sink" => Some(Outcome::Sunk),
        _ => None,
    }
}

fn read_shot(rules: &Rules, words: &[String]) -> Result<Shot, String> {
    let words: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .filter(|&word| word != "the")
        .collect();
    let (cell, words) = match words[..] {
        [column, row, ..] if column.len() == 1 && row.parse::<u8>().is_ok() => {
            (format!("{column}{row}"), &words[2..])
        }
        [cell, ..] => (cell.to_owned(), &words[1..]),
        [] => return Err("there is no shot; write one as in B7 miss".to_owned()),
    };
    let cell = cell.parse::<Cell>().map_err(|error| error.to_string())?;
    let words = match words {
        ["hit", "sunk", ..] => &words[1..],
        ["hit", "and", "sunk", ..] => &words[2..],
        _ => words,
    };
    let (word, words) = (words.split_first())
        .ok_or_else(|| format!("{cell} has no answer; add miss, hit or sunk"))?;
    let outcome = outcome_of(word).ok_or_else(|| {
        format!(
            "'{}' is not an answer; write miss, hit or sunk",
            printable(word)
        )
    })?;
    let detail = revealed(rules, cell, outcome, Told::read(words)?)?;
    Ok(announce(cell, outcome, detail))
}

/// What a line says of the ship.
#[derive(Clone, Copy)]
enum Told {
    Nothing,
    Length(usize),
    /// Its length, and its place among the ships of that length.
    Name(usize, usize),
    Number(usize),
    Cells(Ship),
}

impl Told {
    fn read(words: &[&str]) -> Result<Told, String> {
        let number = |word: &str| word.parse::<usize>().ok();
        let name = |word| NAMES.iter().find(|(name, ..)| *name == word);
        let told = match *words {
            [] => Some(Told::Nothing),
            ["ship", word] => number(word).map(Told::Number),
            [word] => (number(word).map(Told::Length))
                .or_else(|| number(word.strip_prefix("ship")?).map(Told::Number))
                .or_else(|| name(word).map(|&(_, length, place)| Told::Name(length, place)))
                .or_else(|| word.parse().ok().map(Told::Cells)),
            [one, other] => format!("{one}-{other}").parse().ok().map(Told::Cells),
            _ => None,
        };
        told.ok_or_else(|| {
            format!(
                "'{}' is not a ship's length, name, number or two ends; write one shot to a line, \
                 and # before a remark",
                printable(&words.join(" "))
            )
        })
    }
}

/// Checks that a line tells as much as the rules reveal, and no more: to pass over some of it would
/// give other chances than the player expects.
fn revealed(rules: &Rules, cell: Cell, outcome: Outcome, told: Told) -> Result<Detail, String> {
    let fleet = rules.fleet();
    let lacks = |ship: String| {
        format!(
            "the fleet {} has no {ship}; correct it, or give --fleet",
            fleet_text(fleet)
        )
    };
    let of_length = |length: usize| {
        let ships: Vec<usize> = (0..fleet.len())
            .filter(|&index| fleet[index] == length)
            .collect();
        Some(ships)
            .filter(|ships| !ships.is_empty())
            .ok_or_else(|| lacks(format!("{length}-ship")))
    };
    let named = |index: usize| Detail::Ship {
        index: index as u8,
        length: fleet[index] as u8,
    };
    match (rules.reveal(), outcome, told) {
        (_, Outcome::Miss, Told::Nothing) => Ok(Detail::None),
        (_, Outcome::Miss, _) => Err("a miss tells of no ship; put # before a remark".to_owned()),
        (Reveal::EveryHit, _, Told::Number(number)) => match (1..=fleet.len()).contains(&number) {
            true => Ok(named(number - 1)),
            false => Err(lacks(format!("ship{number}"))),
        },
        (Reveal::EveryHit, _, Told::Name(length, place)) => match of_length(length)?[..] {
            [index] => Ok(named(index)),
            [cruiser, submarine] if length == 3 => Ok(named([cruiser, submarine][place])),
            ref several => Err(format!(
                "the fleet has several {length}-ships; say which, as in ship{}",
                several[0] + 1
            )),
        },
        (Reveal::EveryHit, ..) => Err(mismatch(rules.reveal(), outcome, told)),
        (_, Outcome::Hit, Told::Nothing) | (Reveal::Sunk, Outcome::Sunk, Told::Nothing) => {
            Ok(Detail::None)
        }
        (Reveal::Length, Outcome::Sunk, Told::Length(length) | Told::Name(length, _)) => {
            of_length(length).map(|_| Detail::Length(length as u8))
        }
        (Reveal::Cells, Outcome::Sunk, Told::Cells(ship)) if !ship.covers(cell) => Err(format!(
            "{cell} is not on {ship}, which it sank; correct one of them"
        )),
        (Reveal::Cells, Outcome::Sunk, Told::Cells(ship)) => {
            of_length(ship.length()).map(|_| Detail::Cells(ship))
        }
        (reveal, ..) => Err(mismatch(reveal, outcome, told)),
    }
}

/// Says how the rules want the line, and which rules would take it as it is.
fn mismatch(reveal: Reveal, outcome: Outcome, told: Told) -> String {
    let wanted = match (reveal, outcome) {
        (Reveal::EveryHit, Outcome::Hit) => "every hit names its ship, as in B2 hit ship3",
        (Reveal::EveryHit, _) => "a sinking names its ship, as in B2 sunk ship3",
        (_, Outcome::Hit) => "a hit tells nothing of the ship, as in B2 hit",
        (Reveal::Nothing, _) => "a sinking is announced as a hit, as in B2 hit",
        (Reveal::Sunk, _) => "a sinking tells nothing of the ship, as in B2 sunk",
        (Reveal::Length, _) => "a sinking tells the ship's length, as in B2 sunk 3",
        (Reveal::Cells, _) => "a sinking tells the ship's ends, as in B2 sunk B2-D2",
    };
    let fitting = match (outcome, told) {
        (Outcome::Hit, Told::Nothing) => Some(Reveal::Length),
        (Outcome::Hit, Told::Name(..)) | (_, Told::Number(_)) => Some(Reveal::EveryHit),
        (Outcome::Hit, _) => None,
        (_, Told::Nothing) => Some(Reveal::Sunk),
        (_, Told::Length(_) | Told::Name(..)) => Some(Reveal::Length),
        (_, Told::Cells(_)) => Some(Reveal::Cells),
    };
    let or = fitting.map_or_else(String::new, |other| {
        format!(", or give --reveal {}", other.keyword())
    });
    format!(
        "under --reveal {} {wanted}; write it so{or}",
        reveal.keyword()
    )
}
