//! How good a classification, a ranking or an embedding's clusters are. A figure that the data
//! leaves undefined is `None`, never zero or NaN.

mod clusters;
mod confusion;
mod matching;
mod ranking;
mod resampling;

pub use clusters::{kmeans_agreement, silhouette};
pub use confusion::{ClassScores, Confusion, accuracy};
pub use ranking::{auroc, macro_auroc};
pub use resampling::{Spread, corrected_t_test, holm};

/// The mean of the values that are defined.
fn defined_mean(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let defined: Vec<f64> = values.flatten().collect();
    (!defined.is_empty()).then(|| defined.iter().sum::<f64>() / defined.len() as f64)
}
