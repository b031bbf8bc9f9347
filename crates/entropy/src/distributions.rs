//! Entropies of how amplitude or energy is spread over time, frequency and IMFs.

use std::f64::consts::LN_10;

use dsp::{check_finite, stats};
use serde::{Deserialize, Serialize};

use crate::{Error, shannon};

/// The fewest samples that have an envelope or a spectrum.
pub(crate) const MIN_LEN: usize = 2;

/// −Σ p log₁₀ p, with p the Hilbert envelope over its sum. Impacts lower it; a flat envelope, an
/// all-zero one included, gives the largest value, log₁₀ of the length.
pub fn envelope_entropy(signal: &[f64]) -> Result<f64, Error> {
    check_finite(signal, MIN_LEN)?;
    if signal.iter().all(|&x| x == 0.0) {
        return Ok((signal.len() as f64).log10());
    }
    Ok(shannon::of_weights(&dsp::envelope(&stats::unit_scaled(signal))) / LN_10)
}

/// Each IMF's term −p ln p, with p its share of the energy of the IMFs given. The terms add up to
/// the energy entropy. An IMF without energy has the term 0.
pub fn energy_entropy_terms(
    imfs: impl IntoIterator<Item = impl AsRef<[f64]>>,
) -> Result<Vec<f64>, Error> {
    let norms = imfs
        .into_iter()
        .map(|imf| {
            let imf = imf.as_ref();
            check_finite(imf, 1)?;
            Ok(stats::rms(imf) * (imf.len() as f64).sqrt())
        })
        .collect::<Result<Vec<f64>, Error>>()?;
    let norms = stats::unit_scaled(&norms);
    let total = stats::sum_by(&norms, |norm| norm * norm);
    let term = |share: f64| if share > 0.0 { share * share.ln().abs() } else { 0.0 };
    Ok(norms.iter().map(|norm| term(stats::ratio(norm * norm, total))).collect())
}

/// Spectral entropy: −Σ p ln p over the one-sided periodogram, without the mean or a window.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spectral {
    /// Divide by the logarithm of the number of bins. Off by default.
    pub normalise: bool,
}

impl Spectral {
    /// The spectral entropy of a signal; 0 for a constant one.
    pub fn of(&self, signal: &[f64]) -> Result<f64, Error> {
        check_finite(signal, MIN_LEN)?;
        let bins = dsp::fft::forward(stats::standardised(signal));
        let mut power: Vec<f64> = bins.iter().map(|bin| bin.norm_sqr()).collect();
        // Every other bin stands for a negative frequency too (and the mean's bin is empty).
        if signal.len().is_multiple_of(2) {
            power[signal.len() / 2] /= 2.0;
        }
        Ok(shannon::normalised_if(self.normalise, shannon::of_weights(&power), power.len()))
    }
}
