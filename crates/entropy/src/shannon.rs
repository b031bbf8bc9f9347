//! Shannon entropy of a distribution, in nats.

use dsp::stats;
use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use crate::vector::{self, LANES};

/// The entropy of non-negative weights taken as shares of their sum; 0 if all are zero.
pub(crate) fn of_weights(weights: &[f64]) -> f64 {
    let total = stats::sum_by(weights, |weight| weight);
    if total == 0.0 {
        return 0.0;
    }
    dispatch!(Level::new(), simd => of_shares(simd, weights, total))
}

#[inline(always)]
fn of_shares<S: Simd>(simd: S, weights: &[f64], total: f64) -> f64 {
    let (chunks, rest) = weights.as_chunks::<LANES>();
    let mut last = [0.0; LANES];
    last[..rest.len()].copy_from_slice(rest);
    let mut sum = f64x8::splat(simd, 0.0);
    for chunk in chunks.iter().chain([&last]) {
        let share = f64x8::from_slice(simd, chunk) / total;
        sum -= share * vector::ln(simd, share);
    }
    sum.reduce_sum()
}

/// The entropy of how often each code occurs. Codes are below `possible`.
pub(crate) fn of_codes(mut codes: Vec<u32>, possible: usize) -> f64 {
    // A table of every possible code pays only while it is not much larger than the signal.
    let counts: Vec<f64> = if possible <= 8 * codes.len() {
        let mut counts = vec![0usize; possible];
        codes.iter().for_each(|&code| counts[code as usize] += 1);
        counts.into_iter().map(|count| count as f64).collect()
    } else {
        codes.sort_unstable();
        codes.chunk_by(|a, b| a == b).map(|run| run.len() as f64).collect()
    };
    of_weights(&counts)
}

/// The entropy as a share of its largest value over `possible` outcomes, if that is wanted.
pub(crate) fn normalised_if(wanted: bool, entropy: f64, possible: usize) -> f64 {
    if wanted { (entropy / (possible as f64).ln()).min(1.0) } else { entropy }
}
