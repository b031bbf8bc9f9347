//! What can be wrong with a signal or a setting, and the checks for it.

use crate::stats;

/// The largest factor by which a rate or a bandwidth may change.
pub const MAX_RATIO: f64 = 1000.0;

/// The most values (2 GiB) in a result that is many times its signal.
const MOST_VALUES: usize = 1 << 28;

/// Why a signal could not be processed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sample is NaN or infinite.
    #[error("sample {} is not a finite number; remove or fill the gap", .index + 1)]
    NotFinite {
        /// Position of the first such sample, from 0.
        index: usize,
    },
    /// The signal has too few samples.
    #[error("the signal has {len} samples, but at least {needed} are needed")]
    TooShort {
        /// Samples given.
        len: usize,
        /// Samples needed.
        needed: usize,
    },
    /// A setting is not finite or not in its range.
    #[error("{name} is {value}, but must be {expected}")]
    OutOfRange {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The values allowed.
        expected: &'static str,
    },
    /// Two sample rates are further apart than [`MAX_RATIO`].
    #[error(
        "cannot resample from {from} Hz to {to} Hz: they differ by more than a factor of {}; \
         check that both rates are in Hz",
        MAX_RATIO
    )]
    AbsurdRatio {
        /// The signal's rate.
        from: f64,
        /// The rate asked for.
        to: f64,
    },
    /// A tachometer channel has too few pulses, or they come at no steady pace.
    #[error("the tachometer channel holds no regular pulse train; check the choice of channel")]
    NoPulseTrain,
    /// No wavelet has this name.
    #[error(
        "there is no wavelet called {0:?}; choose haar, db1 to db20, sym2 to sym10 or coif1 to coif5"
    )]
    UnknownWavelet(String),
    /// The result would take more memory than is allowed.
    #[error(
        "the result would have {0} values, and the limit is {MOST_VALUES}; cut the signal into pieces"
    )]
    TooLarge(usize),
    /// The result does not fit in an `f64`.
    #[error("the result overflows; scale the signal down")]
    Overflow,
    /// A signal has nothing to deconvolve.
    #[error("the signal is constant; check the choice of channel")]
    Constant,
    /// Signals that belong together differ in length.
    #[error("the signals must have one length, but have {0} and {1} samples")]
    UnequalLengths(usize, usize),
}

/// Refuses a signal with fewer than `needed` samples, or with one that is NaN or infinite.
pub fn check_finite(signal: &[f64], needed: usize) -> Result<(), Error> {
    if signal.len() < needed {
        return Err(Error::TooShort { len: signal.len(), needed });
    }
    // A finite sum proves every term finite, and is much quicker than a search.
    if stats::sum_by(signal, |x| x).is_finite() {
        return Ok(());
    }
    signal
        .iter()
        .position(|x| !x.is_finite())
        .map_or(Ok(()), |index| Err(Error::NotFinite { index }))
}

/// Refuses a setting unless it is finite and `in_range`.
pub(crate) fn check_setting(
    name: &'static str,
    value: f64,
    in_range: bool,
    expected: &'static str,
) -> Result<(), Error> {
    if value.is_finite() && in_range {
        Ok(())
    } else {
        Err(Error::OutOfRange { name, value, expected })
    }
}

pub(crate) fn check_rate(rate: f64) -> Result<(), Error> {
    check_setting("the sample rate", rate, rate > 0.0, "a positive number of Hz")
}

pub(crate) fn check_size(values: usize) -> Result<(), Error> {
    if values > MOST_VALUES { Err(Error::TooLarge(values)) } else { Ok(()) }
}

/// Refuses a band unless it rises from 0 Hz or more to the Nyquist frequency or less.
pub(crate) fn check_band([low, high]: [f64; 2], rate: f64) -> Result<(), Error> {
    check_setting("the band's lower edge", low, low >= 0.0, "0 Hz or more")?;
    // A band that was worked out from the rate may pass its half by rounding.
    let is_held = high > low && high <= 0.5 * rate * (1.0 + 1e-9);
    check_setting(
        "the band's upper edge",
        high,
        is_held,
        "above the lower, and at most half the sample rate",
    )
}
