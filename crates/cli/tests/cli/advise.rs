use serde_json::{Value, json};

use crate::support::{Sandbox, repository};

fn cases() -> Vec<Value> {
    let path = repository("crates/solver/tests/solver/positions.json");
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Writes the case's log, and gives the command that reads it.
fn command_for(sandbox: &Sandbox, case: &Value) -> String {
    let shots = case["shots"].as_array().unwrap().iter();
    let log: String = shots
        .map(|shot| format!("{}\n", shot.as_str().unwrap()))
        .collect();
    sandbox.write("log.txt", log);
    format!("advise log.txt --json {}", case["flags"].as_str().unwrap())
}

fn cells(grid: &Value) -> Vec<&Value> {
    let rows = grid.as_array().unwrap().iter();
    rows.flat_map(|row| row.as_array().unwrap()).collect()
}

#[test]
fn every_worked_position_comes_out_right_by_either_method() {
    let sandbox = Sandbox::new();
    for case in cases() {
        let command = command_for(&sandbox, &case);
        let name = &case["name"];
        for (flag, method, error) in [
            ("", "exact", 1e-12),
            ("--method monte-carlo", "monte-carlo", 0.01),
        ] {
            let output = sandbox.run(&format!("{command} {flag}"));
            if let Some(line) = case.get("impossible_line") {
                let output = output
                    .exits(2)
                    .says(&format!("line {line}: no layout fits"));
                assert_eq!(output.stdout, "", "{name}");
                continue;
            }
            let advice = output.exits(0).json();
            assert_eq!(advice["method"], method, "{name}");
            assert_eq!(
                advice["planner"].is_null(),
                case["likeliest"].is_null(),
                "{name}"
            );
            let counts = cells(&case["counts"]);
            let chances = cells(&advice["probabilities"]);
            assert_eq!(counts.len(), chances.len(), "{name}");
            for (count, chance) in counts.iter().zip(chances) {
                let exact = count.as_f64().unwrap() / case["layouts"].as_f64().unwrap();
                assert!((chance.as_f64().unwrap() - exact).abs() < error, "{name}");
            }
            if method == "exact" {
                assert_eq!(advice["layouts"], case["layouts"].to_string(), "{name}");
                assert_eq!(
                    advice["counts"].to_string().replace('"', ""),
                    case["counts"].to_string()
                );
                assert_eq!(advice["likeliest"], case["likeliest"], "{name}");
            } else {
                assert_eq!([&advice["layouts"], &advice["counts"]], [&json!(null); 2]);
            }
        }
    }
}

#[test]
fn the_empty_board_has_its_known_counts() {
    let sandbox = Sandbox::new();
    let advice = sandbox
        .run_with_input("advise - --json", "")
        .exits(0)
        .json();
    assert_eq!(advice["layouts"], "30093975536");
    assert_eq!(advice["counts"][0][0], "2407483864");
    assert_eq!(advice["counts"][4][4], "6428054040");
    assert_eq!(advice["likeliest"], "E5");
}

#[test]
fn the_board_is_readable_without_colour() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_with_input("advise - --board 6x3 --fleet 4,2", "E1 miss\nB3 hit\n");
    let output = output
        .exits(0)
        .prints("o miss   X hit")
        .prints("Layouts left: 43 (exact")
        .prints("Likeliest cells: C3 86.0%, D3 76.7%, A3 51.2%")
        .prints("The planner's shot: ");
    let row: Vec<&str> = output
        .stdout
        .lines()
        .nth(1)
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!(row, ["1", "16", "21", "21", "16", "o", "5"]);
    assert!(!output.stdout.contains('\u{1b}'));
}

#[test]
fn layouts_that_cannot_be_counted_are_sampled_unless_exact_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", "E5 sunk\n");
    let command = "advise log.txt --rules russian --board 26x26 --samples 2000";
    sandbox
        .ok(command)
        .prints("too many to count (monte-carlo: the chances are from a sample of 2,000)");
    let refused = sandbox.run(&format!("{command} --method exact"));
    refused.exits(2).says("give --method monte-carlo");
}

#[test]
fn a_placers_or_a_files_habit_is_assumed() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", "C3 sunk 1\n");
    sandbox.write("hers.txt", "C3 E1-E2\nC3 E1-E2\nA1 A4-B4\nA1 A4-B4\n");
    let advise = |flags: &str| {
        let call = "advise log.txt --board 5x4 --fleet 1,2 --samples 2000 --json";
        sandbox.run(&format!("{call} {flags}"))
    };
    let beside_the_wreck = |flags| {
        advise(flags).json()["probabilities"][1][2]
            .as_f64()
            .unwrap()
    };
    assert!(beside_the_wreck("") > 0.1 && beside_the_wreck("--placement spaced") < 0.01);
    let hers = advise("--placement hers.txt").json();
    assert!(["E1", "E2"].contains(&hers["planner"].as_str().unwrap()));
    assert_eq!(hers["probabilities"][2][2], 1.0);
    advise("--placement people --method exact")
        .exits(2)
        .says("leave out --method exact");
    advise("--placement poeple").exits(2).says("people");
}

