//! Spectra of short stretches of a signal, and curves through values that are read from them.

use dsp::{Complex64, fft, hann};

/// Revolutions in a frame. Fewer blur a shaft's harmonics together, and more smear those of a sweep.
pub(super) const REVOLUTIONS: usize = 8;

/// The first `bins` of the transform of each frame of `len` samples, `hop` samples apart.
pub(super) fn frames(signal: &[f64], len: usize, hop: usize, bins: usize) -> Vec<Vec<Complex64>> {
    let window = hann(len);
    let transform = |frame: &[f64]| {
        let tapered: Vec<f64> = frame.iter().zip(&*window).map(|(x, w)| x * w).collect();
        fft::forward(tapered)[..bins].to_vec()
    };
    signal.windows(len).step_by(hop).map(transform).collect()
}

/// The straight line between the two values around a position. Beyond the ends it is level.
pub(super) fn between(values: &[f64], position: f64) -> f64 {
    let position = position.clamp(0.0, (values.len() - 1) as f64);
    let before = position as usize;
    let after = values.get(before + 1).unwrap_or(&values[before]);
    values[before] + (after - values[before]) * (position - before as f64)
}
