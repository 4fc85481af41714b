//! What an entry's solo games add to its grade and its page.

use bship_run::{Hiding, Summary};
use serde::{Deserialize, Serialize};

/// The result of one entry's solo games. It is cached in the contest's folder.
#[derive(Default, Serialize, Deserialize)]
pub struct SoloResult {
    /// A hash of everything that the result depends on.
    pub key: String,
    /// The entry's figures, unless its games were abandoned.
    pub summary: Option<Summary>,
    /// How well it hides, unless it stalled too often to tell.
    pub hiding: Option<Hiding>,
    /// The advice from the review of its play, as HTML.
    #[serde(default)]
    pub advice: String,
    /// The rest of that review, as HTML.
    pub review: String,
    /// For its first forfeit: a sentence, and what the bot last said.
    pub forfeits: Vec<(String, String)>,
}
