//! Finds one of a tournament's duels.

use bship_core::{Error, Message, PlayerSpec, Result, Rules, Setting, message, printable};
use bship_report::DuelReplay;
use bship_run::{DuelRecord, TournamentBoard, TournamentRun, TournamentSettings, damaged_record};
use bship_runner::{Roster, StoredDuels, duel_ends_alike};
use bship_store::{Source, find_duel, load_duel_layouts};

use super::{FROM_RECORD, PLAYED_AGAIN, Replay, ReplaySpec, ReplayedGame, doubt_about};
use crate::context::Context;

/// Takes the duel's record, or plays it again if it has none.
pub(super) fn find(
    source: Source<'_>,
    mut run: TournamentRun,
    spec: &ReplaySpec,
    roster: &Roster<'_>,
    context: &Context<'_>,
) -> Result<Replay> {
    let in_run = |error: Error| source.error(error.message());
    let Some(rules) = run.settings.rules.clone() else {
        return Err(source.error("only a game of Battleship can be replayed"));
    };
    let board = TournamentBoard::new(run.settings.clone(), Vec::new());
    let (pairing, side) = find_pairing(source, &board, spec, roster)?;
    let controls = context.on_one_thread();
    let found = find_duel(source, &run, (pairing, side), spec.game, controls)?;
    let stored = found.row;

    let (record, how) = match stored.record {
        Some(record) => (*record, FROM_RECORD),
        None => {
            let labels = board.labels(pairing);
            refuse_absent_bots(&run.settings, labels, &found.recorded, roster).map_err(in_run)?;
            if let Some(folder) = source.path() {
                load_duel_layouts(folder, &mut run.settings)?;
            }
            let record = play_again(&run.settings, &rules, labels, stored.game, roster, context)?;
            (record, PLAYED_AGAIN)
        }
    };
    referee_again(&rules, &record).map_err(in_run)?;
    let shooters = board
        .labels(pairing)
        .map(|label| PlayerSpec::parse(label).shooter);
    let doubt = doubt_about(
        &shooters,
        &run.settings.bots,
        &run.settings.versions,
        roster,
    );

    let check = if let (Some(doubt), PLAYED_AGAIN) = (doubt, how) {
        Err(doubt)
    } else if stored
        .outcome
        .is_ok_and(|outcome| duel_ends_alike(&record, &outcome))
    {
        Ok(how)
    } else {
        Err(format!(
            "game {} does not end as recorded; a player or the run's files have changed, or a \
             player has randomness that does not come from the game's seed",
            record.game
        ))
    };
    Ok(Replay {
        game: ReplayedGame::Duel {
            record,
            rules,
            player: board.labels(pairing)[side].to_owned(),
        },
        warnings: Vec::new(),
        fresh_forfeit: None,
        check,
    })
}

fn play_again(
    settings: &TournamentSettings,
    rules: &Rules,
    labels: [&str; 2],
    game: u64,
    roster: &Roster<'_>,
    context: &Context<'_>,
) -> Result<DuelRecord> {
    let supervisor = &roster.programs.supervisor;
    supervisor.check_handshakes(rules, 1, &context.stop)?;
    let duels = StoredDuels::new(settings, labels, roster)?;
    let played = duels.play_again(game..game + 1, &context.stop)?.pop();
    played.ok_or_else(|| Error::failed("the duel left no record"))
}

/// Plays a record's shots by the rules, and refuses a record that no game could have left.
pub(super) fn referee_again(rules: &Rules, record: &DuelRecord) -> Result<DuelReplay> {
    DuelReplay::new(rules, record).map_err(|problem| damaged_record(record.game, problem))
}

/// The one pairing that fits the spec, and the side in it of the spec's player.
fn find_pairing(
    source: Source<'_>,
    board: &TournamentBoard,
    spec: &ReplaySpec,
    roster: &Roster<'_>,
) -> Result<(usize, usize)> {
    let labels = &board.settings().players;
    let position_of = |text: &Option<String>| {
        let position = text
            .as_ref()
            .map(|text| roster.position_among(labels, text));
        position.transpose()
    };
    let player = position_of(&spec.player)?;
    let opponent = position_of(&spec.opponent)?;

    let mut fitting = Vec::new();
    for (pairing, pair) in board.pairings().iter().enumerate() {
        let fits = |&side: &usize| {
            player.is_none_or(|player| player == pair[side])
                && opponent.is_none_or(|opponent| opponent == pair[1 - side])
        };
        if let Some(side) = (0..2).find(fits) {
            fitting.push((pairing, side));
        }
    }
    match fitting[..] {
        [only] => Ok(only),
        [] => {
            let problem = message!("these two did not meet; choose another ", Setting::Opponent);
            Err(source.error(problem))
        }
        _ => {
            let labels = printable(&labels.join(", "));
            let both = message!(Setting::Player, " and ", Setting::Opponent);
            Err(Error::input(message!("give ", both, ", from {labels}")))
        }
    }
}

/// `recorded` has duels of the same pairing that can be shown without its bots.
fn refuse_absent_bots(
    settings: &TournamentSettings,
    labels: [&str; 2],
    recorded: &[u64],
    roster: &Roster<'_>,
) -> Result<()> {
    let shooters = labels.map(|label| PlayerSpec::parse(label).shooter);
    let mut needed = Message::default();
    for bot in &settings.bots {
        let is_given = roster.programs.bot_names().any(|name| name == bot.name);
        if shooters.contains(&bot.name) && !is_given {
            let name = printable(&bot.name);
            needed.push(message!(" ", Setting::Bot, " {name}=COMMAND"));
        }
    }
    if needed == Message::default() {
        return Ok(());
    }

    // A contest's bots are built from its entries, so its teacher has no commands to give.
    if settings.contest.is_some() && !recorded.is_empty() {
        let numbers: Vec<String> = recorded.iter().map(u64::to_string).collect();
        let numbers = numbers.join(" or ");
        return Err(Error::input(message!(
            "a contest records only some duels, and not this one; give ",
            Setting::Game,
            " {numbers}, or play the whole contest again with ",
            Setting::Force,
            " and ",
            Setting::Record
        )));
    }
    Err(Error::input(message!(
        "it has no record of this duel, and commands stored in a run folder are never run, so give",
        needed,
        ", or repeat the run with ",
        Setting::Record
    )))
}
