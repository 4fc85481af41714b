//! The share of games that each strategy had finished within each number of shots.

use maud::{Markup, html};

use super::canvas::{Canvas, LEFT_MARGIN, LINE_HEIGHT, MARGIN, Scale, pixels, widest};
use super::{Row, shots_axis};
use crate::page::{colour, dashes};

const PLOT_HEIGHT: f64 = 300.0;
/// The length of a line's sample in the key, with the gap after it.
const SAMPLE_WIDTH: f64 = 48.0;

pub(super) fn draw(rows: &[Row<'_>]) -> Canvas {
    let headings = widest(rows.iter().map(Row::heading));
    let mut canvas = Canvas::new(LEFT_MARGIN + SAMPLE_WIDTH + headings + MARGIN);
    let x = shots_axis(rows, &canvas);
    let y = Scale {
        values: 0.0..100.0,
        pixels: MARGIN + PLOT_HEIGHT..MARGIN,
    };
    canvas.percent_grid(&y, 5.0, &x.pixels);
    canvas.vertical_grid(&x, 1.0, &(MARGIN..MARGIN + PLOT_HEIGHT));

    // The best strategy is drawn last, so that it lies on top.
    for (rank, row) in rows.iter().enumerate().rev() {
        let mut path = format!("M{} {}", pixels(x.pixels.start), pixels(y.at(0.0)));
        for bar in &row.summary.distribution {
            let shots = pixels(x.at(bar.shots.into()));
            path += &format!("H{shots}V{}", pixels(y.at(100.0 * bar.cumulative)));
        }
        path += &format!("H{}", pixels(x.pixels.end));
        canvas.add(stroke(rank, &path));
    }
    canvas.bottom += PLOT_HEIGHT;
    canvas.y_axis_name("games finished");
    canvas.x_axis(&x, 1.0, "shots");

    for (rank, row) in rows.iter().enumerate() {
        canvas.bottom += LINE_HEIGHT;
        let sample = format!("M{LEFT_MARGIN} {}h40", pixels(canvas.bottom - 4.0));
        canvas.add(stroke(rank, &sample));
        canvas.text(
            (LEFT_MARGIN + SAMPLE_WIDTH, canvas.bottom),
            "start",
            &row.heading(),
        );
    }
    canvas.bottom += 10.0;
    canvas
}

fn stroke(rank: usize, path: &str) -> Markup {
    let pattern = Some(dashes(rank)).filter(|&pattern| pattern != "none");
    html! { path fill="none" stroke=(colour(rank)) stroke-width="2" stroke-dasharray=[pattern] d=(path) {} }
}
