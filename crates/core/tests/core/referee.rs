use std::collections::HashSet;

use bship_core::{
    Cause, Cell, Duel, Entry, Fault, Game, Layout, RandomPlacement, RandomPlacer, Repeats, Reveal,
    Rng, RuleSet, Rules, Setup, Shooter, Shot, Side, SoloDuel, Strategy, Streams, Touching, Turns,
    View, duel,
};

use crate::support::{any, random_rules, rules};

/// Fires a list of cells, and checks the view that it is shown.
struct Script {
    cells: Vec<Cell>,
    fired: usize,
    results: Vec<String>,
    enemy_shots: Vec<String>,
}

impl Script {
    fn new(cells: &[Cell]) -> Script {
        Script {
            cells: cells.to_vec(),
            fired: 0,
            results: Vec::new(),
            enemy_shots: Vec::new(),
        }
    }
}

impl Shooter for Script {
    fn shoot(&mut self, view: &View) -> Result<Cell, Fault> {
        let fired = &distinct(&self.cells[..self.fired]);
        let answered = view.shots().iter().map(|shot| shot.cell());
        assert!(
            answered
                .chain(view.pending().iter().copied())
                .eq(fired.iter().copied())
        );
        assert_eq!(view.history().len(), self.results.len());
        assert_eq!(
            view.unshot().len() + fired.len(),
            view.rules().board().area()
        );
        assert!(view.unshot().iter().all(|&cell| view.is_unshot(cell)));
        assert!(!fired.iter().any(|&cell| view.is_unshot(cell)));
        let hits = view.shots().iter().filter(|shot| shot.is_hit());
        assert_eq!(*view.hits(), hits.map(|shot| shot.cell()).collect());
        self.fired += 1;
        Ok(self.cells[self.fired - 1])
    }

    fn on_result(&mut self, shot: Shot) {
        self.results.push(shot.to_string());
    }

    fn on_enemy_shot(&mut self, shot: Shot) {
        self.enemy_shots.push(shot.to_string());
    }
}

fn distinct(cells: &[Cell]) -> Vec<Cell> {
    let mut seen = HashSet::new();
    cells
        .iter()
        .copied()
        .filter(|&cell| seen.insert(cell))
        .collect()
}

/// These rules, sometimes changed to have a fixed salvo or wasted repeats.
fn varied(mut rules: Rules, rng: &mut Rng) -> Rules {
    if rules.turns() == Turns::Salvo && rng.below(2) == 0 {
        rules = rules.with_salvo(1 + rng.below(12)).unwrap();
    }
    rules.with_repeats(any(rng))
}

/// Every cell in any order, and some of them again where that is allowed.
fn order(rules: &Rules, rng: &mut Rng) -> Vec<Cell> {
    let mut cells: Vec<Cell> = rules.board().cells().collect();
    if rules.repeats() == Repeats::Waste {
        cells.extend_from_within(..cells.len() / 2);
    }
    rng.shuffle(&mut cells);
    cells
}

/// How many ships are afloat after these shots.
fn afloat(layout: &Layout, fired: &[Cell]) -> usize {
    layout
        .ships()
        .iter()
        .filter(|ship| !ship.cells().all(|cell| fired.contains(&cell)))
        .count()
}

/// What is announced for the last of the shots `fired`.
fn announcement(rules: &Rules, layout: &Layout, fired: &[Cell]) -> String {
    let cell = *fired.last().unwrap();
    if fired[..fired.len() - 1].contains(&cell) {
        return format!("{cell} miss repeat");
    }
    let mut ships = layout.ships().iter().enumerate();
    let Some((index, ship)) = ships.find(|(_, ship)| ship.cells().any(|own| own == cell)) else {
        return format!("{cell} miss");
    };
    let sinks = ship.cells().all(|cell| fired.contains(&cell));
    match (rules.reveal(), sinks) {
        (Reveal::EveryHit, true) => format!("{cell} sunk ship{}", index + 1),
        (Reveal::EveryHit, false) => format!("{cell} hit ship{}", index + 1),
        (Reveal::Sunk, true) => format!("{cell} sunk"),
        (Reveal::Length, true) => format!("{cell} sunk {}", ship.length()),
        (Reveal::Cells, true) => format!("{cell} sunk {ship}"),
        _ => format!("{cell} hit"),
    }
}

