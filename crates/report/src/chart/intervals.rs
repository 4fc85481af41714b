//! Each strategy's mean as a dot, with its interval as a bar.

use maud::html;

use super::Row;
use super::canvas::{Canvas, INK, MARGIN, Scale, pixels, widest};
use crate::benchmark::mean;
use crate::page::colour;

const ROW_HEIGHT: f64 = 26.0;
const MIN_PLOT_WIDTH: f64 = 360.0;
/// The smallest span of the axis, and of a step between its ticks, in shots.
const MIN_SPAN: f64 = 0.01;
const MIN_STEP: f64 = 0.001;

pub(super) fn draw(rows: &[Row<'_>]) -> Canvas {
    let names = widest(rows.iter().map(|row| &row.name));
    let figures = widest(rows.iter().map(|row| &row.figures));
    let mut canvas = Canvas::new(names + MIN_PLOT_WIDTH + figures + 4.0 * MARGIN);

    let points = || rows.iter().flat_map(|row| mean(row.summary).points());
    let low = points().reduce(f64::min).unwrap_or(0.0);
    let high = points().reduce(f64::max).unwrap_or(0.0);
    let padding = (high - low).max(MIN_SPAN) / 20.0;
    let x = Scale {
        values: low - padding..high + padding,
        pixels: names + 2.0 * MARGIN..canvas.width - figures - 2.0 * MARGIN,
    };
    let bottom = MARGIN + ROW_HEIGHT * rows.len() as f64;
    canvas.vertical_grid(&x, MIN_STEP, &(MARGIN..bottom));

    for (rank, row) in rows.iter().enumerate() {
        let y = MARGIN + ROW_HEIGHT * (rank as f64 + 0.5);
        canvas.text((MARGIN, y + 4.0), "start", &row.name);
        canvas.text((canvas.width - MARGIN, y + 4.0), "end", &row.figures);

        let estimate = mean(row.summary);
        if let Some(value) = estimate.value {
            canvas.add(html! { circle cx=(pixels(x.at(value))) cy=(pixels(y)) r="4" fill=(colour(rank)) {} });
        }
        if let Some((low, high)) = estimate.interval {
            canvas.line((x.at(low), y), (x.at(high), y), INK);
            for end in [low, high] {
                canvas.line((x.at(end), y - 6.0), (x.at(end), y + 6.0), INK);
            }
        }
    }
    canvas.bottom = bottom;
    canvas.x_axis(&x, MIN_STEP, "mean shots to sink the fleet");
    canvas
}
