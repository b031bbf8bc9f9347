//! Empirical mode decomposition (EMD), its ensemble forms EEMD, CEEMDAN and ICEEMDAN, and its rivals:
//! variational mode decomposition (VMD) and the bands of wavelet packets.
//!
//! ```
//! use emd_core::{Method, Settings};
//!
//! let signal: Vec<f64> = (0..1024).map(f64::from).map(|t| t.sin() + (t / 20.0).sin()).collect();
//! let settings = Settings { method: Method::Eemd, imfs: Some(5), ..Settings::default() };
//! let modes = emd_core::decompose(&signal, &settings)?;
//!
//! assert_eq!(modes.imfs().len(), 5);
//! let rebuilt = modes.imfs().map(|imf| imf[100]).sum::<f64>() + modes.residue()[100];
//! assert!((rebuilt - signal[100]).abs() < 1e-12);
//! # Ok::<(), emd_core::Error>(())
//! ```
//!
//! For many signals of one length, make one [`Plan`] and give each thread a [`Scratch`]. A result
//! depends only on the signal and the settings, bit for bit, on any number of threads.

mod ensemble;
mod error;
mod modes;
mod noise;
#[cfg(test)]
mod plain;
mod plan;
mod settings;
mod sift;
mod vmd;

pub use ensemble::Scratch;
pub use error::Error;
pub use modes::Modes;
pub use plan::Plan;
pub use settings::{Method, Settings, Stop};
pub use vmd::Vmd;

/// Decomposes one signal, on all threads of the current rayon pool.
pub fn decompose(signal: &[f64], settings: &Settings) -> Result<Modes, Error> {
    decompose_watched(signal, settings, |_| true)
}

/// Like [`decompose`], but calls `watch` with the share done (0 to 1) as the work goes on, from
/// any thread. Once it returns `false`, the work ends with [`Error::Cancelled`].
pub fn decompose_watched(
    signal: &[f64],
    settings: &Settings,
    watch: impl Fn(f64) -> bool + Sync,
) -> Result<Modes, Error> {
    Plan::for_one_signal(settings, signal.len())?.decompose_in_parallel(signal, &watch)
}