/// Adds one turn's announcements to `log`.
fn slow_turn(
    rules: &Rules,
    layout: &Layout,
    cells: &[Cell],
    own_ships: usize,
    log: &mut Vec<String>,
) {
    let unshot = rules.board().area() - distinct(&cells[..log.len()]).len();
    for shots in 1.. {
        log.push(announcement(rules, layout, &cells[..=log.len()]));
        let goes_on = match rules.turns() {
            Turns::Salvo => shots < rules.salvo().unwrap_or(own_ships).min(unshot),
            Turns::AgainOnHit => !log.last().unwrap().contains("miss"),
            _ => false,
        };
        if !goes_on || afloat(layout, &cells[..log.len()]) == 0 {
            return;
        }
    }
}

/// The announcements of a solo game.
fn slow_solo(rules: &Rules, layout: &Layout, cells: &[Cell]) -> Vec<String> {
    let mut log = Vec::new();
    while afloat(layout, &cells[..log.len()]) > 0 {
        slow_turn(rules, layout, cells, rules.fleet().len(), &mut log);
    }
    log
}

/// The winner of a duel, and each side's announcements. Side `i` fires `orders[i]` at `layouts[i]`.
fn slow_duel(
    rules: &Rules,
    layouts: &[Layout; 2],
    orders: &[Vec<Cell>; 2],
) -> (usize, [Vec<String>; 2]) {
    let targets_afloat =
        |side: usize, log: &[String]| afloat(&layouts[side], &orders[side][..log.len()]);
    let mut logs = [Vec::new(), Vec::new()];
    let mut mover = 0;
    loop {
        let own_ships = targets_afloat(1 - mover, &logs[1 - mover]);
        slow_turn(
            rules,
            &layouts[mover],
            &orders[mover],
            own_ships,
            &mut logs[mover],
        );
        if targets_afloat(mover, &logs[mover]) == 0 {
            return (mover, logs);
        }
        mover = 1 - mover;
    }
}

/// Starts both games, and plays a duel between the two scripts with the real referee.
fn play_duel(
    games: &mut [Game; 2],
    layouts: &[Layout; 2],
    scripts: &mut [Script; 2],
) -> (usize, Option<Fault>) {
    let [first_game, second_game] = games;
    let [first, second] = scripts;
    first_game.start(&layouts[0]);
    second_game.start(&layouts[1]);
    duel([
        Side {
            shooter: first,
            target: first_game,
        },
        Side {
            shooter: second,
            target: second_game,
        },
    ])
}

#[test]
fn solo_games_and_duels_go_as_a_slow_referee_says() {
    let mut rng = Streams::players(3).game(1);
    for _ in 0..120 {
        let (rules, placer) = random_rules(&mut rng);
        let rules = varied(rules, &mut rng);
        // The same referees serve several games, so nothing may be left over from one.
        let mut games = [Game::new(&rules), Game::new(&rules)];
        for _ in 0..2 {
            let layouts = [placer.draw(&mut rng), placer.draw(&mut rng)];
            let orders = [order(&rules, &mut rng), order(&rules, &mut rng)];

            let log = slow_solo(&rules, &layouts[0], &orders[0]);
            let mut script = Script::new(&orders[0]);
            games[0].start(&layouts[0]);
            games[0].play_solo(&mut script).unwrap();
            assert_eq!(script.results, log, "{rules}");

            let read = View::from_log(&rules, &log.join("\n")).unwrap();
            assert_eq!(read.history(), games[0].view().history());
            assert_eq!(read.shots(), games[0].view().shots());

            let (winner, logs) = slow_duel(&rules, &layouts, &orders);
            let mut scripts = orders.each_ref().map(|cells| Script::new(cells));
            let ending = play_duel(&mut games, &layouts, &mut scripts);
            assert_eq!(ending, (winner, None), "{rules}");

            let [first, second] = scripts;
            assert_eq!([first.results, second.results], logs);
            assert_eq!([second.enemy_shots, first.enemy_shots], logs);
            let misses = logs[0].iter().filter(|shot| shot.contains("miss")).count();
            assert_eq!(games[0].hits(), logs[0].len() - misses);
        }
    }
}

