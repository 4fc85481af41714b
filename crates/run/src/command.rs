//! From a run's settings back to a command line. It is for showing, and is never run.

use std::fmt::Display;

use bship_core::Rules;

use crate::settings::{rule_flags, without_number};
use crate::{
    BenchmarkSettings, BotSettings, CommandSettings, Confinement, MatchLength, Run,
    TournamentSettings,
};

/// Joins words into a line for a POSIX shell, quoting only those that need it.
pub fn shell_line(words: &[String]) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.,:=/@".contains(letter);
    let quoted = words.iter().map(
        |word| match !word.is_empty() && word.chars().all(is_plain) {
            true => word.into(),
            false => shell_words::quote(word),
        },
    );
    // A control code in an argument must not reach the terminal.
    (quoted.collect::<Vec<_>>().join(" ")).replace(char::is_control, "\u{fffd}")
}

impl Run {
    /// The command that repeats the run.
    pub fn command(&self) -> String {
        let (program, arguments) = match self {
            Run::Benchmark(run) => (&run.settings.program, run.settings.arguments()),
            Run::Tournament(run) => (&run.settings.program, run.settings.arguments()),
        };
        let program = program.as_deref().unwrap_or("bship-bench").to_owned();
        shell_line(&[vec![program], arguments].concat())
    }
}

impl CommandSettings {
    /// As a flag's value. No flag names a folder, so `env` changes to it.
    fn line(&self) -> String {
        let moved = (self.folder.iter()).flat_map(|folder| ["env", "-C", folder].map(String::from));
        shell_line(&moved.chain(self.command.clone()).collect::<Vec<_>>())
    }
}

impl BenchmarkSettings {
    /// The flags with which `replay` shows one game. They leave out the seed, which bots must not
    /// learn.
    pub fn replay_arguments(&self, label: &str, game: u64) -> Vec<String> {
        let mut line = Arguments::default();
        line.value("strategy", Some(label));
        line.value("game", Some(game));
        if let Some(bot) = (self.bots.iter()).find(|bot| bot.name == label && !self.record) {
            line.bots(
                std::slice::from_ref(bot),
                &self.start_timeout,
                &self.move_timeout,
            );
            line.confinement(&self.confinement);
        }
        line.0
    }

    fn arguments(&self) -> Vec<String> {
        let mut line = Arguments::default();
        line.value("strategies", Some(self.strategies.join(",")));
        line.value("games", Some(self.games));
        line.value("match", self.matches.map(MatchLength::get));
        line.value("seed", Some(self.seed.0));
        line.rules(Some(&self.rules), self.placement.as_deref());
        line.value("layouts", self.layouts.as_ref().map(|_| "layouts.txt"));
        line.switch("record", self.record);
        line.switch("until-decided", self.until_decided);
        line.value("margin", self.margin);
        line.switch(
            "luck-adjusted",
            self.luck_adjusted && !self.stopped_by_plain,
        );
        line.value("shard", self.shard);
        line.bots(&self.bots, &self.start_timeout, &self.move_timeout);
        line.confinement(&self.confinement);
        line.0
    }
}

impl TournamentSettings {
    fn arguments(&self) -> Vec<String> {
        let mut line = Arguments(match &self.contest {
            Some(entries) => vec!["contest".into(), entries.clone()],
            None => vec!["tournament".into()],
        });
        let named = (self.players.iter()).filter(|label| self.entry_hash(label).is_none());
        let as_given = Vec::from_iter(named.map(|label| without_number(label))).join(",");
        line.value("players", Some(as_given).filter(|it| !it.is_empty()));
        line.value("gauntlet", self.gauntlet.as_ref());
        line.value("games", Some(self.games));
        line.value("match", self.matches.map(MatchLength::get));
        line.value("seed", Some(self.seed.0));
        let own_arena = self.rules.is_none() && self.referee.is_none();
        line.value("arena", own_arena.then_some(&self.arena));
        line.rules(self.rules.as_ref(), self.placement.as_deref());
        line.value("layouts", self.layouts.as_ref().map(|_| "layouts.txt"));
        line.switch("record", self.record);
        line.switch("until-decided", self.margin.is_some());
        line.value("margin", self.margin);
        line.value("retire-after", self.retire_after);
        let (mut bots, mut confinement) = (&self.bots[..], self.confinement.clone());
        if self.contest.is_some() {
            line.switch("no-sandbox", !confinement.sandbox);
            (bots, confinement.sandbox) = (&[], false);
        }
        line.bots(bots, &self.start_timeout, &self.move_timeout);
        line.confinement(&confinement);
        line.value("referee", self.referee.as_ref().map(CommandSettings::line));
        line.value("match-timeout", self.match_timeout.as_ref());
        line.0
    }
}

#[derive(Default)]
struct Arguments(Vec<String>);

impl Arguments {
    fn switch(&mut self, flag: &str, on: bool) {
        self.0.extend(on.then(|| format!("--{flag}")));
    }

    fn value(&mut self, flag: &str, value: Option<impl Display>) {
        self.switch(flag, value.is_some());
        self.0.extend(value.map(|value| value.to_string()));
    }

    /// Only what differs from the defaults.
    fn rules(&mut self, rules: Option<&Rules>, placement: Option<&str>) {
        let classic = rule_flags(&Rules::classic());
        for flag in rules.into_iter().flat_map(rule_flags) {
            self.value(flag.0, (!classic.contains(&flag)).then_some(&flag.1));
        }
        self.value(
            "placement",
            placement.filter(|&placement| placement != "uniform"),
        );
    }

    fn confinement(&mut self, confinement: &Confinement) {
        self.switch("sandbox", confinement.sandbox);
        for path in &confinement.sandbox_read {
            self.value("sandbox-read", Some(path));
        }
        self.value("memory-limit", confinement.memory_limit.as_ref());
    }

    fn bots(&mut self, bots: &[BotSettings], start: &Option<String>, answer: &Option<String>) {
        for bot in bots {
            self.value("bot", Some(format!("{}={}", bot.name, bot.program.line())));
        }
        self.value("start-timeout", start.as_ref());
        self.value("move-timeout", answer.as_ref());
    }
}
