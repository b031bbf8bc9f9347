//! A short pattern slid along a signal.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use crate::{Complex64, fft};

/// Sums that are made side by side, to hide the latency of a multiplication.
const VECTORS: usize = 4;
const BLOCK: usize = 8 * VECTORS;
/// Up to this many taps, the sums are quicker than two transforms.
const MOST_SUMMED: usize = 64;

/// Adds Σ `pattern[k]` `signal[n + k]` to each `sums[n]`. The signal must reach that far.
pub(crate) fn add_correlation(signal: &[f64], pattern: &[f64], sums: &mut [f64]) {
    dispatch!(Level::new(), simd => add_blocks(simd, signal, pattern, sums));
}

#[inline(always)]
fn add_blocks<S: Simd>(simd: S, signal: &[f64], pattern: &[f64], sums: &mut [f64]) {
    let (blocks, rest) = sums.as_chunks_mut::<BLOCK>();
    for (at, block) in blocks.iter_mut().enumerate() {
        let mut totals = [f64x8::splat(simd, 0.0); VECTORS];
        for (total, sums) in totals.iter_mut().zip(block.as_chunks::<8>().0) {
            *total = f64x8::from_slice(simd, sums);
        }
        for (&tap, window) in pattern.iter().zip(signal[at * BLOCK..].array_windows::<BLOCK>()) {
            for (total, samples) in totals.iter_mut().zip(window.as_chunks::<8>().0) {
                *total = f64x8::from_slice(simd, samples).mul_add(f64x8::splat(simd, tap), *total);
            }
        }
        for (total, sums) in totals.iter().zip(block.as_chunks_mut::<8>().0) {
            sums.copy_from_slice(total.as_slice());
        }
    }
    for (at, sum) in (blocks.len() * BLOCK..).zip(rest) {
        *sum += dot(simd, pattern, &signal[at..]);
    }
}

/// Σ `pattern[k]` `signal[k]`.
pub(crate) fn inner(pattern: &[f64], signal: &[f64]) -> f64 {
    dispatch!(Level::new(), simd => dot(simd, pattern, signal))
}

#[inline(always)]
fn dot<S: Simd>(simd: S, pattern: &[f64], signal: &[f64]) -> f64 {
    let (blocks, rest) = pattern.as_chunks::<BLOCK>();
    let mut totals = [f64x8::splat(simd, 0.0); VECTORS];
    for (taps, samples) in blocks.iter().zip(signal.as_chunks::<BLOCK>().0) {
        for (at, total) in totals.iter_mut().enumerate() {
            let taps = f64x8::from_slice(simd, &taps[8 * at..][..8]);
            *total = f64x8::from_slice(simd, &samples[8 * at..][..8]).mul_add(taps, *total);
        }
    }
    let last = rest.iter().zip(&signal[blocks.len() * BLOCK..]).map(|(tap, x)| tap * x);
    (totals[0] + totals[1] + totals[2] + totals[3]).reduce_sum() + last.sum::<f64>()
}

/// A signal that is correlated with many patterns, each of `taps` samples or of as many as those leave.
pub(crate) struct Correlator<'a> {
    signal: &'a [f64],
    /// The length of its transform and the bins, unless the sums are quicker.
    transform: Option<(usize, Vec<Complex64>)>,
}

impl<'a> Correlator<'a> {
    pub fn new(signal: &'a [f64], taps: usize) -> Self {
        let len = (taps > MOST_SUMMED).then(|| fft::quick_len(signal.len()));
        Self { signal, transform: len.map(|len| (len, padded_transform(signal, len))) }
    }

    /// Σ `pattern[k]` `signal[n + k]` at each n where the pattern lies within the signal.
    pub fn with(&self, pattern: &[f64]) -> Vec<f64> {
        let count = self.signal.len() + 1 - pattern.len();
        let Some((len, own)) = &self.transform else {
            if count < pattern.len() {
                return (0..count).map(|at| inner(pattern, &self.signal[at..])).collect();
            }
            let mut sums = vec![0.0; count];
            add_correlation(self.signal, pattern, &mut sums);
            return sums;
        };
        let (mut bins, norm) = (padded_transform(pattern, *len), (*len as f64).recip());
        bins.iter_mut().zip(own).for_each(|(bin, own)| *bin = own * bin.conj() * norm);
        let mut sums = fft::inverse(bins, *len);
        sums.truncate(count);
        sums
    }
}

fn padded_transform(signal: &[f64], len: usize) -> Vec<Complex64> {
    let mut padded = vec![0.0; len];
    padded[..signal.len()].copy_from_slice(signal);
    fft::forward(padded)
}
