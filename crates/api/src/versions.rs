//! Checks that a stored run's players are still the versions that played its games.
//!
//! Two checks complement each other. Hashes show any edit to a bot's or a Python player's source.
//! Playing the first stored games again shows what no hash covers, such as a Rust strategy's code
//! or a file of weights. A player with randomness of its own never repeats its games, so a game
//! that ends differently counts only if the player makes the same shots when asked once more.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use bship_core::{
    Catalog, Cause, DEFAULT_PLACER, EntrySpec, Error, Keyword, PlayerSpec, Result, Rules, Setting,
    message, printable, sha256, shown,
};
use bship_run::{
    BenchmarkBoard, BenchmarkSettings, BotSpec, ChangedPlayer, DuelOutcome, DuelRecord, DuelRow,
    LayoutsSettings, Progress, Run, RunSpec, Score, Scoreboard, Stage, TournamentBoard,
    TournamentSettings,
};
use bship_runner::{
    GameSource, Programs, Roster, StoredDuels, StoredGames, Subject, duel_ends_alike,
    solo_difference,
};
use bship_store::first_games;

use crate::context::Context;
use crate::runs::private_paths;

/// The most games of a player that are played again.
const MAX_GAMES: u64 = 1024;
/// The games of a tournament among which those are looked for.
const MAX_DUELS_READ: u64 = 1 << 16;
/// No further games are played again after this time. It decides only how thorough the check is.
const TIME_BUDGET: Duration = Duration::from_secs(1);
/// The games that a shard's probe covers.
const PROBE_GAMES: Range<u64> = 1..17;

/// Refuses to resume `earlier` with players that have changed, unless the spec assumes that they
/// have not. Returns all the players of which that has been assumed, now or before. An earlier
/// assumption excuses nothing: each resume holds a player to the run's first games.
pub(crate) fn check_before_resuming(
    folder: &Path,
    earlier: &Run,
    today: &Roster<'_>,
    spec: &RunSpec,
    context: &Context<'_>,
) -> Result<Vec<String>> {
    let mut changes = ChangedPlayer::between(
        (&today.programs.spec.commands, &today.versions),
        (earlier.bots(), earlier.player_versions()),
    );
    if changes.is_empty() || spec.assume_unchanged {
        let check = ReplayCheck {
            folder,
            earlier,
            spec,
            context,
        };
        changes.extend(check.changed_players()?);
    } else if !has_games(folder, earlier)? {
        // No result belongs to the earlier version.
        changes.clear();
    }

    if !changes.is_empty() && !spec.assume_unchanged {
        let folder = shown(folder);
        let changes = ChangedPlayer::describe(&changes);
        return Err(Error::input(message!(
            "cannot resume the run in {folder}: {changes}. A result belongs to one version of a \
             player, so choose another ",
            Setting::Out,
            ", or give ",
            Setting::Force,
            " in place of ",
            Setting::Resume,
            " to play all its games again. ",
            ChangedPlayer::remedy()
        )));
    }
    let mut assumed = earlier.player_versions().assumed_unchanged.clone();
    assumed.extend(changes.into_iter().map(|change| change.player));
    Ok(assumed)
}

/// After a kill, only the journals know of a run's games.
fn has_games(folder: &Path, run: &Run) -> Result<bool> {
    let has_journal_rows = match run {
        Run::Benchmark(_) => !first_games::<BenchmarkBoard>(folder, run, 1)?.is_empty(),
        Run::Tournament(_) => !first_games::<TournamentBoard>(folder, run, 1)?.is_empty(),
    };
    Ok(has_journal_rows || run.games() > 0)
}

/// One stored game, as a player plays it today.
struct Replayed {
    player: String,
    shots: Vec<String>,
    /// How it ends otherwise than the stored game, if that is evidence of a change.
    difference: Option<String>,
}

struct ReplayCheck<'a> {
    folder: &'a Path,
    earlier: &'a Run,
    spec: &'a RunSpec,
    context: &'a Context<'a>,
}

