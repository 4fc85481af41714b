use bship_core::{
    Catalog, Cell, Entry, Game, Layout, MatchPlacer, MatchPlayer, PastGame, Placer, Rng, Role,
    Rules, Strategy, View,
};

/// Shoots first where the last fleet lay, and else in reading order.
#[derive(Default)]
struct Grudge {
    cells: Vec<Cell>,
    lessons_to_panic: Option<usize>,
}

impl Strategy for Grudge {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        let mut cells = self
            .cells
            .iter()
            .copied()
            .chain(view.rules().board().cells());
        cells.find(|&cell| view.is_unshot(cell)).unwrap()
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        if let Some(lessons) = &mut self.lessons_to_panic {
            *lessons = lessons.checked_sub(1).expect("full");
        }
        self.cells = game
            .layout()
            .ships()
            .iter()
            .flat_map(|ship| ship.cells())
            .collect();
        true
    }
}

/// A strategy that does not learn. It would run off the board if it were kept for a second game.
struct Counter(usize);

impl Strategy for Counter {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        self.0 += 1;
        view.rules().board().cells().nth(self.0 - 1).unwrap()
    }
}

fn fleets() -> Vec<Layout> {
    let ships =
        |first| [first, "A1-D1", "A2-C2", "A3-C3", "A4-B4"].map(|ship| ship.parse().unwrap());
    let layout = |first| Layout::new(&Rules::classic(), &ships(first)).unwrap();
    ["F10-J10", "A5-E5"].map(layout).into()
}

/// The shots of each game of a match against one fleet; `None` for a forfeit.
fn shots_in_match(entry: &Entry, games: usize) -> Vec<Option<usize>> {
    let player = entry.prepare("", &Rules::classic()).unwrap();
    let mut player = MatchPlayer::new(&player);
    let mut game = Game::new(&Rules::classic());

    let mut shots = Vec::new();
    for _ in 0..games {
        game.start(&fleets()[0]);
        if player.begin(Rng::seeded(1)).is_err() {
            shots.push(None);
            continue;
        }
        game.play_solo(&mut player).unwrap();
        player.learn(&PastGame::of(&game, None));
        shots.push(Some(game.view().shots().len()));
    }
    shots
}

#[test]
fn a_strategy_that_learns_is_kept_and_one_that_does_not_is_made_afresh() {
    let learner = Entry::new("grudge", "", Grudge::default);
    assert_eq!(shots_in_match(&learner, 3), [100, 17, 17].map(Some));
    let plain = Entry::new("counter", "", || Counter(0));
    assert_eq!(shots_in_match(&plain, 3), [Some(100); 3]);
}

#[test]
fn a_panic_in_learning_forfeits_the_next_game_and_the_memory() {
    let entry = Entry::new("grudge", "", || Grudge {
        lessons_to_panic: Some(1),
        ..Grudge::default()
    });
    let shots = shots_in_match(&entry, 4);
    assert_eq!(shots, [Some(100), Some(17), None, Some(100)]);
}

/// Takes the next fleet after each game, and panics when there is none.
#[derive(Clone)]
struct Restless(usize);

impl Placer for Restless {
    fn place(&self, _: &mut Rng) -> Layout {
        fleets()[self.0]
    }

    fn learn(&mut self, _: &PastGame<'_>) {
        self.0 += 1;
    }
}

#[test]
fn a_placer_keeps_its_memory_until_the_match_ends_or_it_panics() {
    let catalog = Catalog::new([Entry::placer("restless", "", |_, _| Ok(Restless(0)))]);
    let choice = catalog.choose_as(Role::Placer, "restless").unwrap();
    let shared = choice.prepare_placer(&Rules::classic()).unwrap();
    for _ in 0..2 {
        let mut placer = MatchPlacer::new(&*shared);
        let mut hidden = Vec::new();
        for _ in 0..4 {
            let Ok(fleet) = placer.place(&mut Rng::seeded(1)) else {
                hidden.push(None);
                continue;
            };
            placer.learn(&PastGame::new(&fleet, &[]));
            hidden.push(fleets().iter().position(|&known| known == fleet));
        }
        assert_eq!(hidden, [Some(0), Some(1), None, Some(0)]);
    }
}
