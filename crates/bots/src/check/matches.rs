//! Testing a bot in matches, where it may learn but must still repeat itself.

use super::causes;
use super::checker::{Checker, in_mode};
use super::checklist::Verdict;
use super::game::{self, Forfeit, Mode};
use crate::bot::Bot;

const DEFAULT_MATCH_LENGTH: u64 = 10;

impl Checker<'_> {
    /// Plays a match of solo games and one of duels, each twice.
    pub(super) fn judge_matches(&self, bot: &mut Bot) -> Verdict {
        let length = self.match_length.unwrap_or(DEFAULT_MATCH_LENGTH);
        let mut changed_games = 0;
        for mode in [Mode::Solo, Mode::Duel] {
            match self.play_match_twice(bot, mode, length) {
                Ok(count) => changed_games += count,
                Err(failure) => return *failure,
            }
        }

        let repeats = format!("matches of {length} went the same way twice");
        if !bot.learns() {
            Verdict::Pass(format!(
                "{repeats}; to be shown the fleets, say 'ready learn'"
            ))
        } else if changed_games == 0 {
            Verdict::Warn(format!(
                "{repeats}, but it played every game as it does alone; keep what it learns until \
                 the next 'match' line"
            ))
        } else {
            Verdict::Pass(format!(
                "{repeats}, and what it learned changed {changed_games} of its games"
            ))
        }
    }

    /// The match's games have the numbers, and so the layouts and seeds, of games that the bot has
    /// played outside a match. Returns how many of them it played in another way than it did then.
    fn play_match_twice(
        &self,
        bot: &mut Bot,
        mode: Mode,
        length: u64,
    ) -> Result<usize, Box<Verdict>> {
        let first_alone = in_mode(&self.games, mode).next();
        let first_number = first_alone.map_or(1, |game| game.number);

        let mut played = Vec::new();
        bot.begin_match(length);
        for (position, number) in (1..=length).zip(first_number..) {
            let game = game::play(bot, self.rules, self.placer, number, mode);
            if let Some(Forfeit { fault, evidence }) = game.forfeit {
                let what = format!("in game {position} of a match it {fault}");
                return Err(Verdict::fail(what, evidence, causes::FAILS_IN_MATCH).into());
            }
            played.push(game);
        }

        bot.begin_match(length);
        for (position, original) in (1..).zip(&played) {
            let again = game::replay(bot, self.rules, self.placer, original);
            if let Some(Forfeit { fault, evidence }) = again.forfeit {
                let what = format!("in game {position} of the same match again it {fault}");
                return Err(Verdict::fail(what, evidence, causes::UNSEEDED).into());
            }
        }

        let changed = played
            .iter()
            .zip(in_mode(&self.games, mode))
            .filter(|(game, alone)| game.shots != alone.shots || game.fleet != alone.fleet);
        Ok(changed.count())
    }
}
