//! What can keep a diagnosis from being made.

use machine::check_range;
use measurement::ByAngle;

/// Why a measurement, or the description of its machine, cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The measurement has no speed.
    #[error("the shaft speed is not known; give it, or a channel with a tachometer")]
    NoSpeed,
    /// A fault or an analysis needs something that was not given.
    #[error("{0} must be given")]
    Missing(&'static str),
    /// A part or a setting is not plausible.
    #[error(transparent)]
    Description(#[from] machine::Error),
    /// A channel cannot be processed.
    #[error(transparent)]
    Signal(#[from] measurement::Error),
}

impl Error {
    /// The setting that would mend it, by a name that each interface spells its own way.
    pub fn setting(&self) -> Option<&'static str> {
        match self {
            Self::NoSpeed => Some("rpm"),
            _ => None,
        }
    }
}

impl From<dsp::Error> for Error {
    fn from(error: dsp::Error) -> Self {
        Self::Signal(error.into())
    }
}

/// Checks that the samples are finite, and their rate and speed physically sensible.
pub(crate) fn check_signal(by_angle: &ByAngle) -> Result<(), Error> {
    check_range("the speed in rpm", 60.0 * by_angle.hz, 0.05..=2e6)?;
    check_range("the sample rate in Hz", by_angle.per_revolution * by_angle.hz, 0.5..=1e9)?;
    Ok(dsp::check_finite(&by_angle.samples, 0)?)
}
