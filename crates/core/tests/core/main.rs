//! Tests of the core crate. Most check a fast routine against a slow and obvious version of it.

mod catalog;
mod conformance;
mod learning;
mod notation;
mod placement;
mod referee;
mod shot_log;
mod streams;
mod support;
mod view;
