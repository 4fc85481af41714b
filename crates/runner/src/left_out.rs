//! Stands in for the crates that a feature leaves out. Their types have no values here, so the engine
//! is written once, and the compiler drops what cannot be reached.

#[cfg(not(feature = "bots"))]
#[allow(missing_docs, reason = "each item mirrors one of `bship_bots`")]
pub(crate) mod programs {
    use std::convert::Infallible;
    use std::path::{Path, PathBuf};
    use std::time::{Duration, Instant};

    use bship_core::{Cell, Fault, Layout, PastGame, Rules, Shooter, View};

    #[derive(Clone)]
    pub struct Program(Infallible);
    pub struct Bot(Infallible);
    pub struct Sandbox {
        pub readable: Vec<PathBuf>,
    }
    #[derive(Clone, Copy, Default)]
    pub struct Timeouts {
        pub start: Duration,
        pub answer: Duration,
    }
    #[derive(Clone, Default)]
    pub struct Processes;
    pub enum Ending {
        Finished,
        Won,
        Lost,
    }

    #[derive(Clone)]
    pub struct Referee {
        pub program: Program,
        pub timeout: Duration,
    }
    pub struct MatchResult {
        pub wins: u64,
        pub losses: u64,
        pub draws: u64,
        pub score: f64,
        pub opponent_score: f64,
    }

    /// The methods of a type that has no values.
    macro_rules! unreachable_methods {
        ($($name:ident($($argument:ty),*) -> $output:ty;)*) => {
            $(pub fn $name(&self, $(_: $argument),*) -> $output { match self.0 {} })*
        };
    }

    impl Program {
        unreachable_methods! {
            words() -> &[String];
            folder() -> Option<&Path>;
            files_hash() -> Option<String>;
            sandbox() -> Option<&Sandbox>;
            memory_limit() -> Option<String>;
        }
    }

    impl Bot {
        pub fn new(program: Program, _: &Rules, _: Timeouts, _: &Processes) -> Bot {
            Bot(program.0)
        }

        pub fn start(&mut self) -> Result<(), String> {
            match self.0 {}
        }

        pub fn begin_match(&mut self, _games: u64) {}

        unreachable_methods! {
            learn(&PastGame<'_>) -> ();
            begin(u64, u32) -> Result<(), Fault>;
            place() -> Result<Option<Layout>, Fault>;
            end(Ending) -> ();
            forfeit() -> String;
        }
    }

    impl Referee {
        pub fn play(
            &self,
            _: &Processes,
            _: &str,
            _: &str,
            _games: u64,
            _seed: u32,
        ) -> Result<MatchResult, String> {
            match self.program.0 {}
        }
    }

    impl Shooter for Bot {
        fn shoot(&mut self, _: &View) -> Result<Cell, Fault> {
            match self.0 {}
        }
    }

    impl Processes {
        pub fn end_all(&self) {}

        pub fn failure(&self) -> Option<String> {
            None
        }

        pub fn in_doubt_until(&self) -> Option<Instant> {
            None
        }

        pub fn most_workers(&self) -> usize {
            usize::MAX
        }

        pub fn capacity(&self) -> usize {
            0
        }

        pub fn side_by_side<T, R>(
            &self,
            jobs: Vec<T>,
            _threads: usize,
            _is_stopped: impl Fn() -> bool,
            work: impl Fn(T) -> R,
        ) -> Vec<R> {
            jobs.into_iter().map(work).collect()
        }
    }
}

#[cfg(not(feature = "luck"))]
pub(crate) mod luck {
    use std::sync::Arc;

    use bship_core::{Error, Game, Result};
    use bship_run::BenchmarkSettings;
    use bship_stats::Luck;

    pub const LUCK_REVISION: u32 = 0;

    /// See the feature `luck`.
    pub enum LuckModel {}
    pub(crate) enum LuckMeter {}

    impl LuckMeter {
        pub(crate) fn new(
            _: &BenchmarkSettings,
            _: Option<Arc<LuckModel>>,
            _: &bship_core::Catalog,
        ) -> Result<LuckMeter> {
            Err(Error::input("--luck-adjusted needs the feature `luck`"))
        }

        pub(crate) fn measure(&self, _: &Game, _: u64) -> Luck {
            match *self {}
        }
    }
}
