use crate::support::{Sandbox, repository};

const QUICK: &str = "--strategies random,hunt,parity";

#[test]
fn the_files_have_their_columns_and_agree_with_the_games() {
    let sandbox = Sandbox::new();
    let printed = sandbox
        .ok(&format!("{QUICK} --games 300 --out run --json"))
        .stdout;
    assert_eq!(printed, sandbox.read("run/run.json"));
    for (file, header) in [
        ("games", "game,strategy,shots,outcome"),
        (
            "summary",
            "strategy,games,mean,ci_low,ci_high,sd,min,median,p90,p99,max,forfeits",
        ),
        ("distribution", "strategy,shots,games,share,cumulative"),
        (
            "head_to_head",
            "strategy,opponent,wins,losses,draws,score_percent,win_percent,difference,\
             difference_low,difference_high,p_holm,duel_percent,duel_low,duel_high",
        ),
    ] {
        assert_eq!(
            sandbox.read(&format!("run/{file}.csv")).lines().next(),
            Some(header)
        );
    }

    let games = sandbox.rows("run/games.csv");
    let shots = |label: &str| -> Vec<u32> {
        let own = games.iter().filter(|row| row["strategy"] == label);
        own.map(|row| row["shots"].parse().unwrap()).collect()
    };
    for row in sandbox.rows("run/summary.csv") {
        let mut shots = shots(&row["strategy"]);
        shots.sort();
        assert_eq!(
            row["mean"],
            format!("{:.6}", f64::from(shots.iter().sum::<u32>()) / 300.0)
        );
        let quantiles =
            ["min", "median", "p90", "p99", "max"].map(|key| row[key].parse::<u32>().unwrap());
        assert_eq!([0, 149, 269, 296, 299].map(|index| shots[index]), quantiles);
    }
    let pairs = sandbox.rows("run/head_to_head.csv");
    assert_eq!(pairs.len(), 6);
    for row in &pairs {
        let own = shots(&row["strategy"]);
        let other = shots(&row["opponent"]);
        let wins = own
            .iter()
            .zip(&other)
            .filter(|(own, other)| own < other)
            .count();
        assert_eq!(row["wins"], wins.to_string());
    }

    let run = sandbox.json("run/run.json");
    for (list, rows) in [
        ("strategies", sandbox.rows("run/summary.csv")),
        ("head_to_head", pairs),
    ] {
        for (index, row) in rows.iter().enumerate() {
            for (column, cell) in row {
                let value = &run[list][index][column];
                assert!(
                    *value == **cell || value.as_f64() == cell.parse().ok(),
                    "{column}"
                );
            }
        }
    }
}

#[test]
fn any_thread_count_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let run = "--strategies random hunt parity density mc:samples=20 --games 300 --record";
    for threads in [1, 2, 7] {
        sandbox.ok(&format!("{run} --threads {threads} --out t{threads}"));
    }
    sandbox.assert_same_run("t1", "t2");
    sandbox.assert_same_run("t1", "t7");
}

#[test]
fn a_game_depends_on_nothing_but_the_seed_and_its_number() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random,density,hunt --games 40 --record --out all");
    sandbox.ok("--strategies hunt --games 40 --shard 33/40 --record --out alone");
    let all = sandbox.read("all/records.jsonl");
    assert_eq!(
        all.lines().nth(32 * 3 + 2),
        sandbox.read("alone/records.jsonl").lines().next()
    );

    let record = sandbox.json("alone/records.jsonl");
    let ships: Vec<_> = record["layout"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|s| s.as_str())
        .collect();
    assert_eq!(
        sandbox.ok("layouts --games 33").stdout.lines().last(),
        Some(&*ships.join(" "))
    );
    let shots = record["shots"].as_array().unwrap().len();
    assert_eq!(
        sandbox.rows("alone/games.csv")[0]["shots"],
        shots.to_string()
    );
}

#[test]
fn the_tables_fit_a_hundred_columns_and_the_new_folder_comes_last() {
    let sandbox = Sandbox::new();
    let first = sandbox
        .ok(&format!("{QUICK} --games 500"))
        .prints("parity-hunt is better than adj");
    let second = sandbox.ok(&format!("{QUICK} --games 1"));
    assert!(first.stdout.lines().all(|line| line.chars().count() <= 100));
    assert!(!first.stdout.contains('\x1b') && first.stderr.is_empty());
    let [first, second] = [&first, &second].map(|run| run.stdout.lines().last().unwrap());
    assert!(first.starts_with("results") && first != second);
    assert_eq!(
        sandbox.rows(&format!("{first}/summary.csv"))[0]["games"],
        "500"
    );
    assert_eq!(
        sandbox.rows(&format!("{second}/summary.csv"))[0]["ci_low"],
        ""
    );
    assert!(sandbox.json(&format!("{second}/run.json"))["strategies"][0]["sd"].is_null());
}