#[test]
fn a_repeated_or_off_board_shot_is_illegal_in_a_salvo_too() {
    let ships = ["A1-E1", "A3-D3", "A5-C5", "A7-C7", "A9-B9"].map(|ship| ship.parse().unwrap());
    for rules in [RuleSet::Classic.rules(), RuleSet::Salvo.rules()] {
        for (second, message) in [
            (Cell::new(0, 0), "shot A1 twice"),
            (Cell::new(10, 0), "shot K1, which is off the 10x10 board"),
            (
                Cell::new(32, usize::MAX),
                "shot (31, 31), which is off the 10x10 board",
            ),
        ] {
            let mut game = Game::new(&rules);
            game.start(&Layout::new(&rules, &ships).unwrap());
            let played = game.play_solo(&mut Script::new(&[Cell::new(0, 0), second]));
            assert_eq!(played, Err(Fault::new(Cause::Illegal, message)));
        }
    }
}

#[test]
fn wasted_repeats_end_after_ten_times_the_cells() {
    let plain = rules(2, 2, &[1], Touching::Any);
    let water = Cell::new(0, 0);
    let ship = Cell::new(1, 1);
    for rules in [plain.clone(), plain.with_salvo(3).unwrap()] {
        let rules = rules.with_repeats(Repeats::Waste);
        let play = |wasted: usize| {
            let mut game = Game::new(&rules);
            game.start(&Layout::new(&rules, &["B2".parse().unwrap()]).unwrap());
            let cells = [vec![water; wasted], vec![ship]].concat();
            game.play_solo(&mut Script::new(&cells))
                .map(|()| game.view().history().len())
        };
        assert_eq!(play(39), Ok(40));
        assert_eq!(
            play(40).unwrap_err().to_string(),
            "had not sunk the fleet after 40 shots"
        );
    }
}

