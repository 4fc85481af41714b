//! `--match` in the command, with bots that learn and bots that know nothing of it.

use crate::support::{Sandbox, has_tool, quoted, repository};

const SMALL: &str = "--board 5x4 --fleet 3,2";

/// Knows only the first release's lines, and begins its sweep one cell later with each game that
/// its process has seen.
const DRIFTER: &str = r#"
games=0
while read -r word rest; do
    eval "$1"
    case $word in
    rules) echo ready ;;
    game) cell=$games games=$((games + 1)) ;;
    shoot) echo "$((cell % 5)) $((cell / 5 % 4))"; cell=$((cell + 1)) ;;
    bship | result | enemy | end) ;;
    quit) exit 0 ;;
    *) exit 1 ;;
    esac
done
"#;
const DRIFT: &str = "--bot drifter='sh drifter.sh'";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("drifter.sh", DRIFTER);
    sandbox.write(
        "learner.py",
        std::fs::read(repository("bots/learner.py")).unwrap(),
    );
    sandbox
}

/// Leaves so many of a journal's lines, as a kill would.
fn cut(sandbox: &Sandbox, file: &str, lines: usize) {
    sandbox.write(
        file,
        sandbox
            .read(file)
            .split_inclusive('\n')
            .take(lines)
            .collect::<String>(),
    );
}

#[test]
fn threads_shards_and_a_resume_within_a_match_give_the_same_bytes() {
    let sandbox = sandbox();
    let run = format!("{SMALL} --strategies density {DRIFT} --match 6 --record --luck-adjusted");
    sandbox
        .ok(&format!("{run} --games 42 --threads 1 --out whole"))
        .prints("in matches of 6");
    sandbox.ok(&format!("{run} --games 42 --threads 3 --out threads"));
    sandbox.assert_same_run("whole", "threads");

    for shard in 1..=3 {
        sandbox.ok(&format!(
            "{run} --games 42 --shard {shard}/3 --out s{shard}"
        ));
    }
    sandbox.ok("merge s3 s1 s2 --out merged");
    sandbox.assert_same_run("whole", "merged");

    sandbox.ok(&format!("{run} --games 18 --out resumed"));
    cut(&sandbox, "resumed/games.csv", 1 + 2 * 9);
    sandbox.ok(&format!("{run} --games 42 --out resumed --resume"));
    sandbox.assert_same_run("whole", "resumed");
    let other = run.replace("--match 6", "--match 7");
    sandbox
        .run(&format!("{other} --games 42 --out resumed --resume"))
        .exits(2)
        .says("match is 7 here but 6 in that run");

    let curve = sandbox.read("whole/learning.csv");
    assert!(curve.starts_with("strategy,game_in_match,mean,ci_low,ci_high\ndensity,1,"));
    assert_eq!(curve.lines().count(), 1 + 2 * 6);
    assert!(
        sandbox
            .read("whole/report.html")
            .contains("id=\"learning\"")
    );
}

#[test]
fn a_tournament_in_matches_goes_on_from_any_game_and_takes_new_players() {
    let sandbox = sandbox();
    let run = format!("tournament {SMALL} {DRIFT} --match 3 --record --seed 1");
    let all = format!("{run} --players random,density,hunt --games 9");
    sandbox.ok(&format!("{all} --threads 1 --out whole"));
    for lines in [2, 8, 22, 53] {
        sandbox.ok(&format!("{all} --threads 3 --out cut --force"));
        cut(&sandbox, "cut/duels.csv", lines);
        sandbox.ok(&format!("{all} --out cut --resume"));
        sandbox.assert_same_run("whole", "cut");
    }
    sandbox.ok(&format!(
        "{run} --players random,hunt --games 6 --out grown"
    ));
    cut(&sandbox, "grown/duels.csv", 14);
    sandbox.ok(&format!(
        "{run} --players random,hunt --games 6 --out grown --resume"
    ));
    sandbox.ok(&format!("{all} --out grown --resume"));
    sandbox.assert_same_run("whole", "grown");

    let quick = format!(
        "tournament {SMALL} --players random,density,hunt --match 7 --until-decided --margin 10"
    );
    sandbox.ok(&format!("{quick} --threads 1 --out one"));
    sandbox.ok(&format!("{quick} --threads 3 --out three"));
    cut(&sandbox, "three/duels.csv", 100);
    sandbox.ok(&format!("{quick} --out three --resume"));
    sandbox.assert_same_run("one", "three");
    for row in sandbox.rows("one/pairings.csv") {
        assert_eq!(row["games"].parse::<u64>().unwrap() % 7, 0, "{row:?}");
    }
}

#[test]
fn a_game_is_played_again_after_those_that_taught_it() {
    let sandbox = sandbox();
    sandbox.ok(&format!(
        "{SMALL} --strategies random {DRIFT} --match 5 --games 20 --out run"
    ));
    let replay = format!("replay run --strategy drifter --game 9 {DRIFT} --json");
    assert!(
        sandbox.ok(&replay).json()["shots"][0]
            .as_str()
            .unwrap()
            .starts_with("D1 ")
    );
    sandbox.ok(&format!("review run --against random {DRIFT}"));
    sandbox.ok(&format!("report run --luck-adjusted {DRIFT}"));
    sandbox.ok(&format!(
        "tournament {SMALL} --players random {DRIFT} --match 5 --games 10 --out cup"
    ));
    let duel = sandbox
        .ok(&format!("replay cup --game 8 {DRIFT} --json"))
        .json();
    assert!(duel["shots"][1][0].as_str().unwrap().starts_with("C1 "));
}

