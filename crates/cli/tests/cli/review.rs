//! `review`: players with a planted flaw, the figures of a run, and one game's log.

use std::fs;

use bship_bench::{Benchmark, Cell, Entry, Review, Rng, Rules, Ship, Strategy, View};
use serde_json::Value;

use crate::support::{Sandbox, has_tool, quoted, repository};

/// Shoots the cell under the most placements, but for its flaw.
struct Planted(&'static str);

impl Strategy for Planted {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let board = view.rules().board();
        let open = view.unexplained_hits();
        let afloat = view.ships_afloat();
        let mut hunt = vec![0u64; board.area()];
        let mut chase = vec![0u64; board.area()];
        for ship in afloat.iter().flat_map(|&length| Ship::all(board, length)) {
            if ship
                .cells()
                .all(|cell| view.is_unshot(cell) || open.contains(cell))
            {
                let hits = ship.cells().filter(|&cell| open.contains(cell)).count();
                let map = if hits == 0 { &mut hunt } else { &mut chase };
                ship.cells()
                    .for_each(|cell| map[board.index(cell)] += 1 << (4 * hits));
            }
        }
        let mut cells = view.unshot().to_vec();
        rng.shuffle(&mut cells);
        let hunted = |cell: Cell| hunt[board.index(cell)];
        let chased = |cell: Cell| chase[board.index(cell)];
        let best = |key: &dyn Fn(Cell) -> (u64, u64)| {
            *cells.iter().max_by_key(|&&cell| key(cell)).unwrap()
        };
        let is_chasing = cells.iter().any(|&cell| chased(cell) > 0);
        let on_border = |cell| u64::from(board.neighbours(cell).count() < 4);
        let is_possible = |cell| u64::from(hunted(cell) + chased(cell) > 0);
        let by_a_hit = |cell| u64::from(board.neighbours(cell).any(|cell| open.contains(cell)));
        match self.0 {
            "impossible" if rng.below(4) == 0 => {
                best(&|cell| (1 - is_possible(cell), chased(cell) << 8 | hunted(cell)))
            }
            "no-line" if is_chasing => best(&|cell| (by_a_hit(cell), is_possible(cell))),
            _ if is_chasing => best(&|cell| (chased(cell), hunted(cell))),
            "no-parity" => best(&|cell| (is_possible(cell), 0)),
            "last-ship" if afloat.len() == 1 => best(&|cell| (is_possible(cell), 0)),
            "loves-border" => best(&|cell| (on_border(cell) * is_possible(cell), hunted(cell))),
            _ => best(&|cell| (hunted(cell), 0)),
        }
    }
}

const PLANTED: [(&str, &str); 5] = [
    ("no-parity", "should hunt on a checkerboard (parity)"),
    ("impossible", "should skip the impossible cells"),
    ("last-ship", "should search for the last ship"),
    ("loves-border", "should hunt less on the border"),
    ("no-line", "should follow the line"),
];

#[test]
fn the_first_sentence_names_a_planted_flaw() {
    let entries = PLANTED.map(|(name, _)| Entry::new(name, "has one flaw", move || Planted(name)));
    let run = Benchmark::new(Rules::classic()).entries(entries.clone());
    let run = run
        .strategies(PLANTED.map(|(name, _)| name))
        .games(12)
        .run()
        .unwrap();
    for (name, advice) in PLANTED {
        let review = Review::of(&run).entries(entries.clone()).strategies([name]);
        let text = review.against("density").run().unwrap().tables();
        assert!(text.starts_with(&format!("{name} {advice}")), "{text}");
    }
}

fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is no number"))
}

fn sum_of_parts(of: &Value) -> f64 {
    let misses = ["hunting", "finishing", "last_ship"].map(|phase| number(&of["misses"][phase]));
    misses.iter().sum::<f64>() + number(&of["forfeit_shots"])
}

