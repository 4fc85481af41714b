//! A bot's clock is its own, and a contest's entry cannot take the processor from the others.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use bship_bots::{Bot, Processes, Timeouts, build};
use bship_core::Cause;
use rustix::process::{Pid, getpriority_process};
use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use crate::support::*;

/// Perl that computes for this many seconds of CPU time.
fn compute(seconds: f64) -> String {
    format!("perl -e '1 until (times)[0] + (times)[1] >= {seconds}'")
}

/// Keeps this thread, and all that it starts, to one core.
fn pin_to_one_core() {
    let mut cores = CpuSet::new();
    cores.set(sched_getcpu());
    sched_setaffinity(None, &cores).unwrap();
}

/// Other work on the host, which crowds the calling thread's core until this is dropped.
struct Crowd(Vec<Child>);

impl Crowd {
    fn of(processes: usize) -> Crowd {
        pin_to_one_core();
        let spin = |_| Command::new("yes").stdout(Stdio::null()).spawn().unwrap();
        Crowd((0..processes).map(spin).collect())
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        for child in &mut self.0 {
            child.kill().unwrap();
        }
        for child in &mut self.0 {
            child.wait().unwrap();
        }
    }
}

#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < PATIENT.answer);
        sleep(Duration::from_millis(20));
    }
}

fn is_stopped(pid: &str) -> bool {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.contains(") T ")
}

/// An entry that runs this code at its start, and then writes its children's ids to `pids`.
fn entry_with_children(folder: &Path, code: &str) -> Bot {
    let pids = folder.join("pids");
    let quirk = format!("case $word in rules) {code} jobs -p >{pids:?}; esac");
    new_bot(puppet(&quirk).as_entry(folder), &rules(), PATIENT)
}

#[test]
fn a_crowded_core_costs_no_move_no_game_and_no_build() {
    let _crowd = Crowd::of(16);
    let limit = Duration::from_millis(300);
    let run = Processes::default();

    let timeouts = Timeouts {
        start: limit,
        answer: limit,
        game: Some(limit),
    };
    let quirk = format!("case $word$shots in shoot2) {}; esac", compute(0.06));
    let mut bot = Bot::new(puppet(&quirk), &rules(), timeouts, &run);
    let began = Instant::now();
    assert_eq!(play(&mut bot, 1), Ok(SHOTS));
    assert!(began.elapsed() > limit, "the core was not crowded");

    // A build is many short processes.
    let compiler = shell(&format!("for n in 1 2 3; do {}; done", compute(0.02)));
    let began = Instant::now();
    build(&run, &compiler, &std::env::temp_dir(), limit).unwrap();
    assert!(began.elapsed() > limit, "the core was not crowded");
    assert_eq!(failure(&run), None);
}

#[test]
fn computing_counts_however_it_is_spread_over_processes() {
    pin_to_one_core();
    for stall in [
        "while :; do :; done",
        "while :; do /bin/true; done",
        "for n in $(seq 16); do yes >/dev/null & done; wait",
    ] {
        let program = puppet(&format!("case $word in shoot) {stall}; esac"));
        let (fault, _) = play(&mut new_bot(program, &rules(), IMPATIENT), 1).unwrap_err();
        assert_has(fault, "did not answer within 100ms");
    }
}

#[test]
fn a_game_has_a_limit_for_all_its_answers_and_the_next_has_its_own() {
    let timeouts = Timeouts {
        game: Some(Duration::from_millis(500)),
        ..PATIENT
    };
    let quirk = "case $word$game$shots in shoot[123]0) sleep 0.2;; shoot4*) sleep 0.3; esac";
    let mut bot = new_bot(puppet(quirk), &rules(), timeouts);
    for game in 1..=3 {
        assert_eq!(play(&mut bot, game), Ok(SHOTS));
    }
    let (fault, evidence) = play(&mut bot, 4).unwrap_err();
    assert_eq!(fault.cause, Cause::Timeout);
    assert_has(fault, "used up its 500ms for the whole game");
    assert!(!evidence.to_string().contains("flush"));
    assert_eq!(play(&mut bot, 5), Ok(SHOTS));
}

#[test]
fn an_entry_that_computes_between_its_turns_is_paused_and_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut bot = entry_with_children(folder.path(), "yes >/dev/null &");
    bot.start().unwrap();
    let pid = fs::read_to_string(folder.path().join("pids")).unwrap();
    for game in 1..=2 {
        wait_until(|| is_stopped(pid.trim()));
        assert_eq!(play(&mut bot, game), Ok(SHOTS));
    }
}

#[test]
fn an_entry_that_sleeps_between_its_turns_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut bot = entry_with_children(folder.path(), "sleep 600 &");
    assert_eq!(play(&mut bot, 1), Ok(SHOTS));
    sleep(Duration::from_millis(300));
    let pid = fs::read_to_string(folder.path().join("pids")).unwrap();
    assert!(!is_stopped(pid.trim()));
}

#[test]
fn an_entrys_many_threads_get_the_share_of_one() {
    pin_to_one_core();
    let folder = tempfile::tempdir().unwrap();
    let code = "for n in $(seq 12); do yes >/dev/null & done; sleep 0.3;";
    let mut bot = entry_with_children(folder.path(), code);
    bot.start().unwrap();

    let pids = fs::read_to_string(folder.path().join("pids")).unwrap();
    let pid = Pid::from_raw(pids.lines().next().unwrap().parse().unwrap());
    let own = getpriority_process(None).unwrap();
    assert!(getpriority_process(pid).unwrap() >= (own + 10).min(19));
}
