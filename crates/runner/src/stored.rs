//! The one source of a stored run's games, for luck, reviews and replays.
//!
//! A run always has each game's score, and may have its record. A game without a record is played
//! again, which the seed makes possible. Either way it is checked against the stored score.
//!
//! The players are always the roster's: a command in a stored run's settings is never run.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use bship_core::{Error, Keyword, Message, Result, Role, Rules, Setting, message, printable};
use bship_run::{
    BenchmarkSettings, Block, Controls, DuelOutcome, DuelRecord, Forfeit, GameRecord, Score, Stop,
    TournamentSettings,
};

use crate::arena::{self, DuelDetails, PreparedGame};
use crate::programs::Supervisor;
use crate::roster::Roster;
use crate::schedule::{Work, Worker, Workers, play_here};
use crate::solo::Solo;

/// Examining a game is slow, so small blocks keep the threads evenly loaded.
const MAX_BLOCK: u64 = 64;

/// Where a strategy's games come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameSource {
    /// The run's records.
    Records,
    /// Playing them again.
    PlayAgain,
}

/// A strategy whose games are wanted.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its label.
    pub label: String,
    /// Its position among the run's strategies. One that has none only plays the run's layouts.
    pub position: Option<usize>,
    /// Where its games come from.
    pub source: GameSource,
}

impl Subject {
    /// One of the run's strategies. It is refused if it has no records and cannot be played again.
    /// `setting_to_suggest` is the setting with which the run would have kept what is needed.
    pub fn of_run(
        settings: &BenchmarkSettings,
        position: usize,
        has_records: bool,
        roster: &Roster<'_>,
        setting_to_suggest: Setting,
    ) -> Result<Subject> {
        let label = &settings.strategies[position];
        let has_records = has_records && settings.is_recorded(label);
        let last_game = settings.game_numbers().end - 1;
        let has_gaps = settings
            .kept_shots
            .as_ref()
            .is_some_and(|kept| kept.games < last_game);

        // Records with gaps will do for a job that needs only the first games.
        let source = match missing_player(settings, label, roster) {
            None if !has_records || has_gaps => GameSource::PlayAgain,
            Some(needed) if !has_records => {
                let name = printable(label);
                return Err(Error::input(message!(
                    "the run has no record of {name}'s shots; ",
                    needed,
                    ", or repeat the run with ",
                    setting_to_suggest
                )));
            }
            _ => GameSource::Records,
        };
        Ok(Subject {
            label: label.clone(),
            position: Some(position),
            source,
        })
    }
}

/// What the user must do before this strategy can be played again, if anything.
fn missing_player(
    settings: &BenchmarkSettings,
    label: &str,
    roster: &Roster<'_>,
) -> Option<Message> {
    let is_bot = settings.bots.iter().any(|bot| bot.name == label);
    if is_bot && roster.programs.find_bot(label).is_none() {
        let name = printable(label);
        return Some(message!(
            "commands stored in a run folder are never run, so give ",
            Setting::Bot,
            " {name}=COMMAND"
        ));
    }
    if !is_bot && roster.shooter_label(label).is_err() {
        return Some(message!("use the program that made the run"));
    }
    None
}

/// The games of some strategies in a stored benchmark. Dropping it ends the bots' processes.
pub struct StoredGames {
    source: Arc<Source>,
    workers: Workers,
}

struct Source {
    rules: Rules,
    subjects: Vec<Subject>,
    /// How many strategies the run has, and so how many rows each stored game has.
    strategies: usize,
    /// Plays the subjects that have no records, in their order.
    solo: Solo,
    setting_to_suggest: Setting,
}

