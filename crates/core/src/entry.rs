//! How a strategy or placer is named, given options and prepared for a run.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::catalog::Choice;
use crate::error::Error;
use crate::layout::Layout;
use crate::learning::PastGame;
use crate::message::{Message, Spelling};
use crate::names::{Keyword, UnknownName, fold_name};
use crate::options::{OptionKind, OptionSpec, Options, decimal_text};
use crate::placement::Placer;
use crate::rng::Rng;
use crate::rules::Rules;
use crate::ship::Ship;
use crate::strategy::{Factory, Player};

/// What an entry is for. A strategy and a placer may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It shoots.
    Strategy,
    /// It hides fleets.
    Placer,
}

impl Keyword for Role {
    const KIND: &str = "role";
    const ALL: &[(Self, &str)] = &[(Self::Strategy, "strategy"), (Self::Placer, "placer")];
}

/// An entry's names, description, options and revision, as `list` shows them.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The canonical name, which labels use.
    pub name: String,
    /// A description in one line.
    pub description: String,
    /// Other names that are accepted.
    pub aliases: Vec<String>,
    /// The options that it takes.
    pub options: Vec<OptionSpec>,
    /// A number that rises whenever the entry's play changes.
    pub revision: u32,
}

impl Listing {
    /// The canonical name, and then the aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name)
            .chain(&self.aliases)
            .map(String::as_str)
    }

    /// Every word that can become part of a label.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let option_words = self.options.iter().flat_map(|option| {
            let choices = match &option.kind {
                OptionKind::Choice(choices) => choices.as_slice(),
                OptionKind::Number(_) | OptionKind::Decimal(_) => &[],
            };
            choices.iter().chain([&option.key])
        });
        self.names().chain(option_words.map(String::as_str))
    }

    /// The option with this key, in any letter case.
    pub fn option(&self, key: &str) -> Result<&OptionSpec, UnknownName> {
        let folded = fold_name(key);
        let known = self.options.iter().map(|spec| spec.key.as_str());
        self.options
            .iter()
            .find(|spec| fold_name(&spec.key) == folded)
            .ok_or_else(|| UnknownName::new("option", key, known))
    }

    /// Parses `key=value` into the canonical spellings of both.
    pub(crate) fn read_option(&self, text: &str) -> Result<(&str, String), String> {
        let (key, value) = match text.split_once('=') {
            Some((key, value)) => (key, Some(value)),
            None => (text, None),
        };
        let spec = self.option(key).map_err(|unknown| unknown.to_string())?;

        let OptionSpec { key, default, .. } = spec;
        let value = value.ok_or_else(|| format!("{key} needs a value, as in {key}={default}"))?;
        Ok((key, spec.check(value)?))
    }
}

type Preparer<T> = Arc<dyn Fn(&Rules, &Options) -> Result<T, Refusal> + Send + Sync>;

/// The function that prepares an entry for a run.
#[derive(Clone)]
pub(crate) enum Prepare {
    Strategy(Preparer<Player>),
    Placer(Preparer<Arc<dyn Placer>>),
}

/// Wraps a user's placer and checks each of its layouts against the run's rules. This is needed
/// because a [`Layout`] does not record which rules it was made for.
#[derive(Clone)]
struct CheckedPlacer<P> {
    placer: P,
    rules: Rules,
}

impl<P: Placer + Clone> Placer for CheckedPlacer<P> {
    fn place(&self, rng: &mut Rng) -> Layout {
        Layout::new(&self.rules, self.placer.place(rng).ships())
            .unwrap_or_else(|error| panic!("its layout is for other rules: {error}"))
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        self.placer.learn(game);
    }

    fn copy_to_teach(&self) -> Option<Box<dyn Placer>> {
        Some(Box::new(self.clone()))
    }

    fn ship_by_ship_weights(&self) -> Option<Box<dyn Fn(Ship) -> f64 + '_>> {
        self.placer.ship_by_ship_weights()
    }
}

/// A strategy or placer as the catalog knows it: its name, its options and how to make it.
#[derive(Clone)]
pub struct Entry {
    pub(crate) listing: Listing,
    pub(crate) prepare: Prepare,
    pub(crate) former: Option<Arc<Former>>,
    pub(crate) slowness: Slowness,
}

/// Given the rules, the options and a number of games, says why the run would take more than about
/// a minute and what would be quicker. It returns `None` if the run will not be slow.
pub(crate) type Slowness = fn(&Rules, &Options, u64) -> Option<&'static str>;

/// The revision that an entry replaced, which stored runs still play.
pub(crate) struct Former {
    pub(crate) entry: Entry,
    /// Whether the two revisions play different games under the given rules.
    pub(crate) differs: fn(&Rules) -> bool,
}

impl Entry {
    /// An entry whose strategy needs no preparing: `start` makes a fresh one for each game.
    ///
    /// A name has letters, digits, `-`, `_` and `.`; the description is one line for `list`.
    pub fn new(name: &str, description: &str, start: impl Factory + Clone) -> Entry {
        Entry::prepared(name, description, move |_, _| Ok(start.clone()))
    }

