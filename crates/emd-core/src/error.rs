/// Why a signal could not be decomposed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// There are no samples.
    #[error("the signal is empty; give it at least one sample")]
    Empty,
    /// A sample is NaN or infinite.
    #[error("the sample at index {index} is {value}; remove or fill in such values first")]
    NotFinite {
        /// Position of the first such sample, from 0.
        index: usize,
        /// Its value.
        value: f64,
    },
    /// The modes of a signal near the largest `f64` do not fit in one.
    #[error("the modes overflow; scale the signal down")]
    Overflow,
    /// A setting is out of range.
    #[error("`{name}` must be from {min} to {max}, not {value}")]
    Setting {
        /// The field of [`crate::Settings`].
        name: &'static str,
        /// What it was set to.
        value: f64,
        /// The least it may be.
        min: f64,
        /// The most it may be.
        max: f64,
    },
    /// VMD was not told the number of IMFs.
    #[error("VMD cannot tell how many modes there are; give `imfs`")]
    NoCount,
    /// The number of wavelet packets is no power of two.
    #[error("wavelet packets halve every band, so `imfs` must be 2, 4, 8, 16, 32 or 64, not {0}")]
    UnevenBands(usize),
    /// The wavelet is unknown, or the signal too short for it.
    #[error(transparent)]
    Wavelet(#[from] dsp::Error),
    /// The work would need more memory than the limit allows.
    #[error(
        "{samples} samples are too many for these settings, which allow {limit}; \
         split the signal, or ask for fewer IMFs or trials"
    )]
    TooLong {
        /// The signal's length.
        samples: usize,
        /// The most that these settings take.
        limit: usize,
    },
    /// The signal does not have the length that the plan was made for.
    #[error("the plan is for {expected} samples but the signal has {found}; make a plan for it")]
    WrongLength {
        /// The plan's length.
        expected: usize,
        /// The signal's length.
        found: usize,
    },
    /// The caller asked to stop.
    #[error("the decomposition was cancelled")]
    Cancelled,
}

/// Told the share done; answers whether to go on, or else [`Error::Cancelled`].
pub(crate) type Watch<'a> = &'a (dyn Fn(f64) -> bool + Sync);
