//! A match against the computer, rebuilt from the person's moves.

use std::sync::Arc;

use bship_board_view::Picture;
use bship_core::{
    Catalog, Error, Keyword, Layout, Logbook, Placer, Player, Result, Role, Rules, Shot,
    check_placement,
};
use bship_interactive::{
    Battle, Exchange, FleetEditor, GameSetup, Order, announced_fleet, open_fleet,
};
use serde_json::{Value, json};

use crate::review::review;
use crate::wire::{Moves, Placement, PlaySettings};

/// The settings, checked and made ready.
struct Prepared {
    settings: PlaySettings,
    catalog: Catalog,
    rules: Rules,
    opponent: Player,
    placer: Arc<dyn Placer>,
    seed: u64,
}

/// How far the match has been played.
#[derive(Default)]
struct Progress<'a> {
    battle: Option<Battle<'a>>,
    games: Vec<Moves>,
    /// The last shots of this game that were answered.
    latest: Exchange,
}

self_cell::self_cell!(
    pub(crate) struct Match {
        owner: Prepared,
        #[not_covariant]
        dependent: Progress,
    }
);

impl Prepared {
    fn new(catalog: &Catalog, settings: PlaySettings) -> Result<Prepared> {
        let rules = settings.rules.check()?;
        let no_seed = |_| Error::input(format!("a seed is a whole number from 0 to {}", u64::MAX));
        Ok(Prepared {
            seed: settings.seed.trim().parse().map_err(no_seed)?,
            placer: (catalog.choose_as(Role::Placer, &settings.placement)?)
                .prepare_placer(&rules)?,
            opponent: catalog.choose(&settings.opponent)?.prepare(&rules)?,
            catalog: catalog.clone(),
            rules,
            settings,
        })
    }

    fn setting(&self) -> GameSetup<'_> {
        GameSetup {
            rules: &self.rules,
            catalog: &self.catalog,
            opponent: &self.opponent,
            label: &self.settings.opponent,
            placer: &*self.placer,
            seed: self.seed,
        }
    }
}

impl Match {
    /// The kept match if it has these settings, or else a new one in its place.
    pub(crate) fn of<'a>(
        kept: &'a mut Option<Match>,
        catalog: &Catalog,
        settings: PlaySettings,
    ) -> Result<&'a mut Match> {
        let found = match kept
            .take()
            .filter(|it| it.borrow_owner().settings == settings)
        {
            Some(found) => found,
            None => Match::new(Prepared::new(catalog, settings)?, |_| Progress::default()),
        };
        Ok(kept.insert(found))
    }

    /// The first deal is the fleet that `random` places in the command.
    pub(crate) fn deal(&self, game: u64, deals: u16) -> Result<Value> {
        let mut editor = FleetEditor::for_game(&self.borrow_owner().setting(), game);
        for _ in 0..deals {
            editor.obey(Order::Random).map_err(Error::failed)?;
        }
        Ok(json!(Vec::from_iter(
            editor.placed().iter().map(|&it| Placement::of(it))
        )))
    }

    pub(crate) fn arrange(&self, placements: &[Placement]) -> Result<Value> {
        let rules = &self.borrow_owner().rules;
        let ships = Placement::ships(placements, rules.board())?;
        let described = ships.iter().enumerate().map(|(index, &ship)| {
            let others = [&ships[..index], &ships[index + 1..]].concat();
            let fault = check_placement(rules, &others, ship).err();
            json!({ "name": ship.to_string(), "fault": fault.map(|it| it.to_string()) })
        });
        let picture = Picture::new(Logbook::new(rules).view()).with_fleet(&ships);
        Ok(json!({
            "board": picture.html("Your fleet"),
            "columns": rules.board().columns(),
            "rows": rules.board().rows(),
            "ships": Vec::from_iter(described),
        }))
    }

    pub(crate) fn battle(&mut self, games: &[Moves], has_heat: bool) -> Result<Value> {
        self.with_dependent_mut(|prepared, progress| {
            let (battle, latest) = progress.catch_up(prepared, games)?;
            let hint = (has_heat && battle.verdict().is_none()).then(|| battle.hint().ok());
            let enemy = hint.flatten().unwrap_or_else(|| battle.enemy_picture());
            let enemy_fleet =
                (battle.revealed()).map_or_else(|| announced_fleet(battle.view()), open_fleet);
            let own = side(
                battle.own_picture(),
                "Your fleet",
                open_fleet(battle.defence()),
                &latest.computer,
            );
            Ok(json!({
                "enemy": side(enemy, "The computer's fleet", enemy_fleet, &latest.person),
                "own": own,
                "isAiming": !battle.view().pending().is_empty(),
                "request": battle.request(),
                "verdict": battle.verdict(),
                "isWon": battle.is_forfeited() || battle.revealed().is_some_and(|it| it.is_over()),
                "wins": battle.wins(),
            }))
        })
    }

    pub(crate) fn review(&mut self, catalog: &Catalog, games: &[Moves]) -> Result<Value> {
        self.with_dependent_mut(|prepared, progress| {
            review(
                catalog,
                progress.catch_up(prepared, games)?.0,
                prepared.seed,
            )
        })
    }
}

