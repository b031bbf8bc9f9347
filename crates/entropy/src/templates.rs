//! Entropies of how often templates that are alike stay alike for one more sample.

use dsp::{check_finite, stats};
use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use serde::{Deserialize, Serialize};

use crate::error::{check_embedding, check_number};
use crate::vector::{self, LANES, load};
use crate::{Entropy, Error};

/// Vectors worked on side by side, to hide the latency of the exponential.
const BATCH: usize = 4;

/// Sample entropy: −ln(A / B), where B pairs of templates of `order` samples lie within the
/// tolerance at every sample, and A of them do so at the next sample too.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sample {
    /// Samples in a template, from 1 to 32. Default 2.
    pub order: usize,
    /// Step between the samples of a template. Default 1.
    pub delay: usize,
    /// The largest difference that is a match, in standard deviations of the signal. Default 0.2.
    pub tolerance: f64,
}

impl Default for Sample {
    fn default() -> Self {
        Self { order: 2, delay: 1, tolerance: 0.2 }
    }
}

impl Sample {
    /// The longest signal taken, since time grows with the square of the length.
    pub const MAX_LEN: usize = 5_000_000;

    /// Checks the settings and gives the fewest samples that they need.
    pub fn min_len(&self) -> Result<usize, Error> {
        two_templates_len(self.order, self.delay, self.tolerance)
    }

    /// The sample entropy of a signal; 0 for a constant one.
    pub fn of(&self, signal: &[f64]) -> Result<Entropy, Error> {
        check_signal(signal, self.min_len()?, Self::MAX_LEN)?;
        let signal = stats::unit_scaled(signal);
        Ok(self.with_sd(&signal, stats::sd(&signal)))
    }

    /// The entropy of a checked signal, with the tolerance counted in units of `sd`.
    pub(crate) fn with_sd(&self, signal: &[f64], sd: f64) -> Entropy {
        let count = signal.len() - self.order * self.delay;
        let mut starts: Vec<(f64, usize)> = signal.iter().copied().zip(0..count).collect();
        starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let columns: Vec<Vec<f64>> = (0..=self.order)
            .map(|k| column(starts.iter().map(|&(_, start)| signal[start + k * self.delay])))
            .collect();
        let tolerance = self.tolerance * sd;
        let (shorter, longer) =
            dispatch!(Level::new(), simd => count_matches(simd, &columns, count, tolerance));
        log_ratio(shorter, longer, count)
    }
}

/// Pairs that match in all columns but the last, and in all. The first column is sorted, so each
/// template need only meet the few that follow it.
#[inline(always)]
fn count_matches<S: Simd>(
    simd: S,
    columns: &[Vec<f64>],
    count: usize,
    tolerance: f64,
) -> (f64, f64) {
    let [first, middle @ .., last] = columns else { unreachable!("the order is at least 1") };
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let (mut shorter, mut longer) = (zero, zero);
    let mut end = 0;
    for i in 0..count {
        while first[end] - first[i] <= tolerance {
            end += 1;
        }
        let (own_first, own_last) = (first[i], last[i]);
        for j in (i + 1..end).step_by(LANES) {
            let mut alike = (load(simd, first, j) - own_first).simd_le(tolerance);
            for column in middle {
                alike &= (load(simd, column, j) - column[i]).abs().simd_le(tolerance);
            }
            shorter += alike.select(one, zero);
            alike &= (load(simd, last, j) - own_last).abs().simd_le(tolerance);
            longer += alike.select(one, zero);
        }
    }
    (shorter.reduce_sum(), longer.reduce_sum())
}

/// Fuzzy entropy: sample entropy with each template's own mean removed, and with the likeness
/// exp(−d^`power` / `tolerance`) of templates d standard deviations apart in place of a match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fuzzy {
    /// Samples in a template, from 1 to 32. Default 2.
    pub order: usize,
    /// Step between the samples of a template. Default 1.
    pub delay: usize,
    /// The width of the likeness function. Default 0.2.
    pub tolerance: f64,
    /// The steepness of the likeness function, from 0.5 to 10. Default 2.
    pub power: f64,
}

