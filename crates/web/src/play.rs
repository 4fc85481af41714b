//! A match against the computer, rebuilt from the person's moves.
//!
//! The page sends every move of the match with each request. Usually they extend the moves of the
//! request before, and only the new ones are played.

use std::sync::Arc;

use bship_board_view::Picture;
use bship_core::{
    Catalog, Cell, Error, Keyword, Layout, Placer, Player, Result, Role, Rules, Shot, ViewBuilder,
    check_placement, fleet_text,
};
use bship_interactive::{
    Battle, Exchange, FleetEditor, FleetState, GameSetup, TypedCommand, open_fleet,
};
use serde_json::{Value, json};

use crate::review::review;
use crate::wire::{Moves, Placement, PlaySettings};

/// The checked settings, with the players that they name.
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
    /// The moves that have been played.
    games: Vec<Moves>,
    /// The last shots of this game that were answered.
    latest: Exchange,
}

// A `Battle` borrows its players, so the two can only be kept together in a self-referential cell.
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
        let Ok(seed) = settings.seed.trim().parse() else {
            return Err(Error::input(format!(
                "a seed must be a whole number from 0 to {}",
                u64::MAX
            )));
        };
        let placer = catalog
            .choose_as(Role::Placer, &settings.placement)?
            .prepare_placer(&rules)?;
        let opponent = prepare_opponent(catalog, &settings, &rules)?;

        Ok(Prepared {
            settings,
            catalog: catalog.clone(),
            rules,
            opponent,
            placer,
            seed,
        })
    }

    /// The board and the ships' lengths. A fleet can be moved between rules of the same shape.
    fn shape(&self) -> String {
        format!("{} {}", self.rules.board(), fleet_text(self.rules.fleet()))
    }

    fn setup(&self) -> GameSetup<'_> {
        GameSetup {
            rules: &self.rules,
            catalog: &self.catalog,
            opponent: &self.opponent,
            label: &self.settings.name,
            placer: &*self.placer,
            seed: self.seed,
        }
    }
}

/// The opponent at the match's revision, since its shots are not stored but worked out again.
fn prepare_opponent(catalog: &Catalog, settings: &PlaySettings, rules: &Rules) -> Result<Player> {
    let label = &settings.opponent;
    let revision_in_0_1_1 = if label == "monte-carlo" { 2 } else { 1 };
    let revision = settings.revision.parse().unwrap_or(revision_in_0_1_1);

    let mut catalog = catalog.clone();
    catalog.recall(Role::Strategy, label, revision);
    catalog.choose(label)?.prepare(rules)
}

impl Match {
    /// A match with no moves yet.
    pub(crate) fn prepare(catalog: &Catalog, settings: PlaySettings) -> Result<Match> {
        let prepared = Prepared::new(catalog, settings)?;
        Ok(Match::new(prepared, |_| Progress::default()))
    }

    pub(crate) fn settings(&self) -> &PlaySettings {
        &self.borrow_owner().settings
    }

    /// The last of `deals` random fleets. The first is the one that `random` places in a terminal.
    pub(crate) fn deal(&self, game: u64, deals: u16) -> Result<Value> {
        let mut editor = FleetEditor::new(&self.borrow_owner().setup(), game);
        for _ in 0..deals {
            editor.apply(TypedCommand::Random).map_err(Error::failed)?;
        }
        let ships: Vec<Placement> = editor.placed().iter().copied().map(Placement::of).collect();
        Ok(json!({ "ships": ships, "shape": self.borrow_owner().shape() }))
    }

    /// The board with these ships on it, and the rule that each of them breaks, if any.
    pub(crate) fn arrange(&self, placements: &[Placement]) -> Result<Value> {
        let rules = &self.borrow_owner().rules;
        let ships = Placement::ships(placements, rules.board())?;

        let mut described = Vec::new();
        for (index, &ship) in ships.iter().enumerate() {
            let mut others = ships.clone();
            others.remove(index);
            let fault = check_placement(rules, &others, ship).err();
            described.push(json!({
                "name": ship.to_string(),
                "fault": fault.map(|fault| fault.to_string()),
            }));
        }

        let picture = Picture::new(ViewBuilder::new(rules).view()).with_fleet(&ships);
        Ok(json!({
            "board": picture.html("Your fleet"),
            "columns": rules.board().columns(),
            "rows": rules.board().rows(),
            "ships": described,
            "shape": self.borrow_owner().shape(),
        }))
    }

    /// How the last of these games stands.
    pub(crate) fn battle(&mut self, games: &[Moves], wants_heat: bool) -> Result<Value> {
        self.with_dependent_mut(|prepared, progress| {
            let (battle, latest) = progress.catch_up(prepared, games)?;
            Ok(describe_battle(battle, latest, wants_heat))
        })
    }

