use std::fs;
use std::process::Child;

use bship_core::Streams;

#[cfg(unix)]
use crate::support::Output;
use crate::support::{Sandbox, wait_until};

const SOLO: &str = "--strategies random,hunt --record";
const DUELS: &str = "tournament --players random,hunt,parity";

/// Starts a run in `run`, and waits until its journal has grown past so many bytes.
fn start(sandbox: &Sandbox, arguments: &str, journal: &str, bytes: u64) -> Child {
    let mut child = sandbox
        .command(&format!("{arguments} --out run"))
        .spawn()
        .unwrap();
    let path = sandbox.path("run").join(journal);
    wait_until(|| {
        fs::metadata(&path).is_ok_and(|file| file.len() > bytes)
            || child.try_wait().unwrap().is_some()
    });
    child
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let mut rng = Streams::players(6).game(1);
    for (arguments, journal) in [(SOLO, "games.csv"), (DUELS, "duels.csv")] {
        let sandbox = Sandbox::new();
        let arguments = format!("{arguments} --games 2500 --resume");
        sandbox.ok(&format!("{arguments} --out whole"));
        let size = fs::metadata(sandbox.path("whole").join(journal))
            .unwrap()
            .len() as usize;
        let mut moments = [(); 5].map(|()| rng.below(size) as u64);
        moments.sort();
        for bytes in moments {
            let mut child = start(&sandbox, &arguments, journal, bytes);
            child.kill().unwrap();
            child.wait().unwrap();
        }
        sandbox.ok(&format!("{arguments} --out run --threads 3"));
        sandbox.assert_same_run("whole", "run");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_keeps_the_games_writes_the_tables_and_says_how_to_go_on() {
    for name in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        let child = start(
            &sandbox,
            &format!("{SOLO} --games 1000000000 --force"),
            "games.csv",
            100,
        );
        crate::support::signal(&child, name);
        let stopped = Output::from(child.wait_with_output().unwrap()).exits(130);
        stopped.says("random,hunt --record --games 1000000000 --out run --resume");
        assert_eq!(sandbox.json("run/run.json")["complete"], false);
        let games = &sandbox.rows("run/summary.csv")[0]["games"];
        sandbox.ok(&format!("{SOLO} --games {games} --out whole"));
        sandbox.assert_same_run("whole", "run");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_from_which_the_run_resumes() {
    let sandbox = Sandbox::new();
    let run = "--strategies random,hunt --games 9000";
    let program = shell_words::quote(env!("CARGO_BIN_EXE_bship-bench"));
    // A limit on a file's size makes a write fail half done, as a full disk does.
    let limited = format!("ulimit -f 200; exec {program} {run} --out run");
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", &limited])
        .current_dir(sandbox.path("."))
        .output()
        .unwrap();
    Output::from(output)
        .exits(1)
        .says("cannot write run/games.csv")
        .says("--resume");
    assert_eq!(sandbox.json("run/run.json")["complete"], false);
    sandbox.ok(&format!("{run} --out run --resume"));
    sandbox.ok(&format!("{run} --out whole"));
    sandbox.assert_same_run("whole", "run");
}

#[test]
fn a_second_process_is_refused_the_folder() {
    let sandbox = Sandbox::new();
    let endless = "--strategies density --games 1000000000";
    let mut child = start(&sandbox, endless, "games.csv", 100);
    let second =
        ["--resume", "--force"].map(|flag| sandbox.run(&format!("{endless} --out run {flag}")));
    child.kill().unwrap();
    child.wait().unwrap();
    for refused in second {
        refused.exits(2).says("in use by another process");
    }
}

#[test]
fn resume_starts_extends_keeps_the_seed_and_leaves_a_whole_run_alone() {
    for arguments in [SOLO, DUELS, "--strategies random,hunt --until-decided"] {
        let sandbox = Sandbox::new();
        let resume = |games| {
            sandbox.ok(&format!(
                "{arguments} --games {games} --seed random --out run --resume --json"
            ))
        };
        let seed = resume(31).json()["settings"]["seed"]
            .as_str()
            .unwrap()
            .to_owned();
        let extended = resume(300).stdout;
        assert_eq!(resume(300).stdout, extended);
        sandbox.ok(&format!(
            "{arguments} --games 300 --seed {seed} --out whole"
        ));
        sandbox.assert_same_run("whole", "run");
    }
}

#[test]
fn a_whole_run_that_was_kept_without_a_bulky_file_is_left_alone() {
    for (arguments, bulky) in [
        (SOLO, "games.csv"),
        (SOLO, "records.jsonl"),
        (DUELS, "duels.csv"),
    ] {
        let sandbox = Sandbox::new();
        let call = format!("{arguments} --games 9 --out run --resume");
        sandbox.ok(&call);
        fs::remove_file(sandbox.path("run").join(bulky)).unwrap();
        let before = (sandbox.files("run"), sandbox.read("run/run.json"));
        sandbox.ok(&call).prints("adjacency-tactics");
        assert_eq!((sandbox.files("run"), sandbox.read("run/run.json")), before);
    }
}

#[test]
fn other_settings_revisions_or_layouts_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("own.txt", sandbox.ok("layouts --games 9").stdout);
    let run = "--strategies random,hunt --layouts own.txt --out run --resume";
    sandbox.ok(run);
    let before = sandbox.read("run/run.json");
    for (arguments, message) in [
        (
            format!("{run} --seed 4"),
            "seed is 4 here but 0 in that run",
        ),
        (
            format!("{run} --games 3"),
            "games is 3 here but 9 in that run",
        ),
        (
            format!("{run} --reveal sunk"),
            "reveal is sunk here but length in that run",
        ),
        (
            format!("{run} --record"),
            "record is true here but false in that run",
        ),
        (
            format!("{run} --strategies parity"),
            "strategies is random,adjacency-tactics,parity-hunt",
        ),
        (
            format!("{DUELS} --out run --resume"),
            "it is not a tournament",
        ),
    ] {
        sandbox.run(&arguments).exits(2).says(message);
    }
    assert_eq!(sandbox.read("run/run.json"), before);

    let mut changed = sandbox.json("run/run.json");
    changed["strategies"][0]["revision"] = 99.into();
    sandbox.write("run/run.json", changed.to_string());
    sandbox
        .run(run)
        .exits(2)
        .says("random's revision is")
        .says("but 99 in that run");
    sandbox.write("own.txt", sandbox.ok("layouts --games 9 --seed 1").stdout);
    sandbox.run(run).exits(2).says("layouts sha256 is");
    changed["format"] = 2.into();
    sandbox.write("run/run.json", changed.to_string());
    sandbox.run(run).exits(2).says("upgrade bship-bench");
}

#[test]
fn a_file_cut_anywhere_gives_an_error_or_a_correct_resume() {
    let sandbox = Sandbox::new();
    sandbox.write("own.txt", sandbox.ok("layouts --games 4").stdout);
    let mut rng = Streams::players(7).game(1);
    for arguments in [
        format!("{SOLO} --layouts own.txt"),
        format!("{DUELS} --games 4"),
    ] {
        sandbox.ok(&format!("{arguments} --out whole --force"));
        sandbox.ok(&format!("{arguments} --out run --force"));
        for name in sandbox.files("run") {
            let path = format!("run/{name}");
            let whole = sandbox.read(&path).into_bytes();
            let line_end = whole.iter().position(|&byte| byte == b'\n').unwrap();
            let edges = [0, line_end, line_end + 1, whole.len() - 2, whole.len() - 1];
            for length in edges
                .into_iter()
                .chain([(); 6].map(|()| rng.below(whole.len())))
            {
                sandbox.write(&path, &whole[..length]);
                let report = sandbox.run("report run");
                if report.status == Some(0) {
                    assert!(
                        !name.starts_with("games") && !name.starts_with("duels")
                            || length == whole.len() - 1,
                        "{length}"
                    );
                } else {
                    report.exits(2).says(&name);
                }
                let resumed = sandbox.run(&format!("{arguments} --out run --resume"));
                if name == "run.json" && length < whole.len() - 1 {
                    resumed.exits(2).says("run.json: it is damaged");
                } else if name == "layouts.txt" && length == whole.len() - 1 {
                    // Without its last line end it still holds every layout.
                    resumed.exits(0);
                } else {
                    resumed.exits(0);
                    sandbox.assert_same_run("whole", "run");
                }
                sandbox.write(&path, &whole);
            }
        }
    }
}

#[test]
fn a_line_that_the_run_did_not_write_is_named_and_kept() {
    let sandbox = Sandbox::new();
    for (arguments, journal) in [(SOLO, "run/games.csv"), (DUELS, "run/duels.csv")] {
        sandbox.ok(&format!("{arguments} --games 5 --out run --force"));
        let edited = sandbox.read(journal).replacen("\n2,", "\n3,", 1);
        sandbox.write(journal, &edited);
        sandbox
            .run(&format!("{arguments} --games 9 --out run --resume"))
            .exits(2)
            .says("should be game 2");
        assert_eq!(sandbox.read(journal), edited);
    }
}
