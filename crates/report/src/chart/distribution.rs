//! A histogram for each strategy, on one axis of shots.

use maud::html;

use super::canvas::{Canvas, INK, LEFT_MARGIN, LINE_HEIGHT, MARGIN, Scale, pixels, widest};
use super::{Row, shots_axis};
use crate::benchmark::mean;
use crate::page::colour;

const BARS_HEIGHT: f64 = 60.0;
/// A bar's share of the width of one shot.
const BAR_WIDTH: f64 = 0.86;

pub(super) fn draw(rows: &[Row<'_>]) -> Canvas {
    let headings = widest(rows.iter().map(Row::heading));
    let mut canvas = Canvas::new(LEFT_MARGIN + headings + MARGIN);
    let x = shots_axis(rows, &canvas);

    for (rank, row) in rows.iter().enumerate() {
        canvas.bottom += LINE_HEIGHT;
        canvas.text((LEFT_MARGIN, canvas.bottom), "start", &row.heading());
        canvas.bottom += 8.0;
        histogram(&mut canvas, &x, row, colour(rank));
    }
    canvas.y_axis_name("share of games");
    canvas.x_axis(&x, 1.0, "shots to sink the fleet");
    canvas
}

/// Each histogram has its own vertical scale, or one tall peak would flatten all the others.
fn histogram(canvas: &mut Canvas, x: &Scale, row: &Row<'_>, colour: &str) {
    let bars = &row.summary.distribution;
    let tallest = bars.iter().map(|bar| bar.share).fold(0.0, f64::max);
    let top = canvas.bottom;
    let bottom = top + BARS_HEIGHT;
    let y = Scale {
        values: 0.0..(100.0 * tallest).ceil().max(1.0),
        pixels: bottom..top,
    };
    canvas.percent_grid(&y, 2.5, &x.pixels);
    canvas.vertical_grid(x, 1.0, &(top..bottom));

    let mut path = String::new();
    for bar in bars {
        let [left, right] = [-0.5, 0.5].map(|side| x.at(f64::from(bar.shots) + side * BAR_WIDTH));
        let [left, right, base, peak] = [left, right, bottom, y.at(100.0 * bar.share)].map(pixels);
        path += &format!("M{left} {base}V{peak}H{right}V{base}Z");
    }
    canvas.add(html! { path fill=(colour) d=(path) {} });

    if let Some(mean) = mean(row.summary).value {
        canvas.line((x.at(mean), top), (x.at(mean), bottom), INK);
    }
    canvas.bottom = bottom;
}