#[test]
fn a_drawn_seed_is_recorded_and_repeats_the_run() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .ok(&format!(
            "{QUICK} --games 20 --seed random --out drawn --json"
        ))
        .json();
    let seed = run["settings"]["seed"].as_str().unwrap();
    assert_ne!(seed, "0");
    sandbox.ok(&format!("{QUICK} --games 20 --seed {seed} --out again"));
    sandbox.assert_same_run("drawn", "again");
}

#[test]
fn a_layouts_file_is_played_in_order_and_goes_round() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", sandbox.ok("layouts --games 7").stdout);
    sandbox.ok(&format!("{QUICK} --games 7 --out drawn"));
    assert_eq!(
        sandbox
            .ok(&format!("{QUICK} --layouts mine.txt --out listed"))
            .stderr,
        ""
    );
    assert_eq!(
        sandbox.read("listed/games.csv"),
        sandbox.read("drawn/games.csv")
    );
    assert_eq!(sandbox.read("listed/layouts.txt"), sandbox.read("mine.txt"));

    sandbox
        .ok("--strategies random --layouts mine.txt --games 8 --record --out round")
        .prints("the intervals count layouts");
    let records = sandbox.read("round/records.jsonl");
    let layout = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["layout"].clone();
    let layouts: Vec<_> = records.lines().map(layout).collect();
    assert!(layouts[7] == layouts[0] && layouts[6] != layouts[0]);
}

#[test]
fn salvo_games_foresee_no_duels() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{QUICK} --rules salvo --games 30 --out run"));
    let pair = &sandbox.rows("run/head_to_head.csv")[0];
    assert!(pair["duel_percent"].is_empty() && pair["duel_low"].is_empty());
    assert!(!pair["difference"].is_empty());
}

#[test]
fn until_decided_stops_at_the_same_look_on_any_threads_or_at_the_cap() {
    let sandbox = Sandbox::new();
    let clear = sandbox
        .ok("--strategies random,parity --until-decided --json --out clear")
        .json();
    assert_eq!(
        (&clear["strategies"][0]["games"], &clear["stopped"]),
        (&200.into(), &"decided".into())
    );
    assert_eq!(sandbox.rows("clear/games.csv").len(), 400);
    assert_eq!(sandbox.rows("clear/head_to_head.csv")[0]["p_holm"], "");

    let equals = "--strategies hunt,hunt:memory=on --until-decided --record";
    let same = sandbox
        .ok(&format!("{equals} --threads 1 --out one --json"))
        .json();
    assert_eq!(same["head_to_head"][0]["verdict"], "equal");
    sandbox.ok(&format!("{equals} --threads 7 --out seven"));
    sandbox.assert_same_run("one", "seven");

    let capped = sandbox
        .ok("--strategies random,parity --until-decided --games 150 --json")
        .json();
    assert_eq!(
        (&capped["complete"], &capped["stopped"]),
        (&true.into(), &"cap".into())
    );
}

#[test]
fn bad_input_gets_one_message_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bad.txt",
        "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9\nA1-E1 A1-A4 A5-C5 A7-C7 A9-B9\n",
    );
    sandbox.write("empty.txt", "");
    let many: Vec<_> = (1..=65)
        .map(|samples| format!("mc:samples={samples}"))
        .collect();
    for (arguments, message) in [
        ("--strategies randm", "did you mean 'random'?"),
        ("--strategies mc:sample=5", "did you mean 'samples'?"),
        (
            "--strategies mc:samples=99999999999",
            "samples must be a whole number from 1 to",
        ),
        (
            "--strategies hunt,Adjacency_Tactics",
            "adjacency-tactics is given twice",
        ),
        ("--strategies ,", "no strategy is named"),
        (
            &format!("--strategies {}", many.join(",")),
            "at most 64 players",
        ),
        ("--board 4x4", "a 5-ship does not fit a 4x4 board"),
        ("--board 5x5 --touching none", "could not be placed"),
        ("--board 27x3", "each from 1 to 26"),
        ("--reveal lenght", "did you mean 'length'?"),
        ("--games 0", "a whole number from 1"),
        ("--games -5", "a whole number from 1"),
        ("--threads 100000", "from 1 to 1024"),
        ("--seed 18446744073709551616", "or \"random\""),
        ("--layouts bad.txt", "line 2"),
        ("--layouts empty.txt", "no layout"),
        ("--layouts absent.txt", "cannot read absent.txt"),
        ("--out bad.txt", "this is a file"),
        ("--resume", "add --out"),
        ("--margin 1", "--margin applies only with --until-decided"),
        ("--until-decided --margin NaN", "from 0 to 1000"),
        ("--until-decided --strategies random", "at least two"),
        ("--shard 3/2", "I from 1 to N"),
        ("--shard 1/2 --seed random", "the same seed"),
        ("--shard 1/2 --until-decided", "cannot stop early"),
        ("--shard 1/9 --games 8", "cannot fill 9 shards"),
        ("--bot python3", "give the bot a name"),
        ("--bot '+SUM(A1)=true'", "cannot be a name"),
        ("--bot Random=true", "a strategy is called 'Random'"),
        (
            "--bot mine=python3 bot.py",
            "put the whole command in quotes",
        ),
        ("--bot a=true --bot A=true", "another bot is called"),
        ("--bot a=true --move-timeout 5", "with its unit"),
    ] {
        let refused = sandbox.run(arguments).exits(2).says(message);
        assert_eq!(
            (
                refused.stdout.len(),
                refused.stderr.matches("error:").count()
            ),
            (0, 1)
        );
        assert_eq!(sandbox.files("."), ["bad.txt", "empty.txt"], "{arguments}");
    }
}

