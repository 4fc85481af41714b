//! `bship_bench._native`: the Rust library as Python sees it. The package's Python half, with the
//! type stubs of this one, is in `python/` at the repository's root.

#![cfg(feature = "extension")]

mod arguments;
mod arrays;
mod background;
mod batch;
mod built_in;
mod call;
mod cell;
mod columns;
mod deserialize;
mod evaluate;
mod fleets;
mod layouts;
mod observation;
mod packing;
mod past_game;
mod placer;
mod player;
mod positions;
mod results;
mod review;
mod rng;
mod rules;
mod runs;
mod searches;
mod serve;
mod shutdown;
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
        evaluate::{ask_policy, evaluate},
        main,
        observation::chances,
        past_game::PyPastGame,
        player::{HostedPlayer, worker_index},
        positions::positions,
        results::{Results, load},
        review::{compare, replay, review, review_log},
        rng::PyRng,
        rules::PyRules,
        runs::{benchmark, tournament},
        searches::{hardest, tune},
        serve::Server,
        supervisor::Abort,
        view::PyView,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
