//! `bship_bench._native`: the Rust library as Python sees it. The package's Python half, with the
//! type stubs of this one, is in `python/` at the repository's root.

#![cfg(feature = "extension")]

mod arguments;
mod arrays;
mod background;
mod batch;
mod built_in;
mod cell;
mod columns;
mod deserialize;
mod evaluate;
mod observation;
mod past_game;
mod positions;
mod results;
mod review;
mod rng;
mod rules;
mod runs;
mod serve;
mod strategy;
mod supervisor;
mod view;

use pyo3::prelude::*;

/// Runs the `bship-bench` command, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| bship_bench::run_command(arguments, Vec::new()))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        built_in::ask_built_in,
        cell::{PyCell, PyShot},
        evaluate::evaluate,
        main,
        observation::chances,
        past_game::PyPastGame,
        positions::positions,
        results::{Results, load},
        review::{Reviewed, review_log},
        rng::PyRng,
        rules::PyRules,
        runs::{benchmark, review, tournament},
        serve::Server,
        view::PyView,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
