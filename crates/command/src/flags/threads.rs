use bship_core::Result;
use bship_run::Observer;
use bship_runner::{Controls, MAX_THREADS};

use super::number_in;
use crate::signals;

#[derive(clap::Args, Default)]
pub(crate) struct ThreadsFlag {
    /// How many games to play at once; it changes no result (default: one for each core)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_THREADS as u64))]
    threads: Option<u64>,
}

impl ThreadsFlag {
    /// From now on a signal stops the job. Call it once.
    pub(crate) fn controls<'a>(&self, observer: &'a dyn Observer) -> Result<Controls<'a>> {
        Ok(Controls {
            threads: self.threads.map(|threads| threads as usize),
            stop: signals::stop()?,
            observer,
        })
    }
}
