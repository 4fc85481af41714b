//! The players that learn habits, hide from them or have them.

use std::sync::Arc;

use bship_core::{Cell, Layout, Player, Rng, Strategy, View};
use bship_solver::Habit;

use crate::support::{CLASSIC, Fixture, catalog, placer, rules};

fn fixture(strategy: &str, placement: &str) -> Fixture {
    let mut fixture = Fixture::new(strategy, &rules(CLASSIC)).unwrap();
    fixture.placer = placer(&catalog(), placement, &rules(CLASSIC));
    fixture
}

/// The mean shots over this many matches of 20 games.
fn mean_in_matches(fixture: &mut Fixture, matches: u64) -> f64 {
    let shots = (0..matches).flat_map(|number| fixture.play_match(number, 20));
    shots.sum::<usize>() as f64 / (20 * matches) as f64
}

#[test]
fn adaptive_never_misses_a_fleet_that_it_has_seen_twice() {
    let mut fixture = fixture("adaptive", "uniform");
    let fleet = fixture.placer.place(&mut Rng::seeded(1));
    fixture.placer = Arc::new(move |_: &mut Rng| fleet);
    assert_eq!(fixture.play_match(0, 6)[2..], [17; 4]);
}

#[test]
fn adaptive_learns_that_ships_are_spaced() {
    let [adaptive, planner] =
        ["adaptive", "planner"].map(|label| mean_in_matches(&mut fixture(label, "spaced"), 10));
    assert!(adaptive < planner - 2.5, "{adaptive} {planner}");
}

#[test]
fn evasive_hides_from_density_but_not_from_adaptive() {
    let [density, adaptive] =
        ["density", "adaptive"].map(|label| mean_in_matches(&mut fixture(label, "evasive"), 5));
    assert!(density > 55.0 && adaptive < 49.0, "{density} {adaptive}");
}

/// Shoots the cells in one fixed order, whatever it hits.
struct Sweep;

impl Strategy for Sweep {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        view.rules().board().cell(view.shots().len() * 37 % 100)
    }
}

#[test]
fn evasive_hides_at_the_end_of_a_fixed_sweep() {
    let mut fixture = fixture("random", "evasive");
    fixture.player = Player::new(|| Sweep);
    let shots = fixture.play_match(0, 10);
    assert!(shots[3..].iter().all(|&count| count >= 95), "{shots:?}");
}

#[test]
fn guarded_finds_a_fleet_that_hides_from_density() {
    let ships = ["F2-J2", "D4-D7", "E1-G1", "E6-E8", "I1-J1"].map(|ship| ship.parse().unwrap());
    let fleet = Layout::new(&rules(CLASSIC), &ships).unwrap();
    let [density, guarded] = ["density", "guarded"].map(|label| {
        let mut fixture = fixture(label, "uniform");
        fixture.placer = Arc::new(move |_: &mut Rng| fleet);
        fixture.mean_shots(100)
    });
    assert!(density > 62.0 && guarded < 54.0, "{density} {guarded}");
}

#[test]
fn knowing_peoples_habit_saves_the_planner_a_shot() {
    let mut fixture = fixture("planner", "people");
    let mut rng = Rng::seeded(3);
    let unaware = fixture.mean_shots(2000);
    let fleets: Vec<Layout> = (0..50_000)
        .map(|_| fixture.placer.place(&mut rng))
        .collect();
    fixture.player = bship_planners::planner_against(Habit::fit(&rules(CLASSIC), &fleets));
    let saved = unaware - fixture.mean_shots(2000);
    println!("saved {saved:.2}");
    assert!(saved > 1.0, "{saved}");
}
