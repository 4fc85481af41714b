//! Commands, and bots that do not start.

use std::time::Duration;

use bship_bots::{Program, ProgramError, Timeouts};
use bship_core::Cause;

use crate::support::*;

fn start_error(program: Program, timeouts: Timeouts) -> String {
    let mut bot = new_bot(program, &rules(), timeouts);
    bot.start().unwrap_err().to_string()
}

#[test]
fn a_command_is_split_and_shown_by_posix_quoting() {
    let parsed = Program::parse(r#"python3 "my bot.py" $HOME a\ b"#).unwrap();
    assert_eq!(parsed.words(), ["python3", "my bot.py", "$HOME", "a b"]);
    assert_eq!(Program::parse(&parsed.to_string()), Ok(parsed));
    assert_eq!(Program::parse("  "), Err(ProgramError::Empty));
    assert_has(Program::parse("it's").unwrap_err(), "opens a quote");
}

#[test]
fn a_relative_program_starts_from_its_folder() {
    let folder = tempfile::Builder::new()
        .prefix("my bots")
        .tempdir()
        .unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("sh")).unwrap();
    std::fs::write(folder.path().join("bot"), "echo ready; read -r line").unwrap();
    let program = program(&["./sh", "bot"]).in_folder(folder.path());
    new_bot(program, &rules(), PATIENT).start().unwrap();
    new_bot(puppet("").in_folder(""), &rules(), PATIENT)
        .start()
        .unwrap();
}

#[test]
fn a_command_that_cannot_start_says_what_to_do() {
    let error = start_error(program(&["no-such-program", "bot.py"]), PATIENT);
    assert_has(&error, "`no-such-program bot.py` could not be started");
    assert_has(&error, "check that 'no-such-program' is installed");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bot.py"), "").unwrap();
    for name in ["bot.py", "./bot.py"] {
        let error = start_error(program(&[name]).in_folder(folder.path()), PATIENT);
        assert_has(error, &format!("as in 'python3 {name}'"));
    }
}

#[test]
fn a_failed_handshake_shows_what_it_printed() {
    let error = start_error(shell("printf 'No module %s' numpy >&2; exit 2"), PATIENT);
    assert_has(&error, "exited with status 2 before it said 'ready'");
    assert_has(&error, "No module numpy");
    assert_has(
        start_error(shell("echo Hello"), PATIENT),
        "said 'Hello' instead of 'ready'",
    );
    let start = Duration::from_millis(100);
    let error = start_error(shell("sleep 600"), Timeouts { start, ..PATIENT });
    assert_has(error, "--start-timeout");
}

#[test]
fn a_slow_start_is_not_held_to_the_moves_limit() {
    let program = puppet("case $word in bship) sleep 0.3; esac");
    new_bot(program, &rules(), IMPATIENT).start().unwrap();
}

#[test]
fn a_failed_restart_forfeits_with_its_own_evidence() {
    let folder = tempfile::tempdir().unwrap();
    let quirk = "[ -e ran ] && echo locked >&2 && exit 5; case $word in shoot) : >ran; exit; esac";
    let mut bot = new_bot(puppet(quirk).in_folder(folder.path()), &rules(), PATIENT);
    assert!(play(&mut bot, 1).is_err());
    let (fault, evidence) = play(&mut bot, 2).unwrap_err();
    assert_eq!(fault.cause, Cause::Crash);
    assert_has(evidence, "locked");
}
