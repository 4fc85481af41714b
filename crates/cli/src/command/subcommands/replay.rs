use std::path::PathBuf;

use bship_api::{Drawing, Replay, ReplaySpec, RunSource};
use bship_core::{Catalog, Error, ErrorKind, Result, fold_name, printable};
use bship_run::Timeout;
use bship_store::{FileType, WantedGame, export, is_standard_output};

use crate::command::console;
use crate::command::flags::{BotFlags, parse_games};
use crate::command::session::Session;
use crate::play::show_frames;

/// Show one game of a run shot by shot, with the chance of a hit before each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench replay results/mine --strategy parity-hunt --game worst
  bship-bench replay results/mine --strategy parity-hunt --game 7 --html game.html
  bship-bench replay results/duels --player density --opponent random --game worst")]
pub(crate) struct Flags {
    /// The run's folder
    run: PathBuf,
    /// The strategy or player whose game to show; required unless the run has only one strategy
    #[arg(long, visible_alias = "player", value_name = "STRATEGY")]
    strategy: Option<String>,
    /// In a tournament, the opponent; required unless there is only one
    #[arg(long, value_name = "PLAYER")]
    opponent: Option<String>,
    /// The game's number, or best, median or worst
    #[arg(long, value_name = "N", value_parser = parse_wanted_game, default_value = "1")]
    game: WantedGame,
    /// Write an HTML page that plays the game back, instead of showing it in the terminal
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print only the game's record, as JSON
    #[arg(long)]
    json: bool,
    /// How long each shot is shown in a terminal
    #[arg(long, value_name = "TIME", default_value = "400ms")]
    delay: Timeout,
    #[command(flatten)]
    bots: BotFlags,
}

fn parse_wanted_game(text: &str) -> Result<WantedGame, String> {
    match fold_name(text).as_str() {
        "best" => Ok(WantedGame::Best),
        "median" => Ok(WantedGame::Median),
        "worst" => Ok(WantedGame::Worst),
        _ => parse_games(text)
            .map(WantedGame::Number)
            .map_err(|remedy| remedy + ", or best, median or worst"),
    }
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let spec = ReplaySpec {
            player: self.strategy.clone(),
            opponent: self.opponent.clone(),
            game: self.game,
            bots: self.bots.spec(),
        };
        let run = RunSource::Path(self.run.clone());
        let session = Session::start(catalog, false)?;
        let replay = session.run(|context| bship_api::replay(&run, &spec, &context))?;
        if let Some(forfeit) = &replay.fresh_forfeit {
            let player = printable(&forfeit.player);
            console::note(format!("{player} {}\n{}", forfeit.reason, forfeit.evidence).trim_end());
        }
        for warning in &replay.warnings {
            console::warn(warning);
        }

        match (self.show(&replay, &session), replay.check) {
            (Err(error), _) if error.kind() != ErrorKind::ClosedPipe => Err(error),
            // A closed pipe is no error, so it must not hide a game that differs from the run's.
            (_, Err(difference)) => Err(Error::failed(difference)),
            (shown, Ok(_)) => shown,
        }
    }

    /// Writes the page if it is wanted, and prints the record, the page's name, or else the game.
    fn show(&self, replay: &Replay, session: &Session<'_>) -> Result<()> {
        if let Some(path) = &self.html {
            export(path, FileType::Html, &replay.page(&draw(replay, session)?))?;
        }
        if self.json {
            return console::print(replay.json()? + "\n");
        }
        match &self.html {
            Some(path) if is_standard_output(path) => Ok(()),
            Some(path) => {
                console::print(format!("The page is\n{}\n", console::printable_path(path)))
            }
            None => self.play_back(replay, session),
        }
    }

    fn play_back(&self, replay: &Replay, session: &Session<'_>) -> Result<()> {
        let drawing = draw(replay, session)?;
        let colour = console::use_colour();
        if console::supports_redraw() {
            show_frames(drawing.frames(colour), self.delay.0, || {
                session.is_stopped()
            })
            .map_err(console::output_error)?;
        }
        if session.is_stopped() {
            return Err(Error::interrupted("Interrupted."));
        }

        let mut text = drawing.transcript(colour);
        if let Ok(how_checked) = replay.check {
            text += &format!("{how_checked}\n");
        }
        console::print(text)
    }
}

fn draw(replay: &Replay, session: &Session<'_>) -> Result<Drawing> {
    session.run(|context| replay.draw(context.controls(None)?))
}
