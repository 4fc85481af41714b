//! Student's t, the normal and the binomial distribution. They are written on `libm` because `statrs`
//! calls the platform's `exp` and `ln`, whose last bits differ between systems.

use std::f64::consts::{LN_2, PI, SQRT_2};

use libm::{erfc, exp, expm1, lgamma, log, log1p};

use crate::ALPHA;

/// The normal deviate that leaves 2.5% in each tail.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// From here on the continued fraction loses digits, and the normal expansion has them all.
const MANY_DEGREES: f64 = 1e5;

/// The chance that a t with these degrees of freedom lies further from 0 than `t` does.
pub(crate) fn two_sided_p(t: f64, degrees: f64) -> f64 {
    let ratio = t * t / degrees;
    if ratio == 0.0 {
        return 1.0;
    }
    if degrees >= MANY_DEGREES {
        // The first two terms of Hill's expansion (CACM algorithm 395).
        let scale = degrees - 0.5;
        let z = (scale * log1p(ratio)).sqrt();
        return normal_two_sided_p(z + z * (z * z + 3.0) / (48.0 * scale * scale));
    }
    // The incomplete beta function I(x; a, ½), taken from the side where it converges quickly.
    let a = degrees / 2.0;
    let x = 1.0 / (1.0 + ratio);
    let rest = ratio / (1.0 + ratio);
    let log_beta = lgamma(a) + 0.5 * log(PI) - lgamma(a + 0.5);
    let front = exp(0.5 * log(rest) - a * log1p(ratio) - log_beta);
    if x < (a + 1.0) / (a + 2.5) {
        front / (a * beta_fraction(x, a, 0.5))
    } else {
        1.0 - front / (0.5 * beta_fraction(rest, 0.5, a))
    }
}

/// How many standard errors a 95% interval reaches to each side.
pub(crate) fn critical_t(degrees: f64) -> f64 {
    deviate_where(|t| two_sided_p(t, degrees) <= ALPHA)
}

/// The normal deviate that leaves `alpha` in its two tails together.
pub(crate) fn critical_z(alpha: f64) -> f64 {
    deviate_where(|z| normal_two_sided_p(z) <= alpha)
}

/// The normal deviate that is passed as rarely as this t, by Wallace's approximation (1959). For few
/// degrees of freedom it errs on the low side, which is the cautious one.
pub(crate) fn normal_deviate_of_t(t: f64, degrees: f64) -> f64 {
    wallace_factor(degrees) * (degrees * log1p(t * t / degrees)).sqrt()
}

/// The inverse of [`normal_deviate_of_t`].
pub(crate) fn t_of_normal_deviate(z: f64, degrees: f64) -> f64 {
    let scaled = z / wallace_factor(degrees);
    (degrees * expm1(scaled * scaled / degrees)).sqrt()
}

fn wallace_factor(degrees: f64) -> f64 {
    (8.0 * degrees + 1.0) / (8.0 * degrees + 3.0)
}

/// The exact two-sided sign test: the chance that a fair coin splits its throws at least this
/// unevenly. The counts need not be whole.
pub(crate) fn sign_test(wins: f64, losses: f64) -> f64 {
    let gap = (wins - losses).abs();
    if gap <= 1.0 {
        return 1.0;
    }
    if wins + losses >= MANY_DEGREES {
        return normal_two_sided_p((gap - 1.0) / (wins + losses).sqrt());
    }
    // One tail is the incomplete beta function I(½; a, b).
    let a = wins.max(losses);
    let b = wins.min(losses) + 1.0;
    let front = exp(-(a + b) * LN_2 - log_beta(a, b));
    (2.0 * front / (a * beta_fraction(0.5, a, b))).min(1.0)
}

pub(crate) fn log_beta(a: f64, b: f64) -> f64 {
    lgamma(a) + lgamma(b) - lgamma(a + b)
}

fn normal_two_sided_p(z: f64) -> f64 {
    erfc(z / SQRT_2)
}

/// The least deviate that is far enough, by bisection. One degree of freedom needs most: 12.7.
fn deviate_where(is_far_enough: impl Fn(f64) -> bool) -> f64 {
    let mut low = 0.0;
    let mut high = 16.0;
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = f64::midpoint(low, high);
        if is_far_enough(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}

/// The continued fraction 1 + d₁/(1 + d₂/(1 + …)) of DLMF 8.17.22, by Lentz's method.
fn beta_fraction(x: f64, a: f64, b: f64) -> f64 {
    let nonzero = |value: f64| if value == 0.0 { 1e-300 } else { value };
    let mut upper = 1.0;
    let mut lower = 0.0;
    let mut extend = |term: f64| {
        upper = nonzero(1.0 + term / upper);
        lower = 1.0 / nonzero(1.0 + term * lower);
        upper * lower
    };

    let mut value = 1.0;
    for m in (0..1000).map(f64::from) {
        let base = a + 2.0 * m;
        let odd = extend(-(a + m) * (a + b + m) * x / (base * (base + 1.0)));
        let even = extend((m + 1.0) * (b - m - 1.0) * x / ((base + 1.0) * (base + 2.0)));
        value *= odd * even;
        if (odd * even - 1.0).abs() < 1e-15 {
            break;
        }
    }
    value
}
