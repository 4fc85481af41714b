//! Everyone against everyone.

use bship_core::printable;
use maud::{Markup, html};

use super::table::{breakable, shortened};
use crate::figures::{fixed, grouped};

/// With more players than this, a phone has room for one figure in a cell.
const MAX_ON_A_PHONE: usize = 4;
/// With more than this, so has any screen.
const MAX_IN_FULL: usize = 8;

/// How a row's player did against a column's.
pub(super) struct Meeting {
    pub(super) win_percent: Option<f64>,
    /// Wins, losses and draws.
    pub(super) record: [u64; 3],
}

/// `meeting` takes the places of a row and a column in `labels`.
pub(super) fn matrix(labels: &[&str], meeting: impl Fn(usize, usize) -> Option<Meeting>) -> Markup {
    let is_full = labels.len() <= MAX_IN_FULL;
    let is_crowded = labels.len() > MAX_ON_A_PHONE;
    let cell = |meeting: Meeting| {
        let lead = meeting
            .win_percent
            .map_or(0.0, |percent| (percent - 50.0) / 50.0);
        let side = if lead < 0.0 { "loss" } else { "win" };
        let tint = format!("background:rgb(var(--{side})/{:.2})", lead.abs() * 0.5);
        let [wins, losses, draws] = meeting.record.map(grouped);
        let record = [wins + " won", losses + " lost", draws + " drawn"];
        html! {
            @if is_full {
                td style=(tint) { b { (fixed(meeting.win_percent, 1)) "%" } @for line in record { small { (line) } } }
            } @else {
                td style=(tint) title=(record.join(", ")) { (fixed(meeting.win_percent, 0)) }
            }
        }
    };
    html! {
        div.scroll tabindex="0" { table.matrix.crowded[is_crowded].compact[!is_full] style={ "--players:" (labels.len()) } {
            thead { tr {
                th.left { "row against column" }
                @for (index, label) in labels.iter().enumerate() {
                    th scope="col" { span {
                        @if is_crowded { (index + 1) ". " (breakable(&shortened(&printable(label), 24))) }
                        @else { (breakable(&printable(label))) }
                    } }
                }
            } }
            tbody { @for (row, label) in labels.iter().enumerate() {
                tr {
                    th scope="row" { span.label { @if is_crowded { (row + 1) ". " } (breakable(&printable(label))) } }
                    @for column in 0..labels.len() {
                        (meeting(row, column).map_or_else(|| html! { td.none {} }, cell))
                    }
                }
            } }
        } }
    }
}
