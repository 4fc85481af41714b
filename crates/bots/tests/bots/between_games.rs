//! Which game comes next on a process depends on the threads, so no fault may pass from one to it.

use std::time::Duration;

use bship_bots::{Bot, Timeouts};

use crate::support::*;

/// The games lost by a bot that misbehaves on this line of every tenth game, the same however they
/// are dealt out.
fn lost_games(line: &str, misdeed: &str) -> Vec<u64> {
    let quirk = format!("case $game:$shots:$line in *0:{line}) {misdeed}; esac");
    let [alone, shared] = [1, 3].map(|workers| {
        let mut bots: Vec<Bot> = (0..workers).map(|_| bot(&quirk)).collect();
        let is_lost = |&game: &u64| play(&mut bots[game as usize % workers], game).is_err();
        (1..=25).filter(is_lost).collect::<Vec<_>>()
    });
    assert_eq!(alone, shared);
    alone
}

#[test]
fn a_bot_that_fails_in_one_game_of_ten_loses_exactly_those() {
    for line in ["0:shoot", "5:shoot", "9:result*"] {
        for misdeed in ["exit 1", "exit 0", "echo junk", "echo 9 9"] {
            assert_eq!(lost_games(line, misdeed), [10, 20], "{line} {misdeed}");
        }
    }
}

#[test]
fn a_failure_after_the_last_shot_costs_no_game() {
    for line in ["10:result*", "10:end*"] {
        for misdeed in [
            "exit 1",
            "exit 0",
            "sleep 0.02; exit 1",
            "echo junk",
            "sleep 0.02; echo junk",
            "printf junk",
            "yes",
        ] {
            assert_eq!(lost_games(line, misdeed), [0; 0], "{line} {misdeed}");
        }
    }
}

#[test]
fn a_stall_after_the_last_shot_costs_no_game() {
    let timeouts = Timeouts {
        answer: Duration::from_secs(1),
        ..PATIENT
    };
    let program = puppet("case $word$game in end1) sleep 600; esac");
    let mut bot = new_bot(program, &rules(), timeouts);
    assert_eq!(
        [play(&mut bot, 1), play(&mut bot, 2)],
        [Ok(SHOTS), Ok(SHOTS)]
    );
}

#[test]
fn spare_answers_are_not_carried_into_the_next_game() {
    let mut bot = bot(r"case $word$shots in shoot9) printf '4 1\n0 0\n'; continue; esac");
    assert_eq!(
        [play(&mut bot, 1), play(&mut bot, 2)],
        [Ok(SHOTS), Ok(SHOTS)]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_after_reading_the_new_game_gets_no_second_try() {
    let mut bot = bot("case $word in end) tired=yes;; shoot) [ $tired ] && exit 1; esac");
    assert_eq!(play(&mut bot, 1), Ok(SHOTS));
    assert_has(play(&mut bot, 2).unwrap_err().0, "exited with status 1");
}
