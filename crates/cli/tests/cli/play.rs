use bship_core::Ship;

use crate::support::Sandbox;

/// Shots at every cell of the classic board, in reading order.
fn sweep() -> String {
    let cells = (1..=10).flat_map(|row| ('A'..='J').map(move |column| format!("{column}{row}\n")));
    cells.collect()
}

fn play(sandbox: &Sandbox, flags: &str, input: &str) -> String {
    sandbox
        .run_with_input(&format!("play {flags}"), input)
        .exits(0)
        .stdout
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

/// The fleet that a seed hides, as the end of a game shows it.
pub fn computers_fleet(sandbox: &Sandbox, flags: &str) -> String {
    let text = play(
        sandbox,
        &format!("--opponent random {flags}"),
        &format!("random\n{}", sweep()),
    );
    let (_, rest) = text.split_once("The computer's fleet was ").unwrap();
    rest.split_once('.').unwrap().0.to_owned()
}

pub fn cells(fleet: &str) -> Vec<String> {
    let ships = fleet.split(' ').map(|ship| ship.parse::<Ship>().unwrap());
    ships
        .flat_map(Ship::cells)
        .map(|cell| cell.to_string())
        .collect()
}

#[test]
fn a_game_ends_with_its_winner_under_every_rule() {
    let sandbox = Sandbox::new();
    let rules = [
        "",
        "--rules russian",
        "--rules salvo",
        "--reveal nothing",
        "--reveal every-hit",
        "--reveal cells",
    ];
    for rules in rules {
        let flags = format!("--seed 1 {rules}");
        let lost = play(
            &sandbox,
            &format!("--opponent density {flags}"),
            &format!("random\n{}", sweep()),
        );
        let review = |game: &str| game.lines().nth_back(1).unwrap().to_owned();
        assert!(last_line(&lost).starts_with("You lose"), "{lost}");
        assert!(
            review(&lost).contains(" so far, your ") && review(&lost).contains("mistakes cost"),
            "{lost}"
        );
        assert!(!lost.contains('\x1b'));
        // The sweep fills the last salvo.
        let hits = cells(&computers_fleet(&sandbox, &flags)).join("\n");
        let input = format!("random\n{hits}\n{}", sweep());
        let won = play(&sandbox, &format!("--opponent random {flags}"), &input);
        assert!(last_line(&won).starts_with("You win"), "{won}");
        // Hits that nobody could have foreseen are luck.
        assert!(review(&won).contains("good luck saved"), "{won}");
    }
}

#[test]
fn a_seed_repeats_a_game_and_without_one_each_is_new() {
    let sandbox = Sandbox::new();
    let input = format!("random\n{}", sweep());
    let [first, second] = [(); 2].map(|()| play(&sandbox, "--opponent hunt", &input));
    assert_ne!(
        first.split_once('\n').unwrap().1,
        second.split_once('\n').unwrap().1
    );
    let seed = first.split(['.', ' ']).nth(4).unwrap();
    assert_eq!(
        play(&sandbox, &format!("--opponent hunt --seed {seed}"), &input),
        first
    );
}

#[test]
fn a_wrong_ship_is_refused_with_the_reason() {
    let input =
        "A1 h\nC1 v\nH2 h\nA2 h\nK1 h\nA3\nA3-B3\nwhat\n\nA3-D3\nundo\na3v\r\nrandom\nquit\nA1\n";
    let text = play(&Sandbox::new(), "--touching none", input);
    let mut rest = text.as_str();
    for news in [
        "Placed A1-E1.",
        "C1-C4 overlaps A1-E1",
        "hang off the board's right edge",
        "A2-D2 touches A1-E1",
        "K1 is off the 10x10 board",
        "add a direction",
        "A3-B3 has 2 cells",
        "'what' is not a cell",
        "Took A3-D3 back.",
        "Your fleet is A1-E1 A3-A6 ",
    ] {
        rest = rest
            .split_once(news)
            .unwrap_or_else(|| panic!("no {news:?} in:\n{text}"))
            .1;
    }
    assert!(!text.contains("fired"));
}

#[test]
fn a_fleet_with_no_room_left_can_be_undone() {
    let text = play(
        &Sandbox::new(),
        "--board 4x1 --fleet 2,2",
        "B1 h\nrandom\nundo\nA1 h\nrandom\n",
    );
    assert!(
        text.contains("no room") && text.contains("Your fleet is A1-B1 C1-D1."),
        "{text}"
    );
}

#[test]
fn a_repeated_or_mistyped_shot_and_a_hint_cost_no_turn_and_change_no_shot() {
    let sandbox = Sandbox::new();
    let shots = |input: &str| {
        let text = play(&sandbox, "--opponent parity --seed 2", input);
        let shots = text.lines().filter(|line| line.contains("fired"));
        shots.map(str::to_owned).collect::<Vec<_>>()
    };
    let clean = shots("random\nA1\nB2\n");
    assert_eq!(clean.len(), 4);
    let long = "x".repeat(100_000);
    assert_eq!(
        shots(&format!("random\nA1\nA1\nK1\n2B\n{long}\nhint\nboard\nB2")),
        clean
    );
}

#[test]
fn nothing_before_the_end_shows_the_computers_fleet() {
    let sandbox = Sandbox::new();
    let [one, other] = ["uniform", "edges"].map(|placer| {
        let flags = format!("--opponent random@{placer} --seed 3 --fleet 5,4");
        play(&sandbox, &flags, "A1 h\nA2 h\nboard\nhint\nquit\n")
    });
    assert!(one.contains("The likeliest cell is"));
    assert_eq!(one, other);
}

#[test]
fn a_random_fleet_of_the_persons_does_not_depend_on_how_the_computer_hides() {
    let sandbox = Sandbox::new();
    let fleet = |flags: &str| {
        let text = play(&sandbox, &format!("--seed 4 {flags}"), "random\n");
        let line = text.lines().find(|line| line.starts_with("Your fleet is"));
        line.unwrap().to_owned()
    };
    let uniform = fleet("--opponent random");
    assert_eq!(fleet("--opponent adaptive@evasive"), uniform);
    assert_eq!(fleet("--opponent random --placement edges"), uniform);
}

#[test]
fn a_shot_can_be_taken_back_until_its_salvo_is_fired() {
    let sandbox = Sandbox::new();
    let flags = "--opponent parity --seed 2 --salvo 3";
    let direct = play(&sandbox, flags, "random\nA1\nB2\nC3\n");
    let changed = play(&sandbox, flags, "random\nA1\nJ9\nundo\nB2\nC3\nundo\n");
    assert!(
        changed.contains("Took J9 back.\nShot 2 of your salvo of 3:"),
        "{changed}"
    );
    assert!(
        changed.contains("Try again: only a shot of an unfinished salvo"),
        "{changed}"
    );

    let results = |text: &str| -> Vec<String> {
        let is_result = |line: &&str| line.contains("fired") || line.contains("mistakes");
        text.lines().filter(is_result).map(str::to_owned).collect()
    };
    assert_eq!(results(&changed), results(&direct));
}

#[test]
fn each_turn_rule_gives_its_shots() {
    let sandbox = Sandbox::new();
    let flags = "--opponent random --board 3x2 --fleet 3,3 --turns";
    let turns = |rule: &str| {
        let text = play(&sandbox, &format!("{flags} {rule}"), "random\nA1\nB1\n");
        ["You fired", "The computer fired", " hit"].map(|words| {
            let fired = text.lines().filter(|line| line.contains("fired"));
            fired.map(|line| line.matches(words).count()).sum::<usize>()
        })
    };
    assert_eq!(turns("alternate"), [2, 2, 4]);
    assert_eq!(turns("again-on-hit"), [2, 0, 2]);
    assert_eq!(turns("salvo"), [1, 1, 4]);
}

#[test]
fn tic_tac_toe_ends_in_a_win_a_loss_or_a_draw() {
    let sandbox = Sandbox::new();
    let moves = "D4\nB2\nB2\nB1\nA2\nC2\nB3\nA3\nC1\nC3\nA1\n";
    let mut endings = String::new();
    for (opponent, seed) in ["random", "minimax"]
        .into_iter()
        .flat_map(|o| (0..9).map(move |s| (o, s)))
    {
        let flags = format!("--arena tic-tac-toe --opponent {opponent} --seed {seed}");
        let text = play(&sandbox, &flags, moves);
        assert!(text.contains("D4 is off the board") && text.contains("B2 is taken"));
        assert!(opponent == "random" || !text.contains("You win"));
        endings += last_line(&text);
    }
    for ending in ["You win", "You lose", "no moves are left"] {
        assert!(endings.contains(ending), "{endings}");
    }
}

#[test]
fn a_wrong_call_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run("play --opponent densty")
        .exits(2)
        .says("'density'");
    sandbox
        .run("play --board 4x4")
        .exits(2)
        .says("does not fit");
    sandbox
        .run("play --arena tic-tac-toe --board 4x4")
        .exits(2)
        .says("leave them out");
}

#[test]
fn a_match_keeps_its_score_and_may_be_left_between_games() {
    let sandbox = Sandbox::new();
    let flags = "--opponent random --board 2x1 --fleet 2 --match 2";
    let game = "random\nA1\nB1\n";
    let text = play(&sandbox, flags, &game.repeat(2));
    assert!(
        text.contains("After 1 of 2 games: you 1, the computer 0.\nGame 2 of 2."),
        "{text}"
    );
    assert_eq!(last_line(&text), "You win the match, 2 to 0.");
    assert_eq!(
        last_line(&play(&sandbox, flags, game)),
        "You left the game."
    );
}
