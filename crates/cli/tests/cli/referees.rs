use crate::programs::{GRANDCHILD, command, run_watching_grandchildren, script};
use crate::support::{Sandbox, has_tool};

fn shell(code: &str) -> String {
    command(&["sh", "-c", code, "sh"])
}

const ALL_WON: &str = r#"echo "{\"wins\": $3, \"losses\": 0, \"draws\": 0}""#;

#[test]
fn the_example_referee_ranks_its_players_the_same_at_any_thread_count() {
    if !has_tool("python3", "the example referee") {
        return;
    }
    let sandbox = Sandbox::new();
    let call = format!(
        "tournament --referee {}",
        script("python3", "bots/referee.py")
    );
    for threads in [1, 3] {
        let players = "--players random,greedy,perfect";
        sandbox.ok(&format!(
            "{call} {players} --threads {threads} --out {threads}"
        ));
    }
    assert_eq!(
        sandbox.read("1/pairings.csv"),
        sandbox.read("3/pairings.csv")
    );
    assert_eq!(sandbox.rows("1/standings.csv")[0]["player"], "perfect");
    sandbox
        .run(&format!("{call} --players random,clever"))
        .exits(1)
        .says("unknown player 'clever'");
}

#[test]
fn a_failed_pairing_is_named_and_the_others_are_kept() {
    for (misdeed, message) in [
        ("exit 0", "reported no games"),
        ("echo {oops; exit 0", "printed '{oops'"),
        ("set -- a b 4", "reported 4 of the 5 games"),
        ("printf 'no such %s' robot >&2; exit 1", "no such robot"),
    ] {
        let sandbox = Sandbox::new();
        let referee = shell(&format!(
            "case $1$2 in *broken*) {misdeed}; esac; {ALL_WON}"
        ));
        let players = "--gauntlet one --players two,broken";
        let call = format!("tournament --referee {referee} {players} --games 5 --out run");
        sandbox.run(&call).exits(1).says("broken").says(message);
        let rows = sandbox.rows("run/pairings.csv");
        let kept: Vec<_> = rows
            .iter()
            .map(|row| (&*row["player"], &*row["wins"]))
            .collect();
        assert_eq!(kept, [("one", "5"), ("two", "0")]);
    }
}

#[test]
fn a_referee_that_cannot_start_gives_no_table() {
    let output = Sandbox::new().run("tournament --referee ./no-such-referee --players a,b");
    assert!(
        !output
            .exits(1)
            .says("could not be started")
            .stdout
            .contains("wins")
    );
}

#[test]
fn a_referee_that_never_ends_is_stopped_with_its_children() {
    let referee = shell(&format!("{GRANDCHILD} wait"));
    let call = format!("tournament --referee {referee} --players a,b");
    run_watching_grandchildren(&format!("{call} --match-timeout 1s"), None)
        .exits(1)
        .says("did not finish within 1s");
    for signal in ["INT", "TERM"] {
        run_watching_grandchildren(&call, Some(signal)).exits(130);
    }
}

#[test]
fn a_longer_match_that_fails_leaves_the_shorter_one() {
    let sandbox = Sandbox::new();
    let referee = shell(&format!("[ -e broken ] && exit 3; {ALL_WON}"));
    let call = format!("tournament --referee {referee} --players a,b --out run --resume");
    let wins = || sandbox.rows("run/pairings.csv")[0]["wins"].clone();
    sandbox.ok(&format!("{call} --games 5"));
    sandbox.write("broken", "");
    sandbox.run(&format!("{call} --games 9")).exits(1);
    assert_eq!(wins(), "5");
    std::fs::remove_file(sandbox.path("broken")).unwrap();
    sandbox.ok(&format!("{call} --games 9"));
    assert_eq!(wins(), "9");
}
