//! Another program that plays and judges the games of a pairing, as `docs/referees.md` describes.

use std::fmt;
use std::time::Duration;

use bship_core::{Message, Setting, Spelling, message, printable};
use serde::Deserialize;

use crate::evidence::{Evidence, Tail};
use crate::process::{Deadline, MAX_LINE_BYTES, Process, Processes};
use crate::program::Program;

/// A result line, for messages.
const EXAMPLE: &str = r#"{"wins": 47, "losses": 53, "draws": 0}"#;

/// Another program that plays and judges a two-player game.
#[derive(Clone, Debug)]
pub struct Referee {
    /// Its command, to which the players, the number of games and the seed are added.
    pub program: Program,
    /// The limit for one pairing.
    pub timeout: Duration,
}

/// One pairing's games, from the player's side. Scores are finite and not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PairingResult {
    /// Games that the player won.
    pub wins: u64,
    /// Games that the opponent won.
    pub losses: u64,
    /// Games that neither won.
    pub draws: u64,
    /// The player's points.
    pub score: f64,
    /// The opponent's points.
    pub opponent_score: f64,
}

/// A pairing that the referee failed to judge, with the end of what it printed.
#[derive(Clone, Debug)]
pub struct RefereeError {
    problem: Message,
    evidence: Box<Evidence>,
}

impl RefereeError {
    /// The whole text, with the settings that it names still typed.
    pub fn message(&self) -> Message {
        let evidence = self.evidence.as_postscript();
        message!("the referee ", self.problem.clone(), evidence)
    }
}

/// Writes the text as files and pages hold it. An error for the caller takes [`RefereeError::message`].
impl fmt::Display for RefereeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message().spelled(Spelling::Flag))
    }
}

impl std::error::Error for RefereeError {}

impl Referee {
    /// Runs the referee once. It is given the seed's low 31 bits, which fit any language's integer.
    pub fn play(
        &self,
        processes: &Processes,
        player: &str,
        opponent: &str,
        games: u64,
        seed: u32,
    ) -> Result<PairingResult, RefereeError> {
        let program = self.program.clone().with_arguments([
            player.to_owned(),
            opponent.to_owned(),
            games.to_string(),
            (seed & (u32::MAX >> 1)).to_string(),
        ]);
        let mut process = Process::spawn(&program, processes).map_err(|error| RefereeError {
            problem: self.program.explain_spawn_error(&error).into(),
            evidence: Box::default(),
        })?;

        let mut log = Tail::default();
        let result = read_results(&mut process, &mut log, games, Deadline::after(self.timeout));
        process.end();

        result.map_err(|problem| {
            process.look_for_outside_cause();
            let evidence = Box::new(Evidence {
                output: log.lines(),
                errors: process.buffers.errors.lines(),
                ..Evidence::default()
            });
            RefereeError { problem, evidence }
        })
    }
}

/// Sums the referee's result lines until it exits, and keeps its other lines in `log`. An error is in
/// words that follow "the referee".
fn read_results(
    process: &mut Process,
    log: &mut Tail,
    games: u64,
    mut deadline: Deadline,
) -> Result<PairingResult, Message> {
    let mut total = PairingResult::default();
    process.run_to_end(&mut deadline, |line| {
        if !line.trim_ascii_start().starts_with(b"{") {
            log.push_line("", line);
            return Ok(());
        }
        total.add_line(line).map_err(|reason| {
            let line = printable(&String::from_utf8_lossy(line));
            let reason = printable(&reason);
            message!("printed '{line}', which is not a result such as {EXAMPLE}: {reason}")
        })?;
        if total.games() > games {
            return Err(message!("reported more games than the {games} asked for"));
        }
        Ok(())
    })?;

    let exit = process.end();
    if !exit.is_clean() {
        let limit = deadline.limit();
        return Err(match exit.describe() {
            Some(description) => description.into(),
            None => message!(
                "did not finish within {limit}; if it needs longer, raise ",
                Setting::MatchTimeout
            ),
        });
    }

    match total.games() {
        counted if counted == games => Ok(total),
        0 => Err(message!(
            "reported no games; it must print lines such as {EXAMPLE}"
        )),
        counted => Err(message!(
            "reported {counted} of the {games} games asked for"
        )),
    }
}

/// One result line. Any other keys are the referee's own, and are ignored.
#[derive(Deserialize)]
struct Batch {
    wins: Option<Count>,
    losses: Option<Count>,
    draws: Option<Count>,
    score: Option<f64>,
    opponent_score: Option<f64>,
}

/// A whole number, which JSON may also write as `2.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Count(u64);

impl TryFrom<f64> for Count {
    type Error = String;

    fn try_from(number: f64) -> Result<Count, String> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(format!("{number} is not a number of games"));
        }
        Ok(Count(number as u64))
    }
}

impl PairingResult {
    fn games(&self) -> u64 {
        self.wins
            .saturating_add(self.losses)
            .saturating_add(self.draws)
    }

    /// Adds the games of a result line. An error says why the line is no result.
    fn add_line(&mut self, line: &[u8]) -> Result<(), String> {
        /// This bound leaves room to sum every pairing and take a percentage.
        const MAX_TOTAL_SCORE: f64 = 1e290;
        if line.len() > MAX_LINE_BYTES {
            return Err(format!("it has over {MAX_LINE_BYTES} bytes"));
        }
        let batch: Batch = serde_json::from_slice(line).map_err(|error| error.to_string())?;

        let counts = [batch.wins, batch.losses, batch.draws];
        if counts.iter().all(Option::is_none) {
            return Err("it has no wins, losses or draws".to_owned());
        }
        let [wins, losses, draws] = counts.map(|count| count.map_or(0, |count| count.0));

        let points = |won: u64| won as f64 + draws as f64 / 2.0;
        let (score, opponent_score) = match (batch.score, batch.opponent_score) {
            (None, None) => (points(wins), points(losses)),
            (Some(own), Some(other)) if own >= 0.0 && other >= 0.0 => (own, other),
            (Some(_), Some(_)) => return Err("a score is negative".to_owned()),
            _ => return Err("it needs both score and opponent_score, or neither".to_owned()),
        };

        self.wins = self.wins.saturating_add(wins);
        self.losses = self.losses.saturating_add(losses);
        self.draws = self.draws.saturating_add(draws);
        self.score += score;
        self.opponent_score += opponent_score;
        if self.score + self.opponent_score > MAX_TOTAL_SCORE {
            return Err("the scores are too large".to_owned());
        }
        Ok(())
    }
}