    /// An entry that is prepared once for each run. `prepare` may refuse the rules or options;
    /// otherwise it gives the factory that all threads share.
    pub fn prepared<F: Factory>(
        name: &str,
        description: &str,
        prepare: impl Fn(&Rules, &Options) -> Result<F, Refusal> + Send + Sync + 'static,
    ) -> Entry {
        let prepare =
            move |rules: &Rules, options: &Options| prepare(rules, options).map(Player::new);
        Entry::of(name, description, Prepare::Strategy(Arc::new(prepare)))
    }

    /// An entry that hides fleets, for `--placement` and `shooter@placer`. `prepare` is called once
    /// for each run, and may refuse the rules or options.
    pub fn placer<P: Placer + Clone>(
        name: &str,
        description: &str,
        prepare: impl Fn(&Rules, &Options) -> Result<P, Refusal> + Send + Sync + 'static,
    ) -> Entry {
        let prepare = move |rules: &Rules, options: &Options| {
            let placer = prepare(rules, options)?;
            let rules = rules.clone();
            Ok(Arc::new(CheckedPlacer { placer, rules }) as Arc<dyn Placer>)
        };
        Entry::of(name, description, Prepare::Placer(Arc::new(prepare)))
    }

    pub(crate) fn of(name: &str, description: &str, prepare: Prepare) -> Entry {
        let listing = Listing {
            name: name.to_owned(),
            description: description.to_owned(),
            aliases: Vec::new(),
            options: Vec::new(),
            revision: 1,
        };
        Entry {
            listing,
            prepare,
            former: None,
            slowness: |_, _, _| None,
        }
    }

    /// Sets the revision, which starts at 1. Raise it whenever the entry's play changes: runs
    /// record it, so that old results are not taken for new.
    #[must_use]
    pub fn revision(mut self, revision: u32) -> Entry {
        self.listing.revision = revision;
        self
    }

    /// Makes this the revision after `former`. Under rules where their games do not differ, runs go
    /// on recording the former one.
    #[doc(hidden)]
    #[must_use]
    pub fn replacing(mut self, former: Entry, differs: fn(&Rules) -> bool) -> Entry {
        self.listing.revision = former.listing.revision + 1;
        self.former = Some(Arc::new(Former {
            entry: former,
            differs,
        }));
        self
    }

    /// Lets a run warn at its start that it will be slow, and say what would be quicker.
    #[doc(hidden)]
    #[must_use]
    pub fn warn_if_slow(self, slowness: Slowness) -> Entry {
        Entry { slowness, ..self }
    }

    /// Adds another name that the command line accepts.
    #[must_use]
    pub fn alias(mut self, alias: &str) -> Entry {
        self.listing.aliases.push(alias.to_owned());
        self
    }

    /// Declares an option, given as `name:key=12`, that [`Options::number`] reads.
    #[must_use]
    pub fn number_option(
        self,
        key: &str,
        description: &str,
        default: u64,
        range: RangeInclusive<u64>,
    ) -> Entry {
        let kind = OptionKind::Number(range);
        self.option(key, description, kind, default.to_string())
    }

    /// Declares an option, given as `name:key=-1.5`, that [`Options::decimal`] reads. A label has
    /// one spelling for each value: `1.10` and `+11e-1` are both `1.1`.
    #[must_use]
    pub fn decimal_option(
        self,
        key: &str,
        description: &str,
        default: f64,
        range: RangeInclusive<f64>,
    ) -> Entry {
        let kind = OptionKind::Decimal(range);
        self.option(key, description, kind, decimal_text(default))
    }

    /// Declares an option, given as `name:key=word`, that [`Options::choice`] reads. The first word
    /// is the default.
    #[must_use]
    pub fn choice_option(self, key: &str, description: &str, words: &[&str]) -> Entry {
        let words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        let default = words.first().cloned().unwrap_or_default();
        self.option(key, description, OptionKind::Choice(words), default)
    }

    /// Prepares the entry's strategy as a run would, with options such as `edge=1.1:depth=2`, or
    /// with none for the defaults.
    pub fn prepare(&self, options: &str, rules: &Rules) -> Result<Player, Error> {
        let given = options.split(':').filter(|option| !option.is_empty());
        Choice::new(self, given)?.prepare(rules)
    }

    fn option(mut self, key: &str, description: &str, kind: OptionKind, default: String) -> Entry {
        self.listing.options.push(OptionSpec {
            key: key.to_owned(),
            description: description.to_owned(),
            kind,
            default,
        });
        self
    }

    pub(crate) fn role(&self) -> Role {
        match self.prepare {
            Prepare::Strategy(_) => Role::Strategy,
            Prepare::Placer(_) => Role::Placer,
        }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("name", &self.listing.name)
            .finish_non_exhaustive()
    }
}

/// Why a strategy or placer will not play under these rules or options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(Message);

impl Refusal {
    /// The reason is shown after the entry's name, and should name a remedy.
    pub fn new(reason: impl Into<String>) -> Refusal {
        Refusal(Message::from(reason.into()))
    }

    /// The reason with its settings still typed, for a front end to spell.
    #[doc(hidden)]
    pub fn message(&self) -> Message {
        self.0.clone()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.spelled(Spelling::Flag))
    }
}

impl std::error::Error for Refusal {}

/// This lets `?` pass on the refusal of a built-in strategy that an entry uses.
impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal(error.message())
    }
}
