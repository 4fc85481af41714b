//! What every job is given by `_calls.py`: its players, its keywords and its progress.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{PathBuf, absolute};
use std::sync::Arc;

use bship_api::{Context, parse_command};
use bship_bench::{Entry, built_in, built_in_catalog};
use bship_core::{LayoutList, Result, Rules};
use bship_run::{BotSettings, BotSpec, Identity, RunKind, RunSpec, SourceFile};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::arguments::{Keywords, exception, read, value_error};
use crate::background::{Reports, in_background};
use crate::layouts::{Layouts, take_layouts};
use crate::placer::placer_entry;
use crate::rules::take_rules;
use crate::strategy::strategy_entry;
use crate::supervisor::Supervisor;

/// The keys of a spec that are no keywords: the players are an argument of their own, and Python
/// plays only Battleship.
const NOT_KEYWORDS: [&str; 4] = ["players", "arena", "referee", "match_timeout"];
/// The name that a spec gives to layouts that came as a list.
const LISTED_LAYOUTS: &str = "the list of layouts";

/// The class of this name in `_calls.py`.
#[derive(FromPyObject)]
pub(crate) struct Call<'py> {
    pub(crate) labels: Option<Vec<String>>,
    aliases: BTreeMap<String, String>,
    strategies: Vec<Definition<'py>>,
    placers: Vec<Definition<'py>>,
    settings: Bound<'py, PyDict>,
    pub(crate) progress: Bound<'py, PyAny>,
    /// Draws the progress line, if there is one.
    line: Option<Bound<'py, PyAny>>,
    warnings: Bound<'py, PyList>,
}

/// A Python strategy or placer.
#[derive(FromPyObject)]
pub(crate) struct Definition<'py> {
    pub(crate) name: String,
    pub(crate) start: Bound<'py, PyAny>,
    identity: Bound<'py, PyDict>,
    is_external: bool,
    pub(crate) may_place: bool,
    pub(crate) options: Vec<DeclaredOption>,
    pub(crate) play_game: Option<Bound<'py, PyAny>>,
}

/// An option's key with its words, or with its default and the ends of its range.
#[derive(FromPyObject)]
pub(crate) enum DeclaredOption {
    Choice(String, Vec<String>),
    Whole(String, u64, u64, u64),
    Decimal(String, f64, f64, f64),
}

impl<'py> Call<'py> {
    pub(crate) fn keywords(&self) -> Keywords<'py> {
        Keywords::new(Some(&self.settings))
    }

    /// The function that starts the Python placer of this name.
    pub(crate) fn placer(&self, name: &str) -> Option<&Bound<'py, PyAny>> {
        let found = self.placers.iter().find(|placer| placer.name == name);
        found.map(|placer| &placer.start)
    }
}

impl Definition<'_> {
    fn identity(&self) -> PyResult<Identity> {
        let mut identity = Identity::default();
        for (name, sha256) in &self.identity {
            identity.source.push(SourceFile {
                name: name.extract()?,
                sha256: sha256.extract()?,
            });
        }
        Ok(identity)
    }
}

/// What a job needs beside its spec. Unlike a [`Call`], it can go to another thread.
#[derive(Clone)]
pub(crate) struct Job {
    /// The caller's own strategies, by name.
    pub(crate) strategies: BTreeMap<String, Entry>,
    pub(crate) placers: BTreeMap<String, Entry>,
    /// The players whose games are not played again only to check them.
    pub(crate) never_replayed: BTreeSet<String>,
    identities: BTreeMap<String, Identity>,
    pub(crate) listed_layouts: BTreeMap<PathBuf, Arc<LayoutList>>,
    supervisor: Arc<Supervisor>,
}

impl Job {
    /// Takes the keyword `on_error`.
    pub(crate) fn new(call: &Call<'_>, keywords: &mut Keywords<'_>) -> PyResult<Job> {
        let mut job = Job {
            strategies: BTreeMap::new(),
            placers: BTreeMap::new(),
            never_replayed: BTreeSet::new(),
            identities: BTreeMap::new(),
            listed_layouts: BTreeMap::new(),
            supervisor: Supervisor::new(take_exceptions_forfeit(keywords)?),
        };
        for (name, label) in call.aliases.clone() {
            let entry = Entry::prepared(&name, "a built-in strategy", move |rules, _| {
                Ok(built_in(&label, rules)?)
            });
            job.strategies.insert(name, entry);
        }
        for strategy in &call.strategies {
            let name = &strategy.name;
            let entry = strategy_entry(strategy, &job.supervisor);
            job.strategies.insert(name.clone(), entry);
            job.identities.insert(name.clone(), strategy.identity()?);
            if strategy.is_external {
                job.never_replayed.insert(name.clone());
            }
        }
        for placer in &call.placers {
            let name = &placer.name;
            let entry = placer_entry(placer, &job.supervisor);
            job.placers.insert(name.clone(), entry);
            // A placer may have the name of a strategy.
            job.identities
                .insert(format!("the placer {name}"), placer.identity()?);
        }
        Ok(job)
    }

