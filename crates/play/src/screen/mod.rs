//! The full-screen game.

mod board;
mod draw;
mod state;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use ratatui::crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};

use crate::input::Input;
use crate::plain::close;
use crate::{Console, Exit, GameSetup};
use state::State;

static IS_ON_SCREEN: AtomicBool = AtomicBool::new(false);

/// Plays a match of so many games on the terminal, and leaves its end and its seed there.
pub fn play_on_screen(
    setting: &GameSetup<'_>,
    games: u64,
    console: &Console<'_>,
) -> io::Result<Exit> {
    let mut state = State::new(setting, games, console);
    let exit = run(&mut state)?;
    let (label, seed) = (setting.label, setting.seed);
    let ending = state
        .battle()
        .and_then(|battle| battle.ending(console.colour));
    let ending = ending.as_deref().unwrap_or("You left the game.");
    writeln!(
        io::stdout(),
        "Battleship against {label}, seed {seed}.\n{ending}"
    )?;
    close(state.battle(), exit, &mut io::stdout())?;
    (state.standing().iter()).try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    Ok(exit)
}

fn run(state: &mut State<'_>) -> io::Result<Exit> {
    let _screen = Screen::enter()?;
    let mut terminal = Terminal::new(CrosstermBackend::new(io::BufWriter::new(io::stdout())))?;
    let input = Input::new(state.console.stop, || Some(event::read()));
    loop {
        // A panic's message would lie across the boards, so a forfeit is told off the screen, or
        // within a match on a wiped one.
        if state.battle().is_some_and(|battle| battle.is_forfeited()) {
            if !state.has_next_game() {
                return Ok(Exit::Done);
            }
            execute!(io::stdout(), Clear(ClearType::All))?;
            terminal.swap_buffers();
        }
        terminal.draw(|frame| draw::draw(frame, state))?;
        match input.next()? {
            Ok(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                if let Some(exit) = state.press(key) {
                    return Ok(exit);
                }
            }
            // Any other event, a resize above all, only needs a new frame.
            Ok(_) => {}
            Err(exit) => return Ok(exit),
        }
    }
}

/// Gives the terminal back however the game ends. Ratatui's own guard is a panic hook, which
/// would also leave the screen on a strategy's panic, and that only forfeits.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Screen> {
        enable_raw_mode()?;
        IS_ON_SCREEN.store(true, Ordering::SeqCst);
        let screen = Screen;
        execute!(io::stdout(), EnterAlternateScreen)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Leaves the full screen, if a game is on it. Call it before ending the process from another
/// thread, as after a signal that came while the computer was thinking.
pub fn restore_terminal() {
    if IS_ON_SCREEN.swap(false, Ordering::SeqCst) {
        // A terminal that has gone cannot be restored.
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}
