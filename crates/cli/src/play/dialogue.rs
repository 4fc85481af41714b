//! Prompts and replies, for the games that are played by lines.

use std::io::{self, Write};

use bship_interactive::TypedCommand;

use crate::play::Exit;
use crate::play::input::{Input, Received};

/// Prompts until the person types a line that parses, or leaves.
pub(crate) fn ask(
    input: &Input<'_, String>,
    out: &mut impl Write,
    prompt: &str,
) -> io::Result<Received<TypedCommand>> {
    let exit = loop {
        writeln!(out, "{prompt}:")?;
        out.flush()?;

        let line = match input.next()? {
            Received::Item(line) => line,
            Received::Left(exit) => break exit,
        };
        match TypedCommand::read(&line) {
            Ok(TypedCommand::Quit) => break Exit::Done,
            Ok(command) => return Ok(Received::Item(command)),
            Err(reason) => reply(out, Err(reason))?,
        }
    };
    writeln!(out, "You left the game.")?;
    Ok(Received::Left(exit))
}

/// Prints what a command did, or why it was refused.
pub(crate) fn reply(out: &mut impl Write, result: Result<String, String>) -> io::Result<()> {
    match result {
        Ok(text) => writeln!(out, "{}", text.trim_end()),
        Err(reason) => writeln!(out, "Try again: {reason}."),
    }
}
