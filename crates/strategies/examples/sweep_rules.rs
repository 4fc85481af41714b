//! Plays strategies on one board and fleet under all rules, and reports where one plays worse than it should.
//!
//!     cargo run --release -p bship-strategies --example sweep_rules -- 8x8 4,3,3,2 2000 density guarded
//!
//! For each touching rule and turn rule it prints a strategy's mean shots and worst game at
//! each reveal level. All play the same layouts. A line that starts with `!` follows wherever a
//! strategy needs more shots with more information, or a planner needs more than `density`, by over
//! three standard errors of the paired difference.

use std::error::Error;

use bship_core::{
    Catalog, Game, Keyword, RandomPlacement, RandomPlacer, Reveal, RuleSet, Rules, Setup, Streams,
    Touching, Turns, parse_board, parse_fleet,
};

/// Each level, and a level that tells all that it does and more.
const MORE_INFORMATION: [(Reveal, Reveal); 7] = [
    (Reveal::Nothing, Reveal::Sunk),
    (Reveal::Nothing, Reveal::Length),
    (Reveal::Sunk, Reveal::Length),
    (Reveal::Sunk, Reveal::Cells),
    (Reveal::Sunk, Reveal::EveryHit),
    (Reveal::Length, Reveal::Cells),
    (Reveal::Length, Reveal::EveryHit),
];

/// The strategies that should never be worse than `density`.
const PLANNERS: [&str; 3] = ["planner", "guarded", "adaptive"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [board, fleet, games, labels @ ..] = &arguments[..] else {
        return Err("give the board, the fleet, the number of games, and the strategies".into());
    };
    let sweep = Sweep {
        catalog: Catalog::new(bship_strategies::entries()),
        games: games.parse()?,
    };

    for &(touching, touching_name) in Touching::ALL {
        // With nobody shooting back, `again-on-hit` plays as `alternate` does.
        for turns in [Turns::Alternate, Turns::Salvo] {
            let setup = Setup {
                board: parse_board(board)?,
                fleet: parse_fleet(fleet)?,
                touching,
                turns,
                ..RuleSet::Classic.setup()
            };
            let rules = setup.check()?;
            for label in labels {
                let title = format!("{touching_name} {} {label}", turns.keyword());
                sweep.report(&title, label, &rules)?;
            }
        }
    }
    Ok(())
}

struct Sweep {
    catalog: Catalog,
    games: u64,
}

impl Sweep {
    /// Plays one strategy at every reveal level.
    fn report(&self, title: &str, label: &str, rules: &Rules) -> Result<(), Box<dyn Error>> {
        let choice = self.catalog.choose(label)?;
        if choice.prepare(rules).is_err() {
            println!("{title}: refused");
            return Ok(());
        }

        let mut levels = Vec::new();
        print!("{title}:");
        for &(reveal, name) in Reveal::ALL {
            let shots = self.play(label, &rules.clone().with_reveal(reveal))?;
            let worst = shots.iter().copied().fold(0.0, f64::max);
            print!("  {name} {:.2} ({worst})", mean(&shots));
            levels.push((reveal, shots));
        }
        println!();

        let is_planner = PLANNERS.contains(&choice.listing().name.as_str());
        for (reveal, shots) in &levels {
            let name = reveal.keyword();
            for (less, less_shots) in &levels {
                if MORE_INFORMATION.contains(&(*less, *reveal)) {
                    flag_if_worse(
                        &format!("{title}: {name} against {}", less.keyword()),
                        shots,
                        less_shots,
                    );
                }
            }
            if is_planner {
                let density = self.play("density", &rules.clone().with_reveal(*reveal))?;
                flag_if_worse(&format!("{title}: {name} against density"), shots, &density);
            }
        }
        Ok(())
    }

    /// The shots of each game.
    fn play(&self, label: &str, rules: &Rules) -> Result<Vec<f64>, Box<dyn Error>> {
        let player = self.catalog.choose(label)?.prepare(rules)?;
        let placer = RandomPlacer::new(rules, RandomPlacement::Uniform)?;
        let layouts = Streams::layouts(1);
        let players = Streams::players(1);

        let mut game = Game::new(rules);
        let mut shots = Vec::new();
        for number in 1..=self.games {
            game.start(&placer.draw(&mut layouts.game(number)));
            player
                .play_solo(&mut game, players.game(number))
                .map_err(|fault| fault.to_string())?;
            shots.push(game.view().shots().len() as f64);
        }
        Ok(shots)
    }
}

fn flag_if_worse(title: &str, shots: &[f64], baseline: &[f64]) {
    let differences: Vec<f64> = shots
        .iter()
        .zip(baseline)
        .map(|(one, other)| one - other)
        .collect();
    let excess = mean(&differences);
    let squares: f64 = differences
        .iter()
        .map(|difference| (difference - excess).powi(2))
        .sum();
    let error = squares.sqrt() / differences.len() as f64;
    if excess > 3.0 * error {
        println!("! {title}: {excess:+.2} ± {error:.2} shots");
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