/// The review's shots are the run's means, and its phases add up to them and to the gaps.
fn assert_adds_up(review: &Value, run: &Value) {
    let cells: f64 = run["settings"]["fleet"]
        .as_array()
        .unwrap()
        .iter()
        .map(number)
        .sum();
    let reviewed = review["strategies"].as_array().unwrap();
    let find = |label: &Value| {
        reviewed
            .iter()
            .find(|row| row["strategy"] == *label)
            .unwrap()
    };
    for summary in run["strategies"].as_array().unwrap() {
        let own = find(&summary["strategy"]);
        let other = find(&review["against"]);
        assert_eq!(own["games"], summary["games"]);
        assert!(
            (cells + sum_of_parts(own) - number(&summary["mean"])).abs() < 1e-3,
            "{own}"
        );
        if own != other {
            let gap = number(&own["mean"]) - number(&other["mean"]);
            assert!((sum_of_parts(&own["gap"]) - gap).abs() < 1e-9);
            assert!((number(&own["gap"]["mean"]) - gap).abs() < 1e-9);
        }
    }
}

const SMALL: &str = "--board 6x5 --fleet 3,2";

#[test]
fn a_review_is_the_same_from_records_from_play_and_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let run = format!("{SMALL} --strategies random,parity-hunt --games 130 --seed 3");
    sandbox.ok(&format!("{run} --out plain"));
    sandbox.ok(&format!("{run} --record --out recorded"));
    let review = sandbox.ok("review plain --json --threads 1 --html one.html");
    assert_eq!(
        review.stdout,
        sandbox
            .ok("review recorded --json --threads 3 --html three.html")
            .stdout
    );
    assert_eq!(sandbox.read("one.html"), sandbox.read("three.html"));
    assert!(!sandbox.read("one.html").contains("<script"));
    let review = review.json();
    assert_adds_up(&review, &sandbox.json("plain/run.json"));

    // The planner that was not in the run plays the games that it would have played there.
    let beside = sandbox.ok(&format!(
        "{SMALL} --strategies planner --games 130 --seed 3 --out p --json"
    ));
    let planner = &review["strategies"][2];
    assert!(
        (number(&planner["mean"]) - number(&beside.json()["strategies"][0]["mean"])).abs() < 1e-3
    );
    assert_eq!(
        (&planner["flaw"], &planner["impossible_shots"]),
        (&Value::Null, &0.0.into())
    );

    let example = &review["strategies"][0]["examples"][0];
    let record = sandbox.ok(&format!(
        "replay plain --strategy random --game {} --json",
        example["game"]
    ));
    let shots = record.json()["shots"].clone();
    let before = example["before"].as_array().unwrap();
    assert_eq!(shots.as_array().unwrap()[..before.len()], before[..]);
    assert!(
        shots[before.len()]
            .as_str()
            .unwrap()
            .starts_with(example["cell"].as_str().unwrap())
    );

    sandbox
        .ok("review plain --strategy parity --against random --games 120")
        .prints("the first 120 of the run's 130 games")
        .prints("only the first 100");
}

#[test]
fn every_kind_of_rules_adds_up() {
    let sandbox = Sandbox::new();
    for rules in [
        "--rules russian",
        "--board 5x5 --fleet 3,2 --turns salvo --reveal nothing",
        "--board 5x5 --fleet 2,2 --reveal every-hit --touching corners --placement edges",
        "--board 14x10 --fleet 9 --reveal sunk --salvo 3 --repeats waste",
        "--board 1x1 --fleet 1",
    ] {
        sandbox.ok(&format!(
            "{rules} --strategies adjacency-tactics --games 2 --force --out run"
        ));
        let review = sandbox.ok("review run --against density --json --html page.html");
        assert_adds_up(&review.json(), &sandbox.json("run/run.json"));
    }
}

#[test]
fn the_first_releases_folders_are_reviewed() {
    let sandbox = Sandbox::new();
    for folder in ["shard-2", "layouts"] {
        let path = format!("crates/cli/tests/fixtures/format-1/{folder}");
        let review = sandbox.ok(&format!(
            "review {} --against density --json",
            quoted(&path)
        ));
        let run = fs::read(repository(&path).join("run.json")).unwrap();
        assert_adds_up(&review.json(), &serde_json::from_slice(&run).unwrap());
        review.prints("which this run's were not");
    }
}

