use crate::support::Sandbox;

#[test]
fn report_repeats_the_tables_and_the_page_of_a_run_or_a_tournament() {
    let sandbox = Sandbox::new();
    for (job, folder) in [("--strategies", "run"), ("tournament --players", "cup")] {
        let printed = sandbox
            .ok(&format!("{job} hunt,parity --games 50 --out {folder}"))
            .stdout;
        let path = format!("{folder}/report.html");
        let page = sandbox.read(&path);
        std::fs::remove_file(sandbox.path(&path)).unwrap();
        let (tables, _) = printed.rsplit_once("\n\n").unwrap();
        sandbox.ok(&format!("report {folder}")).prints(tables);
        assert_eq!(sandbox.read(&path), page);
    }
    sandbox
        .run("report cup --svg chart.svg")
        .exits(2)
        .says("leave out --svg");
    sandbox.ok("report run --svg chart.svg");
    assert!(sandbox.read("chart.svg").contains("parity-hunt"));
}

#[test]
fn the_figures_come_from_the_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random --games 2 --out run");
    let games = "1,random,20,finished\n2,random,101,crash\n";
    sandbox.plant_games("run", games);
    sandbox
        .ok("report run")
        .prints("60.50")
        .prints("forfeited 1 game (1 crash)");
    assert!(
        sandbox
            .read("run/report.html")
            .contains("<h2>Forfeits</h2>")
    );
}

#[test]
fn a_folder_that_is_no_run_or_a_page_that_cannot_be_written_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.run("report absent").exits(2).says("no such folder");
    sandbox.ok("--strategies random --games 1 --out run");
    sandbox
        .run("report run --svg absent/chart.svg")
        .exits(1)
        .says("cannot write");
    std::fs::remove_file(sandbox.path("run/report.html")).unwrap();
    std::fs::create_dir(sandbox.path("run/report.html")).unwrap();
    sandbox
        .run("report run")
        .exits(1)
        .says("cannot write")
        .prints("Ranking");
}

#[test]
fn no_page_or_picture_replaces_a_runs_data() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random --games 3 --out run");
    let games = sandbox.read("run/games.csv");
    for call in [
        "report run --svg",
        "replay run --html",
        "compare run run --html",
    ] {
        sandbox
            .run(&format!("{call} run/games.csv"))
            .exits(2)
            .says("a file of another type");
    }
    assert_eq!(sandbox.read("run/games.csv"), games);
}

#[test]
fn a_run_json_without_strategies_is_damaged() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.ok("--strategies random --games 3 --json").json();
    run["settings"]["strategies"] = serde_json::json!([]);
    sandbox.write("bare/run.json", run.to_string());
    sandbox.run("replay bare").exits(2).says("damaged");
}

#[test]
fn the_page_adds_up_the_counts_of_a_models_exchanges() {
    let sandbox = Sandbox::new();
    // The answer has half of a surrogate pair, as a model that was cut off can send.
    let line =
        r#"{"player": "<m>", "counts": {"requests": 600, "off_board": 1}, "answer": "\ud83d"}"#;
    for job in ["--strategies", "tournament --players"] {
        let run = format!("{job} hunt,parity --out run --games");
        sandbox.ok(&format!("{run} 4 --force"));
        assert!(!sandbox.read("run/report.html").contains("exchanges"));

        // A kill has cut off the last line's end, or an editor has saved the file.
        let killed = format!("{line}\n{line}\r\n{}", &line[..20]);
        let edited = format!("{line}\n \n\n{line}");
        for (call, log) in [
            (format!("{run} 6 --resume"), killed),
            ("report run".to_owned(), edited),
        ] {
            sandbox.write("run/exchanges.jsonl", log);
            sandbox.ok(&call);
            let page = sandbox.read("run/report.html");
            assert!(page.contains("<li>&lt;m&gt;: off board 2, requests 1,200</li>"));
            assert!(!page.contains("could not be read"));
        }

        sandbox.write("run/exchanges.jsonl", format!("[1\n{line}\n"));
        sandbox.ok("report run");
        let page = sandbox.read("run/report.html");
        assert!(page.contains("requests 600") && page.contains("could not be read"));
    }
}
