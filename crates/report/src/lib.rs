//! What people read: tables for the terminal or as Markdown, and the HTML pages.
//!
//! The wording is kept apart from the layout, so that every format says the same thing:
//!
//! - `benchmark`, `tournament`, `compare`, `review`, `replay` and `duel` turn figures into
//!   sentences and `Table`s.
//! - `printout` lays those out for a terminal or as Markdown, and `page` as HTML.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod benchmark;
mod chart;
mod compare;
mod duel;
mod figures;
mod forfeits;
mod hardest;
mod history;
mod learning;
mod markdown;
mod method;
mod page;
mod printout;
mod replay;
mod review;
mod table;
mod terminal;
mod tournament;
mod tuning;

pub use chart::{Chart, chart_svg};
pub use compare::{comparison_markdown, comparison_table};
pub use duel::DuelReplay;
pub use figures::{counted, grouped};
pub use hardest::hardest_text;
pub use history::{history_markdown, history_table};
pub use page::{
    Feedback, Live, advice_section, comparison_page, duel_page, entrant_page, history_page, page,
    public_page, replay_page, review_page, review_sections,
};
pub use replay::SoloReplay;
pub use review::{review_advice, review_json, review_text};
pub use terminal::{markdown_tables, tables};
pub use tuning::tuning_tables;
