use bship_core::{
    Board, Cell, Cpu, Entry, Game, Keyword, Layout, Player, RandomPlacement, RandomPlacer, Reveal,
    Rng, RuleSet, Rules, Setup, Ship, Shot, Streams, Touching, View, ViewBuilder,
};
use bship_solver::{Counter, Position};

use super::MEMO_ENTRIES;
use crate::{exact, planner};

#[derive(Clone, Copy, Debug)]
enum Variant {
    Exact,
    Votes,
    Deep,
}

const VARIANTS: [Variant; 3] = [Variant::Exact, Variant::Votes, Variant::Deep];

fn player_with(variant: Variant, rules: &Rules, cpu: Cpu, memo: usize) -> Player {
    let entry = match variant {
        Variant::Exact => {
            Entry::prepared("tested", "", move |rules, _| exact::prepare(rules, memo))
        }
        _ => Entry::prepared("tested", "", move |rules, _| {
            let is_deep = matches!(variant, Variant::Deep);
            let finishing = planner::Finishing::WhileSearching;
            Ok(planner::Planner::new(rules, is_deep, finishing, cpu).prepare(rules, memo))
        }),
    };
    entry.prepare("", rules).unwrap()
}

fn player(variant: Variant, rules: &Rules) -> Player {
    player_with(variant, rules, Cpu::detect(), MEMO_ENTRIES)
}

fn setup(columns: usize, rows: usize, fleet: &[usize]) -> Setup {
    Setup {
        board: Board::new(columns, rows).unwrap(),
        fleet: fleet.to_vec(),
        ..RuleSet::Classic.setup()
    }
}

fn game_rng(game: u64) -> Rng {
    Streams::players(7).game(game)
}

fn play_against(player: &Player, rules: &Rules, layout: &Layout, rng: Rng) -> Vec<Shot> {
    let mut game = Game::new(rules);
    game.start(layout);
    player.play_solo(&mut game, rng).unwrap();
    game.view().shots().to_vec()
}

fn play(player: &Player, rules: &Rules, games: impl Iterator<Item = u64>) -> Vec<Vec<Shot>> {
    let placer = RandomPlacer::new(rules, RandomPlacement::Uniform).unwrap();
    let layout = |game| placer.draw(&mut Streams::layouts(7).game(game));
    games
        .map(|game| play_against(player, rules, &layout(game), game_rng(game)))
        .collect()
}

fn view_of(rules: &Rules, shots: &[Shot]) -> View {
    let mut book = ViewBuilder::new(rules);
    for &shot in shots {
        assert!(book.record(shot));
    }
    book.view().clone()
}

fn first_shot(player: &Player, view: &View, rng: Rng) -> Cell {
    player.shooter(rng).unwrap().shoot(view).unwrap()
}

#[test]
fn on_the_small_board_the_planner_lies_between_greedy_and_the_optimum() {
    let rules = setup(4, 4, &[3, 2]).check().unwrap();
    let ships = |length| Ship::all(rules.board(), length);
    let pairs = ships(3).flat_map(|long| ships(2).map(move |short| [long, short]));
    let layouts: Vec<Layout> = pairs.flat_map(|pair| Layout::new(&rules, &pair)).collect();
    assert_eq!(layouts.len(), 264);
    // The same stream for every layout holds the symmetry fixed.
    for game in 1..=8 {
        let total = |variant| -> usize {
            let player = player(variant, &rules);
            let shots = |layout| play_against(&player, &rules, layout, game_rng(game)).len();
            layouts.iter().map(shots).sum()
        };
        assert_eq!(total(Variant::Exact), 2352);
        let planner = total(Variant::Votes);
        assert!((2311..=2352).contains(&planner), "{planner}");
    }
}

