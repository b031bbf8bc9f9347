//! What was measured on a case.

use classify::metrics::Spread;
use pipelines::Tally;
use serde::Serialize;

use super::cases::{Case, Scoring};
use super::contenders::Stages;
use super::exhibit::Exhibit;
use super::monitoring::Life;
use super::points::Points;

pub const ACCURACY: &str = "accuracy";
/// The shares of the test recordings whose verdict is right, wrong and `unknown`.
pub const VERDICTS: [&str; 3] = ["verdicts_right", "verdicts_wrong", "verdicts_unknown"];
pub const MACRO_AUROC: &str = "macro_auroc";
pub const SILHOUETTE: &str = "silhouette";
pub const KMEANS_AGREEMENT: &str = "kmeans_agreement";

/// The name of the accuracy on a test with noise at `snr` dB, or with none.
pub fn accuracy_at(snr: Option<i32>) -> String {
    snr.map_or_else(|| format!("{ACCURACY}_clean"), |snr| format!("{ACCURACY}_{snr}db"))
}

/// The name of the AUROC of one class against the rest.
pub fn auroc_of(label: &str) -> String {
    format!("auroc_{label}")
}

/// A metric over a case's folds or seeds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub mean: f64,
    /// The sample standard deviation.
    pub sd: f64,
    pub runs: usize,
}

impl Summary {
    /// Rounds to six decimals, so that equal runs have no spread.
    pub fn of(values: &[f64]) -> Self {
        let Spread { mean, sd, runs } = Spread::of(values).unwrap_or_default();
        let [mean, sd] = [mean, sd].map(|value| (value * 1e6).round() / 1e6);
        Self { mean, sd, runs }
    }
}

/// One pipeline's results on one case.
#[derive(Debug)]
pub struct Scored {
    pub name: String,
    /// Its place in the cross of methods, if it has one.
    pub stages: Option<Stages>,
    pub metrics: Vec<(String, Summary)>,
    /// Test segments by true and predicted class, summed over the runs of the headline metric.
    pub confusion: Vec<Vec<usize>>,
    /// The verdicts that users would get on the test recordings, summed likewise.
    pub verdicts: Option<Tally>,
    /// The first split's training and test segments in the embedding, on the papers' own cases.
    pub embedded: Option<[Points; 2]>,
}

impl Scored {
    pub fn metric(&self, name: &str) -> Option<Summary> {
        self.metrics.iter().find(|(other, _)| other == name).map(|&(_, summary)| summary)
    }
}

pub struct Outcome {
    pub case: &'static Case,
    pub labels: Vec<String>,
    /// The noise levels of the tests, rising.
    pub snrs: Vec<i32>,
    pub rows: Vec<Scored>,
    pub exhibit: Option<Exhibit>,
}

impl Outcome {
    pub fn named(&self, name: &str) -> Option<&Scored> {
        self.rows.iter().find(|row| row.name == name)
    }

    pub fn with_stages(&self, stages: Stages) -> Option<&Scored> {
        self.rows.iter().find(|row| row.stages == Some(stages))
    }

    /// The headline metric of a row.
    pub fn score(&self, row: &Scored) -> Summary {
        row.metric(self.case.scoring.metric()).expect("every row has its case's metric")
    }

    /// What guessing scores.
    pub fn chance(&self) -> f64 {
        match self.case.scoring {
            Scoring::Accuracy => 1.0 / self.labels.len() as f64,
            Scoring::Detection => 0.5,
        }
    }
}

impl Scoring {
    /// The name of the headline metric.
    pub fn metric(self) -> &'static str {
        match self {
            Self::Accuracy => ACCURACY,
            Self::Detection => MACRO_AUROC,
        }
    }
}

/// A case that could not be run.
pub struct Skipped {
    pub case: String,
    pub reason: String,
}

/// Everything that a run found.
#[derive(Default)]
pub struct Findings {
    pub outcomes: Vec<Outcome>,
    pub lives: Vec<Life>,
    pub skipped: Vec<Skipped>,
}
