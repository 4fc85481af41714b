//! The page that a contest hands to each entrant. It has no seed, no path and no bot's command.

use bship_core::{Rules, printable};
use bship_run::{Hiding, Standing, Summary, TournamentRun, TournamentSettings, rule_flags};
use maud::{Markup, PreEscaped, html};

use super::duel::duel_player;
use super::player::assets;
use super::tournament::head;
use super::{Head, document, folded, section, table};
use crate::benchmark::plain_mean;
use crate::duel::DuelReplay;
use crate::figures::{Estimate, counted};
use crate::forfeits::causes;
use crate::tournament::{TournamentReport, VERDICT_EXPLAINED, rating};

/// With more opponents than this, an entrant's table of them starts folded.
const MAX_UNFOLDED_OPPONENTS: usize = 10;

/// What one entrant alone is told.
pub struct Feedback<'a> {
    /// The label that it played under.
    pub label: &'a str,
    /// Why it did not start, if so. The lines after the first are what it printed.
    pub problem: Option<&'a str>,
    /// The figures of its solo games, unless they were given up.
    pub solo: Option<&'a Summary>,
    /// The shots that a fixed shooter needs on its fleets, if that was measured.
    pub hiding: Option<&'a Hiding>,
    /// The HTML of its review's advice, from [`advice_section`](super::advice_section).
    pub advice: &'a str,
    /// The HTML of the rest of its review, from [`review_sections`](super::review_sections).
    pub review: &'a str,
    /// Some of its own forfeits, each as a sentence and what the bot last said.
    pub forfeits: Vec<(String, String)>,
    /// Some duels that it lost.
    pub duels: Vec<DuelReplay>,
}

/// One entrant's private page.
pub fn entrant_page(run: &TournamentRun, feedback: &Feedback<'_>) -> String {
    let report = TournamentReport::of_player(run, feedback.label);
    let standing = run
        .standings
        .iter()
        .find(|row| row.player == feedback.label);
    let head = Head {
        kind: "feedback",
        headline: headline(run, standing, feedback),
        warnings: Vec::new(),
        ..head(&report)
    };

    let body = html! {
        @if let Some(problem) = feedback.problem { (problem_section(problem, &run.settings)) }
        (PreEscaped(feedback.advice))
        @if !feedback.forfeits.is_empty() { (forfeits_section(standing, feedback)) }
        @if let Some(standing) = standing { (standing_section(&report, standing)) }
        @if feedback.problem.is_none() {
            (section("solo", "Your shooting", "", solo_figures(feedback.solo)))
        }
        @if let Some(hiding) = feedback.hiding { (hiding_section(hiding)) }
        (PreEscaped(feedback.review))
        @if !feedback.duels.is_empty() { (duels_section(&feedback.duels, feedback.label)) }
    };
    document(&head, body)
}

fn headline(run: &TournamentRun, standing: Option<&Standing>, feedback: &Feedback<'_>) -> String {
    let label = feedback.label;
    if let Some(standing) = standing {
        return format!(
            "{label} has rank {} of {}, with {} in {}.",
            standing.rank,
            run.standings.len(),
            counted(standing.wins, "win"),
            counted(standing.games, "game")
        );
    }

    if let Some(retired) = run.retired.iter().find(|retired| retired.player == label) {
        format!("{label} was retired: it {}.", printable(&retired.reason))
    } else if feedback.problem.is_some() {
        format!("{label} did not start, so it played no game.")
    } else {
        format!("{label} has no rank, since all of its opponents were retired.")
    }
}

/// How an entrant checks their bot under the contest's rules. Words in capitals stand for paths.
fn check_command(settings: &TournamentSettings) -> String {
    let mut command = "bship-bench check-bot".to_owned();
    if settings.harness.is_some() {
        command += " --harness HARNESS_FOLDER";
    }
    let defaults = rule_flags(&Rules::classic());
    for flag in settings.rules.iter().flat_map(rule_flags) {
        if !defaults.contains(&flag) {
            command += &format!(" --{} {}", flag.0, flag.1);
        }
    }
    command + " YOUR_FILE_OR_FOLDER"
}

