//! Which IMFs carry the signal, and which are artefacts of the decomposition.

use dsp::{check_finite, stats};

use crate::Error;

const MIN_CORRELATION: f64 = 0.2;
/// The index is a ratio of amplitudes, so this is 1% of the signal's energy.
const MIN_ENERGY_INDEX: f64 = 0.1;

/// How much of a signal one IMF carries. Both values are 0 for an all-zero IMF or signal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Relevance {
    /// Pearson's correlation ρ of the IMF with the signal.
    pub correlation: f64,
    /// E = √(Σc² / Σx²) for the IMF c and the signal x less its mean. No IMF holds the mean, so a
    /// sensor's offset must not make them all look weak.
    pub energy_index: f64,
}

/// The relevance of each IMF of a signal.
pub fn imf_relevance(
    signal: &[f64],
    imfs: impl IntoIterator<Item = impl AsRef<[f64]>>,
) -> Result<Vec<Relevance>, Error> {
    check_finite(signal, 2)?;
    let sd = stats::sd(signal);
    imfs.into_iter()
        .map(|imf| {
            let imf = imf.as_ref();
            if imf.len() != signal.len() {
                return Err(dsp::Error::UnequalLengths(signal.len(), imf.len()).into());
            }
            check_finite(imf, 0)?;
            Ok(Relevance {
                correlation: stats::correlation(signal, imf),
                energy_index: stats::ratio(stats::rms(imf), sd),
            })
        })
        .collect()
}

/// How many leading IMFs to keep, given [`imf_relevance`] of each training segment: up to the last
/// one with a mean correlation of at least 0.2 and a mean energy index of at least 0.1, and never
/// fewer than one. An IMF that a segment lacks counts as zero there.
pub fn choose_imf_count(segments: &[impl AsRef<[Relevance]>]) -> usize {
    let mean = |imf: usize, value: fn(&Relevance) -> f64| {
        let values = segments.iter().filter_map(|segment| segment.as_ref().get(imf)).map(value);
        values.sum::<f64>() / segments.len() as f64
    };
    let relevant = |&imf: &usize| {
        mean(imf, |r| r.correlation) >= MIN_CORRELATION
            && mean(imf, |r| r.energy_index) >= MIN_ENERGY_INDEX
    };
    let available = segments.iter().map(|segment| segment.as_ref().len()).max().unwrap_or(0);
    (0..available).rfind(relevant).map_or(1, |imf| imf + 1)
}
