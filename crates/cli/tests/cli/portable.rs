//! Bots, their checks and contests on every system. The bot is a program of our own, `test_bot`.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, PathBuf};

use crate::support::{Sandbox, example, has_tool, repository, wait_until};

/// A run that waits in game 100 while there is a file `pause`. A log is no part of a bot's version.
pub const PAUSING_RUN: &str = "--strategies s,hunt --bot 's=./sweep --child child.log' --games 120 \
                               --board 10x1 --fleet 2 --start-timeout 1m --move-timeout 1m";

/// Off Linux a bot's clock runs while it waits for a processor, so a busy machine needs these.
pub const PATIENT: &str = "--start-timeout 1m --move-timeout 1m";

/// Copies the bot to a path, which is given without `.exe`.
pub fn install_bot(sandbox: &Sandbox, path: &str) -> PathBuf {
    let copy = sandbox.path(&format!("{path}{EXE_SUFFIX}"));
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    // A file that is open for writing while another test forks cannot be run, and a link never is.
    if cfg!(windows) {
        fs::copy(example("test_bot"), &copy).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(example("test_bot"), &copy).unwrap();
    copy
}

/// Waits until no child of a bot that was given `--child child.log` is alive.
pub fn wait_for_children_to_end(sandbox: &Sandbox) {
    let lock = File::open(sandbox.path("child.log")).unwrap();
    wait_until(|| lock.try_lock().is_ok());
}

fn outcomes(sandbox: &Sandbox, journal: &str) -> Vec<String> {
    let rows = sandbox.rows(journal);
    rows.iter().map(|row| row["outcome"].clone()).collect()
}

#[test]
fn a_bot_and_its_run_may_have_spaces_and_accents_in_their_paths() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "sweep");
    install_bot(&sandbox, "Zoë's bots/海 1/sweep");
    sandbox.ok(&format!(
        "--strategies s --bot s=./sweep --games 20 {PATIENT} --out plain"
    ));

    let path = "Zoë's bots/海 1/sweep".replace('/', MAIN_SEPARATOR_STR);
    let out = format!("mes résultats{MAIN_SEPARATOR}1");
    let mut command = sandbox.command(&format!("--strategies s --games 20 --threads 3 {PATIENT}"));
    command.args(["--bot", &format!("s=\"{path}\""), "--out", &out]);
    assert!(command.output().unwrap().status.success());
    sandbox.assert_same_run("plain", &out);
    assert_eq!(outcomes(&sandbox, "plain/games.csv"), ["finished"; 20]);
    sandbox.ok(&format!("report '{out}'"));
    sandbox.ok(&format!("compare plain '{out}'"));
}

#[test]
fn a_path_that_lost_its_quotes_or_its_backslashes_is_named_as_the_cause() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "my bots/sweep");
    sandbox
        .run("--strategies s --bot 's=my bots/sweep --quiet'")
        .exits(1)
        .says("needs quotes of its own, as in \"'my bots/sweep'\"");

    for (command, cause) in [
        (r".\sweep.exe", "line 2 has a backslash"),
        (r"py C:\Users\ada\a.py", "line 2 has a backslash"),
        (r"py .\bot.py", "write its paths with /"),
    ] {
        sandbox.write("c.toml", format!("[bot]\r\ns = \"{command}\"\r\n"));
        sandbox.run("--config c.toml").exits(2).says(cause);
    }
}

#[test]
fn a_bots_children_end_with_it_however_its_games_end() {
    for (fault, outcome) in [
        ("", "finished"),
        ("--exit 3", "crash"),
        ("--stall", "timeout"),
    ] {
        let sandbox = Sandbox::new();
        install_bot(&sandbox, "sweep");
        let limit = if outcome == "timeout" { "100ms" } else { "1m" };
        sandbox.ok(&format!(
            "--strategies s --bot 's=./sweep --child child.log {fault}' --games 2 \
             --start-timeout 1m --move-timeout {limit} --out run"
        ));
        assert_eq!(outcomes(&sandbox, "run/games.csv"), [outcome; 2]);
        wait_for_children_to_end(&sandbox);
    }
}

#[test]
fn a_killed_run_leaves_no_process_and_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "sweep");
    sandbox.write("pause", "");
    let mut command = sandbox.command(&format!("{PAUSING_RUN} --out run"));
    let mut child = command.spawn().unwrap();
    wait_until(|| sandbox.path("paused").exists() || child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    wait_for_children_to_end(&sandbox);

    fs::remove_file(sandbox.path("pause")).unwrap();
    sandbox.ok(&format!("{PAUSING_RUN} --out run --resume"));
    sandbox.ok(&format!("{PAUSING_RUN} --out whole"));
    sandbox.assert_same_run("whole", "run");
}

#[test]
fn check_bot_passes_a_sound_bot_and_explains_a_crash() {
    let sandbox = Sandbox::new();
    install_bot(&sandbox, "sweep");
    sandbox.ok(&format!("check-bot --games 3 {PATIENT} ./sweep"));
    sandbox
        .run(&format!("check-bot --games 1 {PATIENT} ./sweep --exit 3"))
        .exits(1)
        .prints("exited with status 3");
}

#[test]
fn a_contest_without_the_sandbox_grades_its_entries_and_keeps_its_games() {
    if !has_tool("python3", "a contest of Python bots") {
        return;
    }
    let sandbox = Sandbox::new();
    let starter = fs::read_to_string(repository("bots/starter.py")).unwrap();
    // Most code pages lack this letter.
    let chatty = starter.replace("import sys\n", "import sys\nprint('# ✓')\n");
    assert_ne!(chatty, starter);
    sandbox.write(
        "la classe/Zoë Ng/mon bot/bot.py",
        chatty.replace('\n', "\r\n"),
    );
    sandbox.write("la classe/ben.py", &starter);
    sandbox.write(
        "la classe/cat.py",
        "import sys\nsys.stdin.readline()\n1 / 0\n",
    );

    let contest = &format!(
        "contest 'la classe' --no-sandbox --games 4 --seed 1 {PATIENT} \
         --board 4x3 --fleet 2 --out 'où ça' --json"
    );
    sandbox.ok(contest);
    let grades = sandbox.rows("où ça/grades.csv");
    assert_eq!(grades.len(), 3);
    assert_eq!(sandbox.rows("où ça/standings.csv").len(), 2);
    for row in sandbox.rows("où ça/duels.csv") {
        assert_eq!(row["outcome"], "finished");
    }
    let feedback = sandbox.read("où ça/entrants/cat/report.html");
    assert!(feedback.contains("ZeroDivisionError"), "{feedback}");
    assert!(!feedback.contains("bship-bot-"), "{feedback}");
    assert_eq!(sandbox.ok(contest).json()["pairings_played"], 0);
}
