//! The game by lines, for screen readers and scripts.

use std::io::{self, Read, Write};

use bship_core::Layout;
use bship_interactive::{Battle, FleetEditor, GameSetup, Order};

use crate::input::Input;
use crate::sound::Speaker;
use crate::{Console, Exit};

const PLACING_HELP: &str = "Give each ship's top left cell and direction: B2 h runs across, \
    B2 v runs down.\nOr type random for all that are left, undo, board or quit.";
const SHOOTING_HELP: &str = "Give a cell to shoot at, such as B2. Or type board, hint or quit.";

/// Plays a match of so many games, reading the person's lines from `input`.
pub fn play_by_lines(
    setting: &GameSetup<'_>,
    games: u64,
    console: &Console<'_>,
    input: impl Read + Send + 'static,
    out: &mut impl Write,
) -> io::Result<Exit> {
    let (label, rules, seed) = (setting.label, setting.rules, setting.seed);
    writeln!(out, "Battleship against {label}, seed {seed}.")?;
    writeln!(out, "Rules: {rules}.\n{PLACING_HELP}")?;
    let (input, colour) = (Input::lines(console.stop, input), console.colour);
    let mut earlier = None;
    for number in 1..=games {
        if games > 1 {
            writeln!(out, "Game {number} of {games}.")?;
        }
        let mut editor = FleetEditor::for_game(setting, number);
        let fleet = loop {
            if let Some(fleet) = editor.layout() {
                break fleet;
            }
            match ask(&input, out, &editor.request().unwrap_or_default())? {
                Ok(order) => reply(out, order.and_then(|o| place(&mut editor, o, colour)))?,
                Err(exit) => return Ok(exit),
            }
        };
        let picture = editor.picture().draw(colour);
        writeln!(out, "Your fleet is {fleet}.\n{picture}{SHOOTING_HELP}")?;

        let mut battle = next_battle(earlier.take(), setting, &fleet);
        let left = fight(&mut battle, console, &input, out)?;
        close(Some(&battle), left.unwrap_or(Exit::Done), out)?;
        match left {
            Some(exit) => return Ok(exit),
            None if games > 1 => writeln!(out, "{}", battle.standing(games))?,
            None => {}
        }
        earlier = Some(battle);
    }
    Ok(Exit::Done)
}

/// A match's first game, or the one after the `earlier`.
pub(crate) fn next_battle<'a>(
    earlier: Option<Battle<'a>>,
    setting: &'a GameSetup<'a>,
    fleet: &Layout,
) -> Battle<'a> {
    let Some(mut battle) = earlier else {
        return Battle::new(setting, fleet);
    };
    battle.rematch(fleet);
    battle
}

/// Plays a game to its end, unless the person leaves.
fn fight(
    battle: &mut Battle<'_>,
    console: &Console<'_>,
    input: &Input<'_, String>,
    out: &mut impl Write,
) -> io::Result<Option<Exit>> {
    let mut speaker = Speaker::new(console.sound);
    loop {
        if let Some(ending) = battle.ending(console.colour) {
            writeln!(out, "{ending}")?;
            speaker.finish();
            return Ok(None);
        }
        match ask(input, out, &battle.request())? {
            Ok(order) => {
                let obey = |order| shoot(battle, order, &mut speaker, console.colour);
                reply(out, order.and_then(obey))?;
            }
            Err(exit) => return Ok(Some(exit)),
        }
    }
}

/// Ends a game with its review, unless it was interrupted.
pub(crate) fn close(
    battle: Option<&Battle<'_>>,
    exit: Exit,
    out: &mut impl Write,
) -> io::Result<Exit> {
    if let Some(review) = battle
        .filter(|_| exit == Exit::Done)
        .and_then(Battle::review)
    {
        writeln!(out, "{review}")?;
    }
    Ok(exit)
}

/// Asks for a line. Gives its order or why it is none, unless the person has left.
pub(crate) fn ask(
    input: &Input<'_, String>,
    out: &mut impl Write,
    request: &str,
) -> io::Result<Result<Result<Order, String>, Exit>> {
    writeln!(out, "{request}:")?;
    out.flush()?;
    let answer = match input.next()?.map(|line| Order::read(&line)) {
        Ok(Ok(Order::Quit)) => Err(Exit::Done),
        answer => answer,
    };
    if answer.is_err() {
        writeln!(out, "You left the game.")?;
    }
    Ok(answer)
}

pub(crate) fn reply(out: &mut impl Write, answer: Result<String, String>) -> io::Result<()> {
    match answer {
        Ok(text) => writeln!(out, "{}", text.trim_end()),
        Err(reason) => writeln!(out, "Try again: {reason}."),
    }
}

fn place(editor: &mut FleetEditor<'_>, order: Order, colour: bool) -> Result<String, String> {
    match order {
        Order::Board => Ok(editor.picture().draw(colour)),
        Order::Hint | Order::Help => Ok(PLACING_HELP.to_owned()),
        order => editor.obey(order),
    }
}

fn shoot(
    battle: &mut Battle<'_>,
    order: Order,
    speaker: &mut Speaker,
    colour: bool,
) -> Result<String, String> {
    match order {
        Order::At(cell, None) => {
            let exchange = battle.fire(cell)?;
            speaker.announce(&exchange);
            Ok(match exchange.person.is_empty() {
                true => format!("Aimed at {cell}."),
                false => exchange.sentences().join("\n"),
            })
        }
        Order::Board => Ok(battle.boards(colour)),
        Order::Hint => {
            let picture = battle.hint()?;
            let best = picture
                .likeliest()
                .map_or_else(String::new, |(cell, chance)| {
                    format!("The likeliest cell is {cell}, at {:.0}%.", chance * 100.0)
                });
            let (board, legend) = (picture.draw(colour), picture.legend(colour));
            Ok(format!("{board}{legend}\n{best}"))
        }
        Order::Help | Order::Quit => Ok(SHOOTING_HELP.to_owned()),
        Order::At(_, Some(_)) | Order::Between(_) | Order::Random | Order::Undo => {
            Err("your fleet is placed; give one cell to shoot at, such as B2".to_owned())
        }
    }
}
