//! Which game comes next on a process depends on the threads, so no fault may pass from one to it.

use std::time::Duration;

use bship_bots::{Bot, Timeouts};

use crate::support::*;

/// The games lost by a bot that misbehaves on this line of every tenth game. They must be the same
/// for any number of workers.
fn lost_games(line: &str, misbehaviour: &str) -> Vec<u64> {
    let quirk = format!("case $game:$shots:$line in *0:{line}) {misbehaviour}; esac");
    let lost = lost_games_with_workers(&quirk, 1);
    assert_eq!(lost, lost_games_with_workers(&quirk, 3));
    lost
}

fn lost_games_with_workers(quirk: &str, workers: usize) -> Vec<u64> {
    let mut bots: Vec<Bot> = (0..workers).map(|_| bot(quirk)).collect();
    let mut lost = Vec::new();
    for game in 1..=25 {
        if play(&mut bots[game as usize % workers], game).is_err() {
            lost.push(game);
        }
    }
    lost
}

#[test]
fn a_bot_that_fails_in_one_game_of_ten_loses_exactly_those() {
    for line in ["0:shoot", "5:shoot", "9:result*"] {
        for misbehaviour in ["exit 1", "exit 0", "echo junk", "echo 9 9"] {
            assert_eq!(
                lost_games(line, misbehaviour),
                [10, 20],
                "{line} {misbehaviour}"
            );
        }
    }
}

#[test]
fn a_failure_after_the_last_shot_costs_no_game() {
    for line in ["10:result*", "10:end*"] {
        for misbehaviour in [
            "exit 1",
            "exit 0",
            "sleep 0.02; exit 1",
            "echo junk",
            "sleep 0.02; echo junk",
            "printf junk",
            "yes",
        ] {
            assert_eq!(
                lost_games(line, misbehaviour),
                [0; 0],
                "{line} {misbehaviour}"
            );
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
