//! Resuming a tournament whose players have changed.
//!
//! The new schedule interleaves old and new pairings, so the old journals cannot be appended to.
//! They are set aside in `.earlier/1` (then `2`, if that run is stopped and changed again). The new
//! tournament starts from its first game, and takes from them each game between two unchanged
//! players in place of playing it. So its files end up as those of a fresh tournament.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io, vec};

use bship_core::{Error, Result};
use bship_journal::{JournalReader, Journaled};
use bship_run::{Block, DuelRow, Run, Scoreboard, TournamentBoard};

use crate::files::{FORFEITS_LOG, RUN_JSON, read_run, write_file};
use crate::stored::{BLOCK_GAMES, open_journals, read_back};

/// This folder has a numbered one for each tournament set aside, until a new one is complete.
const SET_ASIDE: &str = ".earlier";

/// The folders of the tournaments that were set aside, the oldest first.
fn set_aside_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (1..)
        .map(|number| set_aside_folder(folder, number))
        .take_while(|path| path.join(RUN_JSON).exists())
}

fn set_aside_folder(folder: &Path, number: usize) -> PathBuf {
    folder.join(SET_ASIDE).join(number.to_string())
}

/// Moves the journals of the folder's tournament out of the way. Damaged ones are refused.
pub(crate) fn set_aside(folder: &Path) -> Result<()> {
    let (earlier, _) = EarlierTournament::open(folder)?;
    let mut names: Vec<&str> = earlier
        .board
        .journals()
        .iter()
        .map(|file| file.name)
        .collect();
    // With records, the new tournament writes the log again from the games that it takes over.
    if earlier.board.settings().has_records() {
        names.push(FORFEITS_LOG);
    }
    // Close the journals before moving them.
    drop(earlier);

    let target = set_aside_folder(folder, set_aside_folders(folder).count() + 1);
    fs::create_dir_all(&target).map_err(|cause| Error::writing(&target, cause))?;
    let run_json =
        fs::read(folder.join(RUN_JSON)).map_err(|cause| Error::reading(folder, cause))?;
    write_file(&target.join(RUN_JSON), &run_json)?;

    for name in names {
        let path = folder.join(name);
        if path.exists() {
            fs::rename(path, target.join(name)).map_err(|cause| Error::writing(&target, cause))?;
        }
    }
    Ok(())
}

/// Removes all that was set aside.
pub(crate) fn discard(folder: &Path) -> Result<()> {
    let path = folder.join(SET_ASIDE);
    match fs::remove_dir_all(&path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(&path, cause)),
        _ => Ok(()),
    }
}

/// A tournament that was set aside, which is read in step with the new one.
struct EarlierTournament {
    folder: PathBuf,
    board: TournamentBoard,
    readers: Vec<JournalReader>,
    /// The games of the last block read that have not been passed yet.
    pending: vec::IntoIter<DuelRow>,
    /// For each of its pairings, whether the new tournament takes games from it.
    is_wanted: Vec<bool>,
    /// The wanted games of this round that have been passed, by game and pairing. The new
    /// tournament may play a round's pairings in another order.
    passed: BTreeMap<(u64, usize), DuelRow>,
}

impl EarlierTournament {
    /// Opens the tournament at its first game, and also returns how many each pairing has.
    fn open(folder: &Path) -> Result<(EarlierTournament, Vec<u64>)> {
        let recorded = read_run(folder)?;

        let mut whole = EarlierTournament::at_start(folder, &recorded)?;
        read_back(
            folder,
            &recorded,
            &mut whole.board,
            &mut whole.readers,
            |_| Ok(()),
        )?;
        let games = (0..whole.board.pairings().len())
            .map(|pairing| whole.board.games(pairing))
            .collect();

        Ok((EarlierTournament::at_start(folder, &recorded)?, games))
    }

    fn at_start(folder: &Path, recorded: &Run) -> Result<EarlierTournament> {
        let board = TournamentBoard::like(recorded).ok_or_else(|| not_a_tournament(folder))?;
        Ok(EarlierTournament {
            folder: folder.to_owned(),
            readers: open_journals(folder, &board.journals(), recorded)?,
            pending: Vec::new().into_iter(),
            is_wanted: vec![false; board.pairings().len()],
            passed: BTreeMap::new(),
            board,
        })
    }

