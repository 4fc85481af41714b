use std::time::Duration;

use bship_core::printable;
use serde::Deserialize;

use crate::evidence::{Evidence, Tail};
use crate::process::{Deadline, LONGEST_LINE, Process, Processes};
use crate::program::Program;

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
pub struct MatchResult {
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
#[derive(Clone, Debug, thiserror::Error)]
#[error("the referee {problem}{}", evidence.as_postscript())]
pub struct RefereeError {
    problem: String,
    evidence: Box<Evidence>,
}

impl Referee {
    /// Runs the referee once. It is given the seed's low 31 bits, which fit any language's integer.
    pub fn play(
        &self,
        processes: &Processes,
        player: &str,
        opponent: &str,
        games: u64,
        seed: u32,
    ) -> Result<MatchResult, RefereeError> {
        let numbers = [games.to_string(), (seed & (u32::MAX >> 1)).to_string()];
        let names = [player, opponent].map(str::to_owned);
        let program = self
            .program
            .clone()
            .with_arguments(names)
            .with_arguments(numbers);
        let mut process = Process::spawn(&program, processes).map_err(|error| RefereeError {
            problem: self.program.explain(&error),
            evidence: Box::default(),
        })?;
        let mut log = Tail::default();
        let result = judge(&mut process, &mut log, games, Deadline::after(self.timeout));
        process.end();
        if result.is_err() {
            process.review_fault();
        }
        result.map_err(|problem| RefereeError {
            problem,
            evidence: Box::new(Evidence {
                output: log.lines(),
                errors: process.buffers.errors.lines(),
                ..Evidence::default()
            }),
        })
    }
}

fn judge(
    process: &mut Process,
    log: &mut Tail,
    games: u64,
    mut deadline: Deadline,
) -> Result<MatchResult, String> {
    let mut total = MatchResult::default();
    process.run_to_end(&mut deadline, |line| {
        if line.trim_ascii_start().starts_with(b"{") {
            total.add(line)?;
        } else {
            log.push_line("", line);
        }
        if total.games() > games {
            return Err(format!("reported more games than the {games} asked for"));
        }
        Ok(())
    })?;
    let too_slow = || {
        let limit = deadline.limit();
        format!("did not finish within {limit}; if it needs longer, raise --match-timeout")
    };
    let exit = process.end();
    match total.games() {
        _ if !exit.is_clean() => Err(exit.describe().unwrap_or_else(too_slow)),
        counted if counted == games => Ok(total),
        0 => Err(format!(
            "reported no games; it must print lines such as {EXAMPLE}"
        )),
        counted => Err(format!("reported {counted} of the {games} games asked for")),
    }
}

/// One line of a referee's. Other keys are its own.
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

impl MatchResult {
    fn games(&self) -> u64 {
        (self.wins.saturating_add(self.losses)).saturating_add(self.draws)
    }

    fn add(&mut self, line: &[u8]) -> Result<(), String> {
        let nonsense = |why: &str| {
            let (line, why) = (printable(&String::from_utf8_lossy(line)), printable(why));
            format!("printed '{line}', which is not a result such as {EXAMPLE}: {why}")
        };
        if line.len() > LONGEST_LINE {
            return Err(nonsense(&format!("it has over {LONGEST_LINE} bytes")));
        }
        let batch: Batch =
            serde_json::from_slice(line).map_err(|error| nonsense(&error.to_string()))?;
        let counts = [batch.wins, batch.losses, batch.draws];
        if counts.iter().all(Option::is_none) {
            return Err(nonsense("it has no wins, losses or draws"));
        }
        let [wins, losses, draws] = counts.map(|count| count.map_or(0, |count| count.0));
        let points = |won: u64| won as f64 + draws as f64 / 2.0;
        let (score, opponent_score) = match (batch.score, batch.opponent_score) {
            (None, None) => (points(wins), points(losses)),
            (Some(own), Some(other)) if own >= 0.0 && other >= 0.0 => (own, other),
            (Some(_), Some(_)) => return Err(nonsense("a score is negative")),
            _ => return Err(nonsense("score and opponent_score go together")),
        };
        self.wins = self.wins.saturating_add(wins);
        self.losses = self.losses.saturating_add(losses);
        self.draws = self.draws.saturating_add(draws);
        self.score += score;
        self.opponent_score += opponent_score;
        // The bound leaves room to sum every pairing and take a percentage.
        if self.score + self.opponent_score > 1e290 {
            return Err(nonsense("the scores are too large"));
        }
        Ok(())
    }
}
