//! The pages that a contest hands out. None has the seed, a command or a path.

use bship_core::printable;
use bship_run::{Summary, TournamentRun};
use maud::{Markup, PreEscaped, html};

use super::duel::duel;
use super::player::assets;
use super::tournament::{head, results};
use super::{Head, document, folded, list_section, section, table};
use crate::duel::DuelReplay;
use crate::figures::{Estimate, counted};
use crate::forfeits::causes;
use crate::tournament::{League, rating};

/// The page for the whole class. `absent` has the labels of the entries that did not start.
pub fn public_page(run: &TournamentRun, absent: &[&str]) -> String {
    let league = League::of(run);
    let absent = Vec::from_iter(absent.iter().map(|label| format!("{label} did not start.")));
    let body = html! { (results(&league)) (list_section("absent", "Not ranked", &absent)) };
    document(&head(&league), body)
}

/// What one entrant alone is told.
pub struct Feedback<'a> {
    /// The label that it played under.
    pub label: &'a str,
    /// Why it did not start, if so. The lines after the first are what it printed.
    pub problem: Option<&'a str>,
    /// Its games alone, unless they were given up.
    pub solo: Option<&'a Summary>,
    /// From [`review_sections`](super::review_sections).
    pub review: &'a str,
    /// Some of its own forfeits, each as a sentence and what the bot last said.
    pub forfeits: Vec<(String, String)>,
    /// Some duels that it lost.
    pub duels: Vec<DuelReplay>,
}

/// One entrant's private page.
pub fn entrant_page(run: &TournamentRun, feedback: &Feedback<'_>) -> String {
    let (league, label) = (League::of(run), feedback.label);
    let standing = run.standings.iter().find(|it| it.player == label);
    let headline = match (standing, run.retired.iter().find(|it| it.player == label)) {
        (Some(it), _) => format!(
            "{label} has rank {} of {}, with {} in {}.",
            it.rank,
            run.standings.len(),
            counted(it.wins, "win"),
            counted(it.games, "game")
        ),
        (_, Some(retired)) => format!("{label} was retired: it {}.", printable(&retired.reason)),
        _ if feedback.problem.is_some() => format!("{label} did not start, so it played no game."),
        _ => format!("{label} has no rank, since all of its opponents were retired."),
    };
    let head = Head {
        kind: "feedback",
        headline,
        warnings: Vec::new(),
        ..head(&league)
    };
    let card = league.cards().into_iter().find(|card| card.0 == label);
    let body = html! {
        @if let Some(problem) = feedback.problem { (problem_section(problem)) }
        @if !feedback.forfeits.is_empty() { (forfeits_section(&league, feedback)) }
        @if let Some(standing) = standing {
            (section("standing", "Your duels", "A pairing is decided where the interval of its win % leaves out 50.", html! {
                p { "Your rating is " b { (rating(standing).with_range(0)) } ". The average is 0, and 400 more means odds of ten to one." }
                @if let Some((_, pairings)) = &card {
                    (folded("Against each opponent", pairings.len() <= 10, table(&league.card_table(pairings))))
                }
            }))
            (section("solo", "Your shooting", "", solo(feedback.solo)))
        }
        (PreEscaped(feedback.review))
        @if !feedback.duels.is_empty() {
            (section("duels", "Some duels that you lost", "", html! {
                @for replay in &feedback.duels { h3 { (replay.title) } (duel(replay, false)) }
            }))
            (assets())
        }
    };
    document(&head, body)
}

fn problem_section(problem: &str) -> Markup {
    let (cause, printed) = problem.split_once('\n').unwrap_or((problem, ""));
    let note =
        "To see the same on your own computer, give your file or folder to bship-bench check-bot.";
    let body = html! { p { (cause) } @if !printed.is_empty() { pre { (printed) } } };
    section("problem", "What went wrong", note, body)
}

fn forfeits_section(league: &League<'_>, feedback: &Feedback<'_>) -> Markup {
    let standing =
        (league.run.standings.iter()).find(|it| it.player == feedback.label && it.forfeits > 0);
    let count = standing.map(|it| {
        format!(
            "You forfeited {} ({}). ",
            counted(it.forfeits, "duel"),
            causes(&it.forfeits_by_cause)
        )
    });
    let note =
        count.unwrap_or_default() + "A forfeit loses the game, so mend these first. Here are some.";
    let body = html! { @for (index, (what, evidence)) in feedback.forfeits.iter().enumerate() {
        (folded(what, index == 0, html! { pre { (evidence) } }))
    } };
    section("forfeits", "Your forfeits", &note, body)
}

fn solo(summary: Option<&Summary>) -> Markup {
    let Some(it) = summary else {
        return html! { p { "With nobody shooting back, your bot stalled too often for its shooting to be measured." } };
    };
    let adjusted = Estimate::new(it.adjusted_mean, it.adjusted_low, it.adjusted_high);
    html! {
        p { "With luck taken out, your bot needs " b { (adjusted.with_range(1)) } " shots to sink a fleet. Fewer is better." }
        p.note {
            "That is from " (counted(it.games, "game")) " of its own, with nobody shooting back; the range is a 95% interval. "
            "Their plain mean is " (Estimate::new(it.mean, it.ci_low, it.ci_high).with_range(1)) "."
            @if it.forfeits > 0 { " It forfeited " (it.forfeits) " of them, and a forfeit counts as worse than any finished game." }
        }
    }
}
