//! The CPU time that this side of the pipes adds to each shot of the Python starter.

#[cfg(not(unix))]
fn main() {
    println!("This benchmark needs Unix's clock of CPU time.");
}

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::time::{Duration, Instant};

    use bship_bots::{Bot, Ending, Program, Timeouts};
    use bship_core::{Game, Placement, Placer, RuleSet, Streams, bot_seed};
    use rustix::time::{ClockId, clock_gettime};

    const GAMES: u64 = 10_000;
    let own_cpu = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime));

    let starter = Program::parse("python3 ../../bots/starter.py")?;
    let rules = RuleSet::Classic.rules();
    let placer = Placer::new(&rules, Placement::Uniform)?;
    let (layouts, players) = (Streams::layouts(0), Streams::players(0));
    let (mut game, mut shots) = (Game::new(&rules), 0);
    let mut bot = Bot::new(starter, &rules, Timeouts::default());
    bot.start()?;
    let (began, cpu_before) = (Instant::now(), own_cpu()?);
    for number in 1..=GAMES {
        game.start(&placer.draw(&mut layouts.game(number)));
        bot.begin(number, bot_seed(&players, number))?;
        game.play_solo(&mut bot)?;
        bot.end(Ending::Finished);
        shots += game.view().shots().len() as u32;
    }
    let (took, each) = (began.elapsed(), (own_cpu()? - cpu_before) / shots);
    println!("{GAMES} games, {shots} shots in {took:.1?}: {each:.1?} of our CPU time a shot");
    Ok(())
}
