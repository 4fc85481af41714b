/// The instructions that hot loops may use. A plain build targets the oldest processors, which
/// lack even a population count, so the choice is made at run time.
///
/// The choice changes speed only: Rust neither fuses nor reorders floating-point operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    wide: bool,
}

impl Cpu {
    /// Only what the build's target guarantees.
    pub const PORTABLE: Cpu = Cpu { wide: false };

    /// The best that this processor has.
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Cpu { wide: true };
        }
        Cpu::PORTABLE
    }

    /// Runs `work`. Only code that is inlined into it gains, so mark the closure and all that it
    /// calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.wide {
            #[allow(unsafe_code, reason = "vectors make counting about twice as fast")]
            // SAFETY: only `detect` sets `wide`, after finding each feature that `widely` enables.
            return unsafe { widely(work) };
        }
        work()
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn widely<R>(work: impl FnOnce() -> R) -> R {
    work()
}
