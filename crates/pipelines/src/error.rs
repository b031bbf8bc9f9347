use std::fmt::Display;
use std::ops::RangeInclusive;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The message names the file, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] recordings::Error),
    /// A measurement, data set or model file cannot serve.
    #[error("{name}: {message}")]
    Input {
        /// Its path or name.
        name: String,
        /// The cause and the remedy.
        message: String,
        /// See [`Error::setting`].
        setting: Option<&'static str>,
    },
    /// A pipeline's description is wrong.
    #[error("{0}")]
    Pipeline(String),
    /// See [`manifold::Error`].
    #[error("embedding: {0}")]
    Embedding(manifold::Error),
    /// See [`classify::Error`].
    #[error("classifier: {0}")]
    Classifier(classify::Error),
    /// [`Progress`](crate::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The setting that would mend it, such as "rpm", "bearing", "segment", "rate" or "channel".
    /// Messages name no flag or argument, so that each interface can add its own spelling.
    pub fn setting(&self) -> Option<&'static str> {
        match self {
            Self::File(error) => error.setting,
            Self::Input { setting, .. } => *setting,
            _ => None,
        }
    }

    pub(crate) fn mended_by(mut self, name: &'static str) -> Self {
        if let Self::Input { setting, .. } = &mut self {
            *setting = Some(name);
        }
        self
    }

    pub(crate) fn input(name: impl Display, message: impl Display) -> Self {
        Self::Input { name: name.to_string(), message: message.to_string(), setting: None }
    }

    pub(crate) fn undiagnosed(name: &str, error: &drivetrain::Error) -> Self {
        Self::Input { name: name.into(), message: error.to_string(), setting: error.setting() }
    }

    pub(crate) fn pipeline(message: impl Display) -> Self {
        Self::Pipeline(message.to_string())
    }
}

// Not `#[from]`, which would make the cause a source too, and so print it twice in a chain.
impl From<manifold::Error> for Error {
    fn from(error: manifold::Error) -> Self {
        Self::Embedding(error)
    }
}

impl From<classify::Error> for Error {
    fn from(error: classify::Error) -> Self {
        Self::Classifier(error)
    }
}

pub(crate) fn in_range<T>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()>
where
    T: PartialOrd + Display,
{
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::pipeline(format_args!("`{name}` must be from {least} to {most}, not {value}")))
}
