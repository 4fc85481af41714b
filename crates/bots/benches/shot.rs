//! What a bot costs, with and without the sandbox: the time to start one, and the CPU time that
//! this side of the pipes adds to each shot of the Python starter.
//!
//! A shot is measured with every core at work, as in a run, and with one worker. A lone worker also
//! pays for waking the idle core that its bot is on, which is costly on a virtual machine.

#[cfg(not(unix))]
fn main() {
    println!("This benchmark needs Unix's clock of CPU time.");
}

#[cfg(unix)]
fn main() -> unix::Result<()> {
    unix::main()
}

#[cfg(unix)]
mod unix {
    use std::thread;
    use std::time::{Duration, Instant};

    use bship_bots::{Bot, Ending, Processes, Program, Sandbox, Timeouts};
    use bship_core::{Game, Placer, RandomPlacement, RandomPlacer, RuleSet, Streams, bot_seed};
    use rustix::time::{ClockId, clock_gettime};

    pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

    pub fn main() -> Result<()> {
        let unconfined = vec![
            Program::parse("sh -c 'echo ready; read line'")?,
            Program::parse("python3 ../../bots/starter.py")?,
        ];
        report("no sandbox", &unconfined[0], &unconfined[1])?;

        if Sandbox::probe().is_ok() {
            let confined = Sandbox::default().around_each(unconfined);
            report("sandbox", &confined[0], &confined[1])?;
        }
        Ok(())
    }

    fn report(heading: &str, shell: &Program, starter: &Program) -> Result<()> {
        println!("{heading}: {:.1?} to start a shell", median_start(shell)?);

        for workers in [thread::available_parallelism()?.get(), 1] {
            let before = own_cpu_time()?;
            let processes = Processes::default();
            let mut threads = Vec::new();
            for _ in 0..workers {
                let bot = new_bot(starter, &processes);
                threads.push(thread::spawn(|| play_games(bot)));
            }

            let mut shots = 0;
            for thread in threads {
                shots += thread.join().map_err(|_| "a worker panicked")??;
            }
            let each = (own_cpu_time()? - before) / shots;
            println!("  {workers} at work, {shots} shots: {each:.1?} of our CPU time a shot");
        }
        Ok(())
    }

    fn own_cpu_time() -> Result<Duration> {
        Ok(clock_gettime(ClockId::ProcessCPUTime).try_into()?)
    }

    fn new_bot(program: &Program, processes: &Processes) -> Bot {
        Bot::new(
            program.clone(),
            &RuleSet::Classic.rules(),
            Timeouts::default(),
            processes,
        )
    }

    fn median_start(program: &Program) -> Result<Duration> {
        let processes = Processes::default();
        let mut times = Vec::new();
        for _ in 0..101 {
            let mut bot = new_bot(program, &processes);
            let began = Instant::now();
            bot.start()?;
            times.push(began.elapsed());
        }
        times.sort();
        Ok(times[times.len() / 2])
    }

    /// Returns the number of shots.
    fn play_games(mut bot: Bot) -> Result<u32> {
        const GAMES: u64 = 5_000;
        let rules = RuleSet::Classic.rules();
        let placer = RandomPlacer::new(&rules, RandomPlacement::Uniform)?;
        let layouts = Streams::layouts(0);
        let players = Streams::players(0);

        let mut game = Game::new(&rules);
        let mut shots = 0;
        bot.start()?;
        for number in 1..=GAMES {
            game.start(&placer.place(&mut layouts.game(number)));
            bot.begin(number, bot_seed(&players, number))?;
            game.play_solo(&mut bot)?;
            bot.end(Ending::Finished);
            shots += game.view().shots().len() as u32;
        }
        Ok(shots)
    }
}
