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
        Ok(self.matches(&signal, stats::sd(&signal)).entropy())
    }

    /// Of a checked signal, with the tolerance counted in units of `sd`.
    pub(crate) fn matches(&self, signal: &[f64], sd: f64) -> Matches {
        let count = signal.len() - self.order * self.delay;
        let columns = sorted_columns(signal, count, self.order, self.delay);
        let tolerance = self.tolerance * sd;
        let (shorter, longer) =
            dispatch!(Level::new(), simd => count_matches(simd, &columns, count, tolerance));
        Matches::new(shorter, longer, count)
    }
}

/// The samples of the first `count` templates, in the order of their first. A sample past the signal's end
/// is like no other.
fn sorted_columns(signal: &[f64], count: usize, order: usize, delay: usize) -> Vec<Vec<f64>> {
    let mut starts: Vec<(f64, usize)> = signal.iter().copied().zip(0..count).collect();
    starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let sample = |at: usize| signal.get(at).copied().unwrap_or(f64::NAN);
    (0..=order)
        .map(|k| column(starts.iter().map(|&(_, start)| sample(start + k * delay))))
        .collect()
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

/// Approximate entropy (Pincus 1991): how much rarer the matches of a template become with one more
/// sample, on average. Each template matches itself, so it is always defined, and low for short signals.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Approximate {
    /// As in [`Sample`].
    pub order: usize,
    /// As in [`Sample`].
    pub delay: usize,
    /// As in [`Sample`].
    pub tolerance: f64,
}

impl Default for Approximate {
    fn default() -> Self {
        let Sample { order, delay, tolerance } = Sample::default();
        Self { order, delay, tolerance }
    }
}

impl Approximate {
    /// Checks the settings and gives the fewest samples that they need.
    pub fn min_len(&self) -> Result<usize, Error> {
        two_templates_len(self.order, self.delay, self.tolerance)
    }

    /// The approximate entropy of a signal; 0 for a constant one.
    pub fn of(&self, signal: &[f64]) -> Result<f64, Error> {
        check_signal(signal, self.min_len()?, Sample::MAX_LEN)?;
        let signal = stats::unit_scaled(signal);
        Ok(self.with_sd(&signal, stats::sd(&signal)))
    }

    /// Of a checked signal, with the tolerance counted in units of `sd`.
    pub(crate) fn with_sd(&self, signal: &[f64], sd: f64) -> f64 {
        let count = signal.len() - (self.order - 1) * self.delay;
        let columns = sorted_columns(signal, count, self.order, self.delay);
        let tolerance = self.tolerance * sd;
        let [shorter, longer] =
            dispatch!(Level::new(), simd => count_for_each(simd, &columns, count, tolerance));
        // A template that has no further sample has no match, not even itself.
        let mean_log = |matches: &[f64], templates: usize| {
            let logs = matches.iter().filter(|&&n| n > 0.0).map(|n| (n / templates as f64).ln());
            logs.sum::<f64>() / templates as f64
        };
        mean_log(&shorter[..count], count) - mean_log(&longer[..count], count - self.delay)
    }
}

/// Like [`count_matches`], but the matches of each template, with itself among them.
#[inline(always)]
fn count_for_each<S: Simd>(
    simd: S,
    columns: &[Vec<f64>],
    count: usize,
    tolerance: f64,
) -> [Vec<f64>; 2] {
    let [first, middle @ .., last] = columns else { unreachable!("the order is at least 1") };
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let (mut shorter, mut longer) = (vec![0.0; first.len()], vec![0.0; first.len()]);
    let mut end = 0;
    for i in 0..count {
        while first[end] - first[i] <= tolerance {
            end += 1;
        }
        let (mut own_shorter, mut own_longer) = (zero, zero);
        // Whole vectors, so that one that was just stored is loaded as it is.
        for j in (i / LANES * LANES..end).step_by(LANES) {
            let is_later = f64x8::from_slice(simd, &[0., 1., 2., 3., 4., 5., 6., 7.])
                .simd_gt(i as f64 - j as f64);
            let mut alike = is_later & (load(simd, first, j) - first[i]).simd_le(tolerance);
            for column in middle {
                alike &= (load(simd, column, j) - column[i]).abs().simd_le(tolerance);
            }
            let still = alike & (load(simd, last, j) - last[i]).abs().simd_le(tolerance);
            for (own, others, alike) in
                [(&mut own_shorter, &mut shorter, alike), (&mut own_longer, &mut longer, still)]
            {
                *own += alike.select(one, zero);
                let sum = load(simd, others, j) + alike.select(one, zero);
                others[j..j + LANES].copy_from_slice(sum.as_slice());
            }
        }
        shorter[i] += 1.0 + own_shorter.reduce_sum();
        longer[i] += f64::from(!last[i].is_nan()) + own_longer.reduce_sum();
    }
    [shorter, longer]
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
        Ok(self.matches(&stats::standardised(signal), 1.0).entropy())
    }

    /// Of a checked signal, with distances counted in units of `sd`.
    pub(crate) fn matches(&self, signal: &[f64], sd: f64) -> Matches {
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
        Matches::new(shorter, longer, count)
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

/// How many pairs of templates are alike, and still so with one more sample, of how many there are.
#[derive(Clone, Copy, Default)]
pub(crate) struct Matches {
    shorter: f64,
    longer: f64,
    pairs: f64,
}

impl Matches {
    fn new(shorter: f64, longer: f64, templates: usize) -> Self {
        Self { shorter, longer, pairs: templates as f64 * (templates - 1) as f64 / 2.0 }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            shorter: self.shorter + other.shorter,
            longer: self.longer + other.longer,
            pairs: self.pairs + other.pairs,
        }
    }

    pub fn entropy(self) -> Entropy {
        match self.shorter > 0.0 && self.longer > 0.0 {
            true => Entropy::Defined(self.shorter.ln() - self.longer.ln()),
            false => Entropy::Undefined { upper_bound: self.pairs.ln() },
        }
    }
}
