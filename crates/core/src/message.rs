//! Text for users that names settings, which each front end spells in its own way.

use std::fmt::Display;

macro_rules! settings {
    ($($variant:ident = $name:literal,)*) => {
        /// A setting that a [`Message`] can name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Setting {
            $(#[doc = concat!("`--", $name, "`")] $variant,)*
        }

        impl Setting {
            /// The setting's flag, without the leading dashes.
            pub fn name(self) -> &'static str {
                match self {
                    $(Setting::$variant => $name,)*
                }
            }
        }
    };
}

settings! {
    Against = "against",
    AssumeUnchanged = "assume-unchanged",
    Board = "board",
    Bot = "bot",
    BotLog = "bot-log",
    Chart = "chart",
    Count = "count",
    CountColumn = "count-column",
    Edition = "edition",
    Fleet = "fleet",
    Force = "force",
    Game = "game",
    GameTimeout = "game-timeout",
    Games = "games",
    Gauntlet = "gauntlet",
    Harness = "harness",
    Html = "html",
    Layouts = "layouts",
    Letters = "letters",
    LuckAdjusted = "luck-adjusted",
    Margin = "margin",
    Match = "match",
    MatchTimeout = "match-timeout",
    MemoryLimit = "memory-limit",
    Method = "method",
    MoveTimeout = "move-timeout",
    NoRecord = "no-record",
    NoSandbox = "no-sandbox",
    Opponent = "opponent",
    Opponents = "opponents",
    Out = "out",
    Pair = "pair",
    Placement = "placement",
    Player = "player",
    Players = "players",
    Record = "record",
    Referee = "referee",
    Repeats = "repeats",
    Resume = "resume",
    RetireAfter = "retire-after",
    Reveal = "reveal",
    Rules = "rules",
    Salvo = "salvo",
    Sandbox = "sandbox",
    SandboxRead = "sandbox-read",
    Seed = "seed",
    Shard = "shard",
    ShotsColumn = "shots-column",
    StartTimeout = "start-timeout",
    Strategies = "strategies",
    Strategy = "strategy",
    StrategyColumn = "strategy-column",
    Svg = "svg",
    Threads = "threads",
    Touching = "touching",
    Turns = "turns",
    UntilDecided = "until-decided",
    Watch = "watch",
}

/// How a front end writes a [`Setting`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// On the command line: `--until-decided`.
    Flag,
    /// In Rust and Python: `` `until_decided` ``.
    Keyword,
    /// In the browser, whose settings are form fields: `the fleet`.
    Prose,
}

impl Setting {
    /// The setting as a front end's users write it.
    pub fn spelled(self, spelling: Spelling) -> String {
        match spelling {
            Spelling::Flag => format!("--{}", self.name()),
            Spelling::Keyword => format!("`{}`", self.name().replace('-', "_")),
            Spelling::Prose => match self {
                Setting::Salvo => "the salvo size".to_owned(),
                Setting::Touching => "whether ships may touch".to_owned(),
                _ => format!("the {}", self.name()),
            },
        }
    }
}

/// An error's or a warning's text, with the settings in it kept as values. Build one with
/// [`message!`](crate::message!), or from anything that implements `Display`.
///
/// It does not implement `Display` itself, so it cannot be formatted into a string, and lose its
/// settings, before a front end has chosen a [`Spelling`].
///
/// ```
/// use bship_core::{Setting, Spelling, message};
///
/// let games = 3;
/// let text = message!("{games} games are too few for ", Setting::UntilDecided);
/// assert_eq!(text.spelled(Spelling::Flag), "3 games are too few for --until-decided");
/// assert_eq!(text.spelled(Spelling::Keyword), "3 games are too few for `until_decided`");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Setting(Setting),
    /// A message, and the words that replace it in [`Spelling::Prose`].
    Reworded(Message, &'static str),
}

impl Message {
    /// Adds text, a setting or another message at the end.
    pub fn push(&mut self, more: impl Into<Message>) {
        self.parts.extend(more.into().parts);
    }

    /// Gives the browser other words for this message. Its form lacks some settings, and does not
    /// show the keywords of their values.
    #[must_use]
    pub fn in_prose(self, words: &'static str) -> Message {
        let parts = vec![Part::Reworded(self, words)];
        Message { parts }
    }

    /// The text, with each setting as a front end's users write it.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let mut spelled = String::new();
        for part in &self.parts {
            match part {
                Part::Text(text) => spelled.push_str(text),
                Part::Setting(setting) => spelled.push_str(&setting.spelled(spelling)),
                Part::Reworded(_, words) if spelling == Spelling::Prose => spelled.push_str(words),
                Part::Reworded(message, _) => spelled.push_str(&message.spelled(spelling)),
            }
        }
        spelled
    }
}

impl<T: Display> From<T> for Message {
    fn from(text: T) -> Message {
        let parts = vec![Part::Text(text.to_string())];
        Message { parts }
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Message {
        let parts = vec![Part::Setting(setting)];
        Message { parts }
    }
}

/// Joins its arguments into a [`Message`]. A string literal is a format string, which may capture
/// variables. Any other argument is a [`Setting`], a `Message`, or a value to display.
#[macro_export]
macro_rules! message {
    (@push $message:ident) => {};
    (@push $message:ident $text:literal $(, $($rest:tt)*)?) => {
        $message.push(format_args!($text));
        $crate::message!(@push $message $($($rest)*)?);
    };
    (@push $message:ident $part:expr $(, $($rest:tt)*)?) => {
        $message.push($part);
        $crate::message!(@push $message $($($rest)*)?);
    };
    ($($parts:tt)+) => {{
        let mut message = $crate::Message::default();
        $crate::message!(@push message $($parts)+);
        message
    }};
}
