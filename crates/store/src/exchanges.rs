//! The totals of `exchanges.jsonl`, in which the Python package logs each request of a player such as
//! a language model. Only the run's page shows them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use crate::files::EXCHANGES_JSONL;

/// The sums of the exchanges' counts, such as `requests` and `unreadable`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExchangeCounts {
    /// Each player's sums, by the count's name.
    pub players: BTreeMap<String, BTreeMap<String, i64>>,
    /// Whether some of the log could not be read, so that the sums are too low.
    pub is_incomplete: bool,
}

#[derive(Deserialize)]
struct Exchange {
    player: String,
    counts: BTreeMap<String, i64>,
}

impl ExchangeCounts {
    /// Adds up a run folder's log, if it has one. No figure of the run depends on the log, so a
    /// damaged one is no error.
    pub fn read(folder: &Path) -> ExchangeCounts {
        let mut counts = ExchangeCounts::default();
        let path = folder.join(EXCHANGES_JSONL);
        if path.is_file() && counts.add_file(&path).is_err() {
            counts.is_incomplete = true;
        }
        counts
    }

    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        let mut reader = BufReader::new(File::open(path)?);
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 {
            match serde_json::from_slice(&line) {
                Ok(exchange) => self.add(exchange),
                Err(_) if line.trim_ascii().is_empty() => {}
                // A kill cut the last line short, and its request will be made again.
                Err(error) if error.is_eof() && !line.ends_with(b"\n") => {}
                Err(_) => self.is_incomplete = true,
            }
            line.clear();
        }
        Ok(())
    }

    fn add(&mut self, exchange: Exchange) {
        for (name, count) in exchange.counts {
            let sums = self.players.entry(exchange.player.clone()).or_default();
            let sum = sums.entry(name).or_default();
            *sum = sum.saturating_add(count);
        }
    }
}
