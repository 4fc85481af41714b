//! Tic-tac-toe by lines. The person is X, and moves first.

use std::io::{self, Read, Write};
use std::sync::atomic::AtomicBool;

use bship_core::{Cell, Rng, Streams};
use bship_interactive::TypedCommand;
use bship_tictactoe::{Board, Ending, Mark, Player, SIDE};

use crate::play::Exit;
use crate::play::dialogue::{ask, reply};
use crate::play::input::{Input, Received};

const HELP: &str = "You are X. Give a cell from A1 (top left) to C3, or type board or quit.";

/// Plays one game, reading the person's lines from `input`.
pub(crate) fn play_tic_tac_toe(
    opponent: Player,
    seed: u64,
    stop: &AtomicBool,
    input: impl Read + Send + 'static,
    out: &mut impl Write,
) -> io::Result<Exit> {
    let name = opponent.name();
    let input = Input::lines(stop, input);
    let mut rng = Streams::new(seed, &["play", "tic-tac-toe"]).game(1);
    let mut board = Board::default();
    writeln!(out, "Tic-tac-toe against {name}, seed {seed}.\n{HELP}")?;
    write!(out, "{}", draw(board))?;

    let outcome = loop {
        if let Some(outcome) = board.outcome() {
            break outcome;
        }
        let result = match ask(&input, out, "Your move")? {
            Received::Item(TypedCommand::At(cell, None)) => {
                play_round(&mut board, cell, opponent, &mut rng)
            }
            Received::Item(TypedCommand::Board) => Ok(draw(board)),
            Received::Item(_) => Ok(HELP.to_owned()),
            Received::Left(exit) => return Ok(exit),
        };
        reply(out, result)?;
    };

    match outcome {
        Ending::Won(Mark::X) => writeln!(out, "You win: you have three in a line.")?,
        Ending::Won(Mark::O) => writeln!(out, "You lose: {name} has three in a line.")?,
        Ending::Drawn => writeln!(out, "It is a draw: no moves are left.")?,
    }
    Ok(Exit::Done)
}

/// Plays the person's move and the computer's reply, and describes them.
fn play_round(
    board: &mut Board,
    cell: Cell,
    opponent: Player,
    rng: &mut Rng,
) -> Result<String, String> {
    *board = board.play(cell).map_err(|error| error.to_string())?;
    let mut news = format!("You played {cell}.");
    if let Some(answer) = opponent.choose(*board, rng) {
        *board = board.play(answer).map_err(|error| error.to_string())?;
        news += &format!(" The computer played {answer}.");
    }
    Ok(format!("{news}\n{}", draw(*board)))
}

fn draw(board: Board) -> String {
    let mut text = "    A  B  C\n".to_owned();
    for row in 0..SIDE {
        text += &format!("{:>2}", row + 1);
        for column in 0..SIDE {
            match board.mark(Cell::new(column, row)) {
                Some(mark) => text += &format!("{mark:>3}"),
                None => text += "  .",
            }
        }
        text.push('\n');
    }
    text
}
