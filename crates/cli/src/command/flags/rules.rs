//! The flags that set the rules, and the placer.

use bship_core::{
    Board, FleetError, Keyword, MAX_SALVO, Repeats, Result, Reveal, RuleChanges, RuleSet, Rules,
    Touching, Turns, parse_board, parse_fleet,
};
use bship_store::Letters;

use super::{keyword_parser, number_in};

/// clap would take a bare `Vec` for a flag that is repeated.
#[derive(Clone, PartialEq)]
struct Fleet(Vec<usize>);

fn fleet(text: &str) -> Result<Fleet, FleetError> {
    parse_fleet(text).map(Fleet)
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleFlags {
    /// A preset of rules; the flags below override parts of it (default: classic)
    #[arg(long, value_name = "SET", value_parser = keyword_parser::<RuleSet>())]
    rules: Option<RuleSet>,
    /// The board's size, each side from 1 to 26
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = parse_board)]
    board: Option<Board>,
    /// The lengths of up to 32 ships, as in 5,4,3,3,2
    #[arg(long, value_name = "LENGTHS", value_parser = fleet)]
    fleet: Option<Fleet>,
    /// Whether ships may touch: anywhere, only at corners, or not at all
    #[arg(long, value_name = "RULE", value_parser = keyword_parser::<Touching>())]
    touching: Option<Touching>,
    /// What the shooter is told besides hit or miss, such as the length of a sunk ship
    #[arg(long, value_name = "LEVEL", value_parser = keyword_parser::<Reveal>())]
    reveal: Option<Reveal>,
    /// How many shots make a turn
    #[arg(long, value_name = "RULE", value_parser = keyword_parser::<Turns>())]
    turns: Option<Turns>,
    /// Make each turn a salvo of N shots, however many ships are afloat
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_SALVO as u64))]
    salvo: Option<u64>,
    /// Whether shooting a cell again forfeits the game or only wastes the shot (default: forfeit)
    #[arg(long, value_name = "RULE", value_parser = keyword_parser::<Repeats>())]
    repeats: Option<Repeats>,
}

impl RuleFlags {
    pub(crate) fn check(&self) -> Result<Rules> {
        let changes = RuleChanges {
            board: self.board,
            fleet: self.fleet.clone().map(|fleet| fleet.0),
            touching: self.touching,
            reveal: self.reveal,
            turns: self.turns,
            salvo: self.salvo.map(|shots| shots as usize),
            repeats: self.repeats,
        };
        changes.apply(self.rules.unwrap_or(RuleSet::Classic).rules())
    }

    /// The rules for a spec, which has none unless a flag was given.
    pub(crate) fn if_given(&self) -> Result<Option<Rules>> {
        if !self.any_given() {
            return Ok(None);
        }
        self.check().map(Some)
    }

    pub(crate) fn any_given(&self) -> bool {
        *self != RuleFlags::default()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct PlacementFlag {
    /// How fleets are placed: uniform, sequential, edges, spaced, or another placer that `list`
    /// shows (default: uniform)
    #[arg(long, value_name = "PLACER")]
    pub(crate) placement: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct LettersFlag {
    /// Whether the letters in a layouts file name columns or rows
    #[arg(long, value_name = "AXIS", value_parser = keyword_parser::<Letters>())]
    letters: Option<Letters>,
}

impl LettersFlag {
    pub(crate) fn get(&self) -> Option<&'static str> {
        self.letters.map(Keyword::keyword)
    }
}
