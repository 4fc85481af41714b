mod duel;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use bship_core::{Catalog, Error, ErrorKind, Keyword, Result, Role, fold_name, printable};
use bship_report::{Replay, counted};
use bship_results::{
    StoredGame, WantedGame, export, find_game, is_standard_output, load_layouts, read_run,
};
use bship_runner::{Roster, Stop, play_again};
use bship_scores::{BenchmarkRun, Record, Run, Score};

use crate::flags::{BotFlags, parse_games, parse_timeout};
use crate::{console, signals};

/// Show one game of a run shot by shot, with the chance of a hit before each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench replay results/mine --strategy parity-hunt --game worst
  bship-bench replay results/mine --strategy parity-hunt --game 7 --html game.html
  bship-bench replay results/duels --player density --opponent random --game worst")]
pub(crate) struct Flags {
    /// The run's folder
    run: PathBuf,
    /// Whose game; needed unless the run has only one strategy
    #[arg(long, visible_alias = "player", value_name = "STRATEGY")]
    strategy: Option<String>,
    /// In a tournament, the other side; needed unless there is only one
    #[arg(long, alias = "against", value_name = "PLAYER")]
    opponent: Option<String>,
    /// The game's number, or best, median or worst
    #[arg(long, value_name = "N", value_parser = wanted_game, default_value = "1")]
    game: WantedGame,
    /// Write a page that plays the game back, in place of showing it here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the game's record and nothing else
    #[arg(long)]
    json: bool,
    /// How long each shot is shown in a terminal
    #[arg(long, value_name = "TIME", value_parser = parse_timeout, default_value = "400ms")]
    delay: Duration,
    #[command(flatten)]
    bots: BotFlags,
}

fn wanted_game(text: &str) -> Result<WantedGame, String> {
    match fold_name(text).as_str() {
        "best" => Ok(WantedGame::Best),
        "median" => Ok(WantedGame::Median),
        "worst" => Ok(WantedGame::Worst),
        _ => (parse_games(text).map(WantedGame::Number))
            .map_err(|remedy| remedy + ", or best, median or worst"),
    }
}

