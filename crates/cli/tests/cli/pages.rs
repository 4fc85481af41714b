//! The pages in a real browser. They share one, since it is slow to start.

use std::collections::BTreeMap;

use crate::browser::Browser;
use crate::support::{Sandbox, has_tool, wait_until};

const WIDE: u32 = 1200;
const PHONE: u32 = 360;

#[test]
fn the_pages_work_in_chromium() {
    if !has_tool("chromium", "the pages in a browser") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random,hunt:memory=off,parity --games 200 --out run");
    let mut browser = Browser::new(&sandbox);
    a_faulty_page_is_noticed(&sandbox, &mut browser);
    a_runs_figures_are_those_of_its_files(&sandbox, &mut browser);
    a_tournaments_figures_are_those_of_its_files(&sandbox, &mut browser);
    a_comparison_draws_both_runs(&sandbox, &mut browser);
    a_crowd_reads_on_a_phone_and_on_paper(&sandbox, &mut browser);
    a_replays_controls_work(&sandbox, &mut browser);
    a_hostile_name_stays_text(&sandbox, &mut browser);
}

/// Opens a page on a phone and on a desktop. It must be quiet, and no wider than the window.
#[track_caller]
fn visit(browser: &mut Browser, sandbox: &Sandbox, file: &str) {
    for width in [PHONE, WIDE] {
        browser.open(&sandbox.path(file), width);
        let fits = "document.documentElement.scrollWidth <= innerWidth";
        assert_eq!(browser.eval(fits), true, "{file} at {width}");
        let complaints = browser.complaints();
        assert!(complaints.is_empty(), "{complaints:#?}");
    }
}

