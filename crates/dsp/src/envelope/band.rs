//! The envelope spectrum of one band.

use super::{Demodulator, Lines, whiten::whiten};
use crate::error::{check_band, check_rate, check_setting};
use crate::{Error, Spectrum, amplitude_spectrum, check_finite, fft, stats};

/// Whitening takes this share of the spectrum as the widest spacing of a fault's lines: 94 Hz at 12 kHz.
const SPACING: usize = 64;

/// What to demodulate. The default is the envelope of the whole signal.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Demodulation {
    /// The band's edges in Hz.
    pub band: Option<[f64; 2]>,
    /// Whether the envelope is squared, which adds no harmonics of its own.
    pub squared: bool,
    /// Whether tones and resonances are flattened first, as in [`Envelopes`](super::Envelopes). The
    /// envelope is then divided by its mean, so that a line's amplitude is its depth.
    pub whiten: bool,
}

impl Demodulation {
    /// The [amplitude spectrum](amplitude_spectrum) of the envelope, up to the band's width or half the
    /// rate. A carrier of amplitude A that swings by a share m reads A m, unless it is squared.
    pub fn spectrum(&self, signal: &[f64], rate: f64) -> Result<Spectrum, Error> {
        check_rate(rate)?;
        check_finite(signal, 8)?;
        let [low, high] = self.band.unwrap_or([0.0, rate / 2.0]);
        check_band([low, high], rate)?;
        let (len, scale, mean) = (signal.len(), stats::unit_scale(signal), stats::mean(signal));
        let mut bins = fft::forward(Vec::from_iter(signal.iter().map(|x| (x - mean) * scale)));
        // The analytic signal doubles every bin but this one.
        if len.is_multiple_of(2) {
            bins[len / 2] *= 0.5;
        }
        if self.whiten {
            whiten(&mut bins, len / 2 / SPACING, Lines::Removed);
        }
        let resolution = rate / len as f64;
        let [first, last] =
            [low, high].map(|edge| ((edge / resolution).round() as usize).min(len / 2));
        check_setting(
            "the band's width",
            high - low,
            last >= first + 3,
            "three lines of the spectrum or more",
        )?;
        // Twice as many steps as the square needs, since its root has harmonics.
        let steps = fft::quick_len(4 * (last - first + 1)).min(len);
        let mut demodulator = Demodulator::default();
        let squared = demodulator.squared_envelope(&bins[first..=last], steps).iter();
        let envelope = Vec::from_iter(squared.map(|&x| if self.squared { x } else { x.sqrt() }));
        let gain = match self.whiten {
            true => stats::ratio(1.0, stats::mean(&envelope)),
            false => (2.0 / len as f64 / scale).powi(1 + i32::from(self.squared)),
        };
        let mut values = amplitude_spectrum(&envelope, rate)?.values;
        values.truncate(last - first + 1);
        values.iter_mut().for_each(|value| *value *= gain);
        check_finite(&values, 0).map_err(|_| Error::Overflow)?;
        Ok(Spectrum { resolution, values })
    }
}
