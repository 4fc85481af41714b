//! The engine of the browser page. It takes a request as JSON and answers in JSON, and
//! `web/src/types.d.ts` has the shapes of both.
//!
//! A request holds all that its answer depends on. What is kept between requests only saves time,
//! so the page may end the engine at any moment and start another.

mod advise;
mod exports;
mod menu;
mod play;
mod review;
mod wire;

use bship_core::{Catalog, Error, Result};
use serde_json::{Value, json};

use advise::Desk;
use play::Match;
use wire::Request;

struct Engine {
    catalog: Catalog,
    last_match: Option<Match>,
    last_desk: Option<Desk>,
}

impl Engine {
    fn new() -> Engine {
        Engine {
            catalog: Catalog::new(bship_strategies::entries()),
            last_match: None,
            last_desk: None,
        }
    }

    /// `{"answer": ...}` or `{"error": "..."}`.
    fn reply(&mut self, request: &[u8]) -> Value {
        let request = serde_json::from_slice(request).map_err(Error::input);
        match request.and_then(|request| self.answer(request)) {
            Ok(answer) => json!({ "answer": answer }),
            // The page has a field where the command has a flag.
            Err(error) => json!({ "error": error.with_flags().replace(" --", " the ") }),
        }
    }

    fn answer(&mut self, request: Request) -> Result<Value> {
        let (catalog, kept) = (&self.catalog, &mut self.last_match);
        match request {
            Request::Menu => Ok(menu::menu(catalog)),
            Request::Deal {
                settings,
                game,
                deals,
            } => Match::of(kept, catalog, settings)?.deal(game, deals),
            Request::Arrange { settings, ships } => {
                Match::of(kept, catalog, settings)?.arrange(&ships)
            }
            Request::Battle {
                settings,
                games,
                heat,
            } => Match::of(kept, catalog, settings)?.battle(&games, heat),
            Request::Review { settings, games } => {
                Match::of(kept, catalog, settings)?.review(catalog, &games)
            }
            Request::Advise {
                settings,
                log,
                line,
                cell,
            } => {
                let desk = Desk::of(&mut self.last_desk, catalog, settings)?;
                desk.advise(&log, line.as_deref(), cell.as_deref())
            }
        }
    }
}
