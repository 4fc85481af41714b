//! The engine of the browser page. It takes a request as JSON and answers in JSON, and
//! `web/src/types.d.ts` has the shapes of both.
//!
//! A request holds everything that its answer depends on. What is kept between requests is only a
//! cache, so the page may end the engine at any moment and start another.

mod advise;
mod exports;
mod menu;
mod play;
mod review;
mod wire;

use bship_core::{Catalog, Error, Result, Spelling};
use serde_json::{Value, json};

use advise::AdviserSession;
use play::Match;
use wire::{AdviseSettings, PlaySettings, Request};

struct Engine {
    catalog: Catalog,
    cached_match: Option<Match>,
    cached_adviser: Option<AdviserSession>,
}

impl Engine {
    fn new() -> Engine {
        Engine {
            catalog: Catalog::new(bship_strategies::entries()),
            cached_match: None,
            cached_adviser: None,
        }
    }

    /// Replies with `{"answer": ...}` or `{"error": "..."}`.
    fn reply(&mut self, request: &[u8]) -> Value {
        match self.answer(request) {
            Ok(answer) => json!({ "answer": answer }),
            Err(error) => json!({ "error": error.message().spelled(Spelling::Prose) }),
        }
    }

    fn answer(&mut self, request: &[u8]) -> Result<Value> {
        match serde_json::from_slice(request).map_err(Error::input)? {
            Request::Menu => Ok(menu::menu(&self.catalog)),
            Request::Deal {
                settings,
                game,
                deals,
            } => self.match_for(settings)?.deal(game, deals),
            Request::Arrange { settings, ships } => self.match_for(settings)?.arrange(&ships),
            Request::Battle {
                settings,
                games,
                heat,
            } => self.match_for(settings)?.battle(&games, heat),
            Request::Review { settings, games } => self.match_for(settings)?.review(&games),
            Request::Advise {
                settings,
                log,
                salvos,
                step,
            } => self.adviser_for(settings)?.advise(&log, salvos, step),
        }
    }

    /// The cached match if it has these settings, or else a new one in its place.
    fn match_for(&mut self, settings: PlaySettings) -> Result<&mut Match> {
        let current = match self.cached_match.take() {
            Some(cached) if *cached.settings() == settings => cached,
            _ => Match::prepare(&self.catalog, settings)?,
        };
        Ok(self.cached_match.insert(current))
    }

    /// The cached adviser if it has these settings, or else a new one in its place.
    fn adviser_for(&mut self, settings: AdviseSettings) -> Result<&mut AdviserSession> {
        let current = match self.cached_adviser.take() {
            Some(cached) if *cached.settings() == settings => cached,
            _ => AdviserSession::new(&self.catalog, settings)?,
        };
        Ok(self.cached_adviser.insert(current))
    }
}

#[cfg(test)]
mod tests {
    use bship_core::Board;

    use super::*;

    /// The state of a game after 13 turns, for several seeds.
    fn battles(opponent: &str, revision: Option<&Value>) -> Vec<Value> {
        // A 2-ship lies across the end of a 3-ship, so its sinking can be misread.
        let ships = [
            (4, 0, 3, false),
            (3, 4, 2, true),
            (3, 0, 2, false),
            (2, 3, 1, true),
        ]
        .map(|(length, x, y, down)| json!({ "length": length, "x": x, "y": y, "down": down }));
        let shots: Vec<String> = Board::new(6, 6)
            .unwrap()
            .cells()
            .take(13)
            .map(|cell| cell.to_string())
            .collect();

        let mut engine = Engine::new();
        let mut battles = Vec::new();
        for seed in 0..20 {
            let mut settings = json!({
                "board": "6x6", "fleet": "4,3,3,2", "touching": "any", "reveal": "sunk",
                "turns": "alternate", "salvo": "", "opponent": opponent, "name": "the computer",
                "placement": "uniform", "seed": seed.to_string(),
            });
            if let Some(revision) = revision {
                settings["revision"] = revision.clone();
            }
            let games = json!([{ "ships": ships, "shots": shots }]);
            let request =
                json!({ "ask": "battle", "settings": settings, "games": games, "heat": false });
            battles.push(engine.answer(request.to_string().as_bytes()).unwrap());
        }
        battles
    }

    #[test]
    fn a_match_without_a_revision_keeps_the_opponent_of_0_1_1() {
        let menu = menu::menu(&Engine::new().catalog);
        let stored = battles("density", None);
        assert!(stored == battles("density", Some(&json!("1"))));
        assert!(stored != battles("density", Some(&menu["revisions"]["density"])));
        assert!(battles("monte-carlo", None) == battles("monte-carlo", Some(&json!("2"))));
    }

    #[test]
    fn a_refusal_speaks_of_the_form_and_not_of_flags() {
        let cases = [
            (
                "B2 sunk",
                "under these rules a sinking tells the ship's length, as in B2 sunk 3; write it \
                 so, or change what is revealed, under More choices",
            ),
            ("B2 sunk 4", "correct it, or change the fleet"),
            ("H2 miss", "correct it, or change the board"),
            ("B2 miss\nB2 miss", "already; keep one"),
        ];
        let settings = json!({
            "board": "5x5", "fleet": "3,2", "touching": "any", "reveal": "length",
            "turns": "alternate", "salvo": "", "placement": "uniform",
        });
        for (log, ending) in cases {
            let request = json!({ "ask": "advise", "settings": settings, "log": log });
            let reply = Engine::new().reply(request.to_string().as_bytes());
            assert!(
                reply["error"].as_str().unwrap().ends_with(ending),
                "{reply}"
            );
        }
    }
}
