//! The rules as JSON keys, for `#[serde(flatten, with = "rule_keys")]`. They are checked as they
//! are read.

use bship_core::{Keyword, Repeats, Result, Rules, Setup, fleet_text, parse_board};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The flag and value of each rule that is in force.
pub fn rule_flags(rules: &Rules) -> Vec<(&'static str, String)> {
    let mut flags = vec![
        ("board", rules.board().to_string()),
        ("fleet", fleet_text(rules.fleet())),
        ("touching", rules.touching().keyword().into()),
        ("reveal", rules.reveal().keyword().into()),
        ("turns", rules.turns().keyword().into()),
    ];
    flags.extend(rules.variations());
    flags
}

#[derive(Serialize, Deserialize)]
struct RuleKeys {
    board: String,
    fleet: Vec<usize>,
    touching: String,
    reveal: String,
    turns: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    salvo: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repeats: Option<String>,
}

impl RuleKeys {
    fn of(rules: &Rules) -> RuleKeys {
        RuleKeys {
            board: rules.board().to_string(),
            fleet: rules.fleet().to_vec(),
            touching: rules.touching().keyword().into(),
            reveal: rules.reveal().keyword().into(),
            turns: rules.turns().keyword().into(),
            salvo: rules.salvo(),
            repeats: match rules.repeats() {
                Repeats::Forfeit => None,
                other => Some(other.keyword().into()),
            },
        }
    }

    fn into_rules(self) -> Result<Rules> {
        let setup = Setup {
            board: parse_board(&self.board)?,
            fleet: self.fleet,
            touching: Keyword::from_keyword(&self.touching)?,
            reveal: Keyword::from_keyword(&self.reveal)?,
            turns: Keyword::from_keyword(&self.turns)?,
            salvo: self.salvo,
            repeats: match &self.repeats {
                Some(keyword) => Keyword::from_keyword(keyword)?,
                None => Repeats::Forfeit,
            },
        };
        setup.check()
    }
}

pub(crate) fn serialize<S: Serializer>(rules: &Rules, serializer: S) -> Result<S::Ok, S::Error> {
    RuleKeys::of(rules).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
    let keys = RuleKeys::deserialize(deserializer)?;
    keys.into_rules().map_err(Error::custom)
}

/// The same for rules that may be absent.
pub(crate) mod optional {
    use super::{Deserialize, Deserializer, Error, RuleKeys, Rules, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        rules: &Option<Rules>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        rules.as_ref().map(RuleKeys::of).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Rules>, D::Error> {
        let keys = Option::<RuleKeys>::deserialize(deserializer)?;
        keys.map(RuleKeys::into_rules)
            .transpose()
            .map_err(Error::custom)
    }
}