impl Default for Fuzzy {
    fn default() -> Self {
        let Sample { order, delay, tolerance } = Sample::default();
        Self { order, delay, tolerance, power: 2.0 }
    }
}

impl Fuzzy {
    /// The longest signal taken, since time grows with the square of the length.
    pub const MAX_LEN: usize = 500_000;

    /// Checks the settings and gives the fewest samples that they need.
    pub fn min_len(&self) -> Result<usize, Error> {
        check_number("power", self.power, 0.5..=10.0)?;
        two_templates_len(self.order, self.delay, self.tolerance)
    }

    /// The fuzzy entropy of a signal; 0 for a constant one.
    pub fn of(&self, signal: &[f64]) -> Result<Entropy, Error> {
        check_signal(signal, self.min_len()?, Self::MAX_LEN)?;
        Ok(self.with_sd(&stats::standardised(signal), 1.0))
    }

    /// The entropy of a checked signal, with distances counted in units of `sd`.
    pub(crate) fn with_sd(&self, signal: &[f64], sd: f64) -> Entropy {
        let count = signal.len() - self.order * self.delay;
        let [shorter, longer] = [self.order, self.order + 1].map(|len| {
            let sample = |start: usize, k: usize| {
                stats::ratio(signal[start + k * self.delay] - signal[start], sd)
            };
            let mean = |start| (0..len).map(|k| sample(start, k)).sum::<f64>() / len as f64;
            let means: Vec<f64> = (0..count).map(mean).collect();
            let columns: Vec<Vec<f64>> = (0..len)
                .map(|k| column((0..count).map(|start| sample(start, k) - means[start])))
                .collect();
            dispatch!(Level::new(), simd => self.total_likeness(simd, &columns, count))
        });
        log_ratio(shorter, longer, count)
    }

    #[inline(always)]
    fn total_likeness<S: Simd>(&self, simd: S, columns: &[Vec<f64>], count: usize) -> f64 {
        let zero = f64x8::splat(simd, 0.0);
        let slope = -self.tolerance.recip();
        let mut total = zero;
        for i in 0..count {
            let mut row = zero;
            for j in (i + 1..count).step_by(BATCH * LANES) {
                let mut distances = [zero; BATCH];
                for column in columns {
                    let others = &column[j..j + BATCH * LANES];
                    for (k, distance) in distances.iter_mut().enumerate() {
                        *distance = distance.max((load(simd, others, k * LANES) - column[i]).abs());
                    }
                }
                for distance in &mut distances {
                    *distance = if self.power == 2.0 {
                        *distance * *distance
                    } else {
                        let raised = vector::exp(simd, vector::ln(simd, *distance) * self.power);
                        distance.simd_gt(0.0).select(raised, zero)
                    };
                }
                for raised in distances {
                    row += vector::exp(simd, raised * slope);
                }
            }
            total += row;
        }
        total.reduce_sum()
    }
}

/// One sample of every template, followed by a batch of values too far off to be like any,
/// so that the last vector needs no code of its own.
fn column(values: impl Iterator<Item = f64>) -> Vec<f64> {
    const FAR: f64 = 1e20;
    values.chain([FAR; BATCH * LANES]).collect()
}

fn two_templates_len(order: usize, delay: usize, tolerance: f64) -> Result<usize, Error> {
    check_embedding(order, 1..=32, delay)?;
    check_number("tolerance", tolerance, 1e-9..=100.0)?;
    Ok(order * delay + 2)
}

fn check_signal(signal: &[f64], needed: usize, limit: usize) -> Result<(), Error> {
    if signal.len() > limit {
        return Err(Error::TooLong { len: signal.len(), limit });
    }
    Ok(check_finite(signal, needed)?)
}

fn log_ratio(shorter: f64, longer: f64, templates: usize) -> Entropy {
    if shorter > 0.0 && longer > 0.0 {
        return Entropy::Defined(shorter.ln() - longer.ln());
    }
    let pairs = templates as f64 * (templates - 1) as f64 / 2.0;
    Entropy::Undefined { upper_bound: pairs.ln() }
}
