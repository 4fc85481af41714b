//! The rules against slow and obvious versions of themselves.

mod catalog;
mod notation;
mod placement;
mod referee;
mod streams;
mod support;
