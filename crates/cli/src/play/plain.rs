//! Battleship by lines, for screen readers and scripts.

use std::io::{self, Read, Write};

use bship_core::Layout;
use bship_interactive::{Battle, FleetEditor, GameSetup, TypedCommand};

use crate::play::dialogue::{ask, reply};
use crate::play::input::{Input, Received};
use crate::play::sound::Speaker;
use crate::play::{Console, Exit};

const PLACING_HELP: &str = "Give each ship's top left cell and direction: B2 h runs across, \
    B2 v runs down.\nOr type random for all that are left, undo, board or quit.";
const SHOOTING_HELP: &str = "Give a cell to shoot at, such as B2. Or type board, hint or quit.";

/// Plays a match of `games` games, reading the person's lines from `input`.
pub(crate) fn play_by_lines(
    setup: &GameSetup<'_>,
    games: u64,
    console: &Console<'_>,
    input: impl Read + Send + 'static,
    out: &mut impl Write,
) -> io::Result<Exit> {
    writeln!(
        out,
        "Battleship against {}, seed {}.",
        setup.label, setup.seed
    )?;
    writeln!(out, "Rules: {}.\n{PLACING_HELP}", setup.rules)?;

    let input = Input::lines(console.stop, input);
    let mut previous = None;
    for number in 1..=games {
        if games > 1 {
            writeln!(out, "Game {number} of {games}.")?;
        }
        let editor = FleetEditor::new(setup, number);
        let fleet = match place_fleet(editor, console.colour, &input, out)? {
            Received::Item(fleet) => fleet,
            Received::Left(exit) => return Ok(exit),
        };

        let mut battle = Battle::after(previous, setup, &fleet);
        if let Some(exit) = play_battle(&mut battle, console, &input, out)? {
            review_unfinished(&battle, exit, console, out)?;
            return Ok(exit);
        }

        if games > 1 {
            writeln!(out, "{}", battle.standing(games))?;
        }
        previous = Some(battle);
    }
    Ok(Exit::Done)
}

/// Prints the review of a game that the person has left, unless that was by an interruption.
pub(crate) fn review_unfinished(
    battle: &Battle<'_>,
    exit: Exit,
    console: &Console<'_>,
    out: &mut impl Write,
) -> io::Result<()> {
    if exit == Exit::Done
        && let Some(review) = console.reviewing(|controls| battle.review(controls))
    {
        writeln!(out, "{review}")?;
    }
    Ok(())
}

fn place_fleet(
    mut editor: FleetEditor<'_>,
    colour: bool,
    input: &Input<'_, String>,
    out: &mut impl Write,
) -> io::Result<Received<Layout>> {
    loop {
        if let Some(fleet) = editor.layout() {
            let picture = editor.picture().draw(colour);
            writeln!(out, "Your fleet is {fleet}.\n{picture}{SHOOTING_HELP}")?;
            return Ok(Received::Item(fleet));
        }

        let result = match ask(input, out, &editor.prompt().unwrap_or_default())? {
            Received::Item(TypedCommand::Board) => Ok(editor.picture().draw(colour)),
            Received::Item(TypedCommand::Hint | TypedCommand::Help) => Ok(PLACING_HELP.to_owned()),
            Received::Item(command) => editor.apply(command),
            Received::Left(exit) => return Ok(Received::Left(exit)),
        };
        reply(out, result)?;
    }
}

/// Plays a game to its end. If the person leaves before that, it returns how.
fn play_battle(
    battle: &mut Battle<'_>,
    console: &Console<'_>,
    input: &Input<'_, String>,
    out: &mut impl Write,
) -> io::Result<Option<Exit>> {
    let mut speaker = Speaker::new(console.sound);
    loop {
        if battle.is_over()
            && let Some(ending) =
                console.reviewing(|controls| battle.ending(console.colour, controls))
        {
            writeln!(out, "{ending}")?;
            speaker.finish();
            return Ok(None);
        }

        match ask(input, out, &battle.prompt())? {
            Received::Item(command) => {
                reply(out, apply(battle, command, &mut speaker, console.colour))?;
            }
            Received::Left(exit) => return Ok(Some(exit)),
        }
    }
}

/// Carries out a command of the shooting phase. It returns the reply, or why the command is refused.
fn apply(
    battle: &mut Battle<'_>,
    command: TypedCommand,
    speaker: &mut Speaker,
    colour: bool,
) -> Result<String, String> {
    match command {
        TypedCommand::At(cell, None) => {
            let exchange = battle.fire(cell)?;
            speaker.announce(&exchange);
            if exchange.person.is_empty() {
                Ok(format!("Aimed at {cell}."))
            } else {
                Ok(exchange.sentences().join("\n"))
            }
        }
        TypedCommand::Undo => Ok(format!("Took {} back.", battle.take_back()?)),
        TypedCommand::Board => Ok(battle.boards(colour)),
        TypedCommand::Hint => hint(battle, colour),
        TypedCommand::Help | TypedCommand::Quit => Ok(SHOOTING_HELP.to_owned()),
        TypedCommand::At(_, Some(_)) | TypedCommand::Between(_) | TypedCommand::Random => {
            Err("your fleet is placed; give one cell to shoot at, such as B2".to_owned())
        }
    }
}

fn hint(battle: &Battle<'_>, colour: bool) -> Result<String, String> {
    let picture = battle.hint()?;
    let mut text = format!("{}{}\n", picture.draw(colour), picture.legend(colour));
    if let Some((cell, chance)) = picture.likeliest() {
        text += &format!("The likeliest cell is {cell}, at {:.0}%.", chance * 100.0);
    }
    Ok(text)
}
