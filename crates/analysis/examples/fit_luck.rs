//! Fits the shipped weights that no release depends on, in a few CPU minutes each:
//!
//!     cargo run --release -p bship-analysis --example fit_luck -- luck crates/analysis/src/luck/weights.bin
//!     cargo run --release -p bship-analysis --example fit_luck -- costs crates/analysis/src/luck/planner_weights.bin

use bship_core::Catalog;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let catalog = Catalog::new(bship_strategies::entries());
    let (bytes, path) = match &arguments[..] {
        [what, path] if what == "luck" => (bship_analysis::shipped_weights(&catalog)?, path),
        [what, path] if what == "costs" => {
            (bship_analysis::shipped_planner_weights(&catalog)?, path)
        }
        _ => return Err("give luck or costs, and the file to write".into()),
    };
    Ok(std::fs::write(path, bytes)?)
}
