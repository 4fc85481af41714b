//! Reads `positions.json`: small positions whose answers came from another brute force.

use bship_core::{Keyword, RuleSet, Rules, View, parse_board, parse_fleet};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    flags: String,
    shots: Vec<String>,
    /// Ships of equal length are told apart.
    pub layouts: u128,
    /// The layouts on each cell, by row and then column. It is empty where no layout fits.
    #[serde(default)]
    pub counts: Vec<Vec<u128>>,
    /// The first shot, from 1, after which no layout fits.
    pub impossible_line: Option<usize>,
}

pub fn all() -> Vec<Case> {
    serde_json::from_str(include_str!("positions.json")).unwrap()
}

fn keyword<K: Keyword>(word: &str) -> K {
    K::ALL.iter().find(|(_, name)| *name == word).unwrap().0
}

impl Case {
    pub fn rules(&self) -> Rules {
        let mut setup = RuleSet::Classic.setup();
        let words: Vec<&str> = self.flags.split(' ').collect();
        for &[flag, value] in words.as_chunks().0 {
            match flag {
                "--board" => setup.board = parse_board(value).unwrap(),
                "--fleet" => setup.fleet = parse_fleet(value).unwrap(),
                "--touching" => setup.touching = keyword(value),
                "--reveal" => setup.reveal = keyword(value),
                _ => panic!("{}: unknown flag {flag}", self.name),
            }
        }
        setup.check().unwrap()
    }

    /// The view after the whole log.
    pub fn view(&self) -> View {
        self.view_after(self.shots.len())
    }

    /// The view after the first `shots` lines of the log.
    pub fn view_after(&self, shots: usize) -> View {
        View::from_log(&self.rules(), &self.shots[..shots].join("\n")).unwrap()
    }
}
