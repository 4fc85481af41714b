//! The results of a benchmark or a tournament.

use std::path::{Path, PathBuf};

use bship_run::{Block, DuelRow, Forfeit, Run, Score};

/// A run's figures, and its games.
#[derive(Clone, Debug)]
pub struct Results {
    /// Its settings and figures, as in `run.json`.
    pub run: Run,
    /// What the user was warned of while it played, with settings spelled as keywords.
    pub warnings: Vec<String>,
    pub(crate) games: Games,
}

/// Where a run's games are.
#[derive(Clone, Debug)]
pub(crate) enum Games {
    /// In this run folder. They are read only when a job needs them.
    #[cfg_attr(not(feature = "folders"), expect(dead_code))]
    Folder(PathBuf),
    /// A benchmark's, in memory.
    Scores(Vec<Block<Score>>),
    /// A tournament's, in memory.
    Duels(Vec<Block<DuelRow>>),
}

impl Results {
    pub(crate) fn new(run: Run, games: Games) -> Results {
        Results {
            run,
            warnings: Vec::new(),
            games,
        }
    }

    /// The run's folder, if its games are there and not in memory.
    pub fn folder(&self) -> Option<&Path> {
        match &self.games {
            Games::Folder(folder) => Some(folder),
            _ => None,
        }
    }

    /// The games of a benchmark that are in memory.
    pub fn scores(&self) -> &[Block<Score>] {
        match &self.games {
            Games::Scores(blocks) => blocks,
            _ => &[],
        }
    }

    /// The games of a tournament that are in memory.
    pub fn duels(&self) -> &[Block<DuelRow>] {
        match &self.games {
            Games::Duels(blocks) => blocks,
            _ => &[],
        }
    }

    /// The details of the first few forfeits of each player and cause, among the games in memory.
    pub fn forfeits(&self) -> impl Iterator<Item = &Forfeit> {
        let in_solo_games = self.scores().iter().flat_map(|block| &block.forfeits);
        let in_duels = self.duels().iter().flat_map(|block| &block.forfeits);
        in_solo_games.chain(in_duels)
    }
}
