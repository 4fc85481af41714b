//! The CPU time that this side of the pipes adds to each shot of the Python starter.
//!
//! It is measured with every core at work, as in a run, and with one worker. A lone worker also
//! pays for waking the idle core that its bot is on, which is dear on a virtual machine.

#[cfg(not(unix))]
fn main() {
    println!("This benchmark needs Unix's clock of CPU time.");
}

#[cfg(unix)]
type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[cfg(unix)]
fn main() -> Result<()> {
    use std::thread;
    use std::time::Duration;

    use rustix::time::{ClockId, clock_gettime};

    let own_cpu = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime));
    for workers in [thread::available_parallelism()?.get(), 1] {
        let before = own_cpu()?;
        let threads: Vec<_> = (0..workers).map(|_| thread::spawn(play_games)).collect();
        let mut shots = 0;
        for thread in threads {
            shots += thread.join().map_err(|_| "a worker panicked")??;
        }
        let each = (own_cpu()? - before) / shots;
        println!("{workers} at work, {shots} shots: {each:.1?} of our CPU time a shot");
    }
    Ok(())
}

/// Returns the number of shots.
#[cfg(unix)]
fn play_games() -> Result<u32> {
    use bship_bots::{Bot, Ending, Processes, Program, Timeouts};
    use bship_core::{Game, Hiding, RandomPlacer, RuleSet, Streams, bot_seed};

    const GAMES: u64 = 5_000;
    let starter = Program::parse("python3 ../../bots/starter.py")?;
    let rules = RuleSet::Classic.rules();
    let placer = RandomPlacer::new(&rules, Hiding::Uniform)?;
    let (layouts, players) = (Streams::layouts(0), Streams::players(0));
    let (mut game, mut shots) = (Game::new(&rules), 0);
    let mut bot = Bot::new(starter, &rules, Timeouts::default(), &Processes::default());
    bot.start()?;
    for number in 1..=GAMES {
        game.start(&placer.draw(&mut layouts.game(number)));
        bot.begin(number, bot_seed(&players, number))?;
        game.play_solo(&mut bot)?;
        bot.end(Ending::Finished);
        shots += game.view().shots().len() as u32;
    }
    Ok(shots)
}
