//! Finds the strategy or placer that `name:key=value` stands for.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use crate::entry::{Entry, Listing, Prepare, Refusal, Role};
use crate::error::{Error, Result};
use crate::fault::Fault;
use crate::names::{Keyword, UnknownName, check_name, fold_name, printable};
use crate::options::Options;
use crate::placement::{Hiding, Placer};
use crate::rules::Rules;
use crate::strategy::Player;

/// The built-in strategies' names of the first release. Any later one gives way to a user's.
const TAKEN: &str = "random adjacency-tactics adjacency hunt parity-hunt parity density \
    monte-carlo mc exact planner";

fn about(name: &str, problem: impl Display) -> Error {
    Error::input(format!("{}: {problem}", printable(name)))
}

/// All the strategies and placers that a program knows.
#[derive(Clone, Debug)]
pub struct Catalog {
    entries: Vec<Entry>,
    built_in: usize,
}

impl Catalog {
    /// The random placers, and these built-in entries.
    pub fn new(built_in: impl IntoIterator<Item = Entry>) -> Catalog {
        let placers = Hiding::ALL.iter().map(|(hiding, _)| hiding.entry());
        let entries: Vec<Entry> = placers.chain(built_in).collect();
        let built_in = entries.len();
        Catalog { entries, built_in }
    }

    /// Adds a user's entries, whose names must be plain text and not taken.
    pub fn with(mut self, own: impl IntoIterator<Item = Entry>) -> Result<Catalog> {
        for entry in own {
            let (listing, role) = (&entry.listing, entry.role());
            let fault = |problem: String| about(&listing.name, problem);
            listing.words().try_for_each(check_name).map_err(fault)?;
            if let Some(name) = listing.names().find(|name| self.is_taken(role, name)) {
                let role = role.keyword();
                return Err(fault(format!(
                    "another {role} is called '{name}'; rename this one"
                )));
            }
            self.entries.push(entry);
        }
        Ok(self)
    }

    /// Goes back to a recorded revision of the entry in `name[:key=value]...`, if that is kept.
    pub fn recall(&mut self, role: Role, text: &str, revision: u32) {
        let Some(index) = self.find(role, text.split(':').next().unwrap_or_default()) else {
            return;
        };
        let mut revisions = std::iter::successors(Some(&self.entries[index]), |entry| {
            Some(&entry.former.as_ref()?.entry)
        });
        if let Some(entry) = revisions
            .find(|it| it.listing.revision == revision)
            .cloned()
        {
            self.entries[index] = entry;
        }
    }

    /// Whether what was given for a placer is the path of a layouts file.
    pub fn is_layouts_file(&self, placer: &str) -> bool {
        !self.knows(Role::Placer, placer) && placer.contains(['/', '.', '\\'])
    }

    /// Whether a new entry or bot may not have this name.
    pub fn is_taken(&self, role: Role, name: &str) -> bool {
        let is_reserved = match role {
            Role::Strategy => TAKEN.split(' ').any(|taken| taken == fold_name(name)),
            Role::Placer => Hiding::from_keyword(name).is_ok(),
        };
        (self.find(role, name)).is_some_and(|index| is_reserved || index >= self.built_in)
    }

    /// Each entry of a role, in the order given, but those that have given way.
    pub fn listings(&self, role: Role) -> impl Iterator<Item = &Listing> {
        let all = self.entries.iter().map(|entry| &entry.listing).enumerate();
        all.filter_map(move |(index, listing)| {
            (self.find(role, &listing.name) == Some(index)).then_some(listing)
        })
    }

    /// Whether a user has added any.
    pub fn has_own_entries(&self) -> bool {
        self.entries.len() > self.built_in
    }

    /// The names of the user's own strategies.
    pub fn own_strategies(&self) -> impl Iterator<Item = &str> {
        let own = self.entries[self.built_in..].iter();
        (own.filter(|entry| entry.role() == Role::Strategy)).map(|entry| &entry.listing.name[..])
    }

    /// Whether `name[:key=value]...` starts with the name of an entry.
    pub fn knows(&self, role: Role, text: &str) -> bool {
        let name = text.split(':').next().unwrap_or_default();
        self.find(role, name).is_some()
    }

    /// Reads a strategy's `name[:key=value]...`.
    pub fn choose(&self, text: &str) -> Result<Choice<'_>> {
        self.choose_as(Role::Strategy, text)
    }

    /// Reads a strategy's or a placer's `name[:key=value]...`.
    pub fn choose_as(&self, role: Role, text: &str) -> Result<Choice<'_>> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        let known = self.listings(role).map(|listing| &listing.name[..]);
        let index = self.find(role, name);
        let index = index.ok_or_else(|| UnknownName::new(role.keyword(), name, known))?;
        Choice::new(&self.entries[index], parts)
    }

    /// The last entry of that name, so that a user's comes before a built-in one.
    fn find(&self, role: Role, name: &str) -> Option<usize> {
        let name = fold_name(name);
        self.entries.iter().rposition(|entry| {
            entry.role() == role && entry.listing.names().any(|known| fold_name(known) == name)
        })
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
        let (listing, mut options) = (&entry.listing, BTreeMap::new());
        for text in given {
            let fault = |problem: String| about(&listing.name, problem);
            let (key, value) = listing.read_option(text).map_err(fault)?;
            if options.insert(key.to_owned(), value).is_some() {
                return Err(fault(format!("{key} is given twice; keep one")));
            }
        }
        let label = (options.iter()).fold(listing.name.clone(), |label, (key, value)| {
            format!("{label}:{key}={value}")
        });
        for option in &listing.options {
            (options.entry(option.key.clone())).or_insert_with(|| option.default.clone());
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

    /// What its entry says of itself.
    pub fn listing(&self) -> &'a Listing {
        &self.entry.listing
    }

    /// What a run records: the first revision that played these games under its rules.
    pub fn revision(&self, rules: &Rules) -> u32 {
        let mut entry = self.entry;
        while let Some(former) = entry.former.as_ref().filter(|it| !(it.differs)(rules)) {
            entry = &former.entry;
        }
        entry.listing.revision
    }

    /// A warning, if so many games will be slow for a reason that the user can change.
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
            Prepare::Strategy(prepare) => self.guarded(|| prepare(rules, &self.options)),
            Prepare::Placer(_) => Err(about(&self.label, "it is a placer; give a strategy")),
        }
    }

    /// Prepares the placer for a run, unless it refuses the rules.
    pub fn prepare_placer(&self, rules: &Rules) -> Result<Arc<dyn Placer>> {
        match &self.entry.prepare {
            Prepare::Placer(prepare) => self.guarded(|| prepare(rules, &self.options)),
            Prepare::Strategy(_) => Err(about(&self.label, "it is a strategy; give a placer")),
        }
    }

    fn guarded<T>(&self, prepare: impl FnOnce() -> Result<T, Refusal>) -> Result<T> {
        Fault::catch(prepare)
            .map_err(|panic| about(&self.label, panic))?
            .map_err(|refusal| about(&self.label, refusal))
    }
}
