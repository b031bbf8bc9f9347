//! Segments → features → embedding → classifier, with model files, evaluation and monitoring.
//!
//! A [`Pipeline`] describes the stages, a [`Dataset`] holds labelled signals, and a [`Model`] is
//! what one learns from the other.
//!
//! ```
//! use drivetrain::rig::bearing_conditions;
//! use pipelines::{Dataset, Model, Pipeline, Signal};
//!
//! let conditions = bearing_conditions();
//! let record = |class: usize, seed| {
//!     let rig = &conditions[class].rig;
//!     rig.record(20_480, seed).map(|made| Signal::new("simulated", made.vibration, rig.rate))
//! };
//! let mut dataset = Dataset::default();
//! for (class, condition) in conditions.iter().enumerate() {
//!     dataset.push(record(class, 1)?, condition.label, None);
//! }
//! let model = Model::train(&Pipeline::load("robust")?, &dataset, &())?;
//! assert_eq!(model.diagnose(&record(1, 2)?, &())?.verdict, "inner");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To fit many pipelines on features that are computed once, use [`Extractor`] and [`Learner`].

mod dataset;
mod error;
mod evaluation;
mod familiarity;
pub mod features;
mod folds;
mod input;
mod learner;
mod map;
mod model;
pub mod monitor;
mod pipeline;
mod progress;
mod search;
mod speed;
mod stored;
pub mod untrained;

pub use dataset::{Dataset, Member};
pub use error::{Error, Result};
pub use evaluation::{Evaluation, evaluate};
pub use features::{Extractor, FeatureTable, Features, Framing};
pub use folds::Part;
pub use input::{Hints, Signal};
pub use learner::{Learner, Training};
pub use model::{Model, UNKNOWN, Verdict};
pub use pipeline::{PRESETS, Pipeline};
pub use progress::Progress;
pub use search::Search;
pub use speed::SpeedTrace;
