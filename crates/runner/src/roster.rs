//! From the names that a user typed to players and placers.

use std::path::Path;
use std::sync::Arc;

use bship_core::{
    Catalog, Choice, EntrySpec, Error, FleetSource, LayoutList, Message, Placer, PlayerSpec,
    Result, Role, Rules, UnknownName, fold_name, message, printable,
};
use bship_run::{PlayerVersions, Version};

use crate::contestant::{Contestant, Implementation};
use crate::panics;
use crate::programs::Programs;

const DEFAULT_STRATEGIES: [&str; 4] = ["random", "adjacency-tactics", "parity-hunt", "monte-carlo"];

/// Reads a layouts file.
pub type LayoutsReader<'a> = Box<dyn Fn(&Path, &Rules) -> Result<LayoutList> + 'a>;

/// Everyone who can play or hide a fleet in one run.
pub struct Roster<'a> {
    /// The strategies and placers. For a stored run they are at the revisions that it recorded.
    pub catalog: Catalog,
    /// The bots and the referee.
    pub programs: Programs,
    /// Reads a layouts file.
    pub read_layouts: LayoutsReader<'a>,
    /// The versions of the user's own players, for a run to record.
    pub versions: PlayerVersions,
    /// The players whose shots a run keeps by default.
    pub recorded: Vec<String>,
    /// The name of the user's own program, if the catalog has entries of theirs.
    pub program: Option<String>,
}

impl Roster<'_> {
    /// The position among a run's `labels` of the player that `text` stands for.
    pub fn position_among(&self, labels: &[String], text: &str) -> Result<usize> {
        let position_of = |text: &str| {
            let name = fold_name(text);
            labels.iter().position(|label| fold_name(label) == name)
        };
        let by_alias = || position_of(self.catalog.choose(text).ok()?.label());
        position_of(text).or_else(by_alias).ok_or_else(|| {
            let labels: Vec<String> = labels.iter().map(|label| printable(label)).collect();
            UnknownName::new("strategy", text, labels.iter().map(String::as_str)).into()
        })
    }

    /// The label of the strategy or bot that `text` stands for. It prepares nothing, so every name
    /// can be checked before any slow work.
    pub fn shooter_label(&self, text: &str) -> Result<String> {
        if let Some((name, _)) = self.programs.find_bot(text) {
            return Ok(name.to_owned());
        }
        if self.catalog.knows(Role::Strategy, text) {
            return Ok(self.catalog.choose(text)?.label().to_owned());
        }
        let strategies = self.catalog.listings(Role::Strategy);
        let known = strategies
            .map(|listing| listing.name.as_str())
            .chain(self.programs.bot_names());
        Err(UnknownName::new("strategy", EntrySpec::parse(text).name, known).into())
    }

    /// Those of these players whose shots a run keeps by default.
    pub(crate) fn recorded_among(&self, labels: &[String]) -> Vec<String> {
        let is_recorded =
            |label: &&String| self.recorded.contains(&PlayerSpec::parse(label).shooter);
        labels.iter().filter(is_recorded).cloned().collect()
    }

    /// The label of a placer. A file's label is its path, which must stay one cell in a table.
    pub(crate) fn placer_label(&self, text: &str) -> Result<String> {
        let source = self.catalog.fleet_source(text)?;
        if let FleetSource::File(path) = &source
            && (text.contains([',', ';', '"', '#']) || printable(text) != text)
        {
            let problem =
                "a path in a player's name must be short, and have no , ; \" or #; rename the file";
            return Err(Error::in_file(path, problem));
        }
        Ok(source.to_string())
    }

    /// Who plays when nobody is named. The user's own strategies are among them.
    pub(crate) fn default_strategies(&self) -> Vec<String> {
        DEFAULT_STRATEGIES
            .into_iter()
            .chain(self.catalog.own_strategies())
            .map(str::to_owned)
            .collect()
    }

    /// The `named` players, followed by the bots that they leave out. Every bot plays.
    pub(crate) fn with_all_bots(&self, named: &[String]) -> Vec<String> {
        let shooters: Vec<String> = named
            .iter()
            .map(|text| fold_name(&PlayerSpec::parse(text).shooter))
            .collect();
        let left_out = self
            .programs
            .bot_names()
            .filter(|name| !shooters.contains(&fold_name(name)));
        let mut players = named.to_vec();
        players.extend(left_out.map(str::to_owned));
        players
    }

    /// Prepares a strategy or a bot for these rules.
    pub(crate) fn contestant(&self, label: &str, rules: &Rules) -> Result<Contestant> {
        if let Some((name, pool)) = self.programs.find_bot(label) {
            return Ok(Contestant {
                label: name.to_owned(),
                version: Version::default(),
                implementation: Implementation::Bot(Arc::clone(pool)),
            });
        }
        let choice = self.catalog.choose(label)?;
        let player = locating_panics(|| choice.prepare(rules))?;
        Ok(Contestant {
            label: choice.label().to_owned(),
            version: Version {
                revision: Some(choice.revision(rules)),
                options: choice.options().clone(),
            },
            implementation: Implementation::Strategy(player),
        })
    }

    /// A warning for each of these entries that will be slow over `games` games.
    pub(crate) fn slowness_warnings(
        &self,
        entries: impl Iterator<Item = (Role, impl AsRef<str>)>,
        rules: &Rules,
        games: u64,
    ) -> Vec<Message> {
        let mut warnings: Vec<String> = entries
            .filter(|(_, label)| self.programs.find_bot(label.as_ref()).is_none())
            .filter_map(|(role, label)| self.catalog.choose_as(role, label.as_ref()).ok())
            .filter_map(|choice| choice.slowness(rules, games))
            .collect();
        warnings.sort();
        warnings.dedup();
        warnings.into_iter().map(Message::from).collect()
    }
}

/// Prepares a placer for these rules.
pub(crate) fn prepare_placer(choice: &Choice<'_>, rules: &Rules) -> Result<Arc<dyn Placer>> {
    locating_panics(|| choice.prepare_placer(rules))
}

/// If a user's code panics while it is prepared, the error says where.
fn locating_panics<T>(prepare: impl FnOnce() -> Result<T>) -> Result<T> {
    panics::quietly(prepare)
        .map_err(|error| Error::input(message!(error.message(), panics::take_location())))
}
