//! What a terminal shows during long work, and what Ctrl-C does to it. Each job here would go on
//! for long, and the tests wait for what it shows, not for a time.

use std::process::Command;

use crate::pseudo_terminal::Terminal;
use crate::support::Sandbox;

const CTRL_C: &str = "\x03";
/// Fitting the luck model to these rules takes seconds.
const SLOW_TO_FIT: &str = "--board 26x26 --fleet 5,5,4,4,4,3,3,3,3,2,2,2 --reveal nothing";
/// It takes an hour over each shot once the file `slow` exists.
const BOT: &str = r#"
while read word rest; do
    case $word in
        rules) echo ready ;;
        game) n=0 ;;
        shoot) [ -e slow ] && sleep 3600; echo $((n % 10)) $((n / 10)); n=$((n + 1)) ;;
    esac
done
"#;

/// Waits for the progress, presses Ctrl-C, and checks that only the message is left of the line.
#[track_caller]
fn interrupt(sandbox: &Sandbox, arguments: &str, progress: &str, message: &str) {
    let terminal = Terminal::start(sandbox.command(arguments));
    let screen = terminal.shows(progress);
    assert!(!screen.contains(" 0 seconds left"), "{screen}");
    terminal.press(CTRL_C);
    let screen = terminal.ends(130);
    assert!(
        screen.contains(message) && !screen.contains(progress),
        "{screen}"
    );
}

#[test]
fn every_job_that_fits_the_luck_model_shows_it_and_can_be_stopped() {
    let sandbox = Sandbox::new();
    let run = format!("--strategies density --games 1 {SLOW_TO_FIT}");
    sandbox.ok(&format!("{run} --out run"));
    let stored = sandbox.files("run");

    let fitting = "Fitting the luck model: ";
    let stopped = "Stopped while fitting the luck model.";
    for job in [
        &format!("{run} --luck-adjusted --out new"),
        "report run --luck-adjusted",
        "review run",
        "replay run --html game.html",
    ] {
        interrupt(&sandbox, job, fitting, stopped);
    }
    let tune = format!("tune monte-carlo:samples=10,20 {SLOW_TO_FIT} --out new");
    interrupt(&sandbox, &tune, fitting, "Stopped. Nothing was written.");

    assert_eq!(sandbox.files("run"), stored);
    assert!(!sandbox.path("new").exists() && !sandbox.path("game.html").exists());
}

#[test]
fn the_games_of_a_long_match_are_counted_before_it_ends() {
    let sandbox = Sandbox::new();
    // It hangs in its fourth game.
    let bot = BOT.replace("ready", "ready learn");
    let hang = "game) n=0; games=$((games + 1)); [ $games = 4 ] && sleep 3600 ;;";
    sandbox.write("bot.sh", bot.replace("game) n=0 ;;", hang));
    let flags = "--bot mine='sh bot.sh' --match 50 --games 50 --move-timeout 1h";
    // In the benchmark, `random` has played all of its games first.
    for (job, done) in [
        ("--strategies random", 26),
        ("tournament --players random,mine", 3),
    ] {
        let progress = format!("Playing: {done} of 50 games");
        interrupt(&sandbox, &format!("{job} {flags}"), &progress, "--resume");
    }
}

#[test]
fn waiting_for_a_bot_is_shown_and_can_be_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT);
    let run = "--strategies random --bot mine='sh bot.sh' --move-timeout 1h --out run";
    sandbox.ok(&format!("{run} --games 2"));
    let games = sandbox.read("run/games.csv");
    sandbox.write("slow", "");

    let before_any_game = "Stopped before the first new game.";
    for (job, progress, message) in [
        (
            "--bot mute='sleep 3600' --start-timeout 1h",
            "Starting the bots: ",
            before_any_game,
        ),
        (
            &format!("{run} --games 4 --resume"),
            "Checking that the players are unchanged: ",
            before_any_game,
        ),
        (
            "hardest --bot mine='sh bot.sh' --move-timeout 1h",
            "Playing: 0 of 100,000 games",
            "Nothing was written.",
        ),
        (
            "check-bot --move-timeout 1h sh bot.sh",
            "Checking: 0 of 1 bots",
            "Interrupted.",
        ),
    ] {
        interrupt(&sandbox, job, progress, message);
    }
    assert_eq!(sandbox.read("run/games.csv"), games);
}

#[test]
fn work_that_cannot_stop_itself_still_has_a_line_and_a_message() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", "E5 miss\n");
    let advise = format!("advise log.txt --method monte-carlo --samples 10000000 {SLOW_TO_FIT}");
    interrupt(&sandbox, &advise, "Finding the chances: ", "Stopped.");
}

#[test]
fn reading_a_table_is_counted_and_can_be_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", "shots\n50\n60\n");
    // The table never ends.
    let endless = "{ echo shots; while printf '45\\n55\\n'; do :; done; } > new.csv";
    let made = Command::new("mkfifo").arg(sandbox.path("new.csv")).status();
    assert!(made.unwrap().success());
    let mut writer = Command::new("sh")
        .args(["-c", endless])
        .current_dir(sandbox.path(""))
        .spawn()
        .unwrap();
    interrupt(
        &sandbox,
        "compare old.csv new.csv",
        "Reading: ",
        "Stopped while reading.",
    );
    // If the command was stopped in the first table, the writer still waits for a reader.
    writer.kill().unwrap();
    writer.wait().unwrap();
}