impl<'a> ReplayCheck<'a> {
    fn changed_players(&self) -> Result<Vec<ChangedPlayer>> {
        if self.earlier.bots().is_empty() && !self.context.catalog.has_own_entries() {
            return Ok(Vec::new());
        }
        self.context
            .observer
            .progress(Progress::begun(Stage::CheckingPlayers));
        match self.earlier {
            Run::Benchmark(run) => self.in_benchmark(run.settings.clone()),
            Run::Tournament(run) => self.in_tournament(run.settings.clone()),
        }
    }

    /// Today's players, with processes of their own that write to no log.
    fn roster(&self) -> Result<Roster<'a>> {
        let bots = BotSpec {
            bot_log: None,
            ..self.spec.bots.clone()
        };
        let hidden = private_paths(self.spec, self.context);
        let mut roster = self.context.roster_with_bots(&bots, &hidden)?;
        roster.catalog = self.earlier.catalog_for_replay(self.context.catalog);
        // The run itself reads the same files, and passes on their notes.
        let silent = Context {
            observer: &(),
            ..self.context.clone()
        };
        roster.read_layouts = silent.layouts_reader(self.spec);
        Ok(roster)
    }

    /// Gives a stored run its layouts, and returns whether the spec has the same ones. If not, the
    /// run is refused later for its settings. The folder's own copy may be damaged, and is not read.
    fn supply_layouts(
        &self,
        recorded: &mut Option<LayoutsSettings>,
        rules: &Rules,
        roster: &Roster<'_>,
    ) -> bool {
        let Some(recorded) = recorded else {
            return true;
        };
        let path = self.spec.layouts.as_ref();
        let given = path.and_then(|path| (roster.read_layouts)(path, rules).ok());
        match given.map(LayoutsSettings::of) {
            Some(given) if given.sha256 == recorded.sha256 => {
                *recorded = given;
                true
            }
            _ => false,
        }
    }

    /// Whether a strategy or bot of the stored run is at hand, and may be played again.
    fn can_play(&self, shooter: &str, roster: &Roster<'_>) -> bool {
        roster.shooter_label(shooter).is_ok() && !self.context.never_replayed.contains(shooter)
    }

    fn is_bot(&self, shooter: &str) -> bool {
        self.earlier.bots().iter().any(|bot| bot.name == shooter)
    }

    /// A built-in strategy has a revision, so only a bot or the user's own code can change unseen.
    fn is_own(&self, shooter: &str) -> bool {
        self.is_bot(shooter) || is_own_strategy(self.context.catalog, shooter)
    }

    /// Whether a bot timed out or crashed, which a busy machine can cause. A strategy in our own
    /// process does neither by accident.
    fn is_accident(&self, shooter: &str, forfeit: Option<&str>) -> bool {
        let accidents = [Cause::Timeout, Cause::Crash].map(Keyword::keyword);
        self.is_bot(shooter) && forfeit.is_some_and(|cause| accidents.contains(&cause))
    }

    /// Whether the loser of a duel had an accident, in the run or now.
    fn has_accident(&self, labels: [&str; 2], stored: &DuelOutcome, now: &DuelRecord) -> bool {
        let shooters = labels.map(|label| PlayerSpec::parse(label).shooter);
        let loser_then = usize::from(stored.winner() == Some(0));
        let loser_now = usize::from(now.winner == now.player);
        self.is_accident(&shooters[loser_then], stored.forfeit.map(Keyword::keyword))
            || self.is_accident(&shooters[loser_now], now.forfeit.as_deref())
    }

    fn in_benchmark(&self, mut settings: BenchmarkSettings) -> Result<Vec<ChangedPlayer>> {
        let roster = self.roster()?;
        let labels = settings.strategies.clone();
        let has_own_placer = may_be_own_placer(self.context.catalog, settings.placement.as_deref());
        let positions: Vec<usize> = (0..labels.len())
            .filter(|&position| has_own_placer || self.is_own(&labels[position]))
            .filter(|&position| self.can_play(&labels[position], &roster))
            .collect();
        let stored: Vec<Score> =
            first_games::<BenchmarkBoard>(self.folder, self.earlier, MAX_GAMES)?;
        if positions.is_empty()
            || stored.is_empty()
            || !self.supply_layouts(&mut settings.layouts, &settings.rules, &roster)
        {
            return Ok(Vec::new());
        }

        let chosen = positions.iter().map(|&position| &labels[position]);
        let games = playing_again(&settings, chosen, &roster, self.context)?;
        let first = settings.game_numbers().start;
        let count = (stored.len() / labels.len()) as u64;

        self.compare(first..first + count, TIME_BUDGET, |numbers| {
            let (records, _) = games.play_again(numbers)?;
            let mut replayed = Vec::new();
            for (record, &position) in records.into_iter().zip(positions.iter().cycle()) {
                let score = stored[(record.game - first) as usize * labels.len() + position];
                let is_accident = [
                    score.forfeit.map(Keyword::keyword),
                    record.forfeit.as_deref(),
                ]
                .into_iter()
                .any(|forfeit| self.is_accident(&record.strategy, forfeit));
                let difference = solo_difference(&record, score).filter(|_| !is_accident);
                replayed.push(Replayed {
                    difference: difference.map(|how| format!("in game {} {how}", record.game)),
                    player: record.strategy,
                    shots: record.shots,
                });
            }
            Ok(replayed)
        })
    }

    fn in_tournament(&self, mut settings: TournamentSettings) -> Result<Vec<ChangedPlayer>> {
        let (Some(board), Some(rules)) = (TournamentBoard::like(self.earlier), &settings.rules)
        else {
            return Ok(Vec::new());
        };
        let roster = self.roster()?;
        if !self.supply_layouts(&mut settings.layouts, rules, &roster) {
            return Ok(Vec::new());
        }
        // This lets a bot's process wait for its next game.
        roster.programs.supervisor.admit_workers(1);
        let stored = first_games::<TournamentBoard>(self.folder, self.earlier, MAX_DUELS_READ)?;
        let pairings = self.telling_pairings(&board, &roster);
        let budget = TIME_BUDGET / pairings.len().max(1) as u32;

        let mut changes: Vec<ChangedPlayer> = Vec::new();
        for (pairing, shooter) in pairings {
            let rows: Vec<&DuelRow> = stored.iter().filter(|row| row.pairing == pairing).collect();
            let labels = board.labels(pairing);
            let duels = StoredDuels::new(&settings, labels, &roster)?;
            let count = MAX_GAMES.min(rows.len() as u64);
            changes.extend(self.compare(1..count + 1, budget, |numbers| {
                let mut replayed = Vec::new();
                for record in duels.play_again(numbers, &self.context.stop)? {
                    let outcome = rows[record.game as usize - 1]
                        .outcome
                        .clone()
                        .unwrap_or_default();
                    let is_alike = duel_ends_alike(&record, &outcome)
                        || self.has_accident(labels, &outcome, &record);
                    let between = labels.map(printable).join(" against ");
                    let game = record.game;
                    replayed.push(Replayed {
                        player: shooter.clone(),
                        difference: (!is_alike)
                            .then(|| format!("game {game} of {between} ends differently")),
                        shots: record.shots.concat(),
                    });
                }
                Ok(replayed)
            })?);
        }
        roster.programs.supervisor.end_all();
        Ok(changes)
    }

    /// One pairing for each player that may have changed, with its shooter's name. The opponent is
    /// one that cannot have changed, if there is such a player.
    fn telling_pairings(
        &self,
        board: &TournamentBoard,
        roster: &Roster<'_>,
    ) -> Vec<(usize, String)> {
        let may_have_changed = |player: &PlayerSpec| {
            let placer = player
                .placer
                .as_ref()
                .or(board.settings().placement.as_ref());
            self.is_own(&player.shooter)
                || may_be_own_placer(self.context.catalog, placer.map(String::as_str))
        };

        let mut best: BTreeMap<&str, (bool, usize)> = BTreeMap::new();
        for pairing in 0..board.pairings().len() {
            let labels = board.labels(pairing);
            let players = labels.map(PlayerSpec::parse);
            if !players
                .iter()
                .all(|player| self.can_play(&player.shooter, roster))
            {
                continue;
            }
            for side in (0..2).filter(|&side| may_have_changed(&players[side])) {
                let choice = (may_have_changed(&players[1 - side]), pairing);
                let known = best.entry(labels[side]).or_insert(choice);
                *known = choice.min(*known);
            }
        }
        best.into_iter()
            .map(|(label, (_, pairing))| (pairing, PlayerSpec::parse(label).shooter))
            .collect()
    }

    /// Plays as many of these games as the time allows, in batches that double. If one ends
    /// differently, it plays them all once more to see who is deterministic.
    fn compare(
        &self,
        numbers: Range<u64>,
        budget: Duration,
        play: impl Fn(Range<u64>) -> Result<Vec<Replayed>>,
    ) -> Result<Vec<ChangedPlayer>> {
        let began = Instant::now();
        let mut first_pass = Vec::new();
        let mut end = numbers.start;
        while end < numbers.end && (first_pass.is_empty() || began.elapsed() < budget) {
            let batch = end..numbers.end.min(end + (end - numbers.start).max(1));
            end = batch.end;
            first_pass.extend(play(batch)?);
            self.context.stop.check()?;
        }
        if first_pass.iter().all(|game| game.difference.is_none()) {
            return Ok(Vec::new());
        }

        let second_pass = play(numbers.start..end)?;
        self.context.stop.check()?;
        let mut evidence = BTreeMap::new();
        for game in first_pass.iter().rev() {
            if let Some(difference) = &game.difference {
                evidence.insert(game.player.clone(), difference.clone());
            }
        }
        for (first, second) in first_pass.iter().zip(&second_pass) {
            if first.shots != second.shots {
                evidence.remove(&first.player);
            }
        }
        let changes = evidence.into_iter();
        Ok(changes
            .map(|(player, evidence)| ChangedPlayer { player, evidence })
            .collect())
    }
}

