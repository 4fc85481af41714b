//! Runs that are made up to be awkward, as tables and pages.

mod boards;
mod pages;
mod replay;
mod runs;
mod terminal;
