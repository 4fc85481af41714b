//! Made-up runs in which each player is better than the next.

use bship_run::{BenchmarkRun, TournamentRun};
use serde_json::{Value, from_value, json};

/// A label that would break out of HTML, or change the terminal, if it were not escaped.
pub const HOSTILE: &str = "</title></style></text><script>alert(1)</script>\x1b[31m\u{202e}\"'&";

pub fn labels(count: usize, stem: &str) -> Vec<String> {
    (1..=count)
        .map(|number| format!("{stem}{number}"))
        .collect()
}

/// A row for each ordered pair. `row` takes both labels, and whether the first is the better.
fn pairs(labels: &[String], row: impl Fn(&str, &str, bool) -> Value) -> Vec<Value> {
    let mut rows = Vec::new();
    for (rank, label) in labels.iter().enumerate() {
        for (other_rank, other) in labels.iter().enumerate() {
            if rank != other_rank {
                rows.push(row(label, other, rank < other_rank));
            }
        }
    }
    rows
}

fn settings() -> Value {
    json!({
        "games": 1000, "seed": "7", "placement": "uniform", "bots": [],
        "board": "10x10", "fleet": [5, 4, 3, 3, 2],
        "touching": "any", "reveal": "length", "turns": "alternate",
    })
}

/// Each strategy's games are spread over every number of shots up to `max_shots`.
pub fn benchmark(labels: &[String], max_shots: u32) -> BenchmarkRun {
    let bars = (1..=max_shots).map(|shots| {
        let share = 1.0 / f64::from(max_shots);
        json!({"shots": shots, "games": 10, "share": share, "cumulative": share * f64::from(shots)})
    });
    let bars: Vec<Value> = bars.collect();
    let strategies = labels.iter().enumerate().map(|(rank, label)| {
        let mean = 40 + rank;
        json!({
            "strategy": label, "games": 1000, "mean": mean, "ci_low": mean - 1, "ci_high": mean + 1,
            "sd": 9.5, "min": 1, "median": mean, "p90": 60, "p99": 70, "max": max_shots,
            "forfeits": 0, "forfeits_by_cause": {}, "revision": 1, "distribution": bars,
        })
    });

    let head_to_head = pairs(labels, |strategy, opponent, is_ahead| {
        let (sign, wins) = if is_ahead { (1.0, 600) } else { (-1.0, 350) };
        json!({
            "strategy": strategy, "opponent": opponent,
            "wins": wins, "losses": 950 - wins, "draws": 50,
            "score_percent": 50.0 + sign, "win_percent": 50.0 + 12.5 * sign, "difference": -sign,
            "difference_low": -sign - 0.25, "difference_high": -sign + 0.25, "p_holm": 0.01,
            "verdict": if is_ahead { "better" } else { "worse" },
        })
    });

    let mut settings = settings();
    settings["strategies"] = json!(labels);
    settings["record"] = json!(false);
    settings["until_decided"] = json!(false);
    let run = json!({
        "format": 1, "version": "0.1.0", "complete": true, "settings": settings,
        "strategies": strategies.rev().collect::<Vec<_>>(), "head_to_head": head_to_head,
        "timing": {"seconds": 1.0, "threads": 2, "strategies": []},
    });
    from_value(run).unwrap()
}

pub fn tournament(labels: &[String]) -> TournamentRun {
    let standings = labels.iter().zip(1..).map(|(label, rank)| {
        json!({
            "rank": rank, "player": label, "games": 1000, "wins": 712, "losses": 288, "draws": 0,
            "score_percent": 53.0, "rating": -rank, "rating_low": -rank - 9, "rating_high": 9 - rank,
            "forfeits": 0, "forfeits_by_cause": {},
        })
    });

    let pairings = pairs(labels, |player, opponent, is_ahead| {
        let (wins, score) = if is_ahead { (712, 53) } else { (288, 47) };
        let (low, high) = if is_ahead { (68.3, 73.9) } else { (26.1, 31.7) };
        json!({
            "player": player, "opponent": opponent, "games": 1000,
            "wins": wins, "losses": 1000 - wins, "draws": 0, "forfeits": 0,
            "score": score, "opponent_score": 100 - score, "score_percent": score,
            "win_percent": f64::from(wins) / 10.0, "win_low": low, "win_high": high,
            "p_holm": 0.0, "verdict": if is_ahead { "better" } else { "worse" },
        })
    });

    let mut settings = settings();
    settings["arena"] = json!("battleship");
    settings["players"] = json!(labels);
    let run = json!({
        "format": 1, "version": "0.1.0", "complete": true, "settings": settings, "players": [],
        "standings": standings.collect::<Vec<_>>(), "pairings": pairings, "failed": [],
        "timing": {"seconds": 1.0, "threads": 2, "strategies": []},
    });
    from_value(run).unwrap()
}
