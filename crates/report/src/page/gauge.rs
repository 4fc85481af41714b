//! The small drawing in a table's row: a bar with its error bar.

use maud::{Markup, html};

use super::chart::percent;
use crate::figures::{Estimate, fixed};

/// The scale that a table's rows share. Bars start from `origin`.
pub(super) struct Gauge {
    origin: f64,
    low: f64,
    high: f64,
}

impl Gauge {
    /// The smallest scale that has the origin and all of these estimates.
    pub(super) fn covering(origin: f64, estimates: impl IntoIterator<Item = Estimate>) -> Gauge {
        let mut low = origin;
        let mut high = origin;
        for point in estimates.into_iter().flat_map(Estimate::points) {
            low = low.min(point);
            high = high.max(point);
        }
        Gauge { origin, low, high }
    }

    pub(super) fn draw(&self, estimate: Estimate, colour: &str) -> Markup {
        let span = (self.high - self.low).max(f64::MIN_POSITIVE);
        let x = |value: f64| percent((value - self.low) / span);
        html! {
            svg.chart width="100%" height="16" aria-hidden="true" {
                @if let Some(value) = estimate.value {
                    @let width = percent((value - self.origin).abs() / span);
                    rect x=(x(value.min(self.origin))) width=(width) y="2" height="12" rx="2" fill=(colour) {
                        title { (fixed(value, 2)) }
                    }
                }
                line.axis x1=(x(self.origin)) x2=(x(self.origin)) y1="0" y2="16" {}
                @if let Some((low, high)) = estimate.interval {
                    line.mean x1=(x(low)) x2=(x(high)) y1="8" y2="8" {}
                    @for end in [low, high] { line.mean x1=(x(end)) x2=(x(end)) y1="4" y2="12" {} }
                }
            }
        }
    }
}