/// The game to show, and how far it can be trusted.
struct Found {
    record: Record,
    warnings: Vec<String>,
    /// How it was checked, or how it differs from the run's own game.
    check: Result<&'static str, String>,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let run = read_run(&self.run)?;
        let catalog = &run.recalling(catalog);
        let (roster, stop) = (
            self.bots.roster(catalog, vec![self.run.clone()])?,
            &signals::stop()?,
        );
        let mut run = match run {
            Run::Tournament(run) => return self.replay_duel(run, &roster, stop),
            _ if self.opponent.is_some() => {
                return Err(Error::in_file(
                    &self.run,
                    "it is no tournament; leave out --opponent",
                ));
            }
            Run::Benchmark(run) => run,
        };
        let strategy = self.place_of_strategy(&run.settings.strategies, &roster)?;
        let stored = find_game(&self.run, &run, strategy, self.game)?;
        let found = self.find(&mut run, strategy, stored, &roster, stop);
        // A signal ends a bot, which must not be taken for its crash.
        interrupted(stop)?;
        let found = found?;
        found.warnings.iter().for_each(console::warn);
        let check = found.check.clone().map(drop).map_err(Error::failed);
        match self.show(&run, found, stop) {
            // A reader that has left must not turn a failure into a pass.
            Err(error) if error.kind() != ErrorKind::ClosedPipe => Err(error),
            shown => check.and(shown),
        }
    }

    fn show(&self, run: &BenchmarkRun, found: Found, stop: &Stop) -> Result<()> {
        let Found {
            record,
            mut warnings,
            check,
        } = found;
        warnings.extend(check.clone().err());
        let rules = &run.settings.rules;
        let damaged = |problem| {
            let record = format!("the record of game {}", record.game);
            Error::in_file(
                &self.run,
                format!("{record} is damaged: {problem}; restore records.jsonl"),
            )
        };
        let replay = || Replay::new(rules, &record).map_err(damaged);
        if let Some(path) = &self.html {
            export(path, &bship_report::replay_page(&replay()?, &warnings))?;
        }
        if self.json {
            Replay::check(rules, &record).map_err(damaged)?;
            console::print(serde_json::to_string(&record).map_err(Error::failed)? + "\n")?;
        } else if let Some(path) = &self.html {
            if !is_standard_output(path) {
                console::print(format!("The page is\n{}\n", console::path(path)))?;
            }
        } else {
            let replay = replay()?;
            if console::is_screen() {
                animate(replay.frames(console::colour()), self.delay, stop)?;
            }
            console::print(replay.transcript(console::colour()))?;
            check
                .iter()
                .try_for_each(|how| console::print(format!("{how}\n")))?;
        }
        Ok(())
    }

    fn place_of_strategy(&self, labels: &[String], roster: &Roster<'_>) -> Result<usize> {
        let Some(text) = &self.strategy else {
            let choice = || format!("give --strategy, one of {}", printable(&labels.join(", ")));
            return (labels.len() <= 1)
                .then_some(0)
                .ok_or_else(|| Error::input(choice()));
        };
        (roster.place_among(labels, text))
            .map_err(|error| Error::in_file(&self.run, error.with_flags()))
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
        let (label, Roster { catalog, bots, .. }) =
            (&run.settings.strategies[strategy].clone(), roster);
        let name = printable(label);
        let is_bot = run.settings.bots.iter().any(|bot| bot.name == *label);
        let is_at_hand = match is_bot {
            true => bots
                .names()
                .any(|given| fold_name(given) == fold_name(label)),
            false => catalog.choose(label).is_ok(),
        };
        let warnings = changes(run, label, catalog);
        if let Some(record) = stored
            .record
            .clone()
            .filter(|_| !is_at_hand || !warnings.is_empty())
        {
            let check = compare(&stored, &record).map(|()| "This is the run's record of the game.");
            return Ok(Found {
                record,
                warnings,
                check,
            });
        }
        if !is_at_hand {
            let remedy = match is_bot {
                true => {
                    format!("a command in a run folder is never run, so give --bot {name}=COMMAND")
                }
                false => {
                    "this program has no such strategy, so use the one that made the run".to_owned()
                }
            };
            let problem = format!(
                "it has no record of {name}'s shots, and {remedy}, or repeat the run with --record"
            );
            return Err(Error::in_file(&self.run, problem));
        }
        load_layouts(&self.run, &mut run.settings)?;
        let again = play_again(&run.settings, label, stored.number, roster, stop)?;
        if let Some(forfeit) = again.forfeit {
            console::note(format!("{name} {}\n{}", forfeit.reason, forfeit.evidence).trim_end());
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

fn interrupted(stop: &Stop) -> Result<()> {
    match stop.is_stopped() {
        true => Err(Error::new(ErrorKind::Interrupted, "Interrupted.")),
        false => Ok(()),
    }
}

/// Shows each shot on the terminal's second screen, which leaves no trace.
fn animate(mut frames: impl Iterator<Item = String>, delay: Duration, stop: &Stop) -> Result<()> {
    const ENTER_SECOND_SCREEN: &str = "\x1b[?1049h";
    const LEAVE_SECOND_SCREEN: &str = "\x1b[?1049l";
    const TO_TOP_LEFT: &str = "\x1b[H";
    const CLEAR_TO_LINE_END: &str = "\x1b[K";
    const CLEAR_BELOW: &str = "\x1b[J";
    console::print(ENTER_SECOND_SCREEN)?;
    let shown = frames.try_for_each(|frame| {
        let frame = frame.replace('\n', &format!("{CLEAR_TO_LINE_END}\n"));
        console::print(format!("{TO_TOP_LEFT}{frame}{CLEAR_BELOW}"))?;
        let shown_at = Instant::now();
        while shown_at.elapsed() < delay {
            interrupted(stop)?;
            thread::sleep(delay.min(Duration::from_millis(20)));
        }
        interrupted(stop)
    });
    shown.and(console::print(LEAVE_SECOND_SCREEN))
}
