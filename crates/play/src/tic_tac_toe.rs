//! Tic-tac-toe by lines. The person is X, and moves first.

use std::io::{self, Read, Write};
use std::sync::atomic::AtomicBool;

use bship_core::{Cell, Rng, Streams};
use bship_interactive::Order;
use bship_tictactoe::{Board, Mark, Outcome, Player, SIDE};

use crate::Exit;
use crate::input::Input;
use crate::plain::{ask, reply};

const HELP: &str = "You are X. Give a cell from A1 (top left) to C3, or type board or quit.";

/// Plays one game, reading the person's lines from `input`.
pub fn play_tic_tac_toe(
    opponent: Player,
    seed: u64,
    stop: &AtomicBool,
    input: impl Read + Send + 'static,
    out: &mut impl Write,
) -> io::Result<Exit> {
    let (name, input) = (opponent.name(), Input::lines(stop, input));
    let mut rng = Streams::new(seed, &["play", "tic-tac-toe"]).game(1);
    let mut board = Board::default();
    writeln!(out, "Tic-tac-toe against {name}, seed {seed}.\n{HELP}")?;
    write!(out, "{}", draw(board))?;
    let outcome = loop {
        if let Some(outcome) = board.outcome() {
            break outcome;
        }
        let answer = match ask(&input, out, "Your move")? {
            Ok(Ok(Order::At(cell, None))) => both_move(&mut board, cell, opponent, &mut rng),
            Ok(Ok(Order::Board)) => Ok(draw(board)),
            Ok(Ok(_)) => Ok(HELP.to_owned()),
            Ok(Err(reason)) => Err(reason),
            Err(exit) => return Ok(exit),
        };
        reply(out, answer)?;
    };
    match outcome {
        Outcome::Won(Mark::X) => writeln!(out, "You win: you have three in a line.")?,
        Outcome::Won(Mark::O) => writeln!(out, "You lose: {name} has three in a line.")?,
        Outcome::Drawn => writeln!(out, "It is a draw: no moves are left.")?,
    }
    Ok(Exit::Done)
}

fn both_move(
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
    let sign = |cell| {
        board
            .mark(cell)
            .map_or("  .".to_owned(), |mark| format!("{mark:>3}"))
    };
    let rows = (0..SIDE).map(|row| {
        let signs: String = (0..SIDE)
            .map(|column| sign(Cell::new(column, row)))
            .collect();
        format!("{:>2}{signs}\n", row + 1)
    });
    "    A  B  C\n".to_owned() + &rows.collect::<String>()
}