    /// Reads on to this game. Games must be asked for round by round.
    fn take(&mut self, pairing: usize, game: u64) -> Result<DuelRow> {
        let first_of_round = game - (game - 1) % self.board.settings().games_in_match();
        self.passed = self.passed.split_off(&(first_of_round, 0));
        if let Some(duel) = self.passed.remove(&(game, pairing)) {
            return Ok(duel);
        }
        loop {
            for duel in &mut self.pending {
                if duel.pairing == pairing && duel.game == game {
                    return Ok(duel);
                }
                if self.is_wanted[duel.pairing] && duel.game >= first_of_round {
                    self.passed.insert((duel.game, duel.pairing), duel);
                }
            }

            let mut block = self.board.read(&mut self.readers, BLOCK_GAMES)?;
            if block.rows.is_empty() {
                let problem = "some of its games are missing; run the command again";
                return Err(Error::in_file(&self.folder, problem));
            }
            self.board.add(&mut block);
            self.pending = block.rows.into_iter();
        }
    }
}

fn not_a_tournament(folder: &Path) -> Error {
    Error::in_file(folder, "it is not a tournament; remove it")
}

/// Whether a player is the same version, with the same fleets, in both tournaments.
fn is_unchanged(label: &str, new: &TournamentBoard, old: &TournamentBoard) -> bool {
    let [new_version, old_version] = [new, old].map(|board| {
        let info = board.players().iter().find(|info| info.player == label);
        info.map(|info| (info.revision, info.placement_revision, &info.layouts))
    });
    new_version == old_version
        && new.settings().entry_hash(label) == old.settings().entry_hash(label)
}

/// Where the kept games of a new pairing are.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// An index into [`KeptGames::tournaments`].
    tournament: usize,
    /// The pairing's index in that tournament.
    pairing: usize,
}

/// The games that a tournament's folder has set aside.
#[derive(Default)]
pub struct KeptGames {
    tournaments: Vec<EarlierTournament>,
    /// One for each new pairing. It means nothing for a pairing with no kept games.
    origins: Vec<Origin>,
}

impl KeptGames {
    /// Opens what was set aside, and tells the scoreboard which games it need not have played.
    pub(crate) fn find(folder: &Path, board: &mut TournamentBoard) -> Result<KeptGames> {
        let mut kept = KeptGames {
            tournaments: Vec::new(),
            origins: vec![Origin::default(); board.pairings().len()],
        };
        for path in set_aside_folders(folder) {
            kept.add_tournament(&path, board)?;
        }
        Ok(kept)
    }

    /// Takes from one earlier tournament each pairing of unchanged players of which it has more
    /// games than any before it.
    fn add_tournament(&mut self, folder: &Path, board: &mut TournamentBoard) -> Result<()> {
        let (mut earlier, games) = EarlierTournament::open(folder)?;
        let players = board.settings().players.iter();
        let unchanged: Vec<bool> = players
            .map(|label| is_unchanged(label, board, &earlier.board))
            .collect();

        let old_pairings: HashMap<[&str; 2], usize> = (0..earlier.board.pairings().len())
            .map(|pairing| (earlier.board.labels(pairing), pairing))
            .collect();

        for pairing in 0..board.pairings().len() {
            let pair = board.pairings()[pairing];
            let Some(&old_pairing) = old_pairings.get(&board.labels(pairing)) else {
                continue;
            };
            let games = games[old_pairing];
            if pair.iter().all(|&player| unchanged[player]) && games > board.kept()[pairing] {
                board.keep_games(pairing, games);
                earlier.is_wanted[old_pairing] = true;
                self.origins[pairing] = Origin {
                    tournament: self.tournaments.len(),
                    pairing: old_pairing,
                };
            }
        }

        self.tournaments.push(earlier);
        Ok(())
    }

    /// Fills in the games of a block that were kept, and so not played.
    pub(crate) fn supply(
        &mut self,
        board: &TournamentBoard,
        block: &mut Block<DuelRow>,
    ) -> Result<()> {
        if self.tournaments.is_empty() {
            return Ok(());
        }
        for duel in &mut block.rows {
            if duel.game > board.kept()[duel.pairing] {
                continue;
            }

            let origin = self.origins[duel.pairing];
            let kept = self.tournaments[origin.tournament].take(origin.pairing, duel.game)?;
            if let Some(record) = &kept.record {
                block.forfeits.extend(record.to_forfeit());
            }
            duel.outcome = kept.outcome;
            duel.record = kept.record;
        }
        Ok(())
    }
}
