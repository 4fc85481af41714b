//! Trying a bot in matches, where it may learn but must still repeat itself.

use super::checklist::Verdict;
use super::trial::{self, Trial};
use super::{Examiner, UNSEEDED};
use crate::bot::Bot;

const DEFAULT_MATCH: u64 = 10;
const FAILS_IN_MATCH: &str =
    "it fails on a 'fleet' line, or on what it learned from an earlier game";

impl Examiner<'_> {
    /// Plays a match of solo games and one of duels, each twice. They have the numbers, and so the
    /// layouts and seeds, of games that it has played alone.
    pub(super) fn play_matches(&self, bot: &mut Bot) -> Verdict {
        let (length, mut differing) = (self.matches.unwrap_or(DEFAULT_MATCH), 0);
        for is_duel in [false, true] {
            let alone = || self.trials.iter().filter(|it| it.is_duel == is_duel);
            let first = alone().next().map_or(1, |trial| trial.number);
            let mut played: Vec<Trial> = Vec::new();
            bot.begin_match(length);
            for (game, number) in (1..=length).zip(first..) {
                let trial = trial::play(bot, self.rules, self.placer, number, is_duel);
                if let Some((fault, evidence)) = trial.forfeit {
                    let what = format!("in game {game} of a match it {fault}");
                    return Verdict::fail(what, evidence, FAILS_IN_MATCH);
                }
                played.push(trial);
            }
            bot.begin_match(length);
            for (game, before) in (1..).zip(&played) {
                if let Some((fault, evidence)) =
                    trial::replay(bot, self.rules, self.placer, before).forfeit
                {
                    let what = format!("in game {game} of the same match again it {fault}");
                    return Verdict::fail(what, evidence, UNSEEDED);
                }
            }
            let differs = |(one, other): &(&Trial, &Trial)| {
                one.shots != other.shots || one.fleet != other.fleet
            };
            differing += played.iter().zip(alone()).filter(differs).count();
        }
        let repeats = format!("matches of {length} went the same way twice");
        match (differing, bot.learns()) {
            (_, false) => Verdict::Pass(format!(
                "{repeats}; to be shown the fleets, say 'ready learn'"
            )),
            (0, true) => Verdict::Warn(format!(
                "{repeats}, but it played every game as it does alone; keep what it learns until the next 'match' line"
            )),
            _ => Verdict::Pass(format!(
                "{repeats}, and what it learned changed {differing} of its games"
            )),
        }
    }
}
