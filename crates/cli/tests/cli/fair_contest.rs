//! An entry's grade is its own doing, whatever the other entries and the host do.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::programs::{puppet, through_shell};
use crate::support::{Output, Sandbox, has_tool, may_run, repository};

const SMALL: &str = "--board 5x3 --fleet 3,2 --seed 1";

/// Hands in the puppet, which runs this shell code on each line.
fn hand_in(class: &Sandbox, name: &str, quirk: &str) {
    let source = fs::read_to_string(repository("crates/bots/tests/bots/puppet.sh")).unwrap();
    let quirk = shell_words::quote(quirk);
    class.write(
        &format!("entries/{name}.sh"),
        format!("set -- {quirk}\n{source}"),
    );
}

fn has_sandbox() -> bool {
    let is_present = bship_bots::Sandbox::probe().is_ok();
    may_run(is_present, "Landlock", "a confined contest")
}

/// Shoots in reading order, and from its start spins as many threads as its argument says.
const SPINNER: &str = r#"#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static void *spin(void *unused) { for (volatile unsigned n = 0;; n++); }
int main(int count, char **words) {
    char line[999];
    pthread_t thread;
    for (int shots = 0; fgets(line, sizeof line, stdin) && line[0] != 'q'; fflush(stdout)) {
        if (line[0] == 'g') shots = 0;
        if (line[0] == 's') printf("%d %d\n", shots % 5, shots / 5), shots++;
        if (line[0] != 'b') continue;
        for (int n = atoi(words[1]); n > 0; n--) pthread_create(&thread, 0, spin, 0);
        puts("ready");
    }
}"#;

#[test]
fn a_rival_that_spins_64_threads_on_the_same_core_changes_no_game() {
    if !has_sandbox() || !has_tool("cc", "a spinning rival") {
        return;
    }
    let class = Sandbox::new();
    class.write("rival/bot.c", SPINNER);
    let built = Command::new("cc")
        .args(["-pthread", "-o", "bot", "bot.c"])
        .current_dir(class.path("rival"))
        .status();
    assert!(built.unwrap().success());

    let thinker = puppet("case $word$shots in shoot2) perl -e '1 until (times)[0] >= 0.06'; esac");
    let on_one_core = r#"exec taskset -c "$(cut -d' ' -f39 /proc/self/stat)" "$@""#;
    for threads in [0, 64] {
        let call = format!(
            "tournament {SMALL} --sandbox --games 2 --threads 2 --bot ada={thinker} \
             --bot ben={thinker} --bot rival='rival/bot {threads}' --out with-{threads}"
        );
        let child = through_shell(&class, on_one_core, &call);
        Output::from(child.wait_with_output().unwrap()).exits(0);
    }
    assert!(!class.path("with-64/forfeits.log").exists());
    assert_eq!(
        class.read("with-64/duels.csv"),
        class.read("with-0/duels.csv")
    );
}

#[test]
fn an_entry_that_writes_a_log_plays() {
    if !has_sandbox() {
        return;
    }
    let class = Sandbox::new();
    hand_in(&class, "ada", "echo $line >>log.txt || exit 1");
    hand_in(&class, "ben", "");
    class.ok(&format!("contest entries {SMALL} --games 2 --out term"));
    assert!(!class.path("term/forfeits.log").exists());
    assert_eq!(class.rows("term/standings.csv").len(), 2);
}

#[test]
fn a_contest_limits_each_game_by_default_and_other_runs_when_asked() {
    const SLOW: &str = "case $word in shoot) sleep 0.05; esac";
    let class = Sandbox::new();
    hand_in(&class, "ada", "");
    hand_in(&class, "ben", "");
    for (flags, limit) in [
        (SMALL, "20s"),
        ("--board 20x10 --fleet 2 --move-timeout 3s", "1m"),
        (&format!("{SMALL} --game-timeout 7s"), "7s"),
    ] {
        class.ok(&format!(
            "contest entries {flags} --games 2 --no-sandbox --out term --force"
        ));
        let settings = &class.json("term/run.json")["settings"];
        assert_eq!(settings["game_timeout"], limit);
    }

    let call = format!("{SMALL} --strategies a --bot a={} --games 1", puppet(SLOW));
    class.ok(&format!("{call} --game-timeout 100ms --out run"));
    assert_eq!(class.rows("run/games.csv")[0]["outcome"], "timeout");
    let log = class.read("run/forfeits.log");
    assert!(log.contains("used up its 100ms for the whole game"));
    class
        .run(&format!("{call} --out run --resume"))
        .exits(2)
        .says("100ms");
    class
        .run(&format!("{call} --game-timeout 0s"))
        .exits(2)
        .says("--game-timeout");
}

#[test]
fn a_full_temporary_folder_stops_the_contest_and_grades_nobody() {
    let can_mount = Command::new("unshare").args(["-rm", "true"]).output();
    let can_mount = can_mount.is_ok_and(|output| output.status.success());
    if !has_sandbox() || !may_run(can_mount, "unshare", "a full temporary folder") {
        return;
    }
    // The folder fills as an entry starts, or as it is built. A compiler cleans up after itself.
    let write = "head -c 4000000 /dev/zero >table || { rm table; exit 1; }";
    for is_build in [false, true] {
        let class = Sandbox::new();
        hand_in(&class, "ada", "");
        if is_build {
            class.write("entries/ben/make.sh", write);
            let recipe = "build = 'sh make.sh'\ncommand = 'sh make.sh'";
            class.write("entries/ben/bot.toml", recipe);
        } else {
            hand_in(&class, "ben", write);
        }

        let in_small_folder = r#"mkdir small && TMPDIR=$PWD/small exec unshare -rm \
            sh -c 'mount -t tmpfs -o size=2m none small && exec "$@"' sh "$@""#;
        let call = format!("contest entries {SMALL} --players random --out term");
        let child = through_shell(&class, in_small_folder, &call);
        Output::from(child.wait_with_output().unwrap())
            .exits(1)
            .says("make room there, or set TMPDIR");
        assert!(!class.path("term/grades.csv").exists());
    }
}
