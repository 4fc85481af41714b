use crate::programs::{
    GRANDCHILD, command, puppet, run_watching_grandchildren, script, through_shell,
};
use crate::support::{Output, Sandbox, has_tool, repository};

const SMALL: &str = "--board 5x3 --fleet 3,2 --strategies random";

/// The games that `mine` forfeited, each with its cause.
fn forfeits(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox
        .rows(&format!("{folder}/games.csv"))
        .iter()
        .filter(|row| row["strategy"] == "mine" && row["outcome"] != "finished")
        .map(|row| format!("{} {}", row["game"], row["outcome"]))
        .collect()
}

#[test]
fn the_starters_play_the_same_duels_at_any_thread_count() {
    if !has_tool("python3", "the starters' duels") || !has_tool("node", "the starters' duels") {
        return;
    }
    let sandbox = Sandbox::new();
    let bots = format!(
        "--bot py={} --bot js={} --bot placer={}",
        script("python3", "bots/starter.py"),
        script("node", "bots/starter.js"),
        script("python3", "bots/placer.py"),
    );
    for threads in [1, 2] {
        sandbox.ok(&format!(
            "tournament {bots} --games 20 --seed 1 --threads {threads} --out {threads}"
        ));
    }
    assert_eq!(sandbox.read("1/duels.csv"), sandbox.read("2/duels.csv"));
    let duels = sandbox.rows("1/duels.csv");
    assert_eq!(duels.len(), 60);
    assert!(duels.iter().all(|duel| duel["outcome"] == "finished"));
    assert_eq!(sandbox.rows("1/standings.csv")[2]["player"], "placer");
}

#[test]
fn a_bot_that_fails_in_one_game_of_ten_loses_those_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let bot = puppet(
        "case $word:$game in shoot:10) echo 9 9;; result:20) echo hello;; \
         shoot:30) echo IndexError >&2; exit 1;; result:40 | end:*5) exit 1; esac",
    );
    for threads in [1, 3] {
        sandbox
            .ok(&format!(
                "{SMALL} --bot mine={bot} --games 45 --threads {threads} --out {threads}"
            ))
            .says("forfeits.log");
    }
    assert_eq!(
        forfeits(&sandbox, "1"),
        ["10 illegal", "20 protocol", "30 crash", "40 crash"]
    );
    assert_eq!(sandbox.read("1/games.csv"), sandbox.read("3/games.csv"));
    for shard in 1..=2 {
        sandbox.ok(&format!(
            "{SMALL} --bot mine={bot} --games 45 --shard {shard}/2 --out s{shard}"
        ));
    }
    sandbox.ok("merge s2 s1 --out merged");
    sandbox.ok(&format!(
        "{SMALL} --bot mine={bot} --games 35 --out resumed"
    ));
    sandbox.ok(&format!(
        "{SMALL} --bot mine={bot} --games 45 --out resumed --resume"
    ));
    for folder in ["3", "merged", "resumed"] {
        sandbox.ok(&format!("report {folder}"));
        let page = sandbox.read(&format!("{folder}/report.html"));
        assert!(
            page.contains("In game 30 it exited with status 1"),
            "{folder}"
        );
        assert!(page.contains("In game 20 it said 'hello'"), "{folder}");
    }
    let log = sandbox.read("3/forfeits.log");
    for part in [
        "< 9 9",
        "said 'hello'",
        "exited with status 1",
        "IndexError",
    ] {
        assert!(log.contains(part), "no {part} in {log}");
    }
}

#[test]
fn stalls_and_floods_are_forfeits_and_the_log_keeps_only_the_first_few() {
    for (misdeed, cause) in [("sleep 600", "timeout"), ("cat /dev/zero", "protocol")] {
        let sandbox = Sandbox::new();
        let bot = puppet(&format!("case $word in shoot) {misdeed}; esac"));
        let limit = if cause == "timeout" { "20ms" } else { "60s" };
        sandbox.ok(&format!(
            "{SMALL} --bot mine={bot} --games 6 --move-timeout {limit} --out run"
        ));
        let expected: Vec<_> = (1..=6).map(|game| format!("{game} {cause}")).collect();
        assert_eq!(forfeits(&sandbox, "run"), expected);
        assert_eq!(
            sandbox.read("run/forfeits.log").matches("> shoot").count(),
            3
        );
    }
}

#[test]
fn an_illegal_fleet_loses_the_duel() {
    let sandbox = Sandbox::new();
    let bot = puppet("case $word in rules) echo ready place; continue;; place) echo 0 0 h; esac");
    sandbox.ok(&format!(
        "tournament --players random --bot mine={bot} --games 4 --out run"
    ));
    let duels = sandbox.rows("run/duels.csv");
    let ends: Vec<_> = duels
        .iter()
        .map(|d| (&*d["winner"], &*d["outcome"]))
        .collect();
    assert_eq!(ends, [("random", "illegal"); 4]);
}

