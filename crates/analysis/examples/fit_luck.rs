//! Fits the luck model's weights for the named rule sets, in about a CPU minute:
//!
//!     cargo run --release -p bship-analysis --example fit_luck -- crates/analysis/src/luck/weights.bin

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the file to write")?;
    Ok(std::fs::write(
        path,
        bship_analysis::shipped_weights(&bship_core::Catalog::new(bship_strategies::entries()))?,
    )?)
}
