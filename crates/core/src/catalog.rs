//! Finds the strategy that `name:key=value` stands for.

use crate::entry::Entry;
use crate::fault::Fault;
use crate::names::{UnknownName, check_name, fold_name, printable};
use crate::options::{OptionKind, OptionSpec, Options};
use crate::rules::Rules;
use crate::strategy::Player;

/// What an entry says of itself.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The main spelling.
    pub name: &'static str,
    /// One line.
    pub description: &'static str,
    /// Other names.
    pub aliases: Vec<&'static str>,
    /// The options that it takes.
    pub options: Vec<OptionSpec>,
    /// Rises whenever its play changes.
    pub revision: u32,
}

impl Listing {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// Every word that can become part of a label.
    fn words(&self) -> impl Iterator<Item = &'static str> {
        let choices = self.options.iter().flat_map(|option| match option.kind {
            OptionKind::Choice(words) => words,
            OptionKind::Number(_) => &[],
        });
        self.names()
            .chain(self.options.iter().map(|option| option.key))
            .chain(choices.copied())
    }
}

/// A strategy that cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CatalogError {
    /// No entry has the name.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The entry, or the way that it was asked for, is at fault.
    #[error("{name}: {problem}")]
    Strategy {
        /// Its name or label.
        name: String,
        /// The cause and the remedy.
        problem: String,
    },
}

impl CatalogError {
    fn about(name: &str, problem: impl ToString) -> CatalogError {
        CatalogError::Strategy {
            name: printable(name),
            problem: problem.to_string(),
        }
    }
}

/// All the strategies that a command knows.
#[derive(Debug)]
pub struct Catalog(Vec<Entry>);

impl Catalog {
    /// Checks that every name is plain text and stands for one entry.
    pub fn new(entries: impl IntoIterator<Item = Entry>) -> Result<Catalog, CatalogError> {
        let mut catalog = Catalog(Vec::new());
        for entry in entries {
            let listing = &entry.listing;
            let fault = |problem: String| CatalogError::about(listing.name, problem);
            listing.words().try_for_each(check_name).map_err(fault)?;
            if let Some(name) = listing.names().find(|name| catalog.knows(name)) {
                return Err(fault(format!(
                    "another strategy is called '{name}'; rename this one"
                )));
            }
            catalog.0.push(entry);
        }
        Ok(catalog)
    }

    /// Each entry, in the order given.
    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.0.iter().map(|entry| &entry.listing)
    }

    /// Whether an entry has this name or alias, in any letter case.
    pub fn knows(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Reads `name[:key=value]...`.
    pub fn choose(&self, text: &str) -> Result<Choice<'_>, CatalogError> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        let entry = self.find(name).ok_or_else(|| {
            UnknownName::new(
                "strategy",
                name,
                self.listings().map(|listing| listing.name),
            )
        })?;
        let listing = &entry.listing;
        let fault = |problem: String| CatalogError::about(listing.name, problem);

        let mut given: Vec<(&'static str, String)> = Vec::new();
        for part in parts {
            let (key, value) = read_option(listing, part).map_err(fault)?;
            if given.iter().any(|(earlier, _)| *earlier == key) {
                return Err(fault(format!("{key} is given twice; keep one")));
            }
            given.push((key, value));
        }
        given.sort();
        let label = (given.iter()).fold(listing.name.to_owned(), |label, (key, value)| {
            format!("{label}:{key}={value}")
        });
        // A lookup takes the first match, so the defaults go last.
        given.extend(
            listing
                .options
                .iter()
                .map(|option| (option.key, option.default.clone())),
        );
        Ok(Choice {
            entry,
            options: Options(given),
            label,
        })
    }

    fn find(&self, name: &str) -> Option<&Entry> {
        let name = fold_name(name);
        self.0
            .iter()
            .find(|entry| entry.listing.names().any(|known| fold_name(known) == name))
    }
}

fn read_option(listing: &Listing, text: &str) -> Result<(&'static str, String), String> {
    let (key, value) = text
        .split_once('=')
        .map_or((text, None), |(key, value)| (key, Some(value)));
    let Some(spec) = listing
        .options
        .iter()
        .find(|spec| fold_name(spec.key) == fold_name(key))
    else {
        let keys = listing.options.iter().map(|spec| spec.key);
        return Err(UnknownName::new("option", key, keys).to_string());
    };
    let value =
        value.ok_or_else(|| format!("{0} needs a value, as in {0}={1}", spec.key, spec.default))?;
    Ok((spec.key, spec.check(value)?))
}

/// An entry with checked options.
#[derive(Clone, Debug)]
pub struct Choice<'a> {
    entry: &'a Entry,
    options: Options,
    label: String,
}

impl Choice<'_> {
    /// Its name in every file: the main spelling, and the given options sorted.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The entry's revision.
    pub fn revision(&self) -> u32 {
        self.entry.listing.revision
    }

    /// Prepares the strategy for a run, unless it refuses the rules.
    pub fn prepare(&self, rules: &Rules) -> Result<Player, CatalogError> {
        Fault::catch(|| (self.entry.prepare)(rules, &self.options))
            .map_err(|panic| CatalogError::about(&self.label, panic))?
            .map_err(|refusal| CatalogError::about(&self.label, refusal))
    }
}