fn problem_section(problem: &str, settings: &TournamentSettings) -> Markup {
    let (cause, printed) = problem.split_once('\n').unwrap_or((problem, ""));
    let body = html! {
        p { (cause) }
        @if !printed.is_empty() { pre { (printed) } }
        p { "To see the same on your own computer, run " code { (check_command(settings)) } "." }
    };
    section("problem", "What went wrong", "", body)
}

fn forfeits_section(standing: Option<&Standing>, feedback: &Feedback<'_>) -> Markup {
    let mut note = String::new();
    if let Some(standing) = standing
        && standing.forfeits > 0
    {
        let duels = counted(standing.forfeits, "duel");
        note += &format!(
            "You forfeited {duels} ({}). ",
            causes(&standing.forfeits_by_cause)
        );
    }
    note += "A forfeit loses the game, so fix these first. Here are some examples.";

    let body = html! {
        @for (index, (sentence, evidence)) in feedback.forfeits.iter().enumerate() {
            (folded(sentence, index == 0, html! { pre { (evidence) } }))
        }
    };
    section("forfeits", "Your forfeits", &note, body)
}

fn standing_section(report: &TournamentReport<'_>, standing: &Standing) -> Markup {
    let pairings = report.pairings_of(&standing.player);
    let is_open = pairings.len() <= MAX_UNFOLDED_OPPONENTS;

    let body = html! {
        p {
            "Your rating is " b { (rating(standing).with_range(0)) }
            ". The average is 0, and 400 more means odds of ten to one."
        }
        (folded("Against each opponent", is_open, table(&report.pairings_table(&pairings))))
    };
    section("standing", "Your duels", VERDICT_EXPLAINED, body)
}

fn solo_figures(summary: Option<&Summary>) -> Markup {
    let Some(summary) = summary else {
        return html! {
            p { "With nobody shooting back, your bot stalled too often for its shooting to be measured." }
        };
    };

    let adjusted = Estimate::new(
        summary.adjusted_mean,
        summary.adjusted_low,
        summary.adjusted_high,
    );
    html! {
        p {
            "With luck taken out, your bot needs " b { (adjusted.with_range(1)) }
            " shots to sink a fleet. Fewer is better."
        }
        p.note {
            "That is from " (counted(summary.games, "game"))
            " of its own, with nobody shooting back; the range is a 95% interval. "
            "Their plain mean is " (plain_mean(summary).with_range(1)) "."
            @if summary.forfeits > 0 {
                " It forfeited " (summary.forfeits)
                " of them, and a forfeit counts as worse than any finished game."
            }
        }
    }
}

fn hiding_section(hiding: &Hiding) -> Markup {
    let shots = Estimate::new(hiding.mean, hiding.low, hiding.high);
    let body = html! {
        p {
            "A good shooter, the built-in " (Hiding::SHOOTER) ", needs " b { (shots.with_range(1)) }
            " shots to sink one of your fleets. More is better."
        }
        p.note {
            @if hiding.is_own {
                "That is from " (counted(hiding.fleets, "fleet")) " that your bot hid."
            } @else {
                "Your bot does not hide its own fleet, so the contest hid it."
            }
            @if hiding.forfeits > 0 {
                " It failed to hide " (hiding.forfeits) " of them, which count as 0 shots."
            }
        }
    };
    section("hiding", "Your hiding", "", body)
}

fn duels_section(duels: &[DuelReplay], entrant: &str) -> Markup {
    let body = html! {
        @for replay in duels {
            h3 { (replay.title) }
            (duel_player(&replay.clone().seen_by(entrant), false))
        }
    };
    html! {
        (section("duels", "Some duels that you lost", "", body))
        (assets())
    }
}
