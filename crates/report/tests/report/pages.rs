//! What a run's page and its Markdown say.

use bship_report::{Chart, chart_svg, markdown_tables, tables};
use bship_run::{Run, Verdict};
use bship_store::ExchangeCounts;
use serde_json::{from_value, json};

use crate::runs::{HOSTILE, benchmark, labels, tournament};

fn page(run: &Run) -> String {
    bship_report::page(run, &ExchangeCounts::default())
}

#[test]
fn six_strategies_with_the_widest_distributions_stay_far_under_a_megabyte() {
    let run = Run::Benchmark(benchmark(&labels(6, "strategy"), 26 * 26 + 1));
    assert!(page(&run).len() < 250_000);
}

#[test]
fn a_label_stays_text_everywhere() {
    for labels in [labels(2, HOSTILE), labels(9, HOSTILE)] {
        let solo = benchmark(&labels, 100);
        let chart = [Chart::Distribution, Chart::Cumulative, Chart::Intervals]
            .map(|chart| chart_svg(&solo, chart))
            .concat();
        let runs = [Run::Benchmark(solo), Run::Tournament(tournament(&labels))];
        for text in runs.iter().map(page).chain([chart]) {
            assert!(text.contains("&lt;script&gt;"));
            assert!(!text.contains("<script") && !text.contains(['\x1b', '\u{202e}']));
        }
    }
}

#[test]
fn the_leader_is_called_the_best_only_if_it_is_better_than_every_other() {
    let mut run = benchmark(&labels(3, "s"), 100);
    assert!(page(&Run::Benchmark(run.clone())).contains("<h1>s1 is the best"));
    run.head_to_head[1].verdict = Verdict::Undecided;
    assert!(page(&Run::Benchmark(run)).contains("cannot tell it from s3.</h1>"));
}

#[test]
fn figures_that_do_not_exist_are_plainly_absent() {
    let mut run = benchmark(&labels(2, "s"), 1);
    for strategy in &mut run.strategies {
        strategy.ci_low = None;
        strategy.ci_high = None;
        strategy.sd = None;
    }
    run.strategies[0].distribution.clear();
    let run = Run::Benchmark(run);
    for text in [page(&run), tables(&run, false)] {
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn a_shared_first_place_names_each_leader() {
    let mut run = tournament(&labels(4, "p"));
    run.standings[1].rank = 1;
    run.standings[2].rank = 1;
    assert!(page(&Run::Tournament(run)).contains("<h1>p1, p2 and p3 share first place.</h1>"));
}

#[test]
fn an_interval_clear_of_zero_with_no_verdict_is_explained() {
    let mut run = benchmark(&labels(3, "s"), 100);
    run.head_to_head[0].verdict = Verdict::Undecided;
    let page = page(&Run::Benchmark(run));
    assert!(page.contains("may be luck, since many pairs are tested"));
    assert!(page.contains("Holm's adjustment raises each p"));
}

#[test]
fn markdown_has_the_tables_and_keeps_a_label_as_text() {
    let names = ["a|b", "<b>*x*</b>", "@you [a](http://www.b)"].map(String::from);
    let text = markdown_tables(&Run::Benchmark(benchmark(&names, 100)));
    let ranking = "\n\n| \\# | strategy | mean ± 95% | median | p90 | worst | games/s |
| ---: | --- | ---: | ---: | ---: | ---: | ---: |
| 1 | a\\|b | 40.00 ± 1.00 | 40 | 60 | 100 | - |
| 2 | \\<b\\>\\*x\\*\\</b\\> | 41.00 ± 1.00 | 41 | 60 | 100 | - |
| 3 | @\u{2060}you \\[a\\](http\\://www\\.b) | 42.00 ± 1.00 | 42 | 60 | 100 | - |\n\n";
    assert!(text.contains(ranking), "{text}");
    assert!(text.contains("\n\na\\|b is better than \\<b\\>"), "{text}");
}

/// The markup of the section that has this id.
fn section<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("<section id=\"{id}\"")).unwrap();
    rest.split_once("</section>").unwrap().0
}

#[test]
fn a_gap_clear_of_zero_with_no_verdict_is_explained_under_its_table() {
    let mut run = benchmark(&labels(3, "s"), 100);
    assert!(!section(&page(&Run::Benchmark(run.clone())), "gaps").contains('*'));

    run.head_to_head[0].verdict = Verdict::Undecided;
    let page = page(&Run::Benchmark(run));
    assert!(section(&page, "gaps").contains("cannot tell *"));
    assert!(section(&page, "gaps").contains("* Its interval excludes 0, but among this many"));
}

#[test]
fn a_luck_adjusted_page_says_which_sections_are_plain() {
    let mut run = benchmark(&labels(3, "s"), 100);
    assert!(!page(&Run::Benchmark(run.clone())).contains("plain games"));

    run.settings.luck_adjusted = true;
    let page = page(&Run::Benchmark(run));
    for id in ["distributions", "cumulative", "matrix"] {
        assert!(section(&page, id).contains("plain games"), "{id}");
    }
    assert!(section(&page, "gaps").contains("extra shots, adjusted"));
}

#[test]
fn the_layouts_are_called_the_same_only_if_no_placer_can_have_learned() {
    let cases = [
        ("evasive", None, true),
        ("uniform", Some(10), true),
        ("evasive", Some(10), false),
    ];
    for (placer, length, are_same) in cases {
        let mut run = benchmark(&labels(2, "s"), 100);
        run.settings.placement = Some(placer.to_owned());
        run.settings.matches = length.map(|games: u64| games.try_into().unwrap());
        let run = Run::Benchmark(run);
        for text in [page(&run), tables(&run, false)] {
            assert_eq!(text.contains("same layout"), are_same, "{placer}");
        }
    }
}

#[test]
fn a_retired_player_has_its_first_fault_and_the_page_names_the_log() {
    let mut run = tournament(&labels(2, "p"));
    run.retired = from_value(json!([{"player": "q", "reason": "forfeited 20 games"}])).unwrap();
    let first = json!([{
        "player": "q", "cause": "crash", "game": 3, "opponent": "p1", "reason": "exited with status 1",
    }]);
    run.first_forfeits = from_value(first).unwrap();

    let page = page(&Run::Tournament(run));
    let forfeits = section(&page, "forfeits");
    assert!(forfeits.contains("In game 3 against p1 it exited with status 1."));
    assert!(forfeits.contains("forfeits.log"));
}
