use std::sync::Arc;

use bship_core::{Result, Rules};
use bship_run::{Meeting, Pairing, Run, Standing, TournamentBoard, TournamentRun, first_mover};
use bship_runner::{ArenaRequest, TournamentRequest};

use super::{Conduct, Kept, conduct_methods, owned, results_methods};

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
    request: TournamentRequest,
    conduct: Conduct,
}

impl Tournament {
    /// The command's `tournament` under these rules.
    pub fn new(rules: Rules) -> Tournament {
        let placement = "uniform".to_owned();
        Tournament {
            request: TournamentRequest::new(ArenaRequest::Battleship { rules, placement }),
            conduct: Conduct::default(),
        }
    }

    /// Who plays, each as `shooter[@placer]`, beside every bot.
    pub fn players(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.request.players = owned(labels);
        self
    }

    /// Plays only this player's pairings.
    pub fn gauntlet(mut self, player: &str) -> Self {
        self.request.gauntlet = Some(player.to_owned());
        self
    }

    /// The games for each pairing: 1,000 unless given.
    pub fn games(mut self, games: u64) -> Self {
        self.request.games = Some(games);
        self
    }

    /// The placer, or the path of a layouts file, of each player that names none.
    pub fn placement(mut self, placer: &str) -> Self {
        if let ArenaRequest::Battleship { placement, .. } = &mut self.request.arena {
            placer.clone_into(placement);
        }
        self
    }

    /// Stops each pairing once it has a winner, or its win percent is known to be within so many
    /// points of 50. The games are then a cap, of a million unless given.
    pub fn until_decided(mut self, margin: f64) -> Self {
        self.request.margin = Some(margin);
        self
    }

    /// Retires a player that forfeits so many games in a row by timeout or crash.
    pub fn retire_after(mut self, games: u64) -> Self {
        self.request.retire_after = Some(games);
        self
    }

    /// Whether a run folder is to have every shot.
    pub fn record(mut self, record: bool) -> Self {
        self.request.record = record;
        self
    }

    conduct_methods!();

    /// Checks everything, and then plays until the run is complete or stopped.
    pub fn run(self) -> Result<TournamentResults> {
        let request = |seed| TournamentRequest {
            seed,
            ..self.request
        };
        (self.conduct.run(|seed, roster| request(seed).check(roster))).map(TournamentResults)
    }
}

/// Every figure and game of a tournament, as its CSV files would have them.
#[derive(Clone, Debug)]
pub struct TournamentResults(Arc<Kept<Meeting>>);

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
        self.figures().retired.iter().map(|it| &it.player[..])
    }

    /// Every game, by number and then by pairing.
    pub fn duels(&self) -> impl Iterator<Item = DuelResult<'_>> {
        let settings = &self.figures().settings;
        let board = TournamentBoard::new(settings.clone(), Vec::new());
        let meetings = self.0.blocks.iter().flat_map(|block| &block.rows);
        meetings.filter_map(move |meeting| {
            let labels = board.pairings()[meeting.pairing].map(|it| &settings.players[it][..]);
            let outcome = meeting.outcome.as_ref().ok()?;
            Some(DuelResult {
                game: meeting.game,
                player: labels[0],
                opponent: labels[1],
                first: labels[first_mover(meeting.game)],
                winner: outcome.winner().map(|side| labels[side]),
                score: outcome.scores[0],
                opponent_score: outcome.scores[1],
                outcome: super::outcome(outcome.forfeit),
            })
        })
    }

    results_methods!(TournamentBoard);

    fn figures(&self) -> &TournamentRun {
        match &self.0.run {
            Run::Tournament(run) => run,
            Run::Benchmark(_) => unreachable!("only a tournament has rows of meetings"),
        }
    }
}
