//! What the scores of several folds say together.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A score over some runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; 0 for a single run.
    pub sd: f64,
    /// How many runs have the score.
    pub runs: usize,
}

impl Spread {
    /// `None` without values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (runs, first) = (values.len(), values.first()?);
        // From the first, so that equal values have no spread.
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / runs as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self { mean, sd: (squares / (runs.max(2) - 1) as f64).sqrt(), runs })
    }
}

/// The two-sided p-value that two methods score alike, from their `differences` on the folds of a
/// cross-validation in so many `folds`, which may be repeated (Nadeau and Bengio 2003). Unlike the plain
/// t-test, it allows for the training data that folds share.
///
/// Only the `distinct` test sets give degrees of freedom. It is `None` if there are under two, or if every fold
/// differs by the same amount, which leaves no scatter to judge it by.
pub fn corrected_t_test(differences: &[f64], folds: usize, distinct: usize) -> Option<f64> {
    let Spread { mean, sd, .. } = Spread::of(differences).filter(|_| folds > 1)?;
    let student = StudentsT::new(0.0, 1.0, distinct as f64 - 1.0).ok()?;
    if sd < 1e-12 {
        return (mean.abs() < 1e-12).then_some(1.0);
    }
    let error = sd * (1.0 / distinct as f64 + 1.0 / (folds - 1) as f64).sqrt();
    Some(2.0 * student.sf(mean.abs() / error))
}

/// Holm's adjustment of p-values for their number. Those that are `None` count, and stay so.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let scaled = |p: &f64| {
        let smaller = p_values.iter().flatten().filter(|other| *other < p).count();
        p * (p_values.len() - smaller) as f64
    };
    let adjusted = |p: f64| {
        p_values.iter().flatten().filter(|&&other| other <= p).map(scaled).fold(0.0, f64::max)
    };
    p_values.iter().map(|p| p.map(|p| adjusted(p).min(1.0))).collect()
}
