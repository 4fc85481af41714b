//! The players that learn habits, hide from them or have them.

use std::sync::Arc;

use bship_core::{Cell, Layout, Player, Rng, Strategy, View};
use bship_solver::Habit;

use crate::support::{CLASSIC, Table, catalog, placer, rules};

fn table(strategy: &str, placement: &str) -> Table {
    let mut table = Table::new(strategy, &rules(CLASSIC)).unwrap();
    table.placer = placer(&catalog(), placement, &rules(CLASSIC));
    table
}

/// Over so many matches of 20.
fn mean_in_matches(table: &mut Table, matches: u64) -> f64 {
    let shots = (0..matches).flat_map(|number| table.play_match(number, 20));
    shots.sum::<usize>() as f64 / (20 * matches) as f64
}

#[test]
fn adaptive_never_misses_a_fleet_that_it_has_seen_twice() {
    let mut table = table("adaptive", "uniform");
    let fleet = table.placer.place(&mut Rng::seeded(1));
    table.placer = Arc::new(move |_: &mut Rng| fleet);
    assert_eq!(table.play_match(0, 6)[2..], [17; 4]);
}

#[test]
fn adaptive_learns_that_ships_are_spaced() {
    let [adaptive, planner] =
        ["adaptive", "planner"].map(|it| mean_in_matches(&mut table(it, "spaced"), 10));
    assert!(adaptive < planner - 2.5, "{adaptive} {planner}");
}

#[test]
fn evasive_hides_from_density_but_not_from_adaptive() {
    let [density, adaptive] =
        ["density", "adaptive"].map(|it| mean_in_matches(&mut table(it, "evasive"), 5));
    assert!(density > 55.0 && adaptive < 49.0, "{density} {adaptive}");
}

struct Sweep;

impl Strategy for Sweep {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        view.rules().board().cell(view.shots().len() * 37 % 100)
    }
}

#[test]
fn evasive_hides_at_the_end_of_a_fixed_sweep() {
    let mut table = table("random", "evasive");
    table.player = Player::new(|| Sweep);
    let shots = table.play_match(0, 10);
    assert!(shots[3..].iter().all(|&it| it >= 95), "{shots:?}");
}

#[test]
fn guarded_finds_a_fleet_that_hides_from_density() {
    let ships = ["F2-J2", "D4-D7", "E1-G1", "E6-E8", "I1-J1"].map(|it| it.parse().unwrap());
    let fleet = Layout::new(&rules(CLASSIC), &ships).unwrap();
    let [density, guarded] = ["density", "guarded"].map(|label| {
        let mut table = table(label, "uniform");
        table.placer = Arc::new(move |_: &mut Rng| fleet);
        table.mean_shots(100)
    });
    assert!(density > 62.0 && guarded < 54.0, "{density} {guarded}");
}

#[test]
fn knowing_peoples_habit_saves_the_planner_a_shot() {
    let (mut table, mut rng) = (table("planner", "people"), Rng::seeded(3));
    let unaware = table.mean_shots(2000);
    let fleets = Vec::from_iter((0..50_000).map(|_| table.placer.place(&mut rng)));
    table.player = bship_strategies::planner_against(Habit::fit(&rules(CLASSIC), &fleets));
    let saved = unaware - table.mean_shots(2000);
    println!("saved {saved:.2}");
    assert!(saved > 1.0, "{saved}");
}

#[test]
fn people_covers_each_cell_as_often_as_people_did() {
    const FLEETS: u32 = 100_000;
    let (table, mut rng, mut shares) = (table("random", "people"), Rng::seeded(2), [0.0; 100]);
    for _ in 0..FLEETS {
        for cell in table
            .placer
            .place(&mut rng)
            .ships()
            .iter()
            .flat_map(|it| it.cells())
        {
            shares[10 * cell.row() + cell.column()] += 1.0 / f64::from(FLEETS);
        }
    }
    let totals = include_str!("../../data/people.csv")
        .trim()
        .split([',', '\n']);
    let dues = Vec::from_iter(totals.map(|it| it.trim().parse::<f64>().unwrap() / 59_708.0));
    assert_eq!(dues.len(), shares.len());
    for (share, due) in shares.into_iter().zip(dues) {
        assert!((share - due).abs() < 0.005, "{share} for {due}");
    }
}
