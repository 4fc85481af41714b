//! The flags of the sandbox. Its walls are tested with the bots' processes.

use crate::programs::puppet;
use crate::support::{Sandbox, may_run, repository};

const SMALL: &str = "--board 5x3 --fleet 3,2 --games 2";

/// A folder for each of two bots, if this system has a sandbox.
fn class() -> Option<Sandbox> {
    let class = Sandbox::new();
    let source = std::fs::read(repository("crates/bots/tests/bots/puppet.sh")).unwrap();
    for name in ["ada/bot.sh", "ada/helper", "ben/bot.sh", "shared/table"] {
        class.write(name, &source);
    }
    may_run(
        bship_bots::Sandbox::probe().is_ok(),
        "Landlock",
        "--sandbox",
    )
    .then_some(class)
}

#[test]
fn a_bot_reads_its_own_folder_and_what_is_granted_but_never_the_run_or_another_bot() {
    let Some(class) = class() else { return };
    let spy = "case $word in game) for file in ada/helper ben/bot.sh shared/table run/run.json; \
               do cat $file >/dev/null 2>&1 && echo read $file >&2; done; esac";
    let ada = crate::programs::command(&["sh", "ada/bot.sh", spy]);
    for (flags, expected) in [
        ("", "ada/helper ben/bot.sh run/run.json shared/table"),
        ("--sandbox", "ada/helper"),
        ("--sandbox --sandbox-read .", "ada/helper shared/table"),
    ] {
        class.ok(&format!(
            "tournament {SMALL} --bot ada={ada} --bot ben='sh ben/bot.sh' {flags} --bot-log logs --out run --force"
        ));
        let log = class.read("logs/ada.log");
        std::fs::remove_dir_all(class.path("logs")).unwrap();
        let read: std::collections::BTreeSet<_> = log
            .lines()
            .filter_map(|line| line.strip_prefix("! read "))
            .collect();
        assert_eq!(
            read.into_iter().collect::<Vec<_>>().join(" "),
            expected,
            "{flags}"
        );
    }
}

#[test]
fn the_sandbox_is_recorded_and_a_resumed_run_needs_it() {
    let Some(class) = class() else { return };
    class.write("run.toml", "sandbox = true\nsandbox-read = ['shared']\n");
    let call = format!("{SMALL} --strategies ada --bot ada='sh ada/bot.sh'");
    class.ok(&format!("{call} --out free"));
    assert!(!class.read("free/run.json").contains("sandbox"));
    class.ok(&format!("{call} --config run.toml --seed 0 --out run"));
    let settings = &class.json("run/run.json")["settings"];
    assert_eq!(settings["sandbox"], true);
    assert_eq!(settings["sandbox_read"][0], "shared");
    assert_eq!(settings["memory_limit"], "512MB");
    assert_eq!(class.read("free/games.csv"), class.read("run/games.csv"));
    class
        .run(&format!("{call} --out run --resume"))
        .exits(2)
        .says("sandbox");
}

#[test]
fn flags_that_would_confine_nothing_are_refused() {
    let folder = Sandbox::new();
    for (call, message) in [
        (
            "tournament --referee true --players a,b --sandbox",
            "not to a referee",
        ),
        ("--sandbox-read .", "which is off"),
        ("--sandbox --sandbox-read missing", "no such file or folder"),
        ("--memory-limit 512", "such as 512MB"),
    ] {
        folder.run(call).exits(2).says(message);
    }
}

#[test]
fn a_bot_that_passes_the_memory_limit_crashes_with_that_reason() {
    let folder = Sandbox::new();
    let bot =
        puppet("case $word$game in shoot2) kept=$(head -c 60000000 /dev/zero | tr '\\0' x); esac");
    folder.ok(&format!(
        "{SMALL} --strategies mine --bot mine={bot} --memory-limit 40M --move-timeout 60s --out run"
    ));
    let outcomes = folder
        .rows("run/games.csv")
        .into_iter()
        .map(|row| row["outcome"].clone());
    assert_eq!(outcomes.collect::<Vec<_>>(), ["finished", "crash"]);
    assert!(
        folder
            .read("run/forfeits.log")
            .contains("passed its limit of 40MB of memory")
    );
}
