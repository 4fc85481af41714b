use crate::support::Sandbox;

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn the_tables_are_the_sums_of_the_duels() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --players hunt,Parity@EDGES,hunt --games 60 --out run");
    let duels = sandbox.rows("run/duels.csv");
    let pairs = [
        ["adjacency-tactics", "parity-hunt@edges"],
        ["adjacency-tactics", "adjacency-tactics#2"],
        ["parity-hunt@edges", "adjacency-tactics#2"],
    ];
    assert_eq!(duels.len(), 180);
    for (index, duel) in duels.iter().enumerate() {
        let round = index / 3;
        let pair = pairs[index % 3];
        assert_eq!(duel["game"], (round + 1).to_string());
        assert_eq!(
            [&duel["player"], &duel["opponent"], &duel["first"]],
            [pair[0], pair[1], pair[round % 2]]
        );
        let sank_all = [&duel["score"], &duel["opponent_score"]].map(|score| score == "17");
        assert_eq!(sank_all, pair.map(|label| duel["winner"] == label));
    }
    let pairings = sandbox.rows("run/pairings.csv");
    assert_eq!(pairings.len(), 6);
    for row in &pairings {
        let mut wins = 0.0;
        let mut score = 0.0;
        for (own, other, column) in [
            ("player", "opponent", "score"),
            ("opponent", "player", "opponent_score"),
        ] {
            for duel in duels
                .iter()
                .filter(|d| d[own] == row["player"] && d[other] == row["opponent"])
            {
                wins += f64::from(duel["winner"] == row["player"]);
                score += number(&duel[column]);
            }
        }
        assert_eq!(
            [wins, 60.0 - wins, score],
            ["wins", "losses", "score"].map(|key| number(&row[key]))
        );
    }
    for (place, row) in sandbox.rows("run/standings.csv").iter().enumerate() {
        let wins = duels
            .iter()
            .filter(|duel| duel["winner"] == row["player"])
            .count();
        assert_eq!(
            [&row["rank"], &row["wins"]],
            [&(place + 1).to_string(), &wins.to_string()]
        );
    }
}

#[test]
fn a_pairing_is_the_same_on_any_threads_and_beside_any_other_players() {
    let sandbox = Sandbox::new();
    for (index, arena) in [
        "--rules salvo",
        "--turns again-on-hit",
        "--arena tic-tac-toe",
    ]
    .iter()
    .enumerate()
    {
        let others = if index == 2 {
            "tactics,minimax"
        } else {
            "hunt,density"
        };
        let run =
            |flags: &str| sandbox.ok(&format!("tournament {arena} --games 150 --force {flags}"));
        run(&format!(
            "--players random,random,{others} --threads 1 --out one"
        ));
        run(&format!(
            "--players random,random,{others} --threads 7 --out seven"
        ));
        sandbox.assert_same_run("one", "seven");
        run("--players random,random --out pair");
        let among_all: Vec<_> = sandbox
            .rows("one/duels.csv")
            .into_iter()
            .step_by(6)
            .collect();
        assert_eq!(among_all, sandbox.rows("pair/duels.csv"));
    }
}

#[test]
fn a_gauntlet_meets_everyone_and_nobody_else_meets() {
    let sandbox = Sandbox::new();
    for players in ["random,hunt", "random,PARITY,hunt"] {
        sandbox.ok(&format!(
            "tournament --gauntlet parity --players {players} --games 4 --out run --force"
        ));
        let duels = sandbox.rows("run/duels.csv");
        assert!(duels.len() == 8 && duels.iter().all(|duel| duel["player"] == "parity-hunt"));
    }
}

#[test]
fn duels_go_as_the_solo_run_foresees() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies parity,hunt --games 20000 --out solo");
    sandbox.ok("tournament --players parity,hunt --games 20000 --out duel");
    let foreseen = number(&sandbox.rows("solo/head_to_head.csv")[0]["duel_percent"]);
    let played = number(&sandbox.rows("duel/pairings.csv")[0]["win_percent"]);
    // Three standard errors of the difference.
    assert!((foreseen - played).abs() < 1.2, "{foreseen} and {played}");
}

#[test]
fn random_tic_tac_toe_has_the_known_shares() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --arena tic-tac-toe --players random,random --games 20000 --out run");
    let mut shares = [0.0_f64; 3];
    for duel in sandbox.rows("run/duels.csv") {
        let case = [&duel["first"][..], ""]
            .iter()
            .position(|label| duel["winner"] == *label);
        shares[case.unwrap_or(2)] += 1.0 / 20_000.0;
        assert_eq!(duel["score"] == "0.5", case == Some(1));
    }
    let known = [737.0 / 1260.0, 8.0 / 63.0, 121.0 / 420.0];
    assert!(
        shares
            .iter()
            .zip(known)
            .all(|(seen, known)| (seen - known).abs() < 0.011),
        "{shares:?}"
    );
}

#[test]
fn a_wrong_tournament_is_refused_with_nothing_written() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("--players random", "needs two players"),
        ("--players random,hunt@egdes", "did you mean 'edges'?"),
        (
            "--arena tic-tac-toe --players random,minmax",
            "did you mean 'minimax'?",
        ),
        (
            "--arena tic-tac-toe --board 8x8",
            "apply only to Battleship",
        ),
        ("--match-timeout 1s", "applies only with --referee"),
        ("--referee true", "needs two players"),
        ("--referee true --players 'a,=SUM(A1)'", "formula"),
        ("--referee true --players 'a,b;=SUM(A1)'", "end a cell"),
        ("--referee true --players a,b\x1b[2J", "no control codes"),
    ] {
        sandbox
            .run(&format!("tournament {arguments}"))
            .exits(2)
            .says(message);
    }
    assert!(sandbox.files(".").is_empty());
}
