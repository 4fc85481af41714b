//! What tells one version of a bot from another.

use bship_core::{printable, sha256};
use serde::{Deserialize, Serialize};

/// One version of a bot or a referee: its command, and the content of the files that it runs. It says
/// nothing of where they lie, so it is the same for a copy in another folder or on another machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotIdentity {
    /// The command's words, with the paths of its interpreter and its files cut to their last part.
    pub command: Vec<String>,
    /// The files that the command names, and then those that they import, in a fixed order.
    pub source: Vec<SourceFile>,
}

/// One file of a [`BotIdentity`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The file's path within the bot's folder. It is for messages, and no part of the identity.
    pub name: String,
    /// The SHA-256 of its content, in hexadecimal.
    pub sha256: String,
}

impl BotIdentity {
    /// A hash that is equal for two identities exactly if they are of the same version.
    pub fn hash(&self) -> String {
        let mut text = String::new();
        for word in &self.command {
            text += &sha256(word.as_bytes());
        }
        text.push(' ');
        for file in &self.source {
            text += &file.sha256;
        }
        sha256(text.as_bytes())
    }

    /// Says how this version differs from another, as in "helper.py differs", if it does.
    pub fn difference_from(&self, other: &BotIdentity) -> Option<String> {
        const MAX_NAMED_FILES: usize = 3;
        if self.hash() == other.hash() {
            return None;
        }
        if self.command != other.command {
            let here = printable(&self.command.join(" "));
            let there = printable(&other.command.join(" "));
            return Some(format!("its command is `{here}` here but `{there}` there"));
        }

        let mut names = Vec::new();
        for file in self.source.iter().chain(&other.source) {
            let name = printable(&file.name);
            let is_in_both = self.source.contains(file) && other.source.contains(file);
            if !is_in_both && !names.contains(&name) {
                names.push(name);
            }
        }
        Some(match &names[..] {
            [] => "its files are read in another order".to_owned(),
            [name] => format!("{name} differs"),
            [first @ .., last] if names.len() <= MAX_NAMED_FILES => {
                format!("{} and {last} differ", first.join(", "))
            }
            [first, rest @ ..] => format!("{first} and {} other files differ", rest.len()),
        })
    }
}
