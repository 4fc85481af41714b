//! Run-time choice of vector instructions.

/// The instructions that hot loops may use. A plain build targets the oldest processors, which
/// lack even a population count, so the choice is made at run time.
///
/// The choice changes speed only: Rust neither fuses nor reorders floating-point operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    has_avx2: bool,
}

impl Cpu {
    /// Only what the build's target guarantees.
    pub const PORTABLE: Cpu = Cpu { has_avx2: false };

    /// The best that this processor has.
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Cpu { has_avx2: true };
        }
        Cpu::PORTABLE
    }

    /// Runs `work`. Only code that is inlined into it gains, so mark the closure and all that it
    /// calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            #[allow(unsafe_code, reason = "vectors make counting about twice as fast")]
            // SAFETY: only `detect` sets `has_avx2`, after finding each feature that
            // `run_with_avx2` enables.
            return unsafe { run_with_avx2(work) };
        }
        work()
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}