fn number(row: &BTreeMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn a_faulty_page_is_noticed(sandbox: &Sandbox, browser: &mut Browser) {
    sandbox.write(
        "faulty.html",
        "<img src=absent.png><script>absent()</script>",
    );
    browser.open(&sandbox.path("faulty.html"), WIDE);
    let complaints = format!("{:?}", browser.complaints());
    assert!(complaints.contains("requestWillBeSent") && complaints.contains("exceptionThrown"));
}

fn a_runs_figures_are_those_of_its_files(sandbox: &Sandbox, browser: &mut Browser) {
    visit(browser, sandbox, "run/report.html");
    assert_eq!(browser.eval("document.scripts.length"), 0);
    assert!(browser.text("h1").starts_with("parity-hunt is the best"));

    let mut summary = sandbox.rows("run/summary.csv");
    summary.sort_by(|a, b| number(a, "mean").total_cmp(&number(b, "mean")));
    let ranking = browser.rows("#ranking");
    assert_eq!(ranking.len(), 3);
    for (shown, row) in ranking.iter().zip(&summary) {
        let half_width = (number(row, "ci_high") - number(row, "ci_low")) / 2.0;
        assert_eq!(shown[1], row["strategy"]);
        assert_eq!(
            shown[2],
            format!("{:.2} ± {half_width:.2}", number(row, "mean"))
        );
        assert_eq!(
            shown[3..7],
            ["median", "p90", "max", "min"].map(|column| &*row[column])
        );
    }

    let rank = |label: &str| {
        summary
            .iter()
            .position(|row| row["strategy"] == label)
            .unwrap()
    };
    let matrix = browser.rows("#matrix");
    for row in sandbox.rows("run/head_to_head.csv") {
        let share = number(&row, "win_percent");
        let wins = &row["wins"];
        let losses = &row["losses"];
        let draws = &row["draws"];
        assert_eq!(
            matrix[rank(&row["strategy"])][1 + rank(&row["opponent"])],
            format!("{share:.1}%\n{wins} won\n{losses} lost\n{draws} drawn")
        );
    }

    // The charts' units are shots across and percent upward.
    browser.eval("document.querySelectorAll('.curve').forEach(c => c.style.strokeDasharray = 0)");
    let bars = sandbox.rows("run/distribution.csv");
    for row in &bars {
        let rank = rank(&row["strategy"]);
        let covers = |selector: &str, index: usize, test: &str, percent: f64| {
            let path = format!("document.querySelectorAll('{selector} figure path')[{index}]");
            format!(
                "{path}.{test}(new DOMPoint({}, {}))",
                row["shots"], -percent
            )
        };
        let share = 100.0 * number(row, "share");
        let sum = 100.0 * number(row, "cumulative");
        let checks = format!(
            "{} && !{} && {}",
            covers("#distributions", rank, "isPointInFill", share - 0.05),
            covers("#distributions", rank, "isPointInFill", share + 0.05),
            covers("#cumulative", 2 - rank, "isPointInStroke", sum)
        );
        assert_eq!(browser.eval(&checks), true, "{row:?}");
    }

    let command = browser.text("#command");
    sandbox.ok(&(command.replace("bship-bench ", "") + " --out again"));
    assert_eq!(
        sandbox.read("again/games.csv"),
        sandbox.read("run/games.csv")
    );
}

fn a_tournaments_figures_are_those_of_its_files(sandbox: &Sandbox, browser: &mut Browser) {
    sandbox.ok("tournament --players hunt,parity,parity@edges --games 40 --out cup");
    visit(browser, sandbox, "cup/report.html");
    let shown = browser.rows("#standings");
    let standings = sandbox.rows("cup/standings.csv");
    assert_eq!(shown.len(), 3);
    for (shown, row) in shown.iter().zip(&standings) {
        assert_eq!(
            shown[..3],
            ["rank", "player", "games"].map(|column| &*row[column])
        );
        assert_eq!(
            shown[4..7],
            ["wins", "losses", "draws"].map(|column| &*row[column])
        );
    }
    for row in sandbox.rows("cup/pairings.csv") {
        let rank = standings
            .iter()
            .position(|s| s["player"] == row["player"])
            .unwrap();
        let card = browser.rows(&format!(".card:nth-of-type({})", rank + 1));
        let shown = card
            .iter()
            .find(|cells| cells[0] == row["opponent"])
            .unwrap();
        let [share, low, high] = ["win_percent", "win_low", "win_high"].map(|c| number(&row, c));
        assert_eq!(shown[2..4], [&*row["wins"], &*row["losses"]]);
        assert_eq!(shown[5], format!("{share:.1} ({low:.1} to {high:.1})"));
    }
}

fn a_comparison_draws_both_runs(sandbox: &Sandbox, browser: &mut Browser) {
    let call = "compare run run --pair random=parity-hunt --html both.html --json";
    let difference = sandbox.ok(call).json()["strategies"][0]["difference"].as_f64();
    visit(browser, sandbox, "both.html");
    assert_eq!(browser.text("h1"), "In the new run, parity-hunt is better.");
    let shown = &browser.rows("#changes")[0][5];
    assert!(
        shown.starts_with(&format!("{:.2} (", difference.unwrap())),
        "{shown}"
    );
    assert!(browser.text("header").contains("layouts: uniform; seed"));
    for chart in ["#distributions", "#cumulative"] {
        let paths = format!("document.querySelectorAll('{chart} figure path').length");
        assert_eq!(browser.eval(&paths), 2);
    }
}

fn a_crowd_reads_on_a_phone_and_on_paper(sandbox: &Sandbox, browser: &mut Browser) {
    let crowd = "random,hunt,hunt:memory=off,parity,density";
    let placed =
        ["edges", "spaced"].map(|placer| crowd.replace(',', &format!("@{placer},")) + "@" + placer);
    let [edges, spaced] = &placed;
    sandbox.ok(&format!(
        "tournament --players {crowd},{edges},{spaced} --games 4 --out crowd"
    ));
    sandbox.ok("--strategies density,exact,random --board 6x6 --fleet 3,2 --games 500 --out close");
    let count = |browser: &mut Browser, selector: &str, test: &str| {
        browser.eval(&format!(
            "[...document.querySelectorAll('{selector}')].filter(it => {test}).length"
        ))
    };
    for page in ["close", "crowd"] {
        browser.open(&sandbox.path(&format!("{page}/report.html")), PHONE);
        assert_eq!(
            count(browser, ".scroll", "it.scrollWidth > it.clientWidth"),
            0,
            "{page}"
        );
        let is_below_its_name = "it.offsetTop > it.parentNode.querySelector(`th`).offsetTop + 4";
        assert_eq!(count(browser, ".deciding", is_below_its_name), 0, "{page}");
    }
    assert!(browser.text("#matrix thead").contains("density@"));
    assert_eq!(count(browser, ".card table", "it.checkVisibility()"), 0);
    browser.click(".card summary");
    assert_eq!(count(browser, ".card table", "it.checkVisibility()"), 1);
    browser.use_media("print");
    assert_eq!(count(browser, ".card table", "it.checkVisibility()"), 15);
    browser.use_media("screen");

    // Three curves, and the runner-up's again as its difference from the best.
    browser.open(&sandbox.path("close/report.html"), WIDE);
    let is_clear = "getComputedStyle(it).opacity == 1";
    assert_eq!(count(browser, "#cumulative figure .curve", is_clear), 4);
    browser.click("#pick1");
    assert_eq!(count(browser, "#cumulative figure .curve", is_clear), 2);
    assert_eq!(browser.rows("#gaps")[1][3], "worse");
}

fn a_replays_controls_work(sandbox: &Sandbox, browser: &mut Browser) {
    sandbox.ok("--strategies parity --board 6x5 --fleet 4,3,2 --games 1 --out small");
    let record = sandbox.ok("replay small --html game.html --json").json();
    let shots = record["shots"].as_array().unwrap();
    visit(browser, sandbox, "game.html");
    let is_before = |browser: &mut Browser, shot: usize| {
        let count = shots.len();
        let text = shots[shot - 1].as_str().unwrap();
        let caption = browser.text(".caption");
        assert!(
            caption.starts_with(&format!("Shot {shot} of {count}: {text}.")),
            "{caption}"
        );
        assert!(browser.text("[aria-current]").contains(text));
        let marks = "document.querySelectorAll('.line :is(.miss, .hit, .sunk)').length";
        assert_eq!(browser.eval(marks), shot - 1);
    };
    browser
        .eval("[slider, play] = ['.slider input', '.play'].map(it => document.querySelector(it))");
    is_before(browser, 1);
    browser.click(".next");
    browser.press("ArrowRight");
    is_before(browser, 3);
    browser.click(".back");
    is_before(browser, 2);
    browser.eval("slider.value = 6; slider.dispatchEvent(new Event('input'))");
    browser.press("ArrowLeft");
    is_before(browser, 6);
    browser.click("#shots tbody tr:nth-child(4)");
    is_before(browser, 4);
    browser.press("End");
    assert!(browser.text(".caption").contains("sank the fleet"));
    browser.press("Home");
    is_before(browser, 1);

    browser.click(".play");
    wait_until(|| browser.eval("slider.value") != "0");
    // On a slow machine it may have played to the end by now.
    browser.eval("if (play.innerText == 'Pause') play.click()");
    assert_eq!(browser.text(".play"), "Play");
    browser.press("Home");
    browser.press(" ");
    assert_eq!(browser.text(".play"), "Pause");

    let fleet = "getComputedStyle(document.querySelector('.sea .ship')).display";
    assert_eq!(browser.eval(fleet), "none");
    browser.press("f");
    assert_ne!(browser.eval(fleet), "none");
    assert!(browser.complaints().is_empty());
}

fn a_hostile_name_stays_text(sandbox: &Sandbox, browser: &mut Browser) {
    const NAME: &str = "</title></text><img/src=x/onerror=fail()><script>fail()</script>";
    sandbox.write(
        "hostile/run.json",
        sandbox.read("run/run.json").replace("parity-hunt", NAME),
    );
    sandbox.ok("report hostile --svg chart.svg");
    visit(browser, sandbox, "hostile/report.html");
    assert_eq!(browser.rows("#ranking")[0][1], NAME);
    assert_eq!(
        browser.eval("document.querySelectorAll('img, script').length"),
        0
    );

    browser.open(&sandbox.path("chart.svg"), WIDE);
    assert_eq!(browser.eval("document.documentElement.localName"), "svg");
    let text = browser.eval("document.documentElement.textContent");
    assert!(text.as_str().unwrap().contains("</title></text><img"));
    assert_eq!(
        browser.eval("document.querySelectorAll('img, script').length"),
        0
    );
    assert!(browser.complaints().is_empty());
}
