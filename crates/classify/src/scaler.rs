//! The centring and scaling that a classifier learns from its training data.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{intact, is_table},
    samples::Samples,
};

/// A spread below this share of the mean is rounding error, which scaling would blow up.
const ROUNDING: f64 = 1e-13;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaler {
    centres: Vec<f64>,
    factors: Vec<f64>,
}

impl Scaler {
    pub fn identity(width: usize) -> Self {
        Self { centres: vec![0.0; width], factors: vec![1.0; width] }
    }

    /// Zero mean, which spares single precision a large offset.
    pub fn centring(x: &Samples) -> Self {
        // Summing offsets from the first row makes the mean of a constant column exact.
        let first = x.row(0);
        let offsets = column_means(x, |column, value| value - first[column]);
        let centres = first.iter().zip(offsets).map(|(first, offset)| first + offset).collect();
        Self { centres, ..Self::identity(x.width) }
    }

    /// Zero mean and unit variance. A constant column is ignored from then on.
    pub fn standardising(x: &Samples) -> Self {
        let centres = Self::centring(x).centres;
        let variances = column_means(x, |column, value| (value - centres[column]).powi(2));
        let factor = |(variance, centre): (&f64, &f64)| {
            let spread = variance.sqrt();
            if spread > ROUNDING * centre.abs() { spread.recip() } else { 0.0 }
        };
        Self { factors: variances.iter().zip(&centres).map(factor).collect(), centres }
    }

    pub fn width(&self) -> usize {
        self.centres.len()
    }

    pub fn apply(&self, x: &mut Samples) {
        for row in x.values.chunks_exact_mut(x.width) {
            for ((value, centre), factor) in row.iter_mut().zip(&self.centres).zip(&self.factors) {
                *value = (*value - centre) * factor;
            }
        }
    }

    pub fn validate(&self) -> Result<()> {
        let is_row = |values: &[f64]| is_table(values, 1, self.width());
        intact("scaling", self.width() > 0 && is_row(&self.centres) && is_row(&self.factors))
    }
}

fn column_means(x: &Samples, term: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; x.width];
    for row in x.rows() {
        for (column, sum) in sums.iter_mut().enumerate() {
            *sum += term(column, row[column]);
        }
    }
    sums.iter().map(|sum| sum / x.len() as f64).collect()
}
