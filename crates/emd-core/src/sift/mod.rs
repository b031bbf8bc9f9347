//! Sifting: subtract the mean of the two envelopes, again and again.
//!
//! Maxima and minima alternate, so one list of knots holds both envelopes, with every second knot
//! on the same one. Both splines are solved together, their sum becomes one cubic between each
//! knot and the next, and one sweep over the samples subtracts it and looks for the next knots.
//!
//! Whatever takes a `simd` must be inlined into `dispatch!`, or it loses its vector instructions.

mod knots;
mod lanes;
mod slopes;
mod spline;
mod subtract;
#[cfg(test)]
mod tests;
mod turns;

use crate::{Settings, Stop};
use fearless_simd::{Level, dispatch, prelude::*};
use knots::{Knots, block_of};
use lanes::{Aligned, BLOCK};
use spline::Pieces;
use subtract::Stretch;
use turns::WORD;

/// Signals are scaled to a peak near 1, so smaller swings than this are rounding error.
pub(crate) const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// A knot's pull on its spline falls by 2 − √3 with each knot between, on any mesh. So knots further off than
/// this, half of them on each envelope, move it by less than rounding.
const REACH: usize = 64;

/// Blocks swept at a time: few enough to be in the fastest cache still when they are scanned.
const STRETCH: usize = 128;

/// Extracts IMFs. After [`Sifter::prepare`], it does not allocate.
pub(crate) struct Sifter {
    level: Level,
    stop: Stop,
    most_sifts: usize,
    samples: usize,
    /// The IMF so far, padded to whole words with NaN, which is never a tie.
    mode: Aligned,
    /// The mode before the last sift, for [`Stop::RelativeChange`].
    previous: Vec<f64>,
    knots: Knots,
    pieces: Pieces,
}

impl Default for Sifter {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Sifter {
    pub(crate) fn with_level(level: Level) -> Self {
        Self {
            level,
            stop: Stop::Count,
            most_sifts: 0,
            samples: 0,
            mode: Aligned::default(),
            previous: Vec::new(),
            knots: Knots::default(),
            pieces: Pieces::default(),
        }
    }

    pub(crate) fn prepare(&mut self, settings: &Settings, samples: usize) {
        (self.stop, self.most_sifts) = (settings.stop, settings.most_sifts());
        if samples != self.samples {
            self.samples = samples;
            self.mode = Aligned::zeros(samples.next_multiple_of(WORD));
            self.mode.fill(f64::NAN);
            self.knots = Knots::new(samples);
            self.pieces = Pieces::new();
        }
        if matches!(self.stop, Stop::RelativeChange(_)) {
            self.previous.resize(samples, 0.0);
        }
    }

    /// Starts a mode from `signal`, and says whether it has extrema enough for an IMF.
    pub(crate) fn load(&mut self, signal: &[f64]) -> bool {
        self.mode[..self.samples].copy_from_slice(signal);
        self.knots.turns.restart();
        dispatch!(self.level, simd => self.knots.find(simd, &self.mode));
        self.knots.swing_exceeds(ROUNDING)
    }

    /// Removes the fastest IMF from `signal` and returns it, unless the extrema have run out.
    pub(crate) fn take_imf(&mut self, signal: &mut [f64]) -> Option<&[f64]> {
        if !self.load(signal) {
            return None;
        }
        dispatch!(self.level, simd => self.sift(simd));
        let imf = &self.mode[..self.samples];
        dispatch!(self.level, _ => signal.iter_mut().zip(imf).for_each(|(rest, value)| *rest -= value));
        Some(imf)
    }

    /// Fits the envelopes to a run of knots at a time, so that the work stays in the cache.
    #[inline(always)]
    fn subtract_mean<S: Simd>(&mut self, simd: S, scan: bool) {
        self.knots.add_ends(&self.mode);
        let (count, all_blocks) = (self.knots.count(), self.samples.div_ceil(BLOCK));
        let Knots { places, values, turns, .. } = &mut self.knots;
        turns.restart();
        let (mut start, mut piece) = (0, Knots::FIRST - 1);
        while start < all_blocks {
            let first = piece.saturating_sub(REACH) / BLOCK * BLOCK;
            let places = &places[first..count.min(first + Pieces::MOST)];
            self.pieces.fit(simd, places, &values[first..]);
            let cut_short = first + places.len() < count;
            let valid_blocks =
                if cut_short { block_of(places[Pieces::MOST - REACH]) } else { all_blocks };
            while start < valid_blocks {
                let end = valid_blocks.min(start + STRETCH);
                let blocks = &mut self.mode.as_chunks_mut().0[start..end];
                let stretch =
                    Stretch { blocks, turns: &turns.bits[start..end], start, piece: piece - first };
                piece = first + stretch.subtract(simd, &self.pieces, places);
                if scan {
                    turns.scan(simd, &self.mode[..end * BLOCK]);
                }
                start = end;
            }
        }
    }

    #[inline(always)]
    fn sift<S: Simd>(&mut self, simd: S) {
        let samples = self.samples;
        let (mut counts, mut streak) = ((0, 0), 0);
        for sifts in 1..=self.most_sifts {
            if matches!(self.stop, Stop::RelativeChange(_)) {
                self.previous.copy_from_slice(&self.mode[..samples]);
            }
            let last = sifts == self.most_sifts;
            self.subtract_mean(simd, !last);
            if last {
                break;
            }
            self.knots.find(simd, &self.mode);

            let mode = &self.mode[..samples];
            let done = match self.stop {
                Stop::Count => false,
                Stop::SNumber(wanted) => {
                    let now = (self.knots.extrema, zero_crossings(mode));
                    streak = if now == counts { streak + 1 } else { 1 };
                    counts = now;
                    now.0.abs_diff(now.1) <= 1 && streak >= wanted
                }
                Stop::RelativeChange(least) => relative_change(&self.previous, mode) < least,
            };
            if done {
                break;
            }
        }
    }
}

/// Leaves out the end samples: where both envelopes meet in one, its sign is rounding error.
#[inline(always)]
fn zero_crossings(mode: &[f64]) -> usize {
    mode[1..]
        .iter()
        .zip(&mode[2..mode.len() - 1])
        .filter(|&(a, b)| (*a < 0.0) != (*b < 0.0))
        .count()
}

#[inline(always)]
fn relative_change(before: &[f64], after: &[f64]) -> f64 {
    // Several running sums, so that the loop vectorises.
    let (mut change, mut energy) = ([0.0; 16], [0.0; 16]);
    for (before, after) in before.chunks(16).zip(after.chunks(16)) {
        for (lane, (before, after)) in before.iter().zip(after).enumerate() {
            change[lane] += (before - after).powi(2);
            energy[lane] += before * before;
        }
    }
    change.iter().sum::<f64>() / energy.iter().sum::<f64>()
}
