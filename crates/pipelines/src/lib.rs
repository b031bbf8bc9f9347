//! Segments → features → embedding → classifier, with model files and evaluation.
//!
//! A [`Pipeline`] describes the stages, a [`Dataset`] holds labelled measurements, and a [`Model`]
//! is what one learns from the other. An [`Answer`] joins a model's verdict to the untrained one.
//!
//! ```
//! use drivetrain::rig::bearing_conditions;
//! use machine::Machine;
//! use measurement::Measurement;
//! use pipelines::{Dataset, Model, Pipeline};
//!
//! let conditions = bearing_conditions();
//! let record = |class: usize, seed| {
//!     let rig = &conditions[class].rig;
//!     rig.record(20_480, seed).map(|made| Measurement::new("simulated", made.vibration, rig.rate))
//! };
//! let mut dataset = Dataset::default();
//! for (class, condition) in conditions.iter().enumerate() {
//!     dataset.push(record(class, 1)?, Machine::default(), condition.label, None)?;
//! }
//! let model = Model::train(&Pipeline::load("robust")?, &dataset, &())?;
//! assert_eq!(model.diagnose(&record(1, 2)?, &Machine::default(), &())?.verdict, "inner");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Study`] tests several methods on the same folds, and a [`Comparison`] sets them side by side. To fit
//! many pipelines on features that are computed once, use [`Extractor`], [`Learner`] and
//! [`Judge`].

mod answer;
mod calibration;
mod comparison;
mod dataset;
mod error;
mod evaluation;
mod familiarity;
pub mod features;
mod file;
mod folds;
mod input;
mod judge;
mod learner;
mod map;
mod model;
mod opinion;
mod pipeline;
mod progress;
mod reference;
mod search;
mod study;
mod summary;
mod tally;
mod training;
mod tuning;
mod verdict;

pub use answer::{Answer, Judgement};
pub use calibration::Trials;
pub use comparison::{Comparison, FoldScores, Scores};
pub use dataset::{Dataset, Member};
pub use error::{Error, Result};
pub use evaluation::{Evaluation, Tested, evaluate};
pub use features::{Extractor, FeatureTable, Features, Framing};
pub use folds::Part;
pub use judge::Judge;
pub use learner::Learner;
pub use model::Model;
pub use pipeline::{PRESETS, Pipeline};
pub use progress::Progress;
pub use reference::{References, profile_of};
pub use search::Search;
pub use study::{Fold, Prediction, Predictions, Protocol, Study};
pub use summary::{Flawed, TrainingSummary};
pub use tally::{SURE, Tally};
pub use training::Training;
pub use verdict::{UNKNOWN, Verdict};
