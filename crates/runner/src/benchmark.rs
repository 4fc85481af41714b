//! Prepares the main job, in which every strategy plays alone against the same layouts.

use std::collections::BTreeMap;
use std::sync::Arc;

use bship_core::{Error, FleetSource, Message, Placer, Result, Role, Setting, message};
use bship_run::{
    BenchmarkBoard, BenchmarkSettings, LayoutsSettings, Resolved, RunSpec, check_player_count,
};

use crate::plan::Plan;
use crate::programs::Supervisor;
use crate::roster::{Roster, prepare_placer};
use crate::solo::{LuckMeter, Solo};

const DEFAULT_GAMES: u64 = 10_000;
/// The default number of games with `--until-decided`, where it is only a cap.
const DEFAULT_CAP: u64 = 1_000_000;
/// The difference in shots that does not matter.
const DEFAULT_MARGIN: f64 = 0.1;

/// A benchmark that has been checked, with its players prepared.
pub struct PreparedBenchmark {
    pub(crate) settings: BenchmarkSettings,
    pub(crate) solo: Solo,
    pub(crate) supervisor: Arc<dyn Supervisor>,
    warnings: Vec<Message>,
}

impl PreparedBenchmark {
    /// Looks up the names in a validated spec, and prepares the strategies.
    pub fn new(spec: &RunSpec, seed: u64, roster: &Roster<'_>) -> Result<PreparedBenchmark> {
        let labels = strategy_labels(spec, roster)?;
        let mut resolved = Resolved {
            recorded: roster.recorded_among(&labels),
            labels,
            seed,
            bots: roster.programs.spec.clone(),
            versions: roster.versions.clone(),
            program: roster.program.clone(),
            ..Resolved::default()
        };
        let placer = resolve_fleets(spec, roster, &mut resolved)?;

        let default_games = match &resolved.layouts {
            Some(file) => file.count,
            None if spec.until_decided => DEFAULT_CAP,
            None => DEFAULT_GAMES,
        };
        (resolved.games, resolved.matches) =
            spec.games_and_matches(default_games, resolved.labels.len())?;
        if spec.until_decided {
            resolved.margin = Some(spec.margin.unwrap_or(DEFAULT_MARGIN));
        }

        let settings = BenchmarkSettings::new(spec, resolved);
        refuse_too_small(&settings)?;
        Ok(PreparedBenchmark {
            solo: Solo::new(&settings, &settings.strategies, placer, roster)?,
            supervisor: Arc::clone(&roster.programs.supervisor),
            warnings: warnings(&settings, roster),
            settings,
        })
    }

    /// The settings, with every default filled in.
    pub fn settings(&self) -> &BenchmarkSettings {
        &self.settings
    }

    /// Has each game's luck measured as it is played.
    pub fn measure_luck(&mut self, meter: Arc<dyn LuckMeter>) {
        self.settings.luck_revision = Some(meter.revision());
        self.solo.luck = Some(meter);
    }

    /// Has a shard record how its strategies play, for `merge` to compare.
    pub fn record_probes(&mut self, probes: BTreeMap<String, String>) {
        self.settings.versions.probes = probes;
    }

    /// The plan that plays all of its games.
    pub fn into_plan(self) -> Plan<BenchmarkBoard> {
        Plan {
            rules: Some(self.settings.rules.clone()),
            board: BenchmarkBoard::new(self.settings, self.solo.versions()),
            job: Box::new(self.solo),
            supervisor: self.supervisor,
            warnings: self.warnings,
        }
    }
}

fn strategy_labels(spec: &RunSpec, roster: &Roster<'_>) -> Result<Vec<String>> {
    let players = match &spec.players {
        Some(named) => roster.with_all_bots(named),
        None => roster.with_all_bots(&roster.default_strategies()),
    };
    check_player_count(players.len())?;

    let mut labels = Vec::new();
    for text in &players {
        let label = roster.shooter_label(text)?;
        if labels.contains(&label) {
            return Err(Error::input(format!("{label} is given twice; keep one")));
        }
        labels.push(label);
    }
    Ok(labels)
}

/// Notes in `resolved` where the fleets come from. Returns the placer, unless that is a file.
fn resolve_fleets(
    spec: &RunSpec,
    roster: &Roster<'_>,
    resolved: &mut Resolved,
) -> Result<Option<Arc<dyn Placer>>> {
    let rules = spec.rules();
    let source = match &spec.layouts {
        Some(path) => FleetSource::File(path.clone()),
        None => roster.catalog.fleet_source(spec.placement())?,
    };
    match source {
        FleetSource::File(path) => {
            let list = (roster.read_layouts)(&path, &rules)?;
            resolved.layouts = Some(LayoutsSettings::of(list));
            Ok(None)
        }
        FleetSource::Placer(choice) => {
            resolved.placement = Some(choice.label().to_owned());
            resolved.placement_revision = Some(choice.revision(&rules));
            prepare_placer(&choice, &rules).map(Some)
        }
    }
}

/// Refuses a run with too few strategies, or too few games for its shards.
fn refuse_too_small(settings: &BenchmarkSettings) -> Result<()> {
    if settings.strategies.is_empty() {
        return Err(Error::input(
            "no strategy is named; `bship-bench list` shows them",
        ));
    }
    if settings.until_decided && settings.strategies.len() < 2 {
        return Err(Error::input(message!(
            Setting::UntilDecided,
            " compares strategies; give at least two"
        )));
    }
    let units = settings.games / settings.games_in_match();
    let shards = settings.shard.map_or(1, |shard| shard.count());
    if u64::from(shards) > units {
        let unit = settings.matches.map_or("games", |_| "matches");
        return Err(Error::input(format!(
            "{units} {unit} cannot fill {shards} shards; use fewer shards"
        )));
    }
    Ok(())
}

fn warnings(settings: &BenchmarkSettings, roster: &Roster<'_>) -> Vec<Message> {
    let games = settings.games;
    let likely_games = if settings.until_decided {
        games.min(DEFAULT_GAMES)
    } else {
        games
    };
    let strategies = settings
        .strategies
        .iter()
        .map(|label| (Role::Strategy, label));
    let placer = settings.placement.iter().map(|label| (Role::Placer, label));
    roster.slowness_warnings(strategies.chain(placer), &settings.rules, likely_games)
}
