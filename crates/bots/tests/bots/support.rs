//! What the tests share: a small board, a scriptable bot, and a check for surviving processes.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::thread::JoinHandle;
use std::time::Duration;

use bship_bots::{Bot, Ending, Evidence, Processes, Program, Timeouts};
use bship_core::{Fault, Game, Layout, RuleSet, Rules, Setup, Ship, Spelling, parse_board};
use tempfile::TempDir;

/// Timeouts that a sound bot never reaches, however busy the machine.
pub const PATIENT: Timeouts = Timeouts {
    start: Duration::from_secs(60),
    answer: Duration::from_secs(60),
    game: None,
};

/// Timeouts for a bot that is sure to run out of time.
pub const IMPATIENT: Timeouts = Timeouts {
    answer: Duration::from_millis(100),
    ..PATIENT
};

/// The board is not square, so that swapped axes show.
pub fn setup() -> Setup {
    Setup {
        board: parse_board("5x3").unwrap(),
        fleet: vec![3, 2],
        ..RuleSet::Classic.setup()
    }
}

pub fn rules() -> Rules {
    setup().check().unwrap()
}

pub fn layout(rules: &Rules, text: &str) -> Layout {
    let ships: Vec<Ship> = text.split(' ').map(|ship| ship.parse().unwrap()).collect();
    Layout::new(rules, &ships).unwrap()
}

/// A game that has started with this layout.
pub fn hiding(rules: &Rules, text: &str) -> Game {
    let mut game = Game::new(rules);
    game.start(&layout(rules, text));
    game
}

pub fn program(words: &[&str]) -> Program {
    Program::new(words.iter().map(|&word| word.to_owned()).collect()).unwrap()
}

pub fn shell(script: &str) -> Program {
    program(&["sh", "-c", script, "sh"])
}

/// The bot of `puppet.sh`. The quirk is shell code that it runs on each line.
pub fn puppet(quirk: &str) -> Program {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bots/puppet.sh");
    program(&["sh", script, quirk])
}

pub fn new_bot(program: Program, rules: &Rules, timeouts: Timeouts) -> Bot {
    Bot::new(program, rules, timeouts, &Processes::default())
}

pub fn bot(quirk: &str) -> Bot {
    new_bot(puppet(quirk), &rules(), PATIENT)
}

/// The shots that the puppet needs in [`play`].
pub const SHOTS: usize = 10;

pub fn play(bot: &mut Bot, number: u64) -> Result<usize, (Fault, Evidence)> {
    play_in(bot, number, hiding(&rules(), "A1-C1 E1-E2"))
}

pub fn play_in(bot: &mut Bot, number: u64, mut game: Game) -> Result<usize, (Fault, Evidence)> {
    let played = bot.begin(number, 7).and_then(|()| game.play_solo(bot));
    if let Err(fault) = played {
        return Err((fault, bot.forfeit()));
    }
    bot.end(Ending::Finished);
    Ok(game.view().shots().len())
}

/// Says that a test is skipped, which `BSHIP_REQUIRE_TOOLS` forbids.
pub fn skip(reason: &str) {
    let may_skip = std::env::var_os("BSHIP_REQUIRE_TOOLS").is_none();
    assert!(may_skip, "{reason}");
    // The test harness would capture `eprintln!`.
    let mut stderr = std::io::stderr();
    writeln!(stderr, "skipped a test of bots: {reason}").unwrap();
}

/// The run's failure, as the command would print it.
pub fn failure(processes: &Processes) -> Option<String> {
    Some(processes.failure()?.spelled(Spelling::Flag))
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Detects a grandchild that outlives its group. It reads a named pipe, which ends only when all the
/// processes that hold it have.
pub struct Witness {
    folder: TempDir,
    reader: JoinHandle<String>,
}

impl Witness {
    /// Shell code that leaves a grandchild behind, holding the program's own pipes too.
    pub const GRANDCHILD: &str =
        "exec 3>witness; echo born >&3; (trap '' HUP INT TERM; sleep 30; echo survived >&3) &";

    pub fn new() -> Witness {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("witness");
        let status = Command::new("mkfifo").arg(&pipe).status().unwrap();
        assert!(status.success());
        let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
        Witness { folder, reader }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    #[track_caller]
    pub fn assert_none_survived(self) {
        assert_eq!(self.reader.join().unwrap(), "born\n");
    }
}
