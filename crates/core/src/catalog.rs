//! The catalog: every strategy and placer that a program knows, found by label.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::entry::{Entry, Listing, Prepare, Refusal, Role};
use crate::label::EntrySpec;
use crate::{
    Error, Fault, Keyword, Message, Options, Placer, Player, RandomPlacement, Result, Rules,
    UnknownName, check_name, fold_name, message, printable,
};

/// The placer of a run that names none.
pub const DEFAULT_PLACER: &str = "uniform";

/// The names that a user's strategy may not take. Any other built-in gives way to a user's
/// strategy of the same name, so that adding a built-in breaks nobody's program.
const RESERVED_NAMES: [&str; 11] = [
    "random",
    "adjacency-tactics",
    "adjacency",
    "hunt",
    "parity-hunt",
    "parity",
    "density",
    "monte-carlo",
    "mc",
    "exact",
    "planner",
];

fn entry_error(name: &str, problem: impl Into<Message>) -> Error {
    Error::input(message!(printable(name), ": ", problem))
}

/// All the strategies and placers that a program knows.
#[derive(Clone, Debug)]
pub struct Catalog {
    /// The built-in entries, followed by the user's own.
    entries: Vec<Entry>,
    built_in_count: usize,
}

impl Catalog {
    /// The random placers, and these built-in entries.
    pub fn new(built_in: impl IntoIterator<Item = Entry>) -> Catalog {
        let placers = RandomPlacement::ALL
            .iter()
            .map(|(hiding, _)| hiding.entry());
        let entries: Vec<Entry> = placers.chain(built_in).collect();
        Catalog {
            built_in_count: entries.len(),
            entries,
        }
    }

    /// Adds a user's entries, whose names must be plain text and not taken.
    pub fn with(mut self, own: impl IntoIterator<Item = Entry>) -> Result<Catalog> {
        for entry in own {
            let listing = &entry.listing;
            for word in listing.words() {
                check_name(word).map_err(|problem| entry_error(&listing.name, problem))?;
            }
            let role = entry.role();
            if let Some(name) = listing.names().find(|name| self.is_taken(role, name)) {
                let role = role.keyword();
                let problem = format!("another {role} is called '{name}'; rename this one");
                return Err(entry_error(&listing.name, problem));
            }
            self.entries.push(entry);
        }
        Ok(self)
    }

    /// Puts an earlier revision of an entry in its place, if that revision is kept.
    pub fn recall(&mut self, role: Role, label: &str, revision: u32) {
        let Some(index) = self.find(role, EntrySpec::parse(label).name) else {
            return;
        };
        let mut entry = &self.entries[index];
        while entry.listing.revision != revision {
            let Some(former) = &entry.former else {
                return;
            };
            entry = &former.entry;
        }
        self.entries[index] = entry.clone();
    }

    /// Whether a new entry or bot may not have this name.
    pub fn is_taken(&self, role: Role, name: &str) -> bool {
        let Some(index) = self.find(role, name) else {
            return false;
        };
        let is_reserved = match role {
            Role::Strategy => RESERVED_NAMES.contains(&fold_name(name).as_str()),
            Role::Placer => RandomPlacement::from_keyword(name).is_ok(),
        };
        is_reserved || index >= self.built_in_count
    }

    /// The entries of a role, in order, without the built-ins that a user's entries hide.
    pub fn listings(&self, role: Role) -> impl Iterator<Item = &Listing> {
        self.entries
            .iter()
            .enumerate()
            .filter(move |(index, entry)| self.find(role, &entry.listing.name) == Some(*index))
            .map(|(_, entry)| &entry.listing)
    }

    /// Whether a user has added any entries.
    pub fn has_own_entries(&self) -> bool {
        self.entries.len() > self.built_in_count
    }

    /// The names of the user's own strategies.
    pub fn own_strategies(&self) -> impl Iterator<Item = &str> {
        self.entries[self.built_in_count..]
            .iter()
            .filter(|entry| entry.role() == Role::Strategy)
            .map(|entry| entry.listing.name.as_str())
    }

    /// Whether a label starts with the name of an entry.
    pub fn knows(&self, role: Role, label: &str) -> bool {
        self.find(role, EntrySpec::parse(label).name).is_some()
    }

