//! Runs that are made up to be awkward, as tables and pages.

mod pages;
mod replay;
mod runs;
mod terminal;
