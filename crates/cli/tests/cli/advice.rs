//! What a review says: its advice, its luck-adjusted gap, its costs, and a replay's captions.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Sandbox, has_tool, quoted};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The text on one line, as it was before it was wrapped.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn flaws(review: &Value) -> Vec<&str> {
    let habits = review["flaws"].as_array().unwrap().iter();
    habits
        .map(|habit| habit["flaw"].as_str().unwrap())
        .collect()
}

#[test]
fn a_checkerboard_hunter_is_not_told_to_hunt_on_a_checkerboard() {
    if !has_tool("python3", "review of the example class") {
        return;
    }
    let sandbox = Sandbox::new();
    let program = quoted("examples/class/Ada Byron_4711_assignsubmission_file_/bot.py");
    let bot = shell_words::quote(&format!("ada=python3 {program}")).into_owned();
    sandbox.ok(&format!(
        "--strategies ada --bot {bot} --games 20 --out run"
    ));

    let review = sandbox.ok("review run --json").json()["strategies"][0].take();
    let advice = review["advice"].as_str().unwrap();
    assert!(
        advice.starts_with("ada should stop firing round a ship that has sunk"),
        "{advice}"
    );
    assert!(
        advice.contains(" of 20 games. That change saves about 3."),
        "{advice}"
    );
    assert!(flaws(&review).contains(&"off-the-line"));
    assert!(!flaws(&review).contains(&"no-parity"));
}

#[test]
fn a_forgotten_ship_is_named_and_shown_in_different_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies hunt:memory=off --games 30 --out run");
    let review = sandbox.ok("review run --json").json()["strategies"][0].take();
    let advice = review["advice"].as_str().unwrap();
    assert!(
        advice.contains("go back to the hits that a sinking does not explain"),
        "{advice}"
    );

    let is_of_it = |found: &&Value| found["flaw"] == "forgets-a-ship";
    let habit = review["flaws"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_of_it)
        .unwrap();
    // With memory it needs 4.26 shots fewer.
    assert!((2.8..6.4).contains(&number(&habit["gain"])), "{habit}");

    let examples = review["examples"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_of_it);
    let games: BTreeSet<_> = examples.map(|example| example["game"].as_u64()).collect();
    assert_eq!(games.len(), 2);
}

#[test]
fn a_density_player_gets_its_adjusted_gap_and_a_recipe_for_the_last_shot() {
    let sandbox = Sandbox::new();
    let run = "--strategies density,planner --games 40 --seed 5";
    let adjusted = sandbox
        .ok(&format!("{run} --luck-adjusted --out adjusted --json"))
        .json();
    sandbox.ok(&format!("{run} --out plain"));
    let review = sandbox.ok("review plain --json").json();

    let density = &review["strategies"][0];
    let expected = &adjusted["head_to_head"][0];
    for (key, column) in [
        ("adjusted_mean", "adjusted_difference"),
        ("adjusted_low", "adjusted_difference_low"),
    ] {
        assert!(
            (number(&density["gap"][key]) - number(&expected[column])).abs() < 1e-4,
            "{key}"
        );
    }
    assert!(
        number(&density["gap"]["phases"]["hunting"]["ci_low"])
            < number(&density["gap"]["misses"]["hunting"])
    );

    assert!(
        density["advice"]
            .as_str()
            .unwrap()
            .contains("Add 15% to the score")
    );
    let examples = density["examples"].as_array().unwrap();
    assert!(!examples.is_empty());
    for example in examples {
        assert!(example["reason"].as_str().unwrap().contains("diagonals"));
    }
    assert_eq!(review["strategies"][1]["flaw"], Value::Null);
}

#[test]
fn where_costs_do_not_add_up_none_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.ok("--rules salvo --strategies parity-hunt --games 2 --out run");
    let review = sandbox
        .ok("review run --json")
        .prints("Shots have no costs here")
        .json();
    assert_eq!(review["strategies"][0]["cost"], Value::Null);

    let replay = unwrapped(&sandbox.ok("replay run --game 1").stdout);
    assert!(
        replay.contains("in salvos the model's estimates cannot be trusted"),
        "{replay}"
    );
    assert!(!replay.contains("cost about"));
}

#[cfg(unix)]
#[test]
fn a_bot_is_started_once_for_all_the_games_that_it_plays_again() {
    if !has_tool("python3", "review of a bot") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        format!("echo >> starts\nexec python3 {}", quoted("bots/starter.py")),
    );
    let bot = "--bot 'mine=sh bot.sh'";
    sandbox.ok(&format!(
        "--board 5x5 --fleet 2 --strategies mine {bot} --games 12 --no-record --out run"
    ));

    sandbox.write("starts", "");
    sandbox.ok(&format!("review run {bot} --threads 1"));
    // The first process only shows that the bot can start.
    assert_eq!(sandbox.read("starts").len(), 2);
}

#[test]
fn a_logs_numbers_say_which_shots_made_a_salvo() {
    let sandbox = Sandbox::new();
    let impossible_shots = |log| {
        let review = sandbox.run_with_input("review --rules salvo --log - --json", log);
        number(&review.exits(0).json()["strategies"][0]["impossible_shots"])
    };
    assert_eq!(impossible_shots("1 A2 miss\n1 B1 miss\n2 A1 miss"), 1.0);
    assert_eq!(impossible_shots("1 A2 miss\n1 B1 miss\n1 A1 miss"), 0.0);
    assert_eq!(impossible_shots("1 A2 miss\n2 B1 miss\n3 A1 miss"), 0.0);
}

#[test]
fn a_persons_game_has_the_figures_of_its_log() {
    let sandbox = Sandbox::new();
    let cells = (0..100).map(|shot| 37 * shot % 100);
    let cells: Vec<String> = cells
        .map(|index| {
            format!(
                "{}{}",
                char::from(b'A' + (index % 10) as u8),
                index / 10 + 1
            )
        })
        .collect();
    for rules in ["classic", "salvo"] {
        let command = format!("play --plain --rules {rules} --opponent density --seed 4");
        let game = sandbox.run_with_input(&command, &format!("random\n{}\n", cells.join("\n")));

        let mut log = String::new();
        let turns = game
            .stdout
            .lines()
            .filter_map(|line| line.split_once("You fired: "));
        for (turn, (_, shots)) in (1..).zip(turns) {
            for shot in shots.trim_end_matches('.').split(", ") {
                log += &format!("{turn} {shot}\n");
            }
        }
        let balance = game.stdout.lines().nth_back(1).unwrap();
        let review = sandbox.run_with_input(&format!("review --rules {rules} --log -"), &log);
        assert!(
            balance.starts_with("In ") && unwrapped(&review.stdout).contains(balance),
            "{balance}"
        );
    }
}
