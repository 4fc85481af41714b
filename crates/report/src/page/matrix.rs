//! The win/loss matrix of everyone against everyone.

use bship_core::printable;
use maud::{Markup, html};

use super::short_names::short_names;
use super::table::breakable;
use crate::figures::{fixed, grouped};

/// With more players than this, a phone has room for only one figure in a cell.
const MAX_IN_FULL_ON_A_PHONE: usize = 4;
/// With more players than this, any screen has room for only one figure in a cell.
const MAX_IN_FULL: usize = 8;
/// With more players than this, a row's cells wrap on a phone, each under its column's number.
const MAX_IN_LINE_ON_A_PHONE: usize = 12;
/// With more players than this, they wrap on any screen.
const MAX_IN_LINE: usize = 20;
const MAX_HEADER_WIDTH: usize = 24;

/// How a row's player did against a column's.
pub(super) struct MatrixCell {
    pub(super) win_percent: Option<f64>,
    /// Wins, losses and draws.
    pub(super) record: [u64; 3],
}

/// Draws the matrix. `cell_at` takes the indices in `labels` of a row and a column.
pub(super) fn matrix(
    labels: &[&str],
    cell_at: impl Fn(usize, usize) -> Option<MatrixCell>,
) -> Markup {
    let is_compact = labels.len() > MAX_IN_FULL;
    let is_crowded = labels.len() > MAX_IN_FULL_ON_A_PHONE;
    let labels: Vec<String> = labels.iter().map(|label| printable(label)).collect();
    let headers = short_names(
        &labels.iter().map(String::as_str).collect::<Vec<_>>(),
        MAX_HEADER_WIDTH,
    );
    let is_long = labels.len() > MAX_IN_LINE_ON_A_PHONE;
    let is_wrapped = labels.len() > MAX_IN_LINE;

    html! {
        @if is_long {
            p.note.phone-only[!is_wrapped] { "The small number above a figure is its column: the opponent's number in this list." }
        }
        div.scroll tabindex="0" {
            table.matrix.crowded[is_crowded].compact[is_compact].long[is_long].wrapped[is_wrapped] style={ "--players:" (labels.len()) } {
                thead { tr {
                    th.left { "row against column" }
                    @for (column, label) in labels.iter().enumerate() {
                        th scope="col" { span {
                            @if is_crowded { (column + 1) ". " (breakable(&headers[column])) }
                            @else { (breakable(label)) }
                        } }
                    }
                } }
                tbody {
                    @for (row, label) in labels.iter().enumerate() {
                        tr {
                            th scope="row" {
                                span.label { @if is_crowded { (row + 1) ". " } (breakable(label)) }
                            }
                            @for column in 0..labels.len() {
                                @if let Some(cell) = cell_at(row, column) { (draw_cell(&cell, is_compact)) }
                                @else { td.none {} }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// A cell is tinted more deeply the further its win share is from 50%.
fn draw_cell(cell: &MatrixCell, is_compact: bool) -> Markup {
    let lead = cell
        .win_percent
        .map_or(0.0, |percent| (percent - 50.0) / 50.0);
    let side = if lead < 0.0 { "loss" } else { "win" };
    let tint = format!("background:rgb(var(--{side})/{:.2})", lead.abs() * 0.5);

    let [wins, losses, draws] = cell.record.map(grouped);
    let record = [wins + " won", losses + " lost", draws + " drawn"];
    if is_compact {
        return html! { td style=(tint) title=(record.join(", ")) { (fixed(cell.win_percent, 0)) } };
    }
    html! {
        td style=(tint) {
            b { (fixed(cell.win_percent, 1)) "%" }
            @for line in record { small { (line) } }
        }
    }
}
