//! Tests that walk the list of strategies, so that a new one is tested with no test written, and
//! tests of what each simple strategy's description says.

mod allocations;
mod conformance;
mod descriptions;
mod golden;
mod habits;
mod information;
mod planners;
mod support;
