//! `abort` stops the run at whatever point it comes, and in a contest only forfeits its own game.

use std::path::Path;

use bship_bots::{Bot, ConfinementOptions, Processes, Program};
use bship_core::Cause;

use crate::support::*;

/// Plays three games, and returns those that were finished before the run failed, and the failure.
fn play_three(program: Program) -> (Vec<u64>, Option<String>) {
    let run = Processes::default();
    let mut bot = Bot::new(program, &rules(), PATIENT, &run);
    let mut kept = Vec::new();
    for game in 1..=3 {
        let played = play(&mut bot, game);
        if failure(&run).is_some() {
            assert!(played.is_err());
        } else if played.is_ok() {
            kept.push(game);
        }
    }
    (kept, failure(&run))
}

/// The puppet, with this shell code run on a line of game 2, given as `SHOTS:LINE`.
fn in_game_2(moment: &str, code: &str) -> Program {
    puppet(&format!(
        "case $game:$shots:$line in 2:{moment}) {code}; esac"
    ))
}

fn as_entry(program: Program) -> Program {
    let confinement = ConfinementOptions::default()
        .check(false, "", Vec::new())
        .unwrap();
    confinement.of_entry("ada", program, Path::new("."))
}

const ABORTS: [&str; 3] = [
    "echo abort the service is down; continue",
    "echo abort the service is down; exit 1",
    "printf 'abort the service is down'; exit 0",
];

#[test]
fn an_abort_stops_the_run_with_its_reason() {
    for (moment, expected) in [
        ("0:shoot", &[1][..]),
        ("5:shoot", &[1]),
        ("5:result*", &[1]),
        ("10:end*", &[1, 2]),
    ] {
        for code in ABORTS {
            let (kept, failure) = play_three(in_game_2(moment, code));
            assert_eq!(kept, expected, "{moment} {code}");
            assert_has(failure.expect(code), "` aborted: the service is down\n");
        }
    }
}

#[test]
fn an_abort_is_read_in_any_spelling_and_is_safe_to_print() {
    for (line, shown) in [
        (r" ABORT:  no key \r\n", "` aborted: no key\n"),
        (r"abort\n", "` aborted, and gave no reason\n"),
        (r"abort \033[2J\n", r"` aborted: \u{1b}[2J"),
    ] {
        let (_, failure) = play_three(in_game_2("5:shoot", &format!("printf '{line}'")));
        assert_has(failure.expect(line), shown);
    }
    for line in ["aborted", "abor", "aborté", "aboré"] {
        let played = play_three(in_game_2("5:shoot", &format!("echo {line}")));
        assert_eq!(played, (vec![1, 3], None));
    }
}

#[test]
fn an_abort_in_place_of_ready_is_a_failed_start_and_in_a_game_stops_the_run() {
    let program = shell("echo abort no key");
    let error = new_bot(program.clone(), &rules(), PATIENT)
        .start()
        .unwrap_err();
    assert_has(error, "` aborted: no key\n");

    assert_has(
        play_three(program.clone()).1.unwrap(),
        "` aborted: no key\n",
    );
    assert_eq!(play_three(as_entry(program)), (Vec::new(), None));
}

#[test]
fn an_entrys_abort_forfeits_its_own_game_and_no_other() {
    for (moment, expected) in [
        ("0:shoot", &[1, 3][..]),
        ("5:shoot", &[1, 3]),
        ("10:end*", &[1, 2, 3]),
    ] {
        for code in ABORTS {
            let played = play_three(as_entry(in_game_2(moment, code)));
            assert_eq!(played, (expected.to_vec(), None), "{moment} {code}");
        }
    }

    let mut bot = new_bot(as_entry(in_game_2("5:shoot", ABORTS[0])), &rules(), PATIENT);
    let (fault, _) = play(&mut bot, 2).unwrap_err();
    assert_eq!(fault.cause, Cause::Crash);
    assert_eq!(fault.to_string(), "aborted: the service is down");
}
