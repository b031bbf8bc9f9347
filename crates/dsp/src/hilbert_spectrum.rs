//! Instantaneous amplitude and frequency of modes, and their spread over time and frequency.

use std::f64::consts::TAU;

use crate::error::{check_rate, check_setting};
use crate::{Error, Spectrum, analytic_signal, check_finite, stats};

const MAX_CELLS: usize = 100_000_000;

/// The amplitude and frequency of a mode at each of its samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Instantaneous {
    /// The envelope.
    pub amplitude: Vec<f64>,
    /// The central difference of the unwrapped phase (one-sided at the ends), in Hz. It can be
    /// negative where the signal is not a single mode.
    pub frequency: Vec<f64>,
}

/// The instantaneous amplitude and frequency of one mode, from its analytic signal.
pub fn instantaneous(mode: &[f64], rate: f64) -> Result<Instantaneous, Error> {
    check_rate(rate)?;
    check_finite(mode, 2)?;
    let scale = stats::unit_scale(mode);
    let mut analytic = analytic_signal(mode);
    analytic.iter_mut().for_each(|z| *z *= scale);
    // Adding zero clears the sign of a zero, which would read as half a turn.
    let steps: Vec<f64> =
        analytic.windows(2).map(|z| (z[1] * z[0].conj() + 0.0).arg() * rate / TAU).collect();
    let last = steps.len() - 1;
    Ok(Instantaneous {
        amplitude: analytic.iter().map(|z| z.norm_sqr().sqrt() / scale).collect(),
        frequency: (0..mode.len())
            .map(|i| steps[i.saturating_sub(1)].midpoint(steps[i.min(last)]))
            .collect(),
    })
}

/// The amplitude of a set of modes over time and frequency.
#[derive(Debug, Clone, PartialEq)]
pub struct HilbertSpectrum {
    /// Seconds from the start of one frame to the next.
    pub frame_duration: f64,
    /// For each stretch of time, the mean amplitude at each frequency from 0 Hz to the Nyquist
    /// frequency.
    pub frames: Vec<Spectrum>,
    /// The mean amplitude at each frequency over the whole signal.
    pub marginal: Spectrum,
}

/// The Hilbert spectrum of modes of one length, on a grid of `frames` (at most one a sample) by
/// `bins`. Each sample of each mode adds its amplitude to the nearest bin, unless its frequency is
/// negative.
pub fn hilbert_spectrum(
    modes: impl IntoIterator<Item = impl AsRef<[f64]>>,
    rate: f64,
    frames: usize,
    bins: usize,
) -> Result<HilbertSpectrum, Error> {
    let mut modes = modes.into_iter().peekable();
    let len = modes.peek().map_or(0, |mode| mode.as_ref().len());
    if len == 0 {
        return Err(Error::TooShort { len, needed: 2 });
    }
    let frames = frames.min(len);
    let cells = frames.saturating_mul(bins);
    check_setting("the number of frames", frames as f64, frames >= 1, "at least 1")?;
    check_setting("the number of bins", bins as f64, bins >= 2, "at least 2")?;
    check_setting("frames times bins", cells as f64, cells <= MAX_CELLS, "at most 100 million")?;

    let mut marginal =
        Spectrum { resolution: rate / 2.0 / (bins - 1) as f64, values: vec![0.0; bins] };
    let mut grid = vec![marginal.clone(); frames];
    for mode in modes {
        if mode.as_ref().len() != len {
            return Err(Error::UnequalLengths(len, mode.as_ref().len()));
        }
        let Instantaneous { amplitude, frequency } = instantaneous(mode.as_ref(), rate)?;
        for (index, frame) in grid.iter_mut().enumerate() {
            let samples = index * len / frames..(index + 1) * len / frames;
            for i in samples.clone().filter(|&i| frequency[i] >= 0.0) {
                let bin = frame.bin(frequency[i]);
                frame.values[bin] += amplitude[i] / samples.len() as f64;
                marginal.values[bin] += amplitude[i] / len as f64;
            }
        }
    }
    Ok(HilbertSpectrum {
        frame_duration: len as f64 / frames as f64 / rate,
        frames: grid,
        marginal,
    })
}
