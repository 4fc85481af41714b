//! Times whole commands, files included, and prints the tables of `docs/performance.md`.
//!
//!     cargo bench --bench speed [-- [--yardstick PATH] [SECTION...]]
//!
//! The sections are `strategies`, `scale`, `rules`, `duels` and `bots`. A yardstick is another
//! simulator that answers `play NAME GAMES` with `games_per_second=N` and `count` with
//! `milliseconds=N`. It is timed right beside each of our commands.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Other programs only ever slow a run down, so the best of a few is the fairest figure.
const TRIES: usize = 3;

/// A strategy and its games, the yardstick's player and its games, and the least ratio to keep.
const STRATEGIES: [(&str, u64, &str, u64, f64); 12] = [
    ("random", 1_000_000, "random", 1_000_000, 1.4),
    (
        "adjacency-tactics:memory=off",
        500_000,
        "adjacency",
        500_000,
        1.3,
    ),
    ("adjacency-tactics", 500_000, "adjacency", 500_000, 1.55),
    ("parity-hunt", 500_000, "adjacency", 500_000, 1.3),
    ("density", 200_000, "density", 10_000, 30.0),
    ("monte-carlo", 2_000, "density", 10_000, 0.2),
    ("exact", 2_000, "exact", 2_000, 8.0),
    ("planner", 2_000, "exact", 2_000, 6.0),
    ("planner:effort=quick", 10_000, "", 0, 0.0),
    ("guarded", 2_000, "", 0, 0.0),
    ("planner:effort=deep", 1_000, "", 0, 0.0),
    ("planner:effort=max", 100, "", 0, 0.0),
];

const BUILT_IN: &str = "random adjacency-tactics parity-hunt density monte-carlo exact guarded \
    planner:effort=quick planner planner:effort=deep planner:effort=max adaptive";
const RULES: [(&str, &str); 7] = [
    ("Classic", "--rules classic"),
    ("Russian", "--rules russian"),
    ("German", "--fleet 5,4,4,3,3,3,2,2,2,2 --touching none"),
    ("Salvo", "--rules salvo"),
    ("No sinkings told", "--reveal nothing"),
    ("No touching", "--touching none"),
    ("20x20", "--board 20x20 --fleet 5,5,4,4,3,3,3,3,2,2"),
];
const SECONDS_FOR_A_CELL: f64 = 3.0;

#[derive(Parser)]
struct Bench {
    sections: Vec<String>,
    #[arg(long)]
    yardstick: Option<PathBuf>,
    /// Set by `cargo bench`, and not by `cargo test`.
    #[arg(long)]
    bench: bool,
}

/// What one command cost.
struct Cost {
    cpu_seconds: f64,
    clock_seconds: f64,
    megabytes: f64,
}

fn main() -> Result<()> {
    let Ok(bench) = Bench::try_parse().map_err(|error| error.print()) else {
        return Ok(());
    };
    let wants = |name: &str| {
        bench.bench && (bench.sections.is_empty() || bench.sections.iter().any(|s| s == name))
    };
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    if wants("strategies") {
        strategies(folder, bench.yardstick.as_deref())?;
    }
    for (name, section) in [
        ("scale", scale as fn(&Path) -> Result<()>),
        ("rules", rules),
        ("duels", duels),
        ("bots", bots),
    ] {
        if wants(name) {
            section(folder)?;
        }
    }
    Ok(())
}

fn measure(folder: &Path, arguments: &str) -> Result<Cost> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bship-bench"));
    command
        .args(shell_words::split(arguments)?)
        .current_dir(folder);
    let began = Instant::now();
    let used = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    if !used.status.success() {
        return Err(format!("bship-bench {arguments} failed").into());
    }
    Ok(Cost {
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        clock_seconds: began.elapsed().as_secs_f64(),
        megabytes: used.rusage.maxrss as f64 / 1e6,
    })
}

/// Plays into a fresh `run`, so that removing the last one is not timed.
fn play(folder: &Path, arguments: &str) -> Result<Cost> {
    if folder.join("run").exists() {
        std::fs::remove_dir_all(folder.join("run"))?;
    }
    measure(folder, &format!("{arguments} --quiet --out run"))
}

fn least(mut figure: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..TRIES).try_fold(f64::INFINITY, |best, _| Ok(best.min(figure()?)))
}

/// The last run's mean with its interval.
fn mean_shots(folder: &Path) -> Result<String> {
    let run: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("run/run.json"))?)?;
    let figure = |key: &str| {
        run["strategies"][0][key]
            .as_f64()
            .ok_or("run.json lacks a figure")
    };
    Ok(format!(
        "{:.2} ± {:.2}",
        figure("mean")?,
        figure("ci_high")? - figure("mean")?
    ))
}

fn ask_yardstick(program: &Path, arguments: &str, key: &str) -> Result<f64> {
    let printed = String::from_utf8(
        Command::new(program)
            .args(arguments.split(' '))
            .output()?
            .stdout,
    )?;
    let value = printed
        .split_whitespace()
        .find_map(|word| word.strip_prefix(key));
    Ok(value
        .ok_or_else(|| format!("the yardstick printed no {key}"))?
        .parse()?)
}

