use std::fs;

use crate::support::{Sandbox, has_tool, may_run, quoted, repository};

const SMALL: &str = "--board 5x5 --fleet 3,2 --games 8 --no-sandbox";

fn starter() -> String {
    fs::read_to_string(repository("bots/starter.py")).unwrap()
}

fn column(sandbox: &Sandbox, folder: &str, name: &str) -> String {
    let mut rows = sandbox.rows(&format!("{folder}/grades.csv"));
    rows.sort_by_key(|row| row["entrant"].clone());
    rows.iter()
        .map(|row| &row[name][..])
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_example_goes_as_its_page_says_and_nothing_private_is_handed_out() {
    let has_tools = ["python3", "node", "cc"]
        .iter()
        .all(|tool| has_tool(tool, "the example contest"));
    if !has_tools
        || !may_run(
            bship_bots::Sandbox::probe().is_ok(),
            "a sandbox",
            "the example contest",
        )
    {
        return;
    }
    let sandbox = Sandbox::new();
    let page = fs::read_to_string(repository("docs/contest.md")).unwrap();
    let commands = page
        .lines()
        .filter_map(|line| line.strip_prefix("bship-bench "));
    let printed: Vec<_> = commands
        .map(|command| {
            sandbox
                .ok(&command.replace("examples/class", &quoted("examples/class")))
                .stdout
        })
        .collect();
    assert!(
        printed[1].contains("Played 0 pairings, and kept 10."),
        "{}",
        printed[1]
    );
    assert_eq!(
        column(&sandbox, "term1", "entrant"),
        "ada-byron ben dee eve flo"
    );
    assert_eq!(
        column(&sandbox, "term1", "status"),
        "played played played did-not-start retired"
    );
    assert!(column(&sandbox, "term1", "problem").contains("crash (error output: KeyError"));
    assert!(column(&sandbox, "term1", "id").starts_with("4711 "));
    let seed = sandbox.json("term1/run.json")["settings"]["seed"]
        .as_str()
        .unwrap()
        .to_owned();
    let own = sandbox
        .files("term1/entrants")
        .into_iter()
        .map(|label| format!("entrants/{label}/report.html"));
    for name in own.chain(
        sandbox
            .files("term1/public")
            .iter()
            .map(|name| format!("public/{name}")),
    ) {
        let text = sandbox.read(&format!("term1/{name}"));
        for secret in [
            &seed,
            "examples/class",
            "bship-entries",
            "_4711",
            "byron-4711",
            "term1",
        ] {
            assert!(!text.contains(secret), "{name} has {secret}");
        }
        assert_eq!(text.contains("KeyError"), name.contains("/flo/"), "{name}");
        assert_eq!(
            text.contains("opening_book"),
            name.contains("/eve/"),
            "{name}"
        );
        assert_eq!(text.contains("python3"), name.contains("/eve/"), "{name}");
    }
    let ben = sandbox.read("term1/entrants/ben/report.html");
    for part in ["With luck taken out", "What to try next", "Shots by <b>ben"] {
        assert!(ben.contains(part), "{part}");
    }
}

#[test]
fn a_contest_that_is_run_again_plays_only_what_changed_and_ends_as_a_fresh_one() {
    if !has_tool("python3", "a contest run again") {
        return;
    }
    let sandbox = Sandbox::new();
    let run = |flags: &str| {
        let json = sandbox
            .ok(&format!("contest entries {SMALL} --seed 7 --json {flags}"))
            .json();
        ["pairings_played", "pairings_kept"].map(|key| json[key].as_u64().unwrap())
    };
    let assert_as_fresh = |folder: &str| {
        run(&format!("--out {folder} --threads 1"));
        let pages = sandbox.files(&format!("{folder}/entrants"));
        assert_eq!(pages, sandbox.files("run/entrants"));
        let files = [
            "grades.csv",
            "duels.csv",
            "public/report.html",
            "entrants/ada/report.html",
        ];
        for name in files {
            assert!(
                sandbox.read(&format!("run/{name}")) == sandbox.read(&format!("{folder}/{name}")),
                "{name}"
            );
        }
    };
    for name in ["ada.py", "=cy;=1.py", "dee/bot.py"] {
        sandbox.write(&format!("entries/{name}"), starter());
    }
    let late_crash = starter().replace(
        "elif word == \"game\":",
        "elif word == \"game\":\n        assert int(rest[0]) < 3",
    );
    sandbox.write("entries/ben.py", late_crash);
    assert_eq!(run("--out run --threads 4"), [6, 0]);
    assert_eq!(
        column(&sandbox, "run", "status"),
        "played retired played played"
    );
    assert_eq!(
        column(&sandbox, "run", "name"),
        "ada.py ben.py '=cy;'=1.py dee"
    );
    assert_eq!(column(&sandbox, "run", "forfeits"), "0 11 0 0");
    assert_as_fresh("first");

    // A run that is refused, or that has too few entries, leaves the grades.
    let grades = sandbox.read("run/grades.csv");
    let refused = sandbox.run(&format!(
        "contest entries {SMALL} --repeats waste --out run"
    ));
    refused
        .exits(2)
        .says("repeats is waste here")
        .says("--force");
    sandbox.write("broken/ada.py", "(");
    sandbox
        .run(&format!("contest broken {SMALL} --out run"))
        .exits(1)
        .says("0 of 1 started");
    assert_eq!(sandbox.read("run/grades.csv"), grades);

    sandbox.write("entries/ben.py", starter());
    fs::remove_dir_all(sandbox.path("entries/dee")).unwrap();
    assert_eq!(run("--out run --threads 4"), [2, 1]);
    assert_as_fresh("second");
    assert_eq!(sandbox.read("run/earlier-grades/1.csv"), grades);

    // Nothing that an entry has seen helps its next version.
    let before = sandbox.read("run/records.jsonl");
    sandbox.write("entries/ada.py", starter() + "# a remark\n");
    assert_eq!(run("--out run"), [2, 1]);
    assert_ne!(
        before.lines().next(),
        sandbox.read("run/records.jsonl").lines().next()
    );
}

#[cfg(unix)]
#[test]
fn a_contest_that_is_killed_loses_no_grade_and_no_kept_pairing() {
    if !has_tool("python3", "a killed contest") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("entries/ada.py", starter());
    sandbox.write("entries/ben.py", starter());
    let command = format!("contest entries {SMALL} --move-timeout 1h --out run --json");
    sandbox.ok(&command);
    let grades = sandbox.read("run/grades.csv");
    sandbox.write(
        "entries/cy.py",
        "import sys\nprint('ready', flush=True)\nsys.stdin.read()",
    );
    let mut child = sandbox
        .command(&command)
        .env("TMPDIR", sandbox.path(""))
        .spawn()
        .unwrap();
    let has_begun =
        || sandbox.path("run/.earlier").exists() && !sandbox.path("run/standings.csv").exists();
    crate::support::wait_until(has_begun);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.read("run/grades.csv"), grades);
    fs::remove_file(sandbox.path("entries/cy.py")).unwrap();
    assert_eq!(sandbox.ok(&command).json()["pairings_played"], 0);
    assert_eq!(sandbox.read("run/grades.csv"), grades);
}

#[test]
fn the_grades_name_each_entrys_own_error() {
    if !has_tool("python3", "the errors in the grades") {
        return;
    }
    let sandbox = Sandbox::new();
    let entries = [
        ("syntax", "def f(:", "(error output: SyntaxError: "),
        ("module", "import nmupy", "No module named 'nmupy')"),
        ("formula", "exit('=1;=2')", ": =1;'=2)"),
        ("long", "exit('x' * 999)", "xx…)"),
        ("silent", "exit(3)", "status 3 before it said 'ready'"),
    ];
    sandbox.write("entries/sound.py", starter());
    for (name, code, _) in entries {
        sandbox.write(&format!("entries/{name}.py"), code);
    }
    sandbox.ok(&format!(
        "contest entries {SMALL} --players random --start-timeout 1m --out run"
    ));

    let rows = sandbox.rows("run/grades.csv");
    for (name, _, cause) in entries {
        let row = rows.iter().find(|row| row["entrant"] == name).unwrap();
        let problem = &row["problem"];
        assert!(problem.contains(cause), "{problem}");
        assert!(problem.chars().count() < 300, "{problem}");
    }
}