fn is_own_strategy(catalog: &Catalog, label: &str) -> bool {
    let name = EntrySpec::parse(label).name;
    catalog.own_strategies().any(|own| own == name)
}

/// Whether the placer that a label or setting names could be the user's own.
fn may_be_own_placer(catalog: &Catalog, placer: Option<&str>) -> bool {
    catalog.has_own_entries() && placer.is_some_and(|placer| placer != DEFAULT_PLACER)
}

fn playing_again<'a>(
    settings: &BenchmarkSettings,
    labels: impl Iterator<Item = &'a String>,
    roster: &Roster<'_>,
    context: &Context<'_>,
) -> Result<StoredGames> {
    let subjects = labels.map(|label| Subject {
        label: label.clone(),
        position: None,
        source: GameSource::PlayAgain,
    });
    let controls = context.controls(Some(1))?;
    StoredGames::new(
        settings,
        subjects.collect(),
        Setting::Record,
        roster,
        controls,
    )
}

/// The [probes](bship_run::PlayerVersions::probes) of a shard's own strategies. One built-in
/// strategy is probed too if the placer may be the user's, since that shows in its games.
pub(crate) fn probes(
    settings: &BenchmarkSettings,
    context: &Context<'_>,
) -> Result<BTreeMap<String, String>> {
    let (mut labels, built_in): (Vec<&String>, Vec<&String>) = settings
        .strategies
        .iter()
        .filter(|&label| settings.bots.iter().all(|bot| bot.name != *label))
        .filter(|&label| !context.never_replayed.contains(label))
        .partition(|label| is_own_strategy(context.catalog, label));
    if may_be_own_placer(context.catalog, settings.placement.as_deref()) {
        labels.extend(built_in.first());
    }
    if labels.is_empty() {
        return Ok(BTreeMap::new());
    }

    let roster = context.roster(Programs::default());
    let games = playing_again(settings, labels.iter().copied(), &roster, context)?;
    let (first_pass, _) = games.play_again(PROBE_GAMES)?;
    let (second_pass, _) = games.play_again(PROBE_GAMES)?;

    let mut probes = BTreeMap::new();
    for label in labels {
        let [first, second] = [&first_pass, &second_pass].map(|records| {
            let own = records.iter().filter(|record| record.strategy == *label);
            let shots: Vec<String> = own.map(|record| record.shots.join(",")).collect();
            sha256(shots.join("\n").as_bytes())
        });
        if first == second {
            probes.insert(label.clone(), first);
        }
    }
    Ok(probes)
}
