//! The grammar of labels, the names by which users and files refer to players.
//!
//! ```text
//! planner:effort=deep@edges#2
//! └───── shooter ───┘ └─┬─┘ └ copy, when a tournament has one player twice
//!                    placer
//! ```
//!
//! The shooter and the placer are each an [`EntrySpec`]. Parsing never fails and loses nothing:
//! whether a name exists is for the [`Catalog`](crate::Catalog) to say. `Display` gives back the
//! same bytes, which matters because a duel's random streams are hashes of its labels.

use std::fmt;

/// A strategy or a placer with its options: `name[:key=value]...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntrySpec<'a> {
    /// The name or alias, as typed.
    pub name: &'a str,
    /// Each `key=value`, as typed.
    pub options: Vec<&'a str>,
}

impl<'a> EntrySpec<'a> {
    /// Splits the text into the name and the options.
    pub fn parse(text: &'a str) -> EntrySpec<'a> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        EntrySpec {
            name,
            options: parts.collect(),
        }
    }
}

/// A player: `shooter[@placer][#copy]`.
///
/// ```
/// use bship_core::PlayerSpec;
///
/// let player = PlayerSpec::parse("planner:effort=deep@edges#2");
/// assert_eq!(player.shooter, "planner:effort=deep");
/// assert_eq!(player.placer.as_deref(), Some("edges"));
/// assert_eq!(player.original().to_string(), "planner:effort=deep@edges");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerSpec {
    /// A strategy with its options, or a bot's name.
    pub shooter: String,
    /// A placer with its options, or the path of a layouts file.
    pub placer: Option<String>,
    /// 2 for the second of two equal players, and so on.
    pub copy: Option<usize>,
}

impl PlayerSpec {
    /// Splits a label into its parts.
    pub fn parse(label: &str) -> PlayerSpec {
        let (rest, copy) = match split_copy(label) {
            Some((rest, copy)) => (rest, Some(copy)),
            None => (label, None),
        };
        let (shooter, placer) = match rest.split_once('@') {
            Some((shooter, placer)) => (shooter, Some(placer.to_owned())),
            None => (rest, None),
        };
        PlayerSpec {
            shooter: shooter.to_owned(),
            placer,
            copy,
        }
    }

    /// The player that this one is a copy of: `random` for `random#2`.
    pub fn original(&self) -> PlayerSpec {
        PlayerSpec {
            copy: None,
            ..self.clone()
        }
    }
}

fn split_copy(label: &str) -> Option<(&str, usize)> {
    let (rest, digits) = label.rsplit_once('#')?;
    let copy: usize = digits.parse().ok()?;
    // `#02` or `#+2` would not be displayed as it was written.
    if copy.to_string() != digits {
        return None;
    }
    Some((rest, copy))
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shooter)?;
        if let Some(placer) = &self.placer {
            write!(f, "@{placer}")?;
        }
        if let Some(copy) = self.copy {
            write!(f, "#{copy}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::PlayerSpec;
    use crate::Streams;

    #[test]
    fn any_text_is_displayed_as_it_was_written() {
        const LETTERS: &[u8] = b"a@#:=20+";
        let mut rng = Streams::players(1).game(1);
        for _ in 0..5000 {
            let length = rng.below(8);
            let label: String = (0..length)
                .map(|_| char::from(LETTERS[rng.below(LETTERS.len())]))
                .collect();
            assert_eq!(PlayerSpec::parse(&label).to_string(), label);
        }
    }
}
