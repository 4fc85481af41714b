//! What is said of a tournament, in any arena.

use std::collections::HashMap;

use bship_core::printable;
use bship_run::{Pairing, Standing, TournamentRun};

use crate::figures::{Estimate, counted, fixed, grouped, listed};
use crate::forfeits;
use crate::learning::{Learning, in_matches};
use crate::table::Table;

pub(crate) struct League<'a> {
    pub(crate) run: &'a TournamentRun,
    pairings: HashMap<(&'a str, &'a str), &'a Pairing>,
}

pub(crate) fn win_share(pairing: &Pairing) -> Estimate {
    Estimate::new(pairing.win_percent, pairing.win_low, pairing.win_high)
}

pub(crate) fn rating(standing: &Standing) -> Estimate {
    Estimate::new(standing.rating, standing.rating_low, standing.rating_high)
}

impl<'a> League<'a> {
    pub(crate) fn of(run: &'a TournamentRun) -> League<'a> {
        let pairings = run.pairings.iter().map(|p| ((&*p.player, &*p.opponent), p));
        League {
            run,
            pairings: pairings.collect(),
        }
    }

    pub(crate) fn pairing(&self, player: &str, opponent: &str) -> Option<&'a Pairing> {
        self.pairings.get(&(player, opponent)).copied()
    }

