//! Envelope and cyclostationary analysis, deconvolution, wavelet packets, spectra, resampling, order
//! tracking and statistics of sampled signals.
//!
//! Rates and frequencies are in Hz. Functions that return a `Result` refuse NaN and infinite
//! samples; the others pass them on, so call [`check_finite`] on input that you don't trust.
//!
//! ```
//! use std::f64::consts::TAU;
//!
//! // A 3 kHz resonance whose amplitude swings 90 times a second.
//! let signal: Vec<f64> = (0..48_000)
//!     .map(|i| f64::from(i) / 48_000.0)
//!     .map(|t| (1.0 + 0.5 * (TAU * 90.0 * t).cos()) * (TAU * 3000.0 * t).cos())
//!     .collect();
//! let signal = dsp::resample(&signal, 48_000.0, 12_000.0)?;
//! let spectrum = dsp::amplitude_spectrum(&dsp::envelope(&signal), 12_000.0)?;
//! assert!((spectrum.values[spectrum.bin(90.0)] - 0.5).abs() < 1e-3);
//! # Ok::<(), dsp::Error>(())
//! ```

mod analytic;
mod calculus;
mod coherence;
mod condition;
mod correlation;
mod decimate;
mod deconvolution;
pub mod envelope;
mod error;
pub mod fft;
mod hilbert_spectrum;
mod kurtogram;
mod order;
mod resample;
mod spectrum;
pub mod stats;
mod synchronous;
mod wavelet;

pub use analytic::{analytic_signal, envelope, hilbert_transform};
pub use calculus::{band_rms, derivative};
pub use coherence::{SpectralCoherence, spectral_coherence};
pub use condition::{Condition, condition};
pub use decimate::decimate;
pub use deconvolution::{Deconvolved, Med, Momeda};
pub use error::{Error, MAX_RATIO, check_finite};
pub use hilbert_spectrum::{HilbertSpectrum, Instantaneous, hilbert_spectrum, instantaneous};
pub use kurtogram::{Kurtogram, KurtogramRow, kurtogram};
pub use order::ShaftAngle;
pub use resample::{TRANSPARENT_FRACTION, low_pass, resample};
pub use rustfft::num_complex::Complex64;
pub use spectrum::{Spectrum, amplitude_spectrum, hann, welch};
pub use synchronous::synchronous_harmonics;
pub use wavelet::{Wavelet, WaveletPackets};
