//! The page of a review. It has no script.

use bship_analysis::{Review, StrategyReview};
use bship_board_view::Picture;
use bship_core::{Turns, ViewBuilder, printable};
use maud::{Markup, PreEscaped, html};

use super::board::{board, key, styles};
use super::{Head, document, list_section, section, table};
use crate::review::{
    PHASES_NOTE, ReviewReport, example_picture, layout_kind_sentences, layout_title,
};

/// A page with the advice, the misses by phase, and each strategy's costliest layouts and shots.
pub fn review_page(review: &Review) -> String {
    let report = ReviewReport::of(review);
    let mut opening = report.opening();
    let head = Head {
        kind: "review",
        headline: opening.next().unwrap_or_default(),
        details: report.description(),
        warnings: report.warnings().collect(),
    };

    let rest: Vec<String> = opening.collect();
    let rest_title = if report.is_log() {
        "Luck and mistakes"
    } else {
        "The other strategies"
    };
    let body = html! {
        (list_section("advice", rest_title, &rest))
        (findings(report))
        (list_section("method", "Method", &report.method()))
    };
    document(&head, body)
}

/// The words of a review that a student may not know.
const TERMS: [(&str, &str); 3] = [
    (
        "The planner",
        "is a strong built-in player, which your bot is compared with.",
    ),
    (
        "A cost",
        "is how many shots a choice adds to a game, on average, beside the planner's choice.",
    ),
    (
        "The gap",
        "is how many more shots your bot needs than the planner to sink the same fleets.",
    ),
];

/// A review's advice with its terms explained, as HTML to put at the top of an entrant's page.
pub fn advice_section(review: &Review) -> String {
    let body = html! {
        @for sentence in ReviewReport::of(review).opening() { p.advice { (sentence) } }
        dl.terms {
            @for (term, meaning) in TERMS { div { dt { (term) } " " dd { (meaning) } } }
        }
    };
    section("advice", "What to try next", "", body).into_string()
}

/// A review's findings, as HTML to put in an entrant's page.
pub fn review_sections(review: &Review) -> String {
    let report = ReviewReport::of(review);
    let games = report
        .subjects()
        .first()
        .map_or(0, |strategy| strategy.games);

    let sections = html! {
        p.note { "The advice and the review below cover the first " (games) " of those games, so their figures are rough." }
        (findings(report))
    };
    sections.into_string()
}

fn findings(report: ReviewReport<'_>) -> Markup {
    let misses = html! {
        (table(&report.misses_table()))
        @if let Some((title, rows)) = report.gaps() {
            h3 { (title) }
            (table(&report.gaps_table(&rows)))
        }
    };
    html! {
        style { (styles()) (PreEscaped(include_str!("review.css"))) }
        (section("misses", report.misses_title(), PHASES_NOTE, misses))
        @for (index, strategy) in report.subjects().iter().enumerate() {
            (strategy_section(report, index, strategy))
        }
    }
}

fn strategy_section(report: ReviewReport<'_>, index: usize, strategy: &StrategyReview) -> Markup {
    let flaws = report.habits_table(strategy);
    if flaws.is_none() && strategy.examples.is_empty() && strategy.layouts.is_empty() {
        return html! {};
    }

    let title = if report.is_log() {
        "Your shots".to_owned()
    } else {
        printable(&strategy.strategy)
    };
    let body = html! {
        @if let Some(flaws) = &flaws {
            h3 { "Habits" }
            div.flaws { (table(flaws)) }
        }
        @if !strategy.examples.is_empty() { (costliest_shots(report, strategy)) }
        @if !strategy.layouts.is_empty() { (costliest_layouts(report, strategy)) }
    };
    section(&format!("strategy-{index}"), &title, "", body)
}

fn costliest_shots(report: ReviewReport<'_>, strategy: &StrategyReview) -> Markup {
    html! {
        h3 { "Example shots" }
        div.boards {
            @for example in &strategy.examples {
                figure {
                    (board(&example_picture(example).with_better(Some(example.better))))
                    figcaption { (report.caption(example)) }
                }
            }
        }
        (key(Some("the better cell"), report.review.rules.turns() == Turns::Salvo))
    }
}

fn costliest_layouts(report: ReviewReport<'_>, strategy: &StrategyReview) -> Markup {
    let empty_board = Picture::new(ViewBuilder::new(&report.review.rules).view());
    html! {
        h3 { "Costliest layouts" }
        ul { @for line in layout_kind_sentences(strategy) { li { (line) } } }
        div.boards.layouts {
            @for (game, layout, shots) in &strategy.layouts {
                figure {
                    (board(&empty_board.clone().with_fleet(layout.ships())))
                    figcaption { (layout_title(*game, *shots)) " " span.note { (layout) } }
                }
            }
        }
    }
}
