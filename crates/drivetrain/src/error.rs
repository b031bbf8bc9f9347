use std::ops::RangeInclusive;

/// Why a description of a machine, or a signal, cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite, or outside what is physically sensible.
    #[error("{name} is {value}, but must be from {low} to {high}")]
    OutOfRange {
        /// What the number stands for.
        name: &'static str,
        /// The number given.
        value: f64,
        /// The least allowed.
        low: f64,
        /// The most allowed.
        high: f64,
    },
    /// The catalogue has no such bearing.
    #[error(
        "bearing {0:?} is not in the catalogue ({names}); give its geometry, as in \
         elements=9,diameter=7.94,pitch=39.04,angle=0, or its fault orders",
        names = crate::CATALOGUE.map(|(name, _)| name).join(", ")
    )]
    UnknownBearing(String),
    /// Text does not describe what it should.
    #[error("cannot read {text:?}: {cause}; write it as in {example}")]
    Unreadable {
        /// The text given.
        text: String,
        /// What is wrong with it.
        cause: String,
        /// A well-formed text.
        example: &'static str,
    },
    /// A fault or an analysis needs kinematics that were not given.
    #[error("{0} must be given")]
    Missing(&'static str),
    /// A channel cannot be processed.
    #[error(transparent)]
    Signal(#[from] dsp::Error),
}

/// The one gate for numbers: finite and in range.
pub(crate) fn check(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange { name, value, low: *range.start(), high: *range.end() })
    }
}

pub(crate) fn check_rate(rate: f64) -> Result<(), Error> {
    check("the sample rate in Hz", rate, 1.0..=1e8)
}

pub(crate) fn check_rpm(rpm: f64) -> Result<(), Error> {
    check("the speed in rpm", rpm, 0.1..=1e6)
}