impl StoredGames {
    /// Prepares the subjects that are to be played again. `settings` must have their layouts.
    pub fn new(
        settings: &BenchmarkSettings,
        subjects: Vec<Subject>,
        setting_to_suggest: Setting,
        roster: &Roster<'_>,
        controls: Controls<'_>,
    ) -> Result<StoredGames> {
        let to_play: Vec<String> = subjects
            .iter()
            .filter(|subject| subject.source == GameSource::PlayAgain)
            .map(|subject| subject.label.clone())
            .collect();
        let placer = match &settings.placement {
            Some(label) => {
                let choice = roster.catalog.choose_as(Role::Placer, label)?;
                Some(choice.prepare_placer(&settings.rules)?)
            }
            None => None,
        };
        let mut solo = Solo::new(settings, &to_play, placer, roster)?;
        solo.is_recorded.fill(true);

        let supervisor = &roster.programs.supervisor;
        if solo.may_stall() {
            supervisor.check_handshakes(&settings.rules, 1, controls.stop)?;
        }
        let source = Source {
            rules: settings.rules.clone(),
            subjects,
            strategies: settings.strategies.len(),
            solo,
            setting_to_suggest,
        };
        // This also lets a bot's process wait for its next game.
        let mut workers = Workers::new(controls, supervisor);
        workers.threads = supervisor.admit_workers(workers.threads);
        Ok(StoredGames {
            source: Arc::new(source),
            workers,
        })
    }

    /// Calls `examine` in parallel on each subject's game, for each of these game numbers, and
    /// gives the results to `visit` in order. `stored` has the run's rows for those games, or no
    /// rows if the run was kept without them. If the run is stopped it returns early.
    pub fn examine<Row: Send + 'static>(
        &self,
        stored: Block<Score>,
        numbers: Range<u64>,
        examine: impl Fn(&GameRecord, Score) -> Result<Row> + Send + Sync + 'static,
        mut visit: impl FnMut(Block<Vec<Row>>),
    ) -> Result<()> {
        let work = Examination {
            source: Arc::clone(&self.source),
            stored,
            examine: Box::new(examine),
        };
        self.workers
            .play_in_order(Arc::new(work), numbers, &|| (), |block| {
                visit(block);
                Ok(ControlFlow::Continue(()))
            })
    }

    /// Plays some games again, on this thread. Returns a record for each game and each subject that
    /// is played again, and the details of any forfeits. After a stop they are worthless.
    pub fn play_again(&self, numbers: Range<u64>) -> Result<(Vec<GameRecord>, Vec<Forfeit>)> {
        let supervisor = &*self.workers.supervisor;
        let play = || self.source.solo.worker()(numbers);
        let block = play_here(supervisor, &self.workers.stop, play)?;
        supervisor.check_health()?;
        Ok((block.records, block.forfeits))
    }
}

impl Drop for StoredGames {
    fn drop(&mut self) {
        self.workers.supervisor.end_all();
    }
}

type Examine<Row> = Box<dyn Fn(&GameRecord, Score) -> Result<Row> + Send + Sync>;

/// The work of examining some consecutive stored games. A unit is one game number.
struct Examination<Row> {
    source: Arc<Source>,
    stored: Block<Score>,
    examine: Examine<Row>,
}

impl<Row> Examination<Row> {
    fn stored_record(&self, number: u64, label: &str) -> Option<&GameRecord> {
        let records = &self.stored.records;
        let first = records.partition_point(|record| record.game < number);
        let mut of_game = records[first..]
            .iter()
            .take_while(|record| record.game == number);
        of_game.find(|record| record.strategy == label)
    }

    /// `played` yields the records of the subjects that were played again.
    fn examine_game<'a>(
        &'a self,
        number: u64,
        played: &mut impl Iterator<Item = &'a GameRecord>,
    ) -> Result<Vec<Row>> {
        let source = &self.source;
        let first_row = (number - self.stored.first) as usize * source.strategies;
        let mut results = Vec::new();
        for subject in &source.subjects {
            let row = subject.position.map(|position| first_row + position);
            let record = match subject.source {
                GameSource::Records => self.stored_record(number, &subject.label),
                GameSource::PlayAgain => played.next(),
            };
            let record = record.ok_or_else(|| {
                let name = printable(&subject.label);
                Error::input(message!(
                    "the run has no record of game {number} of {name}; give that player so that \
                     it can play again, or repeat the run with ",
                    source.setting_to_suggest
                ))
            })?;

            let score = score_of(&source.rules, record)?;
            results.push((self.examine)(record, score)?);
            let stored_score = row.and_then(|row| self.stored.rows.get(row));
            if stored_score.is_some_and(|stored| *stored != score) {
                let name = printable(&subject.label);
                return Err(Error::failed(message!(
                    "game {number} of {name} does not end as in games.csv: the player or the \
                     files have changed, or its randomness does not come from the game's seed; \
                     repeat the run with ",
                    source.setting_to_suggest
                )));
            }
        }
        Ok(results)
    }
}

