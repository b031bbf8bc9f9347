//! Predicted labels against true ones.

use serde::Serialize;

use super::defined_mean;
use crate::{MAX_CLASSES, Result, error::in_range, samples::check_labels};

/// The share of predictions that are right.
pub fn accuracy(truth: &[usize], predicted: &[usize]) -> Result<f64> {
    check_labels(truth, predicted.len(), usize::MAX)?;
    Ok(truth.iter().zip(predicted).filter(|(a, b)| a == b).count() as f64 / truth.len() as f64)
}

/// A confusion matrix of at least one sample.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Confusion {
    counts: Vec<Vec<usize>>,
}

/// How well one class is recognised.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ClassScores {
    /// The number of samples that are of the class.
    pub support: usize,
    /// The share of its predictions that are right; `None` if it was never predicted.
    pub precision: Option<f64>,
    /// The share of its samples that were found; `None` if it has none.
    pub recall: Option<f64>,
    /// Their harmonic mean; `None` if the class neither occurred nor was predicted.
    pub f1: Option<f64>,
}

impl Confusion {
    /// Counts each pair of true and predicted label. Both must be below `classes`.
    pub fn new(truth: &[usize], predicted: &[usize], classes: usize) -> Result<Self> {
        // One more than a classifier can have leaves room for a verdict of "unknown".
        in_range("classes", classes, 1..=MAX_CLASSES + 1)?;
        check_labels(truth, predicted.len(), classes)?;
        check_labels(predicted, truth.len(), classes)?;
        let mut counts = vec![vec![0; classes]; classes];
        truth.iter().zip(predicted).for_each(|(&truth, &predicted)| counts[truth][predicted] += 1);
        Ok(Self { counts })
    }

    /// A row for each true class and a column for each predicted one.
    pub fn counts(&self) -> &[Vec<usize>] {
        &self.counts
    }

    /// The share of predictions that are right.
    pub fn accuracy(&self) -> f64 {
        let right: usize = self.counts.iter().enumerate().map(|(class, row)| row[class]).sum();
        right as f64 / self.counts.iter().flatten().sum::<usize>() as f64
    }

    /// The scores of each class.
    pub fn per_class(&self) -> Vec<ClassScores> {
        let ratio = |part: usize, whole: usize| (whole > 0).then(|| part as f64 / whole as f64);
        let scores = |(class, row): (usize, &Vec<usize>)| {
            let (right, support) = (row[class], row.iter().sum());
            let predicted = self.counts.iter().map(|row| row[class]).sum();
            ClassScores {
                support,
                precision: ratio(right, predicted),
                recall: ratio(right, support),
                f1: ratio(2 * right, support + predicted),
            }
        };
        self.counts.iter().enumerate().map(scores).collect()
    }

    /// The mean recall of the classes that occur.
    pub fn balanced_accuracy(&self) -> f64 {
        self.mean_of(|scores| scores.recall)
    }

    /// The mean F1 of the classes that occur or are predicted.
    pub fn macro_f1(&self) -> f64 {
        self.mean_of(|scores| scores.f1)
    }

    fn mean_of(&self, score: fn(ClassScores) -> Option<f64>) -> f64 {
        defined_mean(self.per_class().into_iter().map(score)).expect("some class has a sample")
    }
}
