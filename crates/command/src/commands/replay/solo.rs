//! The replay of one of a benchmark's games.

use bship_analysis::Replay;
use bship_core::{Catalog, Error, ErrorKind, Keyword, Result, Role, printable};
use bship_report::{SoloReplay, counted, replay_page};
use bship_run::{BenchmarkRun, Record, Score};
use bship_runner::{Roster, Stop, play_again};
use bship_store::{StoredGame, find_game, load_layouts};

use super::{Flags, interrupted};
use crate::console;

/// The game to show, and how far it can be trusted.
struct Found {
    record: Record,
    warnings: Vec<String>,
    /// How it was checked, or how it differs from the run's own game.
    check: Result<&'static str, String>,
}

impl Flags {
    pub(super) fn replay_solo(
        &self,
        mut run: BenchmarkRun,
        roster: &Roster<'_>,
        stop: &Stop,
    ) -> Result<()> {
        let strategy = self.place_of_strategy(&run.settings.strategies, roster)?;
        let stored = find_game(&self.run, &run, strategy, self.game)?;
        let found = self.find(&mut run, strategy, stored, roster, stop);
        // A signal ends a bot, which must not be taken for its crash.
        interrupted(stop)?;
        let Found {
            record,
            mut warnings,
            check,
        } = found?;
        warnings.iter().for_each(console::warn);
        warnings.extend(check.clone().err());

        let (rules, colour) = (&run.settings.rules, console::colour());
        Replay::of_record(rules, &record).map_err(|error| self.fault(&error.with_flags()))?;
        let page = || {
            Ok(replay_page(
                &SoloReplay::new(rules, &record, roster.catalog)?,
                &warnings,
            ))
        };
        let print_game = || {
            let replay = SoloReplay::new(rules, &record, roster.catalog)?;
            self.animate(replay.frames(colour), stop)?;
            let how = check.iter().map(|how| format!("{how}\n"));
            console::print(replay.transcript(colour) + &String::from_iter(how))
        };
        match self.show(&record, page, print_game) {
            // A reader that has left must not turn a failure into a pass.
            Err(error) if error.kind() != ErrorKind::ClosedPipe => Err(error),
            shown => check.map_err(Error::failed).and(shown),
        }
    }

    fn place_of_strategy(&self, labels: &[String], roster: &Roster<'_>) -> Result<usize> {
        let Some(text) = &self.strategy else {
            let choice = || format!("give --strategy, one of {}", printable(&labels.join(", ")));
            return (labels.len() <= 1)
                .then_some(0)
                .ok_or_else(|| Error::input(choice()));
        };
        (roster.place_among(labels, text)).map_err(|error| self.fault(&error.with_flags()))
    }

    /// Plays the game again if its player is at hand and unchanged, and else takes its record.
    fn find(
        &self,
        run: &mut BenchmarkRun,
        strategy: usize,
        stored: StoredGame,
        roster: &Roster<'_>,
        stop: &Stop,
    ) -> Result<Found> {
        let label = &run.settings.strategies[strategy].clone();
        let at_hand = roster.check_at_hand(&run.settings, label, "--record");
        let warnings = changes(run, label, roster.catalog);
        if let Some(record) = stored
            .record
            .clone()
            .filter(|_| at_hand.is_err() || !warnings.is_empty())
        {
            let check = compare(&stored, &record).map(|()| "This is the run's record of the game.");
            return Ok(Found {
                record,
                warnings,
                check,
            });
        }
        at_hand.map_err(|error| self.fault(&error.with_flags()))?;
        load_layouts(&self.run, &mut run.settings)?;
        let again = play_again(&run.settings, label, stored.number, roster, stop)?;
        if let Some(forfeit) = again.forfeit {
            console::note(
                format!(
                    "{} {}\n{}",
                    printable(label),
                    forfeit.reason,
                    forfeit.evidence
                )
                .trim_end(),
            );
        }
        let how = match stored.score {
            Some(_) => "Played again, it ends as recorded.",
            None => "The folder has no games.csv, so its end could not be checked.",
        };
        let check = compare(&stored, &again.record).map(|()| how);
        Ok(Found {
            record: again.record,
            warnings,
            check,
        })
    }
}

/// What has been revised since the run.
fn changes(run: &BenchmarkRun, label: &str, catalog: &Catalog) -> Vec<String> {
    let result = run
        .strategies
        .iter()
        .find(|result| result.strategy == label);
    let placement = run
        .settings
        .placement
        .as_deref()
        .and_then(|name| catalog.choose_as(Role::Placer, name).ok());
    let revisions = [
        (
            label,
            result.and_then(|r| r.revision),
            catalog.choose(label).ok().map(|c| c.listing().revision),
        ),
        (
            "the placement",
            run.settings.placement_revision,
            placement.map(|c| c.listing().revision),
        ),
    ];
    let changed = revisions.into_iter().filter_map(|(name, then, now)| {
        let (then, now) = then.zip(now).filter(|(then, now)| then != now)?;
        Some(format!(
            "{} has changed since the run, from revision {then} to {now}",
            printable(name)
        ))
    });
    changed.collect()
}

/// Says how a game differs from what the run stored.
fn compare(stored: &StoredGame, game: &Record) -> Result<(), String> {
    let ending = |shots: usize, forfeit: Option<&str>| match forfeit {
        Some(cause) => format!("a forfeit ({})", printable(cause)),
        None => counted(shots as u64, "shot"),
    };
    let now = ending(game.shots.len(), game.forfeit.as_deref());
    let then = (stored.score)
        .map(|Score { shots, forfeit }| ending(shots.into(), forfeit.map(Keyword::keyword)));
    let difference = match (then, &stored.record) {
        (Some(then), _) if then != now => format!("it ends in {now}, and the run has {then}"),
        (_, Some(record)) if record.shots != game.shots => {
            "its shots are not the record's".to_owned()
        }
        _ => return Ok(()),
    };
    Err(format!(
        "game {} does not end as recorded: {difference}; the player or the run's files have \
         changed, or the player has luck that does not come from the game's seed, or it keeps \
         something from the game before",
        stored.number
    ))
}
