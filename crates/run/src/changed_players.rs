//! Finds the players whose recorded versions differ between two runs.

use bship_core::{Message, Setting, message, printable};

use crate::{BotSettings, PlayerVersions};

/// A player that is not the version that played some games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedPlayer {
    /// Its name.
    pub player: String,
    /// What shows the change, as in "helper.py differs". It is safe to print.
    pub evidence: String,
}

impl ChangedPlayer {
    /// Compares what two runs record of the players that both have.
    pub fn between(
        (bots, versions): (&[BotSettings], &PlayerVersions),
        (other_bots, other_versions): (&[BotSettings], &PlayerVersions),
    ) -> Vec<ChangedPlayer> {
        let mut changes: Vec<ChangedPlayer> = Vec::new();
        let mut add = |player: &str, evidence: String| {
            if changes.iter().all(|change| change.player != player) {
                let player = player.to_owned();
                changes.push(ChangedPlayer { player, evidence });
            }
        };

        for (player, identity) in &versions.identities {
            let other = other_versions.identities.get(player);
            if let Some(evidence) = other.and_then(|other| identity.difference_from(other)) {
                add(player, evidence);
            }
        }
        for (player, probe) in &versions.probes {
            if other_versions
                .probes
                .get(player)
                .is_some_and(|other| other != probe)
            {
                add(player, "it plays the same games differently".to_owned());
            }
        }

        // A run of version 0.1.1 has only a hash of the files that a bot's command names.
        for bot in bots {
            let has_identities = versions.identities.contains_key(&bot.name)
                && other_versions.identities.contains_key(&bot.name);
            let other = other_bots.iter().find(|other| other.name == bot.name);
            if let (Some(files), Some(Some(other_files))) =
                (&bot.files, other.map(|bot| &bot.files))
                && !has_identities
                && files != other_files
            {
                add(&bot.name, "its files differ".to_owned());
            }
        }
        changes
    }

    /// Names each player with its evidence, as in "mine has changed (bot.py differs)".
    pub fn describe(changes: &[ChangedPlayer]) -> String {
        let clauses: Vec<String> = changes
            .iter()
            .map(|ChangedPlayer { player, evidence }| {
                format!("{} has changed ({evidence})", printable(player))
            })
            .collect();
        clauses.join("; ")
    }

    /// The way to go on in spite of a change, as the end of an error's message.
    pub fn remedy() -> Message {
        message!(
            "If the change cannot affect its play, add ",
            Setting::AssumeUnchanged,
            "."
        )
    }
}
