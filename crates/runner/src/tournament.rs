//! Prepares a tournament: two-sided games in any arena.

use std::sync::Arc;

use bship_core::{Error, Message, PlayerSpec, Result, Setting, message};
use bship_run::{
    LayoutsSettings, PlayerInfo, Resolved, RunSpec, TournamentBoard, TournamentSettings,
    check_player_count,
};

use crate::arena;
use crate::plan::Plan;
use crate::roster::Roster;
use crate::rounds::Rounds;

/// The games of each pairing.
const DEFAULT_GAMES: u64 = 1000;
/// The default number of games with `--until-decided`, where it is only a cap.
const DEFAULT_CAP: u64 = 1_000_000;
/// The distance from an even win percent that does not matter.
const DEFAULT_MARGIN: f64 = 2.0;

/// Looks up the names in a validated spec, and prepares the players. In a contest,
/// `contest` is the folder of the entries, which are the roster's bots.
pub fn plan_tournament(
    spec: &RunSpec,
    seed: u64,
    contest: Option<String>,
    roster: &Roster<'_>,
) -> Result<Plan<TournamentBoard>> {
    let (labels, gauntlet) = player_labels(spec, roster)?;
    // A contest has checked the number of its entries, which may be far higher.
    if contest.is_none() {
        check_player_count(labels.len())?;
    }
    let default_games = if spec.until_decided {
        DEFAULT_CAP
    } else {
        DEFAULT_GAMES
    };
    let (games, matches) = spec.games_and_matches(default_games, labels.len())?;
    let programs = &roster.programs;
    let mut resolved = Resolved {
        recorded: roster.recorded_among(&labels),
        labels,
        gauntlet,
        games,
        matches,
        seed,
        bots: programs.spec.clone(),
        match_timeout: programs.referee.as_ref().map(|referee| referee.timeout()),
        contest,
        versions: roster.versions.clone(),
        program: roster.program.clone(),
        ..Resolved::default()
    };
    if spec.until_decided {
        resolved.margin = Some(spec.margin.unwrap_or(DEFAULT_MARGIN));
    }
    if let Some(path) = &spec.layouts {
        let list = (roster.read_layouts)(path, &spec.rules())?;
        resolved.layouts = Some(LayoutsSettings::of(list));
    } else if spec.arena().descriptor().has_fleets {
        resolved.placement = Some(roster.placer_label(spec.placement())?);
    }

    let settings = TournamentSettings::new(spec, resolved);
    let (game, players) = arena::prepare(&settings, roster)?;
    Ok(Plan {
        job: Box::new(Rounds::new(game, &settings)),
        supervisor: Arc::clone(&programs.supervisor),
        rules: settings.rules.clone(),
        warnings: warnings(&settings, &players, roster),
        board: TournamentBoard::new(settings, players),
    })
}

/// Every player's label, and the label of the one that runs the gauntlet.
fn player_labels(spec: &RunSpec, roster: &Roster<'_>) -> Result<(Vec<String>, Option<String>)> {
    let mut named = match &spec.players {
        Some(players) => players.clone(),
        None => arena::default_players(spec.arena(), roster),
    };
    check_player_count(named.len())?;

    // The gauntlet's player is named too, so that a bot in that role is not added a second time.
    let gauntlet_position = named.len();
    named.extend(spec.gauntlet.clone());
    let mut labels = roster
        .with_all_bots(&named)
        .iter()
        .map(|text| arena::label(spec.arena(), text, roster))
        .collect::<Result<Vec<_>>>()?;
    let gauntlet = spec
        .gauntlet
        .as_ref()
        .map(|_| labels.remove(gauntlet_position));
    if let Some(gauntlet) = &gauntlet
        && !labels.contains(gauntlet)
    {
        labels.insert(0, gauntlet.clone());
    }

    if labels.len() < 2 {
        return Err(Error::input(message!(
            "a tournament needs two players; name them with ",
            Setting::Players
        )));
    }
    Ok((number_copies(&labels), gauntlet))
}

/// Tells equal labels apart: `random`, `random#2`, `random#3`.
fn number_copies(labels: &[String]) -> Vec<String> {
    let mut numbered = Vec::new();
    for (position, label) in labels.iter().enumerate() {
        let mut player = PlayerSpec::parse(label);
        let earlier = labels[..position]
            .iter()
            .filter(|other| *other == label)
            .count();
        if earlier > 0 {
            player.copy = Some(earlier + 1);
        }
        numbered.push(player.to_string());
    }
    numbered
}

fn warnings(
    settings: &TournamentSettings,
    players: &[PlayerInfo],
    roster: &Roster<'_>,
) -> Vec<Message> {
    let Some(rules) = &settings.rules else {
        return Vec::new();
    };
    let likely_games = match settings.margin {
        Some(_) => settings.games.min(DEFAULT_GAMES),
        None => settings.games,
    };
    let opponents = settings.limited_opponents();
    let games_of_each = likely_games * opponents.unwrap_or(players.len() as u64 - 1);
    let entries = players
        .iter()
        .flat_map(PlayerInfo::entries)
        .map(|(role, label, _)| (role, label));
    let mut warnings = roster.slowness_warnings(entries, rules, games_of_each);

    if !settings.bots.is_empty() && settings.seed.0 == 0 {
        warnings.push(message!(
            "a bot could know the layouts of seed 0; leave out ",
            Setting::Seed,
            " to get a random one"
        ));
    }
    warnings
}