#[test]
fn a_run_is_replaced_only_by_force_which_spares_other_files() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", sandbox.ok("layouts --games 3").stdout);
    sandbox.ok("--strategies random --layouts mine.txt --record --out run");
    sandbox.write("run/notes.txt", "keep");
    let before = sandbox.read("run/games.csv");
    sandbox
        .run("--strategies hunt --out run")
        .exits(2)
        .says("already holds a run")
        .says("--force");
    sandbox.run("--strategies hnut --out run --force").exits(2);
    assert_eq!(sandbox.read("run/games.csv"), before);

    sandbox.ok("tournament --players random,hunt --games 2 --out run --force");
    let left = [
        "duels.csv",
        "notes.txt",
        "pairings.csv",
        "report.html",
        "run.json",
        "standings.csv",
    ];
    assert_eq!(sandbox.files("run"), left);
}

#[test]
fn a_users_own_layouts_txt_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    let own = format!("# mine\n{}", sandbox.ok("layouts --games 3").stdout);
    sandbox.write("layouts.txt", &own);
    sandbox.write("other.txt", sandbox.ok("layouts --games 2").stdout);
    sandbox
        .run("--strategies random --layouts other.txt --out .")
        .exits(2)
        .says("would replace");
    sandbox.ok("--strategies random --layouts layouts.txt --out .");
    sandbox.ok("--strategies hunt --layouts layouts.txt --out . --force");
    assert_eq!(sandbox.read("layouts.txt"), own);
    sandbox.ok("--strategies hunt --games 3 --out . --force");
    assert_eq!(sandbox.read("layouts.txt"), own);

    // As `layouts` prints it, the file is just what a run's own copy would be.
    sandbox.write("plain/layouts.txt", sandbox.read("other.txt"));
    sandbox.ok("--strategies random --layouts plain/layouts.txt --out plain");
    sandbox.ok("--strategies random --layouts other.txt --out copied");
    for folder in ["plain", "copied"] {
        sandbox.ok(&format!(
            "--strategies hunt --games 3 --out {folder} --force"
        ));
    }
    assert_eq!(sandbox.read("plain/layouts.txt"), sandbox.read("other.txt"));
    assert!(!sandbox.path("copied/layouts.txt").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    sandbox
        .run("--strategies random --out file/run")
        .exits(1)
        .says("cannot write file/run");
    let full = std::fs::OpenOptions::new()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let output = sandbox.command("list").stdout(full).output().unwrap();
    crate::support::Output::from(output)
        .exits(1)
        .says("cannot write to standard output");
}

#[test]
fn a_run_that_will_be_slow_says_what_would_be_quicker() {
    let sandbox = Sandbox::new();
    // One shard of many keeps the test quick.
    let run = |flags| sandbox.ok(&format!("--games 100000 --shard 1/100000 {flags}"));
    run("--strategies planner --rules russian").says("planner:effort=quick is nearly as strong");
    run("--strategies random --fleet 5,4,4,3,3,3,2,2,2,2 --touching none")
        .says("--placement sequential is quick");
    assert!(!run("--strategies planner").stderr.contains("slow"));
}

#[test]
fn the_reference_run_is_what_its_config_gives_today() {
    let sandbox = Sandbox::new();
    let config = crate::support::quoted("results/reference.toml");
    let today = sandbox
        .ok(&format!("--config {config} --games 1 --json --out run"))
        .json();
    let kept = std::fs::read_to_string(repository("results/reference/run.json")).unwrap();
    let mut kept: serde_json::Value = serde_json::from_str(&kept).unwrap();
    kept["settings"]["games"] = 1.into();
    assert_eq!(kept["settings"], today["settings"]);
    let revisions = |run: &serde_json::Value| -> Vec<_> {
        run["strategies"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["revision"].clone())
            .collect()
    };
    assert_eq!(
        revisions(&kept),
        revisions(&today),
        "play results/reference.toml again"
    );
}

#[test]
fn many_strategies_get_one_line_for_those_tied_with_the_best_and_twins_are_called_identical() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("--strategies hunt,hunt:memory=on --games 20")
        .prints("adjacency-tactics and adjacency-tactics:memory=on are identical");
    let many = "random,hunt,hunt:memory=on,mc:samples=30,mc:samples=31,density";
    let printed = sandbox
        .ok(&format!("--strategies {many} --games 60"))
        .stdout;
    let printed = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        printed.contains(" are tied for best. ")
            && printed.contains(" is better than the other 3."),
        "{printed}"
    );
    assert!(printed.contains("in every game: adjacency-tactics, adjacency-tactics:memory=on."));
    assert!(!printed.contains("cannot tell") && !printed.contains("shots a game"));
}
