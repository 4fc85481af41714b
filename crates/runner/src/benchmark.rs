//! The main job, every strategy alone against the same layouts: from a request to a plan.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bship_core::{Error, LayoutList, Result, Role, Rules};
use bship_run::{
    BenchmarkBoard, BenchmarkSettings, LayoutsSettings, Seed, Shard, check_player_count,
};

use crate::luck::{LUCK_REVISION, LuckMeter, LuckModel};
use crate::plan::{Plan, check_matches};
use crate::roster::{FleetSource, Roster};
use crate::solo::Solo;

const DEFAULT_GAMES: u64 = 10_000;
const DEFAULT_CAP: u64 = 1_000_000;
/// The difference in shots that does not matter, unless another is given.
pub const DEFAULT_MARGIN: f64 = 0.1;
/// The limits of a margin.
pub const MARGINS: RangeInclusive<f64> = 0.0..=1000.0;

/// The fleets to shoot at.
#[derive(Clone)]
pub enum Fleets {
    /// A placer's name or a layouts file's path, as typed.
    Placer(String),
    /// These in order, and round again.
    Listed(LayoutList),
}

/// A benchmark as it was asked for.
#[derive(Clone)]
pub struct BenchmarkRequest {
    /// The rules.
    pub rules: Rules,
    /// Strategies and bots, as typed; the usual ones if not given. All bots play.
    pub strategies: Option<Vec<String>>,
    /// The fleets to shoot at.
    pub fleets: Fleets,
    /// How many games; the cap if there is a margin.
    pub games: Option<u64>,
    /// The games in each match, through which players and placers keep their memory.
    pub matches: Option<u64>,
    /// What all luck comes from.
    pub seed: u64,
    /// Whether to keep every shot.
    pub record: bool,
    /// With a margin, the run stops once every pair is decided.
    pub margin: Option<f64>,
    /// Whether to take the luck out of the means.
    pub luck_adjusted: bool,
    /// The model for these rules and this placer, if several runs are to share one.
    pub luck_model: Option<Arc<LuckModel>>,
    /// The only block of the games to play.
    pub shard: Option<Shard>,
}

impl BenchmarkRequest {
    /// The usual benchmark under these rules.
    pub fn new(rules: Rules) -> BenchmarkRequest {
        BenchmarkRequest {
            rules,
            strategies: None,
            fleets: Fleets::Placer("uniform".to_owned()),
            games: None,
            matches: None,
            seed: 0,
            record: false,
            margin: None,
            luck_adjusted: false,
            luck_model: None,
            shard: None,
        }
    }

    /// Finds every fault that can be found before a game, and prepares the strategies.
    pub fn check(self, roster: Roster<'_>) -> Result<Plan<BenchmarkBoard>> {
        let (settings, solo) = self.prepare(&roster)?;
        let (games, listed) = (settings.games, settings.layouts.as_ref().map(|it| it.count));
        let repeats = listed.filter(|&count| games > count).map(|count| {
            let layouts = if count == 1 { "layout" } else { "layouts" };
            format!("{games} games go round the file's {count} {layouts} again, so the intervals are too narrow")
        });
        let strategies = settings
            .strategies
            .iter()
            .map(|it| (Role::Strategy, &it[..]));
        let placer = settings.placement.as_deref().map(|it| (Role::Placer, it));
        let likely_games = settings.margin.map_or(games, |_| games.min(DEFAULT_GAMES));
        let mut warnings = roster.slowness(strategies.chain(placer), &settings.rules, likely_games);
        warnings.extend(repeats);
        Ok(Plan {
            rules: Some(settings.rules.clone()),
            board: BenchmarkBoard::new(settings, solo.versions()),
            job: Box::new(solo),
            bots: roster.bots,
            warnings,
        })
    }

    pub(crate) fn prepare(self, roster: &Roster<'_>) -> Result<(BenchmarkSettings, Solo)> {
        let strategies = self.labels(roster)?;
        let (mut placement, mut placer, mut placement_revision) = (None, None, None);
        let list = match self.fleets {
            Fleets::Listed(list) => Some(list),
            Fleets::Placer(text) => match roster.fleet_source(&text, &self.rules)? {
                FleetSource::File(list) => Some(list),
                FleetSource::Placer(prepared, revision) => {
                    placement = Some(roster.placer_label(&text)?);
                    (placer, placement_revision) = (Some(prepared), Some(revision));
                    None
                }
            },
        };
        let listed = list.as_ref().map(|list| list.count() as u64);
        let usual = self.margin.map_or(DEFAULT_GAMES, |_| DEFAULT_CAP);
        let usual = listed.unwrap_or(usual);
        let (games, matches) = check_matches(self.games, usual, self.matches, strategies.len())?;
        let [start_timeout, move_timeout] = roster.bots.timeout_settings();
        let settings = BenchmarkSettings {
            strategies,
            games,
            matches,
            seed: Seed(self.seed),
            rules: self.rules,
            placement,
            placement_revision,
            layouts: list.map(LayoutsSettings::of),
            record: self.record,
            until_decided: self.margin.is_some(),
            margin: self.margin,
            luck_adjusted: self.luck_adjusted,
            luck_revision: self.luck_adjusted.then_some(LUCK_REVISION),
            stopped_by_plain: false,
            shard: self.shard,
            bots: roster.bots.settings(),
            start_timeout,
            move_timeout,
            confinement: roster.bots.confinement(),
            program: roster.program.clone(),
        };
        refuse_clashes(&settings)?;
        let mut solo = Solo::new(&settings, &settings.strategies, placer, roster)?;
        if settings.luck_adjusted {
            solo.luck = Some(Arc::new(LuckMeter::new(
                &settings,
                self.luck_model,
                roster.catalog,
            )?));
        }
        Ok((settings, solo))
    }

    fn labels(&self, roster: &Roster<'_>) -> Result<Vec<String>> {
        let named = (self.strategies.clone()).unwrap_or_else(|| roster.usual_strategies());
        let given = roster.bots.appended_to(&named);
        check_player_count(given.len())?;
        let mut labels = Vec::new();
        for text in &given {
            let label = roster.label(text)?;
            if labels.contains(&label) {
                return Err(Error::input(format!("{label} is given twice; keep one")));
            }
            labels.push(label);
        }
        Ok(labels)
    }
}

fn refuse_clashes(settings: &BenchmarkSettings) -> Result<()> {
    let (units, players) = (
        settings.games / settings.games_in_match(),
        settings.strategies.len(),
    );
    let kind = settings.matches.map_or("games", |_| "matches");
    Err(Error::input(match (settings.margin, settings.shard) {
        _ if players == 0 => "no strategy is named; `bship-bench list` shows them".into(),
        (Some(margin), _) if !MARGINS.contains(&margin) => {
            format!(
                "--margin is from 0 to {} shots, not {margin}",
                MARGINS.end()
            )
        }
        (Some(_), Some(_)) => {
            "a shard cannot stop early, since it sees only some games; leave out --until-decided"
                .into()
        }
        (Some(_), _) if players < 2 => {
            "--until-decided compares strategies; give at least two".into()
        }
        (_, Some(shard)) if u64::from(shard.count()) > units => {
            format!(
                "{units} {kind} cannot fill {} shards; use fewer",
                shard.count()
            )
        }
        _ => return Ok(()),
    }))
}
