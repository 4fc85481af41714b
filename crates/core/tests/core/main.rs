//! The rules against slow and obvious versions of themselves.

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
