//! Shot logs as people save and type them: one shot to a line, as in `B2 sunk 3`.

mod line;
mod revealed;

use line::{ShotLine, could_be_a_shot, is_telling, reword};
use revealed::revealed;

use crate::rules::{Repeats, Rules};
use crate::shot::{Outcome, Shot, announce};
use crate::typed::{
    Alphabet, AlphabetInUse, Edition, Header, LONGEST_TITLE, Lines, ShipName, SkippedLines,
    after_number_sign, without_comment, words, words_with_letters_first,
};

/// The shots of one player in one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShotLog {
    /// In the order fired.
    pub shots: Vec<LoggedShot>,
    /// The letters that the log has for the columns.
    pub alphabet: Alphabet,
    /// What the reader skipped or assumed, for the user to see: a line each.
    pub notes: Vec<String>,
}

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
    /// What is wrong with it.
    pub problem: String,
}

/// Reads every shot, in order. Each is one that the rules allow and tells just what they
/// reveal; whether any layout fits them is not checked.
pub fn parse_shot_log(rules: &Rules, text: &str) -> Result<ShotLog, ShotLogError> {
    let (mut alphabet, mut title) = (AlphabetInUse::default(), SkippedLines::default());
    let lines = shot_lines(rules, text, &mut alphabet, &mut title)?;
    // A ship's name is read only now, since a later line can show the edition.
    let has_patrol_boat = (lines.iter()).any(|line| line.name == Some(ShipName::PatrolBoat));
    let edition = match has_patrol_boat {
        true => Edition::WithPatrolBoat,
        false => Edition::WithCruiser,
    };
    let (mut shots, mut remarks) = (Vec::new(), SkippedLines::default());
    for said in &lines {
        let (line, told) = (said.line, said.told(rules, edition));
        let detail = revealed(rules, said.cell, said.outcome, told)
            .map_err(|problem| ShotLogError { line, problem })?;
        let shot = match said.is_repeat {
            true => Shot::repeat(said.cell),
            false => announce(said.cell, said.outcome, detail),
        };
        shots.push(LoggedShot { line, shot });
        said.remark.iter().for_each(|text| remarks.add(line, text));
    }
    let notes = [
        title.note("a title"),
        remarks.note("a remark"),
        (lines.iter()).find_map(|line| assumed_length(rules, line, edition)),
    ];
    Ok(ShotLog {
        shots,
        alphabet: alphabet.alphabet(),
        notes: notes.into_iter().flatten().collect(),
    })
}

/// The lines below the title. They are no more than a game has shots.
fn shot_lines(
    rules: &Rules,
    text: &str,
    alphabet: &mut AlphabetInUse,
    title: &mut SkippedLines,
) -> Result<Vec<ShotLine>, ShotLogError> {
    let (mut lines, mut header) = (Vec::<ShotLine>::new(), Header::default());
    // Each line of the title, with what is wrong with it if no shot follows.
    let mut above: Vec<(&str, ShotLogError)> = Vec::new();
    for (line, text) in Lines::of(text) {
        let fault = |problem| ShotLogError { line, problem };
        let mut read =
            |text: &str| ShotLine::read(rules, line, &words_with_letters_first(text), alphabet);
        if after_number_sign(text).is_some_and(|rest| read(without_comment(rest)).is_ok()) {
            let remedy = "take the # out, or put a space after it to make the line a remark";
            return Err(fault(format!(
                "a shot follows a number or word that starts with #; {remedy}"
            )));
        }
        let text = without_comment(text);
        if words(text).is_empty() {
            continue;
        }
        match read(&header.spell_out(text, |heading, cell| reword(text, heading, cell))) {
            Ok(mut said) => {
                said.is_repeat = check_against(rules, &said, &lines).map_err(fault)?;
                lines.push(said);
            }
            Err(_)
                if above.last().is_some_and(|&(header, _)| header == text) && !lines.is_empty() =>
            {
                title.add(line, text);
            }
            Err(problem)
                if lines.is_empty() && above.len() < LONGEST_TITLE && !could_be_a_shot(text) =>
            {
                header = Header::of(text, is_telling);
                title.add(line, text);
                above.push((text, fault(problem)));
            }
            Err(problem) => return Err(fault(problem)),
        }
    }
    match above.pop() {
        Some((_, fault)) if lines.is_empty() => Err(fault),
        _ => Ok(lines),
    }
}

/// Checks that a shot can follow the earlier ones in one player's game, and tells if it is a repeat.
fn check_against(rules: &Rules, said: &ShotLine, earlier: &[ShotLine]) -> Result<bool, String> {
    let (cell, board) = (said.cell, rules.board());
    let named = earlier.iter().find(|line| !line.shooter.is_empty());
    if let Some(first) = named.filter(|it| !said.shooter.is_empty() && it.shooter != said.shooter) {
        return Err(format!(
            "this shot is by '{}', and that on line {} by '{}'; keep one player's shots in one \
             game, with the same words in front of each",
            said.shooter, first.line, first.shooter
        ));
    }
    let last_count = earlier.iter().rev().find_map(|line| line.count);
    if let Some((count, last)) = said.count.zip(last_count).filter(|(now, last)| now < last) {
        let order = "the order matters, so list the shots as they were fired";
        return Err(format!("shot {count} comes after shot {last}; {order}"));
    }
    let wastes = rules.repeats() == Repeats::Waste;
    match earlier.iter().find(|line| line.cell == cell) {
        _ if wastes && earlier.len() == rules.most_shots() => Err(format!(
            "a game has at most {} shots; keep one game",
            earlier.len()
        )),
        Some(_) if wastes && said.outcome == Outcome::Miss => Ok(true),
        Some(first) => {
            let remedy = match (wastes, said.outcome) {
                (true, _) => format!("a repeat is answered as a miss, so write {cell} miss repeat"),
                (_, Outcome::Miss) => "keep one, or give --repeats waste".to_owned(),
                _ => "keep one".to_owned(),
            };
            Err(format!(
                "{cell} was shot on line {} already; {remedy}",
                first.line
            ))
        }
        None if said.is_repeat => Err(format!(
            "{cell} is marked as a repeat, but no line above has it; correct one of them"
        )),
        None if board.contains(cell) => Ok(false),
        None => Err(format!(
            "{cell} is off the {board} board; correct it, or give --board"
        )),
    }
}

/// Owns up to a length that was taken from a name which has another length elsewhere.
fn assumed_length(rules: &Rules, said: &ShotLine, edition: Edition) -> Option<String> {
    let name = said
        .name
        .filter(|_| said.length.is_none() && said.ship.is_none())?;
    let (ship, other, game) = match name {
        ShipName::Destroyer if edition == Edition::WithCruiser => {
            ("destroyer", 3, "editions that have a patrol boat")
        }
        ShipName::Submarine => ("submarine", 1, "the game on paper"),
        _ => return None,
    };
    let (line, cell, length) = (said.line, said.cell, name.length(edition));
    rules.fleet().contains(&other).then(|| {
        format!(
            "line {line}: the {ship} is taken to have {length} cells, but has {other} in {game}; \
             to say which, write its length, as in {cell} sunk {ship} {other}"
        )
    })
}