    /// Finds the strategy that `name[:key=value]...` stands for.
    pub fn choose(&self, label: &str) -> Result<Choice<'_>> {
        self.choose_as(Role::Strategy, label)
    }

    /// Finds the strategy or placer that `name[:key=value]...` stands for.
    pub fn choose_as(&self, role: Role, label: &str) -> Result<Choice<'_>> {
        let spec = EntrySpec::parse(label);
        let Some(index) = self.find(role, spec.name) else {
            let known = self.listings(role).map(|listing| listing.name.as_str());
            return Err(UnknownName::new(role.keyword(), spec.name, known).into());
        };
        Choice::new(&self.entries[index], spec.options.into_iter())
    }

    /// Finds what a `placement` setting stands for. A placer's name wins over a file's.
    pub fn fleet_source(&self, text: &str) -> Result<FleetSource<'_>> {
        let looks_like_path = text.contains(['/', '.', '\\']);
        if looks_like_path && !self.knows(Role::Placer, text) {
            return Ok(FleetSource::File(PathBuf::from(text)));
        }
        self.choose_as(Role::Placer, text).map(FleetSource::Placer)
    }

    /// The last entry of that name, so that a user's entry hides a built-in one.
    fn find(&self, role: Role, name: &str) -> Option<usize> {
        let name = fold_name(name);
        self.entries.iter().rposition(|entry| {
            entry.role() == role && entry.listing.names().any(|known| fold_name(known) == name)
        })
    }
}

/// Where a player's fleets come from. It is displayed as its label.
#[derive(Clone, Debug)]
pub enum FleetSource<'a> {
    /// A placer of the catalog.
    Placer(Choice<'a>),
    /// A layouts file.
    File(PathBuf),
}

impl fmt::Display for FleetSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FleetSource::Placer(choice) => f.write_str(choice.label()),
            FleetSource::File(path) => path.display().fmt(f),
        }
    }
}

/// An entry with checked options.
#[derive(Clone, Debug)]
pub struct Choice<'a> {
    entry: &'a Entry,
    options: Options,
    label: String,
}

impl<'a> Choice<'a> {
    pub(crate) fn new<'t>(entry: &'a Entry, given: impl Iterator<Item = &'t str>) -> Result<Self> {
        let listing = &entry.listing;
        let mut options = BTreeMap::new();
        for text in given {
            let (key, value) = listing
                .read_option(text)
                .map_err(|problem| entry_error(&listing.name, problem))?;
            if options.insert(key.to_owned(), value).is_some() {
                let problem = format!("{key} is given twice; keep one");
                return Err(entry_error(&listing.name, problem));
            }
        }

        // The label names only the options that were given, so it is made before the defaults.
        let mut label = listing.name.clone();
        for (key, value) in &options {
            label += &format!(":{key}={value}");
        }
        for option in &listing.options {
            options
                .entry(option.key.clone())
                .or_insert_with(|| option.default.clone());
        }
        Ok(Choice {
            entry,
            options: Options(options),
            label,
        })
    }

    /// Its name in every file: the main spelling, and the given options sorted.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The entry's name, description and options.
    pub fn listing(&self) -> &'a Listing {
        &self.entry.listing
    }

    /// The revision that a run records: the first one that played these games under its rules.
    pub fn revision(&self, rules: &Rules) -> u32 {
        let mut entry = self.entry;
        while let Some(former) = &entry.former
            && !(former.differs)(rules)
        {
            entry = &former.entry;
        }
        entry.listing.revision
    }

    /// A warning, if `games` games will be slow for a reason that the user can change.
    pub fn slowness(&self, rules: &Rules, games: u64) -> Option<String> {
        let advice = (self.entry.slowness)(rules, &self.options, games)?;
        Some(format!("{} will be slow: {advice}", self.label))
    }

    /// Every option's value, given or default.
    pub fn options(&self) -> &BTreeMap<String, String> {
        &self.options.0
    }

    /// Prepares the strategy for a run, unless it refuses the rules.
    pub fn prepare(&self, rules: &Rules) -> Result<Player> {
        match &self.entry.prepare {
            Prepare::Strategy(prepare) => self.catch_panic(|| prepare(rules, &self.options)),
            Prepare::Placer(_) => Err(entry_error(&self.label, "it is a placer; give a strategy")),
        }
    }

    /// Prepares the placer for a run, unless it refuses the rules.
    pub fn prepare_placer(&self, rules: &Rules) -> Result<Arc<dyn Placer>> {
        match &self.entry.prepare {
            Prepare::Placer(prepare) => self.catch_panic(|| prepare(rules, &self.options)),
            Prepare::Strategy(_) => {
                Err(entry_error(&self.label, "it is a strategy; give a placer"))
            }
        }
    }

    /// Turns a panic or a refusal into an error that names the entry.
    fn catch_panic<T>(&self, prepare: impl FnOnce() -> Result<T, Refusal>) -> Result<T> {
        Fault::catch(prepare)
            .map_err(|panic| entry_error(&self.label, panic))?
            .map_err(|refusal| entry_error(&self.label, refusal.message()))
    }
}
