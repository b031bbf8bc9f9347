use std::fmt::Display;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The message names the file, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] recordings::Error),
    /// A signal, data set or stored file cannot serve.
    #[error("{name}: {message}")]
    Input {
        /// Its path or name.
        name: String,
        /// The cause and the remedy.
        message: String,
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
    pub(crate) fn input(name: impl Display, message: impl Display) -> Self {
        Self::Input { name: name.to_string(), message: message.to_string() }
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
