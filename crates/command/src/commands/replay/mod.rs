mod duel;
mod solo;

use std::path::PathBuf;
use std::time::Duration;

use bship_core::{Catalog, Error, Result, fold_name};
use bship_run::Run;
use bship_runner::Stop;
use bship_store::{WantedGame, export, read_run};

use crate::flags::{BotFlags, parse_games, parse_timeout};
use crate::{console, signals};

/// Show one game of a run shot by shot, with the chance of a hit before each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench replay results/mine --strategy parity-hunt --game worst
  bship-bench replay results/mine --strategy parity-hunt --game 7 --html game.html
  bship-bench replay results/duels --player density --opponent random --game worst")]
pub(crate) struct Flags {
    /// The run's folder
    run: PathBuf,
    /// Whose game; needed unless the run has only one strategy
    #[arg(long, visible_alias = "player", value_name = "STRATEGY")]
    strategy: Option<String>,
    /// In a tournament, the other side; needed unless there is only one
    #[arg(long, value_name = "PLAYER")]
    opponent: Option<String>,
    /// The game's number, or best, median or worst
    #[arg(long, value_name = "N", value_parser = wanted_game, default_value = "1")]
    game: WantedGame,
    /// Write a page that plays the game back, in place of showing it here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the game's record and nothing else
    #[arg(long)]
    json: bool,
    /// How long each shot is shown in a terminal
    #[arg(long, value_name = "TIME", value_parser = parse_timeout, default_value = "400ms")]
    delay: Duration,
    #[command(flatten)]
    bots: BotFlags,
}

fn wanted_game(text: &str) -> Result<WantedGame, String> {
    match fold_name(text).as_str() {
        "best" => Ok(WantedGame::Best),
        "median" => Ok(WantedGame::Median),
        "worst" => Ok(WantedGame::Worst),
        _ => (parse_games(text).map(WantedGame::Number))
            .map_err(|remedy| remedy + ", or best, median or worst"),
    }
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let run = read_run(&self.run)?;
        let catalog = &run.recalling(catalog);
        let roster = self.bots.roster(catalog, vec![self.run.clone()])?;
        let stop = &signals::stop()?;
        match run {
            Run::Tournament(run) => self.replay_duel(run, &roster, stop),
            Run::Benchmark(run) if self.opponent.is_none() => self.replay_solo(run, &roster, stop),
            Run::Benchmark(_) => Err(self.fault("it is no tournament; leave out --opponent")),
        }
    }

    fn fault(&self, problem: &str) -> Error {
        Error::in_file(&self.run, problem)
    }

    /// Writes the page if it is wanted, and prints the record, the page's name or else the game.
    fn show(
        &self,
        record: &impl serde::Serialize,
        page: impl FnOnce() -> Result<String>,
        print_game: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if let Some(path) = &self.html {
            export(path, &page()?)?;
        }
        match &self.html {
            _ if self.json => {
                console::print(serde_json::to_string(record).map_err(Error::failed)? + "\n")
            }
            Some(path) => console::name_page(path),
            None => print_game(),
        }
    }

    fn animate(&self, frames: impl Iterator<Item = String>, stop: &Stop) -> Result<()> {
        if console::is_screen() {
            bship_play::show_frames(frames, self.delay, || stop.is_stopped())
                .map_err(console::output_error)?;
        }
        interrupted(stop)
    }
}

fn interrupted(stop: &Stop) -> Result<()> {
    match stop.is_stopped() {
        true => Err(Error::interrupted("Interrupted.")),
        false => Ok(()),
    }
}