fn strategies(folder: &Path, yardstick: Option<&Path>) -> Result<()> {
    println!("\n| strategy | games | mean shots | games a CPU second | to the yardstick |");
    for (label, games, peer, peer_games, target) in STRATEGIES {
        let mut own = 0.0_f64;
        let mut theirs = 0.0_f64;
        for _ in 0..TRIES {
            let cost = play(folder, &format!("--strategies {label} --games {games}"))?;
            own = own.max(games as f64 / cost.cpu_seconds);
            if let Some(program) = yardstick.filter(|_| !peer.is_empty()) {
                let arguments = format!("play {peer} {peer_games}");
                theirs = theirs.max(ask_yardstick(program, &arguments, "games_per_second=")?);
            }
        }
        let ratio = (theirs > 0.0).then(|| {
            format!(
                "{:.2} × its {peer}, {theirs} (target {target})",
                own / theirs
            )
        });
        let mean = mean_shots(folder)?;
        let ratio = ratio.unwrap_or_default();
        println!("| {label} | {games} | {mean} | {own:.0} | {ratio} |");
    }
    let own = 1e3 * least(|| Ok(measure(folder, "advise - --method exact")?.cpu_seconds))?;
    println!("\nadvise on the empty board: {own:.1} ms");
    if let Some(program) = yardstick {
        let theirs = least(|| ask_yardstick(program, "count", "milliseconds="))?;
        println!(
            "{:.1} × the yardstick's count, {theirs} ms (target 10)",
            theirs / own
        );
    }
    Ok(())
}

fn scale(folder: &Path) -> Result<()> {
    let on_threads = |threads: usize| {
        let arguments = format!("--strategies density --games 400000 --threads {threads}");
        least(|| Ok(play(folder, &arguments)?.clock_seconds))
    };
    println!(
        "\ndensity on two threads: {:.2} × one",
        on_threads(1)? / on_threads(2)?
    );
    println!("\n| command | CPU seconds | peak MB |");
    let row = |name: &str, cost: Cost| {
        println!(
            "| {name} | {:.1} | {:.0} |",
            cost.cpu_seconds, cost.megabytes
        )
    };
    let long = "--strategies random,parity-hunt --games 10000000";
    for arguments in [
        long,
        "--games 10000",
        "--games 100000",
        "--strategies exact,planner --games 100000",
    ] {
        row(arguments, play(folder, arguments)?);
    }
    for shard in 1..=2 {
        measure(
            folder,
            &format!("{long} --quiet --shard {shard}/2 --out part-{shard}"),
        )?;
    }
    row(
        "merge, of the first row's games",
        play(folder, "merge part-1 part-2")?,
    );
    Ok(())
}

/// Prints the mean shots and the speed of each strategy under each set of rules.
fn rules(folder: &Path) -> Result<()> {
    let names = RULES.map(|(name, _)| name).join(" | ");
    let header = format!(
        "| Strategy | {names} |\n|{}",
        " --- |".repeat(1 + RULES.len())
    );
    let mut means = header.clone();
    let mut speeds = header;
    for label in BUILT_IN.split(' ') {
        means += &format!("\n| `{label}` |");
        speeds += &format!("\n| `{label}` |");
        for (_, flags) in RULES {
            let refusal = || ("refuses".to_owned(), "refuses".to_owned());
            let (mean, speed) = mean_and_speed(folder, label, flags).unwrap_or_else(|_| refusal());
            means += &format!(" {mean} |");
            speeds += &format!(" {speed} |");
        }
    }
    println!("\n{means}\n\n{speeds}");
    Ok(())
}

/// Plays as many games as fit in a few seconds, so a slow strategy's interval is wide.
fn mean_and_speed(folder: &Path, label: &str, flags: &str) -> Result<(String, String)> {
    let mut games = 100.0;
    loop {
        let run = format!("{flags} --strategies {label} --games {games} --seed 2026");
        let seconds = play(folder, &format!("{run} --threads 1"))?.cpu_seconds;
        if seconds > SECONDS_FOR_A_CELL / 3.0 {
            let speed = games / seconds;
            let unit = 10_f64.powf((speed.log10().floor() - 1.0).max(0.0));
            let speed = bship_report::grouped(((speed / unit).round() * unit) as u64);
            return Ok((mean_shots(folder)?, speed));
        }
        games = (games * (SECONDS_FOR_A_CELL / seconds).min(30.0)).round();
    }
}

fn duels(folder: &Path) -> Result<()> {
    let cpu = |arguments: String| least(|| Ok(play(folder, &arguments)?.cpu_seconds));
    println!("\n| players | a duel ÷ its two solo games |");
    for (pair, games) in [
        ("random,adjacency-tactics", 300_000),
        ("adjacency-tactics,parity-hunt", 300_000),
        ("parity-hunt,density", 100_000),
    ] {
        let duel = cpu(format!("tournament --players {pair} --games {games}"))?;
        println!(
            "| {pair} | {:.2} |",
            duel / cpu(format!("--strategies {pair} --games {games}"))?
        );
    }
    let seconds =
        cpu("tournament --arena tic-tac-toe --players random,random --games 2000000".into())?;
    println!(
        "\nrandom tic-tac-toe: {:.0} games a CPU second",
        2e6 / seconds
    );
    Ok(())
}

fn bots(folder: &Path) -> Result<()> {
    let starter = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bots/starter.py");
    std::fs::copy(starter, folder.join("bot.py"))?;
    let cost = play(
        folder,
        "--strategies py --bot 'py=python3 bot.py' --games 10000",
    )?;
    println!(
        "\n10,000 games of the Python starter: {:.1} s on the clock",
        cost.clock_seconds
    );
    Ok(())
}
