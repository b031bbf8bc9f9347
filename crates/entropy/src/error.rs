//! Why an entropy could not be computed.

use std::ops::RangeInclusive;

/// Why an entropy could not be computed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The signal is too short or not finite, or its IMFs differ from it in length.
    #[error(transparent)]
    Signal(#[from] dsp::Error),
    /// A setting is not finite or not in its range.
    #[error("{name} is {value}, but must be from {} to {}", .range.start(), .range.end())]
    OutOfRange {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The values allowed.
        range: RangeInclusive<f64>,
    },
    /// The signal is too long for an entropy that compares every pair of templates.
    #[error(
        "the signal has {len} samples, but this entropy takes at most {limit}; cut it into segments"
    )]
    TooLong {
        /// Samples given.
        len: usize,
        /// Samples allowed.
        limit: usize,
    },
    /// No measure has this name.
    #[error(
        "there is no entropy called {0:?}; choose from envelope, permutation, sample, fuzzy, \
         dispersion, spectral, approximate"
    )]
    UnknownMeasure(String),
    /// This entropy counts nothing that could be pooled.
    #[error(
        "{0} entropy has no refined composite form; choose sample, fuzzy, permutation or dispersion"
    )]
    NoComposite(&'static str),
}

pub(crate) fn check_number(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::OutOfRange { name, value, range }) }
}

pub(crate) fn check_count(
    name: &'static str,
    value: usize,
    range: RangeInclusive<u32>,
) -> Result<(), Error> {
    check_number(name, value as f64, f64::from(*range.start())..=f64::from(*range.end()))
}

pub(crate) fn check_embedding(
    order: usize,
    orders: RangeInclusive<u32>,
    delay: usize,
) -> Result<(), Error> {
    check_count("order", order, orders)?;
    check_count("delay", delay, 1..=1_000_000)
}
