use std::sync::Arc;

use bship_api::Results;
use bship_core::{Result, Rules};
use bship_run::{Pairing, Run, RunSpec, Standing, TournamentBoard, TournamentRun, first_mover};

use super::methods::{results_methods, run_methods};
use super::{Caller, owned};

/// Plays two-sided games, each player against each other. Each method is the command's flag of
/// that name, and the same seed gives the command's games.
///
/// ```
/// use bship_bench::{Rules, Tournament};
///
/// let results = Tournament::new(Rules::classic())
///     .players(["random", "density@edges"])
///     .games(50)
///     .run()?;
/// assert_eq!(results.standings()[0].player, "density@edges");
/// # Ok::<(), bship_bench::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is played until `run`"]
pub struct Tournament {
    spec: RunSpec,
    caller: Caller,
}

impl Tournament {
    /// The command's `tournament` under these rules.
    pub fn new(rules: Rules) -> Tournament {
        Tournament {
            spec: RunSpec {
                rules: Some(rules),
                ..RunSpec::default()
            },
            caller: Caller::default(),
        }
    }

    /// Who plays, each as `shooter[@placer]`, beside every bot.
    pub fn players(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.spec.players = Some(owned(labels));
        self
    }

    /// Plays only this player's pairings.
    pub fn gauntlet(mut self, player: &str) -> Self {
        self.spec.gauntlet = Some(player.to_owned());
        self
    }

    /// The games for each pairing: 1,000 unless given.
    pub fn games(mut self, games: u64) -> Self {
        self.spec.games = Some(games);
        self
    }

    /// The placer, or the path of a layouts file, of each player that names none.
    pub fn placement(mut self, placer: &str) -> Self {
        self.spec.placement = Some(placer.to_owned());
        self
    }

    /// Stops each pairing once it has a winner, or its win percent is known to be within `margin`
    /// points of 50. The games are then a cap, of a million unless given.
    pub fn until_decided(mut self, margin: f64) -> Self {
        self.spec.until_decided = true;
        self.spec.margin = Some(margin);
        self
    }

    /// Retires a player that forfeits this many games in a row by timeout or crash.
    pub fn retire_after(mut self, games: u64) -> Self {
        self.spec.retire_after = Some(games);
        self
    }

    run_methods!();

    /// Checks everything, and then plays until the run is complete or stopped.
    pub fn run(self) -> Result<TournamentResults> {
        self.caller
            .play(bship_api::tournament, &self.spec)
            .map(TournamentResults)
    }
}

/// Every figure and game of a tournament, as its CSV files would have them.
#[derive(Clone, Debug)]
pub struct TournamentResults(pub(super) Arc<Results>);

/// A row of `duels.csv`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DuelResult<'a> {
    /// The game's number in its pairing, from 1.
    pub game: u64,
    /// The pairing's first player.
    pub player: &'a str,
    /// Its second.
    pub opponent: &'a str,
    /// Who moved first.
    pub first: &'a str,
    /// Nobody, in a draw.
    pub winner: Option<&'a str>,
    /// The player's points.
    pub score: f64,
    /// The opponent's points.
    pub opponent_score: f64,
    /// `finished`, or the cause of the loser's forfeit.
    pub outcome: &'static str,
}

impl TournamentResults {
    /// The players by rank.
    pub fn standings(&self) -> &[Standing] {
        &self.figures().standings
    }

    /// Each pairing from both sides, by player and then by opponent.
    pub fn pairings(&self) -> &[Pairing] {
        &self.figures().pairings
    }

    /// The players that were retired. The standings leave out their games.
    pub fn retired(&self) -> impl Iterator<Item = &str> {
        self.figures()
            .retired
            .iter()
            .map(|retired| retired.player.as_str())
    }

    /// Every game, by number and then by pairing.
    pub fn duels(&self) -> impl Iterator<Item = DuelResult<'_>> {
        let settings = &self.figures().settings;
        let board = TournamentBoard::new(settings.clone(), Vec::new());
        let rows = self.0.duels().iter().flat_map(|block| &block.rows);
        rows.filter_map(move |row| {
            let labels =
                board.pairings()[row.pairing].map(|player| settings.players[player].as_str());
            let outcome = row.outcome.as_ref().ok()?;
            Some(DuelResult {
                game: row.game,
                player: labels[0],
                opponent: labels[1],
                first: labels[first_mover(row.game)],
                winner: outcome.winner().map(|side| labels[side]),
                score: outcome.scores[0],
                opponent_score: outcome.scores[1],
                outcome: super::outcome(outcome.forfeit),
            })
        })
    }

    results_methods!(bship_run::RunKind::Tournament);

    fn figures(&self) -> &TournamentRun {
        match &self.0.run {
            Run::Tournament(run) => run,
            Run::Benchmark(_) => unreachable!("these results are only made of a tournament"),
        }
    }
}
