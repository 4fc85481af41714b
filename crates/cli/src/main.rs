//! The `bship-bench` command with the built-in strategies alone.

fn main() -> std::process::ExitCode {
    bship_bench::main([])
}