    /// Takes the keywords of a run, with its rules.
    pub(crate) fn take_run_spec(
        &mut self,
        kind: RunKind,
        call: &Call<'_>,
        keywords: &mut Keywords<'_>,
    ) -> PyResult<RunSpec> {
        let rules = take_rules(keywords)?;
        let layouts = self.take_layouts(&rules, keywords)?;
        let out = take_path(keywords, "out")?;
        let mut keys = RunSpec::keys();
        keys.retain(|key| !kind.foreign_keys().contains(&key.as_str()));
        Ok(RunSpec {
            players: call.labels.clone(),
            rules: Some(rules),
            out,
            layouts,
            ..take_fields(keys, keywords)?
        })
    }

    fn take_layouts(
        &mut self,
        rules: &Rules,
        keywords: &mut Keywords<'_>,
    ) -> PyResult<Option<PathBuf>> {
        Ok(match take_layouts(keywords, rules)? {
            None => None,
            Some(Layouts::File(path)) => Some(path),
            Some(Layouts::Listed(list)) => {
                self.listed_layouts
                    .insert(LISTED_LAYOUTS.into(), Arc::new(list));
                Some(LISTED_LAYOUTS.into())
            }
        })
    }

    /// Runs `work` on another thread, while this one shows its progress.
    pub(crate) fn run<T: Send + 'static>(
        self,
        call: &Call<'_>,
        work: impl FnOnce(&Context<'_>) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let reports = Reports::default();
        let observer = reports.clone();
        let supervisor = Arc::clone(&self.supervisor);
        let job = move || {
            let entries = self.strategies.into_values();
            let catalog = built_in_catalog().with(entries.chain(self.placers.into_values()))?;
            let mut context = Context::new(&catalog, self.supervisor.stop.clone(), &observer);
            context.identities = self.identities;
            context.never_replayed = self.never_replayed;
            context.listed_layouts = self.listed_layouts;
            work(&context)
        };

        let show = || match &call.line {
            Some(line) => reports.show_stage(line),
            None => reports.show_games(&call.progress),
        };
        let result = in_background(call.progress.py(), &supervisor, show, job)?;
        for warning in reports.take_warnings() {
            call.warnings.append(warning)?;
        }
        Ok(result)
    }
}

/// Takes the keywords of bots, and those of these other `keys`, into a spec.
pub(crate) fn take_spec(keys: &[&str], keywords: &mut Keywords<'_>) -> PyResult<RunSpec> {
    let mut all_keys = BotSpec::keys();
    all_keys.extend(keys.iter().map(|&key| key.to_owned()));
    take_fields(all_keys, keywords)
}

fn take_fields(mut keys: Vec<String>, keywords: &mut Keywords<'_>) -> PyResult<RunSpec> {
    let commands = take_bots(keywords)?;
    let bot_log = take_path(keywords, "bot_log")?;
    keys.retain(|key| !NOT_KEYWORDS.contains(&key.as_str()));
    let mut spec: RunSpec = keywords.take_fields(keys)?;
    spec.bots.commands = commands;
    spec.bots.bot_log = bot_log;
    Ok(spec)
}

/// The path is made absolute now, since a strategy may change the working folder while it plays.
pub(crate) fn take_path(keywords: &mut Keywords<'_>, name: &str) -> PyResult<Option<PathBuf>> {
    Ok(keywords.take::<PathBuf>(name)?.map(absolute).transpose()?)
}

fn take_exceptions_forfeit(keywords: &mut Keywords<'_>) -> PyResult<bool> {
    match keywords.take::<String>("on_error")?.as_deref() {
        None | Some("raise") => Ok(false),
        Some("forfeit") => Ok(true),
        Some(other) => Err(value_error(format!(
            "`on_error` must be 'raise' or 'forfeit', not {other:?}"
        ))),
    }
}

fn take_bots(keywords: &mut Keywords<'_>) -> PyResult<Vec<BotSettings>> {
    let Some(commands) = keywords.take::<Bound<'_, PyDict>>("bot")? else {
        return Ok(Vec::new());
    };
    let mut bots = Vec::new();
    for (name, command) in commands {
        let name: String = read("bot", &name)?;
        let command: String = read("bot", &command)?;
        let program = parse_command(&command).map_err(exception)?;
        bots.push(BotSettings::new(&name, program));
    }
    Ok(bots)
}
