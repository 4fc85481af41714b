//! Whoever plays Battleship in a run: a strategy or a bot.

use bship_bots::{Bot, Program, Timeouts};
use bship_core::{Catalog, Fault, Player, Role, Rules, UnknownName, check_name, fold_name};

use crate::error::{Error, Result};
use crate::format::{BotSettings, CommandSettings};
use crate::panics;

/// The most strategies or players in a run.
pub const MOST_PLAYERS: usize = 64;

pub(crate) fn check_player_count(count: usize) -> Result<()> {
    if count > MOST_PLAYERS {
        let problem = format!("a run takes at most {MOST_PLAYERS} players, not {count}");
        return Err(Error::input(problem + "; split it into several"));
    }
    Ok(())
}

/// The other programs that play in a run.
#[derive(Clone, Debug, Default)]
pub struct Bots {
    named: Vec<(String, Program)>,
    timeouts: Timeouts,
}

impl Bots {
    /// Checks that each name is plain text, and stands for one bot and no strategy.
    pub fn new(
        named: Vec<(String, Program)>,
        timeouts: Timeouts,
        catalog: &Catalog,
    ) -> Result<Bots> {
        check_player_count(named.len())?;
        let mut bots = Bots {
            named: Vec::new(),
            timeouts,
        };
        for (name, program) in named {
            check_name(&name).map_err(Error::input)?;
            if catalog.is_taken(Role::Strategy, &name) || bots.find(&name).is_some() {
                let owner = if catalog.is_taken(Role::Strategy, &name) {
                    "a strategy"
                } else {
                    "another bot"
                };
                return Err(Error::input(format!(
                    "{owner} is called '{name}'; rename this bot"
                )));
            }
            bots.named.push((name, program));
        }
        Ok(bots)
    }

    /// The bots' names, in the order given.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.named.iter().map(|(name, _)| name.as_str())
    }

    fn find(&self, name: &str) -> Option<&(String, Program)> {
        self.named
            .iter()
            .find(|(known, _)| fold_name(known) == fold_name(name))
    }

    /// The players `given`, and after them the bots that they leave out.
    pub(crate) fn appended_to(&self, given: &[String]) -> Vec<String> {
        let name_in = |text: &String| fold_name(text.split('@').next().unwrap_or_default());
        let left_out = self
            .names()
            .filter(|&name| !given.iter().any(|t| name_in(t) == fold_name(name)));
        given
            .iter()
            .cloned()
            .chain(left_out.map(str::to_owned))
            .collect()
    }

    pub(crate) fn settings(&self) -> Vec<BotSettings> {
        (self.named.iter())
            .map(|(name, program)| BotSettings {
                name: name.clone(),
                program: recorded(program),
            })
            .collect()
    }

    /// The start and move timeouts, which are settings only where there are bots.
    pub(crate) fn timeout_settings(&self) -> [Option<String>; 2] {
        [self.timeouts.start, self.timeouts.answer].map(|timeout| {
            (!self.named.is_empty()).then(|| humantime::format_duration(timeout).to_string())
        })
    }

    /// Starts each bot once, so that a mistyped command is an error and not thousands of losses.
    pub(crate) fn try_out(&self, rules: &Rules, threads: usize) -> Result<()> {
        let try_one = |(name, program): &(String, Program)| {
            let started =
                Bot::new(program.clone(), rules, self.timeouts, &Default::default()).start();
            started
                .err()
                .map(|error| format!("the bot {name} cannot play: {error}"))
        };
        let mut failures = Vec::new();
        // As many at once as in the run, so that a slow start here is a slow start there.
        for bots in self.named.chunks(threads.max(1)) {
            std::thread::scope(|scope| {
                let tries: Vec<_> = bots
                    .iter()
                    .map(|bot| scope.spawn(|| try_one(bot)))
                    .collect();
                failures.extend(
                    tries
                        .into_iter()
                        .filter_map(|tried| tried.join().ok().flatten()),
                );
            });
        }
        if failures.is_empty() {
            return Ok(());
        }
        let remedy = "No game was played. Mend each bot above (check-bot helps), or leave it out.";
        Err(Error::failed(format!("{}\n{remedy}", failures.join("\n"))))
    }
}

pub(crate) fn recorded(program: &Program) -> CommandSettings {
    CommandSettings {
        command: program.words().to_vec(),
        folder: program
            .folder()
            .map(|folder| folder.to_string_lossy().into_owned()),
    }
}

/// A strategy or a bot, ready for one set of rules.
pub(crate) struct Contestant {
    pub(crate) label: String,
    pub(crate) revision: Option<u32>,
    kind: Kind,
}

enum Kind {
    Strategy(Player),
    Bot(Program, Timeouts),
}

/// A contestant's state on one thread.
pub(crate) enum Seat<'a> {
    Strategy(&'a Player),
    Bot(Box<Bot>),
}

impl Contestant {
    /// The label that `text` stands for. It prepares nothing, so every name can be checked first.
    pub(crate) fn label_of(text: &str, catalog: &Catalog, bots: &Bots) -> Result<String> {
        if let Some((name, _)) = bots.find(text) {
            return Ok(name.clone());
        }
        match catalog.choose(text) {
            Ok(choice) => Ok(choice.label().to_owned()),
            Err(_) if !catalog.knows(Role::Strategy, text) => {
                let known = catalog
                    .listings(Role::Strategy)
                    .map(|listing| &listing.name[..])
                    .chain(bots.names());
                let name = text.split(':').next().unwrap_or_default();
                Err(Error::input(UnknownName::new("strategy", name, known)))
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn prepare(
        label: &str,
        rules: &Rules,
        catalog: &Catalog,
        bots: &Bots,
    ) -> Result<Self> {
        if let Some((name, program)) = bots.find(label) {
            let kind = Kind::Bot(program.clone(), bots.timeouts);
            return Ok(Contestant {
                label: name.clone(),
                revision: None,
                kind,
            });
        }
        let choice = catalog.choose(label)?;
        let player = panics::quietly(|| choice.prepare(rules)).map_err(|error| {
            Error::input(format!("{}{}", error.with_flags(), panics::take_place()))
        })?;
        let (label, revision) = (choice.label().to_owned(), Some(choice.listing().revision));
        Ok(Contestant {
            label,
            revision,
            kind: Kind::Strategy(player),
        })
    }

    pub(crate) fn is_bot(&self) -> bool {
        matches!(self.kind, Kind::Bot(..))
    }

    pub(crate) fn seat(&self, rules: &Rules) -> Seat<'_> {
        match &self.kind {
            Kind::Strategy(player) => Seat::Strategy(player),
            Kind::Bot(program, timeouts) => Seat::Bot(Box::new(Bot::new(
                program.clone(),
                rules,
                *timeouts,
                &Default::default(),
            ))),
        }
    }
}

/// A fault, with what is known of how it came about.
#[derive(Clone, Debug)]
pub struct Forfeit {
    /// What the player did; a panic's place is in the message.
    pub fault: Fault,
    /// A bot's last exchange and standard error, safe to print; nothing for a strategy.
    pub evidence: String,
}

impl Seat<'_> {
    /// Clears up after a fault of this contestant's.
    #[cold]
    pub(crate) fn forfeit(&mut self, fault: Fault) -> Box<Forfeit> {
        let fault = Fault::new(fault.cause, format!("{fault}{}", panics::take_place()));
        let evidence = match self {
            Seat::Strategy(_) => String::new(),
            Seat::Bot(bot) => bot.forfeit().to_string(),
        };
        Box::new(Forfeit { fault, evidence })
    }
}
