//! Classifiers for tables of features, and the metrics that judge them.
//!
//! [`Settings`] names a method and fits a [`Classifier`]. Matrices have a row per sample and labels
//! count from zero. The same data, settings and seed give the same bits on any number of threads.
//!
//! ```
//! use classify::{Settings, Svm, faer::mat, metrics::Confusion};
//!
//! let x = mat![[0.0, 0.1], [0.2, 0.0], [3.0, 2.9], [2.8, 3.1]];
//! let classifier = Settings::Svm(Svm::default()).fit(x.as_ref(), &[0, 0, 1, 1], 0)?;
//!
//! let predicted = classifier.predict(mat![[2.5, 2.5], [0.3, 0.3]].as_ref())?;
//! assert_eq!(Confusion::new(&[1, 0], &predicted, 2)?.accuracy(), 1.0);
//! # Ok::<(), classify::Error>(())
//! ```

mod bpnn;
mod bpnn_svm;
mod classifier;
mod error;
mod kmeans;
mod knn;
mod lanes;
mod lbfgs;
mod logistic;
pub mod metrics;
mod prototypes;
mod pso;
mod samples;
mod scaler;
mod stratify;
mod svm;

pub use bpnn::Bpnn;
pub use bpnn_svm::BpnnSvm;
pub use classifier::{Classifier, Settings};
pub use error::{Error, Result};
pub use faer;
pub use knn::Knn;
pub use logistic::Logistic;
pub use prototypes::Prototypes;
pub use pso::{Minimum, Swarm};
pub use stratify::stratified_folds;
pub use svm::Svm;

/// The most classes that anything here accepts. Labels must be below it.
pub const MAX_CLASSES: usize = 1000;
