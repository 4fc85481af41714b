//! Finds one of a benchmark's games.

use bship_core::{Catalog, Error, Result, Role, Setting, message, printable};
use bship_run::{BenchmarkRun, GameRecord};
use bship_runner::{Roster, StoredGames, Subject, solo_difference};
use bship_store::{Source, StoredGame, find_game, load_layouts};

use super::{FROM_RECORD, PLAYED_AGAIN, Replay, ReplaySpec, ReplayedGame, doubt_about};
use crate::context::Context;

/// Plays the game again if its player is at hand and unchanged, which also checks that the run can
/// be repeated. Otherwise it takes the game's record.
pub(super) fn find(
    source: Source<'_>,
    mut run: BenchmarkRun,
    spec: &ReplaySpec,
    roster: &Roster<'_>,
    context: &Context<'_>,
) -> Result<Replay> {
    let in_run = |error: Error| source.error(error.message());
    if spec.opponent.is_some() {
        let problem = message!("it is not a tournament; leave out ", Setting::Opponent);
        return Err(source.error(problem));
    }
    let labels = &run.settings.strategies;
    let position = position_of_player(source, labels, spec, roster)?;
    let stored = find_game(source, &run, position, spec.game, context.on_one_thread())?;
    let warnings = revisions_since(&run, &labels[position], &roster.catalog);
    let doubt = doubt_about(
        &labels[position..=position],
        &run.settings.bots,
        &run.settings.versions,
        roster,
    );
    let to_play = Subject::of_run(&run.settings, position, false, roster, Setting::Record);

    let is_changed = !warnings.is_empty() || doubt.is_some();
    let is_spared = context.never_replayed.contains(&labels[position]);
    let (record, fresh_forfeit, how) = match &stored.record {
        Some(record) if to_play.is_err() || is_changed || is_spared => {
            (record.clone(), None, FROM_RECORD)
        }
        _ => {
            let subjects = vec![to_play.map_err(in_run)?];
            if let Some(folder) = source.path() {
                load_layouts(folder, &mut run.settings)?;
            }
            let controls = context.controls(Some(1))?;
            let games =
                StoredGames::new(&run.settings, subjects, Setting::Record, roster, controls)?;
            let (mut records, mut forfeits) = games.play_again(stored.number..stored.number + 1)?;
            let how = match stored.score {
                Some(_) => PLAYED_AGAIN,
                None => "The folder has no games.csv, so its end could not be checked.",
            };
            (records.remove(0), forfeits.pop(), how)
        }
    };

    let rules = run.settings.rules;
    bship_analysis::Replay::of_record(&rules, &record).map_err(in_run)?;
    let check = match doubt {
        Some(doubt) if how != FROM_RECORD => Err(doubt),
        _ => check(&stored, &record).map(|()| how),
    };
    Ok(Replay {
        check,
        game: ReplayedGame::Solo {
            record,
            rules,
            catalog: roster.catalog.clone(),
        },
        warnings,
        fresh_forfeit,
    })
}

/// The position of the spec's player among the run's `labels`.
fn position_of_player(
    source: Source<'_>,
    labels: &[String],
    spec: &ReplaySpec,
    roster: &Roster<'_>,
) -> Result<usize> {
    match &spec.player {
        Some(text) => roster
            .position_among(labels, text)
            .map_err(|error| source.error(error.message())),
        None if labels.len() <= 1 => Ok(0),
        None => {
            let labels = printable(&labels.join(", "));
            Err(Error::input(message!(
                "give ",
                Setting::Strategy,
                ", one of {labels}"
            )))
        }
    }
}

/// A warning for the strategy, and for the placer, if its revision in the run is no longer kept.
fn revisions_since(run: &BenchmarkRun, label: &str, catalog: &Catalog) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut compare = |name: &str, role: Role, label: &str, before: Option<u32>| {
        let now = catalog
            .choose_as(role, label)
            .map(|choice| choice.listing().revision);
        if let (Some(before), Ok(now)) = (before, now)
            && before != now
        {
            let name = printable(name);
            warnings.push(format!(
                "{name} has changed since the run, from revision {before} to {now}"
            ));
        }
    };
    let summary = run
        .strategies
        .iter()
        .find(|summary| summary.strategy == label);
    compare(
        label,
        Role::Strategy,
        label,
        summary.and_then(|summary| summary.revision),
    );
    if let Some(placer) = &run.settings.placement {
        compare(
            "the placement",
            Role::Placer,
            placer,
            run.settings.placement_revision,
        );
    }
    warnings
}

/// Says how a game differs from what the run stored, if it does.
fn check(stored: &StoredGame, game: &GameRecord) -> Result<(), String> {
    let other_ending = stored.score.and_then(|score| solo_difference(game, score));
    let difference = match (other_ending, &stored.record) {
        (Some(difference), _) => difference,
        (None, Some(record)) if record.shots != game.shots => {
            "its shots differ from the record".to_owned()
        }
        _ => return Ok(()),
    };
    Err(format!(
        "game {} does not end as recorded: {difference}; the player or the run's files have \
         changed, or the player has randomness that does not come from the game's seed, or it keeps \
         something from the game before",
        stored.number
    ))
}
