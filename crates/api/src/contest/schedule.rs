//! How many opponents and games a contest's players get.

use bship_core::{Catalog, PlayerSpec, Result, fold_name};
use bship_run::{MAX_PLAYERS, RunSpec, check_pairing_count, check_player_count};

/// The games of each pairing in a round robin.
const DEFAULT_GAMES: u64 = 100;
/// The default number of games with `--until-decided`, where it is only a cap.
const DEFAULT_CAP: u64 = 1000;
/// Short pairings with many opponents need the fewest processes, since none meets an opponent twice.
const DEFAULT_OPPONENTS: u64 = 50;
/// The games of each player over all of its opponents, where those are limited.
const DEFAULT_GAMES_EACH: u64 = 200;

/// Fills in the opponents and the games for a contest of these entries.
pub(super) fn with_defaults(spec: &RunSpec, entries: &[&str]) -> RunSpec {
    let players = player_count(spec, entries);
    let opponents = if spec.gauntlet.is_some() {
        None
    } else if players > MAX_PLAYERS {
        spec.opponents.or(Some(DEFAULT_OPPONENTS))
    } else {
        spec.opponents
            .filter(|&count| count < players.saturating_sub(1) as u64)
    };
    let default_games = match opponents {
        _ if spec.until_decided => DEFAULT_CAP,
        // An even number gives each side the first move equally often.
        Some(count) => DEFAULT_GAMES_EACH.div_ceil(count).next_multiple_of(2),
        None => DEFAULT_GAMES,
    };
    let whole_matches = default_games.checked_next_multiple_of(spec.matches.unwrap_or(1));
    RunSpec {
        opponents,
        games: spec.games.or(whole_matches),
        ..spec.clone()
    }
}

/// Refuses players and sizes that the tournament would, before any time is spent on builds.
pub(super) fn check(spec: &RunSpec, entries: &[&str], catalog: &Catalog) -> Result<()> {
    check_player_count(spec.players.as_ref().map_or(0, Vec::len))?;
    for text in spec.players.iter().flatten().chain(&spec.gauntlet) {
        let player = PlayerSpec::parse(text);
        if !is_entry(&player, entries) {
            catalog.choose(&player.shooter)?;
        }
        if let Some(placer) = &player.placer {
            catalog.fleet_source(placer)?;
        }
    }
    catalog.fleet_source(spec.placement())?;

    let players = player_count(spec, entries);
    let spec = with_defaults(spec, entries);
    spec.games_and_matches(DEFAULT_GAMES, players)?;
    match spec.opponents {
        Some(opponents) => check_pairing_count(players, opponents),
        None => Ok(()),
    }
}

fn player_count(spec: &RunSpec, entries: &[&str]) -> usize {
    let named = spec.players.as_deref().unwrap_or_default();
    let shooters: Vec<String> = named
        .iter()
        .map(|text| fold_name(&PlayerSpec::parse(text).shooter))
        .collect();
    let unnamed = entries
        .iter()
        .filter(|label| !shooters.contains(&fold_name(label)));
    named.len() + unnamed.count()
}

fn is_entry(player: &PlayerSpec, entries: &[&str]) -> bool {
    let name = fold_name(&player.shooter);
    entries.iter().any(|label| fold_name(label) == name)
}
