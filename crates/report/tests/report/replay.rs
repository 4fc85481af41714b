//! Replays of short games on a board small enough to count every layout.

use bship_core::{Board, Catalog, Result, RuleSet, Rules, Setup, Ship, Touching, conflict};
use bship_report::{SoloReplay, replay_page};
use bship_run::{Controls, GameRecord};

use crate::runs::HOSTILE;

const SHOTS: [&str; 6] = [
    "B2 miss",
    "A1 hit",
    "B1 hit",
    "C1 sunk 3",
    "D2 hit",
    "D3 sunk 2",
];

fn small_rules(set: RuleSet) -> Rules {
    let setup = Setup {
        board: Board::new(4, 3).unwrap(),
        fleet: vec![3, 2],
        ..set.setup()
    };
    setup.check().unwrap()
}

fn record(shots: &[&str]) -> GameRecord {
    GameRecord {
        game: 7,
        strategy: HOSTILE.to_owned(),
        layout: vec!["A1-C1".to_owned(), "D2-D3".to_owned()],
        shots: shots.iter().map(|&shot| shot.to_owned()).collect(),
        forfeit: None,
        reason: String::new(),
    }
}

fn replay(set: RuleSet, record: &GameRecord) -> Result<SoloReplay> {
    let catalog = Catalog::new(bship_strategies::entries());
    SoloReplay::new(&small_rules(set), record, &catalog, Controls::unattended())
}

/// Each shot's chance in percent, as the transcript has it.
fn chances(set: RuleSet) -> Vec<f64> {
    let replay = replay(set, &record(&SHOTS)).unwrap();
    let text = replay.transcript(false);
    let rows = text.lines().skip(1).take(SHOTS.len());
    // The chance is the first figure that has a decimal point.
    let chance = |row: &str| {
        row.split_whitespace()
            .find(|word| word.contains('.'))?
            .parse()
            .ok()
    };
    rows.map(|row| chance(row).unwrap()).collect()
}

/// The percent of layouts with a ship on `cell`, among those with none on the `misses`.
fn counted_chance(cell: &str, misses: &[&str]) -> f64 {
    let board = small_rules(RuleSet::Classic).board();
    let mut fitting = 0;
    let mut covering = 0;
    for long in Ship::all(board, 3) {
        for short in Ship::all(board, 2) {
            let covers = |cell: &str| {
                let cell = cell.parse().unwrap();
                long.covers(cell) || short.covers(cell)
            };
            if conflict(long, short, Touching::Any) || misses.iter().any(|miss| covers(miss)) {
                continue;
            }
            fitting += 1;
            if covers(cell) {
                covering += 1;
            }
        }
    }
    100.0 * f64::from(covering) / f64::from(fitting)
}

#[test]
fn a_shots_chance_comes_from_the_answers_before_it() {
    let single = chances(RuleSet::Classic);
    let salvo = chances(RuleSet::Salvo);
    assert!((single[0] - counted_chance("B2", &[])).abs() < 1.5);
    assert!((single[1] - counted_chance("A1", &["B2"])).abs() < 1.5);
    // The second shot of a salvo does not know the first one's answer.
    assert!((salvo[1] - counted_chance("A1", &[])).abs() < 1.5);
    assert!((single[1] - salvo[1]).abs() > 3.0);
}

#[test]
fn a_caption_names_one_better_cell_with_its_reason() {
    let shots = [
        "B1 hit",
        "A1 hit",
        "A3 miss",
        "C1 sunk 3",
        "D2 hit",
        "D3 sunk 2",
    ];
    let replay = replay(RuleSet::Classic, &record(&shots)).unwrap();
    let frames: Vec<String> = replay.frames(false).collect();
    assert!(
        frames[2].contains("Better was C1 (86.7%), which extends a line of hits. Cost"),
        "{}",
        frames[2]
    );
    assert_eq!(
        frames[2].matches(" was ").count(),
        2,
        "its chance, and one cell"
    );
}

#[test]
fn a_record_that_breaks_the_rules_is_refused() {
    let cases: [(&[&str], &str); 5] = [
        (&["B2 hit"], "'B2 hit' does not match its layout"),
        (&["B2 miss", "B2 miss"], "twice"),
        (&["Z9 miss"], "off the 4x3 board"),
        (&SHOTS[..5], "do not match its recorded outcome"),
        (
            &[&SHOTS[..], &["A3 miss"]].concat(),
            "A3 after the fleet had sunk",
        ),
    ];
    for (shots, reason) in cases {
        let refusal = replay(RuleSet::Classic, &record(shots)).err();
        assert!(
            refusal.is_some_and(|error| error.to_string().contains(reason)),
            "{reason}"
        );
    }
}

#[test]
fn a_forfeit_before_the_first_shot_is_shown_and_its_label_stays_text() {
    let mut record = record(&[]);
    record.forfeit = Some("crash".to_owned());
    let replay = replay(RuleSet::Classic, &record).unwrap();

    let text = replay.transcript(false);
    let page = replay_page(&replay, &[]);
    assert!(text.contains("crash") && !text.contains('\x1b'));
    assert!(page.contains("forfeited game 7 after 0 shots") && !page.contains("NaN"));
    assert_eq!(page.matches("<script").count(), 1);
}
