//! Walks two runs side by side, and tallies the games that both played.

use std::cmp::Ordering;

use bship_core::{Error, Result, printable};
use bship_stats::{Histogram, MatchSums};

use super::matching::Match;
use super::rows::Row;
use super::source::{Source, Strategy};
use bship_run::MAX_PLAYERS;

/// One pair's games on the layouts that both sides met.
#[derive(Clone)]
pub(super) struct Shared {
    pub(super) old: Histogram,
    pub(super) new: Histogram,
    pub(super) new_less_old: MatchSums,
}

pub(super) fn shared_games(
    old: &Source,
    new: &Source,
    matches: &[Match<'_>],
) -> Result<Vec<Shared>> {
    let none = Shared {
        old: Histogram::default(),
        new: Histogram::default(),
        new_less_old: MatchSums::new(new.games_in_match()),
    };
    let mut tallies = vec![none; matches.len()];
    let (mut old, mut new) = (Games::of(old)?, Games::of(new)?);
    while let Some((old_number, new_number)) = old.number.zip(new.number) {
        let order = old_number.cmp(&new_number);
        for (pair, tally) in matches.iter().zip(&mut tallies) {
            let shots = old.shots[pair.old.index].zip(new.shots[pair.new.index]);
            if let Some((old, new)) = shots.filter(|_| order == Ordering::Equal) {
                tally.old.add(old, 1);
                tally.new.add(new, 1);
                tally.new_less_old.add(i64::from(new) - i64::from(old));
            }
        }
        if order.is_le() {
            old.advance()?;
        }
        if order.is_ge() {
            new.advance()?;
        }
    }
    Ok(tallies)
}

/// One strategy's shots, by match if its run had any.
pub(super) fn own_games(source: &Source, strategy: &Strategy) -> Result<MatchSums> {
    if source.games_in_match() == 1 {
        return Ok(MatchSums::from(&strategy.games));
    }
    let (mut sums, mut games) = (MatchSums::new(source.games_in_match()), Games::of(source)?);
    while games.number.is_some() {
        (games.shots[strategy.index].iter()).for_each(|&shots| sums.add(shots.into()));
        games.advance()?;
    }
    Ok(sums)
}

/// A file's games by rising number. Only a file that was sorted otherwise is held in memory.
struct Games<'a> {
    source: &'a Source,
    rows: Box<dyn Iterator<Item = Result<Entry>>>,
    /// The first row of the next game.
    ahead: Option<Entry>,
    /// `None` after the last game.
    number: Option<u64>,
    shots: [Option<u16>; MAX_PLAYERS],
}

/// A row in the least room.
#[derive(Clone, Copy)]
struct Entry {
    game: u64,
    strategy: u8,
    shots: u16,
}

impl From<Row> for Entry {
    fn from(row: Row) -> Entry {
        Entry {
            game: row.game.unwrap_or_default(),
            strategy: row.strategy as u8,
            shots: row.shots,
        }
    }
}

impl<'a> Games<'a> {
    fn of(source: &'a Source) -> Result<Games<'a>> {
        let mut file = source.rows()?;
        let entries =
            std::iter::from_fn(move || file.next().transpose()).map(|row| row.map(Entry::from));
        let mut rows: Box<dyn Iterator<Item = Result<Entry>>> = Box::new(entries);
        if !source.is_in_order {
            let mut all = rows.collect::<Result<Vec<Entry>>>()?;
            all.sort_unstable_by_key(|entry| entry.game);
            rows = Box::new(all.into_iter().map(Ok));
        }
        let mut games = Games {
            source,
            ahead: rows.next().transpose()?,
            rows,
            number: None,
            shots: [None; MAX_PLAYERS],
        };
        games.advance()?;
        Ok(games)
    }

    fn advance(&mut self) -> Result<()> {
        self.number = self.ahead.map(|entry| entry.game);
        self.shots.fill(None);
        while let Some(entry) = self.ahead.filter(|entry| Some(entry.game) == self.number) {
            if self.shots[usize::from(entry.strategy)]
                .replace(entry.shots)
                .is_some()
            {
                return Err(self.twice(entry));
            }
            self.ahead = self.rows.next().transpose()?;
        }
        Ok(())
    }

    fn twice(&self, entry: Entry) -> Error {
        let mut strategies = self.source.strategies.iter();
        let strategy = strategies.find(|strategy| strategy.index == usize::from(entry.strategy));
        let (game, label) = (entry.game, printable(strategy.map_or("", |s| &s.label)));
        let problem = format!("game {game} of {label} is there twice; remove one of the rows");
        Error::in_file(&self.source.path, problem)
    }
}