#[test]
fn exact_shoots_a_likeliest_cell_under_every_rule_however_the_board_is_turned() {
    for (columns, rows) in [(6, 6), (7, 5)] {
        for &(touching, _) in Touching::ALL {
            for &(reveal, _) in Reveal::ALL {
                let mut setup = setup(columns, rows, &[3, 2, 2]);
                setup.touching = touching;
                setup.reveal = reveal;
                let rules = setup.check().unwrap();
                for shots in play(&player(Variant::Exact, &rules), &rules, 1..=8) {
                    for (fired, shot) in shots.iter().enumerate() {
                        let view = view_of(&rules, &shots[..fired]);
                        let mut counter = Counter::new(&rules);
                        let counts = counter.count(&Position::of(&view), u64::MAX).unwrap();
                        let most = view.unshot().iter().map(|&cell| counts.at(cell)).max();
                        assert_eq!(Some(counts.at(shot.cell())), most, "{view:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn exact_refuses_what_it_cannot_count_and_names_monte_carlo() {
    let large = setup(26, 26, &[5, 4, 3, 3, 2, 2]).check().unwrap();
    for rules in [RuleSet::Russian.rules(), large] {
        let refusal = exact::prepare(&rules, 0).err().unwrap();
        assert!(refusal.to_string().contains("monte-carlo"));
    }
}

#[test]
fn play_is_the_same_with_any_memo_and_any_instructions() {
    for (rule_set, games) in [(RuleSet::Classic, 24), (RuleSet::Salvo, 6)] {
        let rules = rule_set.rules();
        for variant in VARIANTS {
            let bare = play(
                &player_with(variant, &rules, Cpu::PORTABLE, 0),
                &rules,
                1..=games,
            );
            for memo in [64, MEMO_ENTRIES] {
                let player = player_with(variant, &rules, Cpu::detect(), memo);
                for _ in 0..2 {
                    assert_eq!(play(&player, &rules, 1..=games), bare, "{variant:?}");
                }
            }
        }
    }
}

#[test]
fn play_is_the_same_when_threads_share_the_memo() {
    let rules = setup(7, 7, &[4, 3, 3, 2, 2]).check().unwrap();
    for variant in [Variant::Exact, Variant::Votes] {
        let alone = play(&player(variant, &rules), &rules, 1..=120);
        let shared = player(variant, &rules);
        let together = std::thread::scope(|scope| {
            let games = |first| play(&shared, &rules, first..first + 40);
            let threads = [1, 41, 81].map(|first| scope.spawn(move || games(first)));
            threads.map(|thread| thread.join().unwrap()).concat()
        });
        assert_eq!(together, alone);
    }
}

#[test]
fn a_fresh_player_takes_up_its_own_game_and_anothers_whatever_the_memo_holds() {
    let rules = RuleSet::Classic.rules();
    for variant in VARIANTS {
        let warm = player(variant, &rules);
        let bare = player_with(variant, &rules, Cpu::detect(), 0);
        let games = play(&warm, &rules, 1..=4);
        for (game, shots) in (1..).zip(&games) {
            for (fired, shot) in shots.iter().enumerate() {
                let view = view_of(&rules, &shots[..fired]);
                assert_eq!(first_shot(&warm, &view, game_rng(game)), shot.cell());
                // Another stream turns the board another way, so the log is not the player's own.
                let taken_up = first_shot(&warm, &view, game_rng(game + 4));
                assert_eq!(taken_up, first_shot(&bare, &view, game_rng(game + 4)));
                assert!(view.is_unshot(taken_up));
            }
        }
        assert_eq!(play(&warm, &rules, 1..=8), play(&bare, &rules, 1..=8));
    }
}

#[test]
fn the_planner_finishes_games_that_it_has_to_sample() {
    let salvo = Setup {
        turns: RuleSet::Salvo.rules().turns(),
        ..setup(14, 9, &[4, 3, 3, 2, 2, 2, 1])
    };
    for rules in [RuleSet::Russian.rules(), salvo.check().unwrap()] {
        let games = play(&player(Variant::Deep, &rules), &rules, 1..=2);
        let bare = player_with(Variant::Votes, &rules, Cpu::PORTABLE, 0);
        assert_eq!(play(&bare, &rules, 1..=2), games);
        assert!(games.iter().all(|shots| shots.len() < rules.board().area()));
    }
}