impl<Row: 'static> Work<Vec<Row>> for Examination<Row> {
    fn may_stall(&self) -> bool {
        self.source.solo.may_stall()
    }

    fn max_block(&self) -> u64 {
        self.source.solo.max_block().min(MAX_BLOCK)
    }

    fn block_end(&self, number: u64) -> u64 {
        self.source.solo.block_end(number)
    }

    fn worker(&self) -> Worker<'_, Vec<Row>> {
        let mut play = self.source.solo.worker();
        Box::new(move |numbers| {
            let played = play(numbers.clone())?;
            let mut records = played.records.iter();
            let mut block = Block::new(numbers.start, Vec::new());
            for number in numbers {
                block.rows.push(self.examine_game(number, &mut records)?);
            }
            Ok(block)
        })
    }
}

fn score_of(rules: &Rules, record: &GameRecord) -> Result<Score> {
    Ok(match &record.forfeit {
        Some(cause) => Score::forfeited(rules, Keyword::from_keyword(cause)?),
        None => Score {
            shots: record.shots.len() as u16,
            forfeit: None,
        },
    })
}

/// Says how a solo game ends otherwise than its stored score, if it does.
pub fn solo_difference(record: &GameRecord, stored: Score) -> Option<String> {
    let ending = |shots: usize, forfeit: Option<&str>| match forfeit {
        Some(cause) => format!("a forfeit ({})", printable(cause)),
        None if shots == 1 => "1 shot".to_owned(),
        None => format!("{shots} shots"),
    };
    let now = ending(record.shots.len(), record.forfeit.as_deref());
    let before = ending(stored.shots.into(), stored.forfeit.map(Keyword::keyword));
    (now != before).then(|| format!("it ends in {now}, and the run has {before}"))
}

/// Whether a duel ends as its stored outcome says.
pub fn duel_ends_alike(record: &DuelRecord, stored: &DuelOutcome) -> bool {
    let winner = usize::from(record.winner != record.player);
    let hits = record.shots.each_ref().map(|shots| {
        let hits = shots.iter().filter(|shot| !shot.contains(" miss"));
        hits.count() as f64
    });
    stored.winner() == Some(winner)
        && stored.forfeit.map(Keyword::keyword) == record.forfeit.as_deref()
        && (stored.forfeit.is_some() || stored.scores == hits)
}

/// One pairing of a stored tournament of Battleship, ready to play its duels again.
pub struct StoredDuels {
    game: Box<dyn PreparedGame>,
    supervisor: Arc<dyn Supervisor>,
}

impl StoredDuels {
    /// Prepares the two players. `settings` must have their layouts.
    pub fn new(
        settings: &TournamentSettings,
        labels: [&str; 2],
        roster: &Roster<'_>,
    ) -> Result<StoredDuels> {
        let only_these = TournamentSettings {
            players: labels.map(str::to_owned).into(),
            record: true,
            retire_after: None,
            ..settings.clone()
        };
        let (game, _) = arena::prepare(&only_these, roster)?;
        let supervisor = Arc::clone(&roster.programs.supervisor);
        Ok(StoredDuels { game, supervisor })
    }

    /// Plays these duels on this thread, and returns a record of each. After a stop they are worthless.
    pub fn play_again(&self, games: Range<u64>, stop: &Stop) -> Result<Vec<DuelRecord>> {
        let mut details = DuelDetails::default();
        let play = || self.game.pairing_player()([0, 1], games, &mut details);
        play_here(&*self.supervisor, stop, play);
        self.supervisor.check_health()?;
        Ok(details.records)
    }
}