#[test]
fn a_bot_that_cannot_start_stops_the_run_before_the_first_game() {
    let sandbox = Sandbox::new();
    for (bot, limit, message) in [
        (command(&["./no-such-bot"]), "60s", "could not be started"),
        (
            puppet("printf 'No module %s' numpy >&2; exit 1"),
            "60s",
            "No module numpy",
        ),
        (puppet("sleep 600"), "50ms", "--start-timeout"),
    ] {
        for job in [SMALL, "tournament --players random"] {
            let call = format!("{job} --bot mine={bot} --start-timeout {limit} --out run");
            sandbox.run(&call).exits(1).says(message);
            assert!(!sandbox.path("run/run.json").exists());
        }
    }
}

#[test]
fn a_configs_bot_runs_in_the_configs_folder() {
    let sandbox = Sandbox::new();
    let source = std::fs::read(repository("crates/bots/tests/bots/puppet.sh")).unwrap();
    sandbox.write("class/my bot.sh", source);
    sandbox.write("class/run.toml", "[bot]\nmine = ['sh', 'my bot.sh']\n");
    sandbox.ok(&format!(
        "{SMALL} --config class/run.toml --games 3 --out run"
    ));
    assert_eq!(sandbox.rows("run/games.csv").len(), 6);
    assert!(forfeits(&sandbox, "run").is_empty());
}

#[test]
fn nothing_that_a_bot_is_given_holds_the_runs_seed() {
    let sandbox = Sandbox::new();
    let bot = puppet("echo \"$line\" >>seen; case $word in bship) env >>seen; esac");
    sandbox.ok(&format!(
        "{SMALL} --bot mine={bot} --games 3 --seed 918273645 --out run"
    ));
    let seen = sandbox.read("seen");
    assert!(seen.contains("game 3 seed=") && !seen.contains("918273645"));
}

#[test]
fn a_class_of_bots_plays_under_a_low_limit_on_open_files() {
    let sandbox = Sandbox::new();
    let bots: String = (0..12)
        .map(|n| format!(" --bot b{n}={}", puppet("")))
        .collect();
    let call = format!("tournament {bots} --board 2x1 --fleet 2 --games 2 --threads 1 --out run");
    let limited = through_shell(&sandbox, r#"ulimit -S -n 32; exec "$@""#, &call);
    Output::from(limited.wait_with_output().unwrap()).exits(0);
    assert!(!sandbox.path("run/forfeits.log").exists());
}

#[test]
fn no_process_outlives_a_finished_run() {
    let bot = puppet(&format!("case $word in bship) {GRANDCHILD} esac"));
    run_watching_grandchildren(&format!("{SMALL} --bot mine={bot} --games 20"), None).exits(0);
}

#[test]
fn no_process_outlives_a_signal_while_a_bot_starts_or_thinks() {
    for word in ["rules", "shoot"] {
        let bot = puppet(&format!("case $word in {word}) {GRANDCHILD} wait; esac"));
        let call = format!("{SMALL} --bot mine={bot} --start-timeout 60s --move-timeout 60s");
        for (signal, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
            let output = run_watching_grandchildren(&call, Some(signal));
            assert_eq!(output.status, status, "{word} {signal}: {}", output.stderr);
            assert!(!output.stderr.contains("forfeited"), "{}", output.stderr);
        }
    }
}

#[test]
fn the_guide_leads_from_an_empty_folder_to_a_ranked_bot() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let guide = read("docs/bots.md");
    let starter = read("bots/starter.py");
    assert!(guide.contains(&format!("```python\n{starter}```")));
    if !has_tool("python3", "the guide's commands") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", starter);
    let (tutorial, _) = guide.split_once("\n## Commands").unwrap();
    let calls: Vec<_> = tutorial
        .lines()
        .filter_map(|l| l.strip_prefix("bship-bench "))
        .collect();
    assert_eq!(calls.len(), 4);
    for call in calls {
        let output = sandbox.ok(&call.replace("--games 1000", "--games 10"));
        assert!(!output.stderr.contains("forfeit"), "{}", output.stderr);
    }
}

#[test]
fn the_printed_command_repeats_a_forfeit_of_a_bot_from_a_config_in_another_folder() {
    let sandbox = Sandbox::new();
    let stalls = "while read word rest; do [ $word = rules ] && echo ready; done";
    sandbox.write("class/bot.sh", stalls);
    sandbox.write(
        "class/run.toml",
        "move-timeout = '50ms'\n[bot]\nmine = 'sh bot.sh'\n",
    );
    let told = sandbox
        .ok("--strategies mine --config class/run.toml --games 1 --out run")
        .stderr;
    let command = told
        .lines()
        .find_map(|line| line.split_once("bship-bench replay"));
    let replayed = sandbox.ok(&format!("replay{}", command.unwrap().1));
    replayed.says("50ms").prints("it ends as recorded");
}

#[test]
fn a_closed_pipe_does_not_turn_a_failed_check_into_a_pass() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random --games 1 --out run");
    sandbox.plant_games("run", "1,random,17,finished\n");
    for call in ["check-bot false", "replay run"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(call).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{call}");
    }
}