    pub(crate) fn learning(&self) -> Option<Learning<'a>> {
        let ranked = self.run.standings.iter().map(|it| &it.player);
        Learning::of(&self.run.learning, ranked, true)
    }

    /// The kind of tournament and its games, in a line.
    pub(crate) fn setting(&self) -> String {
        let settings = &self.run.settings;
        let kind = match settings.gauntlet {
            Some(_) => "Gauntlet",
            None => "Round robin",
        };
        let arena = match settings.referee {
            Some(_) => "under an outside referee".to_owned(),
            None => format!("of {}", printable(&settings.arena)),
        };
        let games = counted(settings.games, "game") + &in_matches(settings.matches);
        let games = match settings.margin {
            Some(_) => format!("each pairing until decided, in at most {games}"),
            None => format!("{games} for each pairing"),
        };
        // A contest's seed is a secret.
        let seed = (settings.contest.is_none()).then(|| format!(", seed {}", settings.seed.0));
        format!("{kind} {arena}, {games}{}", seed.unwrap_or_default())
    }

    pub(crate) fn standings(&self) -> Table<'a, Standing> {
        Table::of(&self.run.standings)
            .figure("#", |s| s.rank.to_string())
            .label("player", |s| &s.player)
            .count("games", |s| s.games)
            .figure("score %", |s| fixed(s.score_percent, 0))
            .count("wins", |s| s.wins)
            .count("losses", |s| s.losses)
            .count("draws", |s| s.draws)
            .figure("rating (95%)", |s| rating(s).with_range(0))
            .deciding()
            .count_if_any("forfeits", |s| s.forfeits)
    }

    /// The gauntlet's player, or each by rank, with its pairings.
    pub(crate) fn cards(&self) -> Vec<(&'a str, Vec<&'a Pairing>)> {
        let ranked = self.run.standings.iter().map(|s| s.player.as_str());
        let card = |player| {
            let pairings = ranked
                .clone()
                .filter_map(|other| self.pairing(player, other));
            (player, pairings.collect::<Vec<_>>())
        };
        let gauntlet = self.run.settings.gauntlet.as_deref();
        let players = ranked.clone().filter(|&p| gauntlet.is_none_or(|g| g == p));
        players.map(card).collect()
    }

    /// One player's table, in the style of robot contests.
    pub(crate) fn card_table<'t>(&self, pairings: &'t [&'a Pairing]) -> Table<'t, &'a Pairing> {
        let given = |p: &&Pairing| {
            self.pairing(&p.opponent, &p.player)
                .map_or(0, |p| p.forfeits)
        };
        Table::of(pairings)
            .label("opponent", |p| &p.opponent)
            .figure("score %", |p| fixed(p.score_percent, 0))
            .count("wins", |p| p.wins)
            .count("losses", |p| p.losses)
            .count("draws", |p| p.draws)
            .figure("win % (95%)", |p| win_share(p).with_range(1))
            .deciding()
            .count_if_any("forfeits", |p| p.forfeits)
            .count_if_any("won by forfeit", given)
    }

    /// The whole result in a sentence. A pairing is decided if its interval leaves out 50%.
    pub(crate) fn verdict(&self) -> String {
        let cards = self.cards();
        let Some((player, pairings)) = cards.first().filter(|card| !card.1.is_empty()) else {
            return "No pairing has a result.".to_owned();
        };
        let name = printable(player);
        let beaten = pairings.iter().filter(|p| p.win_low > 50.0).count();
        let lost_to = pairings.iter().filter(|p| p.win_high < 50.0).count();
        let margin = self.run.settings.margin.unwrap_or(0.0);
        let is_level = |p: &&&Pairing| {
            (50.0 - margin..=50.0).contains(&p.win_low)
                && (50.0..=50.0 + margin).contains(&p.win_high)
        };
        let level = pairings.iter().filter(is_level).count();
        if let [only] = pairings[..] {
            let (other, share) = (printable(&only.opponent), fixed(only.win_percent, 1));
            let share = format!("with a win share of {share}%");
            return match (beaten, lost_to) {
                (1, _) => format!("{name} beats {other}, {share}."),
                (_, 1) => format!("{name} loses to {other}, {share}."),
                _ if level > 0 => {
                    format!("{name} is level with {other} within the margin, {share}.")
                }
                _ => format!("These games cannot tell {name}, {share}, from {other}."),
            };
        }
        let leaders = self.run.standings.iter().filter(|it| it.rank == 1);
        let lead = match self.run.settings.gauntlet {
            Some(_) => "",
            None if leaders.clone().count() > 1 => {
                return format!(
                    "{} share first place.",
                    listed(leaders.map(|it| &it.player))
                );
            }
            None => " tops the standings and",
        };
        let met = pairings.len();
        let record = match beaten == met {
            true => format!("each of its {met} opponents"),
            false => format!("{beaten} of its {met} opponents"),
        };
        let losses = (lost_to > 0).then(|| format!("; it loses to {lost_to}"));
        let open = met.saturating_sub(beaten + lost_to + level);
        let level = (level > 0).then(|| format!("; it is level with {level}"));
        let open = (open > 0).then(|| format!("; against {open} the games cannot tell"));
        let [losses, level, open] = [losses, level, open].map(Option::unwrap_or_default);
        format!("{name}{lead} beats {record}{losses}{level}{open}.")
    }

    /// What a reader must know before trusting the figures.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let failed = self.run.failed.len() as u64;
        let failed = (failed > 0).then(|| {
            format!(
                "The standings leave out {} that failed.",
                counted(failed, "pairing")
            )
        });
        let incomplete = (!self.run.complete)
            .then(|| "This tournament is incomplete: not every game has been played.".to_owned());
        let repeated = self.run.repeated.iter().map(|seen| {
            let (player, opponent) = (printable(&seen.player), printable(&seen.opponent));
            let different = counted(seen.fingerprints.len() as u64, "different game");
            format!(
                "{player} and {opponent} played only {different} in {}, so their intervals claim \
                 too much. A bot should take its luck from each game's seed.",
                grouped(seen.games)
            )
        });
        (incomplete.into_iter().chain(failed).chain(repeated)).collect()
    }

    /// A line for each player that forfeited, or was retired for it.
    pub(crate) fn forfeits(&self) -> Vec<String> {
        let faulty = self.run.standings.iter().filter(|s| s.forfeits > 0);
        let firsts = &self.run.first_forfeits;
        let lines =
            faulty.map(|s| forfeits::sentences(&s.player, &s.forfeits_by_cause, "a loss", firsts));
        let retired = self.run.retired.iter().map(|it| {
            let (name, reason) = (printable(&it.player), printable(&it.reason));
            format!("{name} was retired: it {reason}. The standings leave out its games.")
        });
        lines.chain(retired).collect()
    }

    /// Each failed pairing's name, and the lines of its reason.
    pub(crate) fn failures(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        self.run.failed.iter().map(|failed| {
            let (player, opponent) = (printable(&failed.player), printable(&failed.opponent));
            let reason = failed
                .reason
                .lines()
                .map(|line| printable(&line.replace('\t', "    ")));
            (
                format!("{player} against {opponent} failed"),
                reason.collect(),
            )
        })
    }
}
