//! Logarithm and exponential of eight values at once, good to about 1e-14. The scalar ones would
//! take most of the time of the entropies that use them.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f64x8, prelude::*};

pub(crate) const LANES: usize = 8;

const MANTISSA_BITS: u32 = 52;
const EXPONENT_BIAS: f64 = 1023.0;
/// Adding this to a whole number leaves the number in the low bits of the mantissa.
const SHIFTER: f64 = (1u64 << MANTISSA_BITS) as f64;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f64], at: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[at..at + LANES])
}

/// 1 / k! for k from 0.
const EXP_SERIES: [f64; 12] = {
    let mut series = [1.0; 12];
    let mut k = 1;
    while k < series.len() {
        series[k] = series[k - 1] / k as f64;
        k += 1;
    }
    series
};

/// The natural logarithm of positive values. Zero gives about -709, so that 0 ln 0 is 0.
#[inline(always)]
pub(crate) fn ln<S: Simd>(simd: S, x: f64x8<S>) -> f64x8<S> {
    // x = 2^exponent × m with m between √½ and √2, where ln m = 2 atanh((m-1)/(m+1)) converges fast.
    let low = FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits() + (1f64.to_bits() - low);
    let exponent =
        f64x8::from_bits((bits >> MANTISSA_BITS) | SHIFTER.to_bits()) - (SHIFTER + EXPONENT_BIAS);
    let m = f64x8::from_bits((bits & ((1 << MANTISSA_BITS) - 1)) + low);
    let s = (m - 1.0) / (m + 1.0);
    let mut series = f64x8::splat(simd, 0.0);
    for k in (0..9).rev() {
        series = series.mul_add(s * s, 2.0 / f64::from(2 * k + 1));
    }
    exponent.mul_add(LN_2, s * series)
}

/// The exponential of values below 700. What would be under 1e-290 is 0, as subnormals are slow.
#[inline(always)]
pub(crate) fn exp<S: Simd>(simd: S, x: f64x8<S>) -> f64x8<S> {
    let shifted = x.mul_add(LOG2_E, SHIFTER + EXPONENT_BIAS);
    let rest = (shifted - (SHIFTER + EXPONENT_BIAS)).mul_add(-LN_2, x);
    let zero = f64x8::splat(simd, 0.0);
    let mut series = zero;
    for coefficient in EXP_SERIES.into_iter().rev() {
        series = series.mul_add(rest, coefficient);
    }
    x.simd_gt(-668.0).select(series * f64x8::from_bits(shifted.to_bits() << MANTISSA_BITS), zero)
}
