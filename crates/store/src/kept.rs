//! The games of a tournament whose players have changed. Its journals are set aside, and the new
//! tournament takes from them each game that it would otherwise play, so it ends as a fresh one does.

use std::path::{Path, PathBuf};
use std::{fs, io, vec};

use bship_core::{Error, Result};
use bship_run::{Block, Meeting, Run, Scoreboard, TournamentBoard, TournamentRun};

use crate::files::{FORFEITS_LOG, RUN_JSON, read_run};
use crate::journal::JournalReader;
use crate::stored::{BLOCK_GAMES, Stored, read_back};

/// It has a numbered folder for each tournament that was set aside, until a new one is complete.
const SET_ASIDE: &str = ".earlier";

fn numbered(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (1_u64..).map(|number| folder.join(SET_ASIDE).join(number.to_string()))
}

/// Moves the journals of the folder's tournament out of the way, unless they are damaged.
pub(crate) fn set_aside(folder: &Path) -> Result<()> {
    let board = Source::open(folder)?.0.board;
    let place = (numbered(folder).find(|it| !it.join(RUN_JSON).exists())).unwrap_or_default();
    // The records tell of their forfeits again.
    let log = board.settings().has_records().then_some(FORFEITS_LOG);
    let mut names = (board
        .journals()
        .into_iter()
        .map(|file| file.name)
        .chain(log))
    .filter(|name| folder.join(name).exists());
    fs::create_dir_all(&place).map_err(|cause| Error::writing(&place, cause))?;
    let recorded =
        fs::read(folder.join(RUN_JSON)).map_err(|cause| Error::reading(folder, cause))?;
    crate::write_file(&place.join(RUN_JSON), &recorded)?;
    (names.try_for_each(|name| fs::rename(folder.join(name), place.join(name))))
        .map_err(|cause| Error::writing(&place, cause))
}

/// Removes all that was set aside.
pub(crate) fn discard(folder: &Path) -> Result<()> {
    let path = folder.join(SET_ASIDE);
    match fs::remove_dir_all(&path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(&path, cause)),
        _ => Ok(()),
    }
}

/// A tournament that was set aside, read in step with the new one.
struct Source {
    folder: PathBuf,
    board: TournamentBoard,
    readers: Vec<JournalReader>,
    read: vec::IntoIter<Meeting>,
}

impl Source {
    /// Also gives the figures of all the games that it has.
    fn open(folder: &Path) -> Result<(Source, TournamentRun)> {
        let recorded = read_run(folder)?;
        let other_kind = || Error::in_file(folder, "it is no tournament; remove it");
        let from_start = || {
            let board = TournamentBoard::like(&recorded).ok_or_else(other_kind)?;
            let open = |file| JournalReader::open(folder, &file, recorded.is_complete());
            Ok::<_, Error>(Source {
                readers: board
                    .journals()
                    .into_iter()
                    .map(open)
                    .collect::<Result<_>>()?,
                read: Vec::new().into_iter(),
                folder: folder.to_owned(),
                board,
            })
        };
        let mut whole = from_start()?;
        read_back(
            folder,
            &recorded,
            &mut whole.board,
            &mut whole.readers,
            |_| Ok(()),
        )?;
        match whole.board.to_run() {
            Run::Tournament(run) => Ok((from_start()?, run)),
            Run::Benchmark(_) => Err(other_kind()),
        }
    }

    /// Passes over all games before this one.
    fn take(&mut self, pairing: usize, game: u64) -> Result<Meeting> {
        loop {
            if let Some(found) = self
                .read
                .find(|it| (it.pairing, it.game) == (pairing, game))
            {
                return Ok(found);
            }
            let mut block = self.board.read(&mut self.readers, BLOCK_GAMES)?;
            if block.rows.is_empty() {
                return Err(Error::in_file(
                    &self.folder,
                    "it has lost games; run the command again",
                ));
            }
            self.board.add(&mut block);
            self.read = block.rows.into_iter();
        }
    }
}

/// The games that a tournament's folder has set aside.
#[derive(Default)]
pub struct KeptGames {
    sources: Vec<Source>,
    /// For each new pairing that has any: its source, and its place there.
    places: Vec<(usize, usize)>,
}

impl KeptGames {
    /// Tells the scoreboard of each pairing whose two players are unchanged.
    pub(crate) fn find(folder: &Path, board: &mut TournamentBoard) -> Result<KeptGames> {
        let mut kept = KeptGames {
            sources: Vec::new(),
            places: vec![(0, 0); board.pairings().len()],
        };
        for place in numbered(folder).take_while(|it| it.join(RUN_JSON).exists()) {
            let (source, earlier) = Source::open(&place)?;
            let is_unchanged = |label: &str| {
                let [now, then] = [&*board, &source.board].map(|it| {
                    let info = it.players().iter().find(|info| info.player == label);
                    let version = info.map(|it| (it.revision, it.placement_revision, &it.layouts));
                    (version, it.settings().entry_hash(label))
                });
                now == then
            };
            let unchanged =
                Vec::from_iter(board.settings().players.iter().map(|it| is_unchanged(it)));
            // A source is read once, so only pairings that keep their order can be taken from it.
            let mut left = 0..source.board.pairings().len();
            for pairing in 0..board.pairings().len() {
                let labels = board.labels(pairing);
                let is_it = |player: &str, opponent: &str| [player, opponent] == labels;
                let found = left.clone().find(|&old| source.board.labels(old) == labels);
                let Some(old) =
                    found.filter(|_| board.pairings()[pairing].iter().all(|&it| unchanged[it]))
                else {
                    continue;
                };
                left.start = old;
                let row = earlier
                    .pairings
                    .iter()
                    .find(|it| is_it(&it.player, &it.opponent));
                let seen = earlier
                    .repeated
                    .iter()
                    .find(|it| is_it(&it.player, &it.opponent));
                if let Some(row) = row.filter(|row| row.games > board.kept()[pairing]) {
                    board.keep_games(pairing, row.games, seen);
                    kept.places[pairing] = (kept.sources.len(), old);
                }
            }
            kept.sources.push(source);
        }
        Ok(kept)
    }

    pub(crate) fn supply(
        &mut self,
        board: &TournamentBoard,
        block: &mut Block<Meeting>,
    ) -> Result<()> {
        let is_kept = |it: &&mut Meeting| it.game <= board.kept()[it.pairing];
        for meeting in block.rows.iter_mut().filter(is_kept) {
            let (source, pairing) = self.places[meeting.pairing];
            let Meeting {
                outcome, record, ..
            } = self.sources[source].take(pairing, meeting.game)?;
            block
                .forfeits
                .extend(record.as_ref().and_then(|it| it.to_forfeit()));
            (meeting.outcome, meeting.record) = (outcome, record);
        }
        Ok(())
    }
}