impl<'a> Progress<'a> {
    /// Plays the moves that are new, or all of them if these games do not go on from the kept ones.
    fn catch_up(
        &mut self,
        prepared: &'a Prepared,
        games: &[Moves],
    ) -> Result<(&Battle<'a>, &Exchange)> {
        if !self.leads_to(games) {
            *self = Progress::default();
        }
        for (index, game) in games.iter().enumerate() {
            if index == self.games.len() {
                self.begin(prepared, game)?;
            }
            let (Some(battle), played) = (&mut self.battle, &mut self.games[index].shots) else {
                break;
            };
            for cell in &game.shots[played.len()..] {
                let exchange = battle.fire(cell.parse()?).map_err(Error::input)?;
                played.push(cell.clone());
                if !exchange.person.is_empty() {
                    self.latest = exchange;
                }
            }
        }
        let battle = self
            .battle
            .as_ref()
            .ok_or_else(|| Error::input("no game has begun"))?;
        Ok((battle, &self.latest))
    }

    fn leads_to(&self, games: &[Moves]) -> bool {
        let Some((last, earlier)) = self.games.split_last() else {
            return true;
        };
        let goes_on = |it: &Moves| it.ships == last.ships && it.shots.starts_with(&last.shots);
        games.starts_with(earlier) && games.get(earlier.len()).is_some_and(goes_on)
    }

    fn begin(&mut self, prepared: &'a Prepared, game: &Moves) -> Result<()> {
        let ships = Placement::ships(&game.ships, prepared.rules.board())?;
        let fleet = Layout::new(&prepared.rules, &ships)?;
        match &mut self.battle {
            Some(battle) => battle.rematch(&fleet),
            None => self.battle = Some(Battle::new(&prepared.setting(), &fleet)),
        }
        let (ships, shots) = (game.ships.clone(), Vec::new());
        self.games.push(Moves { ships, shots });
        self.latest = Exchange::default();
        Ok(())
    }
}

/// One fleet's board and state, with the latest shots at it.
fn side(picture: Picture, name: &'static str, fleet: Vec<String>, latest: &[Shot]) -> Value {
    let picture = (latest.iter().map(|shot| shot.cell())).fold(picture, Picture::with_chosen);
    let greatest = latest
        .iter()
        .max_by_key(|shot| (shot.is_sunk(), shot.is_hit()));
    json!({
        "board": picture.html_grid(name),
        "fleet": fleet,
        "latest": Vec::from_iter(latest.iter().map(Shot::to_string)),
        "outcome": greatest.map(|shot| shot.outcome().keyword()),
    })
}
