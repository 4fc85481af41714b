use std::sync::Arc;

use bship_core::{
    Board, Catalog, Keyword, MAX_SALVO, Placer, Repeats, Result, Reveal, Role, RuleChanges,
    RuleSet, Rules, RulesError, Touching, Turns, parse_board, parse_fleet,
};

use super::{keyword, number_in};

#[derive(Clone, PartialEq)]
struct Fleet(Vec<usize>);

fn fleet(text: &str) -> Result<Fleet, RulesError> {
    parse_fleet(text).map(Fleet)
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleFlags {
    /// A set of rules, which the flags below override (default: classic)
    #[arg(long, value_name = "SET", value_parser = keyword::<RuleSet>())]
    rules: Option<RuleSet>,
    /// The board's size, each side from 1 to 26
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = parse_board)]
    board: Option<Board>,
    /// Up to 32 ships' lengths, as in 5,4,3,3,2
    #[arg(long, value_name = "LENGTHS", value_parser = fleet)]
    fleet: Option<Fleet>,
    /// The contact allowed between ships
    #[arg(long, value_name = "RULE", value_parser = keyword::<Touching>())]
    touching: Option<Touching>,
    /// What is announced beyond hit or miss
    #[arg(long, value_name = "LEVEL", value_parser = keyword::<Reveal>())]
    reveal: Option<Reveal>,
    /// How many shots make a turn
    #[arg(long, value_name = "RULE", value_parser = keyword::<Turns>())]
    turns: Option<Turns>,
    /// Make each turn a salvo of so many shots, whatever is afloat
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_SALVO as u64))]
    salvo: Option<u64>,
    /// What becomes of a shot at a cell that was shot before (default: forfeit)
    #[arg(long, value_name = "RULE", value_parser = keyword::<Repeats>())]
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
        Ok(changes.apply(self.rules.unwrap_or(RuleSet::Classic).rules())?)
    }

    /// Whether any of them was given, which another game should refuse.
    pub(crate) fn any_given(&self) -> bool {
        *self != RuleFlags::default()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct PlacementFlag {
    /// Who hides the fleets: uniform, sequential, edges, spaced, or another placer that `list`
    /// shows (default: uniform)
    #[arg(long, value_name = "PLACER")]
    pub(crate) placement: Option<String>,
}

impl PlacementFlag {
    pub(crate) fn or_uniform(&self) -> &str {
        self.placement.as_deref().unwrap_or("uniform")
    }

    pub(crate) fn prepare(&self, catalog: &Catalog, rules: &Rules) -> Result<Arc<dyn Placer>> {
        (catalog.choose_as(Role::Placer, self.or_uniform())?).prepare_placer(rules)
    }
}

/// The built-in games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arena {
    Battleship,
    TicTacToe,
}

impl Keyword for Arena {
    const KIND: &str = "arena";
    const ALL: &[(Self, &str)] = &[
        (Self::Battleship, "battleship"),
        (Self::TicTacToe, "tic-tac-toe"),
    ];
}
