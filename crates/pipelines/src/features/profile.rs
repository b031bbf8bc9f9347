//! The shape of a segment's spectrum, how impulsive its parts are, and its level.

use dsp::fft::{self, FftDirection};
use dsp::{Complex64, stats};
use serde::{Deserialize, Serialize};

use super::{BandEnergies, band_levels};

/// Wide bands, since a narrow one smears impacts out.
const KURTOSIS_BANDS: usize = 4;

/// Log band energies less their mean, the envelope's kurtosis in four wide bands, and the RMS in dB.
///
/// Speed and load change the level of every band at once. Kept apart, the level counts as one
/// feature and not as all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpectralProfile {
    /// How many bands give the shape. Default: 56.
    pub bands: usize,
    /// Where the last one ends, as a share of the Nyquist frequency. Default: 0.88.
    pub top: f64,
}

impl Default for SpectralProfile {
    fn default() -> Self {
        Self { bands: 56, top: 0.88 }
    }
}

impl SpectralProfile {
    pub(super) fn names(&self) -> Vec<String> {
        let shape = (1..=self.bands).map(|n| format!("shape{n}_db"));
        let kurtosis = (1..=KURTOSIS_BANDS).map(|n| format!("log_kurtosis{n}"));
        shape.chain(kurtosis).chain(["level_db".to_owned()]).collect()
    }

    pub(super) fn append(&self, samples: &[f64], row: &mut Vec<f64>) -> Result<(), dsp::Error> {
        let levels = band_levels(samples, &BandEnergies { bands: self.bands, top: self.top })?;
        let mean = stats::mean(&levels);
        row.extend(levels.iter().map(|level| level - mean));
        let bins = fft::forward(stats::standardised(samples));
        let width = (self.top * (bins.len() - 1) as f64) as usize / KURTOSIS_BANDS;
        let band = |n: usize| &bins[1 + n * width..][..width];
        row.extend((0..KURTOSIS_BANDS).map(|n| envelope_kurtosis(band(n)).max(1.0).ln()));
        row.push(20.0 * stats::sd(samples).max(f64::MIN_POSITIVE).log10());
        Ok(())
    }
}

/// 1 for a tone, 2 for Gaussian noise and more for impacts.
fn envelope_kurtosis(band: &[Complex64]) -> f64 {
    let mut analytic = band.to_vec();
    analytic.resize((2 * band.len()).next_power_of_two(), Complex64::ZERO);
    fft::plan_complex(analytic.len(), FftDirection::Inverse).process(&mut analytic);
    let power: Vec<f64> = analytic.iter().map(Complex64::norm_sqr).collect();
    stats::ratio(stats::rms(&power), stats::mean(&power)).powi(2)
}
