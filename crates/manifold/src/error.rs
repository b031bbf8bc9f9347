/// The result of fitting or applying an embedding.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an embedding could not be fitted or applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("the embedding's `{name}` is {value}; it must be from {min:?} to {max:?}")]
    Setting {
        /// The setting's key.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least value allowed.
        min: f64,
        /// The greatest value allowed.
        max: f64,
    },
    /// The training matrix has no rows or no columns.
    #[error("an embedding needs at least one sample and one feature to learn from")]
    Empty,
    /// The input holds NaN or an infinity.
    #[error("row {row}, column {column} (from 0) is NaN or infinite; remove or replace it")]
    NotFinite {
        /// The sample, from 0.
        row: usize,
        /// The feature, from 0.
        column: usize,
    },
    /// A supervised method was not given a label for each row.
    #[error("LDA needs one label for each of the {rows} samples, but got {labels}")]
    Labels {
        /// The number of samples.
        rows: usize,
        /// The number of labels.
        labels: usize,
    },
    /// The input's width is not that of the training data.
    #[error("the embedding was fitted on {expected} features, but got {found}")]
    Features {
        /// The width of the training data.
        expected: usize,
        /// The width of the input.
        found: usize,
    },
    /// Finite input overflowed, or an eigendecomposition failed.
    #[error("the values are too extreme to embed; standardise the features")]
    Numerical,
    /// A stored embedding is inconsistent.
    #[error("the stored embedding is damaged; restore it or train it again")]
    Damaged,
}
