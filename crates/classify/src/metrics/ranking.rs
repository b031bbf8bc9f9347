//! The area under the receiver operating characteristic.

use faer::MatRef;

use super::defined_mean;
use crate::{
    Error, Result,
    samples::{Samples, check_labels},
};

/// The chance that a positive sample scores above a negative one, a tie counting half. `None`
/// unless both kinds occur.
pub fn auroc(scores: &[f64], is_positive: &[bool]) -> Result<Option<f64>> {
    if scores.len() != is_positive.len() {
        return Err(Error::Lengths { samples: scores.len(), labels: is_positive.len() });
    }
    if let Some(row) = scores.iter().position(|score| score.is_nan()) {
        return Err(Error::Value { row, column: 0, value: f64::NAN });
    }
    Ok(area(scores.iter().copied().zip(is_positive.iter().copied()).collect()))
}

/// The mean AUROC of each class against the rest, over the classes for which it is defined.
/// `scores` has a row per sample and a column per class.
pub fn macro_auroc(scores: MatRef<'_, f64>, labels: &[usize]) -> Result<Option<f64>> {
    let scores = Samples::new(scores)?;
    check_labels(labels, scores.len(), scores.width)?;
    Ok(defined_mean((0..scores.width).map(|class| {
        area(scores.rows().zip(labels).map(|(row, &label)| (row[class], label == class)).collect())
    })))
}

fn area(mut samples: Vec<(f64, bool)>) -> Option<f64> {
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut positives, mut negatives, mut wins) = (0.0, 0.0, 0.0);
    for tied in samples.chunk_by(|a, b| a.0 == b.0) {
        let tied_positives = tied.iter().filter(|sample| sample.1).count() as f64;
        let tied_negatives = tied.len() as f64 - tied_positives;
        wins += tied_positives * (negatives + tied_negatives / 2.0);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    (positives > 0.0 && negatives > 0.0).then(|| wins / (positives * negatives))
}
