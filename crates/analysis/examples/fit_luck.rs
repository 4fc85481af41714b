//! Fits the luck model's weights for the named rule sets, in about a CPU minute:
//!
//!     cargo run --release -p bship-analysis --example fit_luck -- crates/analysis/src/luck/weights.bin

use bship_core::Catalog;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the file to write")?;
    let catalog = Catalog::new(bship_strategies::entries());
    std::fs::write(path, bship_analysis::shipped_weights(&catalog)?)?;
    Ok(())
}
