//! The game by lines, for screen readers and scripts.

use std::io::{self, Read, Write};

use bship_core::Direction;

use crate::battle::Battle;
use crate::dock::Dock;
use crate::inbox::Inbox;
use crate::order::Order;
use crate::sound::Speaker;
use crate::{Exit, Setting};

const PLACING_HELP: &str = "Give each ship's top left cell and direction: B2 h runs across, \
    B2 v runs down.\nOr type random for all that are left, undo, board or quit.";
const SHOOTING_HELP: &str = "Give a cell to shoot at, such as B2. Or type board, hint or quit.";

/// Plays one game, reading the person's lines from `input`.
pub fn play_by_lines(
    setting: &Setting<'_>,
    input: impl Read + Send + 'static,
    out: &mut impl Write,
) -> io::Result<Exit> {
    let (label, rules, seed) = (setting.label, setting.rules, setting.seed);
    writeln!(out, "Battleship against {label}, seed {seed}.")?;
    writeln!(out, "Rules: {rules}.\n{PLACING_HELP}")?;
    let inbox = Inbox::lines(setting.stop, input);

    let mut dock = Dock::new(setting);
    let fleet = loop {
        if let Some(fleet) = dock.layout() {
            break fleet;
        }
        let (number, ships) = (dock.placed().len() + 1, rules.fleet().len());
        let length = dock.next_length().unwrap_or_default();
        let request = format!("Ship {number} of {ships}, length {length}");
        match ask(&inbox, out, &request)? {
            Ok(order) => reply(out, order.and_then(|o| place(&mut dock, o, setting)))?,
            Err(exit) => return Ok(exit),
        }
    };
    let picture = dock.picture().draw(setting.colour);
    writeln!(out, "Your fleet is {fleet}.\n{picture}{SHOOTING_HELP}")?;

    let mut battle = Battle::new(setting, &fleet);
    let mut speaker = Speaker::new(setting.sound);
    loop {
        if let Some(ending) = battle.ending() {
            writeln!(out, "{ending}")?;
            speaker.finish();
            return Ok(Exit::Done);
        }
        match ask(&inbox, out, &battle.request())? {
            Ok(order) => {
                let obey = |order| shoot(&mut battle, order, &mut speaker, setting);
                reply(out, order.and_then(obey))?;
            }
            Err(exit) => return Ok(exit),
        }
    }
}

/// Asks for a line. Gives its order or why it is none, unless the person has left.
pub(crate) fn ask(
    inbox: &Inbox<'_, String>,
    out: &mut impl Write,
    request: &str,
) -> io::Result<Result<Result<Order, String>, Exit>> {
    writeln!(out, "{request}:")?;
    out.flush()?;
    let answer = match inbox.next()?.map(|line| Order::read(&line)) {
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

fn place(dock: &mut Dock<'_>, order: Order, setting: &Setting<'_>) -> Result<String, String> {
    let ship = match order {
        Order::At(cell, Some(direction)) => dock.place(cell, direction)?,
        Order::At(cell, None) if dock.next_length() == Some(1) => {
            dock.place(cell, Direction::Across)?
        }
        Order::At(cell, None) => return Err(format!("add a direction, {cell} h or {cell} v")),
        Order::Between(ship) => dock.place_ship(ship)?,
        Order::Random => return dock.fill().map(|()| "Placed at random.".to_owned()),
        Order::Undo => return dock.undo().map(|ship| format!("Took {ship} back.")),
        Order::Board => return Ok(dock.picture().draw(setting.colour)),
        Order::Hint | Order::Help | Order::Quit => return Ok(PLACING_HELP.to_owned()),
    };
    Ok(format!("Placed {ship}."))
}

fn shoot(
    battle: &mut Battle<'_>,
    order: Order,
    speaker: &mut Speaker,
    setting: &Setting<'_>,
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
        Order::Board => Ok(battle.boards()),
        Order::Hint => {
            let picture = battle.hint()?;
            let best = picture
                .likeliest()
                .map_or_else(String::new, |(cell, chance)| {
                    format!("The likeliest cell is {cell}, at {:.0}%.", chance * 100.0)
                });
            let (board, legend) = (picture.draw(setting.colour), picture.legend(setting.colour));
            Ok(format!("{board}{legend}\n{best}"))
        }
        Order::Help | Order::Quit => Ok(SHOOTING_HELP.to_owned()),
        Order::At(_, Some(_)) | Order::Between(_) | Order::Random | Order::Undo => {
            Err("your fleet is placed; give one cell to shoot at, such as B2".to_owned())
        }
    }
}
