//! The analytic signal, by the discrete Fourier transform of the whole signal without padding.

use crate::{Complex64, fft, stats};

/// The Hilbert transform: every frequency delayed by a quarter of its period.
pub fn hilbert_transform(signal: &[f64]) -> Vec<f64> {
    let mut bins = fft::forward(signal);
    let norm = 1.0 / signal.len() as f64;
    // This leaves the mean and the Nyquist bin imaginary, so the inverse drops them, as it should.
    for bin in &mut bins {
        *bin = Complex64::new(bin.im * norm, -bin.re * norm);
    }
    fft::inverse(bins, signal.len())
}

/// The signal plus i times its Hilbert transform.
pub fn analytic_signal(signal: &[f64]) -> Vec<Complex64> {
    signal.iter().zip(hilbert_transform(signal)).map(|(&re, im)| Complex64::new(re, im)).collect()
}

/// The magnitude of the analytic signal. The signal's mean is not removed.
pub fn envelope(signal: &[f64]) -> Vec<f64> {
    let scale = stats::unit_scale(signal);
    let unscale = scale.recip();
    let mut envelope = hilbert_transform(signal);
    for (out, &sample) in envelope.iter_mut().zip(signal) {
        *out = Complex64::new(sample * scale, *out * scale).norm_sqr().sqrt() * unscale;
    }
    envelope
}
