//! Sifting: subtract the mean of the two envelopes, again and again.
//!
//! Maxima and minima alternate, so one list of knots holds both envelopes, with every second knot
//! on the same one. Both splines are solved together, their sum becomes one cubic between each
//! knot and the next, and one sweep over the samples subtracts it and finds the next knots.

mod knots;
mod lanes;
mod spline;
mod sweep;
mod tridiagonal;

use crate::{Settings, Stop};
use fearless_simd::{Level, Simd, dispatch};
use knots::Knots;
use lanes::Aligned;
use spline::Envelopes;

/// Signals are scaled to a peak near 1, so smaller swings than this are rounding error.
pub(crate) const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// Extracts IMFs. After [`Sifter::prepare`], it does not allocate.
pub(crate) struct Sifter {
    level: Level,
    stop: Stop,
    most_sifts: usize,
    samples: usize,
    /// The IMF so far, padded to whole vectors with NaN, which is never a tie or an extremum.
    mode: Aligned,
    /// The mode before the last sift, for [`Stop::RelativeChange`].
    previous: Vec<f64>,
    knots: Knots,
    envelopes: Envelopes,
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
            envelopes: Envelopes::default(),
        }
    }

    pub(crate) fn prepare(&mut self, settings: &Settings, samples: usize) {
        (self.stop, self.most_sifts) = (settings.stop, settings.most_sifts());
        if samples != self.samples {
            self.samples = samples;
            self.mode = Aligned::zeros(samples);
            self.mode[samples..].fill(f64::NAN);
            self.knots = dispatch!(self.level, simd => Knots::new(simd, samples));
            self.envelopes = Envelopes::new(self.knots.x.len());
        }
        if matches!(self.stop, Stop::RelativeChange(_)) {
            self.previous.resize(samples, 0.0);
        }
    }

    /// Starts a mode from `signal`, and says whether it has extrema enough for an IMF.
    pub(crate) fn load(&mut self, signal: &[f64]) -> bool {
        self.mode[..self.samples].copy_from_slice(signal);
        dispatch!(self.level, simd => sweep::find_knots(simd, &mut self.mode, &mut self.knots));
        self.knots.extreme_values().windows(2).any(|pair| (pair[0] - pair[1]).abs() > ROUNDING)
    }

    /// Removes the fastest IMF from `signal` and returns it, unless the extrema have run out.
    pub(crate) fn take_imf(&mut self, signal: &mut [f64]) -> Option<&[f64]> {
        if !self.load(signal) {
            return None;
        }
        dispatch!(self.level, simd => self.sift(simd));
        let imf = &self.mode[..self.samples];
        add_scaled(signal, -1.0, imf);
        Some(imf)
    }

    #[inline(always)]
    fn sift<S: Simd>(&mut self, simd: S) {
        let samples = self.samples;
        let (mut counts, mut streak) = ((0, 0), 0);
        for _ in 0..self.most_sifts {
            if matches!(self.stop, Stop::RelativeChange(_)) {
                self.previous.copy_from_slice(&self.mode[..samples]);
            }
            self.knots.add_ends(&self.mode[..samples]);
            let pieces = self.envelopes.fit(simd, &self.knots);
            sweep::subtract_mean(simd, pieces, &mut self.mode, &mut self.knots);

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

#[inline(always)]
fn zero_crossings(mode: &[f64]) -> usize {
    mode.iter().zip(&mode[1..]).filter(|&(a, b)| (*a < 0.0) != (*b < 0.0)).count()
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

/// `sum += factor * term`.
pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, term: &[f64]) {
    dispatch!(Level::new(), _ => {
        for (sum, term) in sum.iter_mut().zip(term) {
            *sum += factor * term;
        }
    });
}
