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
