//! A forfeit is the bot's own doing, whatever limits and signals the run meets.

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use crate::programs::{puppet, through_shell};
use crate::support::{Output, Sandbox, send, signal, wait_until};

const SMALL: &str = "--board 5x3 --fleet 3,2";

fn finish(child: Child) -> Output {
    child.wait_with_output().unwrap().into()
}

fn class_of(count: usize) -> String {
    (0..count)
        .map(|n| format!(" --bot b{n}={}", puppet("")))
        .collect()
}

/// Starts a run whose bot waits in game 20 until there is a file `go`. Returns the bot's number.
fn start_waiting(
    sandbox: &Sandbox,
    shell: &str,
    trap: &str,
    flags: &str,
) -> (Child, String, String) {
    let bot = puppet(&format!(
        "{trap} case $word$game$shots in shoot202) echo $$ >pid; mv pid waiting; \
         until [ -e go ]; do sleep 0.05; done; esac"
    ));
    let call = format!("{SMALL} --strategies mine --bot mine={bot} --games 40 --threads 2 {flags}");
    let child = through_shell(
        sandbox,
        &format!(r#"{shell} exec "$@""#),
        &format!("{call} --out run"),
    );
    wait_until(|| sandbox.path("waiting").exists());
    (child, sandbox.read("waiting").trim().to_owned(), call)
}

#[test]
fn classes_play_on_many_threads_within_a_hard_limit_on_open_files() {
    for (files, job, bots) in [
        (1024, "--games 64", 20),
        (1024, "tournament --games 2", 40),
        (48, "tournament --games 2", 6),
    ] {
        let sandbox = Sandbox::new();
        let call = format!(
            "{job} {} --board 2x1 --fleet 2 --threads 16 --out run",
            class_of(bots)
        );
        let call = call.replace("--games 64", "--games 64 --strategies random");
        finish(through_shell(
            &sandbox,
            &format!(r#"ulimit -n {files}; exec "$@""#),
            &call,
        ))
        .exits(0);
        assert!(!sandbox.path("run/forfeits.log").exists(), "{files} {job}");
    }
}

#[test]
fn with_too_few_files_for_a_duel_the_run_stops_with_the_cause_and_resumes() {
    let call = format!("tournament {} {SMALL} --games 6", class_of(2));
    let mut stops = 0;
    for files in 10..24 {
        let sandbox = Sandbox::new();
        let limit = format!(r#"ulimit -n {files}; exec "$@""#);
        let output = finish(through_shell(
            &sandbox,
            &limit,
            &format!("{call} --out run"),
        ));
        if output.status != Some(0) {
            output.exits(1).says("ulimit -n");
            stops += 1;
        }
        sandbox.ok(&format!("{call} --out run --resume"));
        assert!(!sandbox.path("run/forfeits.log").exists(), "{files}");
    }
    assert!(stops > 0);
}

#[test]
fn a_signal_that_reaches_a_bot_before_us_leaves_no_forfeit() {
    let signals = ["INT", "TERM", "HUP", "QUIT", "USR1", "USR2", "XCPU", "KILL"];
    // A shell or Java passes a signal on as a status.
    let cases = signals
        .map(|name| (name, ""))
        .into_iter()
        .chain([("TERM", "trap 'exit 143' TERM;")]);
    for (name, trap) in cases {
        let sandbox = Sandbox::new();
        let (child, bot, call) =
            start_waiting(&sandbox, "ulimit -c 0;", trap, "--move-timeout 60s");
        send(name, &bot);
        sleep(Duration::from_millis(200));
        signal(&child, name);
        assert_eq!(
            finish(child).status,
            (name != "KILL").then_some(130),
            "{name}"
        );
        sandbox.write("go", "");
        sandbox.ok(&format!("{call} --out run --resume"));
        sandbox.ok(&format!("{call} --out whole"));
        sandbox.assert_same_run("whole", "run");
    }
}

#[test]
fn a_suspended_job_has_no_timeout() {
    let sandbox = Sandbox::new();
    let (child, bot, _) = start_waiting(&sandbox, "", "", "--move-timeout 2s");
    send("STOP", &format!("-{bot}"));
    signal(&child, "STOP");
    sandbox.write("go", "");
    sleep(Duration::from_secs(3));
    signal(&child, "CONT");
    sleep(Duration::from_millis(100));
    send("CONT", &format!("-{bot}"));
    finish(child).exits(0);
    assert!(!sandbox.path("run/forfeits.log").exists());
}

#[test]
fn a_hangup_that_was_ignored_stays_ignored() {
    let sandbox = Sandbox::new();
    let (child, bot, _) = start_waiting(&sandbox, "trap '' HUP;", "", "--move-timeout 60s");
    signal(&child, "HUP");
    send("HUP", &format!("-{bot}"));
    sandbox.write("go", "");
    finish(child).exits(0);
    assert!(!sandbox.path("run/forfeits.log").exists());
}

#[test]
fn a_signal_before_the_plan_is_made_is_a_stop_like_any_other() {
    let sandbox = Sandbox::new();
    assert!(
        Command::new("mkfifo")
            .arg(sandbox.path("fleets"))
            .status()
            .unwrap()
            .success()
    );
    let child = sandbox
        .command("--layouts fleets --out run")
        .spawn()
        .unwrap();
    // The pipe opens once the command is reading it.
    let _writer = std::fs::File::create(sandbox.path("fleets")).unwrap();
    signal(&child, "TERM");
    finish(child).exits(130);
}

#[test]
fn a_bot_that_meets_our_limit_on_cpu_time_does_not_forfeit() {
    let sandbox = Sandbox::new();
    let bot = puppet("case $word in shoot) while :; do :; done; esac");
    let call = format!(
        "{SMALL} --strategies mine --bot mine={bot} --games 1 --move-timeout 60s --out run"
    );
    finish(through_shell(&sandbox, r#"ulimit -t 1; exec "$@""#, &call))
        .exits(1)
        .says("ulimit -t");
    assert!(sandbox.rows("run/games.csv").is_empty());
}

#[test]
fn a_referees_status_is_seen_though_our_parent_ignores_its_children() {
    let referee = crate::programs::command(&["sh", "-c", r#"echo '{"wins": 2.0}'"#]);
    let call = format!("tournament --referee {referee} --players a,b --games 2");
    let ignoring = r#"exec perl -e '$SIG{CHLD} = "IGNORE"; exec @ARGV' "$@""#;
    let sandbox = Sandbox::new();
    finish(through_shell(&sandbox, ignoring, &call)).exits(0);
}