#[test]
fn compare_goes_by_matches_as_a_run_does() {
    let sandbox = Sandbox::new();
    let run = format!("{SMALL} --games 120 --match 10");
    let both = sandbox
        .ok(&format!("{run} --strategies hunt,density --json"))
        .json();
    sandbox.ok(&format!("{run} --strategies density --out old"));
    sandbox.ok(&format!("{run} --strategies hunt --out new"));
    let compared = sandbox
        .ok("compare old new --pair density=adjacency-tactics --json")
        .stdout;
    assert!(
        compared.contains(&both["head_to_head"][0]["difference_low"].to_string()),
        "{compared}"
    );
    sandbox.ok(&format!(
        "{SMALL} --games 120 --strategies hunt --out plain"
    ));
    sandbox
        .ok("compare plain new")
        .prints("matches differ in length");
}

#[test]
fn a_bot_that_stalls_is_retired_without_playing_out_its_match() {
    let sandbox = sandbox();
    let bot = "--bot crasher=\"sh drifter.sh '[ \\$word = shoot ] && echo >>crashes && exit 1'\"";
    let run = format!(
        "tournament {SMALL} --players random {bot} --match 200 --games 200 --retire-after 3"
    );
    sandbox.ok(&run).prints("crasher was retired");
    assert_eq!(sandbox.read("crashes").len(), 3);
}

#[test]
fn the_example_bot_learns_in_a_benchmark_and_a_contest() {
    if !has_tool("python3", "the learning bot") {
        return;
    }
    let sandbox = sandbox();
    sandbox.write("one.txt", "B2-B4 D1-E1");
    let flags = format!("{SMALL} --layouts one.txt --match 4 --games 8");
    sandbox.ok(&format!(
        "{flags} --strategies random --bot py='python3 learner.py' --out run"
    ));
    let curve = |file, label: &str| {
        let rows = sandbox
            .rows(file)
            .into_iter()
            .filter(|row| row["strategy"] == label);
        rows.map(|row| row["mean"].parse::<f64>().unwrap())
            .collect::<Vec<_>>()
    };
    let shots = curve("run/learning.csv", "py");
    assert!(shots[0] > 5.0 && shots[1..] == [5.0; 3], "{shots:?}");

    sandbox.write("class/ada.py", sandbox.read("learner.py"));
    let contest =
        format!("contest class {flags} --players random --no-sandbox --seed 1 --out term");
    sandbox.ok(&contest);
    assert_eq!(curve("term/public/learning.csv", "ada")[1..], [1.0; 3]);
    sandbox.ok(&contest).prints("Played 0 pairings");
}

#[test]
fn check_bot_tells_a_learner_from_a_bot_that_fails_to_forget() {
    let sandbox = sandbox();
    let check = format!("check-bot {SMALL} --games 10");
    sandbox
        .run(&format!("{check} sh drifter.sh"))
        .exits(1)
        .prints("says 'ready learn'");
    sandbox
        .ok(&format!("{check} --match 4 sh drifter.sh"))
        .prints("ok    matches");
    if !has_tool("python3", "the learning bot") {
        return;
    }
    sandbox
        .ok(&format!("{check} python3 {}", quoted("bots/learner.py")))
        .prints("what it learned changed");
    for (text, slip, status, finding) in [
        ("\"enemy\"", "\"foe\"", 0, "warn  matches"),
        (
            "int(rest[3 * ship + 1])",
            "int(rest[0])",
            1,
            "in game 2 of a match it exited",
        ),
        (
            "seen[cell]",
            "seen[cell] * random.random()",
            1,
            "of the same match again",
        ),
    ] {
        sandbox.write("slip.py", sandbox.read("learner.py").replace(text, slip));
        sandbox
            .run(&format!("{check} python3 slip.py"))
            .exits(status)
            .prints(finding);
    }
}

#[test]
fn games_that_do_not_fit_their_matches_are_refused() {
    let sandbox = Sandbox::new();
    let many = (1..=11)
        .map(|samples| format!("monte-carlo:samples={samples}"))
        .collect::<Vec<_>>()
        .join(",");
    for (call, remedy) in [
        ("--match 7 --games 100", "give --games 105"),
        ("--match 0", "from 1 to 10000"),
        (
            "--match 10 --games 20 --shard 1/3",
            "2 matches cannot fill 3 shards",
        ),
        (
            &format!("--match 10000 --strategies {many}"),
            "at most 9090",
        ),
        ("tournament --match 3 --games 10", "give --games 12"),
        (
            "tournament --match 2 --arena tic-tac-toe",
            "only to Battleship",
        ),
        ("play --match 2 --arena tic-tac-toe", "only to Battleship"),
    ] {
        sandbox.run(call).exits(2).says(remedy);
    }
    sandbox.write(
        "run.toml",
        "match = 7\nstrategies = [\"random\"]\nboard = \"2x1\"\nfleet = [1]",
    );
    assert_eq!(
        sandbox.ok("--config run.toml --json --out run").json()["settings"]["games"],
        10_003
    );
    sandbox.write(
        "run/run.json",
        sandbox
            .read("run/run.json")
            .replace("\"match\": 7", "\"match\": 8"),
    );
    sandbox
        .run("report run")
        .exits(2)
        .says("do not fit its matches");
}
