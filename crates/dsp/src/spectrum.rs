//! One-sided spectra under a Hann window.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::error::{check_rate, check_setting};
use crate::{Error, check_finite, fft, stats};

/// Values at evenly spaced frequencies from 0 Hz.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// Hz from one bin to the next.
    pub resolution: f64,
    /// One value a bin.
    pub values: Vec<f64>,
}

impl Spectrum {
    /// The frequency of a bin.
    pub fn frequency(&self, bin: usize) -> f64 {
        bin as f64 * self.resolution
    }

    /// The bin nearest to a frequency.
    pub fn bin(&self, frequency: f64) -> usize {
        ((frequency / self.resolution).round() as usize).min(self.values.len().saturating_sub(1))
    }
}

/// The periodic Hann window. Each thread keeps those that it has made, which cost more than a transform.
pub fn hann(len: usize) -> Arc<[f64]> {
    thread_local!(static WINDOWS: fft::Plans<[f64]> = fft::Plans::default());
    let value = |i: usize| 0.5 - 0.5 * (TAU * i as f64 / len as f64).cos();
    fft::cached(&WINDOWS, len, || (0..len).map(value).collect())
}

/// The amplitude spectrum without the mean: a sine of amplitude A on a bin reads A.
pub fn amplitude_spectrum(signal: &[f64], rate: f64) -> Result<Spectrum, Error> {
    check_rate(rate)?;
    check_finite(signal, 2)?;
    let len = signal.len();
    let scale = stats::unit_scale(signal);
    let window_sum = len as f64 / 2.0;
    let values = mean_power(signal, len, scale)
        .iter()
        .enumerate()
        .map(|(bin, power)| power.sqrt() * sides(bin, len) / window_sum / scale)
        .collect();
    Ok(Spectrum { resolution: rate / len as f64, values })
}

/// Welch's power spectral density in units²/Hz, from half-overlapping segments that each lose
/// their mean. A signal shorter than `segment_len` is one segment.
pub fn welch(signal: &[f64], rate: f64, segment_len: usize) -> Result<Spectrum, Error> {
    check_rate(rate)?;
    check_setting("the segment length", segment_len as f64, segment_len >= 2, "at least 2")?;
    check_finite(signal, 2)?;
    let len = segment_len.min(signal.len());
    let scale = stats::unit_scale(signal);
    let norm = (rate * stats::sum_by(&hann(len), |w| w * w) * scale).recip();
    let values = mean_power(signal, len, scale)
        .iter()
        .enumerate()
        .map(|(bin, power)| power * sides(bin, len) * norm / scale)
        .collect();
    Ok(Spectrum { resolution: rate / len as f64, values })
}

/// How many bins of the two-sided spectrum a one-sided bin stands for.
fn sides(bin: usize, len: usize) -> f64 {
    if bin == 0 || 2 * bin == len { 1.0 } else { 2.0 }
}

/// The squared magnitude of each bin of `scale` times the signal, averaged over its segments.
fn mean_power(signal: &[f64], len: usize, scale: f64) -> Vec<f64> {
    let window = hann(len);
    let segments = signal.windows(len).step_by(len.div_ceil(2));
    let weight = 1.0 / segments.len() as f64;
    let mut power = vec![0.0; len / 2 + 1];
    for segment in segments {
        let mean = stats::mean(segment);
        let tapered: Vec<f64> =
            segment.iter().zip(&*window).map(|(x, w)| (x - mean) * scale * w).collect();
        for (sum, bin) in power.iter_mut().zip(fft::forward(tapered)) {
            *sum += bin.norm_sqr() * weight;
        }
    }
    power
}
