use std::fmt;
use std::ops::RangeInclusive;

use crate::catalog::Listing;
use crate::options::{OptionKind, OptionSpec, Options};
use crate::rules::Rules;
use crate::strategy::{Factory, Player};

type Prepare = dyn Fn(&Rules, &Options) -> Result<Player, Refusal> + Send + Sync;

/// A strategy's line in the list: its name, its options and how to make it.
pub struct Entry {
    pub(crate) listing: Listing,
    pub(crate) prepare: Box<Prepare>,
}

impl Entry {
    /// An entry whose strategy needs no preparing: `start` makes a fresh one for each game.
    ///
    /// A name has letters, digits, `-`, `_` and `.`; the description is one line for `list`.
    pub fn new(
        name: &'static str,
        description: &'static str,
        start: impl Factory + Clone,
    ) -> Entry {
        Entry::prepared(name, description, move |_, _| Ok(start.clone()))
    }

    /// An entry that is prepared once for each run. `prepare` may refuse the rules or options;
    /// otherwise it gives the factory that all threads share.
    pub fn prepared<F: Factory>(
        name: &'static str,
        description: &'static str,
        prepare: impl Fn(&Rules, &Options) -> Result<F, Refusal> + Send + Sync + 'static,
    ) -> Entry {
        let listing = Listing {
            name,
            description,
            aliases: Vec::new(),
            options: Vec::new(),
            revision: 1,
        };
        let prepare =
            move |rules: &Rules, options: &Options| prepare(rules, options).map(Player::new);
        Entry {
            listing,
            prepare: Box::new(prepare),
        }
    }

    /// Sets the revision, which starts at 1. Raise it whenever the strategy's play changes: runs
    /// record it, so that old results are not taken for new.
    #[must_use]
    pub fn revision(mut self, revision: u32) -> Entry {
        self.listing.revision = revision;
        self
    }

    /// Adds another name that the command line accepts.
    #[must_use]
    pub fn alias(mut self, alias: &'static str) -> Entry {
        self.listing.aliases.push(alias);
        self
    }

    /// Declares an option, given as `name:key=12`, that [`Options::number`] reads.
    #[must_use]
    pub fn number_option(
        self,
        key: &'static str,
        description: &'static str,
        default: u64,
        range: RangeInclusive<u64>,
    ) -> Entry {
        let kind = OptionKind::Number(range);
        self.option(OptionSpec {
            key,
            description,
            kind,
            default: default.to_string(),
        })
    }

    /// Declares an option, given as `name:key=word`, that [`Options::choice`] reads. The first word
    /// is the default.
    #[must_use]
    pub fn choice_option(
        self,
        key: &'static str,
        description: &'static str,
        words: &'static [&'static str],
    ) -> Entry {
        let default = words.first().copied().unwrap_or_default().to_owned();
        self.option(OptionSpec {
            key,
            description,
            kind: OptionKind::Choice(words),
            default,
        })
    }

    fn option(mut self, option: OptionSpec) -> Entry {
        self.listing.options.push(option);
        self
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("name", &self.listing.name)
            .finish_non_exhaustive()
    }
}

/// Why a strategy will not play under these rules or options.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    /// The reason is shown after the strategy's name, and should name a remedy.
    pub fn new(reason: impl Into<String>) -> Refusal {
        Refusal(reason.into())
    }
}
