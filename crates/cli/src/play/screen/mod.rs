//! The full-screen game.
//!
//! Each key changes the [`State`]. From the state, `scene` decides what to show and `draw` decides
//! where it goes.

mod board;
mod canvas;
mod draw;
mod scene;
mod state;
mod text;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{self, Event, KeyEventKind};
use crossterm::terminal::{
    self, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};

use crate::play::input::{Input, Received};
use crate::play::plain::review_unfinished;
use crate::play::{Console, Exit, GameSetup};
use canvas::Canvas;
use state::State;

static IS_ON_SCREEN: AtomicBool = AtomicBool::new(false);

/// Plays a match of `games` games on the full screen, and then prints its seed and its ending on
/// the normal screen.
pub(crate) fn play_on_screen(
    setup: &GameSetup<'_>,
    games: u64,
    console: &Console<'_>,
) -> io::Result<Exit> {
    let mut state = State::new(setup, games, console);
    let exit = run(&mut state)?;

    let mut out = io::stdout();
    writeln!(
        out,
        "Battleship against {}, seed {}.",
        setup.label, setup.seed
    )?;
    let battle = state.battle();
    if let Some(ending) = console.reviewing(|controls| battle?.ending(console.colour, controls)) {
        writeln!(out, "{ending}")?;
    } else {
        writeln!(out, "You left the game.")?;
        if let Some(battle) = battle {
            review_unfinished(battle, exit, console, &mut out)?;
        }
    }
    if let Some(standing) = state.standing() {
        writeln!(out, "{standing}")?;
    }
    Ok(exit)
}

fn run(state: &mut State<'_>) -> io::Result<Exit> {
    let _screen = FullScreenGuard::enter()?;
    let mut out = io::BufWriter::new(io::stdout());
    let mut shown = None;
    let input = Input::new(state.console.stop, || Some(event::read()));

    loop {
        // A strategy's panic prints its message across the boards. So a forfeit leaves the full
        // screen, or redraws all of it if the match goes on.
        if state.battle().is_some_and(|battle| battle.is_forfeited()) {
            if !state.has_next_game() {
                return Ok(Exit::Done);
            }
            shown = None;
        }
        let (width, height) = terminal::size()?;
        let mut canvas = Canvas::new(width, height);
        draw::draw(&mut canvas, state);
        canvas.show(shown.as_ref(), &mut out)?;
        shown = Some(canvas);

        match input.next()? {
            Received::Item(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                if let Some(exit) = state.press(key) {
                    return Ok(exit);
                }
            }
            // Any other event, such as a resize, only needs a new frame.
            Received::Item(_) => {}
            Received::Left(exit) => return Ok(exit),
        }
    }
}

/// Restores the terminal when it is dropped, however the game ends. A panic hook would
/// also leave the full screen when a strategy panics, though that only forfeits.
struct FullScreenGuard;

impl FullScreenGuard {
    fn enter() -> io::Result<FullScreenGuard> {
        enable_raw_mode()?;
        IS_ON_SCREEN.store(true, Ordering::SeqCst);
        // The guard exists first, so that raw mode is undone if the next step fails.
        let guard = FullScreenGuard;
        execute!(io::stdout(), EnterAlternateScreen)?;
        Ok(guard)
    }
}

impl Drop for FullScreenGuard {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Leaves the full screen, if a game is on it. Call it before ending the process from another
/// thread, as after a signal that came while the computer was thinking.
pub(crate) fn restore_terminal() {
    if IS_ON_SCREEN.swap(false, Ordering::SeqCst) {
        // Errors are ignored, because they mean that the terminal has been closed.
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}
