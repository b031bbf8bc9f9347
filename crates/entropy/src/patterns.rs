//! Entropies of how often each short pattern occurs.

use std::f64::consts::{SQRT_2, TAU};

use dsp::{check_finite, stats};
use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use crate::error::{check_count, check_embedding};
use crate::{Error, shannon};

/// Permutation entropy: −Σ p ln p over the rank orders of `order` samples. Of two equal samples the
/// earlier ranks lower.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Permutation {
    /// Samples in a pattern, from 2 to 12. Default 5.
    pub order: usize,
    /// Step between the samples of a pattern. Default 1.
    pub delay: usize,
    /// Divide by ln(order!). Off by default.
    pub normalise: bool,
}

impl Default for Permutation {
    fn default() -> Self {
        Self { order: 5, delay: 1, normalise: false }
    }
}

impl Permutation {
    /// Checks the settings and gives the fewest samples that they need.
    pub fn min_len(&self) -> Result<usize, Error> {
        check_embedding(self.order, 2..=12, self.delay)?;
        Ok((self.order - 1) * self.delay + 1)
    }

    /// The permutation entropy of a signal; 0 for a constant one.
    pub fn of(&self, signal: &[f64]) -> Result<f64, Error> {
        self.pooled(&[signal])
    }

    /// That of the patterns of several signals together.
    pub(crate) fn pooled(&self, signals: &[impl AsRef<[f64]>]) -> Result<f64, Error> {
        let span = self.min_len()?;
        let codes = gather(
            signals,
            span,
            |signal| dispatch!(Level::new(), _ => self.lehmer_codes(signal, span)),
        )?;
        let possible = (1..=self.order).product();
        Ok(shannon::normalised_if(self.normalise, shannon::of_codes(codes, possible), possible))
    }

    /// Numbers each pattern without sorting it: digit k, of weight k!, counts the samples before
    /// the pattern's sample k that are larger. Overlapping patterns share these counts.
    #[inline(always)]
    fn lehmer_codes(&self, signal: &[f64], span: usize) -> Vec<u32> {
        let mut codes = vec![0u32; signal.len() + 1 - span];
        let mut larger_before = vec![0u32; signal.len()];
        let mut weight = 1;
        for k in 1..self.order {
            let lag = k * self.delay;
            weight *= k as u32;
            // Nothing can overflow; wrapping only keeps the loops vectorised in checked builds.
            for ((count, sample), earlier) in
                larger_before[lag..].iter_mut().zip(&signal[lag..]).zip(signal)
            {
                *count = count.wrapping_add(u32::from(earlier > sample));
            }
            for (code, count) in codes.iter_mut().zip(&larger_before[lag..]) {
                *code = code.wrapping_add(count.wrapping_mul(weight));
            }
        }
        codes
    }
}

/// Dispersion entropy: −Σ p ln p over patterns of amplitude classes, which are equally likely under
/// a normal distribution with the signal's mean and standard deviation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dispersion {
    /// Samples in a pattern. Default 2. `classes` to this power must be below 2³².
    pub order: usize,
    /// Step between the samples of a pattern. Default 1.
    pub delay: usize,
    /// Amplitude classes, from 2 to 256. Default 6.
    pub classes: usize,
    /// Divide by `order` × ln(`classes`). Off by default.
    pub normalise: bool,
}

impl Default for Dispersion {
    fn default() -> Self {
        Self { order: 2, delay: 1, classes: 6, normalise: false }
    }
}

impl Dispersion {
    /// Checks the settings and gives the fewest samples that they need.
    pub fn min_len(&self) -> Result<usize, Error> {
        check_count("classes", self.classes, 2..=256)?;
        check_embedding(self.order, 1..=u32::MAX.ilog(self.classes as u32), self.delay)?;
        Ok((self.order - 1) * self.delay + 1)
    }

    /// The dispersion entropy of a signal; 0 for a constant one.
    pub fn of(&self, signal: &[f64]) -> Result<f64, Error> {
        self.pooled(&[signal])
    }

    /// That of the patterns of several signals together, each in classes of its own.
    pub(crate) fn pooled(&self, signals: &[impl AsRef<[f64]>]) -> Result<f64, Error> {
        let span = self.min_len()?;
        let codes = gather(signals, span, |signal| {
            let scores = stats::standardised(signal);
            dispatch!(Level::new(), _ => self.codes(&scores, span))
        })?;
        let possible = self.classes.pow(self.order as u32);
        Ok(shannon::normalised_if(self.normalise, shannon::of_codes(codes, possible), possible))
    }

    #[inline(always)]
    fn codes(&self, scores: &[f64], span: usize) -> Vec<u32> {
        let mut classes = vec![0u32; scores.len()];
        for boundary in 1..self.classes {
            let threshold = normal_quantile(boundary as f64 / self.classes as f64);
            for (class, &score) in classes.iter_mut().zip(scores) {
                *class += u32::from(score >= threshold);
            }
        }
        let mut codes = vec![0; scores.len() + 1 - span];
        for k in 0..self.order {
            for (code, class) in codes.iter_mut().zip(&classes[k * self.delay..]) {
                *code = *code * self.classes as u32 + class;
            }
        }
        codes
    }
}

/// The codes of every signal's patterns, which span so many samples.
fn gather(
    signals: &[impl AsRef<[f64]>],
    span: usize,
    codes: impl Fn(&[f64]) -> Vec<u32>,
) -> Result<Vec<u32>, Error> {
    signals.iter().try_for_each(|signal| check_finite(signal.as_ref(), span))?;
    let each = signals.iter().map(|signal| codes(signal.as_ref()));
    Ok(each
        .reduce(|mut all, more| {
            all.extend(more);
            all
        })
        .unwrap_or_default())
}

/// By Newton's method, which from 0 never overshoots and needs ten steps for the outermost class.
fn normal_quantile(probability: f64) -> f64 {
    (0..10).fold(0.0, |z: f64, _| {
        let density = (-0.5 * z * z).exp() / TAU.sqrt();
        z + (probability - 0.5 * libm::erfc(-z / SQRT_2)) / density
    })
}