#[test]
fn a_log_may_repeat_a_cell_only_as_the_rules_do() {
    let wasting = Rules::classic().with_repeats(Repeats::Waste);
    let view = View::from_log(&wasting, "B2 hit\nB2 miss\nB2 repeat").unwrap();
    assert_eq!(
        format!("{:?}", view.history()),
        "[B2 hit, B2 miss repeat, B2 miss repeat]"
    );
    assert_eq!(view.after(view.history()[1]).unwrap().shots(), view.shots());
    for (rules, log, message) in [
        (&wasting, "B2 hit\nB2 hit", "write B2 miss repeat"),
        (&wasting, "B2 miss repeat", "no line above has it"),
        (&wasting, &"B2 miss\n".repeat(1001), "at most 1000 shots"),
        (
            &Rules::classic(),
            "B2 hit\nB2 miss repeat",
            "give `repeats` waste",
        ),
    ] {
        let error = View::from_log(rules, log).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn two_solo_games_tell_how_their_duel_goes() {
    let mut rng = Streams::players(8).game(1);
    let mut faults = 0;
    for _ in 0..200 {
        let (rules, placer) = random_rules(&mut rng);
        if rules.turns() == Turns::Salvo {
            continue;
        }
        let rules = varied(rules, &mut rng);
        let layouts = [placer.draw(&mut rng), placer.draw(&mut rng)];
        let orders = [0, 1].map(|_| {
            let mut cells = order(&rules, &mut rng);
            // Now and then one shot is off the board.
            if let Some(cell) = cells.get_mut(rng.below(3 * rules.board().area())) {
                *cell = Cell::new(31, 31);
            }
            cells
        });

        let mut games = [Game::new(&rules), Game::new(&rules)];
        let played = [0, 1].map(|side| {
            games[side].start(&layouts[side]);
            games[side].play_solo(&mut Script::new(&orders[side]))
        });
        let SoloDuel { ended_by, hits } = SoloDuel::of(&games);
        let fault = played[ended_by].clone().err();
        faults += usize::from(fault.is_some());

        let winner = if fault.is_some() {
            1 - ended_by
        } else {
            ended_by
        };
        let mut scripts = orders.each_ref().map(|cells| Script::new(cells));
        let ending = play_duel(&mut games, &layouts, &mut scripts);
        assert_eq!(ending, (winner, fault), "{rules}");
        assert_eq!(games.each_ref().map(Game::hits), hits, "{rules}");
    }
    assert!(faults > 20);
}

/// Each step of a duel between two fleets of `A1-B1` and `A3`, as `mover: answers`, with a full
/// stop where the turn ends.
fn steps(turns: Turns, cells: &str) -> Vec<String> {
    let setup = Setup {
        fleet: vec![2, 1],
        turns,
        ..RuleSet::Classic.setup()
    };
    let rules = setup.check().unwrap();
    let ships = ["A1-B1", "A3"].map(|ship| ship.parse().unwrap());
    let mut game = Game::new(&rules);
    game.start(&Layout::new(&rules, &ships).unwrap());
    let mut duel = Duel::new([game.clone(), game]);

    let mut steps = Vec::new();
    for cell in cells.split(' ') {
        let mover = duel.mover();
        steps.push(match duel.shoot(cell.parse().unwrap()) {
            Ok(step) if step.ends_turn => format!("{mover}: {:?}.", step.answered),
            Ok(step) => format!("{mover}: {:?}", step.answered),
            Err(fault) => format!("{mover}: {fault}"),
        });
    }
    steps
}

#[test]
fn a_step_tells_what_was_answered_and_a_refused_one_changes_nothing() {
    let again = [
        "0: [A1 hit]",
        "0: shot A1 twice",
        "0: [J9 miss].",
        "1: [A3 sunk 1]",
        "1: [A1 hit]",
        "1: [B1 sunk 2].",
        "1: shot C1 after the fleet had sunk",
    ];
    assert_eq!(steps(Turns::AgainOnHit, "A1 A1 J9 A3 A1 B1 C1"), again);
    let salvo = [
        "0: []",
        "0: shot A3 twice",
        "0: [A3 sunk 1, A1 hit].",
        "1: [J9 miss].",
        "0: []",
        "0: [B1 sunk 2].",
        "0: shot D1 after the fleet had sunk",
    ];
    assert_eq!(steps(Turns::Salvo, "A3 A3 A1 J9 B1 C1 D1"), salvo);
}

#[test]
fn a_wrong_index_hint_changes_nothing() {
    #[derive(Clone)]
    struct Hinting(Option<usize>);

    impl Strategy for Hinting {
        fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
            rng.pick(view.unshot()).unwrap()
        }

        fn index_hint(&self) -> Option<usize> {
            self.0
        }
    }

    let rules = Rules::classic();
    let layout = RandomPlacer::new(&rules, RandomPlacement::Uniform)
        .unwrap()
        .draw(&mut Rng::seeded(1));
    let shots = |hint| {
        let mut game = Game::new(&rules);
        game.start(&layout);
        let player = Entry::new("hinting", "", move || Hinting(hint))
            .prepare("", &rules)
            .unwrap();
        player.play_solo(&mut game, Rng::seeded(2)).unwrap();
        game.view().shots().to_vec()
    };
    for hint in (0..110).chain([1024, usize::MAX]) {
        assert_eq!(shots(Some(hint)), shots(None));
    }
}
