//! What `report` gives for a paper: its charts and its Markdown.

use crate::support::Sandbox;

/// The value of an attribute in each element that has it.
fn attribute(svg: &str, name: &str) -> Vec<f64> {
    let parts: Vec<_> = svg
        .split(&format!(" {name}=\""))
        .map(str::to_owned)
        .collect();
    let values = parts[1..]
        .iter()
        .map(|rest| rest.split('"').next().unwrap());
    values.map(|value| value.parse().unwrap()).collect()
}

#[test]
fn every_chart_has_the_tables_figures_and_the_rules_and_no_css() {
    let sandbox = Sandbox::new();
    let run = "--strategies density,parity,random --board 6x6 --fleet 3,2 --games 60";
    for (flags, column) in [("", "mean"), ("--luck-adjusted", "adjusted_mean")] {
        let table = sandbox
            .ok(&format!("{run} {flags} --out run --force"))
            .stdout;
        let summary = sandbox.rows("run/summary.csv");
        let mut means: Vec<f64> = summary
            .iter()
            .map(|row| row[column].parse().unwrap())
            .collect();
        means.sort_by(f64::total_cmp);

        for chart in ["distribution", "cumulative", "intervals"] {
            sandbox.ok(&format!("report run --svg {chart}.svg --chart {chart}"));
            let svg = sandbox.read(&format!("{chart}.svg"));
            assert!(svg.contains("6x6") && svg.contains("60 games"));
            assert_eq!(svg.contains("luck-adjusted"), !flags.is_empty());
            assert!(
                !["var(", "<style", "class=", "%\""]
                    .iter()
                    .any(|css| svg.contains(css))
            );
            for mean in &means {
                let figure = format!("{mean:.2} ± ");
                assert!(
                    svg.contains(&figure) && table.contains(&figure),
                    "{chart}: {figure}"
                );
            }
        }

        let dots = attribute(&sandbox.read("intervals.svg"), "cx");
        let drawn = (dots[1] - dots[0]) / (dots[2] - dots[0]);
        let measured = (means[1] - means[0]) / (means[2] - means[0]);
        assert!((drawn - measured).abs() < 0.001, "{drawn} {measured}");
    }
}

#[test]
fn markdown_ends_with_the_games_the_test_and_the_level() {
    let sandbox = Sandbox::new();
    for (run, test) in [
        (
            "--strategies random,hunt",
            "a two-sided paired t-test at the 5% level.",
        ),
        (
            "--strategies random,hunt,parity",
            "Holm's correction over all pairs.",
        ),
        (
            "--strategies random,hunt --until-decided",
            "sequential test",
        ),
        (
            "tournament --players random,hunt",
            "sign tests at the 5% level",
        ),
    ] {
        sandbox.ok(&format!("{run} --games 50 --out run --force"));
        let markdown = sandbox.ok("report run --markdown").stdout;
        let last = markdown.lines().last().unwrap();
        assert!(
            last.contains("50 games") && last.contains("95%") && last.contains(test),
            "{last}"
        );
    }
}