#[test]
fn the_impossible_line_is_counted_as_the_file_has_it() {
    let sandbox = Sandbox::new();
    sandbox.write("log.txt", "# mine\n\nB2 hit\n\nC3 hit\nE5 miss\n");
    let refused = sandbox.run("advise log.txt --rules russian");
    refused
        .exits(2)
        .says("line 5: no layout fits the shots up to 'C3 hit'");
    let refused = sandbox.run("advise log.txt --board 5x5 --fleet 5,5,5,5 --touching none");
    refused.exits(2).says("no layout fits the rules");
}

#[test]
fn a_log_in_utf_16_gets_the_same_advice() {
    let sandbox = Sandbox::new();
    let log = "B2 hit\r\nC2 sunk 2\r\n";
    let wide: Vec<u8> = format!("\u{feff}{log}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    sandbox.write("wide.txt", wide);
    sandbox.write("plain.txt", log);
    assert_eq!(
        sandbox.ok("advise wide.txt").stdout,
        sandbox.ok("advise plain.txt").stdout
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.txt", "A1 miss\nB2 hti\n");
    sandbox.write("huge.txt", "#".repeat((1 << 20) + 1));
    for (arguments, cause) in [
        ("typo.txt", "line 2: 'hti' is not an answer"),
        ("huge.txt", "limit of 1 MiB"),
        ("missing.txt", "missing.txt"),
        ("typo.txt --samples 0", "from 1 to 10000000"),
        ("typo.txt --method exakt", "did you mean 'exact'"),
    ] {
        sandbox
            .run(&format!("advise {arguments}"))
            .exits(2)
            .says(cause);
    }
}

#[test]
fn what_was_skipped_or_assumed_is_said_on_standard_error() {
    let sandbox = Sandbox::new();
    let log = "Against Sam
C4 hit
C5 hit
C6 sunk";
    sandbox
        .run_with_input(
            "advise - --json",
            &format!(
                "{log} 3
"
            ),
        )
        .exits(0)
        .says("skipped as a title: line 1 'Against Sam'");
    sandbox
        .run_with_input(
            "advise - --json",
            &format!(
                "{log} destroyer
"
            ),
        )
        .exits(2)
        .says("add its length");
}

#[test]
fn a_russian_log_gets_its_advice_in_both_alphabets() {
    let command = "advise - --board 4x1 --fleet 2";
    let output = Sandbox::new().run_with_input(command, "Г1 ранил\n");
    output.exits(0).prints("The planner's shot: C1 (В1)");
}

#[test]
fn the_prompt_ends_with_the_advice_of_the_shots_that_stand() {
    let sandbox = Sandbox::new();
    let command = "advise --board 5x4 --fleet 3,2";
    let lines =
        "undo\nB2 hit\nE4 miss\nundo\nB2 miss\nD4 sunk 3\nC2 hti\n\x1b[31m\nC2 sunk 2\nlog\n";
    let output = sandbox
        .run_with_input(command, lines)
        .exits(0)
        .prints("Try again: there is no shot to take back.")
        .prints("Took E4 miss back.")
        .prints("Try again: B2 has been shot already")
        .prints("Try again: 'D4 sunk 3' fits no layout")
        .prints("Try again: 'hti' is not an answer");
    let file = sandbox.run_with_input(&format!("{command} -"), "B2 hit\nC2 sunk 2\n");
    let end = file.stdout + "Shot 3: B2 hit\nC2 sunk 2\nShot 3: \n";
    assert!(output.stdout.ends_with(&end), "{}", output.stdout);
    assert!(!output.stdout.contains('\x1b'));
}

#[test]
fn at_the_prompt_a_bare_answer_is_that_of_the_planners_shot() {
    let lines = "A1 hit\nsunk 2\nlog\nquit\nundo\n";
    let output = Sandbox::new().run_with_input("advise --board 4x1 --fleet 2", lines);
    let end = "The fleet is sunk.\nShot 3: A1 hit\nB1 sunk 2\nShot 3: ";
    assert!(output.exits(0).stdout.ends_with(end));
}

#[test]
fn a_whole_salvo_is_advised_before_any_answer_and_stands_until_its_last() {
    let sandbox = Sandbox::new();
    let command = "advise --board 6x6 --fleet 3,2,2 --turns salvo";
    let salvo = |flags: &str| -> Vec<String> {
        let output = sandbox.run_with_input(&format!("{command} - --json {flags}"), "");
        serde_json::from_value(output.exits(0).json()["salvo"].take()).unwrap()
    };
    let [first, second, third] = <[String; 3]>::try_from(salvo("")).unwrap();
    assert!(first != second && second != third && first != third);
    assert_eq!(salvo("--afloat 2").len(), 2);

    let lines = "hit\nmiss\nmiss\nafloat 4\nafloat two\nAfloat 2\nlog\n";
    let output = sandbox
        .run_with_input(command, lines)
        .exits(0)
        .prints(&format!("Its whole salvo: {first}, {second}, {third}\n"))
        .prints(&format!("Still to answer: {second}, {third}\n"))
        .prints("Try again: you have from 1 to 3 ships afloat, not 4.")
        .prints("Try again: give the number of your ships afloat")
        .prints(&format!("{first} hit\n{second} miss\n{third} miss\n"));
    let mut lines = output.stdout.lines();
    let last_salvo = lines.rfind(|line| line.starts_with("Its whole salvo"));
    assert_eq!(last_salvo.unwrap().split(", ").count(), 2);

    sandbox
        .run_with_input("advise - --afloat 2", "")
        .exits(2)
        .says("do not depend on your ships afloat");
}
