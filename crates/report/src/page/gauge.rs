//! The small drawing in a table's row: a bar, and its interval.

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
    pub(super) fn covering(origin: f64, estimates: impl Iterator<Item = Estimate>) -> Gauge {
        let widen = |(low, high): (f64, f64), end: f64| (low.min(end), high.max(end));
        let (low, high) = estimates
            .flat_map(Estimate::ends)
            .fold((origin, origin), widen);
        Gauge { origin, low, high }
    }

    pub(super) fn draw(&self, estimate: Estimate, colour: &str) -> Markup {
        let span = (self.high - self.low).max(f64::MIN_POSITIVE);
        let place = |value: f64| percent((value - self.low) / span);
        html! {
            svg.chart width="100%" height="16" aria-hidden="true" {
                @if let Some(value) = estimate.value {
                    rect x=(place(value.min(self.origin))) width=(percent((value - self.origin).abs() / span))
                        y="2" height="12" rx="2" fill=(colour) { title { (fixed(value, 2)) } }
                }
                line.axis x1=(place(self.origin)) x2=(place(self.origin)) y1="0" y2="16" {}
                @if let Some((low, high)) = estimate.interval {
                    line.mean x1=(place(low)) x2=(place(high)) y1="8" y2="8" {}
                    @for x in [place(low), place(high)] { line.mean x1=(x) x2=(x) y1="4" y2="12" {} }
                }
            }
        }
    }
}
