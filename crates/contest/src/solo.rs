//! What an entry's games alone add to its grade and its page.

use bship_run::Summary;
use serde::{Deserialize, Serialize};

/// The result of one entry's solo games. It is cached in the contest's folder.
#[derive(Default, Serialize, Deserialize)]
pub struct SoloResult {
    /// A hash of all that it depends on.
    pub key: String,
    /// Its figures, unless the games were given up.
    pub summary: Option<Summary>,
    /// Its review, as HTML.
    pub review: String,
    /// For its first forfeit: a sentence, and what the bot last said.
    pub forfeits: Vec<(String, String)>,
}
