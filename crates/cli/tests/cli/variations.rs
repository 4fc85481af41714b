use crate::support::{Sandbox, has_tool};

/// It shoots every cell twice, and leaves if a second shot is not marked as a repeat.
const TWICE: &str = r#"
import sys
for line in sys.stdin:
    word, *rest = line.split()
    if word == "rules":
        assert "repeats=waste" in rest
        print("ready", flush=True)
    elif word == "game":
        fired = heard = 0
    elif word == "shoot":
        print(fired // 2 % 4, fired // 8 % int(sys.argv[1]), flush=True)
        fired += 1
    elif word == "result":
        assert (rest[2:] == ["miss", "repeat=1"]) == (heard % 2 == 1) or heard >= 8
        heard += 1
"#;

#[test]
fn wasted_repeats_count_as_shots_and_a_forfeit_is_still_worse() {
    if !has_tool("python3", "wasted repeats") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("twice.py", TWICE);
    let run = "--board 4x4 --fleet 4,2 --repeats waste --games 6 --record --strategies twice,stuck \
               --bot twice='python3 twice.py 4' --bot stuck='python3 twice.py 1' --out run --resume";
    sandbox
        .ok(run)
        .says("had not sunk the fleet after 160 shots");
    let games = sandbox.rows("run/games.csv");
    for (row, record) in games.iter().zip(sandbox.read("run/records.jsonl").lines()) {
        let shots: usize = row["shots"].parse().unwrap();
        match &row["strategy"][..] {
            "twice" => assert_eq!(shots, 2 * record.matches("miss repeat").count() + 1),
            _ => assert_eq!(shots, 161),
        }
    }
    sandbox.ok(&run.replace("--games 6", "--games 7"));
    sandbox
        .ok("replay run --strategy twice")
        .prints("A1 miss repeat");
    sandbox
        .run(&run.replace("--repeats waste", ""))
        .exits(2)
        .says("repeats is not set here");
}

#[test]
fn the_new_rules_are_recorded_only_where_they_are_in_force() {
    let sandbox = Sandbox::new();
    let settings = |flags: &str| {
        let run = format!("--strategies hunt,density --games 20 --json {flags}");
        sandbox.ok(&run).json()["settings"].take()
    };
    let plain = settings("--repeats forfeit --out plain");
    assert!(plain.get("salvo").is_none() && plain.get("repeats").is_none());
    let fixed = settings("--salvo 1 --repeats waste --out fixed");
    assert_eq!(
        format!("{} {} {}", fixed["turns"], fixed["salvo"], fixed["repeats"]),
        r#""salvo" 1 "waste""#
    );
    // A salvo of one is a single shot, and these strategies repeat none.
    assert_eq!(
        sandbox.read("plain/games.csv"),
        sandbox.read("fixed/games.csv")
    );
    sandbox
        .ok("compare plain fixed")
        .prints("salvo was not given");
    sandbox
        .run("--salvo 3 --turns alternate")
        .exits(2)
        .says("leave out --turns");
}
