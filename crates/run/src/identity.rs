//! What tells one version of a player from another, where a revision does not.

use std::collections::BTreeMap;

use bship_core::printable;
use serde::{Deserialize, Serialize};

use crate::listed;

/// The key of a referee among a run's [`identities`](PlayerVersions::identities).
pub const REFEREE: &str = "referee";

/// Which versions of the user's own players a run's results belong to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerVersions {
    /// Each bot, Python player or referee, by its name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub identities: BTreeMap<String, Identity>,
    /// In a shard, a hash of how each of the user's deterministic strategies plays the whole run's
    /// first games. A Rust strategy has no source to hash, and `merge` cannot play it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub probes: BTreeMap<String, String>,
    /// The players that were found changed, and whose games the user chose to keep.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed_unchanged: Vec<String>,
}

impl PlayerVersions {
    /// Adds players to those that are assumed unchanged.
    pub fn assume_unchanged(&mut self, players: impl IntoIterator<Item = String>) {
        self.assumed_unchanged.extend(players);
        self.assumed_unchanged.sort();
        self.assumed_unchanged.dedup();
    }
}

/// One version of a bot, a referee or a Python player: its command and its source. It says nothing
/// of where they lie, so it is the same for a copy in another folder or on another machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The command's words, with the paths of its interpreter and its files cut to their last part.
    /// A Python player has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// The files that the command names, and then those that they import, in a fixed order.
    /// For a Python player, the functions, classes and values that it uses.
    pub source: Vec<SourceFile>,
}

/// One file of an [`Identity`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The file's path within the bot's folder. It is for messages, and no part of the identity.
    pub name: String,
    /// The SHA-256 of its content, in hexadecimal.
    pub sha256: String,
}

impl Identity {
    /// Says how this version differs from another, as in "helper.py differs", if it does.
    pub fn difference_from(&self, other: &Identity) -> Option<String> {
        if self.command != other.command {
            let here = printable(&self.command.join(" "));
            let there = printable(&other.command.join(" "));
            return Some(format!("its command is `{here}` here but `{there}` there"));
        }

        if self.hashes().eq(other.hashes()) {
            return None;
        }

        let mut names = Vec::new();
        for file in self.source.iter().chain(&other.source) {
            let is_in_both = self.source.contains(file) && other.source.contains(file);
            if !is_in_both && !names.contains(&&file.name) {
                names.push(&file.name);
            }
        }
        Some(match names.len() {
            0 => "its files are read in another order".to_owned(),
            1 => format!("{} differs", listed(names)),
            _ => format!("{} differ", listed(names)),
        })
    }

    fn hashes(&self) -> impl Iterator<Item = &String> {
        self.source.iter().map(|file| &file.sha256)
    }
}
