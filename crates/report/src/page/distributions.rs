//! The chart of distributions: a histogram for each strategy, on one axis of shots.

use maud::{Markup, html};

use super::chart::{AXIS_HEIGHT, Series, ShotsAxis};
use super::section;
use super::short_names::short_names;

const ROW_HEIGHT: f64 = 92.0;
const BARS_HEIGHT: f64 = 56.0;
/// More rows go into further figures, so that an axis is always in sight and a printed page can end
/// between two of them.
const MAX_ROWS_IN_FIGURE: usize = 4;

/// A row of the chart: bars, and perhaps the outline of another distribution to compare them with.
pub(super) struct HistogramRow<'a> {
    pub(super) bars: Series<'a>,
    pub(super) outline: Option<Series<'a>>,
    /// A few words after the row's name.
    pub(super) remark: String,
}

impl<'a> HistogramRow<'a> {
    /// The outline's series, if there is one, and then that of the bars.
    pub(super) fn series(&self) -> impl Iterator<Item = &Series<'a>> {
        self.outline.iter().chain([&self.bars])
    }
}

pub(super) fn distributions_section(rows: &[HistogramRow<'_>], note: &str) -> Markup {
    let axis = ShotsAxis::covering(rows.iter().flat_map(HistogramRow::series));
    let names = row_names(rows);
    let parts = rows
        .chunks(MAX_ROWS_IN_FIGURE)
        .zip(names.chunks(MAX_ROWS_IN_FIGURE));
    let charts = html! { @for (rows, names) in parts { figure { (chart(&axis, rows, names)) } } };
    section("distributions", "Shots to finish", note, charts)
}

fn chart(axis: &ShotsAxis, rows: &[HistogramRow<'_>], names: &[Markup]) -> Markup {
    let height = rows.len() as f64 * ROW_HEIGHT + AXIS_HEIGHT;
    html! {
        svg.chart width="100%" height=(height) role="img"
            aria-label="The share of games that each strategy finished in each number of shots" {
            @for (index, row) in rows.iter().enumerate() {
                @let bottom = (index + 1) as f64 * ROW_HEIGHT;
                (histogram(axis, &names[index], row, bottom))
            }
            (axis.labels(height - AXIS_HEIGHT, "share of games"))
        }
    }
}

/// Draws one row. Each has its own vertical scale, or one tall peak would flatten all the others.
fn histogram(axis: &ShotsAxis, name: &Markup, row: &HistogramRow<'_>, bottom: f64) -> Markup {
    let top = bottom - BARS_HEIGHT;
    let bars = row.series().flat_map(|series| series.bars);
    let tallest = bars.map(|bar| bar.share).fold(0.0, f64::max);
    let max_percent = (tallest * 100.0).ceil().max(1.0);
    let marks = html! {
        (columns(&row.bars))
        @if let Some(series) = &row.outline { (outline(series)) }
    };

    html! {
        (axis.grid(top, bottom))
        line.grid x1="0" x2="100%" y1=(top) y2=(top) {}
        text x="-6" y=(top + 9.0) text-anchor="end" { (max_percent) "%" }
        text x="-6" y=(bottom) text-anchor="end" { "0" }
        svg y=(top - 21.0) width="100%" height="20" style="overflow:hidden" {
            text y="14" { (name) tspan.remark dx="8" { (row.remark) } }
        }
        (axis.plot(top, BARS_HEIGHT, 0.0..max_percent, marks))
        @if let Some(mean) = row.bars.mean {
            line.mean x1=(axis.x(mean)) x2=(axis.x(mean)) y1=(top) y2=(bottom) {}
        }
    }
}

/// All of a series' bars as one path, which is far smaller than a rectangle for each.
fn columns(series: &Series<'_>) -> Markup {
    let mut path = String::new();
    for bar in series.bars {
        let left = f64::from(bar.shots) - 0.43;
        path += &format!("M{left:.2} 0v-{:.3}h.86V0", bar.share * 100.0);
    }
    html! { path fill=(series.colour) d=(path) {} }
}

/// The top edge of a series' bars, which drops to the axis wherever no game took that many shots.
fn outline(series: &Series<'_>) -> Markup {
    if series.bars.is_empty() {
        return html! {};
    }

    let mut path = String::new();
    let mut previous_right = None;
    for bar in series.bars {
        let left = f64::from(bar.shots) - 0.5;
        match previous_right {
            Some(right) if right == left => {}
            Some(_) => path += &format!("V0M{left} 0"),
            None => path += &format!("M{left} 0"),
        }
        path += &format!("V-{:.3}h1", bar.share * 100.0);
        previous_right = Some(left + 1.0);
    }
    html! { path.curve style="stroke:var(--ink);stroke-width:1.25" d={ (path) "V0" } {} }
}

/// The rows' names. Text in SVG cannot wrap, so a long one also has a shorter form for a phone.
fn row_names(rows: &[HistogramRow<'_>]) -> Vec<Markup> {
    let labels: Vec<&str> = rows.iter().map(|row| row.bars.label.as_str()).collect();
    let [wide, narrow] = [70, 30].map(|max_width| {
        let mut names = short_names(&labels, max_width);
        for (index, name) in names.iter_mut().enumerate() {
            if name != labels[index] {
                *name = format!("{}. {name}", index + 1);
            }
        }
        names
    });

    let names = wide.iter().zip(&narrow).map(|(wide, narrow)| {
        html! {
            tspan.name.wide[wide != narrow] { (wide) }
            @if wide != narrow { tspan.name.narrow { (narrow) } }
        }
    });
    names.collect()
}