#[test]
fn forfeits_and_repeats_are_named() {
    struct Stuck;
    impl Strategy for Stuck {
        fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
            match view.shots().last() {
                Some(shot) if !view.history().len().is_multiple_of(3) => shot.cell(),
                _ => view.unshot()[0],
            }
        }
    }
    let rules = Rules::new(bship_bench::Board::new(4, 4).unwrap(), &[2]).unwrap();
    for (repeats, advice) in [
        (
            bship_bench::Repeats::Forfeit,
            "stop forfeiting: it forfeits 9 of 9 games",
        ),
        (
            bship_bench::Repeats::Waste,
            "remember which cells have been shot",
        ),
    ] {
        let entries = [Entry::new("stuck", "repeats itself", || Stuck)];
        let run = Benchmark::new(rules.clone().with_repeats(repeats)).entries(entries.clone());
        let run = run.strategies(["stuck"]).games(9).run().unwrap();
        let review = Review::of(&run).entries(entries).run().unwrap();
        assert!(
            review.advice("stuck").unwrap().contains(advice),
            "{}",
            review.tables()
        );
        let json: Value = serde_json::from_str(&review.json()).unwrap();
        let mean = run.summary()[0].mean.unwrap();
        assert!((2.0 + sum_of_parts(&json["strategies"][0]) - mean).abs() < 1e-3);
    }
}

#[test]
fn a_bot_is_played_again_only_by_the_command_that_is_given() {
    if !has_tool("python3", "review of a bot") {
        return;
    }
    let sandbox = Sandbox::new();
    let bot =
        shell_words::quote(&format!("mine=python3 {}", quoted("bots/starter.py"))).into_owned();
    sandbox.ok(&format!(
        "{SMALL} --strategies density --bot {bot} --games 5 --no-record --out run"
    ));
    sandbox
        .run("review run --strategy mine")
        .exits(2)
        .says("give --bot mine=COMMAND");
    let without = sandbox
        .ok("review run --json")
        .prints("give --bot mine=COMMAND");
    assert_eq!(without.json()["strategies"][1]["strategy"], "planner");
    let review = sandbox.ok(&format!("review run --bot {bot} --json"));
    assert_adds_up(&review.json(), &sandbox.json("run/run.json"));
}

#[test]
fn games_that_differ_from_the_runs_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "{SMALL} --strategies random --games 5 --seed 7 --out run"
    ));
    sandbox
        .run("review run --strategy density")
        .exits(2)
        .says("random");
    sandbox
        .run("review run --rules russian")
        .exits(2)
        .says("only with --log");
    sandbox.write(
        "run/run.json",
        sandbox.read("run/run.json").replace("\"7\"", "\"8\""),
    );
    sandbox
        .run("review run")
        .exits(1)
        .says("does not end as in games.csv");
    fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    sandbox.ok("review run").prints("could not be checked");
}

#[test]
fn a_log_has_its_luck_and_its_mistakes_apart() {
    let sandbox = Sandbox::new();
    let review = |log: &str| {
        let review = sandbox
            .run_with_input("review --log - --json", log)
            .exits(0);
        review.json()["strategies"][0].clone()
    };
    // The same poor shot, with two answers.
    let lucky = review("A1 hit");
    let unlucky = review("A1 miss");
    assert_eq!(lucky["mistakes"], unlucky["mistakes"]);
    assert!(
        number(&lucky["mistakes"]) > 0.1
            && number(&lucky["luck"]) < -1.0
            && number(&unlucky["luck"]) > 0.0
    );

    let log = "A2 miss\nB1 miss\nA1 miss\nE5 hit\nE6 miss\n";
    let found = review(log);
    assert_eq!(
        (&found["finished"], &found["impossible_shots"]),
        (&false.into(), &1.0.into())
    );
    assert_eq!(
        [&found["misses"]["hunting"], &found["misses"]["finishing"]],
        [3.0, 1.0]
    );
    assert_eq!(
        (&found["examples"][0]["cell"], &found["examples"][0]["cost"]),
        (&"A1".into(), &1.0.into())
    );
    let printed = sandbox
        .run_with_input("review --log -", log)
        .prints("In 5 shots so far, your mistakes cost");
    assert_eq!(
        Review::of_log(&Rules::classic(), log).unwrap().tables(),
        printed.stdout
    );

    assert_eq!(review("")["mean"], 0.0);
    sandbox
        .run_with_input("review --log -", "A2 miss\nB1 miss\nA1 hit")
        .exits(2)
        .says("line 3: no layout fits");
}