    /// The review of the last of these games, which must be over.
    pub(crate) fn review(&mut self, games: &[Moves]) -> Result<Value> {
        self.with_dependent_mut(|prepared, progress| {
            let (battle, _) = progress.catch_up(prepared, games)?;
            review(&prepared.catalog, battle, prepared.seed)
        })
    }
}

impl<'a> Progress<'a> {
    /// Plays the moves that are new, or all of them if they do not extend those already played.
    fn catch_up(
        &mut self,
        prepared: &'a Prepared,
        games: &[Moves],
    ) -> Result<(&Battle<'a>, &Exchange)> {
        // Taking back the shots of an unfinished salvo saves playing the whole match again.
        while !self.is_prefix_of(games) {
            if !self.take_back() {
                *self = Progress::default();
            }
        }

        for (index, game) in games.iter().enumerate() {
            if index == self.games.len() {
                self.start_game(prepared, game)?;
            }
            let played = self.games[index].shots.len();
            for cell in &game.shots[played..] {
                self.fire(cell)?;
            }
        }

        let battle = self.battle.as_ref().ok_or_else(no_game)?;
        Ok((battle, &self.latest))
    }

    /// Whether `games` starts with all the moves that have been played.
    fn is_prefix_of(&self, games: &[Moves]) -> bool {
        let Some((current, finished)) = self.games.split_last() else {
            return true;
        };
        let Some(requested) = games.get(finished.len()) else {
            return false;
        };
        games.starts_with(finished)
            && requested.ships == current.ships
            && requested.shots.starts_with(&current.shots)
    }

    fn start_game(&mut self, prepared: &'a Prepared, game: &Moves) -> Result<()> {
        let ships = Placement::ships(&game.ships, prepared.rules.board())?;
        let fleet = Layout::new(&prepared.rules, &ships)?;

        self.battle = Some(Battle::after(self.battle.take(), &prepared.setup(), &fleet));
        self.games.push(Moves {
            ships: game.ships.clone(),
            shots: Vec::new(),
        });
        self.latest = Exchange::default();
        Ok(())
    }

    /// Takes back the last shot of an unfinished salvo, and returns whether there was one.
    fn take_back(&mut self) -> bool {
        let (Some(battle), Some(game)) = (&mut self.battle, self.games.last_mut()) else {
            return false;
        };
        if battle.take_back().is_err() {
            return false;
        }
        game.shots.pop();
        true
    }

    fn fire(&mut self, cell: &str) -> Result<()> {
        let (Some(battle), Some(game)) = (&mut self.battle, self.games.last_mut()) else {
            return Err(no_game());
        };
        let exchange = battle.fire(cell.parse()?).map_err(Error::input)?;
        game.shots.push(cell.to_owned());
        if !exchange.person.is_empty() {
            self.latest = exchange;
        }
        Ok(())
    }
}

fn no_game() -> Error {
    Error::input("no game has begun")
}

fn describe_battle(battle: &Battle<'_>, latest: &Exchange, wants_heat: bool) -> Value {
    let enemy_picture = if wants_heat && !battle.is_over() {
        battle.hint().unwrap_or_else(|_| battle.enemy_picture())
    } else {
        battle.enemy_picture()
    };
    let enemy = describe_side(
        "The computer's fleet",
        enemy_picture,
        battle.enemy_fleet(),
        &latest.person,
    );
    let own = describe_side(
        "Your fleet",
        battle.own_picture(),
        open_fleet(battle.defence()),
        &latest.computer,
    );
    let aimed: Vec<String> = battle
        .view()
        .pending()
        .iter()
        .map(Cell::to_string)
        .collect();

    json!({
        "enemy": enemy,
        "own": own,
        "aimed": aimed,
        "log": battle.log(),
        "request": battle.prompt(),
        "verdict": battle.verdict(),
        "isWon": battle.is_won(),
        "wins": battle.wins(),
    })
}

/// One fleet's board and state, with the latest shots at it.
fn describe_side(
    name: &'static str,
    mut picture: Picture,
    fleet: FleetState,
    latest: &[Shot],
) -> Value {
    for shot in latest {
        picture = picture.with_chosen(shot.cell());
    }
    let lines: Vec<String> = latest.iter().map(Shot::to_string).collect();
    let best_shot = latest
        .iter()
        .max_by_key(|shot| (shot.is_sunk(), shot.is_hit()));

    json!({
        "board": picture.html_grid(name),
        "fleet": fleet.into_lines(),
        "latest": lines,
        "outcome": best_shot.map(|shot| shot.outcome().keyword()),
    })
}
