//! From the names that a user typed to players and placers.

use std::path::Path;
use std::sync::Arc;

use bship_core::{
    Catalog, Error, LayoutList, Placer, Result, Role, Rules, UnknownName, fold_name, printable,
};
use bship_run::Version;

use crate::bots::Bots;
use crate::contestant::{Contestant, Kind};
use crate::panics;

const DEFAULT_STRATEGIES: [&str; 4] = ["random", "adjacency-tactics", "parity-hunt", "monte-carlo"];

/// Everyone who can play or hide a fleet in one run.
pub struct Roster<'a> {
    /// The strategies and placers.
    pub catalog: &'a Catalog,
    /// The other programs.
    pub bots: Bots,
    /// Gives the layouts of a placer that is a file.
    pub read_layouts: &'a dyn Fn(&Path, &Rules) -> Result<LayoutList>,
    /// The user's own program, if the catalog has entries of theirs.
    pub program: Option<String>,
}

/// What a placer's name stands for.
pub(crate) enum FleetSource {
    Placer(Arc<dyn Placer>, u32),
    File(LayoutList),
}

impl Roster<'_> {
    /// Who plays when nobody is named: the user's own strategies do too.
    pub(crate) fn usual_strategies(&self) -> Vec<String> {
        let names = DEFAULT_STRATEGIES
            .into_iter()
            .chain(self.catalog.own_strategies());
        names.map(str::to_owned).collect()
    }

    /// The label that `text` stands for. It prepares nothing, so every name can be checked first.
    pub(crate) fn label(&self, text: &str) -> Result<String> {
        if let Some((name, _)) = self.bots.find(text) {
            return Ok(name.clone());
        }
        if self.catalog.knows(Role::Strategy, text) {
            return Ok(self.catalog.choose(text)?.label().to_owned());
        }
        let strategies = self.catalog.listings(Role::Strategy);
        let known = strategies.map(|it| &it.name[..]).chain(self.bots.names());
        let name = text.split(':').next().unwrap_or_default();
        Err(UnknownName::new("strategy", name, known).into())
    }

    /// The place of the strategy that `text` stands for among a run's labels.
    pub fn place_among(&self, labels: &[String], text: &str) -> Result<usize> {
        let place_of = |text: &str| labels.iter().position(|l| fold_name(l) == fold_name(text));
        let by_alias = || place_of(self.catalog.choose(text).ok()?.label());
        place_of(text).or_else(by_alias).ok_or_else(|| {
            let labels: Vec<String> = labels.iter().map(|label| printable(label)).collect();
            UnknownName::new("strategy", text, labels.iter().map(String::as_str)).into()
        })
    }

    /// Refuses a stored run's strategy that cannot be played again. With `flag` the run would have
    /// kept what is needed.
    pub fn check_at_hand(
        &self,
        settings: &bship_run::BenchmarkSettings,
        label: &str,
        flag: &str,
    ) -> Result<()> {
        let name = printable(label);
        let remedy = match settings.bots.iter().any(|bot| bot.name == label) {
            true if self.bots.find(label).is_none() => {
                format!("a command in a run folder is never run, so give --bot {name}=COMMAND")
            }
            false if self.label(label).is_err() => "use the program that made the run".to_owned(),
            _ => return Ok(()),
        };
        Err(Error::input(format!(
            "the run has no record of {name}'s shots; {remedy}, or repeat the run with {flag}"
        )))
    }

    pub(crate) fn contestant(&self, label: &str, rules: &Rules) -> Result<Contestant> {
        if let Some((name, program)) = self.bots.find(label) {
            return Ok(Contestant {
                label: name.clone(),
                version: Version::default(),
                kind: Kind::Bot(program.clone()),
            });
        }
        let choice = self.catalog.choose(label)?;
        Ok(Contestant {
            label: choice.label().to_owned(),
            version: Version {
                revision: Some(choice.revision(rules)),
                options: choice.options().clone(),
            },
            kind: Kind::Strategy(with_place_of_panic(|| choice.prepare(rules))?),
        })
    }

    /// A warning for each of these entries that will make so many games slow.
    pub(crate) fn slowness<'t>(
        &self,
        entries: impl Iterator<Item = (Role, &'t str)>,
        rules: &Rules,
        games: u64,
    ) -> Vec<String> {
        let entries = entries.filter(|(_, text)| self.bots.find(text).is_none());
        let choices = entries.filter_map(|(role, text)| self.catalog.choose_as(role, text).ok());
        let mut warnings = Vec::from_iter(choices.filter_map(|it| it.slowness(rules, games)));
        warnings.sort();
        warnings.dedup();
        warnings
    }

    /// A placer's label. A file's is its path, which has to stay one cell of text in a table.
    pub(crate) fn placer_label(&self, text: &str) -> Result<String> {
        if !self.catalog.is_layouts_file(text) {
            return Ok(self
                .catalog
                .choose_as(Role::Placer, text)?
                .label()
                .to_owned());
        }
        if text.contains([',', ';', '"', '#']) || printable(text) != text {
            let problem = "a path in a player's name is short, and has no , ; \" or #";
            return Err(Error::in_file(
                Path::new(text),
                format!("{problem}; rename it"),
            ));
        }
        Ok(text.to_owned())
    }

    pub(crate) fn fleet_source(&self, text: &str, rules: &Rules) -> Result<FleetSource> {
        if self.catalog.is_layouts_file(text) {
            return (self.read_layouts)(Path::new(text), rules).map(FleetSource::File);
        }
        let choice = self.catalog.choose_as(Role::Placer, text)?;
        let placer = with_place_of_panic(|| choice.prepare_placer(rules))?;
        Ok(FleetSource::Placer(placer, choice.revision(rules)))
    }
}

fn with_place_of_panic<T>(prepare: impl FnOnce() -> Result<T>) -> Result<T> {
    panics::quietly(prepare)
        .map_err(|error| Error::input(format!("{}{}", error.with_flags(), panics::take_place())))
}
